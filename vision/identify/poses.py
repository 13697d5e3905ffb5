"""Where a card lies: the homography from its own square, -1 to 1 across and down, to the picture's pixels."""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from vision.geometry import Floats, Image, Pyramid, RotatedRect

Pose = Floats
Size = tuple[int, int]

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
HALF_TURN = np.diag([-1.0, -1.0, 1.0])
QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
_LANCZOS = np.sinc(_TAPS := np.arange(-2.75, 3, 0.5)) * np.sinc(_TAPS / 3)
_LANCZOS /= _LANCZOS.sum()


def pose_of(corners: Floats) -> Pose:
    """`corners` run clockwise from the top left."""
    return cv2.getPerspectiveTransform(SQUARE, np.asarray(corners, np.float32))


def corners_of(pose: Pose) -> Floats:
    return cv2.perspectiveTransform(SQUARE[None], pose)[0]


def area_of(pose: Pose) -> float:
    return cv2.contourArea(corners_of(pose))


def patch_of(pose: Pose) -> RotatedRect:
    top_left, top_right, bottom_right, bottom_left = corners_of(pose)
    axis = RotatedRect.between((top_left + top_right) / 2, (bottom_left + bottom_right) / 2)
    width = abs(float((top_right + bottom_right - top_left - bottom_left) @ axis.right)) / 2
    return RotatedRect(axis.x, axis.y, max(width, 1), axis.height, axis.angle)


def could_be_a_card(pose: Pose) -> bool:
    """Whether a camera could see a flat card so: not folded, mirrored, tiny or wildly skewed."""
    if not np.isfinite(pose).all() or abs(pose[2, :2]).sum() > 0.45 * abs(pose[2, 2]):
        return False
    corners = [complex(x, y) for x, y in corners_of(pose).tolist()]
    sides = [corners[at] - corners[at - 1] for at in range(4)]
    if min(map(abs, sides)) < max(10, max(map(abs, sides)) / 6):
        return False
    return all((turn := sides[at] / sides[at - 1]).imag > 0.55 * abs(turn) for at in range(4))


def from_pixels(size: Size, reach: float = 1.0) -> Floats:
    """From the pixels of a cut-out, which shows the card out to `reach`, to the card's square."""
    across, down = 2 * reach / size[0], 2 * reach / size[1]
    return np.array([[across, 0, across / 2 - reach], [0, down, down / 2 - reach], [0, 0, 1]])


@cache
def grid(size: Size) -> Floats:
    """Each pixel's own x and y."""
    return np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size)))


def straightened(picture: Pyramid, pose: Pose, size: Size, reach: float = 1.0) -> Image:
    """The card as if seen from above. A `reach` over 1 takes in the table around it."""
    zoom = size[0] / reach / math.dist(*corners_of(pose)[:2])
    factor, level = picture.level(1.3 * zoom)
    # Warping samples single points, so a larger card is cut at twice the size and then averaged down.
    cut = (2 * size[0], 2 * size[1]) if zoom * factor < 0.9 else size
    shift = 0.5 / factor - 0.5
    matrix = np.array([[1 / factor, 0, shift], [0, 1 / factor, shift], [0, 0, 1]]) @ pose @ from_pixels(cut, reach)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    card = cv2.warpPerspective(level, matrix, cut, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return card if cut == size else smoothly_halved(card)


def smoothly_halved(picture: Image) -> Image:
    """A plain average turns hatching and small print into moiré, which differs in each picture of a card."""
    return np.ascontiguousarray(cv2.sepFilter2D(picture, -1, _LANCZOS, _LANCZOS)[1::2, 1::2])


def showing(picture: Pyramid, pose: Pose, covers: Sequence[Pose], size: Size) -> Floats:
    """For each cell of the card, 1 if it is in the picture and under none of `covers`, and else 0."""
    corners = corners_of(pose)
    if not covers and (corners >= 0).all() and (corners < (picture.width, picture.height)).all():
        return np.ones(size[::-1], np.float32)
    cells = grid(size)
    to_picture = pose @ from_pixels(size)
    x, y = cv2.split(cv2.perspectiveTransform(cells, to_picture))
    shown = (x > -1) & (y > -1) & (x < picture.width) & (y < picture.height)
    for cover in covers:
        across, down = cv2.split(abs(cv2.perspectiveTransform(cells, np.linalg.solve(cover, to_picture))))
        # A little wider than the card, for its shadow and for a margin that its picture lacks.
        shown &= (across > 1.09) | (down > 1.06)
    return shown.astype(np.float32)


def shared(pose: Pose, other: Pose) -> float:
    """The share of the first card's area that the other takes up."""
    corners = corners_of(pose)
    return cv2.intersectConvexConvex(corners, corners_of(other))[0] / max(cv2.contourArea(corners), 1)


def overlap(pose: Pose, other: Pose) -> float:
    """1 for two cards in the very same place."""
    return min(shared(pose, other), shared(other, pose))
