"""Measures how alike a pack's faces are, on small scenes drawn from its own pictures.

Where faces differ in one small mark, a card that was never taught may too, so a match must be close. Where no face is
anything like another, as in tarot, a loose match is proof enough.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Pyramid
from vision.identify.gallery import Candidate, Gallery
from vision.identify.looks import Look
from vision.identify.poses import pose_of

SAMPLE = 16
_CARD, _TABLE = (80, 120), 24


class Spacing(NamedTuple):
    """How well the nearest other face matches a card of the pack, as the gaps of a comparison."""

    lines: float
    closest_lines: float
    worst_patch: float
    shade: float
    faces: float
    """The logarithm of their number. A small pack shows little of what its missing cards are like."""


def impostors(gallery: Gallery, look: Look, own: Sequence[int]) -> list[Candidate]:
    """What a face would be taken for if its `own` looks had not been taught."""
    assert look.pixels is not None
    card = cv2.resize(look.pixels, _CARD, interpolation=cv2.INTER_CUBIC)
    scene = cv2.GaussianBlur(
        cv2.copyMakeBorder(card, *[_TABLE] * 4, cv2.BORDER_CONSTANT, value=(70, 70, 70)), (3, 3), 0
    )
    noisy = (scene * 0.8 + np.random.default_rng(0).normal(0, 2, scene.shape)).clip(0, 255).astype(np.uint8)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * _CARD + _TABLE - 0.5
    return gallery.candidates(Pyramid(noisy), pose_of(corners), without=own)


def spacing_of(gallery: Gallery, names: Sequence[str], looks: Sequence[Look] = (), sample: int = SAMPLE) -> Spacing:
    """`names` go with the gallery's looks. If those have no colours, the scenes are drawn from `looks`."""

    def nearest() -> Iterator[tuple[float, float, float]]:
        for number in np.random.default_rng(0).permutation(len(names))[:sample]:
            own = [other for other, name in enumerate(names) if name == names[number]]
            found = [each.comparison for each in impostors(gallery, (looks or gallery.looks)[number], own)]
            gaps = [(each.lines.whole, each.lines.worst_patch, each.colours.shade) for each in found]
            yield min(gaps, default=(-0.25, 0.1, 0))

    lines, worst_patch, shade = np.array(list(nearest())).T
    figures = np.median(lines), np.quantile(lines, 0.15), np.median(worst_patch), np.median(shade)
    return Spacing._make(map(float, (*figures, np.log(min(len(set(names)), 40)))))
