"""Fans that are held up to a laptop's camera, from frames through the real models to the journal."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from benchmarks.habits import through_webcam
from benchmarks.held_out import art_option, held_out_library
from benchmarks.tasks import evenings
from rules.cards import STANDARD_DECK, codes
from rules.commands import Begin
from rules.state import PLAYER
from server.camera.evidence import spots_in
from server.camera.holding import STEADY_SECONDS, ShownHands
from server.play.campaign import Campaign
from server.play.matching import NO_CARD
from server.storage.folder import TAUGHT_FILE, DataFolder
from vision.geometry import Image
from vision.held import HeldWatcher
from vision.recogniser import Recogniser
from vision.scenes.faces import Sprite
from vision.scenes.film import FRAMES_A_SECOND
from vision.scenes.paint import blank, with_corners
from vision.scenes.table import Placed, draw_table
from vision.watcher import Frame

_RAISING, _HOLDING, _PAUSE = 0.4, 1.6, 1.0
_BODY = Sprite(with_corners(blank(100, 100, (90, 60, 140)), 0.3))


def shown_fan(room: Image, faces: Sequence[Sprite], rng: Random) -> Iterator[Image]:
    """Someone raises the fan, holds it with an unsteady hand, and lowers it."""
    height, width = room.shape[:2]
    size, step, lean = width * rng.uniform(0.12, 0.18), rng.uniform(0.24, 0.32), rng.uniform(-0.2, 0.2)
    across, phase = width * rng.uniform(0.4, 0.6), rng.uniform(0, math.tau)
    drift, earlier = rng.uniform(0, 0.03) * width, None
    lowered_at = 2 * _RAISING + _HOLDING
    for number in range(round((lowered_at + _PAUSE) * FRAMES_A_SECOND)):
        time = number / FRAMES_A_SECOND
        raised = min(1, time / _RAISING, (lowered_at - time) / _RAISING)
        x = across + 3 * math.sin(9 * time + phase) + drift * math.sin(2.5 * time + phase)
        y = height * (1.8 - 1.05 * raised) + 3 * math.cos(7 * time) + drift / 2 * math.sin(3.3 * time)
        turns = [lean + (place - (len(faces) - 1) / 2) * step for place in range(len(faces))]
        fan = [
            Placed(face, x + size * math.sin(turn), y - size * math.cos(turn), size, turn)
            for face, turn in zip(faces, turns, strict=True)
        ]
        body = Placed(_BODY, width / 2 + 12 * math.sin(time * math.tau / (lowered_at + _PAUSE)), height * 0.7, height)
        picture = draw_table(room, [body, *(fan if raised > 0 else [])])[0]
        # The shutter is open for a quarter of the time between frames.
        smear = np.abs(np.subtract((x, y), earlier or (x, y))) / 4 * (raised > 0)
        earlier = x, y
        yield cv2.blur(picture, (1 + round(smear[0]), 1 + round(smear[1])))


class Laptop:
    """Joins the camera to the campaign as the live table does, but by the film's clock."""

    def __init__(self, campaign: Campaign, data: Path, dutch: bool = False) -> None:
        self._campaign, self._hands = campaign, ShownHands(campaign, "run")
        recogniser = Recogniser(taught=data / TAUGHT_FILE)
        recogniser.dutch = dutch
        self._watcher = HeldWatcher(recogniser, PLAYER)
        self._now, self._steady_at = 0.0, math.inf

    def watch(self, pictures: Iterable[Image]) -> None:
        for picture in pictures:
            self._now += 1 / FRAMES_A_SECOND
            sighting = self._watcher.see(Frame(picture, self._now))
            if sighting and self._hands.see(spots_in(sighting, "run")):
                self._steady_at = self._now + STEADY_SECONDS
            if self._now >= self._steady_at:
                self._hands.keep()
                self._steady_at = math.inf

    def answer(self, hand: Sequence[str]) -> int:
        """Names the cards in doubt, as a GM does who has seen the hand. Returns how many there were."""
        spread = self._campaign.spread
        doubts = [card for card in spread.fresh if not card.sure]
        known = {card.card for card in spread.fresh if card.sure and card.side == doubts[0].side} if doubts else set()
        unnamed = (name for name in hand if name not in known)
        for card in doubts:
            self._campaign.command({"type": "fix", "id": card.id, "card": next(unnamed, NO_CARD)})
        return len(doubts)


@click.command()
@art_option
@click.option("--tasks", default=100)
@click.option("--seed", default="report")
def main(art: Path, tasks: int, seed: str) -> None:
    """Draconis tasks, of two to five cards against one to five."""
    counts = Counter[str]()
    for players, habits, dutch in evenings(held_out_library(art), tasks, seed, FRAMES_A_SECOND):
        with tempfile.TemporaryDirectory() as path, closing(DataFolder(Path(path))) as folder:
            campaign, rng = Campaign(folder.create("Benchmark", "draconis", Begin())), players.rng
            laptop = Laptop(campaign, folder.path, dutch)
            for _ in habits:
                deal, taps, earlier = rng.sample(STANDARD_DECK, 10), 0, campaign.state.latest
                hands = deal[: rng.randint(2, 5)], deal[5 : rng.randint(6, 10)]
                for hand in hands:
                    laptop.watch(through_webcam(shown_fan(players.surface, [*map(players.face, hand)], rng), rng))
                    taps += laptop.answer(codes(hand))
                result = campaign.state.latest
                is_new = result and not (earlier and earlier.id == result.id)
                read = [sorted(result.outcome[side]) for side in ("player", "gm")] if result and is_new else None
                if read == (shown := [sorted(codes(hand)) for hand in hands]):
                    counts["right after a tap" if taps else "right with no tap"] += 1
                else:
                    counts["wrong" if read else "lost"] += 1
                    click.echo(f"{shown} was read as {read}")
                    campaign.command({"type": "clear_table"})
            campaign.journal.close()
    click.echo(dict(counts))


if __name__ == "__main__":
    main()
