"""Adds pictures to a pack, and takes them away. Each step gives a new pack, so a refusal loses nothing."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from rules.errors import MalformedError
from rules.packs import Face, Pack
from rules.shipped_packs import SHIPPED
from rules.text import MAX_NAME
from server.packs.details import edited, face_name
from server.packs.sources import Scan
from server.packs.taught import MAX_PICTURES_OF_A_FACE, TaughtPack
from vision.identify.known import BACK, KnownPack
from vision.identify.naming import Namer

_ODD_SHAPE = 1.3
"""A picture that is this much longer or squarer than the pack's others is of something else."""
_MOST_CORRECTIONS = 2
"""Of one face. More would crowd its look-alikes out of the shortlist."""


@dataclass(frozen=True)
class Lesson:
    taught: TaughtPack
    learned: list[tuple[str, str]]
    """Where each picture came from, and the name that it got."""
    faults: list[str]
    """A sentence for each picture that was left out."""


def own_pack(name: str, taken: Collection[str] = ()) -> Pack:
    """An empty pack, under the nearest name that is allowed and is neither a shipped pack's nor `taken`."""
    name = " ".join(face_name(name[:MAX_NAME].replace(":", " ")).lstrip("~ ").split())[: MAX_NAME - 4] or "pack"
    names = (f"{name} {number}" if number > 1 else name for number in range(1, 1000))
    return Pack(next(each for each in names if each.casefold() not in SHIPPED and each not in taken), reversible=True)


def teach(taught: TaughtPack, scans: Sequence[Scan], order: Sequence[str] = (), *, also: bool = False) -> Lesson:
    """Scans with no name take those of `order`, or else of the faces that have no picture yet, or else a number.

    A face's new picture replaces its old ones, or with `also` joins them.
    """
    pack, pictures, faults = taught.pack, dict(taught.pictures), []
    faces = {face.name: face for face in pack.faces}
    shapes = [scan.shape for scan in scans if not scan.fault]
    shape = pack.shape if pictures or not shapes else median(shapes)
    if pictures and pack.name in SHIPPED:  # Its maker's cards may be of another shape than the usual.
        height, width = next(taught.shown())[1].shape[:2]
        shape = width / height
    length = _length(shape) if pictures or not shapes else median(map(_length, shapes))
    learned = []
    for scan, name in zip(scans, _names(taught, scans, order), strict=True):
        odd = max(_length(scan.shape) / length, length / _length(scan.shape)) > _ODD_SHAPE
        if fault := scan.fault or ("is not the shape of the pack's other cards" if odd else None):
            faults.append(f'{scan.where} {fault}, so "{name or "the back"}" was not taught.')
            if scan.name is None and name != BACK:
                faces.setdefault(name, Face(name))
            continue
        if name != BACK:
            faces.setdefault(name, Face(name))
        old = pictures.get(name, ()) if also else ()
        pictures[name] = (*old[:1], *old[1:][2 - MAX_PICTURES_OF_A_FACE :], scan.jpeg)
        learned.append((scan.where, name))
    if pack.name not in SHIPPED:
        pack = replace(pack, shape=round(length if shape > 1 else 1 / length, 3))
    renewed = set() if also else {name for _, name in learned}
    corrections = {name: jpegs for name, jpegs in taught.corrections.items() if name not in renewed}
    return Lesson(TaughtPack(replace(pack, faces=tuple(faces.values())), pictures, corrections), learned, faults)


def _ships(pack: Pack, name: str) -> bool:
    return pack.name in SHIPPED and any(face.name == name for face in SHIPPED[pack.name].faces)


def _means_the_back(name: str) -> bool:
    return name.casefold() in ("", "back", "the back", "card back", "cardback")


def _length(shape: float) -> float:
    return max(shape, 1 / shape)


def proper_name(taught: TaughtPack, text: str) -> str:
    """The name of the face that `text` stands for, or BACK, or else that of a new face."""
    pack, name = taught.pack, face_name(text)
    if exact := taught.names.get(name.casefold()):
        return exact
    if _means_the_back(name):
        return BACK
    # Only faces that wait for a picture are matched loosely. "Wolves" may be another card than "The Wolves".
    if (face := pack.named(name)) and (pack.name in SHIPPED or face.name not in taught.pictures):
        return face.name
    return name


def _names(taught: TaughtPack, scans: Sequence[Scan], order: Sequence[str]) -> list[str]:
    pack, unnamed, exact = taught.pack, sum(scan.name is None for scan in scans), taught.names

    def proper(text: str) -> str:
        if (name := proper_name(taught, text)) and pack.name in SHIPPED and name.casefold() not in exact:
            raise MalformedError(f'"{name}" is not a card of the {pack.title} pack, such as "{pack.faces[0].name}".')
        return name

    if order and len(order) != unnamed:
        raise MalformedError(f"{unnamed} cards were found, but {len(order)} names were given.")
    given = {proper(scan.name) for scan in scans if scan.name is not None}
    waiting = [name for name in taught.untaught if name not in given]
    if not order and len(waiting) < unnamed and (waiting or pack.name in SHIPPED):
        raise MalformedError(f"{unnamed} cards were found, but only {len(waiting)} faces have no picture yet.")
    numbered = [name for n in range(1, len(exact) + unnamed + 1) if (name := f"Card {n}").casefold() not in exact]
    following = iter(order or waiting or numbered)
    names = [proper(next(following) if scan.name is None else scan.name) for scan in scans]
    first: dict[str, Scan] = {}
    for scan, name in zip(scans, names, strict=True):
        if (other := first.setdefault(name.casefold(), scan)) is not scan:
            raise MalformedError(
                f'{other.where} and {scan.where} are both "{name or "the back"}". Rename or remove one.'
            )
    return names


def without(taught: TaughtPack, names: Sequence[str]) -> TaughtPack:
    """A shipped pack keeps its faces, and loses only their pictures."""
    pack, gone = taught.pack, set()
    for name in names:
        face = pack.named(name)
        if not (exact := taught.names.get(name.casefold()) or (face and face.name)) and not _means_the_back(name):
            raise MalformedError(f'The {pack.name} pack has no card called "{name}".')
        gone.add(exact or BACK)
    kept = [face for face in pack.faces if face.name not in gone or _ships(pack, face.name)]
    pictures, corrections = (
        {name: jpegs for name, jpegs in each.items() if name not in gone}
        for each in (taught.pictures, taught.corrections)
    )
    return TaughtPack(replace(pack, faces=tuple(kept)), pictures, corrections)


def with_face(taught: TaughtPack, name: str, row: Mapping[str, str]) -> TaughtPack:
    """The face with this name is changed as by a row of a spreadsheet. It keeps its place and its pictures."""
    pack = taught.pack
    if not (old := next((each for each in pack.faces if each.name == name), None)):
        raise MalformedError(f'The {pack.name} pack has no card called "{name[:40]}".')
    face = edited(old, row)
    if _means_the_back(face.name):
        raise MalformedError(f'"{face.name}" stands for the back, so no card can be called that.')
    pictures, corrections = (
        {face.name if key == name else key: jpegs for key, jpegs in each.items()}
        for each in (taught.pictures, taught.corrections)
    )
    faces = tuple(face if each.name == name else each for each in pack.faces)
    return TaughtPack(replace(pack, faces=faces), pictures, corrections)


def corrected(taught: TaughtPack, name: str, jpeg: bytes | None, mistaken_for: Collection[str]) -> TaughtPack:
    """A card was put right in play. Earlier corrections that led to the mistake were wrong themselves, and go.

    Pictures that were taught on purpose stay, so a slip of the finger can only raise a doubt.
    """
    corrections = {key: jpegs for key, jpegs in taught.corrections.items() if key == name or key not in mistaken_for}
    if jpeg and name in (BACK, *(face.name for face in taught.pack.faces)):
        corrections[name] = (*corrections.get(name, ()), jpeg)[-_MOST_CORRECTIONS:]
    return replace(taught, corrections=corrections)


def look_alikes(
    known: KnownPack, names: Collection[str], advance: Callable[[int], object] = lambda _: None
) -> list[tuple[str, str]]:
    """Pairs of faces, one of them among `names`, that the camera could take for each other."""
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for name, other in Namer([known]).look_alikes(names):
        if other is not None:
            pairs.setdefault(frozenset((name, other)), (name, other))
        advance(1)
    return list(pairs.values())
