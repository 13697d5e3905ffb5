"""Says what to read in one frame, and gives each reading to the card that it is of, or to a new one."""

from collections.abc import Sequence
from dataclasses import replace

from rules.cards import JOKER
from vision.geometry import Box, RotatedRect
from vision.reading import SeenCard
from vision.tracking.landing import landed_backs, unread_tops
from vision.tracking.piles import Top, shows_from_below, sticks_out_of_a_pile
from vision.tracking.surface import LEAST_NOVELTY, UNDISTURBED
from vision.tracking.track import (
    BEYOND_DOUBT,
    CLEARLY_READ,
    LEAST_UNCOVERED,
    State,
    Track,
    gap,
    has_namesake,
    is_faint_back,
    is_inferred,
    is_whole,
    same_name,
)
from vision.tracking.tracks import Look, Tracks

_IN_PLACE, _NUDGE, _SLIDE = 0.16, 0.35, 1.2
"""In card widths: how far a reading may be from a back, a face and an arriving card, and still be of that one."""
_RELUCTANCE = {State.LYING: 0, State.ARRIVING: 0.1, State.BURIED: 0.1, State.GONE: 0.4}
"""In card widths: how much nearer a card in each state must be, to get a reading that a lying one fits too."""
_DISTURBED = 0.3
"""The share of a card's place that must change for the card to be in question."""
_DOUBTS_READ_FOR, _DOUBTS_READ_EVERY = 2.0, 0.25
"""In seconds. Noise and focus change from frame to frame, so a doubtful card gets a few more chances."""


class Matching:
    def __init__(self, tracks: Tracks, look: Look, changes: Sequence[RotatedRect]) -> None:
        self._tracks, self._look = tracks, look
        self._intact: dict[Track, list[RotatedRect]] = {}
        self._on_top: list[SeenCard] = []
        """The cards that show whole, so that nothing lies on them."""
        self.due = list(changes)
        """What to read: the changes, and each card in question that none of its indices vouches for."""
        unsettled = [*changes, *(track.patch for track in tracks.of(State.ARRIVING))]
        for track in tracks.of(State.ARRIVING, State.LYING, State.BURIED):
            if not (self._is_in_question(track) or any(map(track.patch.overlaps, unsettled))):
                continue
            is_known = track.is_trusted and (track.state != State.ARRIVING or track.seen.confidence > BEYOND_DOUBT)
            if intact := tracks.showing_indices(track, look.picture) if is_known else []:
                self._intact[track] = intact
                track.confirm(look.time)
            else:
                self.due.append(track.patch)

    @property
    def intact_indices(self) -> list[RotatedRect]:
        """These need no reading, and must not be taken for the corners of a card on top."""
        return [index for indices in self._intact.values() for index in indices]

    def _is_in_question(self, track: Track) -> bool:
        if track.state != State.LYING:
            return track.state == State.ARRIVING
        time, surface = self._look.time, self._look.surface
        place = surface.place(track.patch, self._tracks.above(track, State.ARRIVING), self._tracks.patches)
        track.vacated |= place.is_bare
        if place.changed > _DISTURBED and track.disturbed_at is None:
            track.disturbed_at = time
        if track.disturbed_at is not None:
            # An arm of the table's colour makes a place seem bare. Once it has passed, the card is there as before.
            is_back_again = track.vacated and place.changed < UNDISTURBED
            return (track.missed < 2 or is_back_again) and surface.still_for(track.patch) > 0
        young = time - track.laid_at < _DOUBTS_READ_FOR
        return not track.seen.sure and young and time - track.seen_at > _DOUBTS_READ_EVERY

    def take(self, read: Sequence[SeenCard], box: Box) -> None:
        """Take in the reading of one part of the picture."""
        tracks, look = self._tracks, self._look
        followed = self._give_out([*read, *landed_backs(tracks, read, box, look)], box)
        followed |= self._give_out(unread_tops(tracks, followed, box, look), box)
        self._miss_all_but(followed, box)

    def take_top(self, card: SeenCard, top: Top, box: Box) -> None:
        """Take in the reading of a pile's top card alone, which owes nothing to the corners under it."""
        tracks, look = self._tracks, self._look
        if top.is_the_last_card(card, look.picture):
            track: Track | None = top.last
        else:
            arriving = (new for new in tracks.of(State.ARRIVING) if self._fits(new, card, new.offset(card)))
            track = min(arriving, key=lambda new: (not same_name(new.seen, card), new.offset(card)), default=None)
        if track:
            track.was_cut_out = True
            self._follow(track, card, box)
        else:
            track = tracks.add(card, look.picture, look.time)
            track.was_cut_out = True
        if track is not top.last and top.repeats(card):
            track.doubt(card.card)
        self._miss_all_but({track}, box)

    def _miss_all_but(self, followed: set[Track], box: Box) -> None:
        tracks, look = self._tracks, self._look
        for track in tracks.of(State.ARRIVING, State.LYING):
            track.missed += not (track in followed or track in self._intact or look.cuts_off(track.seen, box))
        # A hand or the table's pattern can hide that a place is bare, but not that its card is on its way elsewhere.
        moving = [new for new in followed if new.state == State.ARRIVING and new.seen.sure and new.seen.card]
        for track in (track for track in tracks.lying if track.missed):
            track.vacated |= has_namesake(track, [new for new in moving if new.is_near(track)])

    def _give_out(self, cards: Sequence[SeenCard], box: Box) -> set[Track]:
        """Returns the cards, known or new, that the readings went to."""
        tracks, look = self._tracks, self._look
        unmatched, followed = dict(enumerate(cards)), set[Track]()
        self._on_top = [card for card in cards if card.sure and is_whole(card)]
        self._on_top += [track.seen for track in self._intact if track.has_its_middle(track.seen, look.picture)]
        pairs = [
            (cost, number, track)
            for number, card in unmatched.items()
            for track in tracks
            if (cost := self._cost(track, card)) is not None
        ]
        for _, number, track in sorted(pairs, key=lambda pair: pair[0]):
            if number in unmatched and track not in followed:
                followed.add(track)
                self._follow(track, unmatched.pop(number), box)
        return followed | set(filter(None, (self._add(card, box) for card in unmatched.values())))

    def _add(self, card: SeenCard, box: Box) -> Track | None:
        """For a reading that is of no known card. It may be of none at all."""
        tracks, look = self._tracks, self._look
        cut_off, is_beneath = look.cuts_off(card, box), sticks_out_of_a_pile(tracks, card, self._on_top)
        if is_beneath:
            is_new = card.sure and any(look.surface.novelty(index) > _DISTURBED for index in card.indices)
        else:
            stands_out = (card.sure and card.indices) or look.surface.novelty(card.patch) > LEAST_NOVELTY
            is_new = bool(stands_out) and not self._is_of_old_parts(card)
        if not is_new or (cut_off and not card.indices):
            return None
        # A card that the box cuts through gets a reading of its own next.
        sure = card.sure and not cut_off and not self._may_show_from_below(card)
        track = tracks.add(replace(card, sure=sure), look.picture, look.time)
        if is_beneath:
            track.doubt(card.card)  # It may be an old corner, half covered and misread.
        for old in self._intact:
            if card.card and old.offset(card) < _IN_PLACE / 2:
                old.question(look.time)
        return track

    def _cost(self, track: Track, card: SeenCard) -> float | None:
        """How badly a reading fits a known card, or None if it is of another."""
        if track.patch.distance(card.patch) > _SLIDE * track.patch.width:
            return None
        offset, alike = track.offset(card), same_name(track.seen, card)
        if len(card.indices) > 1 and not card.sure and track.seen.sure and track.is_unlike(card, self._look.picture):
            return None  # On a pile, a new card is often misread as one whose corner shows from under it.
        just_there = offset < (_IN_PLACE / 2 if card.indices else _IN_PLACE)
        # The jack of clubs has much the same index as the jack of spades, so a lying card may yet have been replaced.
        unclear = not card.sure and card.confidence < CLEARLY_READ
        looks_the_same = alike or (unclear and not track.has_another_middle(self._look.picture))
        may_be_it = track.state == State.ARRIVING or (track.state == State.LYING and looks_the_same)
        if just_there and may_be_it and card.confidence and track in self._intact:
            return offset - 1  # Another card in just this place would cover the index that still shows.
        return offset + (not alike) + _RELUCTANCE[track.state] if self._fits(track, card, offset) else None

    def _fits(self, track: Track, card: SeenCard, offset: float) -> bool:
        alike, picture, surface = same_name(track.seen, card), self._look.picture, self._look.surface
        if track.state == State.ARRIVING:
            rival = not alike and card.sure and track.is_trusted
            return not rival and offset < (_SLIDE if alike and card.card else _NUDGE)
        if shows_from_below(self._tracks, track, card, self._on_top, picture):
            return True
        if track.state == State.BURIED and alike and card.card not in (None, JOKER):
            return offset < _NUDGE
        if track.state == State.GONE and is_faint_back(card):
            return False  # It must pass the checks on a new one.
        if track.state != State.LYING or track.vacated:
            # It must be exactly as it was. The same card from another deck may have been dealt to the same place.
            exact = bool(track.intact_indices(picture)) if track.seen.indices else offset < _IN_PLACE / 3
            shifted = card.outlined and gap(track.patch, card.patch) > _NUDGE
            return alike and offset < _IN_PLACE and exact and not shifted
        if not track.seen.sure and self._tracks.above(track) and len(card.indices) > 1:
            return False  # A covered card has not come to show more of itself. Another has been laid there.
        if alike:
            return offset < (_NUDGE if card.card or surface.is_shaken else _IN_PLACE) or track.shares_a_corner(card)
        doubtful = not (track.seen.sure and card.sure) or track.seen.face_down != card.face_down
        return offset < _IN_PLACE and (
            (doubtful and surface.novelty(track.patch) < LEAST_NOVELTY) or track.is_misread_as(card, picture)
        )

    def _follow(self, track: Track, card: SeenCard, box: Box) -> None:
        look = self._look
        if track.state != State.ARRIVING and look.cuts_off(card, box):
            return
        if track.state in (State.BURIED, State.GONE) and self._stays_beneath(track, card):
            return
        alike, vouched_for = same_name(track.seen, card), track in self._intact and track.state != State.BURIED
        partly_hidden = track.state == State.LYING and (
            self._tracks.is_touched(track, look) or track.offset(card) > _IN_PLACE
            if track.seen.face_down
            else (not is_whole(card) and card.indices and self._tracks.above(track))
            or (card.confidence < BEYOND_DOUBT and track.is_unlike(card, look.picture))
        )
        if partly_hidden or (vouched_for and not (alike and card.indices)):
            track.confirm(look.time)  # A part of a covered card says little about where the rest of it lies.
            return
        is_open = (track.state == State.ARRIVING or not track.seen.sure) and not track.was_cut_out
        if is_open and self._may_show_from_below(card):
            card = replace(card, sure=False)
        if track.doubted_name and is_whole(card) and not has_namesake(track, self._tracks.cards_under(track)):
            track.doubt(None)
        before = track.patch
        track.follow(card, look.picture, look.time, look.surface.still_for(before))
        if track.state == State.ARRIVING or (card.outlined and card.sure and same_name(track.seen, card)):
            track.note_middle(look.picture)
        if track.state == State.LYING and gap(before, track.patch) > _IN_PLACE / 3:
            look.surface.forget(before, self._tracks.patches, is_clear=False)
            look.surface.remember(track.patch)
        if track.state in (State.BURIED, State.GONE):
            self._bring_back(track)

    def _bring_back(self, track: Track) -> None:
        """A buried card shows whole again only if those that covered it were lifted."""
        time = self._look.time
        if track.state == State.BURIED:
            track.is_old = True
            for other in self._tracks.cards_above(track):
                if track.seen.card and other.patch.contains(track.patch.centre) and other not in self._intact:
                    other.state, other.seen_at, other.disturbed_at = State.GONE, time, time
        track.state, track.laid_at = State.LYING, time

    def _stays_beneath(self, track: Track, card: SeenCard) -> bool:
        """For a card that was out of sight. It comes to the top only if the cards on it were lifted."""
        tracks, look = self._tracks, self._look
        if shows_from_below(tracks, track, card, self._on_top, look.picture):
            place = look.surface.place(
                card.patch if is_whole(card) else track.patch, tracks.above(track), tracks.patches
            )
            track.state = State.BURIED if place.uncovered < LEAST_UNCOVERED else State.LYING
            return track.state == State.BURIED
        on_top = (other for other in tracks.cards_above(track) if not other.missed)
        covered = any(other.patch.contains(card.patch.centre, 0.8) for other in on_top)
        return track.state == State.BURIED and (covered or (track.seen.sure and not card.sure))

    def _may_show_from_below(self, card: SeenCard) -> bool:
        """It has its name from a card lower in its pile, and a deck has each card once. It has two jokers."""
        if not card.card or (card.card == JOKER and is_whole(card)):
            return False
        namesakes = (old for old in self._tracks.of(State.LYING, State.BURIED) if same_name(old.seen, card))
        return any(old.patch.overlaps(card.patch) and self._tracks.above(old) for old in namesakes)

    def _is_of_old_parts(self, card: SeenCard) -> bool:
        known = self._tracks.of(State.LYING, State.BURIED)
        old_corners = sum(any(track.has_corner(index) for track in known) for index in card.indices)
        if is_inferred(card) or (card.sure and len(card.indices) > min(old_corners, 1)):
            return False
        # No card lies on top of an index that still shows.
        if not card.face_down and any(card.patch.contains(index.centre, 0.75) for index in self.intact_indices):
            return True
        # A half-covered index can be misread as any card, so it belongs to the card whose corner was there.
        return old_corners == len(card.indices) == 1 and not card.outlined
