"""A campaign of 100,000 events against a new one, and the time that the largest odds take."""

import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import click
import msgspec
import psutil

from benchmarks.running import Running
from rules.cards import STANDARD_DECK, codes
from rules.commands import Begin
from rules.custom.game import load_game
from rules.custom.odds import chances
from rules.draconis.scoring import chance
from rules.state import Json
from server.play.campaign import Campaign
from server.storage.folder import DataFolder
from server.storage.library import SHIPPED
from server.storage.transfer import export_campaign
from server.views import log


def _task(rng: Random) -> Json:
    gm, player = (" ".join(codes(rng.sample(STANDARD_DECK, 3))) for _ in range(2))
    return {"type": "cards", "gm": gm, "player": player}


def _fill(data: Path, events: int) -> None:
    folder, rng = DataFolder(data), Random(0)
    campaign = Campaign(folder.create("Long", "draconis", Begin(("Mira",))), rng)
    campaign.journal.database.execute("PRAGMA synchronous = OFF")
    for number in range(events):
        campaign.command(
            _task(rng) if number % 10 else {"type": "reshuffle", "deck": rng.choice(list(campaign.state.decks))}
        )
    campaign.journal.close()
    folder.close()


def _evenings_export(export: bytes) -> bytes:
    """The same rows, as if a hundred had been played each day."""
    campaign = msgspec.json.decode(export)
    for row in campaign["rows"]:
        row["at"] -= (len(campaign["rows"]) - row["id"]) // 100 * 86400
    return msgspec.json.encode(campaign)


def _after_an_import(export: bytes) -> None:
    with tempfile.TemporaryDirectory() as data, Running(Path(data), "--camera", "none") as upcard:
        process, upcard.patience = psutil.Process(upcard.process.pid), 900

        def timed(what: str, path: str, body: object = None, status: int = 200) -> None:
            before = sum(process.cpu_times()[:2])
            assert upcard.request(path, body).status == status, what
            peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) / 1000
            click.echo(
                f"{what}: {sum(process.cpu_times()[:2]) - before:.2f} s of CPU, and a peak of {peak:.0f} MB so far"
            )

        timed("refusing 30 MB of [{},{},...]", "/api/campaigns/import", b"[" + b"{}," * 10**7 + b"{}]", 400)
        timed(f"importing {len(export) / 1e6:.0f} MB", "/api/campaigns/import", export)
        recent = upcard.view()["results"][-5]["id"]
        timed("correcting a recent result", "/api/command", {"type": "correct", "result": recent, "player": "2h"})
        early = (entry for number in (0, 1) for entry in upcard.ok(f"/api/log?evening={number}")["entries"])
        first = next(entry["id"] for entry in early if "headline" in entry)
        timed("correcting the first result", "/api/command", {"type": "correct", "result": first, "player": "2h"})
        timed("the second evening's log", "/api/log?evening=1")


def _poker_log() -> None:
    """With no shuffle between them, no two draws have the same odds."""
    with tempfile.TemporaryDirectory() as data:
        folder, source = DataFolder(Path(data)), (SHIPPED / "poker.toml").read_text(encoding="utf-8")
        game = load_game(source.replace('reshuffle = "after each draw"', ""))
        campaign = Campaign(folder.create("Poker", game, Begin(("Mira",), virtual=True)), Random(0))
        for _ in range(100):
            campaign.command({"type": "set_up", "values": {"gm_draw": 5}})
            campaign.command({"type": "draw"})
        chances.cache_clear()
        started = time.process_time()
        count = sum(entry.get("chance") is not None for entry in log.entries(campaign.journal))
        click.echo(f"the log of {count} poker draws, with their odds: {time.process_time() - started:.2f} s of CPU")
        campaign.journal.close()
        folder.close()


@click.command()
@click.option("--events", default=100_000, help="Each is a row of the journal: a whole task, or a reshuffle.")
def main(events: int) -> None:
    started = time.perf_counter()
    chance(codes(STANDARD_DECK), 8, codes(STANDARD_DECK), 10)
    click.echo(f"odds of 8 cards against 10: {(time.perf_counter() - started) * 1000:.1f} ms")
    _poker_log()
    with tempfile.TemporaryDirectory() as old_data, tempfile.TemporaryDirectory() as new_data:
        _fill(Path(old_data), events)
        _fill(Path(new_data), 0)
        folder, started = DataFolder(Path(old_data)), time.perf_counter()
        journal = folder.open(folder.campaigns()[0]["id"])
        click.echo(
            f"opening {events:,} rows ({journal.path.stat().st_size / 1e6:.0f} MB): "
            f"{time.perf_counter() - started:.2f} s"
        )
        _after_an_import(_evenings_export(export_campaign(journal)))
        journal.close()
        folder.close()
        started = time.perf_counter()
        with Running(Path(old_data)) as old:
            old.view("gm")
            click.echo(f"from starting the process to its first view: {time.perf_counter() - started:.2f} s")
            with Running(Path(new_data)) as new:
                times: dict[str, dict[Running, list[float]]] = defaultdict(lambda: defaultdict(list))
                for number in range(60):
                    for command in (
                        _task(Random(number)),
                        {"type": "undo"},
                        {"type": "redo"},
                        {"type": "note", "text": "A note"},
                    ):
                        for upcard in (old, new):
                            started = time.perf_counter()
                            upcard.ok("/api/command", command)
                            times[command["type"]][upcard].append(time.perf_counter() - started)
                        time.sleep(0.01)
    for name, each in times.items():
        slow, quick = statistics.median(each[old]) * 1000, statistics.median(each[new]) * 1000
        click.echo(f"{name}: {slow:.1f} ms against {quick:.1f} ms in a new campaign, {slow / quick:.2f} times")


if __name__ == "__main__":
    main()
