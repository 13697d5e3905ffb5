"""Posts finished results to a Discord webhook, from a thread of its own, so that Discord can never hold up play."""

import hashlib
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit, urlunsplit

import msgspec
import requests

from rules.errors import MalformedError
from rules.state import Json
from server.sharing.addresses import is_loopback
from server.storage.errors import StorageError
from server.storage.files import write_whole
from server.storage.folder import DataFolder

MESSAGES_FILE = "discord.json"
MOST_WAITING = 200
_MOST_REMEMBERED = 2000
_LONGEST_TEXT = 2000
_TIMEOUT = 10
_PAUSES = (1, 2, 5, 15, 30, 60)
"""Seconds between tries while Discord cannot be reached. The last one repeats."""
_LONGEST_WAIT = 3600
_UNKNOWN_MESSAGE = 10008
_HOSTS = re.compile(r"((ptb|canary)\.)?discord(app)?\.com")


class _Message(msgspec.Struct, array_like=True):
    id: str
    text: str


class _Reply(msgspec.Struct):
    """The fields that are used, of a message and of a refusal."""

    id: str = ""
    code: int = 0
    retry_after: float | None = None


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
    cards = " against ".join(" ".join(side["cards"]) for side in result.get("sides", ()) if side["cards"])
    question = result.get("question") and f"“{result['question']}”"
    parts = [_plain(part) for part in (result.get("title"), question, cards, result.get("line")) if part]
    verdict = [f"**{_plain(result['headline'])}**"] if result.get("headline") else []
    story = [f"> {_plain(line)}" for line in (result.get("text") or "").splitlines() if line.strip()]
    return "\n".join([" · ".join(parts + verdict), *story])[:_LONGEST_TEXT]


class Discord:
    def __init__(self, folder: DataFolder, on_trouble: Callable[[], None]) -> None:
        """`on_trouble` is called from the posting thread whenever `trouble` has changed."""
        self.trouble = ""
        self._folder, self._on_trouble = folder, on_trouble
        self._changed = threading.Condition()
        self._closed = False
        self._webhook, self._gone = folder.preferences.discord_webhook, False
        self._waiting: dict[str, str | None] = {}
        """The text that each message should have, oldest first. None is for a message that should go."""
        self._messages: dict[str, _Message] = {}
        """Stored, so that a correction on a later evening still edits its message."""
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            self._messages = msgspec.json.decode((folder.path / MESSAGES_FILE).read_bytes(), type=dict[str, _Message])
        self._poster = threading.Thread(target=self._post_all, name="discord", daemon=True)
        self._poster.start()

    def use(self, webhook: str) -> None:
        """What was waiting for the last webhook is not sent to this one."""
        with self._changed:
            self._webhook, self._gone, self._waiting, self.trouble = webhook, False, {}, ""
            self._changed.notify_all()

    def tell(self, key: str, result: Json | None) -> None:
        """Posts or edits the message for this key. With None, deletes it. Returns at once."""
        with self._changed:
            if self._webhook and not self._gone:
                key = hashlib.sha256(f"{self._webhook} {key}".encode()).hexdigest()[:20]
                self._waiting[key] = None if result is None else message_text(result)
                if len(self._waiting) > MOST_WAITING:
                    del self._waiting[next(iter(self._waiting))]
                self._changed.notify_all()

    def close(self) -> None:
        """Gives what is waiting a moment to be sent."""
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting, 2)
            self._closed = True
            self._changed.notify_all()

    def _post_all(self) -> None:
        failures = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                webhook, (key, text) = self._webhook, next(iter(self._waiting.items()))
            pause, trouble = self._send(webhook, key, text, _PAUSES[min(failures, len(_PAUSES) - 1)])
            failures = failures + 1 if pause and trouble else 0
            with self._changed:
                if webhook != self._webhook:
                    continue
                if self._gone:
                    self._waiting.clear()
                elif not pause and self._waiting.get(key, text) == text:
                    self._waiting.pop(key, None)
                earlier, self.trouble = self.trouble, trouble
                self._changed.notify_all()
            if trouble != earlier:
                self._on_trouble()
            with self._changed:
                self._changed.wait_for(lambda used=webhook: self._closed or self._webhook != used, pause)  # type: ignore[misc]

    def _send(self, webhook: str, key: str, text: str | None, pause: float) -> tuple[float, str]:
        """Returns how long to wait before trying this again, or 0 if it is done with, and what to tell the GM.

        The address holds the webhook's token, and the library's errors quote it, so none of them is passed on.
        """
        posted = self._messages.get(key)
        if text == (posted.text if posted else None):
            return 0, self.trouble
        try:
            response = _request(webhook, posted, text)
        except requests.ReadTimeout:
            # It may have arrived all the same. An edit can be made twice, but a post would then show twice.
            return pause if posted else 0, "Discord was too slow to answer. A result may be missing there."
        except OSError:
            return pause, "Discord cannot be reached. Results are kept, and sent once it can."
        reply = _Reply()
        with suppress(msgspec.DecodeError, UnicodeError):
            reply = msgspec.json.decode(response.content, type=_Reply)
        if response.status_code == 429:
            header = response.headers.get("Retry-After", "")
            asked = reply.retry_after or (int(header) if header.isdecimal() else pause)
            return min(max(asked, 0.05), _LONGEST_WAIT), ""
        if response.status_code >= 500:
            return pause, "Discord is having trouble. Results are kept, and sent once it is back."
        if response.status_code < 300 or reply.code == _UNKNOWN_MESSAGE:  # Someone may delete a message by hand.
            self._remember(key, text and _Message(posted.id if posted else reply.id, text) or None)
            return 0, ""
        if response.status_code in (401, 404):
            with self._changed:
                self._gone = webhook == self._webhook
            return 0, "Discord no longer knows that webhook, so nothing is posted. Paste a new one."
        return 0, f"Discord refused a result, with status {response.status_code}."

    def _remember(self, key: str, message: _Message | None) -> None:
        self._messages.pop(key, None)
        if message and message.id.isdecimal():
            self._messages = dict([*self._messages.items(), (key, message)][-_MOST_REMEMBERED:])
        with suppress(StorageError):  # The table itself reports a full disk.
            write_whole(self._folder.path / MESSAGES_FILE, msgspec.json.encode(self._messages))


def _request(webhook: str, posted: _Message | None, text: str | None) -> requests.Response:
    url = urlsplit(webhook)
    path = url.path.rstrip("/") + (f"/messages/{posted.id}" if posted else "")
    return requests.request(
        "POST" if not posted else "PATCH" if text else "DELETE",
        urlunsplit(url._replace(path=path)),
        params={} if posted else {"wait": "true"},  # Or Discord does not say which message it made.
        json={"content": text, "allowed_mentions": {"parse": []}} if text else None,
        headers={"User-Agent": "DiscordBot (upcard, 1)"},
        timeout=_TIMEOUT,
        allow_redirects=False,
    )
