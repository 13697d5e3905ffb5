"""The artwork that training never saw."""

from pathlib import Path

import click

from vision.scenes.library import Library, load_held_out
from vision.training.recipe import load_recipe

RECIPE = Path(__file__).parents[1] / "datasets" / "recipe.toml"
art_option = click.option(
    "--art", required=True, type=click.Path(exists=True, path_type=Path), help="The artwork's folder."
)


def held_out_library(art: Path) -> Library:
    return load_held_out([art], load_recipe(RECIPE).held_out)
