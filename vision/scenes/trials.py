"""Drawn tables of one kind each, on which the vote is fitted and the recogniser is measured."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from rules.cards import JOKER, STANDARD_DECK, Card, Rank
from vision.geometry import Image
from vision.networks.labels import Language
from vision.scenes.artwork import ArtDeck
from vision.scenes.backs import lattice_back, random_back
from vision.scenes.busy_tops import busy_surface
from vision.scenes.camera import CHEAP_WEBCAM, Camera, uneven_light
from vision.scenes.clutter import HAND_LENGTH, random_clutter, random_hand, random_surface
from vision.scenes.faces import Sprite, art_face, designed_face, large_print, random_design
from vision.scenes.foreign import random_pack
from vision.scenes.library import Library
from vision.scenes.oddments import random_oddment
from vision.scenes.paint import fit, with_corners
from vision.scenes.random_tables import mat_table, sleeved
from vision.scenes.table import Placed, TrueCard, draw_table, tilted_view

SIZE = (1280, 720)


@dataclass(frozen=True)
class Trial:
    picture: Image
    truth: list[TrueCard]
    dutch: bool = False

    @property
    def cards(self) -> list[Card]:
        return [each.card for each in self.truth if each.card]

    @property
    def face_down(self) -> int:
        return sum(each.mark == "back" for each in self.truth)


@dataclass(frozen=True)
class Setting:
    """Half of all tables are seen through the cheap webcam, at 960×540."""

    tilt: float = 0.35
    least_tilt: float = 0.5
    """As a share of `tilt`."""
    glare: float = 0.1
    shadows: float = 0.15
    clutter: int = 2
    sleeves: bool = False
    mirrored: bool = False
    webcam: float = 0.5
    card_size: float = 1
    exposure: float = 1.1
    surface: Callable[[int, int, Library, Random], Image] = random_surface


Cluster = list[tuple[Sprite, float, float, float]]
"""Sprites with their offsets in card widths, and their turns."""


def whole_picture(picture: Image, mark: str, card: Card | None = None) -> Sprite:
    return Sprite(with_corners(fit(picture, 180, 259)), mark, card)


def photograph(
    clusters: Sequence[Cluster], library: Library, rng: Random, setting: Setting, dutch: bool = False
) -> Trial:
    """Each cluster, and each piece of clutter, gets a cell of its own."""
    width = rng.uniform(85, 125) * setting.card_size
    columns = 3 if any(len(cluster) > 1 for cluster in clusters) else 5
    cells = [((column + 0.5) / columns, y) for column in range(columns) for y in (0.27, 0.73)]
    cells = [(SIZE[0] * (0.05 + 0.9 * x), SIZE[1] * y) for x, y in rng.sample(cells, len(cells))]
    things = []
    for x, y in cells[len(clusters) :][: setting.clutter]:
        sprite, size = random_clutter(library, rng)
        things.append(Placed(sprite, x, y, size * width, rng.uniform(0, math.tau)))
    if not clusters and rng.random() < 0.5:
        things.append(Placed(random_hand(library, rng), *cells[-1], 2 * HAND_LENGTH * width, rng.uniform(0, math.tau)))
    sleeve_colour = rng.random()
    for cluster, (x, y) in zip(clusters, cells, strict=False):
        angle = rng.uniform(0, math.tau) if len(cluster) == 1 else rng.choice([0, math.pi]) + rng.gauss(0, 0.15)
        cos, sin = math.cos(angle) * width, math.sin(angle) * width
        for sprite, across, down, turn in cluster:
            sprite = sleeved(sprite, Random(sleeve_colour)) if setting.sleeves else sprite
            things.append(
                Placed(sprite, x + across * cos - down * sin, y + across * sin + down * cos, width, angle + turn)
            )
    view = tilted_view(
        *SIZE, setting.tilt * rng.uniform(setting.least_tilt, 1), rng.choice([0, math.pi]) + rng.gauss(0, 0.2)
    )
    picture, truth = draw_table(setting.surface(*SIZE, library, rng), things, view)
    picture = uneven_light(picture, rng, setting.glare, setting.shadows)
    picture = (
        CHEAP_WEBCAM.shoot(fit(picture, 960, 540), rng)
        if rng.random() < setting.webcam
        else Camera((setting.exposure,) * 3).shoot(picture, rng)
    )
    truth = _zoomed(truth, picture.shape[1] / SIZE[0])
    return Trial(cv2.flip(picture, 1) if setting.mirrored else picture, truth, dutch)


def _zoomed(truth: Sequence[TrueCard], zoom: float) -> list[TrueCard]:
    matrix = np.eye(3) * zoom
    return [
        replace(
            card,
            patch=card.patch.transformed(matrix),
            indices=[replace(index, patch=index.patch.transformed(matrix)) for index in card.indices],
            corners=None if card.corners is None else card.corners * zoom,
        )
        for card in truth
    ]


def alone(sprites: Sequence[Sprite]) -> list[Cluster]:
    return [[(sprite, 0, 0, 0)] for sprite in sprites]


def _faces(deck: ArtDeck, count: int, rng: Random) -> list[Sprite]:
    return [art_face(deck, card, 180) for card in rng.sample(STANDARD_DECK, count)]


def plain_table(deck: ArtDeck, library: Library, rng: Random, setting: Setting) -> Trial:
    return photograph(
        alone(_faces(deck, rng.randint(3, 7), rng)), library, rng, setting, deck.language == Language.DUTCH
    )


def _backs(library: Library, rng: Random, plain: bool = False) -> Trial:
    """With `plain`, they lie apart, under an ordinary camera, with no clutter."""
    back, deck = whole_picture(rng.choice(library.backs), "back"), rng.choice(library.decks)
    clusters = alone(_faces(deck, rng.randint(0, 2), rng))
    for _ in range(rng.randint(1, 2)):
        count, pitch = rng.randint(1, 3), rng.choice([rng.uniform(0.72, 0.95), rng.uniform(1.05, 1.2)])
        pitch = 1.15 if plain else pitch
        clusters.append(
            [(back, (n - (count - 1) / 2) * pitch, rng.gauss(0, 0.06), rng.gauss(0, 0.07)) for n in range(count)]
        )
    return photograph(
        clusters, library, rng, Setting(webcam=0, clutter=0) if plain else Setting(), deck.language == Language.DUTCH
    )


def _fanned_backs(library: Library, rng: Random) -> Trial:
    """Pairs of which the lower shows by a third or so. Half are of a fine pattern with no border."""
    back = whole_picture(rng.choice(library.backs), "back") if rng.random() < 0.5 else lattice_back(rng)
    deck = rng.choice(library.decks)
    pairs: list[Cluster] = []
    for _ in range(rng.randint(1, 2)):
        top = back if rng.random() < 0.75 else _faces(deck, 1, rng)[0]
        pairs.append([(back, 0, 0, 0), (top, rng.uniform(0.25, 0.5), rng.gauss(0.05, 0.08), rng.uniform(0.15, 0.6))])
    return photograph(pairs, library, rng, Setting(), deck.language == Language.DUTCH)


def _stacked_backs(library: Library, rng: Random) -> Trial:
    """Draw piles, which count as one back, and columns as in patience, whose top card is face up."""
    back = whole_picture(rng.choice(library.backs), "back") if rng.random() < 0.6 else random_back(library, rng)
    deck, stacks = rng.choice(library.decks), list[Cluster]()
    for top in _faces(deck, rng.randint(2, 3), rng):
        if is_a_pile := rng.random() < 0.4:
            sprites, across, down = [back] * rng.randint(4, 10), rng.gauss(0, 0.008), rng.gauss(0, 0.008)
        else:
            sprites, across, down = [back] * rng.randint(1, 3) + [top], 0, rng.uniform(0.26, 0.45)
        untidy, middle = 0.006 if is_a_pile else 0.035, (len(sprites) - 1) / 2
        places = (((n - middle) * across, (n - middle) * down) for n in range(len(sprites)))
        stacks.append(
            [
                (each, rng.gauss(x, untidy), y, rng.gauss(0, untidy))
                for each, (x, y) in zip(sprites, places, strict=True)
            ]
        )
    trial = photograph(stacks, library, rng, Setting(card_size=0.9), deck.language == Language.DUTCH)
    return replace(trial, truth=[each for each in trial.truth if each.visible > 0.12])


def _at_the_edge(library: Library, rng: Random) -> Trial:
    """The picture's edge cuts off up to half of the last card."""
    trial = rng.choice([_backs, _backs, _joker])(library, rng)
    last = max((each.patch for each in trial.truth), key=lambda patch: patch.x)
    return replace(trial, picture=trial.picture[:, : round(last.x + rng.uniform(0.05, 0.5) * last.width)].copy())


def _printed_boxes(library: Library, rng: Random) -> Trial:
    picture, things = mat_table(448, library, rng)
    shown = [
        each
        for each in things
        if each.mark != "nothing" and (each.visible > 0.5 or any(index.legible for index in each.indices))
    ]
    return Trial(
        picture, shown, dutch=any(each.mark == "V" and each.card and each.card.rank == Rank.QUEEN for each in shown)
    )


def _large_print(library: Library, rng: Random) -> Trial:
    design = replace(large_print(random_design(rng), rng), language=Language.ENGLISH)
    faces = [designed_face(design, card, 180, library, rng) for card in rng.sample(STANDARD_DECK, rng.randint(2, 5))]
    # Side by side, one card's rank and the next one's suit look like an index.
    pitch, pairs = rng.uniform(1.02, 1.2), (faces[first : first + 2] for first in range(0, len(faces), 2))
    rows = [
        [(face, (n - 0.5) * pitch, rng.gauss(0, 0.03), rng.gauss(0, 0.03)) for n, face in enumerate(pair)]
        for pair in pairs
    ]
    return photograph(rows if rng.random() < 0.6 else alone(faces), library, rng, Setting())


def _tight_fan(library: Library, rng: Random) -> Trial:
    """Of each card but the last, little more than the index shows."""
    deck, count = rng.choice(library.decks), rng.randint(4, 7)
    radius, step = rng.uniform(0.8, 1.1), max(box[2] for box in deck.index_boxes) / 240 * rng.uniform(0.72, 0.95)
    turns = [(number - (count - 1) / 2) * step for number in range(count)]
    fan: Cluster = [
        (face, radius * math.sin(turn), radius * (1 - math.cos(turn)), turn)
        for face, turn in zip(_faces(deck, count, rng), turns, strict=True)
    ]
    return photograph([fan], library, rng, Setting(card_size=1.25, clutter=0), deck.language == Language.DUTCH)


def _close_up(library: Library, rng: Random) -> Trial:
    """Only a corner of the card is in the picture."""
    deck, side = rng.choice(library.decks), 560
    face, width, angle = (
        art_face(deck, rng.choice(STANDARD_DECK), 240),
        side * rng.uniform(1.1, 2.4),
        rng.gauss(0, 0.25),
    )
    placed = Placed(face, 0, 0, width, angle)
    across, down = face.indices[0].mean(axis=0) - 0.5
    patch = placed.patch
    x, y = side * rng.uniform(0.38, 0.6) - patch.right * across * patch.width - patch.down * down * patch.height
    picture, truth = draw_table(random_surface(side, side, library, rng), [replace(placed, x=x, y=y)])
    return Trial(Camera().shoot(uneven_light(picture, rng, 0.1, 0.15), rng), truth, deck.language == Language.DUTCH)


def _joker(library: Library, rng: Random) -> Trial:
    return photograph(alone([whole_picture(rng.choice(library.jokers), "joker", JOKER)]), library, rng, Setting())


def _no_index(library: Library, rng: Random) -> Trial:
    """One card's corners are washed out."""
    deck = rng.choice(library.decks)
    worn, *others = _faces(deck, rng.randint(1, 4), rng)
    picture = worn.picture.copy()
    for ends in worn.indices:
        (x, top), (_, bottom) = np.sort(ends * picture.shape[1::-1], axis=0)
        reach = 0.36 * (bottom - top)
        corner = picture[max(0, round(top - 3)) : round(bottom + 3), max(0, round(x - reach)) : round(x + reach), :3]
        corner[:] = np.percentile(corner, 80, axis=(0, 1))
    sprites = [replace(worn, picture=picture, indices=[]), *others]
    return photograph(alone(sprites), library, rng, Setting(), deck.language == Language.DUTCH)


def _twice(library: Library, rng: Random) -> Trial:
    four_corners = rng.random() < 0.5
    deck = rng.choice([deck for deck in library.decks if deck.four_corners == four_corners] or library.decks)
    twin, *others = _faces(deck, rng.randint(1, 3), rng)
    pitch = rng.choice([None, rng.uniform(1.02, 1.2), rng.uniform(0.35, 0.85)])
    pair: list[Cluster] = alone([twin, twin])
    if pitch:
        pair = [[(twin, side * pitch / 2, rng.gauss(0, 0.08), rng.gauss(0, 0.08)) for side in (-1, 1)]]
    return photograph(pair + alone(others), library, rng, Setting(), deck.language == Language.DUTCH)


def _overlapping(library: Library, rng: Random) -> Trial:
    deck = rng.choice(library.decks)
    faces, pitch, fan = _faces(deck, 6, rng), rng.uniform(0.35, 0.85), rng.choice([0, 0.15])
    rows = [
        [
            (face, (n - 1) * pitch, rng.gauss(0, 0.06), (n - 1) * fan + rng.gauss(0, 0.04))
            for n, face in enumerate(three)
        ]
        for three in (faces[:3], faces[3:])
    ]
    return photograph(rows, library, rng, Setting(), deck.language == Language.DUTCH)


def _columns(library: Library, rng: Random) -> Trial:
    """As in patience: straight, with little more than the index showing of all but the last card."""
    deck, lengths = rng.choice(library.decks), [rng.randint(2, 4) for _ in range(2)]
    faces, foot = _faces(deck, sum(lengths), rng), deck.index_boxes[1][3] / 240
    pitch, untidy = foot * rng.uniform(1.05, 1.35), rng.choice([0.005, 0.03])
    columns: list[Cluster] = [
        [
            (faces.pop(), rng.gauss(0, untidy), (n - (length - 1) / 2) * pitch, rng.gauss(0, untidy))
            for n in range(length)
        ]
        for length in lengths
    ]
    return photograph(columns, library, rng, Setting(card_size=0.9), deck.language == Language.DUTCH)


def _oddments(library: Library, rng: Random) -> Trial:
    """Wrappers, notes and scraps of about a card's size, with or without cards beside them."""
    deck, size = rng.choice(library.decks), rng.choice([1, 1, 1.6])
    sprites = [random_oddment(library, rng) for _ in range(rng.randint(1, 4))]
    sprites += _faces(deck, rng.choice([0, 0, 2, 3]), rng)
    return photograph(alone(sprites), library, rng, Setting(card_size=size), deck.language == Language.DUTCH)


def _busy_top(library: Library, rng: Random) -> Trial:
    deck = rng.choice(library.decks)
    sprites = _faces(deck, rng.choice([0, 0, 2, 3]), rng)
    sprites += [whole_picture(rng.choice(library.backs), "back")] * (rng.randint(0, 2) if sprites else 0)
    return photograph(alone(sprites), library, rng, Setting(surface=busy_surface), deck.language == Language.DUTCH)


def _other_pack(library: Library, rng: Random) -> Trial:
    deal = random_pack(library, rng)
    return photograph(alone([deal() for _ in range(rng.randint(1, 6))]), library, rng, Setting(tilt=0.7, least_tilt=0))


def _tiny(library: Library, rng: Random) -> Trial:
    """A table in a picture so small that its cards are 17 to 40 pixels wide."""
    trial = plain_table(rng.choice(library.decks), library, rng, Setting(webcam=0))
    zoom = rng.uniform(17, 40) / trial.truth[0].patch.width
    return Trial(fit(trial.picture, zoom * SIZE[0], zoom * SIZE[1]), _zoomed(trial.truth, zoom), trial.dutch)


def _of_decks(wanted: Callable[[ArtDeck], bool], **setting: float) -> Callable[[Library, Random], Trial]:
    def trial(library: Library, rng: Random) -> Trial:
        return plain_table(rng.choice(list(filter(wanted, library.decks))), library, rng, replace(Setting(), **setting))  # type: ignore[arg-type]

    return trial


TRIALS: dict[str, Callable[[Library, Random], Trial]] = {
    "backs": _backs,
    "backs, plainly laid": lambda library, rng: _backs(library, rng, plain=True),
    "fanned backs": _fanned_backs,
    "stacked backs": _stacked_backs,
    "at the edge": _at_the_edge,
    "printed boxes": _printed_boxes,
    "jokers": _joker,
    "no index": _no_index,
    "same card twice": _twice,
    "no cards": lambda library, rng: photograph([], library, rng, Setting(clutter=6)),
    "German": _of_decks(lambda deck: deck.language == Language.GERMAN),
    "French": _of_decks(lambda deck: deck.language == Language.FRENCH),
    "Dutch": _of_decks(lambda deck: deck.language == Language.DUTCH),
    "four-colour": _of_decks(lambda deck: "4colour" in deck.name),
    "jumbo": _of_decks(lambda deck: "jumbo" in deck.name),
    "large print": _large_print,
    "overlapping": _overlapping,
    "columns": _columns,
    "oddments": _oddments,
    "busy tops": _busy_top,
    "other packs": _other_pack,
    "tight fan": _tight_fan,
    "close-up": _close_up,
    "sleeves": _of_decks(bool, sleeves=True),
    "glare": _of_decks(bool, glare=1),
    "shadows": _of_decks(bool, shadows=1),
    "tilted 25° to 50°": _of_decks(bool, tilt=0.87),
    "tilted 50° to 60°": _of_decks(bool, tilt=1.05, least_tilt=0.83, card_size=1.3),
    "mirrored": _of_decks(bool, mirrored=True),
    "far away": _of_decks(bool, card_size=0.68, tilt=0.7, webcam=1),
    "tiny": _tiny,
    "overexposed": _of_decks(bool, exposure=2.1, glare=0.5, tilt=0.7, webcam=0),
}
