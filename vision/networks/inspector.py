"""Runs the inspector: a closer look at an outline that is in doubt, together with what lies around it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.geometry import Floats, Image, Pyramid, RotatedRect
from vision.networks.reader import softmax
from vision.networks.runtime import open_session

FINDINGS = ("nothing", "astray", "face", "joker", "foreign", "back")
"""An outline is astray if it lies on cards, and fits none of them. A foreign face is of another pack."""
PRETRAINED = "mobilenetv4_conv_small.e2400_r224_in1k"
"""The network that it was trained on from, by its name in timm."""
VIEW_SIZE = (80, 112)
_MARGIN = 1.45


def view_of(picture: Pyramid, patch: RotatedRect) -> Image:
    return picture.cut(patch.scaled(_MARGIN), VIEW_SIZE)


def as_input(views: Sequence[Image]) -> Floats:
    """About what the pretrained network takes: RGB, from -2 to 2."""
    return (np.stack(views)[..., ::-1].transpose(0, 3, 1, 2).astype(np.float32) - 114) / 58


class Inspector:
    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights)

    def inspect(self, picture: Pyramid, patches: Sequence[RotatedRect]) -> Floats:
        """For each patch, a probability for each of FINDINGS. Each is seen both ways up, which evens out whims."""
        views = as_input([view_of(picture, patch) for patch in patches])
        scores = self._session.run(None, {"pictures": np.concatenate([views, views[..., ::-1, ::-1]])})[0]
        return softmax(scores.reshape(2, len(views), -1).mean(axis=0))
