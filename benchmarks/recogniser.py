"""The recogniser on drawn tables of held-out artwork, and how well its confidence is calibrated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import click

from benchmarks.held_out import art_option, held_out_library
from vision.advice import troubles
from vision.evaluation import Comparison, figures, load_labels
from vision.networks.runtime import SHIPPED_MODELS
from vision.photos import load_photo
from vision.reading import Reading
from vision.recogniser import Recogniser
from vision.scenes.library import load_library
from vision.scenes.trials import TRIALS


def graded(cards: Sequence[str], reading: Reading) -> Iterable[tuple[float, bool]]:
    """Each guess's confidence, and whether it was right."""
    unclaimed = Counter(cards)
    for seen in sorted(reading.faces, key=lambda seen: -seen.confidence):
        if seen.card:
            yield seen.confidence, unclaimed[seen.card] > 0
            unclaimed[seen.card] -= 1


def print_calibration(grades: list[tuple[float, bool]]) -> None:
    for low, high in pairwise([0, 0.5, 0.7, 0.9, 0.99, 1.001]):
        if band := [(confidence, right) for confidence, right in grades if low <= confidence < high]:
            claimed, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            click.echo(f"confidence from {low}: {len(band)} cards, claimed {claimed:.2%}, right {right:.2%}")


@click.command()
@art_option
@click.option("--tables", default=200, help="Of each kind.")
@click.option("--only", multiple=True, type=click.Choice(list(TRIALS)), help="Just these kinds.")
@click.option("--seed", default="report", help="Thresholds were chosen on the seed 'tuning'.")
@click.option("--photos", multiple=True, type=click.Path(exists=True, path_type=Path), help="Calibration on these too.")
@click.option("--backs", type=click.Path(exists=True, path_type=Path), help="A folder of other back designs.")
@click.option("--models", type=click.Path(path_type=Path), default=SHIPPED_MODELS)
def main(
    art: Path, tables: int, only: tuple[str, ...], seed: str, photos: tuple[Path, ...], backs: Path | None, models: Path
) -> None:
    library, recogniser = held_out_library(art), Recogniser(models)
    library.backs = load_library([backs]).backs if backs else library.backs
    click.echo(f"{len(library.decks)} decks, {len(library.backs)} backs, {len(library.jokers)} jokers")
    grades: list[tuple[float, bool]] = []
    for name in (only or TRIALS) if tables else ():
        comparisons, counts = [], Counter[str]()
        for number in range(tables):
            trial = TRIALS[name](library, Random(f"{seed} {name} {number}"))
            recogniser.dutch = trial.dutch
            reading = recogniser.read(trial.picture)
            comparisons.append(comparison := Comparison.of(trial.cards, trial.face_down, reading))
            grades += graded(trial.cards, reading)
            counts["a sure card that is not there"] += any(
                card.sure and card.card not in trial.cards for card in reading.faces
            )
            counts["whole, or asked, or trouble named"] += (
                comparison.whole or comparison.asked or bool(troubles(trial.picture, reading))
            )
        shares = figures(comparisons) | {key: count / tables for key, count in counts.items()}
        click.echo(f"{name}: " + ", ".join(f"{key} {value}" for key, value in shares.items()))
    print_calibration(grades)
    recogniser.dutch = False
    for folder in photos:
        click.echo(folder)
        print_calibration(
            [
                grade
                for label in load_labels(folder)
                for grade in graded(label.cards, recogniser.read(load_photo(label.path)))
            ]
        )


if __name__ == "__main__":
    main()
