"""The roll in hand, the hands and the order of turns, as the pages show them."""

from dataclasses import replace
from itertools import takewhile

from rules import group, turns
from rules.d20 import fight_actions
from rules.d20.actions import actions, is_open_hand, seat_names
from rules.d20.play import HAND_SIZE, Play, SetUp, deck_of, hand_of, roll_for, roll_of, roller, seat_name, set_up_of
from rules.d20.results import against, all_cards, describe, sentence
from rules.d20.rolls import counts, half_roll
from rules.d20.scoring import cards_allowed
from rules.hands import seat_view
from rules.state import GM, PLAYER, Json, State
from rules.table import Table
from rules.text import joined
from rules.views import Board, Guarded, Member, Seat, Secret, Side, TaskView, gm_only

_PROMPTS = {
    "normal": "Play a card",
    "advantage_draw": "Draw a card, then play it or one from the hand",
    "advantage_add": "Play two cards, to be added",
    "disadvantage_lose": "Lose a random card, then play another",
    "disadvantage_random": "Play a card picked at random",
    "disadvantage_lower": "Play two cards, of which the lower counts",
}


def _seat(state: State, seat: str, name: str, settings: Json) -> Seat:
    is_open, veiled, cards = is_open_hand(seat, settings), Play.of(state).veiled, hand_of(state, seat)
    shown = seat_view(state, deck_of(seat), seat, name, is_open=is_open)
    # Backs would tell who is a card short. So after one player's secret roll, each shows a hand as it is refilled.
    are_alike = seat != GM and not is_open and bool(veiled.keys() - {GM})
    if not (seat in veiled or are_alike) or shown.count is None:
        return shown
    count = Secret(len(cards), HAND_SIZE if are_alike else None, holder=seat, gm=True)
    return replace(shown, count=count, hand=Secret(cards, holder=seat, gm=is_open))


def _board(state: State, task: SetUp, settings: Json) -> Guarded[Board] | None:
    def waiter(key: str, name: str) -> Member:
        return Member(key, name, "To roll", current=key == roller(state) and not state.decks[deck_of(key)].virtual)

    rolls = [roll_of(result) for result in group.results_of(state).values()]
    rolls += [roll_for(state, key, settings, named=True) for key in task.waiting]
    if not rolls:
        return None
    kind = "Saving throw" if rolls[-1]["kind"] == "save" else f"Group {rolls[-1]['kind']}"
    title = gm_only(joined(" ", kind, against(rolls[-1])), kind, when=any(roll["hidden"] for roll in rolls))
    board = group.board(state, title, waiter)
    return board and gm_only(board, when=any(roll["secret"] for roll in rolls))


def view(state: State, table: Table, settings: Json) -> TaskView:
    play, task, seat = Play.of(state), set_up_of(state), roller(state)
    roll, secret = roll_for(state, seat, settings, named=False), task.secret
    # Hiding alone sets nothing up, and nor does a group that is over.
    is_set = replace(SetUp.of(state), hidden=False, secret=False, group=task.waiting, done={}) != SetUp()
    is_set |= seat != GM and seat in state.tasks
    unplaced = turns.unplaced(state)
    tapped = [each for each in unplaced if each.seat == task.owner and task.foe in (None, each.id)]
    waiting = next(iter(tapped or unplaced), None)
    waiting = None if state.turns.round and (is_set and not task.owner) else waiting
    cards = [face.card for face in table.faces if counts(state, face)]
    since = list(takewhile(lambda result: result.id != play.set_after, reversed(state.results)))
    half = half_roll(state, table, settings)

    def takes_stage(knows_secrets: bool) -> bool:
        """A result that came after the set-up, or beside half a roll, is shown until they next change."""
        sees_set_up = knows_secrets or not secret
        later = any(knows_secrets or not result.inputs["secret"] for result in since)
        in_hand = turns.acting(state) or waiting or (sees_set_up and (is_set or half))
        return bool(
            (waiting and not state.turns.round) or (sees_set_up and cards and not half) or (in_hand and not later)
        )

    headline, prompt = sentence(describe(roll)) if is_set or task.target is not None else "", _PROMPTS[roll["mode"]]
    if half:
        prompt = "Play the second card"
    elif state.turns.combatants and not (state.turns.round or is_set):
        prompt = "The first turn is next"
    elif seat == GM and roll["mode"] == "normal":
        prompt = "The DM plays a card"
    warnings = table.joker_warnings
    if any(state.decks[deck_of(side)].virtual and table.side(side) for side in (GM, PLAYER)):
        warnings.append("That deck is virtual, so real cards on its side are not counted.")
    full = joined(" ", headline, against(roll))
    has_room = (
        state.open
        and state.open.kind == "roll"
        and len(all_cards(state.open)) < cards_allowed(state.open.inputs["mode"])
    )
    return TaskView(
        active=gm_only(takes_stage(True), takes_stage(False)),
        character=gm_only(seat, when=secret),
        board=_board(state, task, settings),
        title=gm_only(seat_name(state, seat), "", when=secret),
        headline="Initiative" if waiting else gm_only(full, "" if secret else headline if roll["hidden"] else full),
        stakes=gm_only(task.stakes, "", when=secret),
        prompt=f"{waiting.name} draws a card" if waiting else gm_only(prompt, _PROMPTS["normal"], when=secret),
        next="A second card is still part of this roll" if has_room and not secret else "",
        sides=[gm_only(Side(PLAYER, "", cards), Side(PLAYER, "", []), when=secret)],
        warnings=warnings,
        seats=[_seat(state, key, name, settings) for key, name in seat_names(state).items()],
        order=list(fight_actions.in_order(state, settings)),
        counters=list(fight_actions.tallies(state)),
        round=state.turns.round,
        actions=list(actions(state, settings, result_on_stage=bool(state.open) or not takes_stage(True))),
    )
