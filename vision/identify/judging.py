"""Turns the comparisons of one card into odds. The weights are fitted on drawn scenes, in models/likeness.json."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from vision.geometry import Floats
from vision.identify.calibrating import Spacing
from vision.identify.duels import duels
from vision.identify.gallery import Candidate
from vision.identify.poses import patch_of
from vision.networks.runtime import SHIPPED_MODELS

JUDGE_FILE = SHIPPED_MODELS / "likeness.json"
UNTAUGHT = 0.33
"""The share of cards that were not in the pack, in the scenes that the judge was fitted on."""
_SHARES, _HOW_OFTEN = np.array([[0.04, 0.2, 0.4, 0.6, 0.85], [0.4, 0.1, 0.15, 0.25, 0.1]])
"""Of untaught cards on a table. Many a pack is taught whole, and a card that lies alone comes to UNTAUGHT."""
_CLEAR_LEAD = 1.2
"""A gap that is smaller than every rival's by this much, as a logarithm, might as well have no rival."""


def evidence(candidates: Sequence[Candidate], names: Sequence[object], spacings: Sequence[Spacing]) -> Floats:
    """A row for each candidate: its gaps, its lead over the other faces in each, and what bears on trusting them."""
    gaps = np.array([(*each.comparison.lines, *each.comparison.colours) for each in candidates])
    rows, differ = [], np.array([[other != name for other in names] for name in names])
    for own, candidate, others, spacing in zip(gaps, candidates, differ, spacings, strict=True):
        rivals = gaps[others]
        lead = (rivals.min(axis=0, initial=np.inf) - own).clip(-_CLEAR_LEAD, _CLEAR_LEAD)
        width = np.log(np.clip(patch_of(candidate.pose).width, 30, 130))
        rows.append([*own, *lead, *candidate.comparison.conditions, *spacing, width, not len(rivals)])
    return np.hstack([rows, duels(candidates, differ)])


def strangers_among(untaught: Sequence[float]) -> list[float]:
    """For each card of one table, given its chance of being untaught: the share of such cards, by the others alone."""
    chances = np.array(untaught)[:, None]
    fits = np.log(_SHARES * chances / UNTAUGHT + (1 - _SHARES) * (1 - chances) / (1 - UNTAUGHT))
    others = fits.sum(axis=0) - fits
    beliefs = _HOW_OFTEN * np.exp(others - others.max(axis=1, keepdims=True))
    return list(map(float, beliefs @ _SHARES / beliefs.sum(axis=1)))


class Weights(msgspec.Struct, frozen=True):
    """One small network. The last row of `hidden` is its bias, and `direct` goes past it."""

    hidden: list[list[float]]
    out: list[float]
    direct: list[float]


@dataclass(frozen=True)
class Judge:
    networks: list[tuple[Floats, Floats, Floats]]

    @classmethod
    def load(cls, path: Path = JUDGE_FILE) -> "Judge":
        stored = msgspec.json.decode(path.read_bytes(), type=list[Weights])
        return cls([(np.array(each.hidden), np.array(each.out), np.array(each.direct)) for each in stored])

    def scores(self, rows: Floats) -> Floats:
        """For each row, the log odds that the card is this candidate and not a face that was never taught."""
        rows = np.concatenate([rows, np.ones((*rows.shape[:-1], 1))], axis=-1)
        return np.mean([np.tanh(rows @ hidden) @ out + rows @ direct for hidden, out, direct in self.networks], axis=0)
