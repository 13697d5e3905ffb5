"""Sends each page its newest view. There are no queues: a slow page just skips to the latest."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator

import msgspec
from flask import Response
from werkzeug.exceptions import ServiceUnavailable

from server.hub import Hub
from server.views import views
from server.web.listener import MAX_STREAMS

HEARTBEAT = 3.0
MAX_STREAMS_A_PHONE = 12
_KEPT_FOR_THE_GM = 8
Audience = tuple[str, str | None]
"""A view's name, and for a player their character."""


class Streams:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._built: dict[Audience, bytes] = {}
        self._built_for = (0, 0)
        self._open: Counter[str] = Counter()
        self._counting = threading.Lock()

    def view(self, audience: Audience) -> bytes:
        """Built once for everyone who shares it."""
        hub = self._hub
        with hub.lock:
            # Some of a view depends on the clock, so none is kept for longer than a minute.
            if self._built_for != (now := (hub.version, int(time.time() // 60))):
                self._built, self._built_for = {}, now
            if audience not in self._built:
                name, character = audience
                view = (
                    views.gm_view(hub)
                    if name == "gm"
                    else views.tv_view(hub)
                    if name == "tv"
                    else views.player_view(hub, character)
                )
                self._built[audience] = msgspec.json.encode(view)
            return self._built[audience]

    def respond(self, audience: Callable[[], Audience | None], visitor: str, one_phone: bool, for_gm: bool) -> Response:
        """`audience` is asked before every view, so that a stream ends as soon as its permission does."""
        with self._counting:
            crowded = self._open.total() >= MAX_STREAMS + for_gm * _KEPT_FOR_THE_GM
            if crowded or (one_phone and self._open[visitor] >= MAX_STREAMS_A_PHONE):
                raise ServiceUnavailable(
                    f"Upcard is limited to {MAX_STREAMS} live pages, {MAX_STREAMS_A_PHONE} from one phone.",
                    retry_after=5,
                )
            self._open[visitor] += 1
        response = Response(self._events(audience), mimetype="text/event-stream")
        response.headers["X-Accel-Buffering"] = "no"  # Or nginx holds the views back.
        response.call_on_close(lambda: self._leave(visitor))
        return response

    def _leave(self, visitor: str) -> None:
        with self._counting:
            self._open -= Counter([visitor])

    def _events(self, audience: Callable[[], Audience | None]) -> Iterator[bytes]:
        hub, version, sent, sent_at = self._hub, -1, b"", time.monotonic()
        while True:
            with hub.lock:
                if hub.version == version:
                    hub.lock.wait(HEARTBEAT)
                if hub.closed or not (allowed := audience()):
                    return
                version, view = hub.version, self.view(allowed)
            if view != sent:
                sent, sent_at = view, time.monotonic()
                yield b"data: " + view + b"\n\n"
            elif time.monotonic() - sent_at >= HEARTBEAT:
                sent_at = time.monotonic()
                yield b"event: heartbeat\ndata: {}\n\n"
