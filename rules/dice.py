"""Dice as people type them."""

import re
from collections.abc import Sequence
from random import Random

from rules.errors import MalformedError
from rules.text import clean_text, plain_signs, within

MAX_DICE = 100
_TERM = re.compile(r"([+-]?)(?:(\d{0,3})d(\d{1,3})|(\d{1,3}))(?=[+-]|$)")


def roll(dice: Sequence[int], rng: Random) -> list[int]:
    return [rng.randint(1, abs(sides)) * (1 if sides > 0 else -1) for sides in dice]


def parse_dice(text: str) -> tuple[list[int], int]:
    """`2d6 + d4 + 3` as each die's sides, negative for one that is taken off, and the flat bonus."""
    terms = re.sub(r"\s*([+d-])\s*", r"\1", plain_signs(clean_text(text, "Dice", 100)).lower())
    dice: list[int] = []
    bonus = position = 0
    while position < len(terms) or not dice:
        if not (term := _TERM.match(terms, position)):
            raise MalformedError(f'"{text.strip()}" was not understood. Type dice as in "2d6+3".')
        sign = -1 if term[1] == "-" else 1
        if term[3]:
            dice += [sign * within(int(term[3]), 2, 100, "A die's size")] * int(term[2] or 1)
        else:
            bonus += sign * int(term[4])
        position = term.end()
    within(len(dice), 1, MAX_DICE, "The number of dice")
    return dice, bonus


def tidied(text: str) -> str:
    """Dice as they are shown, once they are known to be dice."""
    parse_dice(text)
    return "".join(plain_signs(clean_text(text, "Dice")).lower().split())
