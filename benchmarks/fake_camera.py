"""Chromium with a film in place of a camera."""

from collections.abc import Iterable
from pathlib import Path

from playwright.sync_api import Browser, BrowserType

from vision.geometry import Image
from vision.photos import as_jpeg

FRAMES_A_SECOND = 30
"""The rate at which Chromium plays an MJPEG file. It starts again at the end."""


def write_film(folder: Path, pictures: Iterable[Image], rate: int = 10) -> Path:
    """`rate` is that of the pictures."""
    with (path := folder / "film.mjpeg").open("wb") as film:
        for picture in pictures:
            film.write(as_jpeg(picture) * (FRAMES_A_SECOND // rate))
    return path


def browser_with_camera(chromium: BrowserType, executable: str | None, film: Path) -> Browser:
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", "--no-proxy-server"]
    return chromium.launch(executable_path=executable, args=[*flags, f"--use-file-for-fake-video-capture={film}"])
