"""The fonts and artwork that scenes are drawn from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from random import Random

import cv2
import numpy as np

from rules.cards import BY_CODE, STANDARD_DECK, Card, Suit
from vision.geometry import Floats, Image, shrink
from vision.networks.labels import printed_letter
from vision.scenes.artwork import ArtDeck, load_art, load_picture
from vision.scenes.glyphs import BUILT_IN_FONT, curve_suits, font_suits
from vision.scenes.paint import fit

_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp"}
_VIEWS = ("coco-open", "dice-on-table")
"""Sets of backgrounds that are no table tops."""


@dataclass
class Library:
    """Empty, it still draws whole tables, with the font that Pillow brings."""

    fonts: Sequence[str] = (BUILT_IN_FONT,)
    decks: list[ArtDeck] = field(default_factory=list)
    backs: list[Image] = field(default_factory=list)
    jokers: list[Image] = field(default_factory=list)
    surfaces: list[list[Image]] = field(default_factory=list)
    clutter: list[list[Image]] = field(default_factory=list)
    hands: list[Image] = field(default_factory=list)
    packs: list[list[Image]] = field(default_factory=list)
    """The faces of other packs than the French."""

    @property
    def cutouts(self) -> list[Image]:
        """The clutter that has an outline of its own."""
        return [picture for group in self.clutter for picture in group if picture.shape[2] == 4]

    @cached_property
    def letters(self) -> dict[str, list[Image]]:
        """Rank glyphs cut from the decks, by printed letter."""
        found = defaultdict(list)
        for deck in self.decks:
            for card, (rank_mask, _) in deck.glyphs.items():
                if card.rank:
                    found[printed_letter(card.rank, deck.language)].append(rank_mask)
        return dict(found)

    @cached_property
    def scenic(self) -> list[Image]:
        """The backgrounds that are pictures of something, and not just a texture."""
        return [
            picture for group in self.surfaces for picture in group if fit(picture, 8, 8).std(axis=(0, 1)).mean() > 22
        ]

    @cached_property
    def suit_styles(self) -> list[dict[Suit, Image]]:
        cut = [{card.suit: masks[1] for card, masks in deck.glyphs.items() if card.suit} for deck in self.decks]
        typeset = [style for font in self.fonts if (style := font_suits(font))]
        curved = [curve_suits(Random(seed)) for seed in range(16)]
        return [style for style in cut if len(style) == len(Suit)] * 2 + typeset + curved


def load_library(
    folders: Iterable[Path], fonts: Sequence[str] = (), held_out: Sequence[str] = (), *, testing: bool = False
) -> Library:
    """Sort pictures by their names and folders, as datasets/README.md describes.

    Paths that match a `held_out` pattern are left out, or with `testing` are the only ones taken.
    """
    library = Library(tuple(fonts) or (BUILT_IN_FONT,))
    faces: dict[Path, dict[Card, Path]] = defaultdict(dict)
    surfaces: dict[Path, list[Image]] = defaultdict(list)
    clutter: dict[Path, list[Image]] = defaultdict(list)
    packs: dict[Path, list[Image]] = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES):
        if any(fnmatch(path.as_posix(), f"*/{pattern}") for pattern in held_out) != testing:
            continue
        name = path.stem.upper()
        if "backgrounds" in path.parts:
            surfaces[path.parent].append(shrink(load_picture(path)[..., :3], 640))
        elif "distractors" in path.parts:
            group = library.hands if path.parent.name == "hands" else clutter[path.parent]
            group.append(shrink(load_picture(path), 480))
        elif "pack-art" in path.parts:
            packs[path.parent].append(shrink(load_picture(path)[..., :3], 300))
        elif name.startswith(("BACK", "JOKER")):
            (library.backs if name.startswith("BACK") else library.jokers).append(load_art(path))
        elif name in BY_CODE:
            faces[path.parent][BY_CODE[name]] = path
    library.decks = [ArtDeck(folder.name, files) for folder, files in faces.items() if len(files) == len(STANDARD_DECK)]
    library.surfaces, library.clutter = list(surfaces.values()), list(clutter.values())
    library.packs = list(packs.values())
    return library


def load_held_out(folders: Sequence[Path], patterns: Sequence[str]) -> Library:
    """Only what training never saw, with table tops for backgrounds."""
    library, trained = load_library(folders, held_out=patterns, testing=True), load_library(folders, held_out=patterns)
    sets = [each for folder in folders for each in sorted(folder.glob("backgrounds/*/")) if each.name not in _VIEWS]
    library.surfaces = load_library(sets, held_out=patterns, testing=True).surfaces
    library.backs, library.jokers = _unseen(library.backs, trained.backs), _unseen(library.jokers, trained.jokers)
    return library


def _unseen(pictures: list[Image], trained: list[Image]) -> list[Image]:
    """Some decks share a back or a joker, perhaps in another colour."""

    def pattern_of(picture: Image) -> Floats:
        grey = cv2.cvtColor(fit(picture, 48, 68), cv2.COLOR_BGR2GRAY).astype(np.float32).ravel()
        return (grey - grey.mean()) / (grey.std() * len(grey) ** 0.5 + 1e-6)

    known = [pattern_of(picture) for picture in trained]
    return [picture for picture in pictures if all(abs(each @ pattern_of(picture)) < 0.85 for each in known)]
