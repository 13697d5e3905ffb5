"""Kills Upcard at random moments during play. Every result that was shown must be there afterwards, once."""

import http.client
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import click

from benchmarks.running import Running
from rules.cards import STANDARD_DECK, codes

_CUT_OFF = (OSError, http.client.HTTPException, ValueError)


def _play(upcard: Running, rng: Random) -> None:
    with suppress(*_CUT_OFF):
        while True:
            gm, player = (" ".join(codes(rng.sample(STANDARD_DECK, 3))) for _ in range(2))
            upcard.request("/api/command", {"type": "cards", "gm": gm, "player": player})


def _watch(upcard: Running, shown: dict[str, str]) -> None:
    with suppress(*_CUT_OFF):
        for view in upcard.stream():
            shown |= {result["id"]: result["line"] for result in view["results"]}


def kill_and_check(data: Path, kills: int, rng: Random) -> tuple[int, list[str]]:
    """Returns the number of results shown, and the faults."""
    shown: dict[str, str] = {}
    for _ in range(kills):
        with Running(data, "--game", "draconis", "--camera", "none") as upcard:
            threads = [
                threading.Thread(target=_watch, args=(upcard, shown)),
                threading.Thread(target=_play, args=(upcard, Random(rng.random()))),
            ]
            for thread in threads:
                thread.start()
            upcard.wait_for(lambda view: view["results"], "tv")
            time.sleep(rng.uniform(0.05, 0.5))
        for thread in threads:
            thread.join()
    with Running(data) as upcard:
        stored = Counter((entry["id"], entry["line"]) for entry in upcard.ok("/api/log")["entries"])
    return len(shown), [f"{result} is stored {stored[result]} times" for result in shown.items() if stored[result] != 1]


@click.command()
@click.option("--kills", default=100)
def main(kills: int) -> None:
    with tempfile.TemporaryDirectory() as data:
        shown, faults = kill_and_check(Path(data), kills, Random(0))
    click.echo(f"{kills} kills, {shown} results shown, {len(faults)} lost or doubled {faults[:10]}")


if __name__ == "__main__":
    main()
