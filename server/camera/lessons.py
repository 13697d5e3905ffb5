"""Teach it my deck: which card is which, when the GM has laid out a suit, the jokers or a back."""

from collections.abc import Sequence

from rules.cards import BY_CODE, JOKER, STANDARD_DECK, Suit, codes
from server.play.matching import BACK
from vision.reading import SeenCard

STEPS = {
    **{suit.name.lower(): codes(card for card in STANDARD_DECK if card.suit == suit) for suit in Suit},
    "jokers": [str(JOKER)],
    "back": [BACK],
}


def in_reading_order(cards: dict[str, SeenCard]) -> list[str]:
    """Ids row by row, from left to right."""
    rows: list[list[str]] = []
    for key in sorted(cards, key=lambda key: cards[key].patch.y):
        patch = cards[key].patch
        if not rows or patch.y - cards[rows[-1][-1]].patch.y > 0.45 * patch.height:
            rows.append([])
        rows[-1].append(key)
    return [key for row in rows for key in sorted(row, key=lambda key: cards[key].patch.x)]


def propose(cards: dict[str, SeenCard], expected: Sequence[str]) -> dict[str, str | None]:
    """The order in which cards lie decides, unless the readings show that they lie in another."""
    order = in_reading_order(cards)
    if len(expected) == 1:
        return dict.fromkeys(order, expected[0])
    read = {
        key: f"{rank.code}{expected[0][-1]}"
        for key in order
        if (rank := BY_CODE.get(cards[key].card or "", JOKER).rank) and cards[key].sure
    }
    if len(order) == len(expected):
        # From across the table, the rows run the other way.
        for layout in (dict(zip(order, expected, strict=True)), dict(zip(order[::-1], expected, strict=True))):
            if sum(layout[key] == code for key, code in read.items()) >= 0.5 * len(read):
                return {key: layout[key] for key in order}
    unique = {key: code for key, code in read.items() if list(read.values()).count(code) == 1}
    missing = [code for code in expected if code not in unique.values()]
    by_elimination = missing[0] if len(missing) == 1 == len(order) - len(unique) else None
    return {key: unique.get(key, by_elimination) for key in order}
