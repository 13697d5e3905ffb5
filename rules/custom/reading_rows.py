"""Reading a game file's amounts, and its rows of conditions and effects."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from rules.custom.patterns import PATTERNS, ROYAL_FLUSH
from rules.custom.poker import HANDS
from rules.custom.prompts import MAX_TEXT, prompt_rows
from rules.custom.section import Section
from rules.custom.spec import ANY_STAT, ASK, Amount, Cards, Range, Row
from rules.custom.words import plain, range_named, suggest
from rules.errors import MalformedError

MAX_ROWS, MAX_LABEL = 200, 80
_TONES = ("", "best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral")
_RANGES = ("total", "target", "margin", "ratio", "beats", "position")
_OF_THE_DRAW = ("total", "margin", "card")
_PATTERN_KEYS = {"hand": "hand", "on_suit": "on_suit"} | {name.replace(" ", "_"): name for name in PATTERNS}
ON_CARDS = ("card", "suit", "any_card", "has", *_PATTERN_KEYS, "when")
"""The conditions that can be judged before there is a total."""
ROW_KEYS = (
    *_RANGES, "success", *ON_CARDS, "gm_card", "for_each", "after",
    "label", "text", "tone", "counts_as", "change", "set", "ends", "reshuffle",
)  # fmt: skip


@dataclass(frozen=True)
class Names:
    """What a game's amounts and rows may name."""

    stats: Collection[str]
    counters: Collection[str]
    suits: Collection[str]

    @property
    def all(self) -> list[str]:
        return [*self.stats, *self.counters]


def known(text: str, names: Collection[str], what: str) -> str:
    if name := next((name for name in names if plain(name) == plain(text)), None):
        return name
    raise MalformedError(f'there is no {what} "{text[:40]}". {suggest(text, names)}')


def _why_no_term(word: str, names: Names, may_ask: bool) -> str:
    """The cause, where it is something else than a name that is spelled wrongly."""
    bare, is_die = word.lstrip("+- "), bool(re.fullmatch(r"[+-]? ?\d* ?d ?(?:\d+|%)", word))
    parts = [part.strip() for part in bare.split("-")]
    causes = {
        "this takes only numbers and stats, and no counter.": bare in map(plain, names.counters),
        f'"{bare[:40]}" is a suit on the sheet, and has no number.': bare in map(plain, names.suits),
        'dice, "ask" and "a stat" work only in a move\'s own keys, such as add. A row can then use "total".': (
            not may_ask and (is_die or bare in (ASK, ANY_STAT))
        ),
        'dice, "ask" and "a stat" can be added, but not subtracted.': (
            word[:1] == "-" and (is_die or bare in (ASK, ANY_STAT))
        ),
        'dice are like "d6" or "2d6": up to six, of 2 to 20 sides. For others, write "ask" and type the roll.': is_die,
        f'"{bare}" works only in a row\'s change or set.': bare in _OF_THE_DRAW,
        "this must be a whole number from -9999 to 9999.": re.fullmatch(r"[\d.,]+(?:e[+-]?\d+)?", bare),
        'an amount only adds and subtracts. Twice a stat is "Grit + Grit".': re.search(r"[*/×]|\d ?x\b|\bx ?\d", word),
        'put a space on each side of the minus, as in "Grit - Wounds".': (
            len(parts) > 1 and parts[-1] in map(plain, names.all)
        ),
    }
    return next((cause for cause, holds in causes.items() if holds), "")


def read_amount(
    section: Section, key: str, named: Names, names: Collection[str] | None = None, *, may_ask: bool = False
) -> Amount:
    """`names` are the words that it may use, if not just the stats and counters."""
    names = named.all if names is None else names

    def term(text: str) -> int | str:
        word = {"any": ASK}.get(plain(text), plain(text))
        if re.fullmatch(r"[+-]? ?\d{1,4}", word):
            return int(word.replace(" ", ""))
        if may_ask and (word in (ASK, ANY_STAT) or re.fullmatch(r"d(?:[2-9]|1\d|20)", word)):
            return word
        try:
            return "-" * word.startswith("-") + known(text.strip().lstrip("+-−– "), names, "stat or counter")
        except MalformedError as error:
            others = ', "ask", "a stat" or a die such as "d6"' * may_ask
            raise MalformedError(
                _why_no_term(word, named, may_ask) or f"{error} It can also be a number{others}."
            ) from None

    def added(text: str) -> list[int | str]:
        if plain(text).removeprefix("-") in map(plain, names):
            return [term(text)]
        each_die = re.sub(r"(?i)\b([1-9])(d\d+)\b", lambda dice: "+".join([dice[2]] * int(dice[1])), text[:300])
        return [term(part) for part in re.split(r"(?<=\S)\s*(?:\+|(?=[-−–](?:\s|\d)))", each_die) if part.strip()]

    terms = tuple(each for parts in section.each(key, added) for each in parts)
    if section.has(key) and not 1 <= len(terms) <= 6:
        section.refuse(key, "this takes from 1 to 6 things to add up.")
    return terms


def _hands(text: str) -> Range:
    name, _, way = plain(text).partition(" or ")

    def places(name: str) -> tuple[float, float]:
        name = name.removeprefix("a ").removeprefix("one ").replace("pairs", "pair").replace("-", " ")
        if (name := known(name, (*HANDS, "royal flush"), "poker hand")) == "royal flush":
            return ROYAL_FLUSH, ROYAL_FLUSH
        return HANDS.index(name), ROYAL_FLUSH if name == "straight flush" else HANDS.index(name)

    if way and way not in ("worse", "less", "lower", "better", "more", "higher"):
        raise MalformedError('write one hand, or "flush or better", "flush or worse" or "pair to flush".')
    ends = [place for each in name.split(" to ") for place in places(each)]
    return Range(
        -inf if way in ("worse", "less", "lower") else min(ends),
        inf if way in ("better", "more", "higher") else max(ends),
    )


def _range(section: Section, key: str) -> Range:
    if key == "on_suit" and isinstance(wanted := section.raw(key), bool):
        return Range(1) if wanted else Range(0, 0)
    ranges = section.each(key, _hands if key == "hand" else range_named)
    if len(ranges) != 1:
        section.refuse(key, 'this takes one value or range, such as "0 to 4".')
    return ranges[0] if ranges else Range()


def read_row(row: Section, names: Names, keys: Collection[str] = ROW_KEYS) -> Row:
    row.only(keys)

    def by_name(key: str, among: Collection[str], what: str) -> list[tuple[str, Section, str]]:
        table, found = row.table(key), []
        for written in table.values:
            if what == "counter" and plain(written) in map(plain, names.stats):
                table.refuse(written, "an outcome changes only counters. Make this a counter, with each = true.")
            try:
                found.append((known(written, among, what), table, written))
            except MalformedError as error:
                table.refuse(written, str(error))
        return found

    def effects(key: str) -> tuple[tuple[str, Amount], ...]:
        words = [*names.all, *_OF_THE_DRAW]
        return tuple(
            (name, read_amount(t, at, names, words)) for name, t, at in by_name(key, names.counters, "counter")
        )

    ranges = {key: _range(row, key) for key in _RANGES if row.has(key)}
    ranges |= {name: _range(table, key) for name, table, key in by_name("when", names.all, "stat or counter")}
    has = row.table("has")
    counts = [(has.cards_of_key(key), _range(has, key)) for key in has.values]
    counts += [(row.cards(key), Range(1)) for key in ("any_card", "for_each") if row.has(key)]
    named = {key: row.cards(key) for key in ("card", "suit") if row.has(key)}
    card = frozenset.intersection(*named.values()) if named else None
    if named and not card:
        row.refuse(next((key for key in named if not named[key]), "card"), "no card fits this.")
    return Row(
        ranges=ranges,
        patterns={name: _range(row, key) for key, name in _PATTERN_KEYS.items() if row.has(key)},
        after={name: _range(table, key) for name, table, key in by_name("after", names.counters, "counter")},
        card=card,
        gm_card=row.cards("gm_card") or None,
        has=tuple(counts),
        for_each=row.cards("for_each") or None,
        success=row.get("success", bool, True) if row.has("success") else None,
        label=row.text("label", MAX_LABEL),
        text=row.text("text", MAX_TEXT),
        tone=row.choice("tone", *_TONES),
        counts_as={"success": True, "failure": False}.get(row.choice("counts_as", "", "success", "failure")),
        add=read_amount(row, "add", names),
        change=effects("change"),
        set=effects("set"),
        ends="The game ends." if row.raw("ends") is True else row.text("ends", MAX_TEXT),
        reshuffle=row.get("reshuffle", bool, False),
    )


def read_until(move: Section, key: str, names: Names) -> Row | None:
    """Conditions, or for short the cards that end the draw."""
    if isinstance(move.raw(key), dict):
        return read_row(move.table(key), names, ("total", *ON_CARDS))
    return Row(card=move.cards(key)) if move.has(key) else None


def read_prompts(move: Section, names: Names) -> list[Row]:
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
            numbered = list(prompt_rows(text, names.counters, note, doubt)) if text else []
        if text and not numbered:
            move.fail("prompts", "the table has no prompt under its headings.")
        path = f"{move.path}, row {{}} of its prompts"
        sections = [replace(move, values=row, path=path.format(n), source="", start=int) for n, row in numbered]
    if len(sections) > MAX_ROWS:
        move.fail("prompts", f"there can be at most {MAX_ROWS}.")
    rows: dict[tuple[Cards | None, Range | None], Row] = {}
    for section in sections:
        row = read_row(section, names)
        if row.card and rows.setdefault((row.card, row.ranges.get("position")), row) is not row:
            section.refuse("card", f'an earlier row is for "{section.raw("card")}" too. Keep one of them.')
    return sorted(rows.values(), key=lambda row: (len(row.card or ()), not row.ranges))
