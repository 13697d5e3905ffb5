"""In real time: from the last card landing in a stream to the verdict on the TV page, while a hand moves nearby."""

import shutil
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.habits import ZONES, through_webcam
from benchmarks.held_out import art_option, held_out_library
from benchmarks.running import Running
from benchmarks.streaming import streaming_camera
from benchmarks.tasks import evenings
from rules.draconis.scoring import total
from vision.photos import as_jpeg

_LAST_MOVE = 0.4
"""In seconds. A card that is being turned can be read before it lies flat, which counts as no delay."""
_NOTE_VERDICTS = """() => {
  window.verdicts = [];
  const note = () => verdicts.push([Date.now() / 1000, document.querySelector(".result .line")?.textContent]);
  const changes = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => requestAnimationFrame(note)).observe(document.body, changes);
}"""


@click.command()
@art_option
@click.option("--tasks", default=20)
@click.option("--rate", default=30, help="The camera's frames a second.")
def main(art: Path, tasks: int, rate: int) -> None:
    delays = []
    fidgets = ["a hand moving beside the cards"]
    for players, habits, dutch in evenings(held_out_library(art), tasks, "report", rate, fidgets):
        # Drawing takes longer than playing, so the evening is filmed first.
        film = [
            (as_jpeg(picture), players.tasks[-1] if players.tasks[-1].at_rest else None)
            for each in habits
            for picture in through_webcam(players.play(each), players.rng)
        ]
        with (
            tempfile.TemporaryDirectory() as data,
            streaming_camera(players.surface, rate) as camera,
            Running(Path(data), "--game", "draconis", "--camera", camera.url) as upcard,
            sync_playwright() as playwright,
        ):
            upcard.ok("/api/camera/zones", ZONES)
            upcard.ok("/api/preferences", {"dutch": dutch})
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(upcard.link("/"))
            page.evaluate(_NOTE_VERDICTS)
            upcard.wait_for(lambda view: view["reader"]["state"] == "waiting")
            started, landed = time.time(), dict[int, float]()
            for number, (jpeg, task) in enumerate(film):
                time.sleep(max(0, started + number / rate - time.time()))
                camera.jpeg = jpeg
                if task:
                    landed.setdefault(id(task), time.time() - 1 / rate)
            verdicts = page.evaluate("verdicts")
        for task in players.tasks:
            line, since = f"{total(task.player)} against {total(task.gm)}", landed[id(task)]
            shown_at = next((at for at, text in verdicts if text == line and at > since - _LAST_MOVE), np.inf)
            delays.append(max(0, shown_at - since))
    shown = [delay for delay in delays if delay < np.inf]
    click.echo(
        f"{len(shown)} of {tasks} shown with no tap; median {np.median(shown):.2f} s, "
        f"95th percentile {np.percentile(shown, 95):.3f} s, longest {max(shown):.3f} s"
    )


if __name__ == "__main__":
    main()
