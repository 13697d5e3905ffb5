"""Settles the one ambiguous letter: V is a French jack, and a Dutch queen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rules.cards import Rank
from vision.networks.labels import MARKS, V_MARK, Kind
from vision.networks.reader import QUEENS_SHARE_OF_V, ClassifiedCrop

_DUTCH_ONLY = [MARKS.index(letter) for letter in "HB"]
_FRENCH_ONLY = [MARKS.index(letter) for letter in "RD1"]
"""German decks have a B and a D too, but no V."""
_CLEAR = 0.97


def dutch_by_letters(crops: Sequence[ClassifiedCrop]) -> bool | None:
    """What the other court cards in the picture say, if they say one thing."""
    marks = [crop.marks for crop in crops if crop.detection.kind == Kind.INDEX and crop.detection.score > 0.5]
    dutch, french = (any(each[letters].max() > _CLEAR for each in marks) for letters in (_DUTCH_ONLY, _FRENCH_ONLY))
    return None if dutch == french else dutch


def with_v_settled(crops: list[ClassifiedCrop], dutch: bool | None) -> list[ClassifiedCrop]:
    """With no answer, a V stays as the reader left it: either, and so a question."""
    if dutch is None:
        return crops
    shift = np.zeros(len(Rank), np.float32)
    shift[[Rank.JACK - 1, Rank.QUEEN - 1]] = QUEENS_SHARE_OF_V - dutch, dutch - QUEENS_SHARE_OF_V
    return [
        replace(crop, ranks=(crop.ranks + shift * crop.marks[V_MARK] / (crop.lettered + 1e-9)).clip(0))
        for crop in crops
    ]
