"""Runs the reader: what each index and each whole card shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from rules.cards import Rank
from vision.geometry import Floats, Image, Pyramid, RotatedRect, card_window, index_window, normalise_crops
from vision.networks.detector import Detection
from vision.networks.labels import JOKER_MARK, LETTERS, MARKS, Kind, rank_of_letter
from vision.networks.runtime import open_session

_BATCH = 64
_NO_SECOND_LOOK = 0.85
QUEENS_SHARE_OF_V = 0.4
"""Until the deck's language is known. French decks are the commoner, so the jack is the first guess."""
_LETTER_TO_RANK = sum(
    share * np.array([[rank_of_letter(letter, dutch) == rank for rank in Rank] for letter in LETTERS], np.float32)
    for dutch, share in ((False, 1 - QUEENS_SHARE_OF_V), (True, QUEENS_SHARE_OF_V))
)


@dataclass(frozen=True)
class ClassifiedCrop:
    """One detection, what the reader was shown of it, and the reader's probabilities."""

    detection: Detection
    pixels: Image
    marks: Floats
    ranks: Floats
    """Like `suits`, these sum to 1: they assume that the crop shows an ordinary card."""
    suits: Floats
    features: Floats
    surroundings: Image | None = None
    """For a whole card, a thumbnail of 12×16 pixels, of which the middle 8×11 or so are the card."""
    taught: bool = False
    """A lesson outweighed the reader."""

    @cached_property
    def lettered(self) -> float:
        return float(self.marks[: len(LETTERS)].sum())

    @cached_property
    def named(self) -> float:
        """The probability that it shows a rank or a joker's mark."""
        return self.lettered + float(self.marks[JOKER_MARK])

    @cached_property
    def roots(self) -> Floats:
        """The square roots of its probabilities for each card and the joker, by which two crops are compared."""
        return np.sqrt(np.concatenate([self.cards * self.lettered, self.marks[JOKER_MARK, None]]) / (self.named + 1e-9))

    @cached_property
    def is_legible(self) -> bool:
        """Whether it was read as one card, with little doubt."""
        return bool(self.lettered * self.suits.max() > 0.9 and self.marks.max() > 0.8)

    @property
    def is_clear(self) -> bool:
        """Whether the detector had little doubt either."""
        return self.detection.score > 0.4 and self.is_legible

    @property
    def cards(self) -> Floats:
        """A probability for each card of the standard deck, in its order."""
        return (self.suits[:, None] * self.ranks).ravel()


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def certainty(scores: Floats) -> Floats:
    """For each crop, the probability of its likeliest reading."""
    marks, suits = softmax(scores[:, : len(MARKS)]), softmax(scores[:, len(MARKS) :])
    has_suit = marks.argmax(axis=1) < len(LETTERS)
    return marks.max(axis=1) * np.where(has_suit, suits.max(axis=1), 1)


def _other_views(window: RotatedRect, kind: Kind) -> tuple[RotatedRect, RotatedRect]:
    turn = 0 if kind == Kind.INDEX else np.pi
    return window.scaled(0.94).turned(turn + 0.04), window.scaled(1.06).turned(turn - 0.04)


class Reader:
    def __init__(self, weights: Path) -> None:
        self._session = open_session(weights)

    def run(self, crops: Sequence[Image]) -> tuple[Floats, Floats]:
        """Each crop's scores and features."""
        batches = [
            self._session.run(None, {"pictures": normalise_crops(np.stack(crops[start : start + _BATCH]))})
            for start in range(0, len(crops), _BATCH)
        ]
        scores, features = (np.concatenate(part) for part in zip(*batches, strict=True))
        return scores, features

    def read(self, picture: Pyramid, detections: Sequence[Detection], look_again: bool = True) -> list[ClassifiedCrop]:
        if not detections:
            return []
        windows = [(index_window if each.kind == Kind.INDEX else card_window)(each.patch) for each in detections]
        crops = [picture.cut(window) for window in windows]
        scores, features = self.run(crops)
        if look_again and (doubtful := np.flatnonzero(certainty(scores) < _NO_SECOND_LOOK).tolist()):
            views = [picture.cut(view) for n in doubtful for view in _other_views(windows[n], detections[n].kind)]
            scores[doubtful] = (scores[doubtful] + self.run(views)[0].reshape(len(doubtful), 2, -1).sum(axis=1)) / 3
        marks, suits = softmax(scores[:, : len(MARKS)]), softmax(scores[:, len(MARKS) :])
        ranks = softmax(scores[:, : len(LETTERS)]) @ _LETTER_TO_RANK
        around = [
            None if each.kind == Kind.INDEX else picture.cut(each.patch.scaled(1.5), (12, 16)) for each in detections
        ]
        return [
            ClassifiedCrop(*row) for row in zip(detections, crops, marks, ranks, suits, features, around, strict=True)
        ]
