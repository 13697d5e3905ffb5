"""Fans that are held up, from drawn frames through the shipped models to each game's results."""

from random import Random

import pytest

from benchmarks.fans import Laptop, shown_fan
from benchmarks.habits import SIZE, through_webcam
from rules.cards import STANDARD_DECK, codes
from tests.helpers import sprites
from vision.scenes import demo
from vision.scenes.faces import Design, designed_face
from vision.scenes.library import Library
from vision.scenes.paint import blank


def fan(text, seed=0):
    rng = Random(f"{text} {seed}")
    return [*through_webcam(shown_fan(demo.felt(SIZE), sprites(text), rng), rng)]


@pytest.fixture
def sit(begin, folder):
    def sit(game):
        playing = begin(game, "Mira")
        return playing, Laptop(playing, folder.path)

    return sit


@pytest.mark.parametrize(
    "game, shown, key, expected",
    [
        ("draconis", ["ks 7h 2d", "9d 8c"], "margin", [2]),
        ("solo", ["5h", "9c"], "cards", [["5H"], ["9C"]]),
        ("d20", ["qd", "4s"], "cards", [["QD"], ["4S"]]),
        ("plain-count", ["ks 7h 2d"], "total", [19]),
    ],
)
def test_each_kind_of_game_is_played_with_no_tap(sit, game, shown, key, expected):
    playing, laptop = sit(game)
    for text in shown:
        laptop.watch(fan(text))
    assert [each.outcome[key] for each in playing.results] == expected


def test_a_hand_that_drops_out_of_sight_for_a_moment_or_loses_a_card_to_a_finger_stays_one_hand(sit):
    (playing, laptop), whole, part = sit("draconis"), fan("ks 7h 2d"), fan("ks 7h")
    laptop.watch([*whole[:10], whole[-1], *whole[10:14], *part[10:]])
    assert sorted((card.side, card.card) for card in playing.spread.in_play) == [
        ("player", name) for name in ("2D", "7H", "KS")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_deck_with_four_indices_shows_no_more_cards_at_the_foot_of_a_fan(sit, seed):
    (playing, laptop), rng = sit("draconis"), Random(seed)
    hand = rng.sample(STANDARD_DECK, 5)
    faces = [designed_face(Design(four_corners=True), card, 190, Library(), rng) for card in hand]
    laptop.watch(through_webcam(shown_fan(demo.felt(SIZE), faces, rng), rng))
    assert sorted(card.card for card in playing.spread.in_play) == sorted(codes(hand))


def test_the_next_hand_may_follow_with_no_gap(sit):
    playing, laptop = sit("draconis")
    laptop.watch([*fan("ks 7h")[:15], *fan("9d 8c")[6:]])
    hands = [sorted(each.outcome[side]) for each in playing.results for side in ("player", "gm")]
    assert hands == [["7H", "KS"], ["8C", "9D"]]


def test_a_glimpse_of_a_card_backs_and_a_covered_lens_count_for_nothing(sit):
    (playing, laptop), passing = sit("solo"), fan("5h")
    laptop.watch([passing[10], *passing[-8:], *fan("back back"), *[blank(*SIZE, (0, 0, 0))[..., :3]] * 5])
    assert (playing.results, list(playing.spread.in_play)) == ([], [])
