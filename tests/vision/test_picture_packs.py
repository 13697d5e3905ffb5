"""Naming cards by their pictures, on drawn tables, with the shipped models."""

import math
from dataclasses import astuple
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.packs import (
    drawn_draws,
    drawn_piles,
    faces_in,
    held_hands,
    laid_out,
    sprite,
    table_figures,
    taught_from_scans,
)
from rules.cards import parse_card
from rules.packs import label
from server.packs.memory import examples_of
from vision.geometry import Pyramid, RotatedRect
from vision.identify.judging import UNTAUGHT, strangers_among
from vision.identify.known import Example, waite_smith
from vision.identify.laid_out import cards_in
from vision.identify.looks import look_of
from vision.identify.naming import SURE, Namer
from vision.identify.peeling import Peeling
from vision.identify.poses import pose_of
from vision.identify.reader import PackRecogniser
from vision.photos import as_jpeg
from vision.reading import Outline
from vision.scenes import demo, look_alikes
from vision.scenes.camera import Camera
from vision.scenes.library import Library
from vision.scenes.table import Placed, draw_table

PICTURES = look_alikes.illustrated(Library(), Random(3), 17)
FACES = {f"Face {at}": face for at, face in enumerate(PICTURES[:12])} | {"back": PICTURES[12]}
NUMBERS = {f"No {at}": face for at, face in enumerate(look_alikes.numbers(Library(), Random(1)))}


@pytest.fixture(scope="module")
def known():
    return taught_from_scans(FACES).known()


@pytest.fixture(scope="module")
def reader(known):
    return PackRecogniser([known])


def table(*cards):
    """Each is a face or a sprite, how far across it lies, and its turn."""
    placed = [Placed(sprite(face) if hasattr(face, "shape") else face, x, 240, 120, turn) for face, x, turn in cards]
    return Camera().shoot(draw_table(demo.felt((900, 480)), placed)[0], Random(0))


def read(reader, *cards):
    seen = reader.read(table(*cards)).cards
    return ["back" if each.face_down else label(each.card) if each.sure else "?" for each in seen]


def test_faces_reversals_and_the_back_are_named_and_a_stranger_is_a_question(reader):
    cards = (PICTURES[0], 150, 0.1), (PICTURES[5], 350, math.pi), (PICTURES[12], 550, 0), (PICTURES[15], 750, 0)
    assert read(reader, *cards) == ["Face 0", "Face 5 reversed", "back", "?"]


def test_cards_that_overlap_are_peeled_from_the_top(reader):
    cards = (PICTURES[1], 300, -0.2), (PICTURES[2], 380, 0), (PICTURES[3], 460, 0.2)
    assert read(reader, *cards) == ["Face 1", "Face 2", "Face 3"]


@pytest.mark.parametrize("seed", [1, 3])
def test_a_stranger_behind_a_held_card_is_asked_about_though_it_has_no_outline(reader, seed):
    turn = (rng := Random(seed)).uniform(-0.5, 0.5)
    front = PICTURES[seed], 450, turn
    behind = PICTURES[15], 450 + rng.choice([-1, 1]) * rng.uniform(30, 45), turn + rng.uniform(-0.3, 0.3)
    for cards, sure in (((behind, front), [False, True]), ((front,), [True])):
        seen = reader.read_held(table(*cards), lambda patch: math.dist(patch.centre, (450, 240)) < 15).cards
        assert sorted(card.sure for card in seen) == sure


def test_a_part_of_an_untaught_card_is_doubted_though_it_matches_a_face(known):
    double = np.rot90(np.hstack([PICTURES[0], PICTURES[15]]))
    whole = RotatedRect(450, 240, 120, 120 * len(double) / double.shape[1], math.pi / 2)
    half = RotatedRect(450, 240 + whole.height / 4, whole.height / 2, 120, 0)
    untaught = []
    for patches in ([half], [whole, half]):
        peeling = Peeling(table((double.copy(), 450, 0)), Namer([known]))
        for patch in patches:
            peeling.consider(
                pose_of(patch.corners()), Outline(patch, patch.corners(), 0.9 if patch is whole else 0.6, 0)
            )
        untaught.append(min(place.verdict.untaught for place in (*peeling.named, *peeling.open)))
    assert untaught[0] < 1 - SURE
    assert untaught[1] > 10 * untaught[0]


def test_hatching_leaves_no_moire_in_a_look():
    hatched = np.full((400, 267, 3), 230, np.uint8)
    hatched[:, np.arange(267) % 6 < 2] = 60
    assert look_of(hatched).pixels[8:-8, 8:-8].std() < 8


def test_a_tables_other_cards_say_how_likely_a_stranger_is():
    assert strangers_among([0.99]) == strangers_among([0.01]) == [pytest.approx(UNTAUGHT, abs=0.01)]
    assert strangers_among([0.5, *[0.01] * 11])[0] < 0.06
    assert strangers_among([0.5, *[0.01, 0.99] * 5])[0] > 0.4


def test_a_card_that_fills_the_picture_is_named_and_an_empty_table_has_none(reader):
    assert [card.card for card in reader.read(PICTURES[4]).cards] == ["own:Face 4"]
    assert read(reader) == []


def test_a_mirrored_picture_is_noticed(reader):
    reading = reader.read(cv2.flip(table((PICTURES[0], 200, 0)), 1))
    assert [(card.card, round(card.patch.x, -1)) for card in reading.cards] == [("own:Face 0", 700)]
    assert reading.mirrored


def test_a_card_that_is_wider_than_tall_is_reversed_by_its_own_top():
    wide = {name: cv2.rotate(face, cv2.ROTATE_90_COUNTERCLOCKWISE) for name, face in FACES.items()}
    cards = (PICTURES[0], 250, -math.pi / 2), (PICTURES[1], 650, math.pi / 2)
    assert read(PackRecogniser([taught_from_scans(wide).known()]), *cards) == ["Face 0", "Face 1 reversed"]


def test_two_taught_packs_and_the_french_share_a_table(known):
    numbers = taught_from_scans(dict(list(NUMBERS.items())[:26]), "numbers").known()
    reader = PackRecogniser([known, numbers], french=True)
    picture = table((PICTURES[7], 200, 0), (demo.face(parse_card("9d")), 450, 0), (NUMBERS["No 4"], 700, 0))
    seen = [(card.card, card.sure) for card in reader.read(picture).cards]
    assert seen == [("own:Face 7", True), ("9D", True), ("numbers:No 4", True)]


@pytest.mark.slow
def test_an_untaught_look_alike_is_not_taken_for_its_sibling():
    taught = dict(list(NUMBERS.items())[::2])
    figures = table_figures(PackRecogniser([taught_from_scans(taught).known()]), NUMBERS, taught, 4, Library())
    assert figures["sure_but_wrong"] == 0
    assert figures["named"] >= 0.85 * figures["cards"] > 0


def test_the_cards_of_a_teaching_photo_come_in_reading_order(recogniser, reader):
    photo = laid_out(PICTURES[:8], Random(0))
    cards = cards_in(photo, recogniser.outlines(photo))
    assert [reader.read(card).cards[0].card for card in cards] == [f"own:Face {at}" for at in range(8)]


@pytest.mark.slow
def test_the_tracker_follows_picture_cards(reader):
    faces = {name: face for name, face in FACES.items() if name != "back"}
    assert drawn_draws(reader, faces, 6) == {"draws": 6, "right_with_no_tap": 6, "recorded_wrongly": 0}


def test_tarot_is_known_by_its_lines_alone_and_takes_no_other_picture_for_its_own():
    tarot = waite_smith()
    assert sorted(each.name for each in tarot.examples) == sorted(face.name for face in tarot.pack.faces)
    assert all(each.look.pixels is None for each in tarot.examples)
    assert not any(card.card for card in PackRecogniser([tarot]).read(table((PICTURES[0], 300, 0))).cards)


def test_waite_smith_is_read_with_no_teaching(shared):
    faces = faces_in(shared / "data/pack-art/tarot-waite-smith")
    cards = (faces["The Fool"], 250, 0), (faces["Three of Swords"], 600, math.pi)
    assert read(PackRecogniser([waite_smith()]), *cards) == ["The Fool", "Three of Swords reversed"]


def test_a_striped_cloth_is_not_taken_for_a_tarot_card():
    namer, pose = Namer([waite_smith()]), pose_of(np.array([[100, 60], [220, 60], [220, 266], [100, 266]]))
    for pitch in (6, 8, 11):
        cloth = np.full((330, 320, 3), 90, np.uint8)
        cloth[np.arange(330) % pitch < pitch / 2] = 140
        assert namer.name(Pyramid(Camera().shoot(cloth, Random(0))), pose).chance < 0.1


@pytest.mark.parametrize("showing", [0.18, 0.25, 0.4])
def test_a_clear_outline_under_a_named_card_is_asked_about_however_little_shows(known, showing):
    cards = (PICTURES[15], 400 - 120 * showing, 0), (PICTURES[0], 400, 0)
    peeling = Peeling(table(*cards), Namer([known]))
    for face, x, _ in reversed(cards):
        patch = RotatedRect(x, 240, 120, 120 * len(face) / face.shape[1], math.pi / 2)
        peeling.consider(pose_of(patch.corners()), Outline(patch, patch.corners(), 0.8, 0))
    peeling.finish()
    assert [place.verdict.chance >= SURE for place in (*peeling.named, *peeling.open)] == [True, False]


@pytest.mark.slow
def test_picture_cards_are_followed_on_a_pile_and_held_up(reader):
    faces = {name: face for name, face in FACES.items() if name != "back"}
    assert (drawn_piles(reader, faces, 2), held_hands(reader, faces, 1, most=1)) == ({"right": 2}, {"right": 1})


def test_cached_examples_are_the_same_as_fresh_ones(tmp_path, monkeypatch):
    pictures = [("Ash", as_jpeg(PICTURES[0]))]
    (fresh,) = examples_of(pictures, cache := tmp_path / "cache.sqlite")
    monkeypatch.delattr(Example, "of")
    (cached,) = examples_of(pictures, cache)
    np.testing.assert_equal(astuple(cached), astuple(fresh))
