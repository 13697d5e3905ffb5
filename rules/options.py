"""Describes table settings and character sheets, so that one form serves every game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rules.errors import MalformedError
from rules.state import Json
from rules.text import MAX_NAMED_NUMBERS, clean_name, parse_named_numbers, within


@dataclass(frozen=True)
class Option:
    """The default's type says what is asked: a switch, a number, a name, a choice, or named numbers.

    With None it is a number that may be left out, and with "" a text that may.
    """

    key: str
    label: str
    default: Any
    choices: tuple[tuple[Any, str], ...] = ()
    low: int = 0
    high: int = 0
    ask_before_dealing: bool = False
    """The guide asks for it before a virtual deck is dealt, since afterwards would be too late."""

    def check(self, value: object) -> Any:
        if self.default in (None, "") and value in (None, ""):
            return self.default
        if isinstance(self.default, dict):
            if isinstance(value, str):
                return parse_named_numbers(value, self.low, self.high)
            if isinstance(value, dict) and all(type(number) is int for number in value.values()):
                named = {clean_name(name): within(number, self.low, self.high, name) for name, number in value.items()}
                within(len(named), 0, MAX_NAMED_NUMBERS, "The length of a list")
                return named
        elif type(value) is (int if self.default is None else type(self.default)):
            if isinstance(value, bool) or value in dict(self.choices):
                return value
            if isinstance(value, str) and not self.choices:
                return clean_name(value, self.label)
            if isinstance(value, int) and not self.choices:
                return within(value, self.low, self.high, self.label)
        raise MalformedError(f"{self.label} cannot be {str(value)[:40]!r}.")


def defaults(options: Sequence[Option]) -> Json:
    return {option.key: option.default for option in options}


def checked(options: Sequence[Option], values: Json) -> Json:
    known = {option.key: option for option in options}
    if unknown := values.keys() - known.keys():
        raise MalformedError(f'There is no option "{min(unknown)[:40]}".')
    return {key: known[key].check(value) for key, value in values.items()}
