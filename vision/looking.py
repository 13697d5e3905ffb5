"""Chooses the sizes at which the finder and the outliner look at a picture, and merges what they found."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.finder import Find, Finder, distinct, same_thing
from vision.geometry import Image, Patch, Pyramid
from vision.labels import Kind
from vision.outliner import WIDTHS_SEEN, Outliner

_OVERVIEW_SIDE = 512
_LARGEST_SIDE, _LARGEST_OUTLINER_SIDE = 1440, 1024
_WIDTH_FOR_INDICES, _WIDTH_FOR_OUTLINES = 88, 46
_FINDER_WIDTHS_SEEN = (28, 200)
_INDICES_TO_A_WIDTH = 3.2
_OUTLINER_SAY = {Kind.FACE: 0.4, Kind.BACK: 0.8}
Look = tuple[float, list[Find]]
"""A scale, and what was found at it."""


def look(finder: Finder, outliner: Outliner, picture: Image) -> list[Find]:
    """An overview finds the cards and their size. Further looks, each at its best size, add indices and outlines."""
    overview, pyramid = _OVERVIEW_SIDE / max(picture.shape[:2]), Pyramid(picture)
    first = finder.find(pyramid, overview)
    widths = [
        find.patch.height * _INDICES_TO_A_WIDTH if find.kind == Kind.INDEX else find.patch.width
        for find in first
        if find.score > 0.55
    ]
    largest = min(_LARGEST_SIDE / _OVERVIEW_SIDE * overview, max(2, 1.5 * overview))
    scale = min(largest, _WIDTH_FOR_INDICES / float(np.percentile(widths, 30))) if widths else largest
    if 0.72 < scale / overview < 1.35:
        scale = overview * (0.72 if scale < overview else 1.35)
    looks = [(overview, first), (scale, finder.find(pyramid, scale))]
    indices = [
        find
        for zoom, finds in looks
        for find in finds
        if find.kind == Kind.INDEX and (zoom >= scale or find.patch.height * zoom > 18)
    ]
    wholes = _agreed(looks, _FINDER_WIDTHS_SEEN)
    return distinct(indices) + _joined(wholes, _outliner_looks(outliner, pyramid, wholes, overview))


def _outliner_looks(outliner: Outliner, picture: Pyramid, wholes: Sequence[Find], overview: float) -> list[Look]:
    def at(scale: float, turned: bool = False) -> Look:
        scale = min(scale, _LARGEST_OUTLINER_SIDE / _OVERVIEW_SIDE * overview)
        return scale, outliner.find(picture, scale, turned)

    if faces := [find.patch.width for find in wholes if find.kind == Kind.FACE and find.score > 0.68]:
        best = at(_WIDTH_FOR_OUTLINES / float(np.median(faces)))
    else:
        # With no face as a yardstick, a webcam's usual size competes with whatever size the finder suggests.
        scales = [1.1 * overview]
        for find in wholes[:3]:
            if all(abs(math.log(_WIDTH_FOR_OUTLINES / find.patch.width / scale)) > 0.3 for scale in scales):
                scales.append(_WIDTH_FOR_OUTLINES / find.patch.width)
        best = max(map(at, scales), key=lambda look: sum(find.score**4 for find in look[1][:3]))
    backs = [find for find in (*best[1], *wholes) if find.back_share > 0.2 and find.score > 0.25]
    if not backs:
        return [best]
    # A back has only its outline to go by, so it gets a second opinion.
    scale = best[0] if faces else _WIDTH_FOR_OUTLINES / backs[0].patch.width
    first = best if abs(math.log(scale / best[0])) < 0.17 else at(scale)
    return [first, at(0.92 * scale, turned=True)]


def _knows(looks: Sequence[Look], find: Find, widths: tuple[float, float]) -> list[list[Find]]:
    """The finds of each look in which this one would have a size that the model knows."""
    return [finds for zoom, finds in looks if widths[0] <= find.patch.width * zoom <= widths[1]]


def _agreed(looks: Sequence[Look], widths: tuple[float, float]) -> list[Find]:
    """A real card shows in every look, and a false alarm seldom does."""
    agreed = []
    for find in (find for _, finds in looks for find in finds if find.kind != Kind.INDEX):
        matches = [_match(find, finds) for finds in _knows(looks, find, widths)]
        if found := [match for match in matches if match]:
            score = 0.2 * find.score + 0.8 * sum(each.score for each in found) / len(matches)
            agreed.append(replace(_blend(found, [each.score**3 for each in found]), score=score))
        else:
            agreed.append(replace(find, score=(0.2 if matches else 0.84) * find.score))
    return distinct(agreed)


def _joined(wholes: Sequence[Find], looks: Sequence[Look]) -> list[Find]:
    """Each whole card, with the word of both models on it."""
    outlines = _agreed(looks, WIDTHS_SEEN)
    pairs = [(_match(outline, wholes), outline) for outline in outlines]
    joined = []
    for found, outline in pairs:
        say = _OUTLINER_SAY[(found or outline).kind]
        score = found.score if found else 0.0
        both = _blend([outline, found], [say * outline.score**3, (1 - say) * score**3]) if found else outline
        say = _OUTLINER_SAY[both.kind] if found else _OUTLINER_SAY[Kind.BACK]
        joined.append(
            replace(both, score=say * outline.score + (1 - say) * score, by_finder=score, by_outliner=outline.score)
        )
    for found in wholes:
        if not any(found is match for match, _ in pairs):
            say = _OUTLINER_SAY[found.kind] / 2 if _knows(looks, found, WIDTHS_SEEN) else 0
            joined.append(
                replace(found, score=(1 - say) * found.score, by_finder=found.score, by_outliner=0.0 if say else None)
            )
    return distinct(joined)


def _match(find: Find, finds: Sequence[Find]) -> Find | None:
    alike = (
        other
        for other in finds
        if same_thing(find, other) and abs(math.cos(find.patch.angle - other.patch.angle)) > 0.8
    )
    return max(alike, key=lambda other: other.score, default=None)


def _blend(finds: Sequence[Find], weights: Sequence[float]) -> Find:
    rows = [
        (p.x, p.y, p.width, p.height, math.cos(2 * p.angle), math.sin(2 * p.angle), find.back_share)
        for find in finds
        if (p := find.patch)
    ]
    x, y, width, height, cos, sin, back_share = (np.dot(weights, rows) / sum(weights)).tolist()
    patch = Patch(x, y, width, height, math.atan2(sin, cos) / 2)
    return Find(Kind.BACK if back_share > 0.5 else Kind.FACE, finds[0].score, patch, patch.centre, back_share)
