"""The task in hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from rules import tasks
from rules.cards import Code
from rules.decks import DISCARDS, FINAL, STOCK
from rules.events import DeckMarked
from rules.recorder import Recorder
from rules.state import Character, Json, State
from rules.text import one_of

Attribute = Literal["Force", "Mind", "Heart", "Guts"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
MAX_DIFFICULTY = 20
HAND, PLAYED = "hand", "played"


@dataclass(frozen=True)
class Task(tasks.Task):
    """In a group, its owner is the one whose cards the GM has said come next."""

    attribute: Attribute | None = None
    skill: str | None = None
    difficulty: int | None = None
    committed: bool = False
    played: bool = False
    """The player is done without showing a real card: a virtual hand was played, or nothing was."""
    leftovers: list[Code] = field(default_factory=list)
    """The last cards of the GM's virtual deck, dealt before a reshuffle, which anyone can work out."""
    opponent: str | None = None
    """A character who plays in the GM's place."""
    opponent_attribute: Attribute | None = None
    opponent_skill: str | None = None
    drawn: list[str] = field(default_factory=list)
    hands: dict[str, list[Code]] = field(default_factory=dict)
    """Where several characters play, these two say for each what `committed` and `played` say for one."""

    @property
    def several(self) -> list[str]:
        """Those who have yet to get their result, in a task that is not one character's."""
        return [self.owner, self.opponent] if self.owner and self.opponent else self.waiting

    @property
    def first(self) -> str:
        """In a group that goes on, the id of the result for which the GM's cards were turned."""
        return next(filter(None, self.done.values()), "") if self.waiting else ""

    @property
    def under_way(self) -> bool:
        return self.committed or bool(self.drawn or self.first)

    def own(self, key: str) -> "Task":
        """The task as it stands for one of those who play it."""
        if not self.several:
            return self
        own = replace(self, owner=key, committed=key in self.drawn, played=key in self.hands)
        if key == self.opponent:
            return replace(own, attribute=self.opponent_attribute or self.attribute, skill=self.opponent_skill)
        return own

    def unopposed(self) -> "Task":
        return replace(self, opponent=None, opponent_attribute=None, opponent_skill=None)

    def draws(self, character: Character | None) -> int | None:
        if not character or not self.attribute:
            return None
        return character.sheet[self.attribute] + character.sheet["skills"].get(self.skill, 0)


def standing(state: State, first: str) -> list[str]:
    """The GM's cards, once they have been turned for the first of a group."""
    return next((result.outcome["gm"] for result in state.results if result.id == first), []) if first else []


def called(attribute: str | None, settings: Json) -> str | None:
    """A table may give an attribute another name. Sheets and commands still go by the first."""
    return attribute and settings.get(attribute, attribute)


def put_under(tx: Recorder, deck_id: str, pile: str) -> None:
    if tx.state.decks[deck_id].pile(pile):
        tx.move_pile(deck_id, pile, STOCK)
        tx.emit(DeckMarked(deck_id, estimate=True))


def put_dealt_cards_under(tx: Recorder) -> None:
    for deck_id in tx.state.decks:
        put_under(tx, deck_id, PLAYED)
        put_under(tx, deck_id, HAND)


def call_off(tx: Recorder) -> None:
    put_dealt_cards_under(tx)
    tx.end_task()


def commit(tx: Recorder, key: str | None, played: list[str] | None = None) -> None:
    task = Task.of(tx.state)
    if not (task.several and key):
        return tx.put(replace(task, owner=key, committed=True, played=played is not None))
    task = replace(task, drawn=list(dict.fromkeys([*task.drawn, key])))
    if played is not None:
        task = replace(
            task, hands=task.hands | {key: played}, owner=None if task.owner == key and task.waiting else task.owner
        )
    return tx.put(task)


def attribute_named(settings: Json, text: str) -> Attribute | None:
    names = {settings.get(each, each): each for each in ATTRIBUTES} | {each: each for each in ATTRIBUTES}
    return names[one_of(text, names, "an attribute")] if text else None


def skills_of(state: State, keys: Sequence[str]) -> dict[str, int]:
    return {name: rating for key in keys for name, rating in state.characters[key].sheet["skills"].items()}


def exhaust(tx: Recorder, character: Character) -> None:
    tx.emit(DeckMarked(character.id, exhausted=True))
    deck = tx.state.decks[character.id]
    if deck.virtual:
        tx.move(character.id, [tx.rng.choice(deck.pile(DISCARDS))], FINAL, source=DISCARDS)
    tx.note("event", f"{character.name} is exhausted.")
