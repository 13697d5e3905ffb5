"""What only Windows does. `.ci/wine` runs these."""

import json
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.running import Running
from server.storage.folder import DataFolder

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or .ci/wine")


def test_saving_waits_for_a_program_that_holds_the_file_open(tmp_path):
    with closing(DataFolder(tmp_path)) as folder, (path := tmp_path / "preferences.json").open() as scanner:
        with pytest.raises(PermissionError):
            path.unlink()
        threading.Timer(0.3, scanner.close).start()
        folder.prefer(rotate=180)
    assert json.loads(path.read_text())["rotate"] == 180


def test_a_campaign_on_a_network_share_is_played_and_resumed(tmp_path):
    share = Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])
    if not share.is_dir():
        pytest.skip("needs this drive's administrative share")
    for played in (1, 2):
        with Running(share / "Our table #1", "--game", "draconis", "--camera", "none") as running:
            running.command("cards", gm=f"{played + 1}d", player=f"{played + 1}s")
            assert len(running.view()["results"]) == played
