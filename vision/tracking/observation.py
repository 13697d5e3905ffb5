"""All that tracking is told of one frame. Its places are on the table, and do not move with the camera."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from vision.reading import SeenCard


class View(Enum):
    """What shows of a known place, apart from what later cards cover."""

    SAME = "same"
    BARE = "bare"
    COVERED = "covered"
    """By something that moves, or that reaches in from outside, as a hand does."""
    CHANGED = "changed"
    BURIED = "buried"
    """Later cards leave too little of it to tell."""


@dataclass(frozen=True)
class Glance:
    view: View
    was_read: bool = False
    """The place was within a part of the picture that was read."""
    stirring: bool = False
    """Something moves nearby, so a card that has left may be on its way back."""


@dataclass(frozen=True)
class Find:
    """One reading of a card, and how well it could be seen."""

    card: SeenCard
    news: float = 1.0
    """The share of it that has changed, and that no surer reading accounts for."""
    steady: bool = True
    """It did not move, and the edge of what was read did not cut through it."""
    touched: bool = False
    landed: bool = False
    """It was seen to land on other faces, and was cut out to be read alone."""


@dataclass(frozen=True)
class Observation:
    time: float
    finds: tuple[Find, ...] = ()
    glances: Mapping[int, Glance] = field(default_factory=dict)
    """For each known place, by its key."""
    new_view: bool = False
    """The camera shows another view altogether, in which the known places mean nothing."""
