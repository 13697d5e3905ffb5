"""A drawn table, seen by a watcher through a cheap webcam, or replayed from what its observer once saw."""

import gzip
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import msgspec
import numpy as np

from benchmarks.habits import through_webcam
from tests.helpers import sprites
from vision.geometry import RotatedRect
from vision.reading import Crop, Odds
from vision.scenes import demo
from vision.scenes.clutter import random_hand
from vision.scenes.film import ARM, Film
from vision.scenes.library import Library
from vision.scenes.table import Placed
from vision.tracking.observation import Glance, Observation
from vision.tracking.place import gap
from vision.tracking.tracker import Tracker
from vision.watcher import Frame, Watcher
from vision.zones import stacked_zones

SIZE, WIDTH = (960, 540), 90
RECORDINGS = Path(__file__).with_name("observations.json.gz")
Step = tuple[Observation, list[tuple[RotatedRect, Glance]]]
"""Glances are kept by where they fell, so that a changed tracker, whose places have other keys, still gets them."""


def load_recordings():
    """For each test, the observations of each of its moves."""
    text = gzip.decompress(RECORDINGS.read_bytes())
    return msgspec.json.decode(text, type=dict[str, list[list[Step]]], dec_hook=lambda _, pixels: np.array(pixels))


def save_recordings(recordings):
    def rounded(value):
        if isinstance(value, dict):
            return {key: rounded(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(rounded, value))
        return round(value, 4) if isinstance(value, float) else value

    plain = rounded(msgspec.to_builtins(recordings, enc_hook=lambda value: value.tolist()))
    RECORDINGS.write_bytes(gzip.compress(msgspec.json.encode(plain, order="sorted"), mtime=0))


def _without_pixels(card):
    crops = tuple(Crop(crop.whole_card, np.zeros(0)) for crop in card.crops)
    names = {str(name): chance for name, chance in card.odds.names.items()}
    return replace(card, card=card.card and str(card.card), guesses=(), crops=crops, odds=Odds(names))


class _RecordingTracker(Tracker):
    def __init__(self, moves):
        super().__init__()
        self._moves = moves

    def update(self, observation):
        finds = tuple(replace(find, card=_without_pixels(find.card)) for find in observation.finds)
        glances = [
            (place.patch, observation.glances[place.key]) for place in self.places if place.key in observation.glances
        ]
        self._moves[-1].append((replace(observation, finds=finds, glances={}), glances))
        return super().update(observation)


class Table:
    """A film and its watcher. `reports` holds each new table as a map from ids to names."""

    def __init__(self, recogniser, surface=None):
        self.rng, self.frames, self.reports, self.moves = Random(0), 0, [], []
        self.film = Film(
            demo.felt(SIZE) if surface is None else surface, WIDTH, random_hand(Library(), self.rng, ARM), self.rng
        )
        self.watcher = Watcher(recogniser, stacked_zones(), _RecordingTracker(self.moves))

    def show(self, *moves, then=1):
        self.moves.append([])
        for picture in through_webcam([shot for move in (*moves, self.film.wait(then)) for shot in move], self.rng):
            self.frames += 1
            if sighting := self.watcher.see(Frame(picture, self.frames / 10)):
                self.last = sighting
                self._note({card.id: card.seen for card in sighting.cards})
        return self.reports[-1]

    def _note(self, cards):
        if self.reports[-1:] != [report := {key: name(cards[key]) for key in sorted(cards)}]:
            self.reports.append(report)

    def lay(self, cards, then=1, back=None):
        """Cards appear at once, and replace whatever lay there. Each has an x, a y and maybe a turn."""
        self.film.cards = {
            key: Placed(back if back and "back" in key else sprites(key.split(".")[0])[0], x, y, WIDTH, *turn)
            for key, (x, y, *turn) in cards.items()
        }
        return self.show(then=then)


class ReplayedTable(Table):
    """Nothing is filmed or read: each move gives the tracker what was observed when it was recorded."""

    def __init__(self, moves, surface=None):
        super().__init__(None, surface)
        self._recorded, self._tracker = iter(moves), Tracker()

    def show(self, *moves, then=1):
        for observation, glances in next(self._recorded):
            nearest = {
                place.key: min(glances, key=lambda each, place=place: gap(place.patch, each[0]))[1]
                for place in self._tracker.places
                if glances
            }
            if (table := self._tracker.update(replace(observation, glances=nearest))) is not None:
                self._note(table)
        return self.reports[-1]


def name(seen):
    return "back" if seen.face_down else f"{seen.card}{'' if seen.sure else '?'}"


def marbled():
    blots = np.random.default_rng(0).uniform(0.6, 1.4, (27, 48, 1)).astype(np.float32)
    return cv2.convertScaleAbs(demo.felt(SIZE) * cv2.resize(blots, SIZE, interpolation=cv2.INTER_NEAREST)[..., None])
