"""The chance that a draw succeeds: counted where that is quick, and otherwise estimated from seeded deals."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod
from random import Random

from rules.custom.scoring import Numbers, kept, margin_of, score, stands, worth
from rules.custom.spec import Move, Rules

_MOST_COUNTED = 2500
_DEALS = 1000
Pool = tuple[str, ...]


def _draws(rules: Rules, move: Move, suit: str, pool: Pool, count: int) -> Iterator[tuple[list[str], int]] | None:
    """Each draw that scores differently, with the number of ways to it. None if there are too many."""
    alike = defaultdict(list)
    for card in pool:
        value = card if move.score in ("poker", "matches") else worth(rules, move, suit, card)
        only_counts = move.score == "count" and move.keep == "all" and "edge" not in move.amounts
        alike[
            None if only_counts else value,
            card in move.count,
            card in rules.wild,
            card[-1] * (move.score == "count" and not only_counts),
        ].append(card)
    groups = list(alike.values())
    if comb(len(groups) + count - 1, count) > _MOST_COUNTED or (count > 1 and move.keep in ("first", "last")):
        return None
    picks = map(Counter, combinations_with_replacement(range(len(groups)), count))
    return (
        ([card for group, n in pick.items() for card in groups[group][:n]], ways)
        for pick in picks
        if (ways := prod(comb(len(groups[group]), n) for group, n in pick.items()))
    )


@lru_cache(maxsize=64)
def chance(
    rules: Rules, move: Move, numbers: Numbers, pool: Pool, gm_pool: Pool | None
) -> tuple[Fraction, bool] | None:
    """The chance, and whether it is exact. With no `gm_pool`, the GM draws from the same deck."""
    count, gm_count = 1 if move.may_stop else numbers.wanted(move), numbers.gm_draw if move.opponent == "gm" else 0
    shared = gm_pool is None
    mine, theirs = (tuple(card for card in cards if stands(rules, numbers, card)) for cards in (pool, gm_pool or pool))
    if not count or gm_count is None or (not gm_count and numbers.against is None):
        return None
    if count + gm_count * shared > len(mine) or gm_count > len(theirs):
        return None

    def scored(cards: list[str], edge: int = 0, add: int = 0) -> tuple[int, ...]:
        points, *rest = score(rules, move, numbers.suit, kept(rules, move, numbers, cards, edge))
        return (points + add, *rest) if cards else (numbers.against or 0,)

    draws, gm_draws = (
        _draws(rules, move, numbers.suit, mine, count),
        _draws(rules, move, numbers.suit, theirs, gm_count),
    )
    pairs: Counter[tuple[tuple[int, ...], tuple[int, ...]]] = Counter()
    if exact := bool(draws and gm_draws and not (shared and gm_count) and not (gm_count and move.score == "poker")):
        left, right = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
        for cards, ways in draws or ():
            left[scored(cards, numbers.edge, numbers.add)] += ways
        for cards, ways in gm_draws or ():
            right[scored(cards)] += ways
        pairs.update({(one, other): left[one] * right[other] for one in left for other in right})
    else:
        rng = Random(0)
        for _ in range(_DEALS):
            dealt = rng.sample(mine, count + gm_count * shared)
            gm = dealt[count:] if shared else rng.sample(theirs, gm_count)
            pairs[scored(dealt[:count], numbers.edge, numbers.add), scored(gm)] += 1
    tie = {"win": Fraction(1), "lose": Fraction(0), "highest card": Fraction(1, 2)}[move.ties]
    margins = [(margin_of(move, *pair), ways) for pair, ways in pairs.items()]
    wins = sum(ways * (margin > 0 if margin else tie) for margin, ways in margins)
    return Fraction(wins) / pairs.total(), exact and move.ties != "highest card"
