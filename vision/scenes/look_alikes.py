"""Made-up packs whose faces differ in little: a colour, a count, a number or a few words. No two faces are the same."""

from collections.abc import Callable, Sequence
from itertools import product
from random import Random

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.scenes.glyphs import embolden, text_mask
from vision.scenes.library import Library
from vision.scenes.paint import Colour, any_colour, blank, fit, hsv, paper_colour, random_part, scribble, stamp
from vision.scenes.paint import stamp_both_ways as both_ways

_WIDTH = 192
_BLACK, _WHITE = (20, 20, 20), (250, 250, 250)
_WORDS = "the a of who what your storm road old queen gift fire lost take draw each turn secret river oath why two"


def _colours(count: int, rng: Random) -> list[Colour]:
    """Hues that a player could tell apart."""
    hues = rng.sample([0, 0.14, 0.36, 0.58, 0.77], count)
    return [
        hsv(hue + rng.gauss(0, 0.012), rng.uniform(0.65, 1), rng.uniform(0.5, 0.9) + 0.1 * (hue == 0.14))
        for hue in hues
    ]


def _sheet(rng: Random, colour: Colour | None = None) -> Image:
    return blank(_WIDTH, round(_WIDTH * rng.uniform(1.38, 1.62)), colour or paper_colour(rng))


def _sign(text: str, font: str, height: float) -> Image:
    mask = embolden(text_mask(text, font), 3)
    return fit(mask, height * min(1.3, mask.shape[1] / len(mask)), height)


def _write(panel: Image, size: int, font: str, rng: Random) -> None:
    ink = _BLACK if panel.mean() > 110 else _WHITE
    for y in range(size // 2 + 1, len(panel) - size // 2, round(1.4 * size)):
        mask = text_mask(" ".join(rng.choices(_WORDS.split(), k=max(2, panel.shape[1] // (2 * size)))), font)
        stamp(panel, fit(mask, panel.shape[1] * rng.uniform(0.7, 1), size), panel.shape[1] / 2, y, ink)


def _outlines(rng: Random) -> list[Floats]:
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    x, y = np.cos(turns), np.sin(turns)
    squarish = np.sign(x) * abs(x) ** 0.6, np.sign(y) * abs(y) ** 0.6
    shapes = [squarish, (x**3, y**3), (x, 0.7 * y + 0.35 * np.sin(4 * x)), (x * (1 + y) / 2, y)]
    shapes += [(x / (abs(x) + abs(y)), y / (abs(x) + abs(y))), (x * (0.75 + 0.25 * np.cos(5 * turns)), y)]
    return [np.column_stack(shape) for shape in rng.sample(shapes, 3)]


def shapes(library: Library, rng: Random) -> list[Image]:
    """Every count of every shape, in every colour and filling."""
    paper, faces = _sheet(rng), []
    pitch, line, hatch = len(paper) * rng.uniform(0.22, 0.28), rng.randint(2, 5), rng.randint(4, 7)
    size = rng.uniform(40, 70), pitch * rng.uniform(0.32, 0.42)
    for count, outline, colour, filling in product((1, 2, 3), _outlines(rng), _colours(3, rng), range(3)):
        mask = np.zeros(paper.shape[:2], np.uint8)
        rows = len(paper) / 2 + pitch * (np.arange(count) - (count - 1) / 2)
        points = [(outline * size + (_WIDTH / 2, y)).astype(np.int32) for y in rows]
        if filling:
            cv2.fillPoly(mask, points, 255, cv2.LINE_AA)
        if filling == 1:
            mask[:, np.arange(_WIDTH) % hatch >= 1 + hatch // 6] = 0
        cv2.polylines(mask, points, True, 255, line, cv2.LINE_AA)
        stamp(face := paper.copy(), mask, _WIDTH / 2, len(paper) / 2, colour)
        faces.append(face)
    return faces


def numbers(library: Library, rng: Random) -> list[Image]:
    """Every sign on every colour."""
    paper, font, faces = _sheet(rng), rng.choice(library.fonts), []
    rim, large, small = rng.choice([1, *range(7, 16)]), rng.randint(55, 100), rng.randint(20, 38)
    oval, slant, shadow = rng.choice([0, -1, -1, 6]), rng.choice([0, 25, 35]), rng.random() < 0.6
    for colour, text in product(_colours(4, rng), [*"012345678", "+2", "Ø", "«", "?"]):
        face, middle = paper.copy(), (_WIDTH // 2, len(paper) // 2)
        face[rim:-rim, rim:-rim] = colour
        if oval:
            cv2.ellipse(face, middle, (64, len(face) * 2 // 5), slant, 0, 360, _WHITE, oval, cv2.LINE_AA)
        if shadow:
            stamp(face, _sign(text, font, large + 5), middle[0] + 2, middle[1] + 2, _BLACK)
        stamp(face, _sign(text, font, large), *middle, colour if oval < 0 else _WHITE)
        both_ways(face, _sign(text, font, small), rim + 6 + small / 2, rim + 8 + small / 2, _WHITE)
        faces.append(face)
    return faces


def _picture(width: int, height: int, library: Library, rng: Random) -> Image:
    if library.scenic:
        return random_part(rng.choice(library.scenic), width, height, rng)
    picture = blank(width, height, any_colour(rng))
    scribble(picture, [any_colour(rng) for _ in range(5)], 30, rng)
    return picture


def illustrated(library: Library, rng: Random, count: int = 40) -> list[Image]:
    """One frame in a few colours, with a picture and rules of its own on each face."""
    paper, font, faces = _sheet(rng, rng.choice([_BLACK, _BLACK, _WHITE])), rng.choice(library.fonts), []
    rim, split, size = rng.randint(6, 12), round(len(paper) * rng.uniform(0.5, 0.75)), rng.randint(6, 10)
    hues = [rng.random() for _ in range(rng.randint(1, 5))]
    for _ in range(count):
        face, hue = paper.copy(), rng.choice(hues)
        frame = face[rim:-rim, rim:-rim]
        frame[:] = hsv(hue, 0.45, 0.55)
        frame[26 : split - 6, 7:-7] = _picture(frame.shape[1] - 14, split - 32, library, rng)
        title, rules = frame[5:22, 5:-5], frame[split:-10, 7:-7]
        title[:] = rules[:] = hsv(hue, 0.15, 0.85)
        _write(title[2:, : rng.randint(70, 130)], 11, font, rng)
        _write(rules[3 : rng.randint(len(rules) // 2, len(rules)), 4:-4], size, font, rng)
        faces.append(face)
    return faces


def prompts(library: Library, rng: Random) -> list[Image]:
    """Nothing but words."""
    paper, font, size = (
        _sheet(rng, rng.choice([None, None, any_colour(rng)])),
        rng.choice(library.fonts),
        rng.randint(11, 20),
    )
    cv2.rectangle(paper, (12, 12), (_WIDTH - 12, len(paper) - 12), any_colour(rng), rng.randint(1, 6))
    faces = [paper.copy() for _ in range(30)]
    for face in faces:
        _write(face[50 : rng.randint(130, len(face) - 30), 24:-24], size, font, rng)
    return faces


def ranked(library: Library, rng: Random) -> list[Image]:
    """A few pictures, each with several values in a corner."""
    paper, font, size, faces = _sheet(rng), rng.choice(library.fonts), rng.randint(26, 48), []
    pictures: Sequence[Image] = [_picture(_WIDTH - 20, len(paper) - 20, library, rng) for _ in range(5)]
    for picture, text in product(pictures, "1234578"):
        faces.append(face := paper.copy())
        face[10:-10, 10:-10] = picture
        cv2.circle(face, (14 + size * 2 // 3,) * 2, size * 3 // 4, _WHITE, -1, cv2.LINE_AA)
        stamp(face, _sign(text, font, size), 14 + size * 2 / 3, 14 + size * 2 / 3, _BLACK)
    return faces


KINDS: tuple[Callable[[Library, Random], list[Image]], ...] = (shapes, numbers, illustrated, prompts, ranked)
