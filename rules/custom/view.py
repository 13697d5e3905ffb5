"""A file's game as the pages show it, and what each person can do."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from rules.cards import BLACK_JOKER, RED_JOKER
from rules.custom.commands import may_cheat, ranked
from rules.custom.odds import chance
from rules.custom.play import (
    Draw,
    Inputs,
    Play,
    combatants,
    counters_of,
    deck_for,
    hand_pile,
    is_unnamed_joker,
    waiting,
)
from rules.custom.scoring import Outcome, is_die, slots
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, Move, Rules
from rules.custom.words import SUITS, card_name
from rules.decks import STOCK
from rules.state import GM, PLAYER, Json, Result, State
from rules.table import Table
from rules.text import joined, percent
from rules.views import (
    Action,
    Field,
    Group,
    Place,
    ResultView,
    Seat,
    Secret,
    Side,
    Tally,
    TaskView,
    ask_gm,
    command,
    digit,
)

_LABELS = {
    "draw": "Cards",
    "gm_draw": "GM's cards",
    "against": "Target",
    "edge": "Edge",
    "add": "Bonus",
    "redraw": "Redraw up to",
}


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def show(result: Result) -> ResultView:
    inputs, outcome = cast(Inputs, result.inputs), cast(Outcome, result.outcome)
    drawn, card, line = inputs["drawn"], outcome["card"], outcome["line"]
    plain_number = line == str(outcome["total"])
    card_speaks = (
        plain_number
        and card
        and len(outcome["cards"]) == 1
        and (outcome["text"] or (outcome["part"] and not inputs["given"]))
    )
    headline = outcome["label"] or (
        card_name(card or "") if card_speaks else outcome["hand"] and line or str(outcome["total"])
    )
    counted = [
        f"{name} {after}" if before is None else f"{name} {before} → {after}"
        for name, (before, after) in outcome["changes"].items()
    ]
    others = len(drawn[PLAYER]) > len(outcome["cards"])
    sides = [
        Side(
            PLAYER,
            (result.name or "Player") * (GM in drawn),
            outcome["cards"],
            passed=_passed(drawn[PLAYER], outcome["cards"]) if others else (),
        )
    ]
    return ResultView(
        outcome={key: value for key, value in outcome.items() if key not in ("line", "text", "tone", "rank", "part")},
        title=joined(
            " · ",
            result.name,
            inputs["move"],
            outcome["part"],
            *(value for value in inputs["given"].values() if isinstance(value, str)),
        ),
        sides=sides
        + ([Side(GM, "GM", outcome["gm"], passed=_passed(drawn[GM], outcome["gm"]))] if GM in drawn else []),
        headline=headline,
        tone=outcome["tone"],
        line="" if card_speaks or line == headline else line,
        text=joined("\n", outcome["text"], outcome["ending"] and f"The end. {outcome['ending']}"),
        advice=joined(" · ", *counted, "Draw again, or stop" if result.pending else ""),
    )


def _passed(drawn: list[str], counted: list[str]) -> list[str]:
    rest = list(drawn)
    for card in counted:
        rest.remove(card)
    return rest


def slot_fields(rules: Rules, move: Move, given: Mapping[str, int | str], within: str) -> Iterator[Field]:
    """A field for each thing that the move asks for."""
    for slot, key, term in slots(move):
        label = _LABELS[key] + slot.removeprefix(key).rjust(2).rstrip()
        if term == ANY_STAT:
            stats = [("", "None"), *((stat.key, stat.key) for stat in rules.sheet)]
            yield Field(
                f"{within}.{slot}",
                f"Stat{label.removeprefix(_LABELS[key])}",
                "choice",
                given.get(slot, ""),
                choices=stats,
            )
        elif slot:
            yield Field(f"{within}.{slot}", f"{label} ({term})" if is_die(term) else label, "number", given.get(slot))
    if move.suit == ASK:
        suits = [(name, name.capitalize()) for name in SUITS]
        yield Field(f"{within}.suit", "Suit", "choice", given.get("suit", ""), choices=suits)


def _odds(rules: Rules, state: State, draw: Draw) -> str:
    """Cards in hands count as unseen, so the odds give none away."""

    def unseen(side: str) -> tuple[str, ...]:
        deck = state.decks[draw.inputs["decks"][side]]
        pool = sorted(
            card for name, pile in deck.piles.items() if name == STOCK or name.startswith("hand") for card in pile
        )
        on_top = next((cards for part in rules.deck.stack if (cards := [c for c in pool if c in part])), pool)
        return tuple(card for card in on_top if deck.virtual or card not in draw.cards[side])

    decks = draw.inputs["decks"]
    if draw.move.from_hand or draw.lacks in ("character", "suit") or (draw.cards[PLAYER] and draw.move.keep != "last"):
        return ""
    gm_pool = unseen(GM) if decks.get(GM, decks[PLAYER]) != decks[PLAYER] else None
    if not (found := chance(rules, draw.move, draw.numbers, unseen(PLAYER), gm_pool)):
        return ""
    exact = found[1] and not any(state.decks[key].estimate or state.decks[key].adjustment for key in decks.values())
    what = " with the next card" if draw.move.may_stop else ""
    return (
        f"{percent(float(found[0]))} to succeed{what}"
        if exact
        else f"About {percent(float(found[0]))} to succeed{what}: an estimate"
    )


def _prompt(state: State, draw: Draw) -> str:
    move, play, count = draw.move, Play.of(state), draw.numbers.wanted(draw.move)
    if draw.lacks in ("character", "suit"):
        return "Whose draw is it?" if draw.lacks == "character" else "Name the suit"
    if move.opponent == EVERYONE and combatants(state) and not waiting(state):
        return f"{combatants(state)[play.current]} acts" if play.current in combatants(state) else "Everyone has a card"
    if move.one_by_one and (draw.numbers.draw or 1) > 1:
        return f"Turn card {play.turned + 1} of {draw.numbers.draw}"
    verb = "play" if move.from_hand else "draw"
    cards = "any cards" if not count else f"up to {_cards(count)}" if move.may_stop else _cards(count)
    gm = f", and the GM {_cards(draw.numbers.gm_draw)}" if draw.numbers.gm_draw else ""
    return f"{draw.name} {verb}s {cards}{gm}" if draw.name else f"{verb.capitalize()} {cards}{gm}"


def _choices(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Group]:
    """Setting the draw up."""
    set_up, move = command("set_up", character=phone if draw.move.opponent != EVERYONE else None), draw.move
    if len(rules.moves) > 1:
        yield Group("Move", [Action(name, set_up | {"move": name}, pressed=name == move.name) for name in rules.moves])
    if not phone and len(state.characters) > 1 and move.opponent != EVERYONE:
        people = [
            Action(
                each.name,
                set_up | {"character": "" if key == draw.character else key},
                pressed=key == draw.character,
                key=digit(n),
            )
            for n, (key, each) in enumerate(state.characters.items())
        ]
        yield Group("Who", people)
    for asked in slot_fields(rules, move, draw.inputs["given"], "values"):
        slot = asked.name.removeprefix("values.")
        if asked.choices:
            chips = [
                Action(
                    label,
                    set_up | {"values": {slot: "" if value == asked.value else value}},
                    detail=str(draw.inputs["sheet"].get(value, "")),
                    pressed=value == asked.value,
                )
                for value, label in asked.choices
                if value
            ]
            yield Group(asked.label, chips)
        else:
            yield Group(asked.label, [Action("", set_up, [asked])])


def _drawing(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Group]:
    move, virtual, actions = draw.move, draw.inputs["virtual"], []
    if move.opponent == EVERYONE and combatants(state):
        due = [seat for seat in waiting(state) if phone in (None, seat)]
        if any(state.decks[deck_for(rules, state, PLAYER, seat)].virtual for seat in due):
            actions.append(Action("Draw" if phone else "Deal", command("draw"), primary=True, key="d"))
    elif virtual and not (move.from_hand and PLAYER in virtual):
        label = (
            "Draw again" if state.open and state.open.pending else "Draw" if PLAYER in virtual else "Draw for the GM"
        )
        actions.append(Action(label, command("draw"), primary=True, key="d"))
    if state.open and draw.may_go_on:
        actions.append(Action("Stop", command("stop"), key="s"))
    elif not state.open and draw.lacks == "cards" and PLAYER not in virtual and (draw.used or move.from_hand):
        actions.append(Action("Score these cards" if draw.used else "Play no card", command("stop"), key="s"))
    if (odds := _odds(rules, state, draw)) or actions:
        yield Group(actions=actions, text=odds)


def _hands(rules: Rules, state: State, draw: Draw) -> Iterator[Secret[Group]]:
    latest, cheats = state.latest, may_cheat(rules, state)
    if latest and cheats and PLAYER not in latest.inputs["virtual"]:
        typed = Field("card", "A card from the hand", required=True)
        yield Secret(Group(actions=[Action("Cheat", command("cheat"), [typed])]), gm=True, phone=latest.character or "")
    for seat, character in state.characters.items():
        deck, actions = state.decks[deck_for(rules, state, PLAYER, seat)], []
        hand = deck.pile(hand_pile(seat))
        picks = Field(
            "cards", "Hand", "cards", cards=hand, most=draw.numbers.wanted(draw.move) if draw.move.from_hand else 1
        )
        if draw.move.from_hand:
            play, least = command("draw", character=seat), min(picks.most or 1, len(hand))
            actions.append(Action("Play {picked}", play, [picks], primary=True, picks=least))
            actions += [] if picks.most else [Action("Play no card", play)]
        if latest and cheats and latest.character == seat:
            actions.append(Action("Cheat", command("cheat", character=seat), [replace(picks, name="card")], picks=1))
        if deck.virtual and (hand or actions):
            current = seat == (draw.character or (latest and latest.character))
            yield Secret(
                Group(actions=actions, cards=() if actions else hand, tab=f"{character.name}'s hand", current=current),
                holder=seat,
            )


def _round(state: State) -> Iterator[Group]:
    play, names = Play.of(state), combatants(state)
    for seat in (*ranked(state), *waiting(state)):
        holds, edit = seat in play.held, command("combatants")
        actions = [Action("Hold", edit | {"hold": seat}, pressed=holds, title=f"{names[seat]} holds")] * (
            seat in play.dealt
        )
        choose = command("set_up", character="" if seat == play.seat else seat)
        actions.append(
            Action(
                "↻" if seat in play.dealt else "Next",
                choose,
                pressed=seat == play.seat,
                title=f"The next card is {names[seat]}'s",
            )
        )
        actions.append(Action("×", edit | {"remove": seat}, title=f"Remove {names[seat]}"))
        yield Group(names[seat], actions, place="order", current=seat == play.current)
    turns = [
        Action("Next turn", command("next_turn"), primary=True, key="x"),
        Action("Next round", command("next_round")),
    ]
    back = [
        Action(f"Add {each.name}", command("combatants", add=each.name))
        for key, each in state.characters.items()
        if key in play.absent
    ]
    yield Group(actions=[replace(action, enabled=bool(play.dealt)) for action in turns] + back)
    yield Group(
        actions=[
            Action("Add", command("combatants"), [Field("add", "Combatants", placeholder="Combatants: Ogre, Wolves")])
        ]
    )


def _counters(rules: Rules, state: State) -> Iterator[tuple[str, str, str | None, int | None]]:
    """Each one's label, name, character and value, with an open result's changes in it."""
    for name, counter in rules.counters.items():
        for seat in state.characters if counter.each else [None]:
            value = counters_of(rules, state, seat)[name]
            if state.open and seat in (None, state.open.character) and name in state.open.outcome["changes"]:
                value = state.open.outcome["changes"][name][1]
            yield (f"{state.characters[seat].name}'s {name}" if seat else name), name, seat, value


def _actions(rules: Rules, state: State, table: Table, draw: Draw) -> Iterator[Secret[Group]]:
    for face in (face for face in table.faces if is_unnamed_joker(rules, face.card)):
        answers = [Action(card_name(code), command("fix", id=face.id, card=code)) for code in (RED_JOKER, BLACK_JOKER)]
        yield ask_gm("Which joker is this?", *answers)
        break
    for key, deck in state.decks.items():
        if not deck.virtual and not deck.count and deck.spent and rules.deck.reshuffle != "never":
            yield ask_gm(
                "By the books, the deck is empty. Shuffle the discards.",
                Action("Reshuffled", command("reshuffle", deck=key)),
            )
    groups = [*_choices(rules, state, draw, None), *_drawing(rules, state, draw, None)]
    groups += _round(state) if draw.move.opponent == EVERYONE else ()
    for label, name, seat, value in _counters(rules, state):
        number = Field("value", label, "number", value, required=True)
        groups.append(
            Group(label, [Action("", command("counter", name=name, character=seat), [number])], place="aside")
        )
    upkeep = [Action("New game", command("new_game"), confirm="Begin again, with whole decks and fresh counters?")]
    upkeep += [Action("Fill the hands", command("fill_hands"))] * (bool(rules.deck.hand) and not rules.deck.refill)
    yield from (Secret(group, gm=True) for group in (*groups, Group(actions=upkeep, place="aside")))
    yield from _hands(rules, state, draw)
    for seat in state.characters:
        if not (state.open and state.open.pending and draw.character != seat):
            own = draw if draw.character == seat else Draw.of(rules, state, Table(), seat)
            mine = [*_choices(rules, state, own, seat)] if draw.move.opponent != EVERYONE else []
            yield from (Secret(group, phone=seat) for group in (*mine, *_drawing(rules, state, own, seat)))


def view(rules: Rules, state: State, table: Table, settings: Json) -> TaskView:
    draw, play, names = Draw.of(rules, state, table), Play.of(state), combatants(state)
    in_rounds = draw.move.opponent == EVERYONE and bool(names)
    order = [
        Place(seat, names[seat], "holds" if seat in play.held else dealt["label"], seat == play.current, dealt["cards"])
        if (dealt := play.dealt.get(seat))
        else Place(
            seat,
            names[seat],
            "",
            seat == draw.inputs["seat"],
            draw.cards[PLAYER] if seat == draw.inputs["seat"] else [],
        )
        for seat in (*ranked(state), *waiting(state))
        if in_rounds
    ]
    hands = {seat: state.decks[deck_for(rules, state, PLAYER, seat)].pile(hand_pile(seat)) for seat in state.characters}
    strangers = [
        face.card
        for face in table.faces
        if face.card not in (None, *rules.deck.cards) and not is_unnamed_joker(rules, face.card)
    ]
    warnings = [f"{card} is not in this game's deck, and is not counted." for card in strangers]
    if table.faces and PLAYER in draw.inputs["virtual"] and not draw.used:
        warnings.append("The deck is virtual, so real cards are not counted.")
    target = "" if draw.numbers.against is None else f"against {draw.numbers.against}"
    labels = {PLAYER: (draw.name or "Player") * (GM in draw.cards), GM: "GM"}
    prompt = _prompt(state, draw)
    return TaskView(
        active=in_rounds or play.begun or any(draw.cards.values()),
        title=f"Round {play.round}" if in_rounds else draw.name,
        headline="" if in_rounds else "The end" if play.ending else joined(" ", draw.move.name, target),
        prompt=play.ending or prompt,
        next=prompt
        if draw.move.one_by_one and (draw.numbers.draw or 1) > 1 and not play.ending and not state.open
        else "",
        sides=[
            Side(side, labels[side], cards, backs=table.backs.get(side, 0) * (side == GM))
            for side, cards in draw.cards.items()
        ],
        warnings=warnings,
        seats=[
            Seat(
                seat,
                state.characters[seat].name,
                len(hand),
                hand if settings.get("hands") == "open" else Secret(hand, holder=seat),
            )
            for seat, hand in hands.items()
            if hand
        ],
        order=order,
        counters=[Tally(label, value) for label, _, _, value in _counters(rules, state) if value is not None],
        actions=list(_actions(rules, state, table, draw)),
    )
