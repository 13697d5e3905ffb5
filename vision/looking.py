"""Chooses the sizes at which the finder looks at a picture, and merges what it found."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.finder import Find, Finder, distinct, same_thing
from vision.geometry import Image, Patch, resize
from vision.labels import Kind

_OVERVIEW_SIDE = 512
_LARGEST_SIDE = 1440
_WIDTH_FOR_INDICES, _WIDTH_FOR_BACKS = 88, 58
_CARD_WIDTHS_SEEN = (28, 200)
_INDICES_TO_A_WIDTH = 3.2
Look = tuple[float, list[Find]]
"""A scale, and what was found at it."""


def look(finder: Finder, picture: Image) -> list[Find]:
    """An overview finds the cards and their size. A second look, at the best size, adds the indices."""
    overview = _OVERVIEW_SIDE / max(picture.shape[:2])
    first = finder.find(picture, overview)
    widths = [
        find.patch.height * _INDICES_TO_A_WIDTH if find.kind == Kind.INDEX else find.patch.width
        for find in first
        if find.score > 0.55
    ]
    largest = min(_LARGEST_SIDE / _OVERVIEW_SIDE * overview, max(2, 1.5 * overview))
    scale = min(largest, _WIDTH_FOR_INDICES / float(np.percentile(widths, 30))) if widths else largest
    if 0.72 < scale / overview < 1.35:
        scale = overview * (0.72 if scale < overview else 1.35)
    looks = [(overview, first), (scale, finder.find(picture, scale))]
    indices = [
        find
        for zoom, finds in looks
        for find in finds
        if find.kind == Kind.INDEX and (zoom >= scale or find.patch.height * zoom > 18)
    ]
    backs = distinct(find for _, finds in looks for find in finds if find.kind == Kind.BACK and find.score > 0.22)
    if backs:
        faces = [find for find in looks[1][1] if find.kind == Kind.FACE and find.score > 0.7]
        width = float(np.median([find.patch.width for find in (faces or backs)[:3]]))
        looks += _looks_for_backs(finder, picture, min(0.7 * largest, _WIDTH_FOR_BACKS / width))
    wholes = [_seconded(find, looks) for _, finds in looks for find in finds if find.kind != Kind.INDEX]
    return distinct(indices) + distinct(wholes)


def _looks_for_backs(finder: Finder, picture: Image, scale: float) -> list[Look]:
    """A back has only its outline to go by, so it gets two more looks: with more contrast, and turned round."""
    height, width = picture.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = resize(picture, size)
    low, high = np.percentile(small[::4, ::4], [0.5, 99.7], axis=(0, 1))
    gain = np.minimum(235 / (high - 0.7 * low + 1), 3)
    stretched = cv2.transform(small, np.column_stack([np.diag(gain), -0.7 * low * gain]))
    looks = []
    for turned, zoom in ((False, 1.0), (True, 0.78)):
        finds = []
        for find in finder.find(cv2.flip(stretched, -1) if turned else stretched, zoom):
            x, y = (find.patch.centre + 0.5) / size
            x, y = (1 - x, 1 - y) if turned else (x, y)
            patch = replace(find.patch.scaled(1 / scale), x=x * width - 0.5, y=y * height - 0.5)
            finds += [] if find.kind == Kind.INDEX else [Find(find.kind, find.score, patch, patch.centre)]
        looks.append((scale * zoom, finds))
    return looks


def _seconded(find: Find, looks: list[Look]) -> Find:
    """A real card shows in every look at a size that the finder knows, and a false alarm seldom does."""
    matches = [
        max((other for other in finds if _lies_alike(find, other)), key=lambda other: other.score, default=None)
        for zoom, finds in looks
        if _CARD_WIDTHS_SEEN[0] <= find.patch.width * zoom <= _CARD_WIDTHS_SEEN[1]
    ]
    found = [match for match in matches if match]
    if not found:
        return replace(find, score=0.84 * find.score if not matches else 0.2 * find.score)
    rows = [
        (p.x, p.y, p.width, p.height, math.cos(2 * p.angle), math.sin(2 * p.angle))
        for p in (each.patch for each in found)
    ]
    x, y, width, height, cos, sin = np.average(rows, axis=0, weights=[each.score**3 for each in found]).tolist()
    score = 0.2 * find.score + 0.8 * sum(each.score for each in found) / len(matches)
    return replace(find, score=score, patch=Patch(x, y, width, height, math.atan2(sin, cos) / 2))


def _lies_alike(find: Find, other: Find) -> bool:
    return same_thing(find, other) and abs(math.cos(find.patch.angle - other.patch.angle)) > 0.8
