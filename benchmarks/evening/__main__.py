"""Is every result right, once, with nothing leaked, however people mix the camera, typing, photos and undo?"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.evening.d20 import D20
from benchmarks.evening.draconis import Draconis
from benchmarks.evening.solo import Solo
from benchmarks.evening.table import Fault
from server.hub import Hub
from server.storage.folder import DataFolder

TASKS_AN_EVENING = 40


@dataclass(frozen=True)
class Played:
    game: str
    asked: bool
    steps: int
    fault: str
    """With the steps that led to it."""


def play(tasks: int, seed: str) -> Iterator[Played]:
    """The games take turns, and every fifth evening has virtual decks. A fault ends its evening."""
    with tempfile.TemporaryDirectory() as data, closing(Hub(DataFolder(Path(data)), "solo", "none")) as table:
        number = 0
        while tasks:
            earlier = table.campaign.journal.path
            evening = (Draconis, Solo, D20)[number % 3](table, f"{seed} {number}", virtual=number % 5 == 4)
            earlier.unlink(missing_ok=True)
            number += 1
            for _ in range(min(tasks, TASKS_AN_EVENING)):
                evening.asked, evening.steps, fault, tasks = False, 0, "", tasks - 1
                try:
                    evening.task()
                except Fault as error:
                    fault = "\n  ".join([f"{error} (evening {number - 1})", *evening.trace[-30:]])
                yield Played(evening.game, evening.asked, evening.steps, fault)
                if fault:
                    break


@click.command()
@click.option("--tasks", default=10_000)
@click.option("--seed", default="report")
@click.option("--traces", default=3, help="How many faults to show step by step.")
def main(tasks: int, seed: str, traces: int) -> None:
    counts = Counter[str]()
    for played in play(tasks, seed):
        counts.update({played.game: 1, "steps": played.steps, "asked": played.asked, "faults": bool(played.fault)})
        if played.fault:
            click.echo(f"{played.game}: {played.fault if counts['faults'] <= traces else played.fault.splitlines()[0]}")
    click.echo(f"{dict(counts)}; the GM was asked in {counts['asked'] / tasks:.1%} of the tasks")
    raise SystemExit(bool(counts["faults"]))


if __name__ == "__main__":
    main()
