"""Finds a draw that a move has no outcome for, and an outcome that no draw can reach.

Each is shown by an example or is certain, so a sound game is never refused. The search tries a spread of draws, and
not all. Should play find a gap that it missed, the result is the plain total or verdict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from math import isfinite
from random import Random

from rules.custom.amounts import SetUp, first_counters, usual_sheets
from rules.custom.poker import HANDS
from rules.custom.scoring import Scored, Scorer
from rules.custom.spec import ASK, CARDS_IN, FOE, MAX_DRAW, Move, Range, Row, Rules, Term, names_in
from rules.custom.verdict import Verdict
from rules.packs import labels
from rules.state import GM

_MOST_TRIED = 6000
_MOST_CHECKS = 150_000
"""Of one row against one draw. It keeps a move with very many rows quick to check."""


def _limits(rules: Rules, move: Move) -> dict[str, Range]:
    limits = {option.key: Range(option.low, option.high) for option in rules.sheet}
    limits |= {name: Range(counter.low, counter.high) for name, counter in rules.counters.items()}
    limits |= {FOE + name: limit for name, limit in limits.items()} | {CARDS_IN + name: Range(0) for name in rules.held}
    return limits | {move.givens[slot][1].name: Range(n, n * sides) for slot, (n, sides) in move.dice.items()}


def _reach(rules: Rules, move: Move, key: str) -> Range:
    limits, low, high = _limits(rules, move) | {"": Range(1, 1), ASK: Range()}, 0.0, 0.0
    for term in (term for term in move.amounts.get(key, ()) if term.times):
        limit = Range() if term.parts else limits.get(term.name, Range(0))
        least, most = sorted(end * term.times / term.over for end in (limit.low, limit.high))
        low, high = low + least, high + most
    return Range(low, high)


def _edges(move: Move, name: str) -> set[float]:
    ranges = filter(None, (row.ranges.get((Term(name),)) for row in move.outcomes))
    return {edge for each in ranges for edge in (each.low, each.high) if isfinite(edge)}


def _around(values: set[float], reach: Range) -> list[int]:
    """The whole numbers on each side of each value, as far as they can be reached."""
    near = {min(max(round(value) + step, reach.low), reach.high) for value in values or {0} for step in (-1, 0, 1)}
    return sorted(map(int, near), key=abs)


def _draws(scorer: Scorer, gm: bool) -> Iterator[list[str]]:
    """Some at random, and for each size a walk from the lowest cards to the highest, one card and one step a time."""
    rules, move, rng = scorer.rules, scorer.move, Random(0)
    side = move.side(gm)
    pool = [card for card in side.stock.cards if card in side.cards]
    pool += sorted(side.cards.difference(pool))
    reach = _reach(rules, move, "gm_draw" if gm else "draw")
    fewest, most = (int(min(max(n, 1), MAX_DRAW, len(pool))) for n in (reach.low, reach.high))
    if move.is_cardless:
        yield []
    elif side.until or side.again or side.again_on_suit:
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
    limits = _limits(rules, move) | {"#position": Range(1, min(max(_reach(rules, move, "draw").high, 1), MAX_DRAW))}
    conditions = {name: _around(_edges(move, name), limit) for name, limit in limits.items() if _edges(move, name)}
    counters = first_counters(rules, move, sheet := usual_sheets(rules, move))
    rolled: dict[str, int | str] = {term.name: term.die[0] for term in move.row_dice if term.die}
    usual = Scorer.of(rules, SetUp(move=move.name, given=rolled, sheet=sheet, counters=counters, round=1)).numbers
    own, gms = (counts._replace(edge=0, redraw=None) for counts in (usual.own, usual.gm))
    usual = replace(usual, own=own, gm=gms, suit=usual.suit or (rules.suits[0] if move.suit and rules.suits else ""))
    scorer = Scorer(rules, replace(move, cheat=""), usual)
    others = _sides(scorer, gm=True) if GM in move.sides else [None]
    adds, targets = _reach(rules, move, "add"), _reach(rules, move, "against")
    totals, margins, ratios, fixed = (_edges(move, name) for name in ("#total", "#margin", "#ratio", "#target"))
    for side, gm in product(_sides(scorer), others):
        bare = side.total - own.add
        target = gm.total if gm else usual.against or 0
        aims = totals | {target + each for margin in {0, *margins} for each in (margin, -margin) if move.is_compared}
        for add in _around({aim - bare for aim in aims}, adds) if usual.bust is None else [own.add]:
            mine = replace(side, total=bare + add)
            aims = {mine.total + each for margin in {0, *margins} for each in (margin, -margin)}
            aims |= fixed | {mine.total / ratio for ratio in ratios if ratio}
            for against, *values in product(
                _around(aims, targets) if "against" in move.amounts else [None], *conditions.values()
            ):
                named = tuple((usual.named | dict(zip(conditions, values, strict=True))).items())
                yield Verdict.of(Scorer(rules, move, replace(usual, against=against, for_rows=named)), mine, gm)


def _is_about_one_card(row: Row) -> bool:
    return not (row.ranges or row.patterns or row.has or row.gm_card)


def find_gap(rules: Rules, move: Move) -> str:
    """Says what is missing, or nothing."""
    rows, deck = move.prompts or move.outcomes, [card for card in rules.cards.faces if card in move.own.cards]
    move = replace(move, outcomes=rows)
    if not rows or all(any(_is_about_one_card(row) and card in (row.card or deck) for row in rows) for card in deck):
        return ""
    if left_out := [card for card in deck if all(row.card is not None and card not in row.card for row in rows)]:
        cards = labels(left_out[:54])
        return f'there is nothing for {cards}. Add a row for each, or a last one for the card "any".'
    for verdict in islice(_verdicts(rules, move), min(_MOST_TRIED, _MOST_CHECKS // len(rows))):
        if not verdict.mine.bust and not any(map(verdict.fits, rows)):
            tested = dict.fromkeys(name for row in rows for amount in row.ranges for name in sorted(names_in(amount)))
            named = (name for name in tested if name not in ("#success", "#bust"))
            parts = [f"{name.lstrip('#')} {round(verdict.numbers.get(name) or 0, 3):g}" for name in named]
            for name in dict.fromkeys(name for row in rows for name in row.patterns):
                size = int(verdict.scorer.size(name, verdict.mine.cards))
                parts.append(HANDS[size] if name == "#hand" else f"{name[1:]} {size}")
            if "#success" in tested:
                parts.append("a success" if verdict.met else "a failure")
            example = labels(verdict.mine.cards) + (f" against {labels(verdict.gm.cards)}" if verdict.gm else "")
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
        and ("#bust" in earlier.tested or "#bust" not in later.tested)
    )


def find_hidden(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The places of a row that hides a later one, and of that one."""
    pairs = ((early, late) for late in range(len(rows)) for early in range(late))
    return next(((early, late) for early, late in pairs if hides(rows[early], rows[late])), None)
