"""Teaches the two worst-read held-out decks as a GM would, and measures them and the others on new tables."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import click

from benchmarks.held_out import art_option, held_out_library
from rules.cards import BY_CODE
from server.camera import lessons
from vision.evaluation import Comparison, figures
from vision.recogniser import Recogniser
from vision.scenes.artwork import ArtDeck
from vision.scenes.camera import CHEAP_WEBCAM, Camera
from vision.scenes.demo import felt
from vision.scenes.faces import art_face
from vision.scenes.paint import fit
from vision.scenes.table import Placed, draw_table
from vision.scenes.trials import SIZE, Setting, Trial, plain_table
from vision.stills.teaching import Example


def teach(recogniser: Recogniser, deck: ArtDeck, rng: Random, poor: bool) -> int:
    """Lay out each suit and confirm what the page proposes. Returns how many proposals the GM had to change."""
    changed = 0
    for expected in list(lessons.STEPS.values())[:4]:
        laid = [
            Placed(
                art_face(deck, BY_CODE[code], 180), 190 + 150 * (n % 7), 230 + 250 * (n // 7), 105, rng.gauss(0, 0.06)
            )
            for n, code in enumerate(expected)
        ]
        picture = draw_table(felt(SIZE), laid)[0]
        picture = CHEAP_WEBCAM.shoot(fit(picture, 960, 540), rng) if poor else Camera().shoot(picture, rng)
        seen = {str(number): card for number, card in enumerate(recogniser.read(picture).cards)}
        examples = []
        for key, proposal in lessons.propose(seen, expected).items():
            centre = seen[key].patch.centre * SIZE[0] / picture.shape[1]
            truth = next((str(placed.sprite.card) for placed in laid if placed.patch.contains(centre)), None)
            changed += proposal != truth
            examples += [Example(crop, truth) for crop in seen[key].crops if truth]
        recogniser.taught = recogniser.taught.with_examples(examples)
    return changed


def score(recogniser: Recogniser, trials: Sequence[Trial]) -> dict[str, float | None]:
    shares = figures([Comparison.of(trial.cards, None, recogniser.read(trial.picture)) for trial in trials])
    return {name: shares[name] for name in ("cards_found", "silently_wrong")}


@click.command()
@art_option
@click.option("--tables", default=60, help="Of each deck.")
@click.option("--seed", default="report")
def main(art: Path, tables: int, seed: str) -> None:
    library, recogniser = held_out_library(art), Recogniser()
    trials = {
        deck.name: [
            plain_table(deck, library, Random(f"{seed} {deck.name} {n}"), Setting(webcam=1)) for n in range(tables)
        ]
        for deck in library.decks
    }

    def measure() -> dict[str, dict[str, float | None]]:
        # The Dutch setting stays off, so that a deck that is read badly is among them.
        return {name: score(recogniser, each) for name, each in trials.items()}

    before = measure()
    click.echo(f"untaught: {before}")
    for deck in sorted(library.decks, key=lambda deck: before[deck.name]["cards_found"] or 0)[:2]:
        recogniser.taught, started = recogniser.taught.emptied(), time.perf_counter()
        changed = teach(recogniser, deck, Random(seed), poor=True)
        click.echo(
            f"taught {deck.name} in {time.perf_counter() - started:.1f} s of computing, {changed} proposals changed"
        )
        click.echo(f"  {measure()}")


if __name__ == "__main__":
    main()
