"""What is typed or ticked on a page, and not sent yet, belongs to one task and goes to no other."""

from playwright.sync_api import expect

from tests.pages.actions import campaign, phone, pick, tap


def test_a_modifier_that_is_refused_holds_up_play(serve, visit):
    running = campaign(serve, "d20", "Mira")
    page = phone(visit, running, "Mira")
    box = page.get_by_role("textbox", name="Your modifier")
    pick(page, "Your cards", "9 of spades")
    box.fill("5x")
    tap(page, "Play", exact=True)
    expect(page.locator("#toast")).to_contain_text('"x" was not understood')
    box.fill("5")
    tap(page, "Play", exact=True)
    expect(page.locator(".stage .headline")).to_have_text("14")
    assert len(running.view()["results"]) == 1


def test_doubled_does_not_pass_to_the_next_combatant_nor_a_question_to_the_next_campaign(serve, visit):
    running = campaign(serve, "d20", "Mira", "Tomas")
    running.command("start_combat")
    running.command("next_turn")
    gm = visit(running, "/gm")
    gm.get_by_label("Doubled").check()
    tap(gm, "Next turn")
    expect(gm.get_by_label("Doubled")).not_to_be_checked()
    for name in ("First", "Second"):
        running.ok("/api/campaigns", {"game": "solo", "name": name})
        expect(gm.get_by_role("heading", name=name)).to_be_visible()
        expect(box := gm.get_by_role("textbox", name="A question")).to_have_value("")
        box.fill("Is it locked?")


def test_undo_names_the_draw_keeps_the_paragraph_and_the_draw_can_be_brought_back(serve, visit):
    running = campaign(serve, "solo", "Ash")
    gm = visit(running, "/gm", "notebook")
    gm.get_by_role("textbox", name="Write the story").fill("She tries the door.")
    running.command("aim", aim="d6")
    running.command("cards", player="kh")
    expect(gm.locator(".paragraph")).to_have_count(1)
    tap(gm, "Undo Ash · Oracle d6: Yes")
    expect(gm.locator("li.draw")).to_have_count(0)
    running.command("cards", player="2h")
    gm.get_by_text("Undone (1)").click()
    tap(gm, "Bring back")
    expect(gm.locator(".paragraph p, li.draw .headline")).to_contain_text(["She tries the door.", "No", "Yes"])


def test_a_refused_name_is_forgotten_once_another_works_and_a_double_tap_creates_once(serve, visit):
    running = campaign(serve, "d20", "Mira")
    page, sent = visit(running, f"/play?code={running.ok('/api/phones')['code']}", "phone"), []
    page.on("request", lambda request: request.url.endswith("/create") and sent.append(request.post_data_json["name"]))
    name, create = page.get_by_label("A new character's name"), page.get_by_role("button", name="Create")
    name.fill("the D.M.")
    create.click()
    expect(page.locator("#toast")).to_contain_text("whoever runs the game")
    name.fill("Tomas")
    create.evaluate("button => (button.click(), button.click())")
    expect(create).to_have_count(0)
    assert page.locator("#toast").text_content() == ""
    assert sent == ["the D.M.", "Tomas"]
