"""Packs: kinds of deck, as data.

A card in play is a code. The French pack's codes are its faces' names, such as "10H" and "JOKER". Any other code is the
pack's name and the face's, such as "tarot:The Tower", with "~" in front when the card is reversed. Codes are stored.
"""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from rules.errors import MalformedError
from rules.spelling import SEPARATORS, Spellings, Words, words
from rules.text import MAX_NAME, MAX_NOTE, within

MAX_FACES = 2000
MAX_FACE_NAME = 150
MAX_COPIES = 100
MAX_TRAITS = 40
MAX_TYPED_LENGTH = 1000
MAX_TYPED_NAMES_LENGTH = 10_000
"""Where cards have names, which are longer than the French codes."""
POKER_SHAPE = 0.714

Trait = str | int
_FRENCH = "french"
_COUNTRIES = (_FRENCH, "spanish", "italian", "german")
_REVERSED = "~"
_TURNED = (("reversed",), ("rev",), ("inverted",), ("upside", "down"), ("(", "reversed", ")"))


@dataclass(frozen=True)
class Face:
    name: str
    other_names: tuple[str, ...] = ()
    traits: dict[str, Trait] = field(default_factory=dict, hash=False)
    copies: int = 1
    """How many one whole deck has. With 0, the face can be named but is not dealt."""
    text: str = ""

    def __post_init__(self) -> None:
        for name in (self.name, *self.other_names):
            if not name.strip() or len(name) > MAX_FACE_NAME:
                raise MalformedError(f'A card\'s name needs 1 to {MAX_FACE_NAME} characters, unlike "{name[:40]}".')
        within(self.copies, 0, MAX_COPIES, f'The copies of "{self.name}"')
        within(len(self.traits), 0, MAX_TRAITS, f'The number of traits of "{self.name}"')
        if len(self.text) > MAX_NOTE:
            raise MalformedError(f'The text of "{self.name}" is limited to {MAX_NOTE:,} characters.')

    def has(self, **traits: Trait) -> bool:
        """Whether it has all of these, in any letter case."""
        own = {name.casefold(): str(value).casefold() for name, value in self.traits.items()}
        return all(own.get(name.casefold()) == str(value).casefold() for name, value in traits.items())


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    shape: float = POKER_SHAPE
    """An upright card's width over its height."""
    reversible: bool = False
    """Whether it means something that a card lies upside down."""
    faces: tuple[Face, ...] = ()

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME or ":" in self.name or self.name.startswith(_REVERSED):
            raise MalformedError(
                f'A pack\'s name needs 1 to {MAX_NAME} characters, with no ":" and no "{_REVERSED}" at the start.'
            )
        if not 0.2 <= self.shape <= 5:
            raise MalformedError("A card can be at most 5 times as long as it is wide.")
        if len(self.faces) > MAX_FACES:
            raise MalformedError(f"A pack is limited to {MAX_FACES:,} faces, and this has {len(self.faces):,}.")
        counts = Counter(face.name.casefold() for face in self.faces)
        if twice := [face.name for face in self.faces if counts[face.name.casefold()] > 1]:
            raise MalformedError(f'Two cards are called "{twice[0]}".')

    @property
    def title(self) -> str:
        """Its name as it stands in a sentence."""
        return self.name.title() if self.name in _COUNTRIES else self.name

    @cached_property
    def version(self) -> str:
        """Differs for any two packs that differ, and spares comparing them face by face."""
        faces = [(f.name, tuple(f.other_names), sorted(f.traits.items()), f.copies, f.text) for f in self.faces]
        return hashlib.sha256(ascii((self.name, float(self.shape), self.reversible, faces)).encode()).hexdigest()[:24]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pack) and self.version == other.version

    def __hash__(self) -> int:
        return hash(self.version)

    def code(self, face: Face) -> str:
        return face.name if self.name == _FRENCH else f"{self.name}:{face.name}"

    @cached_property
    def cards(self) -> tuple[str, ...]:
        """One whole deck, upright and in order, with each face as often as it has copies."""
        return tuple(self.code(face) for face in self.faces for _ in range(face.copies))

    def __contains__(self, code: str) -> bool:
        return upright(code) in self._by_code and (self.reversible or not is_reversed(code))

    def face(self, code: str) -> Face:
        if code not in self:
            raise MalformedError(f'"{label(code)[:MAX_FACE_NAME]}" is not a card of the {self.name} pack.')
        return self._by_code[upright(code)]

    def having(self, **traits: Trait) -> tuple[str, ...]:
        """Those of `cards` that have all of these traits."""
        return tuple(code for code in self.cards if self._by_code[code].has(**traits))

    def named(self, name: str) -> Face | None:
        """The one face that all of `name` spells."""
        codes = self._spellings.meanings(words(name))
        return self._by_code[codes[0]] if len(codes) == 1 else None

    def parse(self, text: str) -> tuple[str, ...]:
        return parse(text, [self])

    @cached_property
    def _by_code(self) -> dict[str, Face]:
        return {self.code(face): face for face in self.faces}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings((name, self.code(face)) for face in self.faces for name in (face.name, *face.other_names))


def upright(code: str) -> str:
    return code.removeprefix(_REVERSED)


def reverse(code: str) -> str:
    """The same face, reversed."""
    return _REVERSED + upright(code)


def is_reversed(code: str) -> bool:
    return code.startswith(_REVERSED)


def pack_name(code: str) -> str:
    return upright(code).partition(":")[0] if ":" in code else _FRENCH


def face_name(code: str) -> str:
    return upright(code).split(":", 1)[-1]


def label(code: str) -> str:
    """A card as people read it, and may type it again: "10H", "The Tower reversed"."""
    return face_name(code) + " reversed" * is_reversed(code)


def labels(cards: Iterable[str]) -> str:
    """Cards as people read them: "KS 7H", "The Fool, The Tower reversed"."""
    cards = list(cards)
    if all(pack_name(card) == _FRENCH for card in cards):
        return " ".join(cards)
    return ("; " if any("," in face_name(card) for card in cards) else ", ").join(map(label, cards))


def written(cards: Sequence[str], packs: Sequence[Pack]) -> str:
    """Text that `parse` turns into these cards again: their labels, unless those could mean others."""
    with suppress(MalformedError):
        if parse(text := labels(cards), packs) == tuple(cards):
            return text
    return ", ".join(f"{pack_name(card)}: {label(card)}" for card in cards)


def titles(packs: Iterable[Pack]) -> str:
    """Packs as a sentence names them: "the French pack and the tarot pack"."""
    return " and ".join(f"the {pack.title} pack" for pack in packs)


def pack_of(code: str, packs: Iterable[Pack]) -> Pack | None:
    return next((pack for pack in packs if code in pack), None)


def parse(text: str, packs: Sequence[Pack]) -> tuple[str, ...]:
    """The codes of cards as people type them: `ks 7h`, `K♠️`, `fool, 3 of cups, tower reversed`. Codes are read too.

    Where two packs share a name, the pack's name goes in front: `spanish 3 of cups`.
    """
    limit = MAX_TYPED_LENGTH if all(pack.name == _FRENCH for pack in packs) else MAX_TYPED_NAMES_LENGTH
    if len(text) > limit:
        raise MalformedError(f"Typed cards are limited to {limit} characters.")
    said = words(text)
    # Read from the end, so that the longest name is taken only if the words after it are cards too.
    rests: dict[int, list[tuple[list[str], bool]]] = {len(said): []}
    cards_at = [_cards_at(said, start, packs) for start in range(len(said))]
    for start in reversed(range(len(said))):
        if fitting := [card for card in cards_at[start] if card[0] in rests]:
            end, codes, turned = max(fitting)
            rests[start] = [(codes, turned), *rests[end]]
        elif said[start] in SEPARATORS and start + 1 in rests:
            rests[start] = rests[start + 1]
    if 0 not in rests:
        stuck = 0
        while cards_at[stuck] or said[stuck] in SEPARATORS:
            stuck = max(cards_at[stuck])[0] if cards_at[stuck] else stuck + 1
        raise MalformedError(f'"{_typed_at(text, stuck)}" is not a card. {_hint(packs)}')
    return tuple(_one_card(codes, turned, packs) for codes, turned in rests[0])


def _cards_at(said: Words, start: int, packs: Sequence[Pack]) -> list[tuple[int, list[str], bool]]:
    """Each card that could begin here: where its words end, the faces that they could mean, and if it is reversed."""
    before = start + 1 if said[start] == _REVERSED else _mark_at(said, start)
    found: dict[tuple[int, bool], list[str]] = {}
    for pack in packs:
        prefix = words(pack.name)
        for first in {start, before}:
            after_prefix = first + len(prefix) * (said[first : first + len(prefix)] == prefix)
            after_colon = after_prefix + (after_prefix > first and said[after_prefix : after_prefix + 1] == (":",))
            for begin in {first, after_colon}:
                for end in range(begin + 1, min(begin + pack._spellings.longest, len(said)) + 1):
                    name = said[begin:end]
                    # A plus before a card's number may only join it to the card before: "ks +7h".
                    joined = (name[0].removeprefix("+") or "+", *name[1:])
                    codes = pack._spellings.meanings(name) or pack._spellings.meanings(joined)
                    for stop in {end, _mark_at(said, end, comma=True)} if codes else ():
                        found.setdefault((stop, first > start or stop > end), []).extend(codes)
    # Of two readings of the same words, a name that has "reversed" in it goes before the mark.
    return [
        (end, list(dict.fromkeys(codes)), turned)
        for (end, turned), codes in found.items()
        if not (turned and (end, False) in found)
    ]


def _mark_at(said: Words, start: int, comma: bool = False) -> int:
    """Where a word for "reversed" that begins here ends, or else `start`. "Tower, reversed" has a comma before it."""
    for mark in _TURNED:
        end = start + len(mark)
        if said[start:end] == mark:
            return end
        if comma and said[start : end + 1] == (",", *mark) and said[end + 1 : end + 2] in ((), (",",), (";",)):
            return end + 1
    return start


def _one_card(codes: list[str], turned: bool, packs: Sequence[Pack]) -> str:
    if len(codes) > 1:
        choices = " or ".join(f'"{pack_name(code)} {face_name(code)}"' for code in codes[:4])
        raise MalformedError(f"That could be {choices}. Type the one that you mean.")
    if turned and not any(reverse(codes[0]) in pack for pack in packs):
        raise MalformedError(f"Cards of the {pack_name(codes[0])} pack cannot be reversed.")
    return reverse(codes[0]) if turned else codes[0]


def _typed_at(text: str, position: int) -> str:
    """The stretch of `text` between spaces that holds the word with this number."""
    ends = [end for end in range(1, len(text) + 1) if end == len(text) or text[end].isspace()]
    end = ends[bisect_right(ends, position, key=lambda end: len(words(text[:end])))]
    return (text[:end].split() or [text])[-1].strip(",;")[:MAX_FACE_NAME]


def _hint(packs: Sequence[Pack]) -> str:
    names = [pack.faces[0].name for pack in packs if pack.faces and pack.name != _FRENCH]
    return f'Type its name, such as "{names[0]}".' if names else "Type a rank and a suit, such as KS, 10h or 7♦."


RANK_NAMES = ("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")


def _french_face(rank: int, suit: str) -> Face:
    word = (*RANK_NAMES, "Jack", "Queen", "King")[rank - 1]
    short = str(rank) if 2 <= rank <= 10 else word[0]
    letter = suit[0].upper()
    ranks = (word, "T") if rank == 10 else (word,) if short.isdigit() else (word, short)
    others = [name for said in ranks for name in (f"{said} of {suit.title()}", f"{said} {letter}", said + letter)]
    colour = "red" if suit in ("hearts", "diamonds") else "black"
    return Face(short + letter, tuple(others), {"rank": rank, "suit": suit, "colour": colour})


FRENCH = Pack(
    _FRENCH,
    faces=(
        *(_french_face(rank, suit) for suit in ("spades", "hearts", "diamonds", "clubs") for rank in range(1, 14)),
        Face("JOKER", ("🃏",), {"kind": "joker"}, copies=2),
        # Only a game that tells its jokers apart deals these. The camera reads either as JOKER.
        Face("RED JOKER", ("RJ", "RedJoker"), {"kind": "joker", "colour": "red"}, copies=0),
        Face("BLACK JOKER", ("BJ", "BlackJoker"), {"kind": "joker", "colour": "black"}, copies=0),
    ),
)
