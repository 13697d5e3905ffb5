"""Follows the camera's own motion, so that sway or a bump is not taken for something that moves on the table."""

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.motion.glimpse import differences, edges

_FEWEST_POINTS = 10
_LEAST_SPREAD = 0.13
"""The points that agree must be spread this widely, in both directions. A hand or a row of cards is not."""
_SLOW = 3
"""In pixels a step. On a plain table, marks that all creep along together show a sway. Faster ones are pushed."""
_JITTER = 0.2
"""In pixels. Less than this counts as no motion, so that a fixed camera stays exactly fixed."""
_LEAST_SLIP, _REACH = 2, 16
"""In pixels, for a camera that has slipped unnoticed. A smaller shift may be of a card that was laid anew."""
_RENEW_BELOW, _RENEW_AFTER = 0.6, 1.5
"""A new key frame is taken when this share of its points agrees, or after so many seconds."""


def largest_shift(motion: Floats, shape: tuple[int, ...]) -> float:
    """How far a motion takes the corner of a picture that it takes furthest."""
    corners = np.array([(0, 0, 1), (shape[1], 0, 1), (0, shape[0], 1), (shape[1], shape[0], 1)])
    return float(np.linalg.norm(corners @ motion.T - corners, axis=1).max())


def slip(before: Image, now: Image, levels: int) -> Floats | None:
    """The shift that accounts for most of what has changed. On a plain table, only the cards show a bump."""
    x, y, width, height = cv2.boundingRect(edges(before, levels))
    if not width:
        return None
    wider = cv2.copyMakeBorder(now[..., 1], *[_REACH] * 4, cv2.BORDER_REPLICATE)
    around = wider[y : y + height + 2 * _REACH, x : x + width + 2 * _REACH]
    misfits = cv2.matchTemplate(around, before[y : y + height, x : x + width, 1], cv2.TM_SQDIFF)
    best = cv2.minMaxLoc(cv2.resize(misfits, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC))[2]
    motion = np.eye(3)
    motion[:2, 2] = (np.array(best) - 2) / 5 - _REACH
    if np.hypot(*motion[:2, 2]) < _LEAST_SLIP:
        return None
    moved = cv2.warpAffine(before, motion[:2], now.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    left, changed = (cv2.countNonZero(differences(now, each, levels, loosely=True)) for each in (moved, before))
    return motion if left < changed / 2 else None


class CameraMotion:
    """Each frame is compared with a key frame and not with the last, so that errors do not add up."""

    def __init__(self, glimpse: Image, time: float) -> None:
        self._shifted_at, self.lost = -np.inf, False
        """The table has too few marks to be sure of the motion."""
        self._take_key(cv2.extractChannel(glimpse, 1), time)

    def _take_key(self, grey: Image, time: float) -> None:
        self._key, self._keyed_at, self._since_key = grey, time, np.eye(3)
        self._points = cv2.goodFeaturesToTrack(grey, 90, 0.015, 5 if self.lost else 14)

    def step(self, glimpse: Image, time: float) -> Floats | None:
        """The motion since the last step, as a 3×3 similarity, or None if there was none."""
        grey, before = cv2.extractChannel(glimpse, 1), self._since_key
        if time - self._keyed_at < _RENEW_AFTER and self._is_as_keyed(grey):
            return None
        motion, agreeing = self._from_key(grey)
        step = None
        if motion is not None and largest_shift(motion @ np.linalg.inv(before), grey.shape) > _JITTER:
            # A sway goes on. On a plain table, one small jump is more likely a card that was laid on its like.
            if not self.lost or time - self._shifted_at < _RENEW_AFTER / 3:
                self._since_key, step = motion, motion @ np.linalg.inv(before)
            self._shifted_at = time
        if time - self._keyed_at > (_RENEW_AFTER if agreeing > _RENEW_BELOW else 0.05 if self.lost else 0.2):
            self._take_key(grey, time)
        return step

    def _is_as_keyed(self, grey: Image) -> bool:
        """A fixed camera leaves most of the clearest marks just as they were, which is far quicker to see."""
        if self._points is None or self._since_key[0, 2]:
            return False
        x, y = self._points[: 2 * _FEWEST_POINTS, 0].astype(int).T
        return bool((cv2.dilate(cv2.absdiff(grey, self._key), None)[y, x] < 5).mean() > 0.6)

    def _from_key(self, grey: Image) -> tuple[Floats | None, float]:
        self.lost = True
        if self._points is None or len(self._points) < _FEWEST_POINTS / 2:
            return None, 0
        guess = cv2.transform(self._points, self._since_key[:2])
        # The flow assumes equal brightness.
        grey = cv2.add(grey, (cv2.mean(self._key)[0] - cv2.mean(grey)[0],) * 4)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key,
            grey,
            self._points,
            guess.copy(),
            winSize=(13, 13),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        start, end = self._points[found > 0], moved[found > 0]
        if len(start) < _FEWEST_POINTS / 2:
            return None, 0
        motion, inliers = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.8, maxIters=100)
        agree = inliers.ravel() > 0
        if motion is None or agree.mean() < 0.4:
            return None, 0
        agreeing = agree.sum() / len(self._points)
        if agree.sum() >= _FEWEST_POINTS and (start[agree].std(axis=0) / grey.shape[::-1]).min() > _LEAST_SPREAD:
            self.lost = False
            return np.vstack([motion, (0, 0, 1)]), agreeing
        steps = end - guess[found > 0]
        if np.count_nonzero(np.hypot(*steps.T) < _JITTER) > 2:
            return self._since_key, agreeing  # Under a swaying camera, nothing stays put.
        x, y = np.median(steps[agree], axis=0)
        if agree.mean() < 0.5 or np.hypot(x, y) > _SLOW:
            return None, 0
        return np.array([(1, 0, x), (0, 1, y), (0, 0, 1)]) @ self._since_key, agreeing
