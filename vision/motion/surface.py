"""What the table looks like, pixel by pixel: bare, with the known cards on it, and now."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import cv2
import numpy as np

from vision.geometry import Box, Floats, Image, RotatedRect, upright
from vision.motion.glimpse import differences, edges, ghosts, grown, mask_of, relighting, shadows, share
from vision.motion.steadying import CameraMotion, largest_shift, slip

_CHANGE = 11
"""In a glimpse's levels. Raising it ignores more noise and shadow, and misses backs of the table's own colour."""
_REDRAW_AFTER = 0.02
"""Once the camera has moved by this share of the picture, the stored pictures are redrawn for its new view."""
_REAIMED = 0.15
"""The zones stay with the table until the camera has moved this far. Then they are where they were drawn again."""
_PART_OF_THE_TABLE_AFTER = 1.0
"""Seconds for which dice, a mug or a shadow must lie still, away from the cards."""
_STILL_AFTER, _STILL_UPDATE_EVERY = 2.5, 1.5
"""In seconds. A still table is taken in only so often, which lets the stored pictures follow the daylight."""
_GUESSWORK = 0.65
"""The share of a change that does not count where the bare table was only guessed."""
_MOST_MASKS = 150
_INK = 5
"""A card on another, or on a white table, changes little but pips. So what may be pips counts this many times."""
_TOUCHING = 0.1
"""How much must have come onto the table around a card, as a share of the card's area, to be taken for a hand."""


class Surface:
    """Its pictures are glimpses in the table's coordinates. Its methods take and give places in the newest frame."""

    def __init__(self, glimpse: Image, scale: float, time: float) -> None:
        """`scale` is the glimpse's size over the frame's."""
        self._now, self._shape, self._time = glimpse, glimpse.shape[:2], time
        self._bare, self._settled, self._read = (glimpse.copy() for _ in range(3))
        self._camera, self._last_glimpse = CameraMotion(glimpse, time), glimpse
        self._shrink = np.diag([scale, scale, 1])
        self._view, self._zone_view = np.eye(3), np.eye(3)
        """From the table's coordinates, and from those of the zones, to the newest glimpse."""
        self._to_table = self._shrink
        self.from_first = np.eye(3)
        """The camera's motion since the first frame, in the frame's pixels."""
        self._moved_at, self._absorbed_at = np.full(self._shape, float(time)), time
        self._guessed = np.zeros(self._shape, np.uint8)
        """Where the bare table has never been seen."""
        self._nothing = self._moving = self._unsettled = self._foreign = self._unread = np.zeros(self._shape, np.uint8)
        self._masks: dict[tuple[RotatedRect, float], Image] = {}
        self._worked_out: dict[object, Image] = {}
        self._camera_moved_at = self.stirred_at = -np.inf
        self._began_at = time

    def update(self, glimpse: Image, time: float, cards: Sequence[RotatedRect] = ()) -> None:
        self._time = time
        if self._is_new(glimpse):
            self._last_glimpse = glimpse
            self._follow(self._camera.step(glimpse, time), glimpse)
        if self._camera.lost and not cards:
            self._zone_view = np.eye(3)
        if len(self._masks) > _MOST_MASKS:
            self._masks.clear()
        previous, self._now = self._now, self._steadied(glimpse)
        previous = self._follow_exposure(previous)
        self._unsettled = differences(self._now, self._settled, _CHANGE, loosely=self._is_shaken)
        may_have_slipped = self._camera.lost and all(self.novelty(card) > 0.05 for card in cards)
        if cards and may_have_slipped and (step := slip(self._settled, self._now, _CHANGE)) is not None:
            self._follow(step, glimpse)
            self._now = self._steadied(glimpse)
            self._unsettled = differences(self._now, self._settled, _CHANGE, loosely=True)
        self._moving = differences(self._now, previous, _CHANGE, loosely=True)
        self._unread = differences(self._now, self._read, _CHANGE, loosely=self._is_shaken) & self._unsettled
        self._foreign, self._worked_out = differences(self._now, self._bare, _CHANGE), {}
        if cv2.countNonZero(self._moving) > 5:
            self._moved_at[self._moving > 0], self.stirred_at = time, time

    def _follow(self, step: Floats | None, glimpse: Image) -> None:
        """Take in a motion of the camera."""
        if step is None:
            return
        self._view, self._camera_moved_at, self._masks = step @ self._view, self._time, {}
        self._zone_view = self._zone_view if self._camera.lost else step @ self._zone_view
        if largest_shift(self._zone_view, self._shape) > _REAIMED * max(self._shape):
            self._zone_view = np.eye(3)
        if largest_shift(self._view, self._shape) > _REDRAW_AFTER * max(self._shape):
            self._redraw(glimpse)
        self._to_table = np.linalg.inv(self._view) @ self._shrink
        self.from_first = np.linalg.inv(self._shrink) @ step @ self._shrink @ self.from_first

    def _steadied(self, glimpse: Image) -> Image:
        return self._warped(glimpse, np.linalg.inv(self._view), self._settled)

    def _is_new(self, glimpse: Image) -> bool:
        return cv2.countNonZero(differences(glimpse, self._last_glimpse, _CHANGE - 3)) > 12

    @property
    def has_long_been_still(self) -> bool:
        return self._time - max(self._began_at, self.stirred_at, self._camera_moved_at) > _STILL_AFTER

    @property
    def is_shaky(self) -> bool:
        """The camera has moved lately, or the table has too few marks to tell."""
        return self._is_shaken or self._camera.lost

    @property
    def is_strange(self) -> bool:
        """Most of the picture has changed."""
        return cv2.countNonZero(self._unsettled) > self._unsettled.size / 2

    def can_skip(self, glimpse: Image, time: float) -> bool:
        return self.has_long_been_still and time - self._time < _STILL_UPDATE_EVERY and not self._is_new(glimpse)

    @property
    def _is_shaken(self) -> bool:
        """The camera has moved lately, so the stored pictures may be off by a pixel."""
        return self._time - self._camera_moved_at < 2

    def _warped(self, picture: Image, motion: Floats, beyond: Image) -> Image:
        """Where the picture does not reach, `beyond` shows."""
        if np.array_equal(motion, np.eye(3)):
            return picture
        return cv2.warpAffine(picture, motion[:2], self._shape[::-1], beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    def _redraw(self, glimpse: Image) -> None:
        pictures = self._now, self._bare, self._settled, self._read
        self._now, self._bare, self._settled, self._read = (
            self._warped(each, self._view, glimpse) for each in pictures
        )
        self._moved_at = self._warped(self._moved_at, self._view, np.full_like(self._moved_at, self._time))
        self._guessed, self._view = self._warped(self._guessed, self._view, self._nothing), np.eye(3)

    def _follow_exposure(self, previous: Image) -> Image:
        if (table := relighting(self._settled[4::9, 4::9], self._now[4::9, 4::9], _CHANGE)) is not None:
            previous, self._bare, self._settled, self._read = (
                cv2.LUT(each, table) for each in (previous, self._bare, self._settled, self._read)
            )
        return previous

    def _mask(self, patches: Iterable[RotatedRect], size: float = 1) -> Image:
        union = self._nothing
        for patch in patches:
            if (mask := self._masks.get((patch, size))) is None:
                mask = self._masks[patch, size] = mask_of([patch.transformed(self._to_table).scaled(size)], self._shape)
            union = mask if union is self._nothing else union | mask
        return union

    def in_zone_view(self, patch: RotatedRect) -> RotatedRect:
        """Where it would be if the camera had not swayed or been bumped."""
        return patch.transformed(np.linalg.inv(self._zone_view @ self._shrink) @ self._shrink)

    def unread(self, card_width: float, cards: Sequence[RotatedRect], *, moving_too: bool) -> list[RotatedRect]:
        """The regions that have changed since they were read, and have come to rest. They now count as read."""
        width = card_width * self._shrink[0, 0]
        least = max(8, 0.06 * width**2)
        if _INK * cv2.countNonZero(self._unread) < least:
            return []
        ready = self._unread if moving_too else self._unread & ~grown(self._moving, 0.25 * width)
        # The inside of a plain sleeve seems to rest while it moves. A card has edges and pips.
        detail = ready & edges(self._now, _CHANGE)
        if _INK * cv2.countNonZero(detail) < least:
            return []
        count, numbers = cv2.connectedComponents(grown(ready, 0.15 * width))
        points = np.flatnonzero(detail)
        # Beside a moving hand, so small a change of the table is a fingertip or a shadow.
        may_be_ink = self._mask(cards) | ~grown(self._restless(0.15), width / 2)
        weights = np.where(may_be_ink.ravel()[points], _INK, 1)
        regions, to_frame = [], np.linalg.inv(self._to_table)
        for number in np.flatnonzero(np.bincount(numbers.ravel()[points], weights, count) >= least):
            x, y, across, down = cv2.boundingRect(region := (numbers == number).view(np.uint8))
            cv2.copyTo(self._now, region, self._read)
            # The rest of a card may still be under a moving hand, so the changes around are taken in too.
            left, top, reach = max(0, x - round(width)), max(0, y - round(width)), round(width)
            x, y, across, down = cv2.boundingRect(self._unsettled[top : y + down + reach, left : x + across + reach])
            regions.append(upright((x, y, x + across, y + down)).shifted(left, top).transformed(to_frame))
        return regions

    def _once(self, name: object, work_out: Callable[[], Image]) -> Image:
        """A mask that many places need, and that holds until the next frame."""
        if name not in self._worked_out:
            self._worked_out[name] = work_out()
        return self._worked_out[name]

    def _ghosts(self) -> Image:
        def work_out() -> Image:
            # Once a card has left a place that was only guessed, any of the table's colours may come to show.
            uncovered = self._guessed & self._unsettled & differences(self._settled, self._bare, _CHANGE)
            return ghosts(self._now, self._bare, ~self._foreign, uncovered)

        return self._once("ghosts", work_out)

    def _things(self) -> Image:
        """Where something lies on the table, which a shadow or an error in the bare picture does not."""
        pictures = self._now, self._bare, self._settled
        return self._once("things", lambda: self._foreign & ~(shadows(*pictures) | self._ghosts()))

    def compare(self, patch: RotatedRect, later: Sequence[RotatedRect]) -> tuple[float, float]:
        """The share of a place that the `later` ones leave uncovered, and the share of that which has changed."""
        whole = self._mask([patch], 0.92)
        own = whole & ~self._mask(later, 1.08)
        return share(own, whole), share(self._unsettled, own)

    def is_bare(self, patch: RotatedRect, later: Sequence[RotatedRect], *, shaded_too: bool) -> bool:
        """Whether the table shows there. An arm of the table's colour can pass for a shadow."""
        whole = self._mask([patch], 0.92)
        # Where a card has the table's own colour, its place looks bare whether it lies there or not.
        telling = whole & self._once("cards", lambda: differences(self._settled, self._bare, _CHANGE))
        if share(telling, whole) < 0.5:
            return False  # On a pale table, another card's paper would pass for it.
        if share(own := telling & ~self._mask(later, 1.08), whole) > 0.05:
            telling = own
        cleared = self._once("cleared", lambda: ~self._foreign & differences(self._now, self._settled, _CHANGE))
        if share(cleared, telling) > 0.6:
            return True
        return shaded_too and share(~self._things() & self._unsettled, telling) > 0.8

    def bareness(self, patch: RotatedRect) -> float:
        """The share of a place in which the table shows."""
        return share(~self._foreign | self._ghosts(), self._mask([patch], 0.92))

    def is_blank(self, patch: RotatedRect) -> bool:
        """Whether every trace of a card has gone. On a white table, that is no more than its pips."""
        return share(self._foreign, self._mask([patch], 0.92)) < 0.005 < self.novelty(patch)

    def novelty(self, patch: RotatedRect) -> float:
        """The share of a place that looks neither as the bare table nor as the known cards did."""
        return share(self._unsettled, self._mask([patch], 0.92)) if cv2.hasNonZero(self._unsettled) else 0

    def news(self, patches: Iterable[RotatedRect], explained: Iterable[RotatedRect], *, strictly: bool) -> float:
        """The most of that in any patch, outside the `explained` ones. `strictly` allows for a wrong bare picture."""
        news = self._unsettled & self._foreign & ~self._mask(explained, 1.1)
        news = news & ~self._ghosts() if strictly else news
        masks = (self._mask([patch], 0.92) for patch in patches)
        return max(share(news, mask) - strictly * _GUESSWORK * share(news & self._guessed, mask) for mask in masks)

    def has_changed_beside(self, cards: Sequence[RotatedRect], box: Box) -> bool:
        beside = self._unsettled & self._mask([upright(box)]) & ~self._mask(cards, 1.15)
        return cv2.countNonZero(beside) > 0.15 * cv2.countNonZero(self._mask(cards[:1]))

    def card_shapes(self, box: Box) -> Iterator[RotatedRect]:
        """The changes within the box that are rectangles of a card's proportions."""
        window = self._mask([upright(box)])
        changed = differences(self._now, self._settled, _CHANGE - 4) & window
        solid = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            (x, y), (across, down), degrees = cv2.minAreaRect(outline)
            width, height = sorted((across, down))
            if width < 12 or not 1.25 < height / width < 1.85 or cv2.contourArea(outline) < 0.72 * width * height:
                continue
            shape = RotatedRect(x, y, width, height, np.radians(degrees) + (across < down) * np.pi / 2)
            inside = mask_of([shape.scaled(0.8)], self._shape)
            around = mask_of([shape.scaled(1.35)], self._shape) & ~mask_of([shape.scaled(1.1)], self._shape)
            # Where a thing has been taken away, it is the old picture in which the place stands out.
            now, *before = (
                np.abs(np.subtract(cv2.meanStdDev(each, mask=inside), cv2.meanStdDev(each, mask=around))).sum()
                for each in (self._now, self._bare, self._settled)
            )
            if now > max(*before, _CHANGE / 2) and not (around & ~window).any():
                yield shape.transformed(np.linalg.inv(self._to_table))

    def grown_from(self, back: RotatedRect, cards: Sequence[RotatedRect]) -> RotatedRect | None:
        """Where another back must lie, if this one's colour has spread onto the table beyond all the `cards`."""
        own, near = self._mask([back], 0.9), self._mask([back], 2.6)
        new = cv2.morphologyEx(near & self._foreign & self._unsettled & ~self._mask(cards, 1.1), cv2.MORPH_OPEN, None)
        part = cv2.countNonZero(new) / max(1, cv2.countNonZero(own))
        if not 0.15 < part < 1 or not (grown(new, 3) & own).any():
            return None
        if np.abs(np.subtract(cv2.mean(self._now, new), cv2.mean(self._settled, self._mask([back])))).max() > _CHANGE:
            return None
        x, y, _ = np.linalg.inv(self._to_table) @ (*np.argwhere(new).mean(axis=0)[::-1], 1)
        # A sliver's middle is half a card from the old centre, and a whole card's is its own.
        return back.shifted(*(np.array([x, y]) - back.centre) * min(1, 2 * (part + 0.1) / (1.1 + part)))

    def unexplained(self, cards: Iterable[RotatedRect]) -> float:
        """The area of what has come onto the table and lies still, other than the `cards`."""
        if not cv2.hasNonZero(things := self._unsettled & ~self._mask(cards, 1.2)):
            return 0
        _, numbers = cv2.connectedComponents(things)
        things[np.isin(numbers, np.unique(numbers[self._restless(0.2) > 0]))] = 0
        return cv2.countNonZero(things & self._things()) / self._shrink[0, 0] ** 2 if cv2.hasNonZero(things) else 0

    def _restless(self, seconds: float) -> Image:
        return self._once(seconds, lambda: cv2.inRange(self._moved_at, self._time - seconds, self._time + 1))

    def spread(self, cards: Sequence[RotatedRect]) -> float:
        """How large the changes are that reach onto these cards, as a multiple of the first one's area."""
        numbers = self._once("numbers", lambda: cv2.connectedComponents(self._unsettled)[1])
        areas = self._once("areas", lambda: np.bincount(numbers[self._unsettled > 0]))
        reaching = np.unique(numbers[self._mask(cards) & self._unsettled > 0])
        return float(areas[reaching].sum() / (cards[0].width * cards[0].height * self._shrink[0, 0] ** 2))

    def is_touched(self, patch: RotatedRect, cards: Sequence[RotatedRect]) -> bool:
        """Whether something other than the `cards` has come up to its edge, or to that of the heap that it lies on."""
        heap = [patch, *filter(patch.overlaps, cards)]
        # What differs from a mere guess at the table may have been there all along.
        ring = self._unsettled & self._mask(heap, 1.6) & ~(self._mask([patch, *cards], 1.15) | self._guessed)
        least = _TOUCHING * patch.width * patch.height * self._shrink[0, 0] ** 2
        if cv2.countNonZero(ring) <= least:
            return False
        solid = self._once("solid", lambda: cv2.morphologyEx(self._things() & self._unsettled, cv2.MORPH_OPEN, None))
        return bool(cv2.countNonZero(ring & solid) > least)

    def is_moving(self, patch: RotatedRect) -> bool:
        """Whether more than a few of its pixels have moved since the last frame."""
        return share(self._moving, self._mask([patch])) > 0.04

    def has_moved_since(self, patch: RotatedRect, time: float) -> bool:
        return share(self._restless(self._time - time), self._mask([patch], 1.6)) > 0.04

    def is_stirring(self, patch: RotatedRect) -> bool:
        """The same for the last few frames, and for its neighbourhood."""
        return share(self._restless(0.15), self._mask([patch], 3.2)) > 0.01

    def remember(self, patch: RotatedRect, later: Iterable[RotatedRect]) -> None:
        """A card lies there, and this is how it looks, apart from what the `later` ones cover."""
        mask = self._mask([patch], 1.12) & ~self._mask(later)
        cv2.copyTo(self._now, mask, self._settled)
        self._unsettled = self._unsettled & ~mask

    def forget(self, patch: RotatedRect, cards: Iterable[RotatedRect]) -> None:
        """A card has gone from there, and the other `cards` stay. Whatever shows in its place is read afresh."""
        mask = self._mask([patch], 1.2)
        cv2.copyTo(self._bare, mask & ~self._mask(cards, 1.12), self._settled)
        cv2.copyTo(self._settled, mask, self._read)

    def guess_beneath(self, patches: Sequence[RotatedRect]) -> None:
        """The table has never been seen under cards that lay there from the start. It is taken to match the rest."""
        mask = self._mask(patches, 1.22)
        if patches and not mask.all():
            self._bare, self._guessed = cv2.inpaint(self._bare, mask, 2, cv2.INPAINT_NS), mask
            cv2.copyTo(self._bare, mask, self._settled)
            self._unsettled, self._foreign = [differences(self._now, self._bare, _CHANGE)] * 2

    def absorb(self, spared: Iterable[RotatedRect]) -> None:
        """Whatever has lain still for a while outside the `spared` places becomes part of the bare table."""
        if self._time - self._absorbed_at > 0.3:
            self._absorbed_at = self._time
            mask = ~(grown(self._restless(_PART_OF_THE_TABLE_AFTER), 5) | self._mask(spared, 1.2))
            self._guessed = self._guessed & ~mask
            for picture in (self._bare, self._settled, self._read):
                cv2.copyTo(self._now, mask, picture)
