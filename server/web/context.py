"""What every request can reach."""

import io
import threading
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
import segno
from flask import Response, current_app, request
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import NotFound

from server.hub import Hub
from server.sharing.links import Links
from server.web.listener import Listener
from server.web.streams import Streams

Body = TypeVar("Body")


class _Counts(MemoryStorage):
    """Left to itself, it can start its timer from two threads at once. One of the two requests then fails."""

    STORAGE_SCHEME = []
    _counting = threading.Lock()

    def incr(self, *arguments: Any, **options: Any) -> int:
        with self._counting:
            return super().incr(*arguments, **options)


@dataclass
class Context:
    hub: Hub
    streams: Streams
    listener: Listener | None = None
    """None when another server runs the app."""
    stopping: threading.Event = field(default_factory=threading.Event)
    sender_told: threading.Event = field(default_factory=threading.Event)
    """A browser that sends its camera has heard that the GM chose another."""
    decoding: threading.Lock = field(default_factory=threading.Lock)
    limiter: FixedWindowRateLimiter = field(default_factory=lambda: FixedWindowRateLimiter(_Counts()))

    def relisten(self) -> None:
        """After phones or the camera have changed. Not under the hub's lock, since it takes a moment."""
        if self.listener:
            for_the_camera = self.hub.takes_a_phone_as_camera
            self.listener.listen(everywhere=self.hub.access.phones or for_the_camera, secure=for_the_camera)


def context() -> Context:
    return current_app.extensions["upcard"]


def live() -> Hub:
    return context().hub


def links() -> Links:
    listener = context().listener
    return Links(live().access, listener.port if listener else int(request.environ["SERVER_PORT"]))


def body(shape: type[Body]) -> Body:
    return msgspec.json.decode(request.get_data(), type=shape)


def upload(limit: int) -> bytes:
    request.max_content_length = limit
    return request.get_data()


def qr_code(choices: list[str], number: int) -> Response:
    if number >= len(choices):
        raise NotFound("This computer is not on a network.")
    picture = io.BytesIO()
    segno.make(choices[number]).save(picture, kind="png", scale=8)
    return Response(picture.getvalue(), mimetype="image/png")
