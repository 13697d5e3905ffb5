"""Small printed things that lie about on real tables, and are easily taken for backs or jokers."""

from random import Random

import cv2
import numpy as np

from vision.geometry import Image
from vision.scenes.backs import picture_back
from vision.scenes.clutter import random_lookalike
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import text_mask
from vision.scenes.lettering import BLACK, WHITE, headline, paragraph
from vision.scenes.library import Library
from vision.scenes.paint import any_colour, blank, blend, fit, hsv, paper_colour, pattern, scribble, stamp, with_corners


def random_oddment(library: Library, rng: Random) -> Sprite:
    kinds = [_packet, _banknote, _notepad, _receipt, _domino, _marker, _board_space, _cutout]
    return Sprite(rng.choices(kinds, [36, 12, 12, 8, 8, 16, 8, 10])[0](library, rng))


def _crumpled(sprite: Image, depth: float, rng: Random) -> Image:
    """A card lies flat and has straight edges. Wrappers and thin paper do not."""
    sprite = cv2.copyMakeBorder(sprite, 8, 8, 8, 8, cv2.BORDER_REPLICATE)
    sprite[:8, :, 3] = sprite[-8:, :, 3] = sprite[:, :8, 3] = sprite[:, -8:, 3] = 0
    height, width = sprite.shape[:2]
    bumps = np.random.default_rng(rng.getrandbits(32)).standard_normal((rng.randint(3, 7), 3, 3), np.float32)
    across, down, light = cv2.split(cv2.resize(bumps, (width, height), interpolation=cv2.INTER_CUBIC))
    rows, columns = np.indices((height, width), np.float32)
    sprite = cv2.remap(sprite, columns + depth * across, rows + depth * down, cv2.INTER_LINEAR)
    sprite[..., :3] = cv2.convertScaleAbs(sprite[..., :3] * (1 + 0.035 * depth * light[..., None]))
    return sprite


def _packet(library: Library, rng: Random) -> Image:
    """Sweets or crisps: a brand along a shiny wrapper with crimped ends. A square one resembles two backs in a fan."""
    length = rng.choice([rng.randint(88, 125), rng.randint(88, 125), rng.randint(125, 190), rng.randint(190, 320)])
    sheet = blank(length, 100, hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.25, 1)))
    if rng.random() < 0.4:
        colours = [tuple(sheet[0, 0].tolist()), any_colour(rng), rng.choice([BLACK, WHITE])]
        scribble(sheet, colours, rng.randint(10, 80), rng)
    if rng.random() < 0.5:
        start = rng.randrange(length // 2)
        sheet[:, start : start + length // 2] = picture_back(length // 2, 100, library, rng)
    for _ in range(rng.randint(0, 9)):
        cv2.circle(sheet, (rng.randrange(length), rng.randrange(100)), rng.randint(4, 12), any_colour(rng), -1)
    if rng.random() < 0.5:
        cv2.ellipse(sheet, (length // 2, 50), (length // 3, 28), rng.gauss(0, 8), 0, 360, any_colour(rng), -1)
    font, half = rng.choice(library.fonts), rng.randint(16, 34)
    headline(sheet[50 - half : 50 + half, 16:-16], rng.choice([WHITE, WHITE, any_colour(rng)]), font, rng)
    paragraph(sheet[78:, 16 : length // 2], 6, WHITE, font, rng)
    if rng.random() < 0.4:
        barcode = sheet[(top := rng.choice([8, 72])) : top + 20, -42:-16]
        barcode[:] = WHITE
        barcode[3:-4, rng.sample(range(2, 24), 11)] = BLACK
    shine = np.zeros(sheet.shape[:2], np.uint8)
    for _ in range(rng.randint(2, 9)):
        x, y = rng.randrange(length), rng.randrange(100)
        cv2.line(shine, (x, y), (x + rng.randint(-50, 50), y + rng.randint(-25, 25)), rng.randint(90, 255), 2)
    blend(sheet, blank(length, 100, WHITE), cv2.blur(shine, (3, 3)))
    sprite, pinch = with_corners(sheet, 0), rng.uniform(0, 9)
    for end in (sprite[:, :12], sprite[:, :-13:-1]):
        end[::4, :, :3] //= 2
        end[::4, :3, 3] = 0
    edge = pinch * np.sin(np.linspace(0, np.pi, length))
    sprite[abs(np.arange(100)[:, None] - 49.5) > 50 - edge, 3] = 0
    return _crumpled(np.ascontiguousarray(np.rot90(sprite)), rng.uniform(0.8, 4), rng)


def _banknote(library: Library, rng: Random) -> Image:
    length, hue = rng.randint(180, 240), rng.random()
    paper, ink = hsv(hue, rng.uniform(0.05, 0.45), rng.uniform(0.75, 1)), hsv(hue, rng.uniform(0.2, 0.7), 0.35)
    sheet, font = blank(length, 100, paper), rng.choice(library.fonts)
    sheet[6:-6, 6:-6] = pattern(length - 12, 88, paper, ink, rng, 12)
    sheet[16:-16, 18:-18] = cv2.addWeighted(sheet[16:-16, 18:-18], 0.25, blank(length - 36, 68, paper), 0.75, 0)
    cv2.ellipse(sheet, (round(length * rng.choice([0.5, 0.7])), 50), (26, 32), 0, 0, 360, ink, rng.choice([-1, 3]))
    value = fit(text_mask(rng.choice(["1", "5", "10", "20", "50", "100"]), font), 22, 18)
    for x, y in rng.sample([(22, 20), (length - 22, 20), (22, 80), (length - 22, 80)], rng.randint(2, 4)):
        cv2.circle(sheet, (x, y), 15, paper, -1)
        stamp(sheet, value, x, y, ink)
    headline(sheet[16:32, 40:-40], ink, font, rng)
    return _crumpled(with_corners(np.rot90(sheet), 0), rng.uniform(0.3, 2.5), rng)


def _notepad(library: Library, rng: Random) -> Image:
    height = rng.randint(150, 200)
    sheet = blank(120, height, rng.choice([paper_colour(rng), hsv(0.15, 0.45, 0.97), any_colour(rng)]))
    sheet[24 :: rng.randint(6, 11)] = rng.choice([(200, 160, 130), (150, 150, 150)])
    sheet[:, rng.randint(12, 22)] = (120, 120, 220)
    paragraph(
        sheet[24 : rng.randint(30, height), 20:], rng.randint(5, 9), (110, 50, 40), rng.choice(library.fonts), rng
    )
    if rng.random() < 0.5:
        sheet[: rng.randint(8, 20)] = any_colour(rng)
    else:
        binding = sheet if rng.random() < 0.5 else sheet.transpose(1, 0, 2)
        binding[:9, ::7] = binding[:9, 1::7] = binding[6:10, 2::7] = BLACK
    return with_corners(sheet, 0)


def _receipt(library: Library, rng: Random) -> Image:
    sheet, font = blank(110, rng.randint(140, 300), paper_colour(rng)), rng.choice(library.fonts)
    headline(sheet[8:28, 16:-16], BLACK, font, rng)
    paragraph(sheet[32:-12, 6:-6], rng.randint(4, 7), (70, 70, 70), font, rng)
    return _crumpled(with_corners(sheet, 0), rng.uniform(0.5, 3), rng)


def _domino(library: Library, rng: Random) -> Image:
    body, ink = rng.choice([(paper_colour(rng), BLACK), (paper_colour(rng), any_colour(rng)), (BLACK, WHITE)])
    sheet = blank(72, 144, body)
    sheet[71:73, 6:-6] = ink
    for middle in (36, 108):
        for x, y in rng.sample([(-19, -19), (19, -19), (-19, 0), (0, 0), (0, -19)], rng.randint(0, 4)):
            for side in (-1, 1):
                cv2.circle(sheet, (36 + side * x, middle + side * y), 6, ink, -1, cv2.LINE_AA)
    return with_corners(sheet, 0.1)


def _marker(library: Library, rng: Random) -> Image:
    """A scrap of paper, cut by hand, with a sign or a word on it."""
    height = rng.randint(100, 170)
    sheet = blank(110, height, rng.choice([paper_colour(rng)] * 3 + [hsv(rng.random(), 0.45, 0.97)]))
    ink, font = rng.choice([BLACK, BLACK, (140, 50, 30), (40, 40, 190), any_colour(rng)]), rng.choice(library.fonts)
    if (style := rng.random()) < 0.3:
        cells = np.array([[255 * (rng.random() < 0.6) for _ in range(5)] for _ in range(5)], np.uint8)
        code, size = np.kron(np.pad(cells, 1, constant_values=255), np.ones((12, 12), np.uint8)), rng.randint(50, 95)
        stamp(sheet, fit(code, size, size), 55, height / 2, BLACK)
    elif style < 0.65:
        sign = text_mask(rng.choice(["GM", "X", "N", "S", "P1", "W", "!", "Trump", "E"]), font)
        stamp(sheet, fit(sign, rng.randint(40, 85), rng.randint(30, 70)), 55, height * rng.uniform(0.4, 0.6), ink)
    else:
        stroke = np.array([[rng.randint(18, 92), rng.randint(18, height - 18)] for _ in range(rng.randint(3, 12))])
        cv2.polylines(sheet, [stroke.astype(np.int32)], False, ink, rng.randint(1, 5), cv2.LINE_AA)
    return _crumpled(with_corners(sheet, 0), rng.uniform(0.8, 3.5), rng)


def _board_space(library: Library, rng: Random) -> Image:
    """A space on a game's board."""
    sheet = blank(100, rng.randint(130, 175), hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.75, 0.95)))
    sheet[: rng.randint(20, 40)] = any_colour(rng)
    paragraph(sheet[44 : rng.randint(70, 130), 10:-10], 9, BLACK, rng.choice(library.fonts), rng)
    return with_corners(cv2.rectangle(sheet, (0, 0), (99, len(sheet) - 1), BLACK, 3), 0)


def _cutout(library: Library, rng: Random) -> Image:
    """Any object, squeezed to about a card's shape."""
    cutouts = library.cutouts
    return fit(rng.choice(cutouts), 110, rng.randint(130, 190)) if cutouts else random_lookalike(library, rng).picture
