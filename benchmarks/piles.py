"""Solo draws, each turned onto an untidy pile of the ones before: is each recorded once, and rightly?"""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import click

from benchmarks.habits import CARD_WIDTH, SIZE, through_webcam
from benchmarks.held_out import art_option, held_out_library
from rules.cards import JOKER, STANDARD_DECK, Card
from rules.commands import Begin
from server.camera.evidence import spots_in
from server.play.campaign import Campaign
from server.play.matching import NO_CARD
from server.storage.folder import TAUGHT_FILE, DataFolder
from vision.geometry import Image
from vision.networks.labels import Language
from vision.recogniser import Recogniser
from vision.scenes.clutter import random_hand, random_surface
from vision.scenes.faces import Sprite, art_face
from vision.scenes.film import ARM, FRAMES_A_SECOND, Film, Shots
from vision.scenes.table import Placed, draw_table
from vision.scenes.trials import whole_picture
from vision.watcher import Frame, Watcher
from vision.zones import stacked_zones

DRAWS_A_PILE = 10


def _drawn(campaign: Campaign) -> dict[str, str]:
    results = filter(None, (*campaign.state.results, campaign.state.open))
    return {result.id: result.outcome["cards"][0] for result in results}


def _laid_by_hand(film: Film, name: str, card: Placed, rng: Random) -> Shots:
    """The card is carried in and let go, and one time in three a mishap follows."""
    yield from film.carry(name, card)
    yield from film.wait(1.5)
    mishaps = (
        lambda: film.nudge(name, rng.uniform(-0.2, 0.2), rng.uniform(-0.2, 0.2), rng.uniform(-0.15, 0.15)),
        lambda: film.rest_hand(name, 1),
        lambda: film.bump(rng.uniform(-20, 20), rng.uniform(-20, 20)),
    )
    if rng.random() < 1 / 3:
        yield from rng.choice(mishaps)()
        yield from film.wait(1.5)


def play_pile(
    surface: Image, sprites: Sequence[Sprite], rng: Random, dutch: bool = False, film: Film | None = None
) -> list[str]:
    """How each draw went. With no `film`, each card appears at once, and the next follows after a second."""
    verdicts, pile, frames, untidy = [], list[Placed](), 0, rng.choice([0.05, 0.12, 0.25])
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder(Path(path))
        campaign = Campaign(folder.create("Benchmark", "solo", Begin()))
        campaign.command({"type": "configure", "settings": {"second_card": False}})
        recogniser = Recogniser(taught=Path(path) / TAUGHT_FILE)
        recogniser.dutch = dutch
        watcher = Watcher(recogniser, stacked_zones(["player"]))
        for sprite in sprites:
            x, y = (side / 2 + rng.gauss(0, untidy * CARD_WIDTH) for side in SIZE)
            pile.append(Placed(sprite, x, y, CARD_WIDTH, rng.gauss(0, untidy)))
            earlier = _drawn(campaign)
            if film:
                shots = _laid_by_hand(film, str(len(pile)), pile[-1], rng)
            else:
                shots = iter([draw_table(surface, pile)[0]] * FRAMES_A_SECOND)
            for picture in through_webcam(shots, rng):
                frames += 1
                if sighting := watcher.see(Frame(picture, frames / (film.rate if film else FRAMES_A_SECOND))):
                    campaign.see(spots_in(sighting, "run"), "run")
            doubts = [spot for spot in campaign.spread.fresh if not spot.sure]
            for spot in doubts:
                missing = _drawn(campaign).keys() == earlier.keys() and len(campaign.spread.fresh) == 1
                campaign.command({"type": "fix", "id": spot.id, "card": str(sprite.card) if missing else NO_CARD})
            new = [card for key, card in _drawn(campaign).items() if key not in earlier]
            right = "right after a tap" if doubts else "right with no tap"
            verdicts.append(right if new == [str(sprite.card)] else "recorded wrongly" if new else "lost")
        campaign.journal.close()
        folder.close()
    return verdicts


def shuffled(face: Callable[[Card], Sprite], joker: Sprite, rng: Random) -> list[Sprite]:
    return [joker if card == JOKER else face(card) for card in rng.sample([*STANDARD_DECK, JOKER, JOKER], DRAWS_A_PILE)]


@click.command()
@art_option
@click.option("--piles", default=20)
@click.option("--seed", default="report")
@click.option("--hands", is_flag=True, help="A hand lays each card, and one in three is followed by a mishap.")
@click.option("--sway", default=0.0, help="With --hands, how far the camera swings, in pixels.")
@click.option("--rate", default=FRAMES_A_SECOND, help="With --hands, the camera's frames a second.")
def main(art: Path, piles: int, seed: str, hands: bool, sway: float, rate: int) -> None:
    library, counts = held_out_library(art), Counter[str]()
    for number in range(piles):
        rng, deck = Random(f"{seed} {number}"), library.decks[number % len(library.decks)]
        sprites = shuffled(
            partial(art_face, deck, width=120), whole_picture(rng.choice(library.jokers), "joker", JOKER), rng
        )
        surface = random_surface(*SIZE, library, rng)
        film = Film(surface, CARD_WIDTH, random_hand(library, rng, ARM), rng) if hands else None
        if film:
            film.sway, film.rate = sway, rate
        counts.update(verdicts := play_pile(surface, sprites, rng, deck.language == Language.DUTCH, film))
        faults = [f"{sprite.card} {how}" for sprite, how in zip(sprites, verdicts, strict=True) if "no tap" not in how]
        click.echo(f"{number + 1} piles: {dict(counts)} {', '.join(faults)}")


if __name__ == "__main__":
    main()
