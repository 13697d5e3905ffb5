"""How each of the tracker's places looked, and how it looks now."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from vision.geometry import Image, RotatedRect, upright
from vision.motion.snapshot import Snapshot, still_shows, surroundings, thumbnail
from vision.motion.surface import Surface
from vision.reading import SeenCard
from vision.tracking.association import above
from vision.tracking.observation import Glance, View
from vision.tracking.place import Place, gap, is_partial

CALM, UNDISTURBED = 0.005, 0.15
"""Shares of a place that may have changed: for nothing to be going on there, and for a card to look as it did."""


def is_out_of_view(card: SeenCard, picture: Image) -> bool:
    """A face counts while its middle shows. A back that hangs out of the picture is a pile, or in a hand."""
    view = upright((0, 0, picture.shape[1], len(picture)))
    if card.card or card.indices:
        return not card.patch.scaled(0.5).overlaps(view)
    # Its outline may be of just the part that shows, and then has no card's proportions.
    size = 0.6 if 1.25 < card.patch.height / card.patch.width < 1.65 else 1.15
    return not all(map(view.contains, card.patch.scaled(size).corners()))


@dataclass(eq=False)
class Known:
    place: Place
    card: SeenCard
    """Its best reading, where that lies in the newest frame."""
    noted: SeenCard | None = None
    """The place's best reading when its `corners` were noted."""
    was_clear: bool = False
    """No hand was on it then."""
    corners: list[Image] = field(default_factory=list)
    later: list["Known"] = field(default_factory=list)
    remembered: RotatedRect | None = None
    """Where on the table the surface remembers it."""
    snapshot: Snapshot | None = None
    middle: Image | None = None
    """Its face, when the snapshot was taken."""
    is_reread: bool = False
    """It has been read since its snapshot, so the surface may have taken in a card that landed on it."""
    stirred: bool = False
    """Something has gone on around it since then."""
    glance: Glance | None = None

    @property
    def patch(self) -> RotatedRect:
        return self.card.patch

    @property
    def view(self) -> View | None:
        return self.glance.view if self.glance else None

    @property
    def covers(self) -> list[RotatedRect]:
        return [other.patch for other in self.later]

    @property
    def is_covered(self) -> bool:
        return any(other.place.id for other in self.later)

    def showing(self, picture: Image) -> list[RotatedRect]:
        """The indices that look just as they did. One under a later card is that card's, however like the old one."""
        covers = [other.patch for other in self.later if other.place.id or other.place.sure]
        return [
            index
            for index, earlier in zip(self.card.indices, self.corners, strict=True)
            if not any(patch.contains(index.centre, 0.95) for patch in covers) and still_shows(earlier, picture, index)
        ]

    def shows_within(self, card: SeenCard, picture: Image) -> bool:
        """Whether an index of its own looks as it did, though it lies well inside that card or gave it its name."""
        named_by = card.indices if card.card == self.card.card else ()
        return any(
            any(map(own.is_about, named_by)) or (not self.is_covered and card.patch.contains(own.centre, 0.7))
            for own in self.showing(picture)
        )

    def may_lend_its_name(self, card: SeenCard, picture: Image) -> bool:
        """Whether a reading may join this card's corners, which have not moved, to the outline of a later one."""
        if card.card != self.card.card or not card.outlined or is_partial(self.card):
            return False
        if is_partial(card) and self.is_covered:
            return True
        showing = self.showing(picture) if self.was_clear and gap(self.patch, card.patch) > 0.1 else []
        return bool(card.indices) and all(any(map(index.is_about, showing)) for index in card.indices)

    def _has_its_face_at(self, patch: RotatedRect, picture: Image, least: float) -> bool:
        angle = patch.angle + math.pi * (math.cos(patch.angle - self.patch.angle) < 0)
        there = replace(self.patch, x=patch.x, y=patch.y, angle=angle).scaled(0.7)
        return self.middle is not None and still_shows(self.middle, picture, there, least)

    def may_be_misread_as(self, card: SeenCard, picture: Image) -> bool:
        """Whether a reading with another name, and a trace of doubt, has just this card's picture. It was nudged."""
        if self.is_covered or card.card == self.card.card or card.confidence > 0.99:
            return False
        return self.patch.contains(card.patch.centre) and self._has_its_face_at(card.patch, picture, 0.8)

    def is_hidden_by(self, card: SeenCard, picture: Image) -> bool:
        """Whether a reading has this card's name and another's picture. Only this card's corners still show."""
        if self.middle is None or self.is_covered or card.card != self.card.card or not self.patch.overlaps(card.patch):
            return False
        return not (card.pictured or any(self._has_its_face_at(at, picture, 0.5) for at in (card.patch, self.patch)))

    def is_uncovered_again(self, picture: Image) -> bool:
        """All its indices show as they did, though later cards lay on some."""
        indices, covers = self.card.indices, [other.patch for other in self.later if other.place.id]
        if len(indices) < 2 or not any(patch.contains(index.centre, 0.9) for patch in covers for index in indices):
            return False
        return all(still_shows(earlier, picture, index) for index, earlier in zip(indices, self.corners, strict=True))


class KnownPlaces:
    def __init__(self, surface: Surface) -> None:
        self.all: list[Known] = []
        self._surface = surface
        self._layout: object = None

    @property
    def lying(self) -> list[Known]:
        return [known for known in self.all if known.place.id and not known.place.vacated]

    @property
    def faces(self) -> list[Known]:
        return [known for known in self.lying if not known.card.face_down]

    def in_picture(self, card: SeenCard) -> SeenCard:
        return card.moved(lambda patch: patch.transformed(self._surface.from_first))

    def is_calm(self, top: Known) -> bool:
        """It looks as it did, and nothing moves or arrives near it."""
        if self._surface.novelty(top.patch) > CALM or self._surface.is_stirring(top.patch):
            return False
        return not any(surroundings(top.patch).contains(known.patch.centre) for known in self.all if not known.place.id)

    def look(self, picture: Image, *, camera_moved: bool) -> None:
        for known in self.all if camera_moved else ():
            known.card = self.in_picture(known.place.best)
        for known in self.all:
            if known.view not in (View.SAME, View.BURIED) or self._surface.novelty(known.patch):
                known.glance = self._glance(known, picture)

    def _glance(self, known: Known, picture: Image) -> Glance:
        surface, patch, covers = self._surface, known.patch, known.covers
        if not known.place.id:
            is_in_place = known.showing(picture) if known.card.indices else not surface.is_moving(patch)
            return Glance(View.SAME if is_in_place else View.CHANGED)
        if is_out_of_view(known.card, picture):
            return Glance(View.BARE)
        if known.card.indices and surface.is_blank(patch) and not known.showing(picture):
            return Glance(View.BARE, stirring=surface.is_stirring(patch))
        uncovered, changed = surface.compare(patch, covers)
        # A back is known by a sliver of it. A card that lands on a face changes little but the pips.
        shows = uncovered > (0.06 if known.card.face_down else 0.5)
        if (shows and changed < UNDISTURBED / (4 if known.card.indices else 1)) or known.showing(picture):
            return Glance(View.SAME)
        cards = [other.patch for other in self.all if other.place.id or other.place.sure]
        has_a_hand = (is_moving := surface.is_moving(patch)) or surface.is_touched(patch, cards)
        stirring = is_moving or surface.is_stirring(patch)
        if surface.is_bare(patch, covers, shaded_too=not has_a_hand):
            return Glance(View.BARE, stirring=stirring)
        if not shows and (changed < 2 * UNDISTURBED or uncovered < UNDISTURBED):
            return Glance(View.BURIED)
        return Glance(View.COVERED if has_a_hand else View.CHANGED, stirring=stirring)

    def learn(self, places: Sequence[Place], picture: Image, time: float) -> None:
        """Note how the tracker's places look, so that only what happens next is a change."""
        surface, earlier = self._surface, {known.place: known for known in self.all}
        now = {place: earlier.get(place) or Known(place, place.best) for place in places}
        self.all = list(now.values())
        if self._layout != (layout := [(place, place.id, place.patch) for place in places]):
            self._layout = layout
            for place, known in now.items():
                known.card, known.glance = self.in_picture(place.best), None
                known.later = [now[other] for other in above(place, places)]
        for place, known in earlier.items():
            if known.remembered and (place not in now or known.remembered.distance(place.patch) > 3):
                staying = (each.patch for each in self.all if each.place.id)
                surface.forget(was_at := known.remembered.transformed(surface.from_first), staying)
                if place in now and place.was_clear:
                    surface.remember(was_at, known.covers)  # What a nudge has uncovered is no news.
                known.remembered = None
        for known in self.all:
            self._note(known, picture, time)
        # A hand that rests on a card is no part of the table.
        touched = (
            known.patch.scaled(1.8) for known in self.all if known.place.id and surface.novelty(known.patch) > 0.1
        )
        surface.absorb(chain((known.patch for known in self.all), touched))

    def _note(self, known: Known, picture: Image, time: float) -> None:
        surface, place = self._surface, known.place
        is_renewed = known.noted is not place.best
        if is_renewed:
            known.noted, known.was_clear, known.card = place.best, place.was_clear, self.in_picture(place.best)
            known.corners = [thumbnail(picture, index) for index in known.card.indices]
        elif place.read_at == time and place.was_clear:
            # It was read though its corners look different, so the light has changed or it has shifted.
            for number, index in enumerate(known.card.indices):
                if not any(patch.contains(index.centre, 1.05) for patch in known.covers) and known.is_covered:
                    known.corners[number] = thumbnail(picture, index)
        if place.id and (is_renewed or not known.remembered):
            surface.remember(known.patch, known.covers)
            known.remembered, known.glance = place.patch, None
        if place.id and not (known.card.face_down or place.vacated or known.later):
            is_calm = self.is_calm(known)
            known.is_reread |= is_renewed and bool(known.snapshot)
            known.stirred |= is_renewed or not (is_calm and known.snapshot)
            # With a hand in the snapshot, its leaving would pass for a card that lands.
            if known.stirred and is_calm and not surface.is_touched(known.patch, [each.patch for each in self.lying]):
                known.snapshot = Snapshot.take(picture, known.patch).moved(np.linalg.inv(surface.from_first))
                known.middle, known.stirred, known.is_reread = thumbnail(picture, known.patch.scaled(0.7)), False, False
