"""Names, traits, copies and texts, from a table as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.errors import MalformedError
from rules.packs import MAX_FACE_NAME, Face, Pack, Trait
from rules.text import clean_name, clean_text, plain_signs
from server.packs.uploads import File
from server.storage.library import decoded

MAX_BYTES = 10 * 10**6
_HEADINGS = {
    **dict.fromkeys(("name", "card", "card name", "title"), "name"),
    **dict.fromkeys(("other names", "other name", "aliases", "alias"), "other names"),
    **dict.fromkeys(("copies", "count", "quantity", "qty"), "copies"),
    **dict.fromkeys(("text", "description", "meaning", "prompt"), "text"),
}


def face_name(text: str) -> str:
    return clean_text(" ".join(text.split()), "A card's name", MAX_FACE_NAME)


def with_details(pack: Pack, path: File) -> Pack:
    """New faces follow in the table's order. What the table has no column for stays as it was."""
    faces, listed = {face.name.casefold(): face for face in pack.faces}, dict[str, int]()
    headings, rows = _laid_out(path)
    for number, cells in rows:
        try:
            if any(cells[len(headings) :]):
                raise MalformedError("It has more cells than there are headings. Put a text with commas in quotes.")
            row = {
                heading: cell for heading, cell in zip(headings, cells + [""] * len(headings), strict=False) if heading
            }
            if not (name := face_name(row.pop("name"))):
                raise MalformedError("The card has no name.")
            face = _described(pack.named(name) or Face(name), row)
            if (key := face.name.casefold()) in listed:
                raise MalformedError(f'"{face.name}" is in row {listed[key]} too. For several of a card, give copies.')
        except MalformedError as error:
            raise MalformedError(f"{path}, row {number}: {error}") from error
        faces[key], listed[key] = face, number
    return replace(pack, faces=tuple(faces.values()))


def edited(face: Face, row: Mapping[str, str]) -> Face:
    """`row` has a spreadsheet's headings. Its name, if it has one, is the face's new one."""
    cells = {" ".join(heading.casefold().split()): cell.strip() for heading, cell in row.items()}
    return _described(replace(face, name=face_name(cells.pop("name", face.name))), cells)


def _described(face: Face, row: dict[str, str]) -> Face:
    traits = dict(face.traits)
    for heading, cell in row.items():
        if heading == "other names":
            face = replace(face, other_names=tuple(filter(None, map(face_name, re.split("[,;|\n]", cell)))))
        elif heading == "text":
            face = replace(face, text=clean_text(cell, "A card's text"))
        elif heading == "copies":
            if not isinstance(copies := _trait(cell or "1"), int):
                raise MalformedError(f'Copies must be a whole number, not "{cell}".')
            face = replace(face, copies=copies)
        elif cell:
            traits[clean_name(heading, "A trait's name")] = _trait(cell)
        else:
            traits.pop(heading, None)
    return replace(face, traits=traits)


def _trait(cell: str) -> Trait:
    whole = re.fullmatch(r"([+-]?\d{1,9})(?:[.,]00?)?", plain_signs(cell))
    return int(whole[1]) if whole else clean_text(" ".join(cell.split()), "A trait", MAX_FACE_NAME)


def _laid_out(path: File) -> tuple[list[str], Sequence[tuple[int, list[str]]]]:
    """The headings, which may stand under a title, and the numbered rows below them."""
    text = _text(path)
    try:
        ways = [list(csv.reader(io.StringIO(text), delimiter=each, skipinitialspace=True)) for each in ",;\t"]
    except csv.Error as error:
        raise MalformedError(f"{path} cannot be read as a table: {error}.") from error
    found = []
    for way in ways:
        rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(way, 1) if "".join(row).strip()]
        for place, (_, row) in enumerate(rows[:10]):
            headings = [" ".join(cell.casefold().replace("_", " ").split()) for cell in row]
            # The first column of each kind is that, and a second, such as a title beside a name, is a trait.
            for at, heading in enumerate(headings):
                if (kind := _HEADINGS.get(heading)) and kind not in headings:
                    headings[at] = kind
            if "name" in headings:
                found.append((headings, [each for each in rows[place + 1 :] if each[1] != row]))
    if not found:
        raise MalformedError(f'{path} needs a row of headings, with one column called "name".')
    headings, rows = max(found, key=lambda table: sum(map(bool, table[0])))
    if twice := [heading for heading in headings if heading and headings.count(heading) > 1]:
        raise MalformedError(f'{path} has two columns called "{twice[0]}".')
    summed = bool(rows) and next(filter(None, rows[-1][1])).casefold().rstrip(":") in ("total", "totals", "sum")
    return headings, rows[:-1] if summed else rows


def _text(path: File) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise MalformedError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise MalformedError(f"{path} is past the limit of {MAX_BYTES // 10**6} MB for a table.")
    if content.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise MalformedError(f'{path} is not a table in plain text. In the spreadsheet, save it as "CSV UTF-8".')
    return re.sub(r"\r\n?", "\n", re.sub(r"(?m)^```\w*", "", decoded(content)))
