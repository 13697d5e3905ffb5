"""Turns frames into settled tables: the observer looks, the tracker weighs, and what has changed is reported."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from vision.advice import troubles
from vision.geometry import Image
from vision.motion.glimpse import glimpse_of, is_black
from vision.observing.glare import GlareQuestions
from vision.observing.observer import Observer
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.tracking.tracker import Tracker
from vision.zones import Zones, zone_at

Activity = Literal["waiting", "hand in view", "reading", "settled", "black"]
_KEEN_LOOK_EVERY, _KEEN_FOR = 0.025, 3.0
"""Seconds between looks, for so long after a card has come or gone, or something has begun to move.

Raising the first saves the processor, and delays each verdict.
"""
_LOOK_EVERY = 0.055
"""The same while something goes on moving, and brings no card."""
_IDLE_LOOK_EVERY, _STILL_LOOK_EVERY = 0.19, 0.29
"""The same once all has settled, and once it has long been still. A hand takes longer than either to lay a card."""
_CALM_AFTER = 0.5
_ADVISE_EVERY = 2.0
_MOVED = 0.3
"""In card widths. A card that shifts less is not reported again."""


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
    def __init__(self, recogniser: Recogniser, zones: Zones, tracker: Tracker | None = None) -> None:
        self.activity: Activity = "waiting"
        self._recogniser, self._zones = recogniser, zones
        self._observer, self._tracker = Observer(recogniser), tracker or Tracker()
        self._table: Mapping[int, SeenCard] = {}
        self._looked_at = self._sighted_at = self._advised_at = self._read_at = self._roused_at = -math.inf
        self._reported: Sighting | None = None
        self._glare = GlareQuestions(self._tracker.ids)
        self._asked_again, self._owed = True, False
        """While a report is owed, the next is sent even if nothing has changed."""

    @property
    def pause(self) -> float:
        """A frame that comes within so many seconds of the last look is passed over."""
        if not self._is_idle:
            return _KEEN_LOOK_EVERY if self._looked_at - self._roused_at < _KEEN_FOR else _LOOK_EVERY
        return _STILL_LOOK_EVERY if self._observer.surface.has_long_been_still else _IDLE_LOOK_EVERY

    @property
    def _is_idle(self) -> bool:
        return self.activity in ("waiting", "settled") and not self._asked_again

    @property
    def _is_calm(self) -> bool:
        return self._looked_at - self._observer.surface.stirred_at > _CALM_AFTER

    def read_again(self) -> None:
        """The whole table is read and reported, even if nothing on it has changed."""
        self._asked_again = True

    def see(self, frame: Frame) -> Sighting | None:
        """A sighting whenever a card has come, gone, moved or been read better."""
        if frame.photo:
            return self._see_photo(frame)
        observer, tracker, time = self._observer, self._tracker, frame.time
        if 0 <= time - self._looked_at < self.pause:
            return None
        if is_black(glimpse := glimpse_of(frame.picture)):
            self.activity = "black"
            return None
        self._looked_at, self._roused_at = time, time if self._is_idle else self._roused_at
        if self._is_idle and observer.can_skip(glimpse, time):
            return None
        wanted = {place.key for place in tracker.places if tracker.wants_reading(place, time)}
        observation = observer.observe(frame.picture, glimpse, time, wanted, tracker.card_width, self._asked_again)
        if not observation:
            self.activity = "hand in view"
            return None
        self._owed, self._asked_again = self._owed or self._asked_again or observation.new_view, False
        table = tracker.update(observation)
        self._read_at = time if observation.finds or table not in (None, self._table) else self._read_at
        observer.known.learn(tracker.places, frame.picture, time)
        for back in tracker.turned:
            self._recogniser.learn_back(back)
        if table is None:
            self.activity = "reading"
            return None
        return self._report(frame, table)

    def _see_photo(self, frame: Frame) -> Sighting:
        reading = self._recogniser.read(frame.picture)
        self._observer.start_over()
        cards = tuple(
            Sighted(key, zone, card)
            for key, card in sorted(self._tracker.cut_to(reading.cards, frame.time).items())
            if (zone := zone_at(self._zones, reading.place(card)))
        )
        reading = replace(reading, cards=tuple(card.seen for card in cards))
        self.activity, self._asked_again = "settled" if cards else "waiting", True
        self._reported = Sighting(frame.time, frame.picture, reading, cards, tuple(troubles(frame.picture, reading)))
        return self._reported

    def _report(self, frame: Frame, table: Mapping[int, SeenCard]) -> Sighting | None:
        last, time = self._reported, frame.time
        calm = self._is_calm
        is_news, self._table = table != self._table, table
        if not (is_news or calm or self._owed) and time - self._sighted_at < _CALM_AFTER:
            self.activity = "reading" if self._tracker.is_busy else "hand in view"
            return None
        sighting, self._sighted_at = self._sighting(frame, table), time
        at_rest: Activity = "settled" if sighting.cards else "waiting"
        self.activity = "reading" if self._tracker.is_busy else at_rest if calm else "hand in view"
        # Advice takes as long as reading a card, so it waits for a look that brings no news.
        is_stale = self._read_at > self._advised_at and (calm or time - self._advised_at > _ADVISE_EVERY)
        if self._owed or (is_stale and not is_news):
            self._advised_at = time
            sighting = replace(sighting, troubles=tuple(troubles(frame.picture, sighting.reading)))
        elif last:
            sighting = replace(sighting, troubles=last.troubles)
        if last and not self._owed and _lie_alike(last, sighting) and sighting.troubles == last.troubles:
            return None
        self._reported, self._owed, self._roused_at = sighting, False, time
        return sighting

    def _sighting(self, frame: Frame, table: Mapping[int, SeenCard]) -> Sighting:
        reading = Reading(frame.picture.shape[1], len(frame.picture), (), self._observer.mirrored)
        earlier, cards = {card.id: card.zone for card in self._reported.cards} if self._reported else {}, []
        seen = {key: self._observer.known.in_picture(card) for key, card in table.items()}
        if self._is_calm and not seen:
            self._glare.empty_at = frame.time + _LOOK_EVERY
        seen |= self._glare.update(frame.picture, [*seen.values()], self._observer.surface, busy=self._tracker.is_busy)
        for key, card in sorted(seen.items()):
            patch = self._observer.surface.in_zone_view(card.patch)
            middle = ((x / reading.width, y / reading.height) for x, y in patch.scaled(_MOVED).corners().tolist())
            zone = zone_at(self._zones, reading.place(replace(card, patch=patch)))
            # A card on the line between two zones must not change sides with every touch.
            if (
                key in earlier
                and zone != earlier[key]
                and any(zone_at(self._zones, at) == earlier[key] for at in middle)
            ):
                zone = earlier[key]
            if zone:
                cards.append(Sighted(key, zone, card))
        reading = replace(reading, cards=tuple(card.seen for card in cards))
        return Sighting(frame.time, frame.picture, reading, tuple(cards))


def _lie_alike(first: Sighting, second: Sighting) -> bool:
    return len(first.cards) == len(second.cards) and all(
        (a.id, a.zone, a.seen.card, a.seen.sure, a.seen.face_down)
        == (b.id, b.zone, b.seen.card, b.seen.sure, b.seen.face_down)
        and (a.seen.hidden or a.seen.patch.distance(b.seen.patch) < _MOVED * a.seen.patch.width)
        and a.seen.facing(90).card == b.seen.facing(90).card
        for a, b in zip(first.cards, second.cards, strict=True)
    )


def new_tables(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Sighting]:
    """Each sighting whose cards differ from the last, or are surer. The table is taken to start empty."""
    last: tuple[object, ...] = ([], 0)
    for frame in frames:
        sighting = watcher.see(frame)
        if sighting and last != (last := (sighting.content, sum(card.seen.sure for card in sighting.cards))):
            yield sighting
