"""Runs a source live: one thread keeps the newest frame, and another recognises."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.geometry import Image
from vision.sources import Source, SourceError, open_camera
from vision.watcher import LOOK_EVERY, Frame, Sighting, Watcher

_SILENCE = 2.0
_RESTART_AFTER = 6.0
_RETRY_EVERY = 1.0
_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Status:
    state: str
    """The watcher's activity, "starting", or "no camera"."""
    message: str = ""


@dataclass(frozen=True)
class Viewing:
    """What is done with a feed's frames. The callbacks run on the recognising thread."""

    watcher: Watcher
    on_sighting: Callable[[Sighting], None]
    on_status: Callable[[Status], None]
    rotate: int = 0
    mirror: bool = False

    def upright(self, picture: Image) -> Image:
        picture = cv2.rotate(picture, _ROTATIONS[self.rotate]) if self.rotate else picture
        return cv2.flip(picture, 1) if self.mirror else picture


class Feed:
    def __init__(self, source: Source, viewing: Viewing) -> None:
        """`viewing` may be replaced while the feed runs."""
        self.source, self.viewing = source, viewing
        self._stopping = threading.Event()
        self._newest: Frame | None = None
        self._failure = ""
        self._arrived_at = self._changed_at = self._restarted_at = time.monotonic()
        self._capturer = threading.Thread()
        self._recogniser = threading.Thread(target=self._recognise, name="recognise", daemon=True)

    def start(self) -> None:
        if sys.platform == "darwin" and self.source.is_camera and threading.current_thread() is threading.main_thread():
            open_camera(int(self.source.name)).release()  # macOS asks for permission only on the main thread.
        self._start_capturing()
        self._recogniser.start()

    def stop(self) -> None:
        """Returns at once. The camera is freed as soon as its next frame arrives."""
        self._stopping.set()

    def join(self) -> None:
        for thread in (self._capturer, self._recogniser):
            thread.join(2)

    def picture(self) -> Image | None:
        frame = self._newest
        return None if frame is None else self.viewing.upright(frame.picture)

    def _start_capturing(self) -> None:
        """A capturer that hangs in a driver cannot be stopped, so it is replaced, and quits when it wakes."""
        self._restarted_at = time.monotonic()
        self._capturer = threading.Thread(target=self._capture, name="capture", daemon=True)
        self._capturer.start()

    def _is_wanted(self) -> bool:
        return not self._stopping.is_set() and threading.current_thread() is self._capturer

    def _capture(self) -> None:
        while self._is_wanted():
            try:
                self._play()
                failure = "The stream has stopped." if self.source.is_live else ""
            except (SourceError, cv2.error, OSError) as error:
                failure = str(error)
            if not self._is_wanted() or not failure:
                return
            self._failure, self._newest, self._restarted_at = failure, None, time.monotonic()
            self._stopping.wait(_RETRY_EVERY)

    def _play(self) -> None:
        started = None
        with closing(self.source.frames(endless_demo=True)) as frames:
            for frame in frames:
                started = started or time.monotonic()
                if not self.source.is_live:
                    self._stopping.wait(started + frame.time - time.monotonic())
                if not self._is_wanted():
                    return
                last, self._arrived_at = self._newest, time.monotonic()
                if last is None or not np.array_equal(last.picture[::16, ::16], frame.picture[::16, ::16]):
                    self._changed_at = self._arrived_at
                elif self.source.is_camera:
                    continue
                self._newest, self._failure = frame, ""

    def _fault(self) -> str:
        now = time.monotonic()
        if self._failure or not self.source.is_live:
            return self._failure
        # A stream of a still table may really repeat its frames, while a sensor never does.
        stuck_for = now - (self._changed_at if self.source.is_camera else self._arrived_at)
        if min(stuck_for, now - self._restarted_at) > _RESTART_AFTER and self._newest:
            self._start_capturing()
        if now - self._arrived_at > _SILENCE:
            return "The camera is sending no pictures. Check its cable or its network."
        return ""

    def _recognise(self) -> None:
        viewing, status, seen = self.viewing, None, None
        while not self._stopping.wait(LOOK_EVERY):
            if viewing is not self.viewing:
                viewing, status, seen = self.viewing, None, None
            frame, fault = self._newest, self._fault()
            # A video's last picture stays, but a live frame that has stuck must never pass for a table at rest.
            if frame and not fault and (frame is not seen or not (frame.photo or self.source.is_live)):
                seen, fault = frame, self._look(viewing, frame)
            if status != (status := self._status(frame, fault)):
                if status.state == "no camera":
                    viewing.watcher.read_again()
                viewing.on_status(status)

    def _look(self, viewing: Viewing, frame: Frame) -> str:
        """Returns a fault, if there was one."""
        try:
            upright = replace(frame, picture=viewing.upright(frame.picture), time=time.monotonic())
            if sighting := viewing.watcher.see(upright):
                viewing.on_sighting(sighting)
        except Exception:
            logging.getLogger("upcard").exception("A frame could not be read.")
            return "A picture could not be read. The terminal shows why."
        return ""

    def _is_frozen(self) -> bool:
        return self.source.is_live and time.monotonic() - self._changed_at > _SILENCE

    def _status(self, frame: Frame | None, fault: str) -> Status:
        if fault:
            return Status("no camera", fault)
        if not frame:
            return Status("starting")
        if self.viewing.watcher.activity == "black":
            return Status("no camera", "The picture is black. Uncover the lens, or switch a light on.")
        if self._is_frozen():
            state = "no camera" if self.source.is_camera else self.viewing.watcher.activity
            return Status(state, "The picture seems frozen: the camera keeps sending the same frame.")
        return Status(self.viewing.watcher.activity)
