"""Says what would make a picture easier to read."""

import cv2
import numpy as np

from vision.geometry import Image, cut, index_window
from vision.reading import Reading

SMALLEST_CARD = 60
ADVICE = {
    "dark": "It is too dark. Add a lamp, to one side of the camera.",
    "glare": "Glare can wash out a card. Dim the lamp or move it to one side, or take off glossy sleeves.",
    "small": "The cards are too small in the picture. Bring the camera closer.",
    "blurred": "The picture is out of focus. Refocus the camera, or raise it a little.",
    "mirrored": "The picture is mirrored. It is read all the same, but quicker with Mirror switched in the set-up.",
}


def _softness(picture: Image, reading: Reading) -> float:
    """The width of the indices' edges, as a share of their height."""
    widths = []
    for index in (index for card in reading.faces for index in card.indices):
        grey = cv2.cvtColor(cut(picture, index_window(index).scaled(0.75)), cv2.COLOR_BGR2GRAY).astype(np.float32)
        slope = np.hypot(*np.gradient(cv2.GaussianBlur(grey, (3, 3), 0)))
        widths.append(np.ptp(np.percentile(grey, [2, 98])) / (np.percentile(slope, 97) + 1e-3) / len(grey))
    return float(np.median(widths)) if widths else 0


def _white_could_hide_a_card(picture: Image, reading: Reading) -> bool:
    """A card in a patch of pure white leaves no trace, so only the patch can be named."""
    width = np.median([card.patch.width for card in reading.cards]) if reading.cards else 0.1 * picture.shape[1]
    step = max(1, round(width / 16))
    white = (picture[::step, ::step].min(axis=2) >= 250).astype(np.uint8)
    return bool(cv2.erode(white, np.ones((13, 13), np.uint8), borderValue=0).any())


def troubles(picture: Image, reading: Reading) -> list[str]:
    """Keys of ADVICE."""
    faces = reading.faces
    greys = [cut(picture, card.patch.scaled(0.9)).min(axis=2) for card in faces]
    found = []
    brightest = (
        np.median([np.percentile(cut(picture, card.patch).max(axis=2), 90) for card in faces])
        if faces
        else picture[::16, ::16].max() * 2.0
    )
    if brightest < 75:
        found.append("dark")
    washed_out = any(np.percentile(grey, 2) > 0.68 * np.median(grey) > 140 for grey in greys)
    if washed_out or _white_could_hide_a_card(picture, reading):
        found.append("glare")
    if reading.cards and np.median([card.patch.width for card in reading.cards]) < SMALLEST_CARD:
        found.append("small")
    elif _softness(picture, reading) > 0.15 or (faces and not any(card.indices or card.sure for card in faces)):
        found.append("blurred")
    if reading.mirrored:
        found.append("mirrored")
    return found
