"""Reading a game file's moves, and the values of its cards."""

import re
from dataclasses import replace
from typing import Any, get_args

from rules.custom.amounts import added_up
from rules.custom.card_names import CardNames, Cards
from rules.custom.patterns import PATTERNS
from rules.custom.reading_amounts import OF_THE_SET_UP, OWN_NUMBERS, Names, amount_named, read_amount
from rules.custom.reading_rows import (
    MAX_LABEL,
    MAX_ROWS,
    ON_CARDS,
    ROW_KEYS,
    Parts,
    read_condition,
    read_prompts,
    read_row,
)
from rules.custom.scoring import OF_THE_CARDS
from rules.custom.section import Section, Was, as_key
from rules.custom.spec import (
    ASK,
    BY_VALUE,
    EVERYONE,
    MAX_DRAW,
    WINNER,
    Amount,
    Drawing,
    Manner,
    Move,
    Range,
    Term,
    Values,
)
from rules.custom.words import known, plain, suggest
from rules.errors import MalformedError
from rules.state import GM, PLAYER
from rules.text import MAX_NAME

SCORES = (*BY_VALUE, "count", *PATTERNS, "poker")
SIDE_KEYS = ("from", "draw", "until", "again", "redraw", "edge", "keep", "add", "to")
MOVE_KEYS = (
    "name", "like", "who", "needs", "asks", "once", "place", *SIDE_KEYS, "cheat", "locked",
    "score", "values", "suit", "bonus", "bust", "against", "gm", "under", "ties", "highest",
    "outcomes", "prompts", "also",
)  # fmt: skip
_ORDER = ("draw", "edge", "redraw", "add", "against", "gm_draw", "gm_edge", "gm_redraw", "gm_add", "bust")
"""Of what a move asks for, on the pages."""
_BEFORE_A_TOTAL = (*OF_THE_SET_UP, *OF_THE_CARDS)


def _revalued(table: Section, key: str, usual: Values, *, adds: bool = False) -> Values:
    """What a key makes of each card: a number, a pair of them, or an amount of the card's `usual` value."""
    said = table.raw(key)
    if isinstance(said, str) and not said.strip("+- ").isdecimal():
        table = table.replacing(key, {"double": "value * 2", "half": "value / 2"}.get(plain(said), said))
        amount = read_amount(table, key, Names(own=["#value"]))
        new = {value: added_up(amount, {"#value": value}) for pair in usual.values() for value in pair}
        return {card: (new[low], new[high]) for card, (low, high) in usual.items()}
    both = said if isinstance(said, list) and len(said) == 2 else [said]
    numbers = [table.inner({key: each}, key).number(key, 0) for each in both]
    return {card: (low * adds + min(numbers), high * adds + max(numbers)) for card, (low, high) in usual.items()}


def read_values(table: Section, usual: Values, *other_keys: str) -> Values:
    """Where two keys name one card, the one that names fewer cards counts."""
    given = [(table.cards_of_key(key), key) for key in table.values if as_key(key) not in other_keys]
    values = dict(usual)
    for cards, key in sorted(given, key=lambda each: -len(each[0])):
        values |= _revalued(table, key, {card: values[card] for card in cards if card in values})
    return values


def suit_named(text: str, cards: CardNames, *others: str) -> str:
    """Or one of the `others`."""
    if found := next((each for each in others if plain(each) == plain(text)), None) or cards.suit(text):
        return found
    raise MalformedError(f'"{text[:40]}" is no suit. {suggest(text, [*cards.suits, *others])}')


def _taken_out(section: Section, key: str, pattern: str) -> tuple[Section, str]:
    """A key's value without the item that fits, which may also stand after a comma. And that item."""
    items, found = list[Any](), ""
    for item in section.items(key):
        if isinstance(item, str) and (fits := re.fullmatch(rf"(?is)(?:(.*),)?\s*({pattern})\s*", item)):
            items, found = items + ([fits[1]] if fits[1] else []), as_key(fits[2])
        else:
            items.append(item)
    return (section.replacing(key, items or None) if found else section), found


def _source(side: Section, parts: Parts, usual: Drawing | None) -> dict[str, Any]:
    """A pile, some cards of the first deck, or both."""
    piles = {plain(name): name for name in (*parts.stocks, *parts.held)}
    items = side.items("from")
    named = [piles[plain(item)] for item in items if isinstance(item, str) and plain(item) in piles]
    only = [item for item in items if not (isinstance(item, str) and plain(item) in piles)]
    for item in (item for item in only if isinstance(item, str) and not side.card_names.within(item)):
        advice = (
            "Add for example [piles.hand], with size = 4." if plain(item) == "hand" else suggest(item, piles.values())
        )
        side.fail(item if isinstance(item, Was) else "from", f'"{item[:40]}" names no pile and no cards. {advice}')
    held = parts.held.get(named[0]) if named else None
    if len(named) > 1:
        side.refuse("from", "this takes one pile.")
    if usual and not items:
        return {"stock": usual.stock, "from_hand": False, "table": None, "cards": usual.cards}
    stock = parts.stocks[held.stock if held else next(iter(named or parts.stocks))]
    cards = side.replacing("from", only).cards("from") & stock.faces if only else stock.faces
    if not cards:
        side.refuse(only[0] if only and isinstance(only[0], Was) else "from", "the deck has none of these cards.")
    table = held if held and held.whose == "table" else None
    return {"stock": stock, "from_hand": bool(held), "table": table, "cards": cards}


def _destinations(side: Section, parts: Parts) -> tuple[tuple[Cards, str], ...]:
    def pile(text: str) -> str:
        if plain(text) in map(plain, parts.stocks):
            raise MalformedError(
                f'"{text}" is a deck. Write "under" for its own, or make it a hand with from = "deck".'
            )
        return known(text, ("discards", "under", "out", *parts.held), "pile")

    if not isinstance(side.raw("to"), dict):
        return tuple((side.card_names.every, name) for name in side.each("to", pile)[:1])
    table = side.table("to")
    found = [(table.cards_of_key(key), name) for key in table.values for name in table.each(key, pile)[:1]]
    return tuple(sorted(found, key=lambda each: len(each[0])))


def _read_side(side: Section, parts: Parts, usual: Drawing | None = None) -> tuple[Drawing, dict[str, Amount]]:
    """The GM's side takes its deck, `keep` and `to` from the `usual` one."""
    side, manner = _taken_out(side, "draw", "|".join(filter(None, get_args(Manner))).replace(" ", "[ _-]"))
    first, *rest = side.items("draw") or [""]
    if up_to := re.fullmatch(r"(?is)\s*(?:up to|[01] to)\s+(.+)", str(first)):
        side, manner = side.replacing("draw", [up_to[1], *rest]), "may stop"
    side, on_suit = _taken_out(side, "again", "on[ _-]suit")
    side, every = _taken_out(side, "redraw", "every card")
    side, keep = _taken_out(side, "keep", r"better|(?:all|best|worst|first|last)(?:\s+[1-9]\d?)?")
    if any(not side.card_names.within(str(item)) for item in side.items("keep")):
        side.refuse("keep", 'this must be "all", "best", "worst", "first" or "last", perhaps with a number: "best 2".')
        side = side.replacing("keep", None)
    way, _, count = keep.partition(" ")
    until = read_condition(side, "until", parts, "#total", *_BEFORE_A_TOTAL)
    if len(until) > 1:
        side.refuse("until", "this takes some cards, or one row of conditions.")
    drawing = Drawing(
        **_source(side, parts, usual),
        manner=manner,  # type: ignore[arg-type]
        until=until[0] if until else None,
        again=side.cards("again"),
        again_on_suit=bool(on_suit),
        redraws_every=bool(every),
        keep=(way, int(count or 1)) if keep else usual.keep if usual else ("all", 1),
        never_dropped=tuple(side.each("keep", side.named)) if side.has("keep") or not usual else usual.never_dropped,
        to=_destinations(side, parts) if side.has("to") or not usual else usual.to,
    )
    amounts = {
        key: read_amount(side, key, _asking(parts)) for key in ("draw", "edge", "redraw", "add") if side.has(key)
    }
    numbers = [term.times for term in amounts.get("draw", ()) if not term.name]
    if any(abs(number) > MAX_DRAW for number in numbers):
        side.refuse("draw", f"at most {MAX_DRAW} cards can be drawn.")
    if numbers and len(numbers) == len(amounts["draw"]) and sum(numbers) < bool(usual):
        side.refuse("draw", "this must be at least 1.")
    return drawing, amounts


def _asking(parts: Parts) -> Names:
    return replace(parts.names, dice=True, asks=True)


def _read_score(move: Section, parts: Parts) -> tuple[str, Cards, Cards, dict[str, Amount]]:
    """The way to score, the cards that are counted, those that are taken away, and the bounds of a count."""
    ways, amounts, cards = [], dict[str, Amount](), {"count": Cards(), "minus": Cards()}

    def phrase(text: str) -> None:
        if bound := re.fullmatch(r"(?is)\s*at[ _](least|most)\s+(.+)", text):
            key = f"at_{bound[1].lower()}"
            amounts[key] = amounts.get(key, ()) + amount_named(bound[2], _asking(parts))
        elif among := re.fullmatch(r"(?is)\s*(count|minus)\s+(.+)", text):
            cards[among[1].lower()] |= move.named(among[2])
        elif as_key(text) in SCORES:
            ways.append(as_key(text))
        else:
            raise MalformedError(f'it cannot be "{text[:40]}". {suggest(text, SCORES)}')

    move.each("score", lambda text: list(map(phrase, re.split(r"(?i),\s*(?=count |minus |at )", text))))
    counts = bool(amounts or cards["count"])
    if len(ways) > 1 or (counts and ways not in ([], ["count"])):
        move.refuse("score", 'this takes one way to score. Cards to count, "at least" and "at most" need "count".')
    return next(iter(ways), "count" if counts else "sum"), cards["count"], cards["minus"], amounts


def _asks(table: Section, names: Names) -> dict[str, Amount]:
    taken = replace(names, own=OWN_NUMBERS, asks=True)
    for name in table.values:
        is_a_key = as_key(name).rstrip("0123456789") in map(
            as_key, (*MOVE_KEYS, *ROW_KEYS, *_ORDER, "foe", "choice", "d")
        )
        if taken.find(name) or is_a_key or len(table.values) > 4 or not re.fullmatch(r"[^\W\d][\w ]{0,39}", name):
            table.fail(name, "there can be up to 4, and each needs a plain name that nothing else has.")
    return {name: read_amount(table, name, names) for name in table.values}


def read_move(move: Section, parts: Parts, values: Values) -> Move:
    against = plain(move.raw("against")).removeprefix("the ") if isinstance(move.raw("against"), str) else ""
    opponent = against if against in (GM, EVERYONE) else GM * (move.has("gm") and not move.has("against"))
    asks, of_the_file = _asks(move.table("asks"), parts.names), parts
    parts = replace(parts, names=replace(parts.names, counters=[*parts.names.counters, *asks]))
    own, amounts = _read_side(move, parts)
    amounts.setdefault("draw", () if own.until or (own.manner == "may stop" and move.has("bust")) else (Term(),))
    sides, gm = {PLAYER: own}, move.table("gm")
    gm.only(SIDE_KEYS)
    if opponent == GM:
        sides[GM], theirs = _read_side(gm, parts, own)
        theirs = ({} if sides[GM].until else {"draw": (Term(ASK),)}) | theirs
        amounts |= {f"gm_{key}": terms for key, terms in theirs.items()}
    for key in (key for key in ("against", "bust") if move.has(key) and not (key == "against" and opponent)):
        amounts[key] = read_amount(move, key, _asking(parts))
    score, count, subtract, bounds = _read_score(move, parts)
    suits = move.each("suit", lambda text: suit_named(text, move.card_names, "ask", *parts.names.suits))
    if len(suits) > 1:
        move.refuse("suit", "this takes one suit.")
    table = move.table("values")
    own_values = read_values(table, values, "on suit", "off suit") if table.values else values
    place = move.replacing("place", "one") if move.raw("place") is True else move
    needs = read_condition(move, "needs", parts, "#character")
    if len(needs) > 1 or any(row.card or row.has for row in needs):
        move.refuse("needs", 'this takes one row of numbers, such as { Luck = "1 or more" }.')
    cheat = move.choice("cheat", "replace", "add") if isinstance(move.raw("cheat"), str) else ""
    locked = read_condition(move, "locked", parts, *_BEFORE_A_TOTAL)
    bonus = move.tables("bonus", "bonus", MAX_ROWS)
    read = Move(
        name=move_name(move),
        amounts={key: amounts[key] for key in _ORDER if key in amounts} | bounds,
        opponent=opponent,
        sides=sides,
        who=move.choice("who", "anyone", "in turn", "gm", WINNER),
        once=move.get("once", bool, False) or own.keep[0] == "better",
        place="none" if move.raw("place") is False else place.choice("place", "one", "each", "against", "add"),
        needs=needs[0] if needs else None,
        asks=asks,
        cheat=cheat or "replace" * move.get("cheat", bool, False),
        locked=tuple(
            replace(row, card=None, has=(*row.has, (row.card, Range(1)))) if row.card else row for row in locked
        ),
        values=own_values,
        score=score,
        count=count or move.card_names.every,
        subtract=subtract,
        suit={"ask": ASK}.get(suits[0], suits[0]) if suits else "",
        on_suit=_revalued(table, "on suit", own_values, adds=True) if table.has("on suit") else own_values,
        off_suit=_revalued(table, "off suit", own_values) if table.has("off suit") else own_values,
        bonus=tuple(read_row(row, parts, (*ON_CARDS, "for_each", "add"), _BEFORE_A_TOTAL) for row in bonus),
        under=move.get("under", bool, False),
        ties=move.choice("ties", "win", "lose", "highest card"),
        highest=move.text("highest", MAX_LABEL),
        outcomes=tuple(read_row(row, parts) for row in move.tables("outcomes", "outcome", MAX_ROWS)),
        prompts=tuple(move.attempt(lambda: read_prompts(move, parts), [])),
        also=tuple(read_row(row, parts) for row in move.tables("also", "also", MAX_ROWS)),
    )
    if opponent != EVERYONE or not gm.values:
        return read
    # The GM's combatants make the same move, with the keys that differ.
    for key, value in gm.values.items():
        move = move.replacing(key, value)
    return replace(read, for_foes=read_move(move.replacing("gm", None), of_the_file, values))


def move_name(move: Section) -> str:
    return " ".join(move.text("name", MAX_NAME).split()) or "Draw"
