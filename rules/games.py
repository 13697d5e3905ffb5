"""The registry of games."""

from rules.custom.game import load_game
from rules.d20.game import D20
from rules.draconis.game import Draconis
from rules.errors import IllegalError
from rules.game import Game
from rules.shipped_packs import with_shipped
from rules.solo.game import Solo
from rules.state import State

GAMES: dict[str, Game] = {}
"""Each game by its name, whether it is a class of its own or was built from a file."""


def register(*games: Game) -> None:
    for game in games:
        if game.name in GAMES:
            raise IllegalError(f'There is already a game called "{game.name}".')
        GAMES[game.name] = game


def game_of(state: State) -> Game:
    """The rules that a campaign plays by."""
    return load_game(state.rules, with_shipped(state.packs), find_gaps=False) if state.rules else GAMES[state.game]


register(Draconis(), Solo(), D20())
