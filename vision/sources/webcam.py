"""A camera of this computer, on Linux, Windows and macOS."""

import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from vision.sources import main_thread
from vision.sources.base import Frames, FrameSource, SourceError, at_least_one, captured

_MACOS_PATIENCE = 10.0


@dataclass(frozen=True)
class Device:
    """Names a camera for good. Its number does not: numbers shift when another camera is unplugged."""

    name: str
    path: str = ""
    """Given only to tell twins apart, since it changes when a camera moves to another socket."""


@dataclass
class Webcam(FrameSource):
    number: int
    device: Device | None = None
    can_hang = True
    may_repeat = False
    when_slow_to_start = "The camera is starting. Some take a quarter of a minute."

    def frames(self) -> Frames:
        if self.device:
            self.number = number_of(self.device)
        number = self.number
        self.device = self.device or devices().get(number)
        if sys.platform == "darwin":
            # macOS asks the user's permission only when a camera is opened on the main thread.
            main_thread.call_once(lambda: open_camera(number).release())
        frames = captured(open_camera(number), own_clock=False, wall_clock=True, patience=_patience())
        name = self.device.name if self.device else f"Camera {number}"
        yield from at_least_one(frames, lambda: SourceError(_why_no_picture(number, name)))
        raise SourceError(f"{name} was unplugged, or has stopped.")


def _patience() -> float:
    """Windows and Linux wait ten seconds for a frame themselves. macOS waits one, and its first frames can be empty."""
    return _MACOS_PATIENCE if sys.platform == "darwin" else 0


def _back_end() -> int:
    return {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _attached() -> dict[int, Device]:
    found = {camera.index: Device(camera.name, camera.path or "") for camera in enumerate_cameras(_back_end())}
    if sys.platform == "win32":
        # Virtual cameras, such as OBS's, exist only in DirectShow. As in OpenCV, its cameras are numbered from 700.
        names = {device.name for device in found.values()}
        for camera in enumerate_cameras(cv2.CAP_DSHOW):
            if camera.name not in names:
                found[cv2.CAP_DSHOW + camera.index] = Device(camera.name, camera.path or "")
    return found


def devices() -> dict[int, Device]:
    attached = _attached()
    counts = Counter(device.name for device in attached.values())
    return {number: device if counts[device.name] > 1 else Device(device.name) for number, device in attached.items()}


def cameras() -> dict[int, str]:
    return {number: device.name for number, device in devices().items()}


def number_of(device: Device) -> int:
    for number, attached in _attached().items():
        if attached.name == device.name and device.path in ("", attached.path):
            return number
    raise SourceError(f"{device.name} was not found. Plug it in, or choose another camera.")


def open_camera(number: int) -> cv2.VideoCapture:
    direct_show = sys.platform == "win32" and cv2.CAP_DSHOW <= number < cv2.CAP_DSHOW + 100
    capture = cv2.VideoCapture(*((number - cv2.CAP_DSHOW, cv2.CAP_DSHOW) if direct_show else (number, _back_end())))
    # Many cameras give 1080p at full rate only as MJPG. One that cannot simply keeps its own mode.
    size = [(cv2.CAP_PROP_FRAME_WIDTH, 1920), (cv2.CAP_PROP_FRAME_HEIGHT, 1080)]
    mjpg = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]
    # DirectShow goes back to YUY2 when it is given a size. Video4Linux offers only the sizes of the format that is set.
    for name, value in size + mjpg if direct_show else mjpg + size:
        capture.set(name, value)
    return capture


def is_forbidden(number: int) -> bool:
    device = Path(f"/dev/video{number}")
    return device.exists() and not os.access(device, os.R_OK | os.W_OK)


def _why_no_picture(number: int, name: str) -> str:
    if is_forbidden(number):
        return f"Upcard is not allowed to use camera {number}. Add your user to the group 'video', and log in again."
    if number not in devices():
        return f"{name} was not found. Is it plugged in?"
    if sys.platform == "linux":
        return f"{name} is busy. Close any other program that uses it."
    return (
        f"{name} is busy, or Upcard may not use it. Allow camera access if you are asked, or in the system's privacy "
        "settings, and close any other program that uses it. Or let this browser send its camera."
    )
