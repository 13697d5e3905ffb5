"""Runs the reader: what each index and each whole card shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rules.cards import Rank
from vision.finder import Find
from vision.geometry import Floats, Image, Patch, card_window, cut, index_window, normalise_crops
from vision.labels import LETTERS, MARKS, NOTHING_MARK, Kind, rank_of_letter
from vision.runtime import open_session

_BATCH = 64
_NO_SECOND_LOOK = 0.85
_LETTER_TO_RANK = {
    dutch: np.array([[rank_of_letter(letter, dutch) == rank for rank in Rank] for letter in LETTERS], np.float32)
    for dutch in (False, True)
}


@dataclass(frozen=True)
class Clue:
    """One find, and the reader's probabilities for it."""

    find: Find
    crop: Image
    marks: Floats
    ranks: Floats
    """Like `suits`, these sum to 1: they assume that the crop shows an ordinary card."""
    suits: Floats
    features: Floats
    kinds: Floats | None = None
    """The inspector's probability for each of KINDS, if it looked."""

    @property
    def may_be_a_card(self) -> bool:
        return self.find.kind != Kind.INDEX and bool(self.marks[NOTHING_MARK] < 0.9 or self.find.score > 0.45)

    @property
    def lettered(self) -> float:
        return float(self.marks[: len(LETTERS)].sum())

    @property
    def cards(self) -> Floats:
        """A probability for each card of the standard deck, in its order."""
        return np.outer(self.suits, self.ranks).ravel()


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _is_doubtful(scores: Floats) -> Floats:
    marks, suits = softmax(scores[:, : len(MARKS)]), softmax(scores[:, len(MARKS) :])
    has_suit = marks.argmax(axis=1) < len(LETTERS)
    return marks.max(axis=1) * np.where(has_suit, suits.max(axis=1), 1) < _NO_SECOND_LOOK


def _other_views(window: Patch, kind: Kind) -> tuple[Patch, Patch]:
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

    def read(self, picture: Image, finds: Sequence[Find], dutch: bool = False) -> list[Clue]:
        if not finds:
            return []
        windows = [(index_window if find.kind == Kind.INDEX else card_window)(find.patch) for find in finds]
        crops = [cut(picture, window) for window in windows]
        scores, features = self.run(crops)
        if doubtful := np.flatnonzero(_is_doubtful(scores)).tolist():
            views = [cut(picture, view) for n in doubtful for view in _other_views(windows[n], finds[n].kind)]
            scores[doubtful] = (scores[doubtful] + self.run(views)[0].reshape(len(doubtful), 2, -1).sum(axis=1)) / 3
        marks, suits = softmax(scores[:, : len(MARKS)]), softmax(scores[:, len(MARKS) :])
        ranks = softmax(scores[:, : len(LETTERS)]) @ _LETTER_TO_RANK[dutch]
        return [Clue(*row) for row in zip(finds, crops, marks, ranks, suits, features, strict=True)]
