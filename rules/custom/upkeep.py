"""What is dealt, shuffled and rolled once a draw is over, or once the table has changed."""

from dataclasses import replace
from typing import cast

from rules import group, hands, turns
from rules.custom import seats
from rules.custom.amounts import added_up, move_in, numbers_in
from rules.custom.piles import DRAWN, deck_under, hands_of, own_cards, own_decks, stock_of, table_pile
from rules.custom.records import Inputs
from rules.custom.results import destinations, own_sides
from rules.custom.scoring import Scorer
from rules.custom.spec import MAX_DRAW, WINNER, Drawing, Held, Move, Rules
from rules.custom.task import Play, Task, task_of
from rules.decks import ASIDE, DISCARDS, SPENT_PILES, STOCK, Deck
from rules.events import CharacterSaved, CountersSet, RoundEnded, Shuffled
from rules.options import Option
from rules.packs import upright
from rules.recorder import Recorder
from rules.state import GM, PLAYER, Combatant, Result, State


def take_from_pile(tx: Recorder, deck: str, side: Drawing, to: str) -> list[str]:
    """The top card of those that a side draws from. When they run out, only their own discards come back."""
    reshuffles = side.stock.reshuffle != "never"
    if side.cards.issuperset(side.stock.cards):
        return tx.draw(deck, 1, to, reshuffle=reshuffles)
    if side.cards.isdisjoint(tx.state.decks[deck].pile(STOCK)) and reshuffles:
        tx.move(deck, [card for card in tx.state.decks[deck].spent if card in side.cards], STOCK, source=DISCARDS)
        tx.shuffle(deck, ())
    return tx.deal(deck, [card for card in tx.state.decks[deck].pile(STOCK) if card in side.cards][:1], to)


def roll_dice(rules: Rules, tx: Recorder, used: Move | None = None) -> None:
    play = Play.of(tx.state)
    due = [name for name, move in rules.moves.items() if move.dice and (move is used or name not in play.dice)]
    tx.keep(replace(play, dice=play.dice | {name: tx.rng.getrandbits(48) for name in due}))


def _count_hand(tx: Recorder, hand: Held, deck: Deck, holder: str, filled_to: int) -> None:
    """A dealt hand's counter is put right between draws. A real one is taken to be filled as the rules say."""
    key, counters = f"{hand.counter}:{holder}", tx.state.counters
    count = len(deck.pile(hands.hand_pile(holder))) if deck.virtual else max(counters.get(key) or 0, filled_to)
    has_played = any(holder in Task.of(tx.state, giver).played.values() for giver in tx.state.tasks)
    if count != counters.get(key) and not (has_played or deck.pile(hands.drawn_pile(holder))):
        tx.emit(CountersSet({key: count}))


def fill_hands(rules: Rules, tx: Recorder, when: str = "after each draw") -> None:
    """Those that are filled `when`. "at first" fills those that were never dealt, and "by hand" all."""
    for holder in (*tx.state.characters, GM):
        for hand in hands_of(rules, holder):
            deck, seat, size = deck_under(rules, hand, holder), None if holder == GM else holder, 0
            is_new = hands.hand_pile(holder) not in tx.state.decks[deck].piles
            is_new &= tx.state.decks[deck].virtual or f"{hand.counter}:{holder}" not in tx.state.counters
            if hand.size and (when in (hand.refill, "by hand") or (when == "at first" and is_new)):
                counters = seats.own_counters(rules, tx.state, None) | seats.own_counters(rules, tx.state, seat)
                size = added_up(hand.size, numbers_in(seats.sheet_of(rules, tx.state, seat)) | counters)
                size = min(size, hand.limit or MAX_DRAW)
                hands.fill(tx, deck, holder, size, reshuffle=rules.stocks[hand.stock].reshuffle != "never")
            if hand.counter in rules.counters:
                _count_hand(tx, hand, tx.state.decks[deck], holder, size)


def put_back_drawn(tx: Recorder) -> None:
    """Cards that were played from a hand go back to it."""
    for key, deck in tx.state.decks.items():
        for side, pile in DRAWN.items():
            tx.move(key, deck.pile(pile), _played_from(tx.state, side), source=pile)


def _played_from(state: State, side: str) -> str:
    for task in (Task.of(state, giver) for giver in state.tasks):
        if holder := task.played.get(side):
            if holder.startswith(table_pile("")):
                return holder
            return hands.hand_pile(holder) if holder in (GM, *state.characters) else DISCARDS
    return STOCK


def discard_face_down(tx: Recorder, *, all_of_them: bool) -> None:
    """Those of a round that is over, or else of combatants who have left."""
    present = [hands.drawn_pile(each.id) for each in tx.state.turns.combatants if not all_of_them]
    for key, deck in tx.state.decks.items():
        for pile in (pile for pile in deck.piles if pile.startswith(hands.drawn_pile("")) and pile not in present):
            tx.move_pile(key, pile)


def seat_characters(tx: Recorder, keys: list[str]) -> None:
    """Characters are dealt to in their own order, and before the GM's combatants."""
    characters = list(tx.state.characters)
    turns.add(tx, [Combatant(key, tx.state.characters[key].name, key) for key in keys])
    order = sorted(tx.state.turns.combatants, key=lambda each: [*characters, GM].index(each.seat))
    tx.set_turns(replace(tx.state.turns, combatants=tuple(order)))


def _fitted(option: Option, value: int | str) -> int | str:
    """An edited file may have narrowed a stat, or made a suit of it."""
    if type(value) is not type(option.default) or (option.choices and value not in dict(option.choices)):
        return option.default
    return value if isinstance(value, str | bool) else min(max(value, option.low), option.high)


def _fit_decks(rules: Rules, tx: Recorder) -> None:
    """A deck that goes by its owner's suits begins anew when those change."""
    for key, deck in tx.state.decks.items():
        stock, owner = stock_of(rules, key), tx.state.characters.get(key.rpartition(":")[2])
        own = own_cards(rules, stock, owner.sheet if owner else {})
        aside = [card for card in stock.cards if card not in own]
        if sorted(aside) != sorted(deck.pile(ASIDE)):
            tx.make_deck(key, deck.virtual)
            tx.move(key, aside, ASIDE, source=STOCK)


def arrange(rules: Rules, tx: Recorder) -> None:
    tx.set_turns(replace(tx.state.turns, round=tx.state.turns.round or 1))
    for key in (key for key in (*tx.game.shared_decks, *own_decks(rules, tx.state)) if key not in tx.state.decks):
        tx.make_deck(key, next(iter(tx.state.decks.values())).virtual)
    for character in tx.state.characters.values():
        sheet = seats.sheet_of(rules, tx.state, character.id)
        fitted = {option.key: _fitted(option, sheet[option.key]) for option in rules.sheet}
        if fitted != character.sheet:
            tx.emit(CharacterSaved(replace(character, sheet=fitted)))
    if (task := Task.of(tx.state)).waiting and not set(task.waiting) <= tx.state.characters.keys():
        group.set_members(tx, [key for key in task.group if key in tx.state.characters])
    _fit_decks(rules, tx)
    fill_hands(rules, tx, "at first")
    roll_dice(rules, tx)


def shuffle_if_due(rules: Rules, tx: Recorder) -> None:
    """A real deck's books follow the rules unasked, and the TV says to shuffle."""
    by_rows = any(row.reshuffle for move in rules.moves.values() for row in move.rows)
    for key, deck in tx.state.decks.items():
        stock = stock_of(rules, key)
        if not deck.virtual and (by_rows or stock.shuffle_after):
            tx.emit(Shuffled(key, SPENT_PILES, (), if_due=True))
        elif deck.shuffle_due:
            tx.shuffle(key)
        name, cause = f"the {stock.name}", stock.reshuffle.removeprefix("after ")
        if deck.shuffle_due and cause != "each draw" and not stock.shuffle_after.isdisjoint(deck.spent):
            shuffle = f"{name} is shuffled" if deck.virtual else f"shuffle {name}"
            tx.note("event", f"{cause.capitalize()} was drawn, so {shuffle}.")
        elif deck.shuffle_due and cause != "each draw":
            tx.note("event", f"Shuffled: {name}." if deck.virtual else f"Shuffle the discards into {name}.")


def end_round(rules: Rules, tx: Recorder) -> None:
    if len(tx.state.turns.held) == len(tx.state.turns.combatants):  # Nobody would be left to deal to.
        tx.set_turns(replace(tx.state.turns, held=()))
    discard_face_down(tx, all_of_them=True)
    tx.emit(RoundEnded())
    shuffle_if_due(rules, tx)
    fill_hands(rules, tx, "each round")


def deal_for_rows(rules: Rules, tx: Recorder, result: Result, done: Result | None = None) -> None:
    """The dealt cards that its rows move, beyond those that were moved for it as it was `done` before."""
    inputs = cast(Inputs, result.inputs)
    for name, count in result.outcome.get("deals", {}).items():
        hand, count = rules.held.get(name), count - (done.outcome.get("deals", {}).get(name, 0) if done else 0)
        holder = GM if hand and hand.whose == GM else result.character
        deck = deck_under(rules, hand, holder) if hand else inputs["decks"][PLAYER]
        if deck in tx.state.decks and tx.state.decks[deck].virtual and (holder or not hand):
            reshuffle = stock_of(rules, deck).reshuffle != "never"
            tx.draw(deck, count, hands.hand_pile(holder) if hand and holder else DISCARDS, reshuffle=reshuffle)
    for name in (name for name in result.outcome.get("shuffles", ()) if name in rules.held):
        for key in (key for key, deck in tx.state.decks.items() if deck.virtual):
            tx.move_pile(key, table_pile(name))


def _go_on(rules: Rules, tx: Recorder, result: Result, before: State) -> bool:
    """Keeps the task where it takes more results: a round, cards that come one by one, or a group. True if it does."""
    inputs, scorer = cast(Inputs, result.inputs), Scorer.of(rules, cast(Inputs, result.inputs))
    move, draws = scorer.move, scorer.numbers.own.draw
    turned = inputs["round"] - any(map(scorer.brings_another, result.outcome["cards"]))
    in_round, more_to_turn = bool(move.is_round and inputs["seat"]), bool(move.one_by_one and draws and turned < draws)
    for giver in result.takes:
        task = replace(
            task_of(rules, before, giver, inputs["seat"]), begun=False, enough=False, gm_enough=False, played={}
        )
        lasting = {slot: value for slot, value in inputs["given"].items() if slot in (*move.slots, "foe", "suit")}
        if in_round and seats.waiting(rules, tx.state) and not move.improves:
            tx.put(replace(task, owner=None, given={k: v for k, v in task.given.items() if k in lasting}), giver)
        elif more_to_turn and not task.waiting:
            tx.put(replace(task, move=move.name, given=lasting, turned=turned, owner=inputs["seat"]), giver)
        elif (rest := Task.of(tx.state, giver)).waiting:
            # What the GM gave stays for the next member, but for a number that was the drawer's own.
            shared = {k: v for k, v in rest.given.items() if k.startswith(("gm_", "against")) or isinstance(v, str)}
            tx.put(replace(rest, given=shared, enough=False, gm_enough=False, played={}), giver)
            more_to_turn = True
    return in_round or more_to_turn


def finish(rules: Rules, tx: Recorder, result: Result, before: State) -> None:
    inputs = cast(Inputs, result.inputs)
    if inputs["move"] not in rules.moves:
        return
    for side in (side for side in own_sides(inputs) if side in inputs["virtual"] and result.takes):
        for (deck, pile), cards in destinations(rules, inputs, side).items():
            tx.move(deck, list(map(upright, cards)) if pile == STOCK else cards, pile, source=DRAWN[side])
    deal_for_rows(rules, tx, result)
    if tx.state.ending != before.ending and not result.outcome["ending"]:
        tx.note("event", f"The end. {tx.state.ending}")
    move = move_in(rules, inputs)
    if not _go_on(rules, tx, result, before) and move.who != WINNER:
        shuffle_if_due(rules, tx)
    roll_dice(rules, tx, rules.moves[move.name])
    if move.own.from_hand or not (move.is_round and inputs["seat"]):
        fill_hands(rules, tx)
