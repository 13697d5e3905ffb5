"""Weighs each observation, and changes the table in whole steps, so that a report is always of one moment."""

import math
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter
from statistics import median_low

from rules.cards import JOKER
from vision.reading import SeenCard
from vision.tracking.association import (
    above,
    associate,
    faces_under,
    is_covered,
    is_seen_elsewhere,
    is_suspect,
    may_start,
    predecessors,
)
from vision.tracking.observation import Find, Glance, Observation, View
from vision.tracking.place import Place, gap, is_partial, name_of
from vision.tracking.thresholds import Thresholds

_MOST_BURIED = 54
_JITTER = 4
"""In pixels. However small a card is, its outline wanders this far from one reading to the next."""


def _width_of(places: Iterable[Place]) -> float | None:
    """That of the lowest sure faces, whose outlines are the most exact."""
    faces = (place.best for place in places if place.sure)
    widths = [card.patch.width for card in faces if card.outlined or not card.indices]
    return median_low(widths[:3]) if widths else None


class Tracker:
    def __init__(self, limits: Thresholds = Thresholds()) -> None:  # noqa: B008 (it is frozen)
        self.limits = limits
        self.places: list[Place] = []
        """Lowest first. Those with no id are candidates."""
        self._laid_width: float | None = None
        self.turned: list[SeenCard] = []
        """The backs that the last observation showed to have been turned over."""
        self._gone: list[Place] = []
        self._is_first_sight = False
        """Nothing has been reported of this view yet."""
        self._keys, self.ids = count(1), count(1)
        self._time = self._time_before = self._stalled_at = -math.inf
        self._waiting_since = math.inf

    @property
    def card_width(self) -> float | None:
        """A candidate's counts only while it lasts, since a card in a hand is often outlined far too small."""
        return _width_of(self.places) or self._laid_width

    @property
    def is_busy(self) -> bool:
        """A card is arriving or leaving."""
        return any(not place.id or (place.is_in_doubt and not place.unreported) for place in self.places)

    def wants_reading(self, place: Place, time: float) -> bool:
        """Noise and focus change from frame to frame, so what is in doubt gets a few more chances."""
        if not place.id:
            return place.presence < self.limits.enough or place.glance.view is not View.SAME
        young = time - place.first_seen_at < self.limits.carried_for
        return young and not (place.card.sure or place.unreported) and time - place.read_at > self.limits.bare_for

    def update(self, observation: Observation) -> dict[int, SeenCard] | None:
        """The cards on the table by their ids, or None while it is changing."""
        time, self.turned = observation.time, []
        if time - self._time > self.limits.carried_for:
            self._stalled_at = time
        elapsed, self._time_before, self._time = max(time - self._time, 0), self._time, time
        # Nobody knows when, between two looks, a place came to look otherwise.
        briefly, earlier = min(elapsed, self.limits.bare_for / 1.5), {place: place.glance.view for place in self.places}
        if observation.new_view:
            for place in self.places:
                place.seen_at = time
            self._gone, self.places = [*self._gone, *(place for place in self.places if place.id)], []
            self._laid_width, self._is_first_sight = None, True
        for place in self.places:
            if place.id and place.glance.view is View.SAME:
                place.seen_at = time - briefly  # A still table is seldom looked at.
            place.glance = observation.glances.get(place.key, Glance(View.SAME))
        finds = [find for find in observation.finds if self._has_a_cards_size(find.card)]
        for find, known in associate(finds, self.places, self.limits):
            if known:
                self._take(known, find)
            elif may_start(find, self.places, self.limits):
                self._take(self._start(find.card), find)
        for place in self.places:
            if place.read_at < time:
                self._weigh_glance(place, elapsed if place.glance.view is earlier.get(place) else briefly)
                place.vacated |= is_seen_elsewhere(place, self.places, time)
        self.places = [place for place in self.places if place.id or not self._is_a_false_alarm(place)]
        self._laid_width = _width_of(place for place in self.places if place.id) or self._laid_width
        if not self._settle():
            return None
        return {place.id: place.card for place in self.places if place.id and not place.unreported}

    def cut_to(self, cards: Sequence[SeenCard], time: float) -> dict[int, SeenCard]:
        """For a photo, which is read on its own merits. Only a card that lies as it did keeps its id."""
        earlier, self.places, self._time, table = [place for place in self.places if place.id], [], time, {}
        for card in cards:
            alike = (old for old in earlier if old.name == name_of(card))
            same = min(alike, key=lambda old: gap(old.patch, card.patch), default=None)
            place = self._start(card)
            if same and gap(same.patch, card.patch) < 2 * self.limits.nudge:
                earlier.remove(same)
                place.id = same.id
            place.id, place.sure = place.id or next(self.ids), card.sure
            table[place.id] = card
        return table

    def _start(self, card: SeenCard) -> Place:
        self.places.append(place := Place(next(self._keys), card, self._time, self._time, self._time))
        return place

    def _has_a_cards_size(self, card: SeenCard) -> bool:
        """A book, or lettering on a mat, can pass for a back until a face has been seen."""
        named = card.indices or (card.sure and not card.face_down)
        return bool(named) or 0.55 < card.patch.width / (self.card_width or card.patch.width) < 1.8

    def _take(self, place: Place, find: Find) -> None:
        limits, card = self.limits, find.card
        others = [other for other in self.places if other is not place]
        whole = bool(card.indices) and card.sure and not is_partial(card)
        on_a_pile = not find.landed and any(old.patch.contains(card.patch.centre) for old in faces_under(card, others))
        has_moved = place.offset(card) > max(limits.in_place / 2, _JITTER / card.patch.width)
        # A thin index that slides over its own white paper changes too few pixels to be seen moving.
        steady = find.steady and not (has_moved and find.touched and place.read_at == self._time_before)
        hindrances = (not steady) + on_a_pile + (find.touched and not whole) * (2 if card.confidence > 0.9 else 3)
        weight = limits.hindered**hindrances
        if place.id:
            # What still shows of a covered card says little about where the rest of it lies.
            in_full_view = not is_covered(place, self.places) and (
                whole or not (find.touched or is_partial(card) or (place.sure and not card.sure))
            )
            # Where nothing has changed, an outline that lies elsewhere is wrong.
            is_astray = find.news < limits.least_news / 4 and gap(place.patch, card.patch) > limits.in_place
            # An outline that is guessed from a corner beside a hand can be far too small.
            is_no_worse = is_partial(place.best) and (card.outlined or card.patch.width > 0.6 * place.patch.width)
            reshape = steady and ((in_full_view and not is_astray) or find.landed or is_no_worse)
            place.presence = limits.enough
        else:
            evidence = math.log(max(card.confidence, 1e-3) / max(1 - card.confidence, 1e-3)) if card.sure else 0
            evidence = min(evidence, 1.6 * limits.weak) if card.face_down else evidence
            before = 0 if has_moved and not steady else place.presence
            # A phone sends few pictures of a still table. What has lain through such a gap counts for those not sent.
            looks = 1 if has_moved else min(max(1, (self._time - place.read_at) / limits.bare_for), limits.enough)
            # A weak reading where nothing has changed is of old cards, or of a pattern.
            weak = limits.weak * (find.landed or card.sure or find.news > limits.least_news / 2)
            place.presence = min(before + looks * weight * max(evidence, weak), limits.enough)
            # An outline that is guessed from one corner does not replace one that was seen there.
            reshape = has_moved or not is_partial(card) or is_partial(place.best) or not place.best.sure
        place.read(card, weight, reshape=reshape)
        if not (place.id and place.sure):
            place.sure = place.is_agreed(limits.sure) and not is_suspect(find, place, others, limits)
        place.confirm(self._time)
        place.read_at, place.glance = self._time, Glance(View.SAME)
        place.was_clear = find.steady and not find.touched
        place.read_as |= {name_of(card)} if place.was_clear else set()

    def _weigh_glance(self, place: Place, elapsed: float) -> None:
        """For a place that got no reading. Bare counts against it, and covered counts for nothing."""
        limits, view = self.limits, place.glance.view
        lower = (other for other in self.places if other.key < place.key)
        place.missed += place.glance.was_read
        if not place.id:
            place.presence -= 1.5 * limits.weak * place.glance.was_read
        elif view is View.SAME:
            place.confirm(self._time)
            place.presence = limits.enough
        elif view is View.CHANGED and not place.card.sure and faces_under(place.best, lower):
            place.presence = limits.enough  # What could not be read on a pile is seldom found again once it is nudged.
        elif view is View.BARE or (view is View.CHANGED and place.missed):
            place.vacated |= view is View.BARE
            place.presence -= limits.enough * elapsed / limits.bare_for * (1 if view is View.BARE else limits.hindered)
        elif view is View.COVERED and self._time - place.seen_at > limits.covered_for:
            place.presence = 0

    def _is_a_false_alarm(self, candidate: Place) -> bool:
        limits, unseen_for = self.limits, self._time - candidate.seen_at
        if candidate.presence >= limits.enough:
            return False
        # A doubtful face beside a die or a resting hand gains slowly. If it were dropped, nothing would ask about it.
        is_gaining = bool(candidate.name and candidate.best.indices) and candidate.presence > limits.weak
        patience = limits.carried_for * (3 if is_gaining else 1)
        too_old = self._time - candidate.first_seen_at > patience and not candidate.sure
        return candidate.presence < -limits.weak or unseen_for > limits.absent_for or too_old

    def _settle(self) -> bool:
        """Let cards come and go, all in one step, once the whole table agrees. Returns whether it does."""
        limits, time = self.limits, self._time
        self._gone = [old for old in self._gone if self._may_come_back(old)]
        candidates = [place for place in self.places if not place.id]
        # A card that was just reported gone is not reported back at once, so that the pages do not flicker.
        just_gone = {old.name for old in self._gone if old.sure and time - old.gone_at < limits.absent_for}
        # One that has waited for the rest of the table may have slid on since.
        proven = (new for new in candidates if new.presence >= limits.enough and new.glance.view is View.SAME)
        arrivals = [new for new in proven if new.name not in just_gone]
        origins = predecessors(arrivals, self.places, self._gone, limits)
        lying = [place for place in self.places if place.id and place not in origins.values()]
        replaced = [old for old in lying if any(self._replaces(new, old) for new in arrivals)]
        leaving = [old for old in lying if self._has_left(old) or not self._has_a_cards_size(old.best)]
        leaving = [] if not arrivals and all(map(self._may_be_the_first_to_go, leaving)) else leaving
        unproven = self._unproven([old for old in lying if old not in replaced + leaving], leaving, arrivals)
        coming = [new for new in candidates if new not in arrivals and (new.presence >= limits.weak / 4 or new.sure)]
        # What takes a card's place, or is that card on its way elsewhere, is reported in the same step.
        awaited = any(
            ((arrivals or self._is_first_sight) and time - new.first_seen_at < limits.absent_for)
            or any(new.name == old.name or new.patch.overlaps(old.patch) for old in leaving)
            for new in coming
        )
        is_being_swept = bool(leaving) and any(
            old.vacated and old not in leaving + replaced and not old.unreported for old in lying
        )
        if unproven or awaited or is_being_swept:
            self._waiting_since = min(self._waiting_since, time)
            if time - self._waiting_since < limits.longest_wait:
                return False
        self._waiting_since, self._is_first_sight = math.inf, False
        for new in arrivals:
            if new in origins:
                new.succeed(origins[new])
            else:
                new.id = next(self.ids)
        self.places = sorted((place for place in self.places if place not in origins.values()), key=attrgetter("key"))
        self._gone = [old for old in self._gone if old not in origins.values()]
        for old in lying:
            self._review(old, is_missing=old in replaced + leaving, is_unproven=old in unproven)
        self.turned = [
            old.best
            for old in replaced
            if old.best.face_down and any(new.sure and self._replaces(new, old) for new in arrivals)
        ]
        surplus = [place for place in self.places if place.unreported][:-_MOST_BURIED]
        self.places = [place for place in self.places if place not in surplus]
        return True

    def _may_come_back(self, old: Place) -> bool:
        """A card seldom leaves a pile that stays, but a hand of the table's colour makes it seem to.

        So does a card that lands squarely on it. If it were forgotten, it would be drawn again when its corner shows.
        A joker on top may truly be followed by the other.
        """
        is_recent = self._time - max(old.seen_at, old.gone_at) < self.limits.carried_for
        pile = (each for each in self.places if each.id and each.patch.contains(old.patch.centre))
        stayed = (each for each in pile if each.first_seen_at <= old.gone_at)
        return is_recent or any(each.key > old.key or old.name != JOKER for each in stayed)

    def _has_left(self, place: Place) -> bool:
        """While a hand is near, a face may be on its way back down, and a back is probably being turned over."""
        grace = (place.glance.stirring + place.best.face_down) * self.limits.absent_for
        return place.presence <= 0 and self._time - place.seen_at > grace

    def _may_be_the_first_to_go(self, place: Place) -> bool:
        """A verdict waited for this doubt. It is not given if the card is only lifted, or the rest are swept next."""
        was_asked_about = not place.card.sure and place.seen_at - place.first_seen_at > self.limits.longest_wait
        return was_asked_about and self._time - place.seen_at < self.limits.carried_for

    def _replaces(self, new: Place, old: Place) -> bool:
        if old.read_at == self._time or new.key < old.key:
            return False
        return gap(old.patch, new.patch) < (self.limits.nudge if old.vacated else self.limits.in_place / 2)

    def _unproven(self, lying: Sequence[Place], leaving: Sequence[Place], arrivals: Sequence[Place]) -> list[Place]:
        """The cards that may not be there together with what has arrived. A hand may hide that one was swept too."""
        swept_at = max([self._stalled_at, *(old.seen_at for old in (*leaving, *self._gone) if old.sure)])
        # A card that was not known when the places were looked at can pass for a hand.
        unknown = [new.patch.scaled(1.6) for new in arrivals if new.first_seen_at == self._time]

        def is_unproven(old: Place) -> bool:
            may_have_gone = old.seen_at <= swept_at or any(map(old.patch.overlaps, unknown))
            return old.is_in_doubt or (old.glance.view is View.COVERED and may_have_gone)

        return [old for old in lying if arrivals and not old.unreported and is_unproven(old)]

    def _review(self, old: Place, *, is_missing: bool, is_unproven: bool) -> None:
        """Decide whether a card still shows, is buried, or has gone."""
        if not (is_missing or is_unproven or (old.glance.view is View.BURIED and not old.unreported)):
            return
        later = above(old, self.places)
        is_under_a_card = any(other.id for other in later)
        if old.glance.view is View.BURIED and all(other.id for other in later):
            # Outlines in a fan jump about, so only a card that has come since can have buried it.
            is_missing |= any(other.first_seen_at >= old.read_at for other in later)
        if not is_missing:
            old.unreported |= is_unproven
        elif is_under_a_card and not (old.vacated or old.best.face_down):
            old.unreported, old.presence = True, self.limits.enough
        else:
            self.places.remove(old)
            self._gone.append(old)
            old.gone_at = self._time
