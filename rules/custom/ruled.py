"""Lets commands reach the rules of the game that they run in, without importing that game."""

from typing import cast

from rules.custom.spec import Rules
from rules.game import Game


class Ruled(Game):
    rules: Rules


def rules_of(game: Game) -> Rules:
    return cast(Ruled, game).rules
