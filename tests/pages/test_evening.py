"""Steps of an evening that depend on what the pages themselves do."""

import json

import pytest
from playwright.sync_api import expect

from benchmarks.streaming import streaming_camera
from tests.helpers import table_picture
from tests.pages.actions import campaign, choose, enter, headline, menu, tap


@pytest.mark.slow
def test_typing_corrects_an_open_verdict_and_a_lost_camera_keeps_the_task(serve, visit):
    with streaming_camera(table_picture()) as camera:
        running = campaign(serve, "draconis", "Mira", camera=camera.url)
        gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
        camera.show(table_picture("9d", "js 5s"))
        expect(gm.get_by_role("button", name="New task")).to_be_visible()
        enter(gm, "Player cards", "js 6s")
        expect(tv.locator(".line")).to_have_text("16 against 9")
        camera.show(table_picture("back back"))
        headline(tv).to_have_text("Difficulty 2")
    expect(tv.locator(".notice")).to_contain_text("The camera is lost")
    headline(tv).to_have_text("Difficulty 2")
    tap(gm, "Withdraw")
    headline(tv).to_have_text("Mira withdraws.")
    assert [result["line"] for result in running.view()["results"]] == ["16 against 9"]


@pytest.mark.slow
def test_an_added_card_a_tap_on_a_spent_one_and_a_withdrawal_each_count_once(serve, visit):
    with streaming_camera(table_picture("9d", "4h")) as camera:
        running = campaign(serve, "draconis", "Mira", "Tom", camera=camera.url)
        gm = visit(running, "/gm")
        tap(gm, "Count them")
        expect(gm.locator(".now .line")).to_have_text("4 against 9")
        for name in ("Add a card: Player", "5 of hearts", "Done"):
            tap(gm, name)
        expect(gm.locator(".now .line")).to_have_text("9 against 9")
        camera.show(table_picture("9d", "4h 5h"))
        expect(gm.locator(".reading")).to_have_count(3)
        for name in ("Next task", "Correct 5 of hearts (spent)", "6 of hearts"):
            tap(gm, name)
        expect(gm.locator(".now .line")).to_have_text("10 against 9")
        camera.show(table_picture("back back"))
        headline(gm).to_have_text("Difficulty 2")
        choose(gm, "Mira")
        tap(gm, "Withdraw")
        headline(gm).to_have_text("Mira withdraws.")
        choose(gm, "Tom")
        camera.show(table_picture())
        view = running.wait_for(lambda view: not view["cards"])
    assert [entry.get("line") or entry["text"] for entry in view["log"]] == ["10 against 9", "Mira withdraws."]


@pytest.mark.slow
def test_d20_numbers_after_a_card_a_hidden_target_two_cards_and_doubled_damage(serve, visit):
    running = campaign(serve, "d20", "Mira", "Tom")
    running.command("configure", settings={"advantage": "add"})
    gm = visit(running, "/gm")
    choose(gm, "Mira")
    enter(gm, "Player cards", "2s")
    expect(gm.get_by_role("button", name="For the next")).to_be_visible()
    enter(gm, "Modifier and target", "+5 ac73")
    headline(gm).to_contain_text("Critical hit")
    choose(gm, "Hide target")
    assert "C 73" not in json.dumps(running.view())
    expect(gm.get_by_label("Doubled")).to_be_checked()
    enter(gm, "Damage", "d6")
    choose(gm, "Advantage")
    enter(gm, "Player cards", "6s")
    enter(gm, "Player cards", "7s")
    headline(gm).to_have_text("13")
    assert [(each["name"], len(each.get("rolls", ()))) for each in running.view()["results"]] == [
        ("Mira", 0),
        ("Mira", 2),
        ("", 0),
    ]


@pytest.mark.slow
def test_the_story_an_unasked_question_notes_quick_undos_and_a_removed_campaign(serve, visit):
    running = campaign(serve, "solo", "Ash")
    gm = visit(running, "/gm")
    question = gm.get_by_role("textbox", name="A question")
    question.fill("Is it locked?")
    running.command("cards", player="kc")
    expect(gm.locator(".draw .question")).to_have_text("“Is it locked?”")
    expect(question).to_have_value("")
    for text in ("One", "Two", "Three"):
        enter(gm, "Write the story", text)
    tap(gm, "Edit the note: One")
    gm.get_by_role("textbox", name="The note").fill("First")
    tap(gm, "Save")
    expect(gm.locator(".paragraph").first).to_contain_text("First")
    expect(gm.locator("dialog[open]")).to_have_count(0)
    gm.get_by_role("button", name="Undo").click(click_count=3)
    expect(gm.locator(".paragraph")).to_have_count(1)
    tap(gm, "Edit the note: One")
    tap(gm, "Delete")
    expect(gm.locator(".paragraph")).to_have_count(0)
    expect(gm.locator("dialog[open]")).to_have_count(0)
    before = running.view("gm")["campaign_id"]
    running.ok("/api/campaigns/rename", {"name": "Ночь"})
    menu(gm, "Campaigns")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename == "Ночь.json"
    tap(gm, "Remove Ночь")
    tap(gm, "Bring back Ночь")
    expect(gm.get_by_role("button", name="Remove Ночь")).to_be_visible()
    assert before in [each["id"] for each in running.ok("/api/campaigns")["campaigns"]]


@pytest.mark.slow
def test_the_guide_survives_a_reload_and_asks_about_hands_and_enter_takes_no_seat(serve, visit):
    running = serve()
    gm = visit(running, "/gm")
    for again in (False, True):
        gm.locator("dialog").get_by_role("button", name="Hands for d20 D&D").click()
        gm.get_by_label("Characters, with commas").fill("Mira, Tom")
        if again:
            gm.get_by_label("We have no cards").check()
            gm.locator("dialog select").select_option("secret")
        tap(gm, "Next")
        if not again:
            expect(gm.locator("dialog")).to_contain_text("Which camera?")
            gm.reload()
    tap(gm, "Start playing")
    expect(gm.locator("dialog[open]")).to_have_count(0)
    assert len(running.ok("/api/campaigns")["campaigns"]) == 1
    assert [seat["hand"] for seat in running.view()["task"]["seats"]] == [None] * 3
    running.ok("/api/phones", {"on": True})
    player = visit(running, "/play", "phone", stranger=True)
    player.get_by_role("textbox", name="Code").fill(running.ok("/api/phones")["code"])
    player.keyboard.press("Enter")
    expect(player.get_by_text("Choose a name")).to_be_visible()
    player.keyboard.press("Enter")
    expect(player.locator(":focus")).to_have_count(0)
    assert not any(each["joined"] for each in running.view("gm")["characters"])
    tap(player, "Tom")
    expect(player.locator(".hand button")).to_have_count(4)
    player.reload()
    for name in ("Character", "Leave this character", "Mira"):
        tap(player, name, exact=True)
    expect(player.get_by_role("heading", name="Mira")).to_be_visible()
