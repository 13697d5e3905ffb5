"""Cuts the cards out of a teaching photo, and says what is wrong with a picture that is offered as a card."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.geometry import Image, Pyramid, resize
from vision.identify.edges import bordered, on_its_edges
from vision.identify.poses import (
    HALF_TURN,
    QUARTER_TURN,
    Pose,
    area_of,
    corners_of,
    patch_of,
    pose_of,
    shared,
    straightened,
)
from vision.reading import Outline

SMALLEST_SIDE = 40
_CLEAR = 0.45
_WHITE = 245
_SOFTEST = 1.25
"""How much steeper a picture's edges must be than those of a blurred copy. Raising it refuses softer pictures."""


def cards_in(photo: Image, outlines: Sequence[Outline]) -> list[Image]:
    """Each whole card, straightened and the way up that it lies, row by row from the top left."""
    picture, poses = Pyramid(photo), list[Pose]()
    outlined = [on_its_edges(picture, pose_of(each.corners)) for each in outlines if each.score > _CLEAR]
    # A card that is missed would shift every name after it, so closed borders are looked for as well.
    closed = sorted(bordered(picture, 1000), key=lambda pose: -area_of(pose))
    if not (yardsticks := outlined or closed[:3]):
        return []
    area = median(map(area_of, yardsticks))
    for pose in [*(pose for pose in closed if 0.7 < area_of(pose) / area < 1.5), *outlined]:
        corners = corners_of(pose)
        whole = (corners > -2).all() and (corners < (picture.width + 2, picture.height + 2)).all()
        apart = all(max(shared(pose, other), shared(other, pose)) < 0.3 for other in poses)
        if whole and apart and 0.4 < area_of(pose) / area < 2.5:
            poses.append(on_its_edges(picture, pose))
    if not poses:
        return []
    width = median(patch_of(pose).width for pose in poses)
    shape = median(patch_of(pose).height / patch_of(pose).width for pose in poses)
    cards = []
    for pose in _in_reading_order(poses):
        turns = np.eye(3), HALF_TURN, QUARTER_TURN, QUARTER_TURN.T
        turn = max(range(4), key=lambda turn: np.sin(patch_of(pose @ turns[turn]).angle))
        size = round(width), round(width * shape)
        cards.append(straightened(picture, pose @ turns[turn], size if turn < 2 else size[::-1]))
    # A camera exposes for the table, which leaves paper grey. The pictures are also shown, so they are lit again.
    white = max(float(np.percentile(card[::3, ::3].max(axis=2), 98)) for card in cards)
    return [cv2.convertScaleAbs(card, alpha=float(np.clip(_WHITE / (white + 1), 1, 1.8))) for card in cards]


def _in_reading_order(poses: Sequence[Pose]) -> list[Pose]:
    """A row is followed from card to card, so it may slant."""
    rows: list[list[Pose]] = []
    for pose in sorted(poses, key=lambda pose: patch_of(pose).x):
        steps = [abs(patch_of(row[-1]).y - patch_of(pose).y) for row in rows]
        if steps and min(steps) < 0.45 * np.ptp(corners_of(pose)[:, 1]):
            rows[int(np.argmin(steps))].append(pose)
        else:
            rows.append([pose])
    return [pose for row in sorted(rows, key=lambda row: median(patch_of(pose).y for pose in row)) for pose in row]


def fault_of(picture: Image) -> str | None:
    """Why no card could be known by this picture, as the end of a sentence."""
    short, long = sorted(picture.shape[:2])
    if short < SMALLEST_SIDE:
        return f"is too small: a card needs {SMALLEST_SIDE} pixels on its short side"
    if long > 3 * short:
        return "is too long and thin to be a card"
    size = round(96 * picture.shape[1] / short), round(96 * len(picture) / short)
    small = resize(picture, size).astype(np.float32)
    # A cut-out may have a strip of the table in it, so the rim is looked at only if the middle is bare.
    for rim in (11, 6):
        sharp, soft = (_steepest(cv2.GaussianBlur(small[rim:-rim, rim:-rim], (0, 0), blur)) for blur in (0.6, 1.8))
        if soft > (2 if rim > 6 else 0.6):
            return "is blurred" if sharp < _SOFTEST * soft else None
    return "is blank"


def _steepest(picture: Image) -> float:
    slopes = cv2.magnitude(*(cv2.Sobel(picture, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1))))
    return float(np.percentile(slopes, 99.7))
