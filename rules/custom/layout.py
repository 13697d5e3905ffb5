"""Finds the headings and the rows in a table of prompts, however it is laid out."""

from collections.abc import Callable
from itertools import islice, product

from rules.custom.card_names import CardNames
from rules.custom.cells import Rows, split
from rules.custom.words import plain
from rules.errors import MalformedError

MAX_COLUMNS, MAX_LINES = 200, 2000
_MOST_ABOVE = 10
"""The headings are among this many rows at the top."""
HEADINGS = {
    **{name: name for name in ("card", "rank", "suit", "label", "text", "tone", "ends", "position")},
    **{"cards": "card", "value": "rank", "title": "label", "name": "label", "prompt": "text", "prompts": "text"},
    **{"description": "text", "question": "text"},
}
_NEEDS_HEADINGS = 'Above its rows, name the columns in English: "Card" (or "Rank" and "Suit"), "Label" and "Prompt".'
_UNCLOSED = 'row {} of the table opens a quote (") and does not close it, so it would take in the rows below.'


def _suit(cell: str, cards: CardNames) -> str | None:
    """A single letter is no heading."""
    return cards.suit(cell) if 0 < len(cell) < 40 and not (len(cell.strip()) == 1 and cell.strip().isalpha()) else None


def kind_of(heading: str) -> str | None:
    return HEADINGS.get(plain(heading))


def _is_grid(headings: list[str], cards: CardNames) -> bool:
    return sum(bool(_suit(cell, cards)) for cell in headings[:MAX_COLUMNS]) > 1


def _may_be_headings(row: list[str], cards: CardNames) -> bool:
    return (len(row) > 1 and not {"card", "rank", "suit"}.isdisjoint(map(kind_of, row))) or _is_grid(row, cards)


def _is_surely_headings(row: list[str], cards: CardNames) -> bool:
    """No row of prompts could be taken for these."""
    has_every_suit = len({_suit(cell, cards) for cell in row} - {None}) == max(len(cards.suits), 2)
    others = [cell for cell in row if not (has_every_suit and _suit(cell, cards))]
    is_known = has_every_suit or sum(bool(kind_of(cell)) for cell in row) > 1 or bool(kind_of(row[0]))
    return is_known and _may_be_headings(row, cards) and not any(map(cards.within, others))


def _filled(row: list[str]) -> list[str]:
    return list(filter(None, row))[: MAX_COLUMNS + 1]


def _headed(rows: Rows, cards: CardNames) -> tuple[list[str], Rows] | None:
    """A title such as "Cards, and what they mean" looks like headings too, until the true ones follow it."""
    top = [_filled(row) for _, row in rows[:_MOST_ABOVE]]
    if (first := next((place for place, row in enumerate(top) if _may_be_headings(row, cards)), None)) is None:
        return None
    if not any(
        any(map(cards.within, row)) and not _is_surely_headings(row, cards) for row in top[first + 1 : first + 2]
    ):
        later = (place for place in range(first + 1, len(top)) if top[place] != top[first])
        first = next((place for place in later if _is_surely_headings(top[place], cards)), first)
    headings = rows[first][1]
    return headings, [(number, cells) for number, cells in rows[first + 1 :] if cells != headings]


def _unheaded(rows: Rows, cards: CardNames) -> tuple[list[str], Rows] | None:
    """With no headings that Upcard knows, rows are a card and then its prompt."""
    for place, (_, row) in enumerate(rows[:_MOST_ABOVE]):
        if len(row) > 1 and row[1] and cards.within(row[0]):
            if not any(any(cells[2:]) for _, cells in rows[place:]):
                return ["card", "text"], rows[place:]
            if place and len(above := _filled(rows[place - 1][1])) > 2:
                raise MalformedError(f'Upcard does not know the headings "{", ".join(above)[:100]}". {_NEEDS_HEADINGS}')
            number = next(number for number, cells in rows[place:] if any(cells[2:]))
            raise MalformedError(
                f"row {number} of the table has more than a card and its prompt. "
                f"If that is one text, put quotes round it. {_NEEDS_HEADINGS}"
            )
    return None


def _laid_out(table: str, cards: CardNames) -> tuple[list[str], Rows, int | None]:
    """The headings, the numbered rows under them, and any row whose quote is not closed."""
    if not table.strip():
        raise MalformedError("the table is empty.")
    ways = [split(table, delimiter) for delimiter in "\t;,|"]
    for find, way in product((_headed, _unheaded), ways):
        # With the wrong delimiter a title may still split, but the rows under it do not.
        if (found := find(way.rows, cards)) and not (found[1] and all(len(cells) == 1 for _, cells in found[1])):
            return *found, way.unclosed
    if unclosed := next((way.unclosed for way in ways if way.unclosed), None):
        raise MalformedError(_UNCLOSED.format(unclosed))
    raise MalformedError(f"the table has no headings that Upcard knows. {_NEEDS_HEADINGS}")


def _squared(headings: list[str], rows: Rows) -> tuple[list[str], Rows]:
    """Each row as long as the headings, without the empty columns that a spreadsheet may add."""
    if len(rows) > MAX_LINES or any(any(cells[MAX_COLUMNS:]) for _, cells in [(0, headings), *rows]):
        raise MalformedError(f"a table is limited to {MAX_COLUMNS} columns and {MAX_LINES:,} rows.")
    headings = headings[:MAX_COLUMNS]
    if long := next((number for number, cells in rows if any(cells[len(headings) :])), None):
        raise MalformedError(f"row {long} of the table has more cells than headings. Put quotes round its text.")
    return headings, [(number, (cells + [""] * len(headings))[: len(headings)]) for number, cells in rows]


def _from_grid(headings: list[str], rows: Rows, cards: CardNames) -> tuple[list[str], Rows]:
    """A grid has a row for each rank and a column of prompts for each suit."""
    suits = {place: suit for place, cell in enumerate(headings) if (suit := _suit(cell, cards))}
    others = [place for place in range(len(headings)) if place not in suits]
    names = [headings[place] for place in others]
    if not {"card", "rank"} & set(map(kind_of, names)):
        names[:1] = ["rank"]
    names = ["suit", "text", *("rank" if kind_of(name) == "card" else name for name in names)]
    each = (
        (number, [suit, cells[place], *(cells[other] for other in others)])
        for number, cells in rows
        for place, suit in suits.items()
        if cells[place]
    )
    return _squared(names, list(islice(each, MAX_LINES + 1)))


def read_table(table: str, cards: CardNames, doubt: Callable[[str], None]) -> tuple[list[str], Rows]:
    """The headings, and the numbered rows under them, each with one prompt."""
    headings, rows, unclosed = _laid_out(table, cards)
    if unclosed:
        doubt(_UNCLOSED.format(unclosed))
    headings, rows = _squared(headings, rows)
    headings, rows = _from_grid(headings, rows, cards) if _is_grid(headings, cards) else (headings, rows)
    return headings, rows
