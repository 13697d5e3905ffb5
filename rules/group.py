"""Several characters who face one thing together. Each gets a result of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rules.errors import IllegalError
from rules.game import PlayRecord
from rules.state import Result, State
from rules.transaction import Transaction
from rules.views import Action, Board, Group, Guarded, Member, Side, command

WITHDRAWN = ""


@dataclass(frozen=True)
class GroupRecord(PlayRecord):
    """It stays when the last has played, so that the TV can go on showing who passed."""

    group: list[str] = field(default_factory=list)
    group_results: dict[str, str] = field(default_factory=dict)
    """For each member who is done, their result's id, or `WITHDRAWN`."""

    @property
    def waiting(self) -> list[str]:
        return [key for key in self.group if key not in self.group_results]


def still_to_play(state: State) -> list[str]:
    """Those who wait, without the one whose verdict is showing."""
    return [key for key in GroupRecord.of(state).waiting if not (state.open and state.open.character == key)]


def set_members(tx: Transaction, characters: Sequence[str]) -> None:
    """Begin a group, or change who is in the present one. Whoever is done stays in it."""
    record, named = GroupRecord.of(tx.state), {tx.state.character(key).id for key in characters}
    done = record.group_results if record.waiting else {}
    if not record.waiting and len(named) < 2:
        raise IllegalError("A group takes two characters or more.")
    tx.set(group=[key for key in tx.state.characters if key in named or key in done], group_results=done)


def mark_done(tx: Transaction, key: str, result_id: str) -> None:
    tx.set(group_results=GroupRecord.of(tx.state).group_results | {key: result_id})


def results_of(state: State) -> dict[str, Result]:
    """By member, an open result included."""
    record, recent = GroupRecord.of(state), {result.id: result for result in state.results}
    found = {key: recent[each] for key, each in record.group_results.items() if each in recent}
    shown = state.open
    return found | {key: shown for key in record.waiting if shown and shown.character == key}


def begin_action(state: State, title: str) -> list[Action]:
    everyone = list(state.characters)
    return [Action("Group", command("group", characters=everyone), pressed=False, title=title)] * (len(everyone) > 1)


def members_row(state: State, label: str) -> Group:
    record = GroupRecord.of(state)
    chips = [
        Action(
            each.name,
            command("group", characters=sorted({*record.group} ^ {key})),
            pressed=key in record.group,
            enabled=key not in record.group_results,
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
    record, results, members = GroupRecord.of(state), results_of(state), []
    for key in (key for key in record.group if key in state.characters):
        name = state.characters[key].name
        if result := results.get(key):
            passed = result.outcome["success"]
            status = "Played" if passed is None else "Passed" if passed else "Failed"
            members.append(Member(key, name, status, passed, result.id))
        elif key in record.waiting:
            members.append(waiter(key, name))
        else:
            members.append(Member(key, name, "Withdrew" if record.group_results[key] == WITHDRAWN else "Played"))
    judged, over = [each.passed for each in members if each.passed is not None], not still_to_play(state)
    headline, tone = "", "neutral"
    if over and judged:
        count = sum(judged)
        headline = f"{count} of {len(judged)} passed" if count else "Nobody passed"
        tone = "best" if all(judged) else "good" if 2 * count >= len(judged) else "bad" if count else "worst"
    return Board(title, headline, tone, members, over, against, house_rule) if members else None
