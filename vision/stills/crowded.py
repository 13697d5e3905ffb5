"""Reads down a column and along a fan. Their indices touch, so the finder misses some, or takes two for one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from vision.geometry import Pyramid, RotatedRect
from vision.networks.detector import Detection, fanned, lies_below
from vision.networks.labels import Kind
from vision.networks.reader import ClassifiedCrop, Reader
from vision.stills.grouping import agreement, has_both_ends

_STAND_IN_SCORE = 0.45
"""Stands in for the finder's score. The vote was fitted with it."""
_LETTERED = 0.85
"""Where two tries are this likely to show a rank, and none is legible, the card is asked about."""
_LONG = 1.68
"""An outline that is this many widths long may be two cards."""
_BEND = 0.3
"""In radians for each index height. The cards of a fan turn about a point below their indices."""
_LONGEST = 6


@dataclass(frozen=True)
class Layout:
    """A way in which cards are crowded. Distances are in index heights."""

    starts: Callable[[Sequence[ClassifiedCrop], Sequence[ClassifiedCrop]], list[Detection]]
    """Given the legible indices and all the crops, those indices that may lie so."""
    move: Callable[[Detection, float], Detection]
    steps: tuple[float, ...]
    """Where the next index is sought, both ways."""
    nearest: float
    """Any nearer to another index, a reading joins one card's rank to its neighbour's suit."""
    lanes: tuple[float, ...] = (0,)
    """How far to the side of each step it is sought. Cards are seldom laid quite in line."""
    overconfidence: float = 0
    """The best of many close tries looks surer than it is, so its doubt counts so many times over."""


def _faces(crops: Sequence[ClassifiedCrop]) -> list[RotatedRect]:
    return [crop.detection.patch for crop in crops if crop.detection.kind == Kind.FACE and crop.detection.score > 0.3]


def _is_one_card(outline: RotatedRect, indices: Sequence[ClassifiedCrop]) -> bool:
    return has_both_ends(outline, [crop for crop in indices if outline.contains(crop.detection.patch.centre, 1.1)])


def _in_columns(legible: Sequence[ClassifiedCrop], crops: Sequence[ClassifiedCrop]) -> list[Detection]:
    indices = [crop.detection for crop in legible]
    long = [face for face in _faces(crops) if face.height > _LONG * face.width and not _is_one_card(face, legible)]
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


def _in_fans(legible: Sequence[ClassifiedCrop], crops: Sequence[ClassifiedCrop]) -> list[Detection]:
    named = [crop.detection for crop in crops if crop.detection.kind == Kind.INDEX and crop.named > 0.5]
    indices = [crop.detection for crop in legible]
    return list(compress(indices, fanned(indices, named)))


def _below(index: Detection, step: float) -> Detection:
    return index.shifted(*(step * index.patch.height * index.patch.down))


def _beside(index: Detection, step: float, bend: float = _BEND) -> Detection:
    moved = index.shifted(*(step * index.patch.height * index.patch.turned(bend * step / 2).right))
    return replace(moved, patch=moved.patch.turned(bend * step))


COLUMN = Layout(_in_columns, _below, steps=(1, 1.2, 1.4, 1.6, 1.8, 2, 2.2), nearest=0.85, lanes=(-0.25, 0, 0.25))
FAN = Layout(_in_fans, _beside, steps=(0.45, 0.55, 0.65, 0.75, 0.85, 1), nearest=0.42, overconfidence=10)


def missed_in(
    layout: Layout, reader: Reader, picture: Pyramid, crops: Sequence[ClassifiedCrop]
) -> list[ClassifiedCrop]:
    """The reader is shown the places next to each index of such a layout, until it reads no more there."""
    indices = [crop for crop in crops if crop.detection.kind == Kind.INDEX]
    known, missed, blurred = [crop for crop in indices if crop.is_legible], [], []
    if not (starts := [replace(each, score=_STAND_IN_SCORE) for each in layout.starts(known, crops)]):
        return []
    # No index lies in the middle of a card that shows whole, so the reader's time is saved.
    middles = [replace(face, height=0.6 * face.height) for face in _faces(crops) if _is_one_card(face, known)]

    def is_free(index: Detection) -> bool:
        is_known = any(_is_within(index, crop, layout.nearest) for crop in known)
        return not (is_known or any(middle.contains(index.patch.centre) for middle in middles))

    def is_new(crop: ClassifiedCrop) -> bool:
        """The reader also reads an index that lies well to one side of what it is shown."""
        reaches = ((other, 1 if agreement(crop, other) > 0.5 else layout.nearest) for other in known)
        return not any(_is_within(crop.detection, other, reach) for other, reach in reaches)

    for _ in range(_LONGEST):
        steps = (layout.move(start, way * step) for start in starts for way in (-1, 1) for step in layout.steps)
        tries, starts = [_beside(each, lane, bend=0) for each in filter(is_free, steps) for lane in layout.lanes], []
        for crop in sorted(reader.read(picture, tries, look_again=False), key=_doubt):
            if not crop.is_legible:
                blurred += [crop] * (crop.lettered > _LETTERED)
            elif is_new(crop):
                known.append(crop)
                starts.append(crop.detection)
                missed.append(_tempered(crop, layout.overconfidence))
    known += [crop for crop in indices if crop.lettered > 0.5 and crop.detection.score > 0.3]  # Asked about already.
    for crop in blurred:
        if is_new(crop) and sum(_is_within(crop.detection, other, 0.25) for other in blurred) > 1:
            known.append(crop)
            missed.append(crop)
    return missed


def _is_within(index: Detection, other: ClassifiedCrop, heights: float) -> bool:
    return index.patch.distance(other.detection.patch) < heights * index.patch.height


def _doubt(crop: ClassifiedCrop) -> float:
    return float(1 - crop.marks.max() * crop.suits.max())


def _tempered(crop: ClassifiedCrop, overconfidence: float) -> ClassifiedCrop:
    blur = min(0.25, overconfidence * _doubt(crop))
    return replace(crop, ranks=(1 - blur) * crop.ranks + blur / len(crop.ranks))
