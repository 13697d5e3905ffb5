"""A draw's result: what it is made from, and what follows from it. All of that is worked out again on replay."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from rules.custom import seats
from rules.custom.amounts import move_in
from rules.custom.outcomes import evaluate
from rules.custom.piles import (
    OUT,
    REAL_HANDS,
    deck_id,
    deck_under,
    hands_of,
    holder_of,
    own_cards,
    stock_of,
    table_pile,
)
from rules.custom.records import Inputs, Outcome
from rules.custom.scoring import Scorer
from rules.custom.spec import ALL, FOE, WINNER, Move, Rules
from rules.decks import DISCARDS, ROUND, STOCK
from rules.events import CountersSet, DeckMarked, Event, Moved, Placed
from rules.hands import hand_pile
from rules.options import defaults
from rules.packs import upright
from rules.state import GM, PLAYER, DeckDebit, Placing, Result, State

_OF_THE_SEAT = ("by_gm", "nameless", "foe", "foe_is_gms", "present")


def seated(rules: Rules, state: State, inputs: Inputs, seat: str | None) -> Inputs:
    """With all that depends on who draws, and on whom against."""
    move, names, given = rules.moves[inputs["move"]], seats.names(state), inputs["given"]
    by_gm = bool(seat) and seat not in state.characters
    nameless = not seat and bool(state.characters) and move.who != GM and not move.is_round
    move = move.for_foes or move if by_gm else move
    foe = str(given["foe"]) if given.get("foe") in names and given["foe"] != seat else None
    sheet = seats.sheet_of_anyone(rules, state) if nameless else seats.sheet_of(rules, state, seat)
    for key, value in seats.sheet_of(rules, state, foe).items() if foe else ():
        sheet |= {FOE + key: value} if FOE + key in move.reads or key in rules.limiting else {}
    for other in state.characters if any(name.startswith(ALL) for name in move.changes) else ():
        sheet |= {
            f"{key}:{other}": n for key, n in seats.sheet_of(rules, state, other).items() if key in rules.limiting
        }
    is_the_gms = not (seat or nameless) and (move.who == GM or move.own.stock.whose == "each")
    holder = GM if is_the_gms else holder_of(state, seat)
    decks = {side: deck_id(rules, drawing.stock, GM if side == GM else holder) for side, drawing in move.sides.items()}
    if move.cheat and (hands := hands_of(rules, holder)) and hands[0].stock != move.own.stock.name:
        decks["hand"] = deck_under(rules, hands[0], holder)
    of_the_foe = (names[foe], foe not in state.characters, None) if foe else (None, None, [*names] * move.has_foe)
    flags = zip(_OF_THE_SEAT, (by_gm, nameless, *of_the_foe), strict=True)
    found: dict[str, Any] = {key: value for key, value in inputs.items() if key not in _OF_THE_SEAT}
    found |= {"seat": seat, "sheet": sheet, "decks": decks, **{key: value for key, value in flags if value}}
    found |= {"given": {slot: value for slot, value in given.items() if foe or slot != "foe"}}
    return cast(Inputs, found | {"counters": seats.counters_for(rules, state, move, seat, foe)})


def with_earlier_cards(rules: Rules, state: State, inputs: Inputs) -> Inputs:
    """Those that it takes from the results before it: of its group, or of the positions that led to it."""
    if "group" not in inputs and "follows" not in inputs:
        return inputs
    recent, inputs = {result.id: result for result in state.results}, inputs.copy()
    if group := [recent[key] for key in inputs.get("group", ()) if key in recent]:
        scorer, shown = Scorer.of(rules, inputs), [each for each in group if each.outcome["cards"]]
        inputs["drawn"] = inputs["drawn"] | {GM: group[0].inputs["drawn"].get(GM, [])}
        inputs["rivals"] = [[each.name, max(each.outcome["cards"], key=scorer.strength)] for each in shown]
    if led := recent.get(inputs.get("follows", "")):
        inputs["earlier"] = [*led.inputs.get("earlier", ()), [led.inputs["move"], *led.outcome["cards"]]][-9:]
    return inputs


def own_sides(inputs: Inputs) -> dict[str, list[str]]:
    """The cards that were drawn for this result. Later members of a group only face the GM's."""
    return {side: cards for side, cards in inputs["drawn"].items() if side != GM or "group" not in inputs}


def destinations(rules: Rules, inputs: Inputs, side: str) -> dict[tuple[str, str], list[str]]:
    """The deck and the pile that each of a side's cards goes to."""
    move, seat, cards = move_in(rules, inputs), inputs["seat"], inputs["drawn"][side]
    holder = GM if side == GM or inputs.get("by_gm") else seat
    spent, is_real = ROUND if move.is_round and seat else DISCARDS, side not in inputs["virtual"]
    drawn = Scorer.of(rules, inputs).taken(cards) if side == PLAYER and "hand" in inputs["decks"] else None
    piles: dict[tuple[str, str], list[str]] = {}
    for place, card in enumerate(cards):
        name = move.sides[side].goes_to(card)
        if not (held := rules.held.get(name)):
            pile = {"under": STOCK, "out": OUT}.get(name, spent)
        elif held.whose == "table":
            pile = table_pile(name)
        elif (held.whose == GM) != (holder == GM):
            pile = spent
        else:
            pile = REAL_HANDS if is_real else hand_pile(holder) if holder else spent
        is_cheat = drawn is not None and place >= drawn
        piles.setdefault((inputs["decks"]["hand"], DISCARDS) if is_cheat else (inputs["decks"][side], pile), []).append(
            card
        )
    return piles


def _would_be(rules: Rules, move: Move, inputs: Inputs, outcome: Outcome) -> list[list[str]]:
    """Where just the target or just the suit is missing, what each of the usual ones would give."""
    if outcome.get("lacks") == ["suit"]:
        slot, choices = "suit", [(rules.cards.suit_name(suit), cast(int | str, suit)) for suit in rules.suits]
    elif outcome.get("lacks") == ["against"] and "against" in move.slots:
        slot, choices = "against", list(move.slots["against"][1].choices)
    else:
        return []
    tried = ((label, evaluate(rules, {**inputs, "given": inputs["given"] | {slot: value}})) for label, value in choices)
    return [[label, each["label"] or str(each["total"]), each["tone"]] for label, each in tried]


def make_result(rules: Rules, name: str, inputs: Inputs, pending: bool = False) -> Result:
    move, outcome, debits = move_in(rules, inputs), evaluate(rules, inputs, name), []
    for side in (side for side in own_sides(inputs) if side not in inputs["virtual"] and not move.sides[side].table):
        sheet = {} if side == GM or inputs.get("by_gm") else inputs["sheet"]
        for (deck, pile), cards in destinations(rules, inputs, side).items():
            # A real personal deck may hold other cards than the one that Upcard would deal.
            own = tuple(card for card in cards if upright(card) in own_cards(rules, stock_of(rules, deck), sheet))
            debits += [DeckDebit(deck, own, pile, kept_back=pile == STOCK)] if deck and own else []
    if move.is_round and inputs["seat"]:
        outcome["part"] = f"round {inputs['round']}"
    elif move.one_by_one and (count := Scorer.of(rules, inputs).numbers.own.draw):
        outcome["part"] = f"card {inputs['round']} of {count}"
    if would := _would_be(rules, move, inputs, outcome):
        outcome["would"] = would
    character = None if inputs.get("by_gm") else inputs["seat"]
    return Result("draw", character, name, inputs, outcome, {}, tuple(debits), pending)


def goes_into_a_hand(rules: Rules, move: Move) -> bool:
    return any(name in rules.held and rules.held[name].whose != "table" for _, name in move.own.to)


def settle(rules: Rules, state: State, result: Result) -> Result:
    if not (move := rules.moves.get(result.inputs["move"])):
        return result
    inputs = cast(Inputs, result.inputs)
    if move.who == WINNER and (winner := seats.winner(state)) and winner != inputs["seat"]:
        new = make_result(rules, seats.names(state)[winner], seated(rules, state, inputs, winner))
        return replace(result, character=new.character, name=new.name, inputs=new.inputs, outcome=new.outcome)
    if goes_into_a_hand(rules, move) and inputs["seat"] and not move.is_round and "concealed" not in inputs:
        result = replace(result, inputs=(inputs := {**inputs, "concealed": state.settings.get("hands") != "open"}))
    foe = str(inputs["given"]["foe"]) if "foe" in inputs else None
    seat = inputs["seat"] if result.character or inputs.get("by_gm") else None
    now = with_earlier_cards(rules, state, {**inputs, "counters": seats.counters_for(rules, state, move, seat, foe)})
    if now == inputs:
        return result
    now["sheet"] = now["sheet"] if now.get("nameless") else defaults(rules.sheet) | now["sheet"]
    return replace(result, inputs=now, outcome=make_result(rules, result.name, now).outcome)


def _shuffles(rules: Rules, state: State, move: Move, inputs: Inputs, outcome: Outcome) -> Iterator[Event]:
    for side, cards in own_sides(inputs).items():
        drawing = move.sides.get(side, move.own)
        is_spent = all(pile == DISCARDS for among, pile in drawing.to if among == rules.cards.every)
        if (is_spent and not drawing.stock.shuffle_after.isdisjoint(cards)) or (
            side == PLAYER and outcome["reshuffle"]
        ):
            yield DeckMarked(inputs["decks"][side], shuffle_due=True)
    drawn = {upright(card) for cards in own_sides(inputs).values() for card in cards}
    for key, stock in ((key, stock_of(rules, key)) for key in state.decks if len(rules.stocks) > 1):
        if not stock.reshuffle.endswith("each draw") and not stock.shuffle_after.isdisjoint(drawn - stock.faces):
            yield DeckMarked(key, shuffle_due=True)  # It follows a card of another deck.
    for name in outcome.get("shuffles", ()):
        held = rules.held.get(name)
        for key, deck in state.decks.items():
            if stock_of(rules, key).name == (held.stock if held else name):
                yield DeckMarked(key, shuffle_due=True)
                if held and not deck.virtual:  # A dealt card has yet to get there, so `finish` moves those.
                    yield Moved(key, deck.pile(table_pile(name)), DISCARDS, table_pile(name))


def consequences(rules: Rules, state: State, result: Result) -> Iterator[Event]:
    inputs, outcome = cast(Inputs, result.inputs), cast(Outcome, result.outcome)
    key, seat, ending = inputs["decks"][PLAYER], inputs["seat"], outcome["ending"]
    deck, burnt = state.decks.get(key), outcome.get("deals", {}).get("discards", 0)
    if deck and burnt and not deck.virtual:
        yield DeckMarked(key, count=max(deck.count - burnt, 0))
    if deck and not (ending or state.ending or deck.count > burnt * (not deck.virtual) or outcome["reshuffle"]):
        ending = stock_of(rules, key).ending
    foe = inputs["given"].get("foe")
    changes = {seats.key_in_state(rules, name, seat, foe): after for name, (_, after) in outcome["changes"].items()}
    if changes or ending:
        yield CountersSet(changes, ending or None)
    if inputs["move"] not in rules.moves:
        return
    move = move_in(rules, inputs)
    for side, drawing in move.sides.items():
        # Such cards have been seen before, so they are not charged to the deck as if they had been drawn.
        if drawing.table and side in own_sides(inputs) and side not in inputs["virtual"]:
            for (key, pile), cards in destinations(rules, inputs, side).items():
                yield from [Moved(key, tuple(cards), pile, table_pile(drawing.table.name))] * (key in state.decks)
    yield from _shuffles(rules, state, move, inputs, outcome)
    if move.is_round and seat and inputs["round"] >= state.turns.round:
        placing = Placing(tuple(outcome["rank"]), outcome["label"] or outcome["hand"] or "", tuple(outcome["cards"]))
        if not (move.improves and seat in state.placings and state.placings[seat].rank > placing.rank):
            yield Placed(seat, placing)
