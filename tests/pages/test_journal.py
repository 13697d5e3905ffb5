import re

import pytest
from playwright.sync_api import expect

from tests.pages.actions import campaign, choose, enter, phone, pick, tap


@pytest.mark.slow
@pytest.mark.parametrize("on_a_phone", [False, True])
def test_draws_stand_in_the_text_where_they_fell_and_a_draft_survives_a_reload(serve, visit, on_a_phone):
    running = campaign(serve, "solo", "Ash")
    page = phone(visit, running, "Ash") if on_a_phone else visit(running, "/gm", "notebook")
    box = page.get_by_role("textbox", name="Write the story")
    enter(page, "Write the story", "The lighthouse is dark.")
    box.fill("She tries the door.")
    page.reload()
    expect(box).to_have_value("She tries the door.")
    if on_a_phone:
        tap(page, "Ask the cards")
        expect(page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("textbox", name="A question").fill("Is it locked?")
    choose(page, "d10 yes")
    pick(page, "Your cards" if on_a_phone else "Drawn cards", "king of clubs")
    if on_a_phone:
        tap(page, "Play", exact=True)
    expect(box).to_have_value("")
    expect(page.locator(".draw .headline")).to_be_in_viewport()
    enter(page, "Write the story", "It gives at the third shove.")
    story = ["The lighthouse is dark", "She tries the door", "Is it locked.*Yes, but", "It gives"]
    expect(page.locator(".paragraph, .draw")).to_have_text([re.compile(part) for part in story])
    leaf, middle = page.locator(".leaf").bounding_box(), page.viewport_size["width"] / 2
    assert abs(leaf["x"] + leaf["width"] / 2 - middle) < 50


@pytest.mark.slow
def test_a_journal_that_could_not_be_fetched_is_asked_for_again(serve, visit):
    running = campaign(serve, "solo", "Ash")
    running.command("note", text="Dusk.")
    page = phone(visit, running, "Ash")
    expect(page.locator(".paragraph")).to_have_count(1)
    page.route("**/story?*", lambda route: route.abort())
    running.command("cards", player="kc")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    page.unroute("**/story?*")
    expect(page.locator(".draw")).to_have_count(1)
