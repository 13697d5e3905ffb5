"""Games of tarot and of a taught pack, through the API: real and dealt cards, two packs at once, and exports."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from rules.packs import Face, Pack, is_reversed, upright
from server.packs.taught import TaughtPack
from server.play.matching import Spot
from server.sharing.discord import message_text
from tests.in_process import InProcess

WOODS = Pack(
    "woods",
    shape=1.4,
    reversible=True,
    faces=(
        Face("Ash", ("Rowan",), {"suit": "fire", "value": 3}, 3, "It burns."),
        Face("Birch, the Pale", (), {"suit": "air", "value": 1}),
        Face("=Cèdre <b>", (), {"suit": "air", "value": 2}),
        *(Face(f"Twig {number}", text="It snaps. " * 20) for number in range(997)),
    ),
)


def game_file(*packs, draw=2):
    return f'format = 2\ntitle = "Omens"\n[piles.deck]\npack = {json.dumps(packs)}\n[[moves]]\ndraw = {draw}\n'


def teach(data, pack):
    (data / "packs").mkdir(parents=True, exist_ok=True)
    TaughtPack(pack).save(data / "packs" / "woods.pack")


def begin_omens(running, *packs, virtual=False, draw=2):
    name = running.ok("/api/games", game_file(*packs, draw=draw).encode())["name"]
    return running.ok("/api/campaigns", {"game": name, "characters": ["Mira"], "virtual": virtual})["id"]


def drawn(running):
    return [result["sides"][0]["cards"] for result in running.view("gm")["results"]]


@pytest.fixture
def woods(start, tmp_path):
    teach(tmp_path / "served", WOODS)
    return start()


def test_two_packs_are_typed_corrected_and_exported_by_name(woods):
    begin_omens(woods, "tarot", "french")
    woods.command("cards", player="tower reversed, ks")
    woods.command("cards", player="fool 3 of cups")
    first = woods.view("gm")["results"][0]
    (field,) = [
        field
        for field in woods.ok(f"/api/log/{first['id']}/correction")["actions"][0]["fields"]
        if field["name"] == "player"
    ]
    assert field["value"] == "The Tower reversed, KS"
    woods.command("correct", result=first["id"], player=field["value"].replace("Tower", "Moon"))
    assert drawn(woods) == [["~tarot:The Moon", "KS"], ["tarot:The Fool", "tarot:Three of Cups"]]
    assert woods.view()["decks"][0]["count"] == 78 + 52 - 4
    texts = [woods.request(f"/api/export.{ending}").content.decode() for ending in ("md", "csv")]
    for text in (*texts, message_text(woods.view()["results"][0])):
        assert "The Moon reversed, KS" in text and "tarot" not in text
    woods.command("cards", player="moon, 2h")
    assert "already discarded: The Moon " in woods.view("gm")["repeat"]["text"]


def test_dealt_cards_come_either_way_up_and_replay_alike(start):
    begin_omens(running := start(), "tarot", virtual=True, draw=13)
    for _ in range(6):
        running.command("draw")
    cards = [card for hand in drawn(running) for card in hand]
    assert len(set(map(upright, cards))) == 78 and 10 < sum(map(is_reversed, cards)) < 68
    before = drawn(running)
    running.stop()
    assert drawn(start()) == before


def test_a_position_of_a_spread_is_exported_without_the_earlier_ones(start):
    running = start("tarot-spread")
    for card in ("9 of swords reversed", "queen of cups"):
        running.command("cards", player=card)
    for text in (running.request("/api/export.md").content.decode(), message_text(running.view()["results"][-1])):
        assert text.count("Queen of Cups") == 1 and "against" not in text


def test_a_card_of_another_pack_under_the_camera_is_a_question(begin):
    table = begin("solo", "Mira")
    table.see([Spot("1", "player", "~tarot:Death", guesses=("tarot:The Sun", "KS"))], "run")
    (card,) = table.page()["cards"]
    assert (card["status"], card["card"], card["guesses"], table.results) == ("doubt", None, ["KS"], [])


def test_a_campaign_takes_its_pack_to_a_computer_that_was_never_taught_it(woods, tmp_path):
    begin_omens(woods, "woods")
    woods.command("cards", player="rowan reversed, birch, the pale")
    export = woods.request("/api/export.json").content
    with InProcess(tmp_path / "elsewhere") as other:
        forged = other.request("/api/campaigns/import", export.replace(b'"~woods:Ash"', b'"~woods:Elm"'))
        assert forged.status == 400 and b"woods:Elm" in forged.content
        other.ok("/api/campaigns/import", export)
        other.command("cards", player="ash, =cedre <b>")
        assert drawn(other) == [["~woods:Ash", "woods:Birch, the Pale"], ["woods:Ash", "woods:=Cèdre <b>"]]
        assert other.view("gm")["repeat"] is None
        assert len(other.ok("/api/faces?pack=woods")["faces"]) == 1000


def test_a_large_pack_is_stored_once_and_is_in_no_view(woods, start, tmp_path):
    campaign = begin_omens(woods, "woods")
    woods.command("cards", player="twig 1, twig 2")
    woods.command("correct", result=woods.view()["results"][0]["id"], player="twig 1, twig 3")
    assert b"Twig 900" not in woods.request("/api/state?view=gm").content
    woods.stop()
    with closing(sqlite3.connect(tmp_path / "served" / "campaigns" / f"{campaign}.sqlite")) as database:
        (snapshot,) = [state for (state,) in database.execute("SELECT state FROM snapshots")]
        rows = [events for (events,) in database.execute("SELECT events FROM journal")]
    assert [text.count("It snaps") > 1000 for text in (*rows, snapshot)] == [True] + [False] * len(rows)
    (again := start()).command("cards", player="twig 900, ash")
    assert drawn(again)[-1] == ["woods:Twig 900", "woods:Ash"]


def test_an_edited_pack_counts_once_the_gm_applies_it_and_old_results_stay(start, tmp_path):
    teach(tmp_path / "served", small := replace(WOODS, faces=WOODS.faces[:5]))
    begin_omens(running := start(), "woods")
    running.command("cards", player="twig 0, twig 1")
    running.stop()
    teach(tmp_path / "served", replace(small, faces=(*small.faces[:3], Face("Elm"))))
    running = start()
    assert running.view("gm")["rules_edited"]
    assert running.request("/api/command", {"type": "cards", "player": "elm, ash"}).status == 400
    running.ok("/api/campaigns/rules", {})
    running.command("cards", player="elm, ash")
    running.command("correct", result=running.view()["results"][0]["id"], player="twig 0, ash")
    running.ok("/api/campaigns/import", running.request("/api/export.json").content)
    assert drawn(running) == [["woods:Twig 0", "woods:Ash"], ["woods:Elm", "woods:Ash"]]
    assert not running.view("gm")["rules_edited"]
