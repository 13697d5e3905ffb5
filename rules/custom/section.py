"""One table of a game file, whose values are checked as they are taken. A mistake names its line and its key."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NoReturn, TypeVar

from rules.cards import BLACK_JOKER, RED_JOKER
from rules.custom.spec import Cards
from rules.custom.words import cards_named, plain, suggest
from rules.errors import MalformedError
from rules.text import clean_text

T = TypeVar("T")
LARGEST = 9999
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false, with no quotes",
    dict: "a table",
    list: "a list",
}


def _as_key(text: str) -> str:
    return plain(text.replace("-", " "))


@dataclass(frozen=True)
class Section:
    values: dict[str, Any]
    path: str
    source: str
    start: Callable[[], int] = int
    """Finds where in `source` its keys begin. Only a mistake needs that."""
    jokers_alike: bool = False
    """The deck's jokers have no colours, so naming one by its colour is a mistake."""

    def _find(self, key: str) -> int:
        """tomllib keeps no positions, so look for the line on which the key is written."""
        pattern = rf"""(?im)^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?[ \t]*[=\].]"""
        start = self.start()
        return found.start() if (found := re.compile(pattern).search(self.source, start)) else start

    def fail(self, key: str, problem: str) -> NoReturn:
        written = self._written.get(_as_key(key))
        line = self.source.count("\n", 0, self._find(written) if written else self.start()) + 1
        where = ", ".join(filter(None, [f"Line {line}" if self.source else "", self.path, key and f'"{key[:40]}"']))
        raise MalformedError(f"{where}: {problem}")

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            self.fail(key, str(error))

    @cached_property
    def _written(self) -> dict[str, str]:
        return {_as_key(key): key for key in self.values}

    def only(self, keys: Iterable[str], elsewhere: Mapping[str, Iterable[str]] | None = None) -> None:
        """`elsewhere` has the keys of other places, by the words that say where those are."""
        keys = list(keys)
        for key in self.values:
            if _as_key(key) not in map(_as_key, keys):
                place = next((at for at, its in (elsewhere or {}).items() if _as_key(key) in map(_as_key, its)), None)
                self.fail(
                    key, f"this belongs {place}." if place else f"there is no such key here. {suggest(key, keys)}"
                )
        self.each_once()

    def each_once(self) -> None:
        for key in self.values:
            if self._written[_as_key(key)] != key:
                self.fail(key, "this is given twice.")

    def raw(self, key: str) -> Any:
        return self.values[written] if (written := self._written.get(_as_key(key))) is not None else None

    def has(self, key: str) -> bool:
        return self.raw(key) is not None

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.raw(key)
        if value is not None and type(value) is not kind:
            self.fail(key, f"this must be {_KINDS[kind]}.")
        return default if value is None else value

    def text(self, key: str, limit: int, default: str = "") -> str:
        text = self.get(key, str, default)
        with self.blaming(key):
            return clean_text(text, "this", limit)

    def number(self, key: str, default: T, low: int = -LARGEST, high: int = LARGEST) -> int | T:
        if not self.has(key):
            return default
        quoted = re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", str(self.raw(key)))
        if not low <= (number := int(quoted[0]) if quoted else self.get(key, int, 0)) <= high:
            self.fail(key, f"this must be from {low} to {high}.")
        return number

    def choice(self, key: str, *choices: str) -> str:
        """The first is the default."""
        word = self.get(key, str, choices[0])
        if (chosen := next((each for each in choices if _as_key(each) == _as_key(word)), None)) is None:
            self.fail(key, f'it cannot be "{word[:40]}". {suggest(word, filter(None, choices))}')
        return chosen

    def each(self, key: str, read: Callable[[str], T]) -> list[T]:
        """A list, or a single value in its place."""
        value = self.raw(key)
        items = [] if value is None else value if isinstance(value, list) else [value]
        if len(items) > 60 or not all(type(item) in (str, int, float) for item in items):
            self.fail(key, "this must be text or a number, or a list of up to 60 of them.")
        with self.blaming(key):
            return [read(str(item)) for item in items]

    def named(self, text: str) -> Cards:
        cards = cards_named(text)
        if self.jokers_alike and cards in ({RED_JOKER}, {BLACK_JOKER}):
            raise MalformedError('this deck\'s jokers are alike. Write jokers = "red and black" under [deck].')
        return cards

    def cards(self, key: str) -> Cards:
        return frozenset().union(*self.each(key, self.named))

    def cards_of_key(self, key: str) -> Cards:
        with self.blaming(key):
            return self.named(key)

    def _inner(self, values: dict[str, Any], name: str, start: Callable[[], int]) -> "Section":
        return replace(self, values=values, path=", ".join(filter(None, [self.path, name])), start=start)

    def inner(self, values: dict[str, Any], key: str) -> "Section":
        """A section for what stands under one of this one's keys."""
        return self._inner(values, key[:40], lambda: self._find(key))

    def table(self, key: str) -> "Section":
        return self.inner(self.get(key, dict, {}), key)

    def tables(self, key: str, noun: str, limit: int) -> list["Section"]:
        rows = self.raw(key)
        rows = [rows] if isinstance(rows, dict) else self.get(key, list, [])
        if len(rows) > limit or not all(isinstance(row, dict) for row in rows):
            self.fail(key, f"this must be a list of up to {limit} tables, each between {{ and }}.")

        def start(place: int) -> int:
            """Each begins with its own [[header]], or else with a brace at the start of a line."""
            first = self._find(key)
            line = self.source[first:].partition("\n")[0].strip()
            pattern = rf"(?im)^[ \t]*\[\[(?:\w+\.)?{key}\]\]" if line.startswith("[[") else r"(?m)^[ \t]*\{"
            starts = [found.start() for found in re.compile(pattern).finditer(self.source, first)]
            return starts[place] if len(starts) >= len(rows) and "{" not in line.partition("#")[0] else first

        return [self._inner(row, f"{noun} {place + 1}", partial(start, place)) for place, row in enumerate(rows)]
