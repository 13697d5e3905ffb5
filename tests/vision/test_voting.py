import json
import shutil
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from rules.cards import BY_CODE
from rules.errors import MalformedError
from tests.helpers import table_picture
from vision.geometry import Pyramid, RotatedRect
from vision.networks.inspector import FINDINGS
from vision.networks.runtime import SHIPPED_MODELS, VOTE_FILE
from vision.reading import Odds, SeenCard
from vision.recogniser import Recogniser
from vision.scenes import demo
from vision.scenes.busy_tops import busy_surface
from vision.scenes.camera import Camera
from vision.scenes.clutter import random_lookalike
from vision.scenes.faces import Design, designed_face
from vision.scenes.library import Library
from vision.scenes.table import Placed, draw_table
from vision.stills.features import Features
from vision.stills.grouping import Group, group
from vision.stills.teaching import Example
from vision.stills.voting import KINDS, Vote, doubted_if_small, in_doubt, seen_card
from vision.training.vote import Judged, fit_vote, save_vote


@pytest.mark.parametrize(
    "laid, chances, face_down, card, sure",
    [
        ("back", {"back": 0.999, "unreadable": 0.001}, True, None, True),
        ("back", {"back": 0.75, "unreadable": 0.25}, False, None, False),
        ("ks", {"face": 1}, False, "KS", True),
        ("ks", {"unreadable": 1}, False, "KS", False),
        ("ks", {"face": 0.7, "nothing": 0.3}, False, "KS", False),
        ("back", {"back": 0.5, "nothing": 0.5}, False, None, False),
        ("ks", {"face": 0.1, "nothing": 0.9}, False, None, False),
        ("joker", {"joker": 0.95, "face": 0.05}, False, "JOKER", True),
        ("back", {"joker": 0.95, "back": 0.05}, False, "JOKER", False),
    ],
)
def test_what_is_in_doubt_is_asked_about(recogniser, laid, chances, face_down, card, sure):
    best = group(recogniser.classified(Pyramid(table_picture(player=laid))))[0]
    seen = seen_card(best, [chances.get(kind, 0) for kind in KINDS])
    assert (seen.face_down, seen.card and str(seen.card), seen.sure) == (face_down, card, sure)


@pytest.mark.parametrize("x, back, asked", [(30, 0.5, False), (300, 0.5, True), (30, 0.3, True)])
def test_a_doubtful_back_is_asked_about_unless_it_lies_in_a_heap_of_backs_and_is_no_face(recogniser, x, back, asked):
    doubt = group(recogniser.classified(Pyramid(table_picture(player="back"))))[0]
    chances = {"back": back, "nothing": 0.48, "unreadable": 0.52 - back}
    seen = seen_card(doubt, [chances.get(kind, 0) for kind in KINDS], backs=[doubt.patch.shifted(x, 0)])
    assert (seen and seen.sure) == (False if asked else None)


@pytest.mark.parametrize(
    "across, down, turn, under_a_face, counted",
    [(0.2, 0, 0.2, True, False), (0.3, 0, 0.3, False, True), (0, 0.2, 0, True, True)],
)
def test_a_back_of_which_next_to_nothing_would_show_is_a_second_outline_unless_in_a_column(
    recogniser, across, down, turn, under_a_face, counted
):
    back, face = (group(recogniser.classified(Pyramid(table_picture(player=card))))[0] for card in ("back", "ks"))
    step = back.patch.width * (across * back.patch.right + down * back.patch.down)
    beyond = replace(face.whole.detection, patch=back.patch.shifted(*-step))
    faces = [Group(replace(face.whole, detection=beyond), face.indices)] * under_a_face
    surer = back.patch.shifted(*step).turned(turn)
    assert bool(seen_card(back, [float(kind == "back") for kind in KINDS], faces, [surer])) == counted


def test_a_clear_index_is_asked_about_unless_it_repeats_the_card_that_it_lies_on(recogniser):
    king, nine = (group(recogniser.classified(Pyramid(table_picture(player=card))))[0] for card in ("ks", "9d"))
    loose, nothing = Group(None, king.indices[:1]), [float(kind == "nothing") for kind in KINDS]
    assert [bool(seen_card(loose, nothing, faces)) for faces in ([], [nine], [king])] == [True, True, False]


@pytest.mark.parametrize("under, sure", [("jc", False), ("9d", True)])
def test_a_joker_that_may_be_a_court_cards_picture_is_asked_about(recogniser, under, sure):
    joker, face = (group(recogniser.classified(Pyramid(table_picture(player=card))))[0] for card in ("joker", under))
    assert seen_card(joker, [float(kind == "joker") for kind in KINDS], [face]).sure == sure


@pytest.mark.parametrize(
    "width, rival, sure",
    [(50, 0.04, False), (50, 0.001, True), (90, 0.04, True), (58, 0.012, True), (40, 0.012, False)],
)
def test_a_small_card_is_sure_only_with_next_to_no_rival(width, rival, sure):
    card = SeenCard(RotatedRect(0, 0, width, 1.45 * width, 0), "AS", 0.95, odds=Odds({"AS": 0.95, "AC": rival}))
    assert doubted_if_small(card).sure == sure


@pytest.mark.slow
def test_a_fitted_vote_is_saved_and_follows_the_features_that_matter(tmp_path):
    rng = Random(0)
    rows = [Features(outlined=rng.choice([-2, 2]), covered=rng.choice([-2, 2]), crowd=rng.random()) for _ in range(400)]
    kinds = ["back" if row.outlined == row.covered else "nothing" for row in rows]
    save_vote(fit_vote([Judged(rows, kinds)]), tmp_path / VOTE_FILE)
    chances = Vote.load(tmp_path / VOTE_FILE).kinds(rows)
    assert all(each[KINDS.index(kind)] > 0.8 for each, kind in zip(chances, kinds, strict=True))


@pytest.mark.parametrize(
    "chances, inspected",
    [
        ({"nothing": 0.8, "joker": 0.2}, True),
        ({"nothing": 0.98, "joker": 0.02}, False),
        ({"face": 0.8, "joker": 0.2}, False),
    ],
)
def test_a_faint_joker_is_inspected_before_it_is_passed_over(chances, inspected):
    assert in_doubt(np.array([[chances.get(kind, 0) for kind in KINDS]])).tolist() == [inspected]


def test_a_misspelt_feature_is_an_error(tmp_path):
    weights = json.loads((SHIPPED_MODELS / VOTE_FILE).read_text())
    weights["features"]["coverd"] = weights["features"].pop("covered")
    (tmp_path / VOTE_FILE).write_text(json.dumps(weights))
    with pytest.raises(MalformedError, match="'coverd' is unknown"):
        Vote.load(tmp_path / VOTE_FILE)


def test_a_folder_of_models_without_their_vote_is_refused(tmp_path):
    for name in ("finder", "outliner", "reader"):
        shutil.copy(SHIPPED_MODELS / f"{name}.onnx", tmp_path)
    with pytest.raises(FileNotFoundError, match=VOTE_FILE):
        Recogniser(tmp_path)


def test_a_folder_of_models_without_the_pack_outliner_reads_only_the_french_pack(tmp_path):
    for name in ("finder.onnx", "outliner.onnx", "reader.onnx"):
        shutil.copy(SHIPPED_MODELS / name, tmp_path)
    # A vote with no review needs no inspector.
    save_vote(replace(Vote.load(SHIPPED_MODELS / VOTE_FILE), review=None), tmp_path / VOTE_FILE)
    recogniser, picture = Recogniser(tmp_path), table_picture("ks")
    assert [str(seen.card) for seen in recogniser.read(picture).cards] == ["KS"]
    with pytest.raises(MalformedError, match="pack_outliner"):
        recogniser.outlines(picture)


def test_the_inspector_tells_a_back_from_an_outline_across_two_and_from_the_bare_table(recogniser):
    picture, truth = draw_table(demo.felt(), [Placed(demo.back(), x, 360, 100) for x in (500, 605)])
    outlines = [truth[0].patch.shifted(across, 0) for across in (0, 52, -300)]
    findings = recogniser.inspector.inspect(Pyramid(Camera().shoot(picture, Random(0))), outlines)
    assert [FINDINGS[number] for number in findings.argmax(axis=1)] == ["back", "astray", "nothing"]


def test_books_phones_and_notes_of_a_cards_size_are_seldom_counted(recogniser):
    things = [Placed(random_lookalike(Library(), Random(seed)), 640, 360, 100, seed) for seed in range(30)]
    pictures = [Camera().shoot(draw_table(demo.felt(), [thing])[0], Random(0)) for thing in things]
    assert sum(bool(recogniser.read(picture).cards) for picture in pictures) <= 3


@pytest.mark.parametrize("laid, lesson, left", [("back", "none", []), ("joker", "back", [True])])
def test_a_lesson_outweighs_the_networks(laid, lesson, left):
    recogniser = Recogniser()
    (card,) = recogniser.read(table_picture(player=laid)).cards
    recogniser.taught = recogniser.taught.with_examples([Example(crop, lesson) for crop in card.crops])
    assert [card.face_down for card in recogniser.read(table_picture(player=laid)).cards] == left


def test_each_card_carries_its_odds(recogniser):
    king, back = recogniser.read(table_picture(player="ks back")).cards
    assert next(iter(king.odds.names.items())) == (king.card, king.confidence)
    assert back.odds.back > 0.9
    for odds in (king.odds, back.odds):
        assert 0.95 < sum(odds.names.values()) + odds.back + odds.nothing <= 1.0001


def test_a_misread_corner_is_no_second_card_where_both_ends_agree(recogniser):
    design, rng = Design(aspect=1.7, four_corners=True), Random(0)
    six, eight = (designed_face(design, BY_CODE[code], 180, Library(), rng) for code in ("6H", "8H"))
    six.picture[:72, :32] = eight.picture[:72, :32]
    picture = Camera().shoot(draw_table(demo.felt(), [Placed(six, 640, 360, 130)])[0], rng)
    assert [str(seen.card) for seen in recogniser.read(picture).cards] == ["6H"]


@pytest.mark.parametrize("outline_score, cards", [(0.9, 1), (0.6, 2)])
def test_an_index_within_a_clear_outline_of_its_name_is_no_second_card(recogniser, outline_score, cards):
    (seven,) = group(recogniser.classified(Pyramid(table_picture(player="7h"))))
    whole = replace(seven.whole, detection=replace(seven.whole.detection, score=outline_score))
    index = seven.indices[0]
    again = replace(
        index, detection=index.detection.shifted(*0.6 * (seven.patch.centre - index.detection.patch.centre))
    )
    assert len(group([whole, *seven.indices, again])) == cards


def test_sprigged_cloths_boards_and_letterheads_give_no_sure_card_and_few_questions(recogniser):
    rngs = map(Random, range(12))
    readings = [recogniser.read(Camera().shoot(busy_surface(960, 540, Library(), rng), rng)) for rng in rngs]
    assert not any(card.sure for reading in readings for card in reading.faces)
    assert sum(bool(reading.cards) for reading in readings) <= 3
