"""What follows a draw: counters, hands, shuffles, dice and rounds."""

from typing import cast

from rules.custom.play import (
    DRAWN,
    ROUND,
    Dealt,
    Inputs,
    Play,
    combatants,
    counter_key,
    deck_for,
    destinations,
    hand_pile,
    move_of,
    sheet_of,
    waiting,
)
from rules.custom.scoring import Numbers, Outcome, is_die, slots
from rules.custom.spec import EVERYONE, Rules
from rules.custom.words import JOKERS
from rules.decks import STOCK
from rules.events import CharacterSaved
from rules.state import PLAYER, Character, Result
from rules.transaction import Transaction


def take(rules: Rules, tx: Transaction, deck: str, count: int, to: str) -> list[str]:
    return tx.draw(deck, count, to, reshuffle=rules.deck.reshuffle != "never")


def roll_dice(rules: Rules, tx: Transaction) -> None:
    """They are rolled beforehand, so that the TV can say how many cards to draw with nothing pressed."""
    dice = {slot: int(str(term)[1:]) for slot, _, term in slots(move_of(rules, tx.state)) if is_die(term)}
    tx.set(given={slot: tx.rng.randint(1, sides) for slot, sides in dice.items()} | Play.of(tx.state).given)


def fill_hands(rules: Rules, tx: Transaction, *, only_new: bool = False) -> None:
    for seat in tx.state.characters if rules.deck.hand else ():
        deck = tx.state.decks[key := deck_for(rules, tx.state, PLAYER, seat)]
        if deck.virtual and not (only_new and hand_pile(seat) in deck.piles):
            take(rules, tx, key, rules.deck.hand - len(deck.pile(hand_pile(seat))), hand_pile(seat))


def put_back_drawn(tx: Transaction) -> None:
    for key, deck in tx.state.decks.items():
        for pile in DRAWN.values():
            tx.move(key, deck.pile(pile), STOCK)


def arrange(rules: Rules, tx: Transaction) -> None:
    for key, deck in tx.state.decks.items():
        for name, pile in deck.piles.items():
            if name.startswith("hand ") and name.removeprefix("hand ") not in tx.state.characters:
                tx.move(key, pile)
    for character in tx.state.characters.values():
        sheet = sheet_of(rules, tx.state, character.id)
        fitted = {stat.key: min(max(sheet[stat.key], stat.low), stat.high) for stat in rules.sheet}
        if fitted != character.sheet:
            tx.emit(CharacterSaved(Character(character.id, character.name, fitted)))
    fill_hands(rules, tx, only_new=True)
    roll_dice(rules, tx)


def shuffle_if_due(rules: Rules, tx: Transaction, *, virtual: bool) -> None:
    """A real deck's books follow the rules unasked, and the TV says to shuffle."""
    for key, deck in tx.state.decks.items():
        due = {"after a joker": not JOKERS.isdisjoint(deck.spent), "after each draw": bool(deck.spent)}
        if deck.virtual == virtual and due.get(rules.deck.reshuffle):
            tx.shuffle(key)
            if rules.deck.reshuffle == "after a joker":
                tx.note("event", f"A joker was drawn, so {'the deck is shuffled' if virtual else 'shuffle the deck'}.")


def new_round(rules: Rules, tx: Transaction) -> None:
    play = Play.of(tx.state)
    held = {seat: dealt for seat, dealt in play.dealt.items() if seat in play.held and seat in combatants(tx.state)}
    staying = {card for dealt in held.values() for card in dealt["cards"]}
    for key, deck in tx.state.decks.items():
        for pile, cards in destinations(
            move_of(rules, tx.state), [c for c in deck.pile(ROUND) if c not in staying], None
        ).items():
            tx.move(key, cards, pile)
    shuffle_if_due(rules, tx, virtual=True)
    tx.set(round=play.round + 1, dealt=held, held=list(held), current=None)


def count(rules: Rules, tx: Transaction, result: Result, *, undo: bool = False) -> None:
    """Apply a result to the counters, or take it back out of them."""
    outcome, play = cast(Outcome, result.outcome), Play.of(tx.state)
    counters = dict(play.counters)
    for name, (before, after) in outcome["changes"].items():
        if counter := rules.counters.get(name):
            key = counter_key(rules, name, result.character)
            value = (counters.get(key, counter.start) or 0) + ((after or 0) - (before or 0)) * (-1 if undo else 1)
            counters[key] = None if undo and before is None else min(max(value, counter.low), counter.high)
    ending = ("" if undo else outcome["ending"]) if outcome["ending"] else play.ending
    tx.set(counters=counters, ending=ending)


def take_place(tx: Transaction, result: Result) -> None:
    outcome, seat = cast(Outcome, result.outcome), result.inputs["seat"]
    dealt = Dealt(
        result=result.id, cards=outcome["cards"], rank=outcome["rank"], label=outcome["label"] or outcome["hand"] or ""
    )
    tx.set(dealt=Play.of(tx.state).dealt | {seat: dealt})


def finish(rules: Rules, tx: Transaction, result: Result) -> None:
    inputs, play = cast(Inputs, result.inputs), Play.of(tx.state)
    move, seat = rules.moves[inputs["move"]], inputs["seat"]
    in_round = move.opponent == EVERYONE and seat
    if in_round and inputs["round"] > play.round:
        new_round(rules, tx)
    for side in inputs["virtual"]:
        hand = hand_pile(result.character) if result.character and side == PLAYER else None
        piles = {ROUND: inputs["drawn"][side]} if in_round else destinations(move, inputs["drawn"][side], hand)
        for pile, cards in piles.items():
            tx.move(inputs["decks"][side], cards, pile, source=DRAWN[side])
    count(rules, tx, result)
    if in_round:
        take_place(tx, result)
        tx.set(seat=None, done=False)
        if not waiting(tx.state):
            shuffle_if_due(rules, tx, virtual=False)
        return
    draws = Numbers.of(move, inputs).draw
    if move.one_by_one and draws and inputs["round"] < draws:
        tx.set(turned=inputs["round"], seat=seat, begun=False, done=False)
    else:
        tx.set(turned=0, seat=None, given={}, begun=False, done=False)
        for virtual in (True, False):
            shuffle_if_due(rules, tx, virtual=virtual)
        roll_dice(rules, tx)
    if rules.deck.refill:
        fill_hands(rules, tx)
