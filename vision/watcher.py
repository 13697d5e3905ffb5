"""Turns frames into settled tables. Only what has changed and come to rest is read, whatever moves elsewhere."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

import cv2
import numpy as np

from vision.advice import troubles
from vision.geometry import Box, Image, RotatedRect, bounds, joined, upright
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.tracking.glimpse import glimpse_of, is_black, is_unmoved
from vision.tracking.matching import Matching
from vision.tracking.piles import cut_out, stirred_piles, top_of_a_pile
from vision.tracking.surface import Surface
from vision.tracking.track import State
from vision.tracking.tracker import Tracker
from vision.tracking.tracks import Look
from vision.zones import Zones, zone_at

Activity = Literal["waiting", "hand in view", "reading", "settled", "black"]
_LOOK_EVERY = 0.055
"""Seconds between looks while something is going on. Raising it saves the processor, and delays each verdict."""
_IDLE_LOOK_EVERY, _STILL_LOOK_EVERY = 0.19, 0.29
"""The same once all has settled, and once it has long been still. A hand takes longer than either to lay a card."""
_RESTLESS_READ_EVERY = 0.7
"""What never comes to rest, such as a fan in someone's hand, is read this often all the same."""
_SURVEY_EVERY = 0.35
"""At most this often, when the cards' size is not known, or something lies there that no reading explains."""
_CALM_AFTER = 0.5
_BLOCKED_FOR = 5.0
"""A picture that has mostly changed and shows no card is taken for a blocked lens, for so long."""
_ADVISE_EVERY = 2.0
_LONGEST_WAIT = 1.2
"""A report waits at most this long for cards that are about to settle."""
_MOST_AVERAGED = 4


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
        self._recogniser, self._zones, self._tracker = recogniser, zones, Tracker()
        self._surface: Surface | None = None
        self._recent: deque[tuple[Frame, Image]] = deque(maxlen=_MOST_AVERAGED)
        """The last few frames, each with its glimpse."""
        self._card_width: float | None = None
        self._unexplained = 0.0
        self._mirrored = self._read_since_advice = False
        self._read_restless_at = self._surveyed_at = self._advised_at = -np.inf
        self._reported: Sighting | None = None
        self._asked_again, self._waiting_since = True, np.inf
        self._owed = False
        """The next report is sent even if nothing has changed."""

    @property
    def pause(self) -> float:
        """A frame that comes within so many seconds of the last look is passed over."""
        if not self._is_idle:
            return _LOOK_EVERY
        return _STILL_LOOK_EVERY if self._surface and self._surface.has_long_been_still else _IDLE_LOOK_EVERY

    @property
    def _is_idle(self) -> bool:
        return self.activity in ("waiting", "settled") and not self._asked_again

    def read_again(self) -> None:
        """The whole table is read and reported, even if nothing on it has changed."""
        self._asked_again = True

    def see(self, frame: Frame) -> Sighting | None:
        """A sighting whenever a card has come, gone, moved or been read better."""
        if frame.photo:
            reading = self._recogniser.read(frame.picture)
            self._surface, self._mirrored = None, reading.mirrored
            self._tracker.cut_to(reading.cards, frame.picture, frame.time)
            self._reported = self._with_advice(self._sighting(frame))
            self.activity = "settled" if self._reported.cards else "waiting"
            return self._reported
        if self._recent and 0 <= frame.time - self._recent[-1][0].time < self.pause:
            return None
        if is_black(glimpse := glimpse_of(frame.picture)):
            self.activity = "black"
            return None
        if self._recent and frame.picture.shape != self._recent[-1][0].picture.shape:
            self._surface = None
        self._recent.append((frame, glimpse))
        if self._is_idle and self._surface and self._surface.can_skip(glimpse, frame.time):
            return None
        look = self._follow(frame, glimpse, self._surface) if self._surface else self._begin(frame, glimpse)
        if look.surface.familiar_at < frame.time:
            self.activity = "hand in view"
            return None
        self._tracker.settle(look)
        return self._report(frame, look)

    def _begin(self, frame: Frame, glimpse: Image, reading: Reading | None = None) -> Look:
        reading = reading or self._recogniser.read(frame.picture)
        self._recent, self._asked_again, self._owed = deque([(frame, glimpse)], _MOST_AVERAGED), False, True
        self._card_width, self._mirrored = None, reading.mirrored
        self._surface = Surface(glimpse, glimpse.shape[1] / frame.picture.shape[1], frame.time)
        self._surface.guess_beneath([card.patch for card in reading.cards])
        self._tracker.start_over(frame.time)
        look = Look(frame.picture, frame.time, self._surface)
        Matching(self._tracker.tracks, look, ()).take(reading.cards, (0, 0, reading.width, reading.height))
        return look

    def _follow(self, frame: Frame, glimpse: Image, surface: Surface) -> Look:
        if (motion := surface.update(glimpse, frame.time, has_cards=bool(self._tracker.tracks.lying))) is not None:
            self._tracker.move(motion)
        look = Look(frame.picture, frame.time, surface)
        if not (strange_for := frame.time - surface.familiar_at):
            self._read_changes(look)
        elif min(strange_for, frame.time - self._surveyed_at) > _CALM_AFTER / 2:
            # The camera was aimed anew or the light was changed, unless someone is only leaning over the table.
            self._surveyed_at, reading = frame.time, self._recogniser.read(frame.picture)
            if strange_for > _BLOCKED_FOR or any(card.sure and card.card for card in reading.cards):
                return self._begin(frame, glimpse, reading)
        return look

    def _read_changes(self, look: Look) -> None:
        tracks, (height, width) = self._tracker.tracks, look.picture.shape[:2]
        sure = [track for track in tracks.lying if track.seen.outlined and track.seen.confidence > 0.9]
        if faces := [track.patch.width for track in sure if track.seen.indices]:
            self._card_width = median(faces[-5:])
        # Until a face gives the size, it is only a guess: a book can pass for a back.
        card_width = self._card_width or median([track.patch.width for track in sure] or [max(height, width) / 11])
        if restless := look.time - self._read_restless_at > _RESTLESS_READ_EVERY:
            self._read_restless_at = look.time
        changes = look.surface.unread(card_width, [track.patch for track in tracks.lying], moving_too=restless)
        if survey := self._asked_again or self._is_time_for_a_survey(look, card_width, bool(changes)):
            self._asked_again, self._owed = False, self._owed or self._asked_again
            changes = [upright((0, 0, width, height))]
        matching = Matching(tracks, look, changes)
        for pile in stirred_piles(tracks, look):
            if not any(map(pile.overlaps, matching.due)):
                self._read_a_pile(look, bounds([pile], 0.4 * card_width, look.picture), matching)
        for box in joined([bounds([patch], 0.4 * card_width, look.picture) for patch in matching.due]):
            if not survey and self._read_a_pile(look, box, matching):
                continue
            # At a known size, indices are sought only on outlines. A card at the picture's edge may have none.
            any_size = survey or any(
                track.seen.sure
                and track.seen.indices
                and not track.seen.outlined
                and track.patch in matching.due
                and track.patch.overlaps(upright(box))
                for track in tracks
            )
            picture = self._steady_picture(look, box)
            matching.take(self._read(picture, box, None if any_size else card_width, matching.intact_indices), box)

    def _read_a_pile(self, look: Look, box: Box, matching: Matching) -> bool:
        """Whether the box holds a pile, whose top card could be read by itself."""
        if not (top := top_of_a_pile(self._tracker.tracks, box, look)):
            return False
        around = bounds([top.patch], 0.4 * top.patch.width, look.picture)
        picture = cut_out(self._steady_picture(look, around), top.patch.shifted(-around[0], -around[1]))
        if card := top.best_of(self._read(picture, around, top.patch.width)):
            matching.take_top(card, top, around)
        return bool(card)

    def _is_time_for_a_survey(self, look: Look, card_width: float, has_changed: bool) -> bool:
        """A survey reads the whole picture, for cards of any size."""
        if look.time - self._surveyed_at < _SURVEY_EVERY:
            return False
        self._surveyed_at, tracks = look.time, self._tracker.tracks
        if has_changed and not self._card_width:
            return True
        area = look.surface.unexplained(tracks.patches)
        is_new, self._unexplained = area - self._unexplained > 0.5 * card_width**2, area
        return is_new

    def _steady_picture(self, look: Look, box: Box) -> Image:
        """The mean of the frames in which nothing moved here has less of the sensor's noise than any one."""
        left, top, right, bottom = box
        part = np.s_[top:bottom, left:right]
        picture = look.picture[part]
        *recent, (_, glimpse) = self._recent
        alike = (frame for frame, earlier in recent if is_unmoved(earlier, glimpse, box, look.picture))
        for number, earlier in enumerate(alike, 2):
            picture = cv2.addWeighted(picture, 1 - 1 / number, earlier.picture[part], 1 / number, 0)
        return picture

    def _read(
        self, picture: Image, box: Box, card_width: float | None, skip: Sequence[RotatedRect] = ()
    ) -> Sequence[SeenCard]:
        """`picture` is the part of the frame that lies in the box."""
        left, top = box[:2]
        skip = [index.shifted(-left, -top) for index in skip]
        reading, self._read_since_advice = self._recogniser.read(picture, card_width=card_width, skip=skip), True
        if any(card.sure and card.indices for card in reading.cards):
            self._mirrored = reading.mirrored
        return reading.moved(lambda patch: patch.shifted(left, top)).cards

    def _report(self, frame: Frame, look: Look) -> Sighting | None:
        tracker, last = self._tracker, self._reported
        # What has arrived is not reported beside what is leaving: the two may never have lain there together.
        known = {card.id for card in last.cards} if last else set()
        has_news = self._owed or any(track.zone is None and track.id not in known for track in tracker.tracks.lying)
        if tracker.is_waiting(look) or (has_news and (tracker.is_losing_a_card or tracker.is_missing_a_card(look))):
            self.activity, self._waiting_since = "reading", min(self._waiting_since, look.time)
            if look.time - self._waiting_since < _LONGEST_WAIT:
                return None
        sighting, calm = self._sighting(frame), look.time - look.surface.stirred_at > _CALM_AFTER
        self._waiting_since = np.inf
        if tracker.tracks.of(State.ARRIVING) or tracker.is_losing_a_card:
            self.activity = "reading"
        else:
            self.activity = "hand in view" if not calm else "settled" if sighting.cards else "waiting"
        # Advice takes as long as reading a card, so it is not renewed for each one.
        if self._owed or (self._read_since_advice and (calm or look.time - self._advised_at > _ADVISE_EVERY)):
            sighting = self._with_advice(sighting)
        elif last:
            sighting = replace(sighting, troubles=last.troubles)
        if last and not self._owed and _lie_alike(last, sighting) and sighting.troubles == last.troubles:
            return None
        self._reported, self._owed = sighting, False
        return sighting

    def _sighting(self, frame: Frame) -> Sighting:
        reading = Reading(frame.picture.shape[1], len(frame.picture), (), self._mirrored)
        lying = sorted(self._tracker.tracks.lying, key=lambda track: track.id)
        for track in (track for track in lying if track.has_left_its_zoning):
            on_table = track.seen.moved(self._surface.in_zone_view) if self._surface else track.seen
            track.zone, track.zoned_at = zone_at(self._zones, reading.place(on_table)), track.patch
        cards = tuple(Sighted(track.id, track.zone, track.seen) for track in lying if track.zone)
        return Sighting(frame.time, frame.picture, replace(reading, cards=tuple(card.seen for card in cards)), cards)

    def _with_advice(self, sighting: Sighting) -> Sighting:
        self._advised_at, self._read_since_advice = sighting.time, False
        return replace(sighting, troubles=tuple(troubles(sighting.picture, sighting.reading)))


def _lie_alike(first: Sighting, second: Sighting) -> bool:
    return len(first.cards) == len(second.cards) and all(
        (a.id, a.zone, a.seen.card, a.seen.sure, a.seen.face_down)
        == (b.id, b.zone, b.seen.card, b.seen.sure, b.seen.face_down)
        and a.seen.patch.distance(b.seen.patch) < 0.3 * a.seen.patch.width
        for a, b in zip(first.cards, second.cards, strict=True)
    )


def new_tables(watcher: Watcher, frames: Iterable[Frame]) -> Iterator[Sighting]:
    """Each sighting whose cards differ from the last, or are surer. The table is taken to start empty."""
    last: tuple[object, ...] = ([], 0)
    for frame in frames:
        sighting = watcher.see(frame)
        if sighting and last != (last := (sighting.content, sum(card.seen.sure for card in sighting.cards))):
            yield sighting
