"""A deck that the group has taught. Its crops are recognised by their likeness in the reader's features."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rules.cards import BY_CODE
from vision.geometry import CROP_SIZE, Floats, Image, Patch, cut
from vision.labels import BACK_MARK, JOKER_MARK, MARKS, NOTHING_MARK, SUITS, Kind
from vision.reader import Clue, Reader
from vision.reading import Crop

FORMAT = 1
MOST_PER_CARD = 15
_ALIKE = 0.8
_SHARPNESS = 40
_OTHER_MARKS = {"JOKER": JOKER_MARK, "back": BACK_MARK, "none": NOTHING_MARK}


class TeachingError(Exception):
    """The file of a taught deck cannot be read."""


@dataclass(frozen=True)
class TaughtDeck:
    """Crops are what is stored, so that lessons outlive a change of models.

    A label is a card's code, "back", or "none" for something that is no card.
    """

    reader: Reader
    examples: tuple[tuple[Crop, str], ...] = ()
    features: Floats | None = None
    """For each example, a row for each of its views."""

    @classmethod
    def load(cls, reader: Reader, path: Path | None) -> "TaughtDeck":
        if not path or not path.exists():
            return cls(reader)
        try:
            with np.load(path) as stored:
                if stored["format"] > FORMAT:
                    raise TeachingError(f"{path} is from a newer release of Upcard. Update Upcard to use it.")
                crops = map(Crop, stored["whole_card"].tolist(), stored["pixels"])
                return cls(reader).with_examples(list(zip(crops, stored["labels"].tolist(), strict=True)))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise TeachingError(f"{path} is damaged ({error}). Move it away, and teach the deck again.") from error

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(
            file,
            format=FORMAT,
            pixels=np.array([crop.pixels for crop, _ in self.examples], np.uint8),
            whole_card=np.array([crop.whole_card for crop, _ in self.examples], bool),
            labels=np.array([label for _, label in self.examples], str),
        )
        return file.getvalue()

    @property
    def labels(self) -> set[str]:
        return {label for _, label in self.examples}

    def emptied(self) -> "TaughtDeck":
        return TaughtDeck(self.reader)

    def with_examples(self, new: Sequence[tuple[Crop, str]]) -> "TaughtDeck":
        if not new:
            return self
        features = _unit(self.reader.run([view for crop, _ in new for view in _views(crop)])[1])
        features = features.reshape(len(new), -1, features.shape[-1])
        examples = [*self.examples, *new]
        if self.features is not None:
            features = np.concatenate([self.features, features])
        kept: list[int] = []
        for number in reversed(range(len(examples))):
            crop, label = examples[number]
            # A crop that is taught again keeps only its newest label.
            again = any(examples[other][0] is crop for other in kept)
            if not again and sum(examples[other][1] == label for other in kept) < MOST_PER_CARD:
                kept.insert(0, number)
        return TaughtDeck(self.reader, tuple(examples[number] for number in kept), features[kept])

    def apply(self, clues: list[Clue]) -> list[Clue]:
        if self.features is None or not clues:
            return clues
        likeness = (self.features @ _unit(np.stack([clue.features for clue in clues])).T).max(axis=1).T
        whole = np.array([crop.whole_card for crop, _ in self.examples])
        return [
            self._informed(clue, np.where(whole == (clue.find.kind != Kind.INDEX), row, 0))
            for clue, row in zip(clues, likeness, strict=True)
        ]

    def _informed(self, clue: Clue, likeness: Floats) -> Clue:
        """Each taught label gets a share by its best likeness. The reader's own word keeps the share of _ALIKE."""
        best: dict[str, float] = {}
        for number in np.flatnonzero(likeness > _ALIKE - 0.1):
            label = self.examples[number][1]
            best[label] = max(best.get(label, 0), float(likeness[number]))
        marks, ranks, suits = clue.marks.copy(), clue.ranks * clue.lettered, clue.suits * clue.lettered
        for label, alike in best.items():
            weight = np.exp(_SHARPNESS * (alike - _ALIKE))
            if label in _OTHER_MARKS:
                marks[_OTHER_MARKS[label] if clue.find.kind != Kind.INDEX else NOTHING_MARK] += weight
            elif (card := BY_CODE[label]).rank and card.suit:
                marks[MARKS.index(card.rank.code)] += weight
                ranks[card.rank - 1] += weight
                suits[SUITS.index(card.suit)] += weight
        if not best or not ranks.sum():
            return clue
        return replace(clue, marks=marks / marks.sum(), ranks=ranks / ranks.sum(), suits=suits / suits.sum())


def _unit(features: Floats) -> Floats:
    return features / (np.linalg.norm(features, axis=-1, keepdims=True) + 1e-6)


def _views(crop: Crop) -> list[Image]:
    """The crop as the finder might cut it another time."""
    width, height = CROP_SIZE
    window = Patch((width - 1) / 2, (height - 1) / 2, width, height, np.pi / 2)
    third = window.turned(np.pi) if crop.whole_card else window.scaled(1.1)
    return [crop.pixels, cut(crop.pixels, window.scaled(0.92)), cut(crop.pixels, third)]
