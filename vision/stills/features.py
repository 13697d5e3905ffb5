"""What speaks for and against a group of crops being a card, by itself and beside the others on the table."""

import math
from collections.abc import Sequence
from itertools import compress
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.geometry import CROP_SIZE, Floats, Image, RotatedRect
from vision.networks.detector import fanned
from vision.networks.labels import BACK_MARK, FOREIGN_MARK, JOKER_MARK, NOTHING_MARK
from vision.stills.backs import KnownBacks, likeness, thumbnail
from vision.stills.grouping import Group, agreement

_GRID = np.stack(np.meshgrid(np.linspace(0.44, -0.44, 6), np.linspace(-0.45, 0.45, 8)), axis=-1).reshape(-1, 2)
"""Points on a card, in the order of the pixels of a 6×8 thumbnail."""
_BLACK = np.zeros((*CROP_SIZE[::-1], 3), np.uint8)
_STRONG = 0.55
_READABLE_WIDTH = 50


class Features(NamedTuple):
    """The vote's inputs. Probabilities are given as log odds, and whatever does not apply is 0."""

    bias: float = 1
    outlined: float = 0
    outliner_score: float = 0
    finder_score: float = 0
    found_as_back: float = 0
    read_as_joker: float = 0
    read_as_back: float = 0
    read_as_nothing: float = 0
    odd_proportions: float = 0
    like_the_table: float = 0
    """How much of what shows has the colour of its surroundings, as a box that is printed on a mat does."""
    corner_ink: float = 0
    """How much is printed in two opposite corners. Large print can be read from the whole card."""
    indexed: float = 0
    index_score: float = 0
    index_read_as_face: float = 0
    index_read_as_joker: float = 0
    out_of_picture: float = 0
    beside_cards: float = 0
    odd_size: float = 0
    covered: float = 0
    """The share of it that lies within stronger groups."""
    beside_its_twin: float = 0
    inside_a_larger: float = 0
    like_a_back: float = 0
    """How much its picture resembles that of a back elsewhere on the table."""
    like_another: float = 0
    """The same for any card with no index. Faces seldom repeat."""
    crowd: float = 0
    """How many doubtful outlines there are. A tiled table has dozens."""
    index_on_a_card: float = 0
    """Its index lies on a stronger card, which was read whole."""
    in_a_fan: float = 0
    """Its index stands beside that of another card."""
    holds_an_index: float = 0
    """A stronger card's index shows within it."""
    read_as_foreign: float = 0
    in_a_column: float = 0
    """Its index stands above or below that of another card."""
    second_index: float = 0
    """How well a second corner was found and read."""
    whole_agrees: float = 0
    """How far the whole card is read as its index is."""
    small: float = 0
    """By how much it has too few pixels to be read."""
    sure_faces: float = 0
    """How many clear indices the rest of the picture has. Among clutter or another pack's cards there are none."""


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability)) / 3


def strength(group: Group) -> float:
    """A first rough measure of how real a group is, from 0 to about 2. The strong are yardsticks for the rest."""
    outlined = group.whole.detection.score * (1 - group.whole.marks[NOTHING_MARK] / 2) if group.whole else 0
    return float(outlined + max((crop.detection.score * crop.named for crop in group.indices), default=0))


def _own_features(group: Group, shown: Floats) -> Features:
    features = Features()
    if whole := group.whole:
        found = whole.detection
        features = features._replace(
            outlined=1,
            outliner_score=3 * _logit(max(0.08, found.by_outliner)),
            finder_score=3 * _logit(max(0.08, found.by_finder)),
            found_as_back=_logit(found.back_share),
            read_as_joker=_logit(whole.marks[JOKER_MARK]),
            read_as_back=_logit(whole.marks[BACK_MARK]),
            read_as_nothing=_logit(whole.marks[NOTHING_MARK]),
            read_as_foreign=_logit(whole.marks[FOREIGN_MARK]),
            odd_proportions=min(3, 5 * abs(math.log(found.patch.height / found.patch.width / 1.45))),
            corner_ink=3 * _corner_ink(whole.pixels),
            like_the_table=0 if whole.surroundings is None else 3 * _share_like_the_rim(whole.surroundings, shown),
        )
    if group.indices:
        features = features._replace(
            indexed=1,
            index_score=3 * _logit(max(crop.detection.score for crop in group.indices)),
            index_read_as_face=_logit(max(crop.lettered for crop in group.indices)),
            index_read_as_joker=_logit(max(crop.marks[JOKER_MARK] for crop in group.indices)),
            in_a_column=2 * group.in_a_column,
            second_index=3 * sorted([0, *(crop.detection.score * crop.named for crop in group.indices)])[-2],
            whole_agrees=2 * agreement(group.indices[0], whole) * whole.named if whole else 0,
        )
    return features._replace(small=3 * max(0, math.log(_READABLE_WIDTH / group.patch.width)))


def _share_like_the_rim(thumbnail: Image, shown: Floats) -> float:
    levels = np.log(thumbnail + np.float32(24))
    rim = np.sort(np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]]), axis=0)
    return float(np.exp(-abs(levels[4:-4, 3:-3] - rim[len(rim) // 2]).max(axis=2) / 0.15).ravel() @ shown)


def _corner_ink(crop: Image) -> float:
    # The nested minimum and the stable sort are the quickest forms for so few bytes.
    darkest = np.minimum(np.minimum(crop[..., 0], crop[..., 1]), crop[..., 2])
    ink = darkest < 0.65 * np.sort(darkest[5:-5, 4:-4], axis=None, kind="stable")[-300]
    return float(min(ink[6:18, 5:13].mean(), ink[-18:-6, -13:-5].mean()))


def _cover(patches: Sequence[RotatedRect]) -> tuple[Floats, Floats]:
    """A grid of points on each rectangle, and for each pair, which of the first one's points lie in the second."""
    rows = np.array([(p.x, p.y, p.width, p.height, math.cos(p.angle), math.sin(p.angle)) for p in patches], np.float32)
    centres, down = rows[:, 0] + 1j * rows[:, 1], rows[:, 4] + 1j * rows[:, 5]
    points = centres[:, None] + down[:, None] * (rows[:, 3:4] * _GRID[:, 1] + 1j * rows[:, 2:3] * _GRID[:, 0])
    local = (points[:, None] - centres[:, None]) * down.conj()[:, None]
    return points, (abs(local.real) < rows[:, 3:4] / 2) & (abs(local.imag) < rows[:, 2:3] / 2)


def _likeness(groups: Sequence[Group], shown: Floats) -> Floats:
    """For each pair, how like the second is what shows of the first. A deck's backs look the same."""
    thumbnails = _thumbnails(groups)
    return likeness(thumbnails, shown, thumbnails)


def _thumbnails(groups: Sequence[Group]) -> Floats:
    return np.array([thumbnail(group.whole.pixels if group.whole else _BLACK) for group in groups])


def _what_shows(inside: Floats, strengths: Floats) -> tuple[Floats, Floats]:
    """Which of each group's points lie within a stronger group, and weights that favour the rest."""
    covered = np.asarray((inside & (strengths > strengths[:, None])[..., None]).any(axis=1))
    return covered, (1.05 - covered) / (1.05 - covered).sum(axis=1, keepdims=True)


def share_that_shows(patch: RotatedRect, covers: Sequence[RotatedRect]) -> float:
    return float(1 - _cover([patch, *covers])[1][0, 1:].any(axis=0).mean())


def odds_by_known_backs(groups: Sequence[Group], backs: KnownBacks) -> Floats:
    """For each group, by what factor the group's own backs make it likelier to be a back."""
    _, inside = _cover([group.patch for group in groups])
    _, shown = _what_shows(inside, np.array([strength(group) for group in groups]))
    return backs.factors(_thumbnails(groups), shown)


def table_features(groups: Sequence[Group], size: tuple[int, int], card_width: float | None = None) -> list[Features]:
    """A known `card_width` is the yardstick where the picture has no other card to be one."""
    if not groups:
        return []
    patches, strengths = [group.patch for group in groups], np.array([strength(group) for group in groups])
    points, inside = _cover(patches)
    outside = ((points.real < 0) | (points.imag < 0) | (points.real > size[0]) | (points.imag > size[1])).mean(axis=1)
    backs = np.array([bool(group.whole and group.whole.marks[BACK_MARK] > 0.7) for group in groups])
    plain = np.array([not group.indices for group in groups])
    covered, shown = _what_shows(inside, strengths)
    alike = _likeness(groups, shown) * strengths.clip(0, 1) if (plain | backs).any() else np.zeros(inside.shape[:2])
    read_whole = [
        number for number, group in enumerate(groups) if group.whole and group.whole.named > 0.9 and group.indices
    ]
    crowd = math.log1p((plain & (strengths < _STRONG)).sum())
    overlaps, heights = inside.mean(axis=2), np.array([patch.height for patch in patches])
    strong = [number for number, group in enumerate(groups) if group.whole and strengths[number] > _STRONG]
    indices = [crop.detection for group in groups for crop in group.indices if crop.named > 0.8]
    in_fans = set(map(id, compress(indices, fanned(indices, indices))))
    clear = np.array([any(crop.is_clear for crop in group.indices) for group in groups])
    table = []
    for number, (group, patch) in enumerate(zip(groups, patches, strict=True)):
        stronger, overlap = strengths > strengths[number], overlaps[number]
        yardsticks = [other for other in strong if other != number and strengths[other] > 0.85 * strengths[number]]
        nearest = sorted(yardsticks, key=lambda other: patches[other].distance(patch))[:3]
        scale = patch.height / median(heights[nearest]) if nearest else patch.width / (card_width or patch.width)
        above = [
            groups[other] for other in np.flatnonzero(stronger & (overlap > 0.1)).tolist() if groups[other].indices
        ]
        table.append(
            _own_features(group, shown[number])._replace(
                out_of_picture=3 * outside[number],
                beside_cards=bool(nearest or card_width),
                odd_size=min(3, 5 * abs(math.log(scale))),
                covered=3 * covered[number].mean(),
                beside_its_twin=any(agreement(crop, twin.indices[0]) > 0.5 for twin in above for crop in group.indices),
                inside_a_larger=3 * (overlap * strengths.clip(0, 1))[heights > 1.2 * patch.height].max(initial=0),
                like_a_back=4 * alike[number, backs & (overlap < 0.4)].max(initial=0),
                like_another=4 * alike[number, plain & (overlap < 0.4)].max(initial=0),
                crowd=crowd,
                in_a_fan=2 * any(id(crop.detection) in in_fans for crop in group.indices),
                sure_faces=math.log1p(min(4, clear.sum() - clear[number])),
                holds_an_index=2
                * any(patch.contains(crop.detection.patch.centre, 0.95) for other in above for crop in other.indices),
                index_on_a_card=2
                * any(
                    stronger[other]
                    and all(patches[other].contains(crop.detection.patch.centre, 0.9) for crop in group.indices)
                    for other in (read_whole if group.indices else ())
                ),
            )
        )
    return table
