"""The odds of a draw, from the decks as they stand."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from typing import cast

from rules.custom.amounts import Numbers
from rules.custom.odds import Pool, chances
from rules.custom.play import Draw, Inputs
from rules.custom.scoring import Scorer
from rules.custom.spec import Move, Rules
from rules.decks import STOCK, Deck
from rules.state import GM, PLAYER, Result, State
from rules.text import percent

_MOST_LABELS = 6


def unseen(rules: Rules, move: Move, deck: Deck, less: Pool = (), more: Pool = ()) -> Pool:
    """The cards that may come next. Those in hands count as unseen, so the odds give none away."""
    piles = (pile for name, pile in deck.piles.items() if name == STOCK or name.startswith("hand "))
    left = Counter(card for pile in (*piles, more) for card in pile if card in move.pile) - Counter(less)
    pool = sorted(left.elements())
    return tuple(next((cards for part in rules.deck.stack if (cards := [c for c in pool if c in part])), pool))


def _chances_in_words(draw: Draw, held: Pool, pool: Pool, gm_pool: Pool | None) -> tuple[str, bool]:
    """And whether they were counted."""
    move = draw.move
    if move.may_stop and draw.numbers.bust is not None:
        busts = sum(draw.scorer.score([*held, card]).bust for card in pool)
        return f"{percent(busts / len(pool))} to go bust" if held and pool else "", True
    labels = dict.fromkeys(row.label for row in move.outcomes if row.label)
    if move.is_compared:
        judged = move.opponent == "gm" or draw.numbers.against is not None
    else:
        judged = bool(move.outcomes) and all(row.counts_as is not None for row in move.outcomes)
    if any(draw.cards.get(GM, ())) or not (judged or (not move.is_compared and 1 < len(labels) <= _MOST_LABELS)):
        return "", True
    if not (found := chances(draw.scorer, pool, gm_pool, held)):
        return "", True
    if judged:
        return f"{percent(float(found.success))} to succeed", found.exact
    shares = {label: share for label in labels if (share := found.labels.get(label, Fraction())) and share < 1}
    return " · ".join(f"{label} {percent(float(share))}" for label, share in shares.items()), found.exact


def odds_in_words(rules: Rules, state: State, draw: Draw) -> str:
    move, decks, mine = draw.move, draw.inputs["decks"], draw.cards[PLAYER]
    if move.from_hand or draw.lacks in ("character", "suit") or (mine and not draw.may_go_on) or None in mine:
        return ""

    def pool(key: str) -> Pool:
        real = (side for side in decks if decks[side] == key and side not in draw.inputs["virtual"])
        return unseen(rules, move, state.decks[key], tuple(card for side in real for card in draw.cards[side] if card))

    gm_pool = pool(decks[GM]) if decks.get(GM, decks[PLAYER]) != decks[PLAYER] else None
    words, counted = _chances_in_words(draw, tuple(filter(None, mine)), pool(decks[PLAYER]), gm_pool)
    exact = counted and not any(state.decks[key].estimate or state.decks[key].adjustment for key in decks.values())
    return words and words + " with the next card" * move.may_stop + " (an estimate)" * (not exact)


def chance_before(rules: Rules, state: State, result: Result) -> float | None:
    """None where the player chooses cards or when to stop, since the result is then no measure of luck."""
    inputs, move = cast(Inputs, result.inputs), rules.moves.get(result.inputs["move"])
    drawn, decks = inputs["drawn"], inputs["decks"]
    if not move or result.outcome["success"] is None or move.from_hand or move.may_stop or move.cheat:
        return None
    if not state.decks.keys() >= set(decks.values()):
        return None

    def pool(key: str) -> Pool:
        cards = tuple(card for side in drawn if decks[side] == key for card in drawn[side])
        gone = Counter(cards) - Counter(state.decks[key].pile(STOCK))
        return unseen(rules, move, state.decks[key], more=tuple(gone.elements()))

    numbers = Numbers.of(move, inputs)
    if GM in drawn and not (numbers.gm_draw or move.gm_until):
        numbers = replace(numbers, gm_draw=len(drawn[GM]))
    gm_pool = pool(decks[GM]) if decks.get(GM, decks[PLAYER]) != decks[PLAYER] else None
    found = chances(Scorer(rules, move, numbers), pool(decks[PLAYER]), gm_pool)
    return float(found.success) if found else None
