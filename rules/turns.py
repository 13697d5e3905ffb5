"""Combatants and their order of turns. A game says how each gets a `Placing`, and what a new turn or round brings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import product
from string import ascii_uppercase

from rules.errors import IllegalError
from rules.recorder import Recorder
from rules.state import GM, Combatant, State
from rules.text import MAX_NAME, clean_text, within
from rules.views import Turn

MAX_COMBATANTS = 40
_LETTERS = [*ascii_uppercase[1:], *map("".join, product("A", ascii_uppercase))]


def ranked(state: State) -> list[Combatant]:
    """The first to act first, and those with no placing last. Ties keep the order of the list."""

    def place(combatant: Combatant) -> tuple[bool, list[int]]:
        placing = state.placings.get(combatant.id)
        return not placing, [-number for number in placing.rank] if placing else []

    return sorted(state.turns.combatants, key=place)


def unplaced(state: State) -> list[Combatant]:
    return [each for each in state.turns.combatants if each.id not in state.placings]


def acting(state: State) -> Combatant | None:
    return next((each for each in state.turns.combatants if each.id == state.turns.current), None)


def combatant(state: State, key: str) -> Combatant:
    if found := next((each for each in state.turns.combatants if each.id == key), None):
        return found
    raise IllegalError("That combatant is not in the list.")


def absent(state: State) -> list[str]:
    """The ids of the characters who are not in the order."""
    return [key for key in state.characters if all(each.seat != key for each in state.turns.combatants)]


def typed_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    within(len(names), 0, MAX_COMBATANTS, "The number of combatants")
    return [clean_text(name, "A combatant's name", 2 * MAX_NAME) for name in names]


def told_apart(state: State, names: Sequence[str]) -> list[str]:
    """A second wolf is "Wolf B". A number could be taken for its initiative."""
    within(len(state.turns.combatants) + len(names), 0, MAX_COMBATANTS, "The number of combatants")
    given = [each.name for each in state.turns.combatants]
    for name in names:
        given.append(next(each for each in (name, *(f"{name} {mark}" for mark in _LETTERS)) if each not in given))
    return given[len(state.turns.combatants) :]


def add(tx: Recorder, joining: Sequence[Combatant]) -> None:
    tx.set_turns(replace(tx.state.turns, combatants=(*tx.state.turns.combatants, *joining)))


def remove(tx: Recorder, keys: Collection[str]) -> None:
    """If one of them has the turn, nobody has it until it passes to whoever was next."""
    turns, order = tx.state.turns, [each.id for each in ranked(tx.state)]
    if turns.current in keys or turns.after in keys:
        earlier = [key for key in order[: order.index(turns.current or turns.after or "")] if key not in keys]
        turns = replace(turns, current=None, after=earlier[-1] if earlier else "")
    staying = tuple(each for each in turns.combatants if each.id not in keys)
    tx.set_turns(replace(turns, combatants=staying, held=tuple(key for key in turns.held if key not in keys)))


def follow_characters(tx: Recorder) -> None:
    """A character's place takes their new name, and goes when they do."""
    characters = tx.state.characters
    remove(tx, [each.id for each in tx.state.turns.combatants if each.seat != GM and each.seat not in characters])
    named = (each if each.seat == GM else replace(each, name=characters[each.seat].name) for each in ranked(tx.state))
    by_id = {each.id: each for each in named}
    tx.set_turns(replace(tx.state.turns, combatants=tuple(by_id[each.id] for each in tx.state.turns.combatants)))


def next_to_act(state: State, out: Collection[str] = ()) -> Combatant | None:
    """None when the round is over. Those who are `out` are passed over."""
    order, last = (
        [each for each in ranked(state) if each.id in state.placings],
        state.turns.current or state.turns.after,
    )
    start = next((place + 1 for place, each in enumerate(order) if each.id == last), 0)
    return next((each for each in order[start:] if each.id not in out), None)


def give_turn(tx: Recorder, to: Combatant) -> None:
    tx.set_turns(replace(tx.state.turns, current=to.id, after=None))


def in_order(state: State) -> list[Turn]:
    def turn(each: Combatant) -> Turn:
        placing = state.placings.get(each.id)
        label = "holds" if each.id in state.turns.held else placing.label if placing else None
        return Turn(each.id, each.name, label, each.id == state.turns.current, placing.cards if placing else None)

    return list(map(turn, ranked(state)))
