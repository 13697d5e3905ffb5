"""Turns a drawn table into the finder's labels and the reader's crops."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import numpy as np

from vision.geometry import Floats, Image, RotatedRect, card_window, cut, index_window
from vision.networks.detector import Detection
from vision.networks.labels import FOREIGN_MARK, MARKS, NOTHING_MARK, SUITS, Kind
from vision.scenes.table import TrueCard

SCENE_SIDE = 384
# Crops are stored with a margin, so that they can be jittered anew at each step.
STORED_MARGIN = 1.25
STORED_SIZE = (50, 70)
NO_SUIT = -1
SMALLEST_INDEX = 10
LABEL_COLUMNS = 16


@dataclass(frozen=True)
class Sample:
    patch: RotatedRect
    whole_card: bool
    mark: int = NOTHING_MARK
    suit: int = NO_SUIT

    def crop(self, picture: Image) -> Image:
        window = card_window(self.patch) if self.whole_card else index_window(self.patch)
        return cut(picture, window.scaled(STORED_MARGIN), STORED_SIZE)

    @property
    def row(self) -> tuple[int, int, int, int]:
        return self.mark, self.suit, self.whole_card, round(self.patch.height)


def is_findable(card: TrueCard) -> bool:
    """A back that shows less than this is part of a pile."""
    return card.visible >= {"back": 0.17, "foreign": 0.4}.get(card.mark, 0.5)


def finder_labels(truth: Sequence[TrueCard]) -> Floats:
    """A row for each thing: kind, x, y, width, height, angle, its card's centre, and its card's four corners."""
    rows = []
    for card in truth:
        things = [(Kind.INDEX, index.patch) for index in card.indices if index.legible]
        if is_findable(card):
            things.append((Kind.BACK if card.mark == "back" else Kind.FACE, card.patch))
        assert card.corners is not None
        points = *card.patch.centre, *card.corners.ravel()
        rows += [[kind, p.x, p.y, p.width, p.height, p.angle, *points] for kind, p in things]
    return np.array(rows, np.float32).reshape(-1, LABEL_COLUMNS)


def named(card: TrueCard, patch: RotatedRect, whole_card: bool) -> Sample:
    suit = SUITS.index(card.card.suit) if card.card and card.card.suit else NO_SUIT
    return Sample(patch, whole_card, FOREIGN_MARK if card.mark == "foreign" else MARKS.index(card.mark), suit)


def true_samples(truth: Sequence[TrueCard], rng: Random) -> Iterator[Sample]:
    for card in truth:
        if (
            is_findable(card)
            and card.visible >= 0.33  # With less showing, the crop is a picture of what lies on top.
            and card.patch.width >= 28
            and rng.random() < (0.5 if card.card and card.card.rank and card.indices else 0.8)
        ):
            yield named(card, card.patch, True)
        # Half-hidden indices keep their labels, which teaches the reader to doubt them.
        seen = [i for i in card.indices if i.rank_visible >= 0.6 and i.patch.height >= SMALLEST_INDEX + 1]
        for index in rng.sample(seen, min(2, len(seen))):
            yield named(card, index.patch, False)


def _is_near_something(patch: RotatedRect, whole_card: bool, truth: Sequence[TrueCard]) -> bool:
    if whole_card:
        # A detection that straddles two cards, or lies across one, is a reject too.
        return any(
            patch.distance(card.patch) < 0.32 * card.patch.width
            and 0.68 < patch.height / card.patch.height < 1.45
            and abs(math.cos(patch.angle - card.patch.angle)) > 0.7
            for card in truth
        )
    if any(
        card.mark in ("joker", "foreign") and not card.indices and card.patch.contains(patch.centre) for card in truth
    ):
        return True  # Its corner marks are not labelled, and some are just like an index.
    return any(
        patch.distance(index.patch) < 0.4 * index.patch.height
        and math.cos(patch.angle - index.patch.angle) > 0.7
        and 0.55 < patch.height / index.patch.height < 1.8
        and index.rank_visible > 0.3
        for card in truth
        for index in card.indices
    )


def random_rejects(truth: Sequence[TrueCard], rng: Random) -> Iterator[Sample]:
    """Crops that show no index and no card: table, pips, court pictures, indices askew."""
    width = truth[0].patch.width if truth else rng.uniform(40, 120)
    x, y, angle = rng.uniform(0, SCENE_SIDE), rng.uniform(0, SCENE_SIDE), rng.uniform(0, math.tau)
    height = max(14, width * rng.uniform(0.2, 0.5))
    tries = [
        Sample(RotatedRect(x, y, width, width * 1.45, angle), True)
        if rng.random() < 0.6
        else Sample(RotatedRect(x, y, height / 2, height, angle), False)
    ]
    for card in truth:
        patch, height = card.patch, max(12, card.patch.width * rng.uniform(0.2, 0.55))
        if rng.random() < 0.1:
            x, y = (
                patch.centre
                + patch.right * patch.width * rng.uniform(-0.45, 0.45)
                + patch.down * patch.height * rng.uniform(-0.45, 0.45)
            )
            tries.append(
                Sample(RotatedRect(x, y, height / 2, height, patch.angle + rng.randrange(4) * math.pi / 2), False)
            )
        elif card.indices and rng.random() < 0.07:
            tries.append(Sample(rng.choice(card.indices).patch.turned(rng.choice([1, 2, 2, 3]) * math.pi / 2), False))
    return (sample for sample in tries if not _is_near_something(sample.patch, sample.whole_card, truth))


def miscuts(truth: Sequence[TrueCard], rng: Random) -> Iterator[Sample]:
    """What has a card's shape among backs: half of one, two side by side, or the seam between them."""
    backs = [card.patch for card in truth if card.mark == "back"]
    tries = []
    for back in backs:
        width = back.height * rng.uniform(0.45, 0.62)
        x, y = back.centre + back.down * rng.choice([-1, 1, 1, -1, 0]) * (back.height - width) / 2
        tries.append(RotatedRect(x, y, width, max(back.width, 1.35 * width), back.angle + math.pi / 2))
    for first, second in pairwise(backs):
        if (apart := first.distance(second)) < 1.25 * first.width:
            x, y = (first.centre + second.centre) / 2
            tries.append(replace(first, x=x, y=y))
            tries.append(
                RotatedRect(x, y, first.height, max(first.width + apart, 1.3 * first.height), first.angle + math.pi / 2)
            )
    return (
        Sample(patch, True) for patch in tries if rng.random() < 0.35 and not _is_near_something(patch, True, truth)
    )


def as_card(patch: RotatedRect, rng: Random) -> Sample:
    """A lookalike as it would be found: along its length, and with more of a card's proportions than it has."""
    if patch.width > patch.height:
        patch = RotatedRect(patch.x, patch.y, patch.height, patch.width, patch.angle + math.pi / 2)
    stretch = (1.45 * patch.width / patch.height) ** rng.uniform(0, 0.5)
    return Sample(replace(patch, width=patch.width / stretch, height=patch.height * stretch), True)


def as_found(sample: Sample, detections: Sequence[Detection]) -> Sample:
    """The sample as the finder would cut it, if the finder comes near enough."""
    true = sample.patch
    for detection in detections:
        turn = math.cos(detection.patch.angle - true.angle)
        if (
            (detection.kind != Kind.INDEX) == sample.whole_card
            and detection.patch.distance(true) < 0.2 * true.height
            and (abs(turn) if sample.whole_card else turn) > 0.88
            and 0.7 < detection.patch.height / true.height < 1.4
        ):
            return replace(sample, patch=detection.patch)
    return sample


def false_alarms(truth: Sequence[TrueCard], detections: Sequence[Detection]) -> Iterator[Sample]:
    """The finder's own mistakes, which are the rejects that matter."""
    for detection in detections:
        whole_card = detection.kind != Kind.INDEX
        if detection.patch.height >= (36 if whole_card else SMALLEST_INDEX) and not _is_near_something(
            detection.patch, whole_card, truth
        ):
            yield Sample(detection.patch, whole_card)
