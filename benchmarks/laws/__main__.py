"""Plays every shipped game at random, with real and dealt cards, and reports each breach of the laws of play."""

import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

import click

from benchmarks.laws.steps import step
from benchmarks.laws.table import Breach, Table
from benchmarks.laws.trials import trial
from rules.commands import Begin
from rules.game import Game
from rules.state import State
from rules.transaction import Transaction
from server.storage import journal
from server.storage.library import Library
from server.storage.rows import Row, encode_events

_STEPS_AN_EVENING, _TRIALS_AN_EVENING = 150, 8
_SHEETS = {"draconis": {"skills": "Climbing 2"}, "d20": {"modifiers": "Sword +6, Stealth +8, Con save +2"}}
_OWN_GAMES = Path(__file__).parent / "games"
"""For what a file can say and no shipped game does."""


@dataclass(frozen=True)
class Found:
    evening: str
    breach: str
    steps: list[str]


def _begin(folder: Path, game: Game, seed: str, virtual: bool) -> Table:
    rng, names = Random(seed), ("Ada", "Bo", "Cy")
    settings = {option.key: rng.choice(option.choices)[0] for option in game.options if option.choices}
    sheets = dict.fromkeys(names, _SHEETS.get(game.name, {}))
    tx, path = Transaction(game, State(game.name), rng), folder / "laws.sqlite"
    Begin(names, virtual, settings, sheets).run(tx)
    path.unlink(missing_ok=True)
    first = Row(1, None, time.time(), "action", "begin", 0, 0, 1, 0, encode_events(tx.events))
    journal.create(path, {"name": "Laws", "game": game.name}, [first])
    return Table(path, f"{seed} play")


def _run(table: Table, seeds: Sequence[str]) -> str:
    """The first breach, or nothing. A crash counts as one."""
    try:
        for seed in seeds:
            (trial if "trial" in seed else step)(table, Random(seed))
    except Breach as breach:
        return str(breach)
    except Exception as error:
        return f"Crash: {error!r} at {traceback.format_tb(error.__traceback__)[-1].strip()}"
    return ""


def _shrunk(start: Table, seeds: list[str], breach: str) -> tuple[str, list[str]]:
    """Leaves out steps for as long as the same law is still broken."""
    size = len(seeds) // 2
    while size:
        for place in reversed(range(0, len(seeds), size)):
            fewer = seeds[:place] + seeds[place + size :]
            seeds = fewer if _run(start.fork(), fewer)[:24] == breach[:24] else seeds
        size //= 2
    return _run(table := start.fork(), seeds), table.trace


def all_games() -> list[Game]:
    return list(Library(_OWN_GAMES).games.values())


def play(games: Sequence[Game], steps: int, seed: str, counts: Counter[str], shrink: bool = True) -> Iterator[Found]:
    """The built-in games get every other evening. One in three has dealt cards."""
    with tempfile.TemporaryDirectory() as folder:
        built_in, filed = ([game for game in games if bool(game.source) == is_file] or games for is_file in (0, 1))
        for number in count():
            if counts["steps"] >= steps:
                return
            among, name = filed if number % 2 else built_in, f"{seed} {number}"
            game = among[number // 2 % len(among)]
            start = _begin(Path(folder), game, name, virtual=number // 2 // len(among) % 3 == 1)
            evening = [f"{name} {n}" for n in range(_STEPS_AN_EVENING)]
            for seeds in (evening, *([f"{name} trial {n}"] for n in range(_TRIALS_AN_EVENING))):
                start.counts.clear()
                breach = _run(table := start.fork(), seeds)
                counts.update(table.counts)
                if breach:
                    found = _shrunk(start, seeds, breach) if shrink else (breach, table.trace)
                    yield Found(f"{game.name}, evening {name}", *found)


@click.command()
@click.option("--steps", default=1_000_000)
@click.option("--seed", default="report")
@click.option("--game", multiple=True, help="Play only these games.")
@click.option("--shrink/--no-shrink", default=True, help="Cut each breach down to the few steps that lead to it.")
def main(steps: int, seed: str, game: tuple[str, ...], shrink: bool) -> None:
    counts, breaches = Counter[str](), 0
    for found in play(
        [each for each in all_games() if each.name in (game or [each.name])], steps, seed, counts, shrink
    ):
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
