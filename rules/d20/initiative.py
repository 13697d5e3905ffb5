"""Real cards that are shown for initiative."""

from typing import TypedDict

from rules.cards import Code
from rules.d20.play import SetUp, deck_of
from rules.d20.scoring import value
from rules.errors import IllegalError
from rules.state import GM, Combatant, DeckDebit, Json, Result, State
from rules.table import TableCard
from rules.turns import acting


class InitiativeInputs(TypedDict):
    seat: str
    entry: str
    secret: bool


class InitiativeOutcome(TypedDict):
    cards: list[Code]
    total: int


def initiative_result(entry: Combatant, card: str, settings: Json) -> Result:
    seat = entry.seat
    inputs = InitiativeInputs(seat=seat, entry=entry.id, secret=False)
    outcome, debit = InitiativeOutcome(cards=[card], total=value(card)), DeckDebit(deck_of(seat), (card,))
    return Result("initiative", None if seat == GM else seat, entry.name, inputs, outcome, settings, (debit,))


def shown_for(state: State, face: TableCard, settings: Json) -> Combatant | None:
    """Whose initiative a card is, if anyone's. Until the first turn, a character may show theirs again."""
    task, turn = SetUp.of(state), acting(state)
    seat = GM if face.side == GM else face.owner or (task.owner if task.owner != GM else None)
    entries = [each for each in state.turns.combatants if each.seat == seat or (not seat and each.seat != GM)]
    entries = [each for each in entries if seat != GM or task.foe in (None, each.id)]
    roll_is_set = any(each is not None for each in (task.modifier, task.label, task.kind, task.target))
    if task.secret or (state.turns.round and (roll_is_set or (turn in entries and not task.owner))):
        return None  # Once turns are taken, a newcomer gets only a card that can be nobody else's.
    if seat not in (None, GM) and not state.turns.round and settings["initiative"] == "cards" and not roll_is_set:
        return next(iter(entries), None)
    return next((each for each in entries if each.id not in state.placings), None)


def revise(state: State, result: Result, seat: str, cards: list[str]) -> Result:
    if len(cards) != 1:
        raise IllegalError("Initiative is one card.")
    entry: Combatant | None = Combatant(result.inputs["entry"], result.name, seat)
    if seat != result.inputs["seat"]:
        entry = next((each for each in state.turns.combatants if each.seat == seat != GM), None)
    if not entry:
        raise IllegalError("That character is not in the order.")
    return initiative_result(entry, cards[0], result.settings)
