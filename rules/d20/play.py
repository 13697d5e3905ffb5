"""Who holds which cards, whose turn it is, and what is set for whose next roll."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict, cast

from rules.cards import Code
from rules.d20.scoring import Kind, Mode, score, split_unused
from rules.decks import DISCARDS, SECRET_DISCARDS
from rules.group import GroupRecord
from rules.state import GM, DeckDebit, Json, Result, State
from rules.transaction import Transaction

PLAYERS = "players"
HAND_SIZE = 4
DM_DEAL = 7


class Combatant(TypedDict):
    id: str
    name: str
    seat: str
    value: int | None
    """The initiative, once it is known."""


Offer = TypedDict("Offer", {"from": str, "to": str, "card": Code})


class OwnSetUp(TypedDict, total=False):
    """What a player has set for their own next roll. It adds to the GM's, and waits for them whoever's turn it is."""

    modifier: int
    label: str
    bonus: int
    kind: Kind
    advantage: bool
    disadvantage: bool
    claimed: bool
    """Nobody was chosen, so it made them the one who rolls next."""


class Roll(TypedDict):
    """All that a roll depends on besides its cards."""

    seat: str | None
    kind: Kind
    mode: Mode
    modifier: int
    label: str | None
    target: int | None
    ace_as: Literal[1, 20]
    hidden: bool
    secret: bool
    virtual: bool
    aside: NotRequired[bool]
    """The set-up was someone else's, and still waits for them."""
    seen: NotRequired[bool]
    """The camera saw its cards."""
    unused: NotRequired[list[Code]]


@dataclass(frozen=True)
class Play(GroupRecord):
    """A seat is a character's id, or "gm" for the DM. The fields up to `secret` are the set-up of one seat's roll."""

    seat: str | None = None
    modifier: int | None = None
    """The GM's, which adds to the `bonus` of the character's own modifier called `label`."""
    label: str | None = None
    bonus: int = 0
    target: int | None = None
    kind: Kind | None = None
    advantage: bool = False
    disadvantage: bool = False
    hidden: bool = False
    secret: bool = False
    pinned: bool = False
    """The target, its kind and its hiding belong to the table: they hold for everyone, and stay."""
    ace_as: Literal[1, 20] | None = None
    """The choice for the open roll."""
    set_after: str | None = None
    """The latest result when the set-up or the turn last changed. Only a later one takes the stage from them."""
    prepared: dict[str, Mode] = field(default_factory=dict)
    """The mode of each seat's roll for which cards have already been drawn or lost."""
    may_discard: list[str] = field(default_factory=list)
    """Seats that played an ace as a natural 1, and have yet to say what they discard."""
    lapsed: dict[str, str] = field(default_factory=dict)
    """Each seat's last attack of a turn that is over."""
    order: list[Combatant] = field(default_factory=list)
    current: str | None = None
    round: int = 0
    swapped: list[str] = field(default_factory=list)
    offer: Offer | None = None
    own: dict[str, OwnSetUp] = field(default_factory=dict)

    @property
    def acting(self) -> Combatant | None:
        return next((entry for entry in self.order if entry["id"] == self.current), None)

    @property
    def roller(self) -> str | None:
        """Whose the set-up is. With None it goes to the next card."""
        return self.seat or next(iter(self.waiting), self.acting["seat"] if self.acting else None)

    def roll(self, seat: str | None, settings: Json, *, virtual: bool = False, roller: str | None = None) -> Roll:
        """What is set for this seat's next roll. `roller` has the set-up if nobody has it yet."""
        aside = (self.roller or roller) not in (None, seat)
        mine = Play() if aside else self
        target = self if self.pinned or seat in self.waiting else Play() if self.waiting else mine
        own = self.own.get(seat or "", {})
        up, down = mine.advantage or own.get("advantage", False), mine.disadvantage or own.get("disadvantage", False)
        edge = "advantage" if up else "disadvantage"
        mode = "normal" if up == down else f"{edge}_{settings[edge]}"
        return Roll(
            seat=seat,
            kind=target.kind or own.get("kind", "check"),
            mode=self.prepared.get(seat or "", cast(Mode, mode)),
            modifier=(mine.modifier or 0) + own.get("modifier", 0) + own.get("bonus", mine.bonus),
            label=own.get("label", mine.label),
            target=target.target,
            ace_as=self.ace_as or 20,
            hidden=target.hidden,
            # Showing a roll that was meant to be secret cannot be undone, so the switch always covers the DM's.
            secret=mine.secret or (self.secret and seat in (GM, *self.waiting)),
            virtual=virtual,
            aside=aside,
        )


def clear_set_up(tx: Transaction) -> None:
    tx.set(seat=None, modifier=None, label=None, bonus=0, advantage=False, disadvantage=False)
    play = Play.of(tx.state)
    if play.waiting:  # The rest is the same for all of a group.
        return
    tx.set(secret=False)
    if not play.pinned:
        tx.set(target=None, hidden=False)
    if not play.pinned or play.target is None:
        tx.set(kind=None)


def forget_own(tx: Transaction, *seats: str | None) -> None:
    tx.set(own={key: own for key, own in Play.of(tx.state).own.items() if key not in seats})


def name_own_modifier(tx: Transaction, seat: str | None, label: str | None) -> None:
    """Replace the named modifier that a player chose. It is none if their sheet lacks this one."""
    own, named = Play.of(tx.state).own, named_modifiers(tx.state, seat)
    rest = {key: value for key, value in own.get(seat or "", {}).items() if key not in ("label", "bonus")}
    rest |= {"label": label, "bonus": named[label]} if label in named else {}
    tx.set(own={key: each for key, each in (own | {seat: rest}).items() if each})


def end_group(tx: Transaction) -> None:
    """Those who have not rolled get no result."""
    play = Play.of(tx.state)
    if play.waiting:
        forget_own(tx, *play.waiting)
        tx.set(group=[key for key in play.group if key in play.group_results])


def take_stage(tx: Transaction) -> None:
    tx.set(set_after=tx.state.results[-1].id if tx.state.results else None)


def deck_of(seat: str | None) -> str:
    return GM if seat == GM else PLAYERS


def hand_pile(seat: str) -> str:
    return f"hand {seat}"


def drawn_pile(seat: str) -> str:
    return f"drawn {seat}"


def hand_of(state: State, seat: str) -> tuple[str, ...]:
    return state.decks[deck_of(seat)].pile(hand_pile(seat))


def seat_name(state: State, seat: str | None) -> str:
    if seat == GM:
        acting = Play.of(state).acting
        return acting["name"] if acting and acting["seat"] == GM else "DM"
    return state.character(seat).name if seat else ""


def named_modifiers(state: State, seat: str | None) -> dict[str, int]:
    character = None if seat == GM else state.actor(seat)
    return character.sheet["modifiers"] if character else {}


def refill(tx: Transaction, seat: str) -> None:
    if tx.state.decks[deck_of(seat)].virtual:
        size = tx.settings["dm_hand"] if seat == GM else HAND_SIZE
        tx.draw(deck_of(seat), size - len(hand_of(tx.state, seat)), hand_pile(seat))


def spent_pile(secret: bool) -> str:
    return SECRET_DISCARDS if secret else DISCARDS


def roll_result(name: str, cards: list[str], roll: Roll, settings: Json) -> Result:
    seat, (used, unused) = roll["seat"], split_unused(cards, roll["mode"])
    debits = () if roll["virtual"] else (DeckDebit(deck_of(seat), tuple(cards), spent_pile(roll["secret"])),)
    inputs, outcome = {**roll, "unused": unused}, score(used, roll, settings)
    return Result("roll", None if seat == GM else seat, name, inputs, outcome, settings, debits)
