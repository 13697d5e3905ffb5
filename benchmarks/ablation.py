"""Switches off each part of the recogniser in turn, fits the vote again, and measures what is lost."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.held_out import art_option, held_out_library
from vision.evaluation import Comparison
from vision.geometry import Pyramid
from vision.networks.labels import Kind
from vision.networks.reader import ClassifiedCrop
from vision.recogniser import Recogniser
from vision.scenes.trials import TRIALS, Trial
from vision.stills.features import Features
from vision.stills.grouping import group
from vision.stills.voting import KINDS, Vote
from vision.training.vote import Judged, drawn_trials, fit_vote, judge

Crops = list[ClassifiedCrop]
Tables = Sequence[tuple[Crops, Trial]]
_TABLES = (
    "backs",
    "fanned backs",
    "jokers",
    "no index",
    "no cards",
    "printed boxes",
    "overlapping",
    "far away",
    "tilted 50° to 60°",
    "tight fan",
)


def _only_from(network: str) -> Callable[[Crops], Crops]:
    """The crops as they would be if this network alone found whole cards."""
    other = "by_finder" if network == "by_outliner" else "by_outliner"
    return lambda crops: [
        replace(crop, detection=replace(crop.detection, **{other: 0}))  # type: ignore[arg-type]
        for crop in crops
        if crop.detection.kind == Kind.INDEX or getattr(crop.detection, network)
    ]


def _loss(vote: Vote, tables: Sequence[Judged]) -> float:
    """The log loss for each 100 tables. Unlike a count of wrong tables, it shows small differences."""
    truths = [KINDS.index(kind) for table in tables for kind in table.kinds]
    odds = vote.kinds([row for table in tables for row in table.features])
    return float(-100 * np.log(odds[range(len(truths)), truths]).sum() / len(tables))


def _wrong(vote: Vote, tables: Tables) -> str:
    wrong = asked = 0
    for crops, trial in tables:
        reading = vote.decide(group(crops), (trial.picture.shape[1], len(trial.picture)))
        comparison = Comparison.of(trial.cards, trial.face_down, reading)
        wrong, asked = wrong + (not comparison.whole or not comparison.backs_right), asked + comparison.asked
    return f"{wrong} wrong and {asked} asked about, of {len(tables)} tables"


def ablate(fitting: Tables, testing: Tables) -> None:
    judged, held_out = ([judge(group(crops), trial) for crops, trial in each] for each in (fitting, testing))
    for name, vote in (("everything on", fit_vote(judged)), ("no hidden layer", fit_vote(judged, hidden_units=0))):
        click.echo(f"{name}: {_wrong(vote, testing)}; loss {_loss(vote, held_out):.1f}")
    for name in Features._fields[1:]:
        click.echo(f"no {name}: loss {_loss(fit_vote(judged, without=[name]), held_out):.1f}")
    for name, only in (
        ("no outliner", _only_from("by_finder")),
        ("no whole cards from the finder", _only_from("by_outliner")),
    ):
        vote = fit_vote([judge(group(only(crops)), trial) for crops, trial in fitting])
        click.echo(f"{name}: {_wrong(vote, [(only(crops), trial) for crops, trial in testing])}")


@click.command()
@art_option
@click.option("--fit-on", default=5000, help="How many tables the vote is fitted on.")
@click.option("--tables", default=100, help="Of each kind, to measure on.")
def main(art: Path, fit_on: int, tables: int) -> None:
    library, recogniser = held_out_library(art), Recogniser()

    def classified(trials: Iterable[Trial]) -> Tables:
        rows = []
        for trial in trials:
            recogniser.dutch = trial.dutch
            # Only the picture's size is needed from here on, and thousands of pictures would fill the memory.
            outline = np.broadcast_to(np.uint8(0), trial.picture.shape)
            rows.append((recogniser.classified(Pyramid(trial.picture)), replace(trial, picture=outline)))
        return rows

    testing = (TRIALS[kind](library, Random(f"check {kind} {number}")) for kind in _TABLES for number in range(tables))
    ablate(classified(drawn_trials(library, fit_on)), classified(testing))


if __name__ == "__main__":
    main()
