"""The cards on the table, as a campaign's file keeps them."""

from collections.abc import Sequence

import msgspec

from rules.packs import Pack, pack_of
from server.play.matching import BACK, NO_CARD, PhysicalCard, Spot
from server.play.spread import Spread


class _Format1(msgspec.Struct):
    """Format 1 kept a list for each thing that could be known of a card."""

    seen: list[Spot] = []
    entered: list[Spot] = []
    fixes: dict[str, str] = {}
    spent: list[str] = []
    laid: dict[str, int] = {}
    result: str | None = None
    counted: list[Spot] = []
    anchors: list[str] = []
    standing: list[str] = []
    run: str = ""


def _from_format_1(old: _Format1) -> Spread:
    lying, counted, cards = {spot.id: spot for spot in old.seen}, {spot.id for spot in old.counted}, []
    for spot in {spot.id: spot for spot in old.seen + old.entered + old.counted}.values():
        card = PhysicalCard(spot.id, spot.side, spot.card, spot.owner)
        card.sight(spot) if spot.id in lying else card.tell(spot, "typed")
        if spot.id in old.fixes:
            card.tell(Spot(spot.id, spot.side, old.fixes[spot.id]), "corrected")
        if card.card == NO_CARD or (card.card == BACK and spot.id in old.spent):
            card.state = "aside"
        elif spot.id in old.spent:
            card.state = "spent"
        elif spot.id in counted:
            card.state, card.anchor = "counted", spot.id in old.anchors
        card.entry = old.result if card.state == "counted" or spot.id in old.standing else None
        cards.append(card)
    return Spread(cards, old.result, old.laid, dict(old.laid), old.run)


def load_spread(facts: dict[str, str], packs: Sequence[Pack]) -> Spread:
    """If they are damaged, the table counts as bare."""
    try:
        if "cards" in facts:
            spread = msgspec.json.decode(facts["cards"], type=Spread)
        else:
            spread = _from_format_1(msgspec.json.decode(facts.get("spread", "{}"), type=_Format1))
    except msgspec.DecodeError:
        return Spread()
    spread.forget([card for card in spread.cards if card.card and card.is_face and not pack_of(card.card, packs)])
    spread.lying = [card for card in spread.lying if not (card.card and card.is_face) or pack_of(card.card, packs)]
    for card in (card for card in spread.cards if not card.key):  # Formats 1 and 2 had no keys.
        card.key = spread.serial = spread.serial + 1
    return spread


def spread_facts(spread: Spread) -> dict[str, str]:
    return {"cards": msgspec.json.encode(spread).decode()}
