"""A table of prompts, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from itertools import product
from typing import Any

from rules.custom.words import SUITS, cards_named, plain
from rules.errors import MalformedError

_HEADINGS = {
    **{name: name for name in ("card", "rank", "suit", "label", "text", "tone", "ends", "position")},
    **{"cards": "card", "value": "rank", "title": "label", "name": "label", "prompt": "text", "prompts": "text"},
    **{"description": "text", "question": "text"},
}
_SUIT_HEADINGS = {word: name for name in SUITS for word in (name, name[:-1])} | dict(zip("♠♥♦♣", SUITS, strict=True))
_FILE = re.compile(r"""(?im)^([ \t]*prompts[ \t]*=[ \t]*)["']([^"'\n]+\.(?:csv|tsv|txt))["']""")
_Rows = list[tuple[int, list[str]]]


def as_toml(table: str, *, one_line: bool = False) -> str:
    """The table as a TOML string, line for line."""
    escaped = re.sub(r"\r\n?", "\n", table.lstrip("\ufeff")).removesuffix("\n").replace("\\", "\\\\")
    text = re.sub(r'"(?="")|[\x00-\x08\x0b-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", escaped) + "\n"
    return '"""' + (text.replace("\n", "\\n") if one_line else f"\n{text}") + '"""'


def with_tables_inside(source: str, read: Callable[[str], str], *, one_line: bool = False) -> str:
    """One text that holds the whole game, with each table that it names in the place of its name."""
    return _FILE.sub(lambda found: found[1] + as_toml(read(found[2]), one_line=one_line), source)


def _is_cards(cell: str) -> bool:
    try:
        return bool(cards_named(cell))
    except MalformedError:
        return False


def _is_grid(headings: list[str]) -> bool:
    return sum(plain(cell) in _SUIT_HEADINGS for cell in headings) > 1


def _laid_out(table: str) -> tuple[list[str], _Rows]:
    """The headings, and the numbered rows under them. With no headings, rows are a card and then its prompt."""
    try:
        ways = [list(csv.reader(io.StringIO(table), delimiter=each, skipinitialspace=True)) for each in "\t;,|"]
    except csv.Error as error:
        raise MalformedError(f"the table cannot be read: {error}.") from error
    for headed, rows in product((True, False), ways):
        filled = [(n, [cell.strip() for cell in row]) for n, row in enumerate(rows, 1) if "".join(row).strip()]
        for place, (_, row) in enumerate(filled[:10]):
            kinds = {_HEADINGS.get(plain(cell)) for cell in row}
            if headed and ((kinds & {"card", "rank", "suit"} and sum(map(bool, row)) > 1) or _is_grid(row)):
                return row, [(n, cells) for n, cells in filled[place + 1 :] if cells != row]
            if not headed and len(row) > 1 and row[1] and _is_cards(row[0]):
                return ["card", "text"], filled[place:]
    raise MalformedError('the table needs a row of headings such as "Card,Prompt", and then a row for each card.')


def _from_grid(headings: list[str], rows: _Rows) -> tuple[list[str], _Rows]:
    """A grid has a row for each rank and a column of prompts for each suit."""
    suits = {place: _SUIT_HEADINGS[plain(cell)] for place, cell in enumerate(headings) if plain(cell) in _SUIT_HEADINGS}
    others = [place for place in range(len(headings)) if place not in suits]
    names = [headings[place] for place in others]
    if not {"card", "rank"} & {_HEADINGS.get(plain(name)) for name in names}:
        names[:1] = ["rank"]
    padded = [(number, cells + [""] * (len(headings) - len(cells))) for number, cells in rows]
    return ["suit", "text", *("rank" if _HEADINGS.get(plain(name)) == "card" else name for name in names)], [
        (number, [suit, cells[place], *(cells[other] for other in others), *cells[len(headings) :]])
        for number, cells in padded
        for place, suit in suits.items()
        if cells[place]
    ]


def _check_headings(headings: list[str], counters: Collection[str]) -> None:
    known = [*counters, *(name.title() for name in _HEADINGS)]
    for heading in (heading for heading in headings if plain(heading) not in map(plain, known)):
        if close := get_close_matches(heading.title(), known, 1, 0.8):
            raise MalformedError(f'the column "{heading[:40]}" would be ignored. Did you mean "{close[0]}"?')
    if not {"text", "label"} & {_HEADINGS.get(plain(heading)) for heading in headings}:
        raise MalformedError(f'the table has no column "Prompt" or "Label". It has: {", ".join(headings)[:100]}.')


def prompt_rows(table: str, counters: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's number, and the row as an outcome. A column named after a counter holds +1, -1 or "set 10"."""
    headings, rows = _laid_out(table)
    headings, rows = _from_grid(headings, rows) if _is_grid(headings) else (headings, rows)
    _check_headings(headings, counters)
    names = {plain(name): name for name in counters}
    for number, cells in rows:
        if any(cells[len(headings) :]):
            raise MalformedError(f"row {number} of the table has more cells than headings. Put quotes round its text.")
        row: dict[str, Any] = {}
        for heading, cell in zip(map(plain, headings), cells, strict=False):
            if heading in names and plain(cell).strip("-"):
                if not (found := re.fullmatch(r"(=|set(?: to)?)? ?([+-]?) ?(\d{1,4})(?:[.,]0{1,2})?", plain(cell))):
                    raise MalformedError(f'in row {number} of the table, "{cell[:40]}" must be like +1, -1 or set 10.')
                row.setdefault("set" if found[1] else "change", {})[names[heading]] = int(found[2] + found[3])
            elif cell and heading not in names and (key := _HEADINGS.get(heading)):
                row[key] = f"{row[key]}\n{cell}" if key == "text" and key in row else row.get(key, cell)
        # "Card" may hold only the rank, with "Suit" beside it. A row's card and suit must both fit.
        if (rank := row.pop("rank", None)) or "suit" in row:
            row["card"] = row.get("card", rank or "any")
        if "suit" in row and _is_cards(both := f"{row['card']} {row['suit']}"):
            row["card"], _ = both.removeprefix("any "), row.pop("suit")
        if "card" not in row:
            raise MalformedError(f'row {number} of the table names no card. Write "any" for a row that takes the rest.')
        if row.keys() > {"card"}:
            yield number, row
