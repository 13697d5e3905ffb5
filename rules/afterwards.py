"""What a result lacks can be said after its cards: whose it was, and what it was for."""

from dataclasses import dataclass, field
from typing import ClassVar

from rules.commands import Correct
from rules.errors import IllegalError
from rules.game import Power
from rules.state import GM, Json, Result
from rules.transaction import Command, Transaction
from rules.views import Action, Viewer, command, offered


def fill_in(result: Result, who: str | None = None, /, **details: object) -> Json:
    """The command for an action. The action's fields, if it has any, are further `details`."""
    return command("fill_in", result=result.id, who=who, details=details)


@dataclass(frozen=True)
class FillIn(Command):
    """A correction that anyone may make while their view lists it. So a game's view alone says who may give what."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    result: str
    who: str | None = None
    details: Json = field(default_factory=dict)
    character: str | None = None
    """The sender's, on a phone."""

    def _is_sent_by(self, action: Action) -> bool:
        typed = {each.name for each in action.fields}
        fixed = {key: value for key, value in self.details.items() if f"details.{key}" not in typed}
        return action.command == command("fill_in", result=self.result, who=self.who, details=fixed)

    def run(self, tx: Transaction) -> None:
        viewer = Viewer(tx.sender == GM, frozenset([tx.sender]))
        if not any(self._is_sent_by(action) for _, action in offered(tx.game.view(tx.state, tx.table), viewer)):
            raise IllegalError("That has been said already, or is not yours to say. The GM can correct it.")
        self.give(tx)

    def give(self, tx: Transaction) -> None:
        tx.game.commands.get("correct", Correct)(self.who, details=self.details, result=self.result).run(tx)


COMMANDS: dict[str, type[Command]] = {"fill_in": FillIn}
