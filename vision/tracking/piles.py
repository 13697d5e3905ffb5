"""On a pile, old corners crowd the top card's own. This tells them apart, and cuts the top card out for reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from rules.cards import JOKER
from vision.geometry import Box, Image, RotatedRect, upright
from vision.reading import SeenCard
from vision.tracking.snapshot import Snapshot, surroundings
from vision.tracking.track import BEYOND_DOUBT, State, Track, gap, is_inferred, is_whole, same_name
from vision.tracking.tracks import Look, Tracks

_SAME_JOKER = 0.08
"""In card widths. A deck has two jokers, so one that seems to have shifted further may be the other."""
_CALM = 0.005
"""The share of a card, and of its surroundings, that may look unusual when its snapshot is renewed."""
_COMPARED_EVERY = 0.25
"""In seconds, until calm returns."""
_MARGIN = 1.03
"""A card is cut out this much too large, since a clipped 8 reads as a 3."""


@dataclass(frozen=True)
class Top:
    """Where the top card of a pile lies."""

    patch: RotatedRect
    pile: Sequence[Track]
    """The cards that are known to lie there, lowest first."""
    may_be_new: bool
    """Otherwise nothing has changed since the last of them was laid."""

    @property
    def last(self) -> Track:
        return self.pile[-1]

    def best_of(self, cut_out_cards: Sequence[SeenCard]) -> SeenCard | None:
        """Anything has a card's outline once it is cut to that shape, so it takes an index or a joker's picture."""
        # One index is not enough for a name that lies lower down: the cut may have caught that card's corner.
        lower = {old.seen.card for old in self.pile[:-1]} - {self.last.seen.card}
        faces = [
            card
            for card in cut_out_cards
            if card.outlined and card.card and (card.card == JOKER or len(card.indices) > (card.card in lower))
        ]
        best = max(faces, key=lambda card: card.confidence, default=None)
        # If the old card still lies on top, what has changed may be another that was slid under it.
        others = any(card.sure and card.card and card is not best for card in cut_out_cards)
        return None if best and others and same_name(best, self.last.seen) else best

    def is_the_last_card(self, card: SeenCard, picture: Image) -> bool:
        """Whether its reading is of the card that lay on top already, which may have been nudged."""
        if not self.may_be_new:
            return True
        if not same_name(self.last.seen, card):
            return False
        if card.card == JOKER:
            return gap(self.last.patch, card.patch) < _SAME_JOKER
        return card.confidence > BEYOND_DOUBT or not self.last.is_unlike(card, picture)

    def repeats(self, card: SeenCard) -> bool:
        """Whether a new card's name may be a misreading, or that of an old card that has shifted."""
        suspects = [self.last] if card.card == JOKER else [old for old in self.pile if old.seen.sure]
        return any(same_name(old.seen, card) for old in suspects)


def _tops(tracks: Tracks) -> list[Track]:
    return [track for track in tracks.lying if not track.seen.face_down and not tracks.above(track)]


def _is_calm(track: Track, look: Look) -> bool:
    return all(look.surface.novelty(each) < _CALM for each in (track.patch, surroundings(track.patch)))


def stirred_piles(tracks: Tracks, look: Look) -> list[RotatedRect]:
    """Those to compare with their snapshots now. A new card may have been misread while a hand was still on it."""
    due = []
    for top in (top for top in _tops(tracks) if top.snapshot and tracks.is_on_a_pile(top)):
        is_time = top.was_stirred if _is_calm(top, look) else look.time - top.compared_at > _COMPARED_EVERY
        if is_time and look.surface.still_for(top.patch) > 0:
            top.compared_at = look.time
            due.append(top.patch)
    return due


def keep_snapshots(tracks: Tracks, look: Look) -> None:
    """Each face that lies on top gets one once it is let go of, and another whenever calm returns around it."""
    for top in _tops(tracks):
        is_calm = _is_calm(top, look)
        if top.snapshot:
            was_compared = top.compared_at == look.time or not tracks.is_on_a_pile(top)
            is_due = top.was_stirred and is_calm and was_compared and not tracks.above(top, State.ARRIVING)
        else:
            is_due = look.surface.still_for(top.patch) > 0 and not tracks.is_touched(top, look)
            if is_due and not is_whole(top.seen):
                top.question(look.time)  # The hand that laid it may have spoilt its outline.
        top.was_stirred = not is_calm or (top.was_stirred and not is_due)
        if is_due:
            top.snapshot = Snapshot.take(look.picture, top.patch)
            if not top.has_another_middle(look.picture):
                top.note_middle(look.picture, in_full_view=True)


def top_of_a_pile(tracks: Tracks, box: Box, look: Look) -> Top | None:
    """Where a card has landed on other faces, if nothing else in the box has changed."""
    faces = (old for old in tracks.of(State.LYING, State.BURIED) if not old.seen.face_down and not old.vacated)
    near = sorted((old for old in faces if old.patch.overlaps(upright(box))), key=lambda old: old.laid_at)
    # Comparing snapshots takes half as long as reading a card, so it is spared for one that lands beside the others.
    if not any(tracks.is_on_a_pile(old) or look.surface.novelty(old.patch) > _CALM for old in near):
        return None
    if not (landing := _last_landing(near, look.picture)):
        return None
    since, patch = landing
    pile = [old for old in near if old.patch.overlaps(patch)]
    beneath = [old for old in pile if old.patch.contains(patch.centre, 1.3)]
    is_uncovered = any(old.looks_as_it_did(look.picture) and tracks.above(old) for old in beneath)
    if not beneath or is_uncovered or look.surface.has_changed_beside(patch, box):
        return None
    last = pile[-1]
    return Top(patch, pile, may_be_new=since.laid_at >= last.laid_at or (last.seen.sure and not last.snapshot))


def _last_landing(faces: Sequence[Track], picture: Image) -> tuple[Track, RotatedRect] | None:
    """The latest of these whose snapshot shows a change, and the place of the card that explains it."""
    # The lowest cards lay on the bare table, where outlines are the most exact.
    sizes = [old.patch for old in faces if old.seen.sure and is_whole(old.seen)][:3]
    sizes = sizes or [old.patch for old in faces if old.seen.outlined][:1]
    # A card that has been admitted is no news in its own snapshot, but is in that of the card below.
    for old in reversed(faces[-2:] if sizes else []):
        if old.snapshot and (news := old.snapshot.news(picture)) is not None:
            width, height = median(size.width for size in sizes), median(size.height for size in sizes)
            return (old, patch) if (patch := old.snapshot.card_behind(news, width, height)) else None
    return None


def cut_out(picture: Image, card: RotatedRect) -> Image:
    """The card on a plain, dark ground."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (card.scaled(_MARGIN).corners() * 16).astype(np.int32), 255, cv2.LINE_AA, shift=4)
    ground = np.full_like(picture, np.divide(cv2.mean(picture, mask)[:3], 3))
    share = cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), card.width / 110)
    return cv2.blendLinear(picture, ground, share, 1 - share)


def shows_from_below(tracks: Tracks, track: Track, card: SeenCard, on_top: Sequence[SeenCard], picture: Image) -> bool:
    """Whether a reading is of what still shows of a covered card. Its name says so, wherever it seems to lie."""
    if not (card.card and track.seen.sure and same_name(track.seen, card)) or (card.card == JOKER and card.outlined):
        return False
    above = tracks.cards_above(track)
    if track.state == State.GONE or track.vacated:
        # A hand can make it seem to have gone, but the cards on it would have gone too.
        above = [other for other in above if other.laid_at < (track.disturbed_at or 0) and not other.vacated]
    # Two of its corners can show around another card.
    is_clear = is_whole(card) and card.confidence > BEYOND_DOUBT and not track.is_unlike(card, picture)
    if card.sure and card.outlined and (is_clear or track.has_its_middle(card, picture)):
        return any(same_name(other.seen, top) for other in above for top in on_top)
    return bool(above)


def sticks_out_of_a_pile(tracks: Tracks, card: SeenCard, on_top: Sequence[SeenCard]) -> bool:
    """Whether a reading is of part of a face, among buried cards, beside one that shows whole."""
    if is_whole(card) or card.face_down or is_inferred(card):
        return False
    buried = [old for old in tracks.of(State.BURIED) if old.seen.card and old.patch.overlaps(card.patch)]
    # With no outline, a card's centre is only a guess.
    tops = (top for top in on_top if top.patch.contains(card.patch.centre, 1.5 if card.outlined else 2.2))
    return any(old.patch.overlaps(top.patch) for top in tops for old in buried)
