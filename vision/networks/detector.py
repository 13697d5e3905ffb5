"""Runs the finder or the outliner: where the indices, face-up cards and backs are."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Floats, Image, RotatedRect
from vision.networks.labels import Kind
from vision.networks.runtime import open_session

OUTLINER_CARD_WIDTH = 46
"""In pixels. The outliner sees cards at about this one size."""
_STRIDE = 32
_PADDING = (77, 77, 77)
_LOWEST_SCORE = 0.15
_MOST_ANCHORS = 1500
_LOOSEST_FAN = 3
"""In index heights, from one index to the next. An ordinary card is a little over three wide."""


@dataclass(frozen=True)
class Detection:
    kind: Kind
    score: float
    patch: RotatedRect
    card_centre: tuple[float, float]
    back_share: float = 0.0
    """For a whole card: from 0 for surely a face to 1 for surely a back."""
    by_finder: float = 0.0
    by_outliner: float = 0.0
    """For a whole card: each network's own score."""

    def shifted(self, x: float, y: float) -> "Detection":
        centre = self.card_centre[0] + x, self.card_centre[1] + y
        return replace(self, patch=self.patch.shifted(x, y), card_centre=centre)


def same_thing(first: Detection, second: Detection) -> bool:
    a, b = first.patch, second.patch
    if abs(a.x - b.x) + abs(a.y - b.y) > b.height or not 0.55 < a.height / b.height < 1.8:
        return False
    if Kind.INDEX in (first.kind, second.kind):
        # In a tight fan, indices stand closer side by side than they are tall.
        across, down = b.local((a.x, a.y))
        return first.kind == second.kind and math.hypot(across / 1.3, down) < max(1, a.height / b.height)
    if Kind.BACK in (first.kind, second.kind):
        # A back may differ from the card on top of it by little more than a turn.
        return a.distance(b) / b.width + 0.6 * abs(math.sin(a.angle - b.angle)) < 0.24
    return a.distance(b) < 0.25 * b.width and abs(math.sin(a.angle - b.angle)) < 0.5


def _are_fanned(first: Detection, second: Detection) -> bool:
    """Whether two indices stand side by side with their cards to one side, as no two corners of a card or a row do."""
    a, b = first.patch, second.patch
    if not 0.15 < (step := a.distance(b)) / a.height < _LOOSEST_FAN or math.cos(a.angle - b.angle) < 0.8:
        return False
    if step > 1.4 * math.dist(first.card_centre, (a.x, a.y)):
        return False  # Large print fills its card, so the next card in a row is this near.
    level = abs(a.local((b.x, b.y))[1]) < 0.9 and 0.7 < a.height / b.height < 1.43
    return level and a.local(first.card_centre)[0] * b.local(second.card_centre)[0] > 0


def fanned(indices: Sequence[Detection], others: Sequence[Detection]) -> list[bool]:
    """For each index, whether it is fanned with one of the others."""
    places = [(complex(other.patch.x, other.patch.y), other) for other in others]
    return [
        any(_are_fanned(index, other) for at, other in places if abs(at - place) < reach)
        for index in indices
        for place, reach in [(complex(index.patch.x, index.patch.y), _LOOSEST_FAN * index.patch.height)]
    ]


def lies_below(index: RotatedRect, other: RotatedRect) -> bool:
    """Whether the other index follows this one down a column, where this one's own card would have pips."""
    across, down = index.local((other.x, other.y))
    in_line = 1.6 < down < 6 and abs(across) < 1.2 + 0.3 * down and math.cos(index.angle - other.angle) > 0.93
    return in_line and 0.7 < index.height / other.height < 1.43


def distinct(detections: Iterable[Detection]) -> list[Detection]:
    """The best of each cluster."""
    kept: list[tuple[complex, Detection]] = []
    for detection in sorted(detections, key=lambda each: -each.score):
        place, reach = complex(detection.patch.x, detection.patch.y), detection.patch.height
        if not any(same_thing(detection, other) for at, other in kept if abs(at - place) < reach):
            kept.append((place, detection))
    return [detection for _, detection in kept]


def stretch_contrast(picture: Image) -> Image:
    """The outliner's input, in which a dim back stands out from a dim table."""
    levels = np.sort(picture[::6, ::6].reshape(-1, 3).T, kind="stable")
    low, high = levels[:, [round(share * (levels.shape[1] - 1)) for share in (0.005, 0.997)]].T.astype(float)
    gain = np.minimum(235 / (high - 0.7 * low + 1), 3)
    return cv2.transform(picture, np.column_stack([np.diag(gain), -0.7 * low * gain]))


class Detector:
    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights)

    def detect(self, small: Image, size: tuple[int, int]) -> list[Detection]:
        """`small` shows a picture of this width and height, in whose pixels the places are given."""
        height, width = small.shape[:2]
        padded = cv2.copyMakeBorder(
            small, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_CONSTANT, value=_PADDING
        )
        anchors = self._session.run(None, {"pictures": padded[None]})[0][0]
        zoom = size[0] / width, size[1] / height
        return distinct(_decode(score, kind, row, zoom) for score, kind, row in _clusters(anchors))


def _clusters(anchors: Floats) -> Iterable[tuple[float, int, list[float]]]:
    """Each anchor's row is a box, three scores and four keypoints. Neighbours that agree are averaged."""
    rows = anchors[:, anchors[4:7].max(axis=0) > _LOWEST_SCORE].T
    rows = rows[np.argsort(-rows[:, 4:7].max(axis=1))[:_MOST_ANCHORS]]
    scores, kinds = rows[:, 4:7].max(axis=1), rows[:, 4:7].argmax(axis=1)
    is_index, places = kinds == Kind.INDEX, rows[:, 0] + 1j * rows[:, 1]
    arrows = np.where(is_index[:, None], rows[:, 10:12] - rows[:, 7:9], rows[:, 16:18] - rows[:, :2])
    headings = np.exp(1j * np.arctan2(arrows[:, 1], arrows[:, 0]))
    # Indices and whole cards are kept apart by a step that no reach spans.
    places = places + 1e5 * is_index
    reaches = np.maximum(1, rows[:, 2] * np.where(is_index, 0.27, 0.18))
    free, leaders, clusters = np.ones(len(rows), bool), list[int](), np.zeros(len(rows), int)
    while len(rows) and free[best := int(free.argmax())]:
        near = free & (abs(places - places[best]) < reaches[best])
        if not is_index[best]:
            # A whole card's heading is twice its angle, so 0.45 is a turn of 13 degrees.
            near &= abs(headings - headings[best]) < 0.45
        free[near], clusters[near] = False, len(leaders)
        leaders.append(best)
    weights = scores**2 * (abs(headings - headings[leaders][clusters]) < 1.4)
    shares = (clusters == np.arange(len(leaders))[:, None]) * weights
    means = shares @ rows / shares.sum(axis=1, keepdims=True)
    return zip(scores[leaders].tolist(), kinds[leaders].tolist(), means.tolist(), strict=True)


def _decode(score: float, kind: int, row: list[float], zoom: tuple[float, float]) -> Detection:
    (x, y), top, bottom, card_centre, axis = (
        (row[at] * zoom[0] - 0.5, row[at + 1] * zoom[1] - 0.5) for at in (0, 7, 10, 13, 16)
    )
    width, height = max(row[2] * zoom[0], 1), max(row[3] * zoom[1], 1)
    if kind == Kind.INDEX:
        angle = math.atan2(bottom[1] - top[1], bottom[0] - top[0])
        # A doubtful direction pulls the keypoints together, while the box keeps its size.
        height = max(math.dist(top, bottom), 0.95 * height)
        x, y = (2 * x + top[0] + bottom[0]) / 4, (2 * y + top[1] + bottom[1]) / 4
        return Detection(Kind.INDEX, score, RotatedRect(x, y, height / 2, height, angle), card_centre)
    patch = RotatedRect(x, y, width, height, math.atan2(axis[1] - y, axis[0] - x) / 2)
    back_share = row[6] / (row[5] + row[6])
    # Doubt about which side is up splits the score, but is no doubt that a card lies there.
    score = min(0.97, score / max(back_share, 1 - back_share))
    return Detection(Kind.BACK if back_share > 0.5 else Kind.FACE, score, patch, (x, y), back_share)
