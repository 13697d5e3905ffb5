"""A campaign at one moment. These records are stored, so their fields are part of the file format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rules.decks import DISCARDS, Deck
from rules.errors import IllegalError
from rules.packs import Pack
from rules.table import TableCard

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
    cards: tuple[str, ...]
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
    takes: tuple[str, ...] = ()
    """The givers of the tasks that it is the result of. Those end when it closes."""
    odds: tuple[int, float | None] | None = None
    """The fingerprint of the decks, and the chance of success that they gave."""


@dataclass(frozen=True)
class Note:
    id: str
    kind: str
    text: str
    before: str = ""
    """The id of a result that came while this was being written, and so stands after it in the story."""


@dataclass(frozen=True)
class Combatant:
    id: str
    name: str
    seat: str
    """A character's id, or `GM`."""
    kind: str = ""
    """For one of the GM's, the name of the kind whose sheet it has. That need not have been entered."""


@dataclass(frozen=True)
class Placing:
    """What gives a combatant their place in the order of turns."""

    rank: tuple[int, ...]
    """The highest acts first."""
    label: int | str
    cards: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Turns:
    combatants: tuple[Combatant, ...] = ()
    current: str | None = None
    after: str | None = None
    """Once whoever had the turn has left: the one before them, or "" if they were first."""
    round: int = 0
    held: tuple[str, ...] = ()
    """Those who keep their placing for the next round."""


@dataclass(frozen=True)
class Unfinished:
    """A task whose cards left the table before they gave a result."""

    id: str
    cards: tuple[TableCard, ...]
    unseen: bool
    """They went while the camera was out."""
    tasks: dict[str, Json]
    turns: Turns
    """These two are what its cards would have been played under."""
    part_of: bool
    """It is one hand of a task that has gone on without it."""
    after: str
    """The id of the result that was the latest."""


@dataclass(frozen=True)
class State:
    game: str
    settings: Json = field(default_factory=dict)
    characters: dict[str, Character] = field(default_factory=dict)
    decks: dict[str, Deck] = field(default_factory=dict)
    tasks: dict[str, Json] = field(default_factory=dict)
    """The tasks in preparation, by who gave them. `rules/tasks.py` has their types, and that of `play`."""
    play: Json = field(default_factory=dict)
    unfinished: tuple[Unfinished, ...] = ()
    turns: Turns = Turns()
    placings: dict[str, Placing] = field(default_factory=dict)
    counters: dict[str, int | None] = field(default_factory=dict)
    """Those that have been set or changed. A character's or a combatant's own is under "name:id"."""
    kinds: dict[str, Json | None] = field(default_factory=dict)
    """The sheets of the GM's combatants, by name. None hides one that the game comes with."""
    ending: str = ""
    open: Result | None = None
    results: tuple[Result, ...] = ()
    """The latest closed results, oldest first."""
    notes: tuple[Note, ...] = ()
    order: tuple[str, ...] = ()
    """Ids of the latest results and notes together, in the order in which they were first shown."""
    rules: str = ""
    """For a game from a file, the campaign's own copy of that file."""
    packs: tuple[Pack, ...] = ()
    """The campaign's own copies of those of that game's packs that do not come with Upcard."""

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
