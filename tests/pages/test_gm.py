"""The GM's page: how few taps things take, and what gets its room."""

import pytest
from playwright.sync_api import expect

from benchmarks.streaming import streaming_camera
from tests.helpers import table_picture
from tests.pages.actions import campaign, headline, let_phones_join, pick, tap

PARTY = ("Mira", "Tomas", "Old Wilhelmina", "Kit")
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++); window.confirm = () => Boolean(++taps); 0"
COVERED = """() => [...document.querySelectorAll('main :is(p, .prompt, .headline, button)')].filter((each) => {
  const { left, right, top, bottom, height } = each.getBoundingClientRect();
  const points = [[(left + right) / 2, top + 2], [(left + right) / 2, bottom - 2]];
  return height && !points.every(([x, y]) => each.contains(document.elementFromPoint(x, y)));
}).map((each) => each.textContent)"""


@pytest.mark.slow
def test_three_cards_against_three_take_seven_taps_and_resting_the_party_two(serve, visit):
    running = campaign(serve, "draconis", *PARTY)
    running.command("task", character=running.view()["party"][0]["id"])
    gm = visit(running, "/gm", "notebook")
    gm.evaluate(COUNT_TAPS)
    pick(gm, "GM cards", "9 of diamonds", "4 of clubs", "6 of spades")
    pick(gm, "Player cards", "king of spades", "7 of hearts", "4 of diamonds")
    tap(gm, "Play", exact=True)
    expect(gm.locator(".now .line")).to_have_text("21 against 19")
    assert gm.evaluate("taps") == 7
    tap(gm, "Rest the party")
    expect(gm.locator(".deck strong")).to_have_text(["52"] * 4 + ["49"])
    assert gm.evaluate("taps") == 7 + 2


def test_a_players_cards_do_not_move_the_deck_that_the_gm_is_tapping(serve, visit):
    running = campaign(serve, "draconis", *PARTY)
    gm = visit(running, "/gm", "notebook")
    before = gm.locator(".picker").first.bounding_box()
    running.command("cards", player="ks 7h")
    expect(gm.get_by_role("button", name="Correct king of spades")).to_be_in_viewport()
    assert (gm.locator(".picker").first.bounding_box(), gm.locator(".screen").count()) == (before, 0)


def test_the_top_bar_has_few_buttons_and_its_menu_works_by_keyboard(serve, visit):
    gm = visit(campaign(serve, "draconis", "Mira"), "/gm", "notebook")
    expect(gm.get_by_role("navigation").get_by_role("button")).to_have_text(["Undo", "Redo", "Phones", "Menu"])
    gm.get_by_role("button", name="Menu").focus()
    for key in ("Enter", "Tab", "Enter"):
        gm.keyboard.press(key)
    expect(gm.get_by_role("dialog", name="Characters")).to_be_visible()
    gm.keyboard.press("Escape")
    expect(gm.get_by_role("button", name="Menu")).to_be_focused()


@pytest.mark.slow
def test_the_guide_asks_for_stats_and_ends_with_the_tv_and_phones(serve, visit):
    running = serve()
    gm = visit(running, "/gm", "notebook")
    gm.locator("dialog").get_by_role("button", name="Draconis").click()
    names = gm.get_by_label("Characters, with commas")
    names.fill("Kit, Mira, Tim")
    gm.get_by_role("group", name="Kit").get_by_label("Guts").fill("1")
    gm.get_by_role("group", name="Tim").get_by_label("Guts").fill("4")
    for retyped in ("Mira, Tim", "Mira, Tom"):
        names.fill(retyped)
    tap(gm, "Next")
    tap(gm, "Play without a camera")
    expect(gm.locator("dialog").get_by_role("link", name="Open the TV page")).to_be_in_viewport()
    let_phones_join(gm)
    expect(gm.get_by_role("button", name="Start playing")).to_be_in_viewport()
    view = running.wait_for(lambda view: view["phones"])
    assert [each["sheet"]["Guts"] for each in view["characters"]] == [2, 4]


@pytest.mark.slow
def test_nothing_covers_an_instruction_with_a_camera_a_question_and_an_error(serve, visit):
    with streaming_camera(table_picture("back 9d", "ks")) as camera:
        running = campaign(serve, "draconis", *PARTY, camera=camera.url)
        gm = visit(running, "/gm", "notebook")
        tap(gm, "Count them")
        expect(gm.get_by_text("still face down")).to_be_visible()
        gm.get_by_role("textbox", name="GM cards").fill("9x")
        gm.keyboard.press("Enter")
        expect(gm.locator("#toast")).to_contain_text("not a card")
        assert gm.evaluate(COVERED) == []
        tap(gm, "Resolve without them")
        headline(gm).to_contain_text("Narrow success")
        assert gm.evaluate(COVERED) == []


@pytest.mark.slow
def test_the_gm_types_on_while_the_buttons_above_come_and_go(serve, visit):
    running = campaign(serve, "draconis", *PARTY)
    party = [each["id"] for each in running.view()["party"]]
    gm = visit(running, "/gm", "notebook")
    gm.get_by_role("textbox", name="What is at stake").click()
    gm.keyboard.type("The aval")
    running.command("group", characters=party)
    expect(gm.get_by_role("button", name="End the group")).to_be_visible()
    gm.keyboard.type("anche\n")
    expect(gm.locator(".now .stakes")).to_have_text("At stake The avalanche")
