import json
import shutil
from contextlib import closing
from pathlib import Path
from random import Random
from urllib.parse import unquote

import pytest

from benchmarks.kills import kill_and_check
from rules.errors import IllegalError, MalformedError
from server.hub import Hub
from server.play.campaign import Campaign
from server.play.matching import Spot
from server.sharing import exports
from server.storage.errors import StorageError
from server.storage.journal import Journal
from server.storage.transfer import export_campaign, import_campaign
from server.views import log
from server.web.app import create_app
from tests.helpers import Playing, gm_client, upcard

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


@pytest.mark.slow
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
        assert (list(copy.rows()), copy.state, copy.redo_label) == (list(table.journal.rows()), table.state, "the note")
    assert sorted(each["imported"] for each in folder.campaigns()) == [False, True]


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
        lambda export: export["rows"][1]["events"][0]["result"]["outcome"].update(player=["11S"]),
        lambda export: export["rows"][1]["events"][0]["result"]["settings"].update(wild_margin="far"),
        lambda export: export["rows"][1]["events"].append({"type": "PlayChanged", "changes": {"attribute": "Luck"}}),
        lambda export: export.update(rows=[{}] * 1000),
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


def test_a_stale_undo_is_refused_unless_it_is_a_repeat(begin):
    table = begin("solo")
    table.do("note", text="One")
    seen = table.revision
    table.do("note", text="Two")
    with pytest.raises(IllegalError, match="Something else"):
        table.do("undo", revision=seen)
    assert [table.do("undo", revision=seen + 1) for _ in range(2)] == [True, False]
    assert [note.text for note in table.state.notes] == ["One"]


def test_format_1_carries_its_waiting_joker_on(tmp_path):
    (path,) = (FORMAT_1 / "data" / "campaigns").glob("*solo*")
    with closing(Journal(Path(shutil.copy(path, tmp_path)))) as journal:
        table = Playing(journal)
        table.enter(player="4h")
        assert (table.outcome["cards"], len(table.results)) == (["JOKER", "4H"], 3)
        assert journal.database.execute("PRAGMA user_version").fetchone() == (3,)


def test_format_1_remembers_what_lay_under_the_camera(begin):
    table = begin("draconis")
    table.sees(gm="9D", player="QS")

    def spot(key, side, card, x):
        return {"id": key, "side": side, "card": card, "owner": None, "sure": True, "guesses": [], "at": [x, 0.5]}

    counted = [spot("a", "gm", "9D", 0.1), spot("b", "player", "KS", 0.3)]
    seen = [*counted, spot("c", "player", "2H", 0.5), spot("d", "gm", "back", 0.7), spot("e", "player", "3H", 0.9)]
    old = {"seen": seen, "counted": counted, "anchors": ["a", "b"], "spent": ["c", "d"], "run": "old", "blind": False}
    old |= {"fixes": {"b": "QS", "e": "none"}, "result": table.state.open.id, "played_blind": [], "standing": []}
    with table.journal.database:
        table.journal.database.execute(
            "UPDATE facts SET key = 'spread', value = ? WHERE key = 'cards'", (json.dumps(old),)
        )
    table.restart()
    spots = [Spot(each["id"].upper(), each["side"], each["card"], at=tuple(each["at"])) for each in seen]
    table.see([*spots, Spot("F", "player", "4H")], "new")
    assert [result.outcome["player"] for result in table.results] == [["QS", "4H"]]


def long_campaign(table, evenings):
    """Each evening has 50 tasks."""
    table.journal.database.execute("PRAGMA synchronous = OFF")
    for _ in range(50 * evenings):
        table.do("cards", gm="2c", player="3c")
    export = json.loads(export_campaign(table.journal))
    for row in export["rows"]:
        row["at"] += max(row["id"] - 2, 0) // 50 * 86400 - 100 * 86400
    return json.dumps(export).encode()


def test_after_an_import_a_correction_and_an_evenings_log_read_only_rows_near_them(begin, folder, monkeypatch):
    with closing(import_campaign(folder, long_campaign(begin("draconis"), 20))) as journal:
        table, read = Playing(journal), []
        events = journal.events
        monkeypatch.setattr(journal, "events", lambda row: read.append(1) or events(row))
        table.do("correct", result=table.state.results[-3].id, player="4c")
        (_, _), (first, _), (following, _), *others = journal.evenings()
        second = list(log.entries(journal, first, following - 1))
        assert (len(second), len(others), len(read) < 450) == (50, 18, True)
        table.do("correct", result=second[0]["id"], gm="5c")
        assert next(log.entries(journal, first, following - 1))["line"] == "3 against 5"
        assert table.pile("gm", "discards") == ["5C", "2C"]


def test_correcting_an_old_result_replays_only_until_a_shuffle_has_undone_the_difference(begin, monkeypatch):
    table, read = begin("draconis", "Mira"), []
    table.journal.database.execute("PRAGMA synchronous = OFF")
    table.do("cards", gm="2c", player="3c")
    first = table.state.latest.id
    for number in range(600):
        table.do("resume", shuffled=True) if number == 40 else table.do("note", text="Rain.")
        if number < 30:
            table.do("cards", gm="4c", player="5c")
    events = table.journal.events
    monkeypatch.setattr(table.journal, "events", lambda row: read.append(1) or events(row))
    table.do("correct", result=first, gm="kc", player="as")
    assert len(read) < 300
    *_, (_, _, replayed) = table.journal.replay(0)
    assert (table.state, next(log.entries(table.journal))["line"]) == (replayed, "1 against 10")


@pytest.mark.parametrize("write, named", [(exports.as_csv, "a CSV"), (exports.as_markdown, "Markdown")])
def test_another_export_given_for_import_is_named(begin, folder, write, named):
    with pytest.raises(MalformedError, match=f"That file is {named}"):
        import_campaign(folder, write(begin("solo").journal))


def test_a_campaign_can_be_removed_and_brought_back_and_its_export_keeps_its_letters(folder):
    with closing(Hub(folder, "solo", "none")) as table:
        client = gm_client(create_app(table))
        made = client.post("/api/campaigns", json={"game": "d20", "name": "Кампания: 2/3"}).json
        disposition = client.get("/api/export.md").headers["Content-Disposition"]
        assert unquote(disposition).endswith("Кампания_2_3.md")
        for route, listed in (("remove", "removed"), ("restore", "campaigns")):
            assert client.post(f"/api/campaigns/{route}", json=made).status_code == 200
            lists = client.get("/api/campaigns").json
            assert [key for key, each in lists.items() if made["id"] in str(each)] == [listed]
