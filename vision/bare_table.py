"""A tile or a printed frame can pass for a back, but it was there before any card was laid."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch, cut
from vision.reading import SeenCard
from vision.track import Track

_AS_WHEN_BARE = 0.045


def _middle(picture: Image, patch: Patch) -> Floats:
    """The log colours inside a card's place, relative to the whole picture's, so that the exposure does not count."""
    small = cv2.resize(cut(picture, patch.scaled(0.9)), (10, 14), interpolation=cv2.INTER_AREA)
    return np.log((small + 24.0) / (np.median(picture[::24, ::24], axis=(0, 1)) + 24))


class BareTable:
    def __init__(self) -> None:
        self._picture: Image | None = None
        self._occupied: list[Patch] = []
        self._ids: set[int] = set()

    def shows(self, card: SeenCard, picture: Image) -> bool:
        if self._picture is None or card.indices or any(each.contains(card.patch.centre) for each in self._occupied):
            return False
        return float(np.abs(_middle(self._picture, card.patch) - _middle(picture, card.patch)).mean()) < _AS_WHEN_BARE

    def note(self, picture: Image, tracks: Sequence[Track]) -> None:
        """The first table counts as bare, and so does each that was swept, but for the piles that stay."""
        ids = {track.id for track in tracks}
        if self._picture is None or (ids < self._ids and all(track.seen.face_down for track in tracks)):
            self._picture, self._occupied = picture, [track.seen.patch for track in tracks]
        self._ids = ids
