"""Teaching from a page, in two steps: cards are found in a picture, and kept once a person has checked their names."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import cv2

from rules.errors import IllegalError
from rules.packs import FRENCH, MAX_FACES, face_name, is_reversed
from server.packs.decks import as_known
from server.packs.library import PackLibrary
from server.packs.memory import counted, decoded, examples_of
from server.packs.sources import Scan, cells_of, laid_out_in, scans_in
from server.packs.taught import TaughtPack
from server.packs.teaching import Lesson, look_alikes, teach
from server.packs.uploads import Upload
from vision.annotate import close_up
from vision.geometry import Image
from vision.identify.known import learn
from vision.identify.naming import Namer
from vision.identify.reader import PackRecogniser
from vision.identify.repertoire import Repertoire
from vision.photos import as_jpeg

_MOST_FOUND = 2 * MAX_FACES
"""Cards that wait for their names. The oldest are forgotten first."""
_SAME_CARD = 0.97
"""A chance. Lowering it takes more look-alikes for cards that were given twice."""
_NEW = "\0"
"""Begins the name of a card that has none yet."""


@dataclass(frozen=True)
class Found:
    id: str
    where: str
    name: str | None
    """Its file's, or None if its place in the order names it."""
    fault: str | None


@dataclass(frozen=True)
class Chosen:
    id: str
    name: str | None = None
    turn: int = 0
    """In degrees, clockwise."""


@dataclass(frozen=True)
class Twin:
    """A card that was found, and what the camera could take it for: a taught face, or another that was found."""

    id: str
    name: str | None
    other: str | None


@dataclass(frozen=True)
class Tested:
    id: str
    name: str | None
    reversed: bool
    sure: bool
    face_down: bool


@dataclass(frozen=True)
class Progress:
    doing: str = ""
    done: int = 0
    of: int = 0


def turned(picture: Image, degrees: int) -> Image:
    for _ in range(degrees // 90 % 4):
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    return picture


class Workshop:
    """Safe for threads. It does one job at a time, and never holds the hub's lock."""

    def __init__(self, library: PackLibrary, recogniser: PackRecogniser) -> None:
        self._library, self._recogniser = library, recogniser
        self.progress = Progress()
        self._found: dict[str, Scan] = {}
        self._one_at_a_time = threading.Lock()

    @contextmanager
    def _working(self, doing: str, steps: int = 0) -> Iterator[Callable[[int], None]]:
        def advance(done: int) -> None:
            self.progress = replace(self.progress, done=self.progress.done + done)

        with self._one_at_a_time:
            self.progress = Progress(doing, 0, steps)
            try:
                yield advance
            finally:
                self.progress = Progress()

    def in_photo(self, photo: Image, name: str) -> list[Found]:
        with self._working("Finding the cards"):
            return self._hold(laid_out_in(photo, name, self._recogniser))

    def in_sheet(self, sheet: Image, name: str, columns: int, rows: int) -> list[Found]:
        with self._working("Cutting the sheet"):
            return self._hold(cells_of(sheet, name, columns, rows))

    def in_scans(self, file: Upload) -> list[Found]:
        def shown(names: Sequence[str]) -> Iterator[str]:
            for done, name in enumerate(names):
                self.progress = replace(self.progress, done=done, of=len(names))
                yield name

        with self._working("Reading the pictures"):
            return self._hold(scans_in(file, shown))

    def _hold(self, scans: Sequence[Scan]) -> list[Found]:
        new = {secrets.token_hex(6): scan for scan in scans}
        self._found = dict([*self._found.items(), *new.items()][-_MOST_FOUND:])
        return [Found(key, scan.where.rstrip(","), scan.name, scan.fault) for key, scan in new.items()]

    def scan(self, key: str) -> Scan:
        if not (scan := self._found.get(key)):
            raise IllegalError("Those cards are no longer held, as after a restart. Give their pictures again.")
        return scan

    def twins(self, pack: str, keys: Sequence[str]) -> list[Twin]:
        """Before they are kept, since a card that lies there twice would shift every name after it."""
        taught = self._library.get(pack)
        new = {_NEW + key: (scan.jpeg,) for key in keys if not (scan := self.scan(key)).fault}
        pictures = [*taught.examples, *TaughtPack(taught.pack, new).examples]
        with self._working("Comparing the cards", len(pictures) + len(new)) as advance:
            known = learn(taught.pack, counted(examples_of(pictures, self._library.cache), advance), sample=4)
            pairs = list(counted(Namer([known]).look_alikes(new, _SAME_CARD), advance))
        return [
            Twin(name[1:], None, other[1:]) if other.startswith(_NEW) else Twin(name[1:], other, None)
            for name, other in pairs
            if other is not None
        ]

    def keep(self, pack: str, chosen: Sequence[Chosen], also: bool) -> Lesson:
        """Those with no name take their file's, or else the next of the faces that have no picture yet."""
        lessons = []

        def named(card: Chosen) -> Scan:
            scan = self.scan(card.id)
            if card.turn % 360 and scan.jpeg:
                scan = Scan.of(scan.where, scan.name, turned(decoded(scan.where, scan.jpeg), card.turn))
            return scan if card.name is None else replace(scan, name=card.name)

        def taught_them(taught: TaughtPack) -> TaughtPack:
            lessons.append(teach(taught, list(map(named, chosen)), also=also))
            return lessons[0].taught

        with self._working("Keeping the cards"):
            self._library.change(pack, taught_them)
        return lessons[0]

    def check(self, taught: TaughtPack) -> None:
        """Refuses a pack from elsewhere if one of its pictures is damaged. It then opens quickly, too."""
        with self._working("Reading the deck", taught.picture_count) as advance:
            taught.known(self._library.cache, advance)

    def look_alikes(self, pack: str) -> list[tuple[str, str]]:
        taught = self._library.get(pack)
        with self._working("Comparing the cards", 2 * taught.picture_count) as advance:
            return look_alikes(taught.known(self._library.cache, advance), taught.pictures, advance)

    def test(self, pack: str, photo: Image) -> list[Tested]:
        """The photo as play would read it. Each card's close-up is held, to be shown."""
        taught = self._library.get(pack)
        with self._working("Reading the cards", taught.picture_count + 1) as advance:
            repertoire = Repertoire(as_known(taught, self._library.cache, advance), french=pack == FRENCH.name)
            cards = [card for card in self._recogniser.read_among(repertoire, photo).cards if not card.hidden]
            found = self._hold([Scan("The card", None, as_jpeg(close_up(photo, card))) for card in cards])
        return [
            Tested(each.id, card.card and face_name(card.card), is_reversed(card.card or ""), card.sure, card.face_down)
            for each, card in zip(found, cards, strict=True)
        ]
