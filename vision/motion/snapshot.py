"""Sharp pictures to compare with later: of a corner, to see it still there, and of a pile, to see what lands."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.geometry import Floats, Image, Pyramid, RotatedRect, bounds, cut
from vision.motion.glimpse import mask_of

_CARD = 56
"""A card's width in a snapshot, in pixels."""
_SIDE = 4 * _CARD
_SWAY = _CARD // 3
_CARD_AREA = 1.45 * _CARD**2
_NOISE, _INK = 0.05, 0.2
"""As shares of the paper's brightness: a difference that counts for nothing, and one that counts in full."""
_LEAST_CHANGE, _MOST_BESIDE = 0.008, 0.02
"""As shares of a card's area: how much a new card changes at least, and how much may have changed beside it."""
_LEAST_SPAN = 0.8
"""In card heights. A card changes the picture from corner to corner, as a die or a coin does not."""
_SAME_CORNER = 0.9
"""How well a corner must correlate with its earlier picture."""
_NEXT_TO = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_MARGIN = 1.03
"""A card is cut out this much too large, since a clipped 8 reads as a 3."""


def thumbnail(picture: Image, corner: RotatedRect, rim: int = 0) -> Image:
    window = replace(corner, width=corner.width * (1 + rim / 6), height=corner.height * (1 + rim / 12))
    return cv2.cvtColor(cut(picture, window, (12 + 2 * rim, 24 + 2 * rim)), cv2.COLOR_BGR2GRAY)


def still_shows(earlier: Image, picture: Image, corner: RotatedRect, least: float = _SAME_CORNER) -> bool:
    """Whether a thumbnail is found again, in any light and within a pixel or so."""
    return bool(cv2.matchTemplate(thumbnail(picture, corner, 2), earlier, cv2.TM_CCOEFF_NORMED).max() > least)


def cut_out(picture: Image, card: RotatedRect) -> Image:
    """The card on a plain, dark ground."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (card.scaled(_MARGIN).corners() * 16).astype(np.int32), 255, cv2.LINE_AA, shift=4)
    ground = np.full_like(picture, np.divide(cv2.mean(picture, mask)[:3], 3))
    share = cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), card.width / 110)
    return cv2.blendLinear(picture, ground, share, 1 - share)


def surroundings(card: RotatedRect) -> RotatedRect:
    side = card.width * _SIDE / _CARD
    return RotatedRect(card.x, card.y, side, side, math.pi / 2)


def _levels(picture: Image, window: RotatedRect) -> Floats:
    left, top, right, bottom = bounds([window], 2, picture)
    if right <= left or bottom <= top:
        return np.zeros((_SIDE, _SIDE), np.float32)
    part = Pyramid(cv2.cvtColor(picture[top:bottom, left:right], cv2.COLOR_BGR2GRAY))
    grey = part.cut(window.shifted(-left, -top), (_SIDE, _SIDE))
    return cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0.55)


def _beyond(levels: Floats, other: Floats) -> Floats:
    """How far each pixel lies outside the range of the other picture's, there and next to it."""
    return np.maximum(levels - cv2.dilate(other, _NEXT_TO), cv2.erode(other, _NEXT_TO) - levels)


def _place(square: RotatedRect, side: int, x: float, y: float) -> tuple[float, float]:
    """Where a pixel of a square that was cut out lies in the picture that it was cut from."""
    across, down = ((at - (side - 1) / 2) * square.width / side for at in (x, y))
    x, y = (square.centre + across * square.right + down * square.down).tolist()
    return x, y


@dataclass(frozen=True)
class Snapshot:
    window: RotatedRect
    levels: Floats

    @classmethod
    def take(cls, picture: Image, card: RotatedRect) -> "Snapshot":
        window = surroundings(card)
        return cls(window, _levels(picture, window))

    def moved(self, motion: Floats) -> "Snapshot":
        return replace(self, window=self.window.transformed(motion))

    def _aligned(self, now: Floats) -> RotatedRect:
        """Its window, shifted so that the marks of then and `now` lie on one another."""
        # A faint edge counts as much as bold print, or old pips would be drawn to any busy picture that covers them.
        before, now = ((each - cv2.blur(each, (5, 5))).clip(-6, 6) for each in (self.levels, now))
        fits = cv2.matchTemplate(now, before[_SWAY:-_SWAY, _SWAY:-_SWAY], cv2.TM_CCORR)
        x, y = cv2.minMaxLoc(cv2.resize(fits, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC))[3]
        x, y = _place(self.window, _SIDE, *((at - 1) / 3 - _SWAY + (_SIDE - 1) / 2 for at in (x, y)))
        return replace(self.window, x=x, y=y)

    def _news(self, now: Floats, *, loosely: bool = False) -> Floats | None:
        """For each pixel: 1 if it has changed, -1 if old ink or the table still shows, and 0 for paper on paper.

        None if next to nothing has changed. `loosely` forgives a shift of one pixel.
        """
        middle = np.s_[(_SIDE - _CARD) // 2 : (_SIDE + _CARD) // 2 : 2]
        now = now * np.median((self.levels[::6, ::6] + 8) / (now[::6, ::6] + 8))  # The exposure may have changed.
        paper = max(1, float(np.percentile(self.levels[middle, middle], 90)))
        gap = np.maximum(_beyond(now, self.levels), _beyond(self.levels, now)) if loosely else abs(now - self.levels)
        changed = ((gap / paper - _NOISE) / (_INK - _NOISE)).clip(0, 1)
        if np.count_nonzero(changed == 1) < _LEAST_CHANGE * _CARD_AREA:
            return None
        dark = ((1 - np.maximum(now, self.levels) / paper - 2 * _NOISE) / _INK).clip(0, 1)
        return changed - dark * (1 - changed)

    def landing(self, picture: Image, size: RotatedRect, *, shaky: bool = False) -> RotatedRect | None:
        """The one card of this size that accounts for what has changed, if there is one.

        With a `shaky` camera, the snapshot may not lie just where it is thought to.
        """
        if (news := self._news(now := _levels(picture, self.window))) is None:
            return None
        if shaky and (window := self._aligned(now)).distance(self.window) > self.window.width / _SIDE / 2:
            aligned = replace(self, window=window)  # The camera may have turned a little too.
            if (since := aligned._news(_levels(picture, window), loosely=True)) is None:
                return None
            if found := aligned._explained(since, size):
                return found
        return self._explained(news, size)

    def _explained(self, news: Floats, size: RotatedRect) -> RotatedRect | None:
        width, height = size.width, size.height
        changed, zoom = (news == 1).astype(np.uint8), _SIDE / self.window.width
        if cv2.countNonZero(changed) > 2 * _CARD_AREA:
            return None
        card = _fit(news, width * zoom, height * zoom)
        on_it, near_it = (changed & mask_of([card.scaled(size)], changed.shape) for size in (1.1, 1.6))
        # Thin lines are edges that the camera's motion has shifted.
        beside = cv2.morphologyEx(near_it - on_it, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        if not on_it.any() or cv2.countNonZero(beside) > _MOST_BESIDE * _CARD_AREA:
            return None
        if 2 * cv2.minEnclosingCircle(cv2.findNonZero(on_it))[1] < _LEAST_SPAN * card.height:
            return None
        x, y = _place(self.window, _SIDE, card.x, card.y)
        return RotatedRect(x, y, width, height, card.angle + self.window.angle - math.pi / 2)


def _fit(news: Floats, width: float, height: float) -> RotatedRect:
    """The rectangle that holds the most news. It is sought roughly at a quarter of the size first, for speed."""
    side = _SIDE // 4
    small, middle = cv2.resize(news, (side, side), interpolation=cv2.INTER_AREA), (side - 1) / 2
    rough = _best_place(small, RotatedRect(middle, middle, width / 4, height / 4, 0), np.arange(0, 180, 6), side)
    start = RotatedRect(4 * rough.x + 1.5, 4 * rough.y + 1.5, width, height, rough.angle)
    return _best_place(news, start, np.arange(-9, 10, 1.5), round(1.25 * height))


def _best_place(news: Floats, start: RotatedRect, turns: Floats, side: int) -> RotatedRect:
    """The rectangle may be turned by any of these degrees, and slid within a square of this side."""
    size, best, most = (round(start.width), round(start.height)), start, -math.inf
    for angle in (start.angle + np.radians(turns)).tolist():
        square = RotatedRect(start.x, start.y, side, side, angle)
        sums = cv2.boxFilter(cut(news, square, (side, side)), -1, size, borderType=cv2.BORDER_CONSTANT)
        # Smoothing picks the middle of a run of places that are equally good.
        _, held, _, corner = cv2.minMaxLoc(cv2.blur(sums, (3, 3)))
        if held > most:
            # A box with an even side has its middle between two pixels.
            x, y = _place(square, side, *(at - (length + 1) % 2 / 2 for at, length in zip(corner, size, strict=True)))
            best, most = RotatedRect(x, y, start.width, start.height, angle), held
    return best
