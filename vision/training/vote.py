"""Fits the vote to the networks, on drawn tables of held-out artwork and on real photos that training never saw."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from random import Random

import numpy as np

from rules.cards import BY_CODE, JOKER, STANDARD_DECK
from vision.geometry import Floats, Image, RotatedRect, resize
from vision.networks.labels import JOKER_MARK
from vision.networks.reader import softmax
from vision.photos import load_photo
from vision.scenes.camera import CHEAP_WEBCAM
from vision.scenes.library import Library
from vision.scenes.random_tables import random_table
from vision.scenes.table import TrueCard, TrueIndex
from vision.scenes.trials import TRIALS, Trial
from vision.stills.features import Features, strength, table_features
from vision.stills.grouping import Group
from vision.stills.voting import KINDS, REVIEW_FEATURES, Vote, card_odds, for_review, in_doubt
from vision.training.photos import LabelledPhoto
from vision.training.samples import is_findable

_SHARES = {
    "backs": 15,
    "backs, plainly laid": 4,
    "columns": 7,
    "oddments": 14,
    "busy tops": 9,
    "other packs": 1,
    "fanned backs": 10,
    "stacked backs": 10,
    "at the edge": 10,
    "jokers": 8,
    "no index": 7,
    "no cards": 12,
    "printed boxes": 8,
    "same card twice": 3,
    "overlapping": 3,
    "tight fan": 6,
    "large print": 6,
    "close-up": 5,
    "tilted 50° to 60°": 3,
    "far away": 5,
    "tiny": 3,
    "overexposed": 5,
}
"""How often each kind of table is drawn. Beside them come random tables of any kind."""
_RANDOM_SHARE = 0.08
_HIDDEN_UNITS, _REVIEW_UNITS = 24, 16
_FITS, _STEPS, _BATCH = 3, 12000, 512
_DECAY, _REVIEW_DECAY = 4, 12
"""Holds the weights back, so that no rare feature gets a wild one. Raising it makes the vote less sure."""


@dataclass(frozen=True)
class Judged:
    features: list[Features]
    kinds: list[str]
    """What each group truly is."""
    findings: Sequence[Floats] = ()
    """The inspector's word on each."""


def drawn_trials(library: Library, count: int, seed: str = "tuning") -> Iterator[Trial]:
    for number in range(count):
        rng = Random(f"{seed} {number}")
        if rng.random() > _RANDOM_SHARE:
            yield TRIALS[rng.choices(list(_SHARES), list(_SHARES.values()))[0]](library, rng)
            continue
        picture, truth = random_table(448, library, rng, rng.random() < 0.35)
        if truth and truth[0].patch.width > 45:
            yield Trial(picture, truth)


def photo_trials(photos: Sequence[LabelledPhoto]) -> Iterator[Trial]:
    """Their boxes are around whole cards. Each is also seen from afar, where confidence is most at risk."""
    for number, photo in enumerate(photos):
        picture, rng = load_photo(photo.path), Random(number)
        boxes = [(name, box * (picture.shape[1::-1] * 2)) for name, box in photo.boxes]
        yield _photo_trial(CHEAP_WEBCAM.shoot(picture, rng) if number % 2 else picture, boxes)
        zoom = rng.uniform(55, 90) / max((min(box[2:]) for _, box in boxes), default=100)
        small = resize(picture, (round(picture.shape[1] * zoom), round(len(picture) * zoom)))
        yield _photo_trial(CHEAP_WEBCAM.shoot(small, rng), [(name, box * zoom) for name, box in boxes])


def _photo_trial(picture: Image, boxes: Sequence[tuple[str, Floats]]) -> Trial:
    truth = []
    for name, (x, y, *size) in boxes:
        patch = RotatedRect(x, y, 0.85 * min(size), 0.9 * max(size), math.nan)
        truth.append(TrueCard(name, BY_CODE[name], patch, 1, [TrueIndex(patch, 1, 1)]))
    return Trial(picture, truth)


def _misfit(group: Group, true: TrueCard) -> float:
    """Under 1 if the group may be this card."""
    found, patch = group.patch, true.patch
    apart = found.distance(patch) / patch.width
    if group.indices and true.card:
        is_joker = max(crop.marks[JOKER_MARK] - crop.lettered for crop in group.indices) > 0
        if true.card == (JOKER if is_joker else STANDARD_DECK[int(card_odds(group).argmax())]):
            return apart / 1.2
        # A misread index is still this card's.
        if any(index.patch.is_about(crop.detection.patch) for index in true.indices for crop in group.indices):
            return 0.9
    turn = 0 if math.isnan(patch.angle) else abs(math.sin(found.angle - patch.angle))
    if abs(math.log(found.width * found.height / patch.width / patch.height)) > (0.9 if true.card else 0.5):
        return math.inf
    return (apart + (0.15 if true.card else 0.3) * turn) / 0.38


def judge(groups: Sequence[Group], trial: Trial) -> Judged:
    """The strongest groups claim the true cards first, and whatever claims none is nothing."""
    kinds = ["nothing"] * len(groups)
    free = [card for card in trial.truth if is_findable(card) or _shows_an_index(card)]
    for number in sorted(range(len(groups)), key=lambda number: -strength(groups[number])):
        misfit, best = min(((_misfit(groups[number], card), n) for n, card in enumerate(free)), default=(1, 0))
        if misfit < 1:
            card = free.pop(best)
            large_print = any(
                index.legible and 0.5 < index.patch.height / card.patch.width < 1.1 for index in card.indices
            )
            legible = large_print or (groups[number].indices and _shows_an_index(card))
            kinds[number] = card.mark if card.mark in KINDS else "face" if legible else "unreadable"
    return Judged(table_features(groups, (trial.picture.shape[1], len(trial.picture))), kinds)


def _shows_an_index(card: TrueCard) -> bool:
    return any(index.rank_visible >= 0.6 and index.suit_visible >= 0.4 for index in card.indices)


def fit_vote(tables: Sequence[Judged], without: Sequence[str] = (), hidden_units: int = _HIDDEN_UNITS) -> Vote:
    """Features named in `without` get no weight."""
    values = np.array([row for table in tables for row in table.features], np.float32)
    values[:, [Features._fields.index(name) for name in without]] = 0
    return _fitted(values, [kind for table in tables for kind in table.kinds], hidden_units, _DECAY)


def with_review(vote: Vote, tables: Sequence[Judged]) -> Vote:
    """The tables must have their findings."""
    features = np.array([row for table in tables for row in table.features])
    doubtful = in_doubt(kinds := vote.kinds(features))
    values = for_review(features, kinds, np.array([row for table in tables for row in table.findings]))
    truths = compress((kind for table in tables for kind in table.kinds), doubtful)
    return replace(vote, review=_fitted(values[doubtful], list(truths), _REVIEW_UNITS, _REVIEW_DECAY))


def _fitted(values: Floats, kinds: Sequence[str], hidden_units: int, decay: float) -> Vote:
    """The mean of several fits, as one vote with all their hidden units. Each fit alone has whims of its own."""
    fits, direct = [_one_fit(values, kinds, hidden_units, decay, seed) for seed in range(_FITS)], len(KINDS)
    mean = np.mean([fit.inputs[:, :direct] for fit in fits], axis=0)
    inputs = np.hstack([mean, *(fit.inputs[:, direct:] for fit in fits)])
    return Vote(inputs, np.vstack([fit.hidden for fit in fits]) / _FITS)


def _one_fit(values: Floats, kinds: Sequence[str], hidden_units: int, decay: float, seed: int) -> Vote:
    """Softmax regression with one hidden layer beside it, by Adam."""
    wanted = np.array([[kind == each for each in KINDS] for kind in kinds], np.float32)
    used = np.abs(values).max(axis=0)[:, None] > 0
    rng, direct = np.random.default_rng(seed), len(KINDS)
    inputs = rng.normal(0, 0.15, (values.shape[1], direct + hidden_units)) * used
    hidden = rng.normal(0, 0.1, (hidden_units, direct))
    moments = [np.zeros((2, *weights.shape)) for weights in (inputs, hidden)]
    for step in range(_STEPS):
        rows = rng.integers(len(values), size=_BATCH)
        sums = values[rows] @ inputs
        units = np.tanh(sums[:, direct:])
        errors = (softmax(sums[:, :direct] + units @ hidden) - wanted[rows]) / _BATCH
        slopes = values[rows].T @ np.hstack([errors, errors @ hidden.T * (1 - units**2)]) * used, units.T @ errors
        for weights, slope, (mean, square) in zip((inputs, hidden), slopes, moments, strict=True):
            slope = slope + decay / len(values) * weights
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weights -= 0.02 * min(step / 100, 1 - step / _STEPS) * mean / (np.sqrt(square) + 1e-8)
    return Vote(inputs, hidden)


def _weights(vote: Vote, names: Sequence[str]) -> dict[str, object]:
    features = dict(zip(names, vote.inputs.round(3).tolist(), strict=True))
    review = {"review": _weights(vote.review, REVIEW_FEATURES)} if vote.review else {}
    return {"features": features, "hidden": vote.hidden.round(3).tolist(), **review}


def save_vote(vote: Vote, path: Path) -> None:
    text = json.dumps(_weights(vote, Features._fields), indent=1)
    path.write_text(re.sub(r"\[[^][]*]", lambda row: json.dumps(json.loads(row[0])), text) + "\n")
