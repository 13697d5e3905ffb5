"""The chances of a draw: counted where that is quick, and otherwise estimated from seeded deals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, inf, prod
from random import Random

from rules.custom.scoring import Scored, Scorer
from rules.custom.spec import BY_VALUE
from rules.custom.verdict import Verdict
from rules.decks import parted
from rules.state import GM

_MOST_COUNTED = 2500
_MOST_DEALT = 220
_FLUSH = 5
DEALS = 1000
Pool = tuple[str, ...]
_Deal = tuple[Scored, Scored | None, int]
"""The player's cards, the GM's, and the number of ways to them."""


@dataclass(frozen=True)
class Chances:
    success: Fraction
    labels: Mapping[str, Fraction]
    exact: bool


def _groups(scorer: Scorer, pool: Sequence[str], count: int) -> list[list[str]]:
    """Cards that the move cannot tell apart in a draw of this size."""
    move, rows = scorer.move, (*scorer.move.bonus, *scorer.move.outcomes)
    deciding = [cards for row in rows for cards in (row.card, row.gm_card) if cards]
    kept = [cards for side in move.sides.values() for cards in side.never_dropped]
    counted = [*(cards for row in rows for cards, _ in row.has), *kept]
    named, names = [*deciding, *counted, scorer.rules.wild], scorer.rules.cards
    sifts = scorer.numbers.own.edge or scorer.numbers.gm.edge or any(s.keep[0] != "all" for s in move.sides.values())
    by_value = move.score in BY_VALUE
    patterns = {name[1:] for name in move.patterns}
    apart = named[:-1] or patterns or not by_value
    by_strength = move.ties == "highest card" or (count > 1 and (deciding or (sifts and apart)))
    by_rank = not {move.score, *patterns}.isdisjoint(("poker", "hand", "matches", "run"))
    by_suit = not {move.score, *patterns}.isdisjoint(("poker", "same suit", "different suits", "on suit"))
    by_suit = by_suit or ("hand" in patterns and count >= _FLUSH)
    alike = defaultdict(list)
    for card in pool:
        worth = (scorer.worth(card), scorer.worth(card, lower=True)) if by_value else scorer.tally(card)
        kind = (
            worth,
            by_rank and names.rank_of[card],
            by_suit and names.suit_of[card],
            by_strength and scorer.strength(card),
        )
        alike[kind, *(card in cards for cards in named)].append(card)
    return list(alike.values())


def _draws(groups: Sequence[Sequence[str]], count: int) -> Iterator[tuple[list[str], int]]:
    """Each draw that may score differently, with the number of ways to it."""
    for pick in map(Counter, combinations_with_replacement(range(len(groups)), count)):
        if ways := prod(comb(len(groups[group]), n) for group, n in pick.items()):
            yield [card for group, n in pick.items() for card in groups[group][:n]], ways


def _counted(scorer: Scorer, held: Pool, count: int, pool: Pool, gm_pool: Pool | None) -> list[_Deal] | None:
    """None if there are too many draws, or if the order of the cards matters."""
    move, gm_count = scorer.move, scorer.wanted(gm=True) or 0
    own, gm = move.own, move.sides.get(GM, move.own)
    shared = gm_count if gm_pool is None else 0
    # From a shared deck, what the player takes is missing from the GM's draw, so it is told apart as finely.
    groups = _groups(scorer, list(filter(scorer.stands, pool)), max(count + len(held), shared))

    def kinds(groups: Sequence[object], count: int, keep: str) -> float:
        return inf if count > 1 and keep in ("first", "last") else comb(max(len(groups), 1) + count - 1, count)

    mine = kinds(groups, count, own.keep[0])
    theirs = kinds(_groups(scorer, gm_pool or pool, gm_count), gm_count, gm.keep[0])
    in_turn = any((s.until or s.again or s.again_on_suit) and s.manner != "may stop" for s in move.sides.values())
    redraws = scorer.numbers.own.redraw is not None
    spares = redraws and scorer.numbers.own.edge > 0 and not own.redraws_every
    unsure = spares or scorer.numbers.gm.redraw is not None or (shared and (redraws or gm.keep != own.keep))
    if in_turn or unsure or scorer.is_intricate or (mine * theirs if shared else max(mine, theirs)) > _MOST_COUNTED:
        return None

    def merged(draws: Iterator[tuple[list[str], int]], gm: bool) -> list[tuple[Scored, int]]:
        found: dict[object, tuple[Scored, int]] = {}
        for cards, ways in draws:
            side = scorer.score(cards if gm else [*held, *cards], gm=gm)
            key = scorer.likeness(side, gm=gm)
            found[key] = side, found.get(key, (side, 0))[1] + ways
        return list(found.values())

    def gm_draws(pool: Sequence[str]) -> list[tuple[Scored, int]]:
        return merged(_draws(_groups(scorer, pool, gm_count), gm_count), True)

    if shared:
        return [
            (side, other, ways * more)
            for cards, ways in _draws(groups, count)
            for side in [scorer.score([*held, *cards])]
            for other, more in gm_draws(parted(pool, cards)[1])
        ]
    sides, others = merged(_draws(groups, count), False), gm_draws(gm_pool) if gm_pool and gm_count else [(None, 1)]
    if len(sides) * len(others) > _MOST_COUNTED:
        return None
    return [(side, other, ways * more) for side, ways in sides for other, more in others]


def _dealt(scorer: Scorer, held: Pool, count: int, pool: Pool, gm_pool: Pool | None) -> Iterator[_Deal]:
    move, rng = scorer.move, Random(0)
    for _ in range(DEALS):
        deck = rng.sample(pool, min(len(pool), _MOST_DEALT))
        taken = count if move.may_stop else scorer.taken(deck) or len(deck)
        mine, gm = scorer.score([*held, *deck[:taken]]), None
        if GM in move.sides:
            deck = deck[taken:] if gm_pool is None else rng.sample(gm_pool, min(len(gm_pool), _MOST_DEALT))
            gm = scorer.score(deck[: scorer.taken(deck, gm=True)], gm=True)
        yield mine, gm, 1


@lru_cache(maxsize=512)
def chances(scorer: Scorer, pool: Pool, gm_pool: Pool | None = None, held: Pool = ()) -> Chances | None:
    """With no `gm_pool`, the GM draws from the same deck. For one who may stop, it is of one card more than `held`."""
    move = scorer.move
    count = 1 if move.may_stop else scorer.wanted() or scorer.is_counted()
    gm_count = scorer.wanted(gm=True) or int(scorer.is_counted(gm=True)) if GM in move.sides else 0
    if not count or (GM in move.sides and not gm_count):
        return None
    left = sum(map(scorer.stands, pool)) - count
    if left < 0 or gm_count > (left if gm_pool is None else len(gm_pool)):
        return None
    counted = _counted(scorer, held, count, pool, gm_pool)
    wins, labels = 0, Counter[str]()
    for mine, gm, ways in counted or _dealt(scorer, held, count, pool, gm_pool):
        verdict = Verdict.of(scorer, mine, gm)
        row = verdict.outcome
        wins += ways * bool(verdict.success(row))
        labels[(row and row.label) or "Bust" * mine.bust] += ways
    shares = {label: Fraction(ways, labels.total()) for label, ways in labels.items()}
    return Chances(Fraction(wins, labels.total()), shares, bool(counted))
