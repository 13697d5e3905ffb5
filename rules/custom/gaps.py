"""Finds a draw that a move has no outcome for."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import inf, isfinite

from rules.custom.poker import HANDS
from rules.custom.scoring import Facts, applies
from rules.custom.spec import ASK, MAX_DRAW, Amount, Move, Range, Row, Rules
from rules.custom.words import card_name

_MOST_TRIED = 20_000


def _reach(rules: Rules, amount: Amount) -> tuple[float, float]:
    known = {option.key: option for option in rules.sheet} | dict(rules.counters)
    low, high = 0.0, 0.0
    for term in amount:
        if isinstance(term, int):
            least, most = float(term), float(term)
        elif named := known.get(term.removeprefix("-")):
            least, most = (-named.high, -named.low) if term.startswith("-") else (named.low, named.high)
        else:
            least, most = (1, int(term[1:])) if term.startswith("d") else (-inf, inf)
        low, high = low + least, high + most
    return low, high


def _scores(rules: Rules, move: Move, key: str, card: str | None) -> tuple[float, float]:
    """The least and the most that a side's cards can score. `card` is the one that decides."""
    fewest, most = (min(max(n, 1), MAX_DRAW) for n in _reach(rules, move.amounts[key]))
    fewest, most = (1, 1) if move.one_by_one else (1 if move.may_stop else fewest, most)
    if move.keep != "all":
        fewest, most = min(fewest, move.keep_count), min(most, move.keep_count)
    worths = [rules.values[each] for each in ([card] if card and most == 1 else rules.deck.cards)]
    worths += [move.off_suit] if move.suit else []
    low, high = min(worths), max(worths)
    if move.score == "sum":
        return min(low * fewest, low * most), max(high * fewest, high * most)
    return {"count": (0, most), "matches": (1, most), "poker": (0, len(HANDS) - 1)}.get(move.score, (low, high))


def _samples(rows: Sequence[Row], key: str, low: float, high: float, step: float = 1) -> list[float]:
    """A value on each side of each edge that the rows draw."""
    ranges = [row.ranges.get(key, Range()) for row in rows]
    edges = [edge for each in ranges for edge in (each.low, each.high) if isfinite(edge)]
    near = {(round(edge) if step == 1 else edge) + shift for edge in edges for shift in (-step, 0, step)} or {0}
    return sorted({min(max(value, low), high) for value in near}, key=abs)


def _cases(rules: Rules, move: Move, card: str) -> Iterator[Facts]:
    rows = [row for row in move.outcomes if row.card is None or card in row.card]
    low, high = map(
        sum, zip(_scores(rules, move, "draw", card), _reach(rules, move.amounts.get("add", ())), strict=True)
    )
    opposed = move.opponent == "gm"
    least, most = (
        _scores(rules, move, "gm_draw", None) if opposed else _reach(rules, move.amounts.get("against", (ASK,)))
    )
    margins = (least - high, most - low) if move.under else (low - most, high - least)
    tried = {
        "total": _samples(rows, "total", low, high),
        "margin": _samples(rows, "margin", *margins),
        "ratio": _samples(rows, "ratio", 0, inf, 0.001),
        "hand": _samples(rows, "hand", 0, len(HANDS) - (1 if rules.wild else 2)),
        **{name: _samples(rows, name, counter.low, counter.high) for name, counter in rules.counters.items()},
    }
    used = [key for key in tried if any(key in row.ranges for row in rows)]
    for values in product(*(tried[key] for key in used)):
        numbers: dict[str, float | None] = dict(zip(used, values, strict=True))
        margin = numbers.get("margin")
        tie = [True] if move.ties == "win" else [False] if move.ties == "lose" else [True, False]
        for success in [True, False] if margin is None else [margin > 0] if margin else tie:
            yield Facts(numbers, card, [card], success)


def find_gap(rules: Rules, move: Move) -> str:
    """Says what is missing, or nothing."""
    if not move.outcomes:
        return ""
    left_out = [
        card for card in rules.deck.cards if all(row.card is not None and card not in row.card for row in move.outcomes)
    ]
    if left_out:
        names = " ".join(dict.fromkeys(left_out))
        return f'there is nothing for {names}. Add a row for each, or a last one for the card "any".'
    by_card = any(row.card is not None for row in move.outcomes)
    for card in rules.deck.cards:
        for facts in islice(_cases(rules, move, card), _MOST_TRIED // len(rules.deck.cards)):
            if not any(applies(row, facts) for row in move.outcomes):
                parts = [card_name(card).lower()] if by_card else []
                parts += [
                    HANDS[int(value or 0)] if key == "hand" else f"{key} {value:g}"
                    for key, value in facts.numbers.items()
                ]
                if any(row.success is not None for row in move.outcomes):
                    parts.append("a success" if facts.success else "a failure")
                case = " with ".join(parts) or "some draws"
                return f"no outcome covers {case}. Widen a row, or end with one that has no condition."
    return ""
