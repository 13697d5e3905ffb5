"""The packs of the game in play, for the pages to draw and offer their cards.

A pack may have a thousand faces, so a view only names it, and a page fetches its faces when `version` changes.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

from rules.cards import JOKER_CODE
from rules.decks import full_deck
from rules.game import Game
from rules.packs import FRENCH, Face, Pack
from server.packs.library import PackLibrary

_MOST_GROUPS = 12
_TRAITS_SHOWN = 3


class PackView(TypedDict):
    name: str
    title: str
    shape: float
    reversible: bool
    """In this game."""
    version: str
    pictures: str
    """Changes with the taught pictures, and is empty if there are none."""
    back: bool
    """Its back has a picture."""
    jokers: list[str]
    without: list[str]
    """Of the French pack: the game's jokers, and those of the usual 52 that it lacks."""


class FaceView(TypedDict):
    code: str
    typed: str
    """Its name, with its pack's in front where another card of the game has that name too."""
    other_names: tuple[str, ...]
    group: str
    traits: str
    copies: int
    pictured: bool


def _is_reversible(game: Game, pack: Pack) -> bool:
    return pack.reversible and any(game.may_reverse(card) for card in game.cards if card in pack)


@lru_cache(maxsize=16)
def _untaught(game: Game) -> list[PackView]:
    cards, version = game.cards, zlib.crc32(ascii((game.name, game.source)).encode())
    jokers = [card for card in dict.fromkeys(cards) if card in FRENCH and JOKER_CODE in card]
    without = sorted(set(full_deck(0)).difference(cards))
    return [
        {
            "name": pack.name,
            "title": pack.title[0].upper() + pack.title[1:],
            "shape": pack.shape,
            "reversible": _is_reversible(game, pack),
            "version": f"{pack.version[:8]}{version:x}",
            "pictures": "",
            "back": False,
            "jokers": jokers if pack == FRENCH else [],
            "without": without if pack == FRENCH else [],
        }
        for pack in game.packs
    ]


def packs(game: Game, library: PackLibrary) -> list[PackView]:
    views = []
    for pack in _untaught(game):
        if pictured := library.pictured(pack["name"]):
            stamp = library.stamp(pack["name"])
            pack = {**pack, "version": pack["version"] + stamp, "pictures": stamp, "back": "" in pictured}
        views.append(pack)
    return views


def _groups(faces: Sequence[Face]) -> list[str]:
    """Each face's suit, or else its word for the trait that parts the faces most evenly into a few groups."""
    words = [{name.casefold(): value for name, value in f.traits.items() if isinstance(value, str)} for f in faces]
    counts = {name: Counter(each.get(name) for each in words) for name in {name for each in words for name in each}}
    fitting = [name for name, count in counts.items() if 1 < len(count) <= _MOST_GROUPS]
    order = sorted(fitting, key=lambda name: (name != "suit", max(counts[name].values()), name))
    found = (next((each[name] for name in order if each.get(name)), "Other" if order else "") for each in words)
    return [group[:1].upper() + group[1:] for group in found]


def _traits(face: Face) -> str:
    said = [f"{name} {value}" if isinstance(value, int) else value for name, value in face.traits.items()]
    return " · ".join(each for each in said[:_TRAITS_SHOWN] if each)


def faces(game: Game, pack: Pack, library: PackLibrary) -> list[FaceView]:
    """Those that the game is played with. Their texts stay unread until they are drawn."""
    copies, pictured = Counter(game.cards), set(library.pictured(pack.name))
    played = [face for face in pack.faces if pack.code(face) in copies]
    return [
        {
            "code": pack.code(face),
            "typed": game.written([pack.code(face)]),
            "other_names": face.other_names,
            "group": group,
            "traits": _traits(face),
            "copies": max(face.copies, copies[pack.code(face)]),
            "pictured": face.name in pictured,
        }
        for face, group in zip(played, _groups(played), strict=True)
    ]
