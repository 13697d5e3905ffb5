"""Finds a draw that a move has no outcome for, and an outcome that no draw can reach.

Each is shown by an example or is certain, so a sound game is never refused. The search tries a spread of draws, and
not all. Should play find a gap that it missed, the result is the plain total or verdict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from math import inf, isfinite
from random import Random

from rules.custom.amounts import Numbers, SetUp, is_die
from rules.custom.outcomes import Verdict
from rules.custom.poker import HANDS
from rules.custom.scoring import Scored, Scorer
from rules.custom.spec import ASK, MAX_DRAW, Move, Range, Row, Rules
from rules.options import defaults

_MOST_TRIED = 6000
_MOST_CHECKS = 150_000
"""Of one row against one draw. It keeps a move with very many rows quick to check."""


def _reach(rules: Rules, move: Move, key: str) -> Range:
    known = {option.key: option for option in rules.stats} | dict(rules.counters)
    low, high = 0.0, 0.0
    for term in move.amounts.get(key, ()):
        if isinstance(term, int):
            least, most = float(term), float(term)
        elif named := known.get(term.removeprefix("-")):
            least, most = (-named.high, -named.low) if term.startswith("-") else (named.low, named.high)
        else:
            least, most = (1, int(term[1:])) if is_die(term) else (-inf if term == ASK else 0, inf)
        low, high = low + least, high + most
    return Range(low, high)


def _edges(move: Move, key: str) -> set[float]:
    ranges = (row.ranges[key] for row in move.outcomes if key in row.ranges)
    return {edge for each in ranges for edge in (each.low, each.high) if isfinite(edge)}


def _around(values: set[float], reach: Range) -> list[int]:
    """The whole numbers on each side of each value, as far as they can be reached."""
    near = {min(max(round(value) + step, reach.low), reach.high) for value in values or {0} for step in (-1, 0, 1)}
    return sorted(map(int, near), key=abs)


def _draws(scorer: Scorer, gm: bool) -> Iterator[list[str]]:
    """Some at random, and for each size a walk from the lowest cards to the highest, one card and one step a time."""
    rules, move, rng = scorer.rules, scorer.move, Random(0)
    pool = [card for card in rules.deck.cards if card in move.pile]
    reach = _reach(rules, move, "gm_draw" if gm else "draw")
    fewest, most = (int(min(max(n, 1), MAX_DRAW, len(pool))) for n in (reach.low, reach.high))
    if move.is_cardless:
        yield []
    elif move.gm_until if gm else move.until or move.again:
        for cards in (rng.sample(pool, len(pool)) for _ in range(60)):
            yield cards[: scorer.taken(cards, gm=gm) or most]
    else:
        fewest, most = (1, 1) if move.one_by_one else (1 if move.may_stop and not gm else fewest, most)
        for size in sorted({fewest, min(fewest + 1, most), min(max(5, fewest), most), most}):
            for order in (sorted(pool, key=scorer.strength), pool)[: 1 + (1 < size <= 7)]:
                cards = order[:size]
                yield list(cards)
                for start, place in product(range(1, len(order) - size + 1), reversed(range(size))):
                    cards[place] = order[start + place]
                    yield list(cards)
            yield from (rng.sample(pool, size) for _ in range(40 * (size > 1)))


def _sides(scorer: Scorer, gm: bool = False) -> list[Scored]:
    found: dict[object, Scored] = {}
    for cards in islice(_draws(scorer, gm), _MOST_CHECKS // len(scorer.move.outcomes)):
        side = scorer.score(cards, gm=gm)
        # Poker hands of one kind are so many that they would crowd out the other kinds.
        found.setdefault(scorer.likeness(replace(side, tie_break=side.tie_break[:1]), gm=gm), side)
    return list(found.values())


def _verdicts(rules: Rules, move: Move) -> Iterator[Verdict]:
    limits = {option.key: Range(option.low, option.high) for option in rules.stats}
    limits |= {name: Range(counter.low, counter.high) for name, counter in rules.counters.items()}
    limits["position"] = Range(1, min(max(_reach(rules, move, "draw").high, 1), MAX_DRAW))
    conditions = {name: _around(_edges(move, name), limit) for name, limit in limits.items() if _edges(move, name)}
    starts = {name: counter.start for name, counter in rules.counters.items()}
    usual = Numbers.of(move, SetUp(move=move.name, given={}, sheet=defaults(rules.sheet), counters=starts, round=1))
    usual = replace(usual, edge=0, redraw=None, suit=usual.suit or "spades" * bool(move.suit))
    scorer = Scorer(rules, replace(move, cheat=""), usual)
    others = _sides(scorer, gm=True) if move.opponent == "gm" else [None]
    adds, targets = _reach(rules, move, "add"), _reach(rules, move, "against")
    totals, margins, ratios, fixed = (_edges(move, key) for key in ("total", "margin", "ratio", "target"))
    for side, gm in product(_sides(scorer), others):
        bare = side.total - usual.add
        target = gm.total if gm else usual.against or 0
        aims = totals | {target + each for margin in {0, *margins} for each in (margin, -margin) if move.is_compared}
        for add in _around({aim - bare for aim in aims}, adds) if usual.bust is None else [usual.add]:
            mine = replace(side, total=bare + add)
            aims = {mine.total + each for margin in {0, *margins} for each in (margin, -margin)}
            aims |= fixed | {mine.total / ratio for ratio in ratios if ratio}
            for against, *values in product(
                _around(aims, targets) if "against" in move.amounts else [None], *conditions.values()
            ):
                named = tuple((usual.named | dict(zip(conditions, values, strict=True))).items())
                yield Verdict.of(Scorer(rules, move, replace(usual, against=against, for_rows=named)), mine, gm)


def _is_about_one_card(row: Row) -> bool:
    return not (row.ranges or row.patterns or row.has or row.gm_card) and row.success is None


def find_gap(rules: Rules, move: Move) -> str:
    """Says what is missing, or nothing."""
    rows, deck = move.outcomes, [card for card in dict.fromkeys(rules.deck.cards) if card in move.pile]
    if not rows or all(any(_is_about_one_card(row) and card in (row.card or deck) for row in rows) for card in deck):
        return ""
    if left_out := [card for card in deck if all(row.card is not None and card not in row.card for row in rows)]:
        return f'there is nothing for {" ".join(left_out)}. Add a row for each, or a last one for the card "any".'
    for verdict in islice(_verdicts(rules, move), min(_MOST_TRIED, _MOST_CHECKS // len(rows))):
        if not verdict.mine.bust and not any(map(verdict.fits, rows)):
            named = dict.fromkeys(key for row in rows for key in row.ranges)
            parts = [f"{key} {round(verdict.numbers[key] or 0, 3):g}" for key in named]
            for key in dict.fromkeys(key for row in rows for key in row.patterns):
                size = int(verdict.scorer.size(key, verdict.mine.cards))
                parts.append(HANDS[size] if key == "hand" else f"{key} {size}")
            if any(row.success is not None for row in rows):
                parts.append("a success" if verdict.met else "a failure")
            example = " ".join(verdict.mine.cards) + (f" against {' '.join(verdict.gm.cards)}" if verdict.gm else "")
            case = ", as from ".join(filter(None, [" with ".join(parts), example]))
            return f"no outcome covers {case}. Widen a row, or end with one that has no condition."
    return ""


def hides(earlier: Row, later: Row) -> bool:
    """Whether the earlier row fits every draw that the later one does."""
    cards = ((earlier.card, later.card), (earlier.gm_card, later.gm_card))
    return (
        all(wide is None or (narrow is not None and narrow <= wide) for wide, narrow in cards)
        and all(key in later.ranges and wide.covers(later.ranges[key]) for key, wide in earlier.ranges.items())
        and all(wide.covers(later.patterns.get(key, Range())) for key, wide in earlier.patterns.items())
        and all(wide.covers(dict(later.has).get(among, Range())) for among, wide in earlier.has)
        and earlier.success in (None, later.success)
    )


def find_hidden(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The places of a row that hides a later one, and of that one."""
    pairs = ((early, late) for late in range(len(rows)) for early in range(late))
    return next(((early, late) for early, late in pairs if hides(rows[early], rows[late])), None)
