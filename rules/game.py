"""What a game supplies. Everything else is the same for all games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from rules import turns
from rules.cards import JOKER_CODE
from rules.decks import full_deck
from rules.errors import IllegalError
from rules.events import Event, RulesSet
from rules.options import Option, defaults
from rules.packs import FRENCH, Pack, pack_of, reverse, upright, written
from rules.places import Place, of_characters, of_sides
from rules.recorder import Recorder
from rules.shipped_packs import SHIPPED
from rules.state import PLAYER, Character, Combatant, Json, Result, State
from rules.table import Table, TableCard, typed_cards
from rules.tasks import Play, Task
from rules.views import Field, Guarded, ResultView, TaskView

Power = Literal["characters", "tasks", "cards", "log"]
"""What phones may do unless the GM switches it off: edit a character, start a task, give real cards, read the log."""
POWERS: tuple[Power, ...] = get_args(Power)


@dataclass(frozen=True)
class Interpretation:
    """What a table of cards amounts to. It has no result while it is incomplete."""

    result: Result | None = None
    used: Sequence[TableCard] = ()
    takes: tuple[str, ...] = ()
    """The givers of the tasks that the cards are played for."""
    final: bool = False
    """No further card can change the result, or another task's cards have come, so it is closed at once."""
    awaits_more: bool = False
    """The cards may be the first part of something, so typed cards join them."""
    part_of: bool = False
    """The task would go on without these cards, as a group's does."""
    owner: str | None = None
    """Whose part of it a card with no name on it then is."""
    awaits_names: bool = False
    """Its result has no verdict until a name or a number is given, so it stays open even with typed cards."""
    done: Callable[[Any], None] | None = None
    """What people did with the cards, where that gives no result. It is called with the transaction."""


@dataclass(frozen=True)
class Changes:
    """A correction to a result. What it does not give stays as it was."""

    character: str | None = None
    sides: dict[str, str] = field(default_factory=dict)
    """Each side's cards, as typed."""
    details: Json = field(default_factory=dict)


class Game(ABC):
    """A game may set these on its class, or on an instance that it builds from a file."""

    name: str
    title: str
    summary: str
    suits: Sequence[str] = ()
    """The published games that can be played with it."""
    sides: Mapping[str, str]
    """The halves of its table, with their labels."""
    whole_sides: bool = False
    """All the cards on a side are one hand. So typing a side while its verdict shows corrects that verdict."""
    single_cards: bool = False
    """A card is nearly always a result by itself, so the GM's picker plays it at one tap."""
    journal: bool = False
    """It is played by writing. The log is then the middle of the page, and phones read and write its notes too."""
    shared_decks: Mapping[str, str]
    deck_each: bool = False
    packs: Sequence[Pack] = (FRENCH,)
    """Those whose cards it is played with."""
    reversals: bool = False
    """It matters which way up a card of a reversible pack lies. Otherwise every card counts as upright."""
    source: str = ""
    """The text of the file that it was built from, of which a campaign keeps a copy."""
    options: Sequence[Option]
    sheet: Sequence[Option]
    foe_sheet: Sequence[Option] = ()
    foe_kinds: Mapping[str, Json] = {}
    """The sheet of the GM's combatants, and the kinds of them that it comes with, for `rules/foes.py`."""
    commands: Mapping[str, type[Any]]
    """Subclasses of `Command`, by their names in the API."""
    task_type: type[Task]
    play_type: type[Play] = Play
    result_types: Mapping[str, tuple[type, type]]
    """For each kind of result, the types of its inputs and its outcome. An import is checked against them."""
    scored: Sequence[str]
    """The kinds of result whose successes and margins the recap counts."""
    columns: Sequence[str] = ("success", "margin")
    """Keys of an outcome that the CSV export gives a column."""

    @property
    def cards(self) -> list[str]:
        """Every card that it is played with, upright."""
        return full_deck(0)

    def cards_of(self, deck_id: str) -> list[str]:
        """One whole deck, with each card as often as the deck has it."""
        return self.cards

    @property
    def rules_set(self) -> RulesSet:
        """Gives a campaign its own copy of the game's file and packs."""
        return RulesSet(self.source, tuple(pack for pack in self.packs if pack.name not in SHIPPED))

    def may_reverse(self, card: str, deck_id: str | None = None) -> bool:
        """When it is dealt from this deck, or with None from any."""
        return self.reversals and bool(pack_of(reverse(card), self.packs))

    def as_played(self, card: str) -> str | None:
        """A card that was seen or typed, as this game takes it. None if it is of no pack of the game's."""
        card = card if self.may_reverse(card) else upright(card)
        return card if pack_of(card, self.packs) else None

    def as_in(self, state: State) -> "Game":
        """The game by the rules that it had in an earlier state."""
        return self

    def stacked(self, deck_id: str, cards: Sequence[str]) -> list[str]:
        """Shuffled cards as they go into a virtual deck, top first."""
        return list(cards)

    def typed(self, text: str) -> list[str]:
        return [self.as_played(card) or card for card in typed_cards(text, self.packs, jokers=True)]

    def written(self, cards: Sequence[str]) -> str:
        """Cards as a person would type them."""
        return written(cards, self.packs)

    def settings(self, state: State) -> Json:
        return defaults(self.options) | state.settings

    def sheet_in(self, state: State) -> Sequence[Option]:
        """The sheet with the labels that this campaign gives it."""
        return self.sheet

    def settings_in_force(self, state: State) -> Json:
        """An open result keeps the settings that it was first shown under."""
        return state.open.settings if state.open else self.settings(state)

    def check_settings(self, settings: Json) -> None:  # noqa: B027
        """Refuse settings that contradict each other."""

    def arrange(self, tx: Recorder) -> None:  # noqa: B027
        """Tidy up after characters, decks or tasks have changed."""

    def welcome(self, tx: Recorder, character: Character) -> None:  # noqa: B027
        """Bring a new character into whatever is going on."""

    def enlist(self, tx: Recorder, joining: Sequence[Combatant]) -> None:
        """Bring new combatants of the GM's into the order of turns."""
        turns.add(tx, joining)

    def places(self, state: State) -> Sequence[Place]:
        """Where cards can be laid."""
        return [*of_sides(self.sides), *of_characters(state)]

    def counts(self, state: State, face: TableCard) -> bool:
        """Whether a real card can be part of any result. One that cannot is out of play after the next result."""
        return face.card != JOKER_CODE or JOKER_CODE in self.cards

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        """Whether cards from this character's phone would count as their own."""
        return True

    def is_in_hand(self, state: State, table: Table, face: TableCard, giver: str | None) -> bool:
        """Whether a card that lies there is part of the hand that a character's phone, or with None the GM, gives."""
        return not giver or face.owner == giver or (not face.owner and self.whole_sides)

    def side_labels(self, state: State, table: Table) -> Mapping[str, str]:
        """Whose cards each side takes just now."""
        return self.sides

    def chance(self, state: State, result: Result) -> float | None:
        """The chance of success that a result had before its cards were drawn. `state` is that just before it."""
        return None

    def expected_side(self, state: State, table: Table) -> str:
        """Whose card is due, where nothing else says: one that is held up to the camera lies on no side."""
        return PLAYER

    @abstractmethod
    def interpret(self, state: State, table: Table) -> Interpretation:
        """Asked after every change. For an open result's cards it must give that result again."""

    def settle(self, state: State, result: Result) -> Result:
        """The result scored anew, if a correction has changed the state before it."""
        return result

    def consequences(self, state: State, result: Result) -> Iterable[Event]:
        """What follows from a result that has just closed. It is not stored, so it cannot take chance."""
        return ()

    def finish(self, tx: Recorder, result: Result, before: State) -> None:  # noqa: B027
        """Deal and tidy up, now that `result` is closed and the tasks that it takes have ended."""

    @abstractmethod
    def real_cards(self, result: Result) -> dict[str, list[str]]:
        """The cards that people laid for a result, by side, as a correction would type them."""

    @abstractmethod
    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        """The result as it should have been, under the settings that it was played with, in the state before it."""

    @abstractmethod
    def correction(self, state: State, result: Result) -> Sequence[Field]:
        """The form for correcting a result, whose fields are those of `Changes`. Empty if it cannot be."""

    @abstractmethod
    def show(self, result: Result) -> Guarded[ResultView]: ...

    @abstractmethod
    def view(self, state: State, table: Table) -> TaskView: ...

    @abstractmethod
    def deck_of(self, result: Result) -> str | None:
        """The deck of whoever the result belongs to."""

    def deck_level(self, state: State, deck_id: str) -> Guarded[int | None]:
        """How many cards are left, or None where the books cannot know."""
        return state.decks[deck_id].count

    def recap(self, results: Sequence[Mapping[str, Any]]) -> list[str]:
        """Lines about one character's results of an evening, as shown, beyond the count of the `scored` ones."""
        return []

    def is_prompt(self, result: Mapping[str, Any]) -> bool:
        """Whether a result, as shown, matters for its words and not for its total."""
        return False

    def deck_name(self, state: State, deck_id: str) -> str:
        owner = state.characters.get(deck_id)
        return owner.name if owner else self.shared_decks.get(deck_id, "a removed deck")


def whose(state: State, result: Result, changes: Changes) -> tuple[str | None, str]:
    """The id and name that a corrected result has. A character who has been removed keeps their entries."""
    if changes.character in (None, result.character):
        character = state.characters.get(result.character or "")
        return result.character, character.name if character else result.name
    return (changes.character, state.character(changes.character).name) if changes.character else (None, "")


def character_field(state: State, result: Result) -> Field:
    names = {"": "Nobody"} | {key: each.name for key, each in state.characters.items()}
    names.setdefault(result.character or "", result.name)
    return Field("character", "Character", "choice", result.character or "", choices=list(names.items()))


def refuse_if_dealt(dealt: bool) -> None:
    if dealt:
        raise IllegalError("Upcard dealt those cards from a virtual deck, so they cannot be changed. Use undo.")
