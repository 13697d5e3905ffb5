"""Batches for the models. Ultralytics' own loaders mirror, crop and erase, which destroys indices."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch

from vision.geometry import (
    CARD_FILL,
    CROP_SIZE,
    INDEX_FILL,
    Floats,
    Image,
    Pyramid,
    RotatedRect,
    cut,
    normalise_crops,
    resize,
)
from vision.networks.detector import OUTLINER_CARD_WIDTH, lies_below, stretch_contrast
from vision.networks.inspector import FINDINGS, as_input, view_of
from vision.networks.labels import MARKS, MIRRORED_MARK, Kind
from vision.networks.reader import Reader, certainty
from vision.networks.runtime import SHIPPED_MODELS
from vision.scenes.camera import random_camera
from vision.training.samples import LABEL_COLUMNS, NO_SUIT, SMALLEST_INDEX, STORED_MARGIN, STORED_SIZE
from vision.training.shards import read_crops, read_scenes

Batch = dict[str, torch.Tensor]
FINDER_SIDE = 256
OUTLINER_SIDE, OUTLINER_STRIDE = 192, 16
FINDER_BATCH = 16
READER_BATCH = 64
INSPECTOR_BATCH = 48
_FINDING_WEIGHTS = np.array([{"face": 0.3, "astray": 0.4, "back": 1.3}.get(finding, 1) for finding in FINDINGS])
"""Most faces are sure by their indices and are never inspected, and most outlines that are astray are plainly so."""
_LOPSIDED = {MARKS.index(letter) for letter in ("2", "3", "4", "5", "6", "7", "9", "10", "J", "K", "B", "D", "R")}


def _recolour(picture: Image, rng: Random) -> Image:
    saturation = 0 if rng.random() < 0.02 else rng.uniform(0.65, 1.25)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    return cv2.transform(picture, mix * [[rng.uniform(0.92, 1.08)] for _ in range(3)] * rng.uniform(0.8, 1.2))


def _varied(picture: Image, rng: Random, swapped: float) -> Image:
    """`swapped` is the chance that its colour channels change places."""
    if rng.random() < 0.3:
        # A large photo, once shrunk, is crisper than any drawn scene.
        crispness = rng.uniform(0.4, 1.6)
        picture = cv2.addWeighted(picture, 1 + crispness, cv2.GaussianBlur(picture, (0, 0), 0.9), -crispness, 0)
    return np.ascontiguousarray(picture[..., rng.sample(range(3), 3)]) if rng.random() < swapped else picture


def _decoded(jpeg: Image) -> Image:
    scene = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert scene is not None
    return scene


def _view(scene: Image, labels: Floats, size: int, side: int, mirrored: bool, rng: Random) -> tuple[Image, Floats]:
    """A random square of `side` pixels, scaled to `size` and turned by quarters, and all the scene's labels in it."""
    x, y = rng.randint(0, scene.shape[1] - side), rng.randint(0, len(scene) - side)
    picture = resize(scene[y : y + side, x : x + side], (size, size))
    labels = labels.copy()
    xs, ys = [1, *range(6, LABEL_COLUMNS, 2)], [2, *range(7, LABEL_COLUMNS, 2)]
    labels[:, xs] += 0.5 - x
    labels[:, ys] += 0.5 - y
    labels[:, [*xs, *ys, 3, 4]] *= size / side
    for _ in range(rng.randrange(4)):
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        labels[:, xs], labels[:, ys] = size - labels[:, ys], labels[:, xs]
        labels[:, 5] += math.pi / 2
    if mirrored:
        picture = cv2.flip(picture, 1)
        labels[:, xs] = size - labels[:, xs]
        labels[:, 5] = math.pi - labels[:, 5]
        labels[:, 8:] = labels[:, [10, 11, 8, 9, 14, 15, 12, 13]]  # The corners stay clockwise.
    return picture, labels


def _finder_view(jpeg: Image, labels: Floats, rng: Random) -> tuple[Image, Floats]:
    side = round(FINDER_SIDE * rng.uniform(0.72, 1.25))
    picture, labels = _view(_decoded(jpeg), labels, FINDER_SIDE, side, rng.random() < 0.08, rng)
    return _recolour(picture, rng), labels


def _slanted(scene: Image, cards: Floats, rng: Random) -> tuple[Image, Floats]:
    """Stretched one way, as a lower camera would see it. Few scenes shear their cards enough to teach that."""
    along = np.array([math.cos(turn := rng.uniform(0, math.pi)), math.sin(turn)])
    stretch, middle = np.eye(2) + rng.uniform(0.1, 0.5) * np.outer(along, along), np.full(2, len(scene) / 2)
    matrix = np.column_stack([stretch, middle - stretch @ middle])
    corners, cards = _corners(cards) @ stretch + matrix[:, 2], cards.copy()
    top, right, bottom, left = ((corners + np.roll(corners, -1, axis=1)) / 2 @ (1, 1j)).T
    cards[:, 1:3] = cards[:, 6:8] = corners.mean(axis=1)
    cards[:, 4], cards[:, 5], cards[:, 8:] = abs(bottom - top), np.angle(bottom - top), corners.reshape(-1, 8)
    cards[:, 3] = abs(((right - left) * np.exp(-1j * cards[:, 5])).imag)
    return cv2.warpAffine(scene, matrix, scene.shape[1::-1]), cards


def _outliner_view(jpeg: Image, labels: Floats, rng: Random, slanted: float) -> tuple[Image, Floats]:
    scene, cards = _decoded(jpeg), labels[labels[:, 0] != Kind.INDEX]
    if rng.random() < slanted:
        scene, cards = _slanted(scene, cards, rng)
    width = float(np.median(cards[:, 3])) if len(cards) else rng.uniform(25, 100)
    side = min(len(scene), round(OUTLINER_SIDE * width / OUTLINER_CARD_WIDTH * rng.triangular(0.65, 1.42, 0.96)))
    picture, cards = _view(scene, cards, OUTLINER_SIDE, side, rng.random() < 0.5, rng)
    picture = _varied(picture, rng, swapped=0.3)
    return _recolour(stretch_contrast(picture) if rng.random() < 0.7 else picture, rng), cards


def _corners(labels: Floats) -> Floats:
    return np.ascontiguousarray(labels[:, 8:]).reshape(-1, 4, 2)


def _outline_map(cards: Floats) -> Floats:
    """Where a card's edge shows, and where a back does, at a quarter of the size."""
    drawn = np.zeros((OUTLINER_SIDE, OUTLINER_SIDE, 2), np.uint8)
    for kind, corners in zip(cards[:, 0].tolist(), _corners(cards).astype(np.int32), strict=True):
        cv2.fillConvexPoly(drawn, corners, (0, 255 * (kind == Kind.BACK)))
        cv2.polylines(drawn, [corners], True, (255, 255 * (kind == Kind.BACK)), 3)
    return cv2.resize(drawn, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) / np.float32(255)


def _owners(cards: Floats) -> Image:
    """For each anchor, the number of the card that it is to find, or -1. A card that hardly shows gets the most say."""
    shown, cells = np.full((OUTLINER_SIDE, OUTLINER_SIDE), -1, np.int16), OUTLINER_SIDE // OUTLINER_STRIDE
    for number, corners in enumerate(_corners(cards).astype(np.int32)):
        cv2.fillConvexPoly(shown, corners, number)
    claims = [np.full((cells, cells), 1e-3)]
    for number in np.flatnonzero(_is_in_view(cards, OUTLINER_SIDE)).tolist():
        share = cv2.resize((shown == number).astype(np.float32), (cells, cells), interpolation=cv2.INTER_AREA)
        claims.append(np.where(share > min(0.45, 0.6 * share.max()), share, 0) / np.sqrt(share.sum() + 0.1))
    return np.argmax(claims, axis=0).ravel() - 1


def _is_in_view(labels: Floats, side: int) -> Floats:
    return (np.abs(labels[:, 1:3] - side / 2) < side / 2).all(axis=1) & (labels[:, 4] >= SMALLEST_INDEX)


def suits_outliner(labels: Floats) -> bool:
    """Whether a scene's cards can be brought to the outliner's size without blur or a margin."""
    widths = labels[labels[:, 0] != Kind.INDEX, 3]
    return not len(widths) or 0.75 < float(np.median(widths)) / OUTLINER_CARD_WIDTH < 2.6


def _has_a_hidden_back(labels: Floats) -> bool:
    """Whether the middle of some back lies under a later card."""
    cards = [(kind, RotatedRect(*patch)) for kind, *patch in labels[:, :6].tolist() if kind != Kind.INDEX]
    return any(kind == Kind.BACK and top.contains(low.centre, 1.1) for (kind, low), (_, top) in combinations(cards, 2))


def _has_a_column(labels: Floats) -> bool:
    """Whether two indices stand end to end."""
    indices = [RotatedRect(*patch) for kind, *patch in labels[:, :6].tolist() if kind == Kind.INDEX]
    return any(lies_below(a, b) and a.distance(b) < 1.8 * a.height for a, b in combinations(indices, 2))


def finder_batch(scenes: Sequence[tuple[Image, Floats]], rng: Random) -> Batch:
    return _pose_batch([_finder_view(*rng.choice(scenes), rng) for _ in range(FINDER_BATCH)])


def outliner_batch(scenes: Sequence[tuple[Image, Floats]], rng: Random, slanted: float) -> Batch:
    views = [_outliner_view(*rng.choice(scenes), rng, slanted) for _ in range(FINDER_BATCH)]
    outlines = torch.from_numpy(np.stack([_outline_map(cards) for _, cards in views])).permute(0, 3, 1, 2)
    owners = torch.from_numpy(np.stack([_owners(cards) for _, cards in views]))
    return _pose_batch(views) | {"outlines": outlines, "owners": owners}


def _pose_batch(views: Sequence[tuple[Image, Floats]]) -> Batch:
    side = len(views[0][0])
    views = [(picture, rows[_is_in_view(rows, side)]) for picture, rows in views]
    labels = np.concatenate([labels for _, labels in views])
    is_index = labels[:, 0] == Kind.INDEX
    centre, half, angle = labels[:, 1:3], labels[:, 4:5] / 2, labels[:, 5]
    down = np.column_stack([np.cos(angle), np.sin(angle)]) * half
    # A card looks the same turned by half, so its axis is taught at twice its angle.
    axis = np.column_stack([np.cos(2 * angle), np.sin(2 * angle)]) * half
    points = np.stack([centre - down, centre + down, labels[:, 6:8], centre + axis], axis=1) / side
    shown = np.stack([is_index, is_index, is_index, ~is_index], axis=1)[..., None]
    # Boxes hold a thing's own width and height, unturned. An index's is square.
    boxes = np.column_stack([centre, np.where(is_index, labels[:, 4], labels[:, 3]), labels[:, 4]]) / side
    return {
        "img": torch.from_numpy(np.stack([picture for picture, _ in views])).permute(0, 3, 1, 2) / 255,
        "batch_idx": torch.tensor([number for number, (_, rows) in enumerate(views) for _ in rows]).float(),
        "cls": torch.from_numpy(labels[:, :1]),
        "bboxes": torch.from_numpy(boxes).float(),
        "keypoints": torch.from_numpy(np.concatenate([points, shown], axis=2)).float(),
    }


def _from_afar(stored: Image, zoom: float, rng: Random) -> Image:
    """As a poor camera would give it. The noise is new each time, so it cannot be learnt by heart."""
    small = resize(stored, (round(STORED_SIZE[0] * zoom), round(STORED_SIZE[1] * zoom)))
    light = cv2.convertScaleAbs(small, alpha=235 / max(120, int(small.max())))
    return resize(random_camera(rng, poor_share=0.85).shoot(light, rng), STORED_SIZE)


def _reader_view(stored: Image, row: Image, rng: Random) -> tuple[Image, int, int]:
    mark, suit, whole_card, height = row.tolist()
    smaller = rng.uniform(80, 130) if whole_card else rng.uniform(15, 28)
    if height > 1.3 * smaller and rng.random() < 0.4:
        shown = smaller * STORED_MARGIN / (CARD_FILL if whole_card else INDEX_FILL)
        stored, height = _from_afar(stored, shown / STORED_SIZE[1], rng), smaller
    error = rng.choice([0.015, 0.03, 0.05]) * (0.7 if whole_card else 1)
    zoom = math.exp(rng.gauss(0, error * 1.4))
    window = RotatedRect(
        (STORED_SIZE[0] - 1) / 2 + rng.gauss(0, error * 32),
        (STORED_SIZE[1] - 1) / 2 + rng.gauss(0, error * 32),
        CROP_SIZE[0] * zoom * math.exp(rng.gauss(0, 0.07)),
        CROP_SIZE[1] * zoom,
        math.pi / 2 + rng.gauss(0, error * 1.8) + (math.pi if whole_card and rng.random() < 0.5 else 0),
    )
    crop = cut(stored, window)
    if not whole_card and mark in _LOPSIDED and height >= 18 and rng.random() < 0.04:
        crop, mark, suit = cv2.flip(crop, 1), MIRRORED_MARK, NO_SUIT
    return _recolour(_varied(crop, rng, swapped=0), rng), mark, suit


def reader_batch(crops: Sequence[tuple[Image, Image]], rng: Random) -> Batch:
    pictures, marks, suits = zip(*(_reader_view(*rng.choice(crops), rng) for _ in range(READER_BATCH)), strict=True)
    return {
        "img": torch.from_numpy(normalise_crops(np.stack(pictures))).contiguous(memory_format=torch.channels_last),
        "marks": torch.tensor(marks),
        "suits": torch.tensor(suits),
    }


def _inspector_views(jpeg: Image, outlines: Floats, rng: Random) -> Iterator[tuple[Image, int]]:
    scene = Pyramid(_decoded(jpeg))
    for *place, finding in rng.choices(outlines.tolist(), _FINDING_WEIGHTS[outlines[:, 5].astype(int)], k=2):
        patch = RotatedRect(*place).scaled(rng.uniform(0.96, 1.04)).turned(rng.choice([0, math.pi]))
        view = _varied(view_of(scene, patch), rng, swapped=0.12)
        yield _recolour(cv2.flip(view, 1) if rng.random() < 0.5 else view, rng), round(finding)


def inspector_batch(scenes: Sequence[tuple[Image, Floats]], rng: Random) -> Batch:
    pairs = (pair for _ in range(INSPECTOR_BATCH // 2) for pair in _inspector_views(*rng.choice(scenes), rng))
    views, findings = zip(*pairs, strict=True)
    pictures = torch.from_numpy(as_input(views)).contiguous(memory_format=torch.channels_last)
    return {"img": pictures, "findings": torch.tensor(findings)}


def _by_worth(crops: Sequence[tuple[Image, Image]]) -> list[tuple[Image, Image]]:
    """Each crop as often as it is worth showing: most if the shipped reader nearly has it, and least if it is a blur.

    Going by the reader's mistakes, and not by its certainty, would spoil the calibration.
    """
    x, y = np.subtract(STORED_SIZE, CROP_SIZE) // 2
    scores, _ = Reader(SHIPPED_MODELS / "reader.onnx").run([stored[y:-y, x:-x] for stored, _ in crops])
    repeats = np.array([1, 3, 6, 4])[np.digitize(certainty(scores), [0.5, 0.7, 0.99])]
    return [crop for crop, times in zip(crops, repeats, strict=True) for _ in range(times)]


def batch_maker(name: str, shards: Sequence[Path]) -> Callable[[Random], Batch]:
    if name == "reader":
        return partial(reader_batch, _by_worth(read_crops(shards)))
    if name == "inspector":
        return partial(inspector_batch, [scene for scene in read_scenes(shards, "outline") if len(scene[1])])
    scenes = read_scenes(shards)
    if name.endswith("outliner"):
        scenes = [scene for scene in scenes if suits_outliner(scene[1])] or scenes
        # Hidden backs are what it misses most, so their scenes are shown twice as often.
        scenes += [scene for scene in scenes if _has_a_hidden_back(scene[1])]
        return partial(outliner_batch, scenes, slanted=0.5 * (name == "pack_outliner"))
    # It takes two indices of a column for one, so their scenes are shown three times as often.
    return partial(finder_batch, scenes + 2 * [scene for scene in scenes if _has_a_column(scene[1])])
