"""Where frames come from: a camera, a stream, a browser, a video file, photos or the demo."""

from dataclasses import dataclass
from pathlib import Path

from vision.sources.base import Frames, FrameSource, SourceError
from vision.sources.browser import BrowserCamera
from vision.sources.recordings import Demo, Recording
from vision.sources.stream import Stream, is_stream_address
from vision.sources.webcam import Device, Webcam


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

    def back_end(self) -> FrameSource:
        if self.name == "demo":
            return Demo(self.demo_game, endless=True)
        if self.name == "browser":
            return BrowserCamera()
        if self.is_camera:
            return Webcam(int(self.name), self.device)
        if self.is_stream:
            return Stream(self.name, self.certificate)
        return Recording(Path(self.name))

    def frames(self) -> Frames:
        """As fast as they can be had, and the demo only once. Each is timed in seconds from the start."""
        if self.name == "browser":
            raise SourceError("A browser sends its camera to the pages' server. Run `upcard --camera browser`.")
        return (Demo(self.demo_game, endless=False) if self.name == "demo" else self.back_end()).frames()
