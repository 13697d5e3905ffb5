"""Totals, degrees and exact odds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import TypedDict

from rules.cards import BY_CODE, Code
from rules.degrees import DegreeName, degree_of
from rules.state import Json

# Wide enough for any count of hands from one deck: the largest, C(52, 26), is under 2**49.
_BITS = 50


class Outcome(TypedDict):
    player: list[Code]
    gm: list[Code]
    player_total: int
    gm_total: int
    margin: int
    success: bool
    degree: DegreeName


def value(card: str) -> int:
    return min(BY_CODE[card].rank or 0, 10)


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


@lru_cache(maxsize=256)
def _hands_by_total(values: tuple[int, ...], drawn: int) -> list[int]:
    """How many hands of `drawn` cards make each total. One big integer holds a whole row of counts."""
    rows = [1] + [0] * drawn
    for card_value in values:
        for size in range(drawn, 0, -1):
            rows[size] += rows[size - 1] << (_BITS * card_value)
    return [(rows[drawn] >> (_BITS * hand_total)) % 2**_BITS for hand_total in range(10 * drawn + 1)]


def chance(player_pool: Sequence[str], drawn: int, gm_pool: Sequence[str], difficulty: int, lead: int = 0) -> Fraction:
    """The chance of success when every drawn card is played. `lead` is the margin from cards already known."""
    player, gm = (
        _hands_by_total(tuple(sorted(map(value, pool))), min(count, len(pool)))
        for pool, count in ((player_pool, drawn), (gm_pool, difficulty))
    )
    at_most = list(accumulate(gm))
    wins = sum(hands * at_most[min(made + lead, len(gm) - 1)] for made, hands in enumerate(player) if made + lead >= 0)
    return Fraction(wins, sum(player) * at_most[-1])
