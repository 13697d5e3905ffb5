"""A picture in, physical cards out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import cv2

from rules.errors import MalformedError
from vision.geometry import Image, Pyramid, RotatedRect
from vision.networks.detector import Detection, Detector
from vision.networks.inspector import Inspector
from vision.networks.labels import MIRRORED_MARK, NOTHING_MARK, Kind
from vision.networks.reader import ClassifiedCrop, Reader
from vision.networks.runtime import SHIPPED_MODELS, VOTE_FILE
from vision.reading import Outline, Reading, SeenCard
from vision.stills.backs import KnownBacks
from vision.stills.crowded import COLUMN, FAN, missed_in
from vision.stills.edges import continued_under, fitted_corners
from vision.stills.glare import hidden_by_glare
from vision.stills.grouping import group
from vision.stills.letters import dutch_by_letters, with_v_settled
from vision.stills.looking import Detectors
from vision.stills.low_camera import may_be_from_low_down, with_stretched_look
from vision.stills.teaching import TaughtDeck
from vision.stills.voting import Vote, doubted_if_small


class Recogniser:
    def __init__(self, models: Path = SHIPPED_MODELS, *, dutch: bool = False, taught: Path | None = None) -> None:
        self.detectors = Detectors(Detector(models / "finder.onnx"), Detector(models / "outliner.onnx"))
        self.reader = Reader(models / "reader.onnx")
        self.vote = Vote.load(models / VOTE_FILE)
        self.inspector = Inspector(models / "inspector.onnx") if self.vote.review else None
        self.dutch, self.taught = dutch, TaughtDeck.load(self.reader, taught)
        self.backs, self._models = KnownBacks(), models

    @cached_property
    def _pack_detectors(self) -> Detectors:
        if not (weights := self._models / "pack_outliner.onnx").exists():
            raise MalformedError(f"Other packs than the French need {weights}. Copy it from {SHIPPED_MODELS}.")
        return replace(self.detectors, outliner=Detector(weights))

    def learn_back(self, back: SeenCard) -> None:
        """This was seen to be turned over, so it was truly a back. What looks like it is one too."""
        self.backs = self.backs.with_another(back)

    def read(self, picture: Image, *, card_width: float | None = None, skip: Sequence[RotatedRect] = ()) -> Reading:
        """Read a BGR picture. One that is mirrored, or taken from low down, is noticed and read too.

        It is quicker given the `card_width` in pixels. Indices that lie at the places in `skip` are left out.
        With no `card_width` it is taken for the whole table, and glare that could hide a card is a question.
        """
        reading = self._either_way(Pyramid(picture), card_width, skip)
        reading = replace(reading, cards=tuple(map(doubted_if_small, reading.cards)))
        if card_width:
            return reading
        return replace(reading, cards=(*reading.cards, *hidden_by_glare(picture, reading.cards)))

    def read_held(self, frame: Image, is_held: Callable[[RotatedRect], bool]) -> Reading:
        """A frame of cards that are held up. Only a reader that could take the room for cards needs `is_held`."""
        return self.read(frame)

    def _decide(self, crops: list[ClassifiedCrop], picture: Pyramid, card_width: float | None = None) -> Reading:
        inspect = partial(self.inspector.inspect, picture) if self.inspector else None
        return self.vote.decide(group(crops), (picture.width, picture.height), card_width, self.backs, inspect)

    def _either_way(self, picture: Pyramid, card_width: float | None, skip: Sequence[RotatedRect]) -> Reading:
        crops, flip = self.classified(picture, card_width, skip), partial(_flipped, width=picture.width)
        if (share := _mirrored_share(crops)) > 0.2:
            mirror = Pyramid(cv2.flip(picture.picture, 1))
            flipped = self.classified(mirror, card_width, list(map(flip, skip)))
            if _mirrored_share(flipped) < 0.5 * share and _letters_read(flipped) > _letters_read(crops):
                reading = self._decide(flipped, mirror, card_width).moved(flip)
                return replace(reading, cards=reading.cards[::-1], mirrored=True)
        reading = self._decide(crops, picture, card_width)
        if skip or not may_be_from_low_down(crops, reading):
            return reading
        return with_stretched_look(picture, reading, lambda tall: self._decide(self.classified(tall, card_width), tall))

    def outlines(self, picture: Image, card_width: float | None = None) -> list[Outline]:
        """Each whole card of any pack, best first. It is quicker given the `card_width` in pixels."""
        pyramid = Pyramid(picture)
        found = self._pack_detectors.outlines(pyramid, card_width)
        outlines: list[Outline] = []
        for each in found:
            covered = any(other.patch.overlaps(each.patch.scaled(1.1)) for other in outlines)
            patch = continued_under(each.patch, found[0].patch) if covered else each.patch
            outlines.append(Outline(patch, fitted_corners(pyramid, patch), each.score, each.back_share))
        return outlines

    def classified(
        self, pyramid: Pyramid, card_width: float | None = None, skip: Sequence[RotatedRect] = ()
    ) -> list[ClassifiedCrop]:
        def is_wanted(found: Detection) -> bool:
            return found.kind != Kind.INDEX or not any(index.is_about(found.patch) for index in skip)

        crops = self.reader.read(pyramid, list(filter(is_wanted, self.detectors.look(pyramid, card_width))))
        for layout in (COLUMN, FAN):
            if missed := [each for each in missed_in(layout, self.reader, pyramid, crops) if is_wanted(each.detection)]:
                # Whatever else was found at their places was illegible, and would only be a second, doubtful card.
                crops = [crop for crop in crops if not any(_is_index_on(crop, each) for each in missed)] + missed
        if not card_width and not any(_is_convincing(crop, pyramid) for crop in crops):
            guesses = self.reader.read(pyramid, self.detectors.lone_index(pyramid))
            crops += sorted((each for each in guesses if each.is_legible), key=lambda each: each.cards.max())[-1:]
        dutch = self.dutch or dutch_by_letters(crops)
        return with_v_settled(self.taught.apply(crops), self.taught.dutch_by_lessons(crops) if dutch is None else dutch)


def _is_index_on(crop: ClassifiedCrop, other: ClassifiedCrop) -> bool:
    found = crop.detection
    return found.kind == Kind.INDEX and not crop.is_legible and found.patch.contains(other.detection.patch.centre, 1.2)


def _is_convincing(crop: ClassifiedCrop, picture: Pyramid) -> bool:
    """An outline that fills the picture may be of one index, from close up."""
    found = crop.detection
    fills_it = found.kind != Kind.INDEX and found.patch.height > 0.7 * min(picture.width, picture.height)
    return found.score > 0.5 and crop.marks[NOTHING_MARK] < 0.1 and not fills_it


def _letters_read(crops: list[ClassifiedCrop]) -> float:
    return sum(crop.lettered for crop in crops if crop.detection.kind == Kind.INDEX)


def _mirrored_share(crops: list[ClassifiedCrop]) -> float:
    mirrored = sum(crop.marks[MIRRORED_MARK] for crop in crops if crop.detection.kind == Kind.INDEX)
    # One doubtful index among few is no sign.
    return float(mirrored / (mirrored + max(2, _letters_read(crops))))


def _flipped(patch: RotatedRect, width: int) -> RotatedRect:
    return replace(patch, x=width - 1 - patch.x, angle=math.pi - patch.angle)
