"""What is kept of a face's picture to know it by. A card on the table is described in the same way."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.geometry import Floats, Image, resize
from vision.identify.poses import Size, smoothly_halved

PIXELS = (64, 96)
"""Every card is compared at this size, whatever its shape."""
CELLS = (32, 48)
_WORST_CAST = 0.4
"""How far a lamp can shift one colour against the others, as a logarithm."""
_OPPONENTS = np.array([[1, 1, 1], [0, -1, 1], [-2, 1, 1]], np.float32) / np.array([[3], [2**0.5], [6**0.5]], np.float32)


@dataclass(frozen=True)
class Look:
    """One picture of one face, standing on a short side."""

    lines: Floats
    pixels: Image | None
    """None where printings differ in their colours, so that the face is known by its lines alone."""


def look_of(picture: Image) -> Look:
    """`picture` is cropped to the card, which stands on a short side."""
    pixels = smoothly_halved(resize(picture, (2 * PIXELS[0], 2 * PIXELS[1])))
    return Look(lines_of(pixels).astype(np.float16), pixels)


@cache
def inside(size: Size, margin: float) -> Floats:
    """1 for the cells that are not on a card's rim, which differs with the printing, the crop and the table."""
    mask = np.zeros(size[::-1], np.float32)
    rim = max(1, round(margin * size[0]))
    mask[rim:-rim, rim:-rim] = 1
    return mask


@cache
def lighting(size: Size) -> Floats:
    """Smooth fields, a row each, of which uneven light is a sum."""
    x, y = (each.ravel() for each in np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in size)))
    return np.array([np.ones_like(x), x, y, x * y, x * x, y * y])


def lines_of(pixels: Image) -> Floats:
    """For each cell of two by two pixels: how strong its edges are, and which way they run, as a doubled angle.

    It is blind to which side of an edge is the darker, and nearly so to light and colour.
    """
    soft = cv2.GaussianBlur(cv2.sqrt(pixels.astype(np.float32) + 12), (5, 5), 0.7)
    across, down = cv2.Sobel(soft, -1, 1, 0, ksize=1), cv2.Sobel(soft, -1, 0, 1, ksize=1)
    add = np.ones((1, 3), np.float32)
    xx, yy, xy = (cv2.transform(a * b, add) for a, b in ((across, across), (down, down), (across, down)))
    strength = cv2.sqrt(xx + yy + 1e-6)
    field = cv2.merge([strength, (xx - yy) / strength, 2 * xy / strength])
    field = cv2.GaussianBlur(halved(field), (3, 3), 0.6)
    strength, (rows, columns) = field[..., 0], field.shape[:2]
    usual = strength[rows // 5 : -rows // 5, columns // 5 : -columns // 5].mean()
    field /= (0.5 * strength + 0.5 * cv2.blur(strength, (7, 7)) + 0.6 * usual + 0.15)[..., None]
    field[..., 0] -= cv2.blur(field[..., 0], (11, 11))
    return field


def colours_of(pixels: Image) -> Floats:
    """Lightness, red against green, and yellow against blue. As logarithms, so that light and shade only add."""
    some = pixels[4:-4:3, 4:-4:3].reshape(-1, 3)
    white = np.log(np.partition(some, rank := len(some) * 24 // 25, axis=0)[rank] + np.float32(8))
    white = np.exp(np.maximum(white, white.max() - _WORST_CAST))
    scaled = cv2.transform(pixels.astype(np.float32), np.column_stack([np.diag(1 / white), np.full(3, 0.18)]))
    return cv2.transform(cv2.log(scaled), _OPPONENTS)


def halved(field: Floats) -> Floats:
    return cv2.resize(field, (field.shape[1] // 2, len(field) // 2), interpolation=cv2.INTER_AREA)
