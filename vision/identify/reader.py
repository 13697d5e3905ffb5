"""A picture in, the cards of any packs out.

Each outline is named by its picture. Where that leaves a doubt, edges and keypoints suggest further places.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Image, RotatedRect, upright
from vision.identify.aligning import Window
from vision.identify.beneath import sticking_out
from vision.identify.edges import bordered, on_its_edges
from vision.identify.keypoints import CARD_WIDTH
from vision.identify.known import BACK, KnownPack
from vision.identify.looks import CELLS, PIXELS, inside, lines_of
from vision.identify.naming import SURE, Verdict
from vision.identify.peeling import Peeling, Place
from vision.identify.poses import (
    HALF_TURN,
    QUARTER_TURN,
    Pose,
    area_of,
    corners_of,
    overlap,
    patch_of,
    pose_of,
    shared,
    straightened,
)
from vision.identify.repertoire import Repertoire
from vision.networks.runtime import SHIPPED_MODELS
from vision.reading import Odds, Outline, Reading, SeenCard
from vision.recogniser import Recogniser

_WORTH_A_LOOK = 0.2
"""An outline's score. Lowering it finds more covered cards, and costs time."""
_MOST_OUTLINES = 80
_GUESSES = 4
_MOST_LOOKED_UNDER, _TRIED_BENEATH = 30, 3
_CUT_OUT_WIDTH = 128
_KEYPOINT_SIDES = (800, 1400)
"""Pixels on a photo's long side."""
_LIKE_A_FACE, _SAME_PICTURE = 0.55, 0.7
"""Correlations of lines. Two faces that share only their frame come to about 0.55."""


class PackRecogniser(Recogniser):
    """Reads these packs by their pictures, and with `french` or with no packs the French pack by its indices."""

    def __init__(
        self,
        packs: Sequence[KnownPack] = (),
        models: Path = SHIPPED_MODELS,
        *,
        french: bool = False,
        dutch: bool = False,
        taught: Path | None = None,
    ) -> None:
        super().__init__(models, dutch=dutch, taught=taught)
        given = Repertoire(packs, french=french) if packs else None
        self.repertoire: Callable[[], Repertoire | None] = lambda: given
        """Replace it to read other packs. It may wait until they are opened."""

    def read(self, picture: Image, *, card_width: float | None = None, skip: Sequence[RotatedRect] = ()) -> Reading:
        if not (repertoire := self.repertoire()):
            return super().read(picture, card_width=card_width, skip=skip)
        return self.read_among(repertoire, picture, card_width, skip)

    def read_held(self, frame: Image, is_held: Callable[[RotatedRect], bool]) -> Reading:
        repertoire = self.repertoire()
        return self.read_among(repertoire, frame, is_held=is_held) if repertoire else super().read_held(frame, is_held)

    def read_among(
        self,
        repertoire: Repertoire,
        picture: Image,
        card_width: float | None = None,
        skip: Sequence[RotatedRect] = (),
        is_held: Callable[[RotatedRect], bool] | None = None,
    ) -> Reading:
        french = super().read(picture, card_width=card_width, skip=skip).cards if repertoire.french else ()
        outlines = [
            outline for outline in self.outlines(picture, card_width)[:_MOST_OUTLINES] if outline.score > _WORTH_A_LOOK
        ]
        if is_held:
            outlines = [outline for outline in outlines if is_held(outline.patch)]
            if not outlines:  # Most frames show only the room, and searching one takes ten times as long.
                return Reading(picture.shape[1], len(picture), french)
            card_width = outlines[0].patch.width
        return _Search(repertoire, fanned=bool(is_held)).read(picture, outlines, french, card_width)


@dataclass(frozen=True)
class _Search:
    repertoire: Repertoire
    fanned: bool
    """The cards are in a hand, where only the front one may have an outline."""

    def read(
        self, picture: Image, outlines: Sequence[Outline], french: Sequence[SeenCard], card_width: float | None
    ) -> Reading:
        width, table = picture.shape[1], self._outlined(picture, outlines)
        mirrored = False
        if not table.named and self._doubts(table, french):
            mirror = self._outlined(cv2.flip(picture, 1), [_flipped_outline(each, width) for each in outlines])
            table, mirrored = (mirror, True) if mirror.named else (table, False)
        if self.fanned:
            if table.named or any(place.aligned for place in table.open):
                self._try_keypoints(table, None if table.named else card_width)
        # With a card's width, this is a small part of a live table, which is looked at again and again.
        elif not card_width or not all(place.aligned for place in self._doubts(table, french)):
            self._try_edges(table, close_up=not card_width)
            doubts = [place for place in self._doubts(table, french) if place.outline or place.aligned]
            heaped = any(place.shown < 0.9 for place in table.named)
            if doubts or heaped or not (table.named or any(place.clear for place in table.open)):
                self._try_keypoints(table, card_width)
        if self.fanned or not card_width:
            self._try_beneath(table)
        table.finish()
        cards = [*map(_named, table.named), *(self._unnamed(table, place) for place in table.open)]
        places = [*table.named, *table.open]
        cards = [
            replace(card, downs=place.verdict.downs, cut_out=_cut_out(table, place, card.patch))
            for card, place in zip(cards, places, strict=True)
        ]
        cards = [_flipped_card(card, width) for card in cards] if mirrored else cards
        cards = sorted(_with_french(cards, french), key=lambda card: card.patch.x)
        return Reading(width, len(picture), tuple(cards), mirrored)

    def _outlined(self, picture: Image, outlines: Sequence[Outline]) -> Peeling:
        table = Peeling(picture, self.repertoire.namer)
        for outline in outlines:
            if table.fits(pose := pose_of(outline.corners)) or outline.score > 0.5:
                table.consider(pose, outline)
        return table

    def _doubts(self, table: Peeling, french: Sequence[SeenCard]) -> list[Place]:
        read = [card.patch for card in french if card.sure and card.card]
        return [
            place
            for place in table.open
            if not any(patch.contains(patch_of(place.start).centre, 0.5) for patch in read)
            and not self._is_a_back(table, place)
        ]

    def _try_edges(self, table: Peeling, close_up: bool) -> None:
        picture = table.picture
        missed = [pose for pose in bordered(picture, 640) if table.fits(pose)]
        for pose in sorted(missed, key=area_of, reverse=True)[:_MOST_OUTLINES]:
            table.consider(pose)
        for place in list(table.open):
            # Seen from low down, a card's long sides can look the shorter, and a square one has none.
            if (patch := patch_of(place.start)).height < (1.1 if place.aligned else 1.35) * patch.width:
                table.consider(place.start @ QUARTER_TURN)
        if close_up and not table.named:
            whole = pose_of(upright((0, 0, picture.width, picture.height)).corners())
            table.consider(whole @ QUARTER_TURN if picture.width > picture.height else whole)

    def _try_beneath(self, table: Peeling) -> None:
        """Each card that is found there may have another under it."""
        done: list[Pose] = []
        for _ in range(_MOST_LOOKED_UNDER):
            fresh = (place for place in table.tops if all(overlap(place.pose, pose) < 0.85 for pose in done))
            if not (top := next(fresh, None)):
                return
            done.append(top.pose)
            covers = [extent for place in table.tops for extent in place.extents]
            for outline in sticking_out(table.picture, top.extents[0], top.verdict.length, covers)[:_TRIED_BENEATH]:
                pose = pose_of(outline.corners)
                if shared(pose, top.pose) > 0.05 and table.is_new(outline):
                    table.consider(pose, outline)

    def _try_keypoints(self, table: Peeling, card_width: float | None) -> None:
        """At the size of the cards, if that is known, and else at each usual size until a card is found."""
        long_side = max(table.picture.width, table.picture.height)
        width = card_width or float(np.median([patch_of(place.pose).width for place in table.named] or [0]))
        sides = [min(long_side * CARD_WIDTH / width, max(_KEYPOINT_SIDES))] if width else _KEYPOINT_SIDES
        for side in sides:
            self._try_keypoints_at(table, min(2, side / long_side))
            if table.named or any(place.aligned for place in table.open) or side > long_side:
                return

    def _try_keypoints_at(self, table: Peeling, zoom: float) -> None:
        picture = table.picture
        small = picture.at(picture.size_at(zoom))
        mask = np.full(small.shape[:2], 255, np.uint8)
        for place in table.named:
            cv2.fillConvexPoly(mask, (corners_of(place.pose) * zoom).astype(np.int32), 0)
        for number, found in self.repertoire.index.poses(small, mask):
            if table.fits(pose := np.diag([1 / zoom, 1 / zoom, 1]) @ found):
                table.consider(pose, hint=number)

    def _is_a_back(self, table: Peeling, place: Place) -> bool:
        """An untaught back is like no face, and is the same either way up, or the same as another unnamed card."""
        outline = place.outline
        if (
            self.repertoire.backs_known
            or not outline
            or outline.back_share < 0.5
            or place.verdict.correlation > _LIKE_A_FACE
        ):
            return False
        window, middle = Window(table.picture, place.start), inside(CELLS, 0.16)
        others = [other for other in table.open if other is not place and other.clear and outline.back_share > 0.8]
        twins = [
            other.start for other in others if not other.outline or not other.outline.patch.overlaps(outline.patch)
        ]
        for pose in [place.start @ HALF_TURN, *twins[:3], *(twin @ HALF_TURN for twin in twins[:3])]:
            lines = lines_of(straightened(table.picture, pose, PIXELS))
            if window.finely(lines, window.roughly(lines, np.eye(3), middle)[0], middle)[1] > _SAME_PICTURE:
                return True
        return False

    def _unnamed(self, table: Peeling, place: Place) -> SeenCard:
        """A clear outline that no face fits is a back or a question."""
        assert place.outline
        patch, score = place.outline.patch, place.outline.score
        if self._is_a_back(table, place):
            return SeenCard(patch, None, score, face_down=True, odds=Odds(back=score, nothing=1 - score))
        odds = _odds(place.verdict, score)
        return SeenCard(patch, None, place.verdict.chance, False, guesses=tuple(odds.names)[:_GUESSES], odds=odds)


def _flipped(patch: RotatedRect, width: int) -> RotatedRect:
    return replace(patch, x=width - 1 - patch.x, angle=np.pi - patch.angle)


def _flipped_card(card: SeenCard, width: int) -> SeenCard:
    downs = {code: np.pi - down for code, down in card.downs.items()}
    return replace(card.moved(lambda patch: _flipped(patch, width)), downs=downs)


def _cut_out(table: Peeling, place: Place, patch: RotatedRect) -> Image | None:
    """Of a card that lies apart and in full view, since any other could teach a part of its neighbour."""
    others = (other.pose for other in (*table.named, *table.open) if other is not place)
    if place.shown < 0.98 or any(shared(place.pose, other) > 0.03 for other in others):
        return None
    pose = place.pose if place.aligned else on_its_edges(table.picture, place.pose)
    pose = pose if np.cos(patch_of(pose).angle - patch.angle) > 0 else pose @ HALF_TURN
    width = round(min(patch.width, _CUT_OUT_WIDTH))
    return straightened(table.picture, pose, (width, round(width * patch.height / patch.width)))


def _flipped_outline(outline: Outline, width: int) -> Outline:
    corners = outline.corners[[1, 0, 3, 2]] * (-1, 1) + (width - 1, 0)
    return replace(outline, patch=_flipped(outline.patch, width), corners=corners)


def _odds(verdict: Verdict, is_a_card: float) -> Odds:
    names = {code: chance for code, chance in verdict.chances.items() if code != BACK and chance >= 1e-4}
    return Odds(names, verdict.chances.get(BACK, 0), (1 - is_a_card) * verdict.untaught)


def _named(place: Place) -> SeenCard:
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
