import math
from dataclasses import replace
from random import Random

import pytest

from tests.helpers import table_picture
from vision.finder import Find
from vision.geometry import Patch
from vision.labels import KINDS, Kind
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.camera import Camera
from vision.scenes.clutter import random_lookalike
from vision.scenes.library import Library
from vision.scenes.table import Placed, draw_table
from vision.teaching import Example


def photographed(*things):
    return Camera().shoot(draw_table(demo.felt(), things)[0], Random(0))


def inspected(recogniser, picture, patch):
    clues = recogniser.reader.read(picture, [Find(Kind.BACK, 0.9, patch, patch.centre, 1.0)])
    return KINDS[recogniser.inspector.inspect(picture, clues)[0].kinds.argmax()]


def test_only_the_whole_of_one_back_is_a_back(recogniser):
    left, right = (Placed(demo.back(), x, 360, 100) for x in (550, 655))
    picture, back = photographed(left, right), left.patch
    half = Patch(back.x, back.y - back.height / 4, back.height / 2, back.width, 0)
    both = Patch(602, 360, back.height, 205, math.pi)
    kinds = [inspected(recogniser, picture, patch) for patch in (back, half, both, replace(back, x=602))]
    assert kinds == ["back", "nothing", "nothing", "nothing"]


def test_books_phones_and_notes_of_a_cards_size_are_seldom_counted(recogniser):
    things = [Placed(random_lookalike(Library(), Random(seed)), 640, 360, 100, seed) for seed in range(30)]
    assert sum(bool(recogniser.read(photographed(thing)).cards) for thing in things) <= 3


def test_a_card_with_a_clear_index_costs_no_inspection(recogniser):
    clues = recogniser.clues(table_picture(player="9d ks"))
    assert [clue.kinds for clue in clues if clue.find.kind == Kind.FACE and clue.find.score > 0.5] == [None, None]


@pytest.mark.parametrize("laid, lesson, left", [("back", "none", []), ("joker", "back", [True])])
def test_a_lesson_outweighs_the_inspector(laid, lesson, left):
    recogniser = Recogniser()
    (card,) = recogniser.read(table_picture(player=laid)).cards
    recogniser.taught = recogniser.taught.with_examples([Example(crop, lesson) for crop in card.crops])
    assert [card.face_down for card in recogniser.read(table_picture(player=laid)).cards] == left
