"""Card backs."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from vision.geometry import Image
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import text_mask
from vision.scenes.jokers import draw_figure
from vision.scenes.library import Library
from vision.scenes.paint import (
    Colour,
    any_colour,
    blank,
    blend,
    fit,
    hsv,
    paper_colour,
    pattern,
    random_part,
    scribble,
    shift_hue,
    stamp,
    with_corners,
)


def lattice_back(rng: Random, width: int = 160) -> Sprite:
    """A fine net of diamonds from edge to edge, as on casino cards."""
    hue = rng.choice([rng.gauss(0.98, 0.03), rng.gauss(0.62, 0.04), rng.random()])
    ground, figure = rng.sample([hsv(hue, rng.uniform(0.3, 1), rng.uniform(0.25, 0.95)), paper_colour(rng)], 2)
    tile, bar, height = blank(32, 32, ground), rng.randint(5, 14), round(width * rng.uniform(1.36, 1.58))
    tile[:bar] = tile[:, :bar] = figure
    side = rng.randint(width // 18, width // 6)
    turn = cv2.getRotationMatrix2D((0, 0), rng.choice([45, 45, 45, 0]), 1) * [[1], [rng.uniform(1, 1.7)]]
    net = cv2.warpAffine(fit(tile, side, side), turn, (2 * width, 2 * height), borderMode=cv2.BORDER_WRAP)
    return Sprite(with_corners(fit(net, width, height)), "back")


def _plaid(width: int, height: int, ground: Colour, rng: Random) -> Image:
    tile = blank(64, 64, ground)
    for colour in [any_colour(rng) for _ in range(rng.randint(1, 3))]:
        for start in rng.sample(range(60), rng.randint(1, 4)):
            band = slice(start, start + rng.choice([2, 3, rng.randint(4, 24)]))
            for threads in (tile[band], tile[:, band]):
                threads[:] = threads // 3 + np.array(colour) * 2 // 3
    side = rng.randint(width // 10, width // 2)
    turn = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 45, 45]), 1) * [[1], [rng.uniform(1, 1.9)]]
    return cv2.warpAffine(fit(tile, side, side), turn, (width, height), borderMode=cv2.BORDER_WRAP)


def _clouds(width: int, height: int, rng: Random) -> Image:
    """Smooth noise with rough edges, often in level bands like sea and sky. About -1 to 1."""
    numbers, across = np.random.default_rng(rng.getrandbits(32)), rng.choice([0.3, 0.5, 1])
    roughness = rng.uniform(0.3, 0.8)
    octaves = [
        roughness**octave
        * cv2.resize(
            numbers.standard_normal((3 << octave, max(1, round((2 << octave) * across)))),
            (width, height),
            interpolation=cv2.INTER_CUBIC,
        )
        for octave in range(5)
    ]
    return np.sum(octaves, axis=0)


def _painting(width: int, height: int, library: Library, rng: Random) -> Image:
    """Areas whose edges are as strong as a card's own, so that only the card's shape tells them apart."""
    hue = rng.random()

    def area() -> Image:
        if library.scenic and rng.random() < 0.3:
            return random_part(rng.choice(library.scenic), width, height, rng)
        return blank(width, height, hsv(hue + rng.gauss(0, 0.12), rng.random(), rng.uniform(0.03, 1)))

    sheet = area()
    for _ in range(rng.randint(2, 6)):
        edges = (_clouds(width, height, rng) - rng.uniform(-0.2, 1)) * rng.choice([200, 1000, 4000])
        blend(sheet, area(), edges.clip(0, 255))
    # Streaks, such as foam, lightning or marbling.
    for _ in range(rng.choice([0, 1, 2, 4])):
        streaks = 255 - np.abs(_clouds(width, height, rng) - rng.uniform(-1, 1)) * rng.uniform(800, 4000)
        colour = paper_colour(rng) if rng.random() < 0.75 else any_colour(rng)
        blend(sheet, blank(width, height, colour), streaks.clip(0, 255))
    return sheet


def picture_back(width: int, height: int, library: Library, rng: Random) -> Image:
    """A painting, a photo or one large figure, from edge to edge."""
    style = rng.random()
    if style < 0.5:
        return _painting(width, height, library, rng)
    if library.scenic and style < 0.72:
        sheet = random_part(rng.choice(library.scenic), width, height, rng)
        return shift_hue(sheet, rng) if rng.random() < 0.4 else sheet
    hue, saturation = rng.choice([0.08, rng.random()]), rng.uniform(0.18, 0.5)
    shades = [[hsv(hue, saturation * rng.uniform(0.8, 1.3), rng.uniform(0.6, 1)) for _ in range(2)] for _ in range(3)]
    sheet = fit(np.array(shades, np.uint8), width, height)
    top, left = rng.randint(1, height // 8), rng.randint(1, width // 8)
    draw_figure(sheet[top:-top, left:-left], any_colour(rng), replace(library, jokers=[]), rng)
    return sheet


def random_back(library: Library, rng: Random, width: int = 160) -> Sprite:
    height = round(width * rng.uniform(1.36, 1.58))
    style = rng.random()
    if style < 0.3:
        sheet = picture_back(width, height, library, rng)
    elif style < 0.46:
        sheet = lattice_back(rng, width).picture[..., :3].copy()
    elif library.backs and style < 0.62:
        sheet = fit(rng.choice(library.backs), width, height)
        sheet = shift_hue(sheet, rng) if rng.random() < 0.6 else sheet
    else:
        sheet = _ornament_back(width, height, library, rng)
    if rng.random() < 0.25:
        # The cut edge of the card stock, or a printed keyline.
        cv2.rectangle(sheet, (0, 0), (width - 1, len(sheet) - 1), (rng.randint(20, 255),) * 3, rng.randint(1, 3))
    return Sprite(with_corners(sheet, rng.uniform(0.04, 0.08)), "back")


def _ornament_back(width: int, height: int, library: Library, rng: Random) -> Image:
    paper = paper_colour(rng)
    ground = hsv(
        rng.choice([rng.gauss(0, 0.02), rng.gauss(0.62, 0.04), rng.random()]),
        rng.uniform(0.4, 1),
        rng.uniform(0.15, 0.9),
    )
    figure = paper if rng.random() < 0.7 else any_colour(rng)
    if rng.random() < 0.25:
        ground, figure = figure, ground
    style = rng.random()
    if style < 0.2 and library.surfaces:
        sheet = random_part(rng.choice(rng.choice(library.surfaces)), width, height, rng)
    elif style < 0.29:
        sheet = blank(width, height, ground if rng.random() < 0.7 else hsv(rng.random(), rng.uniform(0.4, 0.8), 0.95))
    elif style < 0.43:
        sheet = _plaid(width, height, rng.choice([paper, ground]), rng)
    elif style < 0.68:
        sheet = blank(width, height, ground)
        scribble(sheet, [figure, ground, ground], rng.randint(30, 120), rng)
        sheet[:, width - width // 2 :] = sheet[:, : width // 2][:, ::-1]
        sheet[height - height // 2 :] = sheet[: height // 2][::-1]
    else:
        # Drawn large and shrunk, an ornament gets the fine lines of an engraving.
        fineness = rng.choice([1, 1, 2])
        sheet = pattern(width * fineness, height * fineness, ground, figure, rng, width // 5)
        sheet = fit(sheet, width, height)
    if rng.random() < 0.35:
        _add_medallions(sheet, ground, figure, library, rng)
    border = round(width * rng.uniform(0.035, 0.1))
    if rng.random() < 0.4:
        inset = border + rng.randint(2, width // 12)
        cv2.rectangle(
            sheet, (inset, inset), (width - inset, height - inset), rng.choice([figure, ground]), rng.randint(1, 4)
        )
    if rng.random() < 0.55:
        edge = rng.choices([paper, any_colour(rng), hsv(rng.random(), 0.4, rng.uniform(0.03, 0.25))], [76, 12, 12])[0]
        sheet[:border] = sheet[-border:] = sheet[:, :border] = sheet[:, -border:] = edge
    return sheet


def _add_medallions(sheet: Image, ground: Colour, figure: Colour, library: Library, rng: Random) -> None:
    height, width = sheet.shape[:2]
    radius = round(width * rng.uniform(0.12, 0.3))
    emblem = text_mask(rng.choice(["&", "@", "CLUB", "Casino", "*", "S", "Royal"]), rng.choice(library.fonts))
    emblem = fit(emblem, radius * 1.4, min(radius * 1.3, radius * 1.4 * len(emblem) / emblem.shape[1]))
    for y in rng.choice([[height // 2], [height * 3 // 10, height * 7 // 10]]):
        cv2.circle(sheet, (width // 2, y), radius, ground, -1, cv2.LINE_AA)
        cv2.circle(sheet, (width // 2, y), radius, figure, rng.randint(1, 4), cv2.LINE_AA)
        stamp(sheet, emblem, width / 2, y, figure)
