"""Draws a reading on its picture."""

from collections.abc import Iterable

import cv2
import numpy as np

from rules.packs import label as card_label
from vision.geometry import Image, RotatedRect, cut, shrink
from vision.reading import Reading, SeenCard
from vision.scenes.glyphs import text_mask
from vision.scenes.paint import fit, stamp

_SURE, _UNSURE, _BACK = (120, 220, 60), (0, 170, 255), (255, 190, 120)


def label(picture: Image, text: str, x: float, y: float, height: float, colour: tuple[int, int, int]) -> None:
    mask = text_mask(text)
    mask = fit(mask, mask.shape[1] * height / len(mask), height)
    stamp(picture, np.full((len(mask) + 10, mask.shape[1] + 10), 220, np.uint8), x, y, (0, 0, 0))
    stamp(picture, mask, x, y, colour)


def annotate(picture: Image, reading: Reading) -> Image:
    drawn = picture.copy()
    thickness = 1 + max(picture.shape[:2]) // 800
    for card in reading.cards:
        colour = _BACK if card.face_down else _SURE if card.sure else _UNSURE
        outlines = [patch.corners().astype(np.int32) for patch in (card.patch, *card.indices)]
        cv2.polylines(drawn, outlines, True, colour, thickness, cv2.LINE_AA)
        text = "back" if card.face_down else f"{card_label(card.card or '')}{'' if card.sure else '?'}"
        label(drawn, text, card.patch.x, card.patch.y, max(12, card.patch.width / max(5, 0.6 * len(text))), colour)
    return drawn


def contact_sheet(cards: Iterable[tuple[str, Image]]) -> Image:
    """Pictures in rows, each over its name."""
    cells = []
    for name, picture in cards:
        cell, small = np.full((236, 210, 3), 40, np.uint8), shrink(picture, 200)
        left = (210 - small.shape[1]) // 2
        cell[205 - len(small) : 205, left : left + small.shape[1]] = small
        label(cell, name, 105, 220, min(16, 340 / len(name)), (255, 255, 255))
        cells.append(cell)
    columns = min(len(cells), max(6, round(len(cells) ** 0.5)))
    cells += [np.full_like(cells[0], 40)] * (-len(cells) % columns)
    return np.vstack([np.hstack(cells[start : start + columns]) for start in range(0, len(cells), columns)])


def close_up(picture: Image, card: SeenCard) -> Image:
    """The card upright, with a little of the table around it."""
    patch = card.patch
    window = RotatedRect(patch.x, patch.y, patch.width * 1.3, patch.height * 1.2, patch.angle)
    return cut(picture, window, (200, 270))
