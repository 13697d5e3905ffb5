"""Who holds which cards, whose turn it is, and what is set for whose next roll."""

from dataclasses import dataclass, field, replace
from typing import Literal, NotRequired, TypedDict, cast

from rules import hands, tasks
from rules.cards import Code
from rules.d20.scoring import Kind, Mode, score, split_unused
from rules.decks import DISCARDS, SECRET_DISCARDS
from rules.hands import hand_pile
from rules.recorder import Recorder
from rules.state import GM, DeckDebit, Json, Result, State
from rules.turns import acting

PLAYERS = "players"
HAND_SIZE = 4
DM_DEAL = 7

Offer = TypedDict("Offer", {"from": str, "to": str, "card": Code})


class Pin(TypedDict):
    """A target that holds for everyone, and stays."""

    target: int | None
    kind: Kind | None
    hidden: bool


class Roll(TypedDict):
    """All that a roll depends on besides its cards."""

    seat: str | None
    kind: Kind
    mode: Mode
    modifier: int
    """All of it: the GM's, the player's `own`, and the `bonus` of their modifier that is called `label`."""
    own: NotRequired[int]
    bonus: NotRequired[int]
    label: str | None
    target: int | None
    ace_as: Literal[1, 20]
    hidden: bool
    secret: bool
    virtual: bool
    aside: NotRequired[bool]
    """The GM's set-up was someone else's, and still waits for them."""
    seen: NotRequired[bool]
    """The camera saw its cards."""
    unused: NotRequired[list[Code]]


@dataclass(frozen=True)
class SetUp(tasks.Task):
    """The GM's, for a seat: a character's id, or "gm" for the DM. A player's own adds to it."""

    modifier: int | None = None
    label: str | None = None
    bonus: int = 0
    target: int | None = None
    kind: Kind | None = None
    advantage: bool = False
    disadvantage: bool = False
    hidden: bool = False


@dataclass(frozen=True)
class Play(tasks.Play):
    pin: Pin | None = None
    ace_as_one: str | None = None
    """The id of the open roll, if its ace counts as 1."""
    set_after: str | None = None
    """The latest result when the set-up or the turn last changed. Only a later one takes the stage from them."""
    prepared: dict[str, Mode] = field(default_factory=dict)
    """The mode of each seat's roll for which cards have already been drawn or lost."""
    may_discard: list[str] = field(default_factory=list)
    """Seats that played an ace as a natural 1, and have yet to say what they discard."""
    lapsed: dict[str, str] = field(default_factory=dict)
    """Each seat's last attack of a turn that is over."""
    swapped: list[str] = field(default_factory=list)
    offer: Offer | None = None
    veiled: dict[str, list[Code]] = field(default_factory=dict)
    """What each hand still has of the cards that it had after a secret roll. Until they are gone, it lies face down."""


def roll_of(result: Result) -> Roll:
    return cast(Roll, result.inputs)


def gms_part(roll: Roll) -> int:
    return roll["modifier"] - roll.get("own", 0) - roll.get("bonus", 0)


def set_up_of(state: State) -> SetUp:
    """The GM's, with the pinned target in it."""
    task, pin = SetUp.of(state), Play.of(state).pin
    return replace(task, target=pin["target"], kind=pin["kind"] or task.kind, hidden=pin["hidden"]) if pin else task


def put_set_up(tx: Recorder, task: SetUp, pinned: bool | None = None) -> None:
    play, pin = Play.of(tx.state), None
    if pinned or (pinned is None and play.pin):
        pin = Pin(target=task.target, kind=None if task.target is None else task.kind, hidden=task.hidden)
        task = replace(task, target=None, kind=None if pin["kind"] else task.kind, hidden=False)
    tx.put(task)
    tx.keep(replace(play, pin=pin))


def roller(state: State) -> str | None:
    """Whose the GM's set-up is. With None it goes to the next card."""
    task, turn = SetUp.of(state), acting(state)
    claims = (giver for giver in state.tasks if giver != GM and not task.secret)
    return task.owner or next(iter(task.waiting), turn.seat if turn else next(claims, None))


def roll_for(state: State, seat: str | None, settings: Json, *, named: bool, first: str | None = None) -> Roll:
    """What is set for this seat's next roll. It is `named` if the card itself says whose it is.

    `first` has the GM's set-up if nobody has it yet.
    """
    task, play = set_up_of(state), Play.of(state)
    if task.secret and not task.owner and not task.waiting:
        aside = named and seat != GM  # A secret roll with nobody tapped is not for whoever happens to play first.
    else:
        aside = (roller(state) or first) not in (None, seat)
    mine = SetUp() if aside else task
    target = task if play.pin or seat in task.waiting else SetUp() if task.waiting else mine
    own = SetUp.of(state, seat) if seat and seat != GM else SetUp()
    up, down = mine.advantage or own.advantage, mine.disadvantage or own.disadvantage
    edge, chosen = "advantage" if up else "disadvantage", own if own.label else mine
    return Roll(
        seat=seat,
        kind=target.kind or own.kind or "check",
        mode=play.prepared.get(seat or "", cast(Mode, "normal" if up == down else f"{edge}_{settings[edge]}")),
        modifier=(mine.modifier or 0) + (own.modifier or 0) + chosen.bonus,
        own=own.modifier or 0,
        bonus=chosen.bonus,
        label=chosen.label,
        target=target.target,
        ace_as=1 if state.open and state.open.id == play.ace_as_one else 20,
        hidden=target.hidden,
        # Showing a roll that was meant to be secret cannot be undone, so another's secret covers the DM's roll too.
        secret=mine.secret or (task.secret and seat in (GM, *task.waiting)),
        virtual=False,
        aside=aside,
    )


def takes(state: State, roll: Roll) -> tuple[str, ...]:
    seat, own = roll["seat"], roll["seat"] in state.characters
    return (GM,) * (not roll.get("aside") or seat in SetUp.of(state).waiting) + (seat or "",) * own


def name_own_modifier(tx: Recorder, seat: str | None, label: str | None) -> None:
    """Replace the named modifier that a player chose. It is none if their sheet lacks this one."""
    if seat and seat != GM:
        named = named_modifiers(tx.state, seat)
        label = label if label in named else None
        tx.put(replace(SetUp.of(tx.state, seat), label=label, bonus=named.get(label or "", 0)), seat)


def take_stage(tx: Recorder) -> None:
    tx.keep(replace(Play.of(tx.state), set_after=tx.state.results[-1].id if tx.state.results else None))


def veil(tx: Recorder, seat: str | None = None) -> None:
    """Turns this seat's hand face down, and turns up those that have nothing left to hide."""
    play = Play.of(tx.state)
    veiled = play.veiled | ({seat: list(hand_of(tx.state, seat))} if seat else {})
    left = {key: [card for card in cards if card in hand_of(tx.state, key)] for key, cards in veiled.items()}
    tx.keep(replace(play, veiled={key: cards for key, cards in left.items() if cards}))


def deck_of(seat: str | None) -> str:
    return GM if seat == GM else PLAYERS


def hand_of(state: State, seat: str) -> tuple[str, ...]:
    return state.decks[deck_of(seat)].pile(hand_pile(seat))


def seat_name(state: State, seat: str | None) -> str:
    if seat == GM:
        return turn.name if (turn := acting(state)) and turn.seat == GM else "DM"
    return state.character(seat).name if seat else ""


def named_modifiers(state: State, seat: str | None) -> dict[str, int]:
    character = None if seat == GM else state.actor(seat)
    return character.sheet["modifiers"] if character else {}


def refill(tx: Recorder, seat: str) -> None:
    hands.fill(tx, deck_of(seat), seat, tx.settings["dm_hand"] if seat == GM else HAND_SIZE)


def spent_pile(secret: bool) -> str:
    return SECRET_DISCARDS if secret else DISCARDS


def roll_result(name: str, cards: list[str], roll: Roll, settings: Json) -> Result:
    seat, (used, unused) = roll["seat"], split_unused(cards, roll["mode"])
    debits = () if roll["virtual"] else (DeckDebit(deck_of(seat), tuple(cards), spent_pile(roll["secret"])),)
    inputs, outcome = {**roll, "unused": unused}, score(used, roll, settings)
    return Result("roll", None if seat == GM else seat, name, inputs, outcome, settings, debits)
