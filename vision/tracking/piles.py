"""On a pile, old corners crowd the top card's own. So the top card is cut out, and read as if it lay alone."""

from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vision.geometry import Box, Image, RotatedRect, upright
from vision.tracking.track import State, Track
from vision.tracking.tracks import Look, Tracks

_MARGIN = 1.03
"""A card is cut out this much too large, since a clipped 8 reads as a 3."""


@dataclass(frozen=True)
class Top:
    patch: RotatedRect
    last: Track
    """The latest card that is known to have been laid on the pile."""
    has_changed: bool
    """Whether the pile looks different since then. If not, that card is the top one."""


def top_of_a_pile(tracks: Tracks, box: Box, look: Look) -> Top | None:
    """Where a card has landed on other faces, if nothing else in the box has changed."""
    faces = (old for old in tracks.of(State.LYING, State.BURIED) if not old.seen.face_down and not old.vacated)
    pile = sorted((old for old in faces if old.patch.overlaps(upright(box))), key=lambda old: old.laid_at)
    # The lowest cards lay on the bare table, where outlines are the most exact.
    if not (lowest := [old.patch for old in pile if old.seen.sure and old.seen.outlined][:3]):
        return None
    size = median(each.width for each in lowest), median(each.height for each in lowest)
    # A card that has been admitted is no news in its own snapshot, but is in that of the card below.
    for latest in pile[:-3:-1]:
        if latest.snapshot and (news := latest.snapshot.news(look.picture)) is not None:
            patch = latest.snapshot.card_behind(news, *size)
            break
    else:
        return None
    if not patch:
        return None
    beneath = [old for old in pile if old.patch.contains(patch.centre, 1.3)]
    uncovered = any(old.shows_whole(look.picture) and tracks.above(old) for old in beneath)
    if not beneath or uncovered or look.surface.has_changed_beside(patch, box):
        return None
    return Top(patch, pile[-1], has_changed=latest is pile[-1] or (pile[-1].seen.sure and not pile[-1].snapshot))


def cut_out(picture: Image, card: RotatedRect) -> Image:
    """The card on a plain, dark ground."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, (card.scaled(_MARGIN).corners() * 16).astype(np.int32), 255, cv2.LINE_AA, shift=4)
    ground = np.full_like(picture, np.divide(cv2.mean(picture, mask)[:3], 3))
    share = cv2.GaussianBlur(mask.astype(np.float32) / 255, (0, 0), card.width / 110)
    return cv2.blendLinear(picture, ground, share, 1 - share)
