"""What follows a draw: counters, hands, shuffles, dice and rounds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from rules import dice, hands, turns
from rules.custom.amounts import Numbers, added_up, is_die, slots
from rules.custom.outcomes import Outcome
from rules.custom.play import (
    DRAWN,
    Inputs,
    Task,
    counter_key,
    counters_of,
    deck_for,
    destinations,
    giver_for,
    make_result,
    move_of,
    sheet_of,
    waiting,
)
from rules.custom.spec import EVERYONE, MAX_DRAW, Cards, Rules
from rules.custom.words import JOKERS
from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.events import CharacterSaved, CountersSet, DeckMarked, Event, Placed, RoundEnded, Shuffled
from rules.options import Option, defaults
from rules.recorder import Recorder
from rules.state import GM, PLAYER, Combatant, Placing, Result, State


def take_from_pile(rules: Rules, tx: Recorder, deck: str, pile: Cards, to: str) -> list[str]:
    """The top card of those that a move draws from. When they run out, only their own discards come back."""
    if pile.issuperset(rules.deck.cards):
        return tx.draw(deck, 1, to, reshuffle=rules.deck.reshuffle != "never")
    if pile.isdisjoint(tx.state.decks[deck].pile(STOCK)) and rules.deck.reshuffle != "never":
        tx.move(deck, [card for card in tx.state.decks[deck].spent if card in pile], STOCK, source=DISCARDS)
        tx.shuffle(deck, ())
    cards = [card for card in tx.state.decks[deck].pile(STOCK) if card in pile][:1]
    tx.move(deck, cards, to, source=STOCK)
    return cards


def roll_dice(rules: Rules, tx: Recorder, giver: str | None = None) -> None:
    """They are rolled beforehand, so that the TV can say how many cards to draw with nothing pressed."""
    giver = giver or giver_for(rules, tx.state)
    task, move = Task.of(tx.state, giver), move_of(rules, tx.state, giver)
    due = {slot: int(str(term)[1:]) for slot, _, term in slots(move) if is_die(term) and slot not in task.given}
    if due:
        rolled = dict(zip(due, dice.roll(list(due.values()), tx.rng), strict=True))
        tx.put(replace(task, move=move.name, given=task.given | rolled), giver)


def fill_hands(rules: Rules, tx: Recorder, *, only_new: bool = False) -> None:
    for seat in tx.state.characters if rules.deck.hand else ():
        deck = deck_for(rules, tx.state, PLAYER, seat)
        if not (only_new and hands.hand_pile(seat) in tx.state.decks[deck].piles):
            size = min(added_up(rules.deck.hand, sheet_of(rules, tx.state, seat)), MAX_DRAW)
            hands.fill(tx, deck, seat, size, reshuffle=rules.deck.reshuffle != "never")


def put_back_drawn(tx: Recorder) -> None:
    for key in tx.state.decks:
        for pile in DRAWN.values():
            tx.move_pile(key, pile, STOCK)


def seat_characters(tx: Recorder, keys: list[str]) -> None:
    """Characters are dealt to in their own order, and before the GM's combatants."""
    characters = list(tx.state.characters)
    turns.add(tx, [Combatant(key, tx.state.characters[key].name, key) for key in keys])
    order = sorted(tx.state.turns.combatants, key=lambda each: [*characters, GM].index(each.seat))
    tx.set_turns(replace(tx.state.turns, combatants=tuple(order)))


def _fitted(option: Option, value: int | str) -> int | str:
    """An edited file may have narrowed a stat, or made a suit of it."""
    if type(value) is not type(option.default):
        return option.default
    return value if isinstance(value, str) else min(max(value, option.low), option.high)


def arrange(rules: Rules, tx: Recorder) -> None:
    tx.set_turns(replace(tx.state.turns, round=tx.state.turns.round or 1))
    for character in tx.state.characters.values():
        sheet = sheet_of(rules, tx.state, character.id)
        fitted = {option.key: _fitted(option, sheet[option.key]) for option in rules.sheet}
        if fitted != character.sheet:
            tx.emit(CharacterSaved(replace(character, sheet=fitted)))
    fill_hands(rules, tx, only_new=True)
    roll_dice(rules, tx)


def shuffle_if_due(rules: Rules, tx: Recorder) -> None:
    """A real deck's books follow the rules unasked, and the TV says to shuffle."""
    policy = rules.deck.reshuffle
    if not policy.startswith("after") and not any(row.reshuffle for move in rules.moves.values() for row in move.rows):
        return
    for key, deck in tx.state.decks.items():
        if not deck.virtual:
            tx.emit(Shuffled(key, SPENT_PILES, (), if_due=True))
        elif deck.shuffle_due:
            tx.shuffle(key)
        if deck.shuffle_due and policy == "after a joker" and not JOKERS.isdisjoint(deck.spent):
            tx.note("event", f"A joker was drawn, so {'the deck is shuffled' if deck.virtual else 'shuffle the deck'}.")
        elif deck.shuffle_due and policy != "after each draw":
            tx.note("event", "The deck is shuffled." if deck.virtual else "Shuffle the discards into the deck.")


def end_round(rules: Rules, tx: Recorder) -> None:
    if len(tx.state.turns.held) == len(tx.state.turns.combatants):  # Nobody would be left to deal to.
        tx.set_turns(replace(tx.state.turns, held=()))
    tx.emit(RoundEnded())
    shuffle_if_due(rules, tx)


def settle(rules: Rules, state: State, result: Result) -> Result:
    inputs = cast(Inputs, result.inputs)
    if not (move := rules.moves.get(inputs["move"])):
        return result
    if move.to == "hand" and result.character and "concealed" not in inputs:
        result = replace(result, inputs=(inputs := {**inputs, "concealed": state.settings.get("hands") != "open"}))
    if (counters := counters_of(rules, state, inputs["seat"])) == inputs["counters"]:
        return result
    inputs = {**inputs, "counters": counters, "sheet": defaults(rules.sheet) | inputs["sheet"]}
    return replace(result, inputs=inputs, outcome=make_result(rules, result.name, result.character, inputs).outcome)


def consequences(rules: Rules, state: State, result: Result) -> Iterator[Event]:
    inputs, outcome = cast(Inputs, result.inputs), cast(Outcome, result.outcome)
    move, deck, ending = rules.moves.get(inputs["move"]), state.decks.get(inputs["decks"][PLAYER]), outcome["ending"]
    if deck and not (ending or state.ending or deck.count or outcome["reshuffle"]):
        ending = rules.deck.ending
    changes = {name: after for name, (_, after) in outcome["changes"].items() if name in rules.counters}
    if changes or ending:
        yield CountersSet({counter_key(rules, k, result.character): v for k, v in changes.items()}, ending or None)
    for side, cards in inputs["drawn"].items():
        due = {"after a joker": not JOKERS.isdisjoint(cards), "after each draw": bool(cards)}.get(rules.deck.reshuffle)
        if (due and move and move.to == "discards") or (side == PLAYER and outcome["reshuffle"]):
            yield DeckMarked(inputs["decks"][side], shuffle_due=True)
    if move and move.opponent == EVERYONE and inputs["seat"] and inputs["round"] >= state.turns.round:
        label = outcome["label"] or outcome["hand"] or ""
        yield Placed(inputs["seat"], Placing(tuple(outcome["rank"]), label, tuple(outcome["cards"])))


def finish(rules: Rules, tx: Recorder, result: Result, before: State) -> None:
    inputs = cast(Inputs, result.inputs)
    if not (move := rules.moves.get(inputs["move"])):
        return
    for side in inputs["virtual"] if result.takes else ():
        for pile, cards in destinations(move, inputs, side).items():
            tx.move(inputs["decks"][side], cards, pile, source=DRAWN[side])
    if tx.state.ending != before.ending and not result.outcome["ending"]:
        tx.note("event", f"The end. {tx.state.ending}")
    in_round, draws = move.opponent == EVERYONE and inputs["seat"], Numbers.of(move, inputs).draw
    turned = inputs["round"] - (not move.again.isdisjoint(result.outcome["cards"]))
    more_to_turn = not in_round and move.one_by_one and draws and turned < draws
    for giver in result.takes:
        task = replace(Task.of(before, giver), begun=False, enough=False)
        if in_round and waiting(tx.state):
            tx.put(replace(task, owner=None), giver)
        elif more_to_turn:
            tx.put(replace(task, turned=turned, owner=inputs["seat"]), giver)
    if not (in_round or more_to_turn):
        shuffle_if_due(rules, tx)
    roll_dice(rules, tx)
    if rules.deck.refill and (move.from_hand or not in_round):
        fill_hands(rules, tx)
