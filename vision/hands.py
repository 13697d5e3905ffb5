"""Tells a card that is under a hand from one that has been taken away."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.geometry import Image, Patch
from vision.motion import Glimpse
from vision.reading import SeenCard

_LONGEST_COVER = 90.0


class Hands:
    """Remembers the table as it was when nothing covered it."""

    def __init__(self) -> None:
        self._clear: Glimpse | None = None
        self._cards: Sequence[SeenCard] = ()
        self._covered_since = np.inf

    def cover(self, glimpse: Glimpse, cards: Sequence[SeenCard], time: float) -> Image:
        """A mask of what covers the table now. Whatever has lain there for long is part of the table."""
        self._covered_since = min(self._covered_since, time)
        if self._clear is None or time >= self._covered_since + _LONGEST_COVER:
            return glimpse.mask_of([])
        cover = _covering(glimpse, self._clear, [card.patch for card in (*cards, *self._cards)])
        # A new card beside a hand is in the same blob of change, but is not covered by it.
        return cover & (1 - glimpse.mask_of([card.patch for card in cards if card.sure]))

    def note(self, glimpse: Glimpse, cover: Image, cards: Sequence[SeenCard]) -> float:
        """Take in the settled table. Returns the time at which the cover, if it stays, stops counting."""
        reaches_in = cv2.countNonZero(cover) > cv2.countNonZero(cover[1:-1, 1:-1])
        if self._clear and (reaches_in or any(glimpse.share_under(cover, card.patch) > 0.25 for card in cards)):
            under = cv2.dilate(cover, np.ones((7, 7), np.uint8))[..., None]
            glimpse = replace(glimpse, levels=np.where(under, self._clear.levels, glimpse.levels))
        else:
            self._covered_since = np.inf
        self._clear, self._cards = glimpse, cards
        return self._covered_since + _LONGEST_COVER


def _edge_strength(glimpse: Glimpse, rim: Image) -> float:
    return float(cv2.morphologyEx(glimpse.levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[rim > 0].sum())


def _covering(now: Glimpse, clear: Glimpse, cards: Sequence[Patch]) -> Image:
    """A mask of the large things, such as a hand, that have come onto the table since it was `clear`.

    `cards` are the places of cards then and now, whose changes prove nothing.
    """
    difference = now.levels - clear.levels
    difference -= np.median(difference[::4, ::4], axis=(0, 1))
    changed = (np.abs(difference).max(axis=2) > 0.12).astype(np.uint8)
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
