"""Says which place a reading is of, whether it may start a new one, and which earlier card a new one is."""

from collections.abc import Iterable, Sequence

from rules.cards import JOKER
from vision.reading import SeenCard
from vision.tracking.observation import Find, View
from vision.tracking.place import Place, gap, is_partial, name_of
from vision.tracking.thresholds import Thresholds

_ALIKE, _CLEAR_ON_A_PILE, _CLEAR = 0.4, 0.96, 0.99
_NEIGHBOURS = 3.2
"""In card widths."""


def above(place: Place, places: Sequence[Place]) -> list[Place]:
    """Later cards lie on top of earlier ones."""
    return [other for other in places if other.key > place.key and other.patch.overlaps(place.patch)]


def is_covered(place: Place, places: Sequence[Place]) -> bool:
    return any(other.id for other in above(place, places))


def burying(place: Place, places: Sequence[Place]) -> list[Place]:
    return [other for other in above(place, places) if other.id and other.patch.contains(place.patch.centre)]


def faces_under(card: SeenCard, places: Iterable[Place]) -> list[Place]:
    faces = (place for place in places if place.id and not (place.best.face_down or place.vacated))
    return [place for place in faces if place.patch.overlaps(card.patch)]


def _cost(place: Place, find: Find, places: Sequence[Place], limits: Thresholds) -> float | None:
    """How badly a reading fits a place, by distance and by name. None if it is of another card."""
    card = find.card
    if place.patch.distance(card.patch) > place.patch.height or (place.id and _is_another_card(place, find, limits)):
        return None
    offset, likeness, reach = place.offset(card), place.likeness(card), limits.in_place
    if not place.id:
        reach = limits.nudge if likeness > _ALIKE and not card.face_down else reach
    elif name_of(card) == place.name and not card.face_down:
        offset, reach = _namesakes_offset(place, find, places, limits)
    return offset + (1 - likeness) + (0 if place.id else limits.in_place) if offset < reach else None


def _is_another_card(place: Place, find: Find, limits: Thresholds) -> bool:
    """Whether the way in which the picture has changed rules out that a reading is of the card that lay there."""
    card, still_shows = find.card, place.glance.view is View.SAME
    if place.vacated and not still_shows:
        return True
    # A new card on a pile is often misread as one whose corner shows from under it.
    is_weak = card.outlined and not (card.sure or find.touched or is_partial(place.best))
    if place.sure and is_weak and find.news > limits.least_news * (0.5 if find.landed else 2):
        return True
    # Another name is a misreading only where nothing has changed, or a hand covers part of the old card.
    is_misread = find.news < limits.least_news / 4 or (find.touched and still_shows and not card.sure)
    # But two cards can look much alike, and two corners are seldom misread in the same way.
    is_plain = card.sure and len(card.indices) > 1 and (place.unreported or (place.sure and card.confidence > _CLEAR))
    return name_of(card) != place.name and (find.landed or is_plain or not is_misread)


def _may_be_the_other(place: Place, find: Find, places: Sequence[Place], limits: Thresholds) -> bool:
    """Whether a card that shows whole may be the namesake of the one that lay there."""
    if not place.may_have_a_namesake:
        return False
    if is_covered(place, places):
        return find.landed or not is_partial(find.card)
    shows_anew = find.card.outlined and not find.touched and find.news > limits.least_news / 4
    return place.name in (JOKER, None) and (find.landed or shows_anew)


def _namesakes_offset(place: Place, find: Find, places: Sequence[Place], limits: Thresholds) -> tuple[float, float]:
    """How far a reading is from a face of its name, and how far it may be."""
    card, offset = find.card, place.offset(find.card)
    age = place.seen_at - place.first_seen_at
    # Until the hand that laid a card has left it, its outline is rough.
    if (age > limits.absent_for or place.was_clear) and _may_be_the_other(place, find, places, limits):
        is_new = find.news > limits.least_news and age > limits.longest_wait
        return gap(place.patch, card.patch), 0 if is_new else limits.in_place / 2
    is_buried = bool(burying(place, places))
    if (is_partial(card) and not find.landed) or (
        is_partial(place.best) and card.indices and not (is_buried and find.landed)
    ):
        # One of the two outlines is only a guess.
        on_it = is_covered(place, places) or any(place.patch.contains(index.centre, 1.1) for index in card.indices)
        return min(offset, limits.in_place) if on_it else offset, limits.nudge
    if not is_buried:
        return offset, limits.nudge
    # A buried card comes to show only just where it lay.
    if find.landed:
        return gap(place.patch, card.patch), limits.in_place
    return min(offset, limits.in_place / 2) if any(map(place.has_corner_at, card.indices)) else offset, limits.in_place


def _is_a_corner_of(part: SeenCard, card: SeenCard) -> bool:
    is_on_it = all(card.patch.contains(index.centre, 1.1) for index in part.indices)
    return is_partial(part) and not is_partial(card) and is_on_it and name_of(part) == name_of(card)


def associate(finds: Sequence[Find], places: Sequence[Place], limits: Thresholds) -> list[tuple[Find, Place | None]]:
    """The best fits go first. A place gets one reading, and others that fit only it are dropped as echoes."""
    finds = [find for find in finds if not any(_is_a_corner_of(find.card, other.card) for other in finds)]
    fits = sorted(
        (cost, number, order)
        for number, find in enumerate(finds)
        for order, place in enumerate(places)
        if (cost := _cost(place, find, places, limits)) is not None
    )
    chosen: dict[int, int] = {}
    for _, number, order in fits:
        if number not in chosen and order not in chosen.values():
            chosen[number] = order
    echoes = {number for _, number, order in fits if name_of(finds[number].card) == places[order].name}
    return [
        (find, places[chosen[number]] if number in chosen else None)
        for number, find in enumerate(finds)
        if number in chosen or number not in echoes
    ]


def may_start(find: Find, places: Sequence[Place], limits: Thresholds) -> bool:
    """A weak reading can keep a card, but starts one only where the picture has changed."""
    card = find.card
    if find.landed:
        is_known = any(
            old.name == name_of(card) != JOKER and old.glance.view is View.SAME and not is_covered(old, places)
            for old in faces_under(card, places)
        )
        return not is_known and (card.sure or find.news > limits.least_news / 2)
    # One card on another much like it changes little of the picture, so a clear new name is worth another look.
    is_clear = bool(card.indices) and card.confidence > _CLEAR and not find.touched
    if is_clear and all(old.name != name_of(card) for old in places):
        return True
    # A half-covered index can be misread as any card.
    if is_partial(card) and any(old.has_corner_at(card.indices[0]) for old in faces_under(card, places)):
        return not find.touched and find.news > limits.least_news
    return bool(card.sure and card.indices) or find.news > limits.least_news


def is_suspect(find: Find, place: Place, places: Sequence[Place], limits: Thresholds) -> bool:
    """On a pile, a card is asked about if its name may come from an older card. A deck has each card once."""
    card, name = find.card, name_of(find.card)
    pile = faces_under(card, [other for other in places if other.key < place.key])
    if name == JOKER and not is_partial(card):
        if any(old.name == JOKER and (old is pile[-1] or place.offset(old.best) < limits.in_place / 2) for old in pile):
            return True
    elif any(old.name == name for old in pile):
        return True
    lies_on_top = not is_partial(card) and any(old.patch.contains(card.patch.centre) for old in pile)
    if lies_on_top and min(card.confidence, place.names.chance(name)) < _CLEAR_ON_A_PILE:
        return True  # An old rank and a new suit can pass for one index.
    was_misread = any(old.name in place.read_as - {name} for old in pile)
    # A corner that shows where nothing has changed was not just laid.
    is_stale = find.news < limits.least_news and any(
        place.first_seen_at - old.first_seen_at > limits.absent_for for old in pile
    )
    return not find.landed and (was_misread or (is_partial(card) and (is_stale or any(old.unreported for old in pile))))


def is_seen_elsewhere(place: Place, places: Sequence[Place], time: float) -> bool:
    """A hand can hide that a place is bare, but not that its card is on its way from there."""
    if not (place.id and place.sure) or place.unreported or place.glance.view not in (View.COVERED, View.CHANGED):
        return False
    namesakes = (new for new in places if not new.id and new.read_at == time and new.sure and new.name == place.name)
    # A card in a hand is often outlined too narrow.
    steps = (new.patch.distance(place.patch) / max(place.patch.width, new.patch.width) for new in namesakes)
    return any(0.8 < step < _NEIGHBOURS for step in steps)


def predecessors(
    arrivals: Sequence[Place], places: Sequence[Place], gone: Sequence[Place], limits: Thresholds
) -> dict[Place, Place]:
    """For each arrival that was only pushed or carried, the place that it came from."""

    def may_have_moved(old: Place, new: Place) -> bool:
        left = old.vacated or old.presence <= 0 or old in gone
        near = old.patch.distance(new.patch) < _NEIGHBOURS * old.patch.width
        if old.best.face_down:
            return near and (left or old.glance.view is View.BURIED) and old not in gone
        # A card that is only covered may have a twin elsewhere, and a guess at a name makes no two cards one.
        is_named = new.sure or (new.name != JOKER and (not old.sure or (new.best.sure and not is_covered(old, places))))
        # A card that shows whole is not the joker, or the guess, that lies buried.
        is_another = old.may_have_a_namesake and bool(burying(old, places)) and not is_partial(new.best)
        unseen = old.seen_at < new.read_at and not old.unreported and near and is_named
        # On a pile, a doubtful reading may owe its name to the old card's corner.
        is_a_guess = not new.best.sure and any(each is not old for each in faces_under(new.best, places))
        return old.name is not None and (left or unseen) and not (is_a_guess or is_another)

    known = [*(place for place in places if place.id), *gone]
    pairs = [(new, old) for new in arrivals for old in known if new.name == old.name and may_have_moved(old, new)]
    found: dict[Place, Place] = {}
    for new, old in sorted(pairs, key=lambda pair: gap(pair[0].patch, pair[1].patch)):
        if new not in found and old not in found.values():
            found[new] = old

    def is_a_twin(new: Place, old: Place) -> bool:
        """The same card from another deck shows two of three signs."""
        is_on_a_pile = is_partial(new.best) or any(other is not old for other in faces_under(new.best, places))
        dealt_with_others = any(other not in found for other in arrivals)
        lies_as_before = gap(old.patch, new.patch) < limits.in_place and not dealt_with_others
        if lies_as_before or (is_on_a_pile and new.patch.overlaps(old.patch)):
            return False  # It never left. A hand that rests on it can have the table's colour.
        taken = (
            other for other in known if other.sure and (other.is_in_doubt or other in gone) and not other.unreported
        )
        swept_with_others = any(
            other not in found.values() and abs(other.seen_at - old.seen_at) < limits.absent_for for other in taken
        )
        was_away = old in gone or (old.vacated and new.first_seen_at - old.seen_at > limits.absent_for)
        return dealt_with_others + swept_with_others + was_away > 1

    return {new: old for new, old in found.items() if not is_a_twin(new, old)}
