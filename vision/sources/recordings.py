"""Sources that are not live: a video file, photos, and the drawn demo."""

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from vision.photos import PHOTO_SUFFIXES, PhotoError, load_photo, photos_in
from vision.scenes.demo import demo_frames
from vision.sources.base import Frames, FrameSource, SourceError, at_least_one, captured
from vision.sources.containers import is_cut_short
from vision.watcher import Frame

SECONDS_A_PHOTO = 2.0
_REPEAT_EVERY = 0.1
_MOST_REPEATS = 10


@dataclass
class Demo(FrameSource):
    game: str
    endless: bool
    live = False

    def frames(self) -> Frames:
        return (Frame(picture, at) for at, picture in demo_frames(self.game, self.endless))


@dataclass
class Recording(FrameSource):
    """A video, a photo, or a folder of photos."""

    path: Path
    live = False

    def frames(self) -> Frames:
        path = self.path
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            raise SourceError(
                f"{path} does not exist. Give a camera's number, a video, a stream's URL, photos or 'demo'."
            )
        if path.is_dir() or path.suffix.lower() in PHOTO_SUFFIXES:
            return at_least_one(_photo_frames(path), lambda: SourceError(f"{path} holds no photo that can be read."))
        return _video_frames(path)


def _repeats(frame: Frame, until: float) -> Frames:
    """A video's picture stays until the next one's time. Many recorders store no frames while nothing changes."""
    for number in range(1, _MOST_REPEATS + 1):
        if (at := frame.time + number * _REPEAT_EVERY) < until - _REPEAT_EVERY / 2:
            yield replace(frame, time=at)


def _video_frames(path: Path) -> Frames:
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    last = None
    for frame in captured(capture, own_clock=True, wall_clock=False):
        if last:
            yield from _repeats(last, frame.time)
        yield (last := frame)
    if is_cut_short(path):
        # Its last picture is not held, since only a part of that may have been stored.
        where = f"it breaks off after {last.time:.1f} seconds" if last else "none of it can be read"
        raise SourceError(f"{path} is cut short: {where}. Copy or record it again.")
    if not last:
        raise SourceError(f"{path} is not a video that can be read.")
    yield from _repeats(last, float("inf"))


def _photo_frames(path: Path) -> Frames:
    for number, photo in enumerate(photos_in(path) if path.is_dir() else [path]):
        try:
            yield Frame(load_photo(photo), number * SECONDS_A_PHOTO, photo=True)
        except PhotoError as error:
            if photo == path:
                raise SourceError(f"{path}: {error}") from error
            logging.getLogger("upcard").warning("%s is skipped. %s", photo, error)
