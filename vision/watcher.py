"""Turns frames into settled tables. The models run only when something has changed and come to rest."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, Protocol

import cv2
import numpy as np

from vision.advice import troubles
from vision.geometry import Image
from vision.motion import Glimpse, covering
from vision.reading import Reading, SeenCard
from vision.tracking import Tracker
from vision.zones import Zones, zone_at, zone_mask

Activity = Literal["waiting", "hand in view", "reading", "settled", "black"]
LOOK_EVERY = 0.09
_REST = 0.34
_SECOND_LOOK_AFTER = 0.3
_FIDGET = 2.0
_LONGEST_COVER = 90.0
_STIR = 10
"""How many small-frame pixels must change to count."""


class Reads(Protocol):
    def read(self, picture: Image) -> Reading: ...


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
    def __init__(self, recogniser: Reads, zones: Zones) -> None:
        self.activity: Activity = "waiting"
        self._recogniser, self._zones = recogniser, zones
        self._tracker = Tracker()
        self._shape: tuple[int, ...] = ()
        self._looked_at = self._still_since = self._calm_at = self._clear_at = -np.inf
        self._resting: deque[Image] = deque(maxlen=4)
        self._stirs: deque[tuple[float, Image]] = deque()
        self._anchor: Glimpse | None = None
        self._settled: Glimpse | None = None
        self._clear: Glimpse | None = None
        self._clear_cards: list[SeenCard] = []
        self._read_again_at: float | None = None
        self._rest_activity: Activity = "waiting"

    def set_zones(self, zones: Zones) -> None:
        self._zones, self._shape = zones, ()

    def read_again(self) -> None:
        self._settled = None

    def see(self, frame: Frame) -> Sighting | None:
        """A sighting whenever the table was read, even if nothing on it has changed."""
        if not frame.photo and 0 <= frame.time - self._looked_at < LOOK_EVERY:
            return None
        self._looked_at = frame.time
        glimpse = Glimpse.of(frame.picture)
        if frame.picture.shape != self._shape:
            self._start(frame, glimpse)
        if frame.photo:
            self._clear = None
            return self._read(frame.picture, frame.time, glimpse, photo=True)
        if glimpse.black:
            self.activity, self._anchor, self._calm_at = "black", None, frame.time
            return None
        stir = glimpse.changes(self._anchor) & self._watched if self._anchor else self._watched
        if cv2.countNonZero(stir) >= _STIR:
            self._anchor, self._still_since, self.activity = glimpse, frame.time, "hand in view"
            self._resting.clear()
            self._stirs.append((frame.time, stir))
        self._resting.append(frame.picture)
        while self._stirs and frame.time - self._stirs[0][0] > _FIDGET:
            self._stirs.popleft()
        if frame.time - self._still_since >= _REST:
            self._calm_at = frame.time
            return self._at_rest(frame, glimpse)
        return self._despite_fidgeting(frame, glimpse)

    def _start(self, frame: Frame, glimpse: Glimpse) -> None:
        self._shape, self._calm_at = frame.picture.shape, frame.time
        self._watched = cv2.dilate(zone_mask(self._zones, *glimpse.levels.shape[1::-1]), np.ones((9, 9), np.uint8))
        self._anchor = self._settled = self._clear = None
        self._resting.clear()
        self._stirs.clear()

    def _has_changed(self, glimpse: Glimpse, where: Image) -> bool:
        return self._settled is None or cv2.countNonZero(glimpse.changes(self._settled) & where) >= _STIR // 2

    def _at_rest(self, frame: Frame, glimpse: Glimpse) -> Sighting | None:
        due = self._read_again_at is not None and frame.time >= self._read_again_at
        if not due and not self._has_changed(glimpse, self._watched):
            self.activity = self._rest_activity
            return None
        # The mean of the resting frames has less of the sensor's noise than any one.
        picture = self._resting[0]
        for number, later in enumerate(list(self._resting)[1:], 2):
            picture = cv2.addWeighted(picture, 1 - 1 / number, later, 1 / number, 0)
        sighting = self._read(picture, frame.time, glimpse)
        if not due and not all(card.seen.sure for card in sighting.cards):
            self._read_again_at = frame.time + _SECOND_LOOK_AFTER
        return sighting

    def _despite_fidgeting(self, frame: Frame, glimpse: Glimpse) -> Sighting | None:
        """Fingers drumming in one corner must not hold up the rest of the table."""
        if frame.time - self._calm_at < _FIDGET or not self._stirs:
            return None
        busy = cv2.dilate(np.bitwise_or.reduce([stir for _, stir in self._stirs]), np.ones((15, 15), np.uint8))
        if busy.mean() > 0.15 or not self._has_changed(glimpse, self._watched & (1 - busy)):
            return None
        self._calm_at = frame.time
        sighting = self._read(frame.picture, frame.time, glimpse, busy)
        self._read_again_at = frame.time
        return sighting

    def _read(
        self, picture: Image, time: float, glimpse: Glimpse, busy: Image | None = None, photo: bool = False
    ) -> Sighting:
        self.activity = "reading"
        reading = self._recogniser.read(picture)
        cards = [card for card in reading.cards if busy is None or not glimpse.share_under(busy, card.patch)]
        cover = self._cover(glimpse, cards, time)
        hidden = cover if busy is None else cover | busy
        if photo:
            tracks = self._tracker.cut_to(picture, cards)
        else:
            tracks = self._tracker.update(picture, cards, lambda patch: glimpse.share_under(hidden, patch))
        reading = replace(reading, cards=tuple(track.seen for track in tracks))
        in_zones = tuple(
            Sighted(track.id, zone, track.seen)
            for track in tracks
            if (zone := zone_at(self._zones, reading.place(track.seen)))
        )
        covers_a_card = any(glimpse.share_under(cover, card.seen.patch) > 0.25 for card in in_zones)
        reaches_in = cv2.countNonZero(cover) > cv2.countNonZero(cover[1:-1, 1:-1])
        self._settled, self._read_again_at = glimpse, None
        if covers_a_card or reaches_in:
            self._read_again_at = self._clear_at + _LONGEST_COVER
            self._keep_clear_around(cover, glimpse, reading)
        else:
            self._clear, self._clear_cards, self._clear_at = glimpse, list(reading.cards), np.inf
        self.activity = self._rest_activity = "hand in view" if covers_a_card else "settled" if in_zones else "waiting"
        zoned = replace(reading, cards=tuple(card.seen for card in in_zones))
        return Sighting(time, picture, zoned, in_zones, tuple(troubles(picture, zoned)))

    def _cover(self, glimpse: Glimpse, cards: list[SeenCard], time: float) -> Image:
        """What has lain on the table for long is part of it."""
        self._clear_at = min(self._clear_at, time)
        if self._clear is None or time - self._clear_at >= _LONGEST_COVER:
            return np.zeros_like(self._watched)
        cover = covering(glimpse, self._clear, [card.patch for card in (*cards, *self._clear_cards)])
        # A new card beside a hand is in the same blob of change, but is not covered by it.
        return cover & (1 - glimpse.mask_of([card.patch for card in cards if card.sure]))

    def _keep_clear_around(self, cover: Image, glimpse: Glimpse, reading: Reading) -> None:
        assert self._clear
        under = cv2.dilate(cover, np.ones((7, 7), np.uint8))[..., None]
        self._clear = replace(glimpse, levels=np.where(under, self._clear.levels, glimpse.levels))
        self._clear_cards = list(reading.cards)


def new_tables(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Sighting]:
    """Each sighting whose cards differ from the last. The table is taken to start empty."""
    content: list[tuple[str, bool, str]] = []
    for frame in frames:
        if (sighting := watcher.see(frame)) and sighting.content != content:
            content = sighting.content
            yield sighting
