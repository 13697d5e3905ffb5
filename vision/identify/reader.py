"""A picture in, the cards of any packs out.

Each outline is named by its picture. Sure cards are peeled from the top, and those beneath are judged by what shows
of them. Where that leaves a doubt, keypoints suggest further places.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from vision.geometry import Image, Pyramid, RotatedRect, upright
from vision.identify.aligning import Window
from vision.identify.keypoints import CARD_WIDTH, KeypointIndex
from vision.identify.known import BACK, KnownPack
from vision.identify.looks import CELLS, PIXELS, lines_of
from vision.identify.naming import SURE, Namer, Verdict
from vision.identify.poses import (
    HALF_TURN,
    QUARTER_TURN,
    Pose,
    corners_of,
    could_be_a_card,
    patch_of,
    pose_of,
    shared,
    showing,
    straightened,
)
from vision.networks.runtime import SHIPPED_MODELS
from vision.reading import Odds, Outline, Reading, SeenCard
from vision.recogniser import Recogniser

_WORTH_A_LOOK, _WORTH_ASKING = 0.2, 0.5
"""Scores of an outline. Raising the second saves taps, and passes over more cards that are not in the pack."""
_WORTH_NAMING = 0.15
_SLIVER = 0.2
"""A card of which less shows is not judged."""
_MOST_OUTLINES = 80
_GUESSES = 4
_KEYPOINT_SIDES = (800, 1400)
"""The least and the most pixels, on a photo's long side, at which keypoints are looked for."""


@dataclass
class _Place:
    """Where a card may lie, and what it is as far as it shows."""

    start: Pose
    verdict: Verdict
    outline: Outline | None = None
    hint: int | None = None
    shown: float = 1.0

    @property
    def pose(self) -> Pose:
        return self.verdict.pose if self.verdict.chance >= _WORTH_NAMING else self.start


class _Table:
    """The reading of one picture, as it goes."""

    def __init__(self, picture: Image, namer: Namer) -> None:
        self.picture, self._namer = Pyramid(picture), namer
        self.named: list[_Place] = []
        self.open: list[_Place] = []

    def consider(self, pose: Pose, outline: Outline | None = None, hint: int | None = None) -> None:
        """Judge a place, and peel it off at once if it is sure, which spares the work on its doubles."""
        if could_be_a_card(pose) and (shown := self.shown(pose)) >= _SLIVER:
            verdict = self._namer.name(self.picture, pose, self._covers(pose), hint)
            self.open.append(_Place(pose, verdict, outline, hint, shown))
            self.peel(SURE)

    def shown(self, pose: Pose) -> float:
        return float(showing(self.picture, pose, self._covers(pose), (12, 18)).mean())

    def peel(self, least: float) -> None:
        """Accept the likeliest card, judge again those that it covers, and so on down to a chance of `least`."""
        while self.open and (top := max(self.open, key=lambda place: place.verdict.chance)).verdict.chance >= least:
            self.open = [place for place in self.open if place is not top]
            if self.shown(top.pose) >= _SLIVER:
                self.named.append(top)
                self.open = [place for place in self.open if self._judged_again(place, top.pose)]

    def _covers(self, pose: Pose) -> list[Pose]:
        return [place.pose for place in self.named if shared(pose, place.pose) > 0.01]

    def _judged_again(self, place: _Place, cover: Pose) -> bool:
        """False if it turns out to be the covering card itself, or hidden by it."""
        if shared(place.pose, cover) < 0.03:
            return True
        place.shown = self.shown(place.pose)
        if place.shown < _SLIVER:
            return False
        hint = place.hint if place.pose is place.start else None
        verdict = self._namer.name(self.picture, place.pose, self._covers(place.pose), hint)
        # The other card may as well lie beneath this one, and then the first verdict stands.
        if verdict.chance > place.verdict.chance or shared(place.pose, cover) > 0.5:
            place.verdict = verdict
        return True


class PackRecogniser(Recogniser):
    """Reads these packs by their pictures, and with `french` the French pack by its indices as well."""

    def __init__(
        self,
        packs: Sequence[KnownPack],
        models: Path = SHIPPED_MODELS,
        *,
        french: bool = False,
        dutch: bool = False,
        taught: Path | None = None,
    ) -> None:
        super().__init__(models, dutch=dutch, taught=taught)
        self._french, self._namer = french, Namer(packs)
        self._index = KeypointIndex([example.keypoints for example in self._namer.examples])
        self._backs_known = all(any(example.name == BACK for example in known.examples) for known in packs)

    def read(self, picture: Image, *, card_width: float | None = None, skip: Sequence[RotatedRect] = ()) -> Reading:
        french = super().read(picture, card_width=card_width, skip=skip).cards if self._french else ()
        table = _Table(picture, self._namer)
        for outline in self.outlines(picture, card_width)[:_MOST_OUTLINES]:
            if outline.score > _WORTH_A_LOOK:
                table.consider(pose_of(outline.corners), outline)
        read_as_french = [card.patch for card in french if card.sure and card.card]
        doubts = [
            place
            for place in table.open
            if not any(patch.contains(patch_of(place.start).centre, 0.5) for patch in read_as_french)
            and not self._is_a_back(table, place)
        ]
        if doubts or not (card_width or table.named or table.open):
            self._look_closer(table, doubts, card_width)
        table.peel(_WORTH_NAMING)
        cards = _with_french([*map(_named, table.named), *self._unnamed(table)], french)
        return Reading(picture.shape[1], len(picture), tuple(sorted(cards, key=lambda card: card.patch.x)))

    def _look_closer(self, table: _Table, doubts: Sequence[_Place], card_width: float | None) -> None:
        picture = table.picture
        for place in doubts:
            # Seen from low down, a card's long sides can look the shorter.
            if (patch := patch_of(place.start)).height < 1.3 * patch.width:
                table.consider(place.start @ QUARTER_TURN)
        if not card_width and not table.named:
            close_up = pose_of(upright((0, 0, picture.width, picture.height)).corners())
            table.consider(close_up @ QUARTER_TURN if picture.width > picture.height else close_up)
        width = card_width or median([patch_of(place.pose).width for place in table.named] or [0])
        least, most = (side / max(picture.width, picture.height) for side in _KEYPOINT_SIDES)
        zoom = min(2, most, CARD_WIDTH / width if width else least)
        small = picture.at(picture.size_at(zoom))
        mask = np.full(small.shape[:2], 255, np.uint8)
        for place in table.named:
            cv2.fillConvexPoly(mask, (corners_of(place.pose) * zoom).astype(np.int32), 0)
        for number, pose in self._index.poses(small, mask):
            table.consider(np.diag([1 / zoom, 1 / zoom, 1]) @ pose, hint=number)

    def _is_a_back(self, table: _Table, place: _Place) -> bool:
        """A back that was never taught is like no face of the pack, and the same either way up."""
        if self._backs_known or not place.outline or place.outline.back_share < 0.5 or place.verdict.correlation > 0.55:
            return False
        if place.outline.back_share > 0.97:
            return True
        lines = lines_of(straightened(table.picture, place.start, PIXELS))
        shown = np.ones(CELLS[::-1], np.float32)
        window = Window(table.picture, place.start)
        return window.finely(lines, window.roughly(lines, HALF_TURN, shown)[0], shown)[1] > 0.55

    def _unnamed(self, table: _Table) -> list[SeenCard]:
        """A clear outline that no face fits is a back or a question."""
        cards: list[SeenCard] = []
        taken: list[Pose] = []
        for place in table.open:
            if not (outline := place.outline) or outline.score < _WORTH_ASKING or place.shown < 2 * _SLIVER:
                continue
            if any(shared(place.start, other) > 0.8 for other in taken):
                continue
            taken.append(place.start)
            if self._is_a_back(table, place):
                odds = Odds(back=outline.score, nothing=1 - outline.score)
                cards.append(SeenCard(outline.patch, None, outline.score, face_down=True, odds=odds))
            else:
                odds = _odds(place.verdict, outline.score)
                guesses = tuple(odds.names)[:_GUESSES]
                cards.append(SeenCard(outline.patch, None, place.verdict.chance, False, guesses=guesses, odds=odds))
        return cards


def _odds(verdict: Verdict, is_a_card: float) -> Odds:
    names = {code: chance for code, chance in verdict.chances.items() if code != BACK and chance >= 1e-4}
    return Odds(names, verdict.chances.get(BACK, 0), (1 - is_a_card) * max(0, 1 - sum(verdict.chances.values())))


def _named(place: _Place) -> SeenCard:
    verdict, patch = place.verdict, patch_of(place.pose)
    odds, code = _odds(verdict, place.outline.score if place.outline else 0.5), next(iter(verdict.chances))
    if code == BACK and verdict.chance > 0.5:
        return SeenCard(patch, None, verdict.chance, face_down=True, odds=odds)
    guesses = tuple(odds.names)[:_GUESSES]
    return SeenCard(patch, code or None, verdict.chance, verdict.chance >= SURE, guesses=guesses, odds=odds)


def _with_french(pictured: Sequence[SeenCard], french: Sequence[SeenCard]) -> list[SeenCard]:
    """One card for each place. The French reader takes many a picture for a back or a joker, so a match goes first."""

    def same(one: SeenCard, other: SeenCard) -> bool:
        return one.patch.contains(other.patch.centre, 0.5) or (
            bool(other.indices) and all(one.patch.contains(index.centre, 0.95) for index in other.indices)
        )

    matched = [card for card in pictured if card.odds.back + card.confidence * bool(card.card) > 0.5]
    cards = [card for card in french if not any(same(other, card) for other in matched)]
    for card in pictured:
        there = [other for other in french if same(card, other)]
        if card in matched or not there:
            cards.append(card)
        elif card.card or (not card.face_down and all(other.face_down for other in there)):
            # Two readers disagree, or an unknown picture was taken for a back, so it is a question.
            doubted = [replace(other, sure=False, odds=Odds()) for other in there if other.card] or [card]
            cards = [other for other in cards if other not in there] + doubted
    return cards
