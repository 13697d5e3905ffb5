"""Settles each card by itself: when it has arrived, when it was pushed, and when it has gone. Times are in seconds."""

from collections.abc import Sequence
from dataclasses import replace

from vision.geometry import Floats, Image, upright
from vision.reading import SeenCard
from vision.tracking.track import State, Track, gap, same_name
from vision.tracking.tracks import Look, Tracks

_FACE_RESTS, _BACK_RESTS, _DOUBT_RESTS = 0.05, 0.25, 0.4
"""How long each must lie after its first reading. Raising them ignores more cards in passing, and delays the rest."""
_CLEARLY_READ = 0.96
_TOUCHED_RESTS = 1.2
"""The same for a back or a doubtful card while a hand is on it, since it may be misread, or be the hand itself."""
_WAITS_FOR_OTHERS = 0.7
"""For so long, a card that is still arriving keeps the table from being reported without it."""
_BARE_FOR, _OTHERWISE_FOR = 0.15, 0.5
"""A card has gone when its place has been still for so long: showing the bare table, or something else."""
_LIFTING_TAKES, _TURNING_TAKES = 0.75, 1.2
"""While something moves near its empty place, a face may be on its way back down, or a back being turned over."""
_PUSHING_TAKES = 2.2
"""A card that turns up elsewhere within this time of being disturbed was pushed or moved, and is not a new one."""
_STAYS_AWAY = 0.55
"""A card that has been reported gone is not reported back any sooner, so that the pages do not flicker."""
_LONGEST_COVER = 60.0
"""How long a card may be out of sight."""
_REMEMBERED_FOR = 5.0
_MOST_BURIED = 54
_NEIGHBOURS, _SAME_CARD = 3.2, 0.45
"""In card widths. Two faces of one name that are nearer than the second are one card."""


class Tracker:
    def __init__(self) -> None:
        self.tracks = Tracks()
        self._from_the_last_view: list[Track] = []
        self._started_at = 0.0

    def move(self, motion: Floats) -> None:
        """The camera has moved."""
        for track in self.tracks:
            track.move(motion)

    def start_over(self, time: float) -> None:
        """The camera shows another view altogether. Cards that turn up in it soon get their old ids by name."""
        self._started_at = time
        for track in self.tracks.lying:
            track.seen_at = time
        self._from_the_last_view, self.tracks.all = self.tracks.lying + self._from_the_last_view, []

    def cut_to(self, cards: Sequence[SeenCard], picture: Image, time: float) -> None:
        """For a photo, which is read on its own merits. Only a card that lies as it did keeps its id."""
        earlier, self.tracks.all = self.tracks.lying, []
        for card in cards:
            track = self.tracks.add(card, picture, time)
            track.state = State.LYING
            alike = (old for old in earlier if same_name(old.seen, card) and gap(old.patch, card.patch) < 0.8)
            if same := min(alike, key=lambda old: gap(old.patch, card.patch), default=None):
                earlier.remove(same)
                track.id = same.id

    def is_waiting(self, look: Look) -> bool:
        """Whether a card is about to arrive, so that the table should not be reported without it."""
        return any(
            look.time - track.first_seen_at < _WAITS_FOR_OTHERS
            and (track.seen.indices or not self._is_touched(track, look))
            for track in self.tracks.of(State.ARRIVING)
        )

    @property
    def is_losing_a_card(self) -> bool:
        return any(track.vacated for track in self.tracks.lying)

    def settle(self, look: Look) -> None:
        """Decide what the readings so far allow."""
        tracks, surface = self.tracks, look.surface
        tracks.all = [track for track in tracks if not self._is_forgotten(track, look)]
        self._from_the_last_view = [
            old for old in self._from_the_last_view if look.time - old.seen_at < _REMEMBERED_FOR
        ]
        for track in tracks.of(State.ARRIVING):
            if track.missed and self._is_a_back_at_rest(track, look):
                track.confirm(look.time)
                track.vote(track.seen)
            if track.seen_at == look.time and self._has_arrived(track, look):
                self._admit(track, look)
        spared = tracks.patches
        for track in tracks.lying:
            if track.seen_at == look.time and self._is_in_full_view(track, look):
                surface.remember(track.patch)
                track.note_middle(look.picture, in_full_view=True)
            elif track.missed or track.disturbed_at is not None:
                self._judge_absence(track, look)
            if track.state == State.LYING and (track.disturbed_at is not None or surface.novelty(track.patch) > 0.1):
                spared.append(track.patch.scaled(1.8))  # A hand that rests on a card is no part of the table.
        surface.absorb(spared)

    def _is_touched(self, track: Track, look: Look) -> bool:
        return look.surface.is_touched(track.patch, self.tracks.patches)

    def _stands_out(self, track: Track, look: Look) -> bool:
        """With no index to vouch for it, a card must not look like the bare table."""
        if track.seen.indices:
            return True
        surer = [other for other in self.tracks.of(State.ARRIVING) if other.seen.confidence > track.seen.confidence]
        others = [other.patch for other in surer + [face for face in self.tracks.lying if face.seen.indices]]
        return look.surface.stands_out(track.patch, others, plainly=not track.seen.face_down)

    def _is_in_full_view(self, track: Track, look: Look) -> bool:
        if self.tracks.above(track, State.ARRIVING) or self._is_touched(track, look):
            return False
        return not track.has_another_middle(look.picture) or len(track.intact_indices(look.picture)) > 1

    def _is_forgotten(self, track: Track, look: Look) -> bool:
        unseen_for = look.time - track.seen_at
        if not track.seen.indices and not 0.55 < (self._size_beside_faces(track) or 1) < 1.8:
            return True
        if track.state == State.ARRIVING:
            missed = track.missed > 1 and not (track.seen.sure and self._has_only_been_missed(track, look))
            return missed or unseen_for > _OTHERWISE_FOR or self._is_a_stray_part(track)
        if track.state == State.BURIED:
            beneath = any(other.patch.contains(track.patch.centre, 1.8) for other in self.tracks.lying)
            return not beneath or track in self.tracks.of(State.BURIED)[:-_MOST_BURIED]
        return track.state == State.GONE and unseen_for > _REMEMBERED_FOR

    def _size_beside_faces(self, track: Track) -> float | None:
        """Its width over that of the nearest sure face. Lettering on a mat can pass for a back until one is laid."""
        known = self.tracks.of(State.LYING, State.GONE)
        faces = [other.patch for other in known if other.seen.sure and other.seen.outlined and other.seen.indices]
        return track.patch.width / min(faces, key=track.patch.distance).width if faces else None

    def _has_only_been_missed(self, track: Track, look: Look) -> bool:
        """Noise can hide a card from a few readings. If it was seen to land, and nothing has moved, it is there."""
        return (
            track.first_seen_at > self._started_at and look.surface.still_for(track.patch) > look.time - track.seen_at
        )

    def _is_a_back_at_rest(self, track: Track, look: Look) -> bool:
        """For one that is new, and has just a card's size, a single reading is enough."""
        fits = track.seen.face_down and 0.85 < (self._size_beside_faces(track) or 0) < 1.18
        if not fits or not self._has_only_been_missed(track, look):
            return False
        return look.surface.novelty(track.patch) > 0.5 and not self._is_touched(track, look)

    def _is_a_stray_part(self, track: Track) -> bool:
        """What turns up on a pile together with a sure card may be made of the corners that show from under it."""
        card, known = track.seen, self.tracks.of(State.LYING, State.BURIED)
        faces = [other for other in known if other.seen.card and other.patch.overlaps(track.patch)]
        old = [other for other in faces if abs(other.first_seen_at - track.first_seen_at) >= _DOUBT_RESTS]
        new = [other for other in faces if other.seen.sure and other not in old]
        if card.face_down or not new or not any(other.patch.contains(track.patch.centre) for other in old):
            return False
        in_its_place = any(gap(other.patch, track.patch) < _SAME_CARD / 2 for other in new)
        return not card.sure or _has_namesake(track, old) or (in_its_place and card.confidence < _CLEARLY_READ)

    def _has_arrived(self, track: Track, look: Look) -> bool:
        card, rested = track.seen, look.time - track.laid_at
        gone = (old for old in self.tracks.of(State.GONE) if card.card and same_name(old.seen, card))
        if any(look.time - old.seen_at < _STAYS_AWAY for old in gone):
            return False
        # Its only index may be a known card's, half hidden by a finger.
        suspect = len(card.indices) == 1 and any(other.has_corner(card.indices[0]) for other in self.tracks.lying)
        if track.is_trusted and not card.face_down and not suspect:
            # A blurred card is misread alike in frames that follow one another, but seldom with much confidence.
            return rested >= (_FACE_RESTS if card.confidence > _CLEARLY_READ else _DOUBT_RESTS)
        if rested < (_BACK_RESTS if card.face_down else _DOUBT_RESTS) or (card.face_down and not track.is_trusted):
            return False
        if not self._stands_out(track, look):
            return False
        plainly_a_card = card.confidence > 0.5 if card.face_down else bool(card.indices) and not suspect
        patience = _TOUCHED_RESTS / 2 if card.confidence > 0.95 else _TOUCHED_RESTS
        return not self._is_touched(track, look) or (plainly_a_card and rested > patience)

    def _admit(self, track: Track, look: Look) -> None:
        track.seen, track.state = replace(track.seen, sure=track.is_trusted), State.LYING
        if earlier := self._pushed_from(track, look.time):
            track.id = earlier.id
            self.tracks.all.remove(earlier)
            look.surface.forget(earlier.patch, self.tracks.patches, is_clear=False)
        elif earlier := next((old for old in self._from_the_last_view if same_name(old.seen, track.seen)), None):
            track.id = earlier.id
            self._from_the_last_view.remove(earlier)
        look.surface.remember(track.patch)
        for other in self.tracks.lying:
            if other.laid_at < track.laid_at and other.patch.overlaps(track.patch):
                other.missed = max(other.missed, 1)

    def _pushed_from(self, track: Track, time: float) -> Track | None:
        """The card that this one was, before it was moved."""
        for other in self.tracks.lying:
            # A hand across a card can split it into two readings.
            alike = other is not track and other.seen.sure and track.seen.card and same_name(other.seen, track.seen)
            if alike and not other.vacated and other.patch.distance(track.patch) < _SAME_CARD * other.patch.width:
                return other
        left = [
            other for other in self.tracks.lying if other.seen_at < track.laid_at and other.disturbed_at is not None
        ] + [other for other in self.tracks.of(State.GONE) if time - (other.disturbed_at or 0) < _PUSHING_TAKES]

        def may_be(other: Track) -> bool:
            # A back that lands on another adds one. A face that is only covered, and far away, may have a twin.
            emptied, near = other.vacated or other.state == State.GONE, _are_neighbours(other, track)
            if track.seen.face_down:
                return emptied and near and other.state == State.LYING
            return other.seen.sure and (emptied or near)

        origins = [other for other in left if same_name(other.seen, track.seen) and may_be(other)]
        if not (origin := min(origins, key=lambda other: gap(other.patch, track.patch), default=None)):
            return None
        recent = [other for other in self.tracks.of(State.ARRIVING, State.LYING) if time - other.laid_at < 1]
        dealt = any(new.seen.sure and _are_neighbours(new, track) and not _has_namesake(new, left) for new in recent)
        with_it = (old for old in self.tracks.of(State.GONE) if abs(old.seen_at - origin.seen_at) < _LIFTING_TAKES)
        swept = any(
            old.seen.sure and _are_neighbours(old, origin) and not _has_namesake(old, recent)
            for old in (*left, *with_it)
        )
        # Where the cards around it were replaced, so was this one, by the same card from another deck.
        return None if swept and (dealt or origin.state == State.GONE) else origin

    def _judge_absence(self, track: Track, look: Look) -> None:
        place = look.surface.place(track.patch, self.tracks.above(track), self.tracks.patches)
        track.disturbed_at = look.time if track.disturbed_at is None else track.disturbed_at
        in_view = track.patch.scaled(0.5).overlaps(upright((0, 0, look.picture.shape[1], len(look.picture))))
        if place.uncovered < (0.06 if track.seen.face_down else 0.5) and not place.is_bare:
            if not self.tracks.showing_indices(track, look.picture):
                track.state = State.GONE if track.vacated else State.BURIED
            track.confirm(look.time)
        elif place.changed < 0.15 and in_view and not track.vacated and self._stands_out(track, look):
            track.confirm(look.time)  # It looks as it did, so it is the reading that failed.
        elif self._has_gone(track, not in_view or place.is_bare, look.time - track.disturbed_at, look):
            track.state, track.seen_at = State.GONE, look.time
            look.surface.forget(track.patch, self.tracks.patches, is_clear=not self._is_touched(track, look))

    def _has_gone(self, track: Track, is_bare: bool, absent_for: float, look: Look) -> bool:
        if absent_for > _LONGEST_COVER:
            return True
        # What takes its place, or is this card on its way elsewhere, is reported in the same step.
        heirs = (new for new in self.tracks.of(State.ARRIVING) if absent_for < _PUSHING_TAKES and not new.missed)
        if any(new.patch.overlaps(track.patch) or same_name(new.seen, track.seen) for new in heirs):
            return False
        stirring = look.surface.still_for(track.patch.scaled(_NEIGHBOURS)) < _BARE_FOR
        if track.seen.face_down and absent_for < (_TURNING_TAKES if stirring else _OTHERWISE_FOR):
            return False
        if stirring and absent_for < _LIFTING_TAKES:
            return False
        still_for = look.surface.still_for(track.patch)
        if is_bare:
            return still_for >= _BARE_FOR
        return track.missed > 0 and still_for >= _OTHERWISE_FOR and not self._is_touched(track, look)


def _are_neighbours(first: Track, second: Track) -> bool:
    return first.patch.distance(second.patch) < _NEIGHBOURS * first.patch.width


def _has_namesake(track: Track, others: Sequence[Track]) -> bool:
    return any(same_name(track.seen, other.seen) for other in others)
