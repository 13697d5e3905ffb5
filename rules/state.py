"""A campaign at one moment. These records are stored, so their fields are part of the file format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.cards import Code
from rules.decks import DISCARDS, Deck
from rules.errors import IllegalError

Json = dict[str, Any]
"""Holds only what JSON holds (lists, never tuples), so that it is the same after storing."""

GM = "gm"
PLAYER = "player"
COLOURS = ("sky", "coral", "mint", "violet", "amber", "rose", "teal", "lime", "indigo", "silver")


@dataclass(frozen=True)
class Character:
    id: str
    name: str
    sheet: Json
    colour: str = ""
    """One of `COLOURS`. Characters of the first release have none, and `State.colours` gives them one."""


@dataclass(frozen=True)
class DeckDebit:
    """What a result takes from a real deck."""

    deck: str
    cards: tuple[Code, ...]
    to: str = DISCARDS
    kept_back: bool = False


@dataclass(frozen=True)
class Result:
    kind: str
    character: str | None
    name: str
    inputs: Mapping[str, Any]
    outcome: Mapping[str, Any]
    """These two have the types that the game lists for this `kind`, in `Game.result_types`."""
    settings: Json
    charges: tuple[DeckDebit, ...] = ()
    pending: bool = False
    """It waits for another card, so clearing the table does not close it."""
    id: str = ""
    repeats: tuple[DeckDebit, ...] = ()
    """Its cards that the books already called discarded."""
    answer: str = ""
    """What the GM said to the repeats: "reshuffled" or "anyway"."""
    stakes: str = ""


@dataclass(frozen=True)
class Note:
    id: str
    kind: str
    text: str
    before: str = ""
    """The id of a result that came while this was being written, and so stands after it in the story."""


@dataclass(frozen=True)
class State:
    game: str
    settings: Json = field(default_factory=dict)
    characters: dict[str, Character] = field(default_factory=dict)
    decks: dict[str, Deck] = field(default_factory=dict)
    play: Json = field(default_factory=dict)
    """The game's own notes on the task in hand."""
    open: Result | None = None
    results: tuple[Result, ...] = ()
    """The latest closed results, oldest first."""
    notes: tuple[Note, ...] = ()
    order: tuple[str, ...] = ()
    """Ids of the latest results and notes together, in the order in which they were first shown."""
    rules: str = ""
    """For a game from a file, the campaign's own copy of that file."""
    stakes: str = ""
    """What is at stake in the task in hand."""

    def character(self, character_id: str) -> Character:
        if character_id not in self.characters:
            raise IllegalError("There is no such character.")
        return self.characters[character_id]

    def deck(self, deck_id: str) -> Deck:
        if deck_id not in self.decks:
            raise IllegalError("There is no such deck.")
        return self.decks[deck_id]

    def actor(self, *candidates: str | None) -> Character | None:
        """The first candidate who exists, or else the only character."""
        named = [self.characters[candidate] for candidate in candidates if candidate in self.characters]
        if not named and len(self.characters) == 1:
            named = list(self.characters.values())
        return named[0] if named else None

    @property
    def colours(self) -> dict[str, str]:
        """Each character's, by their id."""
        free = (colour for colour in COLOURS if all(each.colour != colour for each in self.characters.values()))
        return {key: each.colour or next(free) for key, each in self.characters.items()}

    @property
    def latest(self) -> Result | None:
        return self.open or (self.results[-1] if self.results else None)
