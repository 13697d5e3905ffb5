"""Reads along a fan of cards. Its indices touch side by side, so the finder misses some."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from vision.geometry import Pyramid
from vision.networks.detector import Detection, fanned
from vision.networks.labels import Kind
from vision.networks.reader import ClassifiedCrop, Reader
from vision.stills.columns import STAND_IN_SCORE
from vision.stills.grouping import agreement

_STEPS = (0.45, 0.55, 0.65, 0.75, 0.85, 1)
"""Where the next index is sought, in index heights."""
_BEND = 0.3
"""In radians for each index height. The cards of a fan turn about a point below their indices."""
_NEAREST = 0.42
"""In index heights. Any nearer to another index, a reading joins one card's rank to its neighbour's suit."""
_LONGEST = 4
_OVERCONFIDENCE = 10
"""The best of many tries looks surer than it is, so its doubt counts so many times over."""


def missed_in_fans(reader: Reader, picture: Pyramid, crops: Sequence[ClassifiedCrop]) -> list[ClassifiedCrop]:
    """The reader is shown the places to either side of each index of a fan, until it reads no more there."""
    indices = [crop for crop in crops if crop.detection.kind == Kind.INDEX and crop.named > 0.5]
    known = [crop for crop in indices if crop.is_legible]
    starts = [crop.detection for crop in known]
    starts, missed = list(compress(starts, fanned(starts, [crop.detection for crop in indices]))), []
    for _ in range(_LONGEST):
        tries = [_beside(start, way * step) for start in starts for way in (-1, 1) for step in _STEPS]
        tries = [each for each in tries if not any(_is_within(each, crop, _NEAREST) for crop in known)]
        read, starts = reader.read(picture, tries, look_again=False), []
        for crop in sorted(read, key=_doubt):
            if crop.is_legible and not any(_repeats(crop, other) for other in known):
                known.append(crop)
                starts.append(crop.detection)
                missed.append(_tempered(crop))
    return missed


def _doubt(crop: ClassifiedCrop) -> float:
    return float(1 - crop.marks.max() * crop.suits.max())


def _tempered(crop: ClassifiedCrop) -> ClassifiedCrop:
    blur = min(0.25, _OVERCONFIDENCE * _doubt(crop))
    return replace(crop, ranks=(1 - blur) * crop.ranks + blur / len(crop.ranks))


def _beside(index: Detection, step: float) -> Detection:
    chord = index.patch.turned(_BEND * step / 2).right
    moved = index.shifted(*(step * index.patch.height * chord))
    return replace(moved, patch=moved.patch.turned(_BEND * step), score=STAND_IN_SCORE)


def _is_within(index: Detection, other: ClassifiedCrop, heights: float) -> bool:
    return index.patch.distance(other.detection.patch) < heights * index.patch.height


def _repeats(crop: ClassifiedCrop, other: ClassifiedCrop) -> bool:
    """The reader also reads an index that lies well to one side of what it is shown."""
    return _is_within(crop.detection, other, 1 if agreement(crop, other) > 0.5 else _NEAREST)
