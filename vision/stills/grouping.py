"""Joins the crops of one physical card. Geometry decides, never the label alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from vision.geometry import Floats, RotatedRect
from vision.networks.detector import Detection, lies_below
from vision.networks.labels import NOTHING_MARK, Kind
from vision.networks.reader import ClassifiedCrop

_USUAL_ASPECT = 1.45
_CLEAR_OUTLINE = 0.8
"""One card that shows whole has a higher score. An outline around a fan or a column seldom has."""


@dataclass
class Group:
    whole: ClassifiedCrop | None = None
    indices: list[ClassifiedCrop] = field(default_factory=list)
    in_a_column: bool = False

    @property
    def crops(self) -> list[ClassifiedCrop]:
        return [self.whole, *self.indices] if self.whole else self.indices

    @property
    def patch(self) -> RotatedRect:
        return self.whole.detection.patch if self.whole else card_around([crop.detection for crop in self.indices])


def card_around(indices: Sequence[Detection]) -> RotatedRect:
    """A guess at the outline of the card that has these indices."""
    index = indices[0].patch
    x, y = np.mean([each.card_centre for each in indices], axis=0).tolist()
    width = max(1.4 * math.dist((x, y), (index.x, index.y)), 1.3 * index.height)
    return RotatedRect(x, y, width, width * _USUAL_ASPECT, index.angle)


def agreement(first: ClassifiedCrop, second: ClassifiedCrop) -> float:
    """From 0 for crops that surely name different cards to 1 for those that say the same."""
    return float(first.roots @ second.roots)


def _rank_agreement(first: ClassifiedCrop, second: ClassifiedCrop) -> float:
    return float(np.sqrt(first.ranks) @ np.sqrt(second.ranks))


def _corner_cost(index: ClassifiedCrop, card: RotatedRect) -> float:
    """How far an index is from where a corner of the card would have it, in about card widths."""
    patch = index.detection.patch
    if patch.distance(card) > 1.1 * card.height or not 0.08 < (size := patch.height / card.height) < 0.9:
        return math.inf
    across, down = card.local(patch.centre)
    inward = -math.copysign(1, down) * math.cos(patch.angle - card.angle)
    if inward < 0.5:
        return math.inf
    places = [(0.76, 0.9 - size)]
    if size > 0.27:
        # A large index may also be wide, or have its suit beside its rank.
        places += [(0.9 - 0.6 * size, 0.9 - size), (0.9 - 1.3 * size, 0.9 - 0.45 * size)]
    misplaced = min(math.hypot((abs(across) - x) / 2, (abs(down) - y) * 0.7) for x, y in places)
    # The finder sometimes puts a card's centre on the wrong side of its index, so that only breaks ties.
    return (
        misplaced
        + 0.3 * (1 - inward)
        + 0.2 * min(0.6, math.dist(index.detection.card_centre, card.centre) / card.width)
    )


def _in_separate_corners(indices: Sequence[ClassifiedCrop], card: RotatedRect) -> bool:
    corners = {tuple(offset > 0 for offset in card.local(index.detection.patch.centre)) for index in indices}
    return len(corners) == len(indices)


def _pair_cost(first: ClassifiedCrop, second: ClassifiedCrop) -> float:
    """How badly two indices fit one card: across its diagonal, down one side, or along its top edge."""
    a, b = first.detection.patch, second.detection.patch
    size, turn = (a.height + b.height) / 2, math.cos(a.angle - b.angle)
    if abs(turn) < 0.6 or not 0.5 < a.height / b.height < 2:
        return math.inf
    down = a.down + math.copysign(1, turn) * b.down
    down /= np.linalg.norm(down)
    offset = (b.centre - a.centre) / size
    along, across = float(offset @ down), abs(float(offset[0] * down[1] - offset[1] * down[0]))
    reach = math.dist(first.detection.card_centre, a.centre) + math.dist(second.detection.card_centre, b.centre)
    cost = math.dist(first.detection.card_centre, second.detection.card_centre) / max(0.7 * reach, 2 * size)
    if turn < 0:
        return min(cost, 0.6) if 0.4 < along < 8 and across < 1.7 * along else math.inf
    return cost if 0.9 < across < 6 and abs(along) < 0.7 * across else math.inf


def _is_an_echo(index: ClassifiedCrop, other: ClassifiedCrop) -> bool:
    """A rank is sometimes found again, less clearly, with a pip beside it for its suit, as large print has it."""
    echo, clear = index.detection, other.detection
    reach = 0.6 if echo.score < 0.6 * clear.score else 0.4 if agreement(index, other) > 0.8 else 0
    if echo.score >= clear.score or echo.patch.distance(clear.patch) >= reach * echo.patch.height:
        return False
    return math.cos(echo.patch.angle - clear.patch.angle) > 0.7 and agreement(index, other) > 0.5


def _straddles(index: ClassifiedCrop, others: Sequence[ClassifiedCrop]) -> bool:
    """Two indices that stand end to end are also found as one, which looks like a joker's word."""
    patch = index.detection.patch
    parts = [other.detection.patch for other in others if other.is_legible and other is not index]
    return sum(patch.contains(part.centre, 1.1) and part.height < 0.7 * patch.height for part in parts) > 1


def _is_under(index: ClassifiedCrop, other: ClassifiedCrop) -> bool:
    """Whether the other's card lies on this one's, a little further down a column."""
    a, b = index.detection, other.detection
    return min(a.score, b.score) > 0.25 and min(index.lettered, other.lettered) > 0.8 and lies_below(a.patch, b.patch)


def _pairs_within(first: Sequence[ClassifiedCrop], second: Sequence[ClassifiedCrop], heights: float) -> list[list[int]]:
    """The numbers of each pair that are no further apart than so many of the first one's heights."""

    def places(crops: Sequence[ClassifiedCrop]) -> Floats:
        return np.array([complex(crop.detection.patch.x, crop.detection.patch.y) for crop in crops])

    reaches = heights * np.array([crop.detection.patch.height for crop in first])
    pairs: list[list[int]] = np.argwhere(abs(places(first)[:, None] - places(second)) < reaches[:, None]).tolist()
    return pairs


def group(crops: Sequence[ClassifiedCrop]) -> list[Group]:
    indices = [crop for crop in crops if crop.detection.kind == Kind.INDEX and crop.named > 0.3]
    near = _pairs_within(indices, indices, 3)
    echoes = {one for one, other in near if _is_an_echo(indices[one], indices[other])}
    echoes |= {number for number, index in enumerate(indices) if not index.is_legible and _straddles(index, indices)}
    column = [
        (one, other) for one, other in near if not {one, other} & echoes and _is_under(indices[one], indices[other])
    ]
    # A column may get one long outline. It belongs to the card on top, and not to those that peep out.
    covered = {one for one, _ in column}
    wholes = [
        crop
        for crop in crops
        if crop.detection.kind != Kind.INDEX and (crop.marks[NOTHING_MARK] < 0.9 or crop.detection.score > 0.35)
    ]
    groups = [Group(whole) for whole in wholes]
    fits = sorted(
        (
            cost + 0.15 * (1 - agreement(index, whole)) + 0.1 * (2 - whole.detection.score - index.named),
            number,
            home,
            cost,
        )
        for home, number in _pairs_within(wholes, indices, 1.1)
        for index, whole in [(indices[number], wholes[home])]
        if number not in echoes and (cost := _corner_cost(index, whole.detection.patch)) < 0.5
        if number not in covered or agreement(index, whole) * whole.named > 0.5
    )
    loose = {number: index for number, index in enumerate(indices) if number not in echoes}
    # Indices that agree are placed first, so that one that disagrees only gets a corner that nothing else claims.
    for agreeing in (True, False):
        for _, number, home, cost in fits:
            index, mates, card = indices[number], groups[home].indices, wholes[home].detection.patch
            if number not in loose or not _in_separate_corners([index, *mates], card):
                continue
            if not agreeing:
                fits_in = cost < 0.25 and wholes[home].detection.score > 0.55 and _mirrors_one_of(index, mates, card)
                fits_in = fits_in and _may_be_misread(index, mates, wholes[home].detection)
            elif mates:
                fits_in = agreement(index, mates[0]) > 0.15
            else:
                fits_in = cost < 0.22 or agreement(index, wholes[home]) > 0.15
            if fits_in:
                mates.append(loose.pop(number))
    for each in groups:
        each.indices.sort(key=lambda index: not index.is_legible)  # The first one speaks for the group.
    groups = _join_parts(groups + [Group(None, [index]) for index in loose.values()])
    lined_up = {number for pair in column for number in pair}
    for each in groups:
        each.in_a_column = any(index is indices[number] for index in each.indices for number in lined_up)

    def is_a_column(outline: Detection) -> bool:
        held = [number for number in lined_up if outline.patch.contains(indices[number].detection.patch.centre)]
        return outline.kind == Kind.FACE and len(held) > 1

    return [
        each
        for each in groups
        if each.indices or not (is_a_column(each.crops[0].detection) or _is_outlined_again(each.crops[0], groups))
    ]


def _is_outlined_again(whole: ClassifiedCrop, groups: Sequence[Group]) -> bool:
    """A slanted card can get a second outline, turned a little, which has its middle and reads as its indices do."""
    patch = whole.detection.patch
    return whole.named > 0.5 and any(
        other.patch.distance(patch) < 0.1 * patch.width and agreement(whole, other.indices[0]) > 0.7
        for other in groups
        if other.whole and len(other.indices) > 1
    )


def has_both_ends(card: RotatedRect, indices: Sequence[ClassifiedCrop]) -> bool:
    """Whether indices of one name stand at both ends of an outline. It is then one card, however long it looks."""
    downs = [card.local(crop.detection.patch.centre)[1] for crop in indices]
    at_both_ends = min(downs, default=0) < -0.4 and max(downs) > 0.4
    return at_both_ends and all(agreement(crop, indices[0]) > 0.5 for crop in indices)


def _may_be_misread(index: ClassifiedCrop, mates: Sequence[ClassifiedCrop], outline: Detection) -> bool:
    """Two clear indices that differ in rank are two cards, if the outline around them is long or unclear."""
    mate, card = mates[0], outline.patch
    differs = _rank_agreement(index, mate) < 0.1 and index.is_clear and mate.is_clear
    may_hold_two = card.height > 1.5 * card.width or outline.score < _CLEAR_OUTLINE
    return not (differs and may_hold_two) or has_both_ends(card, mates)


def _mirrors_one_of(index: ClassifiedCrop, mates: Sequence[ClassifiedCrop], card: RotatedRect) -> bool:
    """Whether the index lies just where the card's symmetry puts another of its corners."""
    place = np.abs(card.local(index.detection.patch.centre))
    others = np.abs([card.local(mate.detection.patch.centre) for mate in mates]).reshape(-1, 2)
    return bool((np.abs(others - place).max(axis=1) < 0.25).any())


def _is_printed_on(index: ClassifiedCrop, whole: ClassifiedCrop) -> bool:
    """Large print can be found twice in one corner. A twin that lay on the card would have spoilt its outline."""
    is_within = whole.detection.score > _CLEAR_OUTLINE and whole.detection.patch.contains(index.detection.patch.centre)
    return is_within and index.is_legible and whole.is_legible and agreement(index, whole) > 0.8


def _joining_cost(a: Group, b: Group) -> float:
    """Under 1 if two groups that read alike are one card: its outline was missed, misplaced or found twice."""
    # A blur that was let into an empty corner does not keep the true index out of it.
    first, second = (
        [crop for crop in each.indices if crop.is_legible or agreement(crop, each.indices[0]) > 0.3] for each in (a, b)
    )
    both, pair_costs = first + second, [_pair_cost(one, other) for one in first for other in second]
    if a.whole and b.whole:
        apart = a.patch.distance(b.patch) / min(a.patch.width, b.patch.width)
        fits = _in_separate_corners(
            both, max(a.whole, b.whole, key=lambda whole: whole.detection.score).detection.patch
        )
        return apart / 0.7 if fits else math.inf
    if outlined := a.whole or b.whole:
        card, loose = outlined.detection.patch, (b if a.whole else a).indices
        if all(_is_printed_on(index, outlined) for index in loose):
            return 0
        if not _in_separate_corners(both, card):
            return math.inf
        nearest = min(_corner_cost(index, card) for index in loose)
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
        a.whole = max(filter(None, (a.whole, b.whole)), key=lambda whole: whole.detection.score, default=None)
        a.indices += b.indices
        groups = [each for each in groups if each is not b]
        alike = [pair for pair in alike if pair[0] is not b and pair[1] is not b]
    return groups
