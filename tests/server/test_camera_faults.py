"""No camera is attached to a test machine, so a stand-in takes the driver's place. Streams are real."""

import pytest

from benchmarks.faults import FAULTS, stand_in_device
from benchmarks.streaming import streaming_camera
from server.table import LiveTable
from server.views import gm_view
from tests.helpers import table_picture


@pytest.fixture
def device():
    with stand_in_device(table_picture("back back")) as device:
        yield device


def wait_for(table, condition):
    with table.lock:
        assert table.lock.wait_for(lambda: condition(gm_view(table)), 30), gm_view(table)["camera"]
        return gm_view(table)


@pytest.mark.parametrize("fault, named", FAULTS.items())
def test_a_fault_is_named_records_nothing_and_mends_by_itself(folder, device, fault, named):
    table = LiveTable(folder, "draconis", "0")
    wait_for(table, lambda view: view["difficulty"] == 2)
    device.fault = fault
    view = wait_for(table, lambda view: named in view["camera"]["message"])
    assert (view["reader"]["state"], view["log"]) == ("no camera", [])
    table.command({"type": "cards", "gm": "2c", "player": "3c"})
    device.show(table_picture("9d", "ks"))
    device.fault = None
    device.woken.set()
    view = wait_for(table, lambda view: len(view["results"]) == 2)
    assert [entry["line"] for entry in view["log"]] == ["3 against 2", "10 against 9"]
    table.close()
    assert device.handles == 0


def test_a_frame_that_freezes_in_mid_play_records_nothing(folder, device):
    table = LiveTable(folder, "draconis", "0")
    wait_for(table, lambda view: view["difficulty"] == 2)
    device.fault, device.frames = "frozen", [table_picture("9d 8c", "ks")] * 3
    assert wait_for(table, lambda view: "frozen" in view["camera"]["message"])["log"] == []
    table.close()


@pytest.mark.parametrize("fault", ["down", "silent"])
def test_a_stream_that_drops_comes_back_and_its_open_result_stays_one(serve, fault):
    with streaming_camera(table_picture("9d", "ks")) as camera:
        running = serve("--game", "draconis", "--camera", camera.url)
        (result,) = running.wait_for(lambda view: view["results"])["results"]
        setattr(camera, fault, True)
        assert running.wait_for(lambda view: view["reader"]["state"] == "no camera")["camera"]["message"]
        setattr(camera, fault, False)
        assert running.wait_for(lambda view: view["reader"]["state"] == "settled")["results"] == [result]
