"""Tasks in preparation. Each is one record, which ends with its result, so nothing of it can pass to the next."""

from dataclasses import dataclass, field
from typing import Self

from rules.state import GM, Json, State

WITHDRAWN = ""


@dataclass(frozen=True)
class Record:
    """The typed form of what a state holds as JSON. A field that is at its default is not stored."""

    @classmethod
    def read(cls, stored: Json) -> Self:
        return cls(**{key: value for key, value in stored.items() if key in cls.__dataclass_fields__})

    def written(self, over: Json) -> Json:
        """Fields that only a subclass knows stay as they are in `over`."""
        own, defaults = vars(self), vars(type(self)())
        return {key: value for key, value in (over | own).items() if key not in own or value != defaults[key]}


@dataclass(frozen=True)
class Play(Record):
    """What a game keeps from one task to the next."""

    @classmethod
    def of(cls, state: State) -> Self:
        return cls.read(state.play)


@dataclass(frozen=True)
class Task(Record):
    """A game's subclass adds its set-up. `State.tasks` has the GM's, and beside it each player's own."""

    owner: str | None = None
    """With None, it is for whoever plays next."""
    stakes: str = ""
    secret: bool = False
    """Only the GM may know of it, or of what follows from it."""
    group: list[str] = field(default_factory=list)
    done: dict[str, str] = field(default_factory=dict)
    """For each of the group who is done, their result's id, or `WITHDRAWN`."""

    @classmethod
    def of(cls, state: State, giver: str = GM) -> Self:
        return cls.read(state.tasks.get(giver, {}))

    @property
    def waiting(self) -> list[str]:
        return [key for key in self.group if key not in self.done]


def giver_for(state: State, seat: str | None = None) -> str:
    """Whose task a card of this seat is played for. A card with no name goes to the GM's, or else to the oldest."""
    if seat and seat in state.tasks:
        return seat
    if GM in state.tasks and (not seat or Task.of(state).owner in (None, seat)):
        return GM
    return seat or next(iter(state.tasks), GM)
