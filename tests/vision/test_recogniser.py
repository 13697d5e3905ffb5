from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.held_out import held_out_library
from benchmarks.outlines import corner_miss
from benchmarks.teaching import teach
from rules.cards import STANDARD_DECK, parse_cards
from server.camera.lessons import STEPS, propose
from tests.helpers import lines, names, sprites, table_picture, upcard
from vision.advice import troubles
from vision.evaluation import Comparison
from vision.geometry import Pyramid, RotatedRect
from vision.networks.labels import Language
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.backs import lattice_back
from vision.scenes.camera import Camera
from vision.scenes.faces import Design, art_face, designed_face
from vision.scenes.foreign import random_pack
from vision.scenes.jokers import random_joker
from vision.scenes.library import Library
from vision.scenes.paint import fit
from vision.scenes.table import Placed, draw_table, tilted_view
from vision.scenes.trials import TRIALS
from vision.stills.crowded import COLUMN, FAN, missed_in
from vision.stills.grouping import group
from vision.stills.low_camera import is_clearer
from vision.stills.teaching import Example


def laid(faces, pitch=150, seed=0):
    rng = Random(seed)
    things = [
        Placed(face, 190 + pitch * (n % 7), 220 + 260 * (n // 7), 115, rng.gauss(0, 0.06))
        for n, face in enumerate(faces)
    ]
    return Camera().shoot(draw_table(demo.felt(), things)[0], rng)


def faces(text, **design):
    return [designed_face(replace(Design(), **design), card, 180, Library(), Random(1)) for card in parse_cards(text)]


@pytest.mark.parametrize("four_corners", [False, True])
@pytest.mark.parametrize("pitch", [400, 120, 60])
def test_the_same_card_twice_is_two_cards(recogniser, four_corners, pitch):
    assert names(recogniser.read(laid(faces("7h 7h", four_corners=four_corners), pitch))) == ["7H", "7H"]


@pytest.mark.parametrize("language", list(Language))
def test_foreign_letters_need_no_setting(recogniser, language):
    reading = recogniser.read(laid(faces("ac jd kh qs", language=language)))
    assert (names(reading), all(card.sure for card in reading.cards)) == (["AC", "JD", "KH", "QS"], True)


@pytest.mark.parametrize("language, first, others", [(Language.DUTCH, "QH", "QC QD"), (Language.FRENCH, "JH", "JC JD")])
def test_a_lone_v_is_asked_about_once(tmp_path, language, first, others):
    recogniser = Recogniser()
    (card,) = recogniser.read(laid(faces(first, language=language))).cards
    assert (card.sure, set(card.guesses[:2])) == (False, {"JH", "QH"})
    answered = recogniser.taught.with_examples([Example(crop, first) for crop in card.crops])
    (tmp_path / "taught.npz").write_bytes(answered.to_bytes())
    reading = Recogniser(taught=tmp_path / "taught.npz").read(laid(faces(others, language=language), seed=1))
    assert [(card.card, card.sure) for card in reading.cards] == [(name, True) for name in others.split()]


def test_the_dutch_setting_settles_a_v():
    (card,) = Recogniser(dutch=True).read(laid(faces("qh", language=Language.DUTCH))).cards
    assert (card.card, card.sure) == ("QH", True)


def test_a_joker_is_one_joker_and_an_empty_table_is_empty(recogniser):
    assert names(recogniser.read(table_picture(player="joker"))) == ["JOKER"]
    assert recogniser.read(table_picture()).cards == ()


@pytest.mark.parametrize("width", [300, 480])
def test_a_close_up_is_one_card(recogniser, width):
    picture = draw_table(demo.felt((540, 720)), [Placed(*sprites("6h"), 270, 360, width, 0.04)])[0]
    assert names(recogniser.read(picture)) == ["6H"]


@pytest.mark.parametrize("beside", [False, True])
def test_large_print_cards_with_no_pips(recogniser, beside):
    design = {"rank_height": 0.45, "rank_width": 0.33, "suit_height": 0.36, "beside": beside, "pipless": True}
    reading = recogniser.read(laid(faces("3c 7h 10d qs", **design)))
    assert (names(reading), reading.face_down) == (["10D", "3C", "7H", "QS"], 0)


def test_nearly_all_jokers_are_known_by_the_word_or_badge_in_their_corner(recogniser):
    jokers = [random_joker(Library(), Random(seed)) for seed in range(28)]
    cards = [card for first in (0, 14) for card in recogniser.read(laid(jokers[first : first + 14])).cards]
    assert (len(cards), {card.card for card in cards if card.sure} - {None}) == (28, {"JOKER"})
    assert sum(card.guesses[:1] == ("JOKER",) for card in cards) >= 27
    assert sum(card.sure and card.card == "JOKER" for card in cards) >= 20


@pytest.mark.parametrize("top, backs", [("back", 2), ("ks", 1)])
def test_a_borderless_back_under_another_card_is_counted(recogniser, top, backs):
    back = lattice_back(Random(3))
    pair = [Placed(back, 600, 360, 120), Placed(back if top == "back" else sprites(top)[0], 650, 368, 120, 0.45)]
    assert recogniser.read(Camera().shoot(draw_table(demo.felt(), pair)[0], Random(0))).face_down == backs


def test_a_pip_beside_an_index_makes_no_second_card(recogniser):
    assert names(recogniser.read(table_picture("2c 2d", "4h"))) == ["2C", "2D", "4H"]


def test_a_tight_fan(recogniser):
    turns = zip(sprites("2c 9h js 5d ks 7h"), np.linspace(-0.4, 0.4, 6), strict=True)
    fan = [Placed(card, 640 + 150 * np.sin(turn), 520 - 150 * np.cos(turn), 170, turn) for card, turn in turns]
    assert names(recogniser.read(draw_table(demo.felt(), fan)[0])) == ["2C", "5D", "7H", "9H", "JS", "KS"]


@pytest.mark.parametrize("width", [1000, 1500])
def test_a_corner_alone(recogniser, width):
    corner = Placed(*sprites("6h"), 220 + 0.4 * width, 280 + 0.5 * width, width)
    assert names(recogniser.read(draw_table(demo.felt((600, 600)), [corner])[0])) == ["6H"]


def test_a_camera_tilted_by_sixty_degrees(recogniser):
    places = zip(sprites("2c 9h js 5d"), [(480, 220), (800, 220), (480, 500), (800, 500)], strict=True)
    things = [Placed(card, *place, 170, 0.1) for card, place in places]
    picture = draw_table(demo.felt(), things, tilted_view(*demo.SIZE, np.radians(60), 0))[0]
    assert names(recogniser.read(picture)) == ["2C", "5D", "9H", "JS"]


@pytest.mark.parametrize("second, clearer", [("9H", True), ("2C", False)])
def test_a_stretched_look_is_not_preferred_for_finding_a_sure_card_twice(second, clearer):
    places = [RotatedRect(x, 100, 80, 116, 0) for x in (100, 300)]
    old = Reading(640, 360, (SeenCard(places[0], "2C"), SeenCard(places[1], None, 0.3, sure=False)))
    new = Reading(640, 360, (SeenCard(places[0], "2C"), SeenCard(places[1], second)))
    assert is_clearer(new, old) == clearer


def test_a_card_with_no_legible_index_is_asked_about(recogniser):
    (face,) = faces("7s")
    face.picture[:75, :36, :3] = face.picture[-75:, -36:, :3] = 245
    (card,) = recogniser.read(laid([face])).faces
    assert not card.sure


def test_a_mirrored_picture_is_read_and_named(recogniser):
    picture = cv2.flip(table_picture("2d 5c", "js 7h 10s"), 1)
    reading = recogniser.read(picture)
    assert (names(reading), troubles(picture, reading)) == (["10S", "2D", "5C", "7H", "JS"], ["mirrored"])
    assert str(max(reading.faces, key=lambda card: card.patch.x).card) == "JS"


def glaring(picture):
    spot = cv2.blur(cv2.circle(np.zeros(picture.shape, np.float32), (640, 540), 130, (0.85,) * 3, -1), (41, 41))
    return cv2.convertScaleAbs(picture * (1 - spot) + 255 * spot)


@pytest.mark.parametrize(
    "spoil, named",
    [
        (lambda picture: picture, []),
        (lambda picture: picture // 5, ["dark"]),
        (glaring, ["glare"]),
        (lambda picture: cv2.circle(picture, (150, 360), 120, (255, 255, 255), -1), ["glare"]),
        (lambda picture: fit(picture, 480, 270), ["small"]),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3.5), ["blurred"]),
    ],
)
def test_the_trouble_is_named(recogniser, spoil, named):
    picture = spoil(table_picture("9d 4c", "ks 10h 5s"))
    assert troubles(picture, recogniser.read(picture)) == named


def test_a_taught_deck_is_read_kept_and_forgotten(tmp_path):
    recogniser, suit = Recogniser(), " ".join(STEPS["hearts"])
    dutch = faces(suit, language=Language.DUTCH)
    queen = laid(faces("qh", language=Language.DUTCH))
    assert not recogniser.read(queen).faces[0].sure
    seen = {str(number): card for number, card in enumerate(recogniser.read(laid(dutch)).cards)}
    lesson = [Example(crop, label) for key, label in propose(seen, STEPS["hearts"]).items() for crop in seen[key].crops]
    (tmp_path / "taught.npz").write_bytes(recogniser.taught.with_examples(lesson).to_bytes())
    taught = Recogniser(taught=tmp_path / "taught.npz")
    assert names(taught.read(laid(dutch[::-1], seed=1))) == sorted(STEPS["hearts"])
    assert names(taught.read(laid(faces("qs jd 7c 9d")))) == ["7C", "9D", "JD", "QS"]
    assert [(card.card, card.sure) for card in taught.read(queen).faces] == [("QH", True)]
    taught.taught = taught.taught.emptied()
    assert not taught.read(queen).faces[0].sure


@pytest.mark.slow
def test_a_lesson_on_the_dutch_queen_leaves_the_french_jack_a_question(shared):
    library, recogniser = held_out_library(shared / "data" / "art"), Recogniser()
    decks = {deck.language: deck for deck in library.decks}
    teach(recogniser, decks[Language.DUTCH], Random(0), poor=False)
    queens, jacks = (
        recogniser.read(laid([art_face(decks[language], card, 180) for card in parse_cards(cards)]))
        for language, cards in ((Language.DUTCH, "qc qd qh qs"), (Language.FRENCH, "jc jd jh js"))
    )
    assert names(queens) == ["QC", "QD", "QH", "QS"]
    asked = [(card.sure, sorted(card.guesses[:2])) for card in jacks.faces]
    assert asked == [(False, [f"J{suit}", f"Q{suit}"]) for suit in "CDHS"]


def test_one_correction_of_a_sure_card_only_raises_a_doubt():
    recogniser = Recogniser()
    (card,) = recogniser.read(table_picture(player="ks")).faces
    recogniser.taught = recogniser.taught.with_examples([Example(crop, "2C", firm=False) for crop in card.crops])
    king, other = recogniser.read(table_picture(player="ks kh", seed=1)).faces
    assert (king.sure, str(other.card), other.sure) == (False, "KH", True)


@pytest.mark.parametrize("its_indices, read", [(True, "AC"), (False, "AS")])
def test_a_taught_picture_counts_only_with_familiar_indices(its_indices, read):
    recogniser = Recogniser()
    ace, eight = recogniser.read(table_picture(player="as 8d")).faces
    lesson = [Example(crop, "AC") for crop in ace.crops if crop.whole_card or its_indices]
    recogniser.taught = recogniser.taught.with_examples(lesson + [Example(crop, "8D") for crop in eight.crops])
    best = group(recogniser.classified(Pyramid(table_picture(player="as", seed=1))))[0]
    assert str(STANDARD_DECK[best.whole.cards.argmax()]) == read


@pytest.mark.slow
def test_real_photos(shared):
    (scores,) = lines(upcard("eval", shared / "data" / "eval", "--json"))
    assert scores["table"]["whole_photo"] >= 0.97
    assert scores["table"]["silently_wrong"] <= 0.01


@pytest.mark.slow
def test_backs_of_held_out_designs_are_counted(shared, recogniser):
    library = held_out_library(shared / "data" / "art")
    trials = [TRIALS["backs, plainly laid"](library, Random(f"test {number}")) for number in range(30)]
    assert (
        sum(Comparison.of(each.cards, each.face_down, recogniser.read(each.picture)).backs_right for each in trials)
        >= 27
    )


@pytest.mark.slow
def test_a_close_up_is_not_taken_for_a_mirrored_picture_of_nothing(shared, recogniser):
    library = held_out_library(shared / "data" / "art")
    trials = (TRIALS["close-up"](library, Random(f"report close-up {number}")) for number in range(20))
    assert not any(recogniser.read(trial.picture).mirrored for trial in trials)


@pytest.mark.parametrize("zoom", [0.5, 1, 2])
def test_whole_cards_are_outlined_at_any_size(recogniser, zoom):
    things = [Placed(card, 400 + 480 * n, 360, 120 * zoom, n + 0.4) for n, card in enumerate(sprites("9d back"))]
    picture, truth = draw_table(demo.felt(), things)
    found = sorted((each for each in recogniser.outlines(picture) if each.score > 0.5), key=lambda each: each.patch.x)
    assert [round(each.back_share) for each in found] == [0, 1]
    for outline, card in zip(found, truth, strict=True):
        misses = [abs(np.roll(outline.corners, half, axis=0) - card.corners).max() for half in (0, 2)]
        assert min(misses) < 0.1 * card.patch.width


@pytest.mark.parametrize("reach", [0, 40])
def test_a_card_that_glare_has_painted_white_is_a_question(recogniser, reach):
    picture = laid(faces("9d ks 4c"), pitch=300)
    picture[130 - reach : 310 + reach, 425 - reach : 555 + reach] = 255
    doubts = [card for card in recogniser.read(picture).cards if not card.sure]
    assert [card.patch.contains(np.array([490, 220])) for card in doubts] == [True]


def test_a_white_sheet_is_no_glare_where_print_shows_on_it(recogniser):
    picture = laid(faces("9d"))
    picture[420:700, 700:1100] = 255
    assert [card.hidden for card in recogniser.read(picture).cards] == [False, True]
    for y in (460, 680):
        cv2.putText(picture, "round two: our turn", (720, y), cv2.FONT_HERSHEY_SIMPLEX, 1.1, (20, 20, 20), 4)
    assert [card.card for card in recogniser.read(picture).cards if card.sure or card.hidden] == ["9D"]


def test_a_back_that_was_turned_over_makes_its_like_surer_and_its_unlike_less_sure():
    recogniser, own, other = Recogniser(), lattice_back(Random(3)), demo.back()
    before = recogniser.read(laid([own, other], pitch=300, seed=1)).cards
    recogniser.learn_back(recogniser.read(laid([own])).cards[0])
    after = recogniser.read(laid([own, other], pitch=300, seed=1)).cards
    assert [new.odds.back > old.odds.back for old, new in zip(before, after, strict=True)] == [True, False]
    assert all(card.face_down for card in after)


@pytest.mark.parametrize("seed", range(3))
def test_another_packs_corners_are_found_in_perspective(recogniser, seed):
    deal = random_pack(Library(), Random(seed))
    things = [Placed(deal(), 420 + 440 * n, 360, 150, 0.6 + 1.7 * n) for n in range(2)]
    picture, truth = draw_table(demo.felt(), things, tilted_view(*demo.SIZE, np.radians(40), 0))
    found = recogniser.outlines(picture)[:2]
    for card in truth:
        miss = min(corner_miss(each.corners, card.corners) for each in found)
        assert miss < min(0.08, corner_miss(card.patch.corners(), card.corners))


@pytest.mark.parametrize("pitch", [0.38, 0.42, 0.5, 0.7])
def test_cards_in_a_straight_column_are_separate_cards(recogniser, pitch):
    column = [Placed(card, 640, 240 + 130 * pitch * n, 130) for n, card in enumerate(sprites("9s 8h 7s 6d"))]
    reading = recogniser.read(Camera().shoot(draw_table(demo.felt(), column)[0], Random(0)))
    assert names(reading) == ["6D", "7S", "8H", "9S"]


@pytest.mark.parametrize("aside", [0, 10, -10, 20])
def test_an_index_that_the_finder_missed_is_read_in_a_column_that_is_not_straight(recogniser, aside):
    column = [
        Placed(card, 640 + aside * (n == 2), 240 + 54.6 * n, 130) for n, card in enumerate(sprites("9s 8h 7s 6d"))
    ]
    picture, truth = draw_table(demo.felt(), column)
    picture, seven = Pyramid(Camera().shoot(picture, Random(0))), truth[2].indices[0].patch
    others = [crop for crop in recogniser.classified(picture) if not seven.contains(crop.detection.patch.centre, 1.2)]
    missed = missed_in(COLUMN, recogniser.reader, picture, others)
    assert [str(STANDARD_DECK[crop.cards.argmax()]) for crop in missed] == ["7S"]


def drawn_fan():
    turns = zip(sprites("9h 2c ks 7h js 5d"), np.linspace(-0.4, 0.4, 6), strict=True)
    fan = [Placed(card, 640 + 150 * np.sin(turn), 520 - 150 * np.cos(turn), 170, turn) for card, turn in turns]
    return draw_table(demo.felt(), fan)


def read_along_the_fan(recogniser, picture, unfound):
    crops = recogniser.classified(pyramid := Pyramid(picture))
    others = [crop for crop in crops if not any(at.contains(crop.detection.patch.centre, 1.2) for at in unfound)]
    return missed_in(FAN, recogniser.reader, pyramid, others)


@pytest.mark.parametrize(("unfound", "cards"), [((), []), ((0,), ["9H"]), ((2, 3), ["7H", "KS"])])
def test_indices_that_the_finder_missed_are_read_along_a_fan(recogniser, unfound, cards):
    picture, truth = drawn_fan()
    missed = read_along_the_fan(recogniser, picture, [truth[n].indices[0].patch for n in unfound])
    assert sorted(str(STANDARD_DECK[crop.cards.argmax()]) for crop in missed) == cards


def test_an_index_in_a_fan_whose_suit_is_a_blot_is_not_dropped(recogniser):
    picture, truth = drawn_fan()
    seven = truth[3].indices[0].patch
    suit = replace(seven, height=0.45 * seven.height).shifted(*(0.3 * seven.height * seven.down))
    cv2.fillConvexPoly(picture, suit.corners().astype(np.int32), (235, 235, 235))
    cv2.circle(picture, (round(suit.x), round(suit.y)), round(0.16 * seven.height), (0, 0, 200), -1)
    (missed,) = read_along_the_fan(recogniser, picture, [seven])
    assert (str(STANDARD_DECK[missed.cards.argmax()])[0], missed.is_legible) == ("7", False)
