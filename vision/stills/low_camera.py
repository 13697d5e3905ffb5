"""A picture from low down is read again, stretched, and the clearer reading is kept."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vision.geometry import Pyramid, RotatedRect
from vision.networks.labels import Kind
from vision.networks.reader import ClassifiedCrop
from vision.reading import Reading, SeenCard

_STRETCH = 1.7
"""Undoes the foreshortening of a camera that is tilted by 54°, and enough of it from 45° to 65°."""
_BEYOND_DISPUTE = 0.97


def may_be_from_low_down(crops: list[ClassifiedCrop], reading: Reading) -> bool:
    return any(map(_is_foreshortened, _unread(crops, reading)))


def with_stretched_look(picture: Pyramid, reading: Reading, read: Callable[[Pyramid], Reading]) -> Reading:
    straight = read(Pyramid(picture.at((reading.width, round(reading.height * _STRETCH)))))
    straight = replace(straight.moved(lambda patch: _squashed(patch, 1 / _STRETCH)), height=reading.height)
    return _with_disputes(straight, reading) if is_clearer(straight, reading) else reading


def _unread(crops: list[ClassifiedCrop], reading: Reading) -> list[RotatedRect]:
    """The doubtful cards, and the clear outlines of faces in which no sure card was read."""
    sure = {card.patch for card in reading.cards if card.sure}
    faces = (crop.detection for crop in crops if crop.detection.kind == Kind.FACE and crop.detection.score > 0.6)
    passed_over = [face.patch for face in faces if face.patch not in sure and not any(map(face.patch.overlaps, sure))]
    return passed_over + [card.patch for card in reading.cards if not card.sure]


def _is_foreshortened(card: RotatedRect) -> bool:
    """Seen from low down, a card is no taller in the picture than it is wide, whichever way it lies."""
    across, down = np.ptp(card.corners(), axis=0)
    return bool(down < 1.05 * across)


def _squashed(patch: RotatedRect, factor: float) -> RotatedRect:
    down, right = patch.down * (1, factor), patch.right * (1, factor)
    width, height = patch.width * math.hypot(*right), patch.height * math.hypot(*down)
    return RotatedRect(patch.x, patch.y * factor, width, height, math.atan2(down[1], down[0]))


def _with_disputes(new: Reading, old: Reading) -> Reading:
    """Of two looks, one may be sure by chance. A card that the other names differently must be beyond doubt."""

    def is_disputed(card: SeenCard) -> bool:
        there = [other for other in old.cards if other.card and other.patch.contains(card.patch.centre, 0.5)]
        return bool(there) and card.confidence < _BEYOND_DISPUTE and all(other.card != card.card for other in there)

    cards = (replace(card, sure=False) if card.card and is_disputed(card) else card for card in new.cards)
    return replace(new, cards=tuple(cards))


def is_clearer(new: Reading, old: Reading) -> bool:
    """It has fewer doubts or more sure cards. It loses nothing that the old reading saw, and splits no card in two."""
    kept = all(any(other.patch.contains(card.patch.centre, 1.2) for other in new.cards) for card in old.cards)
    sure_before, sure_now = ({card.card for card in each.cards if card.sure} for each in (old, new))
    doubts_before, doubts_now = (sum(not card.sure for card in each.cards) for each in (old, new))
    gained = doubts_now < doubts_before or (doubts_now == doubts_before and bool(sure_now - sure_before - {None}))
    more = Counter(card.card for card in new.cards) - Counter(card.card for card in old.cards)
    return kept and sure_before <= sure_now and gained and (sure_before - {None}).isdisjoint(more)
