"""A pack as the camera knows it: learned from pictures, or for Waite-Smith tarot loaded from descriptors."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rules.packs import Pack
from rules.shipped_packs import TAROT
from vision.geometry import Image
from vision.identify.calibrating import SAMPLE, Spacing, spacing_of
from vision.identify.gallery import Gallery
from vision.identify.keypoints import Keypoints, keypoints_of
from vision.identify.looks import CELLS, PIXELS, Look, look_of
from vision.networks.runtime import SHIPPED_MODELS

BACK = ""
"""Stands for the back, among the names of faces."""
WAITE_SMITH_FILE = SHIPPED_MODELS / "waite-smith.npz"
EXAMPLE_VERSION = b"2"
"""Raise it when an example is worked out in another way, so that cached ones are passed over."""
_LINE_STEPS = 24
"""Lines are stored in whole steps, this many to a unit."""


@dataclass(frozen=True)
class Example:
    """One picture of a face or of the back."""

    name: str
    look: Look
    keypoints: Keypoints
    sideways: bool = False
    """The card is wider than tall, so its look is turned clockwise."""
    corrected: bool = False
    """It was named in play, and so perhaps by a slip of the finger."""

    @classmethod
    def of(cls, name: str, picture: Image) -> "Example":
        """`picture` is upright, and cropped to the card."""
        sideways = picture.shape[1] > len(picture)
        standing = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if sideways else picture
        return cls(name, look_of(standing), keypoints_of(standing), sideways)

    def to_bytes(self) -> bytes:
        look, keypoints = self.look, self.keypoints
        record = np.zeros((), _record(len(keypoints.places)))
        record[()] = look.lines, look.pixels, keypoints.places, keypoints.descriptors, keypoints.size, self.sideways
        return zlib.crc32(content := record.tobytes()).to_bytes(4) + content

    @classmethod
    def from_bytes(cls, name: str, stored: bytes) -> "Example | None":
        """None if it is damaged."""
        if len(stored) < _record(0).itemsize or zlib.crc32(content := stored[4:]).to_bytes(4) != stored[:4]:
            return None
        count = (len(content) - _record(0).itemsize) // (_record(1).itemsize - _record(0).itemsize)
        lines, pixels, places, descriptors, size, sideways = np.frombuffer(content, _record(count))[0].item()
        return cls(name, Look(lines, pixels), Keypoints(places, descriptors, tuple(size.tolist())), sideways)


def _record(keypoints: int) -> np.dtype[np.void]:
    shapes = ("<f2", (*CELLS[::-1], 3)), ("u1", (*PIXELS[::-1], 3)), ("<f4", (keypoints, 4)), ("u1", (keypoints, 128))
    return np.dtype([("", *shape) for shape in (*shapes, ("<i4", 2), ("?",))])


@dataclass(frozen=True)
class KnownPack:
    pack: Pack
    examples: Sequence[Example]
    spacing: Spacing


def learn(pack: Pack, given: Iterable[Example], sample: int = SAMPLE) -> KnownPack:
    """How alike the faces are is measured on a `sample` of them."""
    if not (examples := list(given)):
        return KnownPack(pack, (), Spacing(0, 0, 0, 0, 0))
    gallery = Gallery([each.look for each in examples])
    return KnownPack(pack, examples, spacing_of(gallery, [each.name for each in examples], sample=sample))


def waite_smith(path: Path = WAITE_SMITH_FILE) -> KnownPack:
    with np.load(path) as stored:
        ends = np.cumsum(stored["counts"])[:-1]
        places, descriptors = (np.split(stored[key], ends) for key in ("places", "descriptors"))
        keypoints = map(Keypoints, places, descriptors, map(tuple, stored["sizes"].tolist()))
        looks = (Look((lines / _LINE_STEPS).astype(np.float16), None) for lines in stored["lines"])
        examples = list(map(Example, stored["names"].tolist(), looks, keypoints))
        return KnownPack(TAROT, examples, Spacing(*stored["spacing"].tolist()))


def save_descriptors(known: KnownPack, path: Path) -> None:
    """Which way the lines run in each cell, and the keypoints. No colour or shade is kept."""
    keypoints = [each.keypoints for each in known.examples]
    np.savez_compressed(
        path,
        names=[each.name for each in known.examples],
        lines=np.round([each.look.lines * _LINE_STEPS for each in known.examples]).astype(np.int8),
        counts=[len(each.places) for each in keypoints],
        places=np.concatenate([each.places for each in keypoints]),
        descriptors=np.concatenate([each.descriptors for each in keypoints]) & 0xF8 | 4,
        sizes=[each.size for each in keypoints],
        spacing=known.spacing,
    )
