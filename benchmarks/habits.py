"""Draconis tasks as untidy people play them, filmed through a cheap webcam."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from random import Random

import cv2
import numpy as np

from rules.cards import STANDARD_DECK, Card, codes
from vision.geometry import Image
from vision.scenes.camera import CHEAP_WEBCAM
from vision.scenes.clutter import random_die, random_hand
from vision.scenes.faces import Sprite
from vision.scenes.film import ARM, Film, Shots, row
from vision.scenes.library import Library
from vision.scenes.table import Placed
from vision.zones import Zones

SIZE = (960, 540)
CARD_WIDTH = 78
ZONES: Zones = {"gm": [(0.14, 0), (1, 0), (1, 0.5), (0.14, 0.5)], "player": [(0.14, 0.5), (1, 0.5), (1, 1), (0.14, 1)]}
HABITS = (
    "flipping one at a time",
    "a late card",
    "sweeping in stages",
    "clearing one side",
    "swapping with no empty table",
    "a resting hand",
    "a nudged card",
    "a bumped camera",
    "piles outside the zones",
)
FIDGETS = ("a hand roaming over the cards", "a hand moving beside the cards", "rolling dice")
SWAY = "a swaying camera"
_PAUSE = 0.9


@dataclass
class Task:
    gm: list[str]
    player: list[str]
    habits: Collection[str]
    at_rest: bool = False
    """Its last card has landed."""

    @property
    def fair_hands(self) -> list[list[str]]:
        """What a verdict may show for the player. Before a late card lands, that is the hand without it."""
        return [self.player, self.player[:-1]] if "a late card" in self.habits else [self.player]


@dataclass
class Players:
    surface: Image
    face: Callable[[Card], Sprite]
    back: Sprite
    library: Library
    rng: Random
    tasks: list[Task] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.film = Film(self.surface, CARD_WIDTH, random_hand(self.library, self.rng, ARM), self.rng)
        self._gm_deck: list[Card] = []

    def _names(self, side: str) -> list[str]:
        return [name for name in self.film.cards if name.startswith(side)]

    def _deal(self, side: str, sprites: list[Sprite], places: list[tuple[float, float]], first: int = 0) -> Shots:
        names = [f"{side} {len(self.tasks)} {first + number}" for number in range(len(sprites))]
        return self.film.deal(
            {name: (sprite, x + 0.07, y) for name, sprite, (x, y) in zip(names, sprites, places, strict=False)}
        )

    def _fidget(self, habits: Collection[str]) -> Callable[[float], Placed] | None:
        rng, (width, height) = self.rng, SIZE
        phase, pace = rng.uniform(0, math.tau), rng.uniform(1.2, 2.2)
        if "a hand roaming over the cards" in habits:
            edge = rng.choice([-1, 1])
            return lambda time: self.film.reaching(
                width * (0.57 + 0.33 * math.sin(pace * time + phase)),
                height * (0.5 + 0.18 * edge + 0.2 * math.sin(1.7 * pace * time)),
                edge * math.pi / 2 + 0.3 * math.sin(time),
            )
        if "a hand moving beside the cards" in habits:
            return lambda time: self.film.reaching(
                width * (0.78 + 0.1 * math.sin(2 * pace * time + phase)), height * (0.5 + 0.015 * math.sin(9 * time)), 0
            )
        if "rolling dice" in habits:
            picture, size = random_die(self.library, rng)
            return lambda time: Placed(
                Sprite(picture),
                width * (0.57 + 0.38 * math.sin(pace * time + phase)),
                height * (0.5 + 0.17 * math.sin(2.3 * pace * time)),
                size * CARD_WIDTH,
                9 * time,
            )
        return None

    def _disturb(self, habits: Collection[str]) -> Shots:
        film, rng = self.film, self.rng
        if "a resting hand" in habits:
            yield from film.rest_hand(rng.choice(self._names("gm") + self._names("player")), 1.5)
            yield from film.wait(0.7)
        if "a nudged card" in habits:
            name = rng.choice(self._names("gm") + self._names("player"))
            yield from film.nudge(name, rng.uniform(-0.2, 0.2), rng.uniform(-0.3, 0.3), rng.uniform(-0.2, 0.2))
            yield from film.wait(0.7)
        if "a bumped camera" in habits:
            yield from film.bump(rng.uniform(-20, 20), rng.uniform(-20, 20))
            yield from film.wait(0.7)

    def play(self, habits: Collection[str]) -> Shots:
        """The GM deals through one deck. Each task's player has a deck of their own, so their cards may repeat."""
        film, rng = self.film, self.rng
        if len(self._gm_deck) < 5:
            self._gm_deck = rng.sample(STANDARD_DECK, len(STANDARD_DECK))
        gm, player = (
            [self._gm_deck.pop() for _ in range(rng.randint(2, 5))],
            rng.sample(STANDARD_DECK, rng.randint(2, 5)),
        )
        self.tasks.append(task := Task(codes(gm), codes(player), habits))
        film.fidget, film.sway = self._fidget(habits), 8 * (SWAY in habits)
        if "piles outside the zones" in habits:
            film.cards["pile draw"] = Placed(self.back, 62, 140, CARD_WIDTH, 0.05)
            film.cards["pile discard"] = Placed(
                self.face(rng.choice(STANDARD_DECK)), 62, 400, CARD_WIDTH, rng.gauss(0, 0.1)
            )
        yield from film.sweep(self._names("gm")) if self._names("gm") else ()
        yield from self._deal("gm", [self.back] * len(gm), row(len(gm), 0.26))
        yield from film.wait(_PAUSE)
        yield from film.sweep(self._names("player")) if self._names("player") else ()
        places, late = row(len(player), 0.74), "a late card" in habits
        yield from self._deal("player", [self.face(card) for card in player[: len(player) - late]], places)
        yield from film.wait(_PAUSE)
        early = rng.random() < 0.3
        yield from self._disturb(habits) if early else ()
        faces = dict(zip(self._names("gm"), map(self.face, gm), strict=True))
        for name in list(faces)[:-1] if "flipping one at a time" in habits else ():
            yield from film.flip({name: faces.pop(name)})
            yield from film.wait(0.7)
        yield from film.flip(faces)
        if late:
            yield from film.wait(_PAUSE)
            yield from self._deal("player", [self.face(player[-1])], places[-1:], first=9)
        task.at_rest = True
        yield from film.wait(1.8)
        yield from () if early else self._disturb(habits)
        yield from self._clear(habits)

    def _clear(self, habits: Collection[str]) -> Shots:
        film, names = self.film, self._names("gm") + self._names("player")
        if "swapping with no empty table" in habits:
            return
        if "clearing one side" in habits:
            names = self._names(self.rng.choice(["gm", "player"]))
        if "sweeping in stages" in habits:
            self.rng.shuffle(names)
            yield from film.sweep([names.pop() for _ in range(len(names) // 2)])
            yield from film.wait(0.8)
        yield from film.sweep(names)
        yield from film.wait(0.8)


@cache
def _noise() -> Image:
    return np.random.default_rng(0).normal(128, 16, (1400, 2200, 3)).clip(0, 255).astype(np.uint8)


def through_webcam(shots: Iterable[Image], rng: Random) -> Iterator[Image]:
    """As CHEAP_WEBCAM.shoot gives them, but in 8-bit arithmetic, which is four times as quick."""
    lamp, share = np.diag(CHEAP_WEBCAM.lamp), CHEAP_WEBCAM.noise / 16
    last: Image | None = None
    for shot in shots:
        x, y = rng.randrange(256), rng.randrange(256)
        if shot is not last:
            last, lit = shot, cv2.transform(cv2.GaussianBlur(shot, (5, 5), CHEAP_WEBCAM.blur), lamp)
        noisy = cv2.addWeighted(lit, 1, _noise()[y : y + len(lit), x : x + lit.shape[1]], share, -128 * share)
        jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, CHEAP_WEBCAM.quality])[1]
        frame = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
        assert frame is not None
        yield frame
