"""How a card on the table comes to differ from the picture that was taught: printing, wear, light and the camera."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.scenes.camera import CHEAP_WEBCAM, random_camera, uneven_light
from vision.scenes.clutter import random_clutter, random_surface
from vision.scenes.faces import Sprite
from vision.scenes.library import Library
from vision.scenes.paint import fit, with_corners
from vision.scenes.table import Placed, draw_table, tilted_view


def _field(picture: Image, cells: int, channels: int, rng: Random) -> Floats:
    """Smooth noise over the picture."""
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal((cells * 3 // 2, cells, channels), np.float32)
    return cv2.resize(noise, picture.shape[1::-1], interpolation=cv2.INTER_CUBIC).reshape(*picture.shape[:2], channels)


def _bent(picture: Image, bend: float, crop: float, rng: Random) -> Image:
    """Both are in card widths."""
    height, width = picture.shape[:2]
    across, down = (
        np.linspace(rng.gauss(0, crop) * width, side + rng.gauss(0, crop) * width, side) for side in (width, height)
    )
    places = np.dstack(np.meshgrid(across, down)).astype(np.float32) + bend * width * _field(picture, 3, 2, rng)
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _toned(picture: Image, amount: float, rng: Random) -> Image:
    planes = cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_BGR2HSV)
    planes[..., 0] += 9 * amount * rng.gauss(0, 1) * np.cos(np.radians(planes[..., 0]) + rng.uniform(0, 7)) + 360
    planes[..., 1] = np.minimum(1, planes[..., 1] * math.exp(rng.gauss(0, 0.25 * amount)))
    planes[..., 2] **= math.exp(rng.gauss(0, 0.3 * amount))
    return cv2.convertScaleAbs(cv2.cvtColor(planes, cv2.COLOR_HSV2BGR), alpha=255)


def _inked(picture: Image, rng: Random) -> Image:
    """Thin lines come out bolder or fainter, with the press and with the lens."""
    if rng.random() < 0.5:
        return picture
    other = rng.choice([cv2.erode, cv2.dilate])(picture, np.ones((3, 3), np.uint8))
    return cv2.addWeighted(picture, 1 - (share := rng.uniform(0.1, 0.6)), other, share, 0)


def _developed(picture: Image, rng: Random) -> Image:
    """Each camera has its own curve of contrast, and its own taste in colour."""
    levels = np.linspace(0, 1, 256) ** math.exp(rng.gauss(0, 0.15))
    levels += rng.choice([0, rng.uniform(-0.4, 1)]) * (levels**2 * (3 - 2 * levels) - levels)
    vivid = math.exp(rng.gauss(0, 0.15))
    return cv2.transform(cv2.LUT(picture, (255 * levels).astype(np.uint8)), vivid * np.eye(3) + (1 - vivid) / 3)


def worn(picture: Image, rng: Random) -> Image:
    """Another copy of the same printing, or of one much like it."""
    amount = rng.choice([0.3, 0.3, 0.6, 0.6, 1, 1, 1.4, 2])
    picture = _toned(_bent(picture, 0.005 * amount, 0.016 * amount, rng), amount, rng)
    if rng.random() < 0.3 * amount:
        bolder = rng.choice([cv2.erode, cv2.erode, cv2.dilate])(picture, np.ones((3, 3), np.uint8))
        picture = cv2.addWeighted(picture, 1 - (share := rng.uniform(0.1, 0.6)), bolder, share, 0)
    if rng.random() < 0.25:
        scuffs = (_field(picture, 50, 1, rng) + _field(picture, 4, 1, rng) - 1).clip(0, 2) * rng.uniform(0.05, 0.25)
        picture = cv2.convertScaleAbs(picture + (235.0 - picture) * scuffs)
    return picture


def recoloured(picture: Image, rng: Random) -> Image:
    """The same drawing from another publisher: other inks or none, other margins, and lines that were traced anew."""
    ink = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ground = cv2.medianBlur(cv2.dilate(picture, np.ones((3, 3), np.uint8)), 5)
    ink = (ink / (cv2.cvtColor(ground, cv2.COLOR_BGR2GRAY) + 1.0)).clip(0, 1) ** rng.uniform(0.5, 2)
    ink *= (picture.max(axis=2) / 70).clip(0, 1)
    if rng.random() < 0.2:
        inks = np.full(picture.shape, 240.0)
    else:
        inks = _toned(cv2.convertScaleAbs(ground, alpha=240 / np.percentile(ground, 90)), 2.5, rng)
        inks = inks + rng.uniform(0, 25) * _field(picture, 6, 3, rng)
    picture = _bent((inks * ink[..., None]).clip(0, 255).astype(np.uint8), rng.uniform(0.002, 0.01), 0.025, rng)
    if rng.random() < 0.5:
        title = picture[-len(picture) // 9 :]
        title[:] = title[:, ::-1] if rng.random() < 0.6 else 235
    return picture


def photographed(picture: Image, rng: Random) -> Image:
    """As it is taught from a photo."""
    width = rng.uniform(90, 200)
    rim = rng.choice([0, 0, rng.randint(0, picture.shape[1] // 16)])
    cropped = picture[rim : len(picture) - rim, rim : picture.shape[1] - rim]
    small = fit(_inked(worn(cropped, rng), rng), width, width * len(picture) / picture.shape[1])
    return _developed(random_camera(rng, 0.15).shoot(uneven_light(small, rng, glare=0.1, shadows=0.05), rng), rng)


def on_a_table(
    face: Image, others: Sequence[Image], library: Library, rng: Random
) -> tuple[Image, Floats, list[Floats], list[Floats]]:
    """A close view of one card, its corners from the top left, those of the cards on it, and those of all others."""
    width = math.exp(rng.uniform(math.log(48), math.log(170)))
    side, angle = round(2.7 * width), rng.uniform(0, math.tau)

    def near(sprite: Sprite, low: float, high: float, size: float = 1) -> Placed:
        reach, way = rng.uniform(low, high) * width, rng.uniform(0, math.tau)
        x, y = side / 2 + reach * math.cos(way), side / 2 + reach * math.sin(way)
        return Placed(sprite, x, y, size * width, angle + rng.gauss(0, 0.4))

    def another() -> Sprite:
        return Sprite(with_corners(rng.choice(others)))

    card = Placed(Sprite(with_corners(_inked(face, rng))), side / 2, side / 2, width, angle)
    under = [near(another(), 0.2, 1.5) for _ in range(rng.choice([0, 0, 1, 3]))]
    over = [near(another(), 0.2, 1.1) for _ in range(rng.choice([0, 0, 0, 0, 0, 1, 1, 1, 2]))]
    clutter = [near(random_clutter(library, rng)[0], 0.3, 0.8, rng.uniform(0.2, 0.5))] if rng.random() < 0.1 else []
    view = tilted_view(side, side, rng.choice([0.2, 0.5, 0.9]) * rng.random(), rng.uniform(0, math.tau), 2.5)
    picture = draw_table(random_surface(side, side, library, rng), [*under, card, *over, *clutter], view)[0]
    camera = CHEAP_WEBCAM if rng.random() < 0.15 else random_camera(rng, 0.25)
    corners = [cv2.perspectiveTransform(each.patch.corners()[None], view)[0] for each in (card, *over, *under)]
    picture = _developed(camera.shoot(uneven_light(picture, rng, glare=0.25, shadows=0.25), rng), rng)
    return picture, corners[0], corners[1 : 1 + len(over)], corners[1:]
