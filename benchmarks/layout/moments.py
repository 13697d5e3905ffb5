"""Plays a game by the buttons that its views offer, and keeps each moment that would be laid out differently."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import cast
from urllib.parse import urlencode

from benchmarks.layout.limits import CROWD, HORDE, LONG_TEXT, MODIFIERS, limits_game
from rules.commands import MAX_STAKES
from rules.solo.draws import MAX_QUESTION
from rules.state import Json
from server.hub import Hub
from server.laws import people
from server.laws.table import Table
from server.storage.folder import DataFolder
from server.web.app import create_app

FILLS = ("least", "most dealt", "most real")
_ADDRESS = "http://192.168.100.200:8752/play"
_FETCHED = ("/api/story", "/api/play/story", "/api/log", "/api/screen/qr")
_SETTINGS = {"hands": "open", "swaps": True, "dm_hand": 7}
_UNDOING = ("remove", "clear", "secret", "cancel")
"""A command with one of these fields leaves less to show."""
_NOT_PLAY = ("end_combat", "discard_task", "counter", "correct", "stakes", "hide_target")
_STEPS_OF_A_TASK = 4


@dataclass(frozen=True)
class Moment:
    name: str
    views: dict[str, str]
    """As the streams of the TV, the GM (with a camera and without) and the first character's phone would send them."""
    replies: dict[str, bytes]
    """To what the pages fetch beside their views."""


class Upcard:
    """A whole Upcard in this process, which listens on no port."""

    def __init__(self, data: Path) -> None:
        self.hub = Hub(DataFolder(data), "draconis", "none")
        self.hub.access.phones = True
        app = create_app(self.hub)
        app.extensions["upcard"].limiter.hit = lambda *_: True  # Nobody plays as fast as this.
        self.client = app.test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.hub.preferences.secret}"
        self.post("/api/games", limits_game())

    def close(self) -> None:
        self.hub.close()

    def post(self, path: str, body: Json | str) -> None:
        reply = self.client.post(path, data=body if isinstance(body, str) else json.dumps(body))
        if reply.status_code != 200:
            raise RuntimeError(f"{path}: {reply.text}")

    def view(self, name: str) -> str:
        return self.client.get(f"/api/state?view={name}").text

    @property
    def games(self) -> list[str]:
        return list(self.hub.folder.library.games)

    def moments(self, game: str, fill: str) -> Iterator[Moment]:
        return _Tour(self, game, fill).moments()


def _shape(view: Json) -> str:
    """Names what a phone's view has that bears on the layout."""
    task, result = view["task"], view["results"][-1] if view["stage"] == "result" else None
    board, order = task["board"], task["order"]
    answers = [each for each in people.offered(view) if each["command"]["type"] == "answer_swap"]
    has = {
        f"{result['type']} of {len(result['sides'])}" if result else "task" if task["active"] else "idle": True,
        "with many cards": result and sum(len(side["cards"]) for side in result["sides"]) > 12,
        "told": result and result["text"],
        "at length": result and len(result["text"]) > 500,
        "laid": not result and any(side["cards"] or side["backs"] for side in task["sides"]),
        "group": board,
        "over": board and board["over"],
        "order": order,
        "of many": len(order) > 20,
        "dealt": order and all(place["cards"] for place in order),
        "turn": any(place["current"] for place in order),
        "swap": answers,
        "offered": any(each["primary"] for each in answers),
    }
    return " ".join(word for word, is_so in has.items() if is_so)


def _watched(view: Json) -> Json:
    """The GM's view as it would be with a camera."""
    return view | {"camera": view["camera"] | {"source": "0"}, "reader": view["reader"] | {"state": "waiting"}}


class _Tour:
    def __init__(self, upcard: Upcard, game: str, fill: str) -> None:
        self.upcard, self.hub, self.name = upcard, upcard.hub, f"{game}, {fill}"
        self.rng, self.is_full = Random(self.name), fill != "least"
        self.seen, self.tried, self.views = set[str](), set[str](), dict[str, Json]()
        rules, names = self.hub.folder.library.get(game), CROWD if self.is_full else ["Bo"]
        lists = [option for option in rules.sheet if isinstance(option.default, dict) and self.is_full]
        sheet = {option.key: dict.fromkeys(MODIFIERS, min(option.high, 4)) for option in lists}
        settings = {each.key: _SETTINGS[each.key] for each in rules.options if each.key in _SETTINGS and self.is_full}
        campaign = {"game": game, "name": LONG_TEXT[:40] if self.is_full else "", "virtual": fill == "most dealt"}
        self.hub.folder.rng = Random(self.name)
        upcard.post(
            "/api/campaigns",
            campaign | {"characters": names, "settings": settings, "sheets": dict.fromkeys(names, sheet)},
        )
        self.hub.campaign.rng = Random(f"{self.name}, in play")  # With one seed, monsters would get characters' ids.
        upcard.post("/api/camera/layout", {"places": []})
        self.me = next(iter(self.hub.campaign.state.characters.values()))

    def view(self, name: str) -> Json:
        if name not in self.views:
            self.views[name] = json.loads(self.upcard.view(name))
        return self.views[name]

    def offered(self) -> Iterator[tuple[str, Json]]:
        for who in ("play", "gm"):
            yield from ((who, action) for action in people.offered(self.view(who)) if not action["confirm"])

    def press(self, who: str, action: Json) -> bool:
        # Of a table, filling a form needs only the campaign.
        command = people.filled(cast(Table, self.hub), action, self.rng)
        if not command:
            return False
        for field in action["fields"] if self.is_full else ():
            if field["label"] in ("Monsters", "Combatants"):
                command[field["name"]] = ", ".join(
                    HORDE[max(0, len(self.view("play")["task"]["order"]) - len(CROWD)) :]
                )
            elif field["name"] == "question":
                command["question"] = LONG_TEXT[:MAX_QUESTION]
        return self.send(command, who)

    def send(self, command: Json, who: str = "gm") -> bool:
        try:
            applied = self.hub.command(command, self.me.id if who == "play" else None)
        except people.Refusal:
            return False
        self.views = {}
        return applied

    def look(self, always: str = "") -> Iterator[Moment]:
        """The present moment, unless one of its shape has been kept."""
        shape = always or _shape(self.view("play"))
        if shape in self.seen:
            return
        self.seen.add(shape)
        faces = [f"/api/faces?{urlencode({'pack': pack['name']})}" for pack in self.view("tv")["packs"]]
        replies = {path: self.upcard.client.get(path).data for path in (*_FETCHED, *faces)}
        views = {name: json.dumps(self.view(name)) for name in ("tv", "gm", "play")}
        views["gm with a camera"] = json.dumps(_watched(self.view("gm")))
        yield Moment(f"{self.name}: {shape}", views, replies)

    def play_on(self) -> Iterator[Moment]:
        """Presses main buttons until there is a new result, and nobody else is waited for."""
        before = self.view("play")["results"][-1:]
        for step in range(len(CROWD) + _STEPS_OF_A_TASK):
            yield from self.look()
            task = self.view("play")["task"]
            is_waiting = task["board"] and not task["board"]["over"]
            if not is_waiting and (self.view("play")["results"][-1:] != before or step == _STEPS_OF_A_TASK):
                return
            offered = list(self.offered())[:: -1 if step % 2 else 1]  # The phone and the GM take turns to go first.
            if not any(action["primary"] and self.press(who, action) for who, action in offered):
                return

    def set_up(self) -> None:
        """Gives the next task all that it asks for."""
        if self.is_full:
            self.send({"type": "stakes", "text": LONG_TEXT[:MAX_STAKES]})
        for group in self.view("gm")["actions"]:
            actions = [each for each in group["actions"] if each["enabled"] and group["place"] == "panel"]
            if (
                group["label"] in ("", "Again")
                or group["tab"]
                or not actions
                or any(each["pressed"] for each in actions)
            ):
                continue
            if not any(field["value"] for field in actions[0]["fields"]):
                self.press("gm", actions[0])

    def play_out(self) -> Iterator[Moment]:
        """Plays a task, and more for as long as they look new, as the draws of a spread do."""
        while True:
            self.set_up()
            new = list(self.play_on())
            self.tried.update(result.get("move", "") for result in self.view("play")["results"])
            yield from new
            if not new:
                return

    def cards_first(self) -> Iterator[Moment]:
        """Real cards before anyone is named, which are then taken back."""
        typing = [action for who, action in self.offered() if who == "gm" and action["command"]["type"] == "cards"]
        card = self.hub.campaign.game.cards[0]
        if typing and self.send({"type": "cards", "player": card}):
            yield from self.look("cards first")
            self.send({"type": "undo"})

    def untried(self) -> tuple[str, Json] | None:
        """A fight comes last, since it changes what the other buttons do."""
        offered = sorted(self.offered(), key=lambda each: "combat" in each[1]["command"]["type"])
        for who, action in offered:
            command = action["command"]
            kind = command.get("move") or f"{who} {command['type']} {bool(action['fields'])}"
            if kind in self.tried or command["type"] in _NOT_PLAY or any(map(command.get, _UNDOING)):
                continue
            self.tried.add(kind)
            return who, action
        return None

    def moments(self) -> Iterator[Moment]:
        yield from self.look("joining")
        self.upcard.post("/api/play/join", {"character": self.me.id})
        self.views = {}
        yield from self.look()
        with self.hub.changing():
            code = self.hub.access.code
            self.hub.screen.show(self.hub.campaign, {"show": "invitation", "link": f"{_ADDRESS}?{code}", "code": code})
        self.views = {}
        yield from self.look("invitation")
        self.upcard.post("/api/screen", {"show": "game"})
        self.views = {}
        yield from self.cards_first()
        yield from self.play_out()
        while chosen := self.untried():
            if self.press(*chosen):
                yield from self.look()
                yield from self.play_out()
        if self.upcard.client.post("/api/screen", json={"show": "recap"}).status_code == 200:
            self.views = {}
            yield from self.look("recap")
