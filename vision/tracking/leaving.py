"""Decides whether a card that no longer shows is covered, has been pushed, or has gone. Times are in seconds."""

from collections.abc import Sequence

from vision.geometry import upright
from vision.tracking.surface import UNDISTURBED
from vision.tracking.track import LEAST_UNCOVERED, NEIGHBOURS, SAME_CARD, State, Track, gap, has_namesake, same_name
from vision.tracking.tracks import Look, Tracks

_BARE_FOR, _OTHERWISE_FOR = 0.15, 0.5
"""A card has gone when its place has been still for so long: showing the bare table, or something else."""
_LIFTING_TAKES, _TURNING_TAKES = 0.75, 1.2
"""While something moves near its empty place, a face may be on its way back down, or a back being turned over."""
_PUSHING_TAKES = 2.2
"""A card that turns up elsewhere within this time of being disturbed was pushed or moved, and is not a new one."""
_LONGEST_COVER = 60.0
"""How long a card may be out of sight."""


def judge_absence(tracks: Tracks, track: Track, look: Look) -> None:
    place = look.surface.place(track.patch, tracks.above(track), tracks.patches)
    track.disturbed_at = look.time if track.disturbed_at is None else track.disturbed_at
    in_view = track.patch.scaled(0.5).overlaps(upright((0, 0, look.picture.shape[1], len(look.picture))))
    # A back may still show beside a later card, unless it was lifted: then that card is its other side.
    least = 0.06 if track.seen.face_down and not track.vacated else LEAST_UNCOVERED
    if place.uncovered < least and not place.is_bare:
        # What has no index may yet prove to be a hand.
        under_a_card = any(each.seen.sure or each.seen.indices for each in tracks.cards_above(track))
        if (under_a_card or track.vacated) and not tracks.showing_indices(track, look.picture):
            track.state = State.GONE if track.vacated else State.BURIED
        track.confirm(look.time)
    elif place.changed < UNDISTURBED and in_view and not track.vacated and tracks.stands_out(track, look):
        track.confirm(look.time)  # It looks as it did, so it is the reading that failed.
    elif _has_gone(tracks, track, not in_view or place.is_bare, look.time - track.disturbed_at, look):
        track.state, track.seen_at = State.GONE, look.time
        # Whatever else shows in its place may be a card that has not been read yet.
        look.surface.forget(track.patch, tracks.patches, is_clear=place.is_bare and not tracks.is_touched(track, look))


def _has_gone(tracks: Tracks, track: Track, is_bare: bool, absent_for: float, look: Look) -> bool:
    if absent_for > _LONGEST_COVER:
        return True
    # What takes its place, or is this card on its way elsewhere, is reported in the same step.
    arriving = tracks.of(State.ARRIVING) if absent_for < _PUSHING_TAKES else []
    heirs = (new for new in arriving if not (new.missed and is_bare))
    if any(new.patch.overlaps(track.patch) or same_name(new.seen, track.seen) for new in heirs):
        return False
    stirring = look.surface.still_for(track.patch.scaled(NEIGHBOURS)) < _BARE_FOR
    if track.seen.face_down and absent_for < (_TURNING_TAKES if stirring else _OTHERWISE_FOR):
        return False
    if stirring and absent_for < _LIFTING_TAKES:
        return False
    still_for = look.surface.still_for(track.patch)
    if is_bare:
        return still_for >= _BARE_FOR
    return track.missed > 0 and still_for >= _OTHERWISE_FOR and not tracks.is_touched(track, look)


def pushed_from(tracks: Tracks, track: Track, look: Look) -> Track | None:
    """The card that this one was, before it was moved."""
    # A guess at a name is not enough to make two cards one.
    others = [other for other in tracks if track.seen.sure or not other.is_unlike(track.seen, look.picture)]
    lying, gone = ([other for other in others if other.state == state] for state in (State.LYING, State.GONE))
    if track.was_cut_out:
        # It was seen to land on cards that stayed where they were.
        lying, gone = [], gone if track.seen.sure else []
    if other_half := next((other for other in lying if other is not track and _are_halves(other, track)), None):
        return other_half
    left = [other for other in lying if other.seen_at < track.laid_at and other.disturbed_at is not None]
    left += [other for other in gone if look.time - (other.disturbed_at or 0) < _PUSHING_TAKES]
    origins = [other for other in left if _may_have_become(other, track)]
    origin = min(origins, key=lambda other: gap(other.patch, track.patch), default=None)
    return None if origin and _is_a_twin(tracks, track, origin, left, look.time) else origin


def _are_halves(old: Track, new: Track) -> bool:
    """A hand across a card can split it into two readings. With one index each, their outlines are far out."""
    if old.vacated or not (old.seen.sure and new.seen.card and same_name(old.seen, new.seen)):
        return False
    ends = old.seen.indices + new.seen.indices
    if len(old.seen.indices) == len(new.seen.indices) == 1 and ends[0].down @ ends[1].down < -0.7:
        return old.patch.contains(new.patch.centre, 1.6)
    return old.patch.distance(new.patch) < SAME_CARD * old.patch.width


def _may_have_become(old: Track, new: Track) -> bool:
    """A back that lands on another adds one. A face that is only covered, and far away, may have a twin."""
    if not same_name(old.seen, new.seen):
        return False
    if new.seen.face_down:
        return old.vacated and old.is_near(new) and old.state == State.LYING
    return old.seen.sure and (old.vacated or old.state == State.GONE or old.is_near(new))


def _is_a_twin(tracks: Tracks, track: Track, origin: Track, left: Sequence[Track], time: float) -> bool:
    """Whether it is the same card from another deck. That takes two of three signs.

    It was dealt among new cards, its origin was swept with others, or its origin was away for too long.
    """
    recent = [other for other in tracks.of(State.ARRIVING, State.LYING) if time - other.laid_at < 1]
    beside = (new for new in recent if new.seen.sure and not new.is_old and new.is_near(track))
    dealt = any(not has_namesake(new, left) for new in beside)
    gone_with_it = (old for old in tracks.of(State.GONE) if abs(old.seen_at - origin.seen_at) < _LIFTING_TAKES)
    leaving = (old for old in left if old.is_near(origin) and not (old.is_old and old.lies_under(track)))
    swept = any(old.seen.sure and old.seen.card and not has_namesake(old, recent) for old in (*leaving, *gone_with_it))
    away_for = track.laid_at - (origin.disturbed_at or 0) if origin.vacated else 0
    return dealt + swept + (origin.state == State.GONE or away_for > _LIFTING_TAKES) > 1
