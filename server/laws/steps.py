"""One random thing that happens at a table, and the laws that can be checked straight after it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random

import msgspec

from rules.game import POWERS
from rules.packs import upright
from rules.state import GM, Json
from rules.views import Viewer, reveal
from server.laws import looking_back
from server.laws.breaches import Breach, require_same
from server.laws.people import SET_UP, Refusal, filled, offered, some_cards, tap
from server.laws.table import TV, Table


def views(table: Table) -> dict[str, Json]:
    return {who: table.view(who) for who in table.viewers}


def edited(source: str) -> str:
    """The game with one more stat, which its first move adds."""
    if "Omen" in source or re.search(r"(?m)^(add|sheet\S*) =", source):
        return source + "\n# Edited.\n"
    source = source if "[sheet]" in source else source.replace("[[moves]]", "[sheet]\n\n[[moves]]", 1)
    source = re.sub(r"\[sheet\].*", "[sheet]\nOmen = 1", source, count=1)
    return source.replace("[[moves]]", '[[moves]]\nadd = "Omen"', 1).partition("[[examples]]")[0]


def _from_a_menu(table: Table, rng: Random) -> None:
    """What the GM's page offers beside the listed actions."""
    view, state, game = table.view(), table.campaign.state, table.campaign.game
    deck, character = rng.choice(view["decks"]), rng.choice(list(state.characters.values()))
    commands: list[Json] = [
        {"type": "note", "text": "The rain goes on."},
        {"type": "reshuffle", "deck": deck["id"]},
        {"type": "save_character", "id": character.id, "name": f"{character.name[:2]}{rng.randint(1, 99)}"},
        {"type": "set_count", "deck": deck["id"], "count": rng.randint(0, 4)},
        {"type": "new_deck", "deck": deck["id"], "virtual": deck["virtual"] != (rng.random() < 0.3)},
        {"type": "remove_character", "id": character.id}
        if character.id not in table.phones
        else {"type": "save_character", "name": "Di", "virtual": deck["virtual"]},
        *[{"type": "confirm"}] * 3,
    ]
    if options := [option for option in game.options if option.choices or isinstance(option.default, bool)]:
        option = rng.choice(options)
        value = rng.choice(option.choices)[0] if option.choices else rng.random() < 0.5
        commands += [{"type": "configure", "settings": {option.key: value}}] * 2
    if game.source:
        commands.append({"type": "update_rules", "text": edited(game.source)})
    for card in rng.sample(view["cards"], min(3, len(view["cards"]))):
        name = rng.choice([*some_cards(table, rng, 3), "none", "aside"])
        commands.append({"type": "fix", "id": card["id"], "card": name})
    if places := table.places:
        typed = {rng.choice(places).id: game.written(some_cards(table, rng, 1))}
        commands.append({"type": "cards", "sides": typed, "mode": rng.choice(["auto", "play", "add"])})
    if view["cards"]:
        commands.append({"type": "clear_table"})
    if view["results"]:
        change = rng.choice([{"character": character.id}, {"player": some_cards(table, rng, 1)[0]}])
        commands.append({"type": "correct", "result": rng.choice(view["results"])["id"], **change})
    if view["repeat"]:
        answer = rng.choice(["reshuffled", "anyway"])
        commands.append({"type": "answer_repeat", "result": view["repeat"]["result"], "answer": answer})
    try:
        table.send(rng.choice(commands))
    except Refusal:
        table.counts["refused"] += 1


def _answer(table: Table, rng: Random) -> None:
    if doubts := [card for card in table.view()["cards"] if card["status"] == "doubt"]:
        name = (doubts[0]["guesses"] or [doubts[0]["card"] or "none"])[0]
        try:
            table.send({"type": "fix", "id": doubts[0]["id"], "card": name})
        except Refusal:
            table.counts["refused"] += 1


def _by_a_person(table: Table, rng: Random) -> None:
    checked = rng.random() < 0.1
    before, revision = views(table) if checked else {}, table.campaign.revision
    if (luck := rng.random()) < 0.15:
        _from_a_menu(table, rng)
    elif luck < 0.4 and table.has_a_question:
        _answer(table, rng)
    else:
        tap(table, rng, GM if luck < 0.75 else rng.choice(table.viewers[2:]))
    if checked and ((after := views(table)) != before or revision != table.campaign.revision):
        other = table.fork()
        for name, expected in (("undo", before), ("redo", after)):
            try:
                other.send({"type": name})
            except Refusal as error:
                raise Breach(1, f"{name} is refused: {error}") from error
            require_same(1, f"after {name}", views(other), expected)


def _get_on(table: Table, rng: Random) -> None:
    """Taps at random seldom finish a task that takes several people, so this presses the leading buttons."""

    def leads(action: Json) -> bool:
        return bool(action["primary"] and action["command"]["type"] != "cards")

    for _ in range(4):
        if not any(tap(table, rng, who, leads) for who in (GM, *table.viewers[2:])):
            tap(table, rng, GM, lambda action: action["command"]["type"] in SET_UP and not action["pressed"])


def _result_ids(table: Table) -> list[str]:
    state = table.campaign.state
    return [result.id for result in (*state.results, state.open) if result]


def _withdrawals(table: Table) -> set[str]:
    return {note.id for note in table.campaign.state.notes if note.kind == "withdrawal"}


def _in_play(view: Json) -> list[Json]:
    lying = (card for card in view["cards"] if "swept away" not in card["question"])
    return [card for card in lying if card["status"] in ("fresh", "doubt") and card["card"] != "back"]


def _lay(table: Table, rng: Random) -> None:
    game, before = table.campaign.game, _result_ids(table)
    backs, side = [card for card in table.lying if not card.face_up], rng.choice(list(game.sides))
    if backs and rng.random() < 0.5:
        table.turn(rng.choice(backs))
    elif len(table.lying) < 10:
        places = [place.id for place in table.places if place.side == side]
        zone = rng.choice(places) if places and (side not in places or rng.random() < 0.4) else ""
        face_up = not (side == GM and game.whole_sides and rng.random() < 0.7)
        table.place(side, some_cards(table, rng, 1)[0], face_up=face_up, sure=rng.random() > 0.03, zone=zone)
    table.look()
    if (new := [key for key in _result_ids(table) if key not in before]) and rng.random() < 0.2:
        other, written = table.fork(), game.journal and rng.random() < 0.5
        if written:  # The page sends a paragraph that was still being written when the card came.
            other.send({"type": "note", "text": "A knock at the door.", "before": new[-1]})
        other.send({"type": "undo"})
        if new[-1] in _result_ids(other) or not {*before[len(new) :]} <= {*_result_ids(other)}:
            raise Breach(1, "undo after a result takes back something else")
        if written and other.campaign.state.notes[-1].text != "A knock at the door.":
            raise Breach(1, "undo loses a paragraph")
        other.send({"type": "redo"})
        require_same(1, "after undoing and redoing a result", other.view()["results"], table.view()["results"])


def _sweep(table: Table, rng: Random) -> None:
    """With the camera out, the sweep shows only when the camera is back."""
    before, withdrawals, unseen = table.view(), _withdrawals(table), not table.camera_on
    merely_lying = {face.id for face in table.campaign.spread.table().lying}
    table.sweep()
    if unseen:
        table.find_the_camera()
    after, faces = table.view(), [card for card in _in_play(before) if card["id"] not in merely_lying]
    if _withdrawals(table) - withdrawals and (unseen or (faces and not before["task"]["warnings"])):
        raise Breach(6, "the log has a withdrawal that nobody made or saw")
    kept = msgspec.json.encode([after[key] for key in ("task", "actions", "cards", "discards")] + after["results"][-9:])
    names = {card["id"]: (card["id"], card["card"] or "", upright(card["card"] or "")) for card in faces}
    lost = [card["card"] for card in faces if not any(msgspec.json.encode(n) in kept for n in names[card["id"]] if n)]
    if lost and not before["task"]["warnings"]:
        raise Breach(6, f"a sweep drops cards that were read: {lost}")


def _take_one(table: Table, rng: Random) -> None:
    if table.lying:
        table.lying.remove(rng.choice(table.lying))
        table.look()


def _push(table: Table, rng: Random) -> None:
    if table.lying and table.places:
        table.push(rng.choice(table.lying), rng.choice(table.places))
        table.look()


def _photograph(table: Table, rng: Random) -> None:
    """Of one side, which may hold a card that the camera has missed."""
    side = rng.choice(list(table.campaign.game.sides))
    cards = [card.name for card in table.lying if card.face_up and card.side == side]
    who = rng.choice([GM, *table.viewers[2:]]) if side != GM else GM
    with suppress(*Refusal):
        table.photograph({side: cards + some_cards(table, rng, rng.randint(not cards, 1))}, who)


def _look_again(table: Table, rng: Random) -> None:
    """The camera reports the table afresh whenever anything stirs, even with the same cards."""
    # Another look may settle a doubt, or close a result that undo has reopened.
    is_unsettled = table.has_a_question or table.campaign.spread.lost_a_card
    before = table.campaign.state.latest
    table.look()
    after = table.campaign.state.latest
    if (before and (before.id, before.outcome)) != (after and (after.id, after.outcome)) and not is_unsettled:
        raise Breach(6, f"the same cards, seen again, give {table.campaign.journal.undo_label}")


def _rewind(table: Table, rng: Random) -> None:
    journal = table.campaign.journal
    name = "redo" if journal.redo_label and rng.random() < 0.6 else "undo"
    if name == "redo" or journal.undo_label:
        table.send({"type": name})


def _outage(table: Table, rng: Random) -> None:
    table.lose_the_camera() if table.camera_on and rng.random() < 0.5 else table.find_the_camera()


def _restart(table: Table, rng: Random) -> None:
    """Whoever sent the last command heard no reply, and sends it again."""
    request = {"request": f"{rng.random()}"}
    action = rng.choice(offered(before := table.view()))
    with suppress(*Refusal):
        if (command := filled(table, action, rng)) and table.send(command | request) and table.view() != before:
            state = table.campaign.state
            table.restart()
            require_same(3, "the replayed state", msgspec.to_builtins(table.campaign.state), msgspec.to_builtins(state))
            table.look()
            with suppress(*Refusal):
                if table.send(command | request):
                    raise Breach(6, f"a repeated request is applied twice ({command['type']})")


def _overstep(table: Table, rng: Random) -> None:
    """A phone sends what it was offered while it had every power, or what the GM is offered."""
    phone, other = rng.choice(table.viewers[2:]), table.fork()
    other.allow(POWERS)
    actions = offered(other.view(rng.choice([phone, phone, GM])))
    other.allow(tuple(rng.sample(POWERS, rng.randint(0, 3))))
    if not actions or not (command := filled(other, rng.choice(actions), rng)):
        return
    alike = [action for action in offered(other.view(phone)) if action["command"]["type"] == command["type"]]
    with suppress(*Refusal):
        other.send(command, phone)
        if not alike:
            raise Breach(8, f"a phone can send {command['type']}, which it is not offered")
        if not other.powers and (command["type"] in ("hand", "own_roll") or command.get("modifier")):
            raise Breach(8, f"a phone with no powers can send {command['type']}")


def _hidden_cards(table: Table, rng: Random) -> None:
    """No view may change when the cards that its viewer cannot know of change places."""
    campaign, who = table.campaign, rng.choice(table.viewers[1:])
    state, game, viewer = campaign.state, campaign.game, Viewer(seats=frozenset({who} - {TV}))
    shown = {seat["seat"] for seat in table.view(who)["task"]["seats"] if seat["hand"]}
    setting = game.settings(state).get("hands")
    if setting == "secret" and shown - {who} or (setting == "players" and GM in shown):
        raise Breach(4, "a secret hand is shown")
    decks, on_offer = dict(state.decks), state.play.get("offer", {}).get("card")

    def may_move(card: str) -> bool:
        return "JOKER" not in card and card != on_offer

    for key, deck in state.decks.items():
        # Anyone can work out the last cards of a deck.
        if deck.virtual and deck.count > 12 and (key != GM or not game.whole_sides or deck.spent):
            hidden = [name for name in deck.piles if _is_hidden(name, key, {who, *shown})]
            cards = [card for name in hidden for card in deck.pile(name) if may_move(card)]
            piles = {name: tuple(cards.pop() if may_move(c) else c for c in deck.pile(name)) for name in hidden}
            decks[key] = replace(deck, piles=deck.piles | piles)
    other = reveal(game.view(replace(state, decks=decks), campaign.spread.table()), viewer)
    require_same(4, "a view tells of hidden cards", other, reveal(campaign.task, viewer))


def _is_hidden(pile: str, deck: str, known: set[str]) -> bool:
    kind, _, seat = pile.partition(" ")
    return pile in ("stock", "secret discards") or (pile, deck) == ("played", GM) or (
        kind == "hand" and (seat or deck) not in known
    )  # fmt: skip


def check_conservation(table: Table) -> None:
    state, game = table.campaign.state, table.campaign.game
    for key, deck in state.decks.items():
        if sorted(card for pile in deck.piles.values() for card in pile) != sorted(game.cards_of(key)):
            raise Breach(7, "a deck has gained or lost a card")


_STEPS: dict[Callable[[Table, Random], None], float] = {
    _by_a_person: 55,
    _get_on: 3,
    _lay: 24,
    _sweep: 6,
    _take_one: 3,
    _push: 2,
    _look_again: 10,
    _rewind: 4,
    _outage: 3,
    _overstep: 2,
    _hidden_cards: 2,
    _photograph: 1,
    _restart: 0.5,
    looking_back.edit_an_entry: 3,
    looking_back.bring_back: 1,
}


def step(table: Table, rng: Random) -> None:
    before, asked = set(_result_ids(table)), table.has_a_question
    rng.choices(list(_STEPS), list(_STEPS.values()))[0](table, rng)
    check_conservation(table)
    table.counts["results"] += len({*_result_ids(table)} - before)
    table.counts["questions"] += table.has_a_question and not asked
