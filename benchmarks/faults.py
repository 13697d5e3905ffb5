"""How soon a camera's fault is named in the GM's view, and how soon the camera is back. A stand-in is the driver."""

import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import click

from benchmarks.streaming import streaming_camera
from server.hub import Hub
from server.storage.folder import DataFolder
from server.views.views import GmView, gm_view
from vision.geometry import Image
from vision.scenes.camera import Camera
from vision.scenes.demo import felt
from vision.sources import webcam

FAULTS = {
    "missing": "not found",
    "busy": "is busy",
    "forbidden": "not allowed",
    "hung": "no pictures",
    "frozen": "frozen",
    "black": "black",
}
"""Each fault, and the words that name it."""


class Device:
    """Has the methods of OpenCV's capture that Upcard uses."""

    def __init__(self, picture: Image) -> None:
        self.fault: str | None = None
        self.handles = self.count = 0
        self.woken = threading.Event()
        self.show(picture)

    def show(self, picture: Image) -> None:
        self.frames = [Camera().shoot(picture, Random(seed)) for seed in range(3)]

    def open(self, number: int) -> "Device":
        self.handles += 1
        return self

    def release(self) -> None:
        self.handles -= 1

    def get(self, name: int) -> float:
        return 0

    def read(self) -> tuple[bool, Image | None]:
        time.sleep(0.03)
        if self.fault == "hung":
            self.woken.wait()
        if self.fault in ("missing", "busy", "forbidden"):
            return False, None
        self.count += self.fault != "frozen"
        return True, self.frames[self.count % 3] // (60 if self.fault == "black" else 1)


@contextmanager
def stand_in_device(picture: Image) -> Iterator[Device]:
    device = Device(picture)
    with patch.multiple(
        webcam,
        open_camera=device.open,
        _attached=lambda: {} if device.fault == "missing" else {0: webcam.Device("Stand-in")},
        is_forbidden=lambda _: device.fault == "forbidden",
    ):
        yield device


def _seconds_until(table: Hub, condition: Callable[[GmView], bool]) -> float:
    started = time.monotonic()
    with table.lock:
        if not table.lock.wait_for(lambda: condition(gm_view(table)), 30):
            raise TimeoutError
    return time.monotonic() - started


def _time(source: str, name: str, words: str, switch: Callable[[bool], None]) -> None:
    def works(view: GmView) -> bool:
        return view["reader"]["state"] == "waiting"

    with tempfile.TemporaryDirectory() as path, closing(Hub(DataFolder(Path(path)), "draconis", source)) as table:
        _seconds_until(table, works)
        switch(True)
        named = _seconds_until(
            table, lambda view: view["reader"]["state"] == "no camera" and words in view["camera"]["message"]
        )
        switch(False)
        click.echo(f"{name}: named in {named:.1f} s, back in {_seconds_until(table, works):.1f} s")


def _time_device(fault: str) -> None:
    with stand_in_device(felt()) as device:

        def switch(on: bool) -> None:
            device.fault = fault if on else None
            device.woken.clear() if on else device.woken.set()

        _time("0", fault, FAULTS[fault], switch)


def _time_stream(fault: str) -> None:
    with streaming_camera(felt()) as camera:
        _time(camera.url, f"stream {fault}", "", lambda on: setattr(camera, fault, on))


@click.command()
def main() -> None:
    for fault in FAULTS:
        _time_device(fault)
    for fault in ("down", "silent"):
        _time_stream(fault)


if __name__ == "__main__":
    main()
