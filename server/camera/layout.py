"""Lays a game's places out in rows on a mat, which is whole sheets of paper laid edge to edge. Lengths are in mm."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from rules.packs import POKER_SHAPE
from rules.places import Place
from vision.zones import SHEET, Mat, Zones

_GAP = 10
"""Beside each card, so that cards that are laid carelessly still lie apart."""
_CAPTION = 14
_PICTURE = 16 / 9
_WIDEST_ROW = 20
"""In cards. No camera reads more across."""


def card_size(shape: float) -> tuple[float, float]:
    """Nobody has measured the group's cards. Long ones are taken to be as wide as a tarot's."""
    short = 63 if min(shape, 1 / shape) > 0.9 * POKER_SHAPE else 70
    return short * max(1, shape), short / min(1, shape)


def _rows(places: Sequence[Place], most: int) -> Iterator[list[Place]]:
    """A row that needs room for more cards than `most` is shared evenly among several."""
    for _, alike in groupby(sorted(places, key=lambda place: place.row), key=lambda place: place.row):
        rest = list(alike)
        while rest:
            room = sum(place.room for place in rest)
            share, row = room / math.ceil(room / most), [rest.pop(0)]
            while rest and (taken := sum(place.room for place in row)) < share and taken + rest[0].room <= most:
                row.append(rest.pop(0))
            yield row


def _mats(rows: Sequence[Sequence[Place]], shape: float) -> Iterator[Mat]:
    card_width, card_height = card_size(shape)
    width = max(sum(place.room for place in row) for row in rows) * (card_width + _GAP)
    height = len(rows) * (card_height + _GAP + _CAPTION)
    for landscape, (across, down) in ((False, SHEET), (True, SHEET[::-1])):
        yield Mat(math.ceil(width / across), math.ceil(height / down), landscape)


def _cost(mat: Mat) -> tuple[float, int]:
    """The camera has to take in the whole mat, and the further off it is, the smaller the cards."""
    width, height = mat.size
    return max(width / _PICTURE, height), mat.across * mat.down


def laid_out(places: Sequence[Place], shape: float = POKER_SHAPE) -> tuple[Mat, Zones]:
    """The smallest mat that has room for them, and their zones as fractions of it."""
    widest, whole = max(place.room for place in places), sum(place.room for place in places)
    ways = (list(_rows(places, most)) for most in range(min(whole, max(widest, _WIDEST_ROW)), widest - 1, -1))
    mat, rows = min(((mat, rows) for rows in ways for mat in _mats(rows, shape)), key=lambda way: _cost(way[0]))
    zones: Zones = {}
    for number, row in enumerate(rows):
        top, bottom, room, taken = number / len(rows), (number + 1) / len(rows), sum(place.room for place in row), 0
        for place in row:
            left, right, taken = taken / room, (taken + place.room) / room, taken + place.room
            zones[place.id] = [(left, top), (right, top), (right, bottom), (left, bottom)]
    return mat, zones
