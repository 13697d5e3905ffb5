"""Degrees of success, which Draconis and d20 share."""

from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from rules.errors import IllegalError
from rules.options import Option
from rules.state import Json
from rules.views import Gauge

BAND_OPTIONS = (
    Option("clear_margin", "Margin for a plain success or failure", 3, low=1, high=40),
    Option("wild_margin", "Margin for a wild success or a catastrophe", 10, low=2, high=60),
)


class Degree(StrEnum):
    CATASTROPHIC_FAILURE = "catastrophic failure"
    FAILURE = "failure"
    NARROW_FAILURE = "narrow failure"
    NARROW_SUCCESS = "narrow success"
    SUCCESS = "success"
    WILD_SUCCESS = "wild success"

    @property
    def tone(self) -> str:
        """How a page colours it."""
        return ("worst", "bad", "close-bad", "close-good", "good", "best")[list(Degree).index(self)]


if TYPE_CHECKING:
    DegreeName = str
else:
    DegreeName = Literal[tuple(degree.value for degree in Degree)]


def degree_of(margin: int, settings: Json) -> Degree:
    steps = (abs(margin) >= settings["clear_margin"]) + (abs(margin) >= settings["wild_margin"])
    return list(Degree)[3 + steps if margin >= 0 else 2 - steps]


def check_bands(settings: Json) -> None:
    if settings["clear_margin"] >= settings["wild_margin"]:
        raise IllegalError("The margin for a wild success must be larger than that for a plain one.")


def gauge(margin: int, settings: Json) -> Gauge:
    return Gauge(margin, settings["clear_margin"], settings["wild_margin"])
