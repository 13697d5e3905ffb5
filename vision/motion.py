"""Compares small frames, to see what has changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch

_SIDE = 240
_CHANGED = 0.1
# A colour's darkest channel is mostly noise, so each is mixed with grey.
_MUTED = 0.6 * np.eye(3) + 0.4 / 3
_LOG = np.log(np.arange(256, dtype=np.float32) + 24)


@dataclass(frozen=True)
class Glimpse:
    """A frame at a size that costs next to nothing."""

    scale: float
    levels: Floats
    """Log brightness, so that a change of light is a constant offset."""
    detail: Floats
    """Log grey without its local mean, which light and soft shadows hardly touch."""
    black: bool

    @classmethod
    def of(cls, picture: Image) -> "Glimpse":
        scale = _SIDE / max(picture.shape[:2])
        width, height = max(1, round(picture.shape[1] * scale)), max(1, round(len(picture) * scale))
        small = cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)
        small = cv2.GaussianBlur(small, (3, 3), 0)
        grey = cv2.LUT(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), _LOG)
        levels = cv2.LUT(cv2.transform(small, _MUTED), _LOG)
        return cls(scale, levels, grey - cv2.blur(grey, (13, 13)), bool(levels.max() < _LOG[22]))

    def changes(self, other: "Glimpse") -> Image:
        difference = cv2.absdiff(self.detail, other.detail)
        noise = float(np.median(difference[::3, ::3]))
        return (difference > min(max(_CHANGED, 8 * noise), 2.5 * _CHANGED)).astype(np.uint8)

    def mask_of(self, patches: Sequence[Patch]) -> Image:
        mask = np.zeros(self.levels.shape[:2], np.uint8)
        for patch in patches:
            cv2.fillConvexPoly(mask, np.round(patch.corners() * self.scale).astype(np.int32), 1)
        return mask

    def share_under(self, mask: Image, patch: Patch) -> float:
        inside = self.mask_of([patch])
        return cv2.countNonZero(inside & mask) / max(1, cv2.countNonZero(inside))
