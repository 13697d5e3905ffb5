"""Follows the camera's own motion, so that sway or a bump is not taken for something that moves on the table."""

import cv2
import numpy as np

from vision.geometry import Floats, Image

_FEWEST_POINTS = 10
_LEAST_SPREAD = 0.13
"""The points that agree must be spread this widely, in both directions. A hand or a row of cards is not."""
_JITTER = 0.2
"""In pixels. Less than this counts as no motion, so that a fixed camera stays exactly fixed."""
_RENEW_BELOW, _RENEW_AFTER = 0.6, 1.5
"""A new key frame is taken when this share of its points agrees, or after so many seconds."""


def largest_shift(motion: Floats, shape: tuple[int, ...]) -> float:
    """How far a motion takes the corner of a picture that it takes furthest."""
    corners = np.array([(0, 0, 1), (shape[1], 0, 1), (0, shape[0], 1), (shape[1], shape[0], 1)])
    return float(np.linalg.norm(corners @ motion.T - corners, axis=1).max())


class CameraMotion:
    """Each frame is compared with a key frame and not with the last, so that errors do not add up."""

    def __init__(self, glimpse: Image, time: float) -> None:
        self._take_key(cv2.extractChannel(glimpse, 1), time)
        self.lost = False
        """The table has too few marks to follow."""

    def _take_key(self, grey: Image, time: float) -> None:
        self._key, self._keyed_at, self._since_key = grey, time, np.eye(3)
        self._points = cv2.goodFeaturesToTrack(grey, 90, 0.015, 14)

    def step(self, glimpse: Image, time: float) -> Floats | None:
        """The motion since the last step, as a 3×3 similarity, or None if there was none."""
        grey, before = cv2.extractChannel(glimpse, 1), self._since_key
        motion, agreeing = self._from_key(grey)
        self.lost, step = motion is None, None
        if motion is not None and largest_shift(motion @ np.linalg.inv(before), grey.shape) > _JITTER:
            self._since_key, step = motion, motion @ np.linalg.inv(before)
        if time - self._keyed_at > (_RENEW_AFTER if agreeing > _RENEW_BELOW else 0.2):
            self._take_key(grey, time)
        return step

    def _from_key(self, grey: Image) -> tuple[Floats | None, float]:
        if self._points is None or len(self._points) < _FEWEST_POINTS:
            return None, 0
        guess = cv2.transform(self._points, self._since_key[:2])
        # The flow assumes equal brightness.
        grey = cv2.add(grey, (cv2.mean(self._key)[0] - cv2.mean(grey)[0],) * 4)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key, grey, self._points, guess, winSize=(13, 13), maxLevel=2, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        start, end = self._points[found > 0], moved[found > 0]
        if len(start) < _FEWEST_POINTS:
            return None, 0
        motion, inliers = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.8, maxIters=100)
        agreeing = start[inliers.ravel() > 0]
        if motion is None or len(agreeing) < max(_FEWEST_POINTS, 0.4 * len(start)):
            return None, 0
        if (agreeing.std(axis=0) / grey.shape[::-1]).min() < _LEAST_SPREAD:
            return None, 0
        return np.vstack([motion, (0, 0, 1)]), len(agreeing) / len(self._points)
