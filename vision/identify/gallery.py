"""The looks of many faces, and the search among them for those that a card could be."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Floats, Pyramid
from vision.identify.aligning import Window, sampled
from vision.identify.comparing import Comparison, compare, is_only_grain
from vision.identify.looks import CELLS, PIXELS, Look, colours_of, halved, inside, lighting
from vision.identify.poses import HALF_TURN, Pose, could_be_a_card, showing, straightened

_SKETCH = (12, 18)
_STAY = np.eye(3)
_NUDGES = [
    np.array([[zoom, 0, 0.13 * x], [0, zoom, 0.1 * y], [0, 0, 1]])
    for zoom, x, y in product((1, 0.88, 1.12), (0, -1, 1), (0, -1, 1))
    if zoom == 1 or not (x and y)
]
"""The ways in which an outline may be off."""
_LONG_LIST, _TRIED, _RIVALS = 120, 4, 6
"""How many looks are compared in colour, aligned from the outline, and aligned from the best of those."""
_HOPELESS = 0.3
_OUT_OF_THE_RACE = 0.22
"""A face whose lines correlate this much worse than the best one's is not compared in full."""


@dataclass(frozen=True)
class Candidate:
    """One look, laid over a card as well as it will go."""

    number: int
    pose: Pose
    comparison: Comparison


class _Start(NamedTuple):
    """A look to try, and the move from its square to the window's."""

    number: int
    move: Pose = _STAY
    score: float = 0


class Gallery:
    def __init__(self, looks: Sequence[Look]) -> None:
        self.looks = looks
        self._coloured = np.array([look.pixels is not None for look in looks])
        self._lines = _Sketches([_sketch(look.lines.astype(np.float32)) for look in looks])
        blank = np.zeros((*_SKETCH[::-1], 3), np.float32)
        self._colours = _Sketches(
            [blank if look.pixels is None else _colour_sketch(colours_of(look.pixels)) for look in looks]
        )

    def candidates(
        self,
        picture: Pyramid,
        pose: Pose,
        covers: Sequence[Pose] = (),
        *,
        hint: int | None = None,
        without: Collection[int] = (),
    ) -> list[Candidate]:
        """For a card that lies at about `pose`, either way up. With a `hint`, `pose` is that of this look."""
        shown, tried = showing(picture, pose, covers, CELLS), list[tuple[float, int, Pose]]()
        window = Window(picture, pose)
        starts = self._shortlist(window, _NUDGES, shown, _TRIED, without) if hint is None else [_Start(hint)]
        for number, move, _ in starts:
            lines, turned = self._lines_of(number), shown if move[0, 0] > 0 else shown[::-1, ::-1].copy()
            move, correlation = window.roughly(lines, move, turned)
            if not tried or correlation > max(each[0] for each in tried) - 0.15:
                move, correlation = window.finely(lines, move, turned)
                tried.append((correlation, number, pose @ move))
        correlation, best, pose = max(tried, key=lambda each: each[0], default=(0, 0, pose))
        if correlation < _HOPELESS or not could_be_a_card(pose):
            return []
        return self._with_rivals(picture, best, pose, covers, without)

    def _with_rivals(
        self, picture: Pyramid, best: int, pose: Pose, covers: Sequence[Pose], without: Collection[int]
    ) -> list[Candidate]:
        """Look-alikes share a layout, so once one of them is aligned, a second shortlist finds the others."""
        window, shown = Window(picture, pose), showing(picture, pose, covers, CELLS)
        rivals = self._shortlist(window, [_STAY], shown, 4 * _RIVALS, without)
        front = max((each.score for each in rivals), default=0)
        rivals = self._closest(window, shown, rivals)[:_RIVALS]
        found: list[Candidate] = []

        def try_on(number: int, move: Pose, slack: float = _OUT_OF_THE_RACE) -> None:
            lines, turned = self._lines_of(number), shown if move[0, 0] > 0 else shown[::-1, ::-1].copy()
            least = max((each.comparison.correlation for each in found), default=0) - slack
            move, correlation = window.roughly(lines, move, turned) if found else (move, 1)
            if correlation < least - 0.1:
                return
            move, correlation = window.finely(lines, move, turned)
            if correlation >= least and could_be_a_card(there := pose @ move):
                pixels, visible = straightened(picture, there, PIXELS), showing(picture, there, covers, CELLS)
                if self._coloured[number] or not is_only_grain(pixels, self.looks[number], visible):
                    found.append(Candidate(number, there, compare(pixels, self.looks[number], visible)))

        for start in [_Start(best), *(each for each in rivals if each.number != best)]:
            # Colour counts in the shortlist, and may speak for a face whose lines are a poorer match.
            try_on(start.number, start.move, _OUT_OF_THE_RACE * (2 if start.score > front - 0.08 else 1))
        if found:
            # The likeliest is tried the other way up too, since many faces are nearly the same either way.
            leader = min(found, key=lambda each: sum(each.comparison.lines) + sum(each.comparison.colours))
            try_on(leader.number, np.linalg.solve(pose, leader.pose) @ HALF_TURN)
        return found

    def _closest(self, window: Window, shown: Floats, rivals: Sequence[_Start]) -> list[_Start]:
        """In order, by a closer look at their lines as well. A sketch is too small to tell words apart."""
        seen, mask = sampled(window.lines, _STAY, CELLS)[None], shown * inside(CELLS, 0.08)
        closer = _Sketches([self._lines_of(each.number) for each in rivals]).correlations(seen, mask)
        scores = [each.score + 0.4 * row[int(each.move[0, 0] < 0)] for each, row in zip(rivals, closer, strict=True)]
        return [rivals[at] for at in np.argsort(scores)[::-1]]

    def _lines_of(self, number: int) -> Floats:
        return self.looks[number].lines.astype(np.float32)

    def _shortlist(
        self, window: Window, nudges: Sequence[Pose], shown: Floats, count: int, without: Collection[int]
    ) -> list[_Start]:
        """The looks that are most like the window at a glance, each with the nudge and the way up that suit it."""
        mask = cv2.resize(shown, _SKETCH, interpolation=cv2.INTER_AREA) * inside(_SKETCH, 0.08)
        lines = _softened(window.lines)
        scores = self._lines.correlations(np.array([sampled(lines, move, _SKETCH) for move in nudges]), mask)
        scores[list(without)] = -9
        numbers = np.argsort(-scores.max(axis=1))[:_LONG_LIST]
        scores = scores[numbers]
        if (coloured := self._coloured[numbers]).any():
            colours = _softened(halved(colours_of(window.pixels)))
            seen = _balanced(np.array([sampled(colours, move, _SKETCH) for move in nudges]), mask)
            scores[coloured] = 0.6 * scores[coloured] + 0.4 * self._colours.correlations(seen, mask, numbers[coloured])
        best, moves = scores.max(axis=1), [*nudges, *(move @ HALF_TURN for move in nudges)]
        return [
            _Start(int(numbers[row]), moves[scores[row].argmax()], best[row])
            for row in np.argsort(-best)[:count].tolist()
            if best[row] > max(-1, best.max() - 0.3)
        ]


class _Sketches:
    """Tiny maps of every look, to be correlated all at once over the part of a card that shows."""

    def __init__(self, sketches: Sequence[Floats]) -> None:
        stack = np.array(sketches)[:, 1:-1, 1:-1]
        self._values = stack.reshape(len(stack), -1)
        self._energies = np.einsum("nyxc,nyxc->nyx", stack, stack).reshape(len(stack), -1)

    def correlations(self, seen: Floats, mask: Floats, rows: Floats | slice = slice(None)) -> Floats:
        """A row for each look, with a column for each of `seen`, and then for each of them turned round."""
        mask = mask[1:-1, 1:-1]
        masked = seen[:, 1:-1, 1:-1] * mask[..., None]
        both = np.concatenate([masked, masked[:, ::-1, ::-1]]).reshape(2 * len(seen), -1)
        both /= np.linalg.norm(both, axis=1, keepdims=True) + 1e-6
        norms = np.sqrt(self._energies[rows] @ np.array([mask.ravel(), mask.ravel()[::-1]]).T + 1e-4)
        return self._values[rows] @ both.T / np.repeat(norms, len(seen), axis=1)


def _softened(field: Floats) -> Floats:
    return cv2.GaussianBlur(field, (7, 7), 1.3)


def _sketch(field: Floats) -> Floats:
    return cv2.resize(_softened(field), _SKETCH)


def _colour_sketch(colours: Floats) -> Floats:
    return _balanced(_sketch(halved(colours))[None], inside(_SKETCH, 0.08))[0]


def _balanced(sketches: Floats, mask: Floats) -> Floats:
    """Without the fall of the light, and without most of the mean colour, which may be the lamp's."""
    values, fields = sketches.reshape(len(sketches), -1, 3), lighting(_SKETCH)
    weighted = fields * mask.ravel()
    fit = np.linalg.solve(weighted @ fields.T + np.diag([1e-3, *[1] * 5]), weighted).astype(np.float32)
    shade = values[..., 0] - values[..., 0] @ fit.T @ fields
    hues = values[..., 1:] - 0.7 * (mask.ravel() @ values[..., 1:])[:, None] / (mask.sum() + 1e-6)
    return np.dstack([shade, 1.3 * hues]).reshape(sketches.shape)
