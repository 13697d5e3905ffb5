"""The odds of a draw, from the decks as they stand."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import cast

from rules.custom.amounts import not_known
from rules.custom.draw import Draw
from rules.custom.odds import Pool, chances
from rules.custom.records import Inputs
from rules.custom.scoring import Scorer
from rules.custom.shown import has_hidden_numbers
from rules.custom.spec import ASK, Drawing, Move, Rules
from rules.decks import STOCK, Deck
from rules.packs import reverse, upright
from rules.state import GM, PLAYER, Result, State
from rules.text import percent

_MOST_LABELS = 6


def unseen(side: Drawing, deck: Deck, less: Pool = (), more: Pool = ()) -> Pool:
    """The cards that may come next. Those in hands count as unseen, so the odds give none away."""
    piles = (pile for name, pile in deck.piles.items() if name == STOCK or name.startswith(("hand ", "drawn ")))
    left = Counter(card for pile in (*piles, more) for card in pile if card in side.cards) - Counter(map(upright, less))
    pool = sorted(left.elements())
    return tuple(next((cards for part in side.stock.stack if (cards := [c for c in pool if c in part])), pool))


@lru_cache(maxsize=256)
def _foreseeable(move: Move) -> bool:
    """Not where someone picks cards, nor where a row's die or a card's way up decides."""
    rows = move.deciding_rows
    named = [
        *(among for row in rows for among in (row.card, row.gm_card, *dict(row.has)) if among),
        move.count,
        move.subtract,
    ]
    turning = [
        (card, reverse(card))
        for side in move.sides.values()
        for card in side.stock.cards
        if reverse(card) in side.cards
    ]
    by_way_up = any(
        move.values[up] != move.values[down] or any((up in c) != (down in c) for c in named) for up, down in turning
    )
    by_dice = any(die.name in row.reads for die in move.row_dice for row in rows)
    return not (move.is_cardless or by_way_up or by_dice or any(side.from_hand for side in move.sides.values()))


def _pools(move: Move, inputs: Inputs, pool: Callable[[str, Drawing], Pool]) -> tuple[Pool, Pool | None]:
    """The GM has none of their own where both sides draw the same cards of one deck."""
    decks, gm = inputs["decks"], move.sides.get(GM)
    is_apart = gm and (decks[GM] != decks[PLAYER] or gm.cards != move.own.cards)
    return pool(decks[PLAYER], move.own), pool(decks[GM], gm) if gm and is_apart else None


def _chances_in_words(draw: Draw, held: Pool, pool: Pool, gm_pool: Pool | None) -> tuple[str, bool]:
    """And whether they were counted."""
    move, numbers = draw.move, draw.scorer.numbers
    if move.may_stop and numbers.bust is not None:
        busts = sum(draw.scorer.score([*held, card]).bust for card in pool)
        return f"{percent(busts / len(pool))} to go bust" if held and pool else "", True
    labels = dict.fromkeys(row.label for row in move.outcomes if row.label and "{" not in row.label)
    if move.is_compared:
        judged = GM in move.sides or numbers.against is not None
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


def odds_in_words(rules: Rules, state: State, draw: Draw, *, for_the_gm: bool) -> str:
    move, inputs, mine = draw.move, draw.inputs, draw.cards[PLAYER]
    is_hidden = not for_the_gm and (inputs.get("foe_is_gms") or inputs.get("by_gm"))
    is_unknown = (
        not inputs["decks"][PLAYER]
        or not_known(rules, move, inputs)
        or (move.suit == ASK and not draw.scorer.numbers.suit)
    )
    if is_hidden or is_unknown or (mine and not draw.may_go_on) or None in mine or not _foreseeable(move):
        return ""

    def pool(key: str, side: Drawing) -> Pool:
        real = (name for name in draw.cards if inputs["decks"][name] == key and name not in inputs["virtual"])
        return unseen(side, state.decks[key], tuple(card for name in real for card in draw.cards[name] if card))

    words, counted = _chances_in_words(draw, tuple(filter(None, mine)), *_pools(move, inputs, pool))
    decks = (state.decks[inputs["decks"][side]] for side in move.sides)
    exact = counted and not any(deck.estimate or deck.adjustment for deck in decks)
    return words and words + " with the next card" * move.may_stop + " (an estimate)" * (not exact)


def chance_before(rules: Rules, state: State, result: Result) -> float | None:
    """None where the player chooses cards or when to stop, since the result is then no measure of luck."""
    inputs = cast(Inputs, result.inputs)
    if inputs["move"] not in rules.moves or result.outcome["success"] is None or has_hidden_numbers(result):
        return None
    scorer, drawn, decks = Scorer.of(rules, inputs), inputs["drawn"], inputs["decks"]
    move = scorer.move
    if move.may_stop or move.cheat or "group" in inputs or not _foreseeable(move) or drawn.keys() != move.sides.keys():
        return None
    if not state.decks.keys() >= {decks[side] for side in drawn}:
        return None

    def pool(key: str, side: Drawing) -> Pool:
        cards = (upright(card) for name in drawn if decks[name] == key for card in drawn[name])
        gone = Counter(cards) - Counter(state.decks[key].pile(STOCK))
        return unseen(side, state.decks[key], more=tuple(gone.elements()))

    if GM in drawn and not scorer.is_counted(gm=True):
        scorer = replace(scorer, numbers=replace(scorer.numbers, gm=scorer.numbers.gm._replace(draw=len(drawn[GM]))))
    found = chances(scorer, *_pools(move, inputs, pool))
    return float(found.success) if found else None
