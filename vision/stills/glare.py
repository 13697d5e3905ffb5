"""Finds the white patches in which a card would leave no trace."""

import math
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.geometry import Image, RotatedRect
from vision.reading import Odds, SeenCard

_WHITE = (250, 250, 250), (255, 255, 255)
_STEPS_TO_A_WIDTH = 16
_NARROWEST = 0.75
"""In card widths. A narrower patch leaves enough of a card showing for it to be found."""
_MOST_QUESTIONS = 3
_INK, _FEWEST_MARKS = 110, 3


def white_patches(picture: Image, cards: Sequence[SeenCard]) -> list[RotatedRect]:
    """A card's place in the middle of each patch of pure white that could hide one, the widest first."""
    width = median([card.patch.width for card in cards] or [0.1 * picture.shape[1]])
    step = max(1, round(width / _STEPS_TO_A_WIDTH))
    small = cv2.resize(
        picture, (-(-picture.shape[1] // step), -(-len(picture) // step)), interpolation=cv2.INTER_NEAREST
    )
    white = cv2.inRange(small, *_WHITE)
    for card in cards:
        cv2.fillConvexPoly(white, (card.patch.corners() / step).astype(np.int32), 0)
    if cv2.countNonZero(white) < (0.5 * _NARROWEST * width / step) ** 2:
        return []
    depth = cv2.distanceTransform(np.pad(white, 1), cv2.DIST_L2, 3)[1:-1, 1:-1] * step
    count, numbers = cv2.connectedComponents(white * (depth > 0.5 * _NARROWEST * width))
    middles = [np.unravel_index(np.argmax(depth * (numbers == number)), depth.shape) for number in range(1, count)]
    middles.sort(key=lambda middle: -depth[middle])
    return [
        RotatedRect(float(x * step), float(y * step), width, 1.45 * width, math.pi / 2)
        for y, x in middles
        if not _is_printed_on(small, white, int(x), int(y), round((depth[y, x] + width) / step))
    ]


def _is_printed_on(small: Image, white: Image, x: int, y: int, reach: int) -> bool:
    """Whether dark marks stand in the white nearby. Where print shows, as on a sheet, a card's pips would too."""
    near = np.s_[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(np.pad(~white[near], 1, constant_values=255))
    inked = np.unique(numbers[1:-1, 1:-1][small[near].min(axis=2) < _INK])
    return int((boxes[inked, 2:4].min(axis=1) < _STEPS_TO_A_WIDTH / 2).sum()) >= _FEWEST_MARKS


def hidden_by_glare(picture: Image, cards: Sequence[SeenCard]) -> list[SeenCard]:
    """A question for each place where glare may hide one more card beside these."""
    patches = white_patches(picture, cards)[:_MOST_QUESTIONS] if cards else []
    return [SeenCard(patch, None, 0.0, sure=False, odds=Odds(nothing=0.5), hidden=True) for patch in patches]
