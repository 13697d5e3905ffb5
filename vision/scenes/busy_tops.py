"""Table tops whose print passes for cards: sprigs like pips, spaces like faces, and letterheads like jokers."""

import math
from itertools import product
from random import Random

import cv2
import numpy as np

from vision.geometry import Image
from vision.scenes.clutter import random_surface, tiled_surface
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import text_mask
from vision.scenes.lettering import BLACK, headline, paragraph
from vision.scenes.library import Library
from vision.scenes.paint import Colour, any_colour, blank, fit, hsv, paper_colour, scribble, stamp, with_corners
from vision.scenes.table import Placed, draw_table


def busy_surface(width: int, height: int, library: Library, rng: Random) -> Image:
    return rng.choices([tiled_surface, _cloth, _board, _papers], [3, 3, 2, 2])[0](width, height, library, rng)


def _emblem(panel: Image, ink: Colour, library: Library, rng: Random) -> None:
    """A picture, a silhouette, a sign or a doodle."""
    height, width = panel.shape[:2]
    if (style := rng.random()) < 0.55 and library.cutouts:
        cutout = fit(rng.choice(library.cutouts), width, height)
        stamp(panel, cutout[..., 3], width / 2, height / 2, ink if style < 0.2 else cutout[..., :3])
    elif style < 0.75:
        sign = text_mask(rng.choice("?!$&*@%"), rng.choice(library.fonts))
        stamp(panel, fit(sign, 0.6 * width, height), width / 2, height / 2, ink)
    else:
        scribble(doodle := panel.copy(), [ink, any_colour(rng)], rng.randint(6, 25), rng)
        panel[:] = doodle


def _sprig(ground: Colour, rng: Random) -> Image:
    """A few berries or petals, with leaves."""
    sheet, leaf = blank(48, 48, ground), rng.choice([hsv(0.33, 0.7, rng.uniform(0.1, 0.6)), BLACK, any_colour(rng)])
    petal = rng.choice([hsv(rng.gauss(0, 0.03), 0.85, 0.75), any_colour(rng)])
    for colour in (leaf, petal):
        for _ in range(rng.randint(1, 4)):
            at, radius = (rng.randint(11, 37), rng.randint(11, 37)), rng.randint(4, 9)
            cv2.line(sheet, at, (24, 40), leaf, 1, cv2.LINE_AA)
            axes = radius, rng.randint(radius // 2, radius)
            cv2.ellipse(sheet, at, axes, rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)
    return np.dstack([sheet, (sheet != ground).any(axis=2) * np.uint8(255)])


def _cloth(width: int, height: int, library: Library, rng: Random) -> Image:
    ground = paper_colour(rng) if rng.random() < 0.75 else any_colour(rng)
    sheet, pitch = blank(width, height, ground), rng.uniform(22, 70)
    sprigs, size = [_sprig(ground, rng) for _ in range(rng.randint(1, 4))], pitch * rng.uniform(0.5, 1)
    turned = [fit(np.ascontiguousarray(np.rot90(each, turn)), size, size) for each in sprigs for turn in range(4)]
    for x, y in product(np.arange(0, width + pitch, pitch), np.arange(0, height + pitch, pitch)):
        sprig = rng.choice(turned)
        stamp(sheet, sprig[..., 3], rng.gauss(x, pitch / 6), rng.gauss(y, pitch / 6), sprig[..., :3])
    for _ in range(rng.choice([0, 1, 2]) * width * height // 60000):
        side = rng.randint(50, 150)
        x, y = rng.randrange(width - side), rng.randrange(height - side)
        _emblem(sheet[y : y + side, x : x + side], any_colour(rng), library, rng)
    return sheet


def _board(width: int, height: int, library: Library, rng: Random) -> Image:
    """Its spaces run in tracks, edge to edge."""
    ground, font = hsv(rng.random(), rng.uniform(0, 0.25), rng.uniform(0.75, 0.98)), rng.choice(library.fonts)
    depth, pitch, tracks = rng.randint(105, 140), rng.uniform(42, 100), []
    for _ in range(1 + width // 400):
        spaces = [blank(80, depth, ground) for _ in range(rng.randint(6, 11))]
        for space in spaces:
            if rng.random() < 0.45:
                space[: depth // 5] = any_colour(rng)
            else:
                _emblem(space[depth // 3 : -20, 12:-12], rng.choice([BLACK, any_colour(rng)]), library, rng)
            paragraph(space[rng.choice([6, depth // 5 + 3]) : depth // 3 + 4, 8:-8], 7, BLACK, font, rng)
            cv2.rectangle(space, (0, 0), (79, depth - 1), BLACK, rng.randint(1, 2))
        at, turn = (rng.uniform(0, width), rng.uniform(0, height)), rng.choice([0, math.pi / 2, rng.uniform(0, 7)])
        tracks.append(Placed(Sprite(with_corners(np.hstack(spaces), 0)), *at, pitch * len(spaces), turn))
    return draw_table(blank(width, height, ground), tracks)[0]


def _papers(width: int, height: int, library: Library, rng: Random) -> Image:
    """Bills, letters and leaflets, of which a part has a card's size."""
    papers = []
    for _ in range(rng.randint(1, 3)):
        sheet, font = blank(240, rng.randint(280, 460), paper_colour(rng)), rng.choice(library.fonts)
        ink, side, top = rng.choice([BLACK, BLACK, any_colour(rng)]), rng.randint(30, 100), rng.randint(8, 30)
        _emblem(sheet[top : top + side, 120 - side // 2 : 120 + side // 2], ink, library, rng)
        for _ in range(rng.randint(1, 3)):
            top += rng.randint(22, 36)
            headline(sheet[top + side - 30 : top + side, 45:-45], ink, font, rng)
        paragraph(sheet[top + side + 12 : -14, 16:-16], rng.randint(7, 13), (60, 60, 60), font, rng)
        at = rng.uniform(0.1, 0.9) * width, rng.uniform(0.1, 0.9) * height
        papers.append(Placed(Sprite(with_corners(sheet, 0)), *at, rng.uniform(100, 330), rng.uniform(0, 7)))
    return draw_table(random_surface(width, height, library, rng), papers)[0]
