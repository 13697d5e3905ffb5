"""Reading a whole photo, and a newly laid card in a live feed, against stock YOLO26n's bare network."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.habits import through_webcam
from rules.cards import STANDARD_DECK
from vision.networks.runtime import open_session
from vision.photos import load_photo, photos_in
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.clutter import random_hand
from vision.scenes.film import ARM, FRAMES_A_SECOND, Film, row
from vision.scenes.library import Library
from vision.training.export import export_stock_yolo
from vision.watcher import Frame, Watcher
from vision.zones import stacked_zones

_WARM_UP = 3


def _seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def _photos(recogniser: Recogniser, paths: Sequence[Path]) -> Iterator[float]:
    for path in paths:
        started = time.perf_counter()
        recogniser.read(load_photo(path))
        yield time.perf_counter() - started


def _new_cards(recogniser: Recogniser, count: int) -> Iterator[float]:
    """Cards are laid one by one at 1080p. For each, the dearest look after it lands, which is the one that reads it."""
    rng, watcher, frames = Random(0), Watcher(recogniser, stacked_zones()), 0
    film, places = (
        Film(demo.felt((1920, 1080)), 170, random_hand(Library(), rng, ARM), rng),
        row(4, 0.25) + row(4, 0.75),
    )
    for number in range(count):
        card, place = rng.choice(STANDARD_DECK), number % len(places)
        moves = [
            *([] if place else [*film.sweep(), *film.wait(1)]),
            *film.deal({str(place): (demo.face(card), *places[place])}),
        ]
        looks = []
        for picture in list(through_webcam([*moves, *film.wait(0.5)], rng)):
            frames += 1
            looks.append(_seconds(partial(watcher.see, Frame(picture, frames / FRAMES_A_SECOND))))
        yield max(looks[len(moves) :])


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--passes", default=2)
@click.option("--cards", default=48, help="How many to lay in the live feed.")
def main(photos: Path, passes: int, cards: int) -> None:
    """Needs the train extra, to export the stock network. UPCARD_THREADS sets the threads of both."""
    with tempfile.TemporaryDirectory() as folder:
        stock = open_session(export_stock_yolo(Path(folder)), fixed_size=True)
    recogniser, blank = Recogniser(), {stock.get_inputs()[0].name: np.zeros((1, 3, 736, 1280), np.float32)}
    paths = photos_in(photos)
    for name, times in (
        ("a whole photo", _photos(recogniser, paths[:_WARM_UP] + paths * passes)),
        ("a newly laid card", _new_cards(recogniser, _WARM_UP + cards)),
    ):
        ours, theirs = (
            1000 * np.array([(each, _seconds(lambda: stock.run(None, blank))) for each in times])[_WARM_UP:].T
        )
        click.echo(
            f"{name}: mean {ours.mean():.1f} ms, 95th percentile {np.percentile(ours, 95):.0f} ms; "
            f"YOLO26n: {theirs.mean():.0f} ms; ratio of means {ours.mean() / theirs.mean():.2f}"
        )


if __name__ == "__main__":
    main()
