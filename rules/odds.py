"""Chances of drawing from a deck's unseen cards."""

import zlib
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from rules.state import Result, State

# Wide enough for any count of hands from one deck: the largest, C(52, 26), is under 2**49.
_BITS = 50


def share(pool: Sequence[str], wins: Callable[[str], object]) -> Fraction:
    """The chance that one card of the pool wins."""
    return Fraction(sum(bool(wins(card)) for card in pool), len(pool))


@lru_cache(maxsize=256)
def _hands_by_total(values: tuple[int, ...], drawn: int) -> list[int]:
    """How many hands of `drawn` cards make each total. One big integer holds a whole row of counts."""
    rows = [1] + [0] * drawn
    for value in values:
        for size in range(drawn, 0, -1):
            rows[size] += rows[size - 1] << (_BITS * value)
    return [(rows[drawn] >> (_BITS * total)) % 2**_BITS for total in range(max(values, default=0) * drawn + 1)]


def sum_reaches(values: Sequence[int], drawn: int, others: Sequence[int], against: int, lead: int = 0) -> Fraction:
    """The chance that `drawn` of `values`, with `lead` added, come to at least as much as `against` of `others`."""
    mine, theirs = (
        _hands_by_total(tuple(sorted(pool)), min(count, len(pool)))
        for pool, count in ((values, drawn), (others, against))
    )
    at_most = list(accumulate(theirs))
    wins = sum(ways * at_most[min(made + lead, len(theirs) - 1)] for made, ways in enumerate(mine) if made + lead >= 0)
    return Fraction(wins, sum(mine) * at_most[-1])


def fingerprint(state: State, result: Result) -> int:
    """Of what a result's chance was worked out from. A stored chance holds until a correction changes this."""
    decks = [sorted(deck.unplayed) for deck in state.decks.values()]
    return zlib.crc32(repr((decks, result.outcome.get("target"), result.outcome.get("total"))).encode())
