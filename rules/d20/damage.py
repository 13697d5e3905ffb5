"""Damage dice, which belong to their roller's latest attack."""

from dataclasses import dataclass
from typing import ClassVar, TypedDict

from rules.d20.play import Play, seat_name
from rules.d20.typed import parse_dice
from rules.game import Command
from rules.state import GM, Result, State
from rules.transaction import Step, Transaction


class DamageInputs(TypedDict):
    seat: str | None
    critical: bool
    secret: bool


class DamageOutcome(TypedDict):
    dice: str
    rolls: list[int]
    bonus: int
    total: int


def _rolls(state: State) -> list[Result]:
    """The newest first."""
    return [result for result in (state.open, *reversed(state.results)) if result and result.kind == "roll"]


def latest_attack(state: State, seat: str | None) -> Result | None:
    """None once the turn is over."""
    attacks = (roll for roll in _rolls(state) if roll.inputs["seat"] == seat and roll.inputs["kind"] == "attack")
    attack = next(attacks, None)
    return attack if attack and attack.id != Play.of(state).lapsed.get(seat or "") else None


def damage_roller(state: State) -> str | None:
    """Whose damage the GM rolls: whoever is chosen, has just attacked, or has the turn."""
    play, last = Play.of(state), next(iter(_rolls(state)), None)
    seat = last.inputs["seat"] if last else None
    if play.seat or not (last and last is latest_attack(state, seat)):
        # Whoever has just saved is the one who takes the damage.
        seat = play.roller or (GM if last and last.inputs["kind"] == "save" and seat != GM else seat)
    return seat if seat == GM or seat in state.characters else None


@dataclass(frozen=True)
class Damage(Command):
    """A critical hit rolls each die twice. Without `critical`, the roller's latest attack decides."""

    for_players: ClassVar[bool] = True
    dice: str
    critical: bool | None = None
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        dice, bonus = parse_dice(self.dice)
        tx.step(Step.MOVE_ON)
        seat = self.character or damage_roller(tx.state)
        name, attack, latest = seat_name(tx.state, seat), latest_attack(tx.state, seat), tx.state.latest
        critical = bool(attack and attack.outcome["critical_hit"]) if self.critical is None else self.critical
        rolls = [tx.rng.randint(1, abs(sides)) * (1 if sides > 0 else -1) for sides in dice * (1 + critical)]
        secret = Play.of(tx.state).roll(seat, tx.settings)["secret"] or any(
            cause and cause.inputs["secret"] and cause.inputs["seat"] == seat for cause in (attack, latest)
        )
        typed, total = "".join(self.dice.lower().split()), max(0, sum(rolls) + bonus)
        inputs = DamageInputs(seat=seat, critical=critical, secret=secret)
        outcome = DamageOutcome(dice=typed, rolls=rolls, bonus=bonus, total=total)
        tx.record(Result("damage", None if seat == GM else seat, name, inputs, outcome, tx.settings))
