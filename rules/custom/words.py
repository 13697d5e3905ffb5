"""Comparing the words of a game file, and suggesting the one that was meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from rules.errors import MalformedError
from rules.text import plain_signs


def plain(text: str) -> str:
    """For comparing words, whatever their case and spacing."""
    return " ".join(re.sub("[_\ufe0e\ufe0f]", " ", plain_signs(text)).casefold().split())


def suggest(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(plain(word), [plain(each) for each in known], 1, 0.7)
    guess = next((f'Did you mean "{each}"? ' for each in known if plain(each) in close), "")
    if guess and len(known) > 8:
        return guess.strip()
    return f"{guess}Choose from: {', '.join(known)}." if known else "There are none to choose from."


def known(text: str, names: Iterable[str], what: str) -> str:
    names = list(names)
    if name := next((name for name in names if plain(name) == plain(text)), None):
        return name
    raise MalformedError(f'there is no {what} "{text[:40]}". {suggest(text, names)}')
