"""Gives each physical card an identity that survives a nudge, a bad reading and a resting hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from vision.geometry import Floats, Image, Patch
from vision.piles import sort_out_piles
from vision.reading import SeenCard
from vision.track import Track, same_name

_NUDGE = 0.8
_IN_PLACE = 0.025
_UNTOUCHED = 0.97
_MOST_BURIED = 54


def _near(card: SeenCard, others: Sequence[SeenCard]) -> int:
    return sum(bool(other.card) and other.patch.distance(card.patch) < 3.2 * card.patch.width for other in others)


class _Matching:
    """Pairs the cards of a new reading with the tracks of the last, nearest first."""

    def __init__(self, tracks: Sequence[Track], cards: Sequence[SeenCard]) -> None:
        self.old, self.new = {track.id: track for track in tracks}, dict(enumerate(cards))
        self.shift = self._bump()

    def _bump(self) -> Floats:
        """How far the camera has moved, if all cards have moved and most of them alike."""
        moves = np.array(
            [
                (new.patch.centre - track.seen.patch.centre) / new.patch.width
                for track in self.old.values()
                for new in self.new.values()
                if new.card and same_name(track.seen, new)
            ]
        ).reshape(-1, 2)
        if len(moves) >= 2 and np.linalg.norm(moves, axis=1).min() > _IN_PLACE:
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


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._buried: list[Track] = []
        self._moved_in_a_sweep: set[int] = set()
        self._picture: Image | None = None
        self._ids = count(1)

    def update(self, picture: Image, cards: Sequence[SeenCard], covered: Callable[[Patch], float]) -> list[Track]:
        """`covered` gives the share of a place that is under a hand."""
        kept, cards = sort_out_piles(self._picture, picture, self.tracks + self._buried, cards)
        in_piles, self._picture = {track.id for track in kept}, picture
        self._buried = [track for track in self._buried if track.id not in in_piles]
        matching = _Matching([track for track in self.tracks if track.id not in in_piles], cards)

        def follow(track: Track, new: SeenCard) -> Track:
            best = track.seen if track.seen.sure and not (new.sure and same_name(track.seen, new)) else new
            return Track.of(track.id, replace(best, patch=new.patch, indices=new.indices), picture)

        def misread(track: Track, new: SeenCard) -> bool:
            if track.seen.face_down and new.sure and new.indices:
                return False
            if track.seen.sure and new.sure and not (track.seen.face_down or new.face_down):
                return track.is_unchanged(picture, 0.995)
            # A new card on a pile can be guessed to be the old one, whose corner still shows.
            guessed = not new.sure and track.seen.card in new.guesses[:2]
            return track.is_unchanged(picture) or (guessed and track.may_lie_at(picture, new.patch))

        same = list(matching.pairs(_NUDGE, lambda track, new: same_name(track.seen, new)))
        kept += [follow(*pair) for pair in matching.pairs(0.4, misread)]
        for track in list(matching.old.values()):
            replaced = any(
                new.sure and matching.moved(track, new) < 0.3 and not covered(new.patch) > 0.3
                for new in matching.new.values()
            )
            if not replaced and (track.is_unchanged(picture) or covered(track.seen.patch) > 0.25):
                kept.append(matching.old.pop(track.id))
        same += matching.pairs(np.inf, lambda track, new: bool(new.card) and same_name(track.seen, new))

        fresh = [
            new for new in matching.new.values() if (new.sure and new.indices) or covered(new.patch.scaled(1.3)) < 0.15
        ]
        stayed = [
            new for track, new in same if track.is_unchanged(picture, _UNTOUCHED) or matching.was_bumped(track, new)
        ]
        gone = [track.seen for track in matching.old.values()]
        for track, new in same:
            # A card that moved while those around it were replaced may be the same card from another deck.
            moved = bool(new.card) and not any(new is each for each in stayed)
            mostly_gone = moved and _near(new, gone) > _near(new, stayed)
            if mostly_gone:
                self._moved_in_a_sweep.add(track.id)
            if _near(new, fresh) and ((moved and _near(new, gone)) or track.id in self._moved_in_a_sweep):
                sure = new.sure and mostly_gone
                kept.append(Track.of(next(self._ids), replace(new, sure=sure), picture))
            else:
                kept.append(follow(track, new))
        kept += [self._uncovered(new, picture) or Track.of(next(self._ids), new, picture) for new in fresh]

        hidden = self._buried + [track for track in matching.old.values() if track.seen.card]
        self._buried = [
            track for track in hidden if any(other.seen.patch.contains(track.seen.patch.centre, 1.3) for other in kept)
        ][-_MOST_BURIED:]
        self.tracks = sorted(kept, key=lambda track: track.id)
        self._moved_in_a_sweep &= {track.id for track in kept}
        return self.tracks

    def cut_to(self, picture: Image, cards: Sequence[SeenCard]) -> list[Track]:
        """For a photo, which is read on its own merits. Only a card that lies as it did keeps its id."""
        matching = _Matching(self.tracks, cards)
        same = matching.pairs(_NUDGE, lambda track, new: same_name(track.seen, new))
        named = [(track.id, new) for track, new in same] + [(next(self._ids), new) for new in matching.new.values()]
        self.tracks = [Track.of(key, new, picture) for key, new in sorted(named, key=lambda pair: pair[0])]
        return self.tracks

    def _uncovered(self, new: SeenCard, picture: Image) -> Track | None:
        """A card that shows again, just as it lay, when the one on top is lifted."""
        for number, track in enumerate(self._buried):
            in_place = track.seen.patch.distance(new.patch) < 0.1 * new.patch.width
            if in_place and same_name(track.seen, new) and track.is_unchanged(picture, _UNTOUCHED):
                return self._buried.pop(number)
        return None
