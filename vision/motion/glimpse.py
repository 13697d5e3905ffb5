"""Frames at a size that costs next to nothing, and their differences."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.geometry import Box, Image, RotatedRect

SIDE = 320
_LOG = (np.log(np.arange(256) / 24 + 1) * 104).astype(np.uint8)
"""In levels, of which 10 are a tenth more light, however bright the place is."""
_LINEAR = 24 * (np.exp((np.arange(256) + 0.5) / 104) - 1)
_EXPOSURE_STEP, _TINT_STEP = 1.45, 1.2
"""How much brighter, and how much redder or bluer, a camera makes its picture from one look to the next."""
# A colour's darkest channel is mostly noise, so each is mixed with grey.
_MUTED = 0.6 * np.eye(3) + 0.4 / 3
_BLACK = int(_LOG[22])
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def glimpse_of(picture: Image) -> Image:
    """Small, and in log brightness, so that a change counts alike in light and in shade."""
    scale = SIDE / max(picture.shape[:2])
    width, height = max(8, round(picture.shape[1] * scale)), max(8, round(len(picture) * scale))
    # From 1080p up, blending would mix in next to nothing of the neighbouring pixels, and take twice as long.
    sampling = cv2.INTER_LINEAR if scale > 1 / 6 else cv2.INTER_NEAREST_EXACT
    double = cv2.resize(picture, (2 * width, 2 * height), interpolation=sampling)
    small = cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.LUT(cv2.transform(cv2.GaussianBlur(small, (3, 3), 0), _MUTED), _LOG)


def is_black(glimpse: Image) -> bool:
    return int(glimpse.max()) < _BLACK


def relighting(before: Image, now: Image, levels: int) -> Image | None:
    """A look-up table that gives `before` the exposure of `now`. None if that is the same, or more has changed."""
    before, now = before.reshape(-1, 3), now.reshape(-1, 3)
    if abs(np.sort(now.astype(np.int16) - before, axis=0)[len(now) // 2]).max() < 2:
        return None
    gains = np.sort(_LINEAR[now] / _LINEAR[before], axis=0)[len(now) // 2]
    table = (np.log(_LINEAR[:, None] * gains / 24 + 1) * 104).clip(0, 255).astype(np.uint8)
    # A lamp that is switched on is a greater step, but unlike someone's shirt it explains most of the picture.
    explained = (abs(table[before, range(3)] - now.astype(np.int16)).max(axis=1) < levels).mean() > 0.8
    gentle = abs(np.log(gains)).max() < np.log(_EXPOSURE_STEP)
    return table[None] if gains.max() < _TINT_STEP * gains.min() and (gentle or explained) else None


def differences(first: Image, second: Image, levels: int, *, loosely: bool = False) -> Image:
    """A mask of where they differ by more than `levels`. `loosely` forgives a shift of one pixel."""
    if loosely:
        above, below = cv2.dilate(second, _NEIGHBOURS), cv2.erode(second, _NEIGHBOURS)
        gap = cv2.max(cv2.subtract(first, above), cv2.subtract(below, first))
    else:
        gap = cv2.absdiff(first, second)
    beyond = cv2.cvtColor(cv2.threshold(gap, levels, 255, cv2.THRESH_BINARY)[1], cv2.COLOR_BGR2GRAY)
    return cv2.threshold(beyond, 0, 255, cv2.THRESH_BINARY)[1]


def edges(glimpse: Image, levels: int) -> Image:
    """A mask of where neighbouring pixels differ by more than `levels`."""
    return differences(cv2.dilate(glimpse, _NEIGHBOURS), cv2.erode(glimpse, _NEIGHBOURS), levels)


def is_unmoved(first: Image, second: Image, box: Box, picture: Image) -> bool:
    """Whether two glimpses are so alike, within a box of the full picture, that nothing has shifted by one pixel."""
    left, top, right, bottom = (round(side * len(first) / len(picture)) for side in box)
    part = np.s_[top:bottom, left:right]
    return bool(first[part].size) and cv2.countNonZero(differences(first[part], second[part], 9)) < 8


def shadows(now: Image, bare: Image, settled: Image) -> Image:
    """A mask of where only the light differs from one of the older pictures: softly, and with no change of colour."""
    gaps = [cv2.subtract(now, each, dtype=cv2.CV_16S) for each in (bare, settled)]
    lights = [cv2.transform(each, np.full((1, 3), 1 / 3)) for each in gaps]
    nearer = cv2.compare(np.abs(lights[1]), np.abs(lights[0]), cv2.CMP_LT)
    gap, light = cv2.copyTo(gaps[1], nearer, gaps[0]), cv2.copyTo(lights[1], nearer, lights[0])
    same_colour = cv2.inRange(gap - cv2.merge([light] * 3), (-6,) * 3, (6,) * 3)
    return same_colour & cv2.inRange(light - cv2.blur(light, (7, 7)), -5, 5) & cv2.inRange(light, -55, 30)


def ghosts(now: Image, bare: Image, unchanged: Image, unknown: Image) -> Image:
    """A mask of where the table's colours show now, and `bare` is wrong: it caught a hand, or is `unknown` there."""
    channels, ranges = [0, 1, 2], [0, 256] * 3
    usual = cv2.calcHist([now], channels, unchanged, [24] * 3, ranges)
    # A histogram of three dimensions would be taken for a picture with 24 channels.
    usual = cv2.Mat(np.sqrt(usual / max(1, usual.max())), wrap_channels=False)
    is_now, was = (cv2.calcBackProject([each], channels, usual, ranges, 255) for each in (now, bare))
    return cv2.compare(is_now, cv2.addWeighted(was & ~unknown, 2, was, 0, 15), cv2.CMP_GT)


def grown(mask: Image, pixels: float) -> Image:
    return cv2.dilate(mask, np.ones((2 * round(pixels) + 1,) * 2, np.uint8))


def mask_of(patches: Iterable[RotatedRect], shape: tuple[int, ...]) -> Image:
    mask = np.zeros(shape[:2], np.uint8)
    for patch in patches:
        cv2.fillConvexPoly(mask, (patch.corners() * 16).astype(np.int32), 255, shift=4)
    return mask


def share(part: Image, whole: Image) -> float:
    """How much of the mask `whole` lies in the mask `part`."""
    return cv2.countNonZero(part & whole) / max(1, cv2.countNonZero(whole))
