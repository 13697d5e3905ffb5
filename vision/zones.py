"""Named parts of the picture. Whatever lies outside them is ignored."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np

from rules.errors import MalformedError
from vision.geometry import Image

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Outline = Annotated[list[tuple[Fraction, Fraction]], msgspec.Meta(min_length=3, max_length=32)]
Zones = Annotated[dict[str, Outline], msgspec.Meta(min_length=1, max_length=32)]
"""Each zone's corners, as fractions of the picture's width and height. Where zones overlap, the later one counts."""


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


def zone_mask(zones: Zones, width: int, height: int) -> Image:
    mask = np.zeros((height, width), np.uint8)
    for outline in zones.values():
        cv2.fillPoly(mask, [(np.array(outline) * (width, height)).astype(np.int32)], 1)
    return mask
