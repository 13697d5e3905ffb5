"""Collects the events of one command, applying each as it comes."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Protocol

from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.events import DeckMade, Event, Moved, Noted, PlaySet, Shuffled, TaskSet, TurnsSet
from rules.packs import reverse
from rules.state import GM, Json, Note, State, Turns
from rules.tasks import Play, Task


class Dealer(Protocol):
    """What the recorder needs to know of a game."""

    shared_decks: Mapping[str, str]

    def cards_of(self, deck_id: str) -> list[str]: ...

    def stacked(self, deck_id: str, cards: Sequence[str]) -> list[str]: ...

    def may_reverse(self, card: str, deck_id: str) -> bool: ...

    def settings(self, state: State) -> Json: ...


class Recorder:
    def __init__(self, game: Dealer, state: State, rng: Random) -> None:
        self.game, self.state, self.rng = game, state, rng
        self.events: list[Event] = []

    @property
    def settings(self) -> Json:
        return self.game.settings(self.state)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = event.apply(self.state)

    def new_id(self) -> str:
        return f"{self.rng.getrandbits(48):012x}"

    def put(self, task: Task, giver: str = GM) -> None:
        self.set_task(giver, task.written(self.state.tasks.get(giver, {})))

    def set_task(self, giver: str, fields: Json) -> None:
        if fields != self.state.tasks.get(giver, {}):
            self.emit(TaskSet(giver, fields))

    def end_task(self, giver: str = GM) -> None:
        self.set_task(giver, {})

    def bring_forward(self, seat: str) -> None:
        """This seat plays next. Another's task waits for them, and one that is nobody's is taken over."""
        shown, own = self.state.tasks.get(GM, {}), self.state.tasks.get(seat, {})
        if (owner := shown.get("owner")) in self.state.characters and owner != seat:
            self.set_task(owner, shown)
            shown = {}
        self.end_task(seat)
        self.set_task(GM, shown | own | {"owner": seat})

    def keep(self, play: Play) -> None:
        if (fields := play.written({})) != self.state.play:
            self.emit(PlaySet(fields))

    def set_turns(self, turns: Turns) -> None:
        if turns != self.state.turns:
            self.emit(TurnsSet(turns))

    def note(self, kind: str, text: str) -> None:
        self.emit(Noted(Note(self.new_id(), kind, text)))

    def make_deck(self, deck_id: str, virtual: bool) -> None:
        cards = self.game.cards_of(deck_id)
        self.emit(DeckMade(deck_id, virtual, self._shuffled(deck_id, cards) if virtual else tuple(cards)))

    def _shuffled(self, deck_id: str, cards: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.game.stacked(deck_id, self.rng.sample(cards, len(cards))))

    def move(self, deck_id: str, cards: Sequence[str], to: str = DISCARDS, *, source: str) -> None:
        """`source` tells two cards that are alike apart."""
        if cards:
            self.emit(Moved(deck_id, tuple(cards), to, source))

    def move_pile(self, deck_id: str, pile: str, to: str = DISCARDS) -> None:
        self.move(deck_id, self.state.decks[deck_id].lying(pile), to, source=pile)

    def shuffle(self, deck_id: str, gather: Sequence[str] = SPENT_PILES) -> None:
        deck = self.state.deck(deck_id)
        cards = [card for name in (STOCK, *gather) for card in deck.pile(name)] if deck.virtual else []
        self.emit(Shuffled(deck_id, tuple(gather), self._shuffled(deck_id, cards)))

    def deal(self, deck_id: str, cards: Sequence[str], to: str) -> list[str]:
        """From the stock. A card that may be reversed comes either way up, with an even chance."""
        dealt = [reverse(c) if self.game.may_reverse(c, deck_id) and self.rng.getrandbits(1) else c for c in cards]
        self.move(deck_id, dealt, to, source=STOCK)
        return dealt

    def draw(self, deck_id: str, count: int, to: str, *, reshuffle: bool = True) -> list[str]:
        """Take up to `count` cards off a virtual deck, and the rest from its shuffled discards."""
        cards = self.deal(deck_id, self.state.decks[deck_id].pile(STOCK)[: max(count, 0)], to)
        if len(cards) < count and reshuffle and self.state.decks[deck_id].spent:
            self.shuffle(deck_id)
            cards += self.draw(deck_id, count - len(cards), to, reshuffle=False)
        return cards
