"""A camera in a browser, on a phone or on this computer, which posts its frames."""

import threading
import time
from collections import deque

from vision.geometry import Image
from vision.sources.base import Frames, FrameSource, SourceError
from vision.watcher import Frame


class ReplacedError(SourceError):
    """Another page has begun to send its camera since this one did."""


class BrowserCamera(FrameSource):
    patience = 5.0  # The page sends a still table at least every 3 seconds.
    when_silent = "The browser has stopped sending its camera. Unlock the phone, and keep the camera page in front."
    when_slow_to_start = "Waiting for a phone, or this browser, to send its camera."

    def __init__(self) -> None:
        self._arrival = threading.Condition()
        self._newest: Image | None = None
        self._closed = False
        self._senders: deque[str] = deque(maxlen=32)
        self._shape: tuple[int, ...] = ()
        self._heard_at = 0.0

    def admit(self, sender: str, shape: tuple[int, ...]) -> bool:
        """Lets the newest sender take over. True if the table now looks different: it took over, or was turned."""
        with self._arrival:
            known = (self._senders[-1], self._shape) if self._senders else (sender, shape)
            if sender != known[0] and sender in self._senders and time.monotonic() - self._heard_at < self.patience:
                raise ReplacedError("Another device is now the camera.")
            if not self._senders or sender != known[0]:
                self._senders.append(sender)
            self._shape, self._heard_at = shape, time.monotonic()
            return known != (sender, shape)

    def receive(self, picture: Image) -> None:
        with self._arrival:
            self._newest = picture
            self._arrival.notify_all()

    def frames(self) -> Frames:
        started = time.monotonic()
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._closed or self._newest is not None)
                picture, self._newest = self._newest, None
            if self._closed or picture is None:
                return
            yield Frame(picture, time.monotonic() - started)

    def close(self) -> None:
        with self._arrival:
            self._closed = True
            self._arrival.notify_all()
