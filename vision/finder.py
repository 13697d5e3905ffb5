"""Runs the finder: where the indices, face-up cards and backs are."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch, resize
from vision.labels import Kind
from vision.runtime import open_session

_STRIDE = 32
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
    is_index, a, b = find.kind == Kind.INDEX, find.patch, other.patch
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

    def find(self, picture: Image, scale: float) -> list[Find]:
        """Look at the picture at `scale` times its size. Places are in its own pixels."""
        height, width = picture.shape[:2]
        size = max(1, round(width * scale)), max(1, round(height * scale))
        tensor = np.full((1, 3, size[1] + -size[1] % _STRIDE, size[0] + -size[0] % _STRIDE), 0.3, np.float32)
        for plane, channel in zip(tensor[0], cv2.split(resize(picture, size)), strict=True):
            np.multiply(channel, np.float32(1 / 255), out=plane[: size[1], : size[0]])
        found = self._session.run(None, {"pictures": tensor})[0][0]
        zoom = np.array([width / size[0], height / size[1]])
        return distinct(_decode(found, zoom))


def _decode(found: Floats, zoom: Floats) -> Iterable[Find]:
    """Each anchor's row is a box, three scores and four keypoints. Neighbours that agree are averaged."""
    rows = found[:, found[4:7].max(axis=0) > _LOWEST_SCORE].T.astype(np.float64)
    rows = rows[np.argsort(-rows[:, 4:7].max(axis=1))]
    scores, is_index = rows[:, 4:7].max(axis=1), rows[:, 4:7].argmax(axis=1) == Kind.INDEX
    directions = np.where(is_index[:, None], rows[:, 10:12] - rows[:, 7:9], rows[:, 16:18] - rows[:, :2])
    free = np.ones(len(rows), bool)
    for _ in range(_MOST_FINDS):
        if not free.any():
            return
        best = int(free.argmax())
        reach = max(1, rows[best, 2] * (0.3 if is_index[best] else 0.18))
        near = free & (is_index == is_index[best]) & (np.hypot(*(rows[:, :2] - rows[best, :2]).T) < reach)
        free &= ~near
        weights = scores[near] ** 2 * (directions[near] @ directions[best] >= 0)
        row = weights @ rows[near] / weights.sum()
        centre, top, bottom, card_centre, axis = (row[at : at + 2] * zoom - 0.5 for at in (0, 7, 10, 13, 16))
        width, height = np.maximum(row[2:4] * zoom, 1).tolist()
        if is_index[best]:
            angle = Patch.between(top, bottom).angle
            # A doubtful direction pulls the keypoints together, while the box keeps its size.
            height = max(math.dist(top, bottom), 0.95 * height)
            x, y = ((top + bottom) / 2 + centre) / 2
            yield Find(
                Kind.INDEX, float(scores[best]), Patch(float(x), float(y), height / 2, height, angle), card_centre
            )
        else:
            angle = math.atan2(axis[1] - centre[1], axis[0] - centre[0]) / 2
            kind = Kind.FACE if row[5] >= row[6] else Kind.BACK
            patch = Patch(float(centre[0]), float(centre[1]), width, height, angle)
            yield Find(kind, float(scores[best]), patch, centre, float(row[6] / (row[5] + row[6])))
