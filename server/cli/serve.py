"""`upcard serve`."""

from pathlib import Path

import click

from rules.games import register
from server.cli.games import find_game, is_file
from server.defaults import DEFAULT_PORT, default_data_folder
from server.sharing.addresses import public_origin


@click.command()
@click.option(
    "--camera", metavar="SOURCE", help="A camera's number, a video, a stream's URL, photos, browser, demo or none."
)
@click.option(
    "--game", metavar="GAME", help="Play this at once, with no guide: a name from `upcard games list`, or a file."
)
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--data", type=click.Path(path_type=Path), help="Where campaigns are kept.  [default: your data folder]")
@click.option("--lan", is_flag=True, help="Let phones on this network join.")
@click.option("--public-url", metavar="URL", default="", help="The address of your tunnel or proxy in front of Upcard.")
@click.option("--no-browser", is_flag=True, help="Do not open the GM's page.")
def serve(
    camera: str | None, game: str | None, port: int, data: Path | None, lan: bool, public_url: str, no_browser: bool
) -> None:
    """Watch the table and serve the pages."""
    from server import launch

    if camera and camera.strip().lower() in ("browser", "demo", "none"):
        camera = camera.strip().lower()
    folder = data.expanduser() if data else default_data_folder()
    if game:
        rules = find_game(game, data)
        if is_file(game):
            register(rules)
        game = rules.name
    options = launch.Options(folder, port, camera, game, lan, public_origin(public_url), not no_browser)
    try:
        launch.run(options, click.echo)
    except launch.START_ERRORS as error:
        raise click.ClickException(str(error)) from error
