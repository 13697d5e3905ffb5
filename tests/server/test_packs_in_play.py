"""Decks of one's own over HTTP: taught, played with, corrected and shared."""

import io
import json
import math
import shutil
import time
import zipfile
from random import Random

import cv2
import pytest

from benchmarks.packs import laid_out
from rules.packs import label
from server.packs.taught import TaughtPack
from server.packs.travelling import files_of
from tests.helpers import table_picture
from tests.vision.test_picture_packs import PICTURES, table
from vision.photos import as_jpeg, load_photo

WOODS = "pack=Woods"
NAMES = ["Ash", "Birch", "Cèdre", "Back"]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, picture in files:
            archive.writestr(name, as_jpeg(picture))
    return content.getvalue()


@pytest.fixture
def woods(start):
    """Elm has no picture."""
    running = start()
    running.ok("/api/packs", {"name": "Woods"})
    running.ok(f"/api/packs/details?{WOODS}", b"name,text\nAsh,It burns.\nBirch\nC\xe8dre\nElm\n")
    scans = zipped((f"{name.lower()}.jpg", picture) for name, picture in zip(NAMES, PICTURES, strict=False))
    found = running.ok(f"/api/packs/find?{WOODS}&kind=scans", scans)["cards"]
    running.ok(f"/api/packs/teach?{WOODS}", {"cards": [{"id": card["id"]} for card in found]})
    return running


def lay(running, face, turn=0.0):
    running.command("clear_table")
    running.ok("/api/photo", as_jpeg(table((face, 400, turn))))
    return [*running.hub.camera.evidence.values()][-1].spot


def film(running, picture, until):
    jpeg = as_jpeg(picture)

    def shows(view):
        running.ok("/api/camera/frame", jpeg)
        time.sleep(0.05)
        return until(view)

    return running.wait_for(shows)


def test_a_taught_deck_is_played_with_at_once_and_its_pictures_are_shown(woods):
    woods.ok(f"/api/packs/play?{WOODS}", {})
    assert lay(woods, PICTURES[0], math.pi).card == "~Woods:Ash"
    assert woods.view()["results"][-1]["cards"] == ["~Woods:Ash"]
    code = woods.ok("/api/phones")["code"]
    shown = load_photo(woods.request(f"/api/packs/picture?{WOODS}&face=Ash&code={code}", headers={}).content)
    assert cv2.absdiff(shown, PICTURES[0]).mean() < 8
    assert woods.request(f"/api/packs/picture?{WOODS}&face=Elm").status == 404


@pytest.mark.slow
def test_a_correction_teaches_the_pack_and_a_wrong_one_is_put_right_by_the_next(woods, start):
    woods.ok(f"/api/packs/play?{WOODS}", {})
    assert not (stranger := lay(woods, PICTURES[7], math.pi)).sure
    woods.command("fix", id=stranger.id, card="elm reversed")
    woods.hub.teacher.learn_from(lay(woods, PICTURES[0]).id, "Woods:Birch")
    assert not (doubted := lay(woods, PICTURES[0])).sure
    woods.command("fix", id=doubted.id, card="ash")
    woods.stop()
    again = start()
    cards = [lay(again, face) for face in (PICTURES[7], PICTURES[0])]
    assert [label(card.card) for card in cards if card.sure] == ["Elm", "Ash"]
    assert again.request(f"/api/packs/picture?{WOODS}&face=Elm").status == 404


@pytest.mark.slow
@pytest.mark.parametrize(("facing", "turn", "read"), [(180, 0, "Ash reversed"), (90, math.pi / 2, "Ash")])
def test_the_camera_judges_reversed_for_the_zones_owner(woods, facing, turn, read):
    woods.ok(f"/api/packs/play?{WOODS}", {})
    woods.ok("/api/camera/source", {"source": "browser"})
    woods.ok("/api/camera/facing", {"zone": "player", "facing": facing})
    view = film(woods, table((PICTURES[0], 400, turn)), lambda view: any(card["sure"] for card in view["cards"]))
    assert [label(card["card"]) for card in view["cards"]] == [read]


def test_a_french_game_reads_no_other_pack(woods):
    assert woods.hub.camera.recogniser.repertoire() is None
    woods.ok("/api/packs/play?pack=tarot", {})
    assert not woods.hub.camera.recogniser.repertoire().french


@pytest.mark.slow
def test_a_french_card_that_was_just_taught_has_its_new_name_in_the_picture(start):
    running = start("solo")
    running.ok("/api/camera/source", {"source": "browser"})
    running.ok("/api/camera/practice", {"step": "hearts"})
    picture = table_picture(player="9d")
    (card,) = film(running, picture, lambda view: any(card["sure"] for card in view["cards"]))["cards"]
    running.ok("/api/camera/teach", {card["id"]: "9H"})
    film(running, picture, lambda view: [card["card"] for card in view["cards"]] == ["9H"])


def test_a_photo_that_is_given_again_is_noticed_before_it_is_kept(woods):
    photo = as_jpeg(cv2.rotate(laid_out([PICTURES[8], PICTURES[1]], Random(0)), cv2.ROTATE_180))
    ids = [card["id"] for card in woods.ok(f"/api/packs/find?{WOODS}&turn=180", photo)["cards"]]
    assert woods.ok(f"/api/packs/twins?{WOODS}", {"ids": ids})["twins"] == [
        {"id": ids[1], "name": "Birch", "other": None}
    ]


def test_bad_input_names_its_card_or_file_and_changes_nothing(woods):
    before = woods.request(f"/api/packs/export?{WOODS}").content
    twice = woods.ok(
        f"/api/packs/find?{WOODS}&kind=scans", zipped([("a/Oak.jpg", PICTURES[5]), ("oak.png", PICTURES[6])])
    )
    for route, body, message in [
        ("teach?", {"cards": [{"id": card["id"]} for card in twice["cards"]]}, 'a/Oak.jpg and oak.png are both "oak"'),
        ("teach?", {"cards": [{"id": "gone"}]}, "no longer held"),
        ("find?kind=scans&file=cut.zip&", before[:900], "cut.zip is cut off or damaged"),
        ("find?file=cat.jpg&", as_jpeg(table()), "No card was found in cat.jpg"),
        ("find?kind=sheet&columns=0&", as_jpeg(table()), "from 1 to 400 cells"),
        ("find?camera=true&", b"", "The camera has no picture"),
        ("import?file=scans.zip&", zipped([("a.jpg", PICTURES[0])]), "scans.zip is not a pack's file"),
        ("details?file=cards.csv&", b"name,copies\nAsh,two", "cards.csv, row 2"),
        ("edit?", {"faces": {"Ash": {"name": "birch"}}}, "Two cards are called"),
        ("edit?", {"faces": {"Ash": {"name": "back"}}}, "stands for the back"),
        ("edit?", {"remove": ["Ash", "Yew"]}, 'no card called "Yew"'),
    ]:
        reply = woods.request(f"/api/packs/{route}{WOODS}", body)
        assert reply.status in (400, 409) and message in reply.json["error"]
    assert TaughtPack.load(next((woods.data / "packs").glob("*.pack"))) == woods.hub.packs.get("Woods")
    assert woods.ok(f"/api/packs/show?{WOODS}")["pictured"] == 3


def test_a_deck_is_shared_as_one_file_and_outlasts_damage_beside_it(woods, start):
    woods.ok(f"/api/packs/edit?{WOODS}", {"faces": {"Ash": {"name": "Rowan", "copies": "2", "suit": "fire"}}})
    added = woods.ok("/api/packs/import", woods.request(f"/api/packs/export?{WOODS}").content)
    assert (added["name"], added["cards"], added["pictured"]) == ("Woods 2", 5, 3)
    woods.stop()
    for name in ("cache.sqlite", "spoiled.pack"):
        (woods.data / "packs" / name).write_bytes(b"spoiled" * 99)
    again = start()
    assert "spoiled.pack is cut off or damaged" in again.view("gm")["notices"][0]
    assert again.ok("/api/packs/show?pack=Woods%202")["faces"] == added["faces"]
    tested = again.ok("/api/packs/test?pack=Woods%202", as_jpeg(table((PICTURES[0], 400, 0))))["cards"]
    assert [(card["name"], card["sure"]) for card in tested] == [("Rowan", True)]


def test_an_exported_campaign_brings_its_deck_and_overwrites_none(woods, start):
    woods.ok(f"/api/packs/play?{WOODS}", {})
    export = woods.request("/api/export.json").content
    woods.stop()
    shutil.rmtree(woods.data)
    other = start()
    other.ok("/api/campaigns/import", json.dumps(json.loads(export) | {"decks": ["c3BvaWxlZA=="]}).encode())
    assert "without some of its cards' pictures" in other.view("gm")["notices"][0]
    other.ok("/api/campaigns/import", export)
    assert other.hub.packs.taught == woods.hub.packs.taught
    assert lay(other, PICTURES[1]).card == "Woods:Birch"
    other.ok(f"/api/packs/edit?{WOODS}", {"remove": ["Ash"]})
    other.ok("/api/campaigns/import", export)
    assert "Ash" not in other.hub.packs.pictured("Woods")
    assert "already here" in other.view("gm")["notices"][-1]
    assert files_of(woods.hub.packs, woods.hub.packs.packs, 1000, (told := []).append) == []
    assert '"Woods" is too large' in told[0]
