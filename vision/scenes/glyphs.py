"""Masks of letters and suits, from fonts and from curves."""

from functools import lru_cache
from random import Random

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from rules.cards import Suit
from rules.errors import MalformedError
from vision.geometry import Floats, Image
from vision.scenes.paint import fit, trim

BUILT_IN_FONT = ""
_SIZE = 80
_SYMBOLS = dict(zip(Suit, "♠♥♦♣", strict=True))


@lru_cache(maxsize=256)
def _font(name: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype(name, _SIZE) if name else ImageFont.load_default(_SIZE)
    except OSError as error:
        raise MalformedError(f"The font {name} is not installed, or cannot be read.") from error


@lru_cache(maxsize=8192)
def text_mask(text: str, font: str = BUILT_IN_FONT) -> Image:
    """`font` is a file's path, or the name of a file among the system's fonts."""
    sheet = Pillow.new("L", (_SIZE * (len(text) + 1), _SIZE * 2))
    ImageDraw.Draw(sheet).text((_SIZE // 3, _SIZE // 4), text, 255, _font(font))
    return trim(np.asarray(sheet)).copy()


def letter_mask(letter: str, font: str, rng: Random) -> Image:
    """A rank as cards print it: a ten is squeezed, and its one is often a bare stroke."""
    if letter != "10":
        return text_mask(letter, font)
    one = text_mask("1", font) if rng.random() < 0.5 else np.full((8, 1), 255, np.uint8)
    zero = text_mask(rng.choice("00O"), font)
    parts = [
        fit(one, one.shape[1] * 64 / len(one) * rng.uniform(0.7, 1.2), 64),
        np.zeros((64, rng.randint(3, 10)), np.uint8),
        fit(zero, rng.uniform(30, 44), 64),
    ]
    return np.hstack(parts)


def crossed_q(font: str, rng: Random) -> Image:
    """Many cards have a narrow Q whose tail runs across its ring, which few fonts do."""
    ring = fit(text_mask("O", font), rng.uniform(32, 50), 64)
    mask, width = np.pad(ring, 12), ring.shape[1]
    start, end = (rng.uniform(-0.2, 0.35), rng.uniform(0.58, 0.8)), (rng.uniform(1, 1.22), rng.uniform(0.75, 1.05))
    tail = _curve(start, (0.5, start[1] - rng.uniform(0, 0.12)), (0.7, end[1] + rng.uniform(0, 0.1)), end)
    cv2.polylines(mask, [(tail * (width, 64) + 12).astype(np.int32)], False, 255, rng.randint(3, 6), cv2.LINE_AA)
    return trim(mask)


def font_suits(font: str) -> dict[Suit, Image] | None:
    """The font's own suit symbols, if it has them. Missing glyphs all draw as the same box."""
    masks = {suit: text_mask(symbol, font) for suit, symbol in _SYMBOLS.items()}
    return None if np.array_equal(masks[Suit.SPADES], masks[Suit.HEARTS]) else masks


def embolden(mask: Image, amount: int) -> Image:
    """Thicken strokes by `amount` pixels, or thin them if it is negative and they can bear it."""
    kernel = np.ones((abs(amount) + 1,) * 2, np.uint8)
    padded = cv2.copyMakeBorder(mask, 6, 6, 6, 6, cv2.BORDER_CONSTANT)
    changed = cv2.dilate(padded, kernel) if amount > 0 else cv2.erode(padded, kernel)
    return trim(changed) if changed.sum() > 0.45 * mask.sum() else mask


def _curve(*points: tuple[float, float]) -> Floats:
    t = np.linspace(0, 1, 14)[:, None]
    a, b, c, d = np.array(points)
    return (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d


def curve_suits(rng: Random) -> dict[Suit, Image]:
    """Four suit shapes in one random style. Each is its right half, mirrored."""
    notch, waist, foot, pinch = rng.uniform(0.18, 0.3), rng.uniform(0.1, 0.22), rng.uniform(0.1, 0.22), rng.random()
    heart = np.vstack(
        [
            _curve((0, notch), (0.06, -0.08), (0.5, -0.08), (0.5, 0.28)),
            _curve((0.5, 0.28), (0.5, 0.52), (waist, 0.7), (0, 1)),
        ]
    )
    stem = np.vstack([[(0, 0.4)], _curve((0.02, 0.5), (0.02, 0.8), (0.06, 0.93), (foot, 1)), [(0, 1)]])
    edge = _curve((0, 0), (0.167 - 0.04 * pinch, 0.167 + 0.04 * pinch), (0.333 - 0.04 * pinch, 0.35), (0.5, 0.5))
    radius, turn = rng.uniform(0.2, 0.245), np.linspace(0, 2 * np.pi, 28)
    leaf = np.column_stack([np.cos(turn), np.sin(turn)]) * radius
    core = np.array([(0, 0.3), (0.07, 0.4), (0.06, 0.5), (0.25, 0.5), (0.2, 0.64), (0, 0.62)])
    halves = {
        Suit.SPADES: [(0, 0.85) + heart * (1, -0.85), stem],
        Suit.HEARTS: [heart],
        Suit.DIAMONDS: [np.vstack([edge, (0, 1) + edge[::-1] * (1, -1)])],
        Suit.CLUBS: [leaf + (0, radius), leaf + (0.5 - radius, 0.58), core, stem],
    }
    masks = {}
    for suit, polygons in halves.items():
        mask = np.zeros((130, 130), np.uint8)
        for polygon in polygons:
            cv2.fillPoly(mask, [np.round((polygon + (0.5, 0)) * 129).astype(np.int32)], 255, cv2.LINE_AA)
        masks[suit] = trim(np.maximum(mask, mask[:, ::-1]))
    return masks
