"""What a game file says, once it has been read and checked. docs/game-file-reference.md explains each key."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, Literal, NamedTuple

from rules.custom.card_names import CardNames, Cards
from rules.options import Option
from rules.state import GM, PLAYER, Json

MAX_DRAW = 20
EVERYONE, WINNER = "everyone", "winner"
BY_VALUE = ("sum", "highest", "lowest", "difference", "last digit")
"""The scores that come from the cards' values."""
ASK, ANY_STAT = "?ask", "?a stat"
FOE, ALL, CARDS_IN = "foe's ", "everyone's ", "#cards in "
"""Each of these goes before a name."""
LIKE_THE_GMS = ("#gm suit", "#gm rank", "#gm colour")
"""How many of the player's cards share that trait with the GM's deciding card."""
OF_THE_TARGET = ("#target", "#margin", "#ratio", "#beats", "#success")
"""Upcard's own numbers begin with "#", as none of a file's names can."""
BRACES = re.compile(r"\{\{|\{([^{}\n]{1,80})\}")
IN_WORDS = ("name", "foe", "card", "gm card", "suit")
"""What a text can hold between braces, beside any amount."""
Manner = Literal["", "may stop", "one by one", "face down", "first"]


class Term(NamedTuple):
    """One thing to add up: a number alone, or a name with what it is multiplied and divided by."""

    name: str = ""
    times: int = 1
    over: int = 1
    choices: tuple[tuple[str, int], ...] = ()
    """The buttons for a number that is asked."""
    parts: tuple[tuple[Any, ...], ...] = ()
    """For the names "max" and "min": the amounts of which it is the most or the least."""

    @property
    def die(self) -> tuple[int, int] | None:
        """How many dice it is, and their sides."""
        count, d, sides = self.name.partition("d")
        return (int(count or 1), int(sides)) if d and sides.isdecimal() and (count or "1").isdecimal() else None

    @property
    def is_open(self) -> bool:
        """It is typed, picked or rolled for each draw."""
        return self.name in (ASK, ANY_STAT) or bool(self.die)


Amount = tuple[Term, ...]
Values = Mapping[str, tuple[int, int]]
"""Each card's lower and higher value. For most they are the same."""


def names_in(*amounts: Amount) -> set[str]:
    terms = [term for amount in amounts for term in amount if term.name]
    return set[str]().union(*(names_in(*term.parts) if term.parts else {term.name} for term in terms))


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

    ranges: Mapping[Amount, Range] = field(default_factory=dict)
    patterns: Mapping[str, Range] = field(default_factory=dict)
    """The ranges of the numbers that one side's cards give by themselves."""
    after: Mapping[Amount, Range] = field(default_factory=dict)
    """With counters as the rows before this one have left them."""
    card: Cards | None = None
    gm_card: Cards | None = None
    has: tuple[tuple[Cards, Range], ...] = ()
    """How many of the cards that count are among these."""
    for_each: Cards | None = None
    """Its `add` and `change` apply once for each of these among the cards that count."""
    label: str = ""
    text: str = ""
    fills: Mapping[str, Amount] = field(default_factory=dict)
    """The amounts that its words have between braces."""
    tone: str = ""
    counts_as: bool | None = None
    add: Amount = ()
    change: tuple[tuple[str, Amount], ...] = ()
    set: tuple[tuple[str, Amount], ...] = ()
    deal: tuple[tuple[str, Amount], ...] = ()
    ends: str = ""
    reshuffle: tuple[str, ...] = ()
    """Names of piles. An empty one stands for the deck that was drawn from."""
    then: str = ""
    hands_on: tuple[tuple[str, Amount], ...] = ()
    """What the next move asks for, already given."""
    choose: tuple["Row", ...] = ()

    def times(self, cards: Iterable[str]) -> int:
        return 1 if self.for_each is None else sum(card in self.for_each for card in cards)

    @property
    def always_fits(self) -> bool:
        return not (self.ranges or self.patterns or self.after or self.card or self.gm_card or self.has)

    @cached_property
    def tested(self) -> frozenset[str]:
        return frozenset(names_in(*self.ranges))

    @cached_property
    def needs_target(self) -> bool:
        return not self.tested.isdisjoint(OF_THE_TARGET)

    @cached_property
    def reads(self) -> frozenset[str]:
        amounts = (amount for _, amount in (*self.change, *self.set, *self.deal, *self.hands_on))
        return self.tested.union(names_in(*self.after, self.add, *self.fills.values(), *amounts))


@dataclass(frozen=True)
class Counter:
    start: int | None
    """None for one that only runs once a row sets it."""
    low: int
    high: int
    ends_at: int | None
    ending: str
    whose: Literal["shared", "each", "everyone", "named"]
    rises: bool
    """Towards `ends_at`."""
    by_sheet: tuple[tuple[str, Amount], ...] = ()
    """Those of its numbers that depend on its owner's stats. The fields are as for the usual sheet."""

    @property
    def is_own(self) -> bool:
        return self.whose in ("each", EVERYONE)

    def has_ended(self, value: int | None) -> bool:
        if value is None or self.ends_at is None:
            return False
        return value >= self.ends_at if self.rises else value <= self.ends_at

    def limited(self, value: int | None) -> int | None:
        return None if value is None else min(max(value, self.low), self.high)


@dataclass(frozen=True, eq=False)
class Stock:
    """A pile that is a deck of its own."""

    name: str
    cards: tuple[str, ...]
    faces: Cards
    """Each of its cards, each way up that it may lie."""
    whose: Literal["shared", "each", "sides"]
    stack: tuple[Cards, ...]
    reshuffle: str
    """"when empty", "never", or "after" and some words."""
    shuffle_after: Cards
    ending: str
    by_suit: tuple[tuple[str, Cards], ...] = ()
    """Suits on the sheet, each with the cards that its owner's deck has in that suit. The others lie aside."""


@dataclass(frozen=True)
class Held:
    """A pile of cards that came out of a deck: a hand, or cards that stay on the table."""

    name: str
    stock: str
    whose: Literal["each", "gm", "table"]
    size: Amount
    limit: int | None
    refill: Literal["after each draw", "each round", "by hand"]
    counter: str
    """What amounts call the number of its cards. A hand's is a counter, since nobody sees a real hand."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """How one side of a move comes by its cards. Its amounts are among the move's."""

    stock: Stock
    from_hand: bool
    """Its cards are picked: from a hand, or from the pile on the `table`."""
    table: Held | None
    cards: Cards
    """Those that it can draw."""
    manner: Manner
    until: Row | None
    again: Cards
    again_on_suit: bool
    redraws_every: bool
    """A low card is replaced even if it would not have been kept."""
    keep: tuple[str, int]
    never_dropped: tuple[Cards, ...]
    to: tuple[tuple[Cards, str], ...]
    """Where cards go, the narrowest first: "discards", "under", "out" or the name of a held pile."""

    def goes_to(self, card: str) -> str:
        return next((pile for cards, pile in self.to if card in cards), "discards")


@dataclass(frozen=True, eq=False)
class Move:
    name: str
    amounts: Mapping[str, Amount]
    """By key, with "gm_" before those of the GM's side. There is always "draw"."""
    opponent: str
    """"gm", EVERYONE, or empty."""
    sides: Mapping[str, Drawing]
    who: Literal["anyone", "in turn", "gm", "winner"]
    once: bool
    place: Literal["one", "each", "none", "against", "add"]
    """With the name of a slot, there is a place for each of that slot's buttons."""
    needs: Row | None
    asks: Mapping[str, Amount]
    """Numbers of its own that are typed for each draw, each with the most that it can be."""
    cheat: str
    """"replace", "add", or empty."""
    locked: tuple[Row, ...]
    values: Values
    score: str
    count: Cards
    subtract: Cards
    suit: str
    """A suit, ASK, the name of a suit on the sheet, or empty."""
    on_suit: Values
    off_suit: Values
    bonus: tuple[Row, ...]
    under: bool
    ties: str
    highest: str
    outcomes: tuple[Row, ...]
    prompts: tuple[Row, ...]
    also: tuple[Row, ...]
    for_foes: "Move | None" = None
    """In a round, the move as the GM's combatants make it, if they do so in another way."""

    @cached_property
    def own(self) -> Drawing:
        return self.sides[PLAYER]

    def side(self, gm: bool) -> Drawing:
        return self.sides[GM] if gm else self.own

    @cached_property
    def is_cardless(self) -> bool:
        return self.amounts["draw"] == (Term(times=0),)

    @cached_property
    def may_stop(self) -> bool:
        return self.own.manner == "may stop" and not self.own.from_hand

    @cached_property
    def one_by_one(self) -> bool:
        return self.own.manner == "one by one"

    @property
    def is_round(self) -> bool:
        return self.opponent == EVERYONE

    @property
    def improves(self) -> bool:
        """It gives someone who has a card in the round another, and they keep the better."""
        return self.own.keep[0] == "better"

    @property
    def is_chosen(self) -> bool:
        """It has a button among the moves."""
        return not self.improves and self.who != WINNER

    @property
    def comes_singly(self) -> bool:
        """Its cards are turned one at a time, and none are the GM's."""
        in_turn = self.one_by_one or self.may_stop or self.own.until is not None
        return GM not in self.sides and (in_turn or self.is_cardless or self.amounts["draw"] == (Term(),))

    @property
    def is_compared(self) -> bool:
        return GM in self.sides or "against" in self.amounts

    @cached_property
    def slots(self) -> dict[str, tuple[str, Term]]:
        """The key and term of each thing that is typed, picked or rolled. A key's second is named as "add2"."""
        return {name: (name, Term(ASK)) for name in self.asks} | {
            f"{key}{number if number > 1 else ''}": (key, term)
            for key, terms in self.amounts.items()
            for number, term in enumerate((term for term in terms if term.is_open), 1)
        }

    @cached_property
    def deciding_rows(self) -> tuple[Row, ...]:
        """Those that bear on the total, or on which outcome it is."""
        return (*self.bonus, *(side.until for side in self.sides.values() if side.until), *self.outcomes)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        rows = (*self.deciding_rows, *self.locked, *filter(None, [self.needs]), *self.prompts, *self.also)
        return (*rows, *(option for row in rows for option in row.choose))

    @cached_property
    def patterns(self) -> frozenset[str]:
        return frozenset(name for row in self.rows for name in row.patterns)

    @cached_property
    def read_by_rows(self) -> frozenset[str]:
        return frozenset[str]().union(*(row.reads for row in self.rows))

    @cached_property
    def reads(self) -> frozenset[str]:
        return self.read_by_rows.union(names_in(*self.amounts.values(), *self.asks.values()), [self.suit])

    @cached_property
    def added(self) -> frozenset[str]:
        """The names of what is added to the score."""
        return frozenset(names_in(self.amounts.get("add", ()))).union(*(row.reads for row in self.bonus))

    @cached_property
    def changes(self) -> frozenset[str]:
        return frozenset(name for row in self.rows for name, _ in (*row.change, *row.set))

    @cached_property
    def has_foe(self) -> bool:
        return any(name.startswith(FOE) for name in self.reads | self.changes)

    @cached_property
    def row_dice(self) -> tuple[Term, ...]:
        return tuple(term for term in map(Term, sorted(self.read_by_rows)) if term.die)

    @cached_property
    def givens(self) -> dict[str, tuple[str, Term]]:
        """The `slots`, and all else that can be given for a draw."""
        others = ["suit"] * (self.suit == ASK) + ["foe"] * self.has_foe + ["choice"] * any(r.choose for r in self.rows)
        return self.slots | {die.name: ("", die) for die in self.row_dice} | {key: (key, Term()) for key in others}

    @cached_property
    def dice(self) -> dict[str, tuple[int, int]]:
        return {slot: term.die for slot, (_, term) in self.givens.items() if term.die}


@dataclass(frozen=True)
class Skill:
    """What a stat brings with it when it is picked."""

    adds: str = ""
    suit: str = ""


@dataclass(frozen=True, eq=False)
class Rules:
    name: str
    title: str
    summary: str
    suits_games: tuple[str, ...]
    journal: bool
    cards: CardNames
    stocks: Mapping[str, Stock]
    held: Mapping[str, Held]
    suits: tuple[str, ...]
    """The highest first."""
    wild: Cards
    sheet: tuple[Option, ...]
    skills: Mapping[str, Skill]
    counters: Mapping[str, Counter]
    foes: Mapping[str, Json]
    moves: Mapping[str, Move]

    @cached_property
    def stats(self) -> list[Option]:
        """The sheet's numbers, without its suits and switches."""
        return [option for option in self.sheet if type(option.default) is int]

    @cached_property
    def first_move(self) -> Move:
        moves = [move for move in self.moves.values() if not move.is_cardless]
        return next((move for move in moves if not move.once), moves[0])

    @cached_property
    def round(self) -> Move | None:
        return next((move for move in self.moves.values() if move.is_round and not move.improves), None)

    @cached_property
    def pickable(self) -> list[Option]:
        """The stats to offer. Beside skills, those that the file uses by name, such as Armour, are left out."""
        used = {name.removeprefix(FOE) for move in self.moves.values() for name in move.reads}
        used |= self.limiting | names_in(*(hand.size for hand in self.hands))
        kept = {*self.skills, *(skill.adds for skill in self.skills.values())}
        return [stat for stat in self.stats if not self.skills or stat.key in kept or stat.key not in used]

    @cached_property
    def limiting(self) -> set[str]:
        """The stats that counters start, stop or end at."""
        return names_in(*(amount for counter in self.counters.values() for _, amount in counter.by_sheet))

    @cached_property
    def faces(self) -> Cards:
        return Cards().union(*(stock.faces for stock in self.stocks.values()))

    @cached_property
    def hands(self) -> list[Held]:
        return [pile for pile in self.held.values() if pile.whose != "table"]

    @cached_property
    def has_foes(self) -> bool:
        """Whether the GM's combatants make moves, and are their targets."""
        return bool(self.foes and not self.round) or any(move.has_foe for move in self.moves.values())
