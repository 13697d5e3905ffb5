"""An evening of random play, from a new campaign to its first breach."""

import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random

from rules.commands import Begin
from rules.game import Game
from rules.state import Json, State
from rules.transaction import Transaction
from server.laws.breaches import Breach
from server.laws.steps import step
from server.laws.table import Table
from server.storage import journal
from server.storage.rows import Row, encode_events

Plan = list[tuple[Callable[[Table, Random], None], str]]
"""What happens, each thing with its own seed, so that any can be left out."""
_SHEETS: dict[str, Json] = {
    "draconis": {"skills": "Climbing 2"},
    "d20": {"modifiers": "Sword +6, Stealth +8, Con save +2", "attacks": "Bow +4 1d6+2, Axe +3", "ac": 14, "hp": 20},
}


def begin(folder: Path, game: Game, seed: str, virtual: bool) -> Table:
    rng, names = Random(seed), ("Ada", "Bo", "Cy")
    settings = {option.key: rng.choice(option.choices)[0] for option in game.options if option.choices}
    sheets = dict.fromkeys(names, _SHEETS.get(game.name, {}))
    return opened(folder, game, Begin(names, virtual, settings, sheets), rng, seed)


def opened(folder: Path, game: Game, first_command: Begin, rng: Random, seed: str) -> Table:
    tx, path = Transaction(game, State(game.name), rng), folder / "laws.sqlite"
    first_command.run(tx)
    path.unlink(missing_ok=True)
    first = Row(1, None, time.time(), "action", "begin", 0, 0, 1, 0, encode_events(tx.events))
    journal.create(path, {"name": "Laws", "game": game.name}, [first])
    return Table(path, f"{seed} play")


def run(table: Table, plan: Plan) -> str:
    """The first breach, or nothing. A crash counts as one."""
    try:
        for happen, seed in plan:
            happen(table, Random(seed))
    except Breach as breach:
        return str(breach)
    except Exception as error:
        return f"Crash: {error!r} at {traceback.format_tb(error.__traceback__)[-1].strip()}"
    return ""


def shrunk(start: Table, plan: Plan, breach: str) -> tuple[str, list[str]]:
    """Leaves out steps for as long as the same law is still broken."""
    size = len(plan) // 2
    while size:
        kept: Plan = []
        table = start.fork()
        for place in range(0, len(plan), size):
            if run(table.fork(), plan[place + size :])[:24] != breach[:24]:
                kept += plan[place : place + size]
                if run(table, plan[place : place + size]):
                    break
        plan, size = kept, size // 2
    return run(table := start.fork(), plan), table.trace


def evening(seed: str, steps: int = 150) -> Plan:
    return [(step, f"{seed} {number}") for number in range(steps)]


def short_run(game: Game) -> list[str]:
    """The breaches of one evening with real cards and one with dealt cards, each with the steps that lead to it."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for virtual in (False, True):
            start, plan = begin(Path(folder), game, "check", virtual), evening("check")
            if breach := run(start.fork(), plan):
                breach, steps = shrunk(start, plan, breach)
                found.append("\n    ".join([breach, *steps]))
    return found
