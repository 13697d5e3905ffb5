"""One table of a game file, whose values are checked as they are taken. A mistake names its line and its key."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

from rules.custom.spec import Cards
from rules.custom.words import cards_named, plain, suggest
from rules.errors import MalformedError
from rules.text import clean_text

T = TypeVar("T")
LARGEST = 9999
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table", list: "a list"}


class Section:
    def __init__(self, values: dict[str, Any], path: str, source: str, start: int = 0) -> None:
        """`start` is where in `source` its keys begin."""
        self.values, self.path, self.source, self.start = values, path, source, start

    def _find(self, key: str, start: int) -> int:
        """tomllib keeps no positions, so look for where the key is written."""
        pattern = rf"""(?im)^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?\s*[=\].]"""
        return found.end() if (found := re.compile(pattern).search(self.source, start)) else start

    def _start_of_line(self, position: int) -> int:
        return self.source.rfind("\n", 0, position) + 1

    def fail(self, key: str, problem: str) -> NoReturn:
        written = next((each for each in self.values if plain(each) == plain(key)), None)
        line = self.source.count("\n", 0, self._find(written, self.start) if written else self.start) + 1
        where = ", ".join(filter(None, [f"Line {line}" if self.source else "", self.path, key and f'"{key[:40]}"']))
        raise MalformedError(f"{where}: {problem}")

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except MalformedError as error:
            self.fail(key, str(error))

    def only(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        for key in self.values:
            if plain(key.replace("-", " ")) not in map(plain, keys):
                self.fail(key, f"there is no such key here. {suggest(key, keys)}")

    def raw(self, key: str) -> Any:
        return next((value for each, value in self.values.items() if plain(each.replace("-", " ")) == plain(key)), None)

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
        if self.raw(key) is None:
            return default
        if not low <= (number := self.get(key, int, 0)) <= high:
            self.fail(key, f"this must be from {low} to {high}.")
        return number

    def choice(self, key: str, *choices: str) -> str:
        """The first is the default."""
        if (word := plain(self.get(key, str, choices[0]))) not in choices:
            self.fail(key, f'it cannot be "{word[:40]}". {suggest(word, filter(None, choices))}')
        return word

    def each(self, key: str, read: Callable[[str], T]) -> list[T]:
        """A list, or a single value in its place."""
        value = self.raw(key)
        items = [] if value is None else value if isinstance(value, list) else [value]
        if len(items) > 60 or not all(type(item) in (str, int, float) for item in items):
            self.fail(key, "this must be text or a number, or a list of up to 60 of them.")
        with self.blaming(key):
            return [read(str(item)) for item in items]

    def cards(self, key: str) -> Cards:
        groups = self.each(key, lambda text: [cards_named(part) for part in text.split(",")])
        return frozenset().union(*(cards for group in groups for cards in group))

    def _inner(self, values: dict[str, Any], name: str, position: int) -> "Section":
        return Section(values, ", ".join(filter(None, [self.path, name])), self.source, self._start_of_line(position))

    def inner(self, values: dict[str, Any], key: str) -> "Section":
        """A section for what stands under one of this one's keys."""
        return self._inner(values, key[:40], self._find(key, self.start))

    def table(self, key: str) -> "Section":
        return self.inner(self.get(key, dict, {}), key)

    def tables(self, key: str, noun: str, limit: int) -> list["Section"]:
        rows = self.raw(key)
        rows = [rows] if isinstance(rows, dict) else self.get(key, list, [])
        if len(rows) > limit or not all(isinstance(row, dict) for row in rows):
            self.fail(key, f"this must be a list of up to {limit} tables.")
        first = self._start_of_line(self._find(key, self.start))
        # Each begins with its own [[header]], or else with a brace at the start of a line.
        headed = self.source[first:].lstrip().startswith("[[")
        pattern = re.compile(rf"(?im)^[ \t]*\[\[(?:\w+\.)?{key}\]\]" if headed else r"(?m)^[ \t]*\{")
        starts = [found.end() for found in pattern.finditer(self.source, first)][: len(rows)]
        starts = starts if len(starts) == len(rows) else [first] * len(rows)
        return [
            self._inner(row, f"{noun} {n}", start) for n, (row, start) in enumerate(zip(rows, starts, strict=True), 1)
        ]
