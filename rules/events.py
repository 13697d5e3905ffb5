"""What can happen to a campaign. Events hold outcomes, know no game, and never refuse.

They are stored under their class names, so names and fields are part of the file format.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from rules.decks import DISCARDS, KEPT_PILES, ROUND, SECRET_DISCARDS, SPENT_PILES, STOCK, Deck
from rules.packs import Pack, upright
from rules.state import GM, Character, DeckDebit, Json, Note, Placing, Result, State, Turns, Unfinished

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
    packs: tuple[Pack, ...] = ()

    def apply(self, state: State) -> State:
        return replace(state, rules=self.text, packs=self.packs)


@dataclass(frozen=True)
class TaskSet(Event):
    """With no fields, the task ends."""

    giver: str
    fields: Json

    def apply(self, state: State) -> State:
        tasks = state.tasks | {self.giver: self.fields}
        return replace(state, tasks={giver: fields for giver, fields in tasks.items() if fields})


@dataclass(frozen=True)
class PlaySet(Event):
    fields: Json

    def apply(self, state: State) -> State:
        return replace(state, play=self.fields)


@dataclass(frozen=True)
class UnfinishedSet(Event):
    """With None, it has been finished or discarded."""

    id: str
    task: Unfinished | None

    def apply(self, state: State) -> State:
        tasks = {task.id: task for task in state.unfinished} | {self.id: self.task}
        return replace(state, unfinished=tuple(filter(None, tasks.values())))


@dataclass(frozen=True)
class CardsTouched(Event):
    """What a step did to the records of the cards on the table, which undo and redo put back.

    The records themselves are no part of the state, since undo cannot move a real card.
    """

    before: Json
    after: Json

    def apply(self, state: State) -> State:
        return state


@dataclass(frozen=True)
class TurnsSet(Event):
    turns: Turns

    def apply(self, state: State) -> State:
        present = {each.id for each in self.turns.combatants}
        placings = {key: placing for key, placing in state.placings.items() if key in present}
        gone = {each.id for each in state.turns.combatants if each.seat == GM} - present
        counters = {key: n for key, n in state.counters.items() if ":" not in key or key.rpartition(":")[2] not in gone}
        return replace(state, turns=self.turns, placings=placings, counters=counters)


@dataclass(frozen=True)
class KindSaved(Event):
    """It takes the place of the kind called `was`, and that one's combatants. With no sheet, it is removed."""

    name: str
    sheet: Json | None
    was: str

    def apply(self, state: State) -> State:
        combatants = tuple(replace(c, kind=self.name) if c.kind == self.was else c for c in state.turns.combatants)
        kinds = state.kinds | {self.was: None, self.name: self.sheet}
        return replace(state, kinds=kinds, turns=replace(state.turns, combatants=combatants))


@dataclass(frozen=True)
class Placed(Event):
    combatant: str
    placing: Placing | None

    def apply(self, state: State) -> State:
        present, placings = (
            {each.id for each in state.turns.combatants},
            state.placings | {self.combatant: self.placing},
        )
        return replace(state, placings={key: each for key, each in placings.items() if each and key in present})


@dataclass(frozen=True)
class RoundEnded(Event):
    """All but those who hold give up their placings, and their cards are discarded."""

    def apply(self, state: State) -> State:
        held = {key: placing for key, placing in state.placings.items() if key in state.turns.held}
        staying, decks = Counter(upright(card) for each in held.values() for card in each.cards or ()), {}
        for key, deck in state.decks.items():
            lying = Counter(deck.pile(ROUND))
            decks[key], staying = deck.moved(list((lying - staying).elements()), DISCARDS, ROUND), staying - lying
        turns = replace(state.turns, current=None, after=None, round=state.turns.round + 1)
        return replace(state, decks=decks, turns=turns, placings=held)


@dataclass(frozen=True)
class CountersSet(Event):
    """With `anew`, the others go back to their start. An `ending` of None stays as it is."""

    values: dict[str, int | None]
    ending: str | None = None
    anew: bool = False

    def apply(self, state: State) -> State:
        counters = self.values if self.anew else state.counters | self.values
        return replace(state, counters=counters, ending=state.ending if self.ending is None else self.ending)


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
            decks={key: value for key, value in state.decks.items() if key.rpartition(":")[2] != self.id},
            tasks={key: value for key, value in state.tasks.items() if key != self.id},
        )


@dataclass(frozen=True)
class DeckMade(Event):
    deck: str
    virtual: bool
    order: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, decks=state.decks | {self.deck: Deck(self.virtual, {STOCK: self.order})})


@dataclass(frozen=True)
class Moved(Event):
    deck: str
    cards: tuple[str, ...]
    to: str
    source: str = ""

    def apply(self, state: State) -> State:
        return _change_deck(state, self.deck, lambda deck: deck.moved(self.cards, self.to, self.source))


@dataclass(frozen=True)
class Shuffled(Event):
    deck: str
    gather: tuple[str, ...]
    order: tuple[str, ...]
    if_due: bool = False
    """A real deck's shuffle comes and goes with the result that calls for it, when that is corrected."""

    def apply(self, state: State) -> State:
        if self.if_due and not (self.deck in state.decks and state.decks[self.deck].shuffle_due):
            return state
        return _change_deck(state, self.deck, lambda deck: deck.shuffled(self.gather, self.order))


@dataclass(frozen=True)
class DeckMarked(Event):
    deck: str
    count: int | None = None
    estimate: bool | None = None
    exhausted: bool | None = None
    shuffle_due: bool = False

    def apply(self, state: State) -> State:
        return _change_deck(state, self.deck, self._mark)

    def _mark(self, deck: Deck) -> Deck:
        return replace(
            deck,
            adjustment=deck.adjustment if self.count is None else self.count - len(deck.pile(STOCK)),
            counted=deck.counted or self.count is not None,
            estimate=deck.estimate if self.estimate is None else self.estimate,
            exhausted=deck.exhausted if self.exhausted is None else self.exhausted,
            shuffle_due=deck.shuffle_due or self.shuffle_due,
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
    # A secret card that everyone saw discarded before stays there, or its going would tell.
    cards = [card for card in charge.cards if charge.to != SECRET_DISCARDS or upright(card) not in deck.pile(DISCARDS)]
    moved = deck.moved(cards, charge.to, STOCK)
    # A card that was used already still stands for one that left the deck.
    repeats = 0 if charge.to in KEPT_PILES else len(charge.cards) - (len(deck.unplayed) - len(moved.unplayed))
    return replace(moved, adjustment=deck.adjustment - repeats, estimate=deck.estimate or charge.kept_back)


@dataclass(frozen=True)
class Corrected(Event):
    """Stands in for the closed result with the same id. All that follows from it does so when history is replayed."""

    result: Result

    def apply(self, state: State) -> State:
        return replace(state, results=tuple(self.result if old.id == self.result.id else old for old in state.results))


EVENTS: dict[str, type[Event]] = {event.__name__: event for event in Event.__subclasses__()}
