"""A deck's pictures on disk, and where its indices are printed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from rules.cards import Card, Rank, Suit
from rules.errors import MalformedError
from vision.geometry import Image
from vision.networks.labels import Language
from vision.scenes.paint import fit, trim

ART_SIZE = (240, 336)
Box = tuple[int, int, int, int]


def load_art(path: Path) -> Image:
    """A card's picture at the common size."""
    return fit(load_picture(path)[..., :3], *ART_SIZE)


def load_picture(path: Path) -> Image:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if picture is None:
        raise MalformedError(f"{path} is not a picture.")
    return picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)


def _ink(picture: Image) -> Image:
    darkest = picture.min(axis=2).astype(np.float32)
    paper = np.percentile(darkest[::4, ::4], 85)
    return np.clip((paper - darkest - 25) * 2.6, 0, 255).astype(np.uint8)


def _blobs(ink: Image) -> tuple[Image, dict[int, Box]]:
    """Connected ink near the top left corner, without specks and frame lines."""
    count, numbers, stats, _ = cv2.connectedComponentsWithStats((ink[:170, :130] > 128).astype(np.uint8))
    boxes = {n: (x, y, x + w, y + h) for n, (x, y, w, h, _) in enumerate(stats.tolist()) if n}
    return numbers, {n: boxes[n] for n in range(1, count) if 10 <= stats[n, 3] < 100 and stats[n, 4] > 30}


def corner_mark(joker: Image) -> tuple[float, float, float] | None:
    """The middle, top and bottom of the word or badge in a joker's top left corner, as fractions of its size."""
    stats = cv2.connectedComponentsWithStats((_ink(joker) > 128).astype(np.uint8))[2][1:].tolist()
    boxes = sorted((y, y + h, x, x + w) for x, y, w, h, area in stats if x < 30 and x + w < 66 and h < 90 and area > 25)
    if not boxes or boxes[0][0] > 40:
        return None
    top, bottom, left, right = boxes[0]
    for box in boxes[1:]:
        if box[0] < bottom + 14:
            bottom, left, right = max(bottom, box[1]), min(left, box[2]), max(right, box[3])
    middle, reach = (top + bottom) / 2, max(bottom - top, 0.22 * ART_SIZE[0]) / 2
    return (left + right) / 2 / ART_SIZE[0], (middle - reach) / ART_SIZE[1], (middle + reach) / ART_SIZE[1]


@dataclass(frozen=True)
class ArtDeck:
    """A folder with a picture for each of the 52 cards, named by the card's code."""

    name: str
    files: dict[Card, Path]

    @property
    def language(self) -> Language:
        """Taken from the folder's name, as in `de-berlin`."""
        prefix = self.name.partition("-")[0]
        return Language(prefix) if prefix in tuple(Language) else Language.ENGLISH

    @cached_property
    def pictures(self) -> dict[Card, Image]:
        return {card: load_art(path) for card, path in self.files.items()}

    @cached_property
    def index_boxes(self) -> tuple[Box, Box]:
        """The boxes of rank and suit, measured on the threes, whose corners hold nothing else."""
        found = []
        for suit in Suit:
            boxes = _blobs(_ink(self.pictures[Card(Rank.THREE, suit)]))[1].values()
            column = sorted((box for box in boxes if box[0] < 40 and box[2] - box[0] < 80), key=lambda box: box[1])
            if len(column) >= 2:
                found.append(column[:2])
        if not found:
            raise MalformedError(f"The deck {self.name} has no rank over a suit in its top left corner.")
        rank, suit_box = np.median(found, axis=0).astype(int).tolist()
        return tuple(rank), tuple(suit_box)

    @cached_property
    def four_corners(self) -> bool:
        left, top, right, bottom = self.index_boxes[0]
        ink = _ink(self.pictures[Card(Rank.THREE, Suit.SPADES)])
        return bool(ink[top:bottom, ::-1][:, left:right].mean() > 0.5 * ink[top:bottom, left:right].mean())

    @cached_property
    def glyphs(self) -> dict[Card, tuple[Image, Image]]:
        """Masks of rank and suit, for the cards on which both stand clear of other ink."""
        found = {}
        for card, picture in self.pictures.items():
            ink = _ink(picture)
            numbers, blobs = _blobs(ink)
            masks = []
            for (left, top, right, bottom), pieces in zip(self.index_boxes, (1 + (card.rank == 10), 1), strict=True):
                slack = 0.3 * (bottom - top)
                inside = [
                    number
                    for number, box in blobs.items()
                    if abs(box[1] - top) < slack and abs(box[3] - bottom) < slack and box[2] - box[0] < 4.5 * slack
                    if box[0] < right + (pieces - 1) * slack and box[2] > left - slack
                ]
                if len(inside) == pieces:
                    near = cv2.dilate(np.isin(numbers, inside).astype(np.uint8), np.ones((3, 3), np.uint8))
                    mask = trim(ink[:170, :130] * near)
                    masks.append(fit(mask, mask.shape[1] * 64 / len(mask), 64))
            if len(masks) == 2:
                found[card] = masks[0], masks[1]
        return found
