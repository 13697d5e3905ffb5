"""Several characters who face one thing together. Each gets a result of their own."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rules.errors import IllegalError
from rules.recorder import Recorder
from rules.state import Result, State
from rules.tasks import WITHDRAWN, Task
from rules.views import Action, Board, Group, Guarded, Member, Side, command


def still_to_play(state: State) -> list[str]:
    """Those who wait, without the one whose verdict is showing."""
    return [key for key in Task.of(state).waiting if not (state.open and state.open.character == key)]


def set_members(tx: Recorder, characters: Sequence[str]) -> None:
    """Begin a group, or change who is in the present one. Whoever is done stays in it."""
    task, named = Task.of(tx.state), {tx.state.character(key).id for key in characters}
    done = task.done if task.waiting else {}
    if not task.waiting and len(named) < 2:
        raise IllegalError("A group takes two characters or more.")
    group = [key for key in tx.state.characters if key in named or key in done]
    tx.put(replace(task, owner=None, group=group, done=done))
    if not Task.of(tx.state).waiting:
        end_group(tx)


def mark_done(tx: Recorder, key: str, result_id: str) -> None:
    task = Task.of(tx.state)
    tx.put(task := replace(task, owner=None, done=task.done | {key: result_id}))
    if not task.waiting:
        end_group(tx)


def end_group(tx: Recorder) -> None:
    """Those who have no result get none. Who was done is kept, so that the TV can go on showing who passed."""
    task = Task.of(tx.state)
    tx.end_task()
    tx.put(Task(group=[key for key in task.group if key in task.done], done=task.done))


def results_of(state: State) -> dict[str, Result]:
    """By member, an open result included."""
    record, recent = Task.of(state), {result.id: result for result in state.results}
    found = {key: recent[each] for key, each in record.done.items() if each in recent}
    shown = state.open
    return found | {key: shown for key in record.waiting if shown and shown.character == key}


def begin_action(state: State, title: str, enabled: bool = True) -> list[Action]:
    everyone = list(state.characters)
    begin = Action("Group", command("group", characters=everyone), pressed=False, enabled=enabled, title=title)
    return [begin] * (len(everyone) > 1)


def members_row(state: State, label: str, committed: Sequence[str] = ()) -> Group:
    record, waiting = Task.of(state), still_to_play(state)
    chips = [
        Action(
            each.name,
            command("group", characters=sorted((state.characters.keys() & record.group) ^ {key})),
            pressed=key in record.group,
            enabled=key not in (*record.done, *committed) and (key in waiting or key not in record.group),
            title=f"{each.name} is in the group",
        )
        for key, each in state.characters.items()
    ]
    return Group(label, [*chips, Action("End the group", command("group", characters=[]))])


def board(
    state: State,
    title: Guarded[str],
    waiter: Callable[[str, str], Member],
    against: Side | None = None,
    *,
    house_rule: bool = False,
) -> Board | None:
    """`waiter` describes a member who has no result yet, given their id and name."""
    record, results, members = Task.of(state), results_of(state), []
    for key in (key for key in record.group if key in state.characters):
        name = state.characters[key].name
        if result := results.get(key):
            passed = result.outcome["success"]
            status = "Played" if passed is None else "Passed" if passed else "Failed"
            members.append(Member(key, name, status, passed, result.id))
        elif key in record.waiting:
            members.append(waiter(key, name))
        else:
            members.append(Member(key, name, "Withdrew" if record.done[key] == WITHDRAWN else "Played"))
    judged, over = [each.passed for each in members if each.passed is not None], not still_to_play(state)
    headline, tone = "", "neutral"
    if over and judged:
        count = sum(judged)
        headline = f"{count} of {len(judged)} passed" if count else "Nobody passed"
        tone = "best" if all(judged) else "good" if 2 * count >= len(judged) else "bad" if count else "worst"
    return Board(title, headline, tone, members, over, against, house_rule) if members else None
