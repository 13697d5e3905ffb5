"""What the GM and each phone can do in a file's game."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules import foes, turns
from rules.cards import BLACK_JOKER, RED_JOKER
from rules.custom import seats
from rules.custom.card_names import card_name
from rules.custom.choosing import completing_groups, set_up_groups
from rules.custom.dealing import cheating_hand, face_down, is_anothers_draw, to_play, waits_for_the_gm, why_no_draw
from rules.custom.draw import Draw, draw_in_hand, is_unnamed_joker
from rules.custom.forecast import odds_in_words
from rules.custom.piles import deck_under, hands_of, pile_of, stock_of, too_many
from rules.custom.ruled import Ruled
from rules.custom.set_up import why_not
from rules.custom.spec import Held, Move, Rules
from rules.custom.task import Task
from rules.hands import drawn_pile
from rules.state import GM, PLAYER, Json, State
from rules.table import Table
from rules.views import Action, Field, Group, Secret, ask_gm, command


def _is_under_way(draw: Draw) -> bool:
    return draw.may_go_on and bool(draw.cards[PLAYER])


def _next_draw(rules: Rules, state: State, draw: Draw, seat: str | None) -> tuple[State, Draw]:
    """The draw that dealing would be for. A verdict that is showing is closed first."""
    if not (shown := state.open) or shown.pending:
        return state, draw
    tasks = {giver: task for giver, task in state.tasks.items() if giver not in shown.takes or task.get("group")}
    state = replace(seats.once_closed(rules, state), open=None, tasks=tasks, results=(*state.results, shown))
    return state, draw_in_hand(rules, state, Table(), seat)


def _dealing_a_round(rules: Rules, state: State, move: Move, phone: str | None) -> Iterator[Action]:
    draws = (draw_in_hand(rules, state, Table(), seat, move) for seat in to_play(rules, state) if phone in (None, seat))
    if due := next((draw for draw in draws if draw.inputs["virtual"] and not draw.hand(PLAYER)), None):
        can = not (phone and why_no_draw(rules, state, due))
        yield Action("Draw" if phone else "Deal", command("draw", move=move.name), primary=True, enabled=can, key="d")
    if face_down(state) and not phone:
        yield Action("Turn them over", command("stop"), key="s")


def _drawing(rules: Rules, state: State, draw: Draw, phone: str | None, *, may_stop: bool = True) -> Iterator[Group]:
    move, actions, reason, is_dealt = draw.move, list[Action](), "", PLAYER in draw.inputs["virtual"]
    then, following = _next_draw(rules, state, draw, phone)
    virtual, send = following.inputs["virtual"], command("draw", move=following.move.name)
    if following.move.is_round and state.turns.combatants:
        actions += _dealing_a_round(rules, then, rules.moves[following.move.name], phone) if not state.open else ()
    elif waits_for_the_gm(following) or (virtual and PLAYER not in virtual):
        if not following.hand(GM) and "group" not in following.inputs:
            reason = why_no_draw(rules, then, following)
            actions.append(Action("Draw for the GM", send, primary=True, enabled=not reason, key="d"))
    elif virtual and not following.hand(PLAYER) and not (phone and following.move.who == GM):
        label, reason = "Draw again" if _is_under_way(draw) else "Draw", why_no_draw(rules, then, following)
        actions.append(Action(label, send, primary=True, enabled=not reason, key="d"))
    if _is_under_way(draw):
        actions.append(Action("Stop", command("stop"), key="s"))
    elif may_stop and not (state.open or draw.is_whole or is_dealt) and (draw.used or move.own.from_hand):
        actions.append(Action("Score these cards" if draw.used else "Play no card", command("stop"), key="s"))
    if (text := reason or odds_in_words(rules, state, draw, for_the_gm=not phone)) or actions:
        yield Group(actions=actions, text=text)


def _plays(rules: Rules, state: State, draw: Draw, hand: Held, holder: str, picks: Field) -> Iterator[Action]:
    """For whoever holds this hand, and for either side that they may play."""
    seat, cards = draw.inputs["seat"], len(picks.cards)
    for side in (side for side in draw.inputs["virtual"] if draw.hand(side) == hand and draw.holder(side) == holder):
        is_due = not draw.move.is_round or not state.turns.combatants or seat in to_play(rules, state)
        if side in draw.task.played or draw.cards[side] or not is_due or (side == GM and "group" in draw.inputs):
            continue
        most = draw.scorer.wanted(side == GM)
        if side == GM:
            play, can = command("draw", gm=True, move=draw.move.name), not too_many(rules, state, hand, GM)
        else:
            play = command("draw", character=seat, move=draw.move.name)
            can = not (
                why_no_draw(rules, state, draw) or is_anothers_draw(rules, state, seat) or waits_for_the_gm(draw)
            )
        whose = f" for {draw.name}" * (holder == GM and side == PLAYER and bool(draw.name))
        is_free = not most or draw.move.sides[side].manner == "may stop"
        least = min(1 if is_free else most or 1, cards)
        yield Action(
            f"Play {{picked}}{whose}", play, [replace(picks, most=most)], primary=True, enabled=can, picks=least
        )
        yield from [Action("Play no card", play, enabled=can)] * (is_free and draw.move.own.manner != "face down")


def _hands(rules: Rules, state: State, draw: Draw, draws: Mapping[str, Draw]) -> Iterator[Secret[Group]]:
    latest, cheats = state.latest, cheating_hand(rules, state)
    if latest and cheats and PLAYER not in latest.inputs["virtual"]:
        typed = Field("card", "A card from the hand", required=True)
        yield Secret(Group(actions=[Action("Cheat", command("cheat"), [typed])]), gm=True, phone=latest.character or "")
    on_the_table = dict.fromkeys(s.table for move in rules.moves.values() for s in move.sides.values() if s.table)
    for holder in (*state.characters, GM):
        character, seat = state.characters.get(holder), None if holder == GM else holder
        for hand in (*hands_of(rules, holder), *on_the_table):
            deck = state.decks[deck_under(rules, hand, holder)]
            if not deck.virtual:
                continue
            if holder == GM and draw.move.is_round:
                due = filter(None, (draw.task.owner, *to_play(rules, state)))
                seat = next((each for each in due if each not in state.characters), None)
            own = draws.get(holder) or (draw_in_hand(rules, state, Table(), seat) if seat else draw)
            then, own = _next_draw(rules, state, own, seat)
            picks = Field("cards", "Hand", "cards", cards=deck.lying(pile_of(hand, holder)), most=1)
            actions = (
                [] if seat and seats.is_out(rules, state, seat) else list(_plays(rules, then, own, hand, holder, picks))
            )
            if latest and cheats == (hand, holder) and PLAYER in latest.inputs["virtual"]:
                cheat = command("cheat", character=character and holder)
                actions.append(Action("Cheat", cheat, [replace(picks, name="card")], picks=1))
            if count := too_many(rules, state, hand, holder):
                discard = command("discard", character=character and holder, hand=hand.name)
                actions = [Action("Discard {picked}", discard, [replace(picks, most=count)], primary=True, picks=1)]
            if actions or (picks.cards and hand.whose != "table"):
                current = holder == (draw.character or (latest and latest.character))
                tab, cards = f"{character.name if character else 'GM'}'s {hand.name}", () if actions else picks.cards
                yield Secret(Group(actions=actions, cards=cards, tab=tab, current=current), holder=holder)
    for seat, deck_id in face_down(state).items():
        lying = Group(text="Face down", cards=state.decks[deck_id].lying(drawn_pile(seat)))
        yield from [Secret(lying, phone=seat)] * (seat in state.characters)


def _redraws(rules: Rules, state: State, seat: str) -> list[Action]:
    """The moves that better a card of the round."""
    moves = (move for move in rules.moves.values() if move.improves and not why_not(rules, state, move, seat))
    return [Action(move.name, command("set_up", move=move.name, character=seat)) for move in moves]


def _stepper(label: str, value: int | None, send: Json, owner: str = "") -> Group:
    whose = f"{owner}: {label}" if "called" in send else f"{owner}'s {label}" if owner else label
    steps = [
        Action(sign, send | {"by": by}, title=f"{verb} {whose}")
        for sign, by, verb in (("−", -1, "Lower"), ("+", 1, "Raise"))
    ]
    box = Action("", send, [Field("value", whose, "number", value, required=True)])
    return Group(label, [steps[0], box, steps[1]], place="counters", tab=owner)


def counters(rules: Rules, state: State, *, of_foes: bool) -> Iterator[tuple[str, str, str | None, int | None]]:
    """Each one's name, label, seat and value, with an open result's changes in it."""
    state = seats.once_closed(rules, state)
    for name, counter in rules.counters.items():
        for key, value in seats.named_in_play(state, name).items() if counter.whose == "named" else ():
            yield name, key.partition(":")[2], None, value
    for seat in (None, *(seats.names(state) if of_foes else state.characters)):
        for name, value in seats.own_counters(rules, state, seat).items():
            yield name, name, seat, value


def _counters(rules: Rules, state: State) -> Iterator[Group]:
    names = seats.names(state)
    for name, label, seat, value in counters(rules, state, of_foes=True):
        is_named = rules.counters[name].whose == "named"
        send = command("counter", name=name, character=seat, called=label if is_named else None)
        yield _stepper(label, value, send, name if is_named else names.get(seat or "", ""))
    for name in (name for name, counter in rules.counters.items() if counter.whose == "named"):
        fields = [
            Field("called", name, placeholder=f"{name}: its name", required=True),
            Field("value", "Count", "number", required=True),
        ]
        yield Group(
            actions=[Action("Begin", command("counter", name=name), fields, title=f"Add to {name}")], place="aside"
        )


def _order(game: Ruled, state: State, draw: Draw) -> Iterator[Secret[Group]]:
    rules, chosen, edit, groups = game.rules, Task.of(state).owner, command("combatants"), []
    for each in (each for each in turns.ranked(state) if rules.round or each.seat == GM):
        seat, name, has_card = each.id, each.name, each.id in state.placings
        hold = Action("Hold", edit | {"hold": seat}, pressed=seat in state.turns.held, title=f"{name} holds")
        choose = command("set_up", character="" if seat == chosen else seat)
        next_card = Action(
            "↻" if has_card else "Next", choose, pressed=seat == chosen, title=f"The next card is {name}'s"
        )
        remove = Action("×", edit | {"remove": seat}, title=f"Remove {name}")
        actions = [*_redraws(rules, state, seat), *[hold] * has_card, *[next_card] * draw.move.is_round, remove]
        groups.append(Group(name, actions, place="order", current=seat == state.turns.current))
    if rules.round and (draw.move.is_round or state.placings):
        dealt = bool(state.placings)
        next_turn = Action("Next turn", command("next_turn"), primary=draw.move.is_round, enabled=dealt, key="x")
        groups.append(Group(actions=[next_turn, Action("Next round", command("next_round"), enabled=dealt)]))
    if absent := [state.characters[key].name for key in turns.absent(state) if rules.round]:
        groups.append(Group(actions=[Action(f"Add {name}", edit | {"add": name}) for name in absent], place="aside"))
    yield from (Secret(group, gm=True) for group in groups)
    box = Field("add", "Combatants", placeholder="Combatants: Ogre, Wolves")
    yield from foes.groups(game, state, "Combatants", Action("Add", edit, [box]))


def _questions(rules: Rules, state: State, table: Table) -> Iterator[Secret[Group]]:
    for face in [face for face in table.faces if is_unnamed_joker(rules, face.card)][:1]:
        answers = [Action(card_name(code), command("fix", id=face.id, card=code)) for code in (RED_JOKER, BLACK_JOKER)]
        yield ask_gm("Which joker is this?", *answers)
    for key, deck in state.decks.items():
        if not deck.virtual and not deck.count and deck.spent and (stock := stock_of(rules, key)).reshuffle != "never":
            text = f"By the books, the {stock.name} is empty. Shuffle the discards."
            yield ask_gm(text, Action("Reshuffled", command("reshuffle", deck=key)))


def all_actions(game: Ruled, state: State, table: Table, draw: Draw) -> Iterator[Secret[Group]]:
    rules = game.rules
    yield from _questions(rules, state, table)
    groups = [*completing_groups(rules, state, None), *set_up_groups(rules, state, draw, None)]
    yield from (Secret(group, gm=True) for group in (*groups, *_drawing(rules, state, draw, None)))
    yield from _order(game, state, draw) if rules.round or rules.has_foes else ()
    upkeep = [Action("New game", command("new_game"), confirm="Begin again, with whole decks and fresh counters?")]
    upkeep += [Action("Fill the hands", command("fill_hands"))] * any(
        hand.size and hand.refill != "after each draw" for hand in rules.hands
    )
    yield from (Secret(group, gm=True) for group in (*_counters(rules, state), Group(actions=upkeep, place="aside")))
    draws = {
        seat: draw if draw.character == seat else draw_in_hand(rules, state, Table(), seat) for seat in state.characters
    }
    yield from _hands(rules, state, draw, draws)
    for seat, own in draws.items():
        groups = list(completing_groups(rules, state, seat))
        is_under_way = not state.open and any(draw.cards.values()) and draw.inputs["seat"] not in (None, seat)
        if not is_anothers_draw(rules, state, seat):
            groups += set_up_groups(rules, state, own, seat)
            groups += [Group(actions=redraws)] if (redraws := _redraws(rules, state, seat)) else []
            if not (is_under_way and not own.move.is_round) and not seats.is_out(rules, state, seat):
                groups += _drawing(rules, state, own, seat, may_stop=not is_under_way)
        yield from (Secret(group, phone=seat) for group in groups)
