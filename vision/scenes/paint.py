"""Small drawing steps that faces, backs and clutter share."""

import colorsys
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from vision.geometry import Image

Colour = tuple[int, int, int]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 1, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def any_colour(rng: Random) -> Colour:
    return hsv(rng.random(), rng.uniform(0.2, 1), rng.uniform(0.15, 0.95))


def paper_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0.08, 0.16), rng.choice([0, 0.03, 0.06, 0.18]) * rng.random(), rng.uniform(0.9, 1))


def blank(width: int, height: int, colour: Sequence[int]) -> Image:
    sheet = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(sheet, (0, 0), (width, height), colour, -1)


def fit(picture: Image, width: float, height: float) -> Image:
    size = max(1, round(width)), max(1, round(height))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if size[1] < len(picture) else cv2.INTER_LINEAR)


def blend(under: Image, over: Image, mask: Image) -> None:
    """Lay `over` on `under`, in place, as far as the 8-bit mask covers."""
    weight = mask.astype(np.float32) * (1 / 255)
    under[:] = cv2.blendLinear(np.ascontiguousarray(over), np.ascontiguousarray(under), weight, 1 - weight)


def stamp(sheet: Image, mask: Image, x: float, y: float, ink: Colour | Image) -> None:
    """Print a mask with its centre at (x, y), in one colour or from a picture of its size."""
    height, width = mask.shape
    left, top = round(x - width / 2), round(y - height / 2)
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(left + width, sheet.shape[1]), min(top + height, len(sheet))
    if x0 < x1 and y0 < y1:
        part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        over = blank(x1 - x0, y1 - y0, ink) if isinstance(ink, tuple) else ink[part]
        blend(sheet[y0:y1, x0:x1], over, mask[part])


def stamp_both_ways(sheet: Image, mask: Image, x: float, y: float, ink: Colour) -> None:
    stamp(sheet, mask, x, y, ink)
    stamp(sheet, mask[::-1, ::-1], sheet.shape[1] - x, len(sheet) - y, ink)


def trim(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


@lru_cache(maxsize=512)
def rounded(width: int, height: int, radius: int) -> Image:
    mask = np.zeros((height, width), np.uint8)
    mask[radius : height - radius] = mask[:, radius : width - radius] = 255
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(mask, (x, y), radius, 255, -1)
    return mask


def with_corners(sheet: Image, radius: float = 0.055) -> Image:
    height, width = sheet.shape[:2]
    return np.dstack([sheet[..., :3], rounded(width, height, round(width * radius))])


def shift_hue(picture: Image, rng: Random) -> Image:
    planes = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV_FULL)
    planes[..., 0] += np.uint8(rng.randrange(256))
    return cv2.cvtColor(planes, cv2.COLOR_HSV2BGR_FULL)


def random_part(picture: Image, width: int, height: int, rng: Random) -> Image:
    scale = min(picture.shape[1] / width, len(picture) / height) * rng.uniform(0.5, 1)
    across, down = max(1, int(width * scale)), max(1, int(height * scale))
    x, y = rng.randint(0, picture.shape[1] - across), rng.randint(0, len(picture) - down)
    return cv2.resize(picture[y : y + down, x : x + across, :3], (width, height))


def pattern(width: int, height: int, ground: Colour, figure: Colour, rng: Random, largest: int | None = None) -> Image:
    """A repeating ornament, as on card backs and table cloths."""
    side = rng.randint(4, max(5, largest or width // 5))
    tile = blank(32, 32, ground)
    if rng.random() < 0.5:
        scribble(tile, [figure, figure, ground], rng.randint(2, 9), rng)
        tile = np.vstack([np.hstack([tile, tile[:, ::-1]]), np.hstack([tile[::-1], tile[::-1, ::-1]])])
    elif rng.random() < 0.7:
        tile[: rng.randint(4, 16)] = tile[:, : rng.randint(4, 16)] = figure
    else:
        cv2.circle(tile, (16, 16), rng.randint(6, 15), figure, rng.choice([-1, 4]))
    turn = cv2.getRotationMatrix2D((0, 0), rng.choice([0, 45]), 1) * [[1], [rng.choice([1, 1.5])]]
    return cv2.warpAffine(fit(tile, side, side), turn, (width, height), borderMode=cv2.BORDER_WRAP)


def scribble(sheet: Image, colours: Sequence[Colour], strokes: int, rng: Random) -> None:
    """Busy line art, which stands in for a picture."""
    height, width = sheet.shape[:2]
    for _ in range(strokes):
        x, y, reach = rng.gauss(0.5, 0.22) * width, rng.random() * height, rng.uniform(0.05, 0.3) * width
        points = np.array([[x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)] for _ in range(4)])
        if rng.random() < 0.45:
            cv2.fillPoly(sheet, [points.astype(np.int32)], rng.choice(colours), cv2.LINE_AA)
        else:
            cv2.polylines(sheet, [points.astype(np.int32)], False, rng.choice(colours), 1 + width // 120, cv2.LINE_AA)
