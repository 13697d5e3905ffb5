"""Names the one card that lies at a place, among the faces of every pack on the table."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rules.packs import Face, reverse, upright
from vision.geometry import Floats, Image, Pyramid
from vision.identify.calibrating import impostors
from vision.identify.gallery import Candidate, Gallery
from vision.identify.judging import UNTAUGHT, Judge, evidence
from vision.identify.known import BACK, KnownPack
from vision.identify.looks import look_of
from vision.identify.poses import Pose, patch_of
from vision.reading import points_away

SURE = 0.9
_CLEARLY_ONE_WAY_UP = 0.25
"""How much smaller the gaps must be one way up than the other, as a logarithm."""


@dataclass(frozen=True)
class Verdict:
    pose: Pose
    """Of the likeliest face, if there is one."""
    chances: dict[str, float] = field(default_factory=dict)
    """For each code or BACK, the likeliest first. What they lack of 1 is a card that was never taught."""
    correlation: float = 0
    """Of the likeliest face's lines."""
    downs: dict[str, float] = field(default_factory=dict)
    """As those of a SeenCard."""
    length: float = 1.5
    """Of the likeliest face, in its widths."""

    @property
    def chance(self) -> float:
        return next(iter(self.chances.values()), 0)

    @property
    def untaught(self) -> float:
        return max(0, 1 - sum(self.chances.values()))

    def given(self, untaught: float) -> "Verdict":
        """On a table where this share of the cards is not in the pack, and not the share that the judge knows."""
        return self.weighted((1 - untaught) / untaught * UNTAUGHT / (1 - UNTAUGHT))

    def beside(self, other: "Verdict") -> "Verdict":
        """Each is believed by half, unless they name the same face."""
        if upright(next(iter(self.chances))) == upright(next(iter(other.chances))):
            return other
        chances = Counter(self.chances) + Counter(other.chances)
        return replace(other, chances={code: chance / 2 for code, chance in chances.most_common()})

    def weighted(self, boost: float) -> "Verdict":
        """With the odds of every face multiplied by this."""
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
        self._judge = Judge.load()

    @cached_property
    def _gallery(self) -> Gallery:
        return Gallery([example.look for example in self.examples])

    def name(self, picture: Pyramid, pose: Pose, covers: Sequence[Pose] = (), hint: int | None = None) -> Verdict:
        """`covers` are the cards that lie on it. With a `hint`, `pose` is that of the example with this number."""
        found = self._gallery.candidates(picture, pose, covers, hint=hint) if self.examples else []
        if not found:
            return Verdict(pose)
        verdict, taught = self._verdict(found), [each for each in found if not self.examples[each.number].corrected]
        # A correction was made in this very light, so it would outdo the picture of a card that it wrongly overruled.
        if 0 < len(taught) < len(found) and (without := self._verdict(taught)).chance >= SURE:
            return without.beside(verdict)
        return verdict

    def is_upside_down(self, standing: Image, code: str) -> bool | None:
        """For a cut-out of this face. None if what is known of the face does not tell."""
        ways = [look_of(way).lines.astype(np.float32).ravel() for way in (standing, standing[::-1, ::-1].copy())]
        own = [
            each.look.lines.ravel() for each, at in zip(self.examples, self._codes, strict=True) if at == upright(code)
        ]
        if not own:
            return None
        straight, turned = (max(np.corrcoef(way, lines)[0, 1] for lines in own) for way in ways)
        return bool(turned > straight) if abs(turned - straight) > 0.1 else None

    def look_alikes(self, names: Collection[str], least: float = 0.7) -> Iterator[tuple[str, str | None]]:
        """For each example with one of these names: the face that it would be taken for if it had not been taught."""
        for number, example in enumerate(self.examples):
            if example.name in names:
                own = [other for other, code in enumerate(self._codes) if code == self._codes[number]]
                found = impostors(self._gallery, example.look, own)
                chances = self._chances(found) if found else np.zeros(1)
                yield (
                    example.name,
                    self.examples[found[chances.argmax()].number].name if chances.sum() > least else None,
                )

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
        ranked, downs = [], {}
        for code, ways in faces.items():
            best = min((candidate for _, candidate in ways), key=_gap)
            if code != BACK and (down := self._down(best, [candidate for _, candidate in ways])) is not None:
                downs[code] = down
            turned = code in downs and points_away(downs[code])
            ranked.append((sum(chance for chance, _ in ways), reverse(code) if turned else code, best))
        ranked.sort(key=lambda face: -face[0])
        best = ranked[0][2]
        chances = {code: chance for chance, code, _ in ranked}
        width, length = self.examples[best.number].keypoints.size
        return Verdict(best.pose, chances, best.comparison.correlation, downs, length / width)

    def _down(self, best: Candidate, ways: Sequence[Candidate]) -> float | None:
        """The angle at which the face's foot points. A face that looks the same either way has no direction."""

        def down(way: Candidate) -> float:
            return patch_of(way.pose).angle + np.pi / 2 * self.examples[way.number].sideways

        plausible = [way for way in ways if _gap(way) < _gap(best) + _CLEARLY_ONE_WAY_UP]
        is_clear = all(np.cos(down(way) - down(best)) > 0 for way in plausible)
        return down(best) if is_clear and self._packs[best.number].pack.reversible else None
