"""Says what would make a picture easier to read."""

import cv2
import numpy as np

from vision.geometry import Image, cut, index_window
from vision.reading import Reading, SeenCard
from vision.stills.glare import white_patches
from vision.stills.voting import SMALLEST_CARD

ADVICE = {
    "dark": "It is too dark. Add a lamp, to one side of the camera.",
    "glare": "Glare can wash out a card. Dim the lamp or move it to one side, or take off glossy sleeves.",
    "small": "The cards are too small in the picture. Bring the camera closer.",
    "blurred": "The picture is out of focus. Refocus the camera, or raise it a little.",
    "mirrored": "The picture is mirrored. It is read all the same, but quicker with Mirror switched in the set-up.",
}


def _edge_width(crop: Image) -> float:
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32)
    slope = np.hypot(*np.gradient(cv2.GaussianBlur(grey, (3, 3), 0)))
    return float(np.ptp(np.percentile(grey, [2, 98])) / (np.percentile(slope, 97) + 1e-3))


def _softness(picture: Image, reading: Reading) -> float:
    """The width of the indices' edges, as a share of their height."""
    crops = [cut(picture, index_window(index).scaled(0.75)) for card in reading.faces for index in card.indices]
    return float(np.median([_edge_width(crop) / len(crop) for crop in crops])) if crops else 0


def _faces_are_smears(picture: Image, faces: list[SeenCard]) -> bool:
    """No index was found, and not for want of one: sharp clutter and other packs' cards have crisp edges."""
    if not faces or any(card.indices or card.sure for card in faces):
        return False
    return bool(np.median([_edge_width(cut(picture, card.patch.scaled(1.1), (80, 112))) for card in faces]) > 6)


def troubles(picture: Image, reading: Reading) -> list[str]:
    """Keys of ADVICE."""
    seen = [card for card in reading.cards if not card.hidden]
    faces = [card for card in seen if not card.face_down]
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
    if washed_out or white_patches(picture, seen):
        found.append("glare")
    if seen and np.median([card.patch.width for card in seen]) < SMALLEST_CARD:
        found.append("small")
    elif _softness(picture, reading) > 0.15 or _faces_are_smears(picture, faces):
        found.append("blurred")
    if reading.mirrored:
        found.append("mirrored")
    return found
