"""Follows cards that are held up to the camera. They never lie still, so they are known by name, and not by place."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from vision.advice import troubles
from vision.geometry import Floats, Image, RotatedRect, upright
from vision.motion.glimpse import glimpse_of, is_black
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.watcher import Activity, Frame, Sighted, Sighting

_IDLE_READ_EVERY, _READ_EVERY = 0.25, 0.09
"""In seconds: while no card is in view, and while one is."""
_AGREEING = 2
"""So many readings must agree on a card's name, on the hand's size, or that the hand has gone."""
_DOUBT_AFTER = 5
"""Readings. Fewer would ask about cards that were only blurred on their way up."""
_LOWERED_AFTER = 0.3
"""Seconds. Fewer would take a shake for the end of a hand, and more would join two hands."""
_STEADY = 0.7
"""Pips in a fan can pass for a card, so one that is named under this share as often as the best is asked about."""
_MOST_READINGS = 40
_ROOM_SIZE, _ROOM_FADES_IN, _NEW_IN_THE_ROOM = (96, 54), 6.0, 14
"""Pixels, seconds and grey levels. What has been in view for longer is a part of the room, unless it is a sure card."""

Name = tuple[str, int]
"""A card's name, and a number that tells two of that name apart."""


def _without_feet(faces: list[SeenCard]) -> list[SeenCard]:
    """At the foot of a fan, a deck with four indices shows pieces of the same cards again, upside down."""
    corners = [card for card in faces if card.indices and not card.outlined]
    feet = [card for card in corners if all(index.down[1] < -0.5 for index in card.indices)]
    heads = [card for card in faces if card not in feet]
    return heads if len(heads) > len(feet) else faces


def _named(reading: Reading) -> dict[Name, SeenCard]:
    earlier, named = Counter[str](), {}
    # Behind a hand that is held up, a white patch is a window or a lamp.
    faces = [card for card in reading.faces if not card.hidden]
    for card in sorted(_without_feet(faces), key=lambda card: not card.sure):
        named[str(card.card), earlier[str(card.card)]] = card
        earlier[str(card.card)] += 1
    return named


class _Room:
    """What is usually behind the hands. A window, a poster or a shirt has the outline of a picture card."""

    def __init__(self, picture: Image) -> None:
        self._usual = self._small(picture)
        self._change, self._scale = np.zeros(_ROOM_SIZE[::-1], np.float32), np.ones(2)
        self._cards: Sequence[RotatedRect] = [upright((0, 0, picture.shape[1], len(picture)))]

    @staticmethod
    def _small(picture: Image) -> Floats:
        return cv2.resize(picture[::4, ::4], _ROOM_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)

    def read(self, recogniser: Recogniser, picture: Image, elapsed: float) -> Reading:
        difference = self._small(picture) - self._usual
        self._usual += difference * min(1, max(0, elapsed) / _ROOM_FADES_IN)
        self._change, self._scale = abs(difference).max(axis=2), np.divide(_ROOM_SIZE, picture.shape[1::-1])
        reading = recogniser.read_held(picture, self._is_held)
        self._cards = [card.patch for card in reading.faces if card.sure]
        return reading

    def _is_held(self, patch: RotatedRect) -> bool:
        corners = (patch.corners() * self._scale).astype(np.int32)
        changes = self._change[cv2.fillConvexPoly(np.zeros(self._change.shape, np.uint8), corners, 1) > 0]
        is_new = changes.size and np.median(changes) > _NEW_IN_THE_ROOM
        return bool(is_new) or any(card.contains(patch.centre) for card in self._cards)


class HeldWatcher:
    """Reports the whole hand for as long as any of it is up, whatever a finger or a shake hides for a moment."""

    def __init__(self, recogniser: Recogniser, zone: str) -> None:
        self.activity: Activity = "waiting"
        self._recogniser, self._zone = recogniser, zone
        self._readings: deque[dict[Name, SeenCard]] = deque(maxlen=_MOST_READINGS)
        """Those of the hand that is up."""
        self._without: list[dict[Name, SeenCard]] = []
        """The readings since it was last seen."""
        self._ids: dict[Name, int] = {}
        self._new_ids = count(1)
        self._read_at = self._seen_at = float("-inf")
        self._reported: object = None
        self._room: _Room | None = None

    @property
    def pause(self) -> float:
        return _READ_EVERY if self._readings else _IDLE_READ_EVERY

    def read_again(self) -> None:
        self._reported = None

    def see(self, frame: Frame) -> Sighting | None:
        if not frame.photo and 0 <= frame.time - self._read_at < self.pause:
            return None
        if is_black(glimpse_of(frame.picture)):
            self.activity = "black"
            return None
        elapsed, self._read_at = frame.time - self._read_at, frame.time
        if frame.photo:
            self._begin([_named(reading := self._recogniser.read(frame.picture))] * _DOUBT_AFTER)
        else:
            self._room = self._room or _Room(frame.picture)
            reading = self._room.read(self._recogniser, frame.picture, elapsed)
            self._note(_named(reading), frame.time)
        hand = self._hand()
        unsettled = self._without or 0 < len(self._readings) < _DOUBT_AFTER
        self.activity = "reading" if unsettled else "settled" if hand else "waiting"
        cards = tuple(Sighted(self._ids.setdefault(name, next(self._new_ids)), self._zone, hand[name]) for name in hand)
        if self._reported == (content := {(card.id, card.seen.sure) for card in cards}):
            return None
        self._reported, advice = content, tuple(troubles(frame.picture, reading))
        return Sighting(frame.time, frame.picture, replace(reading, cards=tuple(hand.values())), cards, advice)

    def _begin(self, readings: list[dict[Name, SeenCard]]) -> None:
        self._readings, self._without, self._ids = deque(filter(None, readings), _MOST_READINGS), [], {}

    def _note(self, named: dict[Name, SeenCard], time: float) -> None:
        known, sure = self._votes().keys(), {name for name, card in named.items() if card.sure}
        is_another = known and sure and not known & named.keys()
        if named and not is_another:
            self._readings.append(named)
            self._without, self._seen_at = [], time
        elif self._readings:
            self._without.append(named)
            if len(self._without) >= _AGREEING and time - self._seen_at >= _LOWERED_AFTER:
                self._begin(self._without)
                self._seen_at = time

    def _votes(self) -> Counter[Name]:
        return Counter(name for named in self._readings for name, card in named.items() if card.sure)

    def _seldom_show(self, cards: int) -> bool:
        return sum(len(named) >= cards for named in self._readings) < len(self._readings) / 2

    def _hand(self) -> dict[Name, SeenCard]:
        """More names than cards were ever seen at once may be one card read in two ways, so those are in doubt."""
        if len(self._readings) < _AGREEING:
            return {}
        size = sorted(map(len, self._readings))[-_AGREEING]
        votes, mentions = self._votes(), Counter(name for named in self._readings for name in named)
        latest = {name: card for named in self._readings for name, card in named.items()}
        hand: dict[Name, SeenCard] = {}
        for place, name in enumerate(sorted(latest, key=lambda name: (-votes[name], -mentions[name]))):
            fits, agreed = place < size, votes[name] >= _AGREEING
            if not (agreed or latest[name].indices or latest[name].crops) and self._seldom_show(len(hand) + 1):
                continue  # A picture card on its way up or down is a blur with any name.
            if (fits and agreed) or ((fits or agreed) and len(self._readings) >= _DOUBT_AFTER):
                steady = mentions[name] >= _STEADY * max(mentions.values())
                hand[name] = replace(latest[name], sure=fits and agreed and steady)
        return dict(sorted(hand.items(), key=lambda item: item[1].patch.x))
