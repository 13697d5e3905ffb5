"""The pictures that a pack is taught from: scans in a folder or a zip, a sheet in a grid, or a photo of a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path, PurePosixPath

import cv2
import numpy as np

from rules.errors import MalformedError
from rules.packs import MAX_FACES
from server.packs.archives import Archive
from server.packs.uploads import File, Upload
from vision.geometry import Image, shrink
from vision.identify.laid_out import cards_in, fault_of
from vision.photos import PHOTO_SUFFIXES, PhotoError, as_jpeg, load_photo
from vision.recogniser import Recogniser

STORED_SIDE = 600
"""In pixels: enough for a card that fills half of a TV's height."""


@dataclass(frozen=True)
class Scan:
    """One card's picture, or why there is none."""

    where: str
    """Names it in a message."""
    name: str | None = None
    """None if its place in the order names it."""
    jpeg: bytes = b""
    shape: float = 1.0
    fault: str | None = None

    @classmethod
    def of(cls, where: str, name: str | None, picture: Image) -> "Scan":
        small = shrink(picture, STORED_SIDE)
        return cls(where, name, as_jpeg(small), picture.shape[1] / len(picture), fault_of(small))


def scans_in(path: File, progress: Callable[[Sequence[str]], Iterator[str]] = iter) -> list[Scan]:
    """Of a folder with its subfolders, a zip or one picture. Each is named after its file."""
    if isinstance(path, Path) and path.is_dir():
        files = [file.relative_to(path).as_posix() for file in path.rglob("*") if not file.is_dir()]
        return [_scan(name, path / name) for name in progress(_pictures_among(files, path))]
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return [_scan(path.name, _source(path))]
    with Archive(path) as archive:
        return [_scan(name, archive.read(name)) for name in progress(_pictures_among(archive.names, path))]


def _pictures_among(files: Sequence[str], path: File) -> list[str]:
    def is_a_picture(file: PurePosixPath) -> bool:
        hidden = any(part.startswith((".", "__MACOSX")) for part in file.parts)
        return file.suffix.lower() in PHOTO_SUFFIXES and not hidden

    names = [name for name in files if is_a_picture(_as_path(name))]
    if not names:
        raise MalformedError(f"{path} holds no pictures.")
    if len(names) > MAX_FACES + 1:
        raise MalformedError(f"{path} holds {len(names):,} pictures, and a pack is limited to {MAX_FACES:,} faces.")
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()))


def _as_path(file: str) -> PurePosixPath:
    # Some Windows programs write zips with backslashes.
    return PurePosixPath(file.replace("\\", "/"))


def _scan(file: str, source: Path | bytes) -> Scan:
    name = _as_path(file).stem
    try:
        return Scan.of(file, name, load_photo(source))
    except PhotoError as error:
        return Scan(file, name, fault=f"cannot be read ({str(error).rstrip('.')})")


def _source(file: File) -> Path | bytes:
    return file.content if isinstance(file, Upload) else file


def opened(path: File) -> Image:
    try:
        return load_photo(_source(path))
    except PhotoError as error:
        raise MalformedError(f"{path}: {error}") from error


def cells_of(sheet: Image, name: str, columns: int, rows: int) -> list[Scan]:
    """Row by row. Blank cells, with which a sheet is filled up, are passed over."""
    if not 1 <= columns * rows <= 400:
        raise MalformedError("A sheet has from 1 to 400 cells.")
    # A printed sheet has a margin, while in one for a screen the cards' own borders reach the edge.
    inked = cv2.absdiff(sheet, np.broadcast_to(sheet[0, 0], sheet.shape).copy()).max(axis=2) > 30
    downs, acrosses = (_cuts(inked.mean(axis=axis) > 0.1, count) for axis, count in ((1, rows), (0, columns)))
    cells = []
    for (row, down), (column, across) in product(enumerate(pairwise(downs), 1), enumerate(pairwise(acrosses), 1)):
        where = f"{name}, row {row}, column {column},"
        if not (cell := sheet[slice(*down), slice(*across)]).size:
            raise MalformedError(f"{name} is too small for {columns} by {rows} cards.")
        cells.append(Scan.of(where, None, cell))
    return [cell for cell in cells if cell.fault != "is blank"]


def _cuts(inked: Image, count: int) -> list[int]:
    """Where one side of a sheet is cut, between its margins."""
    margin = min(int(inked.argmax()), int(inked[::-1].argmax()))
    # Between two cards lie two borders, so what is blank there is not margin.
    middle = round(margin + (len(inked) - 2 * margin) * (count // 2) / count)
    gutter = min(int(inked[middle:].argmax()), int(inked[:middle][::-1].argmax())) if count > 1 and middle else margin
    margin = max(0, margin - gutter)
    return np.linspace(margin, len(inked) - margin, count + 1).round().astype(int).tolist()


def laid_out_in(photo: Image, name: str, recogniser: Recogniser) -> list[Scan]:
    if not (cards := cards_in(photo, recogniser.outlines(photo))):
        raise MalformedError(f"No card was found in {name}. Lay them apart, on a plain table that they stand out from.")
    return [Scan.of(f"{name}, card {number},", None, card) for number, card in enumerate(cards, 1)]
