"""One physical card, followed from one settled table to the next."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch, cut
from vision.reading import SeenCard

_SAME_LOOK = 0.9
ANOTHER_MIDDLE = 0.45
_PLAIN = 1.2


@dataclass(frozen=True, eq=False)
class Track:
    id: int
    seen: SeenCard
    look: Floats
    corners: tuple[Patch, ...] = ()
    """Where its indices lie, those that have been covered included."""

    @classmethod
    def of(cls, key: int, seen: SeenCard, picture: Image) -> "Track":
        return cls(key, seen, look_of(picture, seen.patch), seen.indices)

    def is_unchanged(self, picture: Image, likeness: float = _SAME_LOOK) -> bool:
        return float((self.look * look_of(picture, self.seen.patch)).sum(axis=1).min()) > likeness

    def may_lie_at(self, picture: Image, patch: Patch) -> bool:
        """Whether the middle of the card there is anything like this one's, either way up."""
        return any(self.look[1] @ look_of(picture, patch.turned(turn))[1] > ANOTHER_MIDDLE for turn in (0, np.pi))


def look_of(picture: Image, patch: Patch) -> Floats:
    """A card's outline and its middle, as two unit vectors that ignore the light. Any two cards share an outline."""
    rows = []
    for share in (1.1, 0.8):
        small = cv2.resize(cut(picture, patch.scaled(share)), (20, 28), interpolation=cv2.INTER_AREA)
        levels = np.log(small.astype(np.float32) + 24)
        # The constant makes two plain middles alike, where their noise alone would not be.
        rows.append(np.append(levels - cv2.blur(levels, (7, 7)), _PLAIN))
    return np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)


def same_name(old: SeenCard, new: SeenCard) -> bool:
    if old.face_down and new.face_down:
        return 0.8 < old.patch.width / new.patch.width < 1.25
    return (old.face_down, old.card) == (new.face_down, new.card)
