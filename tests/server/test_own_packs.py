"""Teaching a pack on the command line, and reading with it."""

import json
import math
import zipfile
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.packs import laid_out
from rules.errors import MalformedError
from rules.packs import Face, Pack
from server.cli import main
from server.packs import archives
from server.packs.details import with_details
from server.packs.taught import TaughtPack
from tests.vision.test_picture_packs import PICTURES, table
from vision.photos import as_jpeg, load_photo

NAMES = ["Ash", "Birch, the Pale", "Cèdre", "+2"]
STORED = Path(__file__).parent / "format-1.pack"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def save(path, picture):
    Path(path).write_bytes(as_jpeg(picture))
    return path


def read(deck, *cards):
    seen = json.loads(run("read", save("table.jpg", table(*cards)), "--deck", deck, "--json").stdout)
    return [(card["card"], card["pack"], card["reversed"]) for card in seen["cards"] if card["sure"]], seen["face_down"]


def shows(name, picture, file="woods.pack"):
    kept = load_photo(TaughtPack.load(Path(file)).pictures[name][0])
    return cv2.absdiff(*(cv2.resize(e, (24, 36), interpolation=cv2.INTER_AREA) for e in (kept, picture))).mean() < 3


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := Path("trees")).mkdir()
    for name, picture in zip([*NAMES, "Back"], PICTURES, strict=False):
        save(folder / f"{name}.jpg", picture)
    (folder / "._Ash.jpg").write_text("what macOS leaves")
    (folder / "notes.txt").write_text("no picture")
    return folder


@pytest.mark.slow
def test_a_folder_a_zip_and_a_taught_file_read_alike(scans):
    with zipfile.ZipFile("trees.zip", "w") as archive:
        for path in scans.iterdir():
            archive.write(path)
    assert "4 faces taught, and the back" in run("packs", "teach", "trees.pack", "trees.zip").stdout
    for deck in (scans, "trees.zip", "trees.pack"):
        cards = (PICTURES[1], 200, 0), (PICTURES[2], 450, math.pi), (PICTURES[4], 700, 0)
        assert read(deck, *cards) == ([("Birch, the Pale", "trees", False), ("Cèdre", "trees", True)], 1)


def test_a_file_of_the_first_format_opens_whole():
    taught = TaughtPack.load(STORED)
    assert taught.pack.faces[0] == Face("Ash", ("Rowan",), {"suit": "fire", "value": 3}, 2, "It burns.")
    assert read(STORED, (taught.shown().__next__()[1], 400, 0)) == ([("Ash", "woods", False)], 0)


def test_watch_and_eval_take_a_deck(scans):
    Path("photos").mkdir()
    save("photos/ash, cedre reversed.jpg", table((PICTURES[0], 300, 0), (PICTURES[2], 600, math.pi)))
    assert "Ash, Cèdre reversed" in run("watch", "photos", "--deck", scans).stdout
    assert json.loads(run("eval", "photos", "--deck", scans, "--json").stdout)["all"]["whole_photo"] == 1


@pytest.mark.slow
def test_a_photo_teaches_the_names_of_a_shipped_pack_in_order():
    save("one.jpg", laid_out(PICTURES[:6], Random(0)))
    save("two.jpg", laid_out(PICTURES[6:9], Random(0)))
    run("packs", "teach", "mine.pack", "one.jpg", "--photos", "--like", "tarot")
    assert "two.jpg, card 1: The Lovers" in run("packs", "teach", "mine.pack", "two.jpg", "--photos").stdout
    cards = (PICTURES[0], 300, 0), (PICTURES[7], 600, math.pi)
    assert read("mine.pack", *cards) == ([("The Fool", "tarot", False), ("The Chariot", "tarot", True)], 0)
    refused = run("packs", "teach", "mine.pack", "two.jpg", "--photos", "--names", "sun, moon", status=1)
    assert "3 cards were found, but 2 names" in refused.stderr


def test_a_french_deck_with_other_pictures_keeps_its_codes():
    run(
        "packs",
        "teach",
        "odd.pack",
        save("king of spades.jpg", PICTURES[0]),
        save("7h.jpg", PICTURES[1]),
        "--like",
        "french",
    )
    assert read("odd.pack", (PICTURES[0], 400, math.pi)) == ([("KS", "french", False)], 0)


@pytest.mark.parametrize("margin", [0, 45])
def test_a_sheet_is_cut_up_and_named_from_a_table(margin):
    cells = [*PICTURES[:5], np.full_like(PICTURES[0], 255)]
    sheet = np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])
    save("sheet.jpg", np.pad(sheet, ((margin, margin), (margin, margin), (0, 0)), constant_values=255))
    Path("cards.csv").write_text("name,copies\nA,1\nB,3\nC,\nD,1\nE,1\n")
    run("packs", "teach", "woods.pack", "sheet.jpg", "--grid", "3x2", "--details", "cards.csv")
    assert all(map(shows, "ABCDE", PICTURES))
    assert len(TaughtPack.load(Path("woods.pack")).pack.cards) == 7


@pytest.mark.parametrize(
    "content",
    [
        'name,alias,Suit,value,copies,text\nCèdre,"Cedar, Tree",Fire,-3,2,"Tall, and\nold"\nTotal,,,,2\n'.encode(),
        'Mine\r\n\r\nCard;Aliases; Suit ;Value;Qty;Text;\r\nCèdre;Cedar|Tree;Fire;-3,0;2;"Tall, and\rold"'.encode(
            "cp1252"
        ),
        'NAME\tother_names\tsuit\tvalue\tcount\ttext\n\n Cèdre \tCedar;Tree\tFire\t−3\t2\t"Tall, and\nold"'.encode(
            "utf-16"
        ),
    ],
)
def test_a_table_is_read_however_it_was_saved(content):
    (path := Path("cards.csv")).write_bytes(content)
    face = Face("Cèdre", ("Cedar", "Tree"), {"suit": "Fire", "value": -3}, 2, "Tall, and\nold")
    assert with_details(Pack("woods"), path).faces == (face,)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,copies\nAsh,two\n", 'row 2: Copies must be a whole number, not "two"'),
        ("name\nAsh\nash\n", 'row 3: "ash" is in row 2 too'),
        ("name,text\nAsh,Tall, and old\n", "row 2: It has more cells"),
        ("suit,value\nfire,2\n", 'one column called "name"'),
        ("PK\3\4", "CSV UTF-8"),
    ],
)
def test_a_mistake_in_a_table_is_named(content, message):
    (path := Path("cards.csv")).write_text(content)
    with pytest.raises(MalformedError, match=message):
        with_details(Pack("woods"), path)


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (cv2.GaussianBlur(PICTURES[6], (0, 0), 7), "is blurred"),
        (np.full_like(PICTURES[0], 200), "is blank"),
        (cv2.resize(PICTURES[6], (20, 30)), "is too small"),
        (cv2.resize(PICTURES[6], (300, 300)), "is not the shape"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_picture_is_named_and_replaces_nothing(scans, picture, message):
    run("packs", "teach", "woods.pack", scans)
    Path("Ash.jpg").write_bytes(b"no picture" if picture is None else as_jpeg(picture))
    result = run("packs", "teach", "woods.pack", "Ash.jpg", save("Elm.jpg", PICTURES[7]), status=1)
    assert f"Ash.jpg {message}" in result.stderr
    assert shows("Ash", PICTURES[0]) and shows("Elm", PICTURES[7])


def test_a_doubled_card_is_reported_and_is_a_question_until_one_is_removed(scans):
    save(scans / "Twin.jpg", PICTURES[0])
    assert 'look alike: "Ash" and "Twin"' in run("packs", "teach", "woods.pack", scans).stdout
    assert read("woods.pack", (PICTURES[0], 400, 0)) == ([], 0)
    run("packs", "remove", "woods.pack", "twin")
    assert "No two cards look alike" in run("packs", "check", "woods.pack").stdout


def test_a_waite_smith_deck_is_taught_its_back_alone():
    run("packs", "teach", "mine.pack", "--like", "tarot", "--back", save("b.jpg", PICTURES[4]))
    assert read("mine.pack", (PICTURES[4], 400, 0)) == ([], 1)


def test_a_pack_of_one_card_is_read():
    run("packs", "teach", "one.pack", "trees/Ash.jpg")
    assert read("one.pack", (PICTURES[0], 300, 0), (PICTURES[1], 600, 0)) == ([("Ash", "one", False)], 0)


def test_a_second_picture_joins_the_first(scans):
    run("packs", "teach", "woods.pack", scans)
    run("packs", "teach", "woods.pack", save("ash.jpg", PICTURES[9]), "--also")
    assert read("woods.pack", (PICTURES[0], 300, 0), (PICTURES[9], 600, 0))[0] == [("Ash", "woods", False)] * 2
    assert "Cèdre" in run("packs", "show", "woods.pack", "--sheet", "sheet.jpg").stdout
    assert load_photo(Path("sheet.jpg")).shape[1] == 5 * 210


def test_what_cannot_be_taught_leaves_the_file_as_it_was(scans, monkeypatch):
    run("packs", "teach", "woods.pack", scans)
    before = Path("woods.pack").read_bytes()
    Path("cut.zip").write_bytes(before[:2000])
    Path("spoiled.zip").write_bytes(before[:200] + b"spoiled" + before[207:])
    with zipfile.ZipFile("huge.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.png", bytes(2_000_000))
    monkeypatch.setattr(archives, "MAX_BYTES", 1_000_000)
    save(scans / "ASH.png", PICTURES[8])
    for source, message in [
        (scans, 'Ash.jpg and ASH.png are both "Ash"'),
        ("cut.zip", "cut.zip is cut off or damaged"),
        ("spoiled.zip", "1-1.jpg cannot be unpacked"),
        ("huge.zip", "huge.zip is too large"),
    ]:
        assert message in run("packs", "teach", "woods.pack", source, status=1).stderr
    assert Path("woods.pack").read_bytes() == before


def test_a_deck_that_cannot_be_read_says_why():
    with zipfile.ZipFile("later.pack", "w") as archive:
        archive.writestr("pack.json", '{"format": 2}')
    for deck, message in [
        ("later.pack", "later release"),
        ("spanish", "--like spanish"),
        ("taro", "no file or folder"),
    ]:
        assert message in run("read", "trees/Ash.jpg", "--deck", deck, status=1).stderr
