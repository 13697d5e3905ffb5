"""What the table looks like, pixel by pixel: bare, with the known cards on it, and now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry import Box, Floats, Image, RotatedRect, upright
from vision.tracking.glimpse import differences, ghosts, grown, mask_of, relighting, shadows, share
from vision.tracking.steadying import CameraMotion, largest_shift

LEAST_NOVELTY = 0.12
"""The share of its place that must have changed, for something with no sure index to be a new card."""
UNDISTURBED = 0.15
"""If less than this share of a card's place has changed, it looks as it did."""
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
_ON_A_CARD = 5
"""A card laid on another changes little but pips, so there a change counts so many times over."""
_TOUCHING = 0.1
"""How much must have come onto the table around a card, as a share of the card's area, to be taken for a hand."""


@dataclass(frozen=True)
class Place:
    """What shows where a card lay. Each is a share of the part that no later card covers."""

    uncovered: float
    """That part itself, as a share of the card."""
    changed: float
    table: float = 0
    """Where the table shows, perhaps in a shadow."""
    is_bare: bool = False


class Surface:
    """Its pictures are glimpses in the table's coordinates. Its methods take and give places in the newest frame."""

    def __init__(self, glimpse: Image, scale: float, time: float) -> None:
        """`scale` is the glimpse's size over the frame's."""
        self._now, self._shape, self._time = glimpse, glimpse.shape[:2], time
        self._first, self._bare, self._settled, self._read = (glimpse.copy() for _ in range(4))
        self._camera, self._last_glimpse = CameraMotion(glimpse, time), glimpse
        self._shrink = np.diag([scale, scale, 1])
        self._view, self._zone_view = np.eye(3), np.eye(3)
        """From the table's coordinates, and from those of the zones, to the newest glimpse."""
        self._to_table = self._shrink
        self._moved_at, self._absorbed_at = np.full(self._shape, float(time)), time
        self._moving = self._unsettled = self._foreign = self._unread = np.zeros(self._shape, np.uint8)
        self._shade: Image | None = None
        self.camera_moved_at = self.stirred_at = -np.inf
        self.began_at = time
        self.familiar_at = time
        """When most of the picture last looked as the table did."""

    def update(self, glimpse: Image, time: float, *, has_cards: bool) -> Floats | None:
        """Take in a new frame. Returns the camera's motion since the last, in the frame's pixels, if there was any."""
        self._time, step = time, None
        if self._is_new(glimpse):
            self._last_glimpse, step = glimpse, self._camera.step(glimpse, time)
        if step is not None:
            self._view, self._zone_view, self.camera_moved_at = step @ self._view, step @ self._zone_view, time
            if largest_shift(self._view, self._shape) > _REDRAW_AFTER * max(self._shape):
                self._redraw(glimpse)
            self._to_table = np.linalg.inv(self._view) @ self._shrink
        reaimed = largest_shift(self._zone_view, self._shape) > _REAIMED * max(self._shape)
        if reaimed or (self._camera.lost and not has_cards):
            self._zone_view = np.eye(3)
        previous, self._now = self._now, self._warped(glimpse, np.linalg.inv(self._view), self._settled)
        previous = self._follow_exposure(previous)
        self._moving = differences(self._now, previous, _CHANGE, loosely=True)
        self._unsettled = differences(self._now, self._settled, _CHANGE, loosely=self.is_shaken)
        self._unread = differences(self._now, self._read, _CHANGE, loosely=self.is_shaken) & self._unsettled
        self._foreign, self._shade = differences(self._now, self._bare, _CHANGE), None
        if cv2.countNonZero(self._unsettled) < self._unsettled.size / 2:
            self.familiar_at = time
        if cv2.countNonZero(self._moving) > 5:
            self._moved_at[self._moving > 0], self.stirred_at = time, time
        return None if step is None else np.linalg.inv(self._shrink) @ step @ self._shrink

    def _is_new(self, glimpse: Image) -> bool:
        return cv2.countNonZero(differences(glimpse, self._last_glimpse, _CHANGE - 3)) > 12

    @property
    def has_long_been_still(self) -> bool:
        return self._time - max(self.began_at, self.stirred_at, self.camera_moved_at) > _STILL_AFTER

    def can_skip(self, glimpse: Image, time: float) -> bool:
        return self.has_long_been_still and time - self._time < _STILL_UPDATE_EVERY and not self._is_new(glimpse)

    @property
    def is_shaken(self) -> bool:
        """The camera has moved lately, so the stored pictures may be off by a pixel."""
        return self._time - self.camera_moved_at < 2

    def _warped(self, picture: Image, motion: Floats, beyond: Image) -> Image:
        """Where the picture does not reach, `beyond` shows."""
        if np.array_equal(motion, np.eye(3)):
            return picture
        return cv2.warpAffine(picture, motion[:2], self._shape[::-1], beyond.copy(), borderMode=cv2.BORDER_TRANSPARENT)

    def _redraw(self, glimpse: Image) -> None:
        pictures = self._now, self._first, self._bare, self._settled, self._read
        self._now, self._first, self._bare, self._settled, self._read = (
            self._warped(each, self._view, glimpse) for each in pictures
        )
        self._moved_at = self._warped(self._moved_at, self._view, np.full_like(self._moved_at, self._time))
        self._view = np.eye(3)

    def _follow_exposure(self, previous: Image) -> Image:
        if (table := relighting(self._settled[4::9, 4::9], self._now[4::9, 4::9], _CHANGE)) is not None:
            previous, self._bare, self._settled, self._read = (
                cv2.LUT(each, table) for each in (previous, self._bare, self._settled, self._read)
            )
        return previous

    def _mask(self, patches: Iterable[RotatedRect], size: float = 1) -> Image:
        return mask_of((patch.transformed(self._to_table).scaled(size) for patch in patches), self._shape)

    def in_zone_view(self, patch: RotatedRect) -> RotatedRect:
        """Where it would be if the camera had not swayed or been bumped."""
        return patch.transformed(np.linalg.inv(self._zone_view @ self._shrink) @ self._shrink)

    def unread(self, card_width: float, cards: Sequence[RotatedRect], *, moving_too: bool) -> list[RotatedRect]:
        """The regions that have changed since they were read, and have come to rest. They now count as read."""
        width = card_width * self._shrink[0, 0]
        least = max(8, 0.06 * width**2)
        if _ON_A_CARD * cv2.countNonZero(self._unread) < least:
            return []
        ready = self._unread if moving_too else self._unread & ~grown(self._moving, 0.25 * width)
        count, numbers, boxes, _ = cv2.connectedComponentsWithStats(grown(ready, 0.15 * width))
        weights = np.where(self._mask(cards)[ready > 0], _ON_A_CARD, 1)
        regions, to_frame = [], np.linalg.inv(self._to_table)
        for number in np.flatnonzero(np.bincount(numbers[ready > 0], weights, count) >= least):
            x, y, across, down = boxes[number, :4].tolist()
            part = np.s_[y : y + down, x : x + across]
            np.copyto(self._read[part], self._now[part], where=numbers[part][..., None] == number)
            # The rest of a card may still be under a moving hand, so the changes around are taken in too.
            left, top, reach = max(0, x - round(width)), max(0, y - round(width)), round(width)
            x, y, across, down = cv2.boundingRect(self._unsettled[top : y + down + reach, left : x + across + reach])
            regions.append(upright((x, y, x + across, y + down)).shifted(left, top).transformed(to_frame))
        return regions

    def _things(self) -> Image:
        """Where something lies on the table, which a shadow or an error in the bare picture does not."""
        if self._shade is None:
            self._shade = shadows(self._now, self._bare, self._settled) | ghosts(self._now, self._bare, ~self._foreign)
        return self._foreign & ~self._shade

    def place(self, patch: RotatedRect, later: Sequence[RotatedRect], cards: Iterable[RotatedRect]) -> Place:
        """`later` are those of the `cards` that were laid after this one."""
        if not later and not self._unsettled.any():
            return Place(1, 0)
        whole = self._mask([patch], 0.92)
        own = whole & ~self._mask(later, 1.08) if later else whole
        uncovered, changed = share(own, whole), share(self._unsettled, own)
        # Where the card has the table's own colour, its place looks bare whether it lies there or not.
        telling = own & differences(self._settled, self._bare, _CHANGE) if changed > 0.1 else None
        if telling is None or share(telling, whole) < 0.05:
            return Place(uncovered, changed)
        exactly = share(~self._foreign & differences(self._now, self._settled, _CHANGE), telling)
        table = share(~self._things() & self._unsettled, telling)
        # An arm of the table's colour can pass for a shadow, but not at its edges.
        return Place(uncovered, changed, table, exactly > 0.6 or (table > 0.8 and not self.is_touched(patch, cards)))

    def novelty(self, patch: RotatedRect) -> float:
        """The share of a place that looks neither as the bare table nor as the known cards did."""
        return share(self._unsettled, self._mask([patch], 0.92)) if self._unsettled.any() else 0

    def has_changed_beside(self, patch: RotatedRect, box: Box) -> bool:
        beside = self._unsettled & self._mask([upright(box)]) & ~self._mask([patch], 1.2)
        return cv2.countNonZero(beside) > UNDISTURBED * cv2.countNonZero(self._mask([patch]))

    def foreign_share(self, patch: RotatedRect, others: Iterable[RotatedRect], *, plainly: bool) -> float | None:
        """How much of what shows of a place, beside the `others`, differs from the bare table. A tile does not.

        None if too little shows to tell. With `plainly`, what may be only a shadow does not count.
        """
        whole = self._mask([patch], 0.92)
        own = whole & ~self._mask(others, 1.15)
        if share(own, whole) < 0.05:
            return None
        foreign = differences(self._now, self._bare, _CHANGE, loosely=self.is_shaken)
        return share(foreign & (self._things() if plainly else ~ghosts(self._now, self._bare, ~self._foreign)), own)

    def card_shapes(self, box: Box) -> Iterator[RotatedRect]:
        """The changes within the box that are rectangles of a card's proportions."""
        window = self._mask([upright(box)])
        changed = differences(self._now, self._settled, _CHANGE - 4) & window
        solid = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            (x, y), (across, down), degrees = cv2.minAreaRect(outline)
            width, height = sorted((across, down))
            if width < 12 or not 1.25 < height / width < 1.62 or cv2.contourArea(outline) < 0.72 * width * height:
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
        resting = self._unsettled & ~self._mask(cards, 1.2) & ~grown(self._restless(0.2), 3)
        return cv2.countNonZero(resting & self._things()) / self._shrink[0, 0] ** 2 if resting.any() else 0

    def _restless(self, seconds: float) -> Image:
        return (self._moved_at > self._time - seconds).astype(np.uint8) * 255

    def is_touched(self, patch: RotatedRect, cards: Iterable[RotatedRect]) -> bool:
        """Whether something other than the `cards` has come up to its edge. A hand is larger than any card."""
        ring = self._mask([patch], 1.6) & ~self._mask([patch, *cards], 1.15)
        solid = cv2.morphologyEx(self._things() & self._unsettled, cv2.MORPH_OPEN, None)
        return bool(cv2.countNonZero(ring & solid) > _TOUCHING * patch.width * patch.height * self._shrink[0, 0] ** 2)

    def still_for(self, patch: RotatedRect) -> float:
        """Seconds since more than a few of its pixels moved."""
        times = np.sort(self._moved_at[self._mask([patch]) > 0])
        return self._time - float(times[len(times) * 24 // 25]) if len(times) else np.inf

    def remember(self, patch: RotatedRect) -> None:
        """A card lies there, and this is how it looks."""
        mask = self._mask([patch], 1.12)
        cv2.copyTo(self._now, mask, self._settled)
        self._unsettled = self._unsettled & ~mask

    def forget(self, patch: RotatedRect, cards: Iterable[RotatedRect], *, is_clear: bool) -> None:
        """A card has gone from there, and the other `cards` stay. With `is_clear`, the bare table shows now."""
        mask = self._mask([patch], 1.2) & ~self._mask(cards, 1.12)
        if is_clear:
            cv2.copyTo(self._now, mask, self._bare)
        cv2.copyTo(self._bare, mask, self._settled)

    def guess_beneath(self, patches: Sequence[RotatedRect]) -> None:
        """The table has never been seen under cards that lay there from the start. It is taken to match the rest."""
        mask = self._mask(patches, 1.22)
        if patches and not mask.all():
            self._bare = cv2.inpaint(self._bare, mask, 2, cv2.INPAINT_NS)
            cv2.copyTo(self._bare, mask, self._settled)
            self._unsettled, self._foreign = [differences(self._now, self._bare, _CHANGE)] * 2

    def take_guess_back(self, patch: RotatedRect, cards: Iterable[RotatedRect]) -> None:
        """What passed for a card in the first frame was a pattern on the table."""
        mask = self._mask([patch], 1.3) & ~self._mask(cards, 1.12)
        for picture in (self._bare, self._settled):
            cv2.copyTo(self._first, mask, picture)

    def absorb(self, spared: Iterable[RotatedRect]) -> None:
        """Whatever has lain still for a while outside the `spared` places becomes part of the bare table."""
        if self._time - self._absorbed_at > 0.3 and self.familiar_at == self._time:
            self._absorbed_at = self._time
            mask = ~(grown(self._restless(_PART_OF_THE_TABLE_AFTER), 5) | self._mask(spared, 1.2))
            for picture in (self._bare, self._settled, self._read):
                cv2.copyTo(self._now, mask, picture)
