"""Reads down a column of cards. Its indices touch end to end, so the finder misses some, or takes two for one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.geometry import Pyramid, RotatedRect
from vision.networks.detector import Detection, lies_below
from vision.networks.labels import Kind
from vision.networks.reader import ClassifiedCrop, Reader
from vision.stills.grouping import has_both_ends

_STEPS = np.arange(1, 2.3, 0.2)
"""Where the next index is sought, in index heights."""
_NEARLY = 0.05
"""A place that is this likely to show a rank, and is not legible, may be a little to one side of an index."""
_ASIDE = (-0.14, 0.14)
"""How far to either side it is tried again, in index heights."""
_LONG = 1.68
"""An outline that is this many widths long may be two cards."""
STAND_IN_SCORE = 0.45
"""Stands in for the finder's score. The vote was fitted with it."""
_LONGEST = 6


def _is_one_card(outline: RotatedRect, indices: Sequence[ClassifiedCrop]) -> bool:
    return has_both_ends(outline, [crop for crop in indices if outline.contains(crop.detection.patch.centre, 1.1)])


def _starts(crops: Sequence[ClassifiedCrop]) -> list[Detection]:
    """The indices that may stand in a column."""
    legible = [crop for crop in crops if crop.detection.kind == Kind.INDEX and crop.is_legible]
    indices = [crop.detection for crop in legible]
    faces = [crop.detection.patch for crop in crops if crop.detection.kind == Kind.FACE and crop.detection.score > 0.3]
    long = [face for face in faces if face.height > _LONG * face.width and not _is_one_card(face, legible)]
    places = np.array([complex(each.patch.x, each.patch.y) for each in indices])
    return [
        index
        for index, place in zip(indices, places, strict=True)
        if any(face.contains(index.patch.centre) for face in long)
        or any(
            lies_below(index.patch, other) or lies_below(other, index.patch)
            for other in (indices[n].patch for n in np.flatnonzero(abs(places - place) < 3 * index.patch.height))
        )
    ]


def missed_in_columns(reader: Reader, picture: Pyramid, crops: Sequence[ClassifiedCrop]) -> list[ClassifiedCrop]:
    """The reader is shown the places above and below each index of a column, until it reads no more there."""
    known = [crop.detection for crop in crops if crop.detection.kind == Kind.INDEX and crop.is_legible]
    starts, missed = _starts(crops), []
    for _ in range(_LONGEST):
        tries = [
            replace(start.shifted(*(way * step * start.patch.height * start.patch.down)), score=STAND_IN_SCORE)
            for start in starts
            for way in (-1, 1)
            for step in _STEPS
        ]
        tries = [each for each in tries if not any(_overlap(each, other) for other in known)]
        read, starts = reader.read(picture, tries, look_again=False), []
        # A column is seldom quite straight.
        nearly = [crop.detection for crop in read if crop.lettered > _NEARLY and not crop.is_legible]
        aside = [each.shifted(*(way * each.patch.height * each.patch.right)) for each in nearly for way in _ASIDE]
        read += reader.read(picture, aside, look_again=False)
        for crop in sorted(read, key=lambda crop: -crop.marks.max() * crop.suits.max()):
            if crop.is_legible and not any(_overlap(crop.detection, other) for other in known):
                known.append(crop.detection)
                starts.append(crop.detection)
                missed.append(crop)
    return missed


def _overlap(index: Detection, other: Detection) -> bool:
    return index.patch.distance(other.patch) < 0.85 * index.patch.height
