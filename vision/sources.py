"""Where frames come from: a camera, a stream, a video file, photos or the demo."""

import logging
import os
import sys
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from vision.geometry import shrink
from vision.photos import PHOTO_SUFFIXES, WORKING_SIDE, PhotoError, load_photo, photos_in
from vision.scenes.demo import demo_frames
from vision.watcher import Frame

Frames = Generator[Frame, None, None]
SECONDS_A_PHOTO = 2.0
_STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps")
_STREAM_TIMEOUT_MS = 5000
_BACK_END = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


class SourceError(Exception):
    """A source cannot be opened, or has failed. The message names the cause."""


@dataclass(frozen=True)
class Source:
    """`name` is a camera's number, a stream's URL, a path, or "demo"."""

    name: str
    demo_game: str = "draconis"

    @property
    def is_camera(self) -> bool:
        return self.name.isascii() and self.name.isdigit() and len(self.name) <= 4

    @property
    def is_stream(self) -> bool:
        return self.name.partition("://")[0].lower() in _STREAM_SCHEMES and "://" in self.name

    @property
    def is_live(self) -> bool:
        return self.is_camera or self.is_stream

    def frames(self, *, endless_demo: bool = False) -> Frames:
        """As fast as they can be had. Each is timed in seconds from the start."""
        if self.name == "demo":
            return (Frame(picture, at) for at, picture in demo_frames(self.demo_game, endless_demo))
        if self.is_camera:
            return _camera_frames(int(self.name))
        if self.is_stream:
            return _stream_frames(self.name)
        return _file_frames(Path(self.name))


def cameras() -> dict[int, str]:
    return {camera.index: camera.name for camera in enumerate_cameras(_BACK_END)}


def open_camera(number: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number, _BACK_END)
    # Many cameras give 1080p at full rate only as MJPG. One that cannot simply keeps its own mode.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    return capture


def is_forbidden(number: int) -> bool:
    device = Path(f"/dev/video{number}")
    return device.exists() and not os.access(device, os.R_OK | os.W_OK)


def _why_no_picture(number: int) -> str:
    if is_forbidden(number):
        return f"Upcard is not allowed to use camera {number}. Add your user to the group 'video', and log in again."
    if number not in cameras():
        return f"Camera {number} was not found. Is it plugged in?"
    permission = "" if sys.platform == "linux" else " Or allow camera access in the system's privacy settings."
    return f"Camera {number} is busy. Close any other program that uses it.{permission}"


def _captured(capture: cv2.VideoCapture, own_clock: bool, wall_clock: bool) -> Frames:
    try:
        started, at, rate = time.monotonic(), -1.0, capture.get(cv2.CAP_PROP_FPS)
        while (picture := capture.read()[1]) is not None:
            stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if own_clock else 0
            if wall_clock:
                at = max(stamped, time.monotonic() - started)
            else:
                at = stamped if stamped > at else at + 1 / (rate if rate > 0 else 25)
            yield Frame(shrink(picture, WORKING_SIDE), at)
    finally:
        capture.release()


def _at_least_one(frames: Iterator[Frame], failure: str) -> Frames:
    if (first := next(frames, None)) is None:
        raise SourceError(failure)
    yield first
    yield from frames


def _camera_frames(number: int) -> Frames:
    frames = _captured(open_camera(number), own_clock=False, wall_clock=True)
    if (first := next(frames, None)) is None:
        raise SourceError(_why_no_picture(number))
    yield first
    yield from frames
    raise SourceError(f"Camera {number} was unplugged, or has stopped.")


def _stream_frames(url: str) -> Frames:
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_TIMEOUT_MS]
    scheme, _, rest = url.partition("://")
    capture = cv2.VideoCapture(f"{scheme.lower()}://{rest}", cv2.CAP_FFMPEG, timeouts)
    # A stream's own clock is often made up, so it counts only where frames arrive ahead of it.
    frames = _captured(capture, own_clock=True, wall_clock=capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 0)
    return _at_least_one(frames, "The stream cannot be opened. Check its address, and that it is running.")


def _file_frames(path: Path) -> Frames:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise SourceError(f"{path} does not exist. Give a camera's number, a video, a stream's URL, photos or 'demo'.")
    if path.is_dir() or path.suffix.lower() in PHOTO_SUFFIXES:
        return _at_least_one(_photo_frames(path), f"{path} holds no photo that can be read.")
    frames = _captured(cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG), own_clock=True, wall_clock=False)
    return _at_least_one(frames, f"{path} is not a video that can be read.")


def _photo_frames(path: Path) -> Frames:
    for number, photo in enumerate(photos_in(path) if path.is_dir() else [path]):
        try:
            yield Frame(load_photo(photo), number * SECONDS_A_PHOTO, photo=True)
        except PhotoError as error:
            if photo == path:
                raise SourceError(f"{path}: {error}") from error
            logging.getLogger("upcard").warning("%s is skipped. %s", photo, error)
