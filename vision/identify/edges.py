"""Finds cards by their straight edges alone, which is exact where they stand out from the table."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.geometry import Image, Pyramid
from vision.identify.poses import QUARTER_TURN, Pose, could_be_a_card, from_pixels, patch_of, pose_of, straightened

_WINDOW, _REACH = (160, 240), 1.25


def bordered(picture: Pyramid, side: int) -> Iterator[Pose]:
    """Closed edges with four straight sides, looked for with `side` pixels on the picture's long side."""
    zoom = min(1, side / max(picture.width, picture.height))
    soft = cv2.GaussianBlur(picture.at(picture.size_at(zoom)), (5, 5), 0)
    for threshold in (30, 90):
        edges = cv2.morphologyEx(cv2.Canny(soft, threshold / 2, threshold), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if (area := cv2.contourArea(contour)) > 700 and len(hull := cv2.convexHull(contour)) >= 4:
                corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
                if len(corners) == 4 and area > 0.93 * cv2.contourArea(corners):
                    pose = pose_of((corners[:: 1 if cv2.contourArea(corners, True) > 0 else -1] + 0.5) / zoom - 0.5)
                    pose = max(pose, pose @ QUARTER_TURN, key=lambda each: patch_of(each).height)
                    if could_be_a_card(pose):
                        yield pose


def on_its_edges(picture: Pyramid, pose: Pose) -> Pose:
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
