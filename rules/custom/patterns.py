"""What cards make together, whatever their values. A move can score by one of these, and a row can ask for one."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from rules.cards import BY_CODE
from rules.custom.poker import HANDS, best_hand
from rules.custom.spec import Cards
from rules.custom.words import JOKERS, RANK_OF, SUIT_OF

PATTERNS = ("matches", "same suit", "different suits", "run")
ROYAL_FLUSH = HANDS.index("straight flush") + 0.5
"""For rows, which can name it apart from the other straight flushes. It scores as they do."""


def _longest_run(cards: Collection[str], wild: int) -> int:
    """An ace is low or high."""
    ranks = {int(BY_CODE[card].rank or 0) for card in cards}
    spans = ((low, high) for low in range(1, 15) for high in range(low, min(low + 13, 15)))
    if not wild:
        spans = ((low, high) for low, high in spans if low in ranks and high - low < len(ranks))
    gaps = ((high - low + 1, sum(n % 14 + n // 14 not in ranks for n in range(low, high + 1))) for low, high in spans)
    return max((length for length, missing in gaps if missing <= wild), default=0)


@lru_cache(maxsize=256)
def pattern(name: str, cards: tuple[str, ...], wild: Cards) -> float:
    """The size of one of the PATTERNS among these cards, or for "hand" the poker hand's place in HANDS."""
    if name == "hand":
        hand = best_hand(cards, wild)
        return ROYAL_FLUSH if hand == (int(ROYAL_FLUSH), 14) else hand[0]
    natural = [card for card in cards if card not in wild and card not in JOKERS]
    wilds = sum(card in wild for card in cards)
    if name == "run":
        return max(_longest_run(natural, wilds), bool(cards))
    alike = Counter((RANK_OF if name == "matches" else SUIT_OF)[card] for card in natural)
    if name == "different suits":
        return min(len(alike) + wilds, 4)
    return max(max(alike.values(), default=0) + wilds, bool(cards))
