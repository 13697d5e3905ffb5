"""Names the one card that lies at a place, among the faces of every pack on the table."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rules.packs import Face, reverse
from vision.geometry import Floats, Pyramid
from vision.identify.calibrating import impostors
from vision.identify.gallery import Candidate, Gallery
from vision.identify.judging import UNTAUGHT, Judge, evidence
from vision.identify.known import BACK, KnownPack
from vision.identify.poses import Pose, patch_of

SURE = 0.9
_CLEARLY_ONE_WAY_UP = 0.25
"""How much smaller the gaps must be one way up than the other, as a logarithm."""
_PAST_SIDEWAYS = 0.05
"""In radians. A card that lies right across is taken as upright."""


@dataclass(frozen=True)
class Verdict:
    pose: Pose
    """Of the likeliest face, if there is one."""
    chances: dict[str, float] = field(default_factory=dict)
    """For each code or BACK, the likeliest first. What they lack of 1 is a card that was never taught."""
    correlation: float = 0
    """Of the likeliest face's lines."""

    @property
    def chance(self) -> float:
        return next(iter(self.chances.values()), 0)

    @property
    def untaught(self) -> float:
        return max(0, 1 - sum(self.chances.values()))

    def given(self, untaught: float) -> "Verdict":
        """On a table where this share of the cards is not in the pack, and not the share that the judge knows."""
        boost = (1 - untaught) / untaught * UNTAUGHT / (1 - UNTAUGHT)
        total = self.untaught + boost * (1 - self.untaught)
        return replace(self, chances={code: boost * chance / total for code, chance in self.chances.items()})


def _gap(candidate: Candidate) -> float:
    """What tells the two ways up apart. Often it is one small number, so the worst patch counts."""
    lines, colours = candidate.comparison.lines, candidate.comparison.colours
    return (lines.whole + lines.worst_patch + colours.worst_stroke) / 2


class Namer:
    def __init__(self, packs: Sequence[KnownPack]) -> None:
        self.examples = [example for known in packs for example in known.examples]
        self._packs = [known for known in packs for _ in known.examples]
        self._codes = [
            BACK if example.name == BACK else known.pack.code(Face(example.name))
            for example, known in zip(self.examples, self._packs, strict=True)
        ]
        self._gallery, self._judge = Gallery([example.look for example in self.examples]), Judge.load()

    def name(self, picture: Pyramid, pose: Pose, covers: Sequence[Pose] = (), hint: int | None = None) -> Verdict:
        """`covers` are the cards that lie on it. With a `hint`, `pose` is that of the example with this number."""
        found = self._gallery.candidates(picture, pose, covers, hint=hint)
        return self._verdict(found) if found else Verdict(pose)

    def look_alikes(self, names: Collection[str]) -> Iterator[tuple[str, str | None]]:
        """For each example with one of these names: the face that it would be taken for if it had not been taught."""
        for number, example in enumerate(self.examples):
            if example.name in names:
                own = [other for other, code in enumerate(self._codes) if code == self._codes[number]]
                found = impostors(self._gallery, example.look, own)
                chances = self._chances(found) if found else np.zeros(1)
                yield example.name, self.examples[found[chances.argmax()].number].name if chances.sum() > 0.7 else None

    def _chances(self, found: Sequence[Candidate]) -> Floats:
        codes, spacings = (
            [self._codes[each.number] for each in found],
            [self._packs[each.number].spacing for each in found],
        )
        odds = np.exp(self._judge.scores(evidence(found, codes, spacings)))
        return odds / (1 + odds.sum())

    def _verdict(self, found: Sequence[Candidate]) -> Verdict:
        faces: dict[str, list[tuple[float, Candidate]]] = defaultdict(list)
        for chance, candidate in zip(self._chances(found).tolist(), found, strict=True):
            faces[self._codes[candidate.number]].append((chance, candidate))
        ranked = []
        for code, ways in faces.items():
            best = min((candidate for _, candidate in ways), key=_gap)
            turned = code != BACK and self._is_reversed(best, [candidate for _, candidate in ways])
            ranked.append((sum(chance for chance, _ in ways), reverse(code) if turned else code, best))
        ranked.sort(key=lambda face: -face[0])
        best = ranked[0][2]
        return Verdict(best.pose, {code: chance for chance, code, _ in ranked}, best.comparison.correlation)

    def _is_reversed(self, best: Candidate, ways: Sequence[Candidate]) -> bool:
        """Upside down in the picture. A face that looks the same either way has no direction."""

        def points_down(way: Candidate) -> bool:
            angle = patch_of(way.pose).angle + np.pi / 2 * self.examples[way.number].sideways
            return bool(np.sin(angle) < -_PAST_SIDEWAYS)

        plausible = [way for way in ways if _gap(way) < _gap(best) + _CLEARLY_ONE_WAY_UP]
        return self._packs[best.number].pack.reversible and all(map(points_down, plausible))
