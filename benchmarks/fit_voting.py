"""Fits models/voting.json to the present weights, on held-out artwork and on real photos that training never saw."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import click
import msgspec
import numpy as np

from benchmarks.held_out import TRIALS, art_option, held_out_library
from rules.cards import BY_CODE, JOKER, STANDARD_DECK, Card
from vision.geometry import Floats, Image, resize
from vision.grouping import Group
from vision.labels import KINDS
from vision.photos import load_photo
from vision.reader import softmax
from vision.recogniser import Recogniser, groups_of
from vision.runtime import SHIPPED_MODELS
from vision.scenes.camera import CHEAP_WEBCAM
from vision.scenes.random_tables import random_table
from vision.signs import strength, table_signs
from vision.training.photos import labelled_photos
from vision.training.samples import is_findable
from vision.voting import Trust, Voting, Weights, card_odds

Truth = list[tuple[Card | None, Floats, float]]
"""Each card (None for a back), its centre and its width."""
Rows = Sequence[tuple[dict[str, float], str]]
"""Each group's signs, and what it truly is."""
_TABLES = {
    "backs": 3000,
    "jokers": 250,
    "no index": 800,
    "no cards": 320,
    "same card twice": 120,
    "overlapping": 80,
    "far away": 150,
    "overexposed": 100,
    "mirrored": 0,
    "backs, plainly laid": 0,
}


@dataclass(frozen=True)
class Judged:
    groups: list[Group]
    size: tuple[int, int]
    answers: list[tuple[str, Card | None]]


def pictures(art: Path, photos: Path) -> Iterator[tuple[Image, Truth, bool]]:
    library = held_out_library(art)
    for name, draw in TRIALS.items():
        for number in range(_TABLES.get(name, 25)):
            trial = draw(library, Random(f"tuning {name} {number}"))
            yield trial.picture, [(card, patch.centre, patch.width) for card, patch in trial.places], trial.dutch
    for number in range(200):
        picture, cards = random_table(512, library, Random(f"tuning {number}"))
        # A V is a jack or a queen by a setting, which these tables of mixed decks do not have.
        if cards and cards[0].patch.width > 45 and all(each.mark != "V" for each in cards):
            shown = [each for each in cards if is_findable(each) or any(index.legible for index in each.indices)]
            yield picture, [(each.card, each.patch.centre, each.patch.width) for each in shown], False
    for number, photo in enumerate(labelled_photos(photos)):
        picture = load_photo(photo.path)
        boxes = [(BY_CODE[name], box * (picture.shape[1::-1] * 2)) for name, box in photo.boxes]
        truth: Truth = [(card, box[:2], 0.85 * min(box[2:])) for card, box in boxes]
        yield CHEAP_WEBCAM.shoot(picture, Random(number)) if number % 2 else picture, truth, False
        # Real cards from further away are where confidence is most at risk.
        zoom = Random(number).uniform(50, 75) / max((width for _, _, width in truth), default=100)
        small = resize(picture, (round(picture.shape[1] * zoom), round(len(picture) * zoom)))
        yield CHEAP_WEBCAM.shoot(small, Random(number)), [(card, at * zoom, w * zoom) for card, at, w in truth], False


def judge(groups: list[Group], size: tuple[int, int], truth: Truth) -> Judged:
    """The strongest groups claim the true cards first, and whatever claims none is nothing."""
    answers: list[tuple[str, Card | None]] = [("nothing", None)] * len(groups)
    free = dict(enumerate(truth))
    for number in sorted(range(len(groups)), key=lambda number: -strength(groups[number])):
        group = groups[number]
        named = STANDARD_DECK[int(card_odds(group, Trust()).argmax())] if group.indices else JOKER
        costs = {
            key: np.linalg.norm(group.patch.centre - centre)
            / width
            / (1.2 if card == named and group.indices else 0.35)
            for key, (card, centre, width) in free.items()
            if (card == named and group.indices) or abs(np.log(group.patch.width / width)) < (0.45 if card else 0.24)
        }
        if costs and costs[best := min(costs, key=lambda key: costs[key])] < 1:
            card = free.pop(best)[0]
            answers[number] = ("back" if not card else "face" if card.rank else "joker", card)
    return Judged(groups, size, answers)


def fit_trust(tables: Sequence[Judged]) -> Trust:
    faces = [
        (group, STANDARD_DECK.index(card))
        for table in tables
        for group, (kind, card) in zip(table.groups, table.answers, strict=True)
        if kind == "face" and card
    ]
    # Cards that are certain under any weights only slow the search.
    faces = [(group, card) for group, card in faces if card_odds(group, Trust(0.6, 0.2, 0.6))[card] < 0.995]

    def surprise(trust: Trust) -> float:
        return -sum(np.log(card_odds(group, trust)[card] + 1e-3) for group, card in faces)

    best = Trust()
    for step in (1.5, 1.5, 1.2):
        for name in Trust.__struct_fields__:
            factors = (1, step**2, step**-2) if "floor" in name else (1, step, 1 / step)
            best = min(
                (msgspec.structs.replace(best, **{name: round(getattr(best, name) * factor, 5)}) for factor in factors),
                key=surprise,
            )
    return best


def fit_weights(rows: Rows) -> Weights:
    """Softmax regression, held back a little so that no rare sign gets a wild weight."""
    names = sorted({name for signs, _ in rows for name in signs})
    values = np.array([[signs.get(name, 0) for name in names] for signs, _ in rows], float)
    wanted = np.array([[kind == each for each in KINDS] for _, kind in rows], float)
    curvature = np.linalg.inv(values.T @ values / 4 + np.eye(len(names)))
    weights = velocity = np.zeros((len(names), len(KINDS)))
    for _ in range(1500):
        slope = values.T @ (softmax(values @ weights) - wanted) + weights
        velocity = 0.9 * velocity - curvature @ slope
        weights = weights + velocity
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def fit(tables: Sequence[Judged]) -> Voting:
    trust = fit_trust(tables)
    rows: dict[bool, list[tuple[dict[str, float], str]]] = {True: [], False: []}
    for table in tables:
        signs = table_signs(table.groups, [card_odds(group, trust).max() for group in table.groups], table.size)
        for group, each, (kind, _) in zip(table.groups, signs, table.answers, strict=True):
            rows[bool(group.indices)].append((each, kind))
    return Voting(trust, fit_weights(rows[True]), fit_weights(rows[False]))


def save(voting: Voting, models: Path) -> None:
    text = json.dumps(msgspec.to_builtins(voting), indent=1)
    (models / "voting.json").write_text(re.sub(r"\[[^][]*]", lambda row: json.dumps(json.loads(row[0])), text) + "\n")


@click.command()
@art_option
@click.option(
    "--photos", required=True, type=click.Path(exists=True, path_type=Path), help="With boxes around whole cards."
)
@click.option("--models", type=click.Path(path_type=Path), default=SHIPPED_MODELS)
def main(art: Path, photos: Path, models: Path) -> None:
    recogniser, tables = Recogniser(models), []
    for picture, truth, recogniser.dutch in pictures(art, photos):
        tables.append(judge(groups_of(recogniser.clues(picture)), (picture.shape[1], len(picture)), truth))
    save(fit(tables), models)


if __name__ == "__main__":
    main()
