"""Finds cards that stick out from under a named one, in fans and heaps. They have its size, so edges are enough."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Floats, Image, Pyramid
from vision.identify.poses import Pose, corners_of, from_pixels, patch_of, straightened
from vision.reading import Outline

_WIDTH = 48
"""Pixels across a card, as it is looked at."""
_REACH = 1.45
"""How far around the named card's middle is looked at, in its lengths."""
_EDGE = 0.5
"""The slope, in roots of a colour's level, that is half believed to be an edge."""
_MOST_TURNS = 5
_LEAST_GAIN = 0.45
"""In card widths: how much more of a card's rim must be seen than is missed."""
_LEAST_SHOWN = 0.1
_PLAIN = 0.8
"""The share of its rim that must be seen, for a card to be asked about though no face fits it."""


def sticking_out(picture: Pyramid, top: Pose, length: float, covers: Sequence[Pose]) -> list[Outline]:
    """The best supported first. `top` is a card of this `length` in widths, and is among the `covers`."""
    side = 2 * round(_REACH * length * _WIDTH)
    # From the window's pixels, in which cards have their true shape, to the picture's.
    square = top @ np.diag([side / _WIDTH, side / _WIDTH / length, 1])
    if abs(square[2, :2]).sum() > 0.9 * abs(square[2, 2]):
        return []
    window, plane = straightened(picture, square, (side, side)), square @ from_pixels((side, side))
    free = _free(picture, plane, covers, side)
    roots = cv2.GaussianBlur(cv2.sqrt(window.astype(np.float32) + 12), (3, 3), 0.7)
    found = [each for turn in _turns(window, free) for each in _best_at(roots, free, turn, round(length * _WIDTH))]
    return [
        Outline(patch_of(plane @ pose), corners_of(plane @ pose), 0.6 if seen > _PLAIN else 0.3, 0)
        for _, seen, pose in sorted(found, key=lambda each: -each[0])
    ]


def _free(picture: Pyramid, plane: Floats, covers: Sequence[Pose], side: int) -> Image:
    """1 where the window is in the picture, and clear of the covers and their own edges."""
    whole = np.ones((len(picture.picture) // 8, picture.width // 8), np.uint8)
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    free = cv2.warpPerspective(whole, np.diag([1 / 8, 1 / 8, 1]) @ plane, (side, side), flags=flags)
    for cover in covers:
        corners = corners_of(np.linalg.solve(plane, cover) @ np.diag([1.12, 1.08, 1]))
        if abs(corners).max() < 4 * side:
            cv2.fillConvexPoly(free, corners.round().astype(np.int32), 0)
    return free


def _turns(window: Image, free: Image) -> list[float]:
    """The ways in which the longest straight edges run, in degrees up to 90."""
    lines = cv2.createLineSegmentDetector().detect(window.min(axis=2))[0]
    turns: list[float] = []
    ends = [] if lines is None else [(complex(a, b), complex(c, d)) for a, b, c, d in lines.reshape(-1, 4).tolist()]
    for start, end in sorted(ends, key=lambda line: -abs(line[1] - line[0])):
        middle, turn = (start + end) / 2, float(np.angle(end - start, deg=True)) % 90
        is_new = all(2 < abs(turn - other) < 88 for other in turns)
        if abs(end - start) > 0.35 * _WIDTH and free[int(middle.imag), int(middle.real)] and is_new:
            turns.append(turn)
    return turns[:_MOST_TURNS]


def _best_at(roots: Floats, free: Image, turn: float, length: int) -> list[tuple[float, float, Pose]]:
    """For cards that lie at this turn or across it: the best one's gain, the share of its rim seen, and its pose."""
    side = len(free)
    matrix = cv2.getRotationMatrix2D(((side - 1) / 2, (side - 1) / 2), turn, 1)
    roots = cv2.warpAffine(roots, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
    shows = cv2.warpAffine(free, matrix, (side, side), flags=cv2.INTER_NEAREST).astype(np.float32)
    across, down = (abs(cv2.Sobel(roots, -1, *way, scale=1 / 8)).max(axis=2) for way in ((1, 0), (0, 1)))
    upright, level = (np.maximum(one - 2 * other, 0) for one, other in ((across, down), (down, across)))
    upright = cv2.dilate(np.minimum(upright / _EDGE, 1), np.ones((1, 3), np.uint8)) * shows
    level = cv2.dilate(np.minimum(level / _EDGE, 1), np.ones((3, 1), np.uint8)) * shows
    found = []
    for width, height in ((_WIDTH, length), (length, _WIDTH)):
        seen = _along(upright, width, height), _along(level.T, height, width).T
        sides, rim = np.minimum(*seen), _along(shows, width, height) + _along(shows.T, height, width).T
        shown = cv2.blur(shows, (width, height), anchor=(0, 0))[:-height, :-width]
        # One edge alone leaves the card free to slide along it.
        possible = (sides > 0.2 * _WIDTH) & (shown > _LEAST_SHOWN) & (shown < 0.9)
        gain = (2 * (whole := np.add(*seen)) - rim) * possible
        y, x = np.unravel_index(gain.argmax(), gain.shape)
        if gain[y, x] > _LEAST_GAIN * _WIDTH:
            lying = [[width / 2, 0], [0, height / 2]] if width < height else [[0, -width / 2], [height / 2, 0]]
            pose = np.vstack([np.column_stack([lying, (x + width / 2, y + height / 2)]), (0, 0, 1)])
            back = np.linalg.inv(np.vstack([matrix, (0, 0, 1)]))
            found.append((float(gain[y, x]), float(whole[y, x] / rim[y, x]), back @ pose))
    return found


def _along(field: Floats, width: int, height: int) -> Floats:
    """For a card with its top left at each place, the sum along its left and right sides, short of the corners."""
    sums = cv2.boxFilter(field, -1, (1, height - 4), anchor=(0, 0), normalize=False)[2 : 2 - height]
    return sums[:, :-width] + sums[:, width:]
