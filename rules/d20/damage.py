"""Damage dice, which follow from their roller's latest attack, or from a saving throw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NotRequired, TypedDict, cast, get_args

from rules import dice, foes
from rules.d20 import sheets
from rules.d20.play import Play, SetUp, attacker, fighter_named, roll_for, roll_of, roller, seat_name
from rules.errors import IllegalError, MalformedError
from rules.events import Event
from rules.state import GM, Json, Result, State
from rules.text import plain_signs
from rules.transaction import Command, Step, Transaction

Share = Literal["none", "all", "half"]
SHARES: tuple[Share, ...] = get_args(Share)


class DamageInputs(TypedDict):
    seat: str | None
    critical: bool
    secret: bool
    follows: NotRequired[str | None]
    """The id of the roll that it follows from."""
    spare: NotRequired[list[int]]
    """A second roll of each die. It counts while the roll that it follows from is a critical hit."""
    aimed: NotRequired[bool]
    """It comes off whoever that roll hit."""
    shares: NotRequired[dict[str, Share]]
    """What the DM has said that each combatant takes."""


class Wound(sheets.Fighter):
    share: Share
    amount: int
    down: bool


class DamageOutcome(TypedDict):
    dice: str
    rolls: list[int]
    bonus: int
    total: int
    wounds: NotRequired[list[Wound]]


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


def is_owed(state: State, attack: Result) -> bool:
    """Whether it has had no damage yet."""
    return all(result.inputs.get("follows") != attack.id for result in state.results)


def is_aimed(state: State, follows: Result | None) -> bool:
    """Whether damage would be that attack's. Outside combat no turn ends an attack, so only its first damage is."""
    return bool(follows and roll_of(follows)["kind"] == "attack" and (state.turns.round or is_owed(state, follows)))


def victim_of(attack: Result) -> sheets.Fighter | None:
    return None if attack.outcome["success"] is False else roll_of(attack).get("victim")


def _weapon(state: State, attack: Result) -> str:
    """Monsters of one kind have the same weapons."""
    key = attacker(roll_of(attack))
    owner = next((each.kind for each in foes.present(state) if each.id == key), key)
    return f"{owner or attack.inputs['seat']}:{attack.inputs['label'] or ''}"


def dice_of(state: State, attack: Result) -> str:
    """Those of its weapon, if they are known."""
    listed = sheets.attacks(state, attacker(roll_of(attack))).get(attack.inputs["label"])
    return (listed and listed.dice) or Play.of(state).dice.get(_weapon(state, attack), "")


def cause(state: State, seat: str | None) -> Result | None:
    """The roll that this seat's damage follows from. Another's save has its own damage, unless an attack's is owed."""
    attack, last = latest_attack(state, seat), next(iter(recent_rolls(state)), None)
    owed = attack and is_owed(state, attack)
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
    """A critical hit rolls each die twice. Without `critical`, the roll that it follows from decides.

    `dice` may be a bare number, the total of real dice.
    """

    for_players: ClassVar[bool] = True
    dice: str
    critical: bool | None = None
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        typed = plain_signs(self.dice).strip()
        is_total = typed.isdecimal() and len(typed) <= 3
        sides, bonus = ([], int(typed)) if is_total else dice.parse_dice(self.dice)
        typed = "" if is_total else dice.tidied(self.dice)
        tx.step(Step.MOVE_ON)
        state, seat = tx.state, self.character or damage_roller(tx.state)
        name, follows = seat_name(state, seat), cause(state, seat)
        secret = roll_for(state, seat, tx.settings, named=tx.sender != GM)["secret"]
        secret |= bool(follows and roll_of(follows)["secret"])
        for last in recent_rolls(state)[:1]:
            secret |= roll_of(last)["secret"] and (roll_of(last)["seat"] == seat or roll_of(last)["kind"] == "save")
        was_critical = bool(follows and follows.outcome["critical_hit"])
        critical = not is_total and (was_critical if self.critical is None else self.critical)
        inputs = DamageInputs(seat=seat, critical=critical, secret=secret, follows=follows.id if follows else None)
        rolls = dice.roll(sides * 2, tx.rng)
        if follows and sides and critical == was_critical:
            inputs["spare"] = rolls[len(sides) :]
        if follows and is_aimed(state, follows):
            inputs["aimed"], name = True, follows.name if seat == GM else name
            if typed and not secret and is_owed(state, follows) and typed != dice_of(state, follows):
                tx.keep(replace(play := Play.of(state), dice=play.dice | {_weapon(state, follows): typed}))
        rolls = rolls[: len(sides) * (1 + critical)]
        outcome = DamageOutcome(dice=typed, rolls=rolls, bonus=bonus, total=max(0, sum(rolls) + bonus))
        tx.record(Result("damage", None if seat == GM else seat, name, inputs, outcome, tx.settings))


def settle(state: State, result: Result) -> Result:
    """Damage as its attack now stands: doubled or not, and off whoever that hit."""
    inputs, outcome = cast(DamageInputs, dict(result.inputs)), cast(DamageOutcome, dict(result.outcome))
    follows = next((each for each in state.results if each.id == inputs.get("follows")), None)
    if follows and (spare := inputs.get("spare")):
        inputs["critical"] = follows.outcome["critical_hit"]
        outcome["rolls"] = outcome["rolls"][: len(spare)] + spare * inputs["critical"]
        outcome["total"] = max(0, sum(outcome["rolls"]) + outcome["bonus"])
    victim = victim_of(follows) if follows and inputs.get("aimed") else None
    shares: dict[str, Share] = {victim["key"]: "all"} if victim else {}
    shares, wounds = shares | inputs.get("shares", {}), []
    for key, each in sheets.fighters(state).items() if shares else ():
        if (share := shares.get(key, "none")) != "none":
            amount = outcome["total"] // (2 if share == "half" else 1)
            left = sheets.hit_points(state, key, with_secrets=inputs["secret"])
            wounds.append(Wound(**each, share=share, amount=amount, down=left is not None and left <= amount))
    if wounds or "wounds" in outcome:
        outcome["wounds"] = wounds
    return (
        result
        if (inputs, outcome) == (result.inputs, result.outcome)
        else replace(result, inputs=inputs, outcome=outcome)
    )


def consequences(state: State, result: Result) -> Iterator[Event]:
    for wound in result.outcome.get("wounds", ()):
        yield sheets.wounded(state, wound["key"], wound["amount"], secret=result.inputs["secret"])


def revise(state: State, result: Result, details: Json) -> Result:
    """`details` gives the share that each of some combatants takes."""
    if not details:
        raise IllegalError("Damage dice cannot be corrected. Undo the roll, or roll again.")
    if any(share not in SHARES for share in details.values()):
        raise MalformedError('A combatant takes "all" of the damage, "half" or "none".')
    shares = {fighter_named(state, key)["key"]: share for key, share in details.items()}
    return replace(result, inputs={**result.inputs, "shares": result.inputs.get("shares", {}) | shares})
