"""Takes the pictures for "Your own deck", teaching a made-up pack: `python -m docs.pictures.own_deck`."""

import math
import shutil
import tempfile
from pathlib import Path
from random import Random

from playwright.sync_api import expect, sync_playwright

from benchmarks.packs import laid_out
from benchmarks.running import Running
from docs.pictures.take import LAPTOP, save, screen, visit
from tests.pages.test_decks import Hand, file
from tests.vision.test_picture_packs import PICTURES, table

TREES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Back"]

with tempfile.TemporaryDirectory() as data, Running(Path(data), "--camera", "none") as running, sync_playwright() as p:
    browser = p.chromium.launch(executable_path=shutil.which("chromium"))
    hand = Hand(page := visit(browser, running.link("/decks"), LAPTOP))
    page.get_by_label("The deck's name").fill("The old woods")
    hand.tap("Begin")
    hand.give("Give photos", file("first.jpg", laid_out(PICTURES[:12], Random(0))))
    for number, name in enumerate(TREES, 1):
        page.get_by_label(f"Name of card {number}", exact=True).fill(name)
    expect(page.get_by_role("button", name="Keep 12 cards")).to_be_enabled()
    save("own-deck", screen(page))
    hand.tap("Keep 12 cards")
    hand.tap("Test")
    cards = (PICTURES[3], 200, 0), (PICTURES[8], 450, math.pi), (PICTURES[11], 700, 0)
    expect(page.get_by_text("No two cards look alike")).to_be_visible(timeout=60_000)
    hand.give("Give a photo", file("test.jpg", table(*cards)))
    expect(page.get_by_text("Sure of 3 of 3")).to_be_visible(timeout=60_000)
    save("own-deck-test", screen(page))
