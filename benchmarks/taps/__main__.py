"""Plays a typical scene of each shipped game under the camera, and counts the taps and typed fields for each result."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

import click

from benchmarks.taps.playing import Beat, Effort, Scene, play
from benchmarks.taps.scenes import SCENES
from rules.commands import Begin
from server.laws.evenings import opened
from server.storage.library import Library


def efforts(scene: Scene) -> Iterator[tuple[Beat, Effort]]:
    with tempfile.TemporaryDirectory() as folder:
        game = Library(Path(folder) / "games").get(scene.game)
        table = opened(Path(folder), game, Begin(tuple(scene.sheets), sheets=scene.sheets), Random(0), "taps")
        for command in scene.entered:
            table.send(command)
        for beat in scene.beats:
            table, effort = play(table, beat)
            yield beat, effort


def for_each_result(played: list[tuple[Beat, Effort]]) -> list[float]:
    """Taps and typed fields together. The results of one beat share its effort."""
    return [(effort.taps + effort.typed) / len(beat.results) for beat, effort in played for _ in beat.results]


@click.command()
@click.option("--game", multiple=True, help="Play only these games.")
@click.option("--verbose", is_flag=True, help="Say what was done for each result.")
def main(game: tuple[str, ...], verbose: bool) -> None:
    every: list[tuple[Beat, Effort]] = []

    def report(name: str, played: list[tuple[Beat, Effort]]) -> None:
        each, total = for_each_result(played), sum((effort for _, effort in played), Effort())
        click.echo(f"{name:18} {len(each):7} {total.taps:5} {total.typed:6} {median(each):7.3g}")

    click.echo(f"{'':18} results  taps  typed  median")
    for scene in (scene for scene in SCENES if scene.game in (game or [scene.game])):
        every += (played := list(efforts(scene)))
        report(scene.game, played)
        for beat, effort in played if verbose else ():
            click.echo(f"    {beat.who} {' / '.join(beat.cards.values())}: {', '.join(effort.done) or '-'}")
    report("all", every)


if __name__ == "__main__":
    main()
