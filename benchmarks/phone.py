"""A phone as the camera, in real time: Chromium plays a film into the camera's page, which posts it over HTTPS.

Chromium's film runs late when the computer is busy. So a speck in its corner lights up at each moment that counts, and
the camera's page notes when it saw that.
"""

import json
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from random import Random

import click
import cv2
from flask import request
from playwright.sync_api import Page, sync_playwright

from benchmarks.fake_camera import browser_with_camera, write_film
from benchmarks.habits import through_webcam
from rules.state import Json
from server.hub import Hub
from server.sharing.addresses import lan_addresses
from server.sharing.links import Links
from server.storage.folder import DataFolder
from server.web.app import create_app
from server.web.listener import Listener, bind
from vision.geometry import Image
from vision.sources import Source

_RATE = 10
_LEAD_IN = 4 * _RATE
_SLACK = 0.5
_HEADERS = 1000
"""Bytes that a frame's request and reply take beyond the JPEG, rounded up."""
_NOTE_SPECKS = """
  window.specks = [];
  addEventListener("load", () => {
    const video = document.querySelector("video");
    const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    let lit = true;
    const look = (_, { captureTime }) => {
      context.drawImage(video, 2, 2, 2, 2, 0, 0, 1, 1);
      const was = lit;
      lit = context.getImageData(0, 0, 1, 1).data[1] > 128;
      if (lit && !was) specks.push((Date.now() - (performance.now() - captureTime)) / 1000);
      video.requestVideoFrameCallback(look);
    };
    video.requestVideoFrameCallback(look);
  });
"""


@dataclass
class Session:
    table: Hub
    phone: Page
    frames: list[tuple[float, int]] = field(default_factory=list)
    """When each arrived, and its size."""


def _specked(picture: Image, lit: bool) -> Image:
    picture = picture.copy()
    picture[:6, :6] = 255 * lit
    return picture


@contextmanager
def _session(film: Iterable[tuple[Image, bool]]) -> Iterator[Session]:
    with tempfile.TemporaryDirectory() as path, sync_playwright() as playwright:
        file = write_film(Path(path), (_specked(*shot) for shot in film), _RATE)
        folder = DataFolder(Path(path) / "data")
        folder.prefer(phone_camera=True)
        with (
            closing(Hub(folder, "solo", "browser")) as table,
            closing(Listener(app := create_app(table), bind(0), folder.path)) as listener,
            browser_with_camera(playwright.chromium, shutil.which("chromium"), file) as browser,
        ):
            listener.listen(everywhere=False, secure=True)
            phone = browser.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 760})
            session = Session(table, phone)

            @app.before_request
            def note_frame() -> None:
                if request.content_length:
                    session.frames.append((time.time(), request.content_length + _HEADERS))

            links = Links(table.access, listener.port)
            phone.add_init_script(_NOTE_SPECKS)
            phone.goto(links.camera(f"https://{lan_addresses()[0]}:{listener.secure_port}"))
            yield session


@click.group()
def main() -> None:
    pass


def _at_film_rate(video: Path) -> list[Image]:
    pictures: list[Image] = []
    last = None
    for frame in Source(str(video)).frames():
        while last is not None and len(pictures) / _RATE < frame.time - 0.001:
            pictures.append(last)
        last = frame.picture
    return pictures


def _caught(rest: Json, at: float, tables: list[tuple[float, list[str], int]]) -> bool:
    wanted = sorted(rest["cards"]), rest["face_down"]
    return any(abs(when - at) <= _SLACK and (cards, backs) == wanted for when, cards, backs in tables)


@main.command()
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
def footage(labels: Path) -> None:
    """Real clips. Each line of LABELS has a `file`, and its `rests` with their time `t`, `cards` and `face_down`."""
    for clip in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        pictures = _at_film_rate(labels.parent / clip["file"])
        film = [pictures[0]] * _LEAD_IN + pictures + [pictures[-1]] * 2 * _RATE
        starts = [_LEAD_IN + round(rest["t"] * _RATE) for rest in clip["rests"]] + [len(film) - _RATE]
        lit = [any(0 <= number - start < 4 for start in starts) for number in range(len(film))]
        tables = []
        with _session(zip(film, lit, strict=True)) as session:
            while len(rested := session.phone.evaluate("specks")) < len(starts):
                if sighting := session.table.camera.sighting:
                    faces = sorted(str(card.sure and card.card) for card in sighting.reading.faces)
                    tables.append((time.time(), faces, sighting.reading.face_down))
                time.sleep(0.1)
        caught = sum(_caught(rest, at, tables) for rest, at in zip(clip["rests"], rested, strict=False))
        click.echo(f"{clip['file']}: {caught} of {len(clip['rests'])} rests caught")


@main.command()
@click.argument("photo", type=click.Path(exists=True, path_type=Path))
@click.option("--seconds", default=20)
def still(photo: Path, seconds: int) -> None:
    """What a still table costs in 1080p, with a cheap webcam's noise."""
    picture = cv2.resize(next(Source(str(photo)).frames()).picture, (1920, 1080), interpolation=cv2.INTER_AREA)
    with _session((each, False) for each in through_webcam(repeat(picture, _RATE), Random(0))) as session:
        session.phone.wait_for_timeout(10_000)
        session.frames.clear()
        session.phone.wait_for_timeout(seconds * 1000)
        times, sizes = zip(*session.frames, strict=True)
    click.echo(f"{len(times)} frames in {seconds} s: {sum(sizes[:-1]) * 8 / (times[-1] - times[0]) / 1e6:.2f} Mbit/s")


if __name__ == "__main__":
    main()
