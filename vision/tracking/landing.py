"""Cards that the networks missed, but that the order of events shows to have been laid."""

from collections.abc import Collection, Sequence
from statistics import median

from rules.cards import JOKER
from vision.geometry import Box
from vision.reading import SeenCard
from vision.tracking.surface import LEAST_NOVELTY
from vision.tracking.track import State, Track, is_inferred
from vision.tracking.tracks import Look, Tracks


def landed_backs(tracks: Tracks, read: Sequence[SeenCard], box: Box, look: Look) -> list[SeenCard]:
    """What has just come onto the bare table is a back if it has a card's shape, or if it extends a back."""
    heights = [track.patch.height for track in tracks if track.seen.sure and track.seen.outlined]
    lying = [track for track in tracks.lying if not track.vacated]
    known = [card.patch for card in read] + [track.patch for track in lying]
    shapes = [
        shape
        for shape in look.surface.card_shapes(box)
        if (not heights or 0.85 < shape.height / median(heights) < 1.25) and not any(map(shape.overlaps, known))
    ]
    for track in lying:
        if track.seen.face_down and not look.cuts_off(track.seen, box):
            shapes += filter(None, [look.surface.grown_from(track.patch, known + shapes)])
    return [SeenCard(shape, confidence=0.5, face_down=True) for shape in shapes]


def unread_tops(tracks: Tracks, just_read: Collection[Track], box: Box, look: Look) -> list[SeenCard]:
    """The top card of a pile has another middle, though no other card was read on it. That is asked about."""
    new = [track.patch for track in tracks.of(State.ARRIVING) if track in just_read or track.is_trusted]
    return [
        SeenCard(track.patch, None, 0.0, False, guesses=(JOKER,))
        for track in tracks.lying
        if track.seen.sure
        and not (track.seen.face_down or track.vacated or tracks.above(track) or look.cuts_off(track.seen, box))
        and not any(map(track.patch.scaled(0.7).overlaps, new))
        and track.has_another_middle(look.picture)
        and look.surface.novelty(track.patch) > LEAST_NOVELTY
        and look.surface.place(track.patch, (), tracks.patches).table < 0.2
        and not look.surface.is_touched(track.patch, tracks.patches)
        and len(track.intact_indices(look.picture)) < max(2, len(track.seen.indices))
    ]


def is_answered(tracks: Tracks, track: Track, look: Look) -> bool:
    """A question from `unread_tops` is, once the card under it shows again: only a hand lay there."""
    if track.seen.face_down or not is_inferred(track.seen) or track.state != State.LYING:
        return False
    beneath = (old for old in tracks.lying if old.seen.sure and old.lies_under(track))
    return any(old.patch.contains(track.patch.centre, 0.5) and old.looks_as_it_did(look.picture) for old in beneath)
