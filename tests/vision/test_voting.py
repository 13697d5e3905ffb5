from dataclasses import replace
from random import Random

import pytest

from benchmarks.fit_voting import fit_weights, save
from tests.helpers import table_picture
from vision.geometry import Patch
from vision.labels import KINDS
from vision.voting import Trust, Voting, _without_inner_backs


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
