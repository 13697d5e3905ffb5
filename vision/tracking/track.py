"""One physical card, followed from frame to frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

import cv2
import numpy as np

from vision.geometry import Floats, Image, RotatedRect, cut
from vision.reading import SeenCard
from vision.stills.voting import SURE
from vision.tracking.snapshot import Snapshot

SAME_CARD = 0.45
"""In card widths. Two faces of one name that are nearer than this are one card."""
SAME_MOMENT = 0.4
"""In seconds. What is first seen within this time turned up together."""
_SAME_INDEX = 0.9
"""How well an index must correlate with its earlier picture to be passed over unread."""
_ANOTHER_MIDDLE, _SAME_MIDDLE = 0.6, 0.88
"""Below the first correlation with its earlier picture, something lies on a card. Above the second, nothing does."""
CLEARLY_READ, BEYOND_DOUBT = 0.96, 0.99
NEIGHBOURS = 3.2
"""In card widths."""
LEAST_UNCOVERED = 0.5
"""A face of which less than this share shows is buried."""
_ANY_OTHER = (False, None)
_DOUBT_COUNTS = 0.35
"""What a reading's doubt counts for, as a vote for any other name. Raising it asks about more cards that were right."""
_RESTING = 0.07
"""In card widths. A card that shifts further between two readings is not yet at rest."""


class State(Enum):
    ARRIVING = "seen, but not yet for long enough"
    LYING = "on the table, though a hand may cover it"
    BURIED = "under a later card"
    GONE = "taken away, but remembered for a moment in case that was a mistake"


def _picture_of(patch: RotatedRect, picture: Image) -> Floats:
    """A unit vector that ignores the light."""
    levels = cv2.cvtColor(cut(picture, patch, (12, 24)), cv2.COLOR_BGR2GRAY).astype(np.float32).ravel()
    levels -= levels.mean()
    return levels / (np.linalg.norm(levels) + 1e-3)


def gap(first: RotatedRect, second: RotatedRect) -> float:
    """About how far the corners of two cards lie apart, in card widths."""
    return first.distance(second) / first.width + 0.6 * abs(math.sin(first.angle - second.angle))


def same_name(first: SeenCard, second: SeenCard) -> bool:
    if first.face_down and second.face_down:
        return 0.75 < first.patch.height / second.patch.height < 1.33
    return (first.face_down, first.card) == (second.face_down, second.card)


def has_namesake(track: "Track", others: Sequence["Track"]) -> bool:
    return any(same_name(track.seen, other.seen) for other in others)


def is_faint_back(card: SeenCard) -> bool:
    """A pattern on the table, a hand, or the edges of two backs can pass for one."""
    return card.face_down and card.confidence < SURE


def is_inferred(card: SeenCard) -> bool:
    """No network saw it. The way in which the picture changed shows that it was laid."""
    return not card.crops


def is_whole(card: SeenCard) -> bool:
    return card.outlined and len(card.indices) > 1


def _shown(card: SeenCard) -> tuple[bool, int]:
    return card.outlined, len(card.indices)


@dataclass(eq=False)
class Track:
    id: int
    seen: SeenCard
    laid_at: float
    """When it came to rest where it is. Later cards lie on top of earlier ones."""
    seen_at: float
    first_seen_at: float
    state: State = State.ARRIVING
    zone: str | None = None
    zoned_at: RotatedRect | None = None
    votes: dict[tuple[bool, str | None], float] = field(default_factory=dict)
    """How often, and how surely, each name was read. Older readings count for less."""
    missed: int = 0
    """How many readings of its place in a row have not shown it."""
    vacated: bool = False
    """Since it was last seen in its place, the bare table has shown there, or it has been seen elsewhere."""
    is_old: bool = False
    """It was not dealt to its place, but pushed there or uncovered."""
    doubted_name: str | None = None
    """However clearly this name is read, it is asked about."""
    was_cut_out: bool = False
    """It was seen to land on a pile and was read by itself, so it is no part of an older card."""
    disturbed_at: float | None = None
    """Since when its place has looked different."""
    snapshot: Snapshot | None = None
    """From when it last lay on top, with nothing going on around it."""
    was_stirred: bool = False
    """Something has gone on around it since its snapshot."""
    compared_at: float = -math.inf
    """When its place was last compared with its snapshot."""
    _index_pictures: list[Floats] = field(default_factory=list)
    _middle: Floats = field(default_factory=lambda: np.zeros(0))
    _middle_is_clear: bool = False
    """No hand was on the card when its middle was noted."""

    @property
    def patch(self) -> RotatedRect:
        return self.seen.patch

    @property
    def is_trusted(self) -> bool:
        """Another reading would add nothing."""
        own = self.votes.get((self.seen.face_down, self.seen.card), 0)
        beyond_doubt = self.seen.confidence > BEYOND_DOUBT and not self.seen.face_down
        majority = 0.7 if self.seen.face_down or self.seen.confidence > CLEARLY_READ else 0.9
        agreed = own > majority * sum(self.votes.values()) and (own > 1 or beyond_doubt)
        return self.seen.sure and (agreed or self.state != State.ARRIVING)

    @property
    def has_left_its_zoning(self) -> bool:
        """A card on the line between two zones must not change sides with every reading."""
        return not self.zoned_at or self.zoned_at.distance(self.patch) > 0.3 * self.patch.width

    def move(self, motion: Floats) -> None:
        self.seen = self.seen.moved(lambda patch: patch.transformed(motion))
        self.zoned_at = self.zoned_at and self.zoned_at.transformed(motion)
        self.snapshot = self.snapshot and replace(self.snapshot, window=self.snapshot.window.transformed(motion))

    def vote(self, card: SeenCard) -> None:
        if card.card or card.face_down:
            self.votes = {name: 0.75 * count for name, count in self.votes.items()}
            weight = 1 if card.face_down else card.confidence
            for name, share in (((card.face_down, card.card), weight), (_ANY_OTHER, _DOUBT_COUNTS * (1 - weight))):
                self.votes[name] = self.votes.get(name, 0) + share

    def intact_indices(self, picture: Image) -> list[RotatedRect]:
        """Those that look just as they did, which shows without any network that the card is still there."""
        pairs = zip(self.seen.indices, self._index_pictures, strict=True)
        return [index for index, before in pairs if before @ _picture_of(index, picture) > _SAME_INDEX]

    def lies_under(self, other: "Track") -> bool:
        return other.laid_at > self.laid_at and other.patch.overlaps(self.patch)

    def is_near(self, other: "Track") -> bool:
        return self.patch.distance(other.patch) < NEIGHBOURS * self.patch.width

    def has_corner(self, index: RotatedRect) -> bool:
        return any(own.is_about(index) for own in self.seen.indices)

    def shares_a_corner(self, card: SeenCard) -> bool:
        """Whether an index of one lies on the other, as when one card is read from either end."""
        return any(self.patch.contains(index.centre) for index in card.indices) or any(
            card.patch.contains(index.centre) for index in self.seen.indices
        )

    def offset(self, card: SeenCard) -> float:
        """How far a reading is from it. Indices are placed more exactly than the outline of a half-hidden card."""
        corners = [
            own.distance(index) / self.patch.width
            for own in self.seen.indices
            for index in card.indices
            if math.cos(own.angle - index.angle) > 0.9
        ]
        return min([gap(self.patch, card.patch), *corners])

    def note(self, picture: Image) -> None:
        self._index_pictures = [_picture_of(index, picture) for index in self.seen.indices]

    def note_middle(self, picture: Image, *, in_full_view: bool = False) -> None:
        self._middle, self._middle_is_clear = _picture_of(self.patch.scaled(0.7), picture), in_full_view

    def has_another_middle(self, picture: Image) -> bool:
        return self.is_unlike(self.seen, picture)

    def is_unlike(self, card: SeenCard, picture: Image) -> bool:
        likeness = float(self._middle @ _picture_of(card.patch.scaled(0.7), picture))
        return self._middle_is_clear and likeness < _ANOTHER_MIDDLE

    def has_its_middle(self, card: SeenCard, picture: Image) -> bool:
        return bool(self._middle @ _picture_of(card.patch.scaled(0.7), picture) > _SAME_MIDDLE)

    def looks_as_it_did(self, picture: Image) -> bool:
        return self.has_its_middle(self.seen, picture) and len(self.intact_indices(picture)) == len(self.seen.indices)

    def is_misread_as(self, card: SeenCard, picture: Image) -> bool:
        """Another name, with a trace of doubt, for what looks just as this card did. Clubs blur into spades."""
        return card.confidence < BEYOND_DOUBT and self.has_its_middle(card, picture)

    def confirm(self, time: float) -> None:
        self.seen_at, self.missed, self.vacated, self.disturbed_at = time, 0, False, None

    def doubt(self, name: str | None) -> None:
        self.doubted_name = name
        if name and self.seen.card == name:
            self.seen = replace(self.seen, sure=False)

    def question(self, time: float) -> None:
        """Have it read afresh, however familiar its indices look."""
        self._index_pictures, self.disturbed_at = [0 * each for each in self._index_pictures], time

    def follow(self, card: SeenCard, picture: Image, time: float, still_for: float) -> None:
        """Take in another reading of this card. A sure name stands against a doubtful one."""
        alike, offset = same_name(self.seen, card), self.offset(card)
        resting = offset < _RESTING
        # An outline can shift a little between two readings though not a pixel has moved.
        unmoved = still_for >= time - self.seen_at and offset < 3 * _RESTING
        if self.state == State.ARRIVING and not (resting or unmoved):
            self.laid_at = time
        if self.state == State.ARRIVING and card.indices and not (self.seen.indices or unmoved):
            self.laid_at, self.votes = time, {}  # It has been turned over, or uncovered.
        self.confirm(time)
        self.vote(card)
        if self.seen.sure and not alike and not (card.sure and self.state == State.ARRIVING):
            if self.state == State.LYING or self.votes.get((self.seen.face_down, self.seen.card), 0) > 0.6:
                return
        elif (
            self.state == State.LYING
            and not self.seen.sure
            and sum(self.votes.values()) > 1.3 * self.votes.get((card.face_down, card.card), 0)
        ):
            card = replace(card, sure=False)
        # A reading of what still shows of a card would only spoil what is known of it.
        if alike and self.seen.sure and _shown(card) < _shown(self.seen) and (resting or not card.outlined):
            return
        if alike and self.seen.sure and not card.sure:
            card = replace(self.seen, patch=card.patch, indices=card.indices)
        self.seen = card
        self.doubt(self.doubted_name)
        self.note(picture)
