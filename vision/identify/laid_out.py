"""Cuts the cards out of a teaching photo, and says what is wrong with a picture that is offered as a card."""

from collections.abc import Iterator, Sequence
from statistics import median

import cv2
import numpy as np

from vision.geometry import Image, Pyramid, resize
from vision.identify.poses import (
    HALF_TURN,
    QUARTER_TURN,
    Pose,
    corners_of,
    could_be_a_card,
    from_pixels,
    patch_of,
    pose_of,
    shared,
    straightened,
)
from vision.reading import Outline

SMALLEST_SIDE = 40
_CLEAR = 0.45
_WINDOW, _REACH = (160, 240), 1.25
_SOFTEST = 1.25
"""How much steeper a picture's edges must be than those of a blurred copy. Raising it refuses softer pictures."""


def cards_in(photo: Image, outlines: Sequence[Outline]) -> list[Image]:
    """Each whole card, straightened and the way up that it lies, row by row from the top left."""
    picture, poses = Pyramid(photo), list[Pose]()
    outlined = [_on_its_edges(picture, pose_of(each.corners)) for each in outlines if each.score > _CLEAR]
    # A card that is missed would shift every name after it, so closed borders are looked for as well.
    bordered = sorted(_bordered(picture), key=lambda pose: -_area(pose))
    if not (yardsticks := outlined or bordered[:3]):
        return []
    area = median(map(_area, yardsticks))
    for pose in [*(pose for pose in bordered if 0.7 < _area(pose) / area < 1.5), *outlined]:
        corners = corners_of(pose)
        whole = (corners > -2).all() and (corners < (picture.width + 2, picture.height + 2)).all()
        apart = all(max(shared(pose, other), shared(other, pose)) < 0.3 for other in poses)
        if whole and apart and 0.4 < _area(pose) / area < 2.5:
            poses.append(_on_its_edges(picture, pose))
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
    return cards


def _area(pose: Pose) -> float:
    return cv2.contourArea(corners_of(pose))


def _bordered(picture: Pyramid) -> Iterator[Pose]:
    """Closed edges with four straight sides."""
    zoom = min(1, 1000 / max(picture.width, picture.height))
    soft = cv2.GaussianBlur(picture.at(picture.size_at(zoom)), (5, 5), 0)
    for threshold in (30, 90):
        edges = cv2.morphologyEx(cv2.Canny(soft, threshold / 2, threshold), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if (area := cv2.contourArea(contour)) > 1500 and len(hull := cv2.convexHull(contour)) >= 4:
                corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
                if len(corners) == 4 and area > 0.93 * cv2.contourArea(corners):
                    pose = pose_of((corners[:: 1 if cv2.contourArea(corners, True) > 0 else -1] + 0.5) / zoom - 0.5)
                    pose = max(pose, pose @ QUARTER_TURN, key=lambda each: patch_of(each).height)
                    if could_be_a_card(pose):
                        yield pose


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


def _on_its_edges(picture: Pyramid, pose: Pose) -> Pose:
    """Each side is moved to the straight edge that runs nearest to it."""
    window = cv2.GaussianBlur(np.sqrt(straightened(picture, pose, _WINDOW, _REACH).astype(np.float32) + 12), (5, 5), 0)
    to_square, sides = from_pixels(_WINDOW, _REACH), []
    for upright, sign in ((False, -1), (True, 1), (False, 1), (True, -1)):
        turned = window if upright else window.transpose(1, 0, 2)
        ends = [(x, y, 1) if upright else (y, x, 1) for x, y in _edge(turned, sign)]
        sides.append(np.cross(to_square @ ends[0], to_square @ ends[1]))
    corners = np.array([np.cross(sides[at - 1], sides[at]) for at in range(4)])
    moved = pose @ pose_of(corners[:, :2] / corners[:, 2:])
    return moved if could_be_a_card(moved) else pose


def _edge(window: Image, sign: int) -> list[tuple[float, float]]:
    """Two points on the card's left (-1) or right (1) edge."""
    height, width = window.shape[:2]
    rows, expected = np.arange(height // 5, height - height // 5, 2), round((width - 1) * (1 + sign / _REACH) / 2)
    slopes = np.gradient(window[rows], axis=1)
    offsets = np.arange(-14, 15)
    first, last = (each.reshape(-1, 1) for each in np.meshgrid(offsets, offsets))
    columns = np.round(expected + first + (last - first) * np.linspace(0, 1, len(rows))).astype(int)
    # An edge is there all along, where a thing on the table is strong in one place.
    along = np.sqrt(np.linalg.norm(slopes, axis=2))[np.arange(len(rows)), columns].mean(axis=1)
    # A frame printed on the card is as straight as its edge, so the outer of two lines is favoured.
    middle = (first + last).ravel() / 2
    best = (along * (1 + 0.008 * sign * middle - 0.0012 * middle**2)).argmax()
    return [(expected + first[best, 0], rows[0]), (expected + last[best, 0], rows[-1])]


def fault_of(picture: Image) -> str | None:
    """Why no card could be known by this picture, as the end of a sentence."""
    short, long = sorted(picture.shape[:2])
    if short < SMALLEST_SIDE:
        return f"is too small: a card needs {SMALLEST_SIDE} pixels on its short side"
    if long > 3 * short:
        return "is too long and thin to be a card"
    size = round(96 * picture.shape[1] / short), round(96 * len(picture) / short)
    small = resize(picture, size)[6:-6, 6:-6].astype(np.float32)
    sharp, soft = (_steepest(cv2.GaussianBlur(small, (0, 0), blur)) for blur in (0.6, 1.8))
    return "is blank" if soft < 0.6 else "is blurred" if sharp < _SOFTEST * soft else None


def _steepest(picture: Image) -> float:
    slopes = cv2.magnitude(*(cv2.Sobel(picture, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1))))
    return float(np.percentile(slopes, 99.7))
