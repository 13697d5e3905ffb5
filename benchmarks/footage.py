"""Real clips, watched by the tracker and by a plain debounce, to which it must never lose."""

import json
import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from rules.state import Json
from vision.reading import Reading
from vision.recogniser import Recogniser
from vision.sources import Source
from vision.watcher import Frame, Watcher, new_tables
from vision.zones import stacked_zones

SLACK = 0.5
_READ_EVERY, _HELD_FOR = 0.099, 0.199
Shown = tuple[Counter[str | None], int]
"""The sure names, with None for each unsure card, and the number of backs."""
Report = tuple[float, Shown]
_EMPTY: Shown = (Counter(), 0)


def _shown(reading: Reading) -> Shown:
    return Counter(card.card if card.sure else None for card in reading.faces), reading.face_down


def tracked(recogniser: Recogniser, frames: Iterable[Frame]) -> Iterator[Report]:
    return ((table.time, _shown(table.reading)) for table in new_tables(Watcher(recogniser, stacked_zones()), frames))


def debounced(recogniser: Recogniser, frames: Iterable[Frame]) -> Iterator[Report]:
    """Reads whole frames ten times a second, and reports what has held for 0.2 s."""
    reported, latest, since, read_at = _EMPTY, _EMPTY, 0.0, -math.inf
    for frame in frames:
        if frame.time - read_at >= _READ_EVERY:
            read_at, shown = frame.time, _shown(recogniser.read(frame.picture))
            latest, since = shown, since if shown == latest else frame.time
            if latest != reported and frame.time - since >= _HELD_FOR:
                yield frame.time, (reported := latest)


def score(rests: Sequence[Json], reports: Sequence[Report]) -> Counter[str]:
    """A card is invented if it is sure, and in neither the rest before nor the one after. A flicker is taken back."""
    times, tables = [-math.inf, *(at for at, _ in reports), math.inf], [_EMPTY, *(shown for _, shown in reports)]
    counts = Counter(rests=len(rests))
    for rest in rests:
        near = (each for n, each in enumerate(tables) if times[n] - SLACK <= rest["t"] <= times[n + 1] + SLACK)
        counts["caught"] += (Counter(rest["cards"]), rest["face_down"]) in near
    for n, (names, _) in enumerate(tables):
        passed = sum(rest["t"] <= times[n] for rest in rests)
        for rest in rests[max(0, passed - 1) : passed + 1]:
            names = names - Counter(rest["cards"])
        counts["invented"] += names.total() - names[None]
        counts["flickers"] += n > 1 and tables[n] == tables[n - 2] and times[n] - times[n - 1] < SLACK
    return counts


@click.command()
@click.argument("labels", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(labels: Path) -> None:
    """Each line of LABELS has a `file`, and its `rests` with their time `t`, `cards` and `face_down`."""
    for watch in (tracked, debounced):
        total, started = Counter[str](), time.process_time()
        for clip in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
            frames = Source(str(labels.parent / clip["file"])).frames()
            total.update(counts := score(clip["rests"], list(watch(Recogniser(), frames))))
            click.echo(f"  {clip['file']}: {dict(counts)}")
        click.echo(f"{watch.__name__}: {dict(total)}, {time.process_time() - started:.0f} s of processor time")


if __name__ == "__main__":
    main()
