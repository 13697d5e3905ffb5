"""Gives each physical card an identity that survives a nudge, a bad reading and a resting hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from vision.geometry import Floats, Image, Patch, cut
from vision.reading import SeenCard

_NUDGE = 0.8
_SAME_LOOK = 0.9
_AS_WHEN_BARE = 0.045
_UNTOUCHED = 0.97
_PLAIN = 1.2
_MOST_BURIED = 8


@dataclass(frozen=True)
class Track:
    id: int
    seen: SeenCard
    look: Floats

    def is_unchanged(self, picture: Image, likeness: float = _SAME_LOOK) -> bool:
        return float((self.look * _look(picture, self.seen.patch)).sum(axis=1).min()) > likeness


def _look(picture: Image, patch: Patch) -> Floats:
    """A card's outline and its middle, as two unit vectors that ignore the light. Any two cards share an outline."""
    rows = []
    for share in (1.1, 0.8):
        small = cv2.resize(cut(picture, patch.scaled(share)), (20, 28), interpolation=cv2.INTER_AREA)
        levels = np.log(small.astype(np.float32) + 24)
        # The constant makes two plain middles alike, where their noise alone would not be.
        rows.append(np.append(levels - cv2.blur(levels, (7, 7)), _PLAIN))
    return np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True)


def _middle(picture: Image, patch: Patch) -> Floats:
    """The log colours inside a card's place, relative to the whole picture's, so that the exposure does not count."""
    small = cv2.resize(cut(picture, patch.scaled(0.9)), (10, 14), interpolation=cv2.INTER_AREA)
    return np.log((small + 24.0) / (np.median(picture[::24, ::24], axis=(0, 1)) + 24))


def _same_name(old: SeenCard, new: SeenCard) -> bool:
    if old.face_down and new.face_down:
        return 0.8 < old.patch.width / new.patch.width < 1.25
    return (old.face_down, old.card) == (new.face_down, new.card)


def _near(card: SeenCard, others: Sequence[SeenCard]) -> int:
    return sum(bool(other.card) and other.patch.distance(card.patch) < 3.2 * card.patch.width for other in others)


class _Matching:
    """Pairs the cards of a new reading with the tracks of the last, nearest first."""

    def __init__(self, tracks: Sequence[Track], cards: Sequence[SeenCard]) -> None:
        self.old, self.new = {track.id: track for track in tracks}, dict(enumerate(cards))
        self.shift = self._bump()

    def _bump(self) -> Floats:
        """How far the camera has moved, if most cards have moved alike."""
        moves = np.array(
            [
                (new.patch.centre - track.seen.patch.centre) / new.patch.width
                for track in self.old.values()
                for new in self.new.values()
                if new.card and _same_name(track.seen, new)
            ]
        ).reshape(-1, 2)
        if len(moves) >= 2:
            move = np.median(moves, axis=0)
            if (np.linalg.norm(moves - move, axis=1) < 0.35).sum() >= max(2, 0.7 * len(moves)):
                return move
        return np.zeros(2)

    def moved(self, track: Track, new: SeenCard) -> float:
        """In card widths, with or without the bump, whichever is less."""
        move = (new.patch.centre - track.seen.patch.centre) / track.seen.patch.width
        return float(min(np.linalg.norm(move), np.linalg.norm(move - self.shift)))

    def was_bumped(self, track: Track, new: SeenCard) -> bool:
        move = (new.patch.centre - track.seen.patch.centre) / track.seen.patch.width
        return bool(np.linalg.norm(self.shift) > 0.05 and np.linalg.norm(move - self.shift) < 0.12)

    def pairs(self, reach: float, accept: Callable[[Track, SeenCard], bool]) -> Iterator[tuple[Track, SeenCard]]:
        near = [
            (self.moved(track, new), key, number) for key, track in self.old.items() for number, new in self.new.items()
        ]
        for distance, key, number in sorted(near):
            if distance < reach and key in self.old and number in self.new and accept(self.old[key], self.new[number]):
                yield self.old.pop(key), self.new.pop(number)


class BareTable:
    """A tile or a printed frame can pass for a back, but it was there before any card was laid."""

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


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._buried: list[Track] = []
        self._ids = count(1)

    def update(self, picture: Image, cards: Sequence[SeenCard], covered: Callable[[Patch], float]) -> list[Track]:
        """`covered` gives the share of a place that is under a hand."""
        matching = _Matching(self.tracks, cards)
        kept: list[Track] = []

        def follow(track: Track, new: SeenCard) -> Track:
            best = track.seen if track.seen.sure and not (new.sure and _same_name(track.seen, new)) else new
            return Track(track.id, replace(best, patch=new.patch, indices=new.indices), _look(picture, new.patch))

        def misread(track: Track, new: SeenCard) -> bool:
            if track.seen.face_down and new.sure and new.indices:
                return False
            if track.seen.sure and new.sure and not (track.seen.face_down or new.face_down):
                return track.is_unchanged(picture, 0.995)
            return track.is_unchanged(picture) or (not new.sure and track.seen.card in new.guesses[:2])

        same = list(matching.pairs(_NUDGE, lambda track, new: _same_name(track.seen, new)))
        kept += [follow(*pair) for pair in matching.pairs(0.4, misread)]
        for track in list(matching.old.values()):
            replaced = any(
                new.sure and matching.moved(track, new) < 0.3 and not covered(new.patch) > 0.3
                for new in matching.new.values()
            )
            if not replaced and (track.is_unchanged(picture) or covered(track.seen.patch) > 0.25):
                kept.append(matching.old.pop(track.id))
        same += matching.pairs(np.inf, lambda track, new: bool(new.card) and _same_name(track.seen, new))

        fresh = [
            new for new in matching.new.values() if (new.sure and new.indices) or covered(new.patch.scaled(1.3)) < 0.15
        ]
        stayed = [
            new for track, new in same if track.is_unchanged(picture, _UNTOUCHED) or matching.was_bumped(track, new)
        ]
        gone = [track.seen for track in matching.old.values()]
        for track, new in same:
            # A card that moved while those around it were replaced may be the same card from another deck.
            if new.card and not any(new is each for each in stayed) and _near(new, fresh) and _near(new, gone):
                sure = new.sure and _near(new, gone) > _near(new, stayed)
                kept.append(Track(next(self._ids), replace(new, sure=sure), _look(picture, new.patch)))
            else:
                kept.append(follow(track, new))
        kept += [
            self._uncovered(new, picture) or Track(next(self._ids), new, _look(picture, new.patch)) for new in fresh
        ]

        hidden = self._buried + [track for track in matching.old.values() if track.seen.card]
        self._buried = [
            track for track in hidden if any(other.seen.patch.contains(track.seen.patch.centre, 1.3) for other in kept)
        ][-_MOST_BURIED:]
        self.tracks = sorted(kept, key=lambda track: track.id)
        return self.tracks

    def cut_to(self, picture: Image, cards: Sequence[SeenCard]) -> list[Track]:
        """For a photo, which is read on its own merits. Only a card that lies as it did keeps its id."""
        matching = _Matching(self.tracks, cards)
        same = matching.pairs(_NUDGE, lambda track, new: _same_name(track.seen, new))
        named = [(track.id, new) for track, new in same] + [(next(self._ids), new) for new in matching.new.values()]
        self.tracks = [
            Track(key, new, _look(picture, new.patch)) for key, new in sorted(named, key=lambda pair: pair[0])
        ]
        return self.tracks

    def _uncovered(self, new: SeenCard, picture: Image) -> Track | None:
        """A card that shows again, just as it lay, when the one on top is lifted."""
        for number, track in enumerate(self._buried):
            in_place = track.seen.patch.distance(new.patch) < 0.1 * new.patch.width
            if in_place and _same_name(track.seen, new) and track.is_unchanged(picture, _UNTOUCHED):
                return self._buried.pop(number)
        return None
