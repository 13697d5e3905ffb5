"""What the group sees and hears between and around the tasks."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from rules.decks import full_deck
from tests.pages.actions import campaign, headline, let_phones_join, menu, phone, tap
from tests.pages.test_pages import assert_accessible

TEN = ("Mira", "Tomas", "Old Wilhelmina", "Brother Ash", "Kit", "Ysolde of the Nine Marshes", "Bo", "Cy", "Di", "Ed")
COUNT_NOTES = """() => {
  window.notes = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
}"""


def assert_all_in_sight(tv, selector):
    """Between the header and the footer, where there is one."""
    top = tv.locator("header").bounding_box()["height"]
    bottom = tv.locator("footer").bounding_box()["y"] if tv.locator("footer").count() else 1080
    boxes = tv.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    assert boxes
    assert [
        box for box in boxes if box["left"] < 0 or box["right"] > 1920 or box["top"] < top or box["bottom"] > bottom
    ] == []


@pytest.mark.slow
def test_the_tv_invites_shows_who_has_joined_and_gives_way_to_play(serve, visit, lan_address):
    running = campaign(serve, "draconis", "Mira", "Tom")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    tap(gm, "Phones")
    let_phones_join(gm)
    tap(gm, "Show it on the TV")
    code = running.ok("/api/phones")["code"]
    expect(tv.locator(".letters")).to_have_text(code)
    expect(tv.locator(".lobby img")).not_to_have_js_property("naturalWidth", 0)
    picture = cv2.imdecode(np.frombuffer(tv.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert (
        cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == f"http://{lan_address}:{running.port}/play?code={code}"
    )
    phone(visit, running, "Tom")
    expect(tv.locator(".seats li")).to_have_text(["Mira has not joined", "✓ Tom has joined"])
    assert_accessible(tv)
    gm.click("[data-difficulty='2']")
    headline(tv).to_have_text("Difficulty 2")


@pytest.mark.slow
def test_the_reveal_turns_cards_with_pips_around_a_legible_verdict_and_its_sound_can_be_switched_off(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    tv.emulate_media(reduced_motion="no-preference")
    tv.evaluate(COUNT_NOTES)
    tv.evaluate("addEventListener('animationstart', () => document.getAnimations().forEach(each => each.pause()))")
    tv.locator(".stage").click()
    expect(tv.get_by_text("Click once for sound")).to_be_hidden()
    gm.get_by_label("What is at stake").fill("The bridge holds")
    gm.keyboard.press("Enter")
    expect(tv.locator(".task .stakes")).to_contain_text("The bridge holds")
    running.command("cards", gm="9d", player="7h 3s")
    headline(tv).to_contain_text("Narrow success")
    expect(tv.locator(".result .stakes")).to_contain_text("The bridge holds")
    tv.evaluate("document.getAnimations().forEach(each => { each.pause(); each.currentTime = 0; })")
    headline(tv).to_have_css("opacity", "1")
    assert {"turn", "land"} <= set(tv.evaluate("document.getAnimations().map(each => each.animationName)"))
    seven = tv.locator("[data-card='7H']")
    assert (seven.locator("text").all_text_contents(), seven.locator(".print > path").count()) == (["7", "7"], 7 + 1)
    assert (notes := tv.evaluate("notes")) > 0

    menu(gm, "Settings")
    gm.get_by_label("plays a sound").uncheck()
    running.wait_for(lambda view: not view["sound"])
    tv.emulate_media(reduced_motion="reduce")
    running.command("cards", gm="kd", player="2s")
    headline(tv).to_contain_text("Failure")
    assert tv.evaluate("[notes, document.getAnimations().length]") == [notes, 0]


@pytest.mark.slow
def test_a_group_of_ten_and_their_recap_fit_the_tv_each_in_their_colour(serve, visit):
    running = campaign(serve, "draconis", *TEN)
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    tap(gm, "Group")
    expect(tv.locator(".house-rule")).to_be_visible()
    running.command("stakes", text="Whoever fails is swept down the river, and loses their pack")
    running.command("cards", gm="9d 4c")
    for card in full_deck(0)[:10]:
        running.command("cards", player=f"{card} 7h")
    headline(tv).to_contain_text("5 of 10 passed")
    assert_all_in_sight(tv, ".stage .heading, .members li, .stage .headline")
    assert (
        len(set(tv.locator(".members .side-name").evaluate_all("all => all.map(a => getComputedStyle(a).color)"))) == 10
    )
    menu(gm, "Recap on the TV")
    expect(tv.get_by_role("region", name="The closest call")).to_contain_text("13 against 13")
    expect(tv.get_by_role("region", name="The wildest success")).to_contain_text("17 against 13")
    expect(tv.locator(".luck li").first).to_contain_text("1 of 1 won0.5 expectedLucky +0.5")
    assert_all_in_sight(tv, "h2, .moment, .luck li > *")
    assert_accessible(tv)
    tap(gm, "Back to the game")
    headline(tv).to_contain_text("5 of 10 passed")


@pytest.mark.slow
def test_thirteen_combatants_are_all_listed_in_large_type(serve, visit):
    running = campaign(serve, "d20", *TEN[:3], virtual=True)
    running.command("start_combat", monsters=", ".join(["Wolf"] * 10))
    running.command("next_turn")
    tv = visit(running, "/", "tv")
    expect(tv.locator(".turns .who")).to_have_count(13)
    assert_all_in_sight(tv, ".turns li, .hands li")
    assert tv.locator(".turns .who").first.evaluate("name => parseFloat(getComputedStyle(name).fontSize)") >= 36


def test_a_notice_to_shuffle_is_no_headline_and_long_names_stay_whole_while_they_fit(serve, visit):
    running = campaign(serve, "d20", "Thorin Stonehammer", "Thorin Oakenbeard", "Ysolde of the Nine Marshes")
    running.command("configure", settings={"initiative": "dice"})
    running.command("start_combat")
    running.command("next_turn")
    running.command("reshuffle", deck="gm")
    tv = visit(running, "/", "tv")
    expect(tv.locator(".stage .aside")).to_contain_text("Reshuffled")
    headline(tv).to_have_count(0)
    names = tv.locator(".turns .who")
    assert sorted(names.all_inner_texts()) == ["Thorin Oakenbeard", "Thorin Stonehammer", "Ysolde of the Nine Marshes"]
    running.command("start_combat", monsters=", ".join(["Ancient Shadow Dragon of the Mire"] * 12))
    expect(names).to_have_count(15)
    assert {"Ysolde", "Thorin Oakenbeard", "Ancient Shadow B"} < set(names.all_inner_texts())
    assert_all_in_sight(tv, ".turns li")
