"""Takes the cards of one picture from the top. Those beneath a named card are judged by what shows of them."""

from dataclasses import dataclass

from vision.geometry import Image, Pyramid
from vision.identify.judging import UNTAUGHT, strangers_among
from vision.identify.naming import SURE, Namer, Verdict
from vision.identify.poses import (
    HALF_TURN,
    Pose,
    area_of,
    corners_of,
    could_be_a_card,
    overlap,
    patch_of,
    pose_of,
    shared,
    showing,
)
from vision.reading import Outline

WORTH_NAMING = 0.15
"""The chance that an outlined card needs to be given a name, if only as a question."""
_WORTH_REPORTING = 0.5
"""The same where no outline says that a card lies there."""
_WORTH_ASKING = 0.5
"""The score of an outline that no face fits. Raising it saves taps, and passes over more cards that are not taught."""
_SLIVER = 0.2
"""A card of which less shows is not judged."""
_EDGE = 0.1
"""A clear outline is asked about if this much of it shows. With less, it is the covering card's own, found twice."""
_ALIGNED = 0.7
_ODD_AREA = 2.5
"""A doubtful card is dropped if it is this many times larger or smaller than the sure ones."""
_AS_A_PART = 1 / 30
"""What a match is worth if it is of a part: of a better outline, or of a card that hardly shows."""


@dataclass(eq=False)
class Place:
    """Where a card may lie, and what it is as far as it shows."""

    start: Pose
    verdict: Verdict
    outline: Outline | None = None
    hint: int | None = None
    shown: float = 1.0

    @property
    def aligned(self) -> bool:
        """Its face, or a look-alike, was laid on it well, so another start would find no more."""
        return self.verdict.correlation > _ALIGNED

    @property
    def pose(self) -> Pose:
        return self.verdict.pose if self.aligned or self.verdict.chance >= WORTH_NAMING else self.start

    @property
    def extents(self) -> list[Pose]:
        """The largest first. A taught picture may lack the card's margin, which its outline has."""
        face, outline = patch_of(self.pose), patch_of(self.start)
        outlined = self.clear and face.contains(outline.centre, 0.16) and overlap(self.pose, self.start) > 0.65
        return sorted([self.pose, self.start], key=area_of, reverse=True) if outlined else [self.pose]

    def repeats(self, pose: Pose, hint: int | None) -> bool:
        """Whether a try from there would come to the same."""
        if self.aligned:
            return overlap(pose, self.pose) > 0.8
        corners = corners_of(self.start)
        slips = (abs(corners_of(way) - corners).max() for way in (pose, pose @ HALF_TURN))
        return hint is None and self.hint is None and min(slips) < 0.05 * area_of(pose) ** 0.5

    @property
    def score(self) -> float:
        return self.outline.score if self.outline else 0

    @property
    def clear(self) -> bool:
        return self.score >= _WORTH_ASKING

    @property
    def must_be_asked(self) -> bool:
        """A card lies there, however little of it can be judged."""
        return self.clear and self.shown >= _EDGE


def is_a_part(pose: Pose, whole: Pose) -> bool:
    """As a half is, or the picture on a card. A margin leaves more, and a card on a mat takes up less."""
    return shared(pose, whole) > 0.8 and 0.25 < shared(whole, pose) < 0.65


class Peeling:
    def __init__(self, picture: Image, namer: Namer) -> None:
        self.picture, self._namer = Pyramid(picture), namer
        self.named: list[Place] = []
        self.open: list[Place] = []

    def consider(self, pose: Pose, outline: Outline | None = None, hint: int | None = None) -> None:
        """Judge a place, and peel it off at once if it is sure, which spares the work on its doubles."""
        if not could_be_a_card(pose):
            return
        if (shown := self._shown(pose)) < _SLIVER:
            self.open += filter(lambda place: place.must_be_asked, [Place(pose, Verdict(pose), outline, hint, shown)])
        elif outline or not any(place.repeats(pose, hint) for place in self.open):
            self.open.append(Place(pose, self._judged(pose, outline, hint), outline, hint, shown))
            self._peel(SURE)

    @property
    def tops(self) -> list[Place]:
        """The cards that are named, or will be."""
        return [*self.named, *(place for place in self.open if place.verdict.chance >= _WORTH_REPORTING)]

    def is_new(self, outline: Outline) -> bool:
        """A clear one is, unless an outline is there already: a mere match at its place would not be asked about."""
        pose = pose_of(outline.corners)
        if outline.score < _WORTH_ASKING:
            return not any(place.repeats(pose, None) for place in self.open)
        return not any(place.clear and overlap(pose, place.start) > 0.95 for place in self.open)

    def fits(self, pose: Pose) -> bool:
        """Whether it is of about the size of the sure cards."""
        areas = [area_of(place.pose) for place in self.named if place.verdict.chance >= SURE]
        return not areas or min(areas) / _ODD_AREA < area_of(pose) < max(areas) * _ODD_AREA

    def finish(self) -> None:
        """Name what is doubtful too. Only the clear outlines that no face fits stay open."""
        self.open = [place for place in self.open if self.fits(place.pose) or place.clear and len(self.named) < 2]
        self._peel(_WORTH_REPORTING)
        self.open = [place for place in self.open if place.clear or place.outline and place.aligned]
        self._peel(WORTH_NAMING)
        unnamed: list[Place] = []
        for place in self.open:
            is_a_card = place.must_be_asked or place.shown >= 2 * _SLIVER
            is_a_card &= not any(other.clear and is_a_part(place.pose, other.pose) for other in self.open)
            if is_a_card and all(shared(place.pose, other.pose) < 0.8 for other in unnamed):
                unnamed.append(place)
        self.open = unnamed
        self._weigh_together()
        self._peel(WORTH_NAMING)

    def _weigh_together(self) -> None:
        """Among cards that are all in the pack, a fair match is likelier to be right than among strangers."""
        places = [*self.named, *(place for place in self.open if place.aligned or place.verdict.correlation > 0.5)]
        for place, share in zip(places, strangers_among([place.verdict.untaught for place in places]), strict=True):
            # A loose match may be of a sleeve or a cloth, which good company makes no likelier to be a card.
            place.verdict = place.verdict.given(share if place.aligned else max(share, UNTAUGHT))

    def _judged(self, pose: Pose, outline: Outline | None, hint: int | None) -> Verdict:
        """Half of a seven can pass for a two, so a match must be closer where it is a part of a better outline."""
        verdict = self._namer.name(self.picture, pose, self._covers(pose), hint)
        wholes = (place for place in self.open if place.clear and place.score > (outline.score if outline else 0))
        if any(is_a_part(verdict.pose, place.start) for place in wholes):
            return verdict.weighted(_AS_A_PART)
        return verdict

    def _peel(self, least: float) -> None:
        """Accept the likeliest card, judge again those that it covers, and so on down to a chance of `least`."""
        while self.open and (top := max(self.open, key=lambda place: place.verdict.chance)).verdict.chance >= least:
            self.open.remove(top)
            if (shown := self._shown(top.pose)) >= _EDGE:
                top.verdict = top.verdict if shown >= _SLIVER else top.verdict.weighted(_AS_A_PART)
                self.named.append(top)
                self.open = [place for place in self.open if self._judged_again(place, top.pose)]

    def _covers(self, pose: Pose) -> list[Pose]:
        return [place.pose for place in self.named if shared(pose, place.pose) > 0.01]

    def _shown(self, pose: Pose) -> float:
        return float(showing(self.picture, pose, self._covers(pose), (12, 18)).mean())

    def _judged_again(self, place: Place, cover: Pose) -> bool:
        """False if it turns out to be the covering card itself, or hidden by it."""
        pose = place.pose
        if shared(pose, cover) < 0.03:
            return True
        place.shown = self._shown(pose)
        if shared(cover, pose) > 0.9 and place.verdict.chance < SURE:
            return False
        if place.shown < _SLIVER:
            place.verdict = Verdict(place.start)
            place.shown = self._shown(place.start)
            return place.must_be_asked
        verdict = self._judged(pose, place.outline, place.hint if pose is place.start else None)
        # The other card may as well lie beneath this one, and then the first verdict stands.
        if verdict.chance > place.verdict.chance or shared(pose, cover) > 0.5:
            place.verdict = verdict
        return True
