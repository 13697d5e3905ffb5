"""No camera is attached to a test machine, so a stand-in takes the driver's place. Streams are real."""

import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import pytest

from benchmarks.faults import FAULTS, Device, stand_in_device
from benchmarks.streaming import streaming_camera
from server.hub import Hub
from server.sharing.certificate import keep_certificate
from server.storage.folder import DataFolder
from server.views.views import gm_view
from server.web.app import create_app
from tests.helpers import count_what_lies_there, gm_client, table_picture
from vision import feed
from vision.sources import Source, main_thread, webcam
from vision.sources.base import SourceError
from vision.sources.webcam import cameras


@pytest.fixture
def device():
    with stand_in_device(table_picture("back back")) as device:
        yield device


def wait_for(table, condition):
    with table.lock:
        assert table.lock.wait_for(lambda: condition(gm_view(table)), 30), gm_view(table)["camera"]
        return gm_view(table)


def count_the_backs(table):
    wait_for(table, lambda view: "answer_found" in str(view["actions"]))
    table.command({"type": "answer_found", "count": True})
    wait_for(table, lambda view: view["difficulty"] == 2)


@pytest.mark.parametrize("fault, named", FAULTS.items())
def test_a_fault_is_named_records_nothing_and_mends_by_itself(folder, device, fault, named):
    table = Hub(folder, "draconis", "0")
    count_the_backs(table)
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
    table = Hub(folder, "draconis", "0")
    count_the_backs(table)
    device.fault, device.frames = "frozen", [table_picture("9d 8c", "ks")] * 3
    assert wait_for(table, lambda view: "frozen" in view["camera"]["message"])["log"] == []
    table.close()


@pytest.mark.parametrize("fault", ["down", "silent"])
def test_a_stream_that_drops_comes_back_and_its_open_result_stays_one(serve, fault):
    with streaming_camera(table_picture("9d", "ks")) as camera:
        running = serve("--game", "draconis", "--camera", camera.url)
        count_what_lies_there(running)
        (result,) = running.wait_for(lambda view: view["results"])["results"]
        setattr(camera, fault, True)
        assert running.wait_for(lambda view: view["reader"]["state"] == "no camera")["camera"]["message"]
        setattr(camera, fault, False)
        assert running.wait_for(lambda view: view["reader"]["state"] == "settled")["results"] == [result]


def test_a_camera_that_is_slow_to_open_is_waited_for_also_after_a_stall(folder, device, monkeypatch):
    """Windows' times, a quarter as long: 7 seconds to open, and 10 before a read gives up."""
    for name in ("_REOPEN_FROZEN_AFTER", "_GIVE_UP_READING_AFTER", "_GIVE_UP_OPENING_AFTER", "_SLOW_START"):
        monkeypatch.setattr(feed, name, getattr(feed, name) / 4)
    openings, stalled, read = [], threading.Event(), device.read

    def open_slowly(number):
        openings.append(device.handles)
        time.sleep(7 / 4)
        return device.open(number)

    def read_or_stall():
        if not stalled.is_set():
            return read()
        time.sleep(10 / 4)
        stalled.clear()
        return False, None

    monkeypatch.setattr(webcam, "open_camera", open_slowly)
    device.read = read_or_stall
    with closing(Hub(folder, "draconis", "0")) as table:
        for stalls in (False, True):
            if stalls:
                stalled.set()
            assert (
                wait_for(table, lambda view: "is starting" in view["camera"]["message"])["reader"]["state"]
                == "starting"
            )
            wait_for(table, lambda view: view["reader"]["state"] == "settled")
    assert openings == [0, 0]


@pytest.fixture
def driver(monkeypatch):
    """Stands in for the enumerator and for OpenCV. Each back end has a list of (name, path)."""
    driver = SimpleNamespace(attached={}, opened=[], settings=[], empty_reads=0, picture=table_picture())

    def listed(back_end):
        found = driver.attached.get(back_end, [])
        return [SimpleNamespace(index=index, name=name, path=path) for index, (name, path) in enumerate(found)]

    def capture(index, back_end):
        which = driver.attached[back_end][index]
        driver.opened.append((which, back_end, threading.current_thread()))
        device = Device(driver.picture)
        read, device.set = device.read, lambda name, _: driver.settings.append(name)

        def read_or_fail():
            driver.empty_reads -= 1
            return read() if which in driver.attached[back_end] and driver.empty_reads < 0 else (False, None)

        device.read, device.isOpened = read_or_fail, lambda: which in driver.attached[back_end]
        return device

    monkeypatch.setattr(webcam, "enumerate_cameras", listed)
    monkeypatch.setattr(webcam.cv2, "VideoCapture", capture)
    driver.pretend = lambda platform: monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform=platform))
    return driver


@pytest.mark.parametrize("other_name", ["Built-in", "C920"])
def test_the_chosen_device_is_remembered_whatever_its_number(folder, driver, other_name):
    driver.pretend("win32")
    chosen, other = ("C920", "usb#1"), (other_name, "usb#2")
    driver.attached[cv2.CAP_MSMF] = [chosen, other]
    with closing(Hub(folder, "draconis", "none")) as table:
        gm_client(create_app(table)).post("/api/camera/source", json={"source": "0"})
        wait_for(table, lambda view: view["reader"]["state"] == "waiting")
        driver.attached[cv2.CAP_MSMF] = [other]
        wait_for(table, lambda view: "C920 was not found" in view["camera"]["message"])
    with closing(Hub(DataFolder(folder.path))) as table:
        wait_for(table, lambda view: "C920 was not found" in view["camera"]["message"])
        driver.attached[cv2.CAP_MSMF] = [other, chosen]
        wait_for(table, lambda view: view["reader"]["state"] == "waiting")
    assert {which for which, _, _ in driver.opened} == {chosen}


def test_windows_lists_and_opens_cameras_that_only_directshow_has(driver):
    driver.pretend("win32")
    real, virtual = ("C920", "usb#1"), ("OBS Virtual Camera", None)
    driver.attached = {cv2.CAP_MSMF: [real], cv2.CAP_DSHOW: [real, virtual]}
    assert cameras() == {0: "C920", 701: "OBS Virtual Camera"}
    next(Source("701").frames())
    assert driver.opened[0][:2] == (virtual, cv2.CAP_DSHOW)


@pytest.mark.parametrize("number, place", [(0, 0), (cv2.CAP_DSHOW, 2)])
def test_only_directshow_is_given_the_format_after_the_size(driver, number, place):
    driver.pretend("win32")
    driver.attached = {cv2.CAP_MSMF: [("C920", "usb#1")], cv2.CAP_DSHOW: [("OBS Virtual Camera", None)]}
    webcam.open_camera(number)
    assert driver.settings.index(cv2.CAP_PROP_FOURCC) == place


def test_on_macos_empty_reads_are_waited_out_while_the_camera_is_open(driver):
    driver.pretend("darwin")
    driver.attached[cv2.CAP_AVFOUNDATION] = [("FaceTime", "0x1")]
    frames = Source("0").frames()
    for _ in ("at the start", "in play"):
        driver.empty_reads = 3
        assert next(frames).picture.shape == (720, 1280, 3)
    driver.attached[cv2.CAP_AVFOUNDATION] = []
    with pytest.raises(SourceError, match="was unplugged"):
        next(frames)


def test_on_macos_the_first_opening_is_on_the_main_thread(driver, monkeypatch):
    driver.pretend("darwin")
    monkeypatch.setattr(main_thread, "_asked", threading.Event())
    driver.attached[cv2.CAP_AVFOUNDATION], done = [("FaceTime", "0x1")], threading.Event()
    (other := threading.Thread(target=lambda: (next(Source("0").frames()), done.set()))).start()
    main_thread.attend_until(done)
    assert [thread for _, _, thread in driver.opened] == [threading.main_thread(), other]


def test_on_macos_a_second_double_click_reaches_the_running_app(monkeypatch):
    """A stand-in for Cocoa, which asks the application's delegate when it is sent the event."""
    cocoa, reopened, events = MagicMock(), threading.Event(), ["reopen"]
    cocoa.NSObject = type("NSObject", (), {"alloc": classmethod(lambda kind: kind()), "init": lambda self: self})
    application = cocoa.NSApplication.sharedApplication()
    application.nextEventMatchingMask_untilDate_inMode_dequeue_ = lambda *_: events and events.pop()

    def send(event):
        (delegate,) = application.setDelegate_.call_args.args
        delegate.applicationShouldHandleReopen_hasVisibleWindows_(application, False)

    application.sendEvent_ = send
    for name in ("AppKit", "Foundation"):
        monkeypatch.setitem(sys.modules, name, cocoa)
    monkeypatch.setattr(main_thread, "sys", SimpleNamespace(platform="darwin"))
    main_thread.attend_until(reopened, reopened.set)
    assert (events, application.finishLaunching.call_count) == ([], 1)


def why_not(url):
    with pytest.raises(SourceError) as refusal:
        next(Source(url).frames())
    return str(refusal.value)


def test_each_reason_why_a_stream_does_not_open_is_named():
    with streaming_camera(table_picture()) as camera:
        assert why_not(camera.url.removesuffix("video")).endswith(
            f"not its video. The video's address may be {camera.url}"
        )
        assert "404" in why_not(f"{camera.url}s")
        assert "does not speak HTTPS" in why_not(camera.url.replace("http", "https"))
        camera.password = "gm:sesame"
        assert camera.url.replace("//", "//name:password@") in why_not(camera.url)
        assert "refused that name and password" in why_not(camera.url.replace("//", "//gm:wrong@"))
        assert next(Source(camera.url.replace("//", "//gm:sesame@")).frames()).picture.shape == (720, 1280, 3)
    assert "nothing answers" in why_not(camera.url)


def test_a_stream_is_read_past_the_users_proxy(monkeypatch):
    with streaming_camera(table_picture()) as camera, streaming_camera(table_picture()) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("video"))  # It answers 404 to what a proxy is asked.
        assert next(Source(camera.url).frames()).picture.shape == (720, 1280, 3)


def test_a_self_signed_stream_plays_once_it_is_trusted_and_only_with_that_certificate(serve, tmp_path):
    for name in ("first", "second"):
        keep_certificate(tmp_path / name, ["camera-app"])
    with streaming_camera(table_picture("9d", "ks"), certificate=tmp_path / "first") as camera:
        running, camera.password = serve("--game", "draconis"), "gm:sesame"
        running.ok("/api/camera/source", {"source": camera.url.replace("//", "//gm:sesame@")})
        shown = running.wait_for(lambda view: view["camera"]["certificate"])["camera"]
        assert "self-signed" in shown["message"]
        assert running.request("/api/camera/trust", {"certificate": "00" * 32}).status == 409
        running.ok("/api/camera/trust", {"certificate": shown["certificate"]})
        count_what_lies_there(running)
        assert running.wait_for(lambda view: view["results"])["results"][0]["line"] == "10 against 9"
        camera.tls.load_cert_chain(tmp_path / "second")
        camera.down = True
        running.wait_for(lambda view: view["reader"]["state"] == "no camera")
        camera.down = False
        changed = running.wait_for(lambda view: "has changed" in view["camera"]["message"])["camera"]
        assert changed["certificate"] not in ("", shown["certificate"])
