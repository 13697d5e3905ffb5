"""Upcard's own copies of campaigns, and files that other programs replace."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from server.storage.errors import StorageError
from server.storage.journal import read_version
from server.storage.rows import FORMAT


def notes(upcard):
    return [entry["text"] for entry in upcard.ok("/api/log")["entries"]]


def listed(upcard, campaign_id):
    return next(each for each in upcard.ok("/api/campaigns")["campaigns"] if each["id"] == campaign_id)


@pytest.fixture
def upcard(start):
    """It has the notes "One" and "Two", and a backup from between them."""
    upcard = start("solo")
    upcard.command("note", text="One")
    upcard.hub.folder.backups.make(upcard.hub.campaign.journal.path)
    upcard.command("note", text="Two")
    return upcard


def test_quitting_makes_a_backup_from_which_a_ruined_campaign_is_restored(serve):
    first = serve("--game", "solo")
    first.command("note", text="One")
    first.ok("/api/quit", {})
    assert first.process.wait(30) == 0
    (path,) = (first.data / "campaigns").iterdir()
    path.write_bytes(b"ruined")
    second = serve()
    assert "Restore a backup" in second.view("gm")["notices"][0]
    second.ok("/api/campaigns/restore", {"id": path.stem, "backup": listed(second, path.stem)["backups"][0]["id"]})
    assert (notes(second), second.view()["campaign_id"]) == (["One"], path.stem)


def test_play_is_backed_up_at_intervals_and_only_when_it_has_changed(begin, folder):
    table = begin("solo")
    with folder.backups.kept(folder.campaign_files, every=0.01):
        for count in (1, 2):
            table.do("note", text="More")
            deadline = time.monotonic() + 30
            while table.revision not in [each.row for each in folder.backups.of(table.id)]:
                assert time.monotonic() < deadline, count
                time.sleep(0.01)
    made = folder.backups.of(table.id)
    folder.backups.make(table.journal.path)
    assert (folder.backups.of(table.id), {each.row for each in made}) == (made, {2, 3})


def test_a_migration_is_preceded_by_a_backup_that_stays_when_others_are_thinned(folder):
    (source,) = (Path(__file__).parent / "format-1/data/campaigns").glob("*solo*")
    path, noon = Path(shutil.copy(source, folder.path / "campaigns")), time.mktime((2030, 1, 1, 12, 0, 0, 0, 0, -1))
    os.utime(path, (noon - 86400,) * 2)
    folder.open(path.stem).close()
    for day in range(6):
        for hour in range(4):
            os.utime(path, (noon + day * 86400 + hour * 3600,) * 2)
            folder.backups.make(path)
    kept = [(f"{each.played.astimezone():%d %H}", read_version(each.path)[0]) for each in folder.backups.of(path.stem)]
    assert kept == [(when, FORMAT) for when in ("06 15", "06 14", "06 13", "05 15", "04 15", "03 15")] + [("31 12", 1)]


def test_a_file_with_damaged_pages_is_not_backed_up(begin, folder):
    table = begin("solo")
    table.do("note", text="One")
    table.journal.close()
    with closing(sqlite3.connect(path := table.journal.path)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'snapshots'").fetchone()
    whole = path.read_bytes()
    path.write_bytes(whole[: (page - 1) * 4096] + b"\xff" * 4096 + whole[page * 4096 :])
    with pytest.raises(StorageError, match="damaged"):
        folder.backups.make(path)
    assert [each for each in (folder.path / "backups").rglob("*") if each.is_file()] == []


def test_restoring_the_campaign_in_play_keeps_its_later_state_too(upcard):
    campaign = listed(upcard, upcard.hub.campaign.id)
    for unknown in ("", "../../preferences"):
        assert upcard.request("/api/campaigns/restore", {"id": campaign["id"], "backup": unknown}).status == 409
    upcard.ok("/api/campaigns/restore", {"id": campaign["id"], "backup": campaign["backups"][0]["id"]})
    upcard.command("note", text="Three")
    assert notes(upcard) == ["One", "Three"]
    (later,) = upcard.ok("/api/campaigns")["removed"]
    for route in ("restore", "open"):
        upcard.ok(f"/api/campaigns/{route}", {"id": later["id"]})
    assert notes(upcard) == ["One", "Two"]


def test_a_damaged_backup_is_named_and_replaces_nothing(upcard):
    (backup,) = upcard.hub.folder.backups.of(key := upcard.hub.campaign.id)
    backup.path.write_bytes(backup.path.read_bytes()[:9000])
    reply = upcard.request("/api/campaigns/restore", {"id": key, "backup": backup.path.stem})
    assert (reply.status, backup.path.name in reply.json["error"], notes(upcard)) == (507, True, ["One", "Two"])


def test_a_lost_file_comes_back_without_the_journal_that_a_crash_left(upcard, start):
    upcard.stop()
    path = upcard.hub.campaign.journal.path
    left_over = path.with_name(f"{path.name}-journal")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA synchronous = OFF; BEGIN; DELETE FROM journal;")
        half_done = left_over.read_bytes()
    path.unlink()
    left_over.write_bytes(half_done)
    upcard = start()
    assert [each["id"] for each in upcard.ok("/api/campaigns")["removed"]] == [path.stem]
    for route in ("restore", "open"):
        upcard.ok(f"/api/campaigns/{route}", {"id": path.stem})
    assert notes(upcard) == ["One"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets no program replace an open file")
@pytest.mark.parametrize("older", [False, True])
def test_a_file_that_a_sync_client_replaces_is_opened_again_and_no_play_is_lost(upcard, older):
    path = upcard.hub.campaign.journal.path
    source = upcard.hub.folder.backups.of(path.stem)[0].path if older else path
    Path(shutil.copy(source, path.with_suffix(".download"))).replace(path)
    upcard.command("note", text="Three")
    removed = upcard.ok("/api/campaigns")["removed"]
    assert notes(upcard) == (["One", "Three"] if older else ["One", "Two", "Three"])
    assert len(removed) == len(upcard.view("gm")["notices"]) == older
    for each in removed:
        for route in ("restore", "open"):
            upcard.ok(f"/api/campaigns/{route}", {"id": each["id"]})
        assert notes(upcard) == ["One", "Two"]


def test_commits_reach_the_disk_itself_on_macos(begin):
    assert begin("solo").journal.database.execute("PRAGMA fullfsync").fetchone() == (1,)
