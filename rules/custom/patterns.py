"""What cards make together, whatever their values. A move can score by one of these, and a row can ask for one."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from rules.custom.card_names import JOKERS, CardNames, Cards
from rules.custom.poker import HANDS, best_hand

PATTERNS = ("matches", "same suit", "different suits", "run")
ROYAL_FLUSH = HANDS.index("straight flush") + 0.5
"""For rows, which can name it apart from the other straight flushes. It scores as they do."""


def _longest_run(ranks: Collection[int], top: int, wild: int) -> int:
    """An ace is low or high."""
    spans = ((low, high) for low in range(1, top + 2) for high in range(low, min(low + top, top + 2)))
    if not wild:
        spans = ((low, high) for low, high in spans if low in ranks and high - low < len(ranks))
    gaps = (
        (high - low + 1, sum((n if n <= top else 1) not in ranks for n in range(low, high + 1))) for low, high in spans
    )
    return max((length for length, missing in gaps if missing <= wild), default=0)


@lru_cache(maxsize=256)
def pattern(name: str, cards: tuple[str, ...], wild: Cards, names: CardNames) -> float:
    """The size of one of the PATTERNS among these cards, or for "hand" the poker hand's place in HANDS."""
    if name == "hand":
        hand = best_hand(cards, wild)
        return ROYAL_FLUSH if hand == (int(ROYAL_FLUSH), 14) else hand[0]
    natural = [card for card in cards if card not in wild and card not in JOKERS]
    wilds = sum(card in wild for card in cards)
    if name == "run":
        ranks = {rank for card in natural if (rank := names.rank_of[card]) and names.suit_of[card]}
        return max(_longest_run(ranks, min(names.top_rank, 100), wilds), bool(cards))
    traits = (names.rank_of[card] if name == "matches" else names.suit_of[card] for card in natural)
    alike = Counter(trait for trait in traits if trait is not None)
    if name == "different suits":
        return min(len(alike) + wilds, len(names.suits))
    return max(max(alike.values(), default=0) + wilds, bool(cards))
