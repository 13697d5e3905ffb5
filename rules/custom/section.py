"""One table of a game file, whose values are checked as they are taken. A mistake names its line and its key."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn, TypeVar, cast

from rules.cards import BLACK_JOKER, RED_JOKER
from rules.custom.card_names import CardNames, Cards
from rules.custom.words import plain, suggest
from rules.errors import MalformedError
from rules.text import clean_name, clean_text

T = TypeVar("T")
LARGEST = 9999
MOST_MISTAKES = 50
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false, with no quotes",
    dict: "a table",
    list: "a list",
}


@lru_cache(maxsize=4096)
def as_key(text: str) -> str:
    return plain(text.replace("-", " "))


class Was(str):
    """A key or a value of a translated file, with the key that the file itself has. Mistakes name that one."""

    was: str

    def __new__(cls, text: str, was: str) -> "Was":
        new = super().__new__(cls, text)
        new.was = was
        return new


def _as_written(key: str) -> str:
    return key.was if isinstance(key, Was) else key


@dataclass(frozen=True)
class Findings:
    mistakes: dict[tuple[str, str], str] = field(default_factory=dict)
    """The first for each path and key, since others may only follow from it."""
    notes: list[str] = field(default_factory=list)


class GivenUpError(MalformedError):
    """Reading cannot go on from a mistake, which is among the findings if there are any."""


@dataclass(frozen=True)
class Section:
    values: dict[str, Any]
    path: str
    source: str
    start: Callable[[], int] = int
    """Finds where in `source` its keys begin. Only a mistake needs that."""
    card_names: CardNames = CardNames()
    jokers_alike: bool = False
    """The deck's jokers have no colours, so naming one by its colour is a mistake."""
    findings: Findings | None = None
    """With these, reading goes on past a mistake. Without, it stops there."""

    def _find(self, key: str) -> int:
        """tomllib keeps no positions, so look for the line on which the key is written."""
        if not key:
            return self.start()
        pattern = rf"""(?im)^[^#\n]*?(?<![\w-])["']?{re.escape(key)}["']?[ \t]*[=\].]"""
        start = self.start()
        return found.start() if (found := re.compile(pattern).search(self.source, start)) else start

    def _placed(self, key: str, problem: str) -> str:
        written = key if isinstance(key, Was) else self._written.get(as_key(key), "")
        key, written = written.was if isinstance(written, Was) else key, _as_written(written)
        line = self.source.count("\n", 0, self._find(written) if written else self.start()) + 1
        where = ", ".join(filter(None, [f"Line {line}" if self.source else "", self.path, key and f'"{key[:40]}"']))
        return f"{where}: {problem}"

    @property
    def mistakes(self) -> int:
        """How many the whole file has shown so far."""
        return len(self.findings.mistakes) if self.findings else 0

    def mistakes_under(self, path: str) -> int:
        return sum(f"{at},".startswith(path) for at, _ in self.findings.mistakes) if self.findings else 0

    def note(self, key: str, remark: str) -> None:
        if self.findings and len(self.findings.notes) < MOST_MISTAKES:
            self.findings.notes.append(self._placed(key, remark))

    def doubt(self, key: str, problem: str) -> None:
        """A mistake only in a file that is being checked. A campaign that has it plays on."""
        if self.findings and self.mistakes < MOST_MISTAKES:
            self.findings.mistakes.setdefault((self.path, as_key(key)), self._placed(key, problem))

    def refuse(self, key: str, problem: str) -> None:
        """A mistake after which the caller can go on, to find others."""
        if not self.findings or self.mistakes >= MOST_MISTAKES:
            self.fail(key, problem)
        self.doubt(key, problem)

    def fail(self, key: str, problem: str) -> NoReturn:
        self.doubt(key, problem)
        raise GivenUpError(self._placed(key, problem))

    def attempt(self, read: Callable[[], T], otherwise: T) -> T:
        """Where reading a part fails, it goes on with the next."""
        try:
            return read()
        except GivenUpError:
            if not self.findings or self.mistakes >= MOST_MISTAKES:
                raise
            return otherwise

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except GivenUpError:
            raise
        except MalformedError as error:
            self.fail(key, str(error))

    @cached_property
    def _written(self) -> dict[str, str]:
        return {as_key(key): key for key in self.values}

    def only(self, keys: Iterable[str], elsewhere: Mapping[str, Iterable[str]] | None = None) -> None:
        """`elsewhere` has the keys of other places, by the words that say where those are."""
        keys = list(keys)
        allowed = set(map(as_key, keys))
        for key in self.values:
            if as_key(key) not in allowed:
                place = next((at for at, its in (elsewhere or {}).items() if as_key(key) in map(as_key, its)), None)
                self.refuse(
                    key, f"this belongs {place}." if place else f"there is no such key here. {suggest(key, keys)}"
                )
        self.each_once()

    def each_once(self) -> None:
        for key in self.values:
            if self._written[as_key(key)] != key:
                self.refuse(key, "this is given twice.")

    def names(self, most: int) -> dict[str, str]:
        """For a table whose keys are names of the file's own: each name, with its key."""
        if len(self.values) > most:
            self.fail("", f"there can be at most {most}.")
        self.each_once()
        found = {}
        for key in self.values:
            with self.blaming(key):
                found[clean_name(key)] = key
        return found

    def raw(self, key: str) -> Any:
        return self.values[written] if (written := self._written.get(as_key(key))) is not None else None

    def has(self, key: str) -> bool:
        return self.raw(key) is not None

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.raw(key)
        if value is not None and type(value) is not kind and not (kind is str and isinstance(value, Was)):
            self.refuse(key, f"this must be {_KINDS[kind]}.")
            return default
        return default if value is None else cast(T, value)

    def text(self, key: str, limit: int, default: str = "") -> str:
        if len(text := self.get(key, str, default)) > limit:
            self.refuse(key, f"this is limited to {limit:,} characters.")
        return clean_text(text[:limit], "this", limit)

    def number(self, key: str, default: T, low: int = -LARGEST, high: int = LARGEST) -> int | T:
        if not self.has(key):
            return default
        quoted = re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", str(self.raw(key)))
        number = int(quoted[0]) if quoted else self.raw(key)
        if type(number) is not int or not low <= number <= high:
            self.refuse(key, f"this must be {f'from {low} to {high}' if type(number) is int else _KINDS[int]}.")
            return default
        return number

    def choice(self, key: str, *choices: str) -> Any:
        """The first is the default."""
        word = self.get(key, str, choices[0])
        if (chosen := next((each for each in choices if as_key(each) == as_key(word)), None)) is None:
            self.refuse(key, f'it cannot be "{word[:40]}". {suggest(word, filter(None, choices))}')
            return choices[0]
        return chosen

    def items(self, key: str) -> list[Any]:
        """A list, or a single value in its place."""
        return [] if (value := self.raw(key)) is None else list(value) if isinstance(value, list) else [value]

    def each(self, key: str, read: Callable[[str], T]) -> list[T]:
        items = self.items(key)
        if len(items) > 60 or not all(type(item) in (str, Was, int, float) for item in items):
            self.refuse(key, "this must be text or a number, or a list of up to 60 of them.")
            return []
        found = []
        for item in items:
            try:
                found.append(read(str(item)))
            except MalformedError as error:
                self.refuse(item if isinstance(item, Was) else key, str(error))
                return []
        return found

    def named(self, text: str) -> Cards:
        cards = self.card_names.named(text)
        if self.jokers_alike and cards in ({RED_JOKER}, {BLACK_JOKER}):
            raise MalformedError('this deck\'s jokers are alike. Write jokers = "red and black" for its pile.')
        return cards

    def cards(self, key: str) -> Cards:
        return self.cards_among(self.each(key, lambda text: (text, self.named(text))))

    def cards_among(self, items: Sequence[tuple[str, Cards]]) -> Cards:
        """Those that any item names, less those that an item leaves out with "not"."""
        left_out = [cards for text, cards in items if plain(text).startswith("not ")]
        named = [cards for text, cards in items if not plain(text).startswith("not ")] or left_out[:1]
        return Cards().union(*named).intersection(*left_out)

    def cards_of_key(self, key: str) -> Cards:
        try:
            return self.named(key)
        except MalformedError as error:
            self.refuse(key, str(error))
            return frozenset()

    def _inner(self, values: dict[str, Any], name: str, start: Callable[[], int]) -> "Section":
        return replace(self, values=values, path=", ".join(filter(None, [self.path, name])), start=start)

    def inner(self, values: dict[str, Any], key: str) -> "Section":
        """A section for what stands under one of this one's keys."""
        written = _as_written(key if isinstance(key, Was) else self._written.get(as_key(key), key))
        return self._inner(values, written[:40], lambda: self._find(written))

    def with_values(self, values: dict[str, Any]) -> "Section":
        return replace(self, values=values)

    def replacing(self, key: str, value: Any) -> "Section":
        """With another value for one of its keys. None takes the key out."""
        values = self.values | {self._written.get(as_key(key), key): value}
        return self.with_values({name: each for name, each in values.items() if each is not None})

    def table(self, key: str) -> "Section":
        return self.inner(self.get(key, dict, {}), key)

    def moves(self, limit: int) -> list["Section"]:
        if isinstance(by_name := self.raw("moves"), dict) and any(isinstance(each, dict) for each in by_name.values()):
            self.fail("moves", 'begin each move with the line [[moves]], and under it put for example name = "Draw".')
        return self.tables("moves", "move", limit)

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
