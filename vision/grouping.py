"""Joins the clues of one physical card. Geometry decides, never the label alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from vision.geometry import Patch
from vision.labels import BACK_MARK
from vision.reader import Clue

_USUAL_ASPECT = 1.45


@dataclass
class Group:
    whole: Clue | None = None
    indices: list[Clue] = field(default_factory=list)
    pictured: bool = False
    """It may be part of a back's picture, or a real card that lies on a book."""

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
    return float(np.sqrt(first.ranks * second.ranks).sum() * np.sqrt(first.suits * second.suits).sum())


def _corner_cost(index: Clue, card: Patch) -> float:
    """How far an index is from where a corner of the card would have it, in about card widths."""
    patch = index.find.patch
    if patch.distance(card) > 1.1 * card.height or not 0.08 < patch.height / card.height < 0.55:
        return math.inf
    across, down = card.local(patch.centre)
    inward = -math.copysign(1, down) * math.cos(patch.angle - card.angle)
    if inward < 0.5:
        return math.inf
    misplaced = math.hypot((abs(across) - 0.76) / 2, (abs(down) - 0.9 + patch.height / card.height) * 0.7)
    # The finder sometimes puts a card's centre on the wrong side of its index, so that only breaks ties.
    return misplaced + 0.3 * (1 - inward) + 0.2 * min(0.6, math.dist(index.find.card_centre, card.centre) / card.width)


def _in_separate_corners(indices: Sequence[Clue], card: Patch) -> bool:
    corners = {tuple(offset > 0 for offset in card.local(index.find.patch.centre)) for index in indices}
    return len(corners) == len(indices)


def _pair_cost(first: Clue, second: Clue) -> float:
    """How badly two indices fit one card: across its diagonal, down one side, or along its top edge."""
    a, b = first.find.patch, second.find.patch
    size, turn = (a.height + b.height) / 2, math.cos(a.angle - b.angle)
    if abs(turn) < 0.6 or not 0.5 < a.height / b.height < 2:
        return math.inf
    down = a.down + math.copysign(1, turn) * b.down
    down /= np.linalg.norm(down)
    offset = (b.centre - a.centre) / size
    along, across = float(offset @ down), abs(float(offset[0] * down[1] - offset[1] * down[0]))
    reach = math.dist(first.find.card_centre, a.centre) + math.dist(second.find.card_centre, b.centre)
    cost = math.dist(first.find.card_centre, second.find.card_centre) / max(0.7 * reach, 2 * size)
    if turn < 0:
        return min(cost, 0.6) if 0.8 < along < 8 and across < 1.7 * along else math.inf
    return cost if 0.9 < across < 6 and abs(along) < 0.7 * across else math.inf


def group(indices: Sequence[Clue], wholes: Sequence[Clue]) -> list[Group]:
    groups = [Group(whole) for whole in wholes]
    fits = sorted(
        (
            cost + 0.15 * (1 - agreement(index, whole)) + 0.1 * (2 - whole.find.score - index.lettered),
            number,
            home,
            cost,
        )
        for number, index in enumerate(indices)
        for home, whole in enumerate(wholes)
        if (cost := _corner_cost(index, whole.find.patch)) < 0.5
    )
    loose = dict(enumerate(indices))
    # Indices that agree are placed first, so that one that disagrees only gets a corner that nothing else claims.
    for agreeing in (True, False):
        for _, number, home, cost in fits:
            index, mates, card = indices[number], groups[home].indices, wholes[home].find.patch
            if number not in loose or not _in_separate_corners([index, *mates], card):
                continue
            if not agreeing:
                fits_in = cost < 0.25 and _mirrors_one_of(index, mates, card)
            elif mates:
                fits_in = agreement(index, mates[0]) > 0.15
            else:
                fits_in = cost < 0.22 or agreement(index, wholes[home]) > 0.15
            if fits_in:
                mates.append(loose.pop(number))
    backs = [whole.find.patch for whole in wholes if _is_clearly_a_back(whole)]
    alone = [index for index in loose.values() if not any(_is_pictured_on(back, index) for back in backs)]
    groups = _join_parts(groups + [Group(None, [index]) for index in alone])
    for each in groups:
        each.pictured = any(_is_pictured_on(back, index) for back in backs for index in each.indices)
    return groups


def _is_clearly_a_back(whole: Clue) -> bool:
    return whole.find.score > 0.4 and whole.find.back_share > 0.8 and bool(whole.marks[BACK_MARK] > 0.9)


def _is_pictured_on(back: Patch, index: Clue) -> bool:
    """Some backs picture playing cards."""
    patch = index.find.patch
    return patch.height > 0.1 * back.height and back.contains(patch.centre) and back.contains(index.find.card_centre)


def _mirrors_one_of(index: Clue, mates: Sequence[Clue], card: Patch) -> bool:
    """Whether the index lies just where the card's symmetry puts another of its corners."""
    place = np.abs(card.local(index.find.patch.centre))
    others = np.abs([card.local(mate.find.patch.centre) for mate in mates]).reshape(-1, 2)
    return bool((np.abs(others - place).max(axis=1) < 0.25).any())


def _joining_cost(a: Group, b: Group) -> float:
    """Under 1 if two groups that read alike are one card: its outline was missed, misplaced or found twice."""
    both = a.indices + b.indices
    pair_costs = [_pair_cost(one, other) for one in a.indices for other in b.indices]
    if a.whole and b.whole:
        apart = a.patch.distance(b.patch) / min(a.patch.width, b.patch.width)
        fits = _in_separate_corners(both, max(a.whole, b.whole, key=lambda whole: whole.find.score).find.patch)
        return apart / 0.7 if fits else math.inf
    if outlined := a.whole or b.whole:
        card = outlined.find.patch
        if not _in_separate_corners(both, card):
            return math.inf
        nearest = min(_corner_cost(index, card) for index in (b if a.whole else a).indices)
        return min(nearest / 0.7, max(pair_costs) / 0.8)
    return min(pair_costs) / 0.8 if len(both) <= 4 and max(pair_costs) < math.inf else math.inf


def _join_parts(groups: list[Group]) -> list[Group]:
    alike = [
        (a, b)
        for a, b in combinations(groups, 2)
        if a.indices and b.indices and agreement(a.indices[0], b.indices[0]) > 0.3
    ]
    while alike:
        cost, number = min((_joining_cost(*pair), number) for number, pair in enumerate(alike))
        if cost >= 1:
            break
        a, b = alike[number]
        a.whole = max(filter(None, (a.whole, b.whole)), key=lambda whole: whole.find.score, default=None)
        a.indices += b.indices
        groups = [each for each in groups if each is not b]
        alike = [pair for pair in alike if pair[0] is not b and pair[1] is not b]
    return groups
