"""From a game file's text to its rules, with every mistake named."""

import re
import tomllib
from collections.abc import Mapping
from math import inf

from rules.cards import BLACK_JOKER, BY_CODE, JOKER_CODE, RED_JOKER
from rules.custom.gaps import find_gap
from rules.custom.poker import HANDS
from rules.custom.prompts import prompt_rows
from rules.custom.section import LARGEST, Section
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, MAX_DRAW, Amount, Counter, DeckRules, Move, Range, Row, Rules
from rules.custom.words import JOKERS, SUITS, cards_named, plain, range_named, suggest
from rules.decks import full_deck
from rules.errors import MalformedError
from rules.options import Option
from rules.text import MAX_NAME, clean_name

FORMAT = 1
MAX_LENGTH = 200_000
MAX_MOVES, MAX_ROWS, MAX_NAMES, MAX_TEXT = 20, 200, 30, 2000
_TONES = ("", "best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral")
_AMOUNTS = ("draw", "edge", "redraw", "add", "against", "gm_draw")
_MOVE_KEYS = (
    "name", *_AMOUNTS, "from", "one_by_one", "may_stop", "keep", "may_cheat", "locked", "to", "stay_out", "score",
    "count", "suit", "off_suit", "under", "ties", "highest", "outcomes", "prompts", "also",
)  # fmt: skip
_ROW_KEYS = (
    "total", "margin", "ratio", "hand", "card", "suit", "any_card", "success", "when", "label", "text", "tone",
    "change", "set", "ends",
)  # fmt: skip


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:MAX_NAME]


def _deck(deck: Section) -> DeckRules:
    deck.only(["jokers", "without", "each", "gm", "stack", "hand", "refill", "reshuffle"])
    if isinstance(deck.raw("jokers"), str):
        jokers = [RED_JOKER, BLACK_JOKER] if deck.choice("jokers", "red and black") else []
    else:
        jokers = [JOKER_CODE] * deck.number("jokers", 0, 0, 4)
    without = deck.cards("without")
    if not (cards := tuple(card for card in full_deck(0) + jokers if card not in without)):
        deck.fail("without", "no card is left.")
    return DeckRules(
        cards,
        deck.get("each", bool, False),
        deck.get("gm", bool, False),
        tuple(deck.each("stack", cards_named)),
        deck.number("hand", 0, 0, MAX_DRAW),
        deck.get("refill", bool, True),
        deck.choice("reshuffle", "when empty", "after a joker", "after each draw", "never"),
    )


def _values(table: Section) -> dict[str, int]:
    """Where two keys name one card, the one that names fewer cards counts."""
    given = []
    for key in (key for key in table.values if plain(key) not in ("suits", "wild")):
        with table.blaming(key):
            cards = cards_named(key)
        given.append((cards, table.number(key.replace("-", " "), 0)))
    values = {code: int(card.rank or 0) for code, card in BY_CODE.items()} | dict.fromkeys(JOKERS, 0)
    for cards, value in sorted(given, key=lambda pair: -len(pair[0])):
        values |= dict.fromkeys(cards, value)
    return values


def _suit(text: str) -> str:
    suit = next((name for name in SUITS if cards_named(name) == cards_named(text)), None)
    if not suit:
        raise MalformedError(f'"{text[:40]}" is no suit. {suggest(text, SUITS)}')
    return suit


def _named(table: Section, *keys: str) -> dict[str, Section]:
    """Each name with its table. A number alone stands for the first of `keys`."""
    if len(table.values) > MAX_NAMES:
        table.fail("", f"there can be at most {MAX_NAMES}.")
    found = {}
    for key, value in table.values.items():
        with table.blaming(key):
            name = clean_name(key)
        if not name[0].isalpha() or re.fullmatch(
            r"d\d+|ask|any|a stat|gm|everyone|total|margin|ratio|hand", plain(name)
        ):
            table.fail(key, "this name has a meaning of its own, or does not begin with a letter. Choose another.")
        found[name] = table.inner(value if isinstance(value, dict) else {keys[0]: value}, key)
        found[name].only(keys)
    return found


def _stat(name: str, stat: Section) -> Option:
    default = stat.number("default", 0)
    low, high = stat.number("low", min(default, 0)), stat.number("high", max(default, 20))
    if not low <= default <= high:
        stat.fail("default", f"this must be from {low} to {high}.")
    return Option(name, name, default, low=low, high=high)


def _counter(name: str, counter: Section) -> Counter:
    start, ends_at = counter.number("start", None), counter.number("ends_at", None)
    low = counter.number("low", min(0, start or 0, ends_at or 0))
    ending = counter.text("ending", MAX_TEXT, f"{name} has reached {ends_at}.")
    return Counter(start, low, counter.number("high", LARGEST, low), ends_at, ending, counter.get("each", bool, False))


def _known(text: str, names: Mapping[str, object], what: str) -> str:
    if name := next((name for name in names if plain(name) == plain(text)), None):
        return name
    raise MalformedError(f'there is no {what} "{text[:40]}". {suggest(text, names)}')


def _amount(move: Section, key: str, names: Mapping[str, object]) -> Amount:
    def term(text: str) -> int | str:
        word = {"any": ASK}.get(plain(text), plain(text))
        if re.fullmatch(r"[+-]?\d{1,4}", word):
            return int(word)
        if word in (ASK, ANY_STAT) or re.fullmatch(r"d(?:[2-9]|1\d|20)", word):
            return word
        sign = "-" if word.startswith("-") else ""
        try:
            return sign + _known(word.removeprefix("-"), names, "stat or counter")
        except MalformedError as error:
            raise MalformedError(f'{error} It can also be a number, "ask", "a stat" or a die such as "d6".') from None

    def added(text: str) -> list[int | str]:
        each_die = re.sub(r"(?i)\b([1-9])(d\d+)\b", lambda dice: "+".join([dice[2]] * int(dice[1])), text)
        return [term(part) for part in re.split(r"(?<=\S)\s*\+", each_die)]

    sums = move.each(key, added)
    terms = tuple(each for parts in sums for each in parts)
    if len(terms) > 6:
        move.fail(key, "at most 6 things can be added up.")
    if key.endswith("draw") and any(isinstance(each, int) and abs(each) > MAX_DRAW for each in terms):
        move.fail(key, f"at most {MAX_DRAW} cards can be drawn.")
    return terms


def _hands(text: str) -> Range:
    name, _, way = plain(text).removeprefix("a ").removeprefix("one ").partition(" or ")
    place = HANDS.index(_known(name.replace("pairs", "pair"), dict.fromkeys(HANDS), "poker hand"))
    return Range(
        -inf if way in ("worse", "less", "lower") else place, inf if way in ("better", "more", "higher") else place
    )


def _row(row: Section, counters: Mapping[str, Counter]) -> Row:
    row.only(_ROW_KEYS)

    def one(table: Section, key: str) -> Range:
        ranges = table.each(key, _hands if key == "hand" else range_named)
        if len(ranges) != 1:
            table.fail(key, 'this takes one value or range, such as "0 to 4".')
        return ranges[0]

    def by_counter(key: str) -> list[tuple[str, Section, str]]:
        table, found = row.table(key), []
        for written in table.values:
            with table.blaming(written):
                found.append((_known(written, counters, "counter"), table, written.replace("-", " ")))
        return found

    ranges = {key: one(row, key) for key in ("total", "margin", "ratio", "hand") if row.raw(key) is not None}
    ranges |= {name: one(table, key) for name, table, key in by_counter("when")}
    named = [row.cards(key) for key in ("card", "suit") if row.raw(key) is not None]
    change, set_to = (tuple((name, t.number(key, 0)) for name, t, key in by_counter(way)) for way in ("change", "set"))
    return Row(
        ranges,
        frozenset.intersection(*named) if named else None,
        row.cards("any_card") or None,
        None if row.raw("success") is None else row.get("success", bool, True),
        row.text("label", 80),
        row.text("text", MAX_TEXT),
        row.choice("tone", *_TONES),
        change,
        set_to,
        "The game ends." if row.raw("ends") is True else row.text("ends", MAX_TEXT),
    )


def _prompts(move: Section, counters: Mapping[str, Counter]) -> list[Section]:
    prompts = move.raw("prompts")
    if isinstance(prompts, dict):
        table = move.table("prompts")
        rows = [table.inner({"card": key, "text": text}, key) for key, text in prompts.items()]
    elif (text := move.get("prompts", str, "")) and "\n" not in text.strip() and not re.search("[,;\t]", text):
        move.fail("prompts", f'the table "{text[:60]}" is not here. Put that CSV file beside this one, or paste it in.')
    else:
        with move.blaming("prompts"):
            numbered = list(prompt_rows(text, counters)) if text else []
        rows = [Section(row, f"{move.path}, row {number} of its prompts", "") for number, row in numbered]
    if len(rows) > MAX_ROWS:
        move.fail("prompts", f"there can be at most {MAX_ROWS}.")
    return rows


def _move(move: Section, deck: DeckRules, sheet: tuple[Option, ...], counters: Mapping[str, Counter]) -> Move:
    move.only(_MOVE_KEYS)
    names: dict[str, object] = {**{option.key: option for option in sheet}, **counters}
    against = plain(move.raw("against")) if isinstance(move.raw("against"), str) else ""
    opponent = against if against in ("gm", EVERYONE) else ""
    keys = [key for key in _AMOUNTS if move.raw(key) is not None and not (key == "against" and opponent)]
    amounts: dict[str, Amount] = {"draw": (1,), "gm_draw": (ASK,)} if opponent == "gm" else {"draw": (1,)}
    amounts |= {key: _amount(move, key, names) for key in keys}
    keep = re.fullmatch(r"(all|best|worst|first|last)(?: (\d\d?))?", plain(move.get("keep", str, "all")))
    if not keep:
        move.fail("keep", 'this must be "all", "best", "worst", "first" or "last", perhaps with a number: "best 2".')
    rows = {"outcomes": move.tables("outcomes", "outcome", MAX_ROWS), "also": move.tables("also", "also", MAX_ROWS)}
    prompts = sorted((_row(row, counters) for row in _prompts(move, counters)), key=lambda row: len(row.card or ()))
    read = Move(
        name=move.text("name", MAX_NAME) or "Draw",
        amounts=amounts,
        opponent=opponent,
        from_hand=move.choice("from", "deck", "hand") == "hand",
        one_by_one=move.get("one_by_one", bool, False),
        may_stop=move.get("may_stop", bool, False),
        keep=keep[1],
        keep_count=max(int(keep[2] or 1), 1),
        may_cheat=move.get("may_cheat", bool, False),
        locked=move.cards("locked"),
        to=move.choice("to", "discards", "under", "out", "hand"),
        stay_out=move.cards("stay_out"),
        score=move.choice(
            "score", "count" if move.raw("count") else "sum", "sum", "highest", "lowest", "count", "matches", "poker"
        ),
        count=move.cards("count") or frozenset(deck.cards),
        suit=next(iter(move.each("suit", lambda text: ASK if plain(text) == ASK else _suit(text))), ""),
        off_suit=move.number("off_suit", 0),
        under=move.get("under", bool, False),
        ties=move.choice("ties", "win", "lose", "highest card"),
        highest=move.text("highest", 80),
        outcomes=(*(_row(row, counters) for row in rows["outcomes"]), *prompts),
        also=tuple(_row(row, counters) for row in rows["also"]),
    )
    _check_move(move, read, deck, bool(sheet))
    return read


def _check_move(section: Section, move: Move, deck: DeckRules, has_sheet: bool) -> None:
    rows, compared = move.outcomes + move.also, move.opponent == "gm" or "against" in move.amounts
    used = {key for row in rows for key in row.ranges} | {"success" for row in rows if row.success is not None}
    any_stat = next((key for key, terms in move.amounts.items() if ANY_STAT in terms), "")
    no_hands, no_gm = "the deck deals no hands. Add for example hand = 4 under [deck].", 'this needs against = "gm".'
    chooses = move.may_stop or move.may_cheat or move.from_hand
    mistakes = [
        ("from", move.from_hand and not deck.hand, no_hands),
        ("may_cheat", move.may_cheat and not deck.hand, no_hands),
        ("gm_draw", "gm_draw" in move.amounts and move.opponent != "gm", no_gm),
        ("ties", move.ties == "highest card" and move.opponent != "gm", no_gm),
        ("outcomes", used & {"margin", "ratio", "success"} and not compared, "these need a target. Add against."),
        ("outcomes", "hand" in used and move.score != "poker", 'a poker hand needs score = "poker".'),
        ("one_by_one", move.one_by_one and (move.opponent or move.may_stop), "this allows no opponent or may_stop."),
        ("against", move.opponent == EVERYONE and chooses, "everyone draws from the deck, and cannot stop or cheat."),
        (any_stat, any_stat and not has_sheet, "there are no stats. Add some under [sheet]."),
    ]
    for key, is_made, problem in mistakes:
        if is_made:
            section.fail(key, problem)


def _toml(source: str) -> Section:
    if len(source) > MAX_LENGTH:
        raise MalformedError(f"A game is limited to {MAX_LENGTH:,} characters, with its prompts.")
    try:
        return Section(tomllib.loads(source), "", source)
    except (ValueError, RecursionError) as error:
        found = re.search(r"(.*) \(at line (\d+)", str(error))
        line = source.split("\n")[int(found[2]) - 1] if found else ""
        hint = 'Use straight quotes (") here.' if set(line) & set("“”„‘’") else 'Text goes in quotes: key = "text".'
        hint = "Each key can be given only once." if re.search("overwrite|twice", str(error)) else hint
        raise MalformedError(
            f"Line {found[2]}: {found[1]}. {hint}" if found else f"This is not TOML: {error}."
        ) from None


def read_rules(source: str) -> Rules:
    top = _toml(source)
    if top.raw("format") is None:
        top.fail("format", f"this is missing. Begin the file with format = {FORMAT}.")
    if top.number("format", 0, 1) > FORMAT:
        top.fail("format", "this game is from a newer release of Upcard. Update Upcard to play it.")
    top.only(["format", "name", "title", "summary", "deck", "values", "sheet", "counters", "moves"])
    if not (title := " ".join(top.text("title", MAX_NAME).split())):
        top.fail("title", 'this is missing. Add for example title = "Our game".')
    deck, values = _deck(top.table("deck")), top.table("values")
    sheet = tuple(_stat(*each) for each in _named(top.table("sheet"), "default", "low", "high").items())
    named = _named(top.table("counters"), "start", "low", "high", "ends_at", "ending", "each")
    counters = {name: _counter(name, counter) for name, counter in named.items()}
    if both := {plain(option.key) for option in sheet} & set(map(plain, counters)):
        top.fail("counters", f'"{min(both)}" is both a stat and a counter.')
    if not (sections := top.tables("moves", "move", MAX_MOVES)):
        top.fail("moves", 'a game needs a move. Add a line [[moves]], and under it for example name = "Draw".')
    moves = [_move(section, deck, sheet, counters) for section in sections]
    rules = Rules(
        slug(top.text("name", MAX_NAME) or title) or "game",
        title,
        top.text("summary", 300),
        deck,
        _values(values),
        tuple(dict.fromkeys([*values.each("suits", _suit), *SUITS])),
        values.cards("wild"),
        sheet,
        counters,
        {move.name: move for move in moves},
    )
    for section, move in zip(sections, moves, strict=True):
        if sum(plain(other.name) == plain(move.name) for other in moves) > 1:
            section.fail("name", f'two moves are called "{move.name}".')
        if gap := find_gap(rules, move):
            section.fail("prompts" if section.raw("prompts") else "outcomes", gap)
    return rules
