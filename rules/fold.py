"""How one event leads to the next state, in play and on replay alike.

What follows from a result is never stored. It is worked out here, so a correction puts all that came after it right.
"""

from collections.abc import Iterable
from dataclasses import replace

from rules.decks import KEPT_PILES
from rules.events import Closed, Event, Opened
from rules.game import Game
from rules.packs import upright
from rules.state import DeckDebit, Result, State


def _repeats(state: State, debits: Iterable[DeckDebit]) -> tuple[DeckDebit, ...]:
    """The cards that the books call used already, or that are named twice."""
    found = []
    for debit in debits:
        if (deck := state.decks.get(debit.deck)) and debit.to not in KEPT_PILES:
            left, cards = deck.unplayed, list(map(upright, debit.cards))
            if again := [card for card in cards if cards.count(card) > left.count(card)]:
                found.append(DeckDebit(debit.deck, tuple(dict.fromkeys(again))))
    return tuple(found)


def settled(game: Game, state: State, result: Result) -> Result:
    """The result as it is after this state. Once the GM has answered for its repeats, they stand."""
    result = game.settle(state, result)
    repeats = result.repeats if result.answer else _repeats(state, result.charges)
    return result if repeats == result.repeats else replace(result, repeats=repeats)


def advance(game: Game, state: State, event: Event) -> tuple[Event, State]:
    """The event as it now stands, and the state after it."""
    if isinstance(event, Opened | Closed) and event.result:
        result = settled(game, state, event.result)
        event = event if result is event.result else type(event)(result)
    state = event.apply(state)
    for consequence in game.consequences(state, event.result) if isinstance(event, Closed) else ():
        state = consequence.apply(state)
    return event, state
