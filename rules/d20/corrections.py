"""Correcting a result, and giving a roll its names and numbers afterwards."""

from dataclasses import dataclass, replace
from typing import cast

from rules import foes
from rules.commands import Correct
from rules.d20 import damage, initiative, sheets
from rules.d20.play import (
    Roll,
    aimed,
    attacker,
    deck_of,
    fighter_named,
    given_numbers,
    gms_part,
    roll_of,
    roll_result,
    seat_of,
    set_up_of,
)
from rules.d20.results import all_cards
from rules.d20.scoring import KINDS, MODES, cards_allowed, cards_needed
from rules.d20.typed import parse_roll
from rules.errors import IllegalError, MalformedError
from rules.game import Changes, refuse_if_dealt
from rules.options import Option, checked
from rules.state import GM, PLAYER, Json, Result, State
from rules.table import typed_cards
from rules.views import Field

_DETAILS = (
    Option("kind", "Kind", "check", tuple((kind, kind.capitalize()) for kind in KINDS)),
    Option("mode", "Mode", "normal", tuple((mode, mode.capitalize().replace("_", ": ")) for mode in MODES)),
    Option("ace_as", "The ace", 20, ((20, "20"), (1, "1"))),
    Option("hidden", "Hide the target", False),
)


@dataclass(frozen=True)
class CorrectRoll(Correct):
    def with_newcomers(self, then: State, now: State) -> State:
        """A monster may be entered after the card that was played against it."""
        combatants = {each.id: each for each in (*then.turns.combatants, *foes.present(now))}
        kinds = then.kinds | {name: sheet for name, sheet in now.kinds.items() if sheet}
        turns = replace(then.turns, combatants=tuple(combatants.values()))
        return replace(super().with_newcomers(then, now), kinds=kinds, turns=turns)


def _with_details(state: State, old: Roll, roll: Roll, details: Json) -> Roll:
    """What was taken from the sheets stays as it was, unless what it was taken for has changed."""
    victim, details = old.get("victim"), dict(details)
    text, key = details.pop("text", ""), details.pop("victim", victim["key"] if victim else "")
    if not isinstance(text, str) or not isinstance(key, str):
        raise MalformedError("A roll and its victim must be text.")
    typed, assumed = parse_roll(text, sheets.modifiers(state, attacker(roll))), old.get("assumed", [])
    if typed.target is not None and set_up_of(state).hidden:
        details.setdefault("hidden", True)
    roll = cast(Roll, {**roll, **checked(_DETAILS, details)})
    is_weapon = typed.label in sheets.weapons(state, attacker(roll))
    roll["kind"] = typed.kind or ("attack" if is_weapon and roll["kind"] == "check" else roll["kind"])
    if is_new := key != (victim["key"] if victim else ""):
        roll["victim"] = victim = fighter_named(state, key) if key else None
        if victim:
            roll["kind"], roll["hidden"] = "attack", roll["hidden"] or victim["foe"]
    by_the_gm = gms_part(old) if typed.modifier is None else typed.modifier
    is_over = not victim or roll["kind"] != "attack"
    stale = {
        "label": is_over or typed.label or by_the_gm or attacker(roll) != attacker(old),
        "target": is_over or is_new or typed.target is not None,
    }
    if typed.label or ("label" in assumed and stale["label"]):
        roll["label"], roll["bonus"] = typed.label, typed.bonus
    if typed.target is not None or ("target" in assumed and stale["target"]):
        roll["target"] = typed.target
    roll["assumed"] = [each for each in assumed if not stale[each]]
    roll["modifier"] = by_the_gm + roll.get("own", 0) + roll.get("bonus", 0)
    # Otherwise a sheet that was entered since would change a roll that nobody has aimed anew.
    is_aimed_as_before = not is_new and (attacker(roll), roll["kind"]) == (attacker(old), old["kind"])
    is_complete = roll["assumed"] == assumed and by_the_gm == gms_part(old)
    return roll if is_aimed_as_before and is_complete else aimed(state, roll)


def revise(state: State, result: Result, changes: Changes) -> Result:
    if result.kind == "damage":
        return damage.revise(state, result, changes.details)
    old, typed = roll_of(result), changes.sides.get(PLAYER, changes.sides.get(GM))
    cards = all_cards(result) if typed is None else typed_cards(typed)
    seat, foe, name = old["seat"], old.get("foe"), result.name
    if changes.character and changes.character != seat:
        seat, foe = seat_of(state, changes.character)
        name = "DM" if changes.character == GM else fighter_named(state, changes.character)["name"]
    if result.kind == "initiative":
        return initiative.revise(state, result, seat or "", cards)
    roll = _with_details(state, old, {**old, "seat": seat, "foe": foe}, changes.details)
    as_dealt = (old["seat"], result.outcome["cards"], old["ace_as"])
    refuse_if_dealt(roll["virtual"] and as_dealt != (seat, cards, roll["ace_as"]))
    if seat != old["seat"] and not roll["virtual"] and state.decks[deck_of(seat)].virtual:
        raise IllegalError(f"{name} has a virtual deck, so real cards cannot be theirs.")
    if not cards_needed(roll["mode"]) <= len(cards) <= cards_allowed(roll["mode"]):
        raise IllegalError(f"That roll takes {cards_needed(roll['mode'])}, not {len(cards)} cards.")
    return roll_result(name, cards, roll, result.settings)


def form(state: State, result: Result) -> list[Field]:
    everyone = sheets.fighters(state)
    if result.kind == "damage":
        taken = {each["key"]: each["share"] for each in result.outcome.get("wounds", ())}
        shares = [(share, share.capitalize()) for share in damage.SHARES]
        return [
            Field(f"details.{key}", f"{each['name']} takes", "choice", taken.get(key, "none"), choices=shares)
            for key, each in everyone.items()
        ]
    roll, is_roll = roll_of(result), result.kind == "roll"
    seats = [(key, each["name"]) for key, each in everyone.items() if is_roll or not each["foe"]]
    fields = [
        Field("character", "Who", "choice", "", choices=[("", "Unchanged"), *seats, *[(GM, "DM")] * is_roll]),
        Field(PLAYER, "Cards", value=" ".join(all_cards(result))),
    ]
    if not is_roll:
        return fields
    fields.append(Field("details.text", "Modifier and target", value=given_numbers(roll), placeholder="+5 v15"))
    victim = roll.get("victim")
    if victims := dict(seats) | ({victim["key"]: victim["name"]} if victim else {}):
        choices = [("", "Nobody"), *victims.items()]
        fields.append(Field("details.victim", "Attack on", "choice", victim["key"] if victim else "", choices=choices))
    return fields + [
        Field(f"details.{o.key}", o.label, "choice" if o.choices else "switch", result.inputs[o.key], choices=o.choices)
        for o in _DETAILS
        if o.key != "ace_as" or result.outcome["ace_as"]
    ]
