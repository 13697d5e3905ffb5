"""Upcard starts whatever is damaged, and one damaged entry costs that entry alone."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from server.storage.rows import FORMAT

FORMAT_2 = Path(__file__).parent / "format-2"
READS = ("state", "state?view=gm", "log", "story", "export.md", "export.csv", "export.json", "campaigns")


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def spoil(path, old, new, table="journal", column="events"):
    """Changes these bytes wherever they stand in that column."""
    change = f"UPDATE {table} SET {column} = CAST(replace(CAST({column} AS BLOB), ?, ?) AS TEXT)"
    assert sql(path, f"{change} WHERE instr(CAST({column} AS BLOB), ?) RETURNING 1", old, new, old)


def story(upcard):
    evenings = [upcard.ok(f"/api/log?evening={n}")["entries"] for n in range(len(upcard.ok("/api/log")["evenings"]))]
    return [entry.get("line") or entry.get("text") or entry["headline"] for entries in evenings for entry in entries]


@pytest.fixture
def played(start):
    """A campaign that was closed, and its log."""
    upcard = start("draconis")
    upcard.command("cards", gm="2d", player="3s")
    upcard.command("confirm")
    upcard.command("note", text="The bridge holds")
    upcard.command("cards", gm="4d", player="9s")
    upcard.command("confirm")
    upcard.command("note", text="The end")
    assert story(upcard) == ["3 against 2", "The bridge holds", "9 against 4", "The end"]
    upcard.stop()
    return upcard.hub.campaign.journal.path


def assert_works_on(upcard):
    """Everything can be read, play goes on, and the export comes back in."""
    assert {path: upcard.request(f"/api/{path}").status for path in READS} == dict.fromkeys(READS, 200)
    before = story(upcard)
    upcard.command("note", text="Onward")
    upcard.command("undo")
    upcard.ok("/api/campaigns/import", upcard.request("/api/export.json").content)
    assert story(upcard) == before


def sound(lines):
    return [line for line in lines if "is damaged" not in line]


def test_a_last_row_that_is_not_json_costs_its_entry_and_is_named(played, start):
    ((row,),) = sql(played, "UPDATE journal SET events = x'ff5b' WHERE events LIKE '%The end%' RETURNING id")
    upcard = start()
    *others, named = story(upcard)
    assert (others, named.startswith(f"Row {row} of this campaign is damaged")) == (
        ["3 against 2", "The bridge holds", "9 against 4"],
        True,
    )
    assert all(f"Row {row} of".encode() in upcard.request(f"/api/export.{kind}").content for kind in ("md", "json"))
    assert_works_on(upcard)


def test_a_byte_that_is_not_text_costs_one_letter_and_is_named(played, start):
    spoil(played, b"bridge", b"br\xffdge")
    spoil(played, b"note", b"n\xffte", column="label")
    upcard = start()
    assert sound(story(upcard)) == ["3 against 2", "The br\ufffddge holds", "9 against 4", "The end"] != story(upcard)
    assert_works_on(upcard)


def test_a_replacement_character_that_was_typed_is_no_damage(start):
    upcard = start("solo")
    upcard.command("note", text="\ufffd")
    assert story(upcard) == ["\ufffd"]


def test_a_misspelt_key_costs_its_result_alone(played, start):
    spoil(played, b'"player":["3S"]', b'"plaier":["3S"]')
    upcard = start()
    assert sound(story(upcard)) == ["The bridge holds", "9 against 4", "The end"] != story(upcard)
    assert_works_on(upcard)


def test_damaged_rules_give_way_to_the_games_file(start):
    upcard = start("journey")
    upcard.command("cards", player="4s")
    upcard.command("confirm")
    upcard.stop()
    spoil(upcard.hub.campaign.journal.path, b"[[moves]]", b"[[moves]")
    upcard = start()
    named, result = upcard.ok("/api/log")["entries"]
    assert ("The game's file stands in" in named["text"], result["label"]) == (True, "Mirage")
    assert_works_on(upcard)


def test_damaged_caches_cost_nothing(played, start):
    upcard = start()
    upcard.command("correct", result=upcard.view()["results"][0]["id"], player="5s")
    whole = story(upcard)
    upcard.stop()
    spoil(played, b'"player"', b'"plaier"', "snapshots", "state")
    sql(played, "UPDATE facts SET value = '[{' WHERE key NOT IN ('name', 'game')")
    upcard = start()
    assert story(upcard) == whole
    assert_works_on(upcard)


@pytest.mark.parametrize("name", ["draconis-real", "solo-dealt", "d20-real", "d20-dealt", "turn-order-real"])
def test_any_misspelt_word_after_the_first_row_leaves_the_campaign_playable(start, name):
    upcard, rng = start("solo"), Random(name)
    source = upcard.ok("/api/campaigns/import", (FORMAT_2 / f"{name}.json").read_bytes())["id"]
    folder, entries = upcard.data / "campaigns", len(upcard.request("/api/export.csv").content.splitlines())
    for trial in range(3):
        path = shutil.copy(folder / f"{source}.sqlite", folder / f"trial-{trial}.sqlite")
        row, text = rng.choice(sql(path, "SELECT id, events FROM journal WHERE id > 1 AND events != '[]'"))
        word = rng.choice(list(re.finditer(r'"\w', text)))
        text = text[: word.end()] + "x" + text[word.end() :]
        sql(path, "UPDATE journal SET events = ? WHERE id = ?", text, row)
        upcard.ok("/api/campaigns/open", {"id": f"trial-{trial}"})
        assert len(upcard.request("/api/export.csv").content.splitlines()) >= entries - 1, text
        assert_works_on(upcard)


@pytest.mark.parametrize(
    "ruin, cause",
    [
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: sql(path, "UPDATE journal SET events = '' WHERE id = 1"), "damaged"),
        (lambda path: sql(path, "UPDATE journal SET head = 'x', parent = 'x'"), "damaged"),
        (lambda path: sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "newer release"),
    ],
)
def test_a_campaign_that_cannot_be_opened_is_named_and_left_alone(played, start, ruin, cause):
    ruin(played)
    ruined, upcard = played.read_bytes(), start()
    (notice,) = upcard.view("gm")["notices"]
    assert (played.name in notice, cause in notice, story(upcard)) == (True, True, [])
    assert upcard.request("/api/campaigns/open", {"id": played.stem}).status == 507
    assert (played.read_bytes(), "notices" in upcard.view()) == (ruined, False)
    upcard.ok("/api/notices/dismiss", {})
    assert upcard.view("gm")["notices"] == []


@pytest.mark.parametrize(
    "file, content, mirror",
    [
        ("preferences.json", b"\xff{", False),
        ("preferences.json", json.dumps({"rotate": 45, "mirror": True}).encode(), True),
        ("taught.npz", b"PK\x03\x04 and no more", False),
    ],
)
def test_a_damaged_file_is_named_and_set_aside(played, start, file, content, mirror):
    data = played.parents[1]
    (data / file).write_bytes(content)
    upcard = start()
    view, (kept,) = upcard.view("gm"), data.glob("*-set-aside-*")
    assert (kept.read_bytes(), kept.name in view["notices"][0], "is damaged" in view["notices"][0]) == (content, 1, 1)
    assert (len(view["results"]), view["camera"]["mirror"]) == (2, mirror)
    upcard.stop()
    assert start().view("gm")["notices"] == []


def test_what_a_killed_import_left_is_cleared(played, start):
    for name in ("old.part", "old.part-journal", "new.sqlite.part"):
        (played.parent / name).write_bytes(b"half")
    start()
    assert list(played.parent.iterdir()) == [played]
