"""The roll in hand, the hands and the order of turns, as the pages show them."""

from dataclasses import dataclass
from itertools import takewhile
from typing import cast

from rules import group
from rules.d20.actions import actions, is_open_hand, seat_names
from rules.d20.play import Play, Roll, deck_of, hand_of, seat_name
from rules.d20.results import against, describe, sentence
from rules.d20.rolls import counts, half_roll
from rules.state import GM, PLAYER, Json, State
from rules.table import Table
from rules.text import joined
from rules.views import Board, Guarded, Member, Place, Seat, Secret, Side, TaskView, gm_only

_PROMPTS = {
    "normal": "Play a card",
    "advantage_draw": "Draw a card, then play it or one from the hand",
    "advantage_add": "Play two cards, to be added",
    "disadvantage_lose": "Lose a random card, then play another",
    "disadvantage_random": "Play a card picked at random",
    "disadvantage_lower": "Play two cards, of which the lower counts",
}


@dataclass(frozen=True, kw_only=True)
class D20View(TaskView):
    set_up: Guarded[Json]


def _seat(state: State, seat: str, name: str, settings: Json) -> Seat:
    hand = hand_of(state, seat)
    if not hand and not state.decks[deck_of(seat)].virtual:
        return Seat(seat, name, None, None)
    return Seat(seat, name, len(hand), hand if is_open_hand(seat, settings) else Secret(hand, holder=seat))


def _board(state: State, play: Play, settings: Json) -> Guarded[Board] | None:
    def waiter(key: str, name: str) -> Member:
        return Member(key, name, "To roll", current=key == play.roller and not state.decks[deck_of(key)].virtual)

    rolls = [cast(Roll, result.inputs) for result in group.results_of(state).values()]
    rolls += [play.roll(key, settings) for key in play.waiting]
    if not rolls:
        return None
    kind = "Saving throw" if rolls[-1]["kind"] == "save" else f"Group {rolls[-1]['kind']}"
    title = gm_only(joined(" ", kind, against(rolls[-1])), kind, when=any(roll["hidden"] for roll in rolls))
    board = group.board(state, title, waiter)
    return board and gm_only(board, when=any(roll["secret"] for roll in rolls))


def view(state: State, table: Table, settings: Json) -> D20View:
    play = Play.of(state)
    roll, secret = play.roll(play.roller, settings), play.secret
    is_set = any([play.seat, play.modifier is not None, play.label, play.advantage, play.disadvantage])
    is_set |= bool(play.waiting or state.stakes) or play.roller in play.own
    is_set |= not play.pinned and (bool(play.kind) or play.target is not None)
    waiting = next((entry for entry in play.order if entry["value"] is None), None)
    waiting = next((e for e in play.order if waiting and e["seat"] == play.seat and e["value"] is None), waiting)
    cards = [face.card for face in table.faces if counts(state, face)]
    since = list(takewhile(lambda result: result.id != play.set_after, reversed(state.results)))
    half = half_roll(state, table, settings)

    def takes_stage(knows_secrets: bool) -> bool:
        """A result that came after the set-up, or beside half a roll, is shown until they next change."""
        sees_set_up = knows_secrets or not secret
        later = any(knows_secrets or not result.inputs["secret"] for result in since)
        in_hand = play.acting or (sees_set_up and (is_set or half))
        return bool(waiting or (sees_set_up and cards and not half) or (in_hand and not later))

    headline, prompt = sentence(describe(roll)) if is_set or play.target is not None else "", _PROMPTS[roll["mode"]]
    if half:
        prompt = "Play the second card"
    warnings = table.joker_warnings
    if any(state.decks[deck_of(side)].virtual and table.side(side) for side in (GM, PLAYER)):
        warnings.append("That deck is virtual, so real cards on its side are not counted.")
    full = joined(" ", headline, against(roll))
    set_up = ("seat", "modifier", "label", "target", "kind", "advantage", "disadvantage", "pinned", "hidden", "secret")
    return D20View(
        active=gm_only(takes_stage(True), takes_stage(False)),
        character=gm_only(play.roller, when=secret),
        board=_board(state, play, settings),
        title=gm_only(seat_name(state, play.roller), "", when=secret),
        headline="Initiative" if waiting else gm_only(full, "" if secret else headline if roll["hidden"] else full),
        prompt=f"{waiting['name']} draws a card" if waiting else gm_only(prompt, _PROMPTS["normal"], when=secret),
        sides=[gm_only(Side(PLAYER, "", cards), Side(PLAYER, "", []), when=secret)],
        warnings=warnings,
        seats=[_seat(state, seat, name, settings) for seat, name in seat_names(state).items()],
        order=[Place(entry["id"], entry["name"], entry["value"], entry["id"] == play.current) for entry in play.order],
        round=play.round,
        actions=list(actions(state, settings, result_on_stage=bool(state.open) or not takes_stage(True))),
        set_up=gm_only({key: getattr(play, key) for key in set_up}),
    )
