"""Compares small frames: what has changed, and what now covers the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch

_SIDE = 240
_CHANGED = 0.11
_LOG = np.log(np.arange(256, dtype=np.float32) + 24)


@dataclass(frozen=True)
class Glimpse:
    """A frame at a size that costs next to nothing."""

    scale: float
    levels: Floats
    """Log brightness, so that a change of light is a constant offset."""
    detail: Floats
    """The levels without their local mean, which light and soft shadows hardly touch."""
    black: bool

    @classmethod
    def of(cls, picture: Image) -> "Glimpse":
        scale = _SIDE / max(picture.shape[:2])
        width, height = max(1, round(picture.shape[1] * scale)), max(1, round(len(picture) * scale))
        small = cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)
        levels = cv2.LUT(cv2.GaussianBlur(small, (3, 3), 0), _LOG)
        return cls(scale, levels, levels - cv2.blur(levels, (13, 13)), bool(levels.max() < _LOG[22]))

    def changes(self, other: "Glimpse") -> Image:
        blue, green, red = cv2.split(cv2.absdiff(self.detail, other.detail))
        return (cv2.max(cv2.max(blue, green), red) > _CHANGED).astype(np.uint8)

    def mask_of(self, patches: Sequence[Patch]) -> Image:
        mask = np.zeros(self.levels.shape[:2], np.uint8)
        for patch in patches:
            cv2.fillConvexPoly(mask, np.round(patch.corners() * self.scale).astype(np.int32), 1)
        return mask

    def share_under(self, mask: Image, patch: Patch) -> float:
        inside = self.mask_of([patch])
        return cv2.countNonZero(inside & mask) / max(1, cv2.countNonZero(inside))


def _edge_strength(glimpse: Glimpse, rim: Image) -> float:
    return float(cv2.morphologyEx(glimpse.levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[rim > 0].sum())


def covering(now: Glimpse, clear: Glimpse, cards: Sequence[Patch]) -> Image:
    """A mask of the large things, such as a hand, that have come onto the table since it was `clear`.

    `cards` are the places of cards then and now, whose changes prove nothing.
    """
    difference = now.levels - clear.levels
    difference -= np.median(difference[::4, ::4], axis=(0, 1))
    changed = (np.abs(difference).max(axis=2) > 0.16).astype(np.uint8)
    solid = cv2.morphologyEx(
        cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
    )
    elsewhere = 1 - now.mask_of([card.scaled(1.2) for card in cards])
    smallest = 0.4 * np.median([card.width * card.height * now.scale**2 for card in cards]) if cards else 200
    cover = np.zeros_like(solid)
    count, numbers = cv2.connectedComponents(solid)
    for number in range(1, count):
        blob = (numbers == number).astype(np.uint8)
        if smallest < cv2.countNonZero(blob & elsewhere) < 0.5 * blob.size:
            rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) & elsewhere
            # Where something has left, the outline is in the old frame and not in the new.
            if _edge_strength(now, rim) > 1.15 * _edge_strength(clear, rim):
                cover |= blob
    return cover
