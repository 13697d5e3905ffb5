"""From a game file's text to its rules, with every mistake named."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from rules.cards import BLACK_JOKER, BY_CODE, JOKER_CODE, RED_JOKER
from rules.custom.prompts import MAX_TEXT
from rules.custom.reading_moves import MOVE_KEYS, check_move, check_outcomes, read_move, read_values, suit_named
from rules.custom.reading_rows import ROW_KEYS, Names, read_amount
from rules.custom.section import LARGEST, Findings, GivenUpError, Section
from rules.custom.spec import MAX_DRAW, Counter, DeckRules, Move, Rules
from rules.custom.syntax import read_toml
from rules.custom.words import JOKERS, SUITS, plain
from rules.decks import full_deck
from rules.errors import MalformedError
from rules.options import Option
from rules.text import MAX_NAME, clean_name

FORMAT = 1
MAX_MOVES, MAX_NAMES = 20, 30
_TOP_KEYS = ("format", "name", "title", "summary", "journal", "deck", "values", "sheet", "counters", "moves")
DECK_KEYS = ("cards", "without", "jokers", "packs", "each", "gm", "stack", "hand", "refill", "reshuffle", "ending")
_PLACES = {
    "at the top of the file, above the first [heading]": _TOP_KEYS[:5],
    "under [deck]": DECK_KEYS,
    "under [values]": ("suits", "wild"),
    "under a [[moves]]": MOVE_KEYS,
    "in a row of a move's outcomes or also": ROW_KEYS,
}
_RESERVED = (
    r"d\d+|ask|any|a stat|gm|everyone|total|target|margin|ratio|beats|hand|card|position|spades|hearts|diamonds|clubs"
)
_USUAL_VALUES = {code: (int(card.rank or 0),) * 2 for code, card in BY_CODE.items()} | dict.fromkeys(JOKERS, (0, 0))


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:MAX_NAME]


def tidied(source: str) -> str:
    """Without what editors and web pages add: a byte-order mark, CRLF, a code fence, and fixed spaces round keys."""
    text = re.sub(r"(?m)^```\w*$", "", re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    return re.sub(r"(?m)(?:^|[={,\[])[ \xa0]+|\xa0(?= ?[=}#]|$)", lambda found: found[0].replace("\xa0", " "), text)


def _deck(deck: Section, names: Names) -> DeckRules:
    deck.only(DECK_KEYS, _PLACES)
    if isinstance(deck.raw("jokers"), str) and not deck.raw("jokers").strip().isdecimal():
        jokers = [RED_JOKER, BLACK_JOKER] if deck.choice("jokers", "red and black") else []
    else:
        jokers = [JOKER_CODE] * deck.number("jokers", 0, 0, 4)
    chosen, without = deck.cards("cards"), deck.cards("without")
    pack = [card for card in full_deck(0) if card in chosen or not chosen] * deck.number("packs", 1, 1, 4)
    if not (cards := tuple(card for card in pack + jokers if card not in without)):
        deck.refuse("without" if without else "cards", "no card is left.")
    hand = read_amount(deck, "hand", names, names.stats)
    if any(isinstance(term, int) and abs(term) > MAX_DRAW for term in hand):
        deck.refuse("hand", f"a hand holds at most {MAX_DRAW} cards.")
    when = deck.choice("reshuffle", "when empty", "after a joker", "after each draw", "after each round", "never")
    return DeckRules(
        cards=cards,
        each=deck.get("each", bool, False),
        gm=deck.get("gm", bool, False),
        stack=tuple(deck.each("stack", deck.named)),
        hand=() if hand == (0,) else hand,
        refill=deck.get("refill", bool, True),
        reshuffle="never" if deck.has("ending") and not deck.has("reshuffle") else when.replace("round", "draw"),
        ending=deck.text("ending", MAX_TEXT),
    )


def _named(table: Section, *keys: str) -> dict[str, Section]:
    """Each name with its table. A value alone stands for the first of `keys`."""
    if len(table.values) > MAX_NAMES:
        table.fail("", f"there can be at most {MAX_NAMES}.")
    table.each_once()
    found = {}
    for key, value in table.values.items():
        with table.blaming(key):
            name = clean_name(key)
        if not name[0].isalpha() or re.fullmatch(_RESERVED, plain(name)):
            table.refuse(key, "this name has a meaning of its own, or does not begin with a letter. Choose another.")
        found[name] = table.inner(value if isinstance(value, dict) else {keys[0]: value}, key)
        found[name].only(keys)
    return found


def _stat(name: str, stat: Section) -> Option:
    if isinstance(stat.raw("default"), str) and not stat.raw("default").strip("+- ").isdecimal():
        if not (suits := stat.each("default", suit_named)):
            return Option(name, name, 0)
        return Option(name, name, suits[0], tuple((suit, suit.title()) for suit in SUITS))
    low, high = stat.number("low", None), stat.number("high", None)
    default = stat.number("default", low or 0, -LARGEST if low is None else low, LARGEST if high is None else high)
    low = min(default, 0) if low is None else low
    return Option(name, name, default, low=low, high=stat.number("high", max(default, 20), default))


def _counter(name: str, counter: Section) -> Counter:
    if isinstance(counter.raw("start"), str) and counter.raw("start")[:1].isalpha():
        counter.refuse("start", "this must be a whole number. The GM can set a character's own value in play.")
    low = counter.number("low", min(0, counter.number("start", 0), counter.number("ends_at", 0)))
    high = counter.number("high", LARGEST, low)
    start, ends_at = (counter.number(key, None, low, high) for key in ("start", "ends_at"))
    if counter.has("ending") and not counter.has("ends_at"):
        counter.refuse("ending", "this needs ends_at, the value at which the game ends.")
    if start is not None and start == ends_at:
        counter.refuse("ends_at", "the counter starts at this value, so the game would be over at once.")
    ending = counter.text("ending", MAX_TEXT, f"{name} has reached {ends_at}.")
    return Counter(start, low, high, ends_at, ending, counter.get("each", bool, False))


def _read(top: Section) -> Rules:
    if not top.has("format"):
        top.refuse("format", f"this is missing. Begin the file with format = {FORMAT}.")
    if top.number("format", 0, 1) > FORMAT:
        top.fail("format", "this game is from a newer release of Upcard. Update Upcard to play it.")
    top.only(_TOP_KEYS, _PLACES)
    if any(isinstance(value, dict | list) and plain(key) not in _TOP_KEYS for key, value in top.values.items()):
        raise GivenUpError  # Whatever stands under a wrong heading would be missed everywhere.
    if not (title := " ".join(top.text("title", MAX_NAME).split())):
        top.refuse("title", 'this is missing. Add for example title = "Our game", under format.')
    sheet = tuple(_stat(*each) for each in _named(top.table("sheet"), "default", "low", "high").items())
    named = _named(top.table("counters"), "start", "low", "high", "ends_at", "ending", "each")
    counters = {name: _counter(name, counter) for name, counter in named.items()}
    if both := {plain(option.key) for option in sheet} & set(map(plain, counters)):
        top.refuse("counters", f'"{min(both)}" is both a stat and a counter.')
    stats, suits = ([option.key for option in sheet if bool(option.choices) == is_suit] for is_suit in (False, True))
    names = Names(stats, counters, suits)
    deck = _deck(top.table("deck"), names)
    top = replace(top, jokers_alike=JOKER_CODE in deck.cards)
    table = top.table("values")
    values = read_values(table, _USUAL_VALUES, "suits", "wild")
    moves: dict[str, Move] = {}
    rules = Rules(
        name=slug(top.text("name", MAX_NAME) or title) or "game",
        title=title,
        summary=top.text("summary", 300),
        journal=top.get("journal", bool, False),
        deck=deck,
        suits=tuple(dict.fromkeys([*table.each("suits", suit_named), *SUITS])),
        wild=table.cards("wild"),
        sheet=sheet,
        counters=counters,
        moves=moves,
    )
    if isinstance(by_name := top.raw("moves"), dict) and any(isinstance(each, dict) for each in by_name.values()):
        top.fail("moves", 'begin each move with the line [[moves]], and under it put for example name = "Draw".')
    sections, sound = top.tables("moves", "move", MAX_MOVES), []
    # How keys go together is judged only where each is right by itself, or one mistake would show as several.
    is_sound_so_far = not top.mistakes
    for section in sections:
        before = top.mistakes
        section.only(MOVE_KEYS, _PLACES)
        if move := section.attempt(partial(read_move, section, names, frozenset(deck.cards), values), None):
            sound += [(section, move)] if is_sound_so_far and top.mistakes == before else []
            if top.mistakes == before and plain(move.name) in map(plain, moves):
                section.refuse("name", f'two moves are called "{move.name}". Give each a name of its own.')
            moves[move.name] = move
    if len(sound) == len(sections) and all(move.is_cardless for move in moves.values()):
        top.fail("moves", 'a game needs a move that draws cards. Add a line [[moves]], and under it name = "Draw".')
    for section, move in sound:
        before = top.mistakes
        check_move(section, move, rules)
        if top.findings and top.mistakes == before:
            check_outcomes(section, move, rules)
    return rules


@dataclass(frozen=True)
class Review:
    rules: Rules | None
    """None if there are mistakes."""
    mistakes: tuple[str, ...]
    notes: tuple[str, ...] = ()
    """What is left out of a game that plays all the same."""


@lru_cache(maxsize=64)
def review(source: str) -> Review:
    findings, rules = Findings(), None
    try:
        top = Section(read_toml(source), "", source, findings=findings)
    except MalformedError as error:
        return Review(None, (str(error),))
    with suppress(GivenUpError):
        rules = _read(top)
    return Review(None if findings.mistakes else rules, tuple(findings.mistakes.values()), tuple(findings.notes))


def read_rules(source: str, *, find_gaps: bool = True) -> Rules:
    """A campaign's own copy is read without `find_gaps`, so that it opens whatever a later, better search finds."""
    if not find_gaps:
        return _read(Section(read_toml(source), "", source))
    if not (found := review(source)).rules:
        raise MalformedError(found.mistakes[0])
    return found.rules


def with_name(source: str, name: str) -> str:
    """The text with this name written into it, unless it has one."""
    if Section(read_toml(source), "", source).has("name"):
        return source
    return re.sub(
        r"(?m)^(?=[ \t]*[^#\s])", lambda _: f"name = {json.dumps(name, ensure_ascii=False)}\n", source, count=1
    )
