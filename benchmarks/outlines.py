"""How many cards of other packs the outliner finds, and how near it puts their corners."""

from dataclasses import replace
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.held_out import RECIPE, art_option, held_out_library
from vision.geometry import Floats
from vision.networks.runtime import SHIPPED_MODELS
from vision.recogniser import Recogniser
from vision.scenes.foreign import pack_from_art
from vision.scenes.library import load_library
from vision.scenes.trials import Setting, alone, photograph
from vision.training.recipe import load_recipe

_FOUND = 0.2
"""In card widths: the mean miss of the corners, up to which a card counts as found."""


def corner_miss(found: Floats, true: Floats) -> float:
    """The mean distance of the corners in card widths, with the card taken either way up."""
    misses = (np.linalg.norm(np.roll(found, half, axis=0) - true, axis=1).mean() for half in (0, 2))
    return float(min(misses) / np.linalg.norm(true[1] - true[0]))


@click.command()
@art_option
@click.option("--pack-art", required=True, type=click.Path(exists=True, path_type=Path), help="The packs' folder.")
@click.option("--tables", default=100, help="Of each tilt.")
@click.option("--seed", default="report")
@click.option("--models", type=click.Path(path_type=Path), default=SHIPPED_MODELS)
def main(art: Path, pack_art: Path, tables: int, seed: str, models: Path) -> None:
    """On drawn tables of the packs that the recipe holds out. An outline counts from a score of 0.5."""
    packs = load_library([pack_art], held_out=load_recipe(RECIPE).held_out, testing=True).packs
    library, recogniser = replace(held_out_library(art), packs=packs), Recogniser(models)
    for name, setting in (("from above", Setting()), ("tilted 25° to 50°", Setting(tilt=0.87))):
        misses, invented = [], 0
        for number in range(tables):
            rng = Random(f"{seed} {name} {number}")
            deal = pack_from_art(library, rng)
            trial = photograph(alone([deal() for _ in range(5)]), library, rng, setting)
            found = [each.corners for each in recogniser.outlines(trial.picture) if each.score > 0.5]
            truth = [card.corners for card in trial.truth if card.corners is not None]
            misses += [min((corner_miss(each, true) for each in found), default=1) for true in truth]
            invented += sum(all(corner_miss(each, true) > _FOUND for true in truth) for each in found)
        near = [miss for miss in misses if miss <= _FOUND]
        click.echo(
            f"{name}: found {len(near) / len(misses):.1%} of {len(misses)}, {invented} other outlines, corners off "
            f"by a median {np.median(near):.1%} of the width, 95th percentile {np.percentile(near, 95):.1%}"
        )


if __name__ == "__main__":
    main()
