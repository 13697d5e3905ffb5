"""Places: the named zones of the real table. A game lists them, and decides what a card in each one means."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.state import GM, PLAYER, State


@dataclass(frozen=True)
class Place:
    id: str
    """Zones are stored under it. A side's own place has the side's name."""
    label: str
    side: str = PLAYER
    owner: str | None = None
    """The id of the character or combatant whose cards lie there."""
    row: int = 1
    """For the proposed layout: the GM's row is 0. Within a row, places stand from left to right as they are listed."""
    room: int = 1
    """For the proposed layout: how many cards lie there side by side."""
    keeps: bool = False
    """Cards merely lie there, as in a pile. They are in `Table.lying`, and are no task's."""


def of_sides(sides: Mapping[str, str], room: int = 5) -> list[Place]:
    return [Place(side, label, side, row=int(side != GM), room=room) for side, label in sides.items()]


def of_characters(state: State, room: int = 2) -> list[Place]:
    """Each character's own, in the row that is nearest to the players."""
    return [Place(f"{PLAYER}:{key}", each.name, owner=key, row=2, room=room) for key, each in state.characters.items()]
