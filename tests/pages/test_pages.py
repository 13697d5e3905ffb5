import cv2
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rules.decks import full_deck
from tests.forking import Served
from tests.pages.actions import campaign, headline, menu, phone, tap

MARKUP = "<img src=x onerror=alert(1)>"
PARTY = ("Mira", "Tomas", "Old Wilhelmina", "Brother Ash", "Kit")


def in_play(serve, game):
    running = campaign(serve, game, *PARTY, virtual=game == "d20")
    mira = running.view("gm")["characters"][0]["id"]
    running.command("note", text="The bridge creaks.")
    if game == "d20":
        running.command("start_combat", monsters="Ogre, Wolf")
        running.command("next_turn")
        running.command("roll", seat=mira, text="+5 ac14")
        running.command("play", character=mira, cards=running.view("gm")["task"]["seats"][0]["hand"][0])
    elif game == "solo":
        running.command("cards", player="7h")
    else:
        running.command("task", character=mira, attribute="Guts")
        running.command("cards", gm="9d 4c", player="ks 7h")
    return running


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["draconis", "solo", "d20"])
def test_every_page_is_accessible_and_fits_its_screen(serve, visit, game):
    running = in_play(serve, game)
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    expect(gm.locator(".chip").first).to_be_visible()
    scrolling = "[...document.querySelectorAll('html, .scrolls, .lying')]"
    scrolling += ".filter(each => each.scrollHeight > each.clientHeight + 1).length"
    assert (gm.evaluate(scrolling), tv.evaluate("document.documentElement.scrollHeight - innerHeight")) == (0, 0)
    for page in (
        gm,
        tv,
        visit(running, "/overlay", "tv"),
        visit(running, "/log", "phone"),
        phone(visit, running, "Mira"),
    ):
        expect(page.locator(".stage, .recap, .draw").first).to_be_visible()
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_every_dialog_is_accessible(serve, visit):
    running = serve()
    gm = visit(running, "/gm")
    expect(gm.locator("dialog[open]")).to_be_visible()
    assert_accessible(gm)
    gm.keyboard.press("Escape")
    assert_accessible(visit(running, "/play", "phone"))
    tap(gm, "Play the demo")
    expect(gm.locator(".picture")).to_be_visible()
    for name in ("Characters", "Camera", "Phones", "Settings", "Campaigns", "Keys"):
        (tap if name == "Phones" else menu)(gm, name)
        assert_accessible(gm)
        if name == "Keys":
            expect(gm.locator(".shortcuts")).to_contain_text("uUndo")
        gm.keyboard.press("Escape")


@pytest.mark.slow
def test_the_tv_is_legible_from_one_card_a_side_to_twelve(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    tv = visit(running, "/", "tv")
    for count in (1, 5, 12):
        running.command("cards", gm=" ".join(full_deck(0)[:count]), player=" ".join(full_deck(0)[-count:]))
        expect(tv.locator(".stage .card")).to_have_count(2 * count)
        boxes = tv.locator(".stage .card").evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
        line = tv.locator(".line").bounding_box()["y"]
        assert min(box["height"] for box in boxes) >= 150
        assert all(box["left"] >= 0 and box["right"] <= 1920 and box["bottom"] < line for box in boxes)
        running.command("undo")


def test_the_overlay_is_transparent(serve, visit):
    overlay = visit(in_play(serve, "draconis"), "/overlay", "tv")
    headline(overlay).to_contain_text("Success")
    alpha = cv2.imdecode(np.frombuffer(overlay.screenshot(omit_background=True), np.uint8), cv2.IMREAD_UNCHANGED)[
        ..., 3
    ]
    assert (alpha[:400].max(), alpha[900, 960] > 200) == (0, True)


def test_results_are_announced_and_can_be_spoken(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    running.ok("/api/preferences", {"speak": True})
    tv = visit(running, "/", "tv")
    expect(tv.locator(".stage")).to_be_visible()
    tv.evaluate("() => { window.spoken = []; speechSynthesis.speak = ({ text }) => spoken.push(text); }")
    running.command("cards", gm="9d", player="ks")
    expect(tv.get_by_role("status")).to_have_text("Mira. 10 against 9. Narrow success")
    assert tv.evaluate("spoken") == ["Mira. 10 against 9. Narrow success"]


@pytest.mark.slow
def test_names_and_notes_stay_text(serve, visit):
    running = campaign(serve, "solo", MARKUP)
    running.command("note", text=MARKUP)
    running.command("aim", aim="d4", question=MARKUP)
    running.command("cards", player="7h")
    for path in ("/", "/gm", "/log", "/overlay", "/play"):
        page = visit(running, path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.slow
def test_eight_tabs_stay_live_and_recover_from_a_restart(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    first = phone(visit, running, "Mira")
    tabs = [first] + [
        visit(running, path, device=first.context) for path in ("/", "/gm", "/overlay", "/", "/gm", "/play", "/")
    ]
    running.command("cards", gm="9d", player="ks")
    for tab in tabs:
        headline(tab).to_contain_text("Narrow success")
    running.stop()
    expect(first.locator("#offline")).to_be_visible()
    with Served(running.data, "--camera", "none", port=running.port) as again:
        again.command("cards", gm="kd", player="2s")
        for tab in tabs:
            headline(tab).to_contain_text("Failure")
        expect(first.locator("#offline")).to_be_hidden()


def test_a_phone_without_shared_workers_is_live_too(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    page = phone(visit, running, "Mira")
    page.add_init_script("delete window.SharedWorker")
    page.reload()
    running.command("cards", gm="9d", player="ks")
    headline(page).to_contain_text("Narrow success")


def test_a_double_tap_applies_once(serve, visit):
    running = campaign(serve, "solo", "Ash", virtual=True)
    gm = visit(running, "/gm")
    gm.get_by_role("button", name="Draw", exact=True).dblclick()
    expect(gm.locator(".draw")).to_have_count(1)
    gm.wait_for_timeout(500)
    assert len(running.view()["results"]) == 1
