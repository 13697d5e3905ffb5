"""Translates a game file of format 1 into format 2, which gives the same results.

It checks only what format 2 could not tell. Each new key remembers the old one, so that a mistake is named as written.
"""

from typing import Any

from rules.custom.reading_amounts import DRAWS
from rules.custom.reading_rows import ROW_KEYS as NEW_ROW_KEYS
from rules.custom.section import GivenUpError, Section, Was, as_key
from rules.custom.words import plain

Keys = dict[str, Any]
_ABOUT = ("format", "name", "title", "summary", "journal")
TOP_KEYS = (*_ABOUT, "deck", "values", "sheet", "counters", "moves")
DECK_KEYS = ("cards", "without", "jokers", "packs", "each", "gm", "stack", "hand", "refill", "reshuffle", "ending")
STAT_KEYS, COUNTER_KEYS = ("default", "low", "high"), ("start", "low", "high", "ends_at", "ending", "each")
MOVE_KEYS = (
    "name", "draw", "edge", "redraw", "add", "against", "gm_draw", "gm_add", "bust", "at_least", "at_most", "from",
    "pile", "one_by_one", "may_stop", "again", "until", "gm_until", "keep", "gm_keep", "may_cheat", "locked", "to",
    "stay_out", "values", "score", "count", "subtract", "suit", "on_suit", "off_suit", "bonus", "under", "ties",
    "highest", "outcomes", "prompts", "also",
)  # fmt: skip
_NUMBERS = (
    "total", "target", "margin", "ratio", "beats", "position", "success",
    "hand", "on_suit", "matches", "same_suit", "different_suits", "run",
)  # fmt: skip
ROW_KEYS = (
    *_NUMBERS, "card", "suit", "any_card", "has", "when", "gm_card", "for_each", "after",
    "label", "text", "tone", "counts_as", "change", "set", "ends", "reshuffle",
)  # fmt: skip
_PLACES = {
    "at the top of the file, above the first [heading]": _ABOUT,
    "under [deck]": DECK_KEYS,
    "under [values]": ("suits", "wild"),
    "under a [[moves]]": MOVE_KEYS,
    "in a row of a move's outcomes or also": ROW_KEYS,
}


def _same(section: Section, *keys: str) -> Keys:
    return {key: value for key, value in section.values.items() if as_key(key) in map(as_key, keys)}


def _renamed(section: Section, **old_keys: str) -> Keys:
    return {Was(new, old): section.raw(old) for new, old in old_keys.items() if section.has(old)}


def _items(section: Section, key: str, before: str = "") -> list[Any]:
    """Its values, which now stand under another key."""
    return section.each(key, lambda text: Was(before + text, key))


def _one(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _plain_braces(value: Any) -> Any:
    return value.replace("{", "{{") if isinstance(value, str) else value


def _piles(deck: Section, moves: list[Section]) -> Keys:
    deck.only(DECK_KEYS, _PLACES)
    stock = _same(deck, "jokers", "stack", "reshuffle", "ending") | _renamed(deck, copies="packs")
    if cards := _items(deck, "cards") + _items(deck, "without", "not "):
        stock[Was("cards", "without" if deck.has("without") else "cards")] = _one(cards)
    each, gm = (deck.get(key, bool, False) for key in ("each", "gm"))
    stock |= {"whose": "each" if each else "sides"} if each or gm else {}
    piles: Keys = {Was("deck", ""): stock} if stock else {}
    if deck.raw("hand") or any(plain(str(move.raw("to"))) == "hand" for move in moves):
        piles[Was("hand", "")] = {"from": "deck"} | _renamed(deck, size="hand") | _same(deck, "refill")
    return piles


def _counter(name: str, counter: Section) -> Keys:
    counter.only(COUNTER_KEYS)
    keys = _same(counter, *COUNTER_KEYS[:-1])
    if counter.get("each", bool, False):
        # In format 2, such a counter with no ending puts only its character out.
        ends = counter.has("ends_at") and not counter.has("ending")
        keys |= {"whose": "each"} | ({"ending": f"{name} has reached {counter.raw('ends_at')}."} if ends else {})
    return keys


def _row(row: Section, names: set[str], *, may_be_bust: bool = False, more: tuple[str, ...] = ()) -> Keys:
    """`names` are the game's stats and counters, which in format 2 stand beside the row's own keys."""
    row.only((*ROW_KEYS, *more))
    keys: Keys = {}
    for key, value in row.values.items():
        if as_key(key) in map(as_key, _NUMBERS):
            keys[Was(DRAWS + as_key(key), key) if as_key(key) in names else key] = value
        elif as_key(key) == "when":
            clashes = set(map(as_key, (*NEW_ROW_KEYS, "add")))
            for name, wanted in row.table(key).values.items():
                keys[Was(f"+{name}", name) if as_key(name) in clashes else name] = wanted
        elif as_key(key) in map(as_key, (*ROW_KEYS, *more)) and as_key(key) != "any card":
            keys[key] = _plain_braces(value) if as_key(key) in ("label", "text", "ends") else value
    if row.has("any_card"):
        cards, has = ", ".join(_items(row, "any_card")), row.table("has")
        counted = {Was(f"{cards}, {cards}" if has.has(cards) else cards, "any_card"): "1 or more"}
        keys = {key: value for key, value in keys.items() if as_key(key) != "has"} | {"has": has.values | counted}
    if may_be_bust:
        keys = {DRAWS * ("bust" in names) + "bust": "0 or more"} | keys
    return keys


def _rows(move: Section, names: set[str]) -> Keys:
    busts, keys = move.has("bust"), Keys()
    for key, noun in (("bonus", "bonus"), ("outcomes", "outcome"), ("also", "also")):
        rows = move.tables(key, noun, 200)
        may_be_bust, more = busts and key == "outcomes", ("add",) * (key == "bonus")
        keys |= {key: [_row(row, names, may_be_bust=may_be_bust, more=more) for row in rows]} if rows else {}
    if isinstance(prompts := move.raw("prompts"), dict):
        table = move.table("prompts")
        keys["prompts"] = {
            cards: _row(table.inner(said, cards), names) if isinstance(said, dict) else _plain_braces(said)
            for cards, said in prompts.items()
        }
    elif prompts is not None:
        keys["prompts"] = _plain_braces(prompts)
    return keys


def _move(move: Section, names: set[str], *, has_hands: bool) -> Keys:
    move.only(MOVE_KEYS, _PLACES)

    def until(key: str) -> Keys:
        found = _row(move.table(key), names) if isinstance(move.raw(key), dict) else move.raw(key)
        return {} if found is None else {Was("until", key): found}

    keys = _same(move, "name", "draw", "edge", "redraw", "again", "keep", "add", "to", "locked", "score", "values")
    keys = {as_key(key): value for key, value in keys.items()} | until("until") | _renamed(move, cheat="may_cheat")
    if not has_hands and (move.raw("may_cheat") or plain(str(move.raw("from"))) == "hand"):
        key = "may_cheat" if move.raw("may_cheat") else "from"
        move.refuse(key, "the deck deals no hands. Add for example hand = 4 under [deck].")
    elif source := ["hand"] * (move.choice("from", "deck", "hand") == "hand") + _items(move, "pile"):
        keys[Was("from", "pile" if move.has("pile") else "from")] = _one(source)
    manners = [key for key in ("one_by_one", "may_stop") if move.get(key, bool, False)]
    if len(manners) > 1:
        move.refuse("may_stop", "this cannot go with one_by_one.")
    if manners:
        keys["draw"] = _one([*_items(move, "draw"), as_key(manners[0])])
    if move.has("redraw") and move.has("edge"):
        keys["redraw"] = [*_items(move, "redraw"), "every card"]
    if move.has("stay_out"):
        usual = {"any": keys["to"]} if "to" in keys else {}
        keys["to"] = usual | {Was(", ".join(_items(move, "stay_out")), "stay_out"): "out"}
    words = {"count": "count ", "at_least": "at least ", "at_most": "at most ", "subtract": "minus "}
    if phrases := [item for key, before in words.items() for item in _items(move, key, before)]:
        keys["score"] = _one([*_items(move, "score"), *phrases])
    if of_the_suit := _renamed(move, **{"on suit": "on_suit", "off suit": "off_suit"}):
        keys[Was("values", next(iter(of_the_suit)).was)] = move.get("values", dict, {}) | of_the_suit  # type: ignore[attr-defined]
    if gm := _renamed(move, draw="gm_draw", add="gm_add", keep="gm_keep") | until("gm_until"):
        keys[Was("gm", "")] = gm
        if plain(str(move.raw("against"))).removeprefix("the ") != "gm":
            move.refuse(next(iter(gm)).was, 'this needs against = "gm".')  # type: ignore[attr-defined]
    return keys | _same(move, "suit", "bust", "against", "under", "ties", "highest") | _rows(move, names)


def translated(top: Section) -> Keys:
    top.only(TOP_KEYS, _PLACES)
    if any(isinstance(value, dict | list) and plain(key) not in TOP_KEYS for key, value in top.values.items()):
        raise GivenUpError  # Whatever stands under a wrong heading would be missed everywhere.
    sheet, table, moves = top.table("sheet"), top.table("counters"), top.moves(20)
    names = set(map(as_key, (*sheet.values, *table.values)))
    counters = {
        name: _counter(name, table.inner(value, name)) if isinstance(value, dict) else value
        for name, value in table.values.items()
    }
    piles = _piles(top.table("deck"), moves)
    parts = {Was("piles", "deck"): piles, **_same(top, "values", "sheet")}
    parts |= {"counters": counters, "moves": [_move(move, names, has_hands="hand" in piles) for move in moves]}
    return {"format": 2} | _same(top, *_ABOUT[1:]) | {key: part for key, part in parts.items() if part not in ({}, [])}
