"""Which card is which, from frame to frame."""

from itertools import count
from random import Random

import cv2
import numpy as np
import pytest

from tests.helpers import sprites
from tests.vision.filming import SIZE, WIDTH, Table, marbled, name
from vision.geometry import RotatedRect
from vision.motion.glimpse import glimpse_of
from vision.motion.surface import Surface
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.backs import lattice_back
from vision.scenes.clutter import card_box
from vision.scenes.faces import Sprite
from vision.scenes.library import Library
from vision.scenes.paint import blank, with_corners
from vision.scenes.table import Placed, draw_table
from vision.watcher import Frame, Watcher, new_tables
from vision.zones import stacked_zones

BEFORE_THE_CUT = {"4d": (300, 130), "qd": (420, 130), "7h": (300, 400), "5s": (420, 400)}


@pytest.mark.parametrize(
    "second",
    [
        {"7h": (700, 140), "qd": (640, 410), "2s": (760, 410)},
        {"7h": (360, 150), "qd": (345, 390), "2s": (470, 410)},
        {"back": (700, 140), "9c": (640, 410)},
    ],
    ids=["elsewhere", "across the old places", "with a back"],
)
def test_after_a_cut_no_report_holds_cards_of_both_tables(new_table, second):
    table = new_table(marbled())
    before, after = table.lay(BEFORE_THE_CUT), table.lay(second, then=2)
    assert sorted(name.lower() for name in after.values()) == sorted(second)
    assert before.keys().isdisjoint(after)
    assert [report for report in table.reports if report not in (before, {}, after)] == []


@pytest.mark.parametrize("card", ["qh", "back"])
@pytest.mark.parametrize("across", [0.3, 1, 2.5])
def test_a_pushed_card_is_one_card_all_the_way(new_table, card, across):
    table = new_table()
    before = table.lay({card: (300, 400), "4c": (700, 130)})
    table.show(table.film.nudge(card, across, -0.2, 0.3), then=2)
    assert all(report == before for report in table.reports)


@pytest.mark.parametrize("card", ["qh", "back"])
def test_a_card_under_a_resting_hand_has_not_gone(new_table, card):
    table = new_table()
    before = table.lay({card: (480, 400)})
    table.show(table.film.rest_hand(card, 5))
    assert table.reports == [before] * len(table.reports)
    assert table.show(table.film.sweep(), then=1.5) == {}


@pytest.mark.parametrize("start", [0, 41.3, 3_000_000.7])
def test_a_moving_thing_is_never_still_however_long_the_camera_has_run(start):
    felt, place = demo.felt(SIZE), RotatedRect(480, 270, 200, 280, 0)
    surface = Surface(glimpse := glimpse_of(felt), glimpse.shape[1] / SIZE[0], start)
    for step in range(1, 7):
        picture = draw_table(felt, [Placed(sprites("qh")[0], 350 + 40 * step, 270, WIDTH)])[0]
        surface.update(glimpse_of(picture), start + step / 10)
        assert surface.is_moving(place)


def test_a_card_that_seemed_to_have_gone_is_found_again(new_table):
    table = new_table()
    before = table.lay({"8s": (480, 400)})
    bare = table.film.surface
    # A sleeve of the table's own colour lies over it, while something keeps moving beside it.
    passing = [cv2.circle(bare.copy(), (370, 280 + 45 * step), 50, (250,) * 3, -1) for step in range(6)]
    table.show(passing, then=2)
    assert table.reports == [before] * len(table.reports)


def test_a_turned_card_takes_the_place_of_its_back_in_one_step(new_table):
    table = new_table()
    table.lay({"back.1": (400, 130), "back.2": (520, 130)})
    table.show(table.film.flip({"back.1": sprites("9d")[0]}))
    assert [sorted(report.values()) for report in table.reports] == [["back", "back"], ["9D", "back"]]


@pytest.mark.parametrize("new", ["jh", "jc"])
def test_another_card_in_the_very_same_place_is_new(new_table, new):
    table = new_table()
    before, after = table.lay({"js": (480, 400)}), table.lay({new: (480, 400)})
    assert (list(after.values()), after.keys() == before.keys()) == ([new.upper()], False)


def test_a_card_that_is_dealt_again_among_new_ones_is_new(new_table):
    table, pile = new_table(), {"js": (90, 130)}
    before = table.lay(pile | {"5d": (360, 400), "10c": (480, 400), "9d": (600, 400)})
    table.show(table.film.sweep(["5d", "10c", "9d"]), then=0)
    after = table.lay(pile | {"3s": (360, 400), "10c": (486, 412), "2d": (600, 400)})
    assert (sorted(after.values()), [after[key] for key in after.keys() & before.keys()]) == (
        ["10C", "2D", "3S", "JS"],
        ["JS"],
    )


def test_backs_are_counted_as_they_land_on_one_another(new_table):
    table, back, heap = new_table(), lattice_back(Random(3)), {}
    table.lay({})
    for laid, place in enumerate([(400, 140, 0), (440, 146, 0.3), (480, 136, -0.1), (520, 144, 0.25)], 1):
        heap[f"back.{laid}"] = place
        assert list(table.lay(heap, back=back).values()) == ["back"] * laid


def test_a_plain_card_that_lands_is_a_back_and_leaves_none_behind(new_table):
    table, plain = new_table(), Sprite(with_corners(blank(90, 126, (80, 105, 45))), "back")
    table.lay({"ks": (480, 400)})
    assert sorted(table.lay({"ks": (480, 400), "back": (480, 140)}, back=plain).values()) == ["KS", "back"]
    assert list(table.lay({"ks": (480, 400)}, then=2).values()) == ["KS"]


@pytest.mark.parametrize("seed", range(3))
def test_boxes_printed_on_the_mat_are_no_backs(new_table, seed):
    boxes = [Placed(card_box(Library(), Random(seed)), x, 400, 1.1 * WIDTH) for x in (360, 480, 600)]
    table = new_table(draw_table(demo.felt(SIZE), boxes, shadow=0)[0])
    table.lay({"ks": (480, 400)})
    table.show(table.film.sweep(), then=2)
    assert [list(report.values()) for report in table.reports] == [["KS"], []]


def test_sway_and_a_bump_move_neither_cards_nor_zones(recogniser):
    table = Table(recogniser, marbled())
    before = table.lay({"9d": (400, 255), "back": (600, 130)})
    table.film.sway = 8
    table.show(table.film.wait(2), table.film.bump(10, 40))
    table.show(table.film.deal({"ks": (sprites("ks")[0], 0.25, 0.46)}))
    assert all(before.items() <= report.items() for report in table.reports)
    assert sorted((card.zone, name(card.seen)) for card in table.last.cards) == [
        ("gm", "9D"),
        ("gm", "KS"),
        ("gm", "back"),
    ]


def test_cards_keep_their_ids_when_the_phone_is_turned(new_table):
    table = new_table()
    before = table.lay({"9d": (400, 130), "ks": (480, 400)})
    assert table.show((cv2.rotate(shot, cv2.ROTATE_90_CLOCKWISE) for shot in table.film.wait(1)), then=0) == before


def test_someone_who_leans_over_the_camera_changes_nothing(new_table):
    table = new_table(marbled())
    before = table.lay({"back": (400, 130), "ks": (480, 400)})
    table.show([blank(*SIZE, (90, 60, 140))] * 20)
    assert table.reports == [before] * len(table.reports)


def test_a_card_that_lands_between_two_corners_that_still_show_is_read(new_table):
    table = new_table()
    table.lay({"2h": (480, 400, -0.5)})
    assert "10H" in table.lay({"2h": (480, 400, -0.5), "10h": (480, 400, 0.3)}).values()


def test_a_card_that_was_swept_away_with_others_is_not_its_twin_from_another_deck(new_table):
    table = new_table()
    before = table.lay({"2h": (400, 400), "9d": (510, 400)})
    table.lay({}, then=1.2)
    assert table.lay({"2h": (440, 130)}).keys().isdisjoint(before)


def test_a_row_that_is_pushed_while_one_card_is_taken_keeps_its_ids(new_table):
    table = new_table()
    before = table.lay({"7s": (370, 330), "10c": (480, 330), "qc": (590, 330)}, then=2)
    after = table.lay({"7s": (370, 440), "10c": (480, 440)}, then=2)
    assert after == {key: card for key, card in before.items() if card != "QC"}


def test_a_twin_is_new_also_when_it_is_dealt_at_once_and_alone(new_table):
    table = new_table()
    before = table.lay({"4c": (370, 400), "ks": (480, 400), "8s": (590, 400)})
    table.show(table.film.sweep(), then=0.4)
    assert table.lay({"ks": (430, 405)}).keys().isdisjoint(before)


def test_a_twin_in_the_very_same_place_is_new_if_the_old_card_was_seen_to_leave(new_table):
    table = new_table()
    before = table.lay({"kd": (400, 330), "8s": (510, 330)})
    # A sleeve hides both places while the king slides out from under it.
    sleeve = cv2.rectangle(table.film.surface.copy(), (300, 0), (620, 400), (90, 60, 140), -1)
    leaving = [[Placed(sprites("kd")[0], 400, y, WIDTH)] for y in (440, 455, 470)]
    table.show([draw_table(sleeve, cards)[0] for cards in leaving], [sleeve] * 3, then=0)
    after = table.lay({"kd": (404, 335), "3c": (510, 330)})
    assert (sorted(after.values()), after.keys().isdisjoint(before)) == (["3C", "KD"], True)


def test_a_face_that_is_pushed_just_after_its_row_was_turned_keeps_its_id(new_table):
    table = new_table()
    table.lay({"back.1": (400, 130), "back.2": (520, 130)})
    table.show(table.film.flip({"back.1": sprites("9d")[0]}))
    before = table.show(table.film.flip({"back.2": sprites("4c")[0]}), then=0.2)
    assert table.show(table.film.nudge("back.1", -1.2, 0, 0)) == before


@pytest.mark.parametrize("down", [-0.3, 0.3])
def test_a_back_that_is_nudged_under_a_swaying_camera_is_still_one(new_table, down):
    table = new_table(marbled())
    table.film.sway = 8
    table.lay({})
    before = table.lay({"back.1": (400, 140), "back.2": (520, 140)})
    assert table.show(table.film.nudge("back.1", -0.2, down, 0.2), then=2) == before


def test_a_card_is_noticed_at_once_after_a_long_pause(new_table):
    table = new_table()
    table.lay({"9d": (480, 400)}, then=6)
    assert "8D" in table.lay({"9d": (480, 400), "8d": (483, 402)}, then=0.6).values()


@pytest.mark.parametrize("seed", range(3))
def test_the_gap_between_two_backs_is_no_third(new_table, seed):
    table, back = new_table(marbled()), lattice_back(Random(seed))
    table.lay({})
    row = {f"back.{number}": (300 + 122 * number, 140, 0.03 * number) for number in range(4)}
    assert list(table.lay(row, then=2, back=back).values()) == ["back"] * 4


def test_what_passed_for_a_back_goes_once_a_face_shows_that_it_is_too_large(new_table):
    table = new_table(draw_table(demo.felt(SIZE), [Placed(demo.back(), 760, 170, 2 * WIDTH)])[0])
    assert list(table.lay({}).values()) == ["back"]
    assert list(table.lay({"ks": (480, 400)}).values()) == ["KS"]


def test_the_whole_table_is_reported_again_when_asked_for(recogniser):
    table = Table(recogniser)
    before = table.lay({"9d": (400, 130), "back": (520, 130)})
    first = table.last
    table.watcher.read_again()
    assert (table.show(), table.last.time > first.time) == (before, True)


def test_a_report_follows_a_pushed_card_and_its_zone_changes_only_beyond_the_line(recogniser):
    table, zones = Table(recogniser), []
    table.lay({"qh": (300, 400)})
    for down in (-1.6, -1.2):
        table.show(table.film.nudge("qh", 0, down, 0))
        zones.append(table.last.cards[0].zone)
    assert (zones, table.last.cards[0].seen.patch.y) == (["player", "gm"], pytest.approx(400 - 2.8 * WIDTH, abs=10))


def test_a_back_that_hangs_out_of_the_picture_is_not_counted(new_table):
    table = new_table()
    table.lay({})
    assert list(table.lay({"ks": (480, 400), "back.1": (950, 130)}, then=2).values()) == ["KS"]


@pytest.mark.slow
@pytest.mark.parametrize("colour", [(40, 40, 40), (140, 160, 130)])
def test_a_card_that_lay_on_a_patch_of_the_cloth_from_the_start_has_gone_once_it_is_swept(recogniser, colour):
    cloth = demo.felt(SIZE).copy()
    cloth[180:360, 410:550] = cloth[:, :200] = colour
    table = Table(recogniser, cloth)
    assert "9D" in table.lay({"9d": (480, 270)}).values()
    assert "9D" not in table.show(table.film.sweep(), then=2).values()


@pytest.mark.slow
def test_a_card_that_appears_at_once_on_a_white_table_is_read_and_swept(recogniser):
    table = Table(recogniser, np.full_like(demo.felt(SIZE), 241))
    table.lay({})
    assert list(table.lay({"6h": (480, 400)}).values()) == ["6H"]
    assert table.show(table.film.sweep(), then=2) == {}


@pytest.mark.slow
@pytest.mark.parametrize("card", ["6H", "AD", "AC"])
def test_a_card_on_a_white_table_is_seen_to_come_and_to_go(recogniser, card):
    (face,) = sprites(card)
    table = Table(recogniser, np.full_like(demo.felt(SIZE), np.median(face.picture[..., :3], axis=(0, 1)) * 0.95))
    table.lay({})
    assert list(table.show(table.film.carry(card, Placed(face, 480, 400, WIDTH)), then=2).values()) == [card]
    assert table.show(table.film.sweep(), then=2) == {}


def test_glare_is_one_question_once_something_has_reached_it(recogniser):
    def shown(*moves):
        shots = (
            cv2.circle(shot.copy(), (700, 150), 90, (255,) * 3, -1)
            for move in (*moves, film.wait(1.5))
            for shot in move
        )
        sightings = [each for shot in shots if (each := watcher.see(Frame(shot, next(clock) / 10)))]
        return {card.id: name(card.seen) for card in sightings[-1].cards}

    film, watcher, clock = Table(recogniser).film, Watcher(recogniser, stacked_zones()), count()
    assert shown() == {}
    assert list(shown(film.deal({"9d": (sprites("9d")[0], 0.3, 0.75)})).values()) == ["9D"]
    asked = shown(film.carry("4c", Placed(sprites("4c")[0], 700, 150, WIDTH)))
    assert sorted(asked.values()) == ["9D", "None?"]
    assert asked.items() < shown(film.deal({"ks": (sprites("ks")[0], 0.45, 0.75)})).items()


def test_glare_that_is_there_with_the_cards_from_the_start_is_asked_about_in_the_first_report(recogniser):
    picture = draw_table(demo.felt(SIZE), [Placed(sprites("9d")[0], 300, 400, WIDTH)])[0]
    frames = (Frame(cv2.circle(picture, (700, 150), 90, (255,) * 3, -1), number / 10) for number in range(20))
    (table,) = new_tables(Watcher(recogniser, stacked_zones()), frames)
    assert [name(card.seen) for card in table.cards] == ["9D", "None?"]


@pytest.mark.parametrize("empty_for", [3, 8])
def test_glare_that_comes_with_the_cards_is_in_their_first_report_and_its_advice_goes_with_them(recogniser, empty_for):
    felt, watcher = demo.felt(SIZE), Watcher(recogniser, stacked_zones())
    laid = cv2.circle(draw_table(felt, [Placed(sprites("9d")[0], 300, 400, WIDTH)])[0], (700, 150), 90, (255,) * 3, -1)
    shots = enumerate([felt] * empty_for + [laid] * 5 + [felt] * 7)
    tables = [table for number, shot in shots if (table := watcher.see(Frame(shot, number / 4)))]
    assert {tuple(name(card.seen) for card in table.cards) for table in tables} == {(), ("9D", "None?")}
    assert (any("glare" in table.troubles for table in tables), tables[-1].troubles) == (True, ())


@pytest.mark.parametrize("rate", [10, 30])
@pytest.mark.parametrize("then", ["a cut", "a hand", "no glare", "a king"])
def test_a_question_about_glare_stays_until_the_glare_is_seen_to_have_gone(recogniser, then, rate):
    felt, watcher = demo.felt(SIZE), Watcher(recogniser, stacked_zones())
    nine = draw_table(felt, [Placed(sprites("9d")[0], 300, 400, WIDTH)])[0]
    laid = cv2.circle(nine.copy(), (700, 150), 90, (255,) * 3, -1)
    shaded = draw_table(laid, [Table(None).film.reaching(700, 130)])[0]
    king = draw_table(nine, [Placed(sprites("ks")[0], 700, 150, WIDTH)])[0]
    later, reports = {
        "a cut": ([felt] * 3, [[]]),
        "a hand": ([*[shaded] * 4, laid, laid], []),
        "no glare": ([nine] * 3, [["9D"]]),
        "a king": ([king] * 3, [["9D", "KS"]]),
    }[then]
    shots = [shot for shot in (felt, *[laid] * 5, *later) for _ in range(round(0.8 * rate))]
    tables = new_tables(watcher, (Frame(shot, number / rate) for number, shot in enumerate(shots)))
    _, *rest = [[name(card.seen) for card in table.cards] for table in tables]
    assert rest == reports


def test_a_back_that_is_turned_over_is_learned():
    table = Table(recogniser := Recogniser())
    table.lay({"back.1": (400, 130)})
    table.show(table.film.flip({"back.1": sprites("9d")[0]}))
    assert len(recogniser.backs.thumbnails) == 1


@pytest.mark.parametrize("bare_for", [0, 5])
def test_cards_that_are_too_small_to_be_sure_of_are_reported_with_advice(recogniser, bare_for):
    bare = demo.felt((1280, 720))
    cards = [Placed(sprite, 540 + 26 * place, 280, 20) for place, sprite in enumerate(sprites("9d 4c ks"))]
    watcher, laid = Watcher(recogniser, stacked_zones()), draw_table(bare, cards)[0]
    *_, last = filter(None, (watcher.see(Frame(bare if n < bare_for else laid, n / 10)) for n in range(60)))
    assert (len(last.cards), last.troubles) == (3, ("small",))
