"""Players do their own part, with the main action in sight on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.pages.actions import campaign, choose, enter, headline, phone, pick, tap
from tests.pages.test_pages import assert_accessible


def in_sight(page, *names):
    for name in names:
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=0.99)


def test_a_newcomer_makes_a_character_starts_a_task_taps_cards_in_and_reads_the_log(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    kit = visit(running, "/play", "phone")
    kit.get_by_label("A new character's name").fill("Kit")
    tap(kit, "Create")
    kit.get_by_label("Guts").fill("3")
    kit.get_by_label("Skills").fill("Climbing 9")
    tap(kit, "Save")
    expect(kit.locator("#toast")).to_contain_text("Climbing")
    kit.get_by_label("Skills").fill("Climbing 2")
    kit.get_by_label("lime").check()
    assert_accessible(kit)
    tap(kit, "Save")
    choose(kit, "Guts 3")
    choose(kit, "Climbing")
    running.command("difficulty", difficulty=2)
    expect(kit.locator(".prompt")).to_have_text("Kit draws 5")
    in_sight(kit, "Withdraw", "ace of spades", "Play")
    pick(kit, "Your cards", "king of spades", "8 of hearts", "8 of hearts", "7 of hearts")
    tap(kit, "Play", exact=True)
    expect(kit.locator(".prompt")).to_have_text("The GM turns the cards")
    running.command("cards", gm="9d 6c")
    headline(kit).to_be_in_viewport()
    tap(kit, "Log")
    expect(kit.locator(".entry[data-colour=lime]")).to_contain_text("Narrow success Kit · Guts + Climbing")
    running.command("task", character=running.view()["party"][1]["id"])
    tap(kit, "Your turn")
    in_sight(kit, "Play")


@pytest.mark.slow
def test_a_taken_seat_is_asked_for_or_freed_and_the_gm_switches_powers_off(serve, visit):
    running = campaign(serve, "draconis", "Mira")
    gm, lost, found = visit(running, "/gm"), phone(visit, running, "Mira"), visit(running, "/play", "phone")
    tap(found, "Mira taken")
    expect(found.locator(".notice")).to_contain_text("Waiting for the GM")
    tap(gm, "Refuse")
    expect(found.locator(".notice")).to_be_hidden()
    tap(gm, "Phones")
    tap(gm, "Free the seat of Mira")
    expect(lost.get_by_text("Choose a name")).to_be_visible()
    tap(found, "Mira", exact=True)
    tap(found, "Log")
    for power in ("Create and edit", "Start their own", "Tap in", "Read the public log"):
        gm.get_by_label(power).uncheck()
    expect(found.get_by_role("button")).to_have_text(["Take a full rest", "My deck has run out", "Table", "Character"])
    expect(lost.get_by_role("button", name="Create")).to_be_hidden()


@pytest.mark.slow
def test_in_d20_a_player_sets_up_an_attack_and_three_save_against_one_dc(serve, visit):
    running = campaign(serve, "d20", "Mira", "Tom", "Kit")
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    mira, tom, kit = (phone(visit, running, name) for name in ("Mira", "Tom", "Kit"))
    in_sight(mira, "Attack", "Advantage", "Play")
    mira.get_by_label("Your modifier").fill("5")
    choose(mira, "Attack")
    choose(mira, "Advantage")
    enter(gm, "Modifier and target", "ac15")
    pick(mira, "Your cards", "queen of clubs")
    tap(mira, "Play", exact=True)
    expect(tv.locator(".result")).to_contain_text("Mira · attack with advantage")
    expect(tv.locator(".line")).to_have_text("15 + 5 = 20 against AC 15")
    expect(mira.get_by_role("textbox", name="Damage")).to_be_in_viewport()

    tap(gm, "Group")
    enter(gm, "Modifier and target", "dc14")
    for player, card in ((kit, "4d"), (mira, "js"), (tom, "kh")):
        enter(player, "Your cards", card)
    headline(tv).to_contain_text("2 of 3 passed")
    expect(tv.locator(".members strong")).to_have_text(["✓Passed", "✓Passed", "✗Failed"])


@pytest.mark.slow
def test_two_characters_oppose_each_other_from_their_phones(serve, visit):
    running = campaign(serve, "draconis", "Mira", "Tom", virtual=True)
    gm, players = visit(running, "/gm"), [phone(visit, running, name) for name in ("Tom", "Mira")]
    choose(gm, "Mira")
    gm.get_by_label("Against another character").select_option(label="Against Tom")
    choose(gm, "Force")
    for player, label in zip(players, ("Play all", "Play nothing"), strict=True):
        in_sight(player, "Commit")
        tap(player, "Commit")
        in_sight(player, label)
        tap(player, label)
    headline(gm).to_contain_text("Tom wins")
    expect(gm.locator(".house-rule")).to_be_visible()
