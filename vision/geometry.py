"""Where things lie in a picture, and how the reader's crops are cut. Training and play share it."""

import math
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
class Patch:
    """A turned rectangle in pixels. `angle` points from its top to its bottom, in radians."""

    x: float
    y: float
    width: float
    height: float
    angle: float

    @classmethod
    def between(cls, top: Floats, bottom: Floats) -> "Patch":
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
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
        return self.centre + signs @ np.array([self.right * self.width, self.down * self.height])

    def local(self, point: Floats) -> tuple[float, float]:
        """A point's offset from the centre, in half widths to the right and half heights down."""
        dx, dy = point[0] - self.x, point[1] - self.y
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return 2 * (dx * sin - dy * cos) / self.width, 2 * (dx * cos + dy * sin) / self.height

    def contains(self, point: Floats, margin: float = 1.0) -> bool:
        return max(map(abs, self.local(point))) <= margin

    def distance(self, other: "Patch") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def scaled(self, factor: float) -> "Patch":
        return Patch(self.x, self.y, self.width * factor, self.height * factor, self.angle)

    def turned(self, angle: float) -> "Patch":
        return Patch(self.x, self.y, self.width, self.height, self.angle + angle)


def index_window(index: Patch) -> Patch:
    height = index.height / INDEX_FILL
    return Patch(index.x, index.y, height * CROP_SIZE[0] / CROP_SIZE[1], height, index.angle)


def card_window(card: Patch) -> Patch:
    return card.scaled(1 / CARD_FILL)


def cut(picture: Image, window: Patch, size: tuple[int, int] = CROP_SIZE) -> Image:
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
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2)).astype(np.float32)
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    planes /= np.sqrt((planes * planes).mean(axis=(1, 2, 3), keepdims=True)) + 2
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
        self._halves = [picture]

    def size_at(self, scale: float) -> tuple[int, int]:
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))

    def at(self, size: tuple[int, int]) -> Image:
        level = 0
        while (width := self.width >> level + 1) >= size[0] and (height := self.height >> level + 1) >= size[1]:
            level += 1
            if level == len(self._halves):
                even = self._halves[-1][: 2 * height, : 2 * width]
                self._halves.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return cv2.resize(self._halves[level], size, interpolation=cv2.INTER_LINEAR)
