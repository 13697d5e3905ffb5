"""Runs a source live: one thread keeps the newest frame, and another recognises."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.geometry import Image
from vision.held import HeldWatcher
from vision.sources.base import FrameSource, SourceError
from vision.sources.stream import UntrustedError
from vision.watcher import Frame, Sighting, Watcher

_CHECK_EVERY = 0.1
"""How often the state is checked, and a video's last picture looked at again, while no frame arrives."""
_SLOW_START = 1.5
_REOPEN_FROZEN_AFTER = 6.0
_GIVE_UP_READING_AFTER = 12.0
"""Longer than the 10 seconds for which Windows and Linux wait for a frame themselves."""
_GIVE_UP_OPENING_AFTER = 40.0
"""Windows can take 12 seconds to open a camera, and 10 more for the first frame. A second try would find it busy."""
_RETRY_EVERY = 1.0
_SAMPLE_EVERY = 64
"""Rows. Whole rows are far quicker to compare than scattered pixels."""
_FROZEN = "The picture seems frozen: the camera keeps sending the same frame."
_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Status:
    state: str
    """The watcher's activity, "starting", or "no camera"."""
    message: str = ""
    certificate: str = ""
    """The fingerprint of a stream that will play once it is trusted."""

    @property
    def is_blind(self) -> bool:
        return self.state in ("starting", "no camera")


@dataclass(frozen=True)
class Viewing:
    """What is done with a feed's frames. The callbacks run on the recognising thread."""

    watcher: Watcher | HeldWatcher
    on_sighting: Callable[[Sighting], None]
    on_status: Callable[[Status], None]
    rotate: int = 0
    mirror: bool = False

    def upright(self, picture: Image) -> Image:
        picture = cv2.rotate(picture, _ROTATIONS[self.rotate]) if self.rotate else picture
        return cv2.flip(picture, 1) if self.mirror else picture


class Feed:
    def __init__(self, source: FrameSource, viewing: Viewing) -> None:
        self.source, self.viewing = source, viewing
        self._stopping, self._arrived = threading.Event(), threading.Event()
        self._newest: Frame | None = None
        self._outdated: Frame | None = None
        self._sample: Image = np.empty(0, np.uint8)
        self._failure: Exception | None = None
        self._opening = True
        self._heard_at = self._changed_at = time.monotonic()
        """When the source last began to open, or gave a frame; and when its picture last changed."""
        self._capturer = threading.Thread()
        self._recogniser = threading.Thread(target=self._recognise, name="recognise", daemon=True)

    def start(self) -> None:
        self._start_capturing()
        self._recogniser.start()

    def view_with(self, viewing: Viewing) -> None:
        """A live source is read from its next frame on: the last one may be from before the camera was turned."""
        self._outdated = self._newest if self.source.live else None
        self.viewing = viewing

    def stop(self) -> None:
        """Returns at once. The camera is freed as soon as its next frame arrives."""
        self._stopping.set()
        self._arrived.set()
        self.source.close()

    def join(self) -> None:
        for thread in (self._capturer, self._recogniser):
            thread.join(2)

    def picture(self) -> Image | None:
        frame = self._newest
        return None if frame is None else self.viewing.upright(frame.picture)

    def _start_capturing(self) -> None:
        self._heard_at = time.monotonic()
        self._capturer = threading.Thread(target=self._capture, name="capture", daemon=True)
        self._capturer.start()

    def _is_wanted(self) -> bool:
        return not self._stopping.is_set() and threading.current_thread() is self._capturer

    def _capture(self) -> None:
        while self._is_wanted():
            self._heard_at, self._opening = time.monotonic(), True
            try:
                self._play()
                failure: Exception | None = SourceError("The stream has stopped.") if self.source.live else None
            except (SourceError, cv2.error, OSError) as error:
                failure = error
            if not self._is_wanted():
                return
            self._failure, played, self._opening = failure, not self._opening, False
            if played and not self.source.live:
                return  # A video is played once, even one that breaks off.
            self._newest = None
            self._stopping.wait(_RETRY_EVERY)

    def _play(self) -> None:
        started = None
        with closing(self.source.frames()) as frames:
            for frame in frames:
                started = started or time.monotonic()
                if not self.source.live:
                    self._stopping.wait(started + frame.time - time.monotonic())
                if not self._is_wanted():
                    return
                self._heard_at, sample = time.monotonic(), frame.picture[::_SAMPLE_EVERY]
                if not np.array_equal(sample, self._sample):
                    self._changed_at, self._sample = self._heard_at, sample.copy()
                elif not self.source.may_repeat:
                    if self._heard_at - max(started, self._changed_at) > _REOPEN_FROZEN_AFTER:
                        raise SourceError(_FROZEN)
                    continue
                self._newest, self._failure, self._opening = frame, None, False
                self._arrived.set()

    def _replace_a_hung_capturer(self) -> None:
        """One that hangs in a driver cannot be stopped, so it is replaced, and quits when it wakes."""
        allowed = _GIVE_UP_OPENING_AFTER if self._opening else _GIVE_UP_READING_AFTER
        if self.source.can_hang and time.monotonic() - self._heard_at > allowed:
            self._newest, self._failure = None, SourceError(self.source.when_silent)
            self._start_capturing()

    def _outage(self, frame: Frame | None) -> Status | None:
        """Why there is nothing to look at."""
        source, failure, waited = self.source, self._failure, time.monotonic() - self._heard_at
        if frame:
            silent = source.live and waited > source.patience
            return Status("no camera", source.when_silent) if silent else None
        if self._opening and waited > _SLOW_START and source.when_slow_to_start:
            return Status("starting", source.when_slow_to_start)
        if failure:
            return Status("no camera", str(failure), failure.fingerprint if isinstance(failure, UntrustedError) else "")
        return Status("starting")

    def _recognise(self) -> None:
        viewing, status, seen, looked_at, unreadable = self.viewing, None, None, 0.0, None
        while True:
            self._arrived.wait(_CHECK_EVERY)
            # The watcher would pass over a frame that came sooner, and it might be the last for a while.
            if self._stopping.wait(looked_at + viewing.watcher.pause + 0.001 - time.monotonic()):
                return
            self._arrived.clear()
            self._replace_a_hung_capturer()
            frame = self._newest
            if viewing is not self.viewing:
                viewing, status, seen = self.viewing, None, None
            outage = self._outage(frame)
            # A video's last picture stays, but a live frame that has stuck must never pass for a table at rest.
            is_new = frame is not seen and frame is not self._outdated
            if frame and not outage and (is_new or not (frame.photo or self.source.live)):
                seen, looked_at = frame, time.monotonic()
                unreadable = self._look(viewing, replace(frame, time=looked_at))
            if status != (status := outage or unreadable or self._status(viewing)):
                if status.is_blind:
                    viewing.watcher.read_again()
                viewing.on_status(status)

    def _look(self, viewing: Viewing, frame: Frame) -> Status | None:
        """Returns a fault, if there was one."""
        try:
            if sighting := viewing.watcher.see(replace(frame, picture=viewing.upright(frame.picture))):
                viewing.on_sighting(sighting)
        except Exception:
            logging.getLogger("upcard").exception("A frame could not be read.")
            return Status("no camera", "A picture could not be read. The terminal, or upcard.log, shows why.")
        return None

    def _status(self, viewing: Viewing) -> Status:
        activity, source = viewing.watcher.activity, self.source
        if activity == "black":
            return Status("no camera", "The picture is black. Uncover the lens, or switch a light on.")
        if source.can_hang and self._heard_at - self._changed_at > source.patience:
            return Status(activity if source.may_repeat else "no camera", _FROZEN)
        return Status(activity, str(self._failure or ""))
