"""What follows a draw: counters, hands, shuffles, dice and rounds."""

from typing import cast

from rules.custom.amounts import Numbers, added_up, is_die, slots
from rules.custom.outcomes import Outcome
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
from rules.custom.spec import EVERYONE, MAX_DRAW, Cards, Rules
from rules.custom.words import JOKERS
from rules.decks import DISCARDS, STOCK
from rules.events import CharacterSaved
from rules.options import Option
from rules.state import PLAYER, Character, Result
from rules.transaction import Transaction


def take(rules: Rules, tx: Transaction, deck: str, count: int, to: str) -> list[str]:
    return tx.draw(deck, count, to, reshuffle=rules.deck.reshuffle != "never")


def take_from_pile(rules: Rules, tx: Transaction, deck: str, pile: Cards, to: str) -> list[str]:
    """The top card of those that a move draws from. When they run out, only their own discards come back."""
    if pile.issuperset(rules.deck.cards):
        return take(rules, tx, deck, 1, to)
    if pile.isdisjoint(tx.state.decks[deck].pile(STOCK)) and rules.deck.reshuffle != "never":
        tx.move(deck, [card for card in tx.state.decks[deck].spent if card in pile], STOCK, source=DISCARDS)
        tx.shuffle(deck, ())
    cards = [card for card in tx.state.decks[deck].pile(STOCK) if card in pile][:1]
    tx.move(deck, cards, to, source=STOCK)
    return cards


def roll_dice(rules: Rules, tx: Transaction) -> None:
    """They are rolled beforehand, so that the TV can say how many cards to draw with nothing pressed."""
    dice = {slot: int(str(term)[1:]) for slot, _, term in slots(move_of(rules, tx.state)) if is_die(term)}
    tx.set(given={slot: tx.rng.randint(1, sides) for slot, sides in dice.items()} | Play.of(tx.state).given)


def fill_hands(rules: Rules, tx: Transaction, *, only_new: bool = False) -> None:
    for seat in tx.state.characters if rules.deck.hand else ():
        deck = tx.state.decks[key := deck_for(rules, tx.state, PLAYER, seat)]
        if deck.virtual and not (only_new and hand_pile(seat) in deck.piles):
            size = min(added_up(rules.deck.hand, sheet_of(rules, tx.state, seat)), MAX_DRAW)
            take(rules, tx, key, size - len(deck.pile(hand_pile(seat))), hand_pile(seat))


def put_back_drawn(tx: Transaction) -> None:
    for key, deck in tx.state.decks.items():
        for pile in DRAWN.values():
            tx.move(key, deck.pile(pile), STOCK)


def _fitted(option: Option, value: int | str) -> int | str:
    """An edited file may have narrowed a stat, or made a suit of it."""
    if type(value) is not type(option.default):
        return option.default
    return value if isinstance(value, str) else min(max(value, option.low), option.high)


def arrange(rules: Rules, tx: Transaction) -> None:
    for key, deck in tx.state.decks.items():
        for name, pile in deck.piles.items():
            if name.startswith("hand ") and name.removeprefix("hand ") not in tx.state.characters:
                tx.move(key, pile)
    for character in tx.state.characters.values():
        sheet = sheet_of(rules, tx.state, character.id)
        fitted = {option.key: _fitted(option, sheet[option.key]) for option in rules.sheet}
        if fitted != character.sheet:
            tx.emit(CharacterSaved(Character(character.id, character.name, fitted)))
    fill_hands(rules, tx, only_new=True)
    roll_dice(rules, tx)


def shuffle_if_due(rules: Rules, tx: Transaction, *, virtual: bool) -> None:
    """A real deck's books follow the rules unasked, and the TV says to shuffle."""
    for key, deck in tx.state.decks.items():
        due = {"after a joker": not JOKERS.isdisjoint(deck.spent), "after each draw": bool(deck.spent)}
        called = Play.of(tx.state).to_shuffle
        if deck.virtual == virtual and (key in called or due.get(rules.deck.reshuffle)):
            tx.shuffle(key)
            if key in called:
                tx.set(to_shuffle=[each for each in called if each != key])
                tx.note("event", "The deck is shuffled." if virtual else "Shuffle the discards into the deck.")
            elif rules.deck.reshuffle == "after a joker":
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
    deck = inputs["decks"][PLAYER]
    if result.outcome["reshuffle"]:
        tx.set(to_shuffle=sorted({*play.to_shuffle, deck}))
    elif rules.deck.ending and deck in tx.state.decks and not tx.state.decks[deck].count and not play.ending:
        tx.set(ending=Play.of(tx.state).ending or rules.deck.ending)
        tx.note("event", f"The end. {rules.deck.ending}")
    if in_round:
        take_place(tx, result)
        tx.set(seat=None, done=False)
        if not waiting(tx.state):
            shuffle_if_due(rules, tx, virtual=False)
        if move.from_hand and rules.deck.refill:
            fill_hands(rules, tx)
        return
    draws = Numbers.of(move, inputs).draw
    turned = inputs["round"] - (not move.again.isdisjoint(result.outcome["cards"]))
    if move.is_cardless:
        for virtual in (True, False) if result.outcome["reshuffle"] else ():
            shuffle_if_due(rules, tx, virtual=virtual)
    elif move.one_by_one and draws and turned < draws:
        tx.set(turned=turned, seat=seat, begun=False, done=False)
    else:
        tx.set(turned=0, seat=None, given={}, begun=False, done=False)
        for virtual in (True, False):
            shuffle_if_due(rules, tx, virtual=virtual)
        roll_dice(rules, tx)
    if rules.deck.refill:
        fill_hands(rules, tx)
