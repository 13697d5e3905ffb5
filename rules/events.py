"""What can happen to a campaign. Events hold outcomes, know no game, and never refuse.

They are stored under their class names, so names and fields are part of the file format.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from rules.cards import Code
from rules.decks import SPENT_PILES, STOCK, Deck
from rules.state import Character, DeckDebit, Json, Note, Result, State

RECENT = 20


class Event(ABC):
    @abstractmethod
    def apply(self, state: State) -> State: ...


def _change_deck(state: State, deck_id: str, change: Callable[[Deck], Deck]) -> State:
    if deck_id not in state.decks:
        return state
    return replace(state, decks=state.decks | {deck_id: change(state.decks[deck_id])})


def _listed(state: State, entry_id: str) -> tuple[str, ...]:
    return state.order if entry_id in state.order else (*state.order, entry_id)[-RECENT:]


def _unlisted(state: State, entry_id: str) -> tuple[str, ...]:
    return tuple(key for key in state.order if key != entry_id)


@dataclass(frozen=True)
class Configured(Event):
    settings: Json

    def apply(self, state: State) -> State:
        return replace(state, settings=state.settings | self.settings)


@dataclass(frozen=True)
class RulesSet(Event):
    text: str

    def apply(self, state: State) -> State:
        return replace(state, rules=self.text)


@dataclass(frozen=True)
class StakesSet(Event):
    text: str

    def apply(self, state: State) -> State:
        return replace(state, stakes=self.text)


@dataclass(frozen=True)
class PlayChanged(Event):
    changes: Json

    def apply(self, state: State) -> State:
        return replace(state, play=state.play | self.changes)


@dataclass(frozen=True)
class CharacterSaved(Event):
    character: Character

    def apply(self, state: State) -> State:
        return replace(state, characters=state.characters | {self.character.id: self.character})


@dataclass(frozen=True)
class CharacterRemoved(Event):
    id: str

    def apply(self, state: State) -> State:
        return replace(
            state,
            characters={key: value for key, value in state.characters.items() if key != self.id},
            decks={key: value for key, value in state.decks.items() if key != self.id},
        )


@dataclass(frozen=True)
class DeckMade(Event):
    deck: str
    virtual: bool
    order: tuple[Code, ...]

    def apply(self, state: State) -> State:
        return replace(state, decks=state.decks | {self.deck: Deck(self.virtual, {STOCK: self.order})})


@dataclass(frozen=True)
class Moved(Event):
    deck: str
    cards: tuple[Code, ...]
    to: str
    source: str = ""

    def apply(self, state: State) -> State:
        return _change_deck(state, self.deck, lambda deck: deck.moved(self.cards, self.to, self.source))


@dataclass(frozen=True)
class Shuffled(Event):
    deck: str
    gather: tuple[str, ...]
    order: tuple[Code, ...]

    def apply(self, state: State) -> State:
        return _change_deck(state, self.deck, lambda deck: deck.shuffled(self.gather, self.order))


@dataclass(frozen=True)
class DeckMarked(Event):
    deck: str
    count: int | None = None
    estimate: bool | None = None
    exhausted: bool | None = None

    def apply(self, state: State) -> State:
        return _change_deck(state, self.deck, self._mark)

    def _mark(self, deck: Deck) -> Deck:
        return replace(
            deck,
            adjustment=deck.adjustment if self.count is None else self.count - len(deck.pile(STOCK)),
            counted=deck.counted or self.count is not None,
            estimate=deck.estimate if self.estimate is None else self.estimate,
            exhausted=deck.exhausted if self.exhausted is None else self.exhausted,
        )


@dataclass(frozen=True)
class Noted(Event):
    note: Note

    def apply(self, state: State) -> State:
        return replace(state, notes=(*state.notes, self.note)[-RECENT:], order=_listed(state, self.note.id))


@dataclass(frozen=True)
class NoteEdited(Event):
    """Stands in for the note with the same id. One with no text is removed."""

    note: Note

    def apply(self, state: State) -> State:
        notes = (self.note if old.id == self.note.id else old for old in state.notes)
        order = state.order if self.note.text else _unlisted(state, self.note.id)
        return replace(state, notes=tuple(note for note in notes if note.text), order=order)


@dataclass(frozen=True)
class Opened(Event):
    """A result is shown while its cards still lie there. None takes an open result back."""

    result: Result | None

    def apply(self, state: State) -> State:
        if self.result:
            return replace(state, open=self.result, order=_listed(state, self.result.id))
        return replace(state, open=None, order=_unlisted(state, state.open.id if state.open else ""))


@dataclass(frozen=True)
class Closed(Event):
    result: Result

    def apply(self, state: State) -> State:
        decks = dict(state.decks)
        reshuffled = {repeat.deck for repeat in self.result.repeats if self.result.answer == "reshuffled"}
        for deck_id in reshuffled & decks.keys():
            decks[deck_id] = decks[deck_id].shuffled(SPENT_PILES, ())
        for charge in self.result.charges:
            if charge.deck in decks and not decks[charge.deck].virtual:
                decks[charge.deck] = _charged(decks[charge.deck], charge)
        results, order = (*state.results, self.result)[-RECENT:], _listed(state, self.result.id)
        return replace(state, decks=decks, open=None, results=results, order=order)


def _charged(deck: Deck, charge: DeckDebit) -> Deck:
    moved = deck.moved(charge.cards, charge.to)
    # A card that was discarded already still stands for one that left the deck.
    repeats = len(charge.cards) - (len(moved.spent) - len(deck.spent)) if charge.to in SPENT_PILES else 0
    return replace(moved, adjustment=deck.adjustment - repeats, estimate=deck.estimate or charge.kept_back)


@dataclass(frozen=True)
class Corrected(Event):
    """Stands in for the closed result with the same id. The decks follow when history is replayed."""

    result: Result

    def apply(self, state: State) -> State:
        return replace(state, results=tuple(self.result if old.id == self.result.id else old for old in state.results))


EVENTS: dict[str, type[Event]] = {
    event.__name__: event
    for event in (
        Configured, PlayChanged, CharacterSaved, CharacterRemoved, DeckMade, Moved, Shuffled, DeckMarked, Noted,
        NoteEdited, Opened, Closed, Corrected, RulesSet, StakesSet,
    )
}  # fmt: skip
