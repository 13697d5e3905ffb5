"""Playing cards, and how people type them."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Literal

from rules.errors import MalformedError

MAX_TYPED_LENGTH = 1000


class Rank(IntEnum):
    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    @property
    def code(self) -> str:
        return str(self.value) if Rank.TWO <= self <= Rank.TEN else self.name[0]


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    @property
    def is_red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


class Card(str):
    """A French card's code, such as "10H", that knows its rank and suit. The joker has neither."""

    rank: Rank | None
    suit: Suit | None

    def __new__(cls, rank: Rank | None, suit: Suit | None) -> "Card":
        card = super().__new__(cls, f"{rank.code}{suit}" if rank else "JOKER")
        card.rank, card.suit = rank, suit
        return card

    def __reduce__(self) -> tuple[type["Card"], tuple[Rank | None, Suit | None]]:
        return Card, (self.rank, self.suit)


JOKER = Card(None, None)
STANDARD_DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank)
BY_CODE = {str(card): card for card in (*STANDARD_DECK, JOKER)}
JOKER_CODE = str(JOKER)
RED_JOKER, BLACK_JOKER = "RED JOKER", "BLACK JOKER"
"""Only a game that tells its jokers apart uses these codes. The camera reads either as JOKER."""

# A card as it is stored, such as "10H". At run time the type lists every code, so that decoding a file checks them.
if TYPE_CHECKING:
    Code = str
else:
    Code = Literal[(*BY_CODE, RED_JOKER, BLACK_JOKER)]

_RANKS = {rank.code: rank for rank in Rank} | {rank.name: rank for rank in Rank} | {"T": Rank.TEN}
_SUITS = {
    spelling: suit
    for suit, symbols in zip(Suit, ("♠♤", "♥♡❤", "♦♢", "♣♧"), strict=True)
    for spelling in (suit.value, suit.name, suit.name[:-1], *symbols)
}
_SEPARATORS = r"\s,;+"
_RANK, _SUIT = ("|".join(sorted(names, key=len, reverse=True)) for names in (_RANKS, _SUITS))
_CARD = re.compile(
    rf"(?:JOKER|🃏|(?P<rank>{_RANK})\s*(?:OF\s+)?(?P<suit>{_SUIT}))(?:(?<=[♠-♧❤🃏])|(?=[{_SEPARATORS}]|$))",
    re.IGNORECASE | re.ASCII,
)
_WORD = re.compile(rf"[^{_SEPARATORS}]+")
# Emoji keyboards add variation selectors, and pasted text brings zero-width marks.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b-\u200f\ufeff]")


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards as people type them: `ks 7h`, `10H, T♥`, `K♠️`, `queen of clubs`."""
    if len(text) > MAX_TYPED_LENGTH:
        raise MalformedError(f"Typed cards are limited to {MAX_TYPED_LENGTH} characters.")
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    cards = []
    position = 0
    while word := _WORD.search(text, position):
        match = _CARD.match(text, word.start())
        if not match:
            raise MalformedError(f'"{word[0]}" is not a card. Type a rank and a suit, such as KS, 10h or 7♦.')
        rank, suit = match["rank"], match["suit"]
        cards.append(Card(_RANKS[rank.upper()], _SUITS[suit.upper()]) if rank else JOKER)
        position = match.end()
    return tuple(cards)


def parse_card(text: str) -> Card:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise MalformedError(f'One card is needed, but "{text}" names {len(cards)}.')
    return cards[0]


def codes(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]
