"""How a straightened card differs from a face: on the whole, and in its worst patch, where a look-alike shows."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Floats, Image
from vision.identify.aligning import eased
from vision.identify.looks import CELLS, PIXELS, Look, colours_of, halved, inside, lighting, lines_of

_RIM = 0.07
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_AROUND = (13, 13)
_FAINT = 2e-4
"""The square of a difference in colour that is lost in the camera's noise."""
_Found = tuple[tuple[float, ...], float, float, Floats]
"""Gaps, two conditions, and what is left over."""


class LineGaps(NamedTuple):
    """Logarithms, lower where the two agree."""

    whole: float
    middle: float
    usual_patch: float
    bad_patch: float
    worst_patch: float
    missing: float
    added: float
    bend: float


class ColourGaps(NamedTuple):
    """Logarithms, once light, focus and white balance are allowed for. All are 0 for a face with no colours."""

    shade: float = 0
    usual_shade: float = 0
    worst_shade: float = 0
    worst_stroke: float = 0
    worst_tint: float = 0
    broad_shade: float = 0
    hue: float = 0
    worst_hue: float = 0
    hue_turn: float = 0
    cast: float = 0
    fill: float = 0
    worst_fill: float = 0
    fill_hue: float = 0
    worst_fill_hue: float = 0


class Conditions(NamedTuple):
    """What says how far the gaps can be trusted."""

    shown: float
    lines_shown: float
    detail: float
    coloured: float = 0
    contrast: float = 0
    blur: float = 0
    face_colour: float = 0
    card_colour: float = 0
    rim_light: float = 0
    fill_contrast: float = 0


class Comparison(NamedTuple):
    correlation: float
    lines: LineGaps
    colours: ColourGaps
    conditions: Conditions
    left_over: tuple[Floats, ...]
    """What the face does not explain, cell by cell: of the lines, and with colours of the shades, hues and fills."""


def compare(pixels: Image, look: Look, shown: Floats) -> Comparison:
    rim = inside(CELLS, _RIM)
    mask = shown * rim
    face = look.lines.astype(np.float32)
    pixels, bend = eased(pixels, lines_of(pixels), face, mask)
    correlation, lines, stray_lines = _line_gaps(lines_of(pixels), face, mask, bend)
    energy = _squared(face) * rim
    conditions = Conditions(
        mask.sum() / rim.sum(), (energy * mask).sum() / (energy.sum() + 1e-6), _log((energy * mask).mean())
    )
    if look.pixels is None:
        return Comparison(correlation, lines, ColourGaps(), conditions, (stray_lines,))
    seen, known = colours_of(pixels), colours_of(look.pixels)
    shades, contrast, blur, stray_shades = _shade_gaps(seen[..., 0], known[..., 0], mask)
    hues, face_colour, card_colour, stray_hues = _hue_gaps(seen, known, mask)
    fills, rim_light, fill_contrast, stray_fills = _fill_gaps(seen, known, mask)
    conditions = conditions._replace(
        coloured=1,
        contrast=contrast,
        blur=blur,
        face_colour=face_colour,
        card_colour=card_colour,
        rim_light=rim_light,
        fill_contrast=fill_contrast,
    )
    left_over = stray_lines, stray_shades, stray_hues, stray_fills
    return Comparison(correlation, lines, ColourGaps(*shades, *hues, *fills), conditions, left_over)


def is_only_grain(pixels: Image, look: Look, shown: Floats) -> bool:
    """Whether most of the match is that both have lines that run one way, as a striped cloth and a row of swords do."""
    mask = shown * inside(CELLS, _RIM) > 0
    if not mask.any():
        return False
    seen, face = lines_of(pixels)[mask], look.lines.astype(np.float32)[mask]
    return bool(seen.mean(axis=0) @ face.mean(axis=0) > 0.6 * (seen * face).sum(axis=1).mean())


def _log(value: float, floor: float = 0.003) -> float:
    return math.log(max(float(value), 0) + floor)


def _squared(field: Floats) -> Floats:
    return cv2.transform(field * field, np.ones((1, field.shape[2]), np.float32))


def _line_gaps(seen: Floats, face: Floats, mask: Floats, bend: float) -> tuple[float, LineGaps, Floats]:
    ours, theirs = _squared(seen) * mask, _squared(face) * mask
    both = cv2.transform(seen * face, np.ones((1, 3), np.float32)) * mask
    gain = ((theirs.sum() + 1e-6) / (ours.sum() + 1e-6)) ** 0.5
    ours, both = ours * gain**2, both * gain
    correlation = float(both.sum() / (theirs.sum() + 1e-6))
    middle = np.s_[8:-8, 6:-6]
    in_middle = both[middle].sum() / ((ours[middle].sum() * theirs[middle].sum()) ** 0.5 + 1e-6)
    floor = 0.5 * theirs.sum() / (mask.sum() + 1) + 1e-4
    ours, theirs, both = (cv2.blur(each, (5, 5)) for each in (ours, theirs, both))
    patches = np.sort(((ours + theirs - 2 * both) / (ours + theirs + floor))[mask > 0]) if mask.any() else np.ones(1)
    gaps = LineGaps(
        _log(1 - correlation),
        _log(1 - in_middle),
        _log(patches[len(patches) // 2]),
        _log(patches[len(patches) * 9 // 10]),
        _log(patches[-1]),
        _log(((theirs - both) / (theirs + floor)).max(), 0.05),
        _log(((ours - both) / (ours + floor)).max(), 0.05),
        _log(bend, 0.05),
    )
    return correlation, gaps, (seen - face / gain) * mask[..., None]


def _shade_gaps(seen: Floats, face: Floats, cells: Floats) -> _Found:
    mask = cv2.resize(cells, PIXELS, interpolation=cv2.INTER_NEAREST)
    weights, area = mask.ravel(), mask.sum() + 1
    seen, face = cv2.GaussianBlur(seen, (3, 3), 0.6), cv2.GaussianBlur(face - face.mean(), (3, 3), 0.6)
    softer = cv2.GaussianBlur(face, (7, 7), 1.3) - face
    terms = np.vstack([face.ravel(), softer.ravel(), (face * face).ravel(), lighting(PIXELS)])
    weighted = terms * weights
    ridge = np.diag([1e-5, 1e-5, 2e-3, 1e-6, *[1e-3] * 5]) * area
    fitted = np.linalg.solve(weighted @ terms.T + ridge, weighted @ seen.ravel()).astype(np.float32)
    printed = (fitted[:3] @ terms[:3]).reshape(mask.shape)
    seen = seen - (fitted[3:] @ terms[3:]).reshape(mask.shape)
    spread = float(cv2.meanStdDev(seen, mask=mask.astype(np.uint8))[1][0, 0]) + 0.02
    gap = (seen - printed) * mask / spread
    # A stroke counts only if nothing within a pixel of it explains it, in either picture.
    beyond = [
        cv2.max(one - cv2.dilate(other, _NEIGHBOURS), cv2.erode(other, _NEIGHBOURS) - one)
        for one, other in ((seen, printed), (printed, seen))
    ]
    strokes = np.maximum(cv2.max(*beyond), 0) * mask / spread
    patches = cv2.blur(gap * gap, (7, 7))
    gaps = (
        _log((gap * gap).sum() / area),
        _log(np.median(patches[::4, ::4][mask[::4, ::4] > 0]) if mask[::4, ::4].any() else 1),
        _log(patches.max()),
        _log(cv2.blur(strokes * strokes, (5, 5)).max()),
        _log(abs(cv2.blur(gap, (9, 9)) - cv2.blur(gap, (25, 25))).max(), 0.03),
        _log(_broad_gap(gap, printed * mask, mask) * spread**2, 0.001),
    )
    return gaps, _log(fitted[0], 0.1), float(np.clip(fitted[1] / max(fitted[0], 0.1), -2, 3)), halved(gap)


def _broad_gap(gap: Floats, printed: Floats, mask: Floats) -> float:
    """The gap with its fine detail blurred away, against the face's own. It tells a hatched shape from an empty one."""
    level = printed - mask * printed.sum() / (mask.sum() + 1)
    gap, level = (cv2.GaussianBlur(halved(each), (5, 5), 1.3) for each in (gap, level))
    gap -= cv2.blur(gap, (15, 15))
    return float((gap * gap).sum() / ((level * level).sum() + 0.1))


def _hue_gaps(seen: Floats, face: Floats, mask: Floats) -> _Found:
    """A colour is a complex number here, whose angle is its hue."""
    area = mask.sum() + 1
    soft = (cv2.GaussianBlur(halved(each), (5, 5), 0.9) for each in (seen, face))
    ours, theirs = ((each[..., 1] + 1j * each[..., 2]) * mask for each in soft)
    means = ours.sum() / area, theirs.sum() / area
    ours, theirs = ours - means[0] * mask, theirs - means[1] * mask
    card_colour, face_colour = (np.vdot(each, each).real / area + 1e-4 for each in (ours, theirs))
    both = np.vdot(theirs, ours) / area
    saturation = np.clip(both.real / face_colour, 0.4, 2)
    stray = (ours - saturation * theirs).astype(np.complex64)
    gap = abs(stray) ** 2 / (card_colour + saturation**2 * face_colour + 4e-4)
    gaps = (
        _log(gap.sum() / area),
        _log(cv2.blur(gap, (4, 4)).max(), 0.03),
        _log(abs(np.angle(both + 1e-4)), 0.1),
        _log(abs(means[0] - min(saturation, 1.3) * means[1]), 0.05),
    )
    return gaps, _log(face_colour, 1e-4), _log(card_colour, 1e-4), np.dstack([stray.real, stray.imag])


def _fill_gaps(seen: Floats, face: Floats, mask: Floats) -> _Found:
    """With thin lines taken out, whose weight changes with the printing and the focus far more than a tint does."""
    cover = cv2.blur(mask, _AROUND) + 1e-3

    def against_surroundings(field: Floats) -> Floats:
        return (field - cv2.blur(field * mask[..., None], _AROUND) / cover[..., None]) * mask[..., None]

    ours, theirs = (against_surroundings(halved(cv2.medianBlur(each, 5))) for each in (seen, face))
    area = mask.sum() + 1
    both, card, own = (
        np.einsum("yxc,yxc->c", a, b) / area for a, b in ((ours, theirs), (ours, ours), (theirs, theirs))
    )
    contrast = (both[0] + _FAINT) / (own[0] + _FAINT)
    saturation = (both[1:].sum() + _FAINT) / (own[1:].sum() + _FAINT)
    gains = np.clip([contrast, saturation, saturation], 0.5, 2).astype(np.float32)
    stray = cv2.GaussianBlur(ours - gains * theirs, (5, 5), 1)
    shade, hue = stray[..., 0] ** 2, _squared(stray[..., 1:])
    shades, hues = card[0] + gains[0] ** 2 * own[0] + _FAINT, card[1:].sum() + gains[1] ** 2 * own[1:].sum() + _FAINT
    gaps = (
        _log(shade.sum() / area / shades),
        _log(cv2.blur(shade, (4, 4)).max() / shades, 0.03),
        _log(hue.sum() / area / hues),
        _log(cv2.blur(hue, (4, 4)).max() / hues, 0.03),
    )
    # A shadow or a glare comes in from the side, where a look-alike differs in the middle.
    band = mask * (1 - inside(CELLS, 0.16))
    return gaps, _log((shade * band).sum() / (band.sum() + 1) / shades), _log(contrast, 0.1), stray
