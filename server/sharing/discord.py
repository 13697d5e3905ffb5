"""Posts finished results to a Discord webhook, from a thread of its own, so that Discord can never hold up play."""

import hashlib
import io
import math
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit, urlunsplit

import msgspec
import requests

from rules.errors import MalformedError
from rules.packs import labels
from rules.state import Json
from server.sharing.addresses import is_loopback
from server.storage.errors import StorageError
from server.storage.files import write_whole
from server.storage.folder import DataFolder
from server.views.log import own_sides

MESSAGES_FILE = "discord.json"
QUEUE_FILE = "discord-queue.json"
MOST_WAITING = 200
_MOST_REMEMBERED = 2000
_LONGEST_TEXT = 2000
_TIMEOUT = 10
_PAUSES = (1, 2, 5, 15, 30, 60)
"""Seconds between tries while Discord cannot be reached. The last one repeats."""
_LONGEST_WAIT = 3600
_WAIT_WORTH_SHOWING = 10
_NEVER_REACHED_DISCORD = (502, 503, 521, 522, 523)
"""What its gateway answers when it could not pass a request on. After any other fault, a post may have been made."""
_UNKNOWN_MESSAGE, _NEEDS_A_THREAD = 10008, 220001
_MAY_BE_MISSING = "Discord did not confirm a result, so it may be missing there. It is not posted twice."
_HOSTS = re.compile(r"((ptb|canary)\.)?discord(app)?\.com")


class _Message(msgspec.Struct, array_like=True):
    id: str
    text: str


class _Reply(msgspec.Struct):
    """The fields that are used, of a message and of a refusal."""

    id: str = ""
    code: int = 0
    message: str = ""
    retry_after: float | None = None


class _Queue(msgspec.Struct):
    """Stored, so that a result or an undo outlasts a quit."""

    webhook: str
    """A digest of the one that it is for."""
    waiting: dict[str, str | None] = {}
    """The text that each message should have, oldest first. None is for a message that should go."""
    posting: str | None = None
    """The key of a post that has gone out, and was not answered yet."""
    losses: list[str] = []
    """Why results are missing in Discord. The GM sees these until they are dismissed."""


class _Body(io.BytesIO):
    """It is read only once there is a connection, so it knows whether anything went out."""

    def __init__(self, content: bytes, before_sending: Callable[[], None]) -> None:
        super().__init__(content)
        self._before_sending = before_sending

    def read(self, size: int | None = -1) -> bytes:
        if not self.tell():
            self._before_sending()
        return super().read(size)


def checked_webhook(text: str) -> str:
    """Discord's own, or one on this computer. Nothing switches posting off."""
    if not (text := text.strip()):
        return ""
    with suppress(ValueError):
        url = urlsplit(text)
        is_discord = url.scheme == "https" and _HOSTS.fullmatch(url.netloc.lower())
        is_local = url.scheme == "http" and (url.hostname == "localhost" or is_loopback(url.hostname)) and url.port
        if not url.username and (
            is_local or (is_discord and re.fullmatch(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?", url.path))
        ):
            return text
    raise MalformedError(
        "That is not a Discord webhook. In the channel's settings, open Integrations, then Webhooks, and tap Copy "
        "Webhook URL."
    )


def _plain(text: str) -> str:
    """Shown as it was typed: no Markdown, no link, and nothing that looks like a mention."""
    return re.sub(r"([\\*_~`|<>\[\]#:-])", r"\\\1", " ".join(text.split())).replace("@", "@\u200b")


def message_text(result: Json) -> str:
    """`result` is as the TV shows it, so it holds no secret."""
    cards = " against ".join(labels(side["cards"]) for side in own_sides(result) if side["cards"])
    cards = "" if cards == result.get("headline") else cards
    question = result.get("question") and f"“{result['question']}”"
    parts = [_plain(part) for part in (result.get("title"), question, cards, result.get("line")) if part]
    verdict = [f"**{_plain(result['headline'])}**"] if result.get("headline") else []
    story = [f"> {_plain(line)}" for line in (result.get("text") or "").splitlines() if line.strip()]
    return "\n".join([" · ".join(parts + verdict), *story])[:_LONGEST_TEXT]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class Discord:
    def __init__(self, folder: DataFolder, on_trouble: Callable[[], None]) -> None:
        """`on_trouble` is called from the posting thread whenever `trouble` has changed."""
        self._folder, self._on_trouble = folder, on_trouble
        self._changed = threading.Condition()
        self._closed = False
        self._webhook, self._gone = folder.preferences.discord_webhook, False
        self._delay = ""
        """Why results are waiting."""
        self._messages: dict[str, _Message] = {}
        """Stored, so that a correction on a later evening still edits its message."""
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            self._messages = msgspec.json.decode((folder.path / MESSAGES_FILE).read_bytes(), type=dict[str, _Message])
        self._queue = _Queue(_digest(self._webhook))
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            stored = msgspec.json.decode((folder.path / QUEUE_FILE).read_bytes(), type=_Queue)
            self._queue = stored if stored.webhook == self._queue.webhook else self._queue
        if (unanswered := self._queue.posting) and unanswered not in self._messages:
            self._queue.waiting.pop(unanswered, None)
            self._lose(_MAY_BE_MISSING)
        self._queue.posting = None
        self._poster = threading.Thread(target=self._post_all, name="discord", daemon=True)
        self._poster.start()

    @property
    def trouble(self) -> str:
        return " ".join(filter(None, [*self._queue.losses, self._delay]))

    def use(self, webhook: str) -> None:
        """What was waiting for another webhook is not sent to this one."""
        with self._changed:
            if webhook != self._webhook or self._gone:
                self._webhook, self._gone, self._queue, self._delay = webhook, False, _Queue(_digest(webhook)), ""
                self._store_queue()

    def dismiss(self) -> None:
        with self._changed:
            self._delay = ""
            if self._queue.losses:
                self._queue.losses = []
                self._store_queue()

    def tell(self, key: str, result: Json | None) -> None:
        """Posts or edits the message for this key. With None, deletes it. It does not wait for Discord."""
        with self._changed:
            if self._webhook and not self._gone:
                waiting = self._queue.waiting
                waiting[_digest(f"{self._webhook} {key}")] = None if result is None else message_text(result)
                if len(waiting) > MOST_WAITING:
                    del waiting[next(iter(waiting))]
                    self._lose(f"More than {MOST_WAITING} results were waiting for Discord. The oldest were dropped.")
                self._store_queue()

    def close(self) -> None:
        """Gives what is waiting a moment to be sent. The rest is sent after the next start."""
        with self._changed:
            self._changed.wait_for(lambda: not self._queue.waiting or self._delay, 2)
            self._closed = True
            self._changed.notify_all()

    def _lose(self, why: str) -> None:
        with self._changed:
            self._queue.losses = list(dict.fromkeys([*self._queue.losses, why]))[-3:]

    def _store(self, name: str, content: object) -> None:
        if not self._closed:  # By then another Upcard may have the folder.
            with suppress(StorageError):  # The table itself reports a full disk.
                write_whole(self._folder.path / name, msgspec.json.encode(content))

    def _store_queue(self) -> None:
        self._store(QUEUE_FILE, self._queue)
        self._changed.notify_all()

    def _post_all(self) -> None:
        failures = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queue.waiting or self._closed)
                if self._closed:
                    return
                queue, webhook, earlier = self._queue, self._webhook, self.trouble
                key, text = next(iter(queue.waiting.items()))
            pause, trouble = self._send(queue, webhook, key, text, _PAUSES[min(failures, len(_PAUSES) - 1)])
            failures = failures + 1 if pause and trouble else 0
            with self._changed:
                if queue is not self._queue:
                    continue
                if self._gone:
                    queue.waiting.clear()
                elif not pause and queue.waiting.get(key, text) == text:
                    queue.waiting.pop(key, None)
                if trouble and not pause:
                    self._lose(trouble)
                queue.posting, self._delay = None, trouble if pause else ""
                self._store_queue()
            if self.trouble != earlier and not self._closed:
                self._on_trouble()
            with self._changed:
                self._changed.wait_for(lambda used=queue: self._closed or self._queue is not used, pause)  # type: ignore[misc]

    def _send(self, queue: _Queue, webhook: str, key: str, text: str | None, pause: float) -> tuple[float, str]:
        """Returns how long to wait before trying this again, or 0 if it is done with, and what to tell the GM.

        An edit can be made twice, but a post would then show twice. So one that may have arrived is not repeated.
        The address holds the webhook's token, and the library's errors quote it, so none of them is passed on.
        """
        posted = self._messages.get(key)
        if text == (posted.text if posted else None):
            return 0, ""

        def before_sending() -> None:
            with self._changed:
                if self._closed:
                    raise ConnectionAbortedError
                queue.posting = None if posted else key
                self._store_queue()

        try:
            response = _request(webhook, posted, text, before_sending)
        except OSError:
            if queue.posting:
                return 0, _MAY_BE_MISSING
            return pause, "Discord cannot be reached. Results are kept, and sent once it can."
        reply, status = _Reply(), response.status_code
        with suppress(msgspec.DecodeError, UnicodeError):
            reply = msgspec.json.decode(response.content, type=_Reply)
        if status == 429:
            header = response.headers.get("Retry-After", "")
            wait = min(max(reply.retry_after or (int(header) if header.isdecimal() else pause), 0.05), _LONGEST_WAIT)
            notice = f"Discord has asked Upcard to wait {math.ceil(wait / 60)} min. Results are kept until then."
            return wait, notice if wait > _WAIT_WORTH_SHOWING else ""
        if status in _NEVER_REACHED_DISCORD or (status >= 500 and posted):
            return pause, "Discord is having trouble. Results are kept, and sent once it is back."
        if status >= 500:
            return 0, _MAY_BE_MISSING
        if status < 300 or reply.code == _UNKNOWN_MESSAGE:  # Someone may delete a message by hand.
            self._remember(key, text and _Message(posted.id if posted else reply.id, text) or None)
            return 0, ""
        if status in (401, 404):
            with self._changed:
                self._gone = queue is self._queue
            return 0, "Discord no longer knows that webhook, so nothing is posted. Paste a new one."
        return 0, _refusal(webhook, status, reply)

    def _remember(self, key: str, message: _Message | None) -> None:
        with self._changed:
            self._messages.pop(key, None)
            if message and message.id.isdecimal():
                self._messages = dict([*self._messages.items(), (key, message)][-_MOST_REMEMBERED:])
            self._store(MESSAGES_FILE, self._messages)


def _refusal(webhook: str, status: int, reply: _Reply) -> str:
    token = urlsplit(webhook).path.rstrip("/").rpartition("/")[2]
    said = (reply.message.replace(token, "…") if token else reply.message)[:200]
    advice = " Add ?thread_id= and a post's id to the webhook's URL." if reply.code == _NEEDS_A_THREAD else ""
    return f"Discord refused a result (status {status})" + (f": “{said}”." if said else ".") + advice


def _request(
    webhook: str, posted: _Message | None, text: str | None, before_sending: Callable[[], None]
) -> requests.Response:
    url = urlsplit(webhook)
    # With no version, Discord answers as version 6, whose waits are in milliseconds.
    path = re.sub(r"^/api(/v\d+)?/webhooks/", "/api/v10/webhooks/", url.path).rstrip("/")
    content = msgspec.json.encode({"content": text, "allowed_mentions": {"parse": []}})
    return requests.request(
        "POST" if not posted else "PATCH" if text else "DELETE",
        urlunsplit(url._replace(path=path + (f"/messages/{posted.id}" if posted else ""))),
        params={} if posted else {"wait": "true"},  # Or Discord does not say which message it made.
        data=_Body(content, before_sending) if text else None,
        headers={"User-Agent": "DiscordBot (upcard, 1)"} | ({"Content-Type": "application/json"} if text else {}),
        timeout=_TIMEOUT,
        allow_redirects=False,
    )
