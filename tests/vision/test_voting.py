from dataclasses import replace
from random import Random

import numpy as np
import pytest

from benchmarks.fit_voting import fit_weights, save
from rules.cards import BY_CODE
from tests.helpers import table_picture
from vision.geometry import Patch
from vision.grouping import Group
from vision.labels import BACK_MARK, JOKER_MARK, KINDS
from vision.recogniser import groups_of
from vision.voting import Trust, Voting, _seen, _without_inner_backs, card_odds


def only_group(recogniser, laid):
    (group,) = groups_of(recogniser.clues(table_picture(player=laid)))
    return group


@pytest.mark.parametrize(
    "offset, scale, outlined, sure",
    [(0, 1.6, True, [False]), (0, 1.6, False, []), (0.75, 1, True, [True]), (0, 5, True, [True])],
)
def test_a_card_inside_a_back_may_be_its_picture(recogniser, offset, scale, outlined, sure):
    face, back = only_group(recogniser, "as"), only_group(recogniser, "back").whole
    place = replace(face.patch.scaled(scale), x=face.patch.x + offset * face.patch.width)
    clues = [*face.indices, replace(back, find=replace(back.find, patch=place)), *[face.whole] * outlined]
    cards = recogniser.voting.decide(groups_of(clues), (1280, 720))
    assert [card.sure for card in cards if not card.face_down] == sure


@pytest.mark.parametrize("face, face_down", [(0.001, True), (0.05, False)])
def test_a_back_that_may_be_a_face_is_asked_about(recogniser, face, face_down):
    card = _seen(only_group(recogniser, "back"), np.full(52, 1 / 52), np.array([0, face, 0, 1 - face]))
    assert (card.face_down, card.sure) == (face_down, face_down)


@pytest.mark.parametrize(
    "paper, face, face_down",
    [
        ((240, 240, 240), 0.005, False),
        ((80, 110, 125), 0.005, False),
        ((30, 30, 200), 0.005, True),
        ((240, 240, 240), 1e-4, True),
    ],
    ids=["white", "in warm light", "red", "surely a back"],
)
def test_a_badge_on_bare_paper_may_be_an_ace(recogniser, paper, face, face_down):
    whole = only_group(recogniser, "back").whole
    crop = np.full_like(whole.crop, paper)
    crop[22:-22, 14:-14] = 10
    card = _seen(Group(replace(whole, crop=crop)), np.full(52, 1 / 52), np.array([0, face, 0, 1 - face]))
    assert (card.face_down, card.sure) == (face_down, face_down)


@pytest.mark.parametrize("read, inspected, sure", [(0.9, 0.9, True), (0.6, 0.9, False), (0.9, 0.6, False)])
def test_a_joker_with_no_index_is_sure_only_if_both_models_agree(recogniser, read, inspected, sure):
    whole = only_group(recogniser, "joker").whole
    marks = np.zeros_like(whole.marks)
    marks[[JOKER_MARK, BACK_MARK]] = read, 1 - read
    group = Group(replace(whole, marks=marks, kinds=np.array([0, 1 - inspected, inspected, 0])))
    card = _seen(group, np.full(52, 1 / 52), np.array([0, 0, 1, 0]))
    assert (str(card.card), card.sure) == ("JOKER", sure)


@pytest.mark.parametrize("score, sure", [(0.9, True), (0.15, False)])
def test_a_faint_index_never_makes_a_card_sure(recogniser, score, sure):
    group = only_group(recogniser, "ks")
    group.indices = [replace(clue, find=replace(clue.find, score=score)) for clue in group.indices]
    card = _seen(group, card_odds(group, Trust()), np.array([0, 1, 0, 0]))
    assert (card.card, card.sure) == (BY_CODE["KS"], sure)


@pytest.mark.parametrize("offsets, sure", [([0.2], [True]), ([2], [True, False]), ([2, 2.2], [True, False])])
def test_a_weak_outline_is_asked_about_once_unless_it_lies_on_a_card(recogniser, offsets, sure):
    face = only_group(recogniser, "ks")
    places = [replace(face.patch, x=face.patch.x + offset * face.patch.width) for offset in offsets]
    outlines = [Group(replace(face.whole, find=replace(face.whole.find, patch=place))) for place in places]
    voting = Voting(Trust(), {"bias": [0, 9, 0, 0]}, {"bias": np.log([0.7, 0.28, 0.01, 0.01]).tolist()})
    assert [card.sure for card in voting.decide([face, *outlines], (1280, 720))] == sure


@pytest.mark.parametrize("offset, backs", [(0.1, 0), (0.75, 1)])
def test_a_back_may_lie_beside_a_sure_face_but_not_in_its_place(recogniser, offset, backs):
    (face,) = recogniser.read(table_picture(player="ks")).cards
    place = face.patch
    beside = Patch(place.x + offset * place.width, place.y, place.width, place.height, place.angle)
    back = replace(face, patch=beside, card=None, face_down=True)
    assert sum(card.face_down for card in _without_inner_backs([face, back])) == backs


def test_fitted_weights_are_saved_and_follow_the_sign_that_matters(tmp_path):
    rng = Random(0)
    signs = [{"bias": 1, "telling": rng.choice([-2, 2]), "idle": rng.choice([-2, 2])} for _ in range(200)]
    rows = [(each, "back" if each["telling"] > 0 else "nothing") for each in signs]
    save(Voting(Trust(), {}, fit_weights(rows)), tmp_path)
    voting = Voting.load(tmp_path / "voting.json")
    assert all(voting.kinds(each, indexed=False)[KINDS.index(kind)] > 0.8 for each, kind in rows)


def test_a_sign_with_no_weight_is_ignored(tmp_path):
    path = tmp_path / "voting.json"
    path.write_text('{"trust": {}, "indexed": {}, "unindexed": {"bias": [0, 0, 0, 9]}}')
    assert KINDS[Voting.load(path).kinds({"bias": 1, "a newer sign": 5}, indexed=False).argmax()] == "back"
