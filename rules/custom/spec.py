"""What a game file says, once it has been read and checked. docs/game-files.md explains each key."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from rules.options import Option

ASK, ANY_STAT = "ask", "a stat"
EVERYONE = "everyone"
MAX_DRAW = 20
Amount = tuple[int | str, ...]
"""Terms to add up: numbers, names of stats and counters (with "-" to subtract), dice such as "d6", ASK and ANY_STAT."""
Cards = frozenset[str]


@dataclass(frozen=True)
class Range:
    low: float = -inf
    high: float = inf

    def holds(self, number: float | None) -> bool:
        return number is not None and self.low <= number <= self.high


@dataclass(frozen=True, eq=False)
class Row:
    """An outcome. It applies when all its conditions hold."""

    ranges: Mapping[str, Range]
    """For "total", "margin", "ratio", "hand" and counters."""
    card: Cards | None = None
    any_card: Cards | None = None
    success: bool | None = None
    label: str = ""
    text: str = ""
    tone: str = ""
    change: tuple[tuple[str, int], ...] = ()
    set: tuple[tuple[str, int], ...] = ()
    ends: str = ""


@dataclass(frozen=True)
class Counter:
    start: int | None
    """None for one that only runs once an outcome sets it."""
    low: int
    high: int
    ends_at: int | None
    ending: str
    each: bool

    def has_ended(self, value: int | None) -> bool:
        if value is None or self.ends_at is None:
            return False
        return value >= self.ends_at if self.start is not None and self.start < self.ends_at else value <= self.ends_at


@dataclass(frozen=True, eq=False)
class Move:
    name: str
    amounts: Mapping[str, Amount]
    """Those that it has of "draw", "edge", "redraw", "add", "against" and "gm_draw"."""
    opponent: str
    """"gm", EVERYONE, or empty."""
    from_hand: bool
    one_by_one: bool
    may_stop: bool
    keep: str
    keep_count: int
    may_cheat: bool
    locked: Cards
    to: str
    stay_out: Cards
    score: str
    count: Cards
    suit: str
    off_suit: int
    under: bool
    ties: str
    highest: str
    outcomes: tuple[Row, ...]
    also: tuple[Row, ...]


@dataclass(frozen=True)
class DeckRules:
    cards: tuple[str, ...]
    each: bool
    gm: bool
    stack: tuple[Cards, ...]
    hand: int
    refill: bool
    reshuffle: str


@dataclass(frozen=True, eq=False)
class Rules:
    name: str
    title: str
    summary: str
    deck: DeckRules
    values: Mapping[str, int]
    suits: tuple[str, ...]
    """The highest first."""
    wild: Cards
    sheet: tuple[Option, ...]
    counters: Mapping[str, Counter]
    moves: Mapping[str, Move]
