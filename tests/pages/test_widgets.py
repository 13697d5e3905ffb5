"""Long rows of choices, and counters."""

from playwright.sync_api import expect

from tests.pages.actions import campaign, tap

SKILLS = {f"Lore of valley {letter}": 1 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} | {"Épée": 2, "Sea lore": 3}


def test_a_skill_is_found_by_keyboard_and_is_one_tap_away_from_then_on(serve, visit):
    running = campaign(serve, "draconis")
    running.command("save_character", name="Mira", sheet={"skills": SKILLS})
    gm = visit(running, "/gm")
    skills = gm.get_by_role("group", name="Skill")
    epee, sea = (skills.get_by_role("button", name=name) for name in ("Épée", "Sea lore"))
    for typed, chip in (("EPEE ", epee), ("lore se", sea), ("sea lore", sea)):
        skills.get_by_role("button", name="All 28").press("Enter")
        gm.keyboard.type(f"{typed}\n")
        expect(chip).to_have_attribute("aria-pressed", "true")
    expect(skills.get_by_role("button", name="All 28")).to_be_focused()
    gm.reload()
    epee.click()
    expect(gm.locator(".now .title")).to_contain_text("Épée")
    assert skills.get_by_role("button").count() < 14
    gm.keyboard.type("/gut\n")
    gm.keyboard.type("/valley q\n")
    expect(gm.locator(".now .title")).to_contain_text("Guts + Lore of valley Q")
    tap(gm, "All 28")
    gm.keyboard.type("juggling\n")
    expect(gm.get_by_text("Nothing is called “juggling”.")).to_be_visible()
    running.command("remove_character", id=running.view()["party"][0]["id"])
    expect(gm.locator("dialog[open]")).to_have_count(0)


def test_each_quick_tap_on_a_counter_counts_and_its_number_can_be_typed_over(serve, visit):
    running = campaign(serve, "turn-order", "Mira", "Tom")
    gm = visit(running, "/gm")
    gm.get_by_role("button", name="Tom Tokens").press("Enter")
    gm.keyboard.type("1\n")
    expect(gm.get_by_role("button", name="Tom Tokens 1")).to_be_visible()
    gm.get_by_role("button", name="Raise Tom's Tokens").click(click_count=3)
    expect(gm.get_by_role("spinbutton", name="Tom's Tokens")).to_have_value("4")
    expect(gm.get_by_role("button", name="Mira Tokens 3")).to_be_visible()
