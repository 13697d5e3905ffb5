"""Finds the names of cards in text as people type it, whatever the pack."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

Words = tuple[str, ...]

SEPARATORS = frozenset(",;+")
# Emoji keyboards add variation selectors, and pasted text brings zero-width marks.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\u200b-\u200f\ufeff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SIGNED = re.compile(r"(?<![^\s(:,;])[+-]\d+")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SYMBOLS = {"spade": "♠♤", "heart": "♥♡❤", "diamond": "♦♢", "club": "♣♧"}
_SAME = {word: str(number) for number, word in enumerate(_NUMBERS.split())} | {
    symbol: suit for suit, symbols in _SYMBOLS.items() for symbol in symbols
}
_FILLERS = frozenset(("the", "of", "de", "di", "-", "_", ".", "'", "’", '"', "(", ")", ":", "!", "?"))


def words(text: str) -> Words:
    """Runs of letters, numbers with their signs, and single marks, in lower case."""
    text = re.sub("[−–—]", "-", _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))).casefold()
    found = []
    for piece in re.split(f"({_SIGNED.pattern})", re.sub("[\r\n]+", ",", text)):
        if _SIGNED.fullmatch(piece):
            found.append(piece)
            continue
        for kind, run in groupby(piece, _kind):
            word = "".join(run)
            found += list(word) if kind == "mark" else word.split()
    return tuple(found)


def _kind(character: str) -> str:
    # Category M holds the vowel signs of scripts such as Hindi and Thai, which are part of the word.
    if unicodedata.category(character)[0] in "LM":
        return "letter"
    return "digit" if character.isdecimal() else "space" if character.isspace() else "mark"


def gist(said: Sequence[str]) -> Words:
    """What is left of a name without its accents, small words and plurals, so that "3 cup" is "Three of Cups"."""
    plain = (_ACCENTS.sub("", unicodedata.normalize("NFD", word)) for word in said if word not in _FILLERS)
    return tuple(_SAME.get(word) or _stem(word) for word in plain)


def _stem(word: str) -> str:
    if word.isdecimal():
        return word.lstrip("0") or "0"
    return word.removesuffix("s") if len(word) > 3 else word


class Spellings:
    """The ways to spell each of some things. An exact spelling of one goes before a loose spelling of another."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """`names` pairs a name with the thing that it stands for."""
        self._exact: dict[Words, dict[str, None]] = {}
        self._loose: dict[Words, dict[str, None]] = {}
        for name, thing in names:
            said = words(name)
            self._exact.setdefault(said, {})[thing] = None
            if key := gist([word for word in said if word not in ",;"]):
                self._loose.setdefault(key, {})[thing] = None
        self._words = {word for said in self._exact for word in said}
        self.longest = max(map(len, self._exact), default=0) + 3
        """The most words that one name can take, with room for the small ones."""

    def meanings(self, said: Words) -> list[str]:
        if len(said) == 1 and _stem(said[0]) == said[0][:-1] and said[0] not in self._words:
            return []  # "Jokers" does not say how many.
        return list(self._exact.get(said) or self._loose.get(gist(said)) or ())
