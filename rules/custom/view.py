"""A file's game as the pages show it."""

from dataclasses import replace
from typing import cast

from rules import turns
from rules.custom.actions import all_actions, counters
from rules.custom.outcomes import Outcome
from rules.custom.play import (
    Draw,
    Inputs,
    Task,
    combatants,
    deck_for,
    is_drawn_by,
    is_unnamed_joker,
    waiting,
)
from rules.custom.spec import EVERYONE, Rules
from rules.custom.words import card_name
from rules.hands import seat_view
from rules.state import GM, PLAYER, Json, Result, State
from rules.table import Table
from rules.text import joined
from rules.views import Guarded, ResultView, Secret, Side, Tally, TaskView, Turn

_NOT_SENT = ("line", "text", "tone", "rank", "part", "reshuffle")


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"


def show(result: Result) -> Guarded[ResultView]:
    shown, inputs = in_full(result), cast(Inputs, result.inputs)
    if not inputs.get("concealed"):
        return shown
    count, title = len(inputs["drawn"][PLAYER]), joined(" · ", result.name, inputs["move"])
    backs = [Side(PLAYER, "", [], backs=count)]
    unknown = dict.fromkeys(shown.outcome) | {"move": inputs["move"], "cards": [], "gm": [], "label": ""}
    face_down = ResultView(outcome=unknown, title=title, sides=backs, headline=f"Draws {_cards(count)}")
    return Secret(shown, face_down, gm=True, phone=result.character or "")


def in_full(result: Result) -> ResultView:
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
        outcome={key: value for key, value in outcome.items() if key not in _NOT_SENT},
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


def _prompt(state: State, draw: Draw) -> str:
    move, task, count, names = draw.move, Task.of(state, draw.giver), draw.numbers.wanted(draw.move), combatants(state)
    if draw.lacks in ("character", "suit"):
        return "Whose draw is it?" if draw.lacks == "character" else "Name the suit"
    if move.opponent == EVERYONE and names and not waiting(state):
        first = f"{turns.ranked(state)[0].name} {move.highest or 'goes first'}"
        return f"{acting.name} acts" if (acting := turns.acting(state)) else first
    if move.one_by_one and (draw.numbers.draw or 1) > 1:
        return f"Turn card {task.turned + 1} of {draw.numbers.draw}"
    if GM in draw.cards and draw.cards[PLAYER] and (task.enough or draw.scorer.taken(draw.cards[PLAYER])):
        return "The GM draws"
    verb = "play" if move.from_hand else "draw"
    if move.may_stop or move.until:
        cards = f"up to {_cards(count)}" if count else "one card at a time"
    else:
        cards = _cards(count) if count else "any cards"
    gm = f", and the GM {_cards(draw.numbers.gm_draw)}" if draw.numbers.gm_draw else ""
    return f"{draw.name} {verb}s {cards}{gm}" if draw.name else f"{verb.capitalize()} {cards}{gm}"


def _order(state: State, draw: Draw) -> list[Turn]:
    """Those who have their cards, ranked, and then those who wait."""

    def waiter(place: Turn) -> Turn:
        draws = place.id == draw.inputs["seat"]
        return replace(place, value="", current=draws, cards=draw.cards[PLAYER] if draws else [])

    return [place if place.id in state.placings else waiter(place) for place in turns.in_order(state)]


def _warnings(rules: Rules, table: Table, draw: Draw) -> list[str]:
    warnings = []
    for card in (face.card for face in table.faces if not is_drawn_by(rules, draw.move, face.card)):
        in_deck = card in rules.deck.cards or is_unnamed_joker(rules, card)
        where = f"drawn for {draw.move.name}" if in_deck else "in this game's deck"
        warnings.append(f"{card_name(card or '')} is not {where}, and is not counted.")
    if table.faces and PLAYER in draw.inputs["virtual"] and not draw.used:
        warnings.append("The deck is virtual, so real cards are not counted.")
    return warnings


def view(rules: Rules, state: State, table: Table, settings: Json) -> TaskView:
    draw = Draw.of(rules, state, table)
    task, ending = Task.of(state, draw.giver), state.ending
    in_rounds = draw.move.opponent == EVERYONE and bool(combatants(state))
    is_open = settings.get("hands") == "open"
    seats = [
        seat_view(state, deck_for(rules, state, PLAYER, seat), seat, each.name, is_open=is_open)
        for seat, each in state.characters.items()
    ]
    target = "" if draw.numbers.against is None else f"against {draw.numbers.against}"
    labels = {PLAYER: (draw.name or "Player") * (GM in draw.cards), GM: "GM"}
    prompt = _prompt(state, draw)
    more_to_turn = draw.move.one_by_one and (draw.numbers.draw or 1) > 1
    seat = state.turns.current if in_rounds and not waiting(state) else draw.inputs["seat"]
    if in_rounds and not waiting(state) and any(deck.shuffle_due and not deck.virtual for deck in state.decks.values()):
        prompt += ". Shuffle the deck after this round"

    def side(name: str, cards: list[str | None]) -> Guarded[Side]:
        shown = Side(name, labels[name], cards, backs=table.backs.get(name, 0) * (name == GM))
        if name == GM or is_open or draw.move.to != "hand" or not draw.character:
            return shown
        return Secret(shown, Side(name, labels[name], [], backs=len(cards)), gm=True, phone=draw.character)

    return TaskView(
        active=in_rounds or task.begun or bool(task.stakes) or any(draw.cards.values()),
        character=seat if seat in state.characters else None,
        title=f"Round {state.turns.round}" if in_rounds else draw.name,
        headline="" if in_rounds else "The end" if ending else joined(" ", draw.move.name, target),
        prompt=ending or prompt,
        stakes=task.stakes,
        next=prompt if more_to_turn and not ending and not state.open else "",
        sides=[side(name, cards) for name, cards in draw.cards.items()],
        warnings=_warnings(rules, table, draw),
        seats=[seat for seat in seats if seat.count],
        order=_order(state, draw) if in_rounds else [],
        counters=[Tally(label, value) for label, _, _, value in counters(rules, state) if value is not None],
        actions=list(all_actions(rules, state, table, draw)),
    )
