"""Decides when something that was read has become a card on the table. Times are in seconds."""

from statistics import median_high

from vision.tracking.track import (
    CLEARLY_READ,
    SAME_CARD,
    SAME_MOMENT,
    State,
    Track,
    gap,
    has_namesake,
    is_faint_back,
    is_inferred,
    same_name,
)
from vision.tracking.tracks import Look, Tracks

_FACE_RESTS, _BACK_RESTS, _DOUBT_RESTS = 0.05, 0.25, 0.4
"""How long each must lie after its first reading. Raising them ignores more cards in passing, and delays the rest."""
_TOUCHED_RESTS = 1.2
"""The same for a back or a doubtful card while a hand is on it, since it may be misread, or be the hand itself."""
_STAYS_AWAY = 0.55
"""A card that has been reported gone is not reported back any sooner, so that the pages do not flicker."""
_UNSEEN_FOR = 0.5


def has_arrived(tracks: Tracks, track: Track, look: Look) -> bool:
    card, rested = track.seen, look.time - track.laid_at
    gone = (old for old in tracks.of(State.GONE) if card.card and same_name(old.seen, card))
    if any(look.time - old.seen_at < _STAYS_AWAY for old in gone):
        return False
    # Its only index may be a known card's, half hidden by a finger.
    suspect = (
        len(card.indices) == 1
        and not track.was_cut_out
        and any(
            other.has_corner(card.indices[0]) or (other.seen.indices and gap(other.patch, card.patch) < SAME_CARD / 2)
            for other in tracks.lying
            if not other.vacated
        )
    )
    if track.is_trusted and not card.face_down and not suspect:
        # A blurred card is misread alike in frames that follow one another, but seldom with much confidence.
        return rested >= (_FACE_RESTS if card.confidence > CLEARLY_READ else _DOUBT_RESTS)
    if rested < (_BACK_RESTS if card.face_down else _DOUBT_RESTS) or (card.face_down and not track.is_trusted):
        return False
    if not tracks.stands_out(track, look):
        return False
    plainly_a_card = card.confidence > 0.5 if card.face_down else bool(card.indices) and not suspect
    patience = _TOUCHED_RESTS / 2 if card.confidence > 0.95 else _TOUCHED_RESTS
    # A hand of the table's colour shows only by its motion.
    stirred = not card.face_down and look.surface.still_for(track.patch) < _DOUBT_RESTS / 2
    return not (stirred or tracks.is_touched(track, look)) or (plainly_a_card and rested > patience)


def is_a_back_at_rest(tracks: Tracks, track: Track, look: Look) -> bool:
    """For one that is new, and has just a card's size, a single reading is enough, unless the networks doubted it."""
    fits = track.seen.face_down and 0.85 < (_size_beside_faces(tracks, track) or 0) < 1.18
    if (
        not fits
        or (is_faint_back(track.seen) and not is_inferred(track.seen))
        or not _has_only_been_missed(track, look)
    ):
        return False
    return look.surface.novelty(track.patch) > 0.5 and not tracks.is_touched(track, look)


def is_a_false_alarm(tracks: Tracks, track: Track, look: Look) -> bool:
    if not track.seen.indices and not 0.55 < (_size_beside_faces(tracks, track) or 1) < 1.8:
        return True
    if track.state != State.ARRIVING:
        return False
    missed = track.missed > 1 and not (track.seen.sure and _has_only_been_missed(track, look))
    is_a_part = _is_a_second_outline(tracks, track) if track.seen.face_down else _is_a_stray_part(tracks, track, look)
    return missed or look.time - track.seen_at > _UNSEEN_FOR or is_a_part


def _size_beside_faces(tracks: Tracks, track: Track) -> float | None:
    """Its width over that of the nearest sure faces. Lettering on a mat can pass for a back until one is laid."""
    known = tracks.of(State.LYING, State.GONE)
    faces = [other.patch for other in known if other.seen.sure and other.seen.outlined and other.seen.indices]
    # A face that was last seen half out of the picture, or under a hand, has too small an outline.
    widths = [face.width for face in sorted(faces, key=track.patch.distance)[:3]]
    return track.patch.width / median_high(widths) if widths else None


def _has_only_been_missed(track: Track, look: Look) -> bool:
    """Noise can hide a card from a few readings. If it was seen to land, and nothing has moved, it is there."""
    return (
        track.first_seen_at > look.surface.began_at and look.surface.still_for(track.patch) > look.time - track.seen_at
    )


def _is_a_second_outline(tracks: Tracks, back: Track) -> bool:
    """It is faint, and turned up together with a clear back in nearly the same place."""
    return is_faint_back(back.seen) and any(
        other.seen.face_down
        and other.seen.confidence > CLEARLY_READ
        and abs(other.first_seen_at - back.first_seen_at) < SAME_MOMENT
        and gap(other.patch, back.patch) < SAME_CARD * 2 / 3
        for other in tracks.of(State.ARRIVING, State.LYING)
    )


def _is_a_stray_part(tracks: Tracks, track: Track, look: Look) -> bool:
    """What turns up on a pile together with a sure card may be made of the corners that show from under it."""
    if track.was_cut_out or track.doubted_name or not tracks.is_on_a_pile(track):
        return False
    card, known = track.seen, tracks.of(State.LYING, State.BURIED)
    known += [other for other in tracks.of(State.ARRIVING) if other is not track and other.is_trusted]
    faces = [other for other in known if other.seen.card and other.patch.overlaps(track.patch)]
    old = [other for other in faces if abs(other.first_seen_at - track.first_seen_at) >= SAME_MOMENT]
    new = [other for other in faces if other.seen.sure and other not in old]
    unchanged = card.indices and all(look.surface.novelty(index) < 0.1 for index in card.indices)
    if new and (unchanged or has_namesake(track, old)):
        return True
    surer = [other for other in new if other.state != State.ARRIVING or other.seen.confidence > card.confidence]
    clear = [other for other in surer if other.state != State.ARRIVING or other.seen.confidence > CLEARLY_READ]
    in_its_place = any(gap(other.patch, track.patch) < SAME_CARD / 2 for other in clear)
    return (
        has_namesake(track, surer) or bool(clear and not card.sure) or (in_its_place and card.confidence < CLEARLY_READ)
    )
