"""A few scenes of the taps benchmark."""

import pytest

from benchmarks.taps.__main__ import efforts, for_each_result
from benchmarks.taps.scenes import SCENES
from server.storage.library import Library

BY_GAME = {scene.game: scene for scene in SCENES}


def test_each_shipped_game_has_a_scene(tmp_path):
    assert BY_GAME.keys() == Library(tmp_path).games.keys()


@pytest.mark.parametrize(("game", "most"), [("draconis", 0), ("solo", 0), ("tarot-spread", 0), ("press-your-luck", 1)])
def test_a_result_takes_no_more_taps_than_this_and_no_typing(game, most):
    played = list(efforts(BY_GAME[game]))
    assert max(for_each_result(played)) == most and not any(effort.typed for _, effort in played)
