"""What every kind of source offers, and the decoding that several of them share."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing

import cv2

from vision.geometry import Image, shrink
from vision.photos import WORKING_SIDE
from vision.watcher import Frame

Frames = Generator[Frame, None, None]


class SourceError(Exception):
    """A source cannot be opened, or has failed. The message names the cause."""


class FrameSource(ABC):
    live = True
    """Its frames come at their own pace, and may stop coming. The others are played by their times."""
    can_hang = False
    """A driver or decoder that is not ours delivers its frames, and may hang or freeze."""
    may_repeat = True
    """False where the same frame twice means a fault: a sensor's noise is never the same."""
    patience = 2.0
    """After this many seconds with no frame, a live source counts as lost. More would hide a fault for longer."""
    when_silent = "The camera is sending no pictures. Check its cable or its network."
    when_slow_to_start = ""
    """What to say while the first frame is awaited. With nothing, the last failure stays on show."""

    @abstractmethod
    def frames(self) -> Frames:
        """Opens the source anew. Raises SourceError when that fails, or when it ends before its time."""

    def close(self) -> None:  # noqa: B027 (most sources cannot be interrupted, and end at their next frame)
        """Called from another thread, when no more frames are wanted."""


def _next_picture(capture: cv2.VideoCapture, patience: float) -> Image | None:
    deadline = time.monotonic() + patience
    while (picture := capture.read()[1]) is None and time.monotonic() < deadline and capture.isOpened():
        time.sleep(0.05)
    return picture


def captured(capture: cv2.VideoCapture, own_clock: bool, wall_clock: bool, patience: float = 0) -> Frames:
    """They end when reading has failed for `patience` seconds."""
    try:
        started, at, rate = time.monotonic(), -1.0, capture.get(cv2.CAP_PROP_FPS)
        while (picture := _next_picture(capture, patience)) is not None:
            stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if own_clock else 0
            if wall_clock:
                at = max(stamped, time.monotonic() - started)
            else:
                at = stamped if stamped > at else at + 1 / (rate if rate > 0 else 25)
            yield Frame(shrink(picture, WORKING_SIDE), at)
    finally:
        capture.release()


def at_least_one(frames: Frames, failure: Callable[[], SourceError]) -> Frames:
    with closing(frames):
        if (first := next(frames, None)) is None:
            raise failure()
        yield first
        yield from frames
