"""A picture in, physical cards out."""

import math
from dataclasses import replace
from pathlib import Path

import cv2

from vision.finder import Finder
from vision.geometry import Image, Patch
from vision.grouping import Group, group
from vision.inspector import Inspector
from vision.labels import MIRRORED_MARK, Kind
from vision.looking import look
from vision.outliner import Outliner
from vision.reader import Clue, Reader
from vision.reading import Reading
from vision.runtime import SHIPPED_MODELS
from vision.teaching import TaughtDeck
from vision.voting import Voting


class Recogniser:
    def __init__(self, models: Path = SHIPPED_MODELS, *, dutch: bool = False, taught: Path | None = None) -> None:
        self.finder, self.outliner = Finder(models / "finder.onnx"), Outliner(models / "outliner.onnx")
        self.reader, self.inspector = Reader(models / "reader.onnx"), Inspector(models / "inspector.onnx")
        self.voting = Voting.load(models / "voting.json")
        self.dutch, self.taught = dutch, TaughtDeck.load(self.reader, taught)

    def read(self, picture: Image) -> Reading:
        """Read a BGR picture. A mirrored one is noticed and read too."""
        clues = self.clues(picture)
        if (share := _mirrored_share(clues)) > 0.2:
            flipped = self.clues(cv2.flip(picture, 1))
            if _mirrored_share(flipped) < 0.5 * share:
                return _flip(self._decide(picture, flipped))
        return self._decide(picture, clues)

    def clues(self, picture: Image) -> list[Clue]:
        clues = self.reader.read(picture, look(self.finder, self.outliner, picture), self.dutch)
        return self.taught.apply(self.inspector.inspect(picture, clues))

    def _decide(self, picture: Image, clues: list[Clue]) -> Reading:
        cards = self.voting.decide(groups_of(clues), (picture.shape[1], len(picture)))
        return Reading(picture.shape[1], len(picture), tuple(sorted(cards, key=lambda card: card.patch.x)))


def groups_of(clues: list[Clue]) -> list[Group]:
    indices = [clue for clue in clues if clue.find.kind == Kind.INDEX and clue.lettered > 0.3]
    return group(indices, [clue for clue in clues if clue.may_be_a_card])


def _mirrored_share(clues: list[Clue]) -> float:
    indices = [clue for clue in clues if clue.find.kind == Kind.INDEX]
    mirrored = sum(clue.marks[MIRRORED_MARK] for clue in indices)
    # One doubtful index among few is no sign.
    return float(mirrored / (mirrored + max(2, sum(clue.lettered for clue in indices))))


def _flip(reading: Reading) -> Reading:
    def flipped(patch: Patch) -> Patch:
        return replace(patch, x=reading.width - 1 - patch.x, angle=math.pi - patch.angle)

    cards = (
        replace(card, patch=flipped(card.patch), indices=tuple(map(flipped, card.indices)))
        for card in reading.cards[::-1]
    )
    return replace(reading, cards=tuple(cards), mirrored=True)
