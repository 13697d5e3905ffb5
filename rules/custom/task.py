"""The task in preparation: which move it is, and what has been given for it."""

from dataclasses import dataclass, field, replace
from random import Random

from rules import dice, tasks
from rules.custom.seats import unmet
from rules.custom.spec import Move, Rules
from rules.state import GM, Result, State


@dataclass(frozen=True)
class Task(tasks.Task):
    """In a round, its owner is the combatant whose card the GM has said comes next."""

    move: str | None = None
    given: dict[str, int | str] = field(default_factory=dict)
    begun: bool = False
    """Somebody has set something for this draw."""
    enough: bool = False
    """No more cards are coming, although the move would take more."""
    gm_enough: bool = False
    played: dict[str, str] = field(default_factory=dict)
    """For each side that has played from a dealt hand, whose hand that was, or else which pile on the table."""
    each: dict[str, dict[str, int | str]] = field(default_factory=dict)
    """In a group, what each member has given for their own draw."""
    turned: int = 0
    """How many have come of cards that come one by one."""


@dataclass(frozen=True)
class Play(tasks.Play):
    move: str | None = None
    """The one that was last chosen."""
    dice: dict[str, int] = field(default_factory=dict)
    """For each move with dice, the seed of its next roll. So the TV can say how many to draw with nothing pressed."""


def leading(rules: Rules, state: State) -> Result | None:
    """The latest result, if it calls for another move. One with no cards in between changes nothing."""
    made = (each for each in reversed(state.results) if each.outcome["cards"] or "then" in each.outcome)
    following = rules.moves.get(result.outcome.get("then", "")) if (result := next(made, None)) else None
    return result if following and not following.is_cardless else None


def task_of(rules: Rules, state: State, giver: str, seat: str | None = None) -> Task:
    """With the move that follows from the latest result, unless another was chosen or someone else draws."""
    task, led = Task.of(state, giver), leading(rules, state)
    if not led or task.move or task.waiting or len({seat or task.owner, led.inputs["seat"]} - {None}) > 1:
        return task
    foe = {"foe": foe} if (foe := led.inputs["given"].get("foe")) and rules.moves[led.outcome["then"]].has_foe else {}
    given = foe | led.outcome.get("hands_on", {}) | task.given
    return replace(task, move=led.outcome["then"], owner=task.owner or led.inputs["seat"], given=given, begun=True)


def move_of(rules: Rules, state: State, giver: str, seat: str | None = None) -> Move:
    """Where the one that was last chosen can no longer be made, it is the first that can."""
    if move := rules.moves.get(task_of(rules, state, giver, seat).move or ""):
        return move
    usual = rules.moves.get(Play.of(state).move or "") or rules.first_move
    others = (move for move in rules.moves.values() if not (move.is_cardless or move.once))
    return next((move for move in (usual, *others) if not unmet(rules, state, move, None)), usual)


def giver_for(rules: Rules, state: State, seat: str | None = None) -> str:
    """A round is one task for all, and so is a group's."""
    if Task.of(state).waiting and seat in (None, *Task.of(state).waiting):
        return GM
    if seat and Task.of(state).waiting:
        return seat
    in_round = seat not in state.tasks and move_of(rules, state, tasks.giver_for(state)).is_round
    return tasks.giver_for(state, None if in_round else seat)


def rolled(state: State, move: Move) -> dict[str, int | str]:
    """The dice of the move's next draw."""
    if not move.dice:
        return {}
    rng = Random(Play.of(state).dice.get(move.name, 0))
    return {slot: sum(dice.roll([sides] * count, rng)) for slot, (count, sides) in move.dice.items()}
