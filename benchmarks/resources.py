"""What watching costs: the processor on a 1080p table, still or with a hand moving, and memory over an hour of play."""

import tempfile
import threading
import time
from collections import deque
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np
import psutil

from benchmarks.running import Running
from rules.cards import parse_cards
from vision.scenes import demo
from vision.scenes.camera import Camera
from vision.scenes.clutter import random_hand
from vision.scenes.film import ARM, Film, row
from vision.scenes.library import Library
from vision.scenes.table import draw_table

_RATE = 30


def _write_video(path: Path, seconds: int, *, hand: bool) -> None:
    """Six cards at 1080p, and perhaps a hand that roams over them without a pause."""
    rng, size = Random(0), (1920, 1080)
    film = Film(demo.felt(size), 170, random_hand(Library(), rng, ARM), rng)
    places = zip(parse_cards("9d 4c 6s ks 7h 4d"), row(3, 0.25) + row(3, 0.75), strict=True)
    *_, table = film.deal({str(card): (demo.face(card), x, y) for card, (x, y) in places})
    frames = []
    for turn in np.linspace(0, 2 * np.pi, 3 * _RATE if hand else 8, endpoint=False):
        things = [film.reaching(960 + 600 * np.sin(turn), 750 + 150 * np.sin(2 * turn))] if hand else []
        frames.append(Camera(noise=3).shoot(draw_table(table, things)[0], rng))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), _RATE, size)
    for frame in islice(cycle(frames), seconds * _RATE):
        writer.write(frame)
    writer.release()


def _decode(video: Path, seconds: int) -> None:
    """At the camera's own pace, since decoding costs more after a pause."""
    capture, began = cv2.VideoCapture(str(video)), time.monotonic()
    for number in range(seconds * _RATE):
        time.sleep(max(0, began + number / _RATE - time.monotonic()))
        capture.read()


def watching(folder: Path, *, hand: bool) -> None:
    video = folder / "table.avi"
    _write_video(video, 50, hand=hand)
    with Running(folder / "still", "--game", "draconis", "--camera", str(video)) as upcard:
        upcard.wait_for(lambda view: view["results"])
        time.sleep(3)
        # Both are measured at once, since a computer's speed drifts by more than they differ.
        both = psutil.Process(upcard.process.pid), psutil.Process()
        for process in both:
            process.cpu_percent()
        _decode(video, 30)
        (load, decoding), memory = (process.cpu_percent() / 100 for process in both), both[0].memory_info().rss / 1e6
    click.echo(
        f"1080p at {_RATE} frames a second: {load:.1%} of a core, decoding alone {decoding:.1%}, {memory:.0f} MB"
    )


def long_play(folder: Path, minutes: int) -> None:
    """The demo in real time, with a GM's page following its stream and asking for its picture."""
    with Running(folder / "long", "--camera", "demo") as upcard:
        process, started = psutil.Process(upcard.process.pid), time.monotonic()
        threading.Thread(target=deque, args=(upcard.stream("gm"), 0), daemon=True).start()
        for minute in range(0, minutes + 1, 10):
            while time.monotonic() - started < max(60 * minute, 30):
                upcard.request("/api/camera/picture")
                time.sleep(1)
            click.echo(f"minute {minute}: {process.memory_info().rss / 1e6:.0f} MB, {upcard.view()['revision']} rows")


@click.command()
@click.argument("what", type=click.Choice(["still", "hand", "hour"]))
@click.option("--minutes", default=60)
def main(what: str, minutes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        long_play(Path(folder), minutes) if what == "hour" else watching(Path(folder), hand=what == "hand")


if __name__ == "__main__":
    main()
