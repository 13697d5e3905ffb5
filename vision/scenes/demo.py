"""The demo's table: a few scripted rounds of each game, drawn without any artwork."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

import cv2
import numpy as np

from rules.cards import JOKER, Card, parse_cards
from vision.geometry import Image
from vision.scenes.clutter import random_hand
from vision.scenes.faces import Design, Sprite, designed_face
from vision.scenes.film import ARM, FRAMES_A_SECOND, Film, Shots, row
from vision.scenes.glyphs import text_mask
from vision.scenes.library import Library
from vision.scenes.paint import blank, fit, pattern, scribble, stamp_both_ways, with_corners

SIZE = (1280, 720)
CARD_WIDTH = 124
_LIBRARY = Library()


@dataclass(frozen=True)
class Script:
    rounds: Sequence[tuple[str, str]]
    """Each is the GM's cards and the player's."""
    gm_lays_face_down: bool = False
    player_row: float = 0.75


_ONE_CARD_AT_A_TIME = Script([("", "KH"), ("8C", ""), ("", "2D"), ("", "AS"), ("10H", "")])
_SCRIPTS = {
    "draconis": Script(
        [("9D 4C 6S", "KS 7H 4D"), ("QH 8C", "5S 3H AC"), ("2D 5C 7S", "JH 10S 9C"), ("KC 10D 8H 3S", "6H 2C 8D")],
        gm_lays_face_down=True,
    ),
    "solo": Script([("", "5H"), ("", "QS"), ("", "JOKER"), ("", "9D"), ("", "3C")], player_row=0.5),
}


def felt(size: tuple[int, int] = SIZE) -> Image:
    grain = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 7, size[::-1]).astype(np.float32), (0, 0), 0.9)
    light = cv2.resize(np.array([[0.7, 0.85, 0.7], [0.85, 1.1, 0.85], [0.7, 0.85, 0.7]], np.float32), size)
    return cv2.convertScaleAbs(((62, 88, 30) + grain[..., None]) * light[..., None])


def face(card: Card) -> Sprite:
    rng = Random(str(card))
    if card != JOKER:
        return designed_face(Design(), card, 190, _LIBRARY, rng)
    sheet = blank(190, 266, Design().paper)
    scribble(sheet[50:-50, 48:-48], [(45, 35, 200), (30, 28, 28), (50, 200, 235)], 40, rng)
    for number, letter in enumerate("JOKER"):
        stamp_both_ways(sheet, fit(text_mask(letter), 15, 19), 19, 24 + number * 23, (30, 28, 28))
    return Sprite(with_corners(sheet), "joker", JOKER)


def back() -> Sprite:
    sheet = blank(190, 266, Design().paper)
    sheet[12:-12, 12:-12] = pattern(166, 242, (50, 35, 150), (215, 220, 240), Random(7))
    return Sprite(with_corners(sheet), "back")


def plain_film() -> Film:
    rng = Random(2)
    return Film(felt(), CARD_WIDTH, random_hand(_LIBRARY, rng, ARM), rng)


def _play_round(film: Film, script: Script, gm: tuple[Card, ...], player: tuple[Card, ...]) -> Shots:
    hidden = script.gm_lays_face_down
    if gm:
        places = zip(gm, row(len(gm), 0.25), strict=True)
        yield from film.deal({f"gm {card}": (back() if hidden else face(card), x, y) for card, (x, y) in places})
        yield from film.wait(2)
    if player:
        places = zip(player, row(len(player), script.player_row), strict=True)
        yield from film.deal({str(card): (face(card), x, y) for card, (x, y) in places})
        yield from film.wait(1.5)
    if hidden:
        yield from film.flip({f"gm {card}": face(card) for card in gm})
    yield from film.wait(3.5 if hidden else 2)
    yield from film.sweep()
    yield from film.wait(1.5)


def demo_frames(game: str, endless: bool = False) -> Iterator[tuple[float, Image]]:
    """Each frame with its time in seconds."""
    film, frames, script = plain_film(), count(), _SCRIPTS.get(game, _ONE_CARD_AT_A_TIME)
    for _ in count() if endless else range(1):
        for shots in (
            film.wait(1),
            *(_play_round(film, script, *map(parse_cards, hands)) for hands in script.rounds),
        ):
            for shot in shots:
                yield next(frames) / FRAMES_A_SECOND, shot
