"""Fits an outline to the card's edges. The outliner gives a rectangle, and a tilted camera sees none."""

import cv2
import numpy as np

from vision.geometry import Floats, Pyramid, RotatedRect

_WIDTH, _HEIGHT, _MARGIN = 80, 116, 24
"""The size at which a card is looked at, and how much around it."""
_ALONG = np.linspace(-0.85, 0.85, 24)
"""The points at which a side is sampled, from its middle. The corners are left out, being round."""
_SHIFTS, _SLANTS = (each.ravel() for each in np.meshgrid(np.arange(-6, 7), np.arange(-18, 19)))
"""The lines that are tried: how far their middle lies outside the outline, and how much further one end does."""
_ROWS = _MARGIN - np.round(_SHIFTS[:, None] + _SLANTS[:, None] * _ALONG).astype(int)
_USUAL_SHIFT, _USUAL_SLANTS = 5.0, (30.0, 12.0)
"""How far the outliner is usually off: in place, and in the slant of a short and of a long side."""


def _best_line(strip: Floats, usual_slant: float) -> tuple[float, float]:
    """The shift and slant of the side that runs along the top of a strip of colour slopes."""
    columns = np.round(strip.shape[1] / 2 + _ALONG * (strip.shape[1] / 2 - _MARGIN)).astype(int)
    # The root favours an edge that runs all the way over a strong piece of one, such as lettering.
    support = np.sqrt(strip[:, columns])[_ROWS, np.arange(len(columns))].mean(axis=1)
    best = np.argmax(support * np.exp(-((_SHIFTS / _USUAL_SHIFT) ** 2 + (_SLANTS / usual_slant) ** 2) / 2))
    return float(_SHIFTS[best]), float(_SLANTS[best])


def fitted_corners(picture: Pyramid, card: RotatedRect) -> Floats:
    """Where the card's four edges meet, clockwise from its top left."""
    size = _WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN
    across, down = card.width / _WIDTH, card.height / _HEIGHT
    crop = picture.cut(RotatedRect(card.x, card.y, size[0] * across, size[1] * down, card.angle), size)
    level, upright = (abs(cv2.Sobel(crop, cv2.CV_32F, dx, 1 - dx)) @ np.ones(3, np.float32) for dx in (0, 1))
    lines = []
    for side in range(4):
        shift, slant = _best_line(np.rot90(upright if side % 2 else level, side), _USUAL_SLANTS[side % 2])
        length, depth = (_HEIGHT, _WIDTH) if side % 2 else (_WIDTH, _HEIGHT)
        start, end = ((way * (length / 2 - 1j * slant) - 1j * (depth / 2 + shift)) * 1j**side for way in (-1, 1))
        lines.append(np.cross((start.real, start.imag, 1), (end.real, end.imag, 1)))
    x, y, scale = np.cross(np.roll(lines, 1, axis=0), lines).T
    return card.centre + np.outer(x / scale * across, card.right) + np.outer(y / scale * down, card.down)


def continued_under(part: RotatedRect, top: RotatedRect) -> RotatedRect:
    """In a row, the outliner may give only what shows of a card. It goes on towards the top card, and has its size."""
    if part.width > 0.85 * top.width or not 0.85 < part.height / top.height < 1.15:
        return part
    x, y = part.centre + np.sign(part.local(top.centre)[0]) * part.right * (top.width - part.width) / 2
    return RotatedRect(float(x), float(y), top.width, top.height, part.angle)
