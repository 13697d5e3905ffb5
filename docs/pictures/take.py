"""Takes the manual's pictures from a running Upcard, whose camera watches a drawn table.

It needs the test extra and Chromium. From the checkout: python -m docs.pictures.take
Naming one of its functions, such as `journal`, takes just those pictures.
"""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.running import Running
from benchmarks.streaming import StreamingCamera, streaming_camera
from tests.helpers import table_picture
from tests.pages.actions import choose, enter, headline, menu, tap

HERE = Path(__file__).parent
LAPTOP, TV, PHONE = (1280, 720), (1920, 1080), (390, 720)
WIDTH = 960
PARTY = {"Mira": (3, "Climbing 2"), "Tomas": (2, "Lore 3"), "Yara": (2, "Sailing 2")}
"""Each one's Guts and skills."""
LATER_TASKS = [
    ("Tomas Mind Lore", "The cipher, before the candle dies", "2d 5c 7s", "jh 10s 9c"),
    ("Yara Force", "The gate holds", "qh 8c", "9s 6h"),
    ("Tomas Heart", "The ferryman's silence", "kc 10d", "kd qs"),
    ("Yara Guts", "The leap to the barge", "3s 4h", "3d 2h"),
]


def save(name: str, picture: Image.Image, width: int = WIDTH) -> None:
    """A palette keeps the file small."""
    small = picture.convert("RGB")
    small.thumbnail((width, width), Image.Resampling.LANCZOS)
    small.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(HERE / f"{name}.png", optimize=True)


def screen(page: Page, camera: StreamingCamera | None = None) -> Image.Image:
    page.mouse.move(0, 0)
    if camera:  # A real camera's noise changes from frame to frame. Without any, Upcard warns of a frozen picture.
        camera.show(cv2.add(cv2.imdecode(np.frombuffer(camera.jpeg, np.uint8), cv2.IMREAD_COLOR), (2, 2, 2, 0)))
    page.wait_for_timeout(800)  # The live picture is fetched apart from the view.
    return Image.open(io.BytesIO(page.screenshot()))


def visit(browser: Browser, url: str, size: tuple[int, int]) -> Page:
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
    page.goto(url)
    return page


@contextmanager
def upcard(browser: Browser, *options: str) -> Iterator[tuple[Running, Page]]:
    with tempfile.TemporaryDirectory() as data, Running(Path(data), *options) as running:
        yield running, visit(browser, running.link("/gm"), LAPTOP)
        for context in browser.contexts:
            context.close()


def follow_the_guide(gm: Page, camera: StreamingCamera) -> None:
    expect(gm.get_by_text("Which game?")).to_be_visible()
    save("guide-game", screen(gm, camera))
    tap(gm, "Draconis")
    gm.get_by_label("Characters, with commas").fill(", ".join(PARTY))
    for name, (guts, skills) in PARTY.items():
        gm.get_by_role("group", name=name).get_by_label("Guts").fill(str(guts))
        gm.get_by_role("group", name=name).get_by_label("Skills").fill(skills)
    gm.get_by_label("The campaign's name").fill("The Drowned Tower")
    save("guide-characters", screen(gm, camera))
    tap(gm, "Next")
    expect(gm.get_by_text("Which camera?")).to_be_visible()
    camera.show(table_picture("back back", "5h qc"))
    tap(gm, "Next")
    expect(gm.locator("dialog .picture")).to_be_visible()
    save("guide-zones", screen(gm, camera))
    camera.show(table_picture("", "2h 9s kd"))
    tap(gm, "Next")
    expect(gm.get_by_text("Every card is surely read")).to_be_visible()
    camera.show(table_picture())
    expect(gm.get_by_text("Cards seen: 0")).to_be_visible()
    tap(gm, "Next")
    gm.get_by_label("Let phones on this network join").check()
    tap(gm, "Show it on the TV")
    tap(gm, "Start playing")


def first_evening(browser: Browser) -> None:
    with streaming_camera(table_picture()) as camera, upcard(browser, "--camera", camera.url) as (running, gm):
        follow_the_guide(gm, camera)
        tv, code = visit(browser, running.link("/"), TV), running.ok("/api/phones")["code"]
        tv.locator("header h1").click()
        phones = {name: visit(browser, f"{running.url}/play?code={code}", PHONE) for name in ("Mira", "Tomas")}
        for name, phone in phones.items():
            tap(phone, name)
        expect(tv.get_by_text("2 of 3 have joined")).to_be_visible()
        save("tv-joining", screen(tv))

        camera.show(table_picture("back back back"))
        headline(tv).to_have_text("Difficulty 3")
        for name in ("Mira", "Guts", "Climbing"):
            choose(gm, name)
        gm.get_by_label("What is at stake").fill("The top of the tower, before the tide")
        gm.keyboard.press("Enter")
        expect(tv.get_by_text("before the tide")).to_be_visible()
        save("gm-task", screen(gm, camera), LAPTOP[0])
        save("phone-task", screen(phones["Mira"]), 560)

        camera.show(table_picture("9d 4c 6s", "ks 7h 4d"))
        headline(tv).to_contain_text("Narrow success")
        save("tv-result", screen(tv))
        camera.show(table_picture())
        running.wait_for(lambda view: not view["cards"])

        running.ok("/api/camera/source", {"source": "none"})
        for place, (taps, stakes, gm_cards, cards) in enumerate(LATER_TASKS):
            for name in taps.split():
                choose(gm, name)
            running.command("stakes", text=stakes)
            gm.get_by_role("textbox", name="GM cards").fill(gm_cards)
            gm.get_by_role("textbox", name="Player cards").fill(cards)
            if place == 0:
                save("gm-no-camera", screen(gm), LAPTOP[0])
            gm.keyboard.press("Enter")
            expect(gm.get_by_role("textbox", name="Player cards")).to_have_value("")
        menu(gm, "Recap on the TV")
        expect(tv.get_by_text("The evening in cards")).to_be_visible()
        save("tv-recap", screen(tv))


def fight(browser: Browser) -> None:
    with upcard(browser, "--game", "d20", "--camera", "none") as (running, _):
        party = [*PARTY, "Thorin Stonehammer"]
        running.ok("/api/campaigns", {"game": "d20", "name": "Ambush at the ford", "characters": party})
        ids = {each["name"]: each["id"] for each in running.view()["party"]}
        running.command("configure", settings={"initiative": "dice"})
        for name, hand in zip(party, ("qh 9s 4d 7c", "kd 2c 8h 5s", "10c 3h js 6d", "ac 9d 5h 2s"), strict=True):
            running.command("hand", character=ids[name], cards=hand)
        running.command("start_combat", monsters="Ogre, Wolf, Wolf, Goblin archer")
        while running.view()["task"]["character"] != ids["Mira"] or not running.view()["task"]["round"]:
            running.command("next_turn")
        ogre = next(each["id"] for each in running.view()["task"]["order"] if each["name"] == "Ogre")
        running.command("roll", text="+5 ac15", victim=ogre)
        running.command("cards", player="qh")
        tv = visit(browser, running.link("/"), TV)
        tv.locator("header h1").click()
        expect(tv.locator(".result")).to_be_visible()
        save("tv-fight", screen(tv))


def journal(browser: Browser) -> None:
    with upcard(browser, "--game", "solo", "--camera", "none") as (running, gm):
        running.ok("/api/campaigns", {"game": "solo", "name": "The Salt Road", "characters": ["Ash"]})
        expect(gm.get_by_role("heading", name="The Salt Road")).to_be_visible()
        enter(gm, "Write the story", "The well house is the first roof that I have seen in four days.")
        running.command("aim", aim="d6", question="Is anyone inside?")
        running.command("cards", player="9c")
        enter(
            gm, "Write the story", "An old woman, asleep, with a crossbow across her knees. The rope hangs behind her."
        )
        running.command("aim", aim="Prowess", question="I creep past her")
        running.command("cards", player="4h")
        gm.get_by_role("textbox", name="Write the story").fill("The bucket comes up heavy, but not with water.")
        save("journal", screen(gm), LAPTOP[0])


def game_files(browser: Browser) -> None:
    with upcard(browser, "--game", "turn-order", "--camera", "none") as (running, gm):
        running.ok("/api/campaigns", {"game": "turn-order", "name": "Ambush at the ford", "characters": list(PARTY)})
        running.command("combatants", add="Ogre, Wolves, Archers")
        running.command("cards", player="9h as 4c jd 9s 6d")
        running.command("next_turn")
        tv = visit(browser, running.link("/"), TV)
        tv.locator("header h1").click()
        expect(tv.get_by_text("Tomas acts")).to_be_visible()
        save("tv-turn-order", screen(tv))
        menu(gm, "Games")
        tap(gm, "Write a new game")
        gm.get_by_role("textbox", name="Cards to try").fill("ks 7h")
        expect(gm.locator(".trial .headline")).to_contain_text("Triumph")
        save("game-editor", screen(gm), LAPTOP[0])


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


if __name__ == "__main__":
    with chromium() as browser:
        for take in (first_evening, fight, journal, game_files):
            if take.__name__ in sys.argv[1:] or not sys.argv[1:]:
                take(browser)
