"""Makes the README's animation: a card lands on a drawn table, and a running Upcard's TV answers.

The camera is shown each frame in turn, and the TV's own animations are stepped through, so it is no measure of speed.
From the checkout: python -m docs.pictures.landing
"""

import io
import time
from collections.abc import Iterator

import cv2
from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks.streaming import StreamingCamera, streaming_camera
from docs.pictures.take import HERE, chromium, upcard
from rules.cards import parse_cards
from tests.pages.actions import headline
from vision.scenes import demo
from vision.scenes.film import FRAMES_A_SECOND, Shots
from vision.scenes.table import Placed

TV, TABLE, GAP = (704, 396), (264, 396), 8
PLAYERS_PART = (500, 300, 780, 720)
FRAME_MS, REVEAL_FRAME_MS, REVEAL_MS, HOLD_MS = 1000 // FRAMES_A_SECOND, 50, 1100, 1700
ROLLS = [
    ("Mira", "+5 dc12", "The leap to the barge", "10H", "Success"),
    ("Tomas", "+2 dc10", "The guard looks the other way", "4S", "Failure"),
]
_HOLD_ANIMATIONS = "addEventListener('animationstart', () => document.getAnimations().forEach(each => each.pause()))"
_SEEK = "at => document.getAnimations().forEach(each => { each.pause(); each.currentTime = at; })"
Frames = Iterator[tuple[Image.Image, int]]


def shot(tv: Page, at: int = 10_000) -> Image.Image:
    tv.evaluate(_SEEK, at)
    return Image.open(io.BytesIO(tv.screenshot())).resize(TV, Image.Resampling.LANCZOS)


def beside(camera: StreamingCamera, tv: Image.Image) -> Image.Image:
    both = Image.new("RGB", (TABLE[0] + GAP + TV[0], TV[1]))
    both.paste(Image.open(io.BytesIO(camera.jpeg)).resize(TABLE, Image.Resampling.LANCZOS, PLAYERS_PART))
    both.paste(tv, (TABLE[0] + GAP, 0))
    return both


def filmed(shots: Shots, camera: StreamingCamera, tv: Image.Image) -> Frames:
    for picture in shots:
        camera.show(picture)
        time.sleep(FRAME_MS / 1000)
        yield beside(camera, tv), FRAME_MS


def frames(browser: Browser) -> Frames:
    film = demo.plain_film()
    film.surface = cv2.GaussianBlur(film.surface, (0, 0), 1.5)  # The felt's grain would be most of the file.
    with streaming_camera(film.surface) as camera, upcard(browser, "--game", "d20", "--camera", camera.url) as started:
        running, gm = started
        gm.close()
        party = [name for name, *_ in ROLLS]
        running.ok("/api/campaigns", {"game": "d20", "name": "The Drowned Tower", "characters": party})
        running.ok("/api/preferences", {"sound": False})
        tv = browser.new_page(viewport={"width": 1280, "height": 720})
        tv.goto(running.link("/"))
        tv.locator(".stage").click()
        tv.evaluate(_HOLD_ANIMATIONS)
        for seat, (_, numbers, stakes, card, verdict) in zip(running.view()["party"], ROLLS, strict=True):
            running.wait_for(lambda view: view["reader"]["state"] == "waiting" and not view["cards"])
            running.command("roll", seat=seat["id"], text=numbers)
            running.command("stakes", text=stakes)
            tv.locator(".task .stakes").wait_for()
            yield beside(camera, asking := shot(tv)), HOLD_MS // 2
            goal = Placed(demo.face(*parse_cards(card)), 640, 490, demo.CARD_WIDTH, film.rng.uniform(-0.12, 0.12))
            yield from filmed(film.carry(card, goal), camera, asking)
            headline(tv).to_contain_text(verdict)
            for at in range(0, REVEAL_MS, REVEAL_FRAME_MS):
                yield beside(camera, shot(tv, at)), REVEAL_FRAME_MS
            yield beside(camera, answer := shot(tv)), HOLD_MS
            yield from filmed(film.sweep(), camera, answer)
            yield from filmed(film.wait(0.1), camera, answer)


if __name__ == "__main__":
    with chromium() as browser:
        pictures, times = zip(*frames(browser), strict=True)
    pictures[0].save(
        HERE / "landing.webp", save_all=True, append_images=pictures[1:], duration=times, quality=80, loop=0
    )
