"""What spares typing: earlier set-ups, and the names and numbers that the latest roll lacks."""

from collections.abc import Iterator
from typing import cast

from rules import again, foes, turns
from rules.afterwards import fill_in
from rules.d20 import sheets
from rules.d20.fight_actions import armour, opponents
from rules.d20.play import Play, Roll, SetUp, attacker, deck_of, given_numbers, key_of, roll_of, roller, seat_name
from rules.d20.results import USUAL_TARGETS, all_cards, describe, if_against, sentence
from rules.d20.scoring import cards_allowed
from rules.state import GM, Result, State
from rules.text import joined, signed
from rules.views import Action, Group, command


def _can_be_repeated(state: State, roll: Roll, key: str | None) -> bool:
    """Whether whoever has this key still has its weapon, and its victim still stands."""
    victim = roll.get("victim")
    stands = not victim or victim["key"] in sheets.fighters(state).keys() - sheets.fallen(state)
    return stands and (not roll["label"] or roll["label"] in sheets.modifiers(state, key))


def _words(roll: Roll) -> str:
    return sentence(describe({**roll, "mode": "normal"}))


def again_for_gm(state: State) -> Iterator[Group]:
    """In combat, only what the roller has done, or a monster of their kind."""
    task, seat, in_combat = SetUp.of(state), roller(state), bool(turns.acting(state))
    kinds = {each.id: each.kind for each in foes.present(state)}
    is_set = any(each is not None for each in (task.modifier, task.label, task.target, task.kind, task.victim))

    def repeat(result: Result) -> Action | None:
        roll = roll_of(result)
        whose = seat if in_combat else roll["seat"]
        if result.kind != "roll" or roll["seat"] != whose or whose not in (None, GM, *state.characters):
            return None
        key, victim = key_of(state, whose), roll.get("victim")
        if kinds.get(key or "") != kinds.get(roll.get("foe") or "") or not _can_be_repeated(state, roll, key):
            return None
        numbers = given_numbers(roll)
        if not (numbers or roll["label"] or victim):
            return None
        sent = command(
            "roll",
            seat=None if in_combat else whose or "",
            text=joined(" ", roll["label"], numbers),
            kind=roll["kind"],
            victim=victim and victim["key"],
            hidden=(roll["hidden"] and not victim) or None,
            secret=roll["secret"] or None,
            clear=is_set or None,
        )
        label = joined(" · ", "" if in_combat else seat_name(state, whose), _words(roll))
        veil = "secret" if roll["secret"] else "hidden" if "hidden" in sent else ""
        return Action(label, sent, detail=joined(" ", numbers, veil))

    return iter(()) if task.waiting or Play.of(state).pin else again.offers(state, repeat)


def again_for_player(state: State, seat: str) -> Iterator[Group]:
    def repeat(result: Result) -> Action | None:
        roll = roll_of(result)
        if result.kind != "roll" or roll["seat"] != seat or roll["secret"] or not _can_be_repeated(state, roll, seat):
            return None
        victim, own = roll.get("victim"), signed(roll.get("own", 0)) * bool(roll.get("own"))
        chosen = {"text": own, "named": roll["label"] or "", "victim": victim["key"] if victim else ""}
        sent = command("own_roll", character=seat, kind=roll["kind"], **chosen)
        return Action(_words(roll), sent, detail=own) if any(chosen.values()) else None

    return again.offers(state, repeat)


def afterwards(state: State, phone: str | None) -> Iterator[Group]:
    """While a card lies there for the GM's set-up, that set-up's own buttons fill it in."""
    result = state.latest
    if not result or result.kind != "roll":
        return
    roll = roll_of(result)
    seat, is_undecided = roll["seat"], result.outcome["success"] is None
    if state.open and (len(all_cards(result)) < cards_allowed(roll["mode"]) or not (phone or roll.get("aside"))):
        return
    if phone and (roll["secret"] or seat not in (None, phone)):
        return
    rows: dict[str, list[Action]] = {}
    if not attacker(roll) and (seat == GM or not state.decks[deck_of(seat)].virtual):
        people = {key: each for key, each in sheets.fighters(state).items() if each["foe"] == (seat == GM)}
        names = {phone: "Me"} if phone else {key: each["name"] for key, each in people.items()}
        rows["It was by"] = [Action(name, fill_in(result, key)) for key, name in names.items()]
    named = sheets.modifiers(state, attacker(roll))
    if "label" in roll.get("assumed", ()):
        named = {name: n for name, n in sheets.weapons(state, attacker(roll)).items() if name != roll["label"]}
    elif roll["label"] or roll["modifier"]:
        named = {}
    rows["It used"] = [Action(name, fill_in(result, phone, text=name), detail=signed(n)) for name, n in named.items()]
    if roll["target"] is None and not roll.get("victim") and roll["kind"] != "save":
        rows["It was at"] = [
            Action(name, fill_in(result, phone, victim=key), detail="" if phone else armour(state, key))
            for key, name in opponents(state, seat).items()
        ]
    if is_undecided and not (state.turns.round and rows.get("It was at") and not roll["label"]):
        usual = {target: if_against(result, target) for target in USUAL_TARGETS}
        rows["It needed"] = [
            Action(each.label, fill_in(result, phone, text=f"v{target}"), detail=each.text, tone=cast(str, each.tone))
            for target, each in usual.items()
        ]
    yield from (Group(label, actions, place="result") for label, actions in rows.items() if actions)
