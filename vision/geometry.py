"""Where things lie in a picture, and how the reader's crops are cut. Training and play share it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""Rows of BGR or BGRA pixels, or of one channel for a mask."""
Floats = NDArray[Any]

CROP_SIZE = (40, 56)
INDEX_FILL = 0.74
CARD_FILL = 0.9


@dataclass(frozen=True, slots=True)
class RotatedRect:
    """A turned rectangle in pixels. `angle` points from its top to its bottom, in radians."""

    x: float
    y: float
    width: float
    height: float
    angle: float

    @classmethod
    def between(cls, top: Floats, bottom: Floats) -> "RotatedRect":
        """The patch of an index, from the top of its rank to the bottom of its suit."""
        (x, y), (dx, dy) = (top + bottom) / 2, bottom - top
        height = max(math.hypot(dx, dy), 1.0)
        return cls(float(x), float(y), height / 2, height, math.atan2(dy, dx))

    @property
    def centre(self) -> Floats:
        return np.array([self.x, self.y])

    @property
    def down(self) -> Floats:
        return np.array([math.cos(self.angle), math.sin(self.angle)])

    @property
    def right(self) -> Floats:
        return np.array([math.sin(self.angle), -math.cos(self.angle)])

    def corners(self) -> Floats:
        cos, sin = math.cos(self.angle) / 2, math.sin(self.angle) / 2
        ax, ay, dx, dy = sin * self.width, -cos * self.width, cos * self.height, sin * self.height
        signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
        return np.array([(self.x + a * ax + d * dx, self.y + a * ay + d * dy) for a, d in signs])

    def local(self, point: Floats | tuple[float, float]) -> tuple[float, float]:
        """A point's offset from the centre, in half widths to the right and half heights down."""
        dx, dy = point[0] - self.x, point[1] - self.y
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return 2 * (dx * sin - dy * cos) / self.width, 2 * (dx * cos + dy * sin) / self.height

    def contains(self, point: Floats, margin: float = 1.0) -> bool:
        return max(map(abs, self.local(point))) <= margin

    def distance(self, other: "RotatedRect") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def overlaps(self, other: "RotatedRect") -> bool:
        """By more than its rim."""
        if self.distance(other) > (self.height + self.width + other.height + other.width) / 2:
            return False
        outlines = (each.corners().astype(np.float32) for each in (self.scaled(0.85), other))
        return bool(cv2.intersectConvexConvex(*outlines)[0])

    def is_about(self, other: "RotatedRect") -> bool:
        """Whether two indices have one place and point one way."""
        return self.distance(other) < 0.25 * self.height and math.cos(self.angle - other.angle) > 0.8

    def shifted(self, x: float, y: float) -> "RotatedRect":
        return RotatedRect(self.x + x, self.y + y, self.width, self.height, self.angle)

    def transformed(self, similarity: Floats) -> "RotatedRect":
        """Turned, scaled and shifted by the first two rows of a matrix."""
        (cos, _, x), (sin, _, y) = similarity[:2].tolist()
        zoom, turn = math.hypot(cos, sin), math.atan2(sin, cos)
        x, y = cos * self.x - sin * self.y + x, sin * self.x + cos * self.y + y
        return RotatedRect(x, y, self.width * zoom, self.height * zoom, self.angle + turn)

    def scaled(self, factor: float) -> "RotatedRect":
        return RotatedRect(self.x, self.y, self.width * factor, self.height * factor, self.angle)

    def turned(self, angle: float) -> "RotatedRect":
        return RotatedRect(self.x, self.y, self.width, self.height, self.angle + angle)


Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


def bounds(patches: Sequence[RotatedRect], margin: float, picture: Image) -> Box:
    """The part of the picture that holds them all."""
    corners = np.concatenate([patch.corners() for patch in patches])
    limits = np.clip([corners.min(axis=0) - margin, corners.max(axis=0) + margin], 0, picture.shape[1::-1])
    left, top, right, bottom = limits.astype(int).ravel().tolist()
    return left, top, right, bottom


def upright(box: Box) -> RotatedRect:
    left, top, right, bottom = box
    return RotatedRect((left + right) / 2, (top + bottom) / 2, right - left, bottom - top, math.pi / 2)


def joined(boxes: Sequence[Box]) -> list[Box]:
    """With those that overlap made one, and without slivers."""

    def meet(a: Box, b: Box) -> bool:
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    apart: list[Box] = []
    for box in (box for box in boxes if min(box[2] - box[0], box[3] - box[1]) > 8):
        while other := next((each for each in apart if meet(each, box)), None):
            apart.remove(other)
            box = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
        apart.append(box)
    return apart


def index_window(index: RotatedRect) -> RotatedRect:
    height = index.height / INDEX_FILL
    return RotatedRect(index.x, index.y, height * CROP_SIZE[0] / CROP_SIZE[1], height, index.angle)


def card_window(card: RotatedRect) -> RotatedRect:
    return card.scaled(1 / CARD_FILL)


def cut(picture: Image, window: RotatedRect, size: tuple[int, int] = CROP_SIZE) -> Image:
    """The window, turned upright and scaled to `size`."""
    # Warping samples single points, so a large window is cut larger and then averaged down.
    oversample = min(4, max(1, round(window.height / size[1] + 0.2)))
    width, height = size[0] * oversample, size[1] * oversample
    cos, sin = math.cos(window.angle), math.sin(window.angle)
    across, down = window.width / width, window.height / height
    rows = [
        (right, lower, middle - right * (width - 1) / 2 - lower * (height - 1) / 2)
        for right, lower, middle in ((sin * across, cos * down, window.x), (-cos * across, sin * down, window.y))
    ]
    crop = cv2.warpAffine(
        picture,
        np.array(rows),
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if oversample > 1 else crop


def normalise_crops(crops: Image) -> Floats:
    """The reader's input: each crop without its own colour cast and contrast, channels first."""
    planes = crops.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    planes /= np.sqrt(np.einsum("ncyx,ncyx->n", planes, planes) / planes[0].size)[:, None, None, None] + 2
    return planes


def shrink(picture: Image, long_side: int) -> Image:
    """The picture with at most `long_side` pixels on its longer side."""
    height, width = picture.shape[:2]
    scale = long_side / max(height, width)
    return resize(picture, (max(1, round(width * scale)), max(1, round(height * scale)))) if scale < 1 else picture


def resize(picture: Image, size: tuple[int, int]) -> Image:
    return Pyramid(picture).at(size)


class Pyramid:
    """A picture at any size, without aliasing. Exact halving and a linear step are far quicker than one area step."""

    def __init__(self, picture: Image) -> None:
        self.height, self.width = picture.shape[:2]
        self.picture, self._halves = picture, [picture]

    def size_at(self, scale: float) -> tuple[int, int]:
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))

    def level(self, scale: float) -> tuple[int, Image]:
        """The smallest halving that is no smaller than `scale`, and by what it divides."""
        level = 0
        while scale * (2 << level) <= 1 and min(self.width, self.height) >> level + 1:
            level += 1
            if level == len(self._halves):
                width, height = self.width >> level, self.height >> level
                even = self._halves[-1][: 2 * height, : 2 * width]
                self._halves.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return 1 << level, self._halves[level]

    def part(self, box: Box) -> tuple["Pyramid", Box]:
        """It shares the halvings that were made already, so the box is widened to their whole pixels."""
        step = 1 << len(self._halves) - 1
        left, top, right, bottom = box = box[0] - box[0] % step, box[1] - box[1] % step, box[2], box[3]
        part = Pyramid(self.picture[top:bottom, left:right])
        part._halves = [half[top >> n : bottom >> n, left >> n : right >> n] for n, half in enumerate(self._halves)]
        return part, box

    def at(self, size: tuple[int, int]) -> Image:
        picture = self.level(max(size[0] / self.width, size[1] / self.height))[1]
        return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)

    def cut(self, window: RotatedRect, size: tuple[int, int] = CROP_SIZE) -> Image:
        factor, picture = self.level(1.2 * max(size[0] / window.width, size[1] / window.height))
        x, y = (window.x + 0.5) / factor - 0.5, (window.y + 0.5) / factor - 0.5
        return cut(picture, RotatedRect(x, y, window.width / factor, window.height / factor, window.angle), size)
