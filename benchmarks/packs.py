"""Picture packs on drawn tables and drawn film, and what reading them costs."""

import math
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np
import psutil

from benchmarks.fans import shown_fan
from benchmarks.habits import through_webcam
from rules.packs import face_name, is_reversed, label, pack_name
from server.packs.sources import Scan, laid_out_in
from server.packs.taught import TaughtPack
from server.packs.teaching import own_pack, teach
from vision.geometry import Image
from vision.held import HeldWatcher
from vision.identify.known import waite_smith
from vision.identify.reader import PackRecogniser
from vision.networks.runtime import open_session
from vision.photos import as_jpeg, load_photo, photos_in
from vision.reading import SeenCard
from vision.recogniser import Recogniser
from vision.scenes import demo, look_alikes
from vision.scenes.camera import Camera, random_camera, uneven_light
from vision.scenes.clutter import random_hand, random_surface
from vision.scenes.faces import Sprite
from vision.scenes.film import ARM, FRAMES_A_SECOND, Film, row
from vision.scenes.library import Library
from vision.scenes.paint import with_corners
from vision.scenes.printings import worn
from vision.scenes.table import Placed, draw_table, tilted_view
from vision.watcher import Frame, Watcher
from vision.zones import stacked_zones

Faces = dict[str, Image]
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def faces_in(folder: Path) -> Faces:
    return {path.stem: load_photo(path) for path in photos_in(folder)}


def sprite(face: Image) -> Sprite:
    return Sprite(with_corners(face), "foreign")


def taught_from_scans(faces: Faces, name: str = "own") -> TaughtPack:
    return teach(TaughtPack(own_pack(name)), [Scan.of(key, key, face) for key, face in faces.items()]).taught


def laid_out(faces: Sequence[Image], rng: Random, width: float = 170) -> Image:
    """A phone's photo of cards in rows."""
    columns, height = math.ceil(math.sqrt(2 * len(faces))), width * len(faces[0]) / faces[0].shape[1]
    width, height = (side * min(1, 1850 / (columns + 1) / width) for side in (width, height))
    size = round(width * 1.22 * (columns + 1)), round(height * 1.15 * (math.ceil(len(faces) / columns) + 0.7))
    cards = [
        Placed(sprite(face), width * 1.22 * (at % columns + 1), height * 1.15 * (at // columns + 0.85), width, turn)
        for at, face in enumerate(faces)
        for turn in [rng.gauss(0, 0.03)]
    ]
    picture = draw_table(demo.felt(size), cards, tilted_view(*size, 0.15, math.pi))[0]
    return Camera().shoot(uneven_light(picture, rng, glare=0, shadows=0), rng)


def random_table(faces: Faces, rng: Random, library: Library) -> tuple[Image, dict[str, bool], list[str]]:
    """Also whether each card that can be read is reversed, and the names of all that lie there."""
    width, cards, names = rng.uniform(70, 150), list[Placed](), rng.sample(list(faces), 6)
    for at, name in enumerate(names):
        x, y = 190 + 290 * (at % 3) + rng.gauss(0, 15), 190 + 330 * (at // 3) + rng.gauss(0, 15)
        angle = rng.choice([0, 0, math.pi]) + rng.gauss(0, 0.25)
        if at % 3 and rng.random() < 0.3:
            x, y, angle = cards[-1].x + rng.uniform(0.5, 0.9) * width, cards[-1].y, cards[-1].angle + rng.gauss(0, 0.2)
        cards.append(Placed(sprite(worn(faces[name], rng)), x, y, width, angle))
    view = tilted_view(960, 720, 0.7 * rng.random(), math.pi)
    picture, truth = draw_table(random_surface(960, 720, library, rng), cards, view)
    legible = {name: math.sin(it.patch.angle) < 0 for name, it in zip(names, truth, strict=True) if it.visible > 0.5}
    return random_camera(rng, 0.25).shoot(uneven_light(picture, rng), rng), legible, names


def table_figures(recogniser: Recogniser, faces: Faces, taught: Faces, count: int, library: Library) -> Counter[str]:
    rng, total = Random(1), Counter[str]()
    for _ in range(count):
        picture, legible, names = random_table(faces, rng, library)
        seen = {face_name(card.card): card for card in recogniser.read(picture).cards if card.card}
        right = {name: card for name, card in seen.items() if name in legible}
        total.update(
            cards=len(legible.keys() & taught),
            named=len(right),
            sure=sum(card.sure for card in right.values()),
            sure_but_wrong=sum(card.sure for name, card in seen.items() if name not in names),
            wrong_way_up=sum(is_reversed(card.card or "") != legible[name] for name, card in right.items()),
        )
    return total


def drawn_draws(recogniser: Recogniser, faces: Faces, count: int) -> Counter[str]:
    """Cards are laid one at a time, in rows of four, and filmed through a cheap webcam."""
    rng, watcher, frames, total = Random(2), Watcher(recogniser, stacked_zones()), 0, Counter[str]()
    film, places = Film(demo.felt((960, 540)), 84, random_hand(Library(), rng, ARM), rng), row(4, 0.72, 0.13)
    lying: list[str] = []
    for number in range(count):
        name, place = rng.choice(list(faces)), number % len(places)
        shots = [] if place else [*film.sweep(), *film.wait(0.8)]
        shots += [*film.deal({str(place): (sprite(faces[name]), *places[place])}), *film.wait(1)]
        lying, wrong, sure = [*lying[:place], name], False, Counter[str]()
        for at, picture in enumerate(through_webcam(shots, rng)):
            frames += 1
            if (sighting := watcher.see(Frame(picture, frames / FRAMES_A_SECOND))) and at >= len(shots) - 14:
                cards = [card.seen for card in sighting.cards]
                sure = Counter(face_name(card.card) for card in cards if card.card and card.sure)
                wrong |= bool(sure - Counter(lying))
                sure = sure if len(cards) == len(lying) else Counter()
        total.update(draws=1, right_with_no_tap=sure[name] == lying.count(name) and not wrong, recorded_wrongly=wrong)
    return total


def _verdict(reported: Sequence[SeenCard], truth: Sequence[str]) -> str:
    sure = Counter(label(card.card) for card in reported if card.card and card.sure)
    if sure - Counter(truth):
        return "wrong"
    return "asked" if any(not card.sure for card in reported) else "right" if sure == Counter(truth) else "missed"


def drawn_piles(recogniser: Recogniser, faces: Faces, count: int, seed: int = 3) -> Counter[str]:
    """Each card is laid on an untidy pile of up to seven others, one time in four reversed."""
    rng, total, frames = Random(seed), Counter[str](), 0
    while total.total() < count:
        watcher, untidy, known = (
            Watcher(recogniser, stacked_zones(["player"])),
            rng.choice([0.05, 0.12, 0.25]),
            set[int](),
        )
        film = Film(demo.felt((960, 540)), 96, random_hand(Library(), rng, ARM), rng)
        for name in rng.sample(list(faces), min(8, count - total.total())):
            turned, new = rng.random() < 0.25, dict[int, SeenCard]()
            x, y = (middle + rng.gauss(0, 96 * untidy) for middle in (480, 300))
            card = Placed(sprite(faces[name]), x, y, 96, rng.gauss(0, untidy) + math.pi * turned)
            for picture in through_webcam(chain(film.wait(0.2), film.carry(name, card), film.wait(1.2)), rng):
                frames += 1
                if sighting := watcher.see(Frame(picture, frames / FRAMES_A_SECOND)):
                    new = {each.id: each.seen for each in sighting.cards if each.id not in known}
            known |= new.keys()
            total[_verdict(list(new.values()), [name + " reversed" * turned])] += 1
    return total


def held_hands(recogniser: Recogniser, faces: Faces, count: int, most: int = 3) -> Counter[str]:
    """Fans of up to `most` cards are held up to a webcam. The last report before each is lowered counts."""
    rng, total, frames = Random(4), Counter[str](), 0
    for _ in range(count):
        watcher, room = HeldWatcher(recogniser, "player"), random_surface(960, 540, Library(), rng)
        names, hand = rng.sample(list(faces), rng.randint(1, most)), list[SeenCard]()
        shots = shown_fan(room, [sprite(faces[name]) for name in names], rng)
        for picture in through_webcam(shots, rng):
            frames += 1
            sighting = watcher.see(Frame(picture, frames / FRAMES_A_SECOND))
            hand = [card.seen for card in sighting.cards] if sighting and sighting.cards else hand
        total[_verdict(hand, names)] += 1
    return total


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folders", type=_FOLDER, nargs=-1)
@click.option("--tables", "count", default=20)
@click.option("--untaught", is_flag=True, help="Leave every second face out of the pack.")
def tables(folders: tuple[Path, ...], count: int, untaught: bool) -> None:
    """Each folder of scans, and some made-up packs of look-alikes."""
    packs = {folder.name: faces_in(folder) for folder in folders}
    for draw in look_alikes.KINDS[:3]:
        packs[draw.__name__] = {str(at): face for at, face in enumerate(draw(Library(), Random(1000)))}
    for name, faces in packs.items():
        taught = dict(list(faces.items())[:: 1 + untaught])
        recogniser = PackRecogniser([taught_from_scans(taught).known()])
        click.echo(f"{name}: {dict(table_figures(recogniser, faces, taught, count, Library()))}")


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--draws", default=200)
def film(folder: Path, draws: int) -> None:
    """The pack in this folder is taught from one drawn photo of all its cards, and then dealt."""
    faces = faces_in(folder)
    photo = load_photo(as_jpeg(laid_out(list(faces.values()), Random(0))))
    lesson = teach(TaughtPack(own_pack("own")), laid_out_in(photo, "the photo", Recogniser()), list(faces))
    click.echo(f"{lesson.faults or ''}{dict(drawn_draws(PackRecogniser([lesson.taught.known()]), faces, draws))}")


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--draws", default=24)
def pile(folder: Path, draws: int) -> None:
    """The scans in this folder are turned onto piles."""
    click.echo(dict(drawn_piles(*_reader_of(folder), draws)))


@main.command()
@click.argument("folder", type=_FOLDER)
@click.option("--hands", default=10)
def held(folder: Path, hands: int) -> None:
    """The scans in this folder are held up in fans."""
    click.echo(dict(held_hands(*_reader_of(folder), hands)))


def _reader_of(folder: Path) -> tuple[Recogniser, Faces]:
    """Waite-Smith's faces are read as they come, and any others are taught."""
    faces = faces_in(folder)
    return PackRecogniser([waite_smith() if "waite" in folder.name else taught_from_scans(faces).known()]), faces


def _cpu(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def _photos_of_five(recogniser: Recogniser, faces: Faces, count: int) -> Iterator[float]:
    rng = Random(0)
    for _ in range(count):
        hand = zip(rng.sample(list(faces.values()), 5), row(5, 0.5, 0.17), strict=True)
        cards = [Placed(sprite(face), 1600 * x, 1200 * y, 220, rng.gauss(0, 0.08)) for face, (x, y) in hand]
        jpeg = as_jpeg(Camera().shoot(draw_table(demo.felt((1600, 1200)), cards)[0], rng))
        started = time.process_time()
        reading = recogniser.read(load_photo(jpeg))
        yield time.process_time() - started
        if sum(card.sure and pack_name(card.card or "") != "french" for card in reading.cards) != 5:
            click.echo("A photo was not read whole.")


def _newly_laid(recogniser: Recogniser, faces: Faces, count: int) -> Iterator[float]:
    """At 1080p. For each card, the dearest look after it lands."""
    rng, watcher, frames = Random(0), Watcher(recogniser, stacked_zones()), 0
    film, places = Film(demo.felt((1920, 1080)), 170, random_hand(Library(), rng, ARM), rng), row(4, 0.75)
    for number in range(count):
        face, place = rng.choice(list(faces.values())), number % len(places)
        moves = [] if place else [*film.sweep(), *film.wait(1)]
        moves += film.deal({str(place): (sprite(face), *places[place])})
        looks = []
        for picture in through_webcam([*moves, *film.wait(0.5)], rng):
            frames += 1
            looks.append(_cpu(partial(watcher.see, Frame(picture, frames / FRAMES_A_SECOND))))
        yield max(looks[len(moves) :])


@main.command()
@click.argument("scans", type=_FOLDER)
@click.option("--count", default=16)
def speed(scans: Path, count: int) -> None:
    """Tarot against stock YOLO26n, in CPU time. SCANS has the Waite-Smith faces. Needs the train extra."""
    from vision.training.export import export_stock_yolo

    with tempfile.TemporaryDirectory() as folder:
        stock = open_session(export_stock_yolo(Path(folder)), fixed_size=True)
    blank = {stock.get_inputs()[0].name: np.zeros((1, 3, 736, 1280), np.float32)}
    recogniser, faces = PackRecogniser([waite_smith()]), faces_in(scans)
    for name, times in (("a photo of five", _photos_of_five), ("a newly laid card", _newly_laid)):
        pairs = [(each, _cpu(lambda: stock.run(None, blank))) for each in times(recogniser, faces, count + 2)]
        ours, theirs = 1000 * np.mean(pairs[2:], axis=0)
        click.echo(f"{name}: {ours:.0f} ms; YOLO26n: {theirs:.0f} ms; ratio {ours / theirs:.2f}")


@main.command()
@click.argument("scans", type=_FOLDER)
def scale(scans: Path) -> None:
    """The same photos, with the pack in SCANS alone and with made-up faces added to make 1,000."""
    faces = faces_in(scans)
    size = next(iter(faces.values())).shape[1::-1]
    more = (face for seed in range(25) for face in look_alikes.illustrated(Library(), Random(seed)))
    large = faces | {
        f"made up {at}": cv2.resize(face, size) for at, face in zip(range(1000 - len(faces)), more, strict=False)
    }
    with tempfile.TemporaryDirectory() as folder:
        for number, pack in enumerate((faces, large)):
            taught_from_scans(pack).save(file := Path(folder) / f"{number}.pack")
            # In a process of its own, so that drawing the faces does not count as memory.
            for _ in ("with no cache", "with one"):
                subprocess.run([sys.executable, "-m", "benchmarks.packs", "cost", file, scans], check=True)


@main.command()
@click.argument("pack", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("scans", type=_FOLDER)
def cost(pack: Path, scans: Path) -> None:
    """The time and memory that a pack's file takes, on photos of five of the faces in SCANS. It leaves a cache."""
    started, taught = time.process_time(), TaughtPack.load(pack)
    recogniser = PackRecogniser([taught.known(pack.with_suffix(".sqlite"))])
    opening = time.process_time() - started
    recogniser.read(load_photo(photos_in(scans)[0]))
    memory = psutil.Process().memory_info().rss
    seconds = np.mean(list(_photos_of_five(recogniser, faces_in(scans), 14))[2:])
    click.echo(
        f"{len(taught.pack.faces)} faces: {opening:.1f} s to open, {1000 * seconds:.0f} ms a photo, "
        f"{memory / 1e6:.0f} MB in use"
    )


if __name__ == "__main__":
    main()
