"""What 0.1.0 stored opens whole. That release made everything in format-2/, so none of it may be made again.

For each campaign, expected.json has what that release showed on opening it, and then what changed with each command.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from server.hub import Hub
from server.storage.folder import DataFolder
from server.web.app import create_app
from tests.helpers import gm_client

FORMAT_2 = Path(__file__).parent / "format-2"
EXPECTED = json.loads((FORMAT_2 / "expected.json").read_text(encoding="utf-8"))
RESULT_KEYS = {
    "task": "player gm player_total gm_total margin success degree opponent",
    "test": "card cards stat result omen",
    "oracle": "card cards die answer omen",
    "roll": "cards kind mode modifier target total margin success degree critical_hit",
    "initiative": "total",
    "damage": "total",
    "draw": "move cards gm total target margin success hand label text ending",
}
# Where 0.1.0 was wrong: cheating dropped a result's stakes, and undo left cards in play that then gave a result.
EXPECTED["flip-and-cheat-dealt"]["playing on"][0][1]["result 2"]["stakes"] = "The wall"
EXPECTED["poker-real"]["undoing"][2][1]["lying"] = [["player", "back"]] * 2
DECK_KEYS = ("id", "name", "count", "virtual", "exhausted")


def stable(result):
    keys = ["type", "character", "name", "open", "headline", "stakes", *RESULT_KEYS.get(result["type"], "").split()]
    return {key: result[key] for key in keys if result.get(key) is not None}


def shown(client):
    tv, gm, log = (client.get(f"/api/{path}").json for path in ("state", "state?view=gm", "log"))
    evenings = [client.get(f"/api/log?evening={number}").json["entries"] for number in range(len(log["evenings"]))]
    task, board = gm["task"], gm["task"]["board"]
    return {
        "game": tv["game"],
        "campaign": tv["campaign"],
        "party": [[each["id"], each["name"], each["colour"]] for each in tv["party"]],
        "difficulty": tv["difficulty"],
        "decks": [[deck[key] for key in DECK_KEYS] for deck in tv["decks"]],
        "log": [entry.get("headline", entry.get("text")) for entries in evenings for entry in entries],
        **{f"result {number}": stable(result) for number, result in enumerate(gm["results"], 1)},
        "on the tv": [result["headline"] for result in tv["results"]],
        "stakes": task["stakes"],
        "counters": {each["name"]: each["value"] for each in task["counters"]},
        "round": task["round"],
        "order": [[each["name"], each["cards"] or each["value"], each["current"]] for each in task["order"]],
        "group": board and [[each["name"], each["passed"]] for each in board["members"]],
        "hands": {each["name"]: sorted(each["hand"]) for each in task["seats"] if each["hand"]},
        "lying": sorted([each["side"], each["card"]] for each in gm["cards"] if each["status"] in ("fresh", "counted")),
    }


@pytest.fixture
def client(tmp_path):
    shutil.copytree(FORMAT_2 / "data", tmp_path / "data")
    with closing(Hub(DataFolder(tmp_path / "data"), None, "none")) as hub:
        yield gm_client(create_app(hub))


def post(client, path, **body):
    reply = client.post(path, **body)
    assert reply.status_code == 200, reply.json


def follow(client, expected, steps):
    for number, (command, changes) in enumerate([(None, {}), *steps]):
        if command:
            post(client, "/api/command", json=command)
        expected = {key: value for key, value in (expected | changes).items() if value is not None}
        now = {key: value for key, value in shown(client).items() if value is not None}
        assert now == expected, f"after step {number}: {command}"


@pytest.mark.parametrize("steps", ["undoing", "playing on"])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_campaign_opens_as_it_was_left(client, name, steps):
    expected = EXPECTED[name]
    post(client, "/api/campaigns/open", json={"id": expected["id"]})
    assert [result["id"] for result in client.get("/api/state?view=gm").json["results"]] == expected["result ids"]
    follow(client, expected["opened"], expected[steps])


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_imports_with_its_undo_history(client, name):
    post(client, "/api/campaigns/import", data=(FORMAT_2 / f"{name}.json").read_bytes())
    expected = EXPECTED[name]
    follow(client, expected["opened"] | expected["imported"], expected["undoing the import"])


def test_the_preferences_zones_seats_taught_deck_and_own_game_are_kept(client):
    view, stored = client.get("/api/state?view=gm").json, json.loads((FORMAT_2 / "data/preferences.json").read_bytes())
    assert (view["campaign"], view["zones"], view["taught"]) == ("draconis-real", stored["zones"]["draconis"], 1)
    assert [view["camera"][key] for key in ("rotate", "mirror", "dutch")] == [180, True, True]
    assert (view["sound"], view["powers"]) == (False, ["cards", "log"])
    assert [each["name"] for each in view["party"] if each["joined"]] == ["Mira"]
    assert [each["name"] for each in client.get("/api/games").json["games"] if each["own"]] == ["salvage"]
