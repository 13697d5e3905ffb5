"""`upcard train`."""

from importlib.util import find_spec
from pathlib import Path

import click

from server.cli.options import FOLDER


@click.command()
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--recipe",
    "recipe_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Fonts, rounds and what to hold out.",
)
@click.option(
    "--art", multiple=True, type=FOLDER, help="A folder of decks, backgrounds and distractors. May be repeated."
)
@click.option("--photos", multiple=True, type=FOLDER, help="A folder of labelled photos. May be repeated.")
@click.option("--vote-photos", multiple=True, type=FOLDER, help="Other labelled photos, on which to fit the vote.")
def train(
    work: Path, recipe_file: Path | None, art: tuple[Path, ...], photos: tuple[Path, ...], vote_photos: tuple[Path, ...]
) -> None:
    """Train and export the models in the folder WORK. Run it again to resume."""
    if not find_spec("ultralytics"):
        raise click.ClickException('Training needs the train extra. In a checkout, run: pip install ".[train]"')
    from vision.training import run
    from vision.training.recipe import Recipe, load_recipe

    run.train(work, load_recipe(recipe_file) if recipe_file else Recipe(), art, photos, vote_photos)
    click.echo(f"The models are in {work}. Compare them with: upcard eval FOLDER --models {work}")
