"""What watching costs: the processor on a still 1080p table, and memory over an hour of play."""

import tempfile
import threading
import time
from collections import deque
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click
import cv2
import psutil

from benchmarks.running import Running
from vision.scenes.camera import Camera
from vision.scenes.demo import demo_frames
from vision.scenes.paint import fit

_RATE = 30


def _write_still_video(path: Path, seconds: int) -> None:
    table = fit(next(picture for at, picture in demo_frames("draconis") if at > 7), 1920, 1080)
    frames = [Camera(noise=3).shoot(table, Random(seed)) for seed in range(8)]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), _RATE, (1920, 1080))
    for frame in islice(cycle(frames), seconds * _RATE):
        writer.write(frame)
    writer.release()


def still_table(folder: Path) -> None:
    video = folder / "still.avi"
    _write_still_video(video, 36)
    capture, started = cv2.VideoCapture(str(video)), time.process_time()
    for _ in range(10 * _RATE):
        capture.read()
        time.sleep(0.5 / _RATE)
    decoding = (time.process_time() - started) / 10
    with Running(folder / "still", "--game", "draconis", "--camera", str(video)) as upcard:
        upcard.wait_for(lambda view: view["results"])
        process = psutil.Process(upcard.process.pid)
        process.cpu_percent()
        time.sleep(25)
        load, memory = process.cpu_percent() / 100, process.memory_info().rss / 1e6
    click.echo(
        f"still 1080p at {_RATE} frames a second: {load:.1%} of a core, decoding alone {decoding:.1%}, {memory:.0f} MB"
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
@click.argument("what", type=click.Choice(["still", "hour"]))
@click.option("--minutes", default=60)
def main(what: str, minutes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        still_table(Path(folder)) if what == "still" else long_play(Path(folder), minutes)


if __name__ == "__main__":
    main()
