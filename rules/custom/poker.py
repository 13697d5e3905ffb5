"""The best poker hand among any number of cards, some of them wild."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from rules.cards import BY_CODE, Rank, Suit

HANDS = (
    "high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind",
    "straight flush", "five of a kind",
)  # fmt: skip
_HIGH_TO_LOW = range(14, 1, -1)


def _straight(ranks: Collection[int], wild: int) -> Iterator[int]:
    """The top card of each straight that can be made. An ace is also low."""
    for top in range(14, 4, -1):
        if sum((rank if rank > 1 else 14) not in ranks for rank in range(top - 4, top + 1)) <= wild:
            yield top


def _hands(cards: Sequence[tuple[int, Suit]], wild: int) -> Iterator[tuple[int, ...]]:
    """The best hand comes first."""
    counts = Counter(rank for rank, _ in cards)
    suited = [ranks for suit in Suit if len(ranks := [rank for rank, s in cards if s == suit]) + wild >= 5]

    def sets(size: int) -> Iterator[int]:
        return (rank for rank in _HIGH_TO_LOW if counts[rank] + wild >= size)

    def kickers(number: int, *used: int) -> list[int]:
        return sorted((rank for rank in counts if rank not in used), reverse=True)[:number]

    yield from ((9, rank) for rank in sets(5))
    yield from sorted(((8, top) for ranks in suited for top in _straight(ranks, wild)), reverse=True)
    yield from ((7, rank, *kickers(1, rank)) for rank in sets(4))
    for three, two in permutations(sorted(sets(2), reverse=True), 2):
        if max(3 - counts[three], 0) + max(2 - counts[two], 0) <= wild:
            yield 6, three, two
    filled = (ranks + [rank for rank in _HIGH_TO_LOW if rank not in ranks][:wild] for ranks in suited)
    yield from sorted(((5, *sorted(ranks, reverse=True)[:5]) for ranks in filled), reverse=True)
    yield from ((4, top) for top in _straight(counts.keys(), wild))
    yield from ((3, rank, *kickers(2, rank)) for rank in sets(3))
    if not wild and len(pairs := list(sets(2))) > 1:
        yield 2, *pairs[:2], *kickers(1, *pairs[:2])
    yield from ((1, rank, *kickers(3, rank)) for rank in sets(2))
    yield 0, *([14] * wild), *kickers(5)


def deciding_ranks(mine: Sequence[int], theirs: Sequence[int]) -> str:
    """The first ranks in which two hands of one kind differ, as in "king to queen"."""
    ranks = next((pair for pair in zip(mine, theirs, strict=False) if pair[0] != pair[1]), ())
    return " to ".join(Rank((rank - 1) % 13 + 1).name.lower() for rank in ranks)


def best_hand(cards: Sequence[str], wild: Collection[str] = ()) -> tuple[int, ...]:
    """Its place in HANDS, then the ranks that break a tie. A joker that is not wild is worth nothing."""
    natural = [BY_CODE[card] for card in cards if card not in wild and card in BY_CODE]
    ranked = [
        (14 if card.rank == Rank.ACE else int(card.rank), card.suit) for card in natural if card.rank and card.suit
    ]
    return next(_hands(ranked, sum(card in wild for card in cards)))
