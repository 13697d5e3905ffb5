"""The latest set-ups, offered again. Nothing is set until somebody taps one."""

from collections.abc import Callable, Iterator

from rules.state import Result, State
from rules.views import Action, Group

_MOST = 3


def offers(state: State, repeat: Callable[[Result], Action | None]) -> Iterator[Group]:
    """A row of the latest set-ups that differ, the newest first.

    `repeat` gives the action that sets a result's task up again. It gives None where the viewer may not know of
    the result, or where the action would be refused.
    """
    found: dict[str, Action] = {}
    for result in (state.open, *reversed(state.results)):
        if result and len(found) < _MOST and (action := repeat(result)):
            found.setdefault(f"{action.label} {action.detail}", action)
    if found:
        yield Group("Again", list(found.values()))
