"""The data folder: its secrets, its links, and removing a campaign."""

import json
import threading
from contextlib import closing
from pathlib import Path

import onnxruntime
import pytest

from rules.commands import Begin
from rules.errors import IllegalError
from server.hub import Hub
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from tests.forking import Served
from tests.helpers import table_picture


@pytest.fixture
def table(folder):
    with closing(Hub(folder, camera="none")) as table:
        yield table


def secrets_of(path):
    with closing(DataFolder(path)) as folder:
        return folder.preferences.secret, folder.preferences.join_code


@pytest.mark.parametrize("blank", ["", " ", None])
def test_a_blank_secret_or_code_is_made_anew(tmp_path, blank):
    (tmp_path / "preferences.json").write_text(json.dumps({"secret": blank, "join_code": blank, "phones": True}))
    with Served(tmp_path, "--camera", "none") as running:
        assert running.request("/api/state?view=gm", headers={}).status == 403
        assert running.request("/api/play/join", {"character": "x", "code": ""}, {}).status == 403
        assert (len(running.secret), len(running.ok("/api/phones")["code"])) == (32, 6)


def test_deleted_secrets_are_made_once_and_saved(tmp_path):
    first = secrets_of(tmp_path)
    (tmp_path / "preferences.json").write_text('{"rotate": 90}')
    assert first != secrets_of(tmp_path) == secrets_of(tmp_path)
    assert json.loads((tmp_path / "preferences.json").read_text())["rotate"] == 90


def test_saving_outlasts_a_virus_scanner(folder, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 3

    def held(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", held)
    folder.prefer(rotate=180)
    assert json.loads((folder.path / "preferences.json").read_text())["rotate"] == 180
    refusals += [PermissionError(13, "Access is denied")] * 100
    with pytest.raises(StorageError, match="Access is denied"):
        folder.prefer(rotate=90)


def test_a_dangling_link_is_listed_with_its_problem_and_can_be_removed(folder):
    link = folder.path / "campaigns" / "away.sqlite"
    try:
        link.symlink_to(folder.path / "unplugged" / "away.sqlite")
    except OSError:
        pytest.skip("this user may not make links")
    if not link.is_symlink():
        pytest.skip("links cannot be made here")
    with closing(Hub(folder, camera="none")) as table:
        new, away = folder.campaigns()
        assert (new["id"], "If it is a link" in away["problem"]) == (table.campaign.id, True)
        with pytest.raises(StorageError):
            folder.open("away")
        table.shelf.remove("away")
        assert folder.campaigns() == [new]


def test_the_campaign_in_play_is_removed_and_comes_back_whole(table):
    with table.changing():
        table.shelf.create("First", "solo", Begin(("Tom",)))
        table.shelf.create("Second", "draconis", Begin(("Mira",)))
    table.command({"type": "cards", "gm": "9d", "player": "ks"})
    second, state = table.campaign.id, table.campaign.state
    with table.changing():
        table.shelf.remove(second)
    assert table.campaign.journal.facts["name"] == "First"
    assert [each["name"] for each in table.folder.campaigns()] == ["First"]
    assert [each["name"] for each in table.folder.removed_campaigns()] == ["Second"]
    table.folder.restore(second)
    with table.changing():
        table.shelf.open(table.folder.open(second))
    assert (table.campaign.state, table.folder.removed_campaigns()) == (state, [])


def test_removing_the_only_campaign_leaves_a_new_one(table):
    only = table.campaign.id
    with table.changing():
        table.shelf.remove(only)
    assert [each["id"] for each in table.folder.campaigns()] == [table.campaign.id] != [only]
    for unknown in (only, "../preferences", f"removed/{only}"):
        with pytest.raises(IllegalError, match="no such campaign"):
            table.shelf.remove(unknown)


def test_going_through_the_guide_again_makes_no_second_campaign(table):
    with table.changing():
        table.shelf.create("First try", "draconis", Begin(("Mira",)), again=True)
        table.shelf.create("Second try", "d20", Begin(("Mira",)), again=True)
    assert [each["name"] for each in table.folder.campaigns()] == ["Second try"]


def test_no_model_runs_under_the_tables_lock(table, monkeypatch):
    run, was_free = onnxruntime.InferenceSession.run, []

    def try_the_lock():
        was_free.append(free := table.lock.acquire(timeout=1))
        if free:
            table.lock.release()

    def watched(*arguments, **options):
        (other := threading.Thread(target=try_the_lock)).start()
        other.join()
        return run(*arguments, **options)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", watched)
    table.camera.lay_photo(table_picture("9d"), None, None, None)
    (spot_id,) = table.camera.evidence
    table.command({"type": "fix", "id": spot_id, "card": "2c"})
    table.teacher.teach({spot_id: "3C"})
    assert (table.camera.recogniser.taught.labels, set(was_free)) == ({"3C"}, {True})
