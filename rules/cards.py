"""The French pack's ranks and suits, for the games and the models that know only that pack."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from rules.errors import MalformedError
from rules.packs import FRENCH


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

if TYPE_CHECKING:
    Code = str
else:

    class Code(str):
        """Marks where a stored record holds a card of any pack, so that reading it checks that the card is real."""


def parse_cards(text: str) -> tuple[Card, ...]:
    """A joker's colour is passed over."""
    return tuple(BY_CODE.get(code, JOKER) for code in FRENCH.parse(text))


def parse_card(text: str) -> Card:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise MalformedError(f'One card is needed, but "{text}" names {len(cards)}.')
    return cards[0]


def codes(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]
