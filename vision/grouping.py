"""Joins the clues of one physical card. Geometry decides, never the label alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from vision.geometry import Patch
from vision.reader import Clue

_USUAL_ASPECT = 1.45


@dataclass
class Group:
    whole: Clue | None = None
    indices: list[Clue] = field(default_factory=list)

    @property
    def patch(self) -> Patch:
        if self.whole:
            return self.whole.find.patch
        index = self.indices[0].find.patch
        centre = np.mean([clue.find.card_centre for clue in self.indices], axis=0)
        width = max(1.4 * math.dist(centre, index.centre), 2 * index.height)
        return Patch(float(centre[0]), float(centre[1]), width, width * _USUAL_ASPECT, index.angle)


def agreement(first: Clue, second: Clue) -> float:
    """From 0 for clues that surely name different cards to 1 for those that say the same."""
    return float(np.sqrt(first.cards * second.cards).sum())


def _corner_cost(index: Clue, whole: Clue) -> float:
    """How badly an index fits into a corner of a card."""
    card, patch = whole.find.patch, index.find.patch
    if patch.distance(card) > card.height or not 0.08 < patch.height / card.height < 0.55:
        return math.inf
    across, down = card.local(patch.centre)
    inward = -math.copysign(1, down) * math.cos(patch.angle - card.angle)
    if inward < 0.7 or abs(across) > 1.35 or not 0.3 < abs(down) < 1.25:
        return math.inf
    return math.dist(index.find.card_centre, card.centre) / card.width + max(0, abs(abs(across) - 0.78) - 0.15)


def _pair_cost(first: Clue, second: Clue) -> float:
    """How badly two indices fit one card: across its diagonal, along its top edge, or down one side."""
    a, b = first.find.patch, second.find.patch
    size, turn = (a.height + b.height) / 2, math.cos(a.angle - b.angle)
    if abs(turn) < 0.7 or not 0.55 < a.height / b.height < 1.8:
        return math.inf
    down = a.down + math.copysign(1, turn) * b.down
    down /= np.linalg.norm(down)
    offset = (b.centre - a.centre) / size
    along, across = float(offset @ down), abs(float(offset[0] * down[1] - offset[1] * down[0]))
    fits = (0.8 < along < 9 and across < 1.5 * along) if turn < 0 else (0.9 < across < 6 and abs(along) < 0.6 * across)
    if not fits:
        return math.inf
    reach = math.dist(first.find.card_centre, a.centre) + math.dist(second.find.card_centre, b.centre)
    return math.dist(first.find.card_centre, second.find.card_centre) / max(0.7 * reach, 2 * size)


def _can_join(first: Sequence[Clue], second: Sequence[Clue]) -> bool:
    return len(first) + len(second) <= 4 and all(_pair_cost(a, b) < math.inf for a in first for b in second)


def group(indices: Sequence[Clue], wholes: Sequence[Clue]) -> list[Group]:
    groups = [Group(whole) for whole in wholes]
    fits = [
        (cost + 0.15 * (1 - agreement(index, whole)), number, home, cost)
        for number, index in enumerate(indices)
        for home, whole in enumerate(wholes)
        if (cost := _corner_cost(index, whole)) < 0.6
    ]
    loose = dict(enumerate(indices))
    # Indices that agree are placed first, so that one that disagrees only gets a corner that nothing else claims.
    for agreeing in (True, False):
        for _, number, home, cost in sorted(fits):
            index, mates = indices[number], groups[home].indices
            if number not in loose or not _can_join([index], mates):
                continue
            if agreeing:
                fits_in = all(agreement(index, mate) > 0.1 for mate in mates)
                fits_in &= cost < 0.3 or agreement(index, mates[0] if mates else wholes[home]) > 0.1
            else:
                fits_in = cost < 0.2 and _mirrors_one_of(index, mates, wholes[home].find.patch)
            if fits_in:
                mates.append(loose.pop(number))
    return _join_halves(groups + [Group(None, [index]) for index in loose.values()])


def _mirrors_one_of(index: Clue, mates: Sequence[Clue], card: Patch) -> bool:
    """Whether the index lies just where the card's symmetry puts another of its corners."""
    across, down = np.abs(card.local(index.find.patch.centre))
    others = np.abs([card.local(mate.find.patch.centre) for mate in mates]).reshape(-1, 2)
    return bool((np.abs(others - (across, down)).max(axis=1) < 0.2).any())


def _join_halves(groups: list[Group]) -> list[Group]:
    """Join groups that read alike and fit one card: its outline was missed, or was found twice."""
    pairs = []
    for (first, a), (second, b) in combinations(enumerate(groups), 2):
        if a.indices and b.indices and agreement(a.indices[0], b.indices[0]) > 0.3:
            cost = min(_pair_cost(one, other) for one in a.indices for other in b.indices)
            if cost < (0.35 if a.whole and b.whole else 0.8):
                pairs.append((cost, first, second))
    homes = list(range(len(groups)))
    for _, first, second in sorted(pairs):
        a, b = groups[homes[first]], groups[homes[second]]
        if a is not b and _can_join(a.indices, b.indices):
            a.whole = max(filter(None, (a.whole, b.whole)), key=lambda whole: whole.find.score, default=None)
            a.indices += b.indices
            homes = [homes[first] if home == homes[second] else home for home in homes]
    return [groups[home] for home in sorted(set(homes))]
