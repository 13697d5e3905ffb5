"""Films the printed mat, with and without cards on it, to show that the camera takes none of it for a card."""

import shutil
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.held_out import art_option, held_out_library
from benchmarks.running import Running
from rules.cards import parse_cards
from vision.geometry import Image
from vision.networks.labels import Language
from vision.recogniser import Recogniser
from vision.scenes.camera import CHEAP_WEBCAM, uneven_light
from vision.scenes.clutter import random_hand, random_surface
from vision.scenes.faces import art_face
from vision.scenes.film import ARM, FRAMES_A_SECOND, Film, Shots
from vision.scenes.library import Library
from vision.scenes.table import Placed
from vision.scenes.trials import whole_picture
from vision.watcher import Frame, Watcher
from vision.zones import WHOLE_PICTURE, Zones, moved

SIZE = (1280, 720)
_PAPER = (240, 242, 242)
_A4 = (210, 297)
_MARGIN = 18
"""What the printer leaves white, in pixels."""
_CARDS = parse_cards("AS 4D 6H 8C 10D QH KC 9S")


def printed(browser: Browser, running: Running, *, tinted: bool) -> tuple[Image, Zones]:
    """The solo draw's mat on A4, at 4 pixels a millimetre. Its captions, such as "d6", are the most like an index."""
    running.ok("/api/camera/layout", {})
    running.ok("/api/camera/mat", {"corners": WHOLE_PICTURE})
    page = browser.new_page(viewport={"width": 4 * _A4[0], "height": 4 * _A4[1]})
    page.goto(running.link("/mat"))
    if not tinted:
        page.locator(".paper rect").evaluate_all("tints => tints.forEach(tint => tint.remove())")
    page.emulate_media(media="print")
    shots = [np.frombuffer(sheet.screenshot(), np.uint8) for sheet in page.locator(".paper").all()]
    page.close()
    sheets = [np.asarray(cv2.imdecode(shot, cv2.IMREAD_COLOR)) for shot in shots]
    for sheet in sheets:
        sheet[:_MARGIN] = sheet[-_MARGIN:] = sheet[:, :_MARGIN] = sheet[:, -_MARGIN:] = 255
        sheet[:, -1] = 150  # The join between two sheets shows.
    return np.hstack(sheets), running.view("gm")["zones"]


def play(mat: Image, zones: Zones, library: Library, rng: Random) -> Counter[str]:
    """The bare mat, and then a face and a back, each laid by a hand in some place and swept away."""
    scale, angle = rng.uniform(0.4, 0.55), rng.choice([0, np.pi]) + rng.gauss(0, 0.04)
    onto = cv2.getRotationMatrix2D((mat.shape[1] / 2, len(mat) / 2), np.degrees(angle), scale)
    onto[:, 2] += np.subtract(SIZE, mat.shape[1::-1]) / 2
    corners = np.c_[np.multiply(WHOLE_PICTURE, mat.shape[1::-1]), np.ones(4)] @ onto.T / SIZE
    zones, surface = moved(zones, WHOLE_PICTURE, tuple(corners.tolist())), random_surface(*SIZE, library, rng)
    sharp = cv2.GaussianBlur((mat * np.array(_PAPER) / 255).astype(np.uint8), (0, 0), 0.4 / scale)
    surface = cv2.warpAffine(sharp, onto, SIZE, surface.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    film, light = Film(surface, 63 * 4 * scale, random_hand(library, rng, ARM), rng), rng.random()
    watcher, frames, tally = Watcher(Recogniser(), zones), count(), Counter[str]()
    table: list[tuple[str, str, bool]] = []

    def watch(*parts: Shots) -> None:
        last = lit = None
        for shot in (shot for part in parts for shot in part):
            if shot is not last or lit is None:
                last, lit = shot, CHEAP_WEBCAM.shoot(uneven_light(shot, Random(light), 0, 0), Random(light))
            if sighting := watcher.see(Frame(lit, next(frames) / FRAMES_A_SECOND)):
                table[:] = [(c.zone, str(c.seen.card or "back"), c.seen.sure) for c in sighting.cards]

    watch(film.wait(2))
    tally["bare: something was seen" if table else "bare: nothing"] += 1
    card = rng.choice(_CARDS)
    face = art_face(rng.choice([deck for deck in library.decks if deck.language == Language.ENGLISH]), card, 190)
    for name, sprite in ((str(card), face), ("back", whole_picture(rng.choice(library.backs), "back"))):
        x, y = np.mean(zones[place := rng.choice(list(zones))], axis=0) * SIZE
        watch(film.carry(name, Placed(sprite, x, y, film.card_width, rng.gauss(0, 0.1))), film.wait(2))
        verdict = "right" if table == [(place, name, True)] else "missed" if not table else "wrong"
        tally[f"{'back' if name == 'back' else 'face'}: {verdict if all(c[2] for c in table) else 'asked'}"] += 1
        watch(film.sweep(), film.wait(2))
        tally["bare: something was seen" if table else "bare: nothing"] += 1
    return tally


@click.command()
@art_option
@click.option("--tables", default=20)
@click.option("--seed", default=0)
def main(art: Path, tables: int, seed: int) -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        Running(Path(data), "--game", "solo", "--camera", "none") as running,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        (tinted, zones), (plain, _) = (printed(browser, running, tinted=each) for each in (True, False))
    library = held_out_library(art)
    for name, mat in (("tinted", tinted), ("untinted", plain)):
        tallies = (play(mat, zones, library, Random(f"{seed} {number}")) for number in range(tables))
        click.echo(f"{name}: {dict(sorted(sum(tallies, Counter[str]()).items()))}")


if __name__ == "__main__":
    main()
