"""Untidy tasks, from frames through the real models to the journal: is each recorded once, and rightly?"""

import tempfile
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from benchmarks.habits import FIDGETS, HABITS, SIZE, SWAY, ZONES, Players, Task, through_webcam
from benchmarks.held_out import art_option, held_out_library
from rules.commands import Begin
from rules.state import Result
from server.camera.evidence import spots_in
from server.play.campaign import Campaign
from server.play.matching import BACK, NO_CARD
from server.storage.folder import TAUGHT_FILE, DataFolder
from vision.networks.labels import Language
from vision.recogniser import Recogniser
from vision.scenes.clutter import random_surface
from vision.scenes.faces import art_face
from vision.scenes.film import FRAMES_A_SECOND
from vision.scenes.library import Library
from vision.scenes.trials import whole_picture
from vision.watcher import Frame, Watcher

TASKS_AN_EVENING = 10
_GM_NOTICES_AFTER = 1.6


@dataclass
class Outcome:
    task: Task
    results: dict[str, Result] = field(default_factory=dict)
    taps: int = 0
    misled: bool = False
    """A wrong verdict was shown on the way."""
    delay: float | None = None
    """From the last card landing to the right verdict being stored: the video's time, plus the computing."""

    @property
    def right(self) -> bool:
        return len(self.results) == 1 and all(map(self.matches, self.results.values()))

    def matches(self, result: Result, player: list[str] | None = None) -> bool:
        shown = [sorted(result.outcome[side]) for side in ("gm", "player")]
        return shown == [sorted(self.task.gm), sorted(player or self.task.player)]

    def note(self, result: Result) -> None:
        self.results[result.id] = result
        self.misled |= not any(self.matches(result, hand) for hand in self.task.fair_hands)

    @property
    def verdict(self) -> str:
        if not self.right:
            return "lost" if not self.results else "recorded twice" if len(self.results) > 1 else "wrong"
        return "wrong on the way" if self.misled else "right after a tap" if self.taps else "right with no tap"


def _true_card(players: Players, at: tuple[float, float]) -> str:
    point = cv2.invertAffineTransform(players.film.view) @ (*np.multiply(at, SIZE), 1)
    sprite = next((placed.sprite for placed in players.film.cards.values() if placed.patch.contains(point)), None)
    return NO_CARD if not sprite else str(sprite.card or BACK)


def _tap(campaign: Campaign, players: Players) -> int:
    """Answer what the page asks, as a GM who looks at the table would."""
    doubts = [spot for spot in campaign.spread.fresh if not spot.sure]
    for spot in doubts:
        campaign.command({"type": "fix", "id": spot.id, "card": _true_card(players, spot.at)})
    waits = (
        not campaign.state.open
        and not doubts
        and campaign.game.interpret(campaign.state, campaign.spread.table()).result is None
    )
    if waits:
        campaign.command({"type": "resolve_now"})
    return len(doubts) + waits


def play_evening(players: Players, habits: Sequence[Collection[str]], dutch: bool = False) -> list[Outcome]:
    outcomes: list[Outcome] = []
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder(Path(path))
        campaign = Campaign(folder.create("Benchmark", "draconis", Begin()))
        recogniser = Recogniser(taught=Path(path) / TAUGHT_FILE)
        recogniser.dutch = dutch
        watcher, frames, owners = Watcher(recogniser, ZONES), 0, dict[str, Outcome]()
        for each in habits:
            landed, asked = None, False
            for picture in through_webcam(players.play(each), players.rng):
                if len(outcomes) < len(players.tasks):
                    outcomes.append(Outcome(players.tasks[-1]))
                outcome, now, started = outcomes[-1], frames / players.film.rate, time.perf_counter()
                frames += 1
                if sighting := watcher.see(Frame(picture, now)):
                    campaign.see(spots_in(sighting, "run"), "run")
                if outcome.task.at_rest and landed is None:
                    landed = now - 1 / players.film.rate
                if landed is not None and not asked and now - landed > _GM_NOTICES_AFTER:
                    outcome.taps, asked = _tap(campaign, players), True
                for result in filter(None, (*campaign.state.results[-2:], campaign.state.open)):
                    owners.setdefault(result.id, outcome).note(result)
                if landed is not None and outcome.delay is None and outcome.right and not outcome.taps:
                    outcome.delay = now - landed + time.perf_counter() - started
        campaign.journal.close()
        folder.close()
    return outcomes


def evenings(
    library: Library, tasks: int, seed: str, rate: int, fidgets: Sequence[str] = FIDGETS
) -> Iterator[tuple[Players, list[list[str]], bool]]:
    """Each has its own deck, back and table top. Each habit turns up in three tasks of ten, and something always moves.

    In half of the evenings the camera sways or is bumped.
    """
    for number, first in enumerate(range(0, tasks, TASKS_AN_EVENING)):
        rng, deck = Random(f"{seed} {number}"), library.decks[number % len(library.decks)]
        back, surface = whole_picture(rng.choice(library.backs), "back"), random_surface(*SIZE, library, rng)
        players = Players(surface, partial(art_face, deck, width=120), back, library, rng)
        players.film.rate = rate
        camera = [[], [SWAY], [], ["a bumped camera"]][number % 4]
        habits = [
            [habit for habit in HABITS if habit != "a bumped camera" and rng.random() < 0.3]
            + [rng.choice(fidgets), *camera]
            for _ in range(min(TASKS_AN_EVENING, tasks - first))
        ]
        yield players, habits, deck.language == Language.DUTCH


@click.command()
@art_option
@click.option("--tasks", default=200)
@click.option("--seed", default="report")
@click.option("--rate", default=FRAMES_A_SECOND, help="The camera's frames a second.")
def main(art: Path, tasks: int, seed: str, rate: int) -> None:
    outcomes = [
        outcome for evening in evenings(held_out_library(art), tasks, seed, rate) for outcome in play_evening(*evening)
    ]
    counts = Counter[str]()
    for number, outcome in enumerate(outcomes):
        counts[verdict := outcome.verdict] += 1
        if verdict != "right with no tap":
            click.echo(
                f"{number} {verdict}: {outcome.task} "
                f"{[(each.outcome['gm'], each.outcome['player']) for each in outcome.results.values()]}"
            )
    delays = [outcome.delay for outcome in outcomes if outcome.delay is not None]
    click.echo(
        f"{dict(counts)}; delay median {np.median(delays):.2f} s, 95th percentile {np.percentile(delays, 95):.2f} s"
    )


if __name__ == "__main__":
    main()
