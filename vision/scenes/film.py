"""A drawn table on which cards are dealt, turned and swept, frame by frame."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.scenes.clutter import HAND_LENGTH
from vision.scenes.faces import Sprite
from vision.scenes.paint import fit
from vision.scenes.table import Placed, draw_table

FRAMES_A_SECOND = 10
ARM = 3.0
_RIM = 48
Shots = Iterator[Image]


class Film:
    """Each move yields its frames. A still table yields the same array again, so that it costs nothing."""

    def __init__(self, surface: Image, card_width: float, hand: Sprite, rng: Random) -> None:
        self.surface, self.card_width, self.rng = surface, card_width, rng
        self.cards: dict[str, Placed] = {}
        self.rate = FRAMES_A_SECOND
        self.camera_shift = (0.0, 0.0)
        self.time, self.sway = 0.0, 0.0
        """`sway` is how far a hand-held camera swings, in pixels."""
        self.fidget: Callable[[float], Placed] | None = None
        """Something that keeps moving: where it is at each time."""
        self._drawn_cards, self._table = list[Placed](), surface
        self._hand = hand
        self._hand_at: tuple[float, float] | None = None

    def _shot(self) -> Image:
        self.time += 1 / self.rate
        if [*map(id, cards := list(self.cards.values()))] != [*map(id, self._drawn_cards)]:
            self._drawn_cards, self._table = cards, draw_table(self.surface, cards)[0]
        things = [self.fidget(self.time)] if self.fidget else []
        things += [self.reaching(*self._hand_at)] if self._hand_at else []
        picture = draw_table(self._table, things)[0] if things else self._table
        if self.sway or any(self.camera_shift):
            # Mirroring the rim first is twice as quick as leaving that to the warp.
            wider, view = cv2.copyMakeBorder(picture, *[_RIM] * 4, cv2.BORDER_REFLECT), self.view
            view[:, 2] -= view[:, :2] @ (_RIM, _RIM)
            picture = cv2.warpAffine(wider, view, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return picture

    @property
    def view(self) -> Floats:
        """From the table to the picture."""
        across, down, turn, zoom = self.sway * np.sin(self.time * np.array([2.1, 3.3, 1.7, 1.1]))
        view = cv2.getRotationMatrix2D((self.surface.shape[1] / 2, len(self.surface) / 2), 0.07 * turn, 1 + zoom / 900)
        view[:, 2] += np.add(self.camera_shift, (across, down))
        return view

    def reaching(self, x: float, y: float, away: float | None = None) -> Placed:
        """A hand at this place, whose arm runs off at the angle `away`, or else to the nearer edge."""
        away = math.copysign(math.pi / 2, y - len(self.surface) / 2) if away is None else away
        length = HAND_LENGTH * (1 + ARM) * self.card_width
        offset = length / 2 - self.card_width
        return Placed(self._hand, x + offset * math.cos(away), y + offset * math.sin(away), length, away)

    def _move(self, seconds: float, step: Callable[[float], None]) -> Shots:
        frames = max(1, round(seconds * self.rate))
        for number in range(1, frames + 1):
            step(number / frames)
            yield self._shot()

    def _edge(self, y: float) -> float:
        return len(self.surface) + self.card_width * 1.2 if y > len(self.surface) / 2 else -self.card_width * 1.2

    def wait(self, seconds: float) -> Shots:
        frames = round(seconds * self.rate)
        yield from (self._shot() for _ in range(frames)) if self.fidget or self.sway else [self._shot()] * frames

    def deal(self, cards: dict[str, tuple[Sprite, float, float]]) -> Shots:
        """Slide named cards in from the nearer edge, to places given as fractions of the picture."""
        height, width = self.surface.shape[:2]
        goals = {
            name: Placed(
                sprite,
                x * width + self.rng.gauss(0, 3),
                y * height + self.rng.gauss(0, 5),
                self.card_width,
                self.rng.gauss(0, 0.07),
            )
            for name, (sprite, x, y) in cards.items()
        }

        def step(done: float) -> None:
            for name, goal in goals.items():
                self.cards[name] = replace(goal, y=goal.y + (self._edge(goal.y) - goal.y) * (1 - done))

        yield from self._move(0.4, step)

    def carry(self, name: str, goal: Placed) -> Shots:
        """A hand brings a card in from the nearer edge, holding it by that end, and leaves without it."""
        edge = self._edge(goal.y)
        grip = goal.y + math.copysign(goal.width, edge)

        def reach(done: float) -> None:
            self._hand_at = (goal.x, edge + (grip - edge) * done) if done else None

        def bring(done: float) -> None:
            reach(done)
            self.cards[name] = replace(goal, y=goal.y + (edge - grip) * (1 - done))

        yield from self._move(0.4, bring)
        yield from self.wait(0.2)
        yield from self._move(0.4, lambda done: reach(1 - done))

    def flip(self, faces: dict[str, Sprite]) -> Shots:
        before = {name: self.cards[name] for name in faces}

        def step(done: float) -> None:
            for name, placed in before.items():
                sprite, narrow = faces[name] if done > 0.5 else placed.sprite, max(0.15, abs(math.cos(done * math.pi)))
                picture = fit(sprite.picture, sprite.picture.shape[1] * narrow, len(sprite.picture))
                self.cards[name] = replace(placed, sprite=replace(sprite, picture=picture), width=placed.width * narrow)

        yield from self._move(0.4, step)

    def sweep(self, names: Sequence[str] | None = None) -> Shots:
        before = {name: self.cards[name] for name in (self.cards if names is None else names)}

        def step(done: float) -> None:
            for name, placed in before.items():
                self.cards[name] = replace(placed, y=placed.y + (self._edge(placed.y) - placed.y) * done)
                self._hand_at = (placed.x, self.cards[name].y) if done < 1 else None

        yield from self._move(0.5, step)
        self.cards = {name: placed for name, placed in self.cards.items() if name not in before}

    def nudge(self, name: str, across: float, down: float, turn: float) -> Shots:
        """Distances are in card widths."""
        placed = self.cards[name]

        def step(done: float) -> None:
            x, y = placed.x + across * placed.width * done, placed.y + down * placed.width * done
            self.cards[name] = replace(placed, x=x, y=y, angle=placed.angle + turn * done)

        yield from self._move(0.2, step)

    def rest_hand(self, name: str, seconds: float) -> Shots:
        """A hand comes in, lies on a card, and leaves."""
        x, y = self.cards[name].x, self.cards[name].y

        def reach(done: float) -> None:
            self._hand_at = (x, self._edge(y) + (y - self._edge(y)) * done) if done else None

        yield from self._move(0.4, reach)
        yield from self.wait(seconds)
        yield from self._move(0.4, lambda done: reach(1 - done))

    def bump(self, across: float, down: float) -> Shots:
        """Knock the camera to a new offset, in pixels."""
        self.camera_shift = across * 1.5, down * 1.5
        yield self._shot()
        self.camera_shift = across, down
        yield self._shot()


def row(count: int, y: float, pitch: float = 0.115) -> list[tuple[float, float]]:
    return [(0.5 + (number - (count - 1) / 2) * pitch, y) for number in range(count)]
