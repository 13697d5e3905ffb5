import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.kills import kill_and_check
from rules.errors import IllegalError, MalformedError
from server import log
from server.campaign import Campaign
from server.storage.errors import StorageError
from server.storage.journal import Journal
from server.storage.transfer import export_campaign, import_campaign
from tests.helpers import upcard

FORMAT_1 = Path(__file__).parent / "format-1"


def test_undo_and_redo_bring_back_the_very_same_shuffle(begin):
    table = begin("solo", virtual=True)
    states = [table.state]
    for command, fields in (("draw", {}), ("reshuffle", {"deck": "deck"}), ("draw", {})):
        table.do(command, **fields)
        states.append(table.state)
    for command, expected in [("undo", state) for state in states[-2::-1]] + [("redo", state) for state in states[1:]]:
        table.do(command)
        assert table.state == expected
    with pytest.raises(IllegalError, match="nothing to redo"):
        table.do("redo")


def test_correcting_and_assigning_an_old_entry_moves_the_decks(begin):
    table = begin("draconis", "Mira", "Tom")
    table.journal.database.execute("PRAGMA synchronous = OFF")
    table.do("cards", gm="9d", player="ks 7h")
    old, mira = table.state.latest.id, table.who("Mira")
    for _ in range(120):
        table.do("cards", gm="2c", player="3c")
    table.do("correct", result=old, character=mira)
    table.do("correct", result=old, player="qs", gm="8d")
    assert (table.pile(mira, "discards"), table.pile("gm", "discards")) == (["QS"], ["8D", "2C"])
    assert next(log.entries(table.journal))["line"] == "10 against 8"
    table.do("undo")
    assert table.pile(mira, "discards") == ["KS", "7H"]


def test_a_correction_keeps_the_settings_of_its_day_and_respects_a_later_rest(begin):
    table = begin("draconis", "Mira")
    table.do("cards", gm="5d", player="6s")
    table.do("rest", character=table.who("Mira"))
    table.do("configure", settings={"clear_margin": 1})
    table.do("correct", result=table.state.latest.id, player="7s")
    assert (table.outcome["degree"], table.state.decks[table.who("Mira")].count) == ("narrow success", 52)


def test_a_retry_and_two_people_acting_at_once_apply_once(begin):
    table = begin("solo", virtual=True)
    seen = table.revision
    sent = [("a", seen), ("a", seen), ("b", seen), ("c", seen + 1)]
    assert [table.do("draw", request=request, revision=revision) for request, revision in sent] == [
        True,
        False,
        False,
        True,
    ]
    assert not Campaign(table.journal).command({"type": "draw", "request": "a"})


def test_a_full_disk_is_named_loses_nothing_and_play_goes_on_after(begin):
    table = begin("solo")
    table.journal.database.execute("PRAGMA max_page_count = 1")
    before = table.state, table.journal.path.read_bytes()
    with pytest.raises(StorageError, match="disk is full"):
        table.do("note", text="x" * 9000)
    assert (table.state, table.journal.path.read_bytes()) == before
    table.journal.database.execute("PRAGMA max_page_count = 10000")
    assert table.do("note", text="x" * 9000)


def from_a_newer_release(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 3")


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"DeckMade", b"DeckM\xffde")), "damaged"),
        (from_a_newer_release, "newer release"),
    ],
)
def test_a_campaign_that_cannot_be_opened_is_named_and_left_alone(serve, spoil, cause):
    first = serve("--game", "solo")
    first.stop()
    (path,) = (first.data / "campaigns").iterdir()
    spoil(path)
    spoiled = path.read_bytes()
    finished = upcard("--data", first.data, "--port", 0, "--no-browser")
    assert (finished.returncode, cause in finished.stderr, "Traceback" in finished.stderr) == (1, True, False)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [spoiled]


def test_a_second_upcard_on_the_same_folder_is_refused(serve):
    first = serve("--game", "solo")
    finished = upcard("--data", first.data, "--port", 0, "--no-browser")
    assert (finished.returncode, "Another Upcard is already using" in finished.stderr) == (1, True)


def test_there_can_be_several_campaigns_and_a_restart_resumes_the_last(serve):
    first = serve("--game", "solo")
    solo = first.view("gm")["campaign_id"]
    first.command("cards", player="5h")
    first.ok("/api/campaigns", {"game": "d20", "name": "Second"})
    first.ok("/api/campaigns/open", {"id": solo})
    first.stop()
    second = serve()
    assert ([result["card"] for result in second.view()["results"]], len(second.ok("/api/campaigns")["campaigns"])) == (
        ["5H"],
        2,
    )


def test_every_result_that_was_shown_survives_a_kill(tmp_path):
    shown, faults = kill_and_check(tmp_path, 4, Random(0))
    assert (shown > 0, faults) == (True, [])


def test_after_hours_away_it_asks_once_whether_the_decks_were_shuffled(begin):
    table = begin("draconis", "Mira")
    table.do("cards", gm="5d", player="6s")
    assert not table.was_left
    with table.journal.database:
        table.journal.database.execute("UPDATE journal SET at = at - 86400")
    with closing(Journal(table.journal.path)) as journal:
        later = Campaign(journal)
        assert later.was_left
        later.command({"type": "resume", "shuffled": True})
        assert (later.was_left, later.state.decks["gm"].count, len(journal.evenings())) == (False, 52, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_campaign_survives_export_and_import_with_its_undo_history(begin, folder, encoding):
    table = begin("d20", "Míra", virtual=True)
    table.do("note", text="Chapter ①")
    table.do("undo")
    with closing(import_campaign(folder, export_campaign(table.journal).decode().encode(encoding))) as copy:
        assert (list(copy.rows()), copy.state, copy.redo_label) == (list(table.journal.rows()), table.state, "note")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda export: export.update(rows=[]),
        lambda export: export.update(game="poker"),
        lambda export: export["rows"][1].update(parent=2),
        lambda export: export["rows"][1].update(redo=1),
        lambda export: export["rows"][0].update(events=[]),
        lambda export: export["rows"][1]["events"][0]["result"].update(outcome={}),
        lambda export: export["rows"][1]["events"][0].update(type="Exploded"),
    ],
)
def test_a_broken_export_is_refused_and_leaves_nothing_behind(begin, folder, spoil):
    table = begin("draconis")
    table.do("cards", gm="5d", player="6s")
    export = json.loads(export_campaign(table.journal))
    spoil(export)
    with pytest.raises(MalformedError):
        import_campaign(folder, json.dumps(export).encode())
    assert len(list((folder.path / "campaigns").iterdir())) == 1


@pytest.mark.parametrize("game", ["draconis", "solo", "d20"])
def test_a_data_folder_of_format_1_opens_whole(serve, tmp_path, game):
    shutil.copytree(FORMAT_1 / "data", tmp_path / "served")
    expected = json.loads((FORMAT_1 / "expected.json").read_text(encoding="utf-8"))[game]
    running = serve("--game", game)
    view, entries = running.view("gm"), running.ok("/api/log")["entries"]
    assert [entry.get("headline", entry.get("text")) for entry in entries] == expected["log"]
    assert {deck["name"]: deck["seen"] for deck in view["decks"]} == expected["seen"]
    assert (view["taught"], view["camera"]["rotate"]) == (1, 180)
    assert running.command("undo")["applied"]
    running.ok("/api/campaigns/import", (FORMAT_1 / f"{game}.json").read_bytes())
    assert [entry["id"] for entry in running.ok("/api/log")["entries"]] == [entry["id"] for entry in entries]
