"""The inspector's examples: outlines on a drawn table, each with what it truly holds."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from vision.geometry import Floats, RotatedRect
from vision.networks.detector import Detection
from vision.networks.inspector import FINDINGS
from vision.networks.labels import Kind
from vision.scenes.table import TrueCard
from vision.stills.grouping import card_around
from vision.training.samples import SCENE_SIDE, Sample, is_findable

_FITS, _FITS_NOT = 0.22, 0.32
"""Between these misfits an outline could be called either way, and is not taught."""
_NARROWEST = 24


def _misfit(patch: RotatedRect, card: RotatedRect) -> float:
    sizes = abs(math.log(patch.width / card.width)) + abs(math.log(patch.height / card.height))
    return patch.distance(card) / card.width + 0.45 * abs(math.sin(patch.angle - card.angle)) + 0.35 * sizes


def _finding(patch: RotatedRect, truth: Sequence[TrueCard]) -> str | None:
    best = min(truth, key=lambda card: _misfit(patch, card.patch), default=None)
    if best and (misfit := _misfit(patch, best.patch)) < _FITS_NOT:
        if misfit > _FITS or not is_findable(best):
            return None
        return best.mark if best.mark in FINDINGS else "face"
    return "astray" if any(card.patch.contains(patch.centre, 1.15) for card in truth) else "nothing"


def _roughly(card: RotatedRect, error: float, rng: Random) -> RotatedRect:
    x, y, across, down, turn = (rng.gauss(0, error) for _ in range(5))
    moved = card.shifted(x * card.width, y * card.width)
    return RotatedRect(moved.x, moved.y, card.width * math.exp(across), card.height * math.exp(down), card.angle + turn)


def labelled_outlines(
    truth: Sequence[TrueCard], detections: Sequence[Detection], rejects: Sequence[Sample], rng: Random
) -> Floats:
    """Each row has x, y, width, height, angle and a number among FINDINGS."""
    patches = [_roughly(card.patch, rng.choice([0.02, 0.04, 0.04, 0.2]), rng) for card in truth]
    patches += [sample.patch for sample in rejects if sample.whole_card]
    # A doubtful index stands for a card too, whose outline is then a guess.
    patches += [card_around([each]) for each in detections if each.kind == Kind.INDEX and each.score < 0.5][:4]
    patches += [each.patch for each in detections if each.kind != Kind.INDEX][:20]
    rows = [
        (each.x, each.y, each.width, each.height, each.angle, FINDINGS.index(finding))
        for each in patches
        if each.width > _NARROWEST and max(abs(each.centre - SCENE_SIDE / 2)) < SCENE_SIDE / 2 - 0.2 * each.width
        if (finding := _finding(each, truth))
    ]
    return np.array(rows, np.float32).reshape(-1, 6)
