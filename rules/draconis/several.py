"""Two house rules: a group plays against one hand of the GM's, and one character plays against another."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.draconis.contest import Contest, holder_of
from rules.draconis.task import PLAYED, Task, attribute_named, call_off, commit, end_if_all_are_done, put_under
from rules.errors import IllegalError
from rules.game import Command
from rules.group import set_members
from rules.state import GM, PLAYER, State
from rules.table import Table, TableCard, known
from rules.text import one_of
from rules.transaction import Step, Transaction

_NO_OPPONENT = dict.fromkeys(("opponent", "opponent_attribute", "opponent_skill"))


@dataclass(frozen=True)
class SetGroup(Command):
    """With nobody, the group ends, and those who have no result yet get none."""

    characters: tuple[str, ...]

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.waiting and not set(self.characters) - task.group_results.keys():
            call_off(tx)
            tx.set(group=[key for key in task.group if key in task.group_results], group_results=task.group_results)
            return
        if task.committed or (task.opponent and task.drawn) or set(task.drawn) & {*task.waiting} - {*self.characters}:
            raise IllegalError("That character has already committed. Finish the task, or undo.")
        if self.characters:
            set_members(tx, self.characters)
            tx.set(character=None, **_NO_OPPONENT)
            end_if_all_are_done(tx)


@dataclass(frozen=True)
class Oppose(Command):
    """Name the chosen character's opponent, and what the opponent draws on. An empty text clears a choice."""

    opponent: str | None = None
    attribute: str | None = None
    skill: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.under_way or task.waiting:
            raise IllegalError("Finish the task first, or undo.")
        if self.opponent == "":
            tx.set(**_NO_OPPONENT)
            return
        opponent = tx.state.character(self.opponent or task.opponent or "")
        if task.character in (None, opponent.id):
            raise IllegalError(f"Choose who {opponent.name} opposes first.")
        if opponent.id != task.opponent:
            put_under(tx, GM, PLAYED)
            tx.set(**_NO_OPPONENT | {"opponent": opponent.id}, difficulty=None, leftovers=[])
        if self.attribute is not None:
            tx.set(opponent_attribute=attribute_named(tx, self.attribute))
        if self.skill is not None:
            skills = opponent.sheet["skills"]
            tx.set(opponent_skill=one_of(self.skill, skills, "one of their skills") if self.skill else None)


@dataclass(frozen=True)
class _KeepHands(Command):
    """Remembers hands for the reveal, so that the next member can use the same side of the table."""

    hands: dict[str, list[TableCard]]

    def run(self, tx: Transaction) -> None:
        for key, faces in self.hands.items():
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
        _KeepHands({contest.character.id: contest.real_player}).run(tx)


def hands_to_keep(state: State, table: Table, faces: Sequence[TableCard], *, swept: bool) -> Command | None:
    """A hand is whole once it is swept away, and at once if it was typed or photographed."""
    hands = {
        key: [face for face in faces if face.side == PLAYER and holder_of(state, table, face) == key]
        for key in Task.of(state).waiting
        if not state.decks[key].virtual
    }
    whole = {
        key: hand
        for key, hand in hands.items()
        if hand and len(known(hand)) == len(hand) and (swept or not any(face.seen for face in hand))
    }
    return _KeepHands(whole) if whole else None


def ready(state: State, table: Table) -> list[Contest]:
    """The members whose results are due. Whoever laid a card last comes last, since more of theirs may follow."""
    contests = [Contest.gather(state, table, key) for key in Task.of(state).waiting]
    if any(each.gm_virtual and not each.player_is_done for each in contests):
        return []

    def place(contest: Contest) -> tuple[bool, int]:
        is_shown = bool(state.open and state.open.character == contest.task.character)
        return not is_shown, max(map(table.faces.index, contest.real_player), default=-1)

    return sorted((each for each in contests if each.complete), key=place)


COMMANDS: dict[str, type[Command]] = {"group": SetGroup, "oppose": Oppose, "next_player": NextPlayer}
