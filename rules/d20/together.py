"""Set-ups beside the GM's one: a player's own, and a group's check or saving throw."""

from dataclasses import dataclass
from typing import ClassVar, cast

from rules import group
from rules.commands import SetStakes
from rules.d20.play import (
    OwnSetUp,
    Play,
    clear_set_up,
    end_group,
    forget_own,
    name_own_modifier,
    named_modifiers,
    take_stage,
)
from rules.d20.scoring import Kind
from rules.d20.typed import kind_named, parse_roll
from rules.game import Command, Power
from rules.state import State
from rules.text import one_of
from rules.transaction import Step, Transaction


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

    def run(self, tx: Transaction) -> None:
        seat, shown = tx.state.character(self.character).id, tx.state.open
        if shown and (shown.character == seat or Play.of(tx.state).roller in (None, seat)):
            tx.step(Step.MOVE_ON)
        play, named = Play.of(tx.state), named_modifiers(tx.state, seat)
        own = dict(play.own.get(seat, {}))
        if self.text is not None:
            own |= {"modifier": 0} | parse_roll(self.text, named, with_target=False)
        if self.named is not None:
            label = self.named and one_of(self.named, named, "one of the character's modifiers")
            own |= {"label": label, "bonus": named.get(label, 0)} | kind_named(label)
        given = {"kind": self.kind, "advantage": self.advantage, "disadvantage": self.disadvantage}
        own |= {key: value for key, value in given.items() if value is not None}
        claimed = own.pop("claimed", False) and play.seat == seat
        own = {key: value for key, value in own.items() if value and (key, value) != ("kind", "check")}
        # A secret set-up that is nobody's yet is meant for the DM.
        if claimed or (own and not play.roller and not play.secret):
            tx.set(seat=seat if own else None)
            own |= {"claimed": True} if own else {}
        if own:
            tx.set(own=play.own | {seat: cast(OwnSetUp, own)})
        else:
            forget_own(tx, seat)
        if Play.of(tx.state).roller == seat:
            take_stage(tx)


@dataclass(frozen=True)
class SetRollStakes(SetStakes):
    def run(self, tx: Transaction) -> None:
        super().run(tx)
        take_stage(tx)


def shared_modifiers(state: State) -> list[str]:
    """The names that any of a group has on their sheet."""
    return list(dict.fromkeys(name for key in Play.of(state).waiting for name in named_modifiers(state, key)))


@dataclass(frozen=True)
class SetGroup(Command):
    """Each of `characters` rolls against one target, with their own `modifier` of that name. With nobody, it ends."""

    characters: tuple[str, ...] | None = None
    modifier: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        before = Play.of(tx.state)
        if self.characters:
            group.set_members(tx, self.characters)
            tx.set(seat=None, label=None, bonus=0, kind=before.kind or "save")
        elif self.characters is not None:
            end_group(tx)
        if before.waiting and not Play.of(tx.state).waiting:
            clear_set_up(tx)
            tx.set_stakes("")
            return
        if self.modifier is not None:
            label = self.modifier and one_of(self.modifier, shared_modifiers(tx.state), "a modifier of theirs")
            for key in Play.of(tx.state).waiting:
                name_own_modifier(tx, key, label)
            tx.set(**kind_named(label))
        take_stage(tx)
