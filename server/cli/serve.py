"""`upcard serve`."""

import logging
import signal
import threading
import webbrowser
from pathlib import Path

import click
import platformdirs

from rules.games import GAMES
from server.listener import DEFAULT_PORT, LOOPBACK, Listener, ListenError, bind, lan_addresses


@click.command()
@click.option("--camera", metavar="SOURCE", help="A camera's number, a video, a stream's URL, photos, demo or none.")
@click.option("--game", type=click.Choice(list(GAMES), case_sensitive=False), help="Play this at once, with no guide.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--data", type=click.Path(path_type=Path), help="Where campaigns are kept.  [default: your data folder]")
@click.option("--lan", is_flag=True, help="Let phones on this network join.")
@click.option("--no-browser", is_flag=True, help="Do not open the GM's page.")
def serve(camera: str | None, game: str | None, port: int, data: Path | None, lan: bool, no_browser: bool) -> None:
    """Watch the table and serve the pages."""
    from server.storage.errors import StorageError
    from server.storage.folder import DataFolder
    from server.table import LiveTable
    from server.web.app import create_app
    from vision.teaching import TeachingError

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    if camera and camera.strip().lower() in ("demo", "none"):
        camera = camera.strip().lower()
    try:
        folder = DataFolder(data.expanduser() if data else platformdirs.user_data_path("upcard", appauthor=False))
        phones = lan or folder.preferences.phones
        listening = bind(port, phones)
        table = LiveTable(folder, game, camera)
    except (StorageError, ListenError, TeachingError) as error:
        raise click.ClickException(str(error)) from error
    table.phones = phones
    app = create_app(table)
    listener = Listener(app, listening)
    app.extensions["upcard"].listen_everywhere = listener.listen_everywhere

    address = f"http://{LOOPBACK}:{listener.port}"
    gm_page = f"{address}/gm?key={table.preferences.secret}"
    click.echo(f"Upcard is running. Ctrl-C stops it.\n  TV:      {address}/\n  GM:      {gm_page}")
    for lan_address in lan_addresses() if phones else ():
        click.echo(f"  Phones:  http://{lan_address}:{listener.port}/play?code={table.preferences.join_code}")
    click.echo(f"  Data:    {folder.path}")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(gm_page,), daemon=True).start()

    def stop(*_: object) -> None:
        # Closing wakes the streams, which waitress would otherwise wait for.
        if not table.closed:
            table.close()
        raise SystemExit

    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, stop)
    listener.run()
