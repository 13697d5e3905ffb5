"""Reading a game file's moves, and the values of its cards."""

import re
from collections.abc import Mapping
from dataclasses import replace

from rules.custom.amounts import slots
from rules.custom.gaps import find_gap, find_hidden
from rules.custom.patterns import PATTERNS
from rules.custom.reading_rows import (
    MAX_LABEL,
    MAX_ROWS,
    ON_CARDS,
    Names,
    read_amount,
    read_prompts,
    read_row,
    read_until,
)
from rules.custom.section import Section
from rules.custom.spec import ANY_STAT, ASK, BY_VALUE, EVERYONE, MAX_DRAW, Amount, Cards, Move, Rules
from rules.custom.words import JOKERS, SUITS, cards_named, plain, suggest
from rules.errors import MalformedError
from rules.text import MAX_NAME

Values = Mapping[str, tuple[int, int]]
_AMOUNTS = ("draw", "edge", "redraw", "add", "against", "gm_draw", "gm_add", "bust", "at_least", "at_most")
_SCORES = (*BY_VALUE, "count", *PATTERNS, "poker")
MOVE_KEYS = (
    "name", *_AMOUNTS, "from", "pile", "one_by_one", "may_stop", "again", "until", "gm_until", "keep", "gm_keep",
    "may_cheat", "locked", "to", "stay_out", "values", "score", "count", "subtract", "suit", "on_suit", "off_suit",
    "bonus", "under", "ties", "highest", "outcomes", "prompts", "also",
)  # fmt: skip


def read_values(table: Section, usual: Values, *other_keys: str) -> Values:
    """Where two keys name one card, the one that names fewer cards counts."""
    given = []
    for key in (key for key in table.values if plain(key) not in other_keys):
        cards, value = table.cards_of_key(key), table.raw(key)
        both = value if isinstance(value, list) and len(value) == 2 else [value]
        numbers = [table.inner({key: each}, key).number(key, 0) for each in both]
        given.append((cards, (min(numbers), max(numbers))))
    values = dict(usual)
    for cards, pair in sorted(given, key=lambda each: -len(each[0])):
        values |= dict.fromkeys(cards, pair)
    return values


def suit_named(text: str, *others: str) -> str:
    """Or one of the `others`."""
    if other := next((each for each in others if plain(each) == plain(text)), None):
        return other
    try:
        return next(name for name in SUITS if cards_named(name) == cards_named(text))
    except (MalformedError, StopIteration):
        raise MalformedError(f'"{text[:40]}" is no suit. {suggest(text, [*SUITS, *others])}') from None


def _keep(move: Section, key: str, default: tuple[str, int]) -> tuple[str, int]:
    if not move.has(key):
        return default
    if not (keep := re.fullmatch(r"(all|best|worst|first|last)(?: ([1-9]\d?))?", plain(move.get(key, str, "")))):
        move.refuse(key, 'this must be "all", "best", "worst", "first" or "last", perhaps with a number: "best 2".')
        return default
    return keep[1], int(keep[2] or 1)


def _amounts(move: Section, names: Names, opponent: str) -> dict[str, Amount]:
    open_ended = move.has("until") or (move.raw("may_stop") is True and move.has("bust"))
    amounts: dict[str, Amount] = {"draw": () if open_ended else (1,)}
    amounts |= {"gm_draw": (ASK,)} if opponent == "gm" and not move.has("gm_until") else {}
    for key in (key for key in _AMOUNTS if move.has(key) and not (key == "against" and opponent)):
        amounts[key] = terms = read_amount(move, key, names, may_ask=True)
        numbers = [term for term in terms if isinstance(term, int)]
        if key.endswith("draw") and key != "redraw" and any(abs(number) > MAX_DRAW for number in numbers):
            move.refuse(key, f"at most {MAX_DRAW} cards can be drawn.")
        if key in ("draw", "gm_draw") and len(numbers) == len(terms) and sum(numbers) < (key == "gm_draw"):
            move.refuse(key, "this must be at least 1.")
    return amounts


def read_move(move: Section, names: Names, deck: Cards, values: Values) -> Move:
    against = plain(move.raw("against")).removeprefix("the ") if isinstance(move.raw("against"), str) else ""
    opponent = against if against in ("gm", EVERYONE) else ""
    keep = _keep(move, "keep", ("all", 1))
    counts = any(map(move.has, ("count", "at_least", "at_most")))
    cheat = move.choice("may_cheat", "replace", "add") if isinstance(move.raw("may_cheat"), str) else ""
    if len(suits := move.each("suit", lambda text: suit_named(text, ASK, *names.suits))) > 1:
        move.refuse("suit", "this takes one suit.")
    doubles = isinstance(move.raw("on_suit"), str) and bool(move.choice("on_suit", "double"))
    outcomes = [read_row(row, names) for row in move.tables("outcomes", "outcome", MAX_ROWS)]
    return Move(
        name=" ".join(move.text("name", MAX_NAME).split()) or "Draw",
        amounts=_amounts(move, names, opponent),
        opponent=opponent,
        from_hand=move.choice("from", "deck", "hand") == "hand",
        pile=move.cards("pile") & deck if move.has("pile") else deck,
        one_by_one=move.get("one_by_one", bool, False),
        may_stop=move.get("may_stop", bool, False),
        again=move.cards("again"),
        until=read_until(move, "until", names),
        gm_until=read_until(move, "gm_until", names),
        keep=keep,
        gm_keep=_keep(move, "gm_keep", keep),
        cheat=cheat or "replace" * move.get("may_cheat", bool, False),
        locked=move.cards("locked"),
        to=move.choice("to", "discards", "under", "out", "hand"),
        stay_out=move.cards("stay_out"),
        values=read_values(move.table("values"), values),
        score=move.choice("score", *sorted(_SCORES, key=lambda way: counts and way != "count")),
        count=move.cards("count") or deck,
        subtract=move.cards("subtract"),
        suit=suits[0] if suits else "",
        on_suit=0 if doubles else move.number("on_suit", 0),
        doubles=doubles,
        off_suit=move.number("off_suit", None),
        bonus=tuple(
            read_row(row, names, (*ON_CARDS, "for_each", "add")) for row in move.tables("bonus", "bonus", MAX_ROWS)
        ),
        under=move.get("under", bool, False),
        ties=move.choice("ties", "win", "lose", "highest card"),
        highest=move.text("highest", MAX_LABEL),
        outcomes=tuple(outcomes),
        prompts=tuple(move.attempt(lambda: read_prompts(move, names), [])),
        also=tuple(read_row(row, names) for row in move.tables("also", "also", MAX_ROWS)),
    )


def check_move(section: Section, move: Move, rules: Rules) -> None:
    """Refuse keys that contradict each other, or that would do nothing."""
    no_hands = "the deck deals no hands. Add for example hand = 4 under [deck]."
    no_gm, opposed = 'this needs against = "gm".', move.opponent == "gm"
    no_suit = 'this needs a suit. Add for example suit = "ask" to the move.'
    uses_suit = section.has("on_suit") or section.has("off_suit") or move.score == "count" or "on_suit" in move.patterns

    def refuse(keys: str, when: object, problem: str) -> None:
        for key in keys.split() if when else ():
            if section.raw(key) not in (None, False):
                section.refuse(key, problem)

    refuse("from", move.from_hand and not rules.has_hands, no_hands)
    refuse("may_cheat", not rules.has_hands, no_hands)
    refuse("gm_draw gm_add gm_keep gm_until", not opposed, no_gm)
    refuse("ties", move.ties == "highest card" and not opposed, no_gm)
    refuse("highest", not move.opponent, 'this needs against = "gm" or "everyone".')
    refuse("locked", not move.cheat, "this needs may_cheat = true.")
    refuse("on_suit off_suit", not move.suit, no_suit)
    refuse("suit", not uses_suit, 'say what the suit does, as with off_suit = 0 or on_suit = "double".')
    refuse("count at_least at_most", move.score != "count", 'this needs score = "count", or no score.')
    by_pattern = move.score in (*PATTERNS, "poker")
    refuse("subtract on_suit off_suit", by_pattern, f'this means nothing to the score "{move.score}".')
    refuse("pile", not move.pile, "the deck has none of these cards.")
    refuse("one_by_one", move.opponent, 'this cannot go with against = "gm" or "everyone".')
    refuse("may_stop until", move.one_by_one, "this cannot go with one_by_one.")
    refuse("may_stop may_cheat", move.opponent == EVERYONE, 'this cannot go with against = "everyone".')
    refuse("may_stop until again redraw edge one_by_one pile", move.from_hand, 'this cannot go with from = "hand".')
    refuse("may_cheat", move.may_stop, "this cannot go with may_stop.")
    refuse("may_cheat again", move.amounts["draw"] == (ASK,) and move.from_hand, "this needs a number for draw.")
    refuse(" ".join(set(MOVE_KEYS) - {"name", "outcomes", "also"}), move.is_cardless, "this move draws no card.")
    for _, key, term in slots(move):
        refuse(key, term == ANY_STAT and not rules.stats, "there are no stats. Add some under [sheet].")
    lists = {"outcomes": move.outcomes, "prompts": move.prompts, "also": move.also, "bonus": move.bonus}
    for key, rows in (*lists.items(), ("until", [move.until])):
        for row in filter(None, rows):
            refuse(key, row.needs_target and not move.is_compared, "a margin, ratio or success needs against.")
            refuse(key, "on_suit" in row.patterns and not move.suit, f"for on_suit, {no_suit}")
            refuse(key, "beats" in row.ranges and not opposed, f"for beats, {no_gm}")
            refuse(key, "beats" in row.ranges and move.score not in BY_VALUE, 'beats needs a score such as "sum".')
            refuse(key, row.after and key != "also", "after works only in also.")
            refuse(key, "position" in row.ranges and not move.one_by_one, "a position needs one_by_one = true.")
            refuse(key, row.counts_as is not None and key != "outcomes", "counts_as works only in outcomes.")
            refuse(key, row.gm_card and not opposed, f"for gm_card, {no_gm}")


def check_outcomes(section: Section, move: Move, rules: Rules) -> None:
    """Refuse a row that no draw reaches, and a draw that no row takes."""
    rows = section.tables("outcomes", "outcome", MAX_ROWS)
    for written, row in zip(rows, move.outcomes, strict=True):
        if row.card and row.card <= JOKERS and move.pile.isdisjoint(JOKERS):
            written.refuse("card", "no joker can be drawn. Add for example jokers = 2 under [deck].")
    if hidden := find_hidden(move.outcomes):
        rows[hidden[1]].refuse("", f"this is never reached, as outcome {hidden[0] + 1} fits first. Move it above.")
    if gap := find_gap(rules, replace(move, outcomes=move.prompts or move.outcomes)):
        section.refuse("prompts" if move.prompts else "outcomes", gap)
