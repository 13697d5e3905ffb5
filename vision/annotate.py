"""Draws a reading on its picture."""

import cv2
import numpy as np

from vision.geometry import Image, RotatedRect, cut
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
        text = "back" if card.face_down else f"{card.card or ''}{'' if card.sure else '?'}"
        label(drawn, text, card.patch.x, card.patch.y, max(12, card.patch.width / 5), colour)
    return drawn


def close_up(picture: Image, card: SeenCard) -> Image:
    """The card upright, with a little of the table around it."""
    patch = card.patch
    window = RotatedRect(patch.x, patch.y, patch.width * 1.3, patch.height * 1.2, patch.angle)
    return cut(picture, window, (200, 270))
