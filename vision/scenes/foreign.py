"""Faces of other packs than the French: from artwork, or made up in the manner of tarot, trading and family games."""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from vision.geometry import Image
from vision.scenes.backs import picture_back
from vision.scenes.faces import Sprite
from vision.scenes.glyphs import embolden, text_mask
from vision.scenes.lettering import BLACK, WHITE, headline, paragraph
from vision.scenes.library import Library
from vision.scenes.paint import (
    Colour,
    any_colour,
    blank,
    fit,
    hsv,
    paper_colour,
    random_part,
    shift_hue,
    stamp,
    stamp_both_ways,
    with_corners,
)

_WIDTH = 160
_NUMERALS = ("I", "II", "III", "IV", "VII", "IX", "XII", "XVI", "XXI", "3", "8", "14")

Painter = Callable[[Image, Library, Random, Random], None]
"""Paints a face on blank paper. The first generator gives every card of a pack the same numbers, and the second not."""


def random_pack(library: Library, rng: Random) -> Callable[[], Sprite]:
    """A function that deals the next face of one random pack."""
    if library.packs and rng.random() < 0.4:
        return pack_from_art(library, rng)
    paint: Painter = rng.choices([_oracle, _trading, _numbered, _shapes, _prompt, _pips], [26, 28, 16, 10, 8, 12])[0]
    aspect = rng.uniform(1.4, 1.85) if paint is _oracle else rng.choice([1.4, 1.55, rng.uniform(1.22, 1.95)])
    seed, paper, radius = rng.random(), paper_colour(rng), rng.uniform(0.03, 0.09)

    def deal() -> Sprite:
        sheet = blank(_WIDTH, round(_WIDTH * aspect), paper)
        paint(sheet, library, Random(seed), rng)
        return Sprite(with_corners(sheet, radius), "foreign")

    return deal


def pack_from_art(library: Library, rng: Random) -> Callable[[], Sprite]:
    pack, seed = rng.choice(library.packs), rng.random()
    return lambda: _reprinted(rng.choice(pack), Random(seed))


def _reprinted(picture: Image, style: Random) -> Sprite:
    """Printings of one pack differ in their paper, colours and margin."""
    height = round(_WIDTH * len(picture) / picture.shape[1] * style.uniform(0.94, 1.04))
    sheet = fit(picture, _WIDTH, height)
    if style.random() < 0.7:
        sheet = cv2.transform(sheet, np.diag(245 / np.percentile(sheet[::4, ::4], 95, axis=(0, 1)).clip(120)))
    if (tint := style.random()) < 0.25:
        sheet = shift_hue(sheet, style)
    elif tint < 0.35:
        sheet = cv2.cvtColor(cv2.convertScaleAbs(sheet.max(axis=2), alpha=1.25), cv2.COLOR_GRAY2BGR)
    if style.random() < 0.45:
        rim, inner = style.randint(4, 13), sheet[5:-5, 5:-5]
        sheet = blank(_WIDTH, height, style.choice([WHITE, WHITE, paper_colour(style), BLACK, any_colour(style)]))
        sheet[rim:-rim, rim:-rim] = fit(inner, _WIDTH - 2 * rim, height - 2 * rim)
    return Sprite(with_corners(sheet, style.uniform(0.03, 0.08)), "foreign")


def _illustrate(panel: Image, library: Library, rng: Random) -> None:
    height, width = panel.shape[:2]
    if library.packs and rng.random() < 0.35:
        panel[:] = shift_hue(random_part(rng.choice(rng.choice(library.packs)), width, height, rng), rng)
    elif library.scenic and rng.random() < 0.6:
        panel[:] = random_part(rng.choice(library.scenic), width, height, rng)
    else:
        panel[:] = picture_back(width, height, library, rng)


def _ink_on(ground: Image) -> Colour:
    return BLACK if ground.mean() > 110 else WHITE


def _oracle(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """A picture with a title."""
    sheet[:] = style.choice([sheet[0, 0].copy()] * 3 + [BLACK, any_colour(style)])
    rim, band, font = style.choice([1, *range(6, 15)]), style.randint(16, 34), style.choice(library.fonts)
    _illustrate(sheet[rim : -rim - band, rim:-rim], library, rng)
    ink = _ink_on(sheet[-rim - band :])
    if style.random() < 0.6:
        cv2.rectangle(sheet, (rim, rim), (_WIDTH - rim, len(sheet) - rim), ink, style.randint(1, 2))
    headline(sheet[-rim - band : -rim, rim + 8 : -rim - 8], ink, font, rng)
    if style.random() < 0.6:
        numeral = text_mask(rng.choice(_NUMERALS), font)
        stamp(sheet, fit(numeral, numeral.shape[1] * 11 / len(numeral), 11), _WIDTH / 2, rim + 12, ink)


def _trading(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """A name, a picture and a box of rules."""
    sheet[:] = style.choice([BLACK, BLACK, BLACK, WHITE, hsv(0.14, 0.7, 0.95), any_colour(style)])
    rim, font, split = style.randint(4, 10), style.choice(library.fonts), round(len(sheet) * style.uniform(0.5, 0.68))
    frame, hue = sheet[rim:-rim, rim:-rim], rng.random()
    frame[:] = hsv(hue, rng.uniform(0.05, 0.7), rng.uniform(0.15, 0.9))
    if rng.random() < 0.25:
        _illustrate(frame, library, rng)
    title, rules = frame[4:20, 4:-4], frame[split + style.choice([0, 12]) : -style.randint(6, 16), 6:-6]
    _illustrate(frame[22 : split - 4, 6:-6], library, rng)
    for box in (title, rules):
        if style.random() < 0.8:
            box[:] = hsv(hue, rng.uniform(0, 0.25), rng.uniform(0.7, 0.95))
    headline(title[2:-2, : rng.randint(60, 110)], _ink_on(title), font, rng)
    paragraph(rules[: rng.randint(len(rules) // 2, len(rules))], style.randint(5, 8), _ink_on(rules), font, rng)
    for number in range(rng.randint(0, 3)):
        cv2.circle(title, (title.shape[1] - 8 - 12 * number, 8), 5, any_colour(rng), -1, cv2.LINE_AA)


def _numbered(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """A large number or sign on a bold colour, and again in the corners."""
    height, rim = len(sheet), style.choice([1, *range(7, 14)])
    colour = hsv(rng.choice([0, 0.14, 0.33, 0.58, rng.random()]), rng.uniform(0.6, 1), rng.choice([0.12, *[0.85] * 6]))
    sign = text_mask(rng.choice([*"0123456789", "+2", "+4", "12", "Ø", "«", "?"]), style.choice(library.fonts))
    sign = embolden(sign, style.choice([2, 4, 6]))
    sheet[rim:-rim, rim:-rim], ink = colour, WHITE
    if style.random() < 0.75:
        axes, line = (style.randint(44, 60), round(height * style.uniform(0.25, 0.42))), style.choice([-1, -1, 5])
        cv2.ellipse(sheet, (_WIDTH // 2, height // 2), axes, style.choice([0, 25, 30]), 0, 360, WHITE, line)
        ink = colour if line < 0 else WHITE
    large, small = (
        fit(sign, size * min(1.3, sign.shape[1] / len(sign)), size)
        for size in (style.randint(55, 85), style.randint(18, 32))
    )
    if style.random() < 0.6:
        stamp(sheet, large, _WIDTH / 2 + 3, height / 2 + 3, BLACK)
    stamp(sheet, large, _WIDTH / 2, height / 2, ink)
    stamp_both_ways(sheet, small, rim + 6 + small.shape[1] / 2, rim + 7 + len(small) / 2, WHITE)


def _shapes(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """A few plain shapes on white."""
    count, pitch = rng.randint(1, 3), len(sheet) * style.uniform(0.22, 0.28)
    colour = hsv(rng.choice([0, 0.38, 0.78, rng.random()]), rng.uniform(0.6, 1), rng.uniform(0.4, 0.9))
    turns = np.linspace(0, 2 * np.pi, rng.choice([4, 4, 3, 6, 40, 40, 40, 40]), endpoint=False)
    across = np.cos(turns)
    down = np.sign(np.sin(turns)) * abs(np.sin(turns)) ** rng.choice([1, 0.6]) + rng.choice([0, 0.4]) * np.sin(
        4 * across * (len(turns) > 6)
    )
    size, fill = (style.uniform(36, 58), pitch * style.uniform(0.3, 0.4)), rng.choice([0, 0.3, 1])
    for number in range(count):
        middle = _WIDTH / 2, len(sheet) / 2 + pitch * (number - (count - 1) / 2)
        points = (np.column_stack([across, down]) * size + middle).astype(np.int32)
        cv2.fillPoly(sheet, [points], (fill * np.array(colour) + (1 - fill) * sheet[0, 0]).tolist(), cv2.LINE_AA)
        cv2.polylines(sheet, [points], True, colour, 3, cv2.LINE_AA)


def _prompt(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """Words, as story games have them."""
    ground = style.choice([sheet[0, 0].copy(), BLACK, any_colour(style)])
    rim, font = style.choice([1, 8]), style.choice(library.fonts)
    sheet[rim:-rim, rim:-rim] = ground
    ink = _ink_on(sheet)
    if style.random() < 0.7:
        cv2.rectangle(sheet, (10, 10), (_WIDTH - 10, len(sheet) - 10), any_colour(style), style.randint(1, 5))
    headline(sheet[18:40, 20:-20], ink, font, rng)
    paragraph(sheet[50 : rng.randint(100, len(sheet) - 40), 18:-18], style.randint(8, 14), ink, font, rng)
    cv2.circle(sheet, (style.choice([28, _WIDTH // 2]), len(sheet) - 28), style.randint(5, 12), any_colour(rng), -1)


def _pips(sheet: Image, library: Library, style: Random, rng: Random) -> None:
    """Several of one emblem in a frame, with a bare number in the corner."""
    cutouts = library.cutouts
    emblem = rng.choice(cutouts) if cutouts else with_corners(picture_back(60, 60, library, rng), 0.49)
    columns, rows = rng.choice([(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (2, 4), (3, 2), (3, 3)])
    across, down = (_WIDTH - 44) / columns, (len(sheet) - 56) / rows
    emblem = fit(emblem, across * rng.uniform(0.5, 0.9), down * rng.uniform(0.7, 0.95))
    for column, row in np.ndindex(columns, rows):
        stamp(sheet, emblem[..., 3], 22 + across * (column + 0.5), 28 + down * (row + 0.5), emblem[..., :3])
    if style.random() < 0.7:
        cv2.rectangle(sheet, (9, 9), (_WIDTH - 9, len(sheet) - 9), BLACK)
    number, size = text_mask(str(columns * rows), style.choice(library.fonts)), style.randint(10, 18)
    stamp_both_ways(sheet, fit(number, 0.65 * size, size), 20, 14 + size / 2, BLACK)
