"""Who holds which cards, and what is set for the next roll."""

from dataclasses import dataclass, field

from rules.d20.scoring import score
from rules.decks import DISCARDS, SECRET_DISCARDS
from rules.game import Turn
from rules.state import GM, Charge, Json, Result, State

PLAYERS = "players"
HAND_SIZE = 4
DM_DEAL = 7


@dataclass(frozen=True)
class Play:
    """A seat is a character's id, or "gm" for the DM."""

    seat: str | None = None
    modifier: int | None = None
    label: str | None = None
    target: int | None = None
    kind: str | None = None
    ace_as: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    pinned: bool = False
    hidden: bool = False
    secret: bool = False
    prepared: dict[str, str] = field(default_factory=dict)
    """The mode of each seat's roll for which cards have already been drawn or lost."""
    may_discard: list[str] = field(default_factory=list)
    """Seats that played an ace as a natural 1, and have yet to say what they discard."""
    order: list[Json] = field(default_factory=list)
    """The initiative list: each entry's id, name, seat and value."""
    current: str | None = None
    turn_is_new: bool = False
    """Nothing has been rolled since the turn began."""
    round: int = 0
    swapped: list[str] = field(default_factory=list)
    offer: Json | None = None

    @classmethod
    def of(cls, state: State) -> "Play":
        return cls(**state.play)

    @property
    def acting(self) -> Json | None:
        return next((entry for entry in self.order if entry["id"] == self.current), None)

    def applies_to(self, seat: str | None) -> bool:
        return self.seat in (None, seat)

    def roll(self, seat: str | None, settings: Json) -> Json:
        """What is set for this seat's next roll. A roll out of turn leaves another's set-up alone."""
        # Secrecy is kept even so: showing a roll that was meant to be secret cannot be undone.
        play = self if self.applies_to(seat) else Play(secret=self.secret and seat == GM)
        edge = "normal" if play.advantage == play.disadvantage else "advantage" if play.advantage else "disadvantage"
        return {
            "kind": play.kind or "check",
            "mode": self.prepared.get(seat or "", edge if edge == "normal" else f"{edge}_{settings[edge]}"),
            "modifier": play.modifier or 0,
            "label": play.label,
            "target": play.target,
            "ace_as": play.ace_as or 20,
            "hidden": play.hidden,
            "secret": play.secret,
        }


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


def refill(turn: Turn, seat: str) -> None:
    if turn.state.decks[deck_of(seat)].virtual:
        size = turn.settings["dm_hand"] if seat == GM else HAND_SIZE
        turn.draw(deck_of(seat), size - len(hand_of(turn.state, seat)), hand_pile(seat))


def spent_pile(secret: bool) -> str:
    return SECRET_DISCARDS if secret else DISCARDS


def roll_result(seat: str | None, name: str, cards: list[str], roll: Json, settings: Json) -> Result:
    charges = () if roll["virtual"] else (Charge(deck_of(seat), tuple(cards), spent_pile(roll["secret"])),)
    inputs, outcome = roll | {"seat": seat}, score(cards, roll, settings)
    return Result("roll", None if seat == GM else seat, name, inputs, outcome, settings, charges)
