"""`upcard link`."""

import socket
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import click

from server.defaults import RUNNING_FILE, default_data_folder
from server.sharing.addresses import LOOPBACK


@click.command()
@click.option("--data", type=click.Path(path_type=Path), help="The running Upcard's data folder, if not the usual.")
@click.option("--secret", is_flag=True, help="Print only the secret, for a script.")
def link(data: Path | None, secret: bool) -> None:
    """Print the link that opens the GM's page, signed in."""
    folder = data.expanduser() if data else default_data_folder()
    try:
        url = urlsplit((folder / RUNNING_FILE).read_text(encoding="utf-8"))
        (key,) = parse_qs(url.query)["key"]
        socket.create_connection((LOOPBACK, url.port or 80), timeout=5).close()  # A crash leaves the file behind.
    except (OSError, ValueError, KeyError) as error:
        raise click.ClickException(f"No Upcard is running with {folder}. Start it, and it prints the link.") from error
    click.echo(key if secret else url.geturl())
