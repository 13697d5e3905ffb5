"""The faces in places that keep cards. They belong to no task, so they only come, go and are put right."""

from collections.abc import Sequence

from rules.errors import IllegalError
from server.play.matching import NO_CARD, Evidence, PhysicalCard, Spot, match
from server.play.spread import Spread

MAX_LYING = 200


def _add(spread: Spread, spot: Spot) -> PhysicalCard:
    spread.lying.append(card := spread.new_record(spot))
    card.state = "lying"
    return card


def see(spread: Spread, spots: Sequence[Spot]) -> None:
    """Take the camera's whole list of them. A card that comes back out of such a place is played anew."""
    known, ids = {card.id: card for card in spread.lying}, {spot.id for spot in spots}
    spread.forget(card for card in spread.cards if card.id in known and card.state != "counted")
    missing = [card for card in spread.lying if card.id not in ids]
    same = known | match(missing, [spot for spot in spots if spot.id not in known], placed=True)
    for spot in spots:
        card = same.get(spot.id) or _add(spread, spot)
        card.sight(spot)
        card.place = spot.place
    spread.lying = [card for card in spread.lying if card.id in ids or not card.seen]


def tell(spread: Spread, spots: Sequence[Spot], evidence: Evidence, *, whole: bool, again: bool) -> None:
    """With `whole` they are all that lies in their places, and with `again` some may be known to lie there."""
    for place in dict.fromkeys(spot.place for spot in spots):
        there, given = [c for c in spread.lying if c.place == place], [s for s in spots if s.place == place]
        same = match(there, given, placed=False) if again else {}
        for card in (card for card in there if whole and card not in same.values()):
            rename(spread, card, NO_CARD)
        for spot in given:
            (same.get(spot.id) or _add(spread, spot)).tell(spot, evidence)
    if spots and len(spread.lying) > MAX_LYING:
        raise IllegalError(f"At most {MAX_LYING} cards can lie on the table.")


def rename(spread: Spread, card: PhysicalCard, name: str) -> None:
    card.tell(Spot(card.id, card.side, name), "corrected")
    spread.lying = [each for each in spread.lying if each.is_face or each.seen]
