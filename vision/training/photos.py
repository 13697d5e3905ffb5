"""Real photos with YOLO boxes. The last round's models supply the keypoints that such labels lack."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from rules.cards import BY_CODE, STANDARD_DECK
from rules.errors import MalformedError
from vision.geometry import Floats, Image, Pyramid, RotatedRect, resize
from vision.networks.labels import BACK_MARK, JOKER_MARK, LETTERS, SUITS, rank_of_letter
from vision.networks.reader import ClassifiedCrop
from vision.photos import load_photo, photos_in
from vision.recogniser import Recogniser
from vision.scenes.camera import random_camera, uneven_light
from vision.stills.grouping import Group, group
from vision.training.samples import Sample
from vision.training.shards import Example

_COPIES = 4


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    boxes: tuple[tuple[str, Floats], ...]
    """A name, a centre and a size, in fractions. A box may be around a corner or around a whole card."""


def labelled_photos(folder: Path) -> list[LabelledPhoto]:
    try:
        names = json.loads((folder / "names.json").read_bytes())
        photos = []
        for path in photos_in(folder / "images"):
            rows = [line.split() for line in (folder / "labels" / f"{path.stem}.txt").read_text().splitlines()]
            boxes = [(names[int(row[0])].upper(), np.array(row[1:], float)) for row in rows if len(row) == 5]
            photos.append(LabelledPhoto(path, tuple(boxes)))
    except (OSError, ValueError, LookupError) as error:
        raise MalformedError(f"{folder} needs images/, YOLO boxes in labels/, and names.json: {error}") from error
    return photos


def _inside(point: Floats, box: Floats, margin: float = 0.5) -> bool:
    return bool((np.abs(point - box[:2]) < box[2:] * margin).all())


def _card_samples(name: str, box: Floats, groups: Sequence[Group]) -> Iterator[Sample]:
    card = BY_CODE[name]
    assert card.rank and card.suit
    letters = [number for number, letter in enumerate(LETTERS) if rank_of_letter(letter, False) == card.rank]
    for each in groups:
        for index in (crop for crop in each.indices if _inside(crop.detection.patch.centre, box)):
            # A box around a corner names that index. One around a card may hold other cards' indices too.
            is_corner = max(box[2:]) < 1.8 * index.detection.patch.height and index.detection.score > 0.4
            if is_corner or index.cards[STANDARD_DECK.index(card)] > 0.3:
                mark = max(letters, key=lambda number: index.marks[number] * (1 if number < 13 else 0.05))
                yield Sample(index.detection.patch, False, mark, SUITS.index(card.suit))
                if each.whole and index is each.indices[0] and len(each.indices) > 1:
                    yield Sample(each.whole.detection.patch, True, mark, SUITS.index(card.suit))


def _samples(photo: LabelledPhoto, picture: Image, crops: Sequence[ClassifiedCrop]) -> Iterator[Sample]:
    groups = group(crops)
    wholes = [each.whole for each in groups if each.whole]
    for name, numbers in photo.boxes:
        box = numbers * (picture.shape[1::-1] * 2)
        if "JOKER" in name or name == "BACK":
            for whole in wholes:
                patch = whole.detection.patch
                if _inside(patch.centre, box, 0.15) and 0.6 < patch.height / max(box[2:]) < 1.2:
                    yield Sample(patch, True, BACK_MARK if name == "BACK" else JOKER_MARK)
        elif name in BY_CODE:
            yield from _card_samples(name, box, groups)


def photo_examples(photo: LabelledPhoto, recogniser: Recogniser) -> Iterator[Example]:
    """The photo's crops, several times over, as smaller and poorer cameras would have seen them."""
    picture, rng = load_photo(photo.path), Random(photo.path.name)
    samples = list(_samples(photo, picture, recogniser.classified(Pyramid(picture))))
    if not samples:
        return
    index_height = np.median([sample.patch.height / (4.5 if sample.whole_card else 1) for sample in samples])
    for _ in range(_COPIES):
        scale = min(1, 1280 / max(picture.shape), math.exp(rng.uniform(math.log(14), math.log(48))) / index_height)
        small = resize(picture, (round(picture.shape[1] * scale), round(len(picture) * scale)))
        shrunk = [replace(sample, patch=_shrunk(sample.patch, scale)) for sample in samples]
        yield Example(random_camera(rng).shoot(uneven_light(small, rng), rng), None, shrunk)


def _shrunk(patch: RotatedRect, scale: float) -> RotatedRect:
    return replace(patch.scaled(scale), x=(patch.x + 0.5) * scale - 0.5, y=(patch.y + 0.5) * scale - 0.5)
