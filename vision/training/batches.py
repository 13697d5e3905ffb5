"""Batches for the models. Ultralytics' own loaders mirror, crop and erase, which destroys indices."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch

from vision.geometry import CROP_SIZE, Floats, Image, Patch, cut, normalise_crops, resize
from vision.inspector import VIEW_MARGIN, VIEW_SIZE
from vision.labels import JOKER_MARK, MARKS, MIRRORED_MARK, Kind, kind_of_mark
from vision.outliner import CARD_WIDTH, stretch_contrast
from vision.training.samples import NO_SUIT, SMALLEST_INDEX, STORED_SIZE
from vision.training.shards import read_crops, read_scenes, read_wholes

Batch = dict[str, torch.Tensor]
FINDER_SIDE = 256
OUTLINER_SIDE = 192
FINDER_BATCH = 16
READER_BATCH = 64
INSPECTOR_BATCH = 48
_LOPSIDED = {MARKS.index(letter) for letter in ("2", "3", "4", "5", "6", "7", "9", "10", "J", "K", "B", "D", "R")}


def _recolour(picture: Image, rng: Random) -> Image:
    saturation = 0 if rng.random() < 0.02 else rng.uniform(0.65, 1.25)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    return cv2.transform(picture, mix * [[rng.uniform(0.92, 1.08)] for _ in range(3)] * rng.uniform(0.8, 1.2))


def _decoded(jpeg: Image) -> Image:
    scene = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert scene is not None
    return scene


def _view(scene: Image, labels: Floats, size: int, side: int, mirrored: bool, rng: Random) -> tuple[Image, Floats]:
    """A random square of `side` pixels, scaled to `size` and turned by quarters, and all the scene's labels in it."""
    x, y = rng.randint(0, scene.shape[1] - side), rng.randint(0, len(scene) - side)
    picture = resize(scene[y : y + side, x : x + side], (size, size))
    labels = labels.copy()
    places = [1, 2, 6, 7]
    labels[:, places] += 0.5 - np.array([x, y, x, y])
    labels[:, [*places, 3, 4]] *= size / side
    for _ in range(rng.randrange(4)):
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        labels[:, places] = labels[:, [2, 1, 7, 6]] * (-1, 1, -1, 1) + (size, 0, size, 0)
        labels[:, 5] += math.pi / 2
    if mirrored:
        picture = cv2.flip(picture, 1)
        labels[:, [1, 6]] = size - labels[:, [1, 6]]
        labels[:, 5] = math.pi - labels[:, 5]
    return picture, labels


def _finder_view(jpeg: Image, labels: Floats, rng: Random) -> tuple[Image, Floats]:
    side = round(FINDER_SIDE * rng.uniform(0.72, 1.25))
    picture, labels = _view(_decoded(jpeg), labels, FINDER_SIDE, side, rng.random() < 0.08, rng)
    return _recolour(picture, rng), labels


def _outliner_view(jpeg: Image, labels: Floats, rng: Random) -> tuple[Image, Floats]:
    scene, cards = _decoded(jpeg), labels[labels[:, 0] != Kind.INDEX]
    width = float(np.median(cards[:, 3])) if len(cards) else rng.uniform(25, 100)
    side = min(len(scene), round(OUTLINER_SIDE * width / CARD_WIDTH * rng.triangular(0.68, 1.36, 1)))
    picture, cards = _view(scene, cards, OUTLINER_SIDE, side, rng.random() < 0.5, rng)
    if rng.random() < 0.3:
        # A large photo, once shrunk, is crisper than any drawn scene.
        crispness = rng.uniform(0.4, 1.6)
        picture = cv2.addWeighted(picture, 1 + crispness, cv2.GaussianBlur(picture, (0, 0), 0.9), -crispness, 0)
    if rng.random() < 0.3:
        picture = np.ascontiguousarray(picture[..., rng.sample(range(3), 3)])
    return _recolour(stretch_contrast(picture) if rng.random() < 0.7 else picture, rng), cards


def _outline_map(cards: Floats) -> Floats:
    """Where a card's edge shows, and where a back does, at a quarter of the size."""
    drawn = np.zeros((OUTLINER_SIDE, OUTLINER_SIDE, 2), np.uint8)
    for kind, *patch in cards[:, :6].tolist():
        corners = Patch(*patch).corners().astype(np.int32)
        cv2.fillConvexPoly(drawn, corners, (0, 255 * (kind == Kind.BACK)))
        cv2.polylines(drawn, [corners], True, (255, 255 * (kind == Kind.BACK)), 3)
    return cv2.resize(drawn, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) / np.float32(255)


def suits_outliner(labels: Floats) -> bool:
    """Whether a scene's cards can be brought to the outliner's size without blur or a margin."""
    widths = labels[labels[:, 0] != Kind.INDEX, 3]
    return not len(widths) or 0.75 < float(np.median(widths)) / CARD_WIDTH < 2.6


def finder_batch(scenes: Sequence[tuple[Image, Floats]], rng: Random) -> Batch:
    return _pose_batch([_finder_view(*rng.choice(scenes), rng) for _ in range(FINDER_BATCH)])


def outliner_batch(scenes: Sequence[tuple[Image, Floats]], rng: Random) -> Batch:
    views = [_outliner_view(*rng.choice(scenes), rng) for _ in range(FINDER_BATCH)]
    outlines = torch.from_numpy(np.stack([_outline_map(cards) for _, cards in views])).permute(0, 3, 1, 2)
    return _pose_batch(views) | {"outlines": outlines}


def _pose_batch(views: Sequence[tuple[Image, Floats]]) -> Batch:
    side = len(views[0][0])
    views = [
        (picture, rows[(np.abs(rows[:, 1:3] - side / 2) < side / 2).all(axis=1) & (rows[:, 4] >= SMALLEST_INDEX)])
        for picture, rows in views
    ]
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


def _reader_view(stored: Image, row: Image, rng: Random) -> tuple[Image, int, int]:
    mark, suit, whole_card, height = row.tolist()
    error = rng.choice([0.015, 0.03, 0.05]) * (0.7 if whole_card else 1)
    zoom = math.exp(rng.gauss(0, error * 1.4))
    window = Patch(
        (STORED_SIZE[0] - 1) / 2 + rng.gauss(0, error * 32),
        (STORED_SIZE[1] - 1) / 2 + rng.gauss(0, error * 32),
        CROP_SIZE[0] * zoom * math.exp(rng.gauss(0, 0.07)),
        CROP_SIZE[1] * zoom,
        math.pi / 2 + rng.gauss(0, error * 1.8) + (math.pi if whole_card and rng.random() < 0.5 else 0),
    )
    crop = cut(stored, window)
    if not whole_card and mark in _LOPSIDED and height >= 18 and rng.random() < 0.04:
        crop, mark, suit = cv2.flip(crop, 1), MIRRORED_MARK, NO_SUIT
    return _recolour(crop, rng), mark, suit


def reader_batch(crops: Sequence[tuple[Image, Image]], rng: Random) -> Batch:
    pictures, marks, suits = zip(*(_reader_view(*rng.choice(crops), rng) for _ in range(READER_BATCH)), strict=True)
    return {
        "img": torch.from_numpy(normalise_crops(np.stack(pictures))).contiguous(memory_format=torch.channels_last),
        "marks": torch.tensor(marks),
        "suits": torch.tensor(suits),
    }


def _inspector_view(jpeg: Image, found: Patch, rng: Random) -> Image:
    error = rng.choice([0.01, 0.02, 0.04])
    zoom = VIEW_MARGIN * math.exp(rng.gauss(0, error * 1.3))
    window = Patch(
        found.x + rng.gauss(0, error * found.width),
        found.y + rng.gauss(0, error * found.width),
        found.width * zoom * math.exp(rng.gauss(0, error)),
        found.height * zoom,
        found.angle + rng.gauss(0, error) + rng.choice([0, math.pi]),
    )
    view = cut(_decoded(jpeg), window, VIEW_SIZE)
    if rng.random() < 0.25:
        crispness = rng.uniform(0.4, 1.4)
        view = cv2.addWeighted(view, 1 + crispness, cv2.GaussianBlur(view, (0, 0), 0.9), -crispness, 0)
    if rng.random() < 0.2:
        view = np.ascontiguousarray(view[..., rng.sample(range(3), 3)])
    return _recolour(cv2.flip(view, 1) if rng.random() < 0.5 else view, rng)


def inspector_batch(wholes: Sequence[tuple[Image, Patch, int]], rng: Random) -> Batch:
    chosen = rng.choices(wholes, k=INSPECTOR_BATCH)
    views = np.stack([_inspector_view(jpeg, found, rng) for jpeg, found, _ in chosen])
    return {
        "img": torch.from_numpy(normalise_crops(views)).contiguous(memory_format=torch.channels_last),
        "kinds": torch.tensor([kind_of_mark(mark) for _, _, mark in chosen]),
    }


def batch_maker(name: str, shards: Sequence[Path]) -> Callable[[Random], Batch]:
    if name == "reader":
        return partial(reader_batch, read_crops(shards))
    if name == "inspector":
        wholes = read_wholes(shards)
        # The scenes are mostly of backs, so faces and jokers count twice.
        return partial(inspector_batch, wholes + [whole for whole in wholes if whole[2] <= JOKER_MARK])
    scenes = read_scenes(shards)
    if name == "outliner":
        return partial(outliner_batch, [scene for scene in scenes if suits_outliner(scene[1])] or scenes)
    return partial(finder_batch, scenes)
