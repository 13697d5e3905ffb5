"""Finds cards by small details of their pictures, where no outline can be trusted: in heaps, fans and hands."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.geometry import Floats, Image, resize
from vision.identify.poses import Pose, Size, could_be_a_card, from_pixels, overlap

CARD_WIDTH = 128
"""In pixels. A face's keypoints are found at this size, and a table's at about it."""
_FOR_A_FACE, _FOR_A_TABLE = 220, 4000
_INDEXED = 110_000
"""Keypoints in all. Each takes a kilobyte while the index is built, so a large pack keeps only its strongest."""
_NEIGHBOURS = 6
_FEWEST_AGREEING = 3
_MOST_POSES = 50
_KD_TREES = {"algorithm": 1, "trees": 2}


@dataclass(frozen=True)
class Keypoints:
    places: Floats
    """A row for each, the strongest first: x, y, size, and angle in radians."""
    descriptors: Image
    size: Size
    """Of the picture in which they were found."""


_NONE = Keypoints(np.zeros((0, 4), np.float32), np.zeros((0, 128), np.uint8), (0, 0))


def _found(picture: Image, most: int, mask: Image | None = None) -> Keypoints:
    # Half of the darkest channel shows yellow on white, which plain grey does not.
    grey = cv2.addWeighted(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 0.6, picture.min(axis=2), 0.4, 0)
    grey = cv2.convertScaleAbs(grey, alpha=min(3, 240 / (np.percentile(grey[::4, ::4], 99) + 1)))
    points, descriptors = cv2.SIFT.create(most, contrastThreshold=0.03).detectAndCompute(grey, mask)
    if not points:
        return replace(_NONE, size=grey.shape[::-1])
    strongest = np.argsort([-point.response for point in points])
    points, descriptors = [points[at] for at in strongest], descriptors[strongest]
    places = np.array([(*point.pt, point.size, math.radians(point.angle)) for point in points], np.float32)
    # The square root makes distances between descriptors far more telling (RootSIFT).
    roots = np.sqrt(descriptors / (descriptors.sum(axis=1, keepdims=True) + 1))
    return Keypoints(places, np.minimum(512 * roots, 255).astype(np.uint8), grey.shape[::-1])


def keypoints_of(picture: Image) -> Keypoints:
    size = CARD_WIDTH, round(CARD_WIDTH * len(picture) / picture.shape[1])
    return _found(resize(picture, size), _FOR_A_FACE)


class KeypointIndex:
    def __init__(self, faces: Sequence[Keypoints]) -> None:
        self._sizes = [face.size for face in faces]
        most = _INDEXED // max(1, len(faces))
        faces = [Keypoints(face.places[:most], face.descriptors[:most], face.size) for face in faces or [_NONE]]
        self._owners = np.repeat(np.arange(len(faces)), [len(face.places) for face in faces])
        self._places = np.concatenate([face.places for face in faces])
        descriptors = np.concatenate([face.descriptors for face in faces], dtype=np.float32)
        cv2.setRNGSeed(0)  # The trees are random, and a photo should read the same each time.
        self._trees = cv2.flann.Index(descriptors, _KD_TREES) if len(self._owners) > _NEIGHBOURS else None

    def poses(self, picture: Image, mask: Image) -> list[tuple[int, Pose]]:
        """The number of a look and where it may lie, the best supported first."""
        if self._trees is None or not len((seen := _found(picture, _FOR_A_TABLE, mask)).places):
            return []
        nearest, squares = self._trees.knnSearch(
            seen.descriptors.astype(np.float32), _NEIGHBOURS, params={"checks": 48}
        )
        distances = np.sqrt(squares) + 1
        # A detail that several faces share still says where a card lies, so it counts, though for less.
        rows, columns = np.nonzero((distances < 1.12 * distances[:, :1]) & (distances < 290))
        weights = 0.15 + np.minimum(1, 4 * (1 - distances[rows, columns] / distances[rows, -1]))
        matched = nearest[rows, columns]
        found = []
        for number in np.flatnonzero(np.bincount(self._owners[matched]) >= _FEWEST_AGREEING).tolist():
            own = np.flatnonzero(self._owners[matched] == number)
            own = own[np.argsort(-weights[own])[:400]]
            clusters = _clusters(self._places[matched[own]], seen.places[rows[own]], weights[own], self._sizes[number])
            found += [(support, number, pose) for support, pose in clusters]
        kept: list[tuple[int, Pose]] = []
        for _, number, pose in sorted(found, key=lambda each: -each[0])[: 8 * _MOST_POSES]:
            if len(kept) < _MOST_POSES and sum(overlap(pose, old) > 0.75 for _, old in kept) < 2:
                kept.append((number, pose))
        return kept


def _clusters(known: Floats, seen: Floats, weights: Floats, size: Size) -> Iterator[tuple[float, Pose]]:
    """Each pair of keypoints gives a place, size and turn for the card. Those that agree are one card."""
    turns = seen[:, 2] / known[:, 2] * np.exp(1j * (seen[:, 3] - known[:, 3]))
    ours, theirs = seen[:, 0] + 1j * seen[:, 1], known[:, 0] + 1j * known[:, 1]
    expected = ours[:, None] + turns[:, None] * (theirs - theirs[:, None])
    slack = abs(turns[:, None]) * (0.04 * CARD_WIDTH + 0.3 * abs(theirs - theirs[:, None]))
    agree = (abs(expected - ours) < slack) & (abs(turns / turns[:, None] - 1) < 0.45) & (abs(turns) > 0.2)
    for _ in range(4):
        members = agree[(agree @ weights).argmax()].copy()
        # SIFT gives one place several keypoints, each turned another way.
        distinct = np.flatnonzero(members)[np.unique(np.round(theirs[members] / 3), return_index=True)[1]]
        if len(distinct) < _FEWEST_AGREEING or weights[distinct].sum() < 1.2:
            return
        agree[:, members] = False
        tolerance = 0.035 * CARD_WIDTH * float(np.median(abs(turns[distinct])))
        if fitted := _fitted(known[distinct, :2], seen[distinct, :2], tolerance, size):
            yield float(weights[distinct][fitted[1]].sum()), fitted[0]


def _fitted(known: Floats, seen: Floats, tolerance: float, size: Size) -> tuple[Pose, Floats] | None:
    """With as much freedom as the keypoints can pin down. Also which of them fit."""
    for fit, fewest in ((cv2.findHomography, 12), (cv2.estimateAffine2D, 6), (cv2.estimateAffinePartial2D, 3)):
        if len(known) >= fewest:
            matrix, fitting = fit(known, seen, method=cv2.RANSAC, ransacReprojThreshold=tolerance, maxIters=200)
            if matrix is not None and fitting.sum() >= fewest:
                pose = np.vstack([matrix, [0, 0, 1]])[:3] @ np.linalg.inv(from_pixels(size))
                if could_be_a_card(pose):
                    return pose / pose[2, 2], fitting.ravel() > 0
    return None
