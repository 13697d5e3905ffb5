"""What `--deck` can name: a shipped pack, a pack's file, or a folder or zip of scans."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rules.errors import MalformedError
from rules.packs import FRENCH, Pack
from rules.shipped_packs import SHIPPED, TAROT
from server.packs.sources import scans_in
from server.packs.taught import TaughtPack, is_pack_file
from server.packs.teaching import own_pack, teach
from vision.identify.known import BACK, Example, KnownPack, waite_smith
from vision.photos import load_photo


@dataclass(frozen=True)
class Decks:
    """The packs on one table."""

    pictured: list[KnownPack]
    french: bool
    """Whether French cards are read by their indices."""

    @property
    def packs(self) -> list[Pack]:
        return list({pack.name: pack for pack in [FRENCH] * self.french + [e.pack for e in self.pictured]}.values())


def open_decks(names: Sequence[str], warn: Callable[[str], object]) -> Decks:
    """A shipped pack's name goes before a folder's, which `./tarot` then names. `warn` is told of each bad scan."""
    pictured: list[KnownPack] = []
    chosen = dict.fromkeys(name.casefold() if name.casefold() in SHIPPED else Path(name).resolve() for name in names)
    for deck in chosen:
        if isinstance(deck, Path):
            pictured.append(_known(_taught(deck, [each.pack.name for each in pictured], warn)))
        elif deck == TAROT.name:
            pictured.append(waite_smith())
        elif deck != FRENCH.name:
            raise MalformedError(
                f"Each maker draws the {deck} pack differently, so yours has to be taught: "
                f"see `upcard packs teach --help`, and give it `--like {deck}`."
            )
    return Decks(pictured, FRENCH.name in chosen or not chosen)


def _taught(path: Path, taken: Sequence[str], warn: Callable[[str], object]) -> TaughtPack:
    if not path.exists():
        raise MalformedError(f'"{path.name}" is neither french nor tarot, and there is no file or folder at {path}.')
    if not path.is_dir() and is_pack_file(path):
        taught = TaughtPack.load(path)
        if taught.pack.name in taken and taught.pack.name not in SHIPPED:
            return replace(taught, pack=replace(taught.pack, name=own_pack(taught.pack.name, taken).name))
        return taught
    lesson = teach(TaughtPack(own_pack(path.name if path.is_dir() else path.stem, taken)), scans_in(path))
    for fault in lesson.faults:
        warn(fault)
    return lesson.taught


def _known(taught: TaughtPack) -> KnownPack:
    if taught.pack.name != TAROT.name or taught.pictures.keys() - {BACK}:
        return taught.known()
    # A Waite-Smith deck, of which only the back or the texts were taught.
    shipped, backs = waite_smith(), [Example.of(BACK, load_photo(jpeg)) for jpeg in taught.pictures.get(BACK, ())]
    examples = [each for each in shipped.examples if taught.pack.named(each.name)]
    return KnownPack(taught.pack, [*examples, *backs], shipped.spacing)
