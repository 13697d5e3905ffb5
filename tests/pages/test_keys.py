"""Getting in, in a real browser."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.pages.actions import campaign, headline, phone, tap
from tests.pages.test_pages import assert_accessible
from tests.proxy import forwarder


def type_code(page, code):
    page.get_by_role("textbox", name="Code").fill(code)
    page.keyboard.press("Enter")


@pytest.mark.slow
def test_the_offered_links_just_work_until_the_gm_makes_new_keys(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    running.command("cards", gm="9d 8c", player="ks 7h")
    gm, other = visit(running, "/gm"), visit(running, "/gm")
    assert gm.url == f"{running.url}/gm"
    tv = visit(running, gm.locator("a[target=upcard-tv]").get_attribute("href"), "tv")
    tap(gm, "Phones")
    overlay = visit(running, gm.get_by_label("The overlay").input_value().removeprefix(running.url), "tv")
    for page in (tv, overlay):
        headline(page).to_contain_text("Narrow success")
    assert_accessible(gm)

    tap(gm, "New code")
    expect(tv.locator("main")).to_contain_text("has made a new one")
    code = running.ok("/api/phones")["code"]
    expect(gm.locator("dialog .code")).to_have_text(code)
    type_code(tv, code.lower())
    headline(tv).to_contain_text("Narrow success")

    tap(gm, "New GM's secret")
    expect(other.locator("#offline")).to_contain_text("upcard link")
    gm.keyboard.press("Escape")
    tap(gm, "Undo")
    expect(tv.get_by_text("Narrow success")).to_have_count(0)
    expect(gm.locator("#offline")).to_be_empty()


@pytest.mark.slow
def test_through_a_forwarder_a_stranger_is_asked_for_the_code_and_a_player_gets_her_seat_back(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    gm, last_week = visit(running, "/gm"), phone(visit, running, "Mira")
    with forwarder(running.port) as url:
        page = visit(SimpleNamespace(url=url), "/gm", "phone", stranger=True)
        expect(page.locator("main")).to_contain_text("needs the GM's secret")
        assert_accessible(page)
        page.get_by_role("link", name="Join as a player").click()
        assert page.context.cookies() == []
        type_code(page, running.ok("/api/phones")["code"])
        tap(page, "Mira taken")
        tap(gm, "Let it in as Mira")
        expect(page.get_by_role("heading", name="Mira")).to_be_visible()
        expect(last_week.get_by_text("Choose a name")).to_be_visible()


@pytest.mark.slow
def test_a_command_outlasts_a_gateways_errors_and_counts_once(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    running.command("cards", gm="9d", player="ks")
    running.command("cards", gm="9c", player="2s")
    gm, errors = visit(running, "/gm"), [524, 502]

    def gateway(route):
        response = route.fetch()  # Upcard has the command, and only its reply is lost.
        route.fulfill(status=errors.pop(), body="<h1>Bad gateway</h1>") if errors else route.fulfill(response=response)

    gm.route("**/api/command", gateway)
    with gm.expect_response(lambda response: response.url.endswith("/command") and response.ok):
        tap(gm, "Undo")
    assert (len(running.view()["results"]), gm.locator("#toast").inner_text()) == (1, "")
    errors += [502] * 4
    tap(gm, "Redo")
    expect(gm.locator("#toast")).to_contain_text("its tunnel")


AS_SAFARI = """
  navigator.wakeLock.request = async () => {
    if (window.event?.type !== "touchend") throw new DOMException("No tap", "NotAllowedError");
    return (window.lock = {});
  };
"""


def test_a_tablet_as_the_tv_asks_for_a_tap_and_takes_the_wake_lock_with_it(serve, visit, browser):
    running = campaign(serve, "draconis", "Mira")
    running.ok("/api/preferences", {"sound": False})
    with browser.new_context(has_touch=True) as device:
        device.add_init_script(AS_SAFARI)
        tv = visit(running, "/", device=device)
        tv.get_by_text("Tap once to keep the screen on").tap()
        expect(tv.get_by_text("Tap once")).to_be_hidden()
        assert tv.evaluate("window.lock") == {}
