"""Random play breaks none of the laws of play. `benchmarks.laws` runs far more of it."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.laws.__main__ import _OWN_GAMES, all_games, play
from rules.custom.game import load_game
from server.storage.library import read_game
from tests.manual import examples, recipe

SHIPPED = {game.name: game for game in all_games()}
FOR_THE_BENCHMARK = {path.stem for path in _OWN_GAMES.glob("*.toml")} - {"hoard", "two-packs"}
RECIPES = list(examples("game-file-recipes.md"))[1:]
INVENTED = sorted((Path(__file__).parents[1] / "rules" / "invented").glob("*.toml"))


def check(games, steps, seed):
    counts = Counter()
    assert [(found.breach, found.evening, found.steps) for found in play(games, steps, seed, counts)] == []
    assert counts["results"] > 0


@pytest.mark.parametrize("name", ["draconis", "solo", "d20", "turn-order", "hoard"])
def test_a_short_evening(name):
    check([SHIPPED[name]], 400, "quick")


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SHIPPED if name not in FOR_THE_BENCHMARK])
def test_evenings_of_each_shipped_game_with_real_and_dealt_cards(name):
    check([SHIPPED[name]], 900 if SHIPPED[name].source else 5000, "slow")


@pytest.mark.slow
@pytest.mark.parametrize("name", [*RECIPES, *INVENTED], ids=lambda name: getattr(name, "stem", name))
def test_evenings_of_each_recipe_and_invented_game(name):
    check([read_game(name) if name in INVENTED else load_game(recipe(name))], 450, "slow")
