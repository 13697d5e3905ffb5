"""`upcard games`, and finding a game by its name or its file."""

import json
from pathlib import Path

import click

from rules.game import Game
from server.cli.options import json_option
from server.defaults import default_data_folder
from server.storage.library import Library, read_game, review_game

_OUR_FAULT = "The file has no mistake, but Upcard went wrong in random play of it. Please report this, with the file:"

data_option = click.option(
    "--data", type=click.Path(path_type=Path), help="Where your own games are kept.  [default: your data folder]"
)


def library_in(data: Path | None) -> Library:
    folder = data.expanduser() if data else default_data_folder()
    if not (folder / "packs").is_dir():
        return Library(folder / "games")
    from server.packs.library import PackLibrary  # It loads OpenCV, which takes a moment.

    return Library(folder / "games", PackLibrary(folder / "packs").packs)


def is_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def find_game(name: str, data: Path | None) -> Game:
    library = library_in(data)
    return read_game(Path(name).expanduser(), library.packs) if is_file(name) else library.get(name)


@click.group()
def games() -> None:
    """List the games, or check a game's file."""


@games.command("list")
@data_option
@json_option
def list_games(data: Path | None, as_json: bool) -> None:
    """A line for each game. Files with a mistake are named on standard error."""
    for game in library_in(data).listed:
        if game.problem:
            click.echo(f"{game.file}: {game.problem}", err=True)
        elif as_json:
            click.echo(json.dumps({"name": game.name, "title": game.title, "summary": game.summary, "file": game.file}))
        else:
            click.echo(f"{game.name:<18} {game.title:<24} {game.file or 'built in'}")


@games.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@data_option
def check(file: Path, data: Path | None) -> None:
    """Runs FILE's examples and a little random play. Exits with 1, and names each mistake, if there are any."""
    from server.laws.evenings import short_run  # It loads all of play, which the other commands do without.

    found = review_game(file, packs := library_in(data).packs)
    if not (rules := found.rules) or found.failures:
        raise click.ClickException("\n".join([*found.mistakes, *found.failures, *found.notes]))
    if breaches := short_run(read_game(file, packs)):
        raise click.ClickException("\n".join([_OUR_FAULT, *breaches]))
    click.echo(f"{rules.title} ({rules.name}) is sound. Its moves: {', '.join(rules.moves)}.")
    examples = f"Its examples hold ({found.examples})" if found.examples else "It has no examples"
    click.echo(f"{examples}, and nothing went wrong in a short run of random play.")
    for note in found.notes:
        click.echo(note)
