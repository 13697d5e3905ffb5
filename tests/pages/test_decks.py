"""The page of decks, used as a GM would."""

import math
from random import Random

import cv2
import pytest
from playwright.sync_api import expect

from benchmarks.packs import laid_out
from rules.shipped_packs import TAROT
from tests.vision.test_picture_packs import PICTURES, table
from vision.photos import as_jpeg
from vision.scenes import look_alikes
from vision.scenes.library import Library

pytestmark = pytest.mark.slow


def file(name, picture):
    return {
        "name": name,
        "mimeType": "image/jpeg",
        "buffer": picture if isinstance(picture, bytes) else as_jpeg(picture),
    }


class Hand:
    """Counts its taps. Choosing a file takes two."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, label):
        self.page.get_by_role("button", name=label).first.click()
        self.taps += 1

    def give(self, label, *files):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_text(label, exact=True).click()
        chooser.value.set_files(files)
        self.taps += 1 + len(files)


def test_78_cards_and_their_back_are_taught_from_photos_in_under_30_taps(serve, visit):
    faces = [face for seed in range(3) for face in look_alikes.illustrated(Library(), Random(3 + seed), 27)][:79]
    faces = [cv2.resize(face, (175, 300), interpolation=cv2.INTER_AREA) for face in faces]
    hand = Hand(page := visit(running := serve(), "/decks", "phone"))
    hand.tap("Tarot")
    for start in range(0, 79, 12):
        expect(page.get_by_role("list", name="Next").locator("li").first).to_have_text(TAROT.faces[start].name)
        hand.give("Give photos", file(f"{start}.jpg", laid_out(faces[start : start + 12], Random(start), 110)))
        hand.tap(f"Keep {min(12, 79 - start)} cards")
    expect(page.get_by_text("No two cards look alike")).to_be_visible(timeout=120_000)
    hand.give(
        "Give a photo", file("test.jpg", table((faces[0], 200, 0), (faces[77], 450, math.pi), (faces[78], 700, 0)))
    )
    expect(page.locator(".found li")).to_have_text(["✓ The Fool", "✓ King of Pentacles reversed", "✓ A back"])
    assert hand.taps == 24
    assert running.ok("/api/packs/show?pack=tarot")["pictured"] == 78


def test_mistakes_are_shown_on_their_cards_and_a_deck_is_edited_and_removed(serve, visit):
    hand = Hand(page := visit(running := serve(), "/decks"))
    page.get_by_label("The deck's name").fill("Woods <b>")
    hand.tap("Begin")
    blurred = cv2.GaussianBlur(PICTURES[2], (0, 0), 9)
    hand.give(
        "Give photos", file("a.jpg", laid_out([*PICTURES[:2], blurred, PICTURES[0]], Random(0))), file("b.jpg", b"?")
    )
    expect(page.get_by_role("alert").first).to_contain_text("b.jpg: The file is not a picture")
    tiles = page.locator(".found li")
    expect(tiles.nth(2)).to_contain_text("a.jpg, card 3 is blurred")
    expect(tiles.nth(3)).to_contain_text("Looks like card 1")
    page.get_by_label("Name of card 1").fill("Ash")
    page.keyboard.press("Enter")
    page.keyboard.type("ash")
    expect(tiles.nth(1)).to_contain_text("the same name as a.jpg, card 1")
    page.get_by_label("Name of card 2").fill("Birch")
    tiles.nth(3).get_by_role("button", name="Leave out").click()
    hand.tap("Keep 2 cards")
    cards = page.get_by_role("list", name="Cards").locator("li")
    expect(cards).to_have_text(["Ash", "Birch", "Back"])

    hand.tap("Birch")
    page.get_by_label("Name", exact=True).fill("Elm")
    page.get_by_label("Copies").fill("3")
    hand.tap("Save")
    expect(cards).to_have_text(["Ash", "×3Elm", "Back"])
    hand.tap("Remove")
    expect(page.get_by_text("“Woods <b>” was removed.")).to_be_visible()
    hand.tap("Undo")
    expect(page.get_by_role("button", name="Woods <b>")).to_contain_text("4 cards")
    assert running.ok("/api/packs/show?pack=Woods%20%3Cb%3E")["pictured"] == 2
