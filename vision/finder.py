"""Runs the finder: where the indices, face-up cards and backs are."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Floats, Patch, Pyramid
from vision.labels import Kind
from vision.runtime import open_session

_STRIDE = 32
_PADDING = (77, 77, 77)
_LOWEST_SCORE = 0.15
_MOST_FINDS = 300


@dataclass(frozen=True)
class Find:
    kind: Kind
    score: float
    patch: Patch
    card_centre: Floats
    back_share: float = 0.0
    """For a whole card: from 0 for surely a face to 1 for surely a back."""
    by_finder: float = 0.0
    by_outliner: float | None = None
    """Each model's own score, once they are joined in `score`. None if the outliner saw it at the wrong size."""


def same_thing(find: Find, other: Find) -> bool:
    a, b = find.patch, other.patch
    if abs(a.x - b.x) + abs(a.y - b.y) > 1.5 * b.height + 0.5 * b.width:
        return False  # Most pairs end here, which saves the rest.
    is_index = find.kind == Kind.INDEX
    if find.kind == other.kind == Kind.BACK and abs(math.cos(a.angle - b.angle)) < 0.6:
        return False  # One may be a stripe across the other. The vote decides between them.
    reach = 0.5 * max(a.height, b.height) if is_index else 0.3 * b.width
    return is_index == (other.kind == Kind.INDEX) and a.distance(b) < reach and 0.55 < a.height / b.height < 1.8


def distinct(finds: Iterable[Find]) -> list[Find]:
    """The best of each cluster of finds."""
    kept: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.score):
        if find.score > _LOWEST_SCORE and not any(same_thing(find, other) for other in kept):
            kept.append(find)
    return kept


class Finder:
    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights)

    def find(self, picture: Pyramid, scale: float) -> list[Find]:
        """Look at the picture at `scale` times its size. Places are in its own pixels."""
        size = picture.size_at(scale)
        margins = 0, -size[1] % _STRIDE, 0, -size[0] % _STRIDE
        padded = cv2.copyMakeBorder(picture.at(size), *margins, cv2.BORDER_CONSTANT, value=_PADDING)
        found = self._session.run(None, {"pictures": padded[None]})[0][0]
        zoom = picture.width / size[0], picture.height / size[1]
        return distinct(_decode(score, kind, row, zoom) for score, kind, row in _clusters(found))


def _clusters(found: Floats) -> Iterable[tuple[float, int, list[float]]]:
    """Each anchor's row is a box, three scores and four keypoints. Neighbours that agree are averaged."""
    rows = found[:, found[4:7].max(axis=0) > _LOWEST_SCORE].T.astype(np.float64)
    rows = rows[np.argsort(-rows[:, 4:7].max(axis=1))]
    scores, kinds = rows[:, 4:7].max(axis=1), rows[:, 4:7].argmax(axis=1)
    is_index = kinds == Kind.INDEX
    directions = np.where(is_index[:, None], rows[:, 10:12] - rows[:, 7:9], rows[:, 16:18] - rows[:, :2])
    reaches = np.maximum(1, rows[:, 2] * np.where(is_index, 0.3, 0.18))
    places, free = rows[:, 0] + 1j * rows[:, 1], np.arange(len(rows))
    for _ in range(_MOST_FINDS):
        if not len(free):
            return
        best = free[0]
        is_near = (is_index[free] == is_index[best]) & (abs(places[free] - places[best]) < reaches[best])
        near, free = free[is_near], free[~is_near]
        weights = scores[near] ** 2 * (directions[near] @ directions[best] >= 0)
        yield float(scores[best]), int(kinds[best]), (weights @ rows[near] / weights.sum()).tolist()


def _decode(score: float, kind: int, row: list[float], zoom: tuple[float, float]) -> Find:
    (x, y), top, bottom, card_centre, axis = (
        (row[at] * zoom[0] - 0.5, row[at + 1] * zoom[1] - 0.5) for at in (0, 7, 10, 13, 16)
    )
    width, height = max(row[2] * zoom[0], 1), max(row[3] * zoom[1], 1)
    if kind == Kind.INDEX:
        angle = math.atan2(bottom[1] - top[1], bottom[0] - top[0])
        # A doubtful direction pulls the keypoints together, while the box keeps its size.
        height = max(math.dist(top, bottom), 0.95 * height)
        x, y = (2 * x + top[0] + bottom[0]) / 4, (2 * y + top[1] + bottom[1]) / 4
        return Find(Kind.INDEX, score, Patch(x, y, height / 2, height, angle), np.array(card_centre))
    patch = Patch(x, y, width, height, math.atan2(axis[1] - y, axis[0] - x) / 2)
    return Find(Kind.FACE if row[5] >= row[6] else Kind.BACK, score, patch, patch.centre, row[6] / (row[5] + row[6]))
