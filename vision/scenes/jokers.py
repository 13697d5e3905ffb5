"""Jokers. Their pictures have little in common, so the word or badge in the corner is taught as their index."""

from random import Random

import cv2
import numpy as np

from rules.cards import JOKER, STANDARD_DECK, Rank
from vision.geometry import Image
from vision.scenes.artwork import corner_mark
from vision.scenes.faces import Sprite, all_corners
from vision.scenes.glyphs import embolden, text_mask
from vision.scenes.library import Library
from vision.scenes.paint import (
    Colour,
    any_colour,
    blank,
    fit,
    hsv,
    paper_colour,
    pattern,
    scribble,
    shift_hue,
    stamp,
    stamp_both_ways,
    trim,
    with_corners,
)

_COURTS = [card for card in STANDARD_DECK if card.rank and card.rank >= Rank.JACK]


def random_joker(library: Library, rng: Random, width: int = 160) -> Sprite:
    height = round(width * rng.uniform(1.38, 1.56))
    if library.jokers and rng.random() < 0.2:
        art = rng.choice(library.jokers)
        indices = all_corners(*place, four=False) if (place := corner_mark(art)) else []
        art = fit(art, width, height)
        return Sprite(with_corners(shift_hue(art, rng) if rng.random() < 0.4 else art), "joker", JOKER, indices)
    paper = paper_colour(rng) if rng.random() < 0.9 else hsv(rng.random(), rng.uniform(0.05, 0.3), 0.95)
    sheet, font = blank(width, height, paper), rng.choice(library.fonts)
    ink = rng.choice([(25, 25, 25), (25, 25, 25), (40, 35, 200), (40, 35, 200), any_colour(rng)])
    word = rng.choice(["JOKER"] * 6 + ["Joker", "Joker", "JOLLY"])
    _draw_middle(sheet, word, ink, font, library, rng)

    mark, size = _corner_mark(word, font, rng)
    mark = fit(mark, *(np.array(mark.shape[::-1]) * size * width / max(mark.shape)))
    x, y = np.array(mark.shape[::-1]) / 2 + (rng.uniform(0.025, 0.07) * width, rng.uniform(0.035, 0.09) * width)
    four = mark.shape[1] < 0.25 * width and len(mark) < 0.4 * height and rng.random() < 0.25
    for side in (x, width - x) if four else (x,):
        stamp_both_ways(sheet, np.full((len(mark) + 6, mark.shape[1] + 6), 255, np.uint8), side, y, paper)
        stamp_both_ways(sheet, mark, side, y, ink)
    reach = max(len(mark), 1.1 * mark.shape[1], 0.22 * width) / 2
    indices = all_corners(x / width, (y - reach) / height, (y + reach) / height, four)
    return Sprite(with_corners(sheet), "joker", JOKER, indices, beside=mark.shape[1] > 1.5 * len(mark))


def _draw_middle(sheet: Image, word: str, ink: Colour, font: str, library: Library, rng: Random) -> None:
    height, width = sheet.shape[:2]
    left, top = round(width * rng.uniform(0.14, 0.28)), round(height * rng.uniform(0.07, 0.28))
    if rng.random() < 0.15:
        left = top = round(width * rng.uniform(0.04, 0.1))
    middle, style = sheet[top:-top, left:-left], rng.random()
    if rng.random() < 0.12:
        ground = hsv(rng.random(), rng.uniform(0.2, 0.7), rng.uniform(0.8, 1))
        middle[:] = pattern(middle.shape[1], len(middle), ground, paper_colour(rng), rng)
    if style < 0.2 and library.decks:
        # Many a joker is a king in disguise.
        court = rng.choice(library.decks).pictures[rng.choice(_COURTS)][40 : rng.choice([170, 296]), 70:-70]
        middle[:] = cv2.multiply(fit(court, middle.shape[1], len(middle)), middle, scale=1 / 255)
    elif style < 0.3:
        size = min(middle.shape[:2]) * rng.uniform(0.4, 0.6)
        for _ in range(rng.randint(1, 4)):
            badge = _badge(font, rng) if rng.random() < 0.5 else rng.choice([*rng.choice(library.suit_styles).values()])
            x, y = rng.gauss(0.5, 0.12) * width, rng.gauss(0.5, 0.12) * height
            stamp(sheet, fit(badge, size, size), x, y, rng.choice([ink, (40, 35, 200), (25, 25, 25)]))
    else:
        draw_figure(middle, ink, library, rng)
    if rng.random() < 0.2:
        middle[:] = cv2.cvtColor(cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.2:
        middle[len(middle) - len(middle) // 2 :] = middle[: len(middle) // 2][::-1, ::-1]
    if rng.random() < 0.25:
        cv2.rectangle(sheet, (left, top), (width - left, height - top), ink, rng.randint(1, 2))
    if rng.random() < 0.3:
        across = width * rng.uniform(0.35, 0.62)
        caption = fit(text_mask(word, font), across, across * rng.uniform(0.2, 0.32))
        stamp(sheet, caption, width / 2, height * rng.choice([0.12, 0.74, 0.82]), ink)


def draw_figure(middle: Image, ink: Colour, library: Library, rng: Random) -> None:
    height, width = middle.shape[:2]
    cutouts = library.cutouts
    source = rng.random()
    if source < 0.55 and library.jokers:
        figure = fit(rng.choice(library.jokers)[50:-50, 42:-42][:, :: rng.choice([1, -1])], width, height)
        middle[:] = cv2.multiply(shift_hue(figure, rng), middle, scale=1 / 255)
    elif source < 0.72 and cutouts:
        figure = fit(rng.choice(cutouts), width, height)
        stamp(middle, figure[..., 3], width / 2, height / 2, figure[..., :3])
    else:
        scribble(middle, [ink, rng.choice([ink, any_colour(rng)]), (245, 245, 245)], rng.randint(15, 60), rng)


def _corner_mark(word: str, font: str, rng: Random) -> tuple[Image, float]:
    """A mask, and its longer side in card widths."""
    style, boldness = rng.random(), rng.choice([0, 0, 2, 4])
    if style < 0.16:
        return _monogram(font, rng), rng.uniform(0.14, 0.32)
    if style < 0.34:
        return _badge(font, rng), rng.uniform(0.11, 0.24)
    line = embolden(text_mask(word, font), boldness)
    line = fit(line, 64 * rng.uniform(2.6, 4.6), 64)
    if style < 0.45:
        star = [fit(_badge(font, rng), 64, 64), np.zeros((64, 12), np.uint8)] if rng.random() < 0.4 else []
        return np.hstack([*star, line]), rng.uniform(0.25, 0.55)
    if style < 0.54:
        return np.ascontiguousarray(np.rot90(line, rng.choice([1, -1]))), rng.uniform(0.3, 0.6)
    letters = [embolden(text_mask(letter, font), boldness) for letter in word]
    if rng.random() < 0.15:
        letters.insert(rng.choice([0, len(letters)]), _badge(font, rng))
    across, gap, first = rng.uniform(0.7, 1.25), rng.randint(4, 22), rng.choice([1, 1, rng.uniform(1.1, 1.6)])
    column, y = np.zeros((640, 140), np.uint8), 0
    for number, letter in enumerate(letters):
        size = 64 * (1 if number else first)
        letter = fit(letter, min(138, size * across * letter.shape[1] / len(letter)), size)
        left = 70 - letter.shape[1] // 2
        column[y : y + len(letter), left : left + letter.shape[1]] = letter
        y += len(letter) + gap
    return trim(column), rng.uniform(0.36, 0.78)


def _monogram(font: str, rng: Random) -> Image:
    """A maker's initials, printed over one another. From afar they look much like a rank above its suit."""
    monogram, widest = np.zeros((96, 96), np.uint8), rng.randint(22, 42)
    for letter in rng.choice(["US", "US", "US", "$", "$", "JK", "JR", "&", "*"]):
        across, down = round(widest * rng.uniform(0.5, 1)), rng.choice([48, rng.randint(30, 48)])
        part = monogram[48 - down : 48 + down, 48 - across : 48 + across]
        np.maximum(part, fit(text_mask(letter, font), 2 * across, 2 * down), out=part)
    return trim(monogram)


def _badge(font: str, rng: Random) -> Image:
    """A star or a small picture, often in a ring."""
    badge = np.zeros((64, 64), np.uint8)
    if rng.random() < 0.75:
        rays = rng.choice([5, 5, 5, 4, 6, 8])
        turns, radii = np.arange(2 * rays) * np.pi / rays, np.tile([30, rng.uniform(10, 15)], rays)
        points = 32 + radii[:, None] * np.column_stack([np.sin(turns), -np.cos(turns)])
        cv2.fillPoly(badge, [points.astype(np.int32)], 255, cv2.LINE_AA)
    else:
        picture = blank(64, 64, (0, 0, 0))
        scribble(picture, [(255, 255, 255), (255, 255, 255), (0, 0, 0)], rng.randint(10, 25), rng)
        badge = np.hstack([picture[:, :32, 0], picture[:, 31::-1, 0]])
    disc, ring = cv2.circle(np.zeros_like(badge), (32, 32), 31, 255, -1), rng.random()
    if ring < 0.35:
        return disc & ~badge
    return cv2.circle(badge & disc, (32, 32), 30, 255, 3) if ring < 0.6 or not badge.any() else badge
