"""Runs the inspector, which takes a closer look at a whole card that no index vouches for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.geometry import Image, cut, normalise_crops
from vision.labels import JOKER_MARK, Kind
from vision.reader import Clue, softmax
from vision.runtime import open_session

VIEW_SIZE = (64, 96)
VIEW_MARGIN = 1.4
"""The table around a find is what tells a card from a tile, or from part of a book."""
_MOST_INSPECTED = 64


class Inspector:
    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights)

    def inspect(self, picture: Image, clues: Sequence[Clue]) -> list[Clue]:
        """The same clues, with `kinds` for the likeliest of those in doubt."""
        indices = [clue for clue in clues if clue.find.kind == Kind.INDEX and clue.lettered > 0.9]
        doubtful = [number for number, clue in enumerate(clues) if clue.may_be_a_card and not _vouched(clue, indices)]
        # On a tiled table there are too many. A card that is face up must not be crowded out.
        doubtful.sort(key=lambda number: -clues[number].find.score - _face_up(clues[number]))
        del doubtful[_MOST_INSPECTED:]
        inspected = list(clues)
        if doubtful:
            views = [cut(picture, clues[number].find.patch.scaled(VIEW_MARGIN), VIEW_SIZE) for number in doubtful]
            scores = self._session.run(None, {"pictures": normalise_crops(np.stack(views))})[0]
            for number, kinds in zip(doubtful, softmax(scores), strict=True):
                inspected[number] = replace(clues[number], kinds=kinds)
        return inspected


def _face_up(whole: Clue) -> float:
    return whole.lettered + float(whole.marks[JOKER_MARK])


def _vouched(whole: Clue, indices: Sequence[Clue]) -> bool:
    card = whole.find.patch
    return whole.lettered > 0.8 and any(
        math.dist(index.find.card_centre, (card.x, card.y)) < 0.4 * card.width for index in indices
    )
