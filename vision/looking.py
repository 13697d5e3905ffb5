"""Chooses the sizes at which the finder looks at a picture, and merges what it found."""

from dataclasses import replace

import numpy as np

from vision.finder import Find, Finder, distinct, same_thing
from vision.geometry import Image
from vision.labels import Kind

_OVERVIEW_SIDE = 512
_LARGEST_SIDE = 1440
_BEST_CARD_WIDTH = 88
_CARD_WIDTHS_SEEN = (28, 200)
_INDICES_TO_A_WIDTH = 3.2


def look(finder: Finder, picture: Image) -> list[Find]:
    """An overview finds the cards and their size. A second look, at the best size, adds the indices."""
    overview = _OVERVIEW_SIDE / max(picture.shape[:2])
    first = finder.find(picture, overview)
    widths = [
        find.patch.height * _INDICES_TO_A_WIDTH if find.kind == Kind.INDEX else find.patch.width
        for find in first
        if find.score > 0.55
    ]
    scale = min(_LARGEST_SIDE / _OVERVIEW_SIDE * overview, max(2, 1.5 * overview))
    if widths:
        scale = min(scale, _BEST_CARD_WIDTH / float(np.percentile(widths, 30)))
    if 0.72 < scale / overview < 1.35:
        scale = overview * (0.72 if scale < overview else 1.35)
    looks = {overview: first, scale: finder.find(picture, scale)}
    finds = [find for zoom, each in looks.items() for find in each if zoom >= scale or find.patch.height * zoom > 18]
    return distinct(find if find.kind == Kind.INDEX else _seconded(find, looks) for find in finds)


def _seconded(find: Find, looks: dict[float, list[Find]]) -> Find:
    """A real card shows at every size that the finder knows, and a false alarm seldom does."""
    scores = [
        max((other.score for other in each if same_thing(find, other)), default=0)
        for zoom, each in looks.items()
        if _CARD_WIDTHS_SEEN[0] <= find.patch.width * zoom <= _CARD_WIDTHS_SEEN[1]
    ]
    return replace(find, score=0.2 * find.score + 0.8 * float(np.mean(scores or [0.8 * find.score])))
