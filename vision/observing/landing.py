"""What the way in which the picture changed says about cards that were laid, whatever the networks make of them."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from vision.geometry import Box, Image, RotatedRect, upright
from vision.motion.surface import Surface
from vision.observing.known import CALM, UNDISTURBED, Known, KnownPlaces
from vision.reading import SeenCard
from vision.stills.voting import COST_OF_A_MISSED_FACE
from vision.tracking.observation import View
from vision.tracking.place import is_partial


def stirred_tops(places: KnownPlaces, surface: Surface) -> list[RotatedRect]:
    """Those to compare with their snapshots: a new card may have been misread under a hand, or be an ace on an ace."""

    def is_due(top: Known) -> bool:
        if (novelty := surface.novelty(top.patch)) > CALM:
            is_restless = surface.is_moving(top.patch) if novelty > UNDISTURBED else surface.is_stirring(top.patch)
            return top.view is View.SAME and not (is_restless or surface.is_touched(top.patch, ()))
        return (top.is_reread or any(top in other.later for other in places.all)) and places.is_calm(top)

    return [top.patch for top in places.faces if top.stirred and not top.later and is_due(top)]


def landed_on_a_pile(places: KnownPlaces, box: Box, picture: Image, surface: Surface) -> RotatedRect | None:
    """Just where one card has come to lie on others, if nothing else in the box has changed."""
    near = [known for known in places.all if known.place.id and known.patch.overlaps(upright(box))]
    pile = [known for known in places.faces if known in near]
    snapshot = next((known.snapshot for known in reversed(pile) if known.snapshot), None)
    has_changed = any(known.is_covered or known.is_reread or surface.novelty(known.patch) > CALM for known in pile)
    if not (snapshot and has_changed):
        return None
    # A change that is larger than any card is a hand. Comparing snapshots is dear, so that is seen to first.
    has_a_hand = surface.spread([known.patch for known in pile]) > 1.5
    if has_a_hand or any(known.is_uncovered_again(picture) for known in pile):
        return None
    sizes = [known.patch for known in pile if not is_partial(known.card)] or [pile[0].patch]
    size = replace(sizes[0], width=median(each.width for each in sizes), height=median(each.height for each in sizes))
    patch = snapshot.moved(surface.from_first).landing(picture, size, shaky=surface.is_shaky)
    if not patch or surface.is_moving(patch) or not any(known.patch.contains(patch.centre, 1.3) for known in pile):
        return None
    if not surface.is_shaky and surface.has_changed_beside([patch], box):
        return None
    beside = (known for known in near if not (known.patch.overlaps(patch) or known.place.unreported))
    return None if any(known.view is View.CHANGED for known in beside) else patch


def as_a_back(card: SeenCard, news: float) -> SeenCard:
    """What is a back if it is a card at all is one, once it has been seen to come onto the table."""
    face = 1 - card.odds.back - card.odds.nothing
    if card.face_down or news < 0.5 or card.odds.back <= COST_OF_A_MISSED_FACE * face:
        return card
    return replace(card, card=None, confidence=card.odds.back, sure=True, face_down=True, guesses=(), indices=())


def unread_backs(
    lying: Sequence[Known], read: Sequence[SeenCard], box: Box, width: float | None, surface: Surface
) -> list[SeenCard]:
    """What has just come onto the bare table is a back if it has a card's shape, or if it extends a back."""
    taken = [card.patch for card in read] + [known.patch for known in lying]
    if not surface.has_changed_beside(taken, box):
        return []
    shapes = [
        shape
        for shape in surface.card_shapes(box)
        if 0.85 < shape.width / (width or shape.width) < 1.25 and not any(map(shape.overlaps, taken))
    ]
    for known in lying:
        if known.card.face_down and all(map(upright(box).contains, known.patch.scaled(0.9).corners())):
            shapes += filter(None, [surface.grown_from(known.patch, taken + shapes)])
    return [SeenCard(shape, confidence=0.5, face_down=True) for shape in shapes]


def with_unread_faces(
    faces: Sequence[Known], read: Sequence[SeenCard], picture: Image, surface: Surface
) -> list[SeenCard]:
    """A top card's paper is still there, with other pips on it, though no other card was read. That is asked about."""

    def has_anothers_picture(card: SeenCard) -> bool:
        """On a pile, old corners can name a new outline. A finger on a card changes its picture too."""
        if not card.outlined or not any(known.is_hidden_by(card, picture) for known in faces):
            return False
        pile = [known.patch for known in faces]
        is_on_a_pile = sum(patch.contains(card.patch.centre) for patch in pile) > 1
        return is_on_a_pile and not (surface.is_moving(card.patch) or surface.is_touched(card.patch, pile))

    suspects = [
        card
        for card in read
        if any(known.may_lend_its_name(card, picture) for known in faces) or has_anothers_picture(card)
    ]
    names = {None, *(known.card.card for known in faces)}
    others = [card.patch for card in read if card not in suspects and not (is_partial(card) and card.card in names)]
    misnamed = [card for card in suspects if surface.news([card.patch], others, strictly=False) > UNDISTURBED]
    patches = [card.patch for card in misnamed] + [
        top.patch
        for top in faces
        if top.place.sure
        and not (top.later or is_partial(top.card))  # Such an outline is only a guess.
        and UNDISTURBED < surface.novelty(top.patch) < 0.6
        and not any(patch.contains(top.patch.centre) for patch in others + [card.patch for card in misnamed])
        and (top.view is View.CHANGED or (top.view is View.SAME and len(top.showing(picture)) < len(top.corners)))
    ]
    return [card for card in read if card not in misnamed] + [SeenCard(patch, None, 0.0, False) for patch in patches]
