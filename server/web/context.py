"""What every request can reach."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec
from flask import current_app, request
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from server.table import LiveTable
from server.web.streams import Streams

Body = TypeVar("Body")


@dataclass
class Context:
    table: LiveTable
    streams: Streams
    listen_everywhere: Callable[[bool], None] = lambda _: None
    decoding: threading.Lock = field(default_factory=threading.Lock)
    limiter: FixedWindowRateLimiter = field(default_factory=lambda: FixedWindowRateLimiter(MemoryStorage()))


def context() -> Context:
    return current_app.extensions["upcard"]


def live() -> LiveTable:
    return context().table


def body(shape: type[Body]) -> Body:
    return msgspec.json.decode(request.get_data(), type=shape)


def upload(limit: int) -> bytes:
    request.max_content_length = limit
    return request.get_data()
