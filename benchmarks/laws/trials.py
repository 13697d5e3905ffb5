"""The laws that are checked by playing the same thing in two ways, each from a campaign's beginning."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from rules.hands import hand_pile
from rules.packs import upright
from rules.places import Place
from rules.state import GM, PLAYER, Json
from rules.table import Table as Laid
from rules.table import TableCard
from rules.text import percent
from rules.views import Viewer
from server.camera.holding import ShownHands
from server.laws.breaches import Breach, require_same
from server.laws.people import SET_UP, Refusal, filled, find, offered, press, some_cards, tap, use
from server.laws.steps import edited
from server.laws.table import TV, Table
from server.views import recap
from server.views.log import own_sides

_CARDS = ("player", "gm", "cards")
_OF_THE_TASK = (*_CARDS, "name", "kind", "mode", "modifier", "target", "stakes", "question", "secret", "aim", "move")
Sides = dict[str, list[str]]
Way = Callable[[Table, Sides], None]


@dataclass
class Task:
    set_up: list[tuple[str, Json]] = field(default_factory=list)
    cards: Sides = field(default_factory=dict)


def _is_real(table: Table) -> bool:
    return not any(deck.virtual for deck in table.campaign.state.decks.values())


def _results(table: Table, *keys: str) -> list[Json]:
    def kept(result: Json) -> Json:
        found = {key: sorted(result.get(key, ())) if key in _CARDS else result.get(key) for key in keys}
        return found | {"dice": len(result.get("rolls", ()))}

    return [kept(result) for result in table.view()["results"]]


def _invent(table: Table, rng: Random, taps: int = 4, phones: bool = True) -> Task:
    """Some set-up, and cards until they give a result under the camera. Now and then one more card follows."""
    table, task = table.fork(), Task()
    for _ in range(rng.randint(0, taps)):
        who = table.phones[0] if phones and rng.random() < 0.25 else GM
        if command := tap(table, rng, who, lambda action: action["command"]["type"] in SET_UP):
            task.set_up.append((who, command))
    sides = [side["side"] for side in table.view()["task"]["sides"]]
    sides = sides if len(sides) > 1 else [rng.choice([PLAYER, PLAYER, *table.campaign.game.sides])]
    cards, latest = some_cards(table, rng, 16), table.campaign.state.latest
    cards = [card for card in cards if len(sides) == 1 or card != "JOKER"]

    def is_of_another_pile(side: str, card: str) -> bool:
        game, state = table.campaign.game, replace(table.campaign.state, open=None)
        warnings = game.view(state, Laid((TableCard("", side, card),))).warnings if game.source else ()
        return any("is not drawn for" in warning for warning in warnings)

    def lay(side: str) -> None:
        while len(cards) > 1 and is_of_another_pile(side, cards[-1]):
            cards.pop()
        task.cards.setdefault(side, []).append(card := cards.pop())
        table.place(side, card)

    for side in sides[1:] * rng.randint(1, 2):
        lay(side)
    while len(cards) > 4 and table.campaign.state.latest is latest:
        lay(sides[0])
        table.look()
    if rng.random() < 0.4 and cards and not any(action["label"] == "Cheat" for action in offered(table.view())):
        lay(sides[0])
    return task


def _typed(table: Table, cards: Sides) -> None:
    written = table.campaign.game.written
    table.send({"type": "cards", "mode": "auto"} | {side: written(names).lower() for side, names in cards.items()})


def _typed_apart(table: Table, cards: Sides) -> None:
    for side, names in cards.items():
        for part in [[name] for name in names] if table.campaign.game.single_cards else [names]:
            _typed(table, {side: part})


def _laid(table: Table, cards: Sides) -> None:
    """The GM's cards lie face down until the player's are laid."""
    for name in cards.get(GM, ()) if len(cards) > 1 else ():
        table.place(GM, name, face_up=False)
        table.look()
    side = PLAYER if PLAYER in cards else GM
    for name in cards[side]:
        table.place(side, name)
        table.look()
    for card in [card for card in table.lying if not card.face_up]:
        table.turn(card)
        table.look()


def _in_an_outage(table: Table, cards: Sides) -> None:
    """The last cards are typed while the camera is out, and it comes back to find them still there."""
    for side, name in ((side, name) for side, names in cards.items() for name in names):
        table.place(side, name, face_up=side != GM or len(cards) == 1)
    if len(cards) > 1:
        table.look()
    table.lose_the_camera()
    _typed(table, {GM: cards[GM]} if len(cards) > 1 else cards)
    table.find_the_camera()
    for card in [card for card in table.lying if not card.face_up]:
        table.turn(card)
        table.look()


def _one_missed(table: Table, cards: Sides) -> None:
    """The camera misses a card of the player's, which is tapped in. Any question is answered truly."""
    if len(cards) == 1 or len(cards[PLAYER]) == 1:
        return _laid(table, cards)
    *read, missed = cards[PLAYER]
    for name in read:
        table.place(PLAYER, name)
    table.look()
    _typed(table, {PLAYER: [missed]})
    for card in (card for card in table.view()["cards"] if card["status"] == "doubt"):
        table.send({"type": "fix", "id": card["id"], "card": card["card"]})
    for name in cards[GM]:
        table.place(GM, name)
    return table.look()


def _misread(table: Table, cards: Sides, *, sure: bool = True) -> None:
    """The camera gets the last card wrong, and the GM taps it and names it."""
    *others, (side, name) = ((side, name) for side in sorted(cards) for name in cards[side])
    for each in others:
        table.place(*each)
    table.place(side, _alike(table, name), sure=sure)
    table.look()
    table.send({"type": "fix", "id": table.spot(table.lying[-1]).id, "card": table.campaign.game.written([name])})


def _alike(table: Table, name: str) -> str:
    """Another card that would be played as this one is: of its rank, if there is one."""
    game = table.campaign.game
    rank_of = {card: pack.face(card).traits.get("rank") for pack in game.packs for card in pack.cards}
    others = (card for card in game.cards if card != name)
    return min(others, key=lambda card: rank_of.get(card) != rank_of.get(upright(name)))


def _in_doubt(table: Table, cards: Sides) -> None:
    _misread(table, cards, sure=False)


def _across_a_restart(table: Table, cards: Sides) -> None:
    """Upcard starts again before the last card, and the camera then gives the others new ids."""
    *others, last = ((side, name) for side in sorted(cards) for name in cards[side])
    for each in others:
        table.place(*each)
    table.look()
    table.restart()
    table.look()
    table.place(*last)
    table.look()


def _second_try(table: Table, cards: Sides) -> None:
    """A side is mistyped, the verdict is undone, and the side is typed again."""
    if len(cards) == 1:
        return _typed(table, cards)
    _typed(table, {PLAYER: cards[PLAYER][::-1]})
    for name in cards[GM]:
        table.place(GM, name)
    table.look()
    table.send({"type": "undo"})
    return _typed(table, {PLAYER: cards[PLAYER]})


def _held_up(table: Table, cards: Sides) -> None:
    hands = ShownHands(table.campaign, str(table.run))
    for side in sorted(cards, key=lambda side: side == GM):
        if len(cards) == 1:
            hands.choose(side)
        for name in cards[side]:
            table.place(PLAYER, name)
        hands.see(list(map(table.spot, table.lying)))
        hands.see([])
        table.lying = []


def _play(table: Table, task: Task, way: Way = _typed) -> None:
    for who, command in task.set_up:
        table.send(command, who)
    way(table, task.cards)
    table.send({"type": "confirm"})


_WAYS: Sequence[Way] = _typed_apart, Table.photograph, _laid, _held_up
_MISHAPS: Sequence[Way] = _in_an_outage, _one_missed, _second_try, _misread, _in_doubt, _across_a_restart


def same_cards(table: Table, rng: Random) -> None:
    if rng.random() < 0.4:
        use(table, rng.choice(["Advantage", "Disadvantage"]))
    task, expected = _invent(table, rng), table.fork()
    if len(task.cards) > 1 and not table.campaign.game.source and rng.random() < 0.5:
        return _several_hands(table, rng, task.cards)
    _play(expected, task)
    for way in (*_WAYS, *rng.sample(_MISHAPS, 3)):
        _play(other := table.fork(), task, way)
        keys = (*_OF_THE_TASK, "total", "headline")
        if expected.view()["results"] and not expected.view()["cards"]:
            what = f"{way.__name__.strip('_')} {task}"
            require_same(2, what, _results(other, *keys), _results(expected, *keys))
            require_same(6, f"the log, {what}", *([e["type"] for e in each.log()] for each in (other, expected)))
    return None


def _several_hands(table: Table, rng: Random, cards: Sides) -> None:
    """A group, or a player with nothing to show. Hands that are held up give what typing them in that order does."""
    hands: list[tuple[str, list[str]]] = [(GM, cards[GM])]
    if rng.random() < 0.5 and use(table, "Group"):
        spare = [card for card in some_cards(table, rng, 8) if card not in cards[GM]]
        hands = [*((PLAYER, [card]) for card in spare[: len(table.campaign.state.characters)]), *hands]
    else:
        table.send({"type": "play"})
    typed, shown = table.fork(), ShownHands(table.campaign, str(table.run))
    for side, names in hands:
        _typed(typed, {side: names})
        table.lying = []
        for name in names:
            table.place(PLAYER, name)
        shown.see(list(map(table.spot, table.lying)))
        shown.see([])
    require_same(2, "several hands held up", _results(table, *_OF_THE_TASK), _results(typed, *_OF_THE_TASK))


def numbers_afterwards(table: Table, rng: Random) -> None:
    """One name or number is given before the cards, or after them."""
    phone, way = table.phones[0], rng.choice([_laid, _typed])
    if rng.random() < 0.5:
        tap(table, rng, phone, lambda action: action["command"].keys() & {"named", "text"} != set())
    name = rng.choice(list(table.campaign.state.characters.values())).name
    choices = [("Modifier and target", "+1 ac14"), ("Target", 9), (name, None), ("Force", None), ("d6", None)]
    if not (choices := [(label, text) for label, text in choices if find(table.view(), label)]):
        return
    (label, text), early = rng.choice(choices), table.fork()
    use(early, label, text)
    way(early, cards := _invent(early, rng, taps=0).cards)
    way(table, cards)
    if PLAYER in cards and len(table.view()["results"]) == 1 and (way is _laid or label == "Modifier and target"):
        use(table, label, text)
        keys = (*_OF_THE_TASK, "total", "headline")
        require_same(2, f"{label} after the cards", _results(table, *keys), _results(early, *keys))


def own_zone(table: Table, rng: Random) -> None:
    """A card in a character's own zone is theirs, whoever was tapped."""
    (ada, bo), cards = table.phones, _invent(table, rng, taps=0).cards
    if (own := f"{PLAYER}:{ada}") not in (place.id for place in table.places):
        return
    use(table, table.campaign.state.characters[bo].name)
    for side, name in ((side, name) for side, names in cards.items() for name in names):
        table.place(side, name, zone="" if side == GM else own)
    table.look()
    if PLAYER in cards and table.view()["results"]:
        require_same(2, "whose card it is", table.view()["results"][0]["character"], ada)


def _in_places(table: Table, cards: Sequence[tuple[Place, str]]) -> None:
    for place, name in cards:
        table.place(place.side, name, zone=place.id)
        table.look()


def _typed_in_places(table: Table, cards: Sequence[tuple[Place, str]]) -> None:
    for place, name in cards:
        table.send({"type": "cards", "mode": "auto", "sides": {place.id: table.campaign.game.written([name])}})


def _photographed_in_places(table: Table, cards: Sequence[tuple[Place, str]]) -> None:
    for place, name in cards:
        table.photograph({place.id: [name]})


def _pushed_into_places(table: Table, cards: Sequence[tuple[Place, str]]) -> None:
    """The first card is laid in the wrong place, and is put right while its result is still open."""
    (place, name), *rest = cards
    wrong = next(each for each in table.places if each.side == place.side and not each.keeps)
    _in_places(tried := table.fork(), [(wrong, name)])
    if len(tried.campaign.state.results) > len(table.campaign.state.results) or place.id == place.side:
        return _in_places(table, cards)
    _in_places(table, [(wrong, name)])
    table.push(table.lying[-1], place)
    table.look()
    return _in_places(table, rest)


def _played_in_places(table: Table) -> object:
    lying = sorted((face.place, face.card or "") for face in table.campaign.spread.table().lying)
    return _results(table, *_OF_THE_TASK, "title", "total", "headline", "text"), lying


def in_places(table: Table, rng: Random) -> None:
    """Cards in places, up to the first result, give the same however they come there."""
    places, expected = [place for place in table.places if place.id != place.side and not place.keeps], table.fork()
    cards: list[tuple[Place, str]] = []
    first = rng.randrange(len(places) or 1)
    for place, name in zip(places[first:] + places[:first], some_cards(table, rng, 6), strict=False):
        if not expected.view()["results"]:
            cards.append((place, name))
            _in_places(expected, cards[-1:])
    if not expected.view()["results"] or expected.campaign.spread.fresh:
        return
    for way in (_typed_in_places, _photographed_in_places, _pushed_into_places):
        way(other := table.fork(), cards)
        require_same(2, f"{way.__name__.strip('_')} {cards}", _played_in_places(other), _played_in_places(expected))


def elsewhere(table: Table, rng: Random) -> None:
    """Where two places each make a card a task of its own, it does not matter that the first card still lies there."""
    if len(places := [each for each in table.places if each.id != each.side and not (each.keeps or each.owner)]) < 2:
        return
    cards, swept = list(zip(rng.sample(places, 2), some_cards(table, rng, 2), strict=True)), table.fork()
    for card in cards:
        _in_places(swept, [card])
        if not (result := swept.campaign.state.latest) or result.pending or swept.campaign.spread.fresh:
            return
        swept.sweep()
    if len({result["title"] for result in swept.view()["results"]}) == 2:
        _in_places(table, cards)
        table.sweep()
        require_same(5, f"{cards} side by side", _played_in_places(table), _played_in_places(swept))


def _books(table: Table) -> Json:
    game, entries, view = table.campaign.game, table.log(odds=not table.campaign.game.source), table.view()
    results = [entry | {"id": "", "sides": None} for entry in entries if "headline" in entry]
    return {
        "decks": view["decks"],
        "discards": {key: sorted(cards) for key, cards in view["discards"].items()},
        "task": {key: view["task"][key] for key in ("counters", "headline", "order")},
        "results": results,
        "recap": recap.characters(game, entries),
    }


def correction(table: Table, rng: Random) -> None:
    """One card is wrong, play goes on, and the card is corrected."""
    tasks, right = list[Task](), table.fork()
    for _ in range(rng.randint(1, 7)):
        tasks.append(_invent(right, rng, taps=2, phones=False))
        _play(right, tasks[-1])
    place = rng.randrange(len(tasks))
    side = rng.choice(list(cards := tasks[place].cards))
    misread = cards | {side: [*cards[side][:-1], *some_cards(table, rng, 1)]}
    for number, task in enumerate(tasks):
        earlier = len(table.view()["results"])
        _play(table, replace(task, cards=misread) if number == place else task)
        if number == place and len(made := table.view()["results"][earlier:]) != 1:
            return
    shapes = [
        [[len(s["cards"]) + len(s["passed"]) for s in r["sides"]] for r in t.view()["results"]] for t in (table, right)
    ]
    if shapes[0] != shapes[1] or table.view()["cards"] or right.view()["cards"]:
        return  # The wrong card changed how the others were dealt out.
    sides = [each for each in own_sides(made[0]) if each["side"] == side or len(cards) == 1]
    held = [card for each in sides for card in (*each["cards"], *each["passed"])]
    if held and sorted(map(upright, held)) != sorted(map(upright, misread[side])):
        return  # Its draw began with a card that the task before left over, or left one to the next.
    if table.campaign.game.source and rng.random() < 0.3:
        before = _books(table)["results"]
        for each in (table, right):
            each.send({"type": "update_rules", "text": edited(each.campaign.game.source)})
        require_same(3, "new rules change old results", _books(table)["results"], before)
        table.log(odds=True)
    table.send({"type": "correct", "result": made[0]["id"], side: table.campaign.game.written(cards[side])})
    require_same(3, "after a correction", _books(table), _books(right))


def renaming(table: Table, rng: Random) -> None:
    character = table.campaign.state.characters[table.phones[0]]
    for name in ("Oren", character.name):
        cards = _invent(table, rng, taps=0).cards
        if PLAYER in cards:
            _typed(table, {GM: cards[GM]}) if GM in cards else None
            table.send({"type": "cards", "mode": "auto", PLAYER: ", ".join(cards[PLAYER])}, character.id)
        table.send({"type": "confirm"})
        table.send({"type": "save_character", "id": character.id, "name": name})
    entries = [entry for entry in table.log() if entry.get("character") == character.id]
    if len(recap.characters(table.campaign.game, entries)) > 1:
        raise Breach(3, "a character who was renamed has two rows in the recap")


def _what_is_set(table: Table) -> object:
    view = table.view()
    pressed = [action["label"] for action in offered(view) if action["pressed"]]
    return pressed, [view["task"][key] for key in ("order", "next", "title", "headline", "stakes")]


def _damage(table: Table) -> None:
    if table.view()["results"] and table.view()["results"][-1].get("kind") in ("attack", "save"):
        use(table, "Damage", "2d6")


def carrying_over(table: Table, rng: Random) -> None:
    """A task gives the same after another, finished or abandoned, as it does alone."""
    alone, before, keys = table.fork(), _invent(table, rng, phones=False), _OF_THE_TASK
    if rng.random() < 0.5:
        if find(table.view(), "Damage") and rng.random() < 0.3:
            before = Task([(GM, {"type": "roll", "text": "ac15"})], {GM: ["2S"]})
        _play(table, before, rng.choice([_typed, _laid]))
        _damage(table)
        if table.campaign.spread.fresh:
            return  # Its cards still wait for a name or for more, in plain sight.
    elif len(before.cards) > 1:
        table.place(GM, "2C", face_up=False)
        table.look()
        _typed(table, {PLAYER: before.cards[PLAYER]})
    table.sweep()
    if _what_is_set(table) != _what_is_set(alone) and table.view()["results"]:
        return  # What stays is in plain sight.
    earlier, task, way = len(table.view()["results"]), _invent(alone, rng), rng.choice([_typed, _laid])
    if before.cards == {GM: ["2S"]}:
        task = Task([(GM, {"type": "roll", "text": "dc14 save"})], {PLAYER: ["9S"]})
    for each in (alone, table):
        _play(each, task, way)
        _damage(each)
    if not table.has_a_question:
        require_same(5, f"{task} after {before}", _results(table, *keys)[earlier:], _results(alone, *keys))


def same_again(table: Table, rng: Random) -> None:
    """After a sweep that the camera saw, cards with the same names, or backs in the same places, are new ones."""
    if len(cards := _invent(table, rng, taps=0).cards) == 1:
        return
    for name in cards[GM]:
        table.place(GM, name, face_up=rng.random() < 0.5 or len(cards[GM]) > 1)
    table.look()
    lay, withdrawn = table.lying, not table.lying[0].face_up and use(table, "Withdraw")
    if not withdrawn:
        _typed(table, {PLAYER: cards[PLAYER]})
    table.sweep()
    if table.campaign.spread.typed:
        return  # One card too many was typed, and waits in plain sight.
    table.lying = list(lay) if withdrawn else []
    table.place(PLAYER, cards[PLAYER][0])
    table.look()
    if withdrawn and table.view()["difficulty"] != len(lay):
        raise Breach(5, "backs that were laid anew do not count")
    if table.view()["results"] and table.has_a_question:
        raise Breach(5, "a card is taken for one that was swept away")


def swept_too_soon(table: Table, rng: Random) -> None:
    """All is swept away before the GM's last card is turned. The GM then does just what the page asks."""
    if len((cards := _invent(table, rng, taps=0).cards).get(GM, ())) < 2 or PLAYER not in cards:
        return
    _play(expected := table.fork(), Task(cards=cards))
    for side in (GM, PLAYER):
        for name in cards[side]:
            table.place(side, name, face_up=side != GM)
            table.look()
    for card in table.lying[: len(cards[GM]) - 1]:
        table.turn(card)
        table.look()
    table.sweep()
    for card in table.view()["cards"]:
        table.send({"type": "fix", "id": card["id"], "card": table.campaign.game.written(cards[GM][-1:])})
    for task in table.campaign.state.unfinished:
        table.send({"type": "finish_task", "id": task.id})
    if table.view()["results"] and expected.view()["results"] and not expected.view()["cards"]:
        require_same(6, f"a card that was never turned {cards}", *(_results(t, *_CARDS) for t in (table, expected)))


def waiting_joker(table: Table, rng: Random) -> None:
    """What is prepared for the next draw changes nothing of one that waits for its second card."""
    use(table, "A question, or what you try", "The first?")
    use(table, "d6")
    if "JOKER" in table.campaign.game.cards:
        _typed(table, {PLAYER: ["JOKER"]})
    if (shown := table.campaign.state.open) and shown.pending and shown.inputs.get("aim"):
        before = _results(table, *_OF_THE_TASK)
        tap(table, rng, GM, lambda action: bool(action["command"].get("aim")))
        require_same(5, "a joker that waits", _results(table, *_OF_THE_TASK), before)


def coming_and_going(table: Table, rng: Random) -> None:
    """Someone who joins a combat or leaves it changes neither whose card the next is, nor who acts next."""
    if not use(table, "Monsters", "Ogre"):
        return None
    for _ in range(rng.randint(1, 4)):
        table.send({"type": "next_turn"})
    turn, other = next(place for place in table.view()["task"]["order"] if place["current"]), table.fork()
    seat = table.view()["task"]["character"]
    if seat != GM and rng.random() < 0.5:
        other.send({"type": "remove_character", "id": seat})
        for each in (table, other):
            each.send({"type": "next_turn"})
        return require_same(5, f"the turn after {turn['name']}", *(t.view()["task"]["title"] for t in (other, table)))
    use(other, "Monsters", "Wolf")
    other.send({"type": "save_character", "name": "Di"})
    for each in (table, other):
        _typed(each, {GM if seat == GM else PLAYER: ["9S"]})
    shown = [(each.view(TV)["stage"], _results(each, "type", "name")) for each in (other, table)]
    return require_same(5, "a roll after someone has joined", *shown)


def _outside(table: Table, roller: str) -> Json:
    seen = {who: table.view(who) for who in table.viewers if who not in (GM, roller)}
    return seen | {"log": table.log(Viewer(), odds=True), "posts": [post for post in table.posts.values() if post]}


def _roll(table: Table, seat: str, which: int) -> None:
    """One of two cards, real or from the hand."""
    who = seat if seat in table.phones else GM
    if _is_real(table):
        side = GM if seat == GM else PLAYER
        table.send({"type": "cards", "mode": "auto", side: ("9S", "4H")[which]}, who)
    else:
        hand = table.campaign.state.decks[GM if seat == GM else "players"].pile(f"hand {seat}")
        table.send({"type": "play", "character": seat, "cards": hand[which]}, who)


def secret_task(table: Table, rng: Random) -> None:
    """Two runs differ only in what is secret: a whole roll, or its target."""
    if not find(table.view(), "Secret roll"):
        return
    if rng.random() < 0.5:
        use(table, "Monsters", "Ogre")
        use(table, "First turn")
    (ada, bo), names = table.phones, table.campaign.state.characters
    roller, whole = rng.choice([ada, GM]), rng.random() < 0.6
    numbers, interrupted, hide_at = rng.choice(["dc7{} save", "dc7{}", "ac7{}"]), rng.random() < 0.4, rng.randrange(3)
    runs = [table.fork(), table.fork()]
    for which, run in enumerate(runs):
        if roller != GM or not whole:
            use(run, "DM" if roller == GM else names[roller].name)
        use(run, "Secret roll") if whole else use(run, "Hide target") if hide_at == 0 else None
        use(run, "Modifier and target", numbers.format(which))
        use(run, "What is at stake", f"Secret {which * whole}")
        if interrupted:
            _roll(run, bo, 0)
        _roll(run, roller, which * whole)
        use(run, "Hide target") if not whole and hide_at == 1 else None
        use(run, "Damage", f"2d6+{which * whole}")
        use(run, "Hide target") if not whole and hide_at == 2 else None
        if (switch := find(run.view(), "Secret roll")) and switch["pressed"]:
            use(run, "Secret roll")
    table.trace = runs[0].trace
    require_same(4, "two secrets", *(_outside(run, roller if whole else GM) for run in runs))
    if whole and [result["character"] for result in runs[0].view(TV)["results"]] != [bo] * interrupted:
        raise Breach(4, "another roll than the secret one is hidden")


def secret_roller(table: Table, rng: Random) -> None:
    """Two runs differ only in who makes a secret roll. An open hand is turned face down, which does tell."""
    has_open_hands = not _is_real(table) and table.campaign.state.settings.get("hands") != "secret"
    if has_open_hands or not find(table.view(), "Secret roll"):
        return
    (ada, _, cy), runs = table.campaign.state.characters.values(), [table.fork(), table.fork()]
    for roller, run in zip((ada, cy), runs, strict=True):
        use(run, "Secret roll")
        use(run, roller.name)
        _roll(run, roller.id, 0)
    table.trace = runs[0].trace
    require_same(4, "two who roll in secret", *(_outside(run, ada.id) for run in runs))


def _begin_fight(table: Table, turns: int, ac: int, hp: int) -> None:
    table.send({"type": "save_kind", "name": "Ghoul", "sheet": {"ac": ac, "hp": hp, "attacks": "Claws +4 2d4+2"}})
    use(table, "Monsters", "2 ghouls")
    for _ in range(turns):
        table.send({"type": "next_turn"})


def hidden_sheet(table: Table, rng: Random) -> None:
    """Two fights differ only in a monster's AC and hit points, which are too high to make a difference."""
    if not find(table.view(), "Secret roll"):
        return
    runs, turns, seed = [table.fork(), table.fork()], rng.randint(1, 5), rng.random()
    kinds = ("roll", "own_roll", "fill_in", "cards", "play", "prepare", "damage", "hide_target", "next_turn", "correct")
    for which, run in enumerate(runs):
        _begin_fight(run, turns, 98 + which, 900 + which)
        same = Random(seed)
        for _ in range(12):
            tap(run, same, same.choice([GM, GM, *table.phones]), lambda action: action["command"]["type"] in kinds)
    require_same(4, "two monsters", *(_outside(run, GM) for run in runs))


def attack(table: Table, rng: Random) -> None:
    """A wrong card at nobody, corrected and aimed after its damage, leaves what the right attack does."""
    if not find(table.view(), "Secret roll"):
        return
    _begin_fight(table, rng.randint(1, 5), rng.randint(8, 18), rng.randint(1, 20))
    side, right = GM if table.view()["task"]["character"] == GM else PLAYER, table.fork()
    aim = rng.choice(
        [a["command"] for a in offered(table.view()) if a["command"].get("victim") and a["command"]["type"] == "roll"]
    )
    cards = some_cards(table, rng, 2)
    for run, card, set_up in zip((right, table), cards, (aim, {"type": "roll", "kind": "attack"}), strict=True):
        _play(run, Task([(GM, set_up)], {side: [card]}))
        use(run, "Damage", "2d6+1")
    rolled = table.view()["results"][-2]["id"]
    table.send({"type": "correct", "result": rolled, side: cards[0], "details": {"victim": aim["victim"]}})
    require_same(3, "after correcting an attack", _books(table), _books(right))


def secret_draw(table: Table, rng: Random) -> None:
    """A card that is drawn into a secret hand is named to nobody else."""
    for _ in range(4):
        tap(table, rng, table.phones[0], lambda action: action["command"]["type"] in ("set_up", "draw"))
    hands = {seat["seat"]: seat["hand"] for seat in table.view(table.phones[0])["task"]["seats"]}
    if table.campaign.game.settings(table.campaign.state).get("hands") == "secret":
        outside = str(_outside(table, table.phones[0]))
        kinds = {tuple(table.campaign.game.cards_of(key)) for key in table.campaign.state.decks}
        every = [card for kind in kinds for card in kind]
        single = [card for card in hands.get(table.phones[0]) or () if every.count(upright(card)) == 1]
        if named := [card for card in single if repr(card) in outside and card != "JOKER"]:
            raise Breach(4, f"{named} is in a secret hand, and is shown")


def odds(table: Table, rng: Random) -> None:
    """The chance that a phone is shown, against playing each card of the deck from that phone."""
    phone, game = table.phones[0], table.campaign.game
    for who in (phone, GM, GM, phone, GM):
        tap(table, rng, who, lambda action: action["command"]["type"] in SET_UP)
    view = table.view(phone)
    texts = [group["text"] for group in view["actions"]]
    texts += [f"succeed {action['detail']}" for action in offered(view) if action["pressed"]]
    shown = re.search(r"succeed (?:yes )?(\d+%)|(\d+%) to succeed$", "\n".join(texts), re.MULTILINE)
    if not shown or not game.single_cards or table.view()["results"]:
        return
    wins = 0
    for card in game.cards:
        (other := table.fork()).send({"type": "cards", PLAYER: card}, phone)
        if not (result := other.campaign.state.latest) or (other.campaign.state.open and card != "JOKER"):
            return
        wins += bool(result.outcome["success"])
    require_same(8, "the odds shown", shown[1] or shown[2], percent(wins / len(game.cards)))


def rounds(table: Table, rng: Random) -> None:
    """Rounds of a card each, with holding. The deck has each card that is neither used up nor lying there."""
    if not (find(table.view(), "Combatants") and table.view()["task"]["order"]) or len(table.campaign.state.decks) > 1:
        return
    use(table, "Combatants", ", ".join("ABCDEFGHIJKL"))
    whole, shuffles, jokers = Counter(table.campaign.game.cards), set[str](), 0
    for _ in range(8):
        (deck,) = table.campaign.state.decks.values()
        waiting = sum(not place["cards"] for place in table.view()["task"]["order"])
        if deck.virtual and waiting:
            use(table, "Deal")
        for card in () if deck.virtual else rng.sample(deck.pile("stock"), min(waiting, deck.count)):
            _typed(table, {PLAYER: [card]})
        jokers += any("JOKER" in (place["cards"] or ()) for place in table.view()["task"]["order"])
        holds = [action for action in offered(table.view()) if action["label"] == "Hold"]
        if holds and (command := filled(table, action := rng.choice(holds), rng)):
            press(table, GM, action, command)
        use(table, "Next round")
        (deck,) = table.campaign.state.decks.values()
        lying = Counter(upright(card) for place in table.view()["task"]["order"] for card in place["cards"] or ())
        held = Counter(card for seat in (GM, *table.campaign.state.characters) for card in deck.pile(hand_pile(seat)))
        if Counter(deck.pile("stock") + deck.spent) + held + lying != whole:
            raise Breach(7, "the deck, the discards and the cards that lie there are not one whole deck")
        shuffles |= {note.id for note in table.campaign.state.notes if "joker" in note.text}
    if len(shuffles) > jokers:
        raise Breach(7, "more shuffles than jokers")


_WITH_REAL_CARDS = (
    *(same_cards, same_cards, numbers_afterwards, own_zone, in_places, elsewhere),
    *(correction, correction, attack, renaming),
    *(carrying_over, same_again, swept_too_soon, waiting_joker, coming_and_going, odds),
)
_WITH_ANY = (secret_task, secret_roller, hidden_sheet, secret_draw, rounds)


def trial(table: Table, rng: Random) -> None:
    """A trial whose own set-up is refused proves nothing."""
    chosen = rng.choice(_WITH_ANY + _WITH_REAL_CARDS * _is_real(table))
    table.trace.append(f"trial: {chosen.__name__}")
    with suppress(*Refusal):
        chosen(table, rng)
        table.counts["trials"] += 1
