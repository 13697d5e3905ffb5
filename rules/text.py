"""Checks on names, notes and numbers that people type."""

import re
import unicodedata
from collections.abc import Iterable

from rules.errors import MalformedError

MAX_NAME = 40
MAX_NOTE = 10_000
MAX_NAMED_NUMBERS = 40
# A terminal's colour code goes whole, since without its first character the rest would show.
_CONTROL = re.compile(r"\x1b\[[0-9;:?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def clean_text(text: str, what: str, limit: int = MAX_NOTE) -> str:
    if len(text) > limit:
        raise MalformedError(f"{what} is limited to {limit:,} characters.")
    return _CONTROL.sub("", unicodedata.normalize("NFC", text)).strip()


def clean_name(text: str, what: str = "A name") -> str:
    name = clean_text(" ".join(text.split()), what, MAX_NAME)
    if not name:
        raise MalformedError(f"{what} cannot be empty.")
    return name


def plain_signs(text: str) -> str:
    """Digits and signs as ASCII, whichever keyboard typed them."""
    return re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text))


def within(number: int, low: int, high: int, what: str) -> int:
    if not low <= number <= high:
        raise MalformedError(f"{what} must be from {low} to {high}, not {number}.")
    return number


def one_of(text: str, names: Iterable[str], what: str) -> str:
    """The name that `text` spells, in any letter case."""
    known = {name.casefold(): name for name in names}
    if (key := " ".join(text.split()).casefold()) not in known:
        raise MalformedError(f'"{text[:MAX_NAME]}" is not {what}. Choose from: {", ".join(known.values()) or "none"}.')
    return known[key]


def parse_named_numbers(text: str, low: int, high: int) -> dict[str, int]:
    """`Climbing 2, Sword: +3` as a dictionary."""
    found: dict[str, int] = {}
    for part in filter(str.strip, re.split(r"[,;\n]", plain_signs(clean_text(text, "The list", 2000)))):
        match = re.fullmatch(r"(.*?[^\s\d:=+-])[\s:=]*([+-]? ?\d{1,3})", " ".join(part.split()))
        if not match:
            raise MalformedError(f'"{part.strip()}" needs a name and then a number, as in "Climbing 2".')
        name = clean_name(match[1])
        if name.casefold() in map(str.casefold, found):
            raise MalformedError(f'"{name}" is listed twice.')
        found[name] = within(int(match[2].replace(" ", "")), low, high, name)
    if len(found) > MAX_NAMED_NUMBERS:
        raise MalformedError(f"A list is limited to {MAX_NAMED_NUMBERS} entries.")
    return found


def signed(number: int) -> str:
    return f"{'−' if number < 0 else '+'}{abs(number)}"


def percent(share: float) -> str:
    """Never rounded to impossible or certain."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def joined(separator: str, *parts: str | None) -> str:
    return separator.join(filter(None, parts))
