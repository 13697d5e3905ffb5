"""What the DM and each player can do now."""

from collections.abc import Iterator
from dataclasses import replace

from rules.d20.damage import damage_roller, latest_attack
from rules.d20.play import PLAYERS, Play, deck_of, hand_of, hand_pile, named_modifiers, seat_name
from rules.d20.results import ace_choices
from rules.d20.rolls import Choice
from rules.d20.scoring import KINDS, bands, chance, is_ace
from rules.d20.together import shared_modifiers
from rules.decks import DISCARDS, SECRET_DISCARDS, STOCK
from rules.group import begin_action, members_row, still_to_play
from rules.state import GM, Json, Result, State
from rules.text import joined, percent, signed
from rules.views import Action, Field, Group, Secret, ask_gm, command, digit

_DRAWS = {
    "advantage_draw": "Draw the advantage card",
    "disadvantage_lose": "Lose a random card",
    "disadvantage_random": "Take a random card",
}
_SWITCHES = {
    "advantage": ("Advantage", "a"),
    "disadvantage": ("Disadvantage", "d"),
    "pinned": ("Pin target", ""),
    "hidden": ("Hide target", "h"),
    "secret": ("Secret roll", "s"),
}


def seat_names(state: State) -> dict[str, str]:
    return {key: each.name for key, each in state.characters.items()} | {GM: "DM"}


def is_open_hand(seat: str, settings: Json) -> bool:
    return settings["hands"] == "open" or (settings["hands"] == "players" and seat != GM)


def _awaits_numbers(state: State, roll: Result) -> bool:
    """Whether numbers typed now are for this roll: it has none, and was typed, or lies there out of turn."""
    play, inputs = Play.of(state), roll.inputs
    bare = not (inputs["modifier"] or inputs["label"]) and (inputs["target"] is None or play.pinned)
    at_hand = bool(inputs.get("aside")) if state.open else not (inputs["virtual"] or inputs.get("seen", True))
    return bare and at_hand and play.set_after != roll.id and not play.waiting


def _numbers(state: State, play: Play) -> Group:
    text = Field("text", "Modifier and target", placeholder="Modifier and target: +5 v15", key="m")
    actions, latest = [Action("Set", command("roll"), [text])], state.latest
    if latest and latest.kind == "roll" and (not state.open or latest.inputs.get("aside")):
        amend = Action("For the last roll", command("correct", result=latest.id), [replace(text, name="details.text")])
        if _awaits_numbers(state, latest):
            actions = [amend, replace(actions[0], label="For the next")]
        else:
            actions.append(amend)
    modifier = "" if play.modifier is None and not play.label else signed((play.modifier or 0) + play.bonus)
    if numbers := joined(" ", modifier, "" if play.target is None else f"v{play.target}"):
        actions.append(Action(f"Clear {numbers}", command("roll", clear=True)))
    return Group(actions=actions)


def _set_up(state: State, play: Play, settings: Json) -> Iterator[Group]:
    waiting = still_to_play(state)
    chosen = next(iter(waiting)) if waiting and play.seat not in waiting else play.seat
    who = [
        Action(name, command("roll", seat="" if seat == play.seat else seat), pressed=seat == chosen, key=digit(n))
        for n, (seat, name) in enumerate(seat_names(state).items())
        if seat in waiting or not waiting
    ]
    if waiting:
        yield members_row(state, "Group")
        yield Group("Card of", who)
    else:
        yield Group("Who", who + begin_action(state, "Group: several characters roll against one DC"))
    yield _numbers(state, play)
    roll = play.roll(play.roller, settings)
    kinds = [Action(k.capitalize(), command("roll", kind=k), pressed=k == roll["kind"]) for k in KINDS]
    named = [
        Action(label, command("roll", text=label), detail=signed(bonus), pressed=label == roll["label"])
        for label, bonus in named_modifiers(state, play.roller).items()
    ]
    if waiting:
        added = {play.own.get(key, {}).get("label") for key in waiting}
        named = [
            Action(label, command("group", modifier="" if label in added else label), pressed=label in added)
            for label in shared_modifiers(state)
        ]
    yield Group(actions=kinds + named)
    switches = []
    for name, (label, key) in _SWITCHES.items():
        is_on = getattr(play, name)
        sent = command("hide_target") if name == "hidden" and not is_on else command("roll", **{name: not is_on})
        switches.append(Action(label, sent, pressed=is_on, key=key))
    yield Group(actions=switches)


def _own_roll(state: State, play: Play, seat: str, settings: Json) -> Iterator[Group]:
    """Of the GM's part it shows only the kind of roll, and not even that if it is secret."""
    own, sent = play.own.get(seat, {}), command("own_roll", character=seat)
    typed = Field("text", "Your modifier", value=signed(own["modifier"]) if "modifier" in own else "", placeholder="+0")
    kind = own.get("kind", "check") if play.secret else play.roll(seat, settings)["kind"]
    kinds = [Action(k.capitalize(), sent | {"kind": k}, pressed=k == kind) for k in KINDS]
    yield Group("Your roll", [Action("", sent, [typed]), *kinds])
    edges = {"advantage": own.get("advantage", False), "disadvantage": own.get("disadvantage", False)}
    chips = [Action(name.capitalize(), sent | {name: not is_on}, pressed=is_on) for name, is_on in edges.items()]
    for label, bonus in () if state.decks[PLAYERS].virtual else named_modifiers(state, seat).items():
        is_on = label == own.get("label")
        chips.append(Action(label, sent | {"named": "" if is_on else label}, detail=signed(bonus), pressed=is_on))
    yield Group(actions=chips)


def _combat(state: State, play: Play) -> Iterator[Group]:
    for place, entry in enumerate(play.order):
        edit, name = command("combatant", id=entry["id"]), entry["name"]
        actions = [Action("", edit, [Field("value", f"{name}'s initiative", "number", entry["value"], required=True)])]
        if place and entry["value"] is not None and play.order[place - 1]["value"] == entry["value"]:
            actions.append(Action("↑", edit | {"earlier": True}, title=f"{name} wins the tie"))
        actions.append(Action("×", edit | {"remove": True}, title=f"Remove {name}"))
        yield Group(name, actions, place="order", current=entry["id"] == play.current)
    if play.order:
        label = f"Next turn · round {play.round}" if play.round else "First turn"
        absent = [each for key, each in state.characters.items() if key not in (entry["seat"] for entry in play.order)]
        actions = [
            Action(label, command("next_turn"), primary=True, key="x"),
            Action("End combat", command("end_combat")),
        ]
        actions += [Action(f"Add {each.name}", command("start_combat", character=each.id)) for each in absent]
        yield Group(actions=actions, place="aside")
    monsters = Field("monsters", "Monsters", placeholder="Monsters: Ogre -1, Wolf")
    yield Group(
        actions=[Action("Add" if play.order else "Initiative", command("start_combat"), [monsters])], place="aside"
    )


def _damage(state: State, seat: str | None, for_gm: bool) -> Group:
    attack = latest_attack(state, seat)
    fields = [Field("dice", "Damage", placeholder="Damage: 2d6+3", required=True, key="g")]
    if for_gm or not (attack and attack.inputs["secret"]):
        fields.append(Field("critical", "Doubled", "switch", bool(attack and attack.outcome["critical_hit"])))
    label = f"Roll for {seat_name(state, seat)}" if for_gm and seat else "Roll"
    is_due = not for_gm and attack and attack is state.latest and not attack.inputs["secret"]
    return Group(
        actions=[Action(label, command("damage", character=seat), fields)], place="result" if is_due else "aside"
    )


def _draw_odds(state: State, seat: str, settings: Json, *, knows_hand: bool, is_gm: bool) -> str:
    """Every card that the viewer has not seen is equally likely, so the odds betray no hand and no secret roll."""
    deck, roll = state.decks[deck_of(seat)], Play.of(state).roll(seat, settings)
    hands = [key for key in seat_names(state) if is_open_hand(key, settings) or (knows_hand and key == seat)]
    seen = {DISCARDS, *map(hand_pile, hands), *([SECRET_DISCARDS] if is_gm else [])}
    unseen = [card for name, pile in deck.piles.items() if name not in seen for card in pile]
    if not deck.pile(STOCK):
        secret = deck.pile(SECRET_DISCARDS)
        unseen = [*deck.pile(DISCARDS), *(secret if is_gm or not secret else unseen)]
    if not unseen:
        return ""
    strong, middling, weak = (percent(float(share)) for share in bands(unseen).values())
    text = f"A drawn card: {strong} 15 or more, {middling} 9 or 10, {weak} lower."
    if roll["target"] is None or (not is_gm and (roll["hidden"] or roll["secret"])):
        return text
    return f"{text} It would succeed {percent(float(chance(unseen, roll, settings)))} of the time."


def _rolling(state: State, seat: str, choice: Choice, picks: Field) -> Iterator[Group]:
    if choice.must_draw:
        draw = Action(_DRAWS.get(choice.mode, "Draw from the deck"), command("prepare", character=seat), primary=True)
        yield Group(cards=choice.cards, actions=[draw])
        return
    if choice.forced:
        yield Group("Drawn", cards=choice.forced)
    fields = [picks] if choice.pick else []
    if named := named_modifiers(state, seat):
        choices = [(label, f"{label} {signed(bonus)}") for label, bonus in named.items()]
        fields.append(Field("modifier", "Add", "chips", choices=choices))
    play = Action("", command("play", character=seat), fields, primary=True, picks=choice.pick)
    forced_ace, aces = any(map(is_ace, choice.forced)), list(filter(is_ace, choice.cards))
    with_ace = replace(play, if_picked=None if forced_ace else aces)
    actions = [
        replace(with_ace, label="Ace as 20, and draw one"),
        replace(with_ace, label="Ace as 1, and discard any", command=play.command | {"ace_as": 1}, primary=False),
    ]
    if not forced_ace:
        actions.append(replace(play, label="Play two cards" if choice.pick == 2 else "Play", unless_picked=aces))
    yield Group(actions=actions)


def _swapping(state: State, seat: str, settings: Json, picks: Field) -> Iterator[Group]:
    play, names, picked = Play.of(state), seat_names(state), [replace(picks, name="card")]
    offer, answer = play.offer, command("answer_swap", character=seat)
    if offer and offer["to"] == seat:
        accept = Action("Swap for the chosen card", answer, picked, primary=True, picks=1)
        yield Group(f"{names[offer['from']]} offers", [accept, Action("Decline", answer)], cards=[offer["card"]])
    elif offer and offer["from"] == seat:
        yield Group(f"Offered to {names[offer['to']]}", [Action("Take it back", answer)])
    elif not offer and picks.cards and settings["swaps"] and seat not in (GM, *play.swapped):
        others = [(key, name) for key, name in names.items() if key not in (seat, GM)]
        offers = [Action(name, command("offer_swap", character=seat, to=key), picked, picks=1) for key, name in others]
        yield Group("Swap with", offers)


def _hand(state: State, seat: str, settings: Json) -> Iterator[Group]:
    """What the holder of a seat's hand can do with it."""
    hand = hand_of(state, seat)
    picks = Field("cards", "Hand", "cards", cards=hand, most=1, shared=True)
    if seat in Play.of(state).may_discard:
        discard = command("discard", character=seat)
        chosen = Action("Discard {picked}", discard, [replace(picks, most=None)], primary=True, picks=1)
        text = "The ace was a natural 1. Discard any cards, then refill."
        yield Group(text=text, actions=[chosen, Action("Keep them all", discard)])
        return
    if state.decks[deck_of(seat)].virtual:
        choice = Choice.of(state, seat, settings)
        picks = replace(picks, cards=choice.cards, most=choice.pick or 1)
        yield from _rolling(state, seat, choice, picks)
    else:
        typed = [Field("cards", "Cards in this hand", placeholder="In this hand: ks 7h")]
        books = [("Set as hand", "hand"), ("Discard without rolling", "discard")]
        yield Group(
            cards=hand, actions=[Action(text, command(name, character=seat, cards=""), typed) for text, name in books]
        )
    yield from _swapping(state, seat, settings, picks)


def _seats(state: State, play: Play, settings: Json) -> Iterator[Secret[Group]]:
    names = seat_names(state)
    waiting = [*play.may_discard, *([play.offer["to"]] if play.offer else [])]
    on_show = play.seat or next(iter(waiting), play.roller or next(iter(names)))
    for seat, name in names.items():
        tab = Group(tab=f"{name}'s hand", current=seat == on_show)
        shown = hand_of(state, seat) if is_open_hand(seat, settings) else ()
        elsewhere = replace(tab, cards=shown, text=f"{name} plays from their phone.")
        for place, group in enumerate(_hand(state, seat, settings)):
            instead = None if place else Secret(elsewhere, gm=True)
            yield Secret(replace(group, tab=tab.tab, current=tab.current), instead, holder=seat)
        own, held, unheld = (
            _draw_odds(state, seat, settings, knows_hand=knows, is_gm=is_gm)
            for knows, is_gm in ((True, False), (True, True), (False, True))
        )
        yield Secret(replace(tab, text=own), phone=seat)
        yield Secret(replace(tab, text=Secret(held, unheld, holder=seat)), gm=True)


def actions(state: State, settings: Json, result_on_stage: bool) -> Iterator[Secret[Group]]:
    play, latest = Play.of(state), state.latest
    if latest and result_on_stage and (aces := ace_choices(latest)):
        chips = [Action(a.label, command("ace", ace_as=n), detail=a.text, pressed=a.chosen) for n, a in aces.items()]
        yield Secret(
            Group("The ace", chips, place="result"),
            gm=True,
            phone="" if latest.inputs["secret"] else latest.character or "",
        )
    damage = _damage(state, damage_roller(state), for_gm=True)
    for group in (*_set_up(state, play, settings), *_combat(state, play), damage):
        yield Secret(group, gm=True)
    for key in state.characters:
        yield from (Secret(group, phone=key) for group in _own_roll(state, play, key, settings))
    yield from _seats(state, play, settings)
    for key in state.characters:
        yield Secret(_damage(state, key, for_gm=False), phone=key)
    for key, whose in ((PLAYERS, "players'"), (GM, "DM's")):
        if not state.decks[key].virtual and not state.decks[key].count:
            text = f"By the books, every card of the {whose} deck has been seen."
            yield ask_gm(text, Action("Reshuffled", command("reshuffle", deck=key)))
