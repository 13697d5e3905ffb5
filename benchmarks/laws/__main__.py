"""Plays every shipped game at random, with real and dealt cards, and reports each breach of the laws of play."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import click

from benchmarks.laws.exports import export
from benchmarks.laws.trials import trial
from rules.game import Game
from server.laws.evenings import Plan, begin, evening, run, shrunk
from server.storage.library import Library

_TRIALS_AN_EVENING = 8
_OWN_GAMES = Path(__file__).parent / "games"
"""For what a file can say and no shipped game does."""


@dataclass(frozen=True)
class Found:
    evening: str
    breach: str
    steps: list[str]


def all_games() -> list[Game]:
    return list(Library(_OWN_GAMES).games.values())


def play(
    games: Sequence[Game], steps: int, seed: str, counts: Counter[str], shrink: bool = True, first: int = 0
) -> Iterator[Found]:
    """The built-in games get every other evening. One in three has dealt cards."""
    with tempfile.TemporaryDirectory() as folder:
        built_in, filed = ([game for game in games if bool(game.source) == is_file] or games for is_file in (0, 1))
        for number in count(first):
            if counts["steps"] >= steps:
                return
            among, name = filed if number % 2 else built_in, f"{seed} {number}"
            game = among[number // 2 % len(among)]
            start = begin(Path(folder), game, name, virtual=number // 2 // len(among) % 3 == 1)
            trials: list[Plan] = [[(trial, f"{name} trial {n}")] for n in range(_TRIALS_AN_EVENING)]
            for plan in ([*evening(name), (export, name)], *trials):
                start.counts.clear()
                breach = run(table := start.fork(), plan)
                counts.update(table.counts)
                if breach:
                    found = shrunk(start, plan, breach) if shrink else (breach, table.trace)
                    yield Found(f"{game.name}, evening {name}", *found)


@click.command()
@click.option("--steps", default=1_000_000)
@click.option("--seed", default="report")
@click.option("--first", default=0, help="Begin at this evening. With --steps 1, play only that one.")
@click.option("--game", multiple=True, help="Play only these games.")
@click.option("--shrink/--no-shrink", default=True, help="Cut each breach down to the few steps that lead to it.")
def main(steps: int, seed: str, first: int, game: tuple[str, ...], shrink: bool) -> None:
    counts, breaches = Counter[str](), 0
    games = [each for each in all_games() if each.name in (game or [each.name])]
    for found in play(games, steps, seed, counts, shrink, first):
        breaches += 1
        click.echo("\n    ".join([f"{found.breach} ({found.evening})", *(found.steps if shrink else ())]))
    click.echo(
        f"{counts['steps']:,} steps and {counts['trials']:,} trials: {breaches} breaches. "
        f"{counts['refused'] / counts['steps']:.1%} of the steps were refused. "
        f"The GM was asked about a card {counts['questions']:,} times in {counts['results']:,} results."
    )
    raise SystemExit(bool(breaches))


if __name__ == "__main__":
    main()
