"""Card backs and jokers, the two kinds of card that are known by their whole picture."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from rules.cards import JOKER
from vision.geometry import Image
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import text_mask
from vision.scenes.library import Library
from vision.scenes.paint import (
    Colour,
    any_colour,
    blank,
    blend,
    fit,
    hsv,
    paper_colour,
    random_part,
    scribble,
    shift_hue,
    stamp,
    stamp_both_ways,
    with_corners,
)


def pattern(width: int, height: int, ground: Colour, figure: Colour, rng: Random, largest: int | None = None) -> Image:
    """A repeating ornament, as on card backs and table cloths."""
    side = rng.randint(4, max(5, largest or width // 5))
    tile = blank(32, 32, ground)
    if rng.random() < 0.5:
        scribble(tile, [figure, figure, ground], rng.randint(2, 9), rng)
        tile = np.vstack([np.hstack([tile, tile[:, ::-1]]), np.hstack([tile[::-1], tile[::-1, ::-1]])])
    elif rng.random() < 0.7:
        tile[: rng.randint(4, 16)] = tile[:, : rng.randint(4, 16)] = figure
    else:
        cv2.circle(tile, (16, 16), rng.randint(6, 15), figure, rng.choice([-1, 4]))
    turn = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 45]), 1) * [[1], [rng.choice([1, 1.5])]]
    return cv2.warpAffine(fit(tile, side, side), turn, (width, height), borderMode=cv2.BORDER_WRAP)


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


def _picture_back(width: int, height: int, library: Library, rng: Random) -> Image:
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
    _draw_figure(sheet[top:-top, left:-left], any_colour(rng), replace(library, jokers=[]), rng)
    return sheet


def random_back(library: Library, rng: Random, width: int = 160) -> Sprite:
    height = round(width * rng.uniform(1.36, 1.58))
    style = rng.random()
    if style < 0.42:
        sheet = _picture_back(width, height, library, rng)
    elif library.backs and style < 0.62:
        sheet = fit(rng.choice(library.backs), width, height)
        sheet = shift_hue(sheet, rng) if rng.random() < 0.6 else sheet
    else:
        sheet = _ornament_back(width, height, library, rng)
    if rng.random() < 0.25:
        # The cut edge of the card stock, or a printed keyline.
        cv2.rectangle(sheet, (0, 0), (width - 1, height - 1), (rng.randint(20, 255),) * 3, rng.randint(1, 3))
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


def random_joker(library: Library, rng: Random, width: int = 160) -> Sprite:
    height = round(width * rng.uniform(1.38, 1.56))
    if library.jokers and rng.random() < 0.35:
        art = fit(rng.choice(library.jokers), width, height)
        return Sprite(with_corners(shift_hue(art, rng) if rng.random() < 0.4 else art), "joker", JOKER)
    sheet = blank(width, height, paper_colour(rng))
    ink = rng.choice([(25, 25, 25), (25, 25, 25), (40, 35, 200), any_colour(rng)])
    left, top = round(width * rng.uniform(0.14, 0.28)), round(height * rng.uniform(0.1, 0.28))
    _draw_figure(sheet[top:-top, left:-left], ink, library, rng)
    _draw_joker_corners(sheet, ink, rng.choice(library.fonts), rng)
    return Sprite(with_corners(sheet), "joker", JOKER)


def _draw_figure(middle: Image, ink: Colour, library: Library, rng: Random) -> None:
    height, width = middle.shape[:2]
    cutouts = [picture for group in library.clutter for picture in group if picture.shape[2] == 4]
    source = rng.random()
    if source < 0.5 and library.jokers:
        figure = fit(rng.choice(library.jokers)[50:-50, 42:-42][:, :: rng.choice([1, -1])], width, height)
        middle[:] = cv2.multiply(shift_hue(figure, rng), middle, scale=1 / 255)
    elif source < 0.7 and cutouts:
        figure = fit(rng.choice(cutouts), width, height)
        stamp(middle, figure[..., 3], width / 2, height / 2, figure[..., :3])
    else:
        scribble(middle, [ink, rng.choice([ink, any_colour(rng)]), (245, 245, 245)], rng.randint(15, 60), rng)


def _draw_joker_corners(sheet: Image, ink: Colour, font: str, rng: Random) -> None:
    width = sheet.shape[1]
    word, size = rng.choice(["JOKER", "JOKER", "JOKER", "Joker", "JOLLY"]), width * rng.uniform(0.07, 0.13)
    x, y = width * rng.uniform(0.08, 0.12), width * rng.uniform(0.1, 0.15)
    style = rng.random()
    if style < 0.55:
        for number, letter in enumerate(word):
            stamp_both_ways(sheet, fit(text_mask(letter, font), size * 0.8, size), x, y + number * size * 1.2, ink)
        return
    if style < 0.85:
        star = np.zeros((64, 64), np.uint8)
        turns = np.arange(5) * 4 * np.pi / 5
        points = 32 + 28 * np.column_stack([np.sin(turns), -np.cos(turns)])
        for point, following in zip(points, np.roll(points, 1, axis=0), strict=True):
            cv2.fillConvexPoly(star, np.array([point, following, (32, 32)], np.int32), 255)
        if rng.random() < 0.5:
            star = cv2.circle(np.zeros_like(star), (32, 32), 31, 255, -1) & ~star
        stamp_both_ways(sheet, fit(star, size * 1.5, size * 1.5), x + size / 4, y, ink)
    if rng.random() < 0.7:
        stamp_both_ways(sheet, fit(text_mask(word, font), size * 4.4, size), x + size * rng.uniform(2.2, 3.4), y, ink)
