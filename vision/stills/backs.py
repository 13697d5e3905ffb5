"""Tells backs by their likeness: to one another, and to those that the group has been seen to turn over."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.reading import SeenCard

_MOST_KNOWN = 12
_SAME_LOOK = 0.8
_LIKENESSES, _FACTORS = (0.15, 0.3, 0.55), (0.2, 1, 60)
"""By what factor each likeness to a known back multiplies the odds of a back.

An unlike one loses little, since each player may bring a deck of their own.
"""


def thumbnail(crop: Image) -> Floats:
    """The logarithms of a whole card's colours at 6×8 points, in one row."""
    return np.log(cv2.resize(crop[4:-4, 5:-5], (6, 8), interpolation=cv2.INTER_AREA) + np.float32(16)).ravel()


def likeness(thumbnails: Floats, shown: Floats, others: Floats) -> Floats:
    """From 0 to 1, how like each of the others is what shows of each thumbnail, either way up."""
    weights = np.repeat(shown, 3, axis=1).astype(np.float32)[..., None] / 3
    turned = others.reshape(len(others), -1, 3)[:, ::-1].reshape(others.shape)
    # Most of a difference in brightness is put down to the light.
    gaps = [abs((gap := thumbnails[:, None] - each) - 0.7 * gap @ weights) @ weights for each in (others, turned)]
    return np.exp(-np.minimum(*gaps)[..., 0] / 0.1)


@dataclass(frozen=True)
class KnownBacks:
    """They are not stored: light and decks change between evenings, and the first card turned over tells again."""

    thumbnails: tuple[Floats, ...] = ()

    def with_another(self, back: SeenCard) -> "KnownBacks":
        known = self.thumbnails
        for new in (thumbnail(crop.pixels) for crop in back.crops if crop.whole_card):
            everything = np.full((1, 48), 1 / 48)
            known = (*(old for old in known if likeness(new[None], everything, old[None]) < _SAME_LOOK), new)
        return KnownBacks(known[-_MOST_KNOWN:])

    def factors(self, thumbnails: Floats, shown: Floats) -> Floats:
        best = likeness(thumbnails, shown, np.array(self.thumbnails)).max(axis=1)
        return np.exp(np.interp(best, _LIKENESSES, np.log(_FACTORS)))
