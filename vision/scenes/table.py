"""Lays sprites on a surface, and says what can be seen of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.cards import Card
from vision.geometry import Floats, Image, RotatedRect
from vision.scenes.faces import Sprite
from vision.scenes.paint import blend, fit

_UNIT_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_GRID = np.stack(np.meshgrid(np.linspace(0.05, 0.95, 7), np.linspace(0.05, 0.95, 9)), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Placed:
    """A sprite on the table. At angle 0 it is upright."""

    sprite: Sprite
    x: float
    y: float
    width: float
    angle: float = 0.0
    brightness: float = 1.0

    @property
    def patch(self) -> RotatedRect:
        height, width = self.sprite.picture.shape[:2]
        return RotatedRect(self.x, self.y, self.width, self.width * height / width, self.angle + math.pi / 2)


@dataclass(frozen=True)
class TrueIndex:
    patch: RotatedRect
    rank_visible: float
    suit_visible: float

    @property
    def legible(self) -> bool:
        return min(self.rank_visible, self.suit_visible) >= 0.75


@dataclass(frozen=True)
class TrueCard:
    mark: str
    card: Card | None
    patch: RotatedRect
    visible: float
    indices: list[TrueIndex]
    corners: Floats | None = None
    """Clockwise from its top left, in perspective."""


def tilted_view(width: int, height: int, tilt: float, direction: float, distance: float = 1.6) -> Floats:
    """The homography of a camera that leans by `tilt` radians, `distance` picture widths from the picture's centre."""
    cos, sin = math.cos(direction), math.sin(direction)
    into = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ [[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / (distance * max(width, height)), 1]])
    return np.linalg.inv(into) @ lean @ into


def _project(points: Floats, matrix: Floats) -> Floats:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(-1, 1, 2), matrix).reshape(-1, 2)


def draw_table(
    surface: Image, things: Sequence[Placed], view: Floats | None = None, shadow: float = 0.35
) -> tuple[Image, list[TrueCard]]:
    """Later things cover earlier ones."""
    picture = surface.copy()
    owners = np.full(picture.shape[:2], -1, np.int16)
    matrices = []
    for number, thing in enumerate(things):
        corners = thing.patch.corners() if view is None else _project(thing.patch.corners(), view)
        matrices.append(cv2.getPerspectiveTransform(_UNIT_CORNERS, corners.astype(np.float32)))
        _lay(picture, owners, number, thing, matrices[-1], shadow)
    truth = [
        _truth(thing.sprite, matrix, owners, number)
        for number, (thing, matrix) in enumerate(zip(things, matrices, strict=True))
        if thing.sprite.mark
    ]
    return picture, truth


def _lay(picture: Image, owners: Image, number: int, thing: Placed, matrix: Floats, shadow: float) -> None:
    corners = _project(_UNIT_CORNERS, matrix)
    blur = 3 + 2 * min(3, int(thing.width / 70))
    left, top = np.maximum(corners.min(axis=0) - blur, 0).astype(int)
    right, bottom = np.minimum(corners.max(axis=0) + blur, picture.shape[1::-1]).astype(int)
    if left >= right or top >= bottom:
        return
    sprite = thing.sprite.picture
    if sprite.shape[1] > 1.7 * thing.width:
        sprite = fit(sprite, thing.patch.width * 1.3, thing.patch.height * 1.3)
    # A clear rim of the edge's own colour keeps the warp from darkening the outline.
    sprite = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
    height, width = sprite.shape[0] - 2, sprite.shape[1] - 2
    to_unit = np.array([[1 / width, 0, -0.5 / width], [0, 1 / height, -0.5 / height], [0, 0, 1]])
    to_region = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix @ to_unit
    warped = cv2.warpPerspective(sprite, to_region, (right - left, bottom - top))
    region, alpha = picture[top:bottom, left:right], cv2.extractChannel(warped, 3)
    light = cv2.cvtColor(255 - cv2.convertScaleAbs(cv2.blur(alpha, (blur, blur)), alpha=shadow), cv2.COLOR_GRAY2BGR)
    region[:] = cv2.multiply(region, light, scale=1 / 255)
    blend(region, cv2.convertScaleAbs(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), alpha=thing.brightness), alpha)
    owners[top:bottom, left:right][alpha > 128] = number


def _share_visible(points: Floats, owners: Image, number: int) -> float:
    x, y = np.round(points).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < owners.shape[1]) & (y < len(owners))
    return float((owners[y[inside], x[inside]] == number).sum() / len(points))


def _truth(sprite: Sprite, matrix: Floats, owners: Image, number: int) -> TrueCard:
    assert sprite.mark
    top, bottom, left, right = _project(np.array([[0.5, 0], [0.5, 1], [0, 0.5], [1, 0.5]]), matrix)
    axis = RotatedRect.between(top, bottom)
    patch = RotatedRect(axis.x, axis.y, abs(float((right - left) @ axis.right)), axis.height, axis.angle)
    indices = []
    for ends in sprite.indices:
        index = RotatedRect.between(*_project(ends, matrix))
        length = ends[1, 1] - ends[0, 1]
        offsets = (_GRID[:, ::-1] - 0.5) * (1.2, 0.3) if sprite.beside else (_GRID - 0.5) * (0.45, 1)
        # A joker's word is far narrower than it is long.
        points = ends.mean(axis=0) + offsets * length * (0.4 if sprite.mark == "joker" else 1, 1)
        rank, suit = np.split(_project(points, matrix), [35])
        indices.append(TrueIndex(index, _share_visible(rank, owners, number), _share_visible(suit, owners, number)))
    visible = _share_visible(_project(_GRID, matrix), owners, number)
    return TrueCard(sprite.mark, sprite.card, patch, visible, indices, _project(_UNIT_CORNERS, matrix))
