"""A table of prompts, as a spreadsheet saves it."""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import Any

from rules.custom.card_names import CardNames, Cards
from rules.custom.cells import Rows
from rules.custom.layout import HEADINGS, kind_of, read_table
from rules.custom.syntax import MAX_LENGTH, TOO_LONG
from rules.custom.words import plain
from rules.errors import MalformedError

MAX_TEXT = 2000
_FILE = re.compile(r"""(?im)^([ \t]*prompts[ \t]*=[ \t]*)["']([^"'\n]+\.(?:csv|tsv|txt))["']""")
_PRIVATE = re.compile(r"(?i)\b(?:notes?|comments?|secrets?|gm)\b")
"""Such a column is not for the TV, however long it is."""
_COUNTER = "+"
"""Sets a counter's name apart from the keys of a row."""
Written = dict[str, Any]


def as_toml(table: str, *, one_line: bool = False) -> str:
    """The table as a TOML string, line for line."""
    escaped = re.sub(r"\r\n?", "\n", table.lstrip("\ufeff")).removesuffix("\n").replace("\\", "\\\\")
    text = re.sub(r'"(?="")|[\x00-\x08\x0b-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", escaped) + "\n"
    return '"""' + (text.replace("\n", "\\n") if one_line else f"\n{text}") + '"""'


def with_tables_inside(source: str, read: Callable[[str], str], *, one_line: bool = False) -> str:
    """One text that holds the whole game, with each table that it names in the place of its name."""
    length = 0

    def table(found: re.Match[str]) -> str:
        nonlocal length
        text = as_toml(read(found[2]), one_line=one_line)
        if (length := length + len(text)) > MAX_LENGTH:
            raise MalformedError(TOO_LONG)
        return found[1] + text

    return _FILE.sub(table, source)


def _long_column(columns: dict[int, list[str]], labels: list[str]) -> int | None:
    """The one that holds more words than the labels, and far more than any other."""
    letters = {place: sum(map(str.isalpha, "".join(cells))) for place, cells in columns.items()}
    if (place := max(letters, key=letters.__getitem__, default=None)) is None:
        return None
    most = letters.pop(place)
    is_prose = not labels or any(
        len(cell.split()) > 2 or len(cell) > 20 or cell[-1] in ".?!。" for cell in columns[place]
    )
    is_longest = most > max(sum(map(str.isalpha, "".join(labels))), 2 * max(letters.values(), default=0))
    return place if is_prose and is_longest else None


def _keys(
    headings: list[str], rows: Rows, cards: CardNames, counters: Collection[str], note: Callable[[str], None]
) -> list[str | None]:
    """What each column gives a row: one of its keys, or the change of a counter. None leaves the column out."""
    names, known = {plain(name): name for name in counters}, [*counters, *map(str.title, HEADINGS)]
    own = {"second choice": "or"} | ({"upright": "text", "reversed": "reversed"} if cards.within("reversed") else {})
    own |= {word: f"{_COUNTER}{name}" for word, name in names.items()}
    keys = [own.get(plain(each)) or kind_of(each) for each in headings]
    for heading in (heading for heading, key in zip(headings, keys, strict=True) if not key):
        if close := get_close_matches(heading[:100].title(), known, 1, 0.8):
            raise MalformedError(f'the column "{heading[:40]}" would be ignored. Did you mean "{close[0]}"?')
    columns = [[cells[place] for _, cells in rows if cells[place]] for place in range(len(headings))]
    if "text" not in keys:
        free = {
            place: cells
            for place, cells in enumerate(columns)
            if cells and not keys[place] and not _PRIVATE.search(headings[place]) and max(map(len, cells)) <= MAX_TEXT
        }
        if (long := _long_column(free, columns[keys.index("label")] if "label" in keys else [])) is not None:
            keys[long] = "text"
    if "text" not in keys and not {"text", "label"} & set(map(kind_of, headings)):
        raise MalformedError(f'the table has no column "Prompt" or "Label". It has: {", ".join(headings)[:100]}.')
    for place, (heading, key) in enumerate(zip(headings, keys, strict=True)):
        if columns[place] and (not key or (key != "text" and key[0] != _COUNTER and keys.index(key) < place)):
            counter = next((name for word, name in names.items() if word in plain(heading)), None)
            advice = f' To change that counter, call it "{counter}".' if counter else ""
            note(
                f'the column "{heading[:40]}" is left out.{advice}'
                if heading
                else "a column with no heading is left out."
            )
    return keys


def _row(number: int, cells: list[str], keys: list[str | None]) -> Written:
    row: Written = {}
    for key, cell in zip(keys, cells, strict=True):
        if not (key and cell):
            continue
        if key[0] != _COUNTER:
            row[key] = f"{row[key]}\n{cell}" if key == "text" and key in row else row.get(key, cell)
        elif found := re.fullmatch(r"(=|set(?: to)?)? ?([+-]?) ?(\d{1,4})(?:[.,]0{1,2})?", plain(cell)):
            row.setdefault("set" if found[1] else "change", {})[key[1:]] = int(found[2] + found[3])
        elif plain(cell).strip("-"):
            raise MalformedError(f'in row {number} of the table, "{cell[:40]}" must be like +1, -1 or set 10.')
    return row


def _with_card(row: Written, cards: CardNames) -> Written:
    """ "Card" may hold only the rank, with "Suit" beside it. A row's card and suit must both fit."""
    row = dict(row)
    if (rank := row.pop("rank", None)) or "suit" in row:
        row["card"] = row.get("card", rank or "any")
    if "suit" in row and cards.within(both := f"{row['card']} {row['suit']}"):
        row["card"], _ = both.removeprefix("any "), row.pop("suit")
    return row


def _cards_of(row: Written, cards: CardNames) -> Cards:
    row = _with_card(row, cards)
    return cards.within(row.get("card", "")) & cards.within(row.get("suit", "any"))


def _repeats(rows: list[Written], cards: CardNames) -> bool:
    given = [(_cards_of(row, cards), row.get("position")) for row in rows if row.keys() - {"card", "rank", "suit"}]
    return len(set(given)) < len(given)


def _filled_down(rows: list[Written], key: str, cards: CardNames) -> list[Written]:
    """A lone row for "any" card keeps its empty cell, and so does one that is narrow enough without it."""
    filled, above = [], None
    is_lone = sum(_cards_of(row, cards) == cards.within("any") for row in rows) == 1
    for row in rows:
        above = row.get(key, above)
        whole = {**row, key: above} if above else row
        is_for_the_rest = is_lone and _cards_of(row, cards) == cards.within("any")
        narrows = _cards_of(whole, cards) and _cards_of(whole, cards) != _cards_of(row, cards)
        filled.append(whole if narrows and not is_for_the_rest else row)
    return filled


def _unmerged(rows: list[Written], keys: list[str | None], cards: CardNames) -> list[Written]:
    """A merged cell is saved in its first row, and empty in the rest. But an empty suit or rank also means any.

    It is merged if the rows would otherwise repeat each other. So is a suit that is written once, at the head of its
    ranks, if no card then loses its prompt.
    """
    for key in (key for key in ("suit", "rank", "card") if key in keys and any(key not in row for row in rows)):
        filled = _filled_down(rows, key, cards)
        if _repeats(filled, cards):
            continue
        suits = [cards.within(row["suit"]) for row in rows if "suit" in row]
        leads = key == "suit" and next(each for each in keys if each in ("suit", "rank", "card")) == "suit"
        stands_between = any(
            old is not new and "suit" in below for old, new, below in zip(rows, filled, rows[1:], strict=False)
        )
        heads = key == "suit" and (leads or stands_between) and len(set(suits)) == len(suits)
        covered, still = (frozenset().union(*(_cards_of(row, cards) for row in each)) for each in (rows, filled))
        if _repeats(rows, cards) or (heads and covered == still):
            return filled
    return rows


def prompt_rows(
    table: str, cards: CardNames, counters: Collection[str], note: Callable[[str], None], doubt: Callable[[str], None]
) -> Iterator[tuple[int, Written]]:
    """Each row's number, and the row as an outcome. A column named after a counter holds +1, -1 or "set 10".

    `note` is told what is left out, and `doubt` of a mistake with which the table can still be played.
    """
    headings, rows = read_table(table, cards, doubt)
    keys = _keys(headings, rows, cards, counters, note)
    written = _unmerged([_row(number, cells, keys) for number, cells in rows], keys, cards)
    for (number, _), row in zip(rows, (_with_card(row, cards) for row in written), strict=True):
        if "card" not in row:
            raise MalformedError(f'row {number} of the table names no card. Write "any" for a row that takes the rest.')
        turned, other = row.pop("reversed", None), row.pop("or", None)
        if turned:
            yield number, row | {"card": [row["card"], "not upright"], "text": turned}
        if other:
            row["choose"] = [row.pop("text", ""), other]
        if row.keys() > {"card"}:
            yield number, row
