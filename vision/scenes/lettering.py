"""Titles and running text, for other games' cards and for printed clutter."""

from random import Random

from vision.geometry import Image
from vision.scenes.glyphs import text_mask
from vision.scenes.paint import Colour, fit, stamp

BLACK, WHITE = (22, 22, 22), (245, 245, 245)
_TITLES = ("THE WELL", "Ember", "Old Ferryman", "HARVEST", "Storm of Ash", "THE LANTERN", "Minty", "CRUNCH", "Bank")
_LINES = (
    "When this comes into play, draw two",
    "and put one back. Who do you owe",
    "a favour? Until the end of the turn",
    "3 x tea 4.50   bread 2.10   total 6.60",
    "each other player may pay 1 to pass",
)


def headline(panel: Image, ink: Colour, font: str, rng: Random) -> None:
    """A title that about fills the panel."""
    height, width = panel.shape[:2]
    mask = text_mask(rng.choice(_TITLES), font)
    across = min(width, 0.8 * height * mask.shape[1] / len(mask))
    stamp(panel, fit(mask, across, 0.65 * height), width / 2, height / 2, ink)


def paragraph(panel: Image, size: int, ink: Colour, font: str, rng: Random) -> None:
    """Lines of `size` pixels, from the top of the panel to its bottom."""
    for y in range(size, len(panel) - size // 2, round(1.35 * size)):
        mask = text_mask(rng.choice(_LINES), font)
        line = fit(mask, mask.shape[1] * size / len(mask), size)[:, : round(panel.shape[1] * rng.uniform(0.6, 0.96))]
        stamp(panel, line, 2 + line.shape[1] / 2, y, ink)
