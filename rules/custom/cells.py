"""The rows of cells in a table that a spreadsheet saved, or that someone pasted or typed."""

import csv
import io
import re
from dataclasses import dataclass

from rules.errors import MalformedError

Rows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Cells:
    rows: Rows
    """Those that hold something, with their numbers."""
    unclosed: int | None
    """The first row with a quote that is left open, and so takes in the lines below it."""


def _read(table: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(table), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise MalformedError(f"the table cannot be read: {error}.") from error


def split(table: str, delimiter: str) -> Cells:
    """A cell that goes on after its closing quote begins with speech, and keeps the quotes that csv would drop."""
    unclosed: list[int] = []

    def requoted(cell: re.Match[str]) -> str:
        if cell["inside"] is None or (cell["closed"] and not cell["rest"].strip()):
            return cell[0]
        if "\n" in cell[0].strip():
            unclosed.append(cell.start())
        elif cell["closed"]:
            return '"' + cell[0].lstrip(" ").replace('"', '""') + '"'
        return cell[0]

    rest = f"[^{delimiter}\n]"
    mended = re.sub(f' *+"(?P<inside>(?:[^"]|"")*+)(?P<closed>"?)(?P<rest>{rest}*)|{rest}+', requoted, table)
    rows = enumerate(_read(mended, delimiter), 1)
    return Cells(
        [(number, [cell.strip() for cell in row]) for number, row in rows if "".join(row).strip()],
        len(_read(table[: unclosed[0] + 1], delimiter)) if unclosed else None,
    )
