"""What the DM and each player can do now."""

from collections.abc import Iterator
from dataclasses import replace

from rules import foes, turns
from rules.d20 import fight_actions, offers, sheets
from rules.d20.damage import damage_roller
from rules.d20.play import (
    PLAYERS,
    Play,
    SetUp,
    deck_of,
    gms_part,
    hand_of,
    named_modifiers,
    roll_for,
    roll_of,
    roller,
    set_up_of,
)
from rules.d20.results import USUAL_TARGETS, ace_choices
from rules.d20.rolls import Choice
from rules.d20.scoring import KINDS, bands, chance, is_ace
from rules.d20.set_up import shared_modifiers
from rules.decks import DISCARDS, SECRET_DISCARDS, STOCK
from rules.group import begin_action, members_row, still_to_play
from rules.hands import hand_pile
from rules.state import GM, Json, Result, State
from rules.text import joined, percent, signed
from rules.views import Action, Field, Group, Secret, ask_to_reshuffle, command, digit, for_gm, for_phones

_DRAWS = {
    "advantage_draw": "Draw the advantage card",
    "disadvantage_lose": "Lose a random card",
    "disadvantage_random": "Take a random card",
}


def seat_names(state: State) -> dict[str, str]:
    return {key: each.name for key, each in state.characters.items()} | {GM: "DM"}


def is_open_hand(seat: str, settings: Json) -> bool:
    return settings["hands"] == "open" or (settings["hands"] == "players" and seat != GM)


def _awaits_numbers(state: State, roll: Result) -> bool:
    """Whether numbers typed now are for this roll: it has none, and was typed, or lies there out of turn."""
    play, inputs = Play.of(state), roll_of(roll)
    bare = not gms_part(inputs) and (inputs["target"] is None or bool(play.pin))
    at_hand = bool(inputs.get("aside")) if state.open else not (inputs["virtual"] or inputs.get("seen", True))
    return bare and at_hand and play.set_after != roll.id and not SetUp.of(state).waiting


def _numbers(state: State, task: SetUp) -> Group:
    text = Field("text", "Modifier and target", placeholder="Modifier and target: +5 v15", key="m")
    actions, latest = [Action("Set", command("roll"), [text])], state.latest
    if latest and latest.kind == "roll" and (not state.open or latest.inputs.get("aside")):
        amend = Action("For the last roll", command("correct", result=latest.id), [replace(text, name="details.text")])
        if _awaits_numbers(state, latest):
            actions = [amend, replace(actions[0], label="For the next")]
        else:
            actions.append(amend)
    modifier = "" if task.modifier is None and not task.label else signed((task.modifier or 0) + task.bonus)
    if numbers := joined(" ", modifier, "" if task.target is None else f"v{task.target}"):
        actions.append(Action(f"Clear {numbers}", command("roll", clear=True)))
    return Group("Roll", actions)


def _set_up(state: State, settings: Json) -> Iterator[Group]:
    task, waiting, seat, pinned = set_up_of(state), still_to_play(state), roller(state), bool(Play.of(state).pin)
    claimed = seat if seat in state.tasks and seat != GM and not turns.acting(state) else None
    chosen = next(iter(waiting)) if waiting and task.owner not in waiting else task.owner or claimed
    fallen, chosen = sheets.fallen(state), task.foe or chosen
    names = seat_names(state) | {each.id: each.name for each in foes.present(state) if each.id not in fallen}
    tapped = task.foe or task.owner
    who = [
        Action(name, command("roll", seat="" if key == tapped else key), pressed=key == chosen, key=digit(n))
        for n, (key, name) in enumerate(names.items())
        if key in waiting or not waiting
    ]
    if waiting:
        yield members_row(state, "Group")
        yield Group("Card of", who)
    else:
        seats, begin = len(seat_names(state)), begin_action(state, "Group: several characters roll against one DC")
        yield Group("Who", who[:seats] + begin + who[seats:])
    yield from offers.again_for_gm(state)
    roll = roll_for(state, seat, settings, named=False)
    victims = [] if waiting else list(fight_actions.victims(state, seat, roll))
    yield from victims
    yield _numbers(state, task)
    is_for_an_attack = victims and state.turns.combatants and not (task.kind or task.label or task.target)
    if not is_for_an_attack and "target" not in roll.get("assumed", ()):  # A row less, where it is seldom wanted.
        usual = [Action(str(n), command("roll", text=f"v{n}"), pressed=n == task.target) for n in USUAL_TARGETS]
        yield Group("AC" if roll["kind"] == "attack" else "DC", usual)
    kinds = [Action(k.capitalize(), command("roll", kind=k), pressed=k == roll["kind"]) for k in KINDS]
    named = [
        Action(label, command("roll", text=label), detail=signed(bonus), pressed=label == roll["label"])
        for label, bonus in named_modifiers(state, seat).items()
    ]
    if waiting:
        added = {SetUp.of(state, key).label for key in waiting}
        shared = shared_modifiers(state)
        named = [Action(n, command("group", modifier="" if n in added else n), pressed=n in added) for n in shared]
    yield Group("Kind", kinds + named)
    hide = command("roll", hidden=False) if task.hidden else command("hide_target")
    yield Group(
        "With",
        [
            Action("Advantage", command("roll", advantage=not task.advantage), pressed=task.advantage, key="a"),
            Action(
                "Disadvantage", command("roll", disadvantage=not task.disadvantage), pressed=task.disadvantage, key="d"
            ),
            Action("Pin target", command("roll", pinned=not pinned), pressed=pinned),
            Action("Hide target", hide, pressed=task.hidden, key="h"),
            Action("Secret roll", command("roll", secret=not task.secret), pressed=task.secret, key="s"),
        ],
    )


def _own_roll(state: State, seat: str, settings: Json) -> Iterator[Group]:
    """Of the GM's part it shows only the kind of roll and the named modifier, and not even those if it is secret."""
    own, sent = SetUp.of(state, seat), command("own_roll", character=seat)
    roll = roll_for(state, seat, settings, named=True)
    kind, chosen = (own.kind or "check", own.label) if SetUp.of(state).secret else (roll["kind"], roll["label"])
    yield from fight_actions.own_victims(state, seat, roll)
    yield from offers.again_for_player(state, seat)
    typed = Field("text", "Your modifier", value=signed(own.modifier) if own.modifier else "", placeholder="+0")
    kinds = [Action(k.capitalize(), sent | {"kind": k}, pressed=k == kind) for k in KINDS]
    yield Group("Your roll", [Action("", sent, [typed]), *kinds])
    edges = {"advantage": own.advantage, "disadvantage": own.disadvantage}
    chips = [Action(name.capitalize(), sent | {name: not is_on}, pressed=is_on) for name, is_on in edges.items()]
    for label, bonus in named_modifiers(state, seat).items():
        named = sent | {"named": "" if label == own.label else label}
        chips.append(Action(label, named, detail=signed(bonus), pressed=label == chosen))
    yield Group(actions=chips)


def _draw_odds(state: State, seat: str, settings: Json, *, knows_hand: bool, is_gm: bool) -> str:
    """Every card that the viewer has not seen is equally likely, so the odds betray no hand and no secret roll."""
    deck, roll = state.decks[deck_of(seat)], roll_for(state, seat, settings, named=True)
    veiled = () if is_gm else Play.of(state).veiled
    hands = [
        key
        for key in seat_names(state)
        if (is_open_hand(key, settings) and key not in veiled) or (knows_hand and key == seat)
    ]
    seen = {DISCARDS, *map(hand_pile, hands), *([SECRET_DISCARDS] if is_gm else [])}
    unseen = [card for name, pile in deck.piles.items() if name not in seen for card in pile]
    if not deck.pile(STOCK):
        secret = deck.pile(SECRET_DISCARDS)
        unseen = [*deck.pile(DISCARDS), *(secret if is_gm or not secret else unseen)]
    if not unseen:
        return ""
    strong, middling, weak = (percent(float(share)) for share in bands(unseen).values())
    text = f"A drawn card: {strong} 15 or more, {middling} 9 or 10, {weak} lower."
    if roll["target"] is None or roll["mode"] != "normal" or (not is_gm and (roll["hidden"] or roll["secret"])):
        return text
    return f"{text} It would succeed {percent(float(chance(unseen, roll, settings)))} of the time."


def _rolling(seat: str, choice: Choice, picks: Field) -> Iterator[Group]:
    if choice.must_draw:
        draw = Action(_DRAWS.get(choice.mode, "Draw from the deck"), command("prepare", character=seat), primary=True)
        yield Group(cards=choice.cards, actions=[draw])
        return
    if choice.forced:
        yield Group("Drawn", cards=choice.forced)
    fields = [picks] if choice.pick else []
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
    play, names, hand = Play.of(state), seat_names(state), hand_of(state, seat)
    picked = [replace(picks, name="card")]
    if set(picks.cards) - set(hand) or picks.most != 1:
        return  # A roll is under way.
    offer, answer = play.offer, command("answer_swap", character=seat)
    if offer and offer["to"] == seat:
        can_swap = state.decks[PLAYERS].virtual or offer["card"] in hand_of(state, offer["from"])
        accept = Action("Swap for the chosen card", answer, picked, primary=True, enabled=can_swap, picks=1)
        yield Group(f"{names[offer['from']]} offers", [accept, Action("Decline", answer)], cards=[offer["card"]])
    elif offer and offer["from"] == seat:
        yield Group(f"Offered to {names[offer['to']]}", [Action("Take it back", answer)])
    elif not offer and picks.cards and settings["swaps"] and seat not in (GM, *play.swapped):
        others = [(key, name) for key, name in names.items() if key not in (seat, GM) and hand_of(state, key)]
        offers = [Action(name, command("offer_swap", character=seat, to=key), picked, picks=1) for key, name in others]
        yield from [Group("Swap with", offers)] * bool(offers)


def _hand(state: State, seat: str, settings: Json) -> Iterator[Group]:
    """What the holder of a seat's hand can do with it."""
    hand = hand_of(state, seat)
    picks = Field("cards", "Hand", "cards", cards=hand, most=1, shared=True)
    if seat in Play.of(state).may_discard and seat not in Play.of(state).prepared:
        discard = command("discard", character=seat)
        chosen = Action("Discard {picked}", discard, [replace(picks, most=None)], primary=True, picks=1)
        text = "The ace was a natural 1. Discard any cards, then refill."
        yield Group(text=text, actions=[chosen, Action("Keep them all", discard)])
        return
    if state.decks[deck_of(seat)].virtual:
        choice = Choice.of(state, seat, settings)
        picks = replace(picks, cards=choice.cards, most=choice.pick or 1)
        yield from _rolling(seat, choice, picks)
    else:
        typed = [Field("cards", "Cards in this hand", placeholder="In this hand: ks 7h")]
        books = [("Set as hand", "hand"), ("Discard without rolling", "discard")]
        yield Group(
            cards=hand, actions=[Action(text, command(name, character=seat, cards=""), typed) for text, name in books]
        )
    yield from _swapping(state, seat, settings, picks)


def _seats(state: State, play: Play, settings: Json) -> Iterator[Secret[Group]]:
    names = seat_names(state)
    waiting = [*play.may_discard, *([play.offer["to"]] if play.offer and roller(state) != GM else [])]
    on_show = SetUp.of(state).owner or next(iter(waiting), roller(state) or next(iter(names)))
    for seat, name in names.items():
        tab = Group(tab=f"{name}'s hand", current=seat == on_show)
        shown = hand_of(state, seat) if is_open_hand(seat, settings) else ()
        elsewhere = replace(tab, cards=shown, text=f"{name} plays from their phone.")
        for place, group in enumerate(_hand(state, seat, settings)):
            instead = None if place else Secret(elsewhere, gm=True)
            yield Secret(replace(group, tab=tab.tab, current=tab.current), instead, holder=seat)
        held = _draw_odds(state, seat, settings, knows_hand=True, is_gm=True)
        if seat != GM:
            yield Secret(replace(tab, text=_draw_odds(state, seat, settings, knows_hand=True, is_gm=False)), phone=seat)
        is_known = seat == GM or is_open_hand(seat, settings) or not hand_of(state, seat)
        unheld = held if is_known else _draw_odds(state, seat, settings, knows_hand=False, is_gm=True)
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
    yield from for_gm(_set_up(state, settings))
    yield from fight_actions.combat(state)
    yield from for_gm(fight_actions.damage(state, damage_roller(state), on_phone=False))
    yield from for_phones(state.characters, lambda key: _own_roll(state, key, settings))
    yield from _seats(state, play, settings)
    yield from for_phones(state.characters, lambda key: fight_actions.damage(state, key, on_phone=True))
    if latest and (state.open or (result_on_stage and play.set_after != latest.id)):
        yield from for_gm(fight_actions.shares(state, latest) if latest.kind == "damage" else ())
        yield from for_gm(offers.afterwards(state, None))
        yield from for_phones(state.characters, lambda key: offers.afterwards(state, key))
    for key, whose in ((PLAYERS, "players'"), (GM, "DM's")):
        if not state.decks[key].virtual and not state.decks[key].count:
            yield ask_to_reshuffle(f"every card of the {whose} deck has been seen.", key)
