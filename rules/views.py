"""The records that pages are sent, and how secrets are kept out of them.

A game builds one view for everybody, and wraps what is not for everybody in a `Secret`. `reveal` removes those.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from rules.state import Json

T = TypeVar("T", covariant=True)
_PLAIN = (str, int, float, type(None))
_PLAIN_TYPES, _LISTS = frozenset((*_PLAIN, bool)), (list, tuple)


@dataclass(frozen=True)
class Viewer:
    is_gm: bool = False
    seats: frozenset[str] = frozenset()
    """Whose hands the viewer holds: a player's own, or for the GM those of everyone without a phone."""


class Secret(Generic[T]):
    """A value for the GM, for whoever holds a seat's hand, or for a seat's phone. The rest see `otherwise`.

    It is no dataclass, so that a view cannot be turned into JSON while a secret is still in it.
    """

    def __init__(
        self, value: T, otherwise: "Guarded[T] | None" = None, *, gm: bool = False, holder: str = "", phone: str = ""
    ) -> None:
        self.value, self.otherwise, self.gm, self.holder, self.phone = value, otherwise, gm, holder, phone

    def is_for(self, viewer: Viewer) -> bool:
        return self.holder in viewer.seats or (self.gm if viewer.is_gm else self.phone in viewer.seats)


Guarded: TypeAlias = T | Secret[T]


def gm_only(value: T, otherwise: Guarded[T] | None = None, *, when: bool = True) -> Guarded[T]:  # type: ignore[misc]
    return Secret(value, otherwise, gm=True) if when else value


def reveal(value: Any, viewer: Viewer) -> Any:
    """Plain JSON of what the viewer may see. A secret with nothing in its place is null, or is left out of a list."""
    if isinstance(value, Secret):
        return reveal(value.value if value.is_for(viewer) else value.otherwise, viewer)
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, _LISTS):
        return [shown for item in value if (shown := reveal(item, viewer)) is not None or item is None]
    fields = dict(value if isinstance(value, dict) else vars(value))
    for key, item in fields.items():
        # Most of a view is plain values and empty lists, and a call for each would take most of the time.
        if type(item) not in _PLAIN_TYPES:
            fields[key] = [] if item == () else reveal(item, viewer)
    return fields


# A view has hundreds of these next three, and a frozen record takes three times as long to make.
@dataclass
class Field:
    """Something that an action asks for. Its value is sent under `name`, where a dot leads into an object."""

    name: str
    label: str
    kind: Literal["text", "number", "switch", "choice", "chips", "cards", "order", "deck"] = "text"
    """"chips" is a choice that may be left empty. "cards" picks some of `cards`, and "order" sorts the others.

    "deck" is real cards, typed or tapped on a picture of the game's packs.
    """
    value: Any = None
    placeholder: str = ""
    choices: Sequence[tuple[Any, str]] = ()
    cards: Sequence[str] = ()
    most: int | None = None
    """How many cards may be picked. On the GM's page, a "deck" with 1 is sent at one tap."""
    caption: str = ""
    """Whose cards a "deck" takes."""
    required: bool = False
    key: str = ""
    """Its keyboard shortcut on the GM's page."""
    shared: bool = False
    """Actions of several groups send this one field, which the first of them shows."""
    about: str = ""
    """What it is asked about. When that changes, whatever was put in it and not sent is dropped."""
    afterwards: Json | None = None
    """If a result comes while text waits here unsent, this command sends it."""


@dataclass
class Action:
    """A button. One with no label has none, and is sent when its field changes.

    In a label, "{picked}" becomes the number of cards picked, as in "2 cards".
    """

    label: str
    command: Json
    fields: Sequence[Field] = ()
    detail: Guarded[str] = ""
    pressed: bool | None = None
    """Whether it is on, for an action that makes a choice."""
    primary: bool = False
    enabled: bool = True
    picks: int = 0
    """How many cards must be picked first."""
    if_picked: Sequence[str] | None = None
    unless_picked: Sequence[str] = ()
    """These two offer it only while one of the cards is picked, or while none of them is."""
    tone: str = ""
    key: str = ""
    title: str = ""
    """Says what it does, where the label is only a sign."""
    confirm: str = ""
    """A question that the page asks first."""


@dataclass
class Group:
    """A row of actions. Enter in one of its fields sends the first action that has the field."""

    label: str = ""
    actions: Sequence[Guarded[Action]] = ()
    text: Guarded[str] = ""
    cards: Sequence[str] = ()
    """Cards to look at."""
    place: str = "panel"
    """Where the GM's page puts it.

    `panel`: a row of the task. Plain buttons with no caption go to the dock under the rows, and hands lie on the table.
    `stakes`, `typing`: the dock's box, and the decks to tap.
    `question`, `deck question`, `result`: under the stage. `result` is for what the latest result lacks.
    `order`: a combatant's line, which unfolds to the actions.
    `counters`: a stepper of "−", a number and "+". Its `tab` names the owner.
    `aside`, `sheets`: under Tools. A sheet is a form that opens in a dialog.
    `decks`, `deck ID`: under the decks, and in one deck's dialog.
    """
    tab: str = ""
    """Of the groups with a tab, the panel shows one tab's at a time."""
    current: bool = False
    """Its tab is the one to show, or in the "order" it is this one's turn."""


@dataclass(frozen=True)
class Side:
    side: str
    label: str
    cards: Sequence[str | None]
    total: int | None = None
    backs: int = 0
    passed: Sequence[str] = ()
    """Cards that were drawn and do not count."""
    text: str = ""
    """What its cards mean, as at a position of a spread."""
    dice: Sequence[tuple[int, int]] = ()
    """Dice that were rolled with its cards: how many faces each has, and what it shows."""
    earlier: bool = False
    """Its cards are an earlier result's, such as a position of the same spread. Only the stage shows them again."""


@dataclass(frozen=True)
class Gauge:
    margin: int
    clear: int
    wild: int


@dataclass(frozen=True)
class Alternative:
    """What a result would be under another choice."""

    label: str
    text: Guarded[str]
    tone: Guarded[str]
    chosen: bool = False


@dataclass(frozen=True, kw_only=True)
class ResultView:
    outcome: Mapping[str, Any]
    """Its keys stand beside the others in what is sent."""
    title: str
    sides: Sequence[Side]
    headline: Guarded[str]
    tone: Guarded[str] = "neutral"
    """"worst", "bad", "close-bad", "close-good", "good", "best", "wild" or "neutral"."""
    line: Guarded[str] = ""
    gauge: Guarded[Gauge] | None = None
    meanings: Sequence[Alternative] = ()
    question: str | None = None
    text: str = ""
    """A prompt, or other words that belong to the story."""
    advice: str = ""
    secret: bool = False
    house_rule: bool = False
    """The game's own rules are silent on it."""


@dataclass(frozen=True)
class Seat:
    """A hand, for the TV. `count` is None where the books do not know it."""

    seat: str
    name: str
    count: Guarded[int | None]
    hand: Guarded[Sequence[str]] | None


@dataclass(frozen=True)
class Turn:
    """An entry in the order of turns."""

    id: str
    name: str
    value: Guarded[int | str | None]
    current: bool = False
    cards: Sequence[str | None] | None = None
    """Where the turns have cards, the whole round takes the stage, unless the task has a headline or cards."""
    note: Guarded[str] = ""
    """How they are, in a word or two."""
    out: bool = False
    """They are out of the fight."""


@dataclass(frozen=True)
class Tally:
    name: str
    value: int
    most: int | None = None
    """With this, it is drawn as a clock."""
    owner: str = ""
    """The name of the character whose counter it is."""


@dataclass(frozen=True)
class Member:
    """One of several characters who face the same thing."""

    id: str
    name: str
    status: str
    passed: bool | None = None
    result: str | None = None
    cards: Sequence[str | None] = ()
    current: bool = False


@dataclass(frozen=True)
class Board:
    """Who has passed a group's task, and who has yet to play."""

    title: Guarded[str]
    headline: str
    tone: str
    members: Sequence[Member]
    over: bool
    against: Side | None = None
    house_rule: bool = False


@dataclass(frozen=True, kw_only=True)
class TaskView:
    """The task in hand."""

    active: Guarded[bool]
    """It takes the stage from the last closed result."""
    character: Guarded[str | None] = None
    """Whose it is."""
    title: Guarded[str] = ""
    headline: Guarded[str] = ""
    stakes: Guarded[str] = ""
    prompt: Guarded[str] = ""
    sides: Sequence[Guarded[Side]] = ()
    difficulty: int | None = None
    warnings: Sequence[str] = ()
    seats: Sequence[Seat] = ()
    order: Sequence[Turn] = ()
    round: int = 0
    counters: Sequence[Tally] = ()
    board: Guarded[Board] | None = None
    house_rule: bool = False
    next: str = ""
    """What is to be done next, shown under a result."""
    actions: Sequence[Secret[Group]] = field(default_factory=list)
    """Each group is marked with who may use it, so the TV gets none."""


def offered(task: TaskView, viewer: Viewer) -> list[tuple[Group, Action]]:
    """The buttons that a viewer can press, each with its group."""
    groups = (group.value for group in task.actions if group.is_for(viewer))
    actions = ((group, each.value if isinstance(each, Secret) else each) for group in groups for each in group.actions)
    return [(group, action) for group, action in actions if action.enabled]


def command(name: str, /, **fields: object) -> Json:
    return {"type": name, **{key: value for key, value in fields.items() if value is not None}}


def ask_gm(text: str, *answers: Action) -> Secret[Group]:
    return Secret(Group(text=text, actions=answers, place="question"), gm=True)


def ask_to_reshuffle(text: str, deck: str) -> Secret[Group]:
    return ask_gm(f"By the books, {text}", Action("Reshuffled", command("reshuffle", deck=deck)))


def for_gm(groups: Iterable[Group]) -> list[Secret[Group]]:
    return [Secret(group, gm=True) for group in groups]


def for_phones(characters: Iterable[str], groups_of: Callable[[str], Iterable[Group]]) -> list[Secret[Group]]:
    return [Secret(group, phone=key) for key in characters for group in groups_of(key)]


def digit(place: int) -> str:
    """The shortcut of the one at this place in a row."""
    return str(place + 1) if place < 9 else ""
