"""What a game file says, once it has been read and checked. docs/game-file-reference.md explains each key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from rules.options import Option

ASK, ANY_STAT = "ask", "a stat"
EVERYONE = "everyone"
MAX_DRAW = 20
BY_VALUE = ("sum", "highest", "lowest", "difference", "last digit")
"""The scores that come from the cards' values."""
Amount = tuple[int | str, ...]
"""Terms to add up: numbers, names of stats and counters (with "-" to subtract), dice such as "d6", ASK and ANY_STAT."""
Cards = frozenset[str]


@dataclass(frozen=True)
class Range:
    low: float = -inf
    high: float = inf

    def holds(self, number: float | None) -> bool:
        return number is not None and self.low <= number <= self.high

    def covers(self, other: "Range") -> bool:
        return self.low <= other.low and other.high <= self.high


@dataclass(frozen=True, eq=False)
class Row:
    """Conditions, and what follows when they all hold."""

    ranges: Mapping[str, Range] = field(default_factory=dict)
    """For "total", "target", "margin", "ratio", "beats", "position", stats and counters."""
    patterns: Mapping[str, Range] = field(default_factory=dict)
    """For "hand", "on_suit" and the PATTERNS, which are all about the cards that count."""
    after: Mapping[str, Range] = field(default_factory=dict)
    """For counters, as the rows before this one have left them."""
    card: Cards | None = None
    gm_card: Cards | None = None
    has: tuple[tuple[Cards, Range], ...] = ()
    """How many of the cards that count are among these."""
    success: bool | None = None
    for_each: Cards | None = None
    """Its `add` and `change` apply once for each of these among the cards that count."""
    label: str = ""
    text: str = ""
    tone: str = ""
    counts_as: bool | None = None
    add: Amount = ()
    change: tuple[tuple[str, Amount], ...] = ()
    set: tuple[tuple[str, Amount], ...] = ()
    ends: str = ""
    reshuffle: bool = False

    def times(self, cards: Sequence[str]) -> int:
        return 1 if self.for_each is None else sum(card in self.for_each for card in cards)

    @cached_property
    def needs_target(self) -> bool:
        return self.success is not None or not self.ranges.keys().isdisjoint(("target", "margin", "ratio", "beats"))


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
        rises = (self.low if self.start is None else self.start) < self.ends_at
        return value >= self.ends_at if rises else value <= self.ends_at


@dataclass(frozen=True, eq=False)
class Move:
    name: str
    amounts: Mapping[str, Amount]
    """By key. There is always "draw"."""
    opponent: str
    """"gm", EVERYONE, or empty."""
    from_hand: bool
    pile: Cards
    """The cards that it can draw."""
    one_by_one: bool
    may_stop: bool
    again: Cards
    until: Row | None
    gm_until: Row | None
    keep: tuple[str, int]
    gm_keep: tuple[str, int]
    cheat: str
    """"replace", "add", or empty."""
    locked: Cards
    to: str
    stay_out: Cards
    values: Mapping[str, tuple[int, int]]
    """Each card's lower and higher value. For most they are the same."""
    score: str
    count: Cards
    subtract: Cards
    suit: str
    """A suit, ASK, the name of a suit on the sheet, or empty."""
    on_suit: int
    doubles: bool
    """A card of the suit is worth twice its value."""
    off_suit: int | None
    """None leaves such a card its value."""
    bonus: tuple[Row, ...]
    under: bool
    ties: str
    highest: str
    outcomes: tuple[Row, ...]
    prompts: tuple[Row, ...]
    also: tuple[Row, ...]

    @property
    def is_cardless(self) -> bool:
        return self.amounts["draw"] == (0,)

    @property
    def comes_singly(self) -> bool:
        """Its cards are turned one at a time, and none are the GM's."""
        in_turn = self.one_by_one or self.may_stop or self.until is not None
        return self.opponent != "gm" and (in_turn or self.amounts["draw"] in ((0,), (1,)))

    @property
    def is_compared(self) -> bool:
        return self.opponent == "gm" or "against" in self.amounts

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return (*self.bonus, *filter(None, (self.until, self.gm_until)), *self.outcomes, *self.prompts, *self.also)

    @cached_property
    def patterns(self) -> frozenset[str]:
        return frozenset(name for row in self.rows for name in row.patterns)

    @cached_property
    def words_in_rows(self) -> frozenset[str]:
        """Among them are all the stats and counters that its rows read or change."""
        changes = [each for row in self.rows for each in (*row.change, *row.set)]
        amounts = [*(row.add for row in self.rows), *(amount for _, amount in changes)]
        words = {str(term).removeprefix("-") for amount in amounts for term in amount}
        words |= {name for row in self.rows for name in (*row.ranges, *row.after)}
        return frozenset(words | {name for name, _ in changes})


@dataclass(frozen=True)
class DeckRules:
    cards: tuple[str, ...]
    each: bool
    gm: bool
    stack: tuple[Cards, ...]
    hand: Amount
    refill: bool
    reshuffle: str
    ending: str


@dataclass(frozen=True, eq=False)
class Rules:
    name: str
    title: str
    summary: str
    journal: bool
    deck: DeckRules
    suits: tuple[str, ...]
    """The highest first."""
    wild: Cards
    sheet: tuple[Option, ...]
    counters: Mapping[str, Counter]
    moves: Mapping[str, Move]

    @property
    def stats(self) -> list[Option]:
        """The sheet's numbers, without its suits."""
        return [option for option in self.sheet if not option.choices]

    @property
    def first_move(self) -> Move:
        return next(move for move in self.moves.values() if not move.is_cardless)

    @property
    def has_hands(self) -> bool:
        return bool(self.deck.hand) or any(move.to == "hand" for move in self.moves.values())
