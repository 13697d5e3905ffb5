"""Slides, turns and tilts a card on the table until its lines lie on those of a face."""

from functools import cache

import cv2
import numpy as np

from vision.geometry import Floats, Image, Pyramid
from vision.identify.looks import CELLS, PIXELS, halved, inside, lines_of
from vision.identify.poses import Pose, Size, from_pixels, grid, straightened

REACH = 1.375
"""How far a window goes past the card, so that a rough outline still holds all of it."""
_STIFFNESS = np.diag([1, 2, 0.3, 2, 1, 0.3, 8, 8]) * 0.12
"""What it costs to leave the first guess, for each number of the homography. A sparse face fixes few of them."""
_AT_REST = 0.004
_ADD = np.ones((1, 3), np.float32)


class Window:
    """The lines of a card and its surroundings, cut out once for all the faces that are tried on it."""

    def __init__(self, picture: Pyramid, pose: Pose) -> None:
        self.pose = pose
        self.pixels = straightened(picture, pose, (round(PIXELS[0] * REACH), round(PIXELS[1] * REACH)), REACH)
        self.lines = lines_of(self.pixels)
        self._rough = _roughened(self.lines)

    def roughly(self, lines: Floats, move: Pose, shown: Floats) -> tuple[Pose, float]:
        """`move` is from the face's square to the window's. Returns a better one, and the correlation there."""
        return _aligned(self._rough, _roughened(lines), move, halved(shown) * inside((16, 24), 0.06), 8)

    def finely(self, lines: Floats, move: Pose, shown: Floats) -> tuple[Pose, float]:
        return _aligned(self.lines, lines, move, shown * inside(CELLS, 0.06), 6)


def sampled(field: Floats, move: Pose, size: Size) -> Floats:
    """The card's part of a map of a whole window."""
    matrix = _to_pixels(field.shape[1::-1]) @ move @ from_pixels(size)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(field, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def eased(pixels: Image, lines: Floats, face: Floats, mask: Floats) -> tuple[Image, float]:
    """The card bent by a pixel or two towards the face, as warped card and other printings need. Also by how much."""
    across, down = (cv2.Sobel(face, -1, *way, ksize=1, scale=0.5) * mask[..., None] for way in ((1, 0), (0, 1)))

    def around(product: Floats) -> Floats:
        return cv2.GaussianBlur(cv2.transform(product, _ADD), (17, 17), 4)

    xx, yy, xy = around(across * across), around(down * down), around(across * down)
    stiffness = 0.15 * (xx + yy).mean() + 1e-6
    xx, yy = xx + stiffness, yy + stiffness
    flow, seen, cells = np.zeros((*mask.shape, 2), np.float32), lines, grid(CELLS)
    for _ in range(2):
        x, y = around(across * (gap := face - seen)), around(down * gap)
        flow = (flow + np.dstack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy * xy)[..., None]).clip(-1.2, 1.2)
        seen = cv2.remap(lines, cells + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    places = grid(PIXELS) + 2 * cv2.resize(flow, PIXELS)
    return cv2.remap(pixels, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE), float(flow.std())


def _roughened(lines: Floats) -> Floats:
    return cv2.GaussianBlur(halved(lines), (3, 3), 0.7)


@cache
def _to_pixels(size: Size) -> Floats:
    return np.linalg.inv(from_pixels(size, REACH))


@cache
def _motions(size: Size) -> tuple[Floats, Floats]:
    """How far each value of a map moves, across and down, with each of the homography's eight numbers."""
    x, y = (np.repeat(each.ravel(), 3) for each in np.meshgrid(*((np.arange(n) + 0.5) * 2 / n - 1 for n in size)))
    one, none = np.ones_like(x), np.zeros_like(x)
    across = np.array([x, y, one, none, none, none, -x * x, -x * y]) * size[0] / 2
    down = np.array([none, none, none, x, y, one, -x * y, -y * y]) * size[1] / 2
    return across.astype(np.float32), down.astype(np.float32)


def _aligned(window: Floats, face: Floats, move: Pose, shown: Floats, steps: int) -> tuple[Pose, float]:
    """Inverse compositional Lucas-Kanade, with the gain that maximises the correlation."""
    size, weights = face.shape[1::-1], np.repeat(shown.ravel(), 3)
    wanted = face.ravel() * weights
    energy = float(wanted @ wanted) + 1e-6
    slopes = (cv2.Sobel(face, -1, *way, ksize=1, scale=0.5).ravel() * weights for way in ((1, 0), (0, 1)))
    across, down = (slope * motion for slope, motion in zip(slopes, _motions(size), strict=True))
    jacobian = across + down
    stiffness = _STIFFNESS * energy
    inverse = np.linalg.inv(jacobian @ jacobian.T + stiffness)
    moved, best = np.zeros(8), (move, -1.0)
    for _ in range(steps + 1):
        seen = sampled(window, move, size).ravel() * weights
        gain = (energy / (float(seen @ seen) + 1e-6)) ** 0.5
        correlation = gain * float(seen @ wanted) / energy
        if correlation > best[1]:
            best = move, correlation
        step = inverse @ (jacobian @ (seen * (gain / max(correlation, 0.4)) - wanted) - stiffness @ moved)
        if abs(step).max() < _AT_REST or abs(moved := moved + step).max() > 0.45:
            break
        move = move @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
    return best[0] / best[0][2, 2], best[1]
