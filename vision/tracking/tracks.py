"""All the cards that are being followed, and how they lie on one another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from vision.geometry import Box, Image, RotatedRect, bounds
from vision.reading import SeenCard
from vision.tracking.surface import Surface
from vision.tracking.track import State, Track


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
        self.all.append(track := Track(next(self._ids), card, time, time, time))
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
        later = (other for other in self.of(State.LYING, *also) if other.laid_at > track.laid_at)
        return [other for other in later if other.patch.overlaps(track.patch)]

    def above(self, track: Track, *also: State) -> list[RotatedRect]:
        return [other.patch for other in self.cards_above(track, *also)]

    def showing_indices(self, track: Track, picture: Image) -> list[RotatedRect]:
        """An index under a later card is that card's, however much it resembles the old one."""
        above, intact = self.above(track), track.intact_indices(picture)
        return [index for index in intact if not any(patch.contains(index.centre, 0.9) for patch in above)]

    def is_touched(self, track: Track, look: Look) -> bool:
        return look.surface.is_touched(track.patch, self.patches)

    def stands_out(self, track: Track, look: Look) -> bool:
        """With no index to vouch for it, a card must not look like the bare table."""
        if track.seen.indices:
            return True
        backs = [other for other in self.of(State.ARRIVING, State.LYING) if other.seen.face_down and other is not track]
        if len(bridged := [back.patch for back in backs if back.patch.overlaps(track.patch)]) > 1:
            # The facing edges of two backs, with the table between them, can pass for a third.
            return look.surface.stands_out(track.patch, bridged, least=0.4)
        surer = [other for other in self.of(State.ARRIVING) if other.seen.confidence > track.seen.confidence]
        faces = [face for face in self.lying if face.seen.indices and not face.vacated]
        others = [other.patch for other in surer + faces]
        return look.surface.stands_out(track.patch, others, plainly=not track.seen.face_down)
