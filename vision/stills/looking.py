"""Chooses where and at what size the finder and the outliner look at a picture, and merges what they found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import median

import cv2

from vision.geometry import Pyramid, bounds, upright
from vision.networks.detector import (
    OUTLINER_CARD_WIDTH,
    Detection,
    Detector,
    distinct,
    fanned,
    same_thing,
    stretch_contrast,
)
from vision.networks.labels import Kind

_OVERVIEW_PIXELS = 448 * 252
_OTHER_OVERVIEW_SIDES = (160, 1280)
"""Tried when the overview shows no card: for a close-up, and for cards far away."""
_LONE_INDEX_SIDES = (64, 96, 160)
_LARGEST_SIDE, _LARGEST_OUTLINER_SIDE = 1440, 1024
_WIDTHS_TO_A_SIDE = (2, 4, 8, 15)
"""The sizes at which the outliner seeks cards, when nothing else tells their size. Each look spans a factor of two."""
_WIDTH_FOR_INDICES = 80
"""The card width at which the finder looks for indices. Raising it finds smaller ones, and costs its square in time."""
_INDICES_TO_A_WIDTH = 3.2
_FANNED_INDEX_HEIGHT = 44
_CLEAR = 0.55
"""A detection with this score gives the cards' size."""


@dataclass(frozen=True)
class Detectors:
    finder: Detector
    outliner: Detector

    def look(self, picture: Pyramid, card_width: float | None = None) -> list[Detection]:
        """With no `card_width`, an overview finds the cards' size first."""
        if card_width:
            outlines = self._with_second_opinion(picture, self._outline(picture, card_width))
            outlines = [each for each in outlines if each.score > 0.2]
            found = self._around(picture, outlines, min(2, _WIDTH_FOR_INDICES / card_width), card_width)
            return _merged(self._with_fans_enlarged(picture, found), outlines)
        zoom, found = self._overview(picture)
        clear = [each for each in found if each.score > _CLEAR]
        outlines = self._with_second_opinion(picture, self._outlines(picture, found))
        clear += [each for each in outlines if each.score > _CLEAR]
        if clear:
            widths = sorted(_width_for_indices(each) for each in clear)
            limit = min(_LARGEST_SIDE / max(picture.width, picture.height), max(2, 1.5 * zoom))
            closer = min(limit, _WIDTH_FOR_INDICES / widths[round(0.3 * (len(widths) - 1))])
            if not 0.6 < closer / zoom < 1.15:
                # An index that was tiny in the overview is placed too roughly to be read.
                rough = [each for each in found if each.kind == Kind.INDEX and each.patch.height * zoom < 18]
                found = [each for each in found if each not in rough] + self._around(
                    picture, [each for each in found + outlines if each.score > 0.3], closer, median(widths)
                )
        return _merged(self._with_fans_enlarged(picture, found), outlines)

    def outlines(self, picture: Pyramid, card_width: float | None = None) -> list[Detection]:
        """Whole cards alone. With no `card_width`, each size is tried, and the clearest outlines say which is right."""
        if card_width:
            return self._outline(picture, card_width)
        side = max(picture.width, picture.height)
        looks = [
            [each for each in self._outline(picture, side / count) if 0.6 < each.patch.width * count / side < 1.6]
            for count in _WIDTHS_TO_A_SIDE
        ]
        if not (best := max(looks, key=lambda look: sum(each.score**4 for each in look[:3]))):
            return []
        width = median(each.patch.width for each in best if each.score > 0.8 * best[0].score)
        # Packs of two sizes may share a table, so what is clear at another size stays.
        clear = [each for look in looks for each in look if each.score > _CLEAR]
        return distinct([*self._outline(picture, width), *best, *clear])

    def _find(self, picture: Pyramid, zoom: float) -> list[Detection]:
        return self.finder.detect(picture.at(picture.size_at(zoom)), (picture.width, picture.height))

    def _outline(self, picture: Pyramid, card_width: float, *, turned: bool = False) -> list[Detection]:
        zoom = min(OUTLINER_CARD_WIDTH / card_width, _LARGEST_OUTLINER_SIDE / max(picture.width, picture.height))
        small = stretch_contrast(picture.at(picture.size_at(zoom)))
        return self.outliner.detect(cv2.flip(small, -1) if turned else small, (picture.width, picture.height))

    def _overview(self, picture: Pyramid) -> tuple[float, list[Detection]]:
        looks: list[tuple[float, list[Detection]]] = []
        others = (min(2, side / max(picture.width, picture.height)) for side in _OTHER_OVERVIEW_SIDES)
        for zoom in (math.sqrt(_OVERVIEW_PIXELS / (picture.width * picture.height)), *others):
            looks.append((zoom, self._find(picture, zoom)))
            if any(each.score > _CLEAR for each in looks[-1][1]):
                return looks[-1]
        return looks[0]

    def lone_index(self, picture: Pyramid) -> list[Detection]:
        """The finder is seldom sure of an index that fills the picture, nor of its angle. These are its guesses."""
        looks = [self._find(picture, side / max(picture.width, picture.height)) for side in _LONE_INDEX_SIDES]
        large = 0.2 * min(picture.width, picture.height)
        guesses = [[each for each in look if each.kind == Kind.INDEX and each.patch.height > large] for look in looks]
        return [
            replace(each, patch=each.patch.turned(turn).scaled(size))
            for look in guesses
            for each in look[:1]
            for turn, size in ((0, 1), (-0.35, 1), (0.35, 1), (0, 1.25))
        ]

    def _outlines(self, picture: Pyramid, found: Sequence[Detection]) -> list[Detection]:
        if faces := [each.patch.width for each in found if each.kind == Kind.FACE and each.score > 0.68]:
            return self._outline(picture, median(faces))
        # With no face as a yardstick, a webcam's usual size competes with the sizes that the finder suggests.
        widths = [max(picture.width, picture.height) / 12]
        for width in map(_card_width, sorted(found[:3], key=lambda each: each.kind == Kind.INDEX)):
            if all(abs(math.log(width / other)) > 0.3 for other in widths):
                widths.append(width)
        looks = [(width, self._outline(picture, width)) for width in widths]
        width, best = max(looks, key=lambda look: sum(each.score**4 for each in look[1][:3]))
        if best and abs(math.log(best[0].patch.width / width)) > 0.2:
            return self._outline(picture, best[0].patch.width)
        return best

    def _with_second_opinion(self, picture: Pyramid, outlines: list[Detection]) -> list[Detection]:
        """A back has only its outline to go by, so it is looked at again: larger, and upside down."""
        backs = [each for each in outlines if each.back_share > 0.2 and each.score > 0.25]
        if not backs:
            return outlines
        width = median(map(_card_width, backs[:3]))
        part, box = picture.part(bounds([each.patch for each in backs], 0.7 * width, picture.picture))
        left, top, right, bottom = box
        if min(right - left, bottom - top) < 8:
            return outlines
        second = [
            replace(
                each,
                patch=(patch := replace(each.patch, x=right - 1 - each.patch.x, y=bottom - 1 - each.patch.y)),
                card_centre=(patch.x, patch.y),
            )
            for each in self._outline(part, 0.84 * width, turned=True)
        ]
        seen_twice = upright(box)

        def agreed(each: Detection, others: Sequence[Detection]) -> Detection:
            if not all(map(seen_twice.contains, each.patch.scaled(0.7).corners())):
                return each if others is second else replace(each, score=0)
            other = max((other.score for other in others if same_thing(each, other)), default=0)
            return replace(each, score=0.55 * each.score + 0.45 * other)

        both = [agreed(each, second) for each in outlines] + [agreed(each, outlines) for each in second]
        return distinct(each for each in both if each.score > 0.13)

    def _with_fans_enlarged(self, picture: Pyramid, found: list[Detection]) -> list[Detection]:
        """In a tight fan the finder takes two indices for one, unless it sees them larger."""
        indices = [each for each in found if each.kind == Kind.INDEX and each.score > 0.3]
        fan = list(compress(indices, fanned(indices, indices)))
        if not fan:
            return found
        height = median(each.patch.height for each in fan)

        def is_near(index: Detection, others: Sequence[Detection], heights: float) -> bool:
            return index.kind == Kind.INDEX and any(index.patch.distance(o.patch) < heights * height for o in others)

        enlarged = self._around(picture, fan, _FANNED_INDEX_HEIGHT / height, 4 * height)
        enlarged = [each for each in enlarged if is_near(each, fan, 1.2)]
        return enlarged + [each for each in found if not is_near(each, enlarged, 0.35)]

    def _around(self, picture: Pyramid, seen: Sequence[Detection], zoom: float, width: float) -> list[Detection]:
        """The finder's look at just the part of the picture that has cards."""
        if not seen:
            return []
        part, (left, top, _, _) = picture.part(bounds([each.patch for each in seen], 0.35 * width, picture.picture))
        return [each.shifted(left, top) for each in self._find(part, zoom)] if part.picture.size else []


def _card_width(detection: Detection) -> float:
    patch = detection.patch
    if detection.kind != Kind.INDEX:
        # Overlapping backs are often outlined as one that is too wide, or too long.
        return min(patch.width, patch.height / 1.45)
    return max(1.4 * math.dist(detection.card_centre, (patch.x, patch.y)), 1.1 * patch.height)


def _width_for_indices(detection: Detection) -> float:
    """The width of an ordinary card with such an index."""
    return detection.patch.height * _INDICES_TO_A_WIDTH if detection.kind == Kind.INDEX else detection.patch.width


def _merged(found: Sequence[Detection], outlines: Sequence[Detection]) -> list[Detection]:
    """The indices, and each whole card with the word of both networks on it."""
    wholes = [each for each in found if each.kind != Kind.INDEX]
    merged = []
    for outline in outlines:
        alike = [each.score for each in wholes if same_thing(each, outline)]
        merged.append(replace(outline, by_finder=max(alike, default=0), by_outliner=outline.score))
    # The outliner knows one size only, so a card that is much nearer or further is the finder's alone.
    merged += [replace(each, score=0.7 * each.score, by_finder=each.score) for each in wholes if each.score > 0.4]
    return distinct(each for each in found if each.kind == Kind.INDEX) + distinct(merged)
