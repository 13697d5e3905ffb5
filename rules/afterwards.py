"""What a result lacks can be said after its cards: whose it was, and what it was for."""

from dataclasses import dataclass, field
from typing import ClassVar

from rules.commands import Correct
from rules.errors import IllegalError
from rules.game import Power
from rules.state import GM, Json, Result
from rules.transaction import Command, Transaction
from rules.views import Action, Viewer, command


def fill_in(result: Result, character: str | None, **details: object) -> Json:
    """The command for an action. On a phone, `character` is its own."""
    return command("fill_in", result=result.id, character=character, details=details)


@dataclass(frozen=True)
class FillIn(Command):
    """A correction that a player may make, if it is exactly one that their view lists."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    result: str
    character: str | None = None
    details: Json = field(default_factory=dict)

    def run(self, tx: Transaction) -> None:
        if tx.sender != GM:
            viewer, sent = Viewer(seats=frozenset([tx.sender])), command("fill_in", **vars(self))
            groups = (each.value for each in tx.game.view(tx.state, tx.table).actions if each.is_for(viewer))
            if not any(isinstance(a, Action) and a.command == sent for group in groups for a in group.actions):
                raise IllegalError("That has been said already, or is not yours to say.")
        correct = tx.game.commands.get("correct", Correct)
        correct(character=self.character, details=self.details, result=self.result).run(tx)


COMMANDS: dict[str, type[Command]] = {"fill_in": FillIn}
