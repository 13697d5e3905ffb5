"""Settles each card by itself: it arrives, lies, and is buried or goes. Times are in seconds."""

from collections.abc import Sequence
from dataclasses import replace

from vision.geometry import Floats, Image
from vision.reading import SeenCard
from vision.tracking.arriving import has_arrived, is_a_back_at_rest, is_a_false_alarm
from vision.tracking.landing import is_answered
from vision.tracking.leaving import judge_absence, pushed_from
from vision.tracking.piles import keep_snapshots
from vision.tracking.track import State, Track, gap, same_name
from vision.tracking.tracks import Look, Tracks

_WAITS_FOR_OTHERS = 0.7
"""For so long, a card that is still arriving keeps the table from being reported without it."""
_REMEMBERED_FOR = 5.0
_MOST_BURIED = 54


class Tracker:
    def __init__(self) -> None:
        self.tracks = Tracks()
        self._from_the_last_view: list[Track] = []

    def move(self, motion: Floats) -> None:
        """The camera has moved."""
        for track in self.tracks:
            track.move(motion)

    def start_over(self, time: float) -> None:
        """The camera shows another view altogether. Cards that turn up in it soon get their old ids by name."""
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
            and (track.seen.indices or not self.tracks.is_touched(track, look))
            # The corners of a pile give one doubtful reading after another.
            and (track.seen.sure or not self.tracks.is_on_a_pile(track))
            for track in self.tracks.of(State.ARRIVING)
        )

    @property
    def is_losing_a_card(self) -> bool:
        return any(track.vacated for track in self.tracks.lying)

    def is_missing_a_card(self, look: Look) -> bool:
        """Whether one was not found in its place, though nothing moves there."""
        return any(track.missed and look.surface.still_for(track.patch) > 0 for track in self.tracks.lying)

    def settle(self, look: Look) -> None:
        """Decide what the readings so far allow."""
        tracks, surface = self.tracks, look.surface
        forgotten = [track for track in tracks if self._is_forgotten(track, look)]
        tracks.all = [track for track in tracks if track not in forgotten]
        for track in forgotten:
            if track.first_seen_at == surface.began_at and track.state == State.ARRIVING and track.seen.face_down:
                surface.take_guess_back(track.patch, tracks.patches)
        self._from_the_last_view = [
            old for old in self._from_the_last_view if look.time - old.seen_at < _REMEMBERED_FOR
        ]
        for track in tracks.of(State.ARRIVING):
            if track.missed and is_a_back_at_rest(tracks, track, look):
                track.confirm(look.time)
                track.vote(track.seen)
            if track.seen_at == look.time and has_arrived(tracks, track, look):
                self._admit(track, look)
        spared = tracks.patches
        for track in tracks.lying:
            if track.seen_at == look.time and self._is_in_full_view(track, look):
                surface.remember(track.patch)
                track.note_middle(look.picture, in_full_view=True)
            elif track.missed or track.disturbed_at is not None:
                judge_absence(tracks, track, look)
            if track.state == State.LYING and (track.disturbed_at is not None or surface.novelty(track.patch) > 0.1):
                spared.append(track.patch.scaled(1.8))  # A hand that rests on a card is no part of the table.
        surface.absorb(spared)
        keep_snapshots(tracks, look)

    def _is_in_full_view(self, track: Track, look: Look) -> bool:
        covered = self.tracks.above(track, State.ARRIVING) or track.has_another_middle(look.picture)
        return not covered and look.surface.still_for(track.patch) > 0 and not self.tracks.is_touched(track, look)

    def _is_forgotten(self, track: Track, look: Look) -> bool:
        if is_a_false_alarm(self.tracks, track, look) or is_answered(self.tracks, track, look):
            return True
        if track.state == State.BURIED:
            beneath = any(
                other.patch.contains(track.patch.centre, 1.8) for other in self.tracks.of(State.LYING, State.GONE)
            )
            return not beneath or track in self.tracks.of(State.BURIED)[:-_MOST_BURIED]
        return track.state == State.GONE and look.time - track.seen_at > _REMEMBERED_FOR

    def _admit(self, track: Track, look: Look) -> None:
        track.seen, track.state = replace(track.seen, sure=track.is_trusted), State.LYING
        if earlier := pushed_from(self.tracks, track, look):
            track.id, track.is_old = earlier.id, True
            self.tracks.all.remove(earlier)
            look.surface.forget(earlier.patch, self.tracks.patches, is_clear=False)
        elif earlier := next((old for old in self._from_the_last_view if same_name(old.seen, track.seen)), None):
            track.id = earlier.id
            self._from_the_last_view.remove(earlier)
        look.surface.remember(track.patch)
        for other in self.tracks.lying:
            if other.lies_under(track):
                other.missed = max(other.missed, 1)
