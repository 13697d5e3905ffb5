"""Cards that are laid on one another."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.habits import CARD_WIDTH, through_webcam
from benchmarks.piles import play_pile
from tests.helpers import sprites
from tests.vision.filming import SIZE, WIDTH, Table, marbled
from vision.motion.glimpse import glimpse_of
from vision.motion.snapshot import Snapshot, thumbnail
from vision.motion.steadying import slip
from vision.observing.known import Known
from vision.scenes import demo
from vision.scenes.clutter import random_die, random_hand
from vision.scenes.faces import Sprite
from vision.scenes.film import ARM, Film
from vision.scenes.library import Library
from vision.scenes.paint import blank
from vision.scenes.table import Placed, draw_table
from vision.tracking.place import Place, gap

HEAP = {"9d": (470, 395, -0.2), "4c": (492, 402, 0.15), "ks": (480, 408, -0.05)}


def heaped(new_table, heap=HEAP):
    table = new_table(marbled())
    for count in range(len(heap) + 1):
        table.lay(dict(list(heap.items())[:count]))
    return table


def ever_reported(table):
    """The last name of each card, in the order of their arrival."""
    return list({key: card for report in table.reports for key, card in report.items()}.values())


def landing(before, after, rng, exposure=1):
    first, second = through_webcam([draw_table(marbled(), things)[0] for things in (before, after)], rng)
    snapshot, size = Snapshot.take(first, before[-1].patch), before[-1].patch
    return snapshot.landing(cv2.convertScaleAbs(second, alpha=exposure), size)


@pytest.mark.parametrize("seed", range(12))
def test_a_snapshot_shows_just_where_a_card_has_landed(seed):
    rng = Random(seed)
    width, cards = rng.uniform(60, 160), rng.sample(sprites("ah 2c 7d 10s qh kc joker"), 4)
    pile = [Placed(card, rng.gauss(480, 12), rng.gauss(270, 12), width, rng.uniform(-2, 2)) for card in cards]
    assert gap(landing(pile[:-1], pile, rng, exposure=rng.uniform(0.8, 1.2)), pile[-1].patch) < 0.08


def test_a_snapshot_takes_nothing_else_for_a_card():
    rng = Random(0)
    pile = [Placed(card, 480 + 9 * n, 270, WIDTH, 0.2 * n) for n, card in enumerate(sprites("9d ks"))]
    picture, size = random_die(Library(), rng)
    die = Placed(Sprite(picture), 485, 275, size * WIDTH)
    hand = Table(None).film.reaching(480, 300)
    pushed = [replace(card, x=card.x + 25) for card in pile]
    assert [landing(pile, after, rng) for after in (pile, [*pile, die], [*pile, hand], pushed)] == [None] * 4


def bumped(rng):
    """A pile on a table with no marks, its picture once the camera has slipped and turned, and that motion."""
    cards = rng.sample(sprites("ah 2c 7d 10s qh kc joker"), 4)
    pile = [Placed(card, rng.gauss(480, 16), rng.gauss(270, 16), WIDTH, rng.gauss(0, 0.3)) for card in cards]
    motion = cv2.getRotationMatrix2D((480, 270), rng.uniform(-0.5, 0.5), 1)
    motion[:, 2] += rng.uniform(8, 20), rng.uniform(-20, 20)
    old, new = (draw_table(blank(*SIZE, (60, 110, 50)), things)[0] for things in (pile[:-1], pile))
    moved = (cv2.warpAffine(each, motion, SIZE, borderMode=cv2.BORDER_REPLICATE) for each in (old, new))
    return pile, list(through_webcam([old, *moved], rng)), motion


@pytest.mark.parametrize("seed", range(4))
def test_on_a_plain_table_a_bump_is_found_by_the_cards_and_is_no_landing(seed):
    pile, (first, same, covered), motion = bumped(Random(seed))
    snapshot, size = Snapshot.take(first, pile[-2].patch), pile[-2].patch
    assert snapshot.landing(same, size, shaky=True) is None
    assert gap(snapshot.landing(covered, size, shaky=True), pile[-1].patch.transformed(motion)) < 0.1
    shift = 3 * slip(glimpse_of(first), glimpse_of(same), 11)[:2, 2]
    assert shift == pytest.approx(motion @ (480, 270, 1) - (480, 270), abs=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 5])
def test_each_card_turned_onto_an_untidy_pile_is_one_draw(seed):
    verdicts = play_pile(demo.felt(SIZE), sprites("9d ks 4c joker 7h qc 2s"), Random(seed))
    assert verdicts == ["right with no tap"] * 7


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "sway"), [(0, 0), (1, 8), (5, 0)])
def test_so_is_each_that_a_hand_lays(seed, sway):
    rng, surface = Random(seed), marbled()
    film = Film(surface, CARD_WIDTH, random_hand(Library(), rng, ARM), rng)
    film.sway = sway
    assert play_pile(surface, sprites("9d ks 4c 7h qc 2s"), rng, film=film) == ["right with no tap"] * 6


@pytest.mark.parametrize("card", ["7c", "jc", "jh", "joker"])
def test_the_index_of_an_old_card_is_not_taken_for_the_top_card(new_table, card):
    heap = {"qh": (474, 388, 0), "9c": (466, 398, 0), card: (482, 404, 0)}
    assert ever_reported(heaped(new_table, heap)) == ["QH", "9C", card.upper()]


def test_one_ace_on_another_is_noticed(new_table):
    table = heaped(new_table, HEAP | {"as": (482, 400, 0), "ad": (483, 400, 0)})
    assert ever_reported(table)[-2:] == ["AS", "AD"]


def test_a_joker_on_the_other_joker_is_asked_about(new_table):
    table = heaped(new_table, HEAP | {"joker.1": (476, 400, 0), "joker.2": (486, 406, 0.05)})
    table.show(then=2)
    assert ever_reported(table)[-2:] == ["JOKER", "JOKER?"]


@pytest.mark.parametrize("between", [(484, 402, 0.1), (450, 362, -0.5)])
def test_a_joker_on_a_covered_joker_is_a_new_card(new_table, between):
    table = heaped(new_table, {"joker.1": (476, 400, 0), "4c": between, "joker.2": (488, 386, 0)})
    assert ever_reported(table) == ["JOKER", "4C", "JOKER"]


def test_two_cards_that_are_fanned_onto_a_pile_together_are_both_noticed(new_table):
    table = heaped(new_table)
    table.lay(HEAP | {"7h": (466, 398, -0.2), "2s": (500, 402, 0.15)})
    assert sorted(ever_reported(table)[3:]) == ["2S", "7H?"]


def test_a_card_that_is_slid_under_the_top_one_is_asked_about(new_table):
    table = heaped(new_table)
    table.lay({key: HEAP[key] for key in ("9d", "4c")} | {"7h": (452, 404, -0.2), "ks": HEAP["ks"]}, then=2)
    assert ever_reported(table) == ["9D", "4C", "KS", "7H?"]


@pytest.mark.parametrize("down", [-0.06, -0.1, 0.14])
def test_a_card_that_is_nudged_beside_a_later_one_has_not_landed_on_itself(new_table, down):
    table = heaped(new_table, {"9c": (430, 400), "5d": (535, 400)})
    table.show(table.film.nudge("9c", 0, down, 0), then=2)
    assert ever_reported(table) == ["9C", "5D"]


MISHAPS = {
    "a nudge": lambda film: film.nudge("ks", 0.15, 0.1, 0.1),
    "a resting hand": lambda film: film.rest_hand("ks", 2),
    "a bumped camera": lambda film: film.bump(12, -15),
    "a dimmed lamp": lambda film: (cv2.convertScaleAbs(shot, alpha=0.75) for shot in film.wait(2)),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_mishap_adds_no_card_to_a_pile_and_the_next_is_still_read(new_table, mishap):
    table = heaped(new_table)
    table.show(MISHAPS[mishap](table.film), then=2)
    table.show(table.film.carry("7h", Placed(sprites("7h")[0], 486, 400, WIDTH, 0.1)))
    assert ever_reported(table) == ["9D", "4C", "KS", "7H"]


def test_lifting_the_top_card_brings_back_the_one_beneath(new_table):
    table = heaped(new_table)
    shown = table.show(table.film.sweep(["ks"]), then=2)
    assert ("4C" in shown.values(), "KS" in shown.values(), ever_reported(table)) == (True, False, ["9D", "4C", "KS"])


def test_a_top_card_that_is_lifted_and_put_back_is_no_new_draw(new_table):
    table = heaped(new_table)
    king = table.film.cards["ks"]
    table.show(table.film.sweep(["ks"]), table.film.wait(0.5), table.film.carry("ks", replace(king, x=king.x - 9)))
    assert ("KS" in table.show().values(), ever_reported(table)) == (True, ["9D", "4C", "KS"])


def test_a_second_card_of_one_name_in_a_pile_is_asked_about(new_table):
    table = heaped(new_table, HEAP | {"4c.2": (466, 410, -0.2)})
    assert ever_reported(table) == ["9D", "4C", "KS", "4C?"]


def test_a_pile_that_is_taken_away_leaves_nothing_and_its_cards_can_be_drawn_again(new_table):
    table = heaped(new_table)
    assert table.show(table.film.sweep(), then=7) == {}
    table.lay({"4c": HEAP["4c"]})
    assert ever_reported(table) == ["9D", "4C", "KS", "4C"]


@pytest.mark.parametrize(("middle", "is_another"), [("qh", True), ("3c", False)])
def test_a_changed_card_with_its_old_corners_is_another_unless_its_pips_agree_with_them(recogniser, middle, is_another):
    def picture(card):
        return draw_table(marbled(), [Placed(sprites(card)[0], 480, 400, WIDTH)])[0]

    now, inner = picture("3c"), np.s_[345:455, 455:505]
    (earlier,) = recogniser.read(now).cards
    now[inner] = picture(middle)[inner]
    (card,) = recogniser.read(now).cards
    half_under_a_hand = cv2.rectangle(picture("3c"), (440, 390), (520, 470), (40, 60, 90), -1)
    known = Known(Place(1, earlier, 0, 0, 0), earlier, middle=thumbnail(half_under_a_hand, earlier.patch.scaled(0.7)))
    assert (card.card, known.is_hidden_by(card, now)) == ("3C", is_another)
