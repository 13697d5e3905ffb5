"""Reading a game file's own packs, and its piles."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import product

from rules.cards import BLACK_JOKER, JOKER_CODE, RED_JOKER
from rules.custom.card_names import Cards
from rules.custom.prompts import MAX_TEXT
from rules.custom.reading_amounts import Names, read_amount
from rules.custom.section import Section, as_key
from rules.custom.spec import CARDS_IN, MAX_DRAW, Held, Stock
from rules.custom.words import known, plain
from rules.decks import full_deck
from rules.packs import FRENCH, MAX_COPIES, MAX_FACES, Face, Pack, Trait, reverse, upright
from rules.shipped_packs import SHIPPED
from rules.text import clean_name, clean_text

MAX_PILES, MAX_PACKS = 12, 4
STOCK_KEYS = ("pack", "cards", "jokers", "copies", "whose", "stack", "reshuffle", "ending")
HELD_KEYS = ("from", "whose", "size", "limit", "refill")


def _face(pack: Section, name: str) -> Face:
    """Its text alone, or a table of that, its copies and its traits."""
    said = pack.raw(name)
    face = pack.inner(said if isinstance(said, dict) else {"text": said}, name)
    traits: dict[str, Trait] = {
        plain(key): face.number(key, 0) if type(value) is int else plain(face.text(key, 40))
        for key, value in face.values.items()
        if plain(key) not in ("text", "copies")
    }
    text, copies = face.text("text", MAX_TEXT), face.number("copies", 1, 0, MAX_COPIES)
    with pack.blaming(name):
        return Face(clean_text(" ".join(name.split()), "A card's name"), (), traits, copies, text)


def read_packs(table: Section) -> dict[str, Pack]:
    found = {}
    for title, name in table.names(MAX_PACKS).items():
        pack = table.table(name)
        if plain(name) in SHIPPED or len(pack.values) > MAX_FACES:
            table.fail(name, f"a pack needs a name that no pack of Upcard's has, and up to {MAX_FACES:,} cards.")
        pack.each_once()
        ranks, suits = range(1, pack.number("ranks", 10, 1, 30) + 1), pack.each("suits", clean_name)
        named = [_face(pack, key) for key in pack.values if plain(key) not in ("suits", "ranks")]
        suited = [
            Face(f"{rank} of {suit}", (), {"rank": rank, "suit": plain(suit)}) for suit, rank in product(suits, ranks)
        ]
        with table.blaming(name):
            found[title] = Pack(title, faces=(*suited, *named))
        if not (suited or named):
            table.fail(name, 'this has no cards. List them, as in "The Bell" = "Its text".')
    return found


def pile_tables(top: Section) -> dict[str, Section]:
    """A game that names no deck has the usual one, from which its hands may come."""
    table, piles = top.table("piles"), {}
    for name, key in table.names(MAX_PILES).items():
        if not isinstance(table.values[key], dict):
            table.fail(key, "begin each pile with a heading that has its name, such as [piles.deck].")
        piles[name] = table.table(key)
        if plain(name) in ("discards", "under", "out") or ":" in name:
            table.refuse(key, "this name has a meaning of its own. Choose another.")
    return piles if not all(map(is_held, piles.values())) else {"deck": table.inner({}, "deck")} | piles


def is_held(pile: Section) -> bool:
    return any(map(pile.has, ("from", "size", "limit", "refill"))) or plain(str(pile.raw("whose"))) in ("table", "gm")


def packs_of(pile: Section, packs: Mapping[str, Pack]) -> list[Pack]:
    named = pile.each("pack", lambda text: packs[known(text, packs, "pack")])
    if pile.has("pack") and not named:
        pile.fail("pack", "this needs the name of a pack.")  # Each card that the file names would be a mistake too.
    return list(dict.fromkeys(named)) or [FRENCH]


def _reshuffle(pile: Section) -> tuple[str, Cards]:
    when = as_key(pile.text("reshuffle", 200, "never" if pile.has("ending") else "when empty"))
    if when in ("after each draw", "after each round"):
        return "after each draw", pile.card_names.every
    if after := re.fullmatch("after (?:an? )?(.+)", when):
        return when, pile.replacing("reshuffle", after[1]).cards("reshuffle")
    usual = ("when empty", "never", "after each draw", "after a joker")
    return pile.replacing("reshuffle", when).choice("reshuffle", *usual), Cards()


def _by_suit(pile: Section, suits: Collection[str]) -> tuple[tuple[str, Cards], ...]:
    if not isinstance(pile.raw("cards"), dict):
        return ()
    if plain(str(pile.raw("whose"))) != "each":
        pile.refuse("cards", 'only a deck with whose = "each" can go by the suits on a sheet.')
    table, found = pile.table("cards"), []
    for key in table.values:
        with table.blaming(key):
            found.append((known(key, suits, "suit on the sheet"), table.cards(key)))
    return tuple(found)


def read_stock(name: str, pile: Section, packs: Mapping[str, Pack], suits: Collection[str]) -> Stock:
    if isinstance(pile.raw("jokers"), str) and not pile.raw("jokers").strip().isdecimal():
        jokers = [RED_JOKER, BLACK_JOKER] if pile.choice("jokers", "red and black") else []
    else:
        jokers = [JOKER_CODE] * pile.number("jokers", 0, 0, 4)
    own = packs_of(pile, packs)
    if jokers and FRENCH not in own:
        pile.fail("jokers", 'only the French pack has jokers. For both, write for example pack = ["tarot", "french"].')
    by_suit = _by_suit(pile, suits)
    items = list(by_suit) or pile.each("cards", lambda text: (text, pile.named(text)))
    chosen = pile.cards_among(items) if items else pile.card_names.every
    wanted, left = set(map(upright, chosen)), [cards for text, cards in items if plain(text).startswith("not ")]
    whole = [card for pack in own for card in (full_deck(0) if pack == FRENCH else pack.cards) if card in wanted]
    cards = (*whole * pile.number("copies", 1, 1, 4), *(card for card in jokers if all(card in each for each in left)))
    if not 0 < len(cards) <= MAX_FACES:
        pile.refuse("cards", f"a deck is limited to {MAX_FACES:,} cards." if cards else "no card is left.")
    when, shuffle_after = _reshuffle(pile)
    return Stock(
        name=name,
        cards=cards,
        faces=Cards(cards) | chosen.intersection(map(reverse, cards)),
        whose=pile.choice("whose", "shared", "each", "sides"),
        stack=tuple(pile.replacing("stack", part).cards("stack") for part in pile.items("stack")[:60]),
        reshuffle=when,
        shuffle_after=shuffle_after,
        ending=pile.text("ending", MAX_TEXT),
        by_suit=tuple((stat, among | Cards(jokers)) for stat, among in by_suit),
    )


def read_held(name: str, pile: Section, stocks: Mapping[str, Stock], names: Names) -> Held:
    source = pile.each("from", lambda text: known(text, stocks, "deck"))
    size = read_amount(pile, "size", replace(names, of_foes=(), piles=()))
    if any(not term.name and abs(term.times) > MAX_DRAW for term in size):
        pile.refuse("size", f"a hand holds at most {MAX_DRAW} cards.")
    if isinstance(pile.raw("refill"), str):
        refill = pile.choice("refill", "each round")
    else:
        refill = "after each draw" if pile.get("refill", bool, True) else "by hand"
    whose = pile.choice("whose", "each", "gm", "table")
    counter = f"Cards in {name}" * (whose == "each" and not names.find(f"cards in {name}"))
    held = Held(
        name=name,
        stock=next(iter(source or stocks)),
        whose=whose,
        size=size if any(term.times for term in size) else (),
        limit=pile.number("limit", None, 1, MAX_DRAW),
        refill=refill,
        counter=CARDS_IN + name if whose == "table" else counter,
    )
    for key in ("size", "limit", "refill") if held.whose == "table" else ():
        pile.refuse(key, "this is only for a hand.") if pile.has(key) else None
    return held
