"""From a game file's text to its rules."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations

from rules.cards import JOKER_CODE, RED_JOKER
from rules.custom import format_1
from rules.custom.amounts import added_up, numbers_in
from rules.custom.card_names import CardNames
from rules.custom.fitting import check_move, check_outcomes
from rules.custom.prompts import MAX_TEXT
from rules.custom.reading_amounts import Names, read_amount
from rules.custom.reading_moves import MOVE_KEYS, move_name, read_move, read_values, suit_named
from rules.custom.reading_piles import (
    HELD_KEYS,
    STOCK_KEYS,
    is_held,
    packs_of,
    pile_tables,
    read_held,
    read_packs,
    read_stock,
)
from rules.custom.reading_rows import ROW_KEYS, Parts
from rules.custom.section import LARGEST, Findings, GivenUpError, Section
from rules.custom.spec import FOE, Counter, Move, Rules, Skill, Stock, Values
from rules.custom.syntax import read_toml
from rules.custom.words import known, plain
from rules.foes import MAX_KINDS
from rules.options import Option, defaults
from rules.packs import Pack
from rules.state import Json
from rules.text import MAX_NAME, clean_name

FORMAT = 2
MAX_MOVES, MAX_STATS, MAX_COUNTERS = 30, 100, 30
_ABOUT = ("format", "name", "title", "summary", "suits_games", "journal")
TOP_KEYS = (*_ABOUT, "packs", "piles", "values", "sheet", "counters", "foes", "moves", "examples")
STAT_KEYS = ("default", "low", "high", "adds", "suit")
COUNTER_KEYS = ("start", "low", "high", "ends_at", "ending", "whose")
_PLACES = {
    "at the top of the file, above the first [heading]": _ABOUT,
    "under a deck, such as [piles.deck]": STOCK_KEYS,
    "under a hand, such as [piles.hand]": HELD_KEYS,
    "under [values]": ("suits", "wild"),
    "under a [[moves]]": MOVE_KEYS,
    "in a row of a move's outcomes or also": ROW_KEYS,
}
_RESERVED = (
    r"d\d+|ask|any|a stat|gm|everyone|total|target|margin|ratio|beats|hand|card|position|spades|hearts|diamonds|clubs"
)


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:MAX_NAME]


def tidied(source: str) -> str:
    """Without what editors and web pages add: a byte-order mark, CRLF, a code fence, and fixed spaces round keys."""
    text = re.sub(r"(?m)^```\w*$", "", re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
    return re.sub(r"(?m)(?:^|[={,\[])[ \xa0]+|\xa0(?= ?[=}#]|$)", lambda found: found[0].replace("\xa0", " "), text)


def _named(table: Section, most: int, keys: tuple[str, ...]) -> dict[str, Section]:
    """Each name with its table. A value alone stands for the first of `keys`."""
    found = {}
    for name, key in table.names(most).items():
        value = table.values[key]
        if not name[0].isalpha() or re.fullmatch(_RESERVED, plain(name)):
            table.refuse(key, "this name has a meaning of its own, or does not begin with a letter. Choose another.")
        found[name] = table.inner(value if isinstance(value, dict) else {keys[0]: value}, key)
        found[name].only(keys)
    return found


def _stat(name: str, stat: Section) -> Option:
    cards, default = stat.card_names, stat.raw("default")
    if isinstance(default, bool):
        return Option(name, name, default, high=1)
    if isinstance(default, str) and not default.strip("+- ").isdecimal():
        if not (suits := stat.each("default", lambda text: suit_named(text, cards))):
            return Option(name, name, 0)
        return Option(name, name, suits[0], tuple((suit, cards.suit_name(suit)) for suit in cards.suits))
    low, high = stat.number("low", None), stat.number("high", None)
    default = stat.number("default", low or 0, -LARGEST if low is None else low, LARGEST if high is None else high)
    low = min(default, 0) if low is None else low
    return Option(name, name, default, low=low, high=stat.number("high", max(default, 20), default))


def _skill(stat: Section, numbers: list[str]) -> Skill:
    adds = stat.each("adds", lambda text: known(text, numbers, "stat"))
    return Skill("".join(adds[:1]), "".join(stat.each("suit", lambda text: suit_named(text, stat.card_names))[:1]))


def _counter(name: str, counter: Section, usual: Mapping[str, int | None]) -> Counter:
    """`usual` has the stats of the usual sheet, by which one that depends on stats is checked."""
    whose = counter.choice("whose", "shared", "each", "everyone", "named")
    by_sheet = {}
    for key in (key for key in ("start", "high", "ends_at") if re.search(r"[^\W\d]", str(counter.raw(key) or ""))):
        if whose not in ("each", "everyone"):
            counter.refuse(key, 'this must be a whole number. Only a counter with whose = "each" can go by a stat.')
        by_sheet[key] = read_amount(counter, key, Names(usual))
        counter = counter.replacing(key, None if key == "start" else added_up(by_sheet[key], usual))
    if "ends_at" in by_sheet and "start" in by_sheet:
        counter.refuse("ends_at", "only one of start and ends_at can go by a stat.")
    low = counter.number("low", min(0, counter.number("start", 0), counter.number("ends_at", 0)))
    high = counter.number("high", LARGEST, low)
    start, ends_at = (counter.number(key, None, low, high) for key in ("start", "ends_at"))
    if counter.has("ending") and not counter.has("ends_at"):
        counter.refuse("ending", "this needs ends_at, the value at which the game ends.")
    if start is not None and start == ends_at:
        counter.refuse("ends_at", "the counter starts at this value, so the game would be over at once.")
    return Counter(
        start=added_up(by_sheet["start"], usual) if "start" in by_sheet else start,
        low=low,
        high=high,
        ends_at=ends_at,
        ending=counter.text("ending", MAX_TEXT, f"{name} has reached {ends_at}." * (whose == "shared")),
        whose=whose,
        rises=ends_at is not None and (low if start is None else start) < ends_at,
        by_sheet=tuple(by_sheet.items()),
    )


def _foes(table: Section, sheet: tuple[Option, ...]) -> dict[str, Json]:
    options, kinds = {option.key: option for option in sheet}, dict[str, Json]()
    for name, key in table.names(MAX_KINDS).items():
        kinds[name] = {}
        for written, value in (kind := table.table(key)).values.items():
            with kind.blaming(written):
                option = options[known(written, options, "stat")]
                kinds[name][option.key] = option.check(
                    suit_named(str(value), kind.card_names) if option.choices else value
                )
    return kinds


def _with_cards(top: Section, packs: Mapping[str, Pack]) -> Section:
    """Gives the file the names of its packs' cards, and of their suits."""
    used = [pack for pile in pile_tables(top).values() if not is_held(pile) for pack in packs_of(pile, packs)]
    cards, table = CardNames(list(dict.fromkeys(used))), top.table("values")
    if isinstance(table.raw("suits"), dict):
        renamed, names = table.table("suits"), {}
        for key in renamed.values:
            with renamed.blaming(key):
                names[suit_named(key, cards)] = clean_name(renamed.text(key, MAX_NAME))
        cards = CardNames(cards.packs, names)
    return replace(top, card_names=cards)


def _usual_values(cards: CardNames) -> Values:
    worths = {card: face.traits.get("value", cards.rank_of[card]) for card, face in cards.faces.items()}
    return {card: (worth, worth) if isinstance(worth, int) else (0, 0) for card, worth in worths.items()}


def _move_tables(top: Section) -> list[Section]:
    """A move that is `like` an earlier one has that one's keys, but for those that it gives itself."""
    found: list[Section] = []
    for move in top.moves(MAX_MOVES):
        earlier = {move_name(each): each for each in found}
        for name in move.each("like", partial(known, names=earlier, what="earlier move")):
            move = move.with_values({k: v for k, v in earlier[name].values.items() if not move.has(k)} | move.values)
        found.append(move)
    return found


def _stocks(
    top: Section, piles: Mapping[str, Section], packs: Mapping[str, Pack], suits: list[str]
) -> dict[str, Stock]:
    for pile in piles.values():
        pile.only(HELD_KEYS if is_held(pile) else STOCK_KEYS, _PLACES)
    stocks = {name: read_stock(name, pile, packs, suits) for name, pile in piles.items() if not is_held(pile)}
    if {JOKER_CODE, RED_JOKER} <= {card for stock in stocks.values() for card in stock.cards}:
        top.refuse("piles", 'the jokers of all decks must be alike, or all "red and black".')
    return stocks


def _read_moves(top: Section, rules: Rules, names: Names, moves: dict[str, Move]) -> None:
    """Into `moves`, which are those of the `rules`, since each is checked against the whole game."""
    values, sections = read_values(top.table("values"), _usual_values(rules.cards), "suits", "wild"), _move_tables(top)
    sound: list[tuple[Section, Move]] = []
    changed = {name: counter for name, counter in rules.counters.items() if all(name != h.counter for h in rules.hands)}
    parts = Parts(names, changed, rules.stocks, rules.held, list(map(move_name, sections)))
    # How keys go together is judged only where each is right by itself, or one mistake would show as several.
    is_sound_so_far = top.mistakes == top.mistakes_under("move ")
    for section in sections:
        section.only(MOVE_KEYS, _PLACES)
        if section.has("like") and len(sound) < sections.index(section):
            continue  # It may only repeat an earlier move's mistakes.
        if move := section.attempt(partial(read_move, section, parts, values), None):
            is_sound = not top.mistakes_under(f"{section.path},")
            sound += [(section, move)] if is_sound_so_far and is_sound else []
            if is_sound and plain(move.name) in map(plain, moves):
                section.refuse("name", f'two moves are called "{move.name}". Give each a name of its own.')
            moves[move.name] = move
    if len(sound) == len(sections) and all(move.is_cardless for move in moves.values()):
        top.fail("moves", 'a game needs a move that draws cards. Add a line [[moves]], and under it name = "Draw".')
    for section, move in sound:
        before = top.mistakes
        check_move(section, move, rules)
        if top.findings and top.mistakes == before:
            check_outcomes(section, move, rules)


def opened(source: str, findings: Findings | None = None) -> Section:
    """The whole file, in today's format."""
    top = Section(read_toml(source), "", source, findings=findings)
    if not top.has("format"):
        top.refuse("format", f"this is missing. Begin the file with format = {FORMAT}.")
    if (number := top.number("format", FORMAT, 1)) > FORMAT:
        top.fail("format", "this game is from a newer release of Upcard. Update Upcard to play it.")
    return top.with_values(format_1.translated(top)) if number == 1 else top


def read_rules(top: Section, packs: Mapping[str, Pack]) -> Rules:
    """With no findings, nothing is searched for, so that a campaign opens whatever a later, better search finds."""
    top.only(TOP_KEYS, _PLACES | {"under [piles.deck], in format 2": ["deck"]})
    if any(isinstance(value, dict) and plain(key) not in TOP_KEYS for key, value in top.values.items()):
        raise GivenUpError  # Whatever stands under a wrong heading would be missed everywhere.
    if not (title := " ".join(top.text("title", MAX_NAME).split())):
        top.refuse("title", 'this is missing. Add for example title = "Our game", under format.')
    packs = {**packs, **read_packs(top.table("packs"))}
    top = _with_cards(top, packs)
    stats = _named(top.table("sheet"), MAX_STATS, STAT_KEYS)
    sheet = tuple(_stat(*each) for each in stats.items())
    numbers, suits = ([option.key for option in sheet if bool(option.choices) == is_suit] for is_suit in (False, True))
    tables = _named(top.table("counters"), MAX_COUNTERS, COUNTER_KEYS)
    counters = {name: _counter(name, counter, numbers_in(defaults(sheet))) for name, counter in tables.items()}
    if both := set(map(plain, stats)) & set(map(plain, counters)):
        top.refuse("counters", f'"{min(both)}" is both a stat and a counter.')
    piles = pile_tables(top)
    stocks = _stocks(top, piles, packs, suits)
    top = replace(top, jokers_alike=any(JOKER_CODE in stock.faces for stock in stocks.values()))
    several = [name for name, counter in counters.items() if counter.whose == "named"]
    names = Names(numbers, [name for name in counters if name not in several], suits, several)
    held = {name: read_held(name, pile, stocks, names) for name, pile in piles.items() if is_held(pile)}
    for one, other in combinations((pile for pile in held.values() if pile.whose != "table"), 2):
        if (one.stock, one.whose) == (other.stock, other.whose):
            piles[other.name].refuse(
                "from", f'nobody can have two hands from one deck, and "{one.name}" is one already.'
            )
    counted = {pile.counter: pile for pile in held.values() if pile.whose == "each" and pile.counter}
    for name, hand in counted.items():
        counters[name] = Counter(0, 0, LARGEST, None, "", "each", rises=False, by_sheet=(("start", hand.size),))
    names = replace(names, counters=[*names.counters, *counted])
    of_foes = [*numbers, *(name for name, counter in counters.items() if counter.is_own)]
    names = replace(names, of_foes=of_foes, piles=[name for name, pile in held.items() if pile.whose == "table"])
    table, cards = top.table("values"), top.card_names
    ranked = list(cards.suit_names) or table.each("suits", lambda text: suit_named(text, cards))
    moves: dict[str, Move] = {}
    rules = Rules(
        name=slug(top.text("name", MAX_NAME) or title) or "game",
        title=title,
        summary=top.text("summary", 300),
        suits_games=tuple(top.each("suits_games", clean_name)),
        journal=top.get("journal", bool, False),
        cards=cards,
        stocks=stocks,
        held=held,
        suits=tuple(dict.fromkeys([*ranked, *cards.suits])),
        wild=table.cards("wild"),
        sheet=sheet,
        skills={name: skill for name, stat in stats.items() if (skill := _skill(stat, numbers)) != Skill()},
        counters=counters,
        foes=_foes(top.table("foes"), sheet),
        moves=moves,
    )
    _read_moves(top, rules, names, moves)
    for name in counted.keys() - {name.removeprefix(FOE) for move in moves.values() for name in move.reads}:
        del counters[name]  # A hand is counted, and its count shown, only where a move asks for it.
    return rules
