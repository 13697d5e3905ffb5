"""A table of prompts, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from rules.custom.words import cards_named, plain
from rules.errors import MalformedError
from rules.text import plain_signs

_HEADINGS = {
    **{name: name for name in ("card", "rank", "suit", "label", "text", "tone", "ends")},
    **{"cards": "card", "value": "rank", "title": "label", "name": "label", "prompt": "text", "prompts": "text"},
    **{"description": "text", "question": "text"},
}
_FILE = re.compile(r"""(?im)^([ \t]*prompts[ \t]*=[ \t]*)["']([^"'\n]+\.(?:csv|tsv|txt))["']""")


def as_toml(table: str) -> str:
    """The table as a TOML string, line for line."""
    escaped = "\n".join(table.lstrip("\ufeff").splitlines()).replace("\\", "\\\\")
    return '"""\n' + re.sub(r'"(?="")|[\x00-\x08\x0b-\x1f\x7f]', lambda m: f"\\u{ord(m[0]):04x}", escaped) + '\n"""'


def with_tables_inside(source: str, read: Callable[[str], str]) -> str:
    """One text that holds the whole game, with each table that it names in the place of its name."""
    return _FILE.sub(lambda found: found[1] + as_toml(read(found[2])), source)


def _is_cards(cell: str) -> bool:
    try:
        return bool(cards_named(cell))
    except MalformedError:
        return False


def _laid_out(table: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, and the numbered rows under them. With no headings, rows are a card and then its prompt."""
    try:
        ways = [list(csv.reader(io.StringIO(table), delimiter=delimiter)) for delimiter in "\t;,"]
    except csv.Error as error:
        raise MalformedError(f"the table cannot be read: {error}.") from error
    for headed in (True, False):
        for rows in ways:
            filled = [
                (number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1) if "".join(row).strip()
            ]
            for place, (_, row) in enumerate(filled[:10]):
                if headed and {"card", "rank", "suit"} & {_HEADINGS.get(plain(cell)) for cell in row} and len(row) > 1:
                    return row, filled[place + 1 :]
                if not headed and len(row) > 1 and row[1] and _is_cards(row[0]):
                    return ["card", "text"], filled[place:]
    raise MalformedError('the table needs a row of headings such as "Card,Prompt", and then a row for each card.')


def prompt_rows(table: str, counters: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's number, and the row as an outcome. A column named after a counter holds +1, -1 or =10."""
    headings, rows = _laid_out(table)
    names = {plain(name): name for name in counters}
    if not {"text", "label"} & {_HEADINGS.get(plain(heading)) for heading in headings}:
        raise MalformedError(f'the table has no column "Prompt" or "Label". It has: {", ".join(headings)[:100]}.')
    for number, cells in rows:
        if any(cells[len(headings) :]):
            raise MalformedError(f"row {number} of the table has more cells than headings. Put quotes round its text.")
        row: dict[str, Any] = {}
        for heading, cell in zip(map(plain, headings), cells, strict=False):
            if cell and heading in names:
                if not (found := re.fullmatch(r"(=?)\s*([+-]?\d{1,4})", plain_signs(cell))):
                    raise MalformedError(f'in row {number} of the table, "{cell[:40]}" must be like +1, -1 or =10.')
                row.setdefault("set" if found[1] else "change", {})[names[heading]] = int(found[2])
            elif cell and heading in _HEADINGS:
                row[_HEADINGS[heading]] = cell
        if parts := [row.pop(key) for key in ("rank", "suit") if key in row]:
            row.setdefault("card", " ".join(parts) if "joker" not in parts[0].lower() else " ".join(parts[::-1]))
        if "card" not in row:
            raise MalformedError(f'row {number} of the table names no card. Write "any" for a row that takes the rest.')
        if row.keys() > {"card"}:
            yield number, row
