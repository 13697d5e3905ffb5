"""A taught pack, and the one file that holds it.

The file is a zip of JPEG pictures with a `pack.json`. It holds nothing that is worked out from the pictures, so a later
release can read cards in another way. For any change but a new key with a default, raise FORMAT and read the old one.
"""

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import msgspec

from rules.errors import MalformedError
from rules.packs import Pack
from server.packs.archives import Archive
from server.packs.memory import counted, decoded, examples_of
from server.packs.uploads import File
from server.storage.files import write_whole
from vision.geometry import Image
from vision.identify.known import BACK, KnownPack, learn

FORMAT = 1
MAX_PICTURES_OF_A_FACE = 4
_CONTENTS = "pack.json"


class _Version(msgspec.Struct):
    format: int


class _Contents(_Version):
    pack: Pack
    pictures: dict[str, list[str]]
    """The files of each face, by its name. The back's name is empty."""
    corrections: dict[str, list[str]] = {}


@dataclass(frozen=True)
class TaughtPack:
    pack: Pack
    pictures: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)
    """Upright JPEGs by face's name, or BACK. The first is the one to show. A face may have none yet."""
    corrections: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)
    """The same, as the camera saw cards that were put right in play. They are never shown."""

    @property
    def untaught(self) -> list[str]:
        return [face.name for face in self.pack.faces if face.copies and face.name not in self.pictures]

    @property
    def picture_count(self) -> int:
        return len(self.examples)

    @property
    def examples(self) -> list[tuple[str, bytes]]:
        """Every picture, with its face's name."""
        return [(name, jpeg) for name, jpegs in (*self.pictures.items(), *self.corrections.items()) for jpeg in jpegs]

    @cached_property
    def names(self) -> dict[str, str]:
        """Its faces' names, by their case-folded forms."""
        return {face.name.casefold(): face.name for face in self.pack.faces}

    @cached_property
    def stamp(self) -> str:
        digest = hashlib.sha256()
        for name, jpegs in self.pictures.items():
            digest.update(name.encode() + jpegs[0])
        return digest.hexdigest()[:12]

    def shown(self) -> Iterator[tuple[str, Image]]:
        """Each taught face's name and first picture, in the pack's order, and then the back's."""
        names = [name for name in (*(face.name for face in self.pack.faces), BACK) if name in self.pictures]
        return ((name or "back", decoded(name, self.pictures[name][0])) for name in names)

    def known(self, cache: Path | None = None, advance: Callable[[int], object] = lambda _: None) -> KnownPack:
        """`advance` is told of each picture."""
        examples, taught = counted(examples_of(self.examples, cache), advance), sum(map(len, self.pictures.values()))
        return learn(self.pack, (replace(each, corrected=at >= taught) for at, each in enumerate(examples)))

    def to_bytes(self) -> bytes:
        contents, numbers = _Contents(FORMAT, self.pack, {}, {}), count(1)
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for files, pictures in ((contents.pictures, self.pictures), (contents.corrections, self.corrections)):
                for (name, jpegs), number in zip(pictures.items(), numbers, strict=False):
                    files[name] = [f"{number}-{each}.jpg" for each in range(1, len(jpegs) + 1)]
                    for file, jpeg in zip(files[name], jpegs, strict=True):
                        archive.writestr(file, jpeg)
            archive.writestr(_CONTENTS, msgspec.json.encode(contents))
        return content.getvalue()

    def save(self, path: Path) -> None:
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: File) -> "TaughtPack":
        with Archive(path) as archive:
            if _CONTENTS not in archive.names:
                raise MalformedError(f"{path} is not a pack's file. Teach a new deck from the pictures in it.")
            try:
                if msgspec.json.decode(text := archive.read(_CONTENTS), type=_Version).format > FORMAT:
                    raise MalformedError(f"{path} was made by a later release of Upcard. Upgrade to open it.")
                contents = msgspec.json.decode(text, type=_Contents)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise MalformedError(f"{path} is damaged: {error}") from error
            names = {BACK, *(face.name for face in contents.pack.faces)}
            if stray := {*contents.pictures, *contents.corrections} - names:
                raise MalformedError(f'{path} is damaged: it has a picture of "{min(stray)}", but no such card.')
            pictures, corrections = (
                {
                    name: tuple(map(archive.read, files[:MAX_PICTURES_OF_A_FACE]))
                    for name, files in each.items()
                    if files
                }
                for each in (contents.pictures, contents.corrections)
            )
            return cls(contents.pack, pictures, corrections)


def is_pack_file(path: File) -> bool:
    with Archive(path) as archive:
        return _CONTENTS in archive.names
