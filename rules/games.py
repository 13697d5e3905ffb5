"""Every game that Upcard plays."""

from rules.d20.game import D20
from rules.draconis.game import Draconis
from rules.game import Game
from rules.solo.game import Solo

GAMES: dict[str, Game] = {game.name: game for game in (Draconis(), Solo(), D20())}
