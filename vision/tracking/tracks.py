"""All the cards that are being followed, and how they lie on one another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from vision.geometry import Box, Image, RotatedRect, bounds
from vision.reading import SeenCard
from vision.tracking.surface import Surface
from vision.tracking.track import SAME_CARD, SAME_MOMENT, State, Track, gap, is_faint_back


@dataclass(frozen=True)
class Look:
    """One frame, and the table's pixels as of that frame."""

    picture: Image
    time: float
    surface: Surface

    def cuts_off(self, card: SeenCard, box: Box) -> bool:
        """Whether the box leaves out a part of the card that the picture has."""
        left, top, right, bottom = bounds([card.patch.scaled(0.9)], 0, self.picture)
        return left < box[0] or top < box[1] or right > box[2] or bottom > box[3]


class Tracks:
    def __init__(self) -> None:
        self.all: list[Track] = []
        self._ids = count(1)

    def __iter__(self) -> Iterator[Track]:
        return iter(self.all)

    def add(self, card: SeenCard, picture: Image, time: float) -> Track:
        # Two names for one place are a dispute, which the newcomer must win.
        rivals = (old for old in self.of(State.ARRIVING) if card.card and old.seen.card and old.first_seen_at < time)
        votes = next((dict(old.votes) for old in rivals if gap(old.patch, card.patch) < SAME_CARD / 2), {})
        self.all.append(track := Track(next(self._ids), card, time, time, time, votes=votes))
        track.vote(card)
        track.note(picture)
        track.note_middle(picture)
        return track

    def of(self, *states: State) -> list[Track]:
        return [track for track in self.all if track.state in states]

    @property
    def lying(self) -> list[Track]:
        return self.of(State.LYING)

    @property
    def patches(self) -> list[RotatedRect]:
        """Every place at which a card may show."""
        return [track.patch for track in self.all if track.state != State.GONE]

    def cards_above(self, track: Track, *also: State) -> list[Track]:
        return [other for other in self.of(State.LYING, *also) if track.lies_under(other)]

    def cards_under(self, track: Track) -> list[Track]:
        return [other for other in self.of(State.LYING, State.BURIED) if other.lies_under(track)]

    def above(self, track: Track, *also: State) -> list[RotatedRect]:
        return [other.patch for other in self.cards_above(track, *also)]

    def is_on_a_pile(self, track: Track) -> bool:
        faces = (old for old in self.of(State.LYING, State.BURIED) if old.seen.card and not old.vacated)
        return any(
            old.laid_at < track.first_seen_at - SAME_MOMENT and old.patch.contains(track.patch.centre) for old in faces
        )

    def showing_indices(self, track: Track, picture: Image) -> list[RotatedRect]:
        """An index under a later card is that card's, however much it resembles the old one."""
        above, intact = self.above(track), track.intact_indices(picture)
        return [index for index in intact if not any(patch.contains(index.centre, 0.9) for patch in above)]

    def is_touched(self, track: Track, look: Look) -> bool:
        if track.state != State.LYING:
            return look.surface.is_touched(track.patch, self.patches)
        # On a wide pile, a hand may show only against the cards beneath.
        beside = (other for other in self.of(State.ARRIVING, State.LYING) if not other.lies_under(track))
        return look.surface.is_touched(track.patch, [other.patch for other in beside])

    def stands_out(self, track: Track, look: Look) -> bool:
        """With no index to vouch for it, a card must not look like the bare table."""
        if track.seen.indices:
            return True
        card, others = track.seen, [other for other in self.of(State.ARRIVING, State.LYING) if other is not track]
        # A faint back must add something to its neighbours: the facing edges of two can pass for a third.
        faint = is_faint_back(card) and track.state == State.ARRIVING
        surer = [other for other in others if other.seen.confidence > card.confidence]
        beside = [other for other in surer if faint or other.state == State.ARRIVING]
        beside += [other for other in others if other.state == State.LYING and other.seen.indices]
        patches = [other.patch for other in beside if not other.vacated]
        if (foreign := look.surface.foreign_share(track.patch, patches, plainly=not card.face_down)) is None:
            return not faint
        return foreign > (0.08 if card.face_down and not faint else 0.15)
