"""Games from files, through the real recogniser and in the editor."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.streaming import streaming_camera
from tests.helpers import table_picture
from tests.pages.actions import campaign, enter, headline, menu, phone, tap
from tests.pages.test_pages import assert_accessible

INVENTED = Path(__file__).parents[1] / "rules" / "invented"


@pytest.mark.slow
@pytest.mark.parametrize(
    "game, draws, counters",
    [
        ("salvage", [("", "9d 2c 3h", "A fortune"), ("", "4s 8s 6s", "Flooded")], {"Haul": 20, "Air": 0}),
        ("haggle", [("9s 3c", "7h 7d", "A bargain"), ("8s kc", "6h 5d", "Swindled")], {"Purse": 10}),
        ("night-watch", [("", "9s", "Eyes"), ("", "4d", "A glint"), ("", "7c", "A twig snaps")], {"Dread": 4}),
    ],
)
def test_a_game_written_from_the_manual_plays_under_the_camera(serve, game, draws, counters):
    with streaming_camera(table_picture()) as camera:
        running = serve("--game", INVENTED / f"{game}.toml", "--camera", camera.url)
        running.command("save_character", name="Ada")
        for number, (gm, player, expected) in enumerate(draws):
            camera.show(table_picture(gm, player))
            results = running.wait_for(lambda view, number=number: view["results"][number:])["results"]
            assert [result["headline"] for result in results[number:]] == [expected]
            camera.show(table_picture())
            view = running.wait_for(lambda view: not view["cards"])
        assert {each["name"]: each["value"] for each in view["task"]["counters"]} == counters


def open_games(gm):
    menu(gm, "Games")


@pytest.mark.slow
def test_a_game_is_copied_mended_tried_given_prompts_and_played(serve, visit):
    running = campaign(serve, "solo")
    gm = visit(running, "/gm")
    open_games(gm)
    tap(gm, "Copy Plain count")
    source, status = gm.get_by_role("textbox", name="The game's file"), gm.locator("dialog").get_by_role("status")
    expect(status).to_have_text("No mistakes. Its examples hold.")
    text = source.input_value()
    source.fill(text.replace("jokers", "jokres"))
    expect(status).to_contain_text('Did you mean "jokers"?')
    expect(gm.locator(".source .wrong")).to_have_text("jokres = 2")
    gm.reload()
    open_games(gm)
    tap(gm, "Go on with the unsaved game")
    expect(status).to_contain_text("jokres")
    source.fill(text.replace("faces = 10", "faces = 12"))
    gm.get_by_role("textbox", name="Cards to try").fill("kh 2s")
    expect(gm.locator(".trial .headline")).to_have_text("14")
    expect(status).to_contain_text("the rules give 20, and not 18")
    table = "\ufeffOurs;\r\nCard;Prompt\r\nred;<b>Warm</b>\r\nany;Cold\r\n".encode()
    gm.get_by_label("Upload a CSV").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table})
    expect(gm.locator(".trial .story")).to_have_text("<b>Warm</b>")
    assert_accessible(gm)
    tap(gm, "Save")
    tap(gm, "Play Plain count (ours)")
    tap(gm, "Next")
    expect(gm.get_by_role("heading", name="Plain count (ours)")).to_be_visible()
    running.command("cards", player="qs 3c")
    headline(gm).to_have_text("15")


@pytest.mark.slow
def test_the_editor_rewrites_a_file_of_format_1(serve, visit):
    running = campaign(serve, "solo")
    running.ok("/api/games", (INVENTED / "haggle.toml").read_bytes())
    gm = visit(running, "/gm")
    open_games(gm)
    tap(gm, "Edit Haggle")
    tap(gm, "Rewrite as format 2")
    expect(gm.get_by_role("textbox", name="The game's file")).to_have_value(re.compile("^format = 2"))
    tap(gm, "Save", exact=True)
    expect(gm.get_by_role("button", name="Play Haggle")).to_be_visible()
    assert "gm = { draw" in running.ok("/api/games/haggle")["text"]


@pytest.mark.slow
def test_each_draft_is_kept_until_it_is_saved_or_discarded(serve, visit):
    running = campaign(serve, "solo")
    game = 'format = 1\ntitle = "{}"\n[[moves]]\nprompts = "Card,Prompt,Page\\nany,Dry,4"\n'
    running.ok("/api/games", game.format("Old").encode())
    gm = visit(running, "/gm")
    source, drafts = gm.get_by_role("textbox", name="The game's file"), gm.locator(".shelf", has_text="Not saved yet")
    open_games(gm)
    for begin, title in [("Write a new game", "First"), ("Edit Old", "Second"), ("Edit Old", "Third")]:
        tap(gm, begin)
        source.fill(game.format(title))
        expect(gm.locator("dialog").get_by_role("status")).to_contain_text('"Page" is left out')
        tap(gm, "Back to the list")
    gm.reload()
    open_games(gm)
    expect(drafts.locator("h4")).to_have_text(["First", "Second", "Third"])
    assert_accessible(gm)
    tap(gm, "Discard the unsaved game First")
    tap(gm, "Go on with the unsaved game Second")
    tap(gm, "Save", exact=True)
    expect(drafts.locator("h4")).to_have_text(["Third"])
    tap(gm, "Delete Second")
    expect(drafts).to_contain_text("A new game")
    tap(gm, "Go on with the unsaved game Third")
    tap(gm, "Save", exact=True)
    expect(gm.get_by_role("button", name="Play Third")).to_be_visible()
    expect(drafts).to_have_count(0)


@pytest.mark.slow
def test_a_target_that_is_typed_just_before_a_draw_counts_for_it(serve, visit):
    running = campaign(serve, "flip-and-cheat", "Mira", virtual=True)
    gm = visit(running, "/gm")
    gm.get_by_role("spinbutton", name="Target").fill("99")
    tap(gm, "Draw", exact=True)
    expect(gm.locator(".now .line")).to_contain_text("against 99")


@pytest.mark.slow
def test_prompts_are_tapped_into_a_journal(serve, visit):
    gm = visit(campaign(serve, "journey"), "/gm")
    enter(gm, "Write the story", "We set out at dusk.")
    tap(gm, "4 of spades")
    expect(gm.locator(".journal .draw")).to_contain_text("Mirage")
    expect(gm.locator(".journal .paragraph")).to_contain_text("We set out at dusk.")
    expect(gm.get_by_role("spinbutton", name="Water")).to_have_value("8")


@pytest.mark.slow
def test_a_round_of_thirteen_is_legible_on_the_tv(serve, visit):
    running = campaign(serve, "turn-order", "Mira", "Old Wilhelmina", virtual=True)
    running.command("combatants", add=", ".join(["Wolf"] * 11))
    running.command("draw")
    tv = visit(running, "/", "tv")
    expect(tv.locator(".round .card")).to_have_count(13)
    boxes, footer = (
        [card.bounding_box() for card in tv.locator(".round .card").all()],
        tv.locator("footer").bounding_box(),
    )
    assert all(
        box["height"] >= 150 and 0 < box["x"] < 1920 - box["width"] and 0 < box["y"] < footer["y"] for box in boxes
    )


@pytest.mark.slow
def test_a_phone_on_another_tab_hears_of_its_turn_in_a_round(serve, visit):
    running = campaign(serve, "turn-order", "Mira", "Tom")
    running.command("cards", player="2s ks")
    running.command("next_turn")
    mira = phone(visit, running, "Mira")
    tap(mira, "Log")
    expect(mira.locator(".tabs button").first).to_have_text("Table")
    running.command("next_turn")
    expect(mira.locator(".tabs button").first).to_have_text("Your turn")
    expect(visit(running, "/log").get_by_role("region", name="Mira")).to_contain_text("1 drawn")


def test_the_recap_of_ten_players_prompts_fits_the_tv(serve, visit):
    running = campaign(serve, "seasons", *(f"Wilhelmina {letter}" for letter in "ABCDEFGHIJ"))
    for each, card in zip(
        running.view()["party"], ["ah", "2h", "3h", "4h", "5h", "6h", "7h", "8h", "9h", "ks"], strict=True
    ):
        running.command("set_up", character=each["id"])
        running.command("cards", player=card)
    running.ok("/api/screen", {"show": "recap"})
    tv = visit(running, "/", "tv")
    expect(tv.locator(".moment .story")).to_contain_text(["The ice goes out", "The year is over"], use_inner_text=True)
    for part in (tv.locator("h2"), tv.locator(".moment .story").last, tv.locator(".luck")):
        expect(part).to_be_in_viewport(ratio=1)
