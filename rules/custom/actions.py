"""What the GM and each phone can do in a file's game."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules import turns
from rules.cards import BLACK_JOKER, RED_JOKER
from rules.custom.amounts import is_die, slots
from rules.custom.commands import gms_slots, is_anothers_draw, may_cheat, why_no_draw
from rules.custom.forecast import odds_in_words
from rules.custom.play import Draw, Task, combatants, counters_of, deck_for, is_personal, is_unnamed_joker, waiting
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, Move, Rules
from rules.custom.words import SUITS, card_name
from rules.hands import hand_pile
from rules.state import PLAYER, State
from rules.table import Table
from rules.text import joined
from rules.views import Action, Field, Group, Secret, ask_gm, command, digit

_LABELS = {
    "draw": "Cards to draw",
    "gm_draw": "GM draws",
    "against": "Target",
    "edge": "Edge",
    "add": "Bonus",
    "gm_add": "GM's bonus",
    "redraw": "Redraw up to",
    "bust": "Bust above",
    "at_least": "At least",
    "at_most": "At most",
}


def slot_fields(rules: Rules, move: Move, given: Mapping[str, int | str], within: str) -> Iterator[Field]:
    """A field for each thing that the move asks for."""
    picks_any = move.from_hand and move.amounts["draw"] == (ASK,)  # Picking the cards says how many there are.
    asked = [(slot, key, term) for slot, key, term in slots(move) if slot and not (picks_any and key == "draw")]
    labels = []
    for _, key, term in asked:
        extra = key == "draw" and term == ASK and len(move.amounts[key]) > 1
        label = "Stat" if term == ANY_STAT else "Extra cards" if extra else _LABELS[key]
        labels.append(f"{label} ({term})" if is_die(term) else label)
    for place, ((slot, key, term), label) in enumerate(zip(asked, labels, strict=True)):
        name = joined(".", within, slot)
        label += f" {earlier + 1}" if (earlier := labels[:place].count(label)) else ""
        if term == ANY_STAT:
            stats = [("", "None"), *((stat.key, stat.key) for stat in rules.stats)]
            yield Field(name, label, "choice", given.get(slot, ""), choices=stats)
        else:
            yield Field(name, label, "number", given.get(slot), placeholder="+1 or -1" * (key == "edge"))
    if move.suit == ASK:
        suits = [(name, name.capitalize()) for name in SUITS]
        yield Field(joined(".", within, "suit"), "Suit", "choice", given.get("suit", ""), choices=suits)


def _choices(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Group]:
    """Setting the draw up."""
    set_up, move = command("set_up", character=phone if draw.move.opponent != EVERYONE else None), draw.move
    if len(rules.moves) > 1:
        moves = [
            Action(
                name,
                set_up | {"move": name},
                pressed=None if each.is_cardless else each is move,
                enabled=not each.is_cardless
                or bool(draw.character or not (state.characters and is_personal(rules, each))),
            )
            for name, each in rules.moves.items()
        ]
        yield Group("Move", moves)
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
        if phone and slot in gms_slots(state, move):
            continue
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


def _is_under_way(draw: Draw) -> bool:
    return draw.may_go_on and bool(draw.cards[PLAYER])


def _next_draw(rules: Rules, state: State, draw: Draw, seat: str | None) -> tuple[State, Draw]:
    """The draw that dealing would be for. A verdict that is showing is closed first."""
    if not state.open or state.open.pending:
        return state, draw
    state = replace(state, open=None, tasks={k: task for k, task in state.tasks.items() if k not in state.open.takes})
    return state, Draw.of(rules, state, Table(), seat)


def _drawing(rules: Rules, state: State, draw: Draw, phone: str | None) -> Iterator[Group]:
    move, virtual, actions = draw.move, draw.inputs["virtual"], []
    reason = ""
    if move.opponent == EVERYONE and combatants(state):
        due = [seat for seat in waiting(state) if phone in (None, seat)]
        due = [seat for seat in due if not (move.from_hand and seat in state.characters)]
        if any(state.decks[deck_for(rules, state, PLAYER, seat)].virtual for seat in due):
            can = not (phone and why_no_draw(rules, state, draw))
            actions.append(Action("Draw" if phone else "Deal", command("draw"), primary=True, enabled=can, key="d"))
    elif virtual and not (move.from_hand and PLAYER in virtual):
        label = "Draw for the GM" if PLAYER not in virtual else "Draw again" if _is_under_way(draw) else "Draw"
        reason = why_no_draw(rules, *_next_draw(rules, state, draw, phone))
        actions.append(Action(label, command("draw"), primary=True, enabled=not reason, key="d"))
    if _is_under_way(draw):
        actions.append(Action("Stop", command("stop"), key="s"))
    elif not state.open and draw.lacks == "cards" and PLAYER not in virtual and (draw.used or move.from_hand):
        actions.append(Action("Score these cards" if draw.used else "Play no card", command("stop"), key="s"))
    if (text := reason or odds_in_words(rules, state, draw)) or actions:
        yield Group(actions=actions, text=text)


def _hands(rules: Rules, state: State, draw: Draw, draws: Mapping[str, Draw]) -> Iterator[Secret[Group]]:
    latest, cheats = state.latest, may_cheat(rules, state)
    if latest and cheats and PLAYER not in latest.inputs["virtual"]:
        typed = Field("card", "A card from the hand", required=True)
        yield Secret(Group(actions=[Action("Cheat", command("cheat"), [typed])]), gm=True, phone=latest.character or "")
    for seat, character in state.characters.items():
        deck, actions = state.decks[deck_for(rules, state, PLAYER, seat)], []
        hand = deck.pile(hand_pile(seat))
        own = _next_draw(rules, state, draws[seat], seat)[1]
        picks = Field(
            "cards", "Hand", "cards", cards=hand, most=own.numbers.wanted(own.move) if own.move.from_hand else 1
        )
        if own.move.from_hand and (own.move.opponent != EVERYONE or seat in waiting(state)) and not own.cards[PLAYER]:
            play, least = command("draw", character=seat), min(picks.most or 1, len(hand))
            can = not (why_no_draw(rules, state, own) or is_anothers_draw(rules, state, seat))
            actions.append(Action("Play {picked}", play, [picks], primary=True, enabled=can, picks=least))
            actions += [] if picks.most else [Action("Play no card", play, enabled=can)]
        if latest and cheats and latest.character == seat and PLAYER in latest.inputs["virtual"]:
            actions.append(Action("Cheat", command("cheat", character=seat), [replace(picks, name="card")], picks=1))
        if deck.virtual and (hand or actions):
            current = seat == (draw.character or (latest and latest.character))
            yield Secret(
                Group(actions=actions, cards=() if actions else hand, tab=f"{character.name}'s hand", current=current),
                holder=seat,
            )


def _round(state: State) -> Iterator[Group]:
    chosen, edit = Task.of(state).owner, command("combatants")
    for each in turns.ranked(state):
        seat, name, has_card = each.id, each.name, each.id in state.placings
        hold = Action("Hold", edit | {"hold": seat}, pressed=seat in state.turns.held, title=f"{name} holds")
        choose = command("set_up", character="" if seat == chosen else seat)
        actions = [
            *[hold] * has_card,
            Action("↻" if has_card else "Next", choose, pressed=seat == chosen, title=f"The next card is {name}'s"),
            Action("×", edit | {"remove": seat}, title=f"Remove {name}"),
        ]
        yield Group(name, actions, place="order", current=seat == state.turns.current)
    names, dealt = [state.characters[key].name for key in turns.absent(state)], bool(state.placings)
    yield Group(
        actions=[
            Action("Next turn", command("next_turn"), primary=True, enabled=dealt, key="x"),
            Action("Next round", command("next_round"), enabled=dealt),
            *(Action(f"Add {name}", edit | {"add": name}) for name in names),
        ]
    )
    yield Group(
        actions=[
            Action("Add", command("combatants"), [Field("add", "Combatants", placeholder="Combatants: Ogre, Wolves")])
        ]
    )


def counters(rules: Rules, state: State) -> Iterator[tuple[str, str, str | None, int | None]]:
    """Each one's label, name, character and value, with an open result's changes in it."""
    for name, counter in rules.counters.items():
        for seat in state.characters if counter.each else [None]:
            value = counters_of(rules, state, seat)[name]
            if state.open and seat in (None, state.open.character) and name in state.open.outcome["changes"]:
                value = state.open.outcome["changes"][name][1]
            yield (f"{state.characters[seat].name}'s {name}" if seat else name), name, seat, value


def all_actions(rules: Rules, state: State, table: Table, draw: Draw) -> Iterator[Secret[Group]]:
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
    for label, name, seat, value in counters(rules, state):
        number = Field("value", label, "number", value, required=True)
        groups.append(
            Group(label, [Action("", command("counter", name=name, character=seat), [number])], place="aside")
        )
    upkeep = [Action("New game", command("new_game"), confirm="Begin again, with whole decks and fresh counters?")]
    upkeep += [Action("Fill the hands", command("fill_hands"))] * (bool(rules.deck.hand) and not rules.deck.refill)
    yield from (Secret(group, gm=True) for group in (*groups, Group(actions=upkeep, place="aside")))
    draws = {
        seat: draw if draw.character == seat else Draw.of(rules, state, Table(), seat) for seat in state.characters
    }
    yield from _hands(rules, state, draw, draws)
    for seat, own in draws.items():
        is_under_way = not state.open and any(draw.cards.values()) and draw.character not in (None, seat)
        if not is_anothers_draw(rules, state, seat):
            mine = [*_choices(rules, state, own, seat)] if own.move.opponent != EVERYONE else []
            yield from (
                Secret(group, phone=seat)
                for group in (
                    *mine,
                    *([] if is_under_way and own.move.opponent != EVERYONE else _drawing(rules, state, own, seat)),
                )
            )
