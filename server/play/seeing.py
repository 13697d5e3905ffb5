"""Brings the records of the cards into line with what the camera sees. Pure, and it knows no game."""

from collections import Counter
from collections.abc import Collection, Sequence

from server.play.matching import BACK, SAME_PLACE, PhysicalCard, Spot, could_be_misread, match
from server.play.spread import Spread

Found = dict[str, PhysicalCard]
"""Records, by the ids of spots."""


def see(spread: Spread, spots: Sequence[Spot], run: str) -> None:
    """Take the camera's whole list of cards."""
    after_gap, ids = spread.blind or run != spread.run, {spot.id for spot in spots}
    reopened = _reopen_doubts(spread, spots, after_gap)
    known = {card.id: card for card in spread.cards if card.seen}
    left = [card for card in spread.cards if card.in_view and card.id not in ids]
    new = [spot for spot in spots if spot.id not in known]
    same, twins = _recognise(spread, new, ids, after_gap)
    _mark_gone(spread, left, spots, after_gap)
    laid_again = any(spot.card == BACK and (spot.id not in known or known[spot.id].gone) for spot in spots)
    lifted = {card.entry for card in spread.cards if card.card == BACK and card.gone and laid_again}
    for spot in spots:
        if not (card := known.get(spot.id) or same.get(spot.id)):
            card = spread.add(spot)
            card.twin = twins[spot.id].id if spot.id in twins else None
            card.key = reopened[spot.id].key if spot.id in reopened else card.key
        card.sight(spot)
    spread.cards.sort(key=lambda card: card.key)
    spread.settle_twins()
    _revive_backs(spread, left, new, lifted)
    spread.run, spread.blind = run, False
    spread.forget([card for card in left if card.gone and card.state == "in play" and not card.is_face])
    _count_backs(spread)


def _reopen_doubts(spread: Spread, spots: Sequence[Spot], after_gap: bool) -> Found:
    """A card that may be left over is matched afresh, since the rest of its result may now be in view. So is one that
    was typed while it lay face down, and is being turned. Returns the former, which keep their turn if they are new."""
    ids = {spot.id for spot in spots}
    doubted = [card for card in spread.cards if (twin := spread.find(card.twin)) and twin.may_lie_unseen]
    reopened = match([card for card in doubted if card.id not in ids], spots, placed=True)
    reopened |= {card.id: card for card in doubted if card.id in ids}
    spread.forget(reopened.values())
    for card in () if after_gap else spread.cards:
        if card.is_face and card.seen and card.seen.card == BACK and card.id not in ids:
            card.seen, card.anchor = None, False
    return reopened


def _mark_gone(spread: Spread, left: Sequence[PhysicalCard], spots: Sequence[Spot], after_gap: bool) -> None:
    """Cards that the camera never saw go with a sweep of those that it did."""
    for card in left:
        card.gone = True
    is_bare = not spots or (any(card.is_face for card in left) and all(spot.card == BACK for spot in spots))
    is_result_swept = is_bare and spread.lost_a_card
    for card in spread.cards if after_gap or is_bare else ():
        card.gone |= card.may_lie_unseen or (is_result_swept and card.state == "counted" and not card.seen)


def _recognise(spread: Spread, new: Sequence[Spot], ids: Collection[str], after_gap: bool) -> tuple[Found, Found]:
    """For spots with new ids: the cards that they surely are, and the cards that they may be."""
    missing = [
        card
        for card in spread.cards
        if card.id not in ids
        and ((card.state == "in play" and card.is_face) or (not card.gone and (after_gap or not card.seen)))
    ]
    # If all the faces are still there, it is the picture that was turned or the zones that were moved.
    faces = [card.seen.card for card in missing if card.seen and card.in_view and card.is_face]
    picture_moved = after_gap and len(faces) > 1 and Counter(faces) <= Counter(spot.card for spot in new)
    same, twins = match(missing, new, placed=True, any_side=picture_moved), {}
    found = {*ids, *(card.id for card in same.values())}
    for spot in (spot for spot in new if spot.id not in same and spot.card != BACK):
        unfound = [card for card in missing if card.id not in found and card.side == spot.side and card.is_face]
        if twin := next((card for card in unfound if _may_be(spread, card, spot, found, after_gap)), None):
            twins[spot.id] = twin
            found.add(twin.id)
    next_task_begun = not after_gap and any(card.seen for card in spread.fresh)
    for spot in new:
        card = same.get(spot.id)
        if card and card.is_face and spot.card == BACK:
            if not all(each.id in found for each in spread.companions(card) if each.seen):
                del same[spot.id]
        elif card and card.is_face and ((distance := card.distance(spot)) is None or distance >= SAME_PLACE):
            partly_swept = not all(each.id in found for each in spread.companions(card))
            if partly_swept or (next_task_begun and card.state == "spent"):
                twins[spot.id] = same.pop(spot.id)
    return same, twins


def _may_be(spread: Spread, card: PhysicalCard, spot: Spot, found: Collection[str], after_gap: bool) -> bool:
    """Whether a reading with another name could be this card, which the camera is not finding."""
    if card.seen:
        return after_gap and card.state != "in play" and not spot.sure and (card.distance(spot) or 0) < SAME_PLACE
    if card.state != "spent":
        return after_gap or could_be_misread(card, spot)
    others = [each for each in spread.companions(card) if each is not card]
    return could_be_misread(card, spot) and bool(others or not spot.sure) and all(c.id in found for c in others)


def _revive_backs(spread: Spread, left: Sequence[PhysicalCard], new: Sequence[Spot], lifted: set[str | None]) -> None:
    """The backs of a task that was called off count again if one is turned, or if they are taken and laid anew."""
    faces = [spot for spot in new if spot.card != BACK]
    turned = {c.entry for c in left if c.card == BACK and any((c.distance(spot) or 0) < SAME_PLACE for spot in faces)}
    for card in spread.cards:
        if card.card == BACK and card.state == "spent" and card.in_view and card.entry in turned | lifted:
            card.state, card.entry = "in play", None


def _count_backs(spread: Spread) -> None:
    table = spread.table()
    turned = {card.side for card in spread.cards if card.is_face and card.state in ("in play", "counted")}
    for side in (table.backs.keys() | spread.laid.keys()) - turned:
        backs, most = table.backs.get(side, 0), spread.most_laid.get(side, 0)
        # Backs that are picked up one by one, to the last, are being turned in the hand.
        spread.laid[side] = backs or (max(most, 1) if spread.laid[side] == 1 else spread.laid[side])
        spread.most_laid[side] = max(most, backs)
