"""A move's amounts, worked out from the sheet, the counters and what people have typed or picked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

from rules.custom.spec import ANY_STAT, ASK, MAX_DRAW, Amount, Move


class SetUp(TypedDict):
    """All that a draw depends on besides its cards."""

    move: str
    given: dict[str, int | str]
    """What was typed, picked or rolled for each of the move's slots."""
    sheet: dict[str, int | str]
    counters: dict[str, int | None]
    round: int
    """The round, or for cards that come one by one, the position of this one."""


def is_die(term: int | str) -> bool:
    return isinstance(term, str) and term[0] == "d" and term[1:].isdecimal()


def slots(move: Move) -> Iterator[tuple[str, str, int | str]]:
    """The name, key and term of each thing that a move adds up. A key's second slot is as "add2"."""
    for key, terms in move.amounts.items():
        open_terms = 0
        for term in terms:
            is_open = term in (ASK, ANY_STAT) or is_die(term)
            open_terms += is_open
            yield (f"{key}{open_terms if open_terms > 1 else ''}" if is_open else ""), key, term


def added_up(amount: Amount, named: Mapping[str, object]) -> int:
    """Of an amount that asks for nothing. A counter that has not begun counts as 0."""

    def value(name: str) -> int:
        return number if isinstance(number := named.get(name), int) else 0

    return sum(
        term if isinstance(term, int) else -value(term[1:]) if term[0] == "-" else value(term) for term in amount
    )


@dataclass(frozen=True)
class Numbers:
    """A move's amounts as they now stand. A count of None takes whatever cards are given."""

    draw: int | None
    gm_draw: int | None
    against: int | None
    redraw: int | None
    bust: int | None
    at_least: int | None
    at_most: int | None
    edge: int
    add: int
    gm_add: int
    suit: str
    for_rows: tuple[tuple[str, int | None], ...]
    """Only the stats and counters that the move's rows name, so that characters who are alike share their odds."""

    @classmethod
    def of(cls, move: Move, set_up: SetUp) -> "Numbers":
        named: dict[str, int | str | None] = {**set_up["sheet"], **set_up["counters"], "position": set_up["round"]}
        sums: dict[str, int | None] = {}
        for slot, key, term in slots(move):
            value = set_up["given"].get(slot) if slot else term
            # A bonus that nobody gave is none, but a count or a target that nobody gave is not known.
            optional = key in ("edge", "add", "gm_add") or (term == ASK and len(move.amounts[key]) > 1)
            so_far = sums.get(key, 0)
            unknown = so_far is None or (value is None and not optional)
            sums[key] = None if unknown else (so_far or 0) + added_up((value or 0,), named)

        def clipped(key: str, low: int) -> int | None:
            return None if (number := sums.get(key)) is None else min(max(number, low), MAX_DRAW)

        suit = set_up["given"].get("suit", "") if move.suit == ASK else set_up["sheet"].get(move.suit, move.suit)
        return cls(
            draw=0 if move.is_cardless else clipped("draw", 1),
            gm_draw=clipped("gm_draw", 1),
            against=sums.get("against"),
            redraw=sums.get("redraw"),
            bust=sums.get("bust"),
            at_least=sums.get("at_least"),
            at_most=sums.get("at_most"),
            edge=clipped("edge", -MAX_DRAW) or 0,
            add=sums.get("add") or 0,
            gm_add=sums.get("gm_add") or 0,
            suit=str(suit),
            for_rows=tuple(
                (name, value)
                for name, value in named.items()
                if name in move.words_in_rows and not isinstance(value, str)
            ),
        )

    @cached_property
    def named(self) -> dict[str, int | None]:
        return dict(self.for_rows)

    def wanted(self, move: Move) -> int | None:
        """How many cards the player's side takes, apart from any that are redrawn or bring another."""
        count = 1 if move.one_by_one else self.draw
        return None if count is None else count + abs(self.edge)
