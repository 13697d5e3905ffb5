"""What a move's amounts come to, with the sheet, the counters, and what was typed or picked."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, NotRequired, TypedDict

from rules.custom.spec import ANY_STAT, ASK, CARDS_IN, FOE, MAX_DRAW, Amount, Counter, Move, Rules, names_in
from rules.options import defaults
from rules.state import Json

Named = Mapping[str, float | None]
_OPTIONAL = ("edge", "add", "gm_edge", "gm_add")


class SetUp(TypedDict):
    """All that a draw depends on besides its cards. A stat or a counter that is not known yet is left out."""

    move: str
    given: dict[str, int | str]
    """What was typed, picked or rolled."""
    sheet: dict[str, int | str | bool]
    counters: dict[str, int | None]
    """Also the foe's, those of others under "name:id", and how many cards lie in each pile on the table."""
    round: int
    """The round, or for cards that come one by one, the position of this one."""
    by_gm: NotRequired[bool]
    """It is the draw of one of the GM's combatants."""
    nameless: NotRequired[bool]
    """It is a character's, but nobody has said whose."""


def move_in(rules: Rules, set_up: SetUp) -> Move:
    move = rules.moves[set_up["move"]]
    return move.for_foes or move if set_up.get("by_gm") else move


def worked_out(amount: Amount, named: Named) -> float | None:
    """None if one of its numbers has no value. Dividing rounds down."""
    total: float = 0
    for name, times, over, _, parts in amount:
        value = named.get(name) if name else 1
        if parts:
            value = (max if name == "max" else min)(added_up(part, named) for part in parts)
        if value is None:
            return None
        total += value * times if over == 1 else value * abs(times) // over * (1 if times > 0 else -1)
    return total


def added_up(amount: Amount, named: Named) -> int:
    """A counter that has not begun counts as 0."""
    return int(sum(worked_out((term,), named) or 0 for term in amount))


def numbers_in(values: Mapping[str, object]) -> dict[str, int | None]:
    return {name: value for name, value in values.items() if value is None or isinstance(value, int)}


def counter_with(counter: Counter, sheet: Mapping[str, object]) -> Counter:
    """As it is for someone with this sheet."""
    limits: dict[str, Any] = {key: added_up(amount, numbers_in(sheet)) for key, amount in counter.by_sheet}
    counter = replace(counter, **limits) if limits else counter
    return replace(counter, start=counter.limited(counter.start)) if limits else counter


def usual_sheets(rules: Rules, move: Move) -> Json:
    """The drawer's, and the foe's."""
    usual = defaults(rules.sheet)
    return usual | {FOE + key: value for key, value in usual.items() if move.has_foe}


def first_counters(rules: Rules, move: Move, sheets: Json) -> dict[str, int | None]:
    """As they start, for someone with no campaign. The foe has its own."""
    found: dict[str, int | None] = {name: 0 for name in move.reads if name.startswith(CARDS_IN)}
    for whose, (name, counter) in product(("", FOE)[: 1 + move.has_foe], rules.counters.items()):
        if counter.is_own or (not whose and counter.whose == "shared"):
            stats = {option.key: sheets[whose + option.key] for option in rules.sheet}
            found[whose + name] = counter_with(counter, stats).start
    return found


def asked_for(move: Move, given: Mapping[str, int | str], named: Named) -> dict[str, int]:
    """The numbers that a move `asks` for, each within its limit."""
    found: dict[str, int] = {}
    for name, most in move.asks.items():
        found[name] = min(max(int(given.get(name, 0)), 0), max(added_up(most, {**named, **found}), 0))
    return found


def picked_stats(move: Move, given: Mapping[str, int | str]) -> list[str]:
    return [str(given[slot]) for slot, (_, term) in move.slots.items() if term.name == ANY_STAT and given.get(slot)]


def not_known(rules: Rules, move: Move, set_up: SetUp) -> set[str]:
    """The stats and counters that the move needs of a character or a foe who has yet to be named."""
    picked = picked_stats(move, set_up["given"])
    brought = [rules.skills[stat].adds for stat in picked if stat in rules.skills and len(picked) == 1]
    absent = {*move.reads, *picked, *brought} - set_up["sheet"].keys() - set_up["counters"].keys()
    has_foe = "foe" in set_up["given"] or any(name.startswith(FOE) for name in set_up["sheet"])
    own = {*rules.counters, *(option.key for option in rules.sheet)} if set_up.get("nameless") else ()
    return {name for name in absent if name in own or (name.startswith(FOE) and not has_foe)}


class Counts(NamedTuple):
    """One side's numbers. A `draw` of None takes whatever cards are given."""

    draw: int | None
    redraw: int | None
    edge: int
    add: int


@dataclass(frozen=True)
class Numbers:
    """A move's amounts as they now stand."""

    own: Counts
    gm: Counts
    against: int | None
    bust: int | None
    at_least: int | None
    at_most: int | None
    suit: str
    for_rows: tuple[tuple[str, int | None], ...]
    """Only the numbers that the move's rows name, so that characters who are alike share their odds."""

    @classmethod
    def of(cls, rules: Rules, move: Move, set_up: SetUp) -> "Numbers":
        given, picked = set_up["given"], picked_stats(move, set_up["given"])
        named = numbers_in({**set_up["sheet"], **set_up["counters"], "#position": set_up["round"]})
        named["#character"] = int(not set_up.get("by_gm"))
        named |= asked_for(move, given, named)
        skills = [rules.skills[stat] for stat in picked if stat in rules.skills]

        def stat(name: str) -> int | None:
            """A skill brings its attribute, unless another stat is picked beside it."""
            parts = [name, *(skill.adds for skill in skills if skill.adds and len(picked) == 1)]
            return sum(named[part] or 0 for part in parts) if all(part in named for part in parts) else None

        fixed = {key: tuple(term for term in terms if not term.is_open) for key, terms in move.amounts.items()}
        missing = not_known(rules, move, set_up)
        unknown = {key for key, terms in fixed.items() if not missing.isdisjoint(names_in(terms))}
        sums = {key: added_up(terms, named) for key, terms in fixed.items()}
        for slot, (key, term) in ((slot, each) for slot, each in move.slots.items() if slot not in move.asks):
            value = stat(picked_name) if isinstance(picked_name := given.get(slot), str) else picked_name
            sums[key] += added_up((term,), {term.name: value})
            # A bonus that nobody gave is none, but a count or a target that nobody gave is not known.
            if value is None and not (term.name == ASK and len(move.amounts[key]) > 1):
                unknown.add(key)
        found = {key: total for key, total in sums.items() if key in _OPTIONAL or key not in unknown}

        def counts(side: str) -> Counts:
            draw = found.get(f"{side}draw") if move.amounts.get(f"{side}draw") else None
            return Counts(
                draw=0 if move.is_cardless else None if draw is None else min(max(draw, 1), MAX_DRAW),
                redraw=found.get(f"{side}redraw"),
                edge=min(max(found.get(f"{side}edge", 0), -MAX_DRAW), MAX_DRAW),
                add=found.get(f"{side}add", 0),
            )

        own, brought = counts(""), next((skill.suit for skill in skills if skill.suit), "")
        on_sheet = any(option.key == move.suit for option in rules.sheet)
        suit = (
            given.get("suit", brought)
            if move.suit == ASK
            else set_up["sheet"].get(move.suit, move.suit * (not on_sheet))
        )
        named |= {"#edge": own.edge} | numbers_in({die.name: given.get(die.name) for die in move.row_dice})
        return cls(
            own=own,
            gm=counts("gm_"),
            against=found.get("against"),
            bust=found.get("bust"),
            at_least=found.get("at_least"),
            at_most=found.get("at_most"),
            suit=str(suit),
            for_rows=tuple((name, value) for name, value in named.items() if name in move.read_by_rows),
        )

    @cached_property
    def named(self) -> dict[str, int | None]:
        return dict(self.for_rows)

    def side(self, gm: bool) -> Counts:
        return self.gm if gm else self.own
