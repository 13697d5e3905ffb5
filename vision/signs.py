"""What speaks for and against a group of clues being a card, by itself and beside the others on the table."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from rules.cards import Rank
from vision.geometry import Floats, Image, Patch
from vision.grouping import Group, agreement
from vision.labels import BACK_MARK, JOKER_MARK, KINDS, NOTHING_MARK
from vision.reader import Clue

_GRID = np.stack(np.meshgrid(np.linspace(-0.4, 0.4, 5), np.linspace(-0.4, 0.4, 5)), axis=-1).reshape(-1, 2)
_INSIDE = np.s_[7:-7, 5:-5]
"""The part of a whole card's crop that is clear of its edges."""
_STRONG = 0.55
_JACK = list(Rank).index(Rank.JACK)


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))


def strength(group: Group) -> float:
    """A first rough measure of how real a group is, from 0 to about 2. The strong are yardsticks for the rest."""
    outlined = group.whole.find.score * (1 - group.whole.marks[NOTHING_MARK]) if group.whole else 0
    if group.whole and group.whole.kinds is not None:
        outlined *= 1 - group.whole.kinds[KINDS.index("nothing")]
    return float(
        outlined + max((clue.find.score * clue.lettered * clue.ranks.max() for clue in group.indices), default=0)
    )


def _points(patch: Patch) -> Floats:
    return patch.centre + _GRID @ np.array([patch.right * patch.width, patch.down * patch.height])


def _inside(points: Floats, patch: Patch) -> Floats:
    axes = np.array([patch.right / patch.width, patch.down / patch.height])
    return (np.abs((points - patch.centre) @ axes.T) < 0.5).all(axis=1)


def _picture_likeness(first: Clue, second: Clue) -> float:
    """Backs of one deck look alike, one way up or the other."""
    a, b = (
        np.log(cv2.resize(clue.crop[_INSIDE], (5, 7), interpolation=cv2.INTER_AREA) + 16.0) for clue in (first, second)
    )
    differences = [a - b, a - b[::-1, ::-1]]
    return math.exp(-min(np.abs(each - 0.7 * each.mean()).mean() for each in differences) / 0.08)


def _correlation(first: Clue, second: Clue) -> float:
    a, b = (cv2.resize(clue.crop, (10, 14), interpolation=cv2.INTER_AREA) for clue in (first, second))
    return (
        max(
            0,
            *(
                float(cv2.matchTemplate(a, each[2:-2, 2:-2].copy(), cv2.TM_CCOEFF_NORMED).max())
                for each in (b, b[::-1, ::-1])
            ),
        )
        ** 2
    )


def is_like_an_ace(crop: Image) -> bool:
    """Whether a whole card is bare, pale paper with one mark in the middle."""
    inside, middle = crop[_INSIDE], crop[24:-24, 16:-16]
    paper = np.median(inside, axis=(0, 1))
    if paper.min() < 0.5 * paper.max() or middle.min(axis=2).mean() > 0.8 * paper.min():
        return False
    return bool((np.abs(inside - paper).max(axis=2) < 0.12 * paper.max()).mean() > 0.75)


def _own_signs(group: Group, label_confidence: float) -> dict[str, float]:
    signs = {"bias": 1.0, "label": _logit(label_confidence) / 3}
    if whole := group.whole:
        signs |= {
            "outlined": 1,
            "outline score": _logit(whole.find.score),
            "finder's score": _logit(max(0.08, whole.find.by_finder)),
            "found as back": _logit(whole.find.back_share) / 3,
            "read as lettered": _logit(whole.lettered) / 3,
            "read as joker": _logit(whole.marks[JOKER_MARK]) / 3,
            "read as back": _logit(whole.marks[BACK_MARK]) / 3,
            "read as nothing": _logit(whole.marks[NOTHING_MARK]) / 3,
            "odd proportions": min(
                3, 10 * max(0, abs(math.log(whole.find.patch.height / whole.find.patch.width / 1.45)) - 0.08)
            ),
        }
    if whole and whole.find.by_outliner is not None:
        signs |= {"in the outliner's range": 1, "outliner's score": _logit(max(0.08, whole.find.by_outliner))}
    if whole and whole.kinds is not None:
        signs |= {"inspected": 1} | {
            f"inspected as {kind}": _logit(p) / 3 for kind, p in zip(KINDS, whole.kinds, strict=True)
        }
    if group.indices:
        best = max(group.indices, key=lambda clue: clue.find.score * clue.lettered)
        signs |= {
            "index score": _logit(best.find.score),
            "index read": _logit(best.lettered) / 3,
            "second index": len(group.indices) > 1,
            # The corner of a joker can pass for a jack's index, but hardly for another.
            "index read as a jack": _logit(best.ranks[_JACK]) / 3,
            "index legible": _logit(best.lettered * best.cards.max()) / 3,
        }
    return signs


def table_signs(
    groups: Sequence[Group], label_confidences: Sequence[float], size: tuple[int, int]
) -> list[dict[str, float]]:
    """Each group's signs. One that is missing counts as 0."""
    patches, strengths = [group.patch for group in groups], [strength(group) for group in groups]
    strong = [number for number, each in enumerate(strengths) if each > _STRONG]
    table = []
    for number, (group, patch) in enumerate(zip(groups, patches, strict=True)):
        signs, points = _own_signs(group, label_confidences[number]), _points(patch)
        others = [other for other in strong if other != number]
        signs["out of the picture"] = 3 * float(((points < 0) | (points > size)).any(axis=1).mean())
        if yardsticks := [
            other for other in others if groups[other].whole and strengths[other] > 0.85 * strengths[number]
        ]:
            nearest = sorted(yardsticks, key=lambda other: patches[other].distance(patch))[:3]
            mismatch = abs(math.log(patch.height / np.median([patches[other].height for other in nearest])))
            signs |= {"beside cards": 1, "odd size": min(3, 5 * max(0, mismatch - 0.1))}
        if faces := [
            other for other in others if groups[other].indices and groups[other].whole and strengths[other] > 1.2
        ]:
            nearest = sorted(faces, key=lambda other: patches[other].distance(patch))[:2]
            mismatch = abs(math.log(patch.height / np.mean([patches[other].height for other in nearest])))
            signs |= {"beside faces": 1, "odd size for the faces": min(3, 8 * max(0, mismatch - 0.1))}
        above = [
            other
            for other, each in enumerate(strengths)
            if each > strengths[number] and patches[other].distance(patch) < 2 * patch.height
        ]
        if above:
            covered = float(np.any([_inside(points, patches[other]) for other in above], axis=0).mean())
            signs |= {"covered": 2 * covered, "nearly all covered": 5 * max(0, covered - 0.55)}
            signs["beside its twin"] = any(
                group.indices and groups[other].indices and agreement(group.indices[0], groups[other].indices[0]) > 0.5
                for other in above
            )
        if any(
            each.height > 1.2 * patch.height and each.contains(patch.centre) and strengths[other] > 0.2
            for other, each in enumerate(patches)
        ):
            signs["inside a larger one"] = 2
        if group.whole and not group.indices:
            plain = [
                (other, whole)
                for other, each in enumerate(groups)
                if other != number and (whole := each.whole) and not each.indices
            ]
            apart = [
                (other, whole)
                for other, whole in plain
                if patches[other].distance(patch) > 0.6 * patch.width and strengths[other] > 0.25
            ]
            likeness = {other: _picture_likeness(group.whole, whole) for other, whole in apart[:12]}
            backs = [likeness[other] for other, whole in apart[:12] if other in others and whole.marks[BACK_MARK] > 0.8]
            # A weak find that is the very picture of a sure back is one too.
            signs["the picture of another"] = 4 * max(
                (_correlation(group.whole, whole) * strengths[other] for other, whole in apart[:12]), default=0
            )
            signs["like another"] = 4 * max(likeness.values(), default=0)
            signs |= {"beside backs": 1, "like a back": 4 * max(backs)} if backs else {}
        table.append(signs)
    return table
