"""The mat as it is printed: its sheets, its lines and its captions, in mm."""

from dataclasses import dataclass
from itertools import product

from server.camera.zoning import Zoning

_UNPRINTED = 8
"""Most printers leave up to so much of a sheet's edge white."""
_LETTER_HEIGHT = 7
_LETTER_WIDTH = 0.62
"""As a share of its height, on the wide side."""


@dataclass(frozen=True)
class Caption:
    text: str
    x: float
    y: float
    height: float


@dataclass(frozen=True)
class Sheet:
    number: int
    left: float
    top: float


@dataclass(frozen=True)
class PrintedMat:
    across: int
    down: int
    landscape: bool
    sheet_size: tuple[int, int]
    sheets: list[Sheet]
    outlines: list[list[tuple[float, float]]]
    captions: list[Caption]
    is_laid_out: bool


def _printable(low: float, high: float, sheet: float) -> list[tuple[float, float]]:
    """The stretches between `low` and `high` that lie well within one sheet."""
    sheets = range(int(low // sheet), int(high // sheet) + 1)
    stretches = [(max(low, n * sheet + _UNPRINTED), min(high, (n + 1) * sheet - _UNPRINTED)) for n in sheets]
    return [(start, end) for start, end in stretches if end - start > _LETTER_HEIGHT] or [(low, high)]


def _caption(text: str, outline: list[tuple[float, float]], sheet: tuple[int, int]) -> Caption:
    """At the foot of its place, and clear of the joins between sheets."""
    xs, ys = zip(*outline, strict=True)
    left, right = max(_printable(min(xs) + 2, max(xs) - 2, sheet[0]), key=lambda each: each[1] - each[0])
    _, foot = _printable(min(ys) + 2, max(ys) - 2, sheet[1])[-1]
    height = min(_LETTER_HEIGHT, (right - left) / (_LETTER_WIDTH * max(1, len(text))))
    return Caption(text, round((left + right) / 2, 1), round(foot - 2, 1), round(height, 1))


def printed(zoning: Zoning) -> PrintedMat:
    (mat, zones), places = zoning.on_paper(), zoning.places
    (width, height), sheet = mat.size, mat.sheet
    outlines = {name: [(round(x * width, 1), round(y * height, 1)) for x, y in each] for name, each in zones.items()}
    spots = product(range(mat.down), range(mat.across))
    return PrintedMat(
        mat.across,
        mat.down,
        mat.landscape,
        sheet,
        [Sheet(number, across * sheet[0], down * sheet[1]) for number, (down, across) in enumerate(spots, 1)],
        list(outlines.values()),
        [_caption(places[name].label, outline, sheet) for name, outline in outlines.items()],
        zoning.mat is not None,
    )
