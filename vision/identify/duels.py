"""Sets faces against one another, by what tells the two apart and by nothing else.

A shadow, a glare or a thumb leaves the same over from both faces, and so drops out, however large it is.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Floats
from vision.identify.gallery import Candidate
from vision.identify.looks import CELLS
from vision.identify.poses import from_pixels

_KINDS = 4
"""Of what a comparison leaves over."""
_NO_DIFFERENCE = 0.15
"""Two faces that differ by under this share of what is left over are the same in that kind, and neither loses."""


def duels(candidates: Sequence[Candidate], rivals: Floats) -> Floats:
    """A row for each candidate, of its worst duel with the `rivals` in its row, for each kind and for all together.

    First where the card lies between the two faces: 1 at the candidate, and -1 at the rival. Then how far apart they
    are, against what the candidate leaves over, as a logarithm.
    """
    products, kinds = _products(candidates), np.array([len(each.comparison.left_over) for each in candidates])
    rivals = rivals & (kinds == kinds[:, None])  # A face with no colours leaves none over, and would always win.
    products = np.concatenate([products, products.sum(axis=0, keepdims=True)])
    own = products.diagonal(axis1=1, axis2=2)[..., None]
    other = own.transpose(0, 2, 1)
    distance, slack = np.maximum(own + other - 2 * products, 0), _NO_DIFFERENCE * own + 1e-6
    sides, apart = (other - own + slack) / (distance + slack), np.log((distance + slack) / (own + 1e-6))
    worst = [sides.min(axis=2, where=rivals, initial=1.5).clip(-1.5), apart.min(axis=2, where=rivals, initial=3)]
    return np.concatenate(worst).T


def _products(candidates: Sequence[Candidate]) -> Floats:
    """For each kind and each two candidates, the product of what they leave over, against the least that any does."""
    products = np.zeros((_KINDS, len(candidates), len(candidates)))
    frames, flags = [each.pose @ from_pixels(CELLS) for each in candidates], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moves = np.linalg.solve(frames, frames[0])
    for kind in range(_KINDS):
        if some := [at for at, each in enumerate(candidates) if kind < len(each.comparison.left_over)]:
            maps = (
                cv2.warpPerspective(candidates[at].comparison.left_over[kind], moves[at], CELLS, flags=flags)
                for at in some
            )
            rows = np.array([each.ravel() for each in maps])
            products[kind][np.ix_(some, some)] = (both := rows @ rows.T) / (both.diagonal().min() + 1e-6)
    return products
