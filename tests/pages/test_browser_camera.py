"""Chromium as the camera, with a video file for its lens."""

from random import Random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.fake_camera import browser_with_camera, write_film
from benchmarks.habits import through_webcam
from tests.helpers import count_what_lies_there, table_picture
from tests.pages.actions import campaign, headline, menu, tap
from tests.server.test_browser_camera import show
from tests.server.test_held_fans import fan

NOTE_WAKE_LOCKS = """
  window.locks = 0;
  const request = navigator.wakeLock?.request.bind(navigator.wakeLock);
  if (request) navigator.wakeLock.request = (kind) => (window.locks++, request(kind));
"""
ON_ITS_SIDE = {"width": 760, "height": 390, "deviceScaleFactor": 1, "mobile": True} | {
    "screenOrientation": {"type": "landscapePrimary", "angle": 90}
}


@pytest.fixture(scope="module")
def with_camera(browser, chromium_path, tmp_path_factory):
    film = write_film(tmp_path_factory.mktemp("film"), through_webcam([table_picture("9d", "ks")] * 3, Random(0)))
    with browser_with_camera(browser.browser_type, chromium_path, film) as with_camera:
        yield with_camera


def reader(running, *states):
    return running.wait_for(lambda view: view["reader"]["state"] in states)


@pytest.mark.slow
def test_a_phone_passes_the_warning_sends_its_camera_and_survives_mishaps(serve, visit, with_camera, lan_address):
    running = serve("--game", "draconis")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    menu(gm, "Camera")
    tap(gm, "Use a phone")
    expect(gm.locator(".invitation")).to_contain_text("Advanced, then Proceed")
    expect(gm.locator("img.qr")).not_to_have_js_property("naturalWidth", 0)
    link = gm.locator(".invitation .hint").inner_text()
    assert link.startswith(f"http://{lan_address}:")

    with with_camera.new_context(viewport={"width": 390, "height": 760}, reduced_motion="reduce") as device:
        phone = device.new_page()
        phone.add_init_script(NOTE_WAKE_LOCKS)
        phone.goto(link)
        expect(phone.locator("main")).to_contain_text("Advanced, then Proceed")
        phone.get_by_role("link", name="Go on").click()
        expect(phone.locator("body")).to_contain_text("ERR_CERT_AUTHORITY_INVALID")
        phone.click("#details-button")
        phone.click("#proceed-link")
        count_what_lies_there(running)
        headline(tv).to_contain_text("Narrow success")
        expect(phone.locator(".sending")).to_have_text("Sending. Cards seen: 2")
        expect(gm.locator("dialog")).to_contain_text("The phone is sending")
        assert (phone.evaluate("locks") > 0, Axe().run(phone).violations_count) == (True, 0)

        frames = []
        phone.on("requestfinished", lambda request: frames.append(request))
        phone.wait_for_timeout(5000)
        assert 1 <= len(frames) <= 6

        device.set_offline(True)
        expect(phone.locator(".notice")).to_contain_text("cannot be reached")
        reader(running, "no camera")
        device.set_offline(False)
        reader(running, "settled")

        developer_tools, upright = device.new_cdp_session(phone), frames[0].url
        with phone.expect_response(lambda response: "/frame" in response.url and response.url != upright):
            developer_tools.send("Emulation.setDeviceMetricsOverride", ON_ITS_SIDE)

        # A locked screen takes the camera away, and halts the page.
        phone.evaluate("(window.taken = document.querySelector('video').srcObject).getTracks()[0].stop()")
        for command in ("Debugger.enable", "Debugger.pause"):
            developer_tools.send(command)
        assert "Unlock the phone" in reader(running, "no camera")["camera"]["message"]
        developer_tools.send("Debugger.disable")
        phone.wait_for_function("() => document.querySelector('video').srcObject !== window.taken")
        assert [result["line"] for result in reader(running, "settled")["results"]] == ["10 against 9"]

        running.ok("/api/camera/source", {"source": "none"})
        phone.wait_for_event("requestfailed")
        expect(phone.locator(".notice")).to_have_text("The GM has chosen another camera.")


@pytest.mark.slow
def test_the_gms_own_browser_sends_its_camera_also_after_a_reload_and_then_lets_go(serve, visit, with_camera):
    running = serve("--game", "draconis")
    with with_camera.new_context() as laptop:
        gm = visit(running, "/gm", device=laptop)
        menu(gm, "Camera")
        tap(gm, "Use this browser")
        count_what_lies_there(running)
        running.wait_for(lambda view: view["results"])
        with gm.expect_response("**/api/camera/frame*"):
            gm.reload()
        with gm.expect_response("**/api/camera/frame*"):
            menu(gm, "Camera")
        tap(gm, "No camera")
        expect(gm.get_by_role("button", name="No camera", exact=True)).to_have_attribute("aria-pressed", "true")
        gm.wait_for_timeout(500)
        posts = []
        gm.on("request", lambda request: "frame" in request.url and posts.append(request))
        gm.wait_for_timeout(2000)
        assert (posts, len(running.view()["results"])) == ([], 1)


@pytest.mark.slow
def test_hands_are_held_up_to_the_laptop_in_turn_and_one_is_taken_back(serve, visit):
    running = campaign(serve, "draconis", "Mira", camera="browser")
    running.ok("/api/preferences", {"hold_up": True})
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")

    def hold_up(text):
        pictures = fan(text)
        show(running, pictures[12], lambda view: view["hands"]["counted"])
        show(running, pictures[-1], lambda view: not view["hands"]["raised"])

    expect(tv.locator("main")).to_contain_text("Player: hold your cards up")
    hold_up("ks 7h")
    expect(tv.locator("main")).to_contain_text("GM: hold your cards up")
    hold_up("9d 8c")
    headline(tv).to_contain_text("Narrow success")
    tap(gm, "Take back: GM")
    expect(tv.locator("main")).to_contain_text("GM: hold your cards up")
    hold_up("kd qc")
    assert [result["line"] for result in running.view()["results"]] == ["17 against 20"]


def test_a_browser_that_has_no_camera_or_may_not_use_it_says_so(serve, visit):
    page = visit(serve("--camera", "browser"), "/camera", "phone")
    expect(page.locator(".notice")).to_contain_text("camera")
    expect(page.locator(".sending")).to_have_text("Not sending")


@pytest.mark.slow
def test_screens_are_kept_awake(serve, visit, browser, lan_address):
    running = serve("--lan", "--game", "draconis")
    with browser.new_context() as device:
        device.add_init_script(NOTE_WAKE_LOCKS)
        for path in ("/", f"/gm?key={running.secret}"):
            visit(running, path, device=device).wait_for_function("() => locks > 0")
        tv = device.new_page()
        tv.goto(running.link("/").replace("127.0.0.1", lan_address))
        expect(tv.locator("video.awake")).to_have_js_property("paused", False)
