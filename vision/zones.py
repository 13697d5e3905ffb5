"""Named parts of the picture. Whatever lies outside them is ignored."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

import cv2
import msgspec
import numpy as np

from rules.errors import MalformedError

MAX_ZONES = 200
Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Outline = Annotated[list[tuple[Fraction, Fraction]], msgspec.Meta(min_length=3, max_length=32)]
Zones = Annotated[dict[str, Outline], msgspec.Meta(min_length=1, max_length=MAX_ZONES)]
"""Each zone's corners, as fractions of the picture's width and height. Where zones overlap, the later one counts."""
Corner = tuple[Fraction, Fraction]
Corners = tuple[Corner, Corner, Corner, Corner]
WHOLE_PICTURE: Corners = ((0, 0), (1, 0), (1, 1), (0, 1))
Facing = Literal[0, 90, 180, 270]
"""How far clockwise an upright card is turned in the picture. At 0, whoever reads it sits at the bottom edge."""
SHEET = (210, 279)
"""What A4 and Letter have in common, in mm."""
_SMALLEST_TURN = 0.005


class Mat(msgspec.Struct, frozen=True):
    """Sheets of paper that the zones are printed on."""

    across: Annotated[int, msgspec.Meta(ge=1, le=100)]
    down: Annotated[int, msgspec.Meta(ge=1, le=100)]
    landscape: bool
    corners: Corners = WHOLE_PICTURE
    """Where it is in the picture, from its top left corner clockwise."""

    @property
    def sheet(self) -> tuple[int, int]:
        return SHEET[::-1] if self.landscape else SHEET

    @property
    def size(self) -> tuple[int, int]:
        return self.across * self.sheet[0], self.down * self.sheet[1]

    @property
    def facing(self) -> Facing:
        top_left, top_right, bottom_right, bottom_left = np.array(self.corners)
        across, down = top_left + top_right - bottom_left - bottom_right
        facings: tuple[Facing, ...] = get_args(Facing)
        return facings[round(math.atan2(across, -down) / (math.pi / 2)) % 4]


def moved(zones: Zones, old: Corners, new: Corners) -> Zones:
    """The zones of a mat whose corners have moved, in perspective."""
    edges = np.diff([*new, *new[:2]], axis=0)
    turns = edges[:-1, 0] * edges[1:, 1] - edges[:-1, 1] * edges[1:, 0]
    if not (turns.min() > _SMALLEST_TURN or turns.max() < -_SMALLEST_TURN):
        raise MalformedError("A mat's corners go round it in order. They cannot cross, or stand in a line.")
    matrix = cv2.getPerspectiveTransform(np.array(old, np.float32), np.array(new, np.float32))
    points = {name: cv2.perspectiveTransform(np.array([each], float), matrix)[0] for name, each in zones.items()}
    return {name: [(x, y) for x, y in each.clip(0, 1).round(4).tolist()] for name, each in points.items()}


def stacked_zones(names: Sequence[str] = ("gm", "player")) -> Zones:
    """Bands of equal height, from the top down."""
    edges = [number / len(names) for number in range(len(names) + 1)]
    return {
        name: [(0, top), (1, top), (1, bottom), (0, bottom)]
        for name, top, bottom in zip(names, edges, edges[1:], strict=False)
    }


def load_zones(path: Path) -> Zones:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), Zones, strict=False)
    except (ValueError, msgspec.ValidationError) as error:
        example = '{"gm": [[0, 0], [1, 0], [1, 0.5], [0, 0.5]]}'
        raise MalformedError(f"{path} is not a zones file: {error}. It holds JSON such as {example}.") from error


def zone_at(zones: Zones, place: tuple[float, float]) -> str | None:
    inside = (
        name for name in reversed(zones) if cv2.pointPolygonTest(np.array(zones[name], np.float32), place, False) >= 0
    )
    return next(inside, None)
