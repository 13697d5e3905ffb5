import math

import pytest
from playwright.sync_api import expect

from server.camera.lessons import STEPS
from tests.forking import Served
from tests.helpers import sprites, table_picture
from tests.pages.actions import campaign, headline, menu, tap
from tests.vision.test_recogniser import faces, laid
from vision.scenes import demo
from vision.scenes.table import Placed, draw_table


@pytest.mark.slow
def test_the_guide_sets_everything_up_and_it_is_remembered(serve, visit, camera):
    running = serve()
    gm = visit(running, "/gm")
    gm.locator("dialog").get_by_role("button", name="Draconis").click()
    gm.get_by_label("Characters, with commas").fill("Mira, Tom")
    tap(gm, "Next")
    gm.get_by_role("textbox", name="stream").fill(camera.url)
    tap(gm, "Use the stream")
    tap(gm, "Next")
    tap(gm, "Tom")
    for _ in range(2):
        rotation = running.view("gm")["camera"]["rotate"]
        tap(gm, "Rotate")
        running.wait_for(lambda view, before=rotation: view["camera"]["rotate"] != before)
        gm.wait_for_timeout(300)
    tap(gm, "Next")
    camera.show(table_picture("9d 4c", "ks"))
    expect(gm.locator("dialog")).to_contain_text("you are ready")
    tap(gm, "Next")
    tap(gm, "Start playing")
    before = running.wait_for(lambda view: not view["guide"] and not view["practice"])
    running.stop()
    with Served(running.data) as again:
        view = again.wait_for(lambda view: view["cards"])
        assert (view["guide"], view["results"], view["zones"], len(view["zones"])) == (False, [], before["zones"], 3)
        assert [card["side"] for card in view["cards"] if card["card"] == "KS"] == ["gm"]
        assert [each["name"] for each in again.ok("/api/campaigns")["campaigns"]] == ["Draconis"]


@pytest.mark.slow
def test_the_guide_can_be_skipped(serve, visit):
    running = serve()
    gm = visit(running, "/gm")
    gm.get_by_role("button", name="Skip the guide").click()
    running.wait_for(lambda view: not view["guide"])
    gm.get_by_role("button", name="Play the demo").click()
    expect(gm.locator("img.live")).to_be_visible()


def test_a_card_is_corrected_in_two_taps_and_zones_are_dragged(serve, visit, camera):
    running = campaign(serve, "draconis", "Mira", camera=camera.url)
    gm = visit(running, "/gm")
    camera.show(table_picture("9d", "ks"))
    expect(gm.locator(".reading")).to_have_count(2)
    tap(gm, "Correct king of spades")
    tap(gm, "2 of clubs")
    expect(gm.locator(".now .line")).to_have_text("2 against 9")
    running.wait_for(lambda view: view["taught"] == 1)
    expect(gm.locator("dialog")).to_be_hidden()
    picture = gm.locator(".picture")
    expect(picture.locator("img")).not_to_have_js_property("naturalWidth", 0)
    box = picture.bounding_box()
    picture.hover(position={"x": box["width"] * 0.2, "y": box["height"] * 0.5})  # It waits for the page to be still.
    box = picture.bounding_box()
    gm.mouse.down()
    gm.mouse.move(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.6, steps=3)
    gm.mouse.up()
    view = running.wait_for(lambda view: view["zones"]["gm"][2][1] != 0.5 and view["cards"])
    assert view["zones"]["gm"][2][1] == view["zones"]["player"][0][1] == pytest.approx(0.6, abs=0.01)
    assert [(result["line"], result["open"]) for result in view["results"]] == [("2 against 9", True)]


@pytest.mark.slow
def test_a_doubt_is_shown_as_a_close_up_and_the_verdict_waits_for_a_tap(serve, visit, camera):
    running = campaign(serve, "d20", camera=camera.url)
    gm = visit(running, "/gm")
    (face,) = faces("7s")
    face.picture[:75, :34, :3] = face.picture[-75:, -34:, :3] = 245
    camera.show(laid([face]))
    expect(gm.locator(".doubt img")).to_have_js_property("naturalWidth", 200)
    assert running.view()["results"] == []
    gm.locator(".doubt").get_by_role("button", name="7 of spades").click()
    headline(gm).to_have_text("7")


def sweep(running, camera):
    camera.show(table_picture())
    running.wait_for(lambda view: not view["cards"])


@pytest.mark.slow
def test_teaching_a_deck_needs_no_restart_records_nothing_and_can_be_reset(serve, visit, camera):
    running = campaign(serve, "solo", camera=camera.url)
    gm = visit(running, "/gm")
    menu(gm, "Camera")
    tap(gm, "Teach it my deck")
    for step, codes in STEPS.items():
        expect(gm.locator("dialog")).to_contain_text(f"Step {list(STEPS).index(step) + 1} of 6")
        camera.show(laid(faces(" ".join(codes))) if len(codes) > 1 else table_picture(player=codes[0].lower()))
        running.wait_for(lambda view, codes=codes: [card["card"] for card in view["cards"] if card["card"] == codes[0]])
        expect(gm.locator(".proposal select").first).to_have_value(codes[0])
        tap(gm, f"Confirm {len(codes)}")
        sweep(running, camera)
    view = running.wait_for(lambda view: not view["practice"])
    assert (view["taught"], view["results"]) == (54, [])
    menu(gm, "Camera")
    tap(gm, "What was taught")
    tap(gm, "Forget A♥")
    running.wait_for(lambda view: view["taught"] == 41)
    tap(gm, "Forget all of it")
    running.wait_for(lambda view: view["taught"] == 0)


@pytest.mark.slow
def test_teaching_waits_for_new_cards_and_warns_when_sure_readings_contradict_the_names(serve, visit, camera):
    running = campaign(serve, "solo", camera=camera.url)
    gm = visit(running, "/gm")
    menu(gm, "Camera")
    tap(gm, "Teach it my deck")
    first, second, third = list(STEPS.values())[:3]
    camera.show(laid(faces(" ".join(first))))
    tap(gm, "Confirm 13")
    expect(gm.locator("dialog")).to_contain_text("Take away the 13 cards of the last lesson")
    expect(gm.get_by_role("button", name="Confirm 0")).to_be_disabled()
    sweep(running, camera)
    camera.show(laid(faces(" ".join(third))))
    expect(gm.locator("dialog .notice")).to_contain_text("13 of these cards")
    expect(gm.locator(".proposal select").first).to_have_value(second[0])
    expect(gm.get_by_role("button", name="Confirm 13")).to_be_disabled()
    assert running.view("gm")["taught"] == 13
    gm.get_by_label("The names are right").check()
    tap(gm, "Confirm 13")
    running.wait_for(lambda view: view["taught"] == 26)


def held_fan(cards):
    """Close to the lens, fanned about the fingers that hold them."""
    width, height = demo.SIZE
    turns = [0.3 * (place - (len(cards.split()) - 1) / 2) for place in range(len(cards.split()))]
    fan = [
        Placed(sprite, width / 2 + 190 * math.sin(turn), height * 0.75 - 190 * math.cos(turn), 210, turn)
        for sprite, turn in zip(sprites(cards), turns, strict=True)
    ]
    return draw_table(demo.felt(), fan)[0]


@pytest.mark.slow
def test_hands_that_are_held_up_are_kept_and_a_tap_takes_one_back(serve, visit, camera):
    running = campaign(serve, "draconis", "Mira", camera=camera.url)
    gm, tv = visit(running, "/gm"), visit(running, "/", "tv")
    menu(gm, "Camera")
    gm.get_by_label("We hold our cards up").check()
    tap(gm, "Close")
    expect(tv.locator(".prompt")).to_have_text("Player: hold your cards up to the camera")

    def show(cards):
        camera.show(held_fan(cards))
        expect(gm.get_by_role("group", name="held up")).to_contain_text("Kept.")
        camera.show(held_fan(""))
        running.wait_for(lambda view: not view["hands"]["raised"])

    show("2c 3d")
    tap(gm, "Take back: Player")
    show("ks 7h 4d")
    expect(tv.locator(".prompt")).to_have_text("GM: hold your cards up to the camera")
    show("10d 6c 3s")
    headline(tv).to_contain_text("Narrow success")
    assert [result["line"] for result in running.view()["results"]] == ["21 against 19"]
