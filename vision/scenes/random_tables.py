"""Random tables for training: any deck, layout, clutter and camera."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from random import Random

import cv2
import numpy as np

from rules.cards import STANDARD_DECK, Rank
from vision.geometry import Image
from vision.scenes.backs import random_back
from vision.scenes.busy_tops import busy_surface
from vision.scenes.camera import random_camera, uneven_light
from vision.scenes.clutter import (
    HAND_LENGTH,
    card_box,
    random_clutter,
    random_hand,
    random_lookalike,
    random_surface,
)
from vision.scenes.faces import Sprite, art_face, designed_face, large_print, random_design
from vision.scenes.foreign import random_pack
from vision.scenes.jokers import random_joker
from vision.scenes.library import Library
from vision.scenes.oddments import random_oddment
from vision.scenes.paint import any_colour, blank, hsv, with_corners
from vision.scenes.table import Placed, TrueCard, draw_table, tilted_view

Spot = tuple[float, float, float]
# Courts carry the foreign letters too, so they get more than their share.
_CARD_WEIGHTS = [1.7 if card.rank and card.rank >= Rank.JACK else 1 for card in STANDARD_DECK]
_STYLES = ["single", "row", "overlap", "spread", "column", "fan", "tight fan", "pair", "heap", "pile"]
_SHARES, _SHARES_AMONG_BACKS = [20, 16, 13, 6, 20, 7, 7, 3, 5, 3], [22, 12, 15, 4, 14, 3, 0, 19, 4, 7]


def sleeved(sprite: Sprite, rng: Random) -> Sprite:
    height, width = sprite.picture.shape[:2]
    rim = max(1, round(width * 0.03))
    colour = any_colour(rng)
    sheet = blank(width + 2 * rim, height + 2 * rim, colour)
    sheet[rim:-rim, rim:-rim] = cv2.convertScaleAbs(sprite.picture[..., :3], alpha=0.82, beta=35)
    sheet[rim:-rim, rim:-rim][sprite.picture[..., 3] < 128] = colour
    indices = [(ends * (width, height) + rim) / sheet.shape[1::-1] for ends in sprite.indices]
    return replace(sprite, picture=with_corners(sheet, 0), indices=indices)


def _worn(sprite: Sprite, rng: Random) -> Sprite:
    """A face whose indices are bleached, smudged or under something. It is still neither a joker nor a back."""
    picture, style, colour = sprite.picture.copy(), rng.random(), any_colour(rng)
    for ends in sprite.indices:
        (x, top), (_, bottom) = np.sort(ends * picture.shape[1::-1], axis=0)
        reach = rng.uniform(0.25, 0.5) * (bottom - top)
        corner = picture[max(0, round(top - 2)) : round(bottom + 2), max(0, round(x - reach)) : round(x + reach), :3]
        paper = np.percentile(corner, 85, axis=(0, 1))
        corner[:] = paper if style < 0.6 else cv2.GaussianBlur(corner, (0, 0), reach) if style < 0.85 else colour
    return replace(sprite, picture=picture, indices=[])


def _random_deck(
    width: int, library: Library, rng: Random, mostly_backs: bool, hard: bool = False
) -> Callable[[], Sprite]:
    """A function that deals the next card of one random deck."""
    design = random_design(rng)
    design = large_print(design, rng) if rng.random() < (0.6 if hard else 0.15) else design
    art = rng.choice(library.decks) if library.decks and not design.pipless and rng.random() < 0.32 else None
    back = random_back(library, rng)
    face_down = rng.choice([1, 1, 1, 1, 0.6, 0.5, 0, 0] if mostly_backs else [0, 0, 0, 0.15, 0.3, 0.9])
    sleeves = rng.random() if rng.random() < 0.06 else None

    def deal() -> Sprite:
        card = rng.choices(STANDARD_DECK, _CARD_WEIGHTS)[0]
        if rng.random() < face_down:
            sprite = back
        elif rng.random() < (0.3 if mostly_backs else 0.11):
            sprite = random_joker(library, rng)
        else:
            sprite = (
                art_face(art, card, width, design.aspect) if art else designed_face(design, card, width, library, rng)
            )
            sprite = _worn(sprite, rng) if mostly_backs and not design.pipless and rng.random() < 0.45 else sprite
        return sprite if sleeves is None else sleeved(sprite, Random(sleeves))

    return deal


def _random_group(x: float, y: float, width: float, rng: Random, style: str) -> list[Spot]:
    angle = rng.uniform(0, math.tau) if rng.random() < 0.6 else rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.06)
    across, down, turn, untidy = {
        "single": (0, 0, 0, 0),
        "row": (rng.uniform(1.0, 1.3), 0, 0, rng.choice([0.015, 0.06])),
        "overlap": (rng.uniform(0.55, 0.95), 0, 0, rng.choice([0.04, 0.1, 0.2])),
        "spread": (rng.uniform(0.22, 0.5), 0, 0, 0.03),
        "column": (0, rng.triangular(0.25, 0.85, 0.35), 0, rng.choice([0.008, 0.04])),
        "fan": (rng.uniform(0.12, 0.4), 0.04, rng.uniform(0.12, 0.35), 0.02),
        "tight fan": (rng.uniform(0.07, 0.17), 0.01, rng.uniform(0.06, 0.17), 0.012),
        "pair": (rng.uniform(0.1, 0.6), rng.gauss(0, 0.15), rng.choice([1, 1, -1]) * rng.uniform(0.1, 0.8), 0.03),
        "heap": (0, 0, 0, rng.uniform(0.3, 0.7)),
        "pile": (0.012, 0.012, 0, rng.choice([0.015, 0.1])),
    }[style]
    spots = []
    for _ in range({"single": 1, "pair": 2, "tight fan": rng.randint(4, 8)}.get(style) or rng.randint(2, 4)):
        spots.append(
            (x + rng.gauss(0, untidy * width / 2), y + rng.gauss(0, untidy * width / 2), angle + rng.gauss(0, untidy))
        )
        x += width * (across * math.cos(angle) - down * math.sin(angle))
        y += width * (across * math.sin(angle) + down * math.cos(angle))
        angle += turn
    return spots


def random_table(
    side: int, library: Library, rng: Random, mostly_backs: bool = False, hard: bool = False, foreign: bool = False
) -> tuple[Image, list[TrueCard]]:
    """With `mostly_backs`: backs, jokers and what is mistaken for them, at the sizes at which they are looked for.

    With `hard`: more large print, and more of a low camera. With `foreign`: mostly other packs' faces.
    """
    low, high = rng.choices(
        [(22, 42), (42, 72), (72, 125), (125, 250), (250, 480)],
        [0, 60, 40, 0, 0] if mostly_backs or foreign else [10, 40, 36, 11, 3],
    )[0]
    width = rng.uniform(low, high)
    things = []
    for _ in range(rng.choice([0, 1, 2, 4]) + (3 if width < 42 else 0) + 2 * mostly_backs):
        oddment = rng.random() < 0.25
        sprite, size = (
            (random_oddment(library, rng), rng.uniform(0.5, 1.6)) if oddment else random_clutter(library, rng)
        )
        things.append(
            Placed(sprite, rng.uniform(0, side), rng.uniform(0, side), size * width, rng.uniform(0, math.tau))
        )
    if width < 125 and rng.random() < 0.14:
        box, size = card_box(library, rng), width * rng.uniform(0.95, 1.3)
        for _ in range(2):
            spots = _random_group(rng.uniform(0, side), rng.uniform(0, side), size, rng, "row")
            things += [Placed(box, x, y, size, angle) for x, y, angle in spots]
    wanted = (
        0
        if rng.random() < 0.1
        else min(18, (side / width) ** 2 * rng.uniform(0.18, 0.42) * (0.8 if mostly_backs else 1) + 1)
    )
    taken: list[Spot] = []
    for _ in range(30):
        if len(taken) >= wanted:
            break
        style = rng.choices(_STYLES, _SHARES_AMONG_BACKS if mostly_backs else _SHARES)[0]
        style = rng.choice(["single", "row", style]) if foreign else style
        group = _random_group(rng.uniform(0.1, 0.9) * side, rng.uniform(0.1, 0.9) * side, width, rng, style)
        group = [spot for spot in group if 0 < spot[0] < side and 0 < spot[1] < side]
        if all(math.dist(new[:2], old[:2]) > 1.15 * width for new in group for old in taken):
            deal = _random_deck(round(max(64, min(width * 1.5, 270))), library, rng, mostly_backs, hard)
            if foreign and rng.random() < 0.85:
                deal = random_pack(library, rng)
            things += [Placed(deal(), x, y, width, angle, rng.uniform(0.92, 1)) for x, y, angle in group]
            if mostly_backs and len(group) > 1 and rng.random() < (0.7 if style == "column" else 0.3):
                # The top card has been turned over, and draws the eye from what lies under it.
                turned = _random_deck(round(width * 1.5), library, rng, mostly_backs=False)()
                things[-1] = replace(things[-1], sprite=turned)
            taken += group
    if width < 125 and rng.random() < 0.2:
        size = 2 * HAND_LENGTH * width
        things.append(
            Placed(
                random_hand(library, rng), rng.uniform(0, side), rng.uniform(0, side), size, rng.uniform(0, math.tau)
            )
        )
    tilt = (
        rng.uniform(0.8, 1.12)
        if rng.random() < (0.4 if hard else 0.25 if mostly_backs else 0.12)
        else rng.choice([0.15, 0.5, 0.7, 0.9]) * rng.random() ** 0.6
    )
    # A phone close to the table sees the near end of a card much larger than the far end.
    distance = rng.uniform(0.8, 1.6) + width / side if hard else 1.6
    view = tilted_view(side, side, tilt, rng.uniform(0, math.tau), distance)
    picture, truth = draw_table(random_surface(side, side, library, rng), things, view, rng.uniform(0.1, 0.6))
    return random_camera(rng).shoot(uneven_light(picture, rng), rng), truth


def lookalike_table(side: int, library: Library, rng: Random) -> tuple[Image, list[TrueCard]]:
    """Cards beside what passes for one when its size is not known. Those have the mark "nothing"."""
    things = []
    for column, row in rng.sample([*product(range(3), repeat=2)], rng.choice([4, 9, 9])):
        x, y, width, angle = (
            (column + 0.55) * side / 3.1,
            (row + 0.55) * side / 3.1,
            rng.uniform(48, 80),
            rng.uniform(0, 7),
        )
        if (style := rng.random()) < 0.55:
            lookalike = (random_oddment if style < 0.35 else random_lookalike)(library, rng)
            # Half of a larger thing has a card's size too.
            things.append(Placed(replace(lookalike, mark="nothing"), x, y, width * rng.choice([1, 1, 1.45]), angle))
        elif style < 0.9:
            deal = _random_deck(round(width * 1.5), library, rng, mostly_backs=True)
            count, pitch = rng.choice([1, 1, 2, 2, 3]), width * rng.uniform(0.65, 1.2)
            for along in np.linspace(-1, 1, count) * (count - 1) * pitch / 2:
                place = x + along * math.cos(angle) + rng.gauss(0, 3), y + along * math.sin(angle) + rng.gauss(0, 3)
                things.append(Placed(deal(), *place, width, angle + rng.gauss(0, 0.06)))
    things.sort(key=lambda thing: thing.sprite.mark != "nothing")
    surface = (busy_surface if rng.random() < 0.55 else random_surface)(side, side, library, rng)
    view = tilted_view(side, side, 0.6 * rng.random(), rng.uniform(0, math.tau))
    picture, truth = draw_table(surface, things, view, rng.uniform(0.1, 0.6))
    return random_camera(rng).shoot(uneven_light(picture, rng), rng), truth


def mat_table(side: int, library: Library, rng: Random) -> tuple[Image, list[TrueCard]]:
    """A cloth with rows of printed places, of which some hold a card. The empty ones have the mark "nothing"."""
    width, boxes, cards = rng.uniform(34, 75), [], []
    deal, size = _random_deck(round(max(64, width * 1.5)), library, rng, rng.random() < 0.3), rng.uniform(0.98, 1.3)
    angle, bend, line = rng.uniform(0, math.tau), rng.choice([0, rng.uniform(-0.25, 0.25)]), rng.random()
    for row in (-1, 0, 1):
        turn, reach = angle - 2 * bend, 2 * size * width
        x, y = side / 2 + reach * (
            row * np.array([-math.sin(angle), math.cos(angle)]) - (math.cos(angle), math.sin(angle))
        )
        for _ in range(5):
            box = replace(card_box(library, rng, Random(line)), mark="nothing")
            if rng.random() < 0.4:
                askew = rng.choice([0.08, 0.15, 0.3])
                place = x + rng.gauss(0, askew * width), y + rng.gauss(0, askew * width)
                cards.append(Placed(deal(), *place, width, turn + rng.gauss(0, askew)))
            boxes.append(Placed(box, x, y, size * width, turn))
            pitch, turn = size * width * rng.uniform(1.1, 1.2), turn + bend
            x, y = x + pitch * math.cos(turn), y + pitch * math.sin(turn)
    colour = hsv(rng.choice([0.38, 0.42, 0.6, 0, rng.random()]), rng.uniform(0.2, 0.9), rng.uniform(0.08, 0.6))
    cloth = blank(side, side, colour) if rng.random() < 0.75 else random_surface(side, side, library, rng)
    view = tilted_view(side, side, 0.9 * rng.random(), rng.uniform(0, math.tau))
    picture, things = draw_table(cloth, boxes + cards, view, rng.uniform(0, 0.3))
    # A box under a card is not a thing of its own.
    things = [
        each
        for each in things
        if all(
            each.mark != "nothing" or each.patch.distance(other.patch) > 0.5 * width for other in things[len(boxes) :]
        )
    ]
    return random_camera(rng).shoot(uneven_light(picture, rng), rng), things
