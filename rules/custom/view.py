"""The task of a file's game as the pages show it."""

from collections.abc import Iterator
from dataclasses import replace

from rules import foes, group, turns
from rules.custom import seats
from rules.custom.actions import all_actions, counters
from rules.custom.amounts import not_known
from rules.custom.dealing import face_down, waits_for_the_gm
from rules.custom.draw import Draw, draw_in_hand, is_drawn_by, is_unnamed_joker, takes_card
from rules.custom.piles import deck_under, hands_of, lying_in, stock_of, table_pile
from rules.custom.places import move_at
from rules.custom.results import goes_into_a_hand
from rules.custom.ruled import Ruled
from rules.custom.shown import count_of
from rules.custom.spec import Rules
from rules.custom.task import Task
from rules.hands import seat_view
from rules.packs import upright
from rules.state import GM, PLAYER, State
from rules.table import Table
from rules.views import Guarded, Member, Seat, Secret, Side, Tally, TaskView, Turn, gm_only

_LARGEST_CLOCK = 12


def _prompt(rules: Rules, state: State, draw: Draw) -> str:
    move, task, scorer, count = draw.move, draw.task, draw.scorer, draw.scorer.wanted()
    if move.is_round and state.placings and not (seats.waiting(rules, state) or move.improves):
        first = f"{turns.ranked(state)[0].name} {move.highest or 'goes first'}"
        return f"{acting.name} acts" if (acting := turns.acting(state)) else first
    if move.one_by_one and (scorer.numbers.own.draw or 1) > 1:
        return f"Turn card {task.turned + 1} of {scorer.numbers.own.draw}"
    has_drawn = PLAYER in task.played or (draw.cards[PLAYER] and (task.enough or scorer.taken(draw.cards[PLAYER])))
    if GM in draw.cards and (has_drawn or waits_for_the_gm(draw)):
        return "The GM plays" if draw.hand(GM) else "The GM draws"
    verb = "play" if draw.hand(PLAYER) else "draw"
    if move.own.manner == "may stop" or move.own.until:
        cards = f"up to {count_of(count)}" if count else "one card at a time"
    else:
        cards = count_of(count) if count else "your cards" if not_known(rules, move, draw.inputs) else "any cards"
    cards += " face down" * (move.own.manner == "face down")
    is_gms_turn_too = GM in draw.cards and not draw.cards[GM] and scorer.numbers.gm.draw
    gm = f", and the GM {count_of(scorer.numbers.gm.draw or 0)}" if is_gms_turn_too else ""
    return f"{draw.name} {verb}s {cards}{gm}" if draw.name else f"{verb.capitalize()} {cards}{gm}"


def _headline(draw: Draw) -> Guarded[str]:
    """A target may come from the sheet of one of the GM's combatants."""
    name, against = draw.move.name, draw.scorer.numbers.against
    if foe := draw.inputs.get("foe"):
        return f"{name} against {foe}"
    return name if against is None else gm_only(f"{name} against {against}", name, when="by_gm" in draw.inputs)


def _order(rules: Rules, state: State, draw: Draw) -> Iterator[Turn]:
    """Those who have their cards, ranked, and then those who wait."""
    ready = face_down(state)
    for turn in turns.in_order(state):
        draws = draw.move.is_round and turn.id == draw.inputs["seat"] and turn.id not in ready
        if turn.id not in state.placings:
            cards = draw.cards[PLAYER] if draws else [] if draw.move.is_round else None
            turn = replace(turn, value="ready" * (turn.id in ready), current=draws, cards=cards)
        yield replace(turn, out=seats.is_out(rules, state, turn.id))


def _warnings(rules: Rules, state: State, table: Table, draw: Draw) -> Iterator[str]:
    for face in table.faces:
        move, card = move_at(rules, face) or draw.move, face.card or ""
        if not takes_card(rules, move, face):
            in_deck = upright(card) in rules.faces or is_unnamed_joker(rules, card)
            where = f"drawn for {move.name}" if in_deck else "in this game's deck"
            yield f"{rules.cards.name(card)} is not {where}, and is not counted."
        elif draw.move.for_foes and not (foes.present(state) or is_drawn_by(rules, draw.move.own, face.card)):
            yield f"{rules.cards.name(card)} waits for one of the GM's combatants. Add one."
    for pile in (pile for pile in rules.held.values() if pile.whose == "table"):
        drawn = [*lying_in(rules, state, pile), *(state.open.inputs["drawn"][PLAYER] if state.open else ())]
        for card in (
            face.card for face in table.lying_in(table_pile(pile.name)) if face.card and face.card not in drawn
        ):
            yield f"{rules.cards.name(card)} lies in {pile.name}, but was not drawn. Lay it with the others first."
    if table.faces and PLAYER in draw.inputs["virtual"] and not draw.used:
        yield "The deck is virtual, so real cards are not counted."
    due = (stock_of(rules, key).name for key, deck in state.decks.items() if deck.shuffle_due and not deck.virtual)
    if draw.move.is_round and state.placings and not seats.waiting(rules, state) and (names := dict.fromkeys(due)):
        yield f"Shuffle the {' and the '.join(names)} after this round."


def _seats(rules: Rules, state: State, *, is_open: bool) -> Iterator[Seat]:
    for holder, name in (*((key, each.name) for key, each in state.characters.items()), (GM, "GM")):
        for hand in (hands := hands_of(rules, holder)):
            label = f"{name}: {hand.name}" if len(hands) > 1 else name
            yield seat_view(state, deck_under(rules, hand, holder), holder, label, is_open=is_open and holder != GM)
    for pile in (pile for pile in rules.held.values() if pile.whose == "table"):
        yield Seat(table_pile(pile.name), pile.name, len(cards := lying_in(rules, state, pile)), cards)


def _tallies(rules: Rules, state: State) -> Iterator[Tally]:
    for name, label, seat, value in counters(rules, state, of_foes=False):
        counter = seats.counter_of(rules, state, name, seat)
        most = min(counter.high, counter.ends_at if counter.rises and counter.ends_at else counter.high)
        is_clock = counter.low == 0 and 1 < most <= _LARGEST_CLOCK and counter.whose != "named"
        if value is not None:
            yield Tally(
                label, value, most if is_clock and value <= most else None, state.characters[seat].name if seat else ""
            )


def view(game: Ruled, state: State, table: Table) -> TaskView:
    rules, is_open = game.rules, game.settings(state).get("hands") == "open"
    draw = draw_in_hand(rules, state, table)
    move, task, ending = draw.move, draw.task, state.ending
    in_rounds = move.is_round and bool(state.turns.combatants)
    is_dealt = in_rounds and not seats.waiting(rules, state) and not move.improves
    labels = {PLAYER: (draw.name or "Player") * (GM in draw.cards), GM: "GM"}
    prompt = _prompt(rules, state, draw)
    goes_on = (move.one_by_one and (draw.scorer.numbers.own.draw or 1) > 1) or move.who == "in turn"
    is_due = task.begun and not Task.of(state, draw.giver).begun
    seat = state.turns.current if is_dealt else draw.inputs["seat"]

    def side(name: str, cards: list[str | None]) -> Guarded[Side]:
        shown = Side(name, labels[name], cards, backs=table.backs.get(name, 0) * (name == GM))
        hidden, holder = Side(name, labels[name], [], backs=len(cards)), draw.holder(name)
        if name in draw.inputs["virtual"] and move.sides[name].manner == "face down" and "group" not in draw.inputs:
            return Secret(shown, hidden, holder=holder or GM)
        is_secret = name == PLAYER and not is_open and goes_into_a_hand(rules, move) and holder
        return Secret(shown, hidden, gm=True, phone=holder or "") if is_secret else shown

    def waiter(key: str, name: str) -> Member:
        return Member(key, name, "To play", current=key == draw.inputs["seat"])

    has_cards = any(cards for name, cards in draw.cards.items() if name != GM or "group" not in draw.inputs)
    has_an_order = in_rounds or state.placings or (rules.has_foes and foes.present(state))
    return TaskView(
        active=in_rounds or (task.begun and not is_due) or bool(task.stakes or task.played) or has_cards,
        character=seat if seat in state.characters else None,
        title=f"Round {state.turns.round}" if in_rounds else draw.name,
        headline="" if in_rounds else "The end" if ending else _headline(draw),
        prompt=ending or prompt,
        stakes=task.stakes,
        next=prompt if (goes_on or is_due or task.waiting) and not ending and not state.open else "",
        sides=[side(name, cards) for name, cards in draw.cards.items()],
        warnings=list(_warnings(rules, state, table, draw)),
        seats=[each for each in _seats(rules, state, is_open=is_open) if each.count],
        order=list(_order(rules, state, draw)) if has_an_order else [],
        round=state.turns.round if state.placings and not in_rounds else 0,
        counters=list(_tallies(rules, state)),
        board=group.board(state, move.name, waiter),
        actions=list(all_actions(game, state, table, draw)),
    )
