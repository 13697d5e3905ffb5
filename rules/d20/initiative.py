"""Real cards that are shown for initiative."""

from typing import TypedDict

from rules.cards import Code
from rules.d20.combat import set_initiative
from rules.d20.play import Combatant, Play, deck_of
from rules.d20.scoring import value
from rules.errors import IllegalError
from rules.state import GM, DeckDebit, Json, Result, State
from rules.table import TableCard
from rules.transaction import Transaction


class InitiativeInputs(TypedDict):
    seat: str
    entry: str
    secret: bool


class InitiativeOutcome(TypedDict):
    cards: list[Code]
    total: int


def initiative_result(entry: Combatant, card: str, settings: Json) -> Result:
    seat = entry["seat"]
    inputs = InitiativeInputs(seat=seat, entry=entry["id"], secret=False)
    outcome, debit = InitiativeOutcome(cards=[card], total=value(card)), DeckDebit(deck_of(seat), (card,))
    return Result("initiative", None if seat == GM else seat, entry["name"], inputs, outcome, settings, (debit,))


def shown_for(state: State, face: TableCard, settings: Json) -> Combatant | None:
    """Whose initiative a card is, if anyone's. Until the first turn, a character may show theirs again."""
    play = Play.of(state)
    seat = GM if face.side == GM else face.owner or (play.seat if play.seat != GM else None)
    entries = [entry for entry in play.order if entry["seat"] == seat or (not seat and entry["seat"] != GM)]
    roll_is_set = any(each is not None for each in (play.modifier, play.label, play.kind, play.target))
    if seat not in (None, GM) and not play.round and settings["initiative"] == "cards" and not roll_is_set:
        return next(iter(entries), None)
    return next((entry for entry in entries if entry["value"] is None), None)


def revise(state: State, result: Result, seat: str, cards: list[str]) -> Result:
    if len(cards) != 1:
        raise IllegalError("Initiative is one card.")
    entry: Combatant | None = Combatant(id=result.inputs["entry"], seat=seat, name=result.name, value=None)
    if seat != result.inputs["seat"]:
        entry = next((each for each in Play.of(state).order if each["seat"] == seat != GM), None)
    if not entry:
        raise IllegalError("That character is not in the order.")
    return initiative_result(entry, cards[0], result.settings)


def revised(tx: Transaction, old: Result, new: Result) -> None:
    """The order follows, unless that place has been changed since."""
    entry = next((each for each in Play.of(tx.state).order if each["id"] == old.inputs["entry"]), None)
    if entry and entry["value"] == old.outcome["total"]:
        set_initiative(tx, old.inputs["entry"], None)
        set_initiative(tx, new.inputs["entry"], new.outcome["total"])
