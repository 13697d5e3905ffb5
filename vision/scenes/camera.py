"""What light, lens and sensor do to a drawn table."""

from dataclasses import dataclass
from functools import cache
from random import Random

import cv2
import numpy as np

from vision.geometry import Floats, Image

_NOISE_SIDE = 2304


@cache
def _noise() -> Floats:
    return np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE, 3), np.float32)


@dataclass(frozen=True)
class Camera:
    lamp: tuple[float, float, float] = (1, 1, 1)
    blur: float = 0.5
    noise: float = 1.5
    sharpen: float = 0.0
    quality: int = 90

    def shoot(self, picture: Image, rng: Random) -> Image:
        soft = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), self.blur)
        if self.sharpen:
            soft = cv2.addWeighted(soft, 1 + self.sharpen, cv2.GaussianBlur(soft, (0, 0), 1.6), -self.sharpen, 0)
        height, width = picture.shape[:2]
        x, y = rng.randint(0, _NOISE_SIDE - width), rng.randint(0, _NOISE_SIDE - height)
        lit = cv2.scaleAdd(_noise()[y : y + height, x : x + width], self.noise, cv2.transform(soft, np.diag(self.lamp)))
        encoded = cv2.imencode(".jpg", lit.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
        decoded = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
        assert decoded is not None
        return decoded


CHEAP_WEBCAM = Camera(lamp=(0.42, 0.55, 0.65), blur=0.8, noise=4, quality=60)


def random_camera(rng: Random, poor_share: float = 0.45) -> Camera:
    poor = rng.random() < poor_share
    gain = rng.uniform(0.32, 0.95) if poor else rng.uniform(0.75, 1.3)
    if not poor and rng.random() < 0.2:
        gain = rng.uniform(1.3, 2.1)  # A camera that exposes for a dark table bleaches the cards.
    warmth, tint = rng.gauss(0.1, 0.13) if poor else rng.gauss(0.02, 0.08), rng.gauss(0, 0.04)
    return Camera(
        lamp=(gain * (1 - warmth), gain * (1 + tint), gain * (1 + warmth)),
        blur=rng.uniform(0.6, 1.25) if poor else rng.uniform(0.3, 0.9),
        noise=rng.uniform(1.5, 8) * gain**0.5 if poor else rng.uniform(0, 3.5),
        sharpen=rng.choice([0, 0, rng.uniform(0.2, 1.2)]),
        quality=rng.randint(38, 80) if poor else rng.randint(65, 95),
    )


def uneven_light(picture: Image, rng: Random, glare: float = 0.35, shadows: float = 0.3) -> Image:
    """Falling light, cast shadows and glare. `glare` and `shadows` are chances."""
    side = 64
    light = cv2.resize(
        np.array([[rng.uniform(0.68, 1.05) for _ in range(3)] for _ in range(3)], np.float32), (side, side)
    )
    if rng.random() < shadows:
        outline = np.array([[rng.randint(-20, 84), rng.randint(-20, 84)] for _ in range(4)], np.int32)
        shade = cv2.fillPoly(np.ones((side, side), np.float32), [outline], rng.uniform(0.4, 0.8))
        light *= cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.5, 3))
    veil = np.full((side, side), rng.choice([0, 0, rng.uniform(0, 0.25)]), np.float32)
    if rng.random() < glare:
        spot = np.zeros_like(veil)
        axes = rng.randint(2, 18), rng.randint(2, 10)
        cv2.ellipse(
            spot,
            (rng.randrange(side), rng.randrange(side)),
            axes,
            rng.uniform(0, 180),
            0,
            360,
            rng.uniform(0.25, 0.8),
            -1,
        )
        veil = np.maximum(veil, cv2.GaussianBlur(spot, (0, 0), rng.uniform(1, 6)))
    size = picture.shape[1::-1]
    keep, add = (
        cv2.cvtColor(cv2.resize(plane, size), cv2.COLOR_GRAY2BGR) for plane in (light * (1 - veil), veil * 255)
    )
    return cv2.convertScaleAbs(picture * keep + add)
