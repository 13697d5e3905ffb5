"""Taught decks go with a campaign's export, so that it has its pictures on another computer."""

from collections.abc import Callable, Iterable
from functools import partial

import msgspec

from rules.errors import IllegalError, MalformedError
from rules.packs import Pack
from server.packs.library import PackLibrary
from server.packs.taught import TaughtPack
from server.packs.uploads import Upload
from server.packs.workshop import Workshop
from server.storage.errors import StorageError
from server.storage.transfer import decks_in

Notify = Callable[[str], object]


def files_of(library: PackLibrary, packs: Iterable[Pack], room: int, notify: Notify) -> list[bytes]:
    """As many as fit in `room` bytes of base64, since an export that is too large could not be imported."""
    files = []
    for taught in filter(None, (library.taught.get(pack.name) for pack in packs)):
        if (size := len(file := taught.to_bytes()) * 4 // 3 + 16) <= room:
            files.append(file)
            room -= size
        else:
            notify(f'"{taught.pack.name}" is too large to go in an export. Download its file under Decks as well.')
    return files


def take_in(export: bytes, library: PackLibrary, workshop: Workshop, notify: Notify) -> None:
    """A deck that has pictures here stays as it is, since an old backup must not undo what was taught since."""
    try:
        for file in decks_in(export):
            workshop.check(theirs := TaughtPack.load(Upload("One of its decks", file)))
            library.learn(theirs.pack, partial(_kept, theirs))
            if library.get(name := theirs.pack.name).pictures != theirs.pictures:
                notify(f'The campaign came with other pictures for "{name}". It uses those that were already here.')
    except (MalformedError, IllegalError, StorageError, msgspec.DecodeError) as error:
        notify(f"The campaign was imported without some of its cards' pictures. {error}")


def _kept(theirs: TaughtPack, ours: TaughtPack) -> TaughtPack:
    return ours if ours.pictures else theirs
