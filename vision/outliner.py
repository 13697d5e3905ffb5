"""Runs the outliner, which knows a card by its shape. A back has little else to go by."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from vision.finder import Find, Finder
from vision.geometry import Image, Pyramid

CARD_WIDTH = 44
"""In pixels. The outliner sees cards at about this one size."""
WIDTHS_SEEN = (0.62 * CARD_WIDTH, 1.55 * CARD_WIDTH)


def stretch_contrast(picture: Image) -> Image:
    low, high = np.percentile(picture[::6, ::6], [0.5, 99.7], axis=(0, 1))
    gain = np.minimum(235 / (high - 0.7 * low + 1), 3)
    return cv2.transform(picture, np.column_stack([np.diag(gain), -0.7 * low * gain]))


class Outliner:
    def __init__(self, weights: Path) -> None:
        self._network = Finder(weights)

    def find(self, picture: Pyramid, scale: float, turned: bool = False) -> list[Find]:
        """Whole cards, in the picture's own pixels. `turned` looks at them upside down, for a second opinion."""
        size = picture.size_at(scale)
        small = stretch_contrast(picture.at(size))
        finds = []
        for find in self._network.find(Pyramid(cv2.flip(small, -1) if turned else small), 1):
            x, y = (find.patch.centre + 0.5) / size
            x, y = (1 - x, 1 - y) if turned else (x, y)
            patch = replace(find.patch.scaled(1 / scale), x=x * picture.width - 0.5, y=y * picture.height - 0.5)
            # Doubt about which side is up splits the score, but is no doubt that a card lies there.
            score = min(0.95, find.score / max(find.back_share, 1 - find.back_share))
            finds.append(replace(find, score=score, patch=patch, card_centre=patch.centre))
        return finds
