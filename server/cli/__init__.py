"""The command line. Each command imports what it needs when it runs, so that the small ones start quickly."""

import io
import sys

import click

from rules.errors import RulesError
from server.cli.games import games
from server.cli.link import link
from server.cli.packs import packs
from server.cli.read import evaluate, read, watch
from server.cli.resolve import resolve
from server.cli.serve import serve
from server.cli.train import train
from server.defaults import missing_library


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "-h", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except RulesError as error:
            raise click.ClickException(str(error)) from error
        except ImportError as error:
            if not (advice := missing_library(error)):
                raise
            raise click.ClickException(advice) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upcard")
def main() -> None:
    """A webcam companion for RPG groups who play with real cards. With no command, it serves the pages."""
    # A file's name can hold what the terminal's encoding cannot.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


for command in (serve, link, read, watch, resolve, games, packs, evaluate, train):
    main.add_command(command)
