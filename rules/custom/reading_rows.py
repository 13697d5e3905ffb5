"""Reading a game file's rows of conditions and effects, and its tables of prompts."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from rules.custom.card_names import Cards
from rules.custom.prompts import MAX_TEXT, prompt_rows
from rules.custom.reading_amounts import OWN_NUMBERS, Names, amount_named, read_amount, read_range, read_test
from rules.custom.scoring import OF_THE_CARDS
from rules.custom.section import GivenUpError, Section, as_key
from rules.custom.spec import ALL, BRACES, FOE, IN_WORDS, Amount, Counter, Held, Range, Row, Stock, Term
from rules.custom.words import known, plain, suggest
from rules.errors import MalformedError

MAX_ROWS, MAX_LABEL, MAX_OPTIONS = 200, 80, 8
MAX_PROMPTS = 2000
_TONES = ("", "best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral")
ON_CARDS = ("card", "suit", "has")
_EFFECTS = ("label", "text", "tone", "change", "set", "deal", "ends", "reshuffle", "then", "counts_as")
ROW_KEYS = (*ON_CARDS, "gm_card", "for_each", "after", *_EFFECTS, "choose")


@dataclass(frozen=True)
class Parts:
    """What a move may name of the rest of its file."""

    names: Names
    counters: Mapping[str, Counter]
    stocks: Mapping[str, Stock]
    held: Mapping[str, Held]
    moves: Collection[str]


def _named(table: Section, among: Collection[str], what: str, stats: Collection[str] = ()) -> list[tuple[str, str]]:
    """Each key's name, and how it is written."""
    found = []
    for written in table.values:
        if plain(written) in map(plain, stats):
            table.refuse(written, 'a row changes only counters. Make this a counter, with whose = "each".')
        try:
            found.append((known(written.replace("’", "'"), among, what), written))
        except MalformedError as error:
            table.refuse(written, str(error))
    return found


def _tests(row: Section, keys: Collection[str], names: Names) -> dict[Amount, Range]:
    """Any key that is not a row's own is a number, with the range that it must be in."""
    own, tests = set(map(as_key, keys)), dict[Amount, Range]()
    row.each_once()
    for key in (key for key in row.values if as_key(key) not in own):
        try:
            amount, wanted = read_test(row, key, names)
        except GivenUpError:
            raise
        except MalformedError as error:
            if as_key(key) in map(as_key, (*ROW_KEYS, "add")):
                row.refuse(key, "this does not work in a row of this kind.")
            elif names.find(key) or not str(error).startswith("there is no stat"):
                row.refuse(key, str(error))
            elif row.card_names.within(key):
                row.refuse(key, f'to count such cards, write for example has = {{ "{key[:40]}" = "1 or more" }}.')
            else:
                row.refuse(
                    key, f"there is no such key or number here. {suggest(key, dict.fromkeys([*keys, *names.written]))}"
                )
            continue
        if not any(term.name for term in amount):
            row.refuse(key, "this is always the same number.")
        tests[amount] = wanted
    return tests


def _fills(row: Section, names: Names) -> dict[str, Amount]:
    found: dict[str, Amount] = {}
    for key in ("label", "text", "ends"):
        for written in BRACES.findall(said) if isinstance(said := row.raw(key), str) else ():
            try:
                found |= {written: amount_named(written, names)} if written and plain(written) not in IN_WORDS else {}
            except MalformedError as error:
                row.refuse(key, f"between braces, {error} For a plain brace, write {{{{.")
    return found


def _reshuffled(row: Section, parts: Parts) -> tuple[str, ...]:
    if isinstance(row.raw("reshuffle"), bool):
        return ("",) * row.raw("reshuffle")
    piles = [*parts.stocks, *(name for name, pile in parts.held.items() if pile.whose == "table")]
    return tuple(row.each("reshuffle", lambda text: known(text, piles, "pile")))


def _next_move(row: Section, parts: Parts, names: Names) -> tuple[str, tuple[tuple[str, Amount], ...]]:
    """Its name, or a table with that and what the move asks for."""
    table, key = (row.table("then"), "move") if isinstance(row.raw("then"), dict) else (row, "then")
    moves = table.each(key, lambda text: known(text, parts.moves, "move"))
    if row.has("then") and len(moves) != 1:
        table.refuse(
            key, 'this takes the name of one move. For a choice, write choose = [{ label = "…", then = "…" }].'
        )
    asked = [slot for slot in table.values if plain(slot) != "move"] if table is not row else []
    return "".join(moves[:1]), tuple((plain(slot).replace(" ", "_"), read_amount(table, slot, names)) for slot in asked)


def _options(row: Section, parts: Parts) -> tuple[Row, ...]:
    if isinstance(listed := row.raw("choose"), list):
        row = row.replacing("choose", [{"text": each} if isinstance(each, str) else each for each in listed])
    options = row.tables("choose", "choice", MAX_OPTIONS)
    for option in options:
        option.only(_EFFECTS)
        if not (option.raw("label") or option.raw("text")):
            option.refuse("", "this needs a label or a text, for its button.")
    return tuple(read_row(option, parts, _EFFECTS) for option in options)


def read_row(row: Section, parts: Parts, keys: Collection[str] = ROW_KEYS, own: Collection[str] = OWN_NUMBERS) -> Row:
    names = parts.names.knowing(*own)
    if re.match(r"(?i)\s*(at least|at most|more than|less than) ", str(row.raw("card"))):  # That is of its value.
        row = row.with_values({("+card" if as_key(key) == "card" else key): value for key, value in row.values.items()})
    tests = _tests(row, keys, names)
    row = row.with_values({key: value for key, value in row.values.items() if as_key(key) in map(as_key, keys)})
    patterns = {name: tests.pop((Term(name),)) for name in OF_THE_CARDS if (Term(name),) in tests}

    def effects(key: str, among: Collection[str], what: str) -> tuple[tuple[str, Amount], ...]:
        table = row.table(key)
        return tuple((name, read_amount(table, at, names)) for name, at in _named(table, among, what, names.stats))

    others = (whose + name for name, counter in parts.counters.items() if counter.is_own for whose in (FOE, ALL))
    counters, has, after = [*parts.counters, *others], row.table("has"), row.table("after")
    counts = [(has.cards_of_key(key), read_range(has, key)) for key in has.values]
    counts += [(row.cards("for_each"), Range(1))] if row.has("for_each") else []
    named = {key: row.cards(key) for key in ("card", "suit") if row.has(key)}
    card = Cards.intersection(*named.values()) if named else None
    if named and not card:
        row.refuse(next((key for key in named if not named[key]), "card"), "no card fits this.")
    then, hands_on = _next_move(row, parts, names)
    return Row(
        ranges=tests,
        patterns=patterns,
        after=_tests(after, (), names),
        card=card,
        gm_card=row.cards("gm_card") or None,
        has=tuple(counts),
        for_each=row.cards("for_each") or None,
        label=row.text("label", 2 * MAX_LABEL if "{" in str(row.raw("label")) else MAX_LABEL),
        text=row.text("text", 2 * MAX_TEXT if "{" in str(row.raw("text")) else MAX_TEXT),
        fills=_fills(row, names),
        tone=row.choice("tone", *_TONES),
        counts_as={"success": True, "failure": False}.get(row.choice("counts_as", "", "success", "failure")),
        add=read_amount(row, "add", names),
        change=effects("change", counters, "counter"),
        set=effects("set", counters, "counter"),
        deal=effects(
            "deal", ["discards", *(name for name, pile in parts.held.items() if pile.whose != "table")], "pile"
        ),
        ends="The game ends." if row.raw("ends") is True else row.text("ends", MAX_TEXT),
        reshuffle=_reshuffled(row, parts),
        then=then,
        hands_on=hands_on,
        choose=_options(row, parts),
    )


def read_condition(section: Section, key: str, parts: Parts, *own: str) -> list[Row]:
    """Rows with no effects, or for short the cards that they are about."""
    items = section.items(key)
    rows = [read_row(section.inner(item, key), parts, ON_CARDS, own) for item in items if isinstance(item, dict)]
    if named := [item for item in items if not isinstance(item, dict)]:
        rows.append(Row(card=section.replacing(key, named).cards(key)))
    return rows


def read_prompts(move: Section, parts: Parts) -> list[Row]:
    """The row that names the fewest cards comes first."""
    prompts = move.raw("prompts")
    if isinstance(prompts, dict):
        table = move.table("prompts")
        sections = [
            table.inner({"card": key, **(said if isinstance(said, dict) else {"text": said})}, key)
            for key, said in prompts.items()
        ]
    elif (text := move.get("prompts", str, "")) and "\n" not in text and not any(sign in text for sign in ",;\t"):
        move.fail("prompts", f'the table "{text[:60]}" is not here. Put that CSV file beside this one, or paste it in.')
    else:
        note, doubt = partial(move.note, "prompts"), partial(move.doubt, "prompts")
        with move.blaming("prompts"):
            numbered = list(prompt_rows(text, move.card_names, parts.counters, note, doubt)) if text else []
        if text and not numbered:
            move.fail("prompts", "the table has no prompt under its headings.")
        path = f"{move.path}, row {{}} of its prompts"
        sections = [replace(move, values=row, path=path.format(n), source="", start=int) for n, row in numbered]
    if len(sections) > (most := max(MAX_ROWS, min(len(move.card_names.every), MAX_PROMPTS))):
        move.fail("prompts", f"there can be at most {most}.")
    rows: dict[object, Row] = {}
    for section in sections:
        row = read_row(section, parts)
        position = row.ranges.get((Term("#position"),))
        if row.card and rows.setdefault((row.card, position), row) is not row:
            section.refuse("card", f'an earlier row is for "{section.raw("card")}" too. Keep one of them.')
    return sorted(rows.values(), key=lambda row: (len(row.card or ()), row.tested <= {"#success"}))
