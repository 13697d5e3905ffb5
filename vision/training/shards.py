"""Draws a round's scenes once, into files that training then reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Literal

import cv2
import numpy as np

from vision.geometry import Floats, Image, resize
from vision.networks.detector import OUTLINER_CARD_WIDTH, Detection, Detector
from vision.recogniser import Recogniser
from vision.scenes.library import Library
from vision.scenes.random_tables import lookalike_table, mat_table, random_table
from vision.training.outlines import labelled_outlines
from vision.training.samples import (
    SCENE_SIDE,
    STORED_SIZE,
    Sample,
    as_card,
    as_found,
    false_alarms,
    finder_labels,
    miscuts,
    random_rejects,
    true_samples,
)

SCENES_PER_SHARD = 250


@dataclass(frozen=True)
class Example:
    picture: Image
    labels: Floats | None
    """None for a picture that only gives crops to the reader."""
    samples: Sequence[Sample]
    outlines: Floats | None = None
    """For the inspector. A picture has them if it has labels."""


def _detected(detector: Detector, scene: Image, zoom: float) -> list[Detection]:
    side = round(SCENE_SIDE * zoom)
    return detector.detect(resize(scene, (side, side)), (SCENE_SIDE, SCENE_SIDE))


def drawn_example(
    library: Library,
    seed: str,
    cutter: Recogniser | None,
    mostly_backs: bool,
    hard: bool = False,
    foreign: bool = False,
) -> Example:
    rng = Random(seed)
    picture, truth = random_table(SCENE_SIDE, library, rng, mostly_backs, hard, foreign)
    detections = _detected(cutter.detectors.finder, picture, rng.choice([0.75, 1, 1, 1.25])) if cutter else []
    if cutter:
        width = truth[0].patch.width if truth else rng.uniform(40, 110)
        detections = (
            _detected(cutter.detectors.outliner, picture, OUTLINER_CARD_WIDTH / width * rng.uniform(0.8, 1.2))
            + detections
        )
    samples = [as_found(sample, detections) if rng.random() < 0.6 else sample for sample in true_samples(truth, rng)]
    rejects = [sample for sample in random_rejects(truth, rng) if not cutter or rng.random() < 0.6]
    rejects += [sample for sample in miscuts(truth, rng) if rng.random() < 0.3]
    samples += [*rejects, *islice(false_alarms(truth, detections), 8)]
    return Example(picture, finder_labels(truth), samples, labelled_outlines(truth, detections, rejects, rng))


def lookalike_example(library: Library, seed: str, cutter: Recogniser | None, *, mat: bool = False) -> Example:
    rng = Random(seed)
    picture, things = (mat_table if mat else lookalike_table)(SCENE_SIDE, library, rng)
    truth = [thing for thing in things if thing.mark != "nothing"]
    detections = _detected(cutter.detectors.outliner, picture, rng.uniform(0.5, 1)) if cutter else []
    detections += _detected(cutter.detectors.finder, picture, 1) if cutter else []
    cards = [as_found(sample, detections) for sample in true_samples(truth, rng) if sample.whole_card]
    lookalikes = [
        as_card(thing.patch, rng) for thing in things if thing.mark == "nothing" and (mat or thing.visible > 0.6)
    ]
    lookalikes = [each for each in lookalikes if max(abs(each.patch.centre - SCENE_SIDE / 2)) < 0.45 * SCENE_SIDE]
    # The detections come best first, and a tiled table would give dozens.
    rejects = [*lookalikes, *miscuts(truth, rng)]
    samples = [*cards, *rejects, *islice(false_alarms(truth, detections), 5)]
    return Example(picture, finder_labels(truth), samples, labelled_outlines(truth, detections, rejects, rng))


def write_shard(path: Path, examples: Sequence[Example]) -> None:
    scenes = [example for example in examples if example.labels is not None]
    jpegs = [cv2.imencode(".jpg", scene.picture, [cv2.IMWRITE_JPEG_QUALITY, 94])[1] for scene in scenes]
    labels = [scene.labels for scene in scenes if scene.labels is not None]
    outlines = [scene.outlines for scene in scenes if scene.outlines is not None]
    crops = [sample.crop(example.picture) for example in examples for sample in example.samples]
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(
            file,
            jpegs=np.concatenate(jpegs),
            jpeg_ends=np.cumsum([len(jpeg) for jpeg in jpegs]),
            labels=np.concatenate(labels),
            label_ends=np.cumsum([len(rows) for rows in labels]),
            outlines=np.concatenate(outlines),
            outline_ends=np.cumsum([len(rows) for rows in outlines]),
            crops=np.array(crops, np.uint8).reshape(-1, *STORED_SIZE[::-1], 3),
            crop_rows=np.array([sample.row for example in examples for sample in example.samples]).reshape(-1, 4),
        )
    unfinished.replace(path)


def read_scenes(paths: Sequence[Path], rows: Literal["label", "outline"] = "label") -> list[tuple[Image, Floats]]:
    """Each scene as a JPEG, and its labels or its outlines."""
    scenes: list[tuple[Image, Floats]] = []
    for path in paths:
        with np.load(path) as shard:
            jpegs, labels = (np.split(shard[f"{name}s"], shard[f"{name}_ends"][:-1]) for name in ("jpeg", rows))
        scenes += zip(jpegs, labels, strict=True)
    return scenes


def read_crops(paths: Sequence[Path]) -> list[tuple[Image, Image]]:
    """Each crop with its row of mark, suit, whole card and height."""
    crops: list[tuple[Image, Image]] = []
    for path in paths:
        with np.load(path) as shard:
            crops += zip(shard["crops"], shard["crop_rows"], strict=True)
    return crops
