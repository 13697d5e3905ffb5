"""Where cards lie on one another, tells the corners of the old ones from the card that has just been laid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from rules.cards import JOKER
from vision.geometry import Image, Patch, cut
from vision.reading import SeenCard
from vision.track import ANOTHER_MIDDLE, Track, look_of, same_name

_UNCHANGED_INDEX = 0.85
_SAME_CORNER = 0.35
"""In index heights."""


@dataclass(frozen=True, eq=False)
class _Face:
    seen: SeenCard
    stale: list[Patch]
    """Its indices that look as they did on the table before."""

    @property
    def newness(self) -> float:
        """A card with no index, such as a joker, is seen only when it is near the top."""
        return len(self.seen.indices) - len(self.stale) if self.seen.indices else 1.5

    def overlaps(self, other: "_Face") -> bool:
        return other is not self and self.seen.patch.contains(other.seen.patch.centre, 1.7)


def sort_out_piles(
    before: Image | None, now: Image, known: Sequence[Track], cards: Sequence[SeenCard]
) -> tuple[list[Track], list[SeenCard]]:
    """The known cards that show in piles, and all the other cards of the reading."""
    if before is None or before.shape != now.shape:
        return [], list(cards)
    known = sorted(known, key=lambda track: -track.id)
    faces = [
        _Face(card, [index for index in card.indices if _is_unchanged(index, before, now)])
        for card in cards
        if not card.face_down
    ]
    owners = {face: owner for face in faces if (owner := _owner(face, faces, known))}
    old = {owner.id: _shown_again(owner, face.seen, now) for face, owner in owners.items()}
    others = [card for card in cards if card.face_down]
    for face in faces:
        if face not in owners:
            others.append(replace(face.seen, sure=False) if _took_an_old_corner(face, known) else face.seen)
    return list(old.values()), others + _unread_top(list(owners), others, before, now)


def _owner(face: _Face, faces: Sequence[_Face], known: Sequence[Track]) -> Track | None:
    """A half-covered index can be misread as any card, so beneath a newer card it goes by its place alone."""
    beside, card = [other.newness for other in faces if face.overlaps(other)], face.seen
    is_under = bool(beside) and (not face.newness or face.newness < max(beside))
    if not beside or (len(card.indices) > 1 and not face.stale and not is_under):
        return None
    for track in known:
        in_place = (
            any(_has_corner(track, index) for index in card.indices)
            if card.indices
            else track.seen.patch.distance(card.patch) < 0.2 * card.patch.width
        )
        if in_place and card.card and same_name(track.seen, card):
            return track
    owners = [next((track for track in known if _has_corner(track, index)), None) for index in card.indices]
    return owners[0] if is_under and owners and all(owners) else None


def _took_an_old_corner(face: _Face, known: Sequence[Track]) -> bool:
    return bool(face.newness) and any(
        _has_corner(track, index) and not same_name(track.seen, face.seen) for track in known for index in face.stale
    )


def _unread_top(old: Sequence[_Face], others: Sequence[SeenCard], before: Image, now: Image) -> list[SeenCard]:
    """A pile has a new middle, though no card was read there and none was uncovered. That is asked about."""
    uncovered = [face.seen for face in old if face.newness and len(face.seen.indices) > 1]
    for face in old:
        patch = face.seen.patch
        explained = any(patch.contains(card.patch.centre, 2.2) for card in (*others, *uncovered))
        if face.stale and not explained and look_of(before, patch)[1] @ look_of(now, patch)[1] < ANOTHER_MIDDLE:
            return [SeenCard(patch, None, 0.0, False, guesses=(JOKER,))]
    return []


def _is_unchanged(index: Patch, before: Image, now: Image) -> bool:
    old, new = (cv2.cvtColor(cut(picture, index, (12, 24)), cv2.COLOR_BGR2GRAY) for picture in (before, now))
    return float(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED).max()) > _UNCHANGED_INDEX


def _has_corner(track: Track, index: Patch) -> bool:
    return any(
        corner.distance(index) < _SAME_CORNER * index.height and math.cos(corner.angle - index.angle) > 0.7
        for corner in track.corners
    )


def _shown_again(track: Track, card: SeenCard, picture: Image) -> Track:
    better = card.sure and not track.seen.sure and same_name(track.seen, card)
    corners = track.corners + tuple(index for index in card.indices if not _has_corner(track, index))
    return replace(Track.of(track.id, card if better else track.seen, picture), corners=corners)
