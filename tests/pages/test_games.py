import re

import pytest
from playwright.sync_api import expect

from tests.helpers import table_picture
from tests.pages.actions import campaign, choose, enter, headline, let_phones_join, menu, phone, pick, tap
from vision.photos import as_jpeg

DEMOS = {
    "draconis": [
        ("21 against 19", "Narrow success"),
        ("9 against 18", "Failure"),
        ("29 against 14", "Wild success"),
        ("16 against 31", "Catastrophic failure"),
    ],
    "solo": [
        ("Prowess d8", "Success"),
        ("Unexpected event", "second card"),
        ("Unexpected event: good", "Shuffle the joker back"),
    ],
    "d20": [("Mira", "15"), ("DM", "8"), ("Mira", "Natural 20"), ("Ace as 20", "Ace as 1")],
}


@pytest.mark.slow
@pytest.mark.parametrize("game", DEMOS)
def test_the_demo_shows_its_verdicts_and_keeps_them_out_of_real_campaigns(serve, visit, game):
    running = serve("--game", game, "--camera", "demo")
    tv = visit(running, "/", "tv")
    running.ok("/api/camera/source", {"source": "demo"})
    if game == "draconis":
        headline(tv).to_have_text("Difficulty 3")
    for first, second in DEMOS[game]:
        expect(tv.locator(".stage.result")).to_contain_text(re.compile(f"{first}.*{second}"))
    if game == "draconis":
        assert [(each["line"], each["headline"]) for each in running.view()["results"]] == DEMOS[game]
        shown = tv.locator("[data-side=gm] .card").evaluate_all("cards => cards.map(card => card.dataset.card)")
        assert sorted(shown) == ["10D", "3S", "8H", "KC"]  # They are listed in the order in which they were read.
    assert list((running.data / "campaigns").iterdir()) == []


def test_draconis_with_typed_cards_a_photo_and_corrections(serve, visit):
    running = campaign(serve, "draconis", "Mira", "Tom")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    expect(gm.get_by_role("button", name="No camera")).to_be_visible()
    menu(gm, "Characters")
    tap(gm, "Mira")
    gm.get_by_label("Guts", exact=True).fill("3")
    gm.get_by_label("Skills").fill("Climbing 2")
    tap(gm, "Save")
    tap(gm, "Close")
    for name in ("Mira", "Guts", "Climbing"):
        choose(gm, name)
    gm.click("[data-difficulty='3']")
    headline(tv).to_have_text("Difficulty 3")
    expect(tv.locator(".prompt")).to_have_text("Mira draws 5")
    gm.get_by_role("textbox", name="GM cards").fill("9d 4c 6s")
    enter(gm, "Player cards", "K♠, 7h 4d")
    headline(tv).to_contain_text("Narrow success")
    expect(tv.locator(".deck").first).to_have_text("Mira49")

    gm.get_by_label("Photo: both").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": as_jpeg(table_picture("qh 8c", "5s"))}
    )
    expect(tv.locator(".line")).to_have_text("5 against 18")
    gm.locator(".ask").get_by_role("button", name="Tom").click()
    expect(tv.locator(".deck").nth(1)).to_have_text("Tom51")
    tap(gm, "Edit")
    gm.get_by_role("textbox", name="Player's cards").fill("ks kd")
    tap(gm, "Correct", exact=True)
    expect(tv.locator(".line")).to_have_text("20 against 18")
    # The TV can be ahead of the GM's page, where shortcuts are off until the dialog has closed.
    expect(gm.locator("dialog[open]")).to_have_count(0)
    expect(gm.locator("main")).to_contain_text("20 against 18")
    gm.keyboard.press("u")
    expect(tv.locator(".line")).to_have_text("5 against 18")
    gm.get_by_role("textbox", name="GM cards").fill("9x")
    gm.keyboard.press("Enter")
    expect(gm.locator("#toast")).to_contain_text('"9x" is not a card')
    expect(gm.get_by_role("textbox", name="GM cards")).to_have_value("9x")


@pytest.mark.slow
def test_draconis_with_a_virtual_hand_on_a_phone_that_reloads(serve, visit):
    running = campaign(serve, "draconis", "Mira", "Tom", virtual=True)
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    tap(gm, "Phones")
    let_phones_join(gm)
    expect(gm.get_by_role("button", name="Phones: on", include_hidden=True)).to_be_attached()
    tap(gm, "Close")
    mira = phone(visit, running, "Mira")
    for _ in range(2):
        choose(gm, "Mira")
        choose(gm, "Force")
        gm.click("[data-difficulty='2']")
        expect(mira.get_by_text("to succeed")).to_contain_text("%")
        if not running.view()["results"] and not running.view("gm")["log"]:
            tap(mira, "Withdraw")
            headline(tv).to_have_text("Mira withdraws.")
    tap(mira, "Commit")
    expect(mira.locator(".hand button")).to_have_count(2)
    mira.reload()
    chosen = mira.locator(".hand .card").first.get_attribute("data-card")
    mira.locator(".hand button").first.click()
    tap(mira, "Play 1 card")
    expect(tv.locator(".result [data-side=player] .card")).to_have_attribute("data-card", chosen)
    tap(mira, "Take a full rest")
    expect(mira.locator("header .deck")).to_have_text("Deck52")


@pytest.mark.slow
def test_solo_typed_and_virtual(serve, visit):
    running = campaign(serve, "solo", "Ash")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    enter(gm, "Drawn cards", "8h")
    expect(tv.locator(".meanings li")).to_have_count(9)
    tap(gm, "Prowess d8 Critical")
    headline(tv).to_contain_text("Critical success")
    enter(gm, "A question", "Is the door locked?")
    choose(gm, "d10 yes")
    enter(gm, "Drawn cards", "kc")
    expect(tv.locator(".stage")).to_contain_text(re.compile("Is the door locked.*Yes, but"))
    enter(gm, "Write the story", "It opens with a shove.")
    ash = phone(visit, running, "Ash")
    tap(ash, "Ask the cards")
    pick(ash, "Your cards", "7 of diamonds")
    tap(ash, "Play", exact=True)
    tap(ash, "Resilience d6 Failure")
    headline(tv).to_contain_text("Failure")
    gm.click(".deck-button")
    tap(gm, "new virtual deck")
    tap(gm, "Close")
    tap(ash, "Ask the cards")
    choose(ash, "Willpower")
    tap(ash, "Draw")
    expect(tv.locator(".result .title")).to_have_text("Ash · Willpower d6")
    log = visit(running, "/log")
    expect(log.locator(".entry")).to_have_count(5)
    expect(log.locator(".recap svg")).to_have_count(2)


@pytest.mark.slow
def test_d20_typed_and_in_combat_with_phones(serve, visit):
    running = campaign(serve, "d20", "Mira", "Tom")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    enter(gm, "Modifier and target", "+5 v15")
    enter(gm, "Player cards", "as")
    expect(tv.locator(".line")).to_have_text("20 + 5 = 25 against DC 15")
    tap(gm, "Ace as 1")
    headline(tv).to_contain_text("Failure")

    running.command("new_deck", deck="players", virtual=True)
    menu(gm, "Settings")
    gm.get_by_label("may swap").check()
    gm.get_by_label("Initiative").select_option("dice")
    tap(gm, "Save")
    mira, tom = phone(visit, running, "Mira"), phone(visit, running, "Tom")
    enter(gm, "Monsters", "Ogre -1")
    tap(gm, "First turn")
    expect(tv.locator(".initiative li")).to_have_count(3)
    expect(tv.locator(".rail-title")).to_have_text("Round 1")
    given = mira.locator(".hand button .card").first.get_attribute("data-card")
    mira.locator(".hand button").first.click()
    tap(mira, "Tom")
    tom.locator(".hand button").first.click()
    tap(tom, "Swap for")
    expect(tom.locator(f".hand button [data-card='{given}']")).to_be_visible()
    choose(gm, "Tom")
    choose(gm, "Advantage")
    tap(tom, "Draw the advantage card")
    expect(tom.locator(".hand button")).to_have_count(5)
    tom.locator(".hand button").last.click()
    tom.locator("button.primary").click()
    expect(tv.locator(".result .title")).to_have_text("Tom · check with advantage")
    enter(tom, "Damage", "2d6+3")
    headline(tv).to_contain_text("damage")


def test_a_phone_can_send_a_photo_in_place_of_a_webcam(serve, visit):
    running = campaign(serve, "draconis", "Mira", "Tom")
    running.command("cards", gm="9d")
    tom = phone(visit, running, "Tom")
    tom.get_by_label("Send a photo").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": as_jpeg(table_picture("ks", "2h"))}
    )
    expect(tom.locator(".line")).to_have_text("12 against 9")
    assert running.view()["results"][0]["name"] == "Tom"
