"""A drawn table, seen by a watcher through a cheap webcam."""

from random import Random

import cv2
import numpy as np

from benchmarks.habits import through_webcam
from tests.helpers import sprites
from vision.scenes import demo
from vision.scenes.clutter import random_hand
from vision.scenes.film import ARM, Film
from vision.scenes.library import Library
from vision.scenes.table import Placed
from vision.watcher import Frame, Watcher
from vision.zones import stacked_zones

SIZE, WIDTH = (960, 540), 90


class Table:
    """A film and its watcher. `reports` holds each sighting as a map from ids to names."""

    def __init__(self, recogniser, surface=None):
        self.rng, self.frames, self.reports = Random(0), 0, []
        self.film = Film(
            demo.felt(SIZE) if surface is None else surface, WIDTH, random_hand(Library(), self.rng, ARM), self.rng
        )
        self.watcher = Watcher(recogniser, stacked_zones())

    def show(self, *moves, then=1):
        for picture in through_webcam([shot for move in (*moves, self.film.wait(then)) for shot in move], self.rng):
            self.frames += 1
            if sighting := self.watcher.see(Frame(picture, self.frames / 10)):
                self.last = sighting
                self.reports.append({card.id: name(card.seen) for card in sighting.cards})
        return self.reports[-1]

    def lay(self, cards, then=1, back=None):
        """Cards appear at once, and replace whatever lay there. Each has an x, a y and maybe a turn."""
        self.film.cards = {
            key: Placed(back if back and "back" in key else sprites(key.split(".")[0])[0], x, y, WIDTH, *turn)
            for key, (x, y, *turn) in cards.items()
        }
        return self.show(then=then)


def name(seen):
    return "back" if seen.face_down else f"{seen.card}{'' if seen.sure else '?'}"


def marbled():
    blots = np.random.default_rng(0).uniform(0.6, 1.4, (27, 48, 1)).astype(np.float32)
    return cv2.convertScaleAbs(demo.felt(SIZE) * cv2.resize(blots, SIZE, interpolation=cv2.INTER_NEAREST)[..., None])
