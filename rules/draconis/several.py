"""Two house rules: a group plays against one hand of the GM's, and one character plays against another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rules.decks import FINAL
from rules.draconis.contest import Contest, holder_of
from rules.draconis.task import PLAYED, Task, attribute_named, commit, put_dealt_cards_under, put_under
from rules.errors import IllegalError
from rules.group import end_group, set_members
from rules.state import GM, PLAYER, State
from rules.table import Table, TableCard, known
from rules.text import one_of
from rules.transaction import Command, Step, Transaction


@dataclass(frozen=True)
class SetGroup(Command):
    """With nobody, the group ends, and those who have no result yet get none."""

    sets_up: ClassVar[bool] = True
    characters: tuple[str, ...]

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.waiting and not set(self.characters) - task.done.keys():
            put_dealt_cards_under(tx)
            end_group(tx)
            return
        if task.committed or (task.opponent and task.drawn) or set(task.drawn) & {*task.waiting} - {*self.characters}:
            raise IllegalError("That character has already committed. Finish the task, or undo.")
        if self.characters:
            tx.put(task.unopposed())
            set_members(tx, self.characters)


@dataclass(frozen=True)
class Oppose(Command):
    """Name a character's opponent, and what the opponent draws on. An empty text clears a choice."""

    sets_up: ClassVar[bool] = True
    character: str | None = None
    """Counts only if the task is nobody's yet."""
    opponent: str | None = None
    attribute: str | None = None
    skill: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.under_way or task.waiting:
            raise IllegalError("Finish the task first, or undo.")
        if self.opponent == "":
            tx.put(task.unopposed())
            return
        opponent = tx.state.character(self.opponent or task.opponent or "")
        if self.character and not task.owner:
            task = replace(task, owner=tx.state.character(self.character).id)
        if task.owner in (None, opponent.id):
            raise IllegalError(f"Choose who {opponent.name} opposes first.")
        if opponent.id != task.opponent:
            put_under(tx, GM, PLAYED)
            task = replace(task.unopposed(), opponent=opponent.id, difficulty=None, leftovers=[])
        if self.attribute is not None:
            task = replace(task, opponent_attribute=attribute_named(tx.settings, self.attribute))
        if self.skill is not None:
            skill = one_of(self.skill, opponent.sheet["skills"], "one of their skills") if self.skill else None
            task = replace(task, opponent_skill=skill)
        tx.put(task)


def _keep(tx: Transaction, hands: dict[str, list[TableCard]]) -> None:
    """Remembers hands for the reveal, so that the next member can use the same side of the table."""
    for key, faces in hands.items():
        commit(tx, key, known(faces))
        tx.drop(faces)


@dataclass(frozen=True)
class NextPlayer(Command):
    """The cards that lie there are the whole hand of the group's member who is playing."""

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CHOOSE)
        contest = Contest.gather(tx.state, tx.table)
        if not (contest.task.waiting and contest.character and contest.real_player) or None in contest.player:
            raise IllegalError("No member of a group has a hand on the table that is surely read.")
        _keep(tx, {contest.character.id: contest.real_player})


def hands_to_keep(
    state: State, table: Table, faces: Sequence[TableCard], *, swept: bool
) -> Callable[[Transaction], None] | None:
    """A hand is whole once it is swept away, and at once if it was typed or photographed."""
    if swept:  # Whose a card with no name is depends on what lay beside it.
        table = replace(table, faces=(*faces, *table.faces))
    hands = {
        key: [face for face in faces if face.side == PLAYER and holder_of(state, table, face) == key]
        for key in Task.of(state).waiting
        if not state.decks[key].virtual and not state.decks[key].pile(FINAL)
    }
    whole = {
        key: hand
        for key, hand in hands.items()
        if hand and len(known(hand)) == len(hand) and (swept or not any(face.seen for face in hand))
    }
    return (lambda tx: _keep(tx, whole)) if whole else None


def ready(state: State, table: Table) -> list[Contest]:
    """The members whose results are due. Whoever laid a card last comes last, since more of theirs may follow."""
    contests = [Contest.gather(state, table, key) for key in Task.of(state).waiting]
    if any(each.gm_virtual and not each.player_is_done for each in contests):
        return []

    def place(contest: Contest) -> tuple[bool, int]:
        is_shown = bool(state.open and state.open.character == contest.task.owner)
        return not is_shown, max(map(table.faces.index, contest.real_player), default=-1)

    return sorted((each for each in contests if each.complete), key=place)


COMMANDS: dict[str, type[Command]] = {"group": SetGroup, "oppose": Oppose, "next_player": NextPlayer}
