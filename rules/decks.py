"""A deck's books: where each of its cards is. Cards are held as their upright codes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.packs import FRENCH, is_reversed, reverse, upright

STOCK = "stock"
DISCARDS = "discards"
SECRET_DISCARDS = "secret discards"
SPENT_PILES = (DISCARDS, SECRET_DISCARDS)
ROUND = "round"
"""Cards that lie in front of their combatants until the round ends."""
FINAL = "final"
"""A card that serves every task until its deck is shuffled."""
ASIDE = "aside"
"""Cards that its owner's deck leaves out."""
KEPT_PILES = (STOCK, FINAL, "hands")
"""A real card that goes to one of these may be seen again."""
_JOKERS = FRENCH.having(kind="joker")
_SUITED = [card for card in FRENCH.cards if card not in _JOKERS]


def full_deck(jokers: int) -> list[str]:
    return _SUITED + [_JOKERS[0]] * jokers


def parted(cards: Sequence[str], others: Sequence[str]) -> tuple[list[str], list[str]]:
    """In order, those of the cards that `others` has too, each as often as it has it, and the rest."""
    left, shared, rest = Counter(others), list[str](), list[str]()
    for card in cards:
        (shared if left[card] > 0 else rest).append(card)
        left[card] -= 1
    return shared, rest


@dataclass(frozen=True)
class Deck:
    """Every card is in exactly one pile.

    A virtual deck's stock is in order, top first. A real deck's is merely the cards not seen since its shuffle.
    """

    virtual: bool
    piles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    adjustment: int = 0
    """How far a real deck's count is from its number of unseen cards."""
    estimate: bool = False
    """Cards have gone under the deck, so the unseen ones are no longer equally likely."""
    exhausted: bool = False
    counted: bool = False
    """The GM has set the count, and no card has moved since."""
    shuffle_due: bool = False
    """A result has called for a shuffle, which comes when the task or the round is over."""
    turned: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The places in each pile of the cards that lie reversed. The stock has none."""

    def pile(self, name: str) -> tuple[str, ...]:
        return self.piles.get(name, ())

    def lying(self, name: str) -> tuple[str, ...]:
        """A pile with each card the way up that it went there."""
        if not (turned := set(self.turned.get(name, ()))):
            return self.pile(name)
        return tuple(reverse(card) if place in turned else card for place, card in enumerate(self.pile(name)))

    @property
    def count(self) -> int:
        return max(0, len(self.pile(STOCK)) + self.adjustment)

    @property
    def size(self) -> int:
        return sum(map(len, self.piles.values())) - len(self.pile(ASIDE))

    @property
    def spent(self) -> tuple[str, ...]:
        return self.pile(DISCARDS) + self.pile(SECRET_DISCARDS)

    @property
    def unplayed(self) -> list[str]:
        """The stock and the hands."""
        return [card for name, pile in self.piles.items() if name == STOCK or name.startswith("hand") for card in pile]

    def stock_with(self, cards: Sequence[str]) -> list[str]:
        """The stock as it was before these cards were drawn from it."""
        stock = self.pile(STOCK)
        return [*stock, *(card for card in dict.fromkeys(map(upright, cards)) if card not in stock)]

    def moved(self, cards: Sequence[str], to: str, source: str = "") -> "Deck":
        """Take cards from wherever they are to the bottom of a pile. A card that the deck lacks is passed over."""
        piles, turned = self.piles | {to: self.pile(to)}, dict(self.turned)
        # Jokers are alike, so look first where the card is said to be, and last where it is going.
        search = sorted(piles, key=lambda name: (name != source, name == to))
        for card in cards:
            face = upright(card)
            if not (found := next((name for name in search if face in piles[name]), None)):
                continue
            pile, place = piles[found], piles[found].index(face)
            if places := turned.get(found):
                alike = (n for n, each in enumerate(pile) if each == face and (n in places) == is_reversed(card))
                place = next(alike, place)
                turned[found] = tuple(n - (n > place) for n in places if n != place)
            piles[found] = pile[:place] + pile[place + 1 :]
            if card != face and to != STOCK:
                turned[to] = (*turned.get(to, ()), len(piles[to]))
            piles[to] += (face,)
        return replace(self, piles=piles, turned={name: each for name, each in turned.items() if each}, counted=False)

    def shuffled(self, gather: Sequence[str], order: Sequence[str]) -> "Deck":
        """Return piles to the stock and put it in `order`. Cards that the order lacks go to the bottom."""
        loose = [card for name in (STOCK, *gather) for card in self.pile(name)]
        stock, _ = parted(order, loose)
        _, loose = parted(loose, stock)
        piles = {name: pile for name, pile in self.piles.items() if name not in gather}
        stock += loose if self.virtual else sorted(loose)  # A real deck's books know no order.
        turned = {name: places for name, places in self.turned.items() if name not in gather}
        deck = replace(self, piles=piles | {STOCK: tuple(stock)}, turned=turned, estimate=False, counted=False)
        return replace(deck, adjustment=0, shuffle_due=False) if DISCARDS in gather else deck
