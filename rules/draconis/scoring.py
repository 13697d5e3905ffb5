"""Totals, degrees and exact odds."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypedDict

from rules.cards import BY_CODE, Code
from rules.degrees import DegreeName, degree_of
from rules.odds import sum_reaches
from rules.state import Json


class Outcome(TypedDict):
    player: list[Code]
    gm: list[Code]
    player_total: int
    gm_total: int
    margin: int
    success: bool
    degree: DegreeName


_VALUES = {code: min(card.rank or 0, 10) for code, card in BY_CODE.items()}
value = _VALUES.__getitem__


def total(cards: Sequence[str]) -> int:
    return sum(map(value, cards))


def score(player: Sequence[str], gm: Sequence[str], settings: Json) -> Outcome:
    margin = total(player) - total(gm)
    return {
        "player": list(player),
        "gm": list(gm),
        "player_total": total(player),
        "gm_total": total(gm),
        "margin": margin,
        "success": margin >= 0,
        "degree": degree_of(margin, settings).value,
    }


def chance(player_pool: Sequence[str], drawn: int, gm_pool: Sequence[str], difficulty: int, lead: int = 0) -> Fraction:
    """The chance of success when every drawn card is played. `lead` is the margin from cards already known."""
    return sum_reaches(list(map(value, player_pool)), drawn, list(map(value, gm_pool)), difficulty, lead)
