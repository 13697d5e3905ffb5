"""Turns frames into settled tables. The models run only when something has changed and come to rest."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from vision.advice import troubles
from vision.bare_table import BareTable
from vision.geometry import Image
from vision.hands import Hands
from vision.motion import Glimpse
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.track import Track
from vision.tracking import Tracker
from vision.zones import Zones, zone_at, zone_mask

Activity = Literal["waiting", "hand in view", "reading", "settled", "black"]
LOOK_EVERY = 0.09
_REST = 0.34
_SECOND_LOOK_AFTER = 0.3
_RESTLESS = 1.5
_TRY_EVERY = 0.5
_STIR = 10
"""How many small-frame pixels must change to count."""


@dataclass(frozen=True)
class Frame:
    picture: Image
    time: float
    photo: bool = False
    """It is a settled table by itself."""


@dataclass(frozen=True)
class Sighted:
    id: int
    zone: str
    seen: SeenCard


@dataclass(frozen=True)
class Sighting:
    """A settled table: the cards that lie in the zones."""

    time: float
    picture: Image
    reading: Reading
    cards: tuple[Sighted, ...]
    troubles: tuple[str, ...] = ()

    @property
    def content(self) -> list[tuple[str, bool, str]]:
        """What lies there, whatever its place and however sure."""
        return sorted((card.zone, card.seen.face_down, str(card.seen.card)) for card in self.cards)


class Watcher:
    def __init__(self, recogniser: Recogniser, zones: Zones) -> None:
        self.activity: Activity = "waiting"
        self._recogniser, self._zones = recogniser, zones
        self._tracker, self._hands, self._bare = Tracker(), Hands(), BareTable()
        self._shape: tuple[int, ...] = ()
        self._looked_at = self._still_since = self._try_at = -np.inf
        self._resting: deque[Image] = deque(maxlen=4)
        self._anchor: Glimpse | None = None
        self._settled: Glimpse | None = None
        self._tried: Reading | None = None
        self._read_again_at = np.inf
        self._rest_activity: Activity = "waiting"

    def read_again(self) -> None:
        self._settled = None

    def see(self, frame: Frame) -> Sighting | None:
        """A sighting whenever the table was read, even if nothing on it has changed."""
        if frame.photo:
            self._shape, reading = (), self._recogniser.read(frame.picture)
            return self._sighting(frame, reading, self._tracker.cut_to(frame.picture, reading.cards))
        if 0 <= frame.time - self._looked_at < LOOK_EVERY:
            return None
        self._looked_at = frame.time
        glimpse = Glimpse.of(frame.picture)
        if frame.picture.shape != self._shape:
            self._shape, self._anchor, self._settled = frame.picture.shape, None, None
            self._hands, self._bare = Hands(), BareTable()
            self._watched = cv2.dilate(zone_mask(self._zones, *glimpse.detail.shape[::-1]), np.ones((9, 9), np.uint8))
        if glimpse.black:
            self.activity, self._anchor = "black", None
            return None
        if self._anchor is None:
            self._try_at = frame.time + _RESTLESS
        if self._differs(glimpse, self._anchor, _STIR):
            self._anchor, self._still_since, self.activity = glimpse, frame.time, "hand in view"
            self._resting.clear()
        self._resting.append(frame.picture)
        if (still_for := frame.time - self._still_since) < _REST:
            # Said ahead of the reading itself, during which this thread can tell nobody.
            self.activity = "reading" if still_for > _REST / 2 else self.activity
            return self._while_restless(frame, glimpse)
        self._try_at, self._tried = frame.time + _RESTLESS, None
        return self._at_rest(frame, glimpse)

    def _differs(self, glimpse: Glimpse, other: Glimpse | None, pixels: int) -> bool:
        return other is None or cv2.countNonZero(glimpse.changes(other) & self._watched) >= pixels

    def _at_rest(self, frame: Frame, glimpse: Glimpse) -> Sighting | None:
        due = frame.time >= self._read_again_at
        if not due and not self._differs(glimpse, self._settled, _STIR // 2):
            self.activity = self._rest_activity
            return None
        # The mean of the resting frames has less of the sensor's noise than any one.
        picture = self._resting[0]
        for number, later in enumerate(list(self._resting)[1:], 2):
            picture = cv2.addWeighted(picture, 1 - 1 / number, later, 1 / number, 0)
        sighting = self._settle(replace(frame, picture=picture), glimpse, self._recogniser.read(picture))
        if not due and not all(card.seen.sure for card in sighting.cards):
            self._read_again_at = frame.time + _SECOND_LOOK_AFTER
        return sighting

    def _while_restless(self, frame: Frame, glimpse: Glimpse) -> Sighting | None:
        """Drumming fingers, a moving shadow or a shaking camera never rest. Then two like readings settle the table."""
        if frame.time < self._try_at:
            return None
        earlier, self._tried = self._tried, self._recogniser.read(frame.picture)
        self._try_at = frame.time + _TRY_EVERY
        if earlier is None or not _lie_alike(earlier, self._tried):
            return None
        sighting = self._settle(frame, glimpse, self._tried)
        self._read_again_at = frame.time
        return sighting

    def _settle(self, frame: Frame, glimpse: Glimpse, reading: Reading) -> Sighting:
        cards = [card for card in reading.cards if not self._bare.shows(card, frame.picture)]
        cover = self._hands.cover(glimpse, cards, frame.time)
        tracks = self._tracker.update(frame.picture, cards, lambda patch: glimpse.share_under(cover, patch))
        self._read_again_at = self._hands.note(glimpse, cover, [track.seen for track in tracks])
        sighting, self._settled = self._sighting(frame, reading, tracks), glimpse
        self._bare.note(frame.picture, tracks)
        if any(glimpse.share_under(cover, card.seen.patch) > 0.25 for card in sighting.cards):
            self.activity = self._rest_activity = "hand in view"
        return sighting

    def _sighting(self, frame: Frame, reading: Reading, tracks: list[Track]) -> Sighting:
        cards = tuple(
            Sighted(track.id, zone, track.seen)
            for track in tracks
            if (zone := zone_at(self._zones, reading.place(track.seen)))
        )
        self.activity = self._rest_activity = "settled" if cards else "waiting"
        reading = replace(reading, cards=tuple(card.seen for card in cards))
        return Sighting(frame.time, frame.picture, reading, cards, tuple(troubles(frame.picture, reading)))


def _lie_alike(first: Reading, second: Reading) -> bool:
    return len(first.cards) == len(second.cards) and all(
        any(
            (a.card, a.face_down) == (b.card, b.face_down) and a.patch.distance(b.patch) < 0.2 * a.patch.width
            for b in second.cards
        )
        for a in first.cards
    )


def new_tables(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Sighting]:
    """Each sighting whose cards differ from the last. The table is taken to start empty."""
    content: list[tuple[str, bool, str]] = []
    for frame in frames:
        if (sighting := watcher.see(frame)) and sighting.content != content:
            content = sighting.content
            yield sighting
