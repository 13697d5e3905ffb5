"""Keeps a question for each white patch that could hide one more card, until the patch is seen to have gone."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vision.geometry import Image, RotatedRect, cut
from vision.motion.surface import Surface
from vision.observing.known import UNDISTURBED
from vision.reading import SeenCard
from vision.stills.glare import hidden_by_glare

_SAME_COLOUR = 30
"""In levels, of 255. Lowering it leaves more questions to a tap when the glare has gone from an unevenly lit table."""


def _has_the_tables_colour(picture: Image, patch: RotatedRect) -> bool:
    there, usual = (np.median(each, axis=(0, 1)) for each in (cut(picture, patch, (8, 12)), picture[::24, ::24]))
    return bool(abs(there - usual).max() < _SAME_COLOUR)


class GlareQuestions:
    def __init__(self, ids: Iterator[int]) -> None:
        self.empty_at = -math.inf
        """Until when the table lay empty and calm."""
        self._new_ids, self._ids, self._open = ids, list[int](), list[SeenCard]()

    def update(self, picture: Image, cards: Sequence[SeenCard], surface: Surface, *, busy: bool) -> dict[int, SeenCard]:
        """Each is asked once while these `cards` lie. The table is `busy` while a card arrives or leaves."""

        def may_hide_one(patch: RotatedRect) -> bool:
            """No card has got to where nothing has moved. A white sleeve that passes is no glare."""
            is_passing = surface.novelty(patch) > 0.5 and surface.is_moving(patch.scaled(2))
            return surface.has_moved_since(patch, self.empty_at) and not is_passing

        def is_unsettled(patch: RotatedRect) -> bool:
            """Neither a card nor the still, bare table has come to show there."""
            if any(card.patch.contains(patch.centre, 1.5) for card in cards):
                return False
            is_disturbed = busy or surface.novelty(patch) > UNDISTURBED or surface.is_stirring(patch)
            return is_disturbed or not _has_the_tables_colour(picture, patch)

        if not cards:
            self._ids, self._open = [], []
            return {}
        # A hand or a sweep hides the glare. If its question went, a verdict would be given without the hidden card.
        kept = [each for each in self._open if is_unsettled(each.patch)]
        found = (each for each in hidden_by_glare(picture, cards) if may_hide_one(each.patch))
        others = [each for each in found if not any(each.patch.overlaps(old.patch.scaled(2)) for old in kept)]
        self._open = sorted(kept + others, key=lambda each: each.patch.x)
        self._ids += [next(self._new_ids) for _ in self._open[len(self._ids) :]]
        return dict(zip(self._ids, self._open, strict=False))
