"""A task's chances at each difficulty, as each viewer may know them."""

from dataclasses import dataclass, field

from rules.decks import DISCARDS, FINAL, STOCK
from rules.draconis.contest import Contest
from rules.draconis.scoring import chance, total
from rules.draconis.task import HAND, PLAYED, Task, standing
from rules.state import GM, Character, State
from rules.text import percent
from rules.views import Guarded, Secret

USUAL_DIFFICULTIES = range(1, 9)


def _chance(state: State, task: Task, character: Character, difficulty: int, knows_hand: bool) -> float | None:
    """Face-down cards count as unseen, and so does a hand for all but its holder. So odds give nothing away."""
    deck, gm_deck = state.decks[character.id], state.decks[GM]
    known, pool = [*deck.pile(FINAL), *deck.pile(PLAYED)], deck.pile(STOCK) + deck.pile(HAND)
    drawn = task.draws(character)
    if deck.pile(FINAL) or (deck.virtual and task.played):
        drawn = 0
    elif deck.exhausted:
        pool, drawn = deck.pile(DISCARDS) or pool, 1
    elif deck.pile(HAND) and knows_hand:
        known, drawn = list(deck.pile(HAND)), 0
    elif drawn is None:
        return None
    elif not deck.virtual:
        drawn = min(drawn, deck.count)
    if task.first:
        return float(chance(pool, drawn, [], 0, total(known) - total(standing(state, task.first))))
    certain = task.leftovers[:difficulty] if len(task.leftovers) <= difficulty else []
    gm_pool = [card for card in gm_deck.pile(STOCK) + gm_deck.pile(PLAYED) if card not in certain]
    if len(gm_pool) + len(certain) < difficulty:
        certain, gm_pool = certain + gm_pool, list(gm_deck.pile(DISCARDS))
    return float(chance(pool, drawn, gm_pool, difficulty - len(certain), total(known) - total(certain)))


@dataclass(frozen=True)
class Odds:
    holder: str = ""
    chances: dict[int, tuple[float, float]] = field(default_factory=dict)
    """For each difficulty, the chance as the holder of the hand knows it, and as the others do."""
    estimate: bool = False

    @classmethod
    def of(cls, state: State, contest: Contest, *difficulties: int) -> "Odds":
        character = None if contest.rival else contest.character
        decks = [state.decks[key] for key in (GM, *([character.id] if character else []))]
        chances = {}
        for count in difficulties if character else ():
            assert character
            own = _chance(state, contest.task, character, count, knows_hand=True)
            public = _chance(state, contest.task, character, count, False) if decks[1].pile(HAND) else own
            if own is not None and public is not None:
                chances[count] = own, public
        return cls(character.id if character else "", chances, any(deck.estimate or deck.adjustment for deck in decks))

    def own(self, difficulty: int) -> str:
        return self._percent(self.chances[difficulty][0])

    def worded(self, difficulty: int) -> Guarded[str]:
        if difficulty not in self.chances:
            return ""
        return Secret(self.own(difficulty), self._percent(self.chances[difficulty][1]), holder=self.holder)

    def _percent(self, share: float) -> str:
        text = percent(share)
        return "≈" * (self.estimate and text[0].isdigit()) + text
