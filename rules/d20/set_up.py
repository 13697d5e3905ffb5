"""Setting up a roll: by the GM, by a player for themselves, and for a group."""

from dataclasses import dataclass, replace
from typing import ClassVar, TypeVar

from rules import group
from rules.commands import Correct, SetStakes
from rules.d20.damage import recent_rolls
from rules.d20.play import (
    Play,
    SetUp,
    fighter_named,
    key_of,
    name_own_modifier,
    named_modifiers,
    put_set_up,
    roll_of,
    roller,
    seat_of,
    set_up_of,
    take_stage,
)
from rules.d20.scoring import Kind
from rules.d20.sheets import sheet_of
from rules.d20.typed import Typed, kind_named, parse_roll
from rules.game import Power
from rules.state import GM, State
from rules.text import one_of
from rules.transaction import Command, Step, Transaction

T = TypeVar("T")


def _either(given: T | None, otherwise: T) -> T:
    return otherwise if given is None else given


@dataclass(frozen=True)
class SetRoll(Command):
    """None leaves a thing as it is. An empty seat or victim, or `clear`, takes back what was set.

    The seat may be the id of one of the DM's combatants.
    """

    sets_up: ClassVar[bool] = True
    seat: str | None = None
    text: str = ""
    kind: Kind | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    pinned: bool | None = None
    hidden: bool | None = None
    secret: bool | None = None
    clear: bool = False
    victim: str | None = None

    def run(self, tx: Transaction) -> None:
        seat, foe = seat_of(tx.state, self.seat) if self.seat else (self.seat, None)
        shown = tx.state.open
        whose = shown.character if shown and not roll_of(shown).get("aside") else None
        typed = parse_roll(self.text, named_modifiers(tx.state, self.seat or whose or roller(tx.state)))
        if self.victim:
            typed.kind = "attack"
        if self._is_for_the_next_roll(tx, typed, seat):
            tx.step(Step.MOVE_ON)
        task, was_for = set_up_of(tx.state), key_of(tx.state, roller(tx.state))
        has_ac = self.victim and sheet_of(tx.state, fighter_named(tx.state, self.victim)["key"])["ac"]
        unpins = self.clear or bool(self.victim)
        if has_ac or (self.victim and Play.of(tx.state).pin):
            task = replace(task, target=None)
        if self.clear:
            task = replace(task, modifier=None, label=None, bonus=0, target=None, kind=None, victim=None)
        a_dc_unpins_the_attack = Play.of(tx.state).pin and task.kind == "attack" and "dc" in self.text.lower()
        task = replace(
            task,
            owner=_either(seat, task.owner) or None,
            foe=task.foe if seat is None else foe,
            victim=_either(self.victim, task.victim) or None,
            modifier=_either(typed.modifier, task.modifier),
            target=_either(typed.target, task.target),
            kind=self.kind or typed.kind or (None if a_dc_unpins_the_attack else task.kind),
            advantage=_either(self.advantage, task.advantage),
            disadvantage=_either(self.disadvantage, task.disadvantage),
            hidden=_either(self.hidden, task.hidden),
            secret=_either(self.secret, task.secret),
        )
        put_set_up(tx, task, False if unpins and not self.pinned else self.pinned)
        if typed.label:
            tx.put(replace(SetUp.of(tx.state), label=typed.label, bonus=typed.bonus))
            name_own_modifier(tx, roller(tx.state), None)
        elif was_for not in (None, key_of(tx.state, roller(tx.state))):  # Another roller has their own bonus, or none.
            named = named_modifiers(tx.state, roller(tx.state))
            label = task.label if task.label in named else None
            tx.put(replace(SetUp.of(tx.state), label=label, bonus=named.get(label or "", 0)))
        take_stage(tx)
        self._tell_group(tx)

    def _tell_group(self, tx: Transaction) -> None:
        """A group has one target, also for those who rolled before it was named."""
        task = set_up_of(tx.state)
        for result in group.results_of(tx.state).values() if task.waiting and task.target is not None else ():
            roll, kind = roll_of(result), task.kind or "check"
            if (roll["target"], roll["kind"]) != (task.target, kind) and result is not tx.state.open:
                details = {"text": f"v{task.target}", "kind": kind, "hidden": task.hidden or roll["hidden"]}
                Correct(result=result.id, details=details).run(tx)

    def _is_for_the_next_roll(self, tx: Transaction, typed: Typed, owner: str | None) -> bool:
        """What a card that is showing lacks is filled in. Anything else begins the next roll."""
        task, seat = set_up_of(tx.state), None if self.seat is None else self.seat or "nobody"
        given = (seat, typed.modifier, typed.label, typed.target, self.kind or typed.kind)
        had = (task.foe or task.owner, task.modifier, task.label, task.target, task.kind)
        if any(new is not None and old not in (None, new) for new, old in zip(given, had, strict=True)):
            return True
        if self.clear or (self.advantage, self.disadvantage, self.secret) != (None, None, None):
            return True
        shown = tx.state.open and roll_of(tx.state.open)
        if self.victim is not None and shown and shown.get("victim"):
            return True
        if not (shown and owner and tx.table.faces):
            return False
        card = tx.table.faces[0]
        return bool(task.waiting) or (owner == GM) != (card.side == GM) or card.owner not in (None, owner)


@dataclass(frozen=True)
class HideTarget(Command):
    """Hides the target of the next roll, of the last, and of other recent rolls against either."""

    def run(self, tx: Transaction) -> None:
        last = next(iter(recent_rolls(tx.state)), None)
        # To hide the rolls that share a monster's AC would tell what it is.
        given = last and not roll_of(last).get("victim") and roll_of(last)["target"]
        targets = {set_up_of(tx.state).target, given or None} - {None}
        if last and last is tx.state.open and roll_of(last).get("aside") and not Play.of(tx.state).pin:
            tx.step(Step.MOVE_ON)
        for result in recent_rolls(tx.state):
            roll, is_last = roll_of(result), last and result.id == last.id
            if result is not tx.state.open and not roll["hidden"] and (is_last or roll["target"] in targets):
                Correct(result=result.id, details={"hidden": True}).run(tx)
        put_set_up(tx, replace(set_up_of(tx.state), hidden=True))


@dataclass(frozen=True)
class SetOwnRoll(Command):
    """None leaves a thing as it is. `text` is a modifier as typed, and `named` the name of one on the sheet."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    character: str
    text: str | None = None
    named: str | None = None
    kind: Kind | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    victim: str | None = None

    def run(self, tx: Transaction) -> None:
        seat, shown = tx.state.character(self.character).id, tx.state.open
        if shown and (shown.character == seat or roller(tx.state) in (None, seat)):
            tx.step(Step.MOVE_ON)
        own, named = SetUp.of(tx.state, seat), named_modifiers(tx.state, seat)
        if self.text is not None:
            typed = parse_roll(self.text, named, with_target=False)
            own = replace(own, modifier=typed.modifier or None, kind=typed.kind or own.kind)
            own = replace(own, label=typed.label, bonus=typed.bonus) if typed.label else own
        if self.named is not None:
            label = self.named and one_of(self.named, named, "one of the character's modifiers")
            kind = None if own.kind == kind_named(own.label or "") else own.kind
            own = replace(own, label=label or None, bonus=named.get(label, 0), kind=kind_named(label) or kind)
        if self.victim is not None:
            victim = self.victim and fighter_named(tx.state, self.victim)["key"]
            own = replace(own, victim=victim or None, kind="attack" if victim else None)
        own = replace(
            own,
            kind=None if (kind := self.kind or own.kind) == "check" else kind,
            advantage=_either(self.advantage, own.advantage),
            disadvantage=_either(self.disadvantage, own.disadvantage),
        )
        tx.put(own, seat)
        if roller(tx.state) == seat:
            take_stage(tx)


@dataclass(frozen=True)
class SetRollStakes(SetStakes):
    def giver(self, tx: Transaction) -> str:
        return GM

    def run(self, tx: Transaction) -> None:
        super().run(tx)
        take_stage(tx)


def shared_modifiers(state: State) -> list[str]:
    """The names that any of a group has on their sheet."""
    return list(dict.fromkeys(name for key in SetUp.of(state).waiting for name in named_modifiers(state, key)))


@dataclass(frozen=True)
class SetGroup(Command):
    """Each of `characters` rolls against one target, with their own `modifier` of that name. With nobody, it ends."""

    sets_up: ClassVar[bool] = True
    characters: tuple[str, ...] | None = None
    modifier: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        before = set_up_of(tx.state)
        if self.characters:
            put_set_up(tx, replace(before, label=None, bonus=0, foe=None, victim=None, kind=before.kind or "save"))
            group.set_members(tx, self.characters)
        elif self.characters is not None and before.waiting:
            group.end_group(tx)
        waiting = SetUp.of(tx.state).waiting
        for key in (key for key in before.waiting if key not in waiting):
            tx.end_task(key)
        if self.modifier is not None and waiting:
            label = self.modifier and one_of(self.modifier, shared_modifiers(tx.state), "a modifier of theirs")
            for key in waiting:
                name_own_modifier(tx, key, label)
            put_set_up(tx, replace(task := set_up_of(tx.state), kind=kind_named(label) or task.kind))
        if waiting:
            take_stage(tx)
