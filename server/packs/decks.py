"""What `--deck` can name: a shipped pack, a pack's file, or a folder or zip of scans."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs

from rules.errors import MalformedError
from rules.packs import FRENCH, Pack
from rules.shipped_packs import SHIPPED, TAROT
from server.packs.sources import scans_in
from server.packs.taught import TaughtPack, is_pack_file
from server.packs.teaching import own_pack, teach
from vision.identify.known import BACK, KnownPack, waite_smith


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
            taught = _taught(deck, [each.pack.name for each in pictured], warn)
            pictured += (known := as_known(taught, cache_for(taught)))
            if not any(example.name != BACK for each in known for example in each.examples):
                raise MalformedError(f"The {taught.pack.name} pack has no pictures of its faces yet.")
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


def cache_for(taught: TaughtPack) -> Path | None:
    """On the command line. A small pack opens in a second or two without one."""
    return (
        platformdirs.user_cache_path("upcard", appauthor=False) / "packs.sqlite" if taught.picture_count > 150 else None
    )


def as_known(
    taught: TaughtPack, cache: Path | None, advance: Callable[[int], object] = lambda _: None
) -> list[KnownPack]:
    """A tarot's faces are read as Waite-Smith's until they are given other pictures."""
    own = taught.known(cache, advance)
    if taught.pack.name != TAROT.name:
        return [own]
    shipped, left = waite_smith(), {face.name for face in taught.pack.faces} - taught.pictures.keys()
    examples = [each for each in shipped.examples if each.name in left]
    if taught.pictures.keys() - {BACK}:
        return [own, KnownPack(taught.pack, examples, shipped.spacing)]
    return [KnownPack(taught.pack, [*examples, *own.examples], shipped.spacing)]
