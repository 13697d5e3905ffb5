"""The buttons that set a draw up, and those that give a result what it lacks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from rules import again, group
from rules.afterwards import fill_in
from rules.custom import seats
from rules.custom.asking import checked_values, gms_slots, label_of, slot_fields
from rules.custom.dealing import is_anothers_draw
from rules.custom.draw import Draw, is_personal
from rules.custom.outcomes import evaluate
from rules.custom.records import Inputs
from rules.custom.results import seated
from rules.custom.set_up import can_be_grouped, seat_for, why_not
from rules.custom.shown import has_hidden_numbers
from rules.custom.spec import ANY_STAT, ASK, Move, Rules
from rules.custom.task import Task
from rules.errors import MalformedError
from rules.state import GM, PLAYER, Json, Result, State
from rules.text import joined, signed
from rules.views import Action, Field, Group, command, digit

_MOST_ROWS = 5
"""A row for each of more characters would push the target off a laptop's screen."""
_RECENT_TARGETS, _RECENT_CHOICES = 5, 3


def _able(rules: Rules, state: State, but: str | None = None) -> dict[str, str]:
    return {key: name for key, name in seats.names(state).items() if key != but and not seats.is_out(rules, state, key)}


def _row(state: State, move: Move, asked: Field, send: Json, sheet: Json, *, toggles: bool) -> Group:
    """A button for each usual value, and for a number a box too."""
    (within, slot), choices = asked.name.split(".", 1), list(asked.choices)
    if slot == "against" and not choices:
        used = (r.inputs["given"].get(slot) for r in reversed(state.results) if r.inputs["move"] == move.name)
        recent = [value for value in dict.fromkeys(used) if isinstance(value, int)][:_RECENT_TARGETS]
        choices = [(value, str(value)) for value in sorted(recent)]
    chips = [
        Action(
            label,
            send | {within: {slot: "" if value == asked.value else value}},
            detail=str(value) * (str(abs(value)) not in label) if asked.kind == "number" else str(sheet.get(value, "")),
            pressed=value == asked.value if toggles else None,
        )
        for value, label in choices
        if value != ""
    ]
    return Group(asked.label, chips + [Action("", send, [replace(asked, choices=())])] * (asked.kind == "number"))


def _needless(rules: Rules, move: Move, given: Json) -> set[str]:
    """A skill brings its attribute and suit, so those are not asked for beside it."""
    stats = [slot for slot, (_, term) in move.slots.items() if term.name == ANY_STAT]
    skill = rules.skills.get(str(given.get(stats[0]))) if stats else None
    brings = (
        any(each.adds for each in rules.skills.values())
        and stats
        and (stats[0] not in given or bool(skill and skill.adds))
    )
    return set(stats[1:] if brings else ()).union(["suit"] * bool(skill and skill.suit)) - given.keys()


def _word(rules: Rules, state: State, move: Move, slot: str, value: int | str) -> str:
    if isinstance(value, str):
        return {"foe": f"at {seats.names(state).get(value)}", "suit": rules.cards.suit_name(value)}.get(slot, value)
    key, term = move.slots[slot]
    return {"against": f"v{value}", "add": signed(value)}.get(key) or f"({label_of(move, key, term)} {value})"


def _again(rules: Rules, state: State, phone: str | None) -> Iterator[Group]:
    """While an open result lacks its set-up, a tap gives it that one."""
    lacking = state.open if state.open and "lacks" in state.open.outcome else None

    def repeat(result: Result) -> Action | None:
        move, seat, values = rules.moves.get(result.inputs["move"]), result.inputs["seat"], Json()
        if not move or move.is_cardless or move.is_round or move.once or result is lacking or "group" in result.inputs:
            return None
        if (phone and seat != phone) or (seat and seat not in seats.names(state)) or why_not(rules, state, move, seat):
            return None
        # Where the place of the cards says whose they are, the set-up is for whoever draws next.
        seat = phone or (None if result.inputs.get("by_place") or (lacking and lacking.inputs["seat"]) else seat)
        left_out = {"choice", *move.dice, *(gms_slots(state, move) if phone else ())}
        for slot, value in result.inputs["given"].items():
            with suppress(MalformedError):  # The rules or the foes may have changed.
                values |= (
                    {} if slot in left_out else checked_values(rules, move, {slot: value}, _able(rules, state, seat))
                )
        words = " ".join(_word(rules, state, move, slot, value) for slot, value in values.items() if value is not None)
        who = seats.names(state).get(seat or "", "") * (not phone and len(state.characters) > 1)
        send = command("set_up", move=move.name, character=seat, values=values, anew=bool(state.open and not lacking))
        return Action(joined(" · ", who, move.name * (len(rules.moves) > 1), words), send) if values else None

    return again.offers(state, repeat)


def _who(rules: Rules, state: State, draw: Draw) -> Iterator[Group]:
    move, seat, in_group = draw.move, draw.inputs["seat"], draw.task.waiting
    people = {
        key: name
        for key, name in seats.drawers(rules, state).items()
        if (key in in_group if in_group else move.who != GM or key not in state.characters)
    }
    buttons = [
        Action(
            name,
            command("set_up", character="" if key == seat else key),
            detail=_for_them(rules, state, state.open, key),
            pressed=key == seat,
            enabled=not (
                seats.is_out(rules, state, key) or (Task.of(state).waiting and is_anothers_draw(rules, state, key))
            ),
            key=digit(number),
        )
        for number, (key, name) in enumerate(people.items())
    ]
    if in_group:
        yield group.members_row(state, "Group")
    elif can_be_grouped(move) and not Task.of(state).waiting and draw.giver == GM and not any(draw.cards.values()):
        begin = group.begin_action(state, "Several characters make this move")
        buttons += [replace(each, command=each.command | {"move": move.name}) for each in begin]
    if len(people) > (move.who != GM):
        yield Group("Who", buttons)


def _for_them(rules: Rules, state: State, result: Result | None, seat: str) -> str:
    """What a result that waits for a name would be, if it were theirs."""
    if not result or "character" not in result.outcome.get("lacks", ()) or result.inputs["move"] not in rules.moves:
        return ""
    outcome = evaluate(rules, seated(rules, state, cast(Inputs, result.inputs), seat))
    return "" if seat not in state.characters else outcome["label"] or str(outcome["total"])


def _moves(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Action]:
    moves = [move for move in rules.moves.values() if move.is_chosen and not (phone and move.who == GM)]
    for move in moves if len(moves) > 1 else ():
        if phone and (move.is_round or ((draw.move.is_round or draw.task.waiting) and not move.is_cardless)):
            continue
        seat = phone or (seat_for(rules, state, move) if move.is_cardless else None)
        pressed = None if move.is_cardless else move.name == draw.move.name
        send = command("set_up", character=phone, move=move.name)
        yield Action(move.name, send, pressed=pressed, enabled=not why_not(rules, state, move, seat))


def _has_a_row_each(state: State, draw: Draw, phone: str | None) -> bool:
    awaits_a_name = state.open and draw.takes and "nameless" in draw.inputs and not Task.of(state).waiting
    return bool(not phone and awaits_a_name) and len(state.characters) <= _MOST_ROWS


def set_up_groups(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Group]:
    move, seat, given = rules.moves[draw.move.name], draw.inputs["seat"], draw.inputs["given"]
    if not (phone and move.is_round) and not Task.of(state).waiting:
        yield from _again(rules, state, phone)
    if buttons := list(_moves(rules, state, draw, phone)):
        yield Group("Move", buttons)
    if not phone and not move.is_round:
        yield from _who(rules, state, draw)
    if phone and (move.is_round or move.who == GM):
        return
    left_out = _needless(rules, move, given) | (gms_slots(state, move) if phone else set())
    if phone and Task.of(state).waiting and state.open and state.open.inputs["seat"] == phone:
        left_out |= given.keys()  # Changing these begins their next draw, and in a group each has only one.
    send = command("set_up", character=phone, move=move.name)
    for asked in slot_fields(rules, move, given, "values", _able(rules, state, seat)):
        if (slot := asked.name.removeprefix("values.")) in left_out:
            continue
        if slot == "add" and asked.kind == "choice" and slot not in given and _has_a_row_each(state, draw, phone):
            # One tap in a character's own row says whose the cards are, and which stat they go with.
            for key in (key for key in _able(rules, state) if key in state.characters):
                own, sheet = replace(asked, label=state.characters[key].name), seats.sheet_of(rules, state, key)
                yield _row(state, move, own, send | {"character": key}, sheet, toggles=True)
        else:
            yield _row(state, move, asked, send, draw.inputs["sheet"], toggles=True)


def _open_slots(state: State, move: Move, result: Result, phone: str | None) -> set[str]:
    """What can still be given for a result, and changes it. Any phone can give the target, and the drawer the rest."""
    slots = {
        slot
        for slot, (key, term) in move.slots.items()
        if key in ("add", "against", "gm_add") and not term.die
        if term.name != ASK or slot == "against" or term.choices
    }
    slots.update(move.asks, ["foe"] * move.has_foe, ["suit"] * ("suit" in result.outcome.get("lacks", ())))
    if phone:
        is_theirs = result.inputs["seat"] in (None, phone)
        slots = slots & {"against"} | (slots - gms_slots(state, move) if is_theirs else set())
    return slots - result.inputs["given"].keys()


def _choices(rules: Rules, state: State, phone: str | None) -> Iterator[Group]:
    for result in [*state.results, *filter(None, [state.open])][-_RECENT_CHOICES:]:
        inputs, options = result.inputs, enumerate(result.outcome.get("choices", ()), 1)
        buttons = [Action(text, fill_in(result, choice=number)) for number, text in options]
        is_theirs = not phone or inputs["seat"] in (None, phone)
        if buttons and is_theirs and inputs["move"] in rules.moves and "choice" not in inputs["given"]:
            label = "Choose" if result is state.latest else f"Choose for {result.name or inputs['move']}"
            yield Group(label, buttons, place="result")


def completing_groups(rules: Rules, state: State, phone: str | None) -> Iterator[Group]:
    """For the latest result, what it still lacks. The GM's panel gives those to an open one."""
    yield from _choices(rules, state, phone)
    result = state.latest
    following = rules.moves.get(result.outcome.get("then", "")) if result else None
    if result and following and following.is_cardless and phone in (None, result.character):
        seat = (
            result.inputs["seat"] if result.inputs["seat"] in seats.names(state) else seat_for(rules, state, following)
        )
        if not (
            why_not(rules, state, following, seat)
            or is_anothers_draw(rules, state, seat)
            or (phone and following.who == GM)
        ):
            send = command("set_up", move=following.name, character=seat, values=result.outcome.get("hands_on"))
            yield Group("Next", [Action(following.name, send, primary=True)], place="result")
    if not result or not (move := rules.moves.get(result.inputs["move"])) or (state.open and not phone):
        return
    inputs = result.inputs
    wants_name = inputs.get("nameless") and (is_personal(rules, move) or not rules.journal)
    is_dealt = PLAYER in inputs["virtual"]
    if wants_name and not (is_dealt and move.own.stock.whose == "each"):
        keys = sorted(state.characters, key=lambda key: key != phone)
        buttons = [
            Action(
                "Me" if key == phone else state.characters[key].name,
                fill_in(result, key),
                detail="" if phone and has_hidden_numbers(result) else _for_them(rules, state, result, key),
            )
            for key in keys
        ]
        yield Group("It was by", buttons, place="result")
    wanted = _open_slots(state, move, result, phone) - _needless(rules, move, inputs["given"])
    # A phone's own rows fill an open result of its own.
    wanted &= gms_slots(state, move) if state.open and phone and inputs["seat"] in (None, phone) else wanted
    foes = {key: name for key, name in _able(rules, state, inputs["seat"]).items() if key in inputs.get("present", ())}
    for asked in slot_fields(rules, move, {}, "details", foes):
        if (slot := asked.name.removeprefix("details.")) in wanted:
            send = fill_in(result, phone if wants_name and slot != "against" else None)
            row = _row(state, move, asked, send, inputs["sheet"], toggles=False)
            yield replace(row, label={"against": "It needed", "foe": "It was at"}.get(slot, "It used"), place="result")
