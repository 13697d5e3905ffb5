"""Where frames come from: a camera, a stream, a browser, a video file, photos or the demo."""

from dataclasses import dataclass
from pathlib import Path

from vision.sources.base import Frames, FrameSource, SourceError
from vision.sources.browser import BrowserCamera
from vision.sources.recordings import SECONDS_A_PHOTO, Demo, Recording
from vision.sources.stream import Stream, is_stream_address
from vision.sources.webcam import Device, Webcam, cameras, is_forbidden, open_camera

__all__ = [
    "SECONDS_A_PHOTO",
    "FrameSource",
    "Frames",
    "Source",
    "SourceError",
    "cameras",
    "is_forbidden",
    "open_camera",
]


@dataclass(frozen=True)
class Source:
    """A source as people name it: a camera's number, a stream's URL, a path, "browser" or "demo"."""

    name: str
    demo_game: str = "draconis"
    device: Device | None = None
    """The camera that the number stood for when it was chosen. It is used under whatever number it has now."""
    certificate: str = ""
    """The fingerprint of a stream's self-signed certificate that the user trusts."""

    @property
    def is_camera(self) -> bool:
        return self.name.isascii() and self.name.isdigit() and len(self.name) <= 4

    @property
    def is_stream(self) -> bool:
        return is_stream_address(self.name)

    @property
    def is_live(self) -> bool:
        return self.is_camera or self.is_stream or self.name == "browser"

    def back_end(self, *, endless_demo: bool = False) -> FrameSource:
        if self.name == "demo":
            return Demo(self.demo_game, endless_demo)
        if self.name == "browser":
            return BrowserCamera()
        if self.is_camera:
            return Webcam(int(self.name), self.device)
        if self.is_stream:
            return Stream(self.name, self.certificate)
        return Recording(Path(self.name))

    def frames(self, *, endless_demo: bool = False) -> Frames:
        """As fast as they can be had. Each is timed in seconds from the start."""
        if self.name != "browser":
            return self.back_end(endless_demo=endless_demo).frames()
        if not Path(self.name).exists():
            raise SourceError("A browser sends its camera to the pages' server. Run `upcard --camera browser`.")
        return Recording(Path(self.name)).frames()
