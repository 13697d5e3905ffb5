"""A deck that the group has taught. Its crops are recognised by their likeness in the reader's features."""

import io
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rules.cards import BY_CODE
from vision.geometry import CROP_SIZE, Floats, Image, RotatedRect, cut
from vision.networks.labels import BACK_MARK, JOKER_MARK, MARKS, NOTHING_MARK, SUITS, V_MARK, Kind
from vision.networks.reader import ClassifiedCrop, Reader, softmax
from vision.reading import Crop

FORMAT = 1
MOST_PER_CARD = 15
_ALIKE = 0.925
_SHARPNESS = 75
_SAME_PICTURE, _PICTURE_SAY, _MOST_FROM_THE_PICTURE = 0.95, 2, 0.04
_FAMILIAR_INDEX = 0.85
_ANOTHER_PICTURE = 0.9
_MOST_WHEN_NOT_FIRM = 1.5
_OTHER_MARKS = {"JOKER": JOKER_MARK, "back": BACK_MARK, "none": NOTHING_MARK}


class TeachingError(Exception):
    """The file of a taught deck cannot be read."""


@dataclass(frozen=True)
class Example:
    crop: Crop
    label: str
    """A card's code, "back", or "none" for something that is no card."""
    firm: bool = True
    """One that is not firm can only raise a doubt, so that a slip of the finger never makes a sure misreading."""
    lesson: int = 0
    """Examples that were taught together share this number. `with_examples` gives it to those that have none."""


@dataclass(frozen=True)
class TaughtDeck:
    """Crops are what is stored, so that lessons outlive a change of models."""

    reader: Reader
    examples: tuple[Example, ...] = ()
    features: Floats | None = None
    """For each example, a row for each of its views."""
    readings: Floats | None = None
    """What the reader itself makes of each example: the roots of its probabilities, for marks and then suits."""

    @classmethod
    def load(cls, reader: Reader, path: Path | None) -> "TaughtDeck":
        if not path or not path.exists():
            return cls(reader)
        try:
            examples = _stored_examples(path)
        except TeachingError:
            raise
        except Exception as error:  # Damage surfaces as any error of zipfile, zlib or NumPy's header parser.
            raise TeachingError(f"{path} is damaged ({error}).") from error
        return cls(reader).with_examples(examples)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(
            file,
            format=FORMAT,
            pixels=np.array([example.crop.pixels for example in self.examples], np.uint8),
            whole_card=np.array([example.crop.whole_card for example in self.examples], bool),
            labels=np.array([example.label for example in self.examples], str),
            firm=np.array([example.firm for example in self.examples], bool),
            lessons=np.array([example.lesson for example in self.examples], np.int64),
        )
        return file.getvalue()

    @property
    def labels(self) -> set[str]:
        return {example.label for example in self.examples}

    @property
    def lessons(self) -> dict[int, list[str]]:
        """Each lesson's number and its labels, oldest first."""
        lessons: dict[int, list[str]] = {}
        for lesson, label in dict.fromkeys((example.lesson, example.label) for example in self.examples):
            lessons.setdefault(lesson, []).append(label)
        return lessons

    def emptied(self) -> "TaughtDeck":
        return TaughtDeck(self.reader)

    def without_lesson(self, lesson: int) -> "TaughtDeck":
        kept = [number for number, example in enumerate(self.examples) if example.lesson != lesson]
        if not kept or self.features is None or self.readings is None:
            return self.emptied()
        examples = tuple(self.examples[number] for number in kept)
        return TaughtDeck(self.reader, examples, self.features[kept], self.readings[kept])

    def with_examples(self, new: Sequence[Example]) -> "TaughtDeck":
        if not new:
            return self
        lesson = max(self.lessons, default=0) + 1
        new = [replace(example, lesson=example.lesson or lesson) for example in new]
        scores, features = (
            part.reshape(len(new), -1, part.shape[-1])
            for part in self.reader.run([view for example in new for view in _views(example.crop)])
        )
        groups = [softmax(part).mean(axis=1) for part in np.split(scores, [len(MARKS)], axis=-1)]
        examples, features, readings = [*self.examples, *new], _unit(features), np.sqrt(np.hstack(groups))
        if self.features is not None and self.readings is not None:
            features, readings = np.concatenate([self.features, features]), np.concatenate([self.readings, readings])
        kept, crops, counts = list[int](), set[int](), Counter[str]()
        for number, example in reversed(list(enumerate(examples))):
            # A crop that is taught again keeps only its newest label.
            if id(example.crop) not in crops and counts[example.label] < MOST_PER_CARD:
                kept.insert(0, number)
                counts[example.label] += 1
            crops.add(id(example.crop))
        return TaughtDeck(self.reader, tuple(examples[number] for number in kept), features[kept], readings[kept])

    def apply(self, crops: list[ClassifiedCrop]) -> list[ClassifiedCrop]:
        if self.features is None or self.readings is None or not crops:
            return crops
        likeness = (self.features @ _unit(np.stack([crop.features for crop in crops])).T).max(axis=1).T
        whole, firm = np.array([(example.crop.whole_card, example.firm) for example in self.examples]).T
        marks, suits = np.split(self.readings, [len(MARKS)], axis=1)
        # Courts resemble one another across decks, so a face's picture counts only where it is the same one.
        faces = [example.label not in _OTHER_MARKS for example in self.examples]
        needed = np.where(whole & faces, _SAME_PICTURE, _ALIKE)
        informed = []
        for crop, alike in zip(crops, likeness + self._from_the_picture(crops, likeness, faces), strict=True):
            # A lesson counts only where the reader sees what it saw then: the ace of spades says nothing of hearts.
            agreement = marks @ np.sqrt(crop.marks) * (suits @ np.sqrt(crop.suits)) ** crop.lettered
            weights = (
                np.exp(_SHARPNESS * (alike - needed)) * agreement**3 * (whole == (crop.detection.kind != Kind.INDEX))
            )
            informed.append(self._informed(crop, np.where(firm, weights, np.minimum(weights, _MOST_WHEN_NOT_FIRM))))
        return informed

    def dutch_by_lessons(self, crops: Sequence[ClassifiedCrop]) -> bool | None:
        """What the group last said a V is. An answer that goes against the one before raises the question again."""
        if self.features is None or self.readings is None:
            return None
        answers = [
            example
            for example, reading in zip(self.examples, self.readings, strict=True)
            if example.label[0] in "JQ" and example.label != "JOKER" and reading[V_MARK] ** 2 > 0.5
        ]
        latest = set(list({example.lesson: example.label[0] for example in answers}.values())[-2:])
        if len(latest) != 1:
            return None
        vs = [crop for crop in crops if crop.detection.kind == Kind.INDEX and crop.marks[V_MARK] > 0.8]
        for whole in (crop for crop in crops if crop.detection.kind == Kind.FACE and crop.detection.score > 0.5):
            own = [v for v in vs if whole.detection.patch.contains(v.detection.patch.centre)]
            label = min(latest) + SUITS[int(own[0].suits.argmax())] if len(own) > 1 else None
            pictures = self.features[[each.crop.whole_card and each.label == label for each in self.examples]]
            if len(pictures) and (pictures @ _unit(whole.features)).max() < _ANOTHER_PICTURE:
                return None  # This is not the deck that the answer was about.
        return latest == {"Q"}

    def _from_the_picture(self, crops: list[ClassifiedCrop], likeness: Floats, faces: list[bool]) -> Floats:
        """A Dutch V and a French V look alike, so an index is more or less like a lesson as its whole card is."""
        detections, shifts = [crop.detection for crop in crops], np.zeros_like(likeness)
        for number, (found, alike) in enumerate(zip(detections, likeness.tolist(), strict=True)):
            if found.kind != Kind.FACE or found.score < 0.5:
                continue
            pictures: dict[str, float] = {}
            for example, each in zip(self.examples, alike, strict=True):
                if example.crop.whole_card:
                    pictures[example.label] = max(each, pictures.get(example.label, 0))
            likenesses = np.array([pictures.get(example.label, _SAME_PICTURE) for example in self.examples])
            margins = _PICTURE_SAY * (likenesses - _SAME_PICTURE)
            away = (
                np.array([math.dist(other.card_centre, found.card_centre) for other in detections]) / found.patch.width
            )
            own = (away < 0.3) & [other.kind == Kind.INDEX for other in detections]
            beside = (away >= 0.3) & (away < 1.05) & [other.score > 0.4 for other in detections]
            # A card that may be partly covered is unlike its own picture too, which is then no sign.
            uncovered = own.sum() > 1 and not beside.any()
            shifts[own] = np.clip(margins, -_MOST_FROM_THE_PICTURE * uncovered, _MOST_FROM_THE_PICTURE)
            if own.any():
                # The plain aces of any two decks look alike, but their indices tell the decks apart.
                shifts[number, faces] = min(0, likeness[own].max() - _FAMILIAR_INDEX)
        return shifts

    def _informed(self, crop: ClassifiedCrop, weights: Floats) -> ClassifiedCrop:
        """Each taught label gets the weight of its likest example, against the reader's own weight of 1."""
        best: dict[str, float] = {}
        for number in np.flatnonzero(weights > 0.01):
            label = self.examples[number].label
            best[label] = max(best.get(label, 0), float(weights[number]))
        lettered = crop.lettered + 1e-6
        marks, ranks, suits = crop.marks.copy(), crop.ranks * lettered, crop.suits * lettered
        for label, weight in best.items():
            if label in _OTHER_MARKS:
                has_no_index = label == "back" and crop.detection.kind == Kind.INDEX
                marks[NOTHING_MARK if has_no_index else _OTHER_MARKS[label]] += weight
            elif (card := BY_CODE[label]).rank and card.suit:
                marks[MARKS.index(card.rank.code)] += weight
                ranks[card.rank - 1] += weight
                suits[SUITS.index(card.suit)] += weight
        informed = replace(crop, marks=marks / marks.sum(), ranks=ranks / ranks.sum(), suits=suits / suits.sum())
        informed = replace(informed, taught=sum(best.values()) > 1)
        if crop.detection.kind == Kind.INDEX:
            return informed
        # A lesson outweighs the detectors as it does the reader.
        taught = marks - crop.marks
        back_share = (crop.detection.back_share + taught[BACK_MARK]) / (1 + taught.sum() - taught[NOTHING_MARK])
        trust = float(1 / (1 + taught[NOTHING_MARK]))
        found = crop.detection
        found = replace(found, by_finder=trust * found.by_finder, by_outliner=trust * found.by_outliner)
        return replace(informed, detection=replace(found, score=trust * found.score, back_share=float(back_share)))


def _stored_examples(path: Path) -> list[Example]:
    with path.open("rb") as file, np.load(file) as stored:
        if stored["format"] > FORMAT:
            raise TeachingError(f"{path} is from a newer release of Upcard. Update Upcard to use it.")
        pixels, labels = stored["pixels"], stored["labels"].tolist()
        if labels and (pixels.dtype != np.uint8 or pixels.ndim != 4 or pixels.shape[3] != 3):
            raise ValueError("its pictures are not colour pictures")
        if unknown := set(labels) - BY_CODE.keys() - _OTHER_MARKS.keys():
            raise ValueError(f"{min(unknown)!r} is no card")
        # The first release did not number its lessons. There, all examples of one card make a lesson.
        lessons = stored["lessons"].tolist() if "lessons" in stored else [labels.index(label) + 1 for label in labels]
        columns = zip(stored["whole_card"].tolist(), pixels, labels, stored["firm"].tolist(), lessons, strict=True)
        return [Example(Crop(whole, crop), label, firm, lesson) for whole, crop, label, firm, lesson in columns]


def _unit(features: Floats) -> Floats:
    return features / (np.linalg.norm(features, axis=-1, keepdims=True) + 1e-6)


def _views(crop: Crop) -> list[Image]:
    """The crop as the finder might cut it another time."""
    width, height = CROP_SIZE
    window = RotatedRect((width - 1) / 2, (height - 1) / 2, width, height, np.pi / 2)
    third = window.turned(np.pi) if crop.whole_card else window.scaled(1.1)
    return [crop.pixels, cut(crop.pixels, window.scaled(0.92)), cut(crop.pixels, third)]
