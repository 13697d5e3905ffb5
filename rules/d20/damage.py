"""Damage dice, which follow from their roller's latest attack, or from a saving throw."""

from dataclasses import dataclass
from typing import ClassVar, NotRequired, TypedDict

from rules import dice
from rules.d20.play import Play, SetUp, roll_for, roll_of, roller, seat_name
from rules.state import GM, Result, State
from rules.transaction import Command, Step, Transaction


class DamageInputs(TypedDict):
    seat: str | None
    critical: bool
    secret: bool
    follows: NotRequired[str | None]
    """The id of the roll that it follows from."""


class DamageOutcome(TypedDict):
    dice: str
    rolls: list[int]
    bonus: int
    total: int


def recent_rolls(state: State) -> list[Result]:
    """The newest first."""
    return [result for result in (state.open, *reversed(state.results)) if result and result.kind == "roll"]


def latest_attack(state: State, seat: str | None) -> Result | None:
    """None once the turn is over."""
    attacks = (
        roll for roll in recent_rolls(state) if (roll_of(roll)["seat"], roll_of(roll)["kind"]) == (seat, "attack")
    )
    attack = next(attacks, None)
    return attack if attack and attack.id != Play.of(state).lapsed.get(seat or "") else None


def cause(state: State, seat: str | None) -> Result | None:
    """The roll that this seat's damage follows from. Another's save has its own damage, unless an attack's is owed."""
    attack, last = latest_attack(state, seat), next(iter(recent_rolls(state)), None)
    owed = attack and all(result.inputs.get("follows") != attack.id for result in state.results)
    return last if last and roll_of(last)["kind"] == "save" and roll_of(last)["seat"] != seat and not owed else attack


def damage_roller(state: State) -> str | None:
    """Whose damage the GM rolls: whoever is chosen, has just attacked or rolled in secret, or has the turn."""
    last = next(iter(recent_rolls(state)), None)
    seat = roll_of(last)["seat"] if last else None
    is_secret = last and last is state.latest and roll_of(last)["secret"] and roll_of(last)["kind"] != "save"
    if SetUp.of(state).owner or not (is_secret or (last and last is latest_attack(state, seat))):
        # Whoever has just saved is the one who takes the damage.
        saved = last and roll_of(last)["kind"] == "save" and seat != GM
        chosen = None if last and last is state.open and SetUp.of(state).owner == seat and saved else roller(state)
        seat = chosen or (GM if saved else seat)
    return seat if seat == GM or seat in state.characters else None


@dataclass(frozen=True)
class Damage(Command):
    """A critical hit rolls each die twice. Without `critical`, the roll that it follows from decides."""

    for_players: ClassVar[bool] = True
    dice: str
    critical: bool | None = None
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        sides, bonus = dice.parse_dice(self.dice)
        tx.step(Step.MOVE_ON)
        seat = self.character or damage_roller(tx.state)
        name, follows = seat_name(tx.state, seat), cause(tx.state, seat)
        critical = bool(follows and follows.outcome["critical_hit"]) if self.critical is None else self.critical
        rolls = dice.roll(sides * (1 + critical), tx.rng)
        secret = roll_for(tx.state, seat, tx.settings, named=tx.sender != GM)["secret"]
        secret |= bool(follows and roll_of(follows)["secret"])
        for last in recent_rolls(tx.state)[:1]:
            secret |= roll_of(last)["secret"] and (roll_of(last)["seat"] == seat or roll_of(last)["kind"] == "save")
        typed, total = "".join(self.dice.lower().split()), max(0, sum(rolls) + bonus)
        inputs = DamageInputs(seat=seat, critical=critical, secret=secret, follows=follows.id if follows else None)
        outcome = DamageOutcome(dice=typed, rolls=rolls, bonus=bonus, total=total)
        tx.record(Result("damage", None if seat == GM else seat, name, inputs, outcome, tx.settings))
