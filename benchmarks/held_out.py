"""Tables drawn only from artwork that training never saw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from rules.cards import JOKER, STANDARD_DECK, Card
from vision.geometry import Image, Patch
from vision.labels import Language
from vision.scenes.artwork import ArtDeck
from vision.scenes.camera import CHEAP_WEBCAM, Camera, uneven_light
from vision.scenes.clutter import HAND_LENGTH, random_clutter, random_hand, random_surface
from vision.scenes.faces import Sprite, art_face
from vision.scenes.library import Library, load_library
from vision.scenes.paint import fit, with_corners
from vision.scenes.random_tables import sleeved
from vision.scenes.table import Placed, draw_table, tilted_view
from vision.training.recipe import load_recipe

RECIPE = Path(__file__).parents[1] / "datasets" / "recipe.toml"
SIZE = (1280, 720)
_NOT_TABLE_TOPS = ("coco-open", "dice-on-table")
art_option = click.option(
    "--art", required=True, type=click.Path(exists=True, path_type=Path), help="The artwork's folder."
)


def _outline(picture: Image) -> Image:
    grey = cv2.cvtColor(fit(picture, 48, 68), cv2.COLOR_BGR2GRAY).astype(np.float32).ravel()
    return (grey - grey.mean()) / (grey.std() * len(grey) ** 0.5 + 1e-6)


def _unseen(pictures: list[Image], trained: list[Image]) -> list[Image]:
    """Some decks share a back or a joker, perhaps in another colour."""
    known = np.array([_outline(picture) for picture in trained])
    return [picture for picture in pictures if np.abs(known @ _outline(picture)).max() < 0.85]


def held_out_library(art: Path, backs: Path | None = None) -> Library:
    """`backs` is a folder of other designs to use."""
    patterns = load_recipe(RECIPE).held_out
    table_tops = [folder for folder in sorted((art / "backgrounds").iterdir()) if folder.name not in _NOT_TABLE_TOPS]
    library, trained = load_library([art], held_out=patterns, testing=True), load_library([art], held_out=patterns)
    library.surfaces = load_library(table_tops, held_out=patterns, testing=True).surfaces
    library.backs = load_library([backs]).backs if backs else library.backs
    library.backs, library.jokers = _unseen(library.backs, trained.backs), _unseen(library.jokers, trained.jokers)
    return library


@dataclass(frozen=True)
class Trial:
    picture: Image
    places: list[tuple[Card | None, Patch]]
    """Each card, or None for a back, and where it lies."""
    dutch: bool = False

    @property
    def cards(self) -> list[Card]:
        return [card for card, _ in self.places if card]

    @property
    def face_down(self) -> int:
        return len(self.places) - len(self.cards)


@dataclass(frozen=True)
class Setting:
    """Half of all tables are seen through the cheap webcam, at 960×540."""

    tilt: float = 0.35
    glare: float = 0.1
    shadows: float = 0.15
    clutter: int = 2
    sleeves: bool = False
    mirrored: bool = False
    webcam: float = 0.5
    card_size: float = 1
    exposure: float = 1.1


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
    view = tilted_view(*SIZE, setting.tilt * rng.uniform(0.5, 1), rng.choice([0, math.pi]) + rng.gauss(0, 0.2))
    picture, truth = draw_table(random_surface(*SIZE, library, rng), things, view)
    picture = uneven_light(picture, rng, setting.glare, setting.shadows)
    picture = (
        CHEAP_WEBCAM.shoot(fit(picture, 960, 540), rng)
        if rng.random() < setting.webcam
        else Camera((setting.exposure,) * 3).shoot(picture, rng)
    )
    scale = picture.shape[1] / SIZE[0]
    places = [
        (each.card, replace(each.patch.scaled(scale), x=each.patch.x * scale, y=each.patch.y * scale)) for each in truth
    ]
    return Trial(cv2.flip(picture, 1) if setting.mirrored else picture, places, dutch)


def _alone(sprites: Sequence[Sprite]) -> list[Cluster]:
    return [[(sprite, 0, 0, 0)] for sprite in sprites]


def _faces(deck: ArtDeck, count: int, rng: Random) -> list[Sprite]:
    return [art_face(deck, card, 180) for card in rng.sample(STANDARD_DECK, count)]


def plain_table(deck: ArtDeck, library: Library, rng: Random, setting: Setting) -> Trial:
    return photograph(
        _alone(_faces(deck, rng.randint(3, 7), rng)), library, rng, setting, deck.language == Language.DUTCH
    )


def _backs(library: Library, rng: Random, plain: bool = False) -> Trial:
    """With `plain`, they lie apart, under an ordinary camera, with no clutter."""
    back, deck = whole_picture(rng.choice(library.backs), "back"), rng.choice(library.decks)
    clusters = _alone(_faces(deck, rng.randint(0, 2), rng))
    for _ in range(rng.randint(1, 2)):
        count, pitch = rng.randint(1, 3), rng.choice([rng.uniform(0.72, 0.95), rng.uniform(1.05, 1.2)])
        pitch = 1.15 if plain else pitch
        clusters.append(
            [(back, (n - (count - 1) / 2) * pitch, rng.gauss(0, 0.06), rng.gauss(0, 0.07)) for n in range(count)]
        )
    return photograph(
        clusters, library, rng, Setting(webcam=0, clutter=0) if plain else Setting(), deck.language == Language.DUTCH
    )


def _joker(library: Library, rng: Random) -> Trial:
    return photograph(_alone([whole_picture(rng.choice(library.jokers), "joker", JOKER)]), library, rng, Setting())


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
    return photograph(_alone(sprites), library, rng, Setting(), deck.language == Language.DUTCH)


def _twice(library: Library, rng: Random) -> Trial:
    four_corners = rng.random() < 0.5
    deck = rng.choice([deck for deck in library.decks if deck.four_corners == four_corners])
    twin, *others = _faces(deck, rng.randint(1, 3), rng)
    pitch = rng.choice([None, rng.uniform(1.02, 1.2), rng.uniform(0.35, 0.85)])
    pair: list[Cluster] = _alone([twin, twin])
    if pitch:
        pair = [[(twin, side * pitch / 2, rng.gauss(0, 0.08), rng.gauss(0, 0.08)) for side in (-1, 1)]]
    return photograph(pair + _alone(others), library, rng, Setting(), deck.language == Language.DUTCH)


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


def _of_decks(wanted: Callable[[ArtDeck], bool], **setting: float) -> Callable[[Library, Random], Trial]:
    def trial(library: Library, rng: Random) -> Trial:
        return plain_table(rng.choice(list(filter(wanted, library.decks))), library, rng, replace(Setting(), **setting))  # type: ignore[arg-type]

    return trial


TRIALS: dict[str, Callable[[Library, Random], Trial]] = {
    "backs": _backs,
    "backs, plainly laid": lambda library, rng: _backs(library, rng, plain=True),
    "jokers": _joker,
    "no index": _no_index,
    "same card twice": _twice,
    "no cards": lambda library, rng: photograph([], library, rng, Setting(clutter=6)),
    "German": _of_decks(lambda deck: deck.language == Language.GERMAN),
    "French": _of_decks(lambda deck: deck.language == Language.FRENCH),
    "Dutch": _of_decks(lambda deck: deck.language == Language.DUTCH),
    "four-colour": _of_decks(lambda deck: "4colour" in deck.name),
    "jumbo": _of_decks(lambda deck: "jumbo" in deck.name),
    "overlapping": _overlapping,
    "sleeves": _of_decks(bool, sleeves=True),
    "glare": _of_decks(bool, glare=1),
    "shadows": _of_decks(bool, shadows=1),
    "tilted 25° to 50°": _of_decks(bool, tilt=0.87),
    "mirrored": _of_decks(bool, mirrored=True),
    "far away": _of_decks(bool, card_size=0.68, tilt=0.7, webcam=1),
    "overexposed": _of_decks(bool, exposure=2.1, glare=0.5, tilt=0.7, webcam=0),
}
