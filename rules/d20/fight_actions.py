"""What can be done in a fight: choosing whom to attack, rolling damage, and keeping the order and hit points."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from rules import foes, turns
from rules.d20 import sheets
from rules.d20.combat import up_next
from rules.d20.damage import SHARES, cause, dice_of, is_aimed, is_owed, latest_attack, victim_of
from rules.d20.play import Roll, SetUp, key_of, seat_name
from rules.state import GM, Json, Result, State
from rules.text import joined
from rules.views import Action, Field, Group, Guarded, Secret, Tally, Turn, command, for_gm, gm_only


def opponents(state: State, seat: str | None) -> dict[str, str]:
    """The names of those whom this seat is likely to attack. Outside combat, they need an AC or hit points."""
    fallen = sheets.fallen(state)
    return {
        key: each["name"]
        for key, each in sheets.fighters(state).items()
        if each["foe"] != (seat == GM) and key not in fallen
        if state.turns.combatants or any(sheets.sheet_of(state, key)[number] for number in ("ac", "hp"))
    }


def armour(state: State, key: str) -> str:
    return f"AC {ac}" if (ac := sheets.sheet_of(state, key)["ac"]) else ""


def victims(state: State, seat: str | None, roll: Roll) -> Iterator[Group]:
    """The likely ones are buttons, and the rest a list. While a result shows, a tap begins the next attack."""
    victim, likely, chips = roll.get("victim"), opponents(state, seat), []
    chosen, tapped = victim and victim["key"], None if state.open else SetUp.of(state).victim
    for key, name in likely.items():
        sent = command("roll", victim="" if key == tapped else key)
        chips.append(Action(name, sent, detail=armour(state, key), pressed=key == chosen))
    rest = {key: each["name"] for key, each in sheets.fighters(state).items() if key not in likely}
    rest.pop(key_of(state, seat) or "", None)
    if rest and state.turns.combatants:
        other = Field("victim", "Another target", "choice", chosen if chosen in rest else None, "…", [*rest.items()])
        chips.append(Action("", command("roll"), [other]))
    if chips:
        yield Group("Attack", chips)


def own_victims(state: State, seat: str, roll: Roll) -> Iterator[Group]:
    own, victim = SetUp.of(state, seat).victim, None if SetUp.of(state).secret else roll.get("victim")
    chosen, chips = victim["key"] if victim else own, []
    for key, name in opponents(state, seat).items():
        sent = command("own_roll", character=seat, victim="" if key == own and not state.open else key)
        chips.append(Action(name, sent, pressed=key == chosen))
    if chips:
        yield Group("Attack", chips)


def _health(state: State, key: str, *, with_secrets: bool, hidden: bool = False) -> str:
    left = sheets.hit_points(state, key, with_secrets=with_secrets)
    taken = sheets.damage_taken(state, key, with_secrets=with_secrets)
    if left == 0:
        return "down"
    if left is None or hidden:
        return f"took {taken}" if taken > 0 and left is None else ""
    return f"{left}/{sheets.sheet_of(state, key)['hp']} HP"


def in_order(state: State, settings: Json) -> Iterator[Turn]:
    """Of a monster's hit points, players learn only when they have run out. Its rolled initiative has its Dexterity."""
    for place, each in zip(turns.in_order(state), turns.ranked(state), strict=True):
        key = foes.key_of(each)
        known = _health(state, key, with_secrets=False, hidden=each.seat == GM)
        note: Guarded[str] = gm_only(_health(state, key, with_secrets=True), known)
        is_rolled = each.seat == GM and settings["initiative"] == "dice"
        value = Secret[int | str | None](cast(int, place.value), "?", gm=True) if is_rolled else place.value
        yield replace(place, value=value, note=note, out=known == "down")


def tallies(state: State) -> Iterator[Tally]:
    """The hit points of the wounded, while no order of turns shows them."""
    for key in turns.absent(state):
        if (left := sheets.hit_points(state, key)) is not None and sheets.damage_taken(state, key):
            yield Tally("HP", left, owner=state.characters[key].name)


def _owns(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def _hit_points(state: State, key: str, name: str) -> list[Action]:
    left = sheets.hit_points(state, key, with_secrets=True)
    box = Field("value", f"{_owns(name)} hit points", "number", left, caption="HP", required=True)
    return [] if left is None else [Action("", command("hit_points", id=key), [box])]


def _next_attack(state: State) -> Iterator[Group]:
    """One tap passes the turn on and aims its attack."""
    following, _ = up_next(state)
    aimed = [
        Action(name, command("next_turn", victim=key), title=f"{following.name} attacks {name} next")
        for key, name in opponents(state, following.seat).items()
    ]
    if aimed and not turns.unplaced(state):
        yield Group(text=f"Next, {following.name} attacks", actions=aimed, place="aside")


def _order(state: State) -> Iterator[Group]:
    order = turns.in_order(state)
    for number, (place, each) in enumerate(zip(order, turns.ranked(state), strict=True)):
        edit, name = command("combatant", id=place.id), place.name
        health = _hit_points(state, foes.key_of(each), name)
        box = Field("value", f"{_owns(name)} initiative", "number", place.value, caption="Init", required=True)
        actions = [*health, Action("", edit, [box])]
        if number and place.value is not None and order[number - 1].value == place.value:
            actions.append(Action("↑", edit | {"earlier": True}, title=f"{name} wins the tie"))
        actions.append(Action("×", edit | {"remove": True}, title=f"Remove {name}"))
        yield Group(name, actions, place="order", current=place.current)
    if order:
        label = f"Next turn · round {state.turns.round}" if state.turns.round else "First turn"
        actions = [
            Action(label, command("next_turn"), primary=True, key="x"),
            Action("End combat", command("end_combat")),
        ]
        for key in turns.absent(state) if len(order) < turns.MAX_COMBATANTS else ():
            actions.append(Action(f"Add {state.characters[key].name}", command("start_combat", character=key)))
        yield Group(actions=actions, place="aside")
        yield from _next_attack(state)
        return
    wounded = [each for each in state.characters.values() if sheets.damage_taken(state, each.id, with_secrets=True)]
    for character in wounded:
        if health := _hit_points(state, character.id, character.name):
            yield Group(character.name, health, place="aside")
    if wounded:
        yield Group(actions=[Action("Heal everyone", command("hit_points"))], place="aside")


def combat(state: State) -> Iterator[Secret[Group]]:
    yield from for_gm(_order(state))
    monsters = Field("monsters", "Monsters", placeholder="Monsters: 3 ghouls, Ogre -1")
    add = Action("Add" if state.turns.combatants else "Initiative", command("start_combat"), [monsters])
    yield from foes.groups(sheets.Sheets(), state, "Monsters", add)


def damage(state: State, seat: str | None, *, on_phone: bool) -> Iterator[Group]:
    """The weapon's own dice after a hit, a box for any others, and the attacks that take no roll."""
    attack, follows, sent = latest_attack(state, seat), cause(state, seat), command("damage", character=seat)
    is_known = not on_phone or not (attack and attack.inputs["secret"])
    victim = victim_of(follows) if follows and is_known and is_aimed(state, follows) else None
    on = f"off {victim['name']}" if victim else ""
    is_due = attack and is_known and attack is follows and is_owed(state, attack)
    dice = dice_of(state, attack) if attack and is_due and attack.outcome["success"] is not False else ""
    if dice:
        yield Group(
            actions=[
                Action(f"Roll {dice}" if "d" in dice else f"Deal {dice}", sent | {"dice": dice}, primary=True, key="r")
            ]
        )
    fields = [Field("dice", "Damage", placeholder="Damage: 2d6+3, or a total", required=True, key="g")]
    if is_known:
        about = joined(" ", seat, state.turns.current, attack.id if attack else "")
        doubled = bool(follows and follows.outcome["critical_hit"])
        fields.append(Field("critical", "Doubled", "switch", doubled, about=about))
    label = f"Roll for {seat_name(state, seat)}" if not on_phone and seat else "Roll"
    is_next = on_phone and not dice and attack and attack is state.latest and is_known
    yield Group(actions=[Action(label, sent, fields, detail=on)], place="result" if is_next else "aside")
    listed = sheets.attacks(state, key_of(state, seat)).items()
    if others := [
        Action(name, sent | {"dice": a.dice, "critical": False}, detail=a.dice) for name, a in listed if a.bonus is None
    ]:
        yield Group(actions=others, place="aside")


def shares(state: State, result: Result) -> Iterator[Group]:
    """Whom damage comes off. Each tap goes on from none to all, and to half."""
    taken, chips = {each["key"]: each["share"] for each in result.outcome.get("wounds", ())}, []
    fallen = sheets.fallen(state) - taken.keys()
    for key, each in sheets.fighters(state).items():
        if key not in fallen and (state.turns.combatants or sheets.sheet_of(state, key)["hp"]):
            share = taken.get(key, "none")
            sent = command("correct", result=result.id, details={key: SHARES[(SHARES.index(share) + 1) % len(SHARES)]})
            chips.append(Action(each["name"], sent, detail=share * (key in taken), pressed=key in taken))
    if chips:
        yield Group("Comes off", chips, place="result")
