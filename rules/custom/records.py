"""What is stored with each result of a file's game. These fields are part of the campaign's format."""

from typing import Literal, NotRequired, TypedDict

from rules.cards import Code
from rules.custom.amounts import SetUp

Tone = Literal["best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral"]


class Inputs(SetUp):
    drawn: dict[str, list[Code]]
    """Every card of each side, also those that do not count."""
    virtual: list[str]
    """The sides that Upcard dealt."""
    seat: str | None
    """The id of the character or combatant."""
    decks: dict[str, str]
    """Each side's, and under "hand" the one that a cheat comes from."""
    concealed: NotRequired[bool]
    """Its cards went into a secret hand."""
    by_place: NotRequired[bool]
    """Where its cards lay said whose they are."""
    foe: NotRequired[str]
    """The name of whoever it is against."""
    foe_is_gms: NotRequired[bool]
    present: NotRequired[list[str]]
    """While no foe is named: the seats that were there, and so could be."""
    group: NotRequired[list[str]]
    """The ids of the earlier results of its group. It faces the GM's cards of the first."""
    rivals: NotRequired[list[list[str]]]
    """The name and best card of each of those."""
    waits: NotRequired[bool]
    """Others of its group have yet to draw."""
    follows: NotRequired[str]
    """The id of the result that led to it."""
    earlier: NotRequired[list[list[str]]]
    """Where it is one position of several: for each before it, the move's name and then its cards."""


class Outcome(TypedDict):
    move: str
    cards: list[Code]
    """Those that count."""
    card: Code | None
    """The one that decides."""
    gm: list[Code]
    total: int
    target: int | None
    margin: int | None
    success: bool | None
    hand: str | None
    rank: list[int]
    """Sorts draws, the best last."""
    part: str
    """As in "round 2" or "card 2 of 4"."""
    line: str
    label: str
    text: str
    tone: Tone
    changes: dict[str, list[int | None]]
    """Each counter's value before and after."""
    ending: str
    reshuffle: bool
    """The deck that it was drawn from."""
    shuffles: NotRequired[list[str]]
    """Other piles that are shuffled, or that go back."""
    deals: NotRequired[dict[str, int]]
    then: NotRequired[str]
    hands_on: NotRequired[dict[str, int]]
    choices: NotRequired[list[str]]
    """What is still to be chosen among."""
    lacks: NotRequired[list[str]]
    """It has no verdict without these: "character", "foe", "suit" or "against"."""
    rolls: NotRequired[list[str]]
    limited: NotRequired[list[str]]
    """Says which of the typed numbers were past their limits."""
    dice: NotRequired[list[list[int]]]
    """The sides of each die that is added, and what it shows."""
    own: NotRequired[list[str]]
    """Those of the `changes` that are of a combatant of the GM's who drew."""
    foe_adds: NotRequired[bool]
    """A number of the foe's is part of the total."""
    everyones: NotRequired[list[str]]
    """The counters that changed for every character."""
    would: NotRequired[list[list[str]]]
    """For each target or suit that may yet be given: its name, and the headline and tone that it would bring."""
