"""A taught pack, and the one file that holds it.

The file is a zip of JPEG pictures with a `pack.json`. It holds nothing that is worked out from the pictures, so a later
release can read cards in another way. For any change but a new key with a default, raise FORMAT and read the old one.
"""

import io
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from rules.errors import MalformedError
from rules.packs import Pack
from server.packs.archives import Archive
from server.storage.files import write_whole
from vision.geometry import Image
from vision.identify.known import BACK, KnownPack, learn
from vision.photos import PhotoError, load_photo

FORMAT = 1
MAX_PICTURES_OF_A_FACE = 4
_CONTENTS = "pack.json"


class _Version(msgspec.Struct):
    format: int


class _Contents(_Version):
    pack: Pack
    pictures: dict[str, list[str]]
    """The files of each face, by its name. The back's name is empty."""


@dataclass(frozen=True)
class TaughtPack:
    pack: Pack
    pictures: Mapping[str, tuple[bytes, ...]] = field(default_factory=dict)
    """Upright JPEGs by face's name, or BACK. The first is the one to show. A face may have none yet."""

    @property
    def untaught(self) -> list[str]:
        return [face.name for face in self.pack.faces if face.copies and face.name not in self.pictures]

    @property
    def picture_count(self) -> int:
        return sum(map(len, self.pictures.values()))

    def shown(self) -> Iterator[tuple[str, Image]]:
        """Each taught face's name and first picture, in the pack's order, and then the back's."""
        names = [name for name in (*(face.name for face in self.pack.faces), BACK) if name in self.pictures]
        return ((name or "back", _decoded(name, self.pictures[name][0])) for name in names)

    def known(self, advance: Callable[[int], object] = lambda _: None) -> KnownPack:
        if not self.pictures.keys() - {BACK}:
            raise MalformedError(f"The {self.pack.name} pack has no pictures of its faces yet.")
        pictures = ((name, _decoded(name, jpeg)) for name, jpegs in self.pictures.items() for jpeg in jpegs)
        return learn(self.pack, pictures, advance)

    def save(self, path: Path) -> None:
        files: dict[str, list[str]] = {}
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for number, (name, jpegs) in enumerate(self.pictures.items(), 1):
                files[name] = [f"{number}-{each}.jpg" for each in range(1, len(jpegs) + 1)]
                for file, jpeg in zip(files[name], jpegs, strict=True):
                    archive.writestr(file, jpeg)
            archive.writestr(_CONTENTS, msgspec.json.encode(_Contents(FORMAT, self.pack, files)))
        write_whole(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> "TaughtPack":
        with Archive(path) as archive:
            if _CONTENTS not in archive.names:
                raise MalformedError(f"{path} is not a pack's file. `upcard packs teach` makes one from pictures.")
            try:
                if msgspec.json.decode(text := archive.read(_CONTENTS), type=_Version).format > FORMAT:
                    raise MalformedError(f"{path} was made by a later release of Upcard. Upgrade to open it.")
                contents = msgspec.json.decode(text, type=_Contents)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise MalformedError(f"{path} is damaged: {error}") from error
            if stray := contents.pictures.keys() - {BACK, *(face.name for face in contents.pack.faces)}:
                raise MalformedError(f'{path} is damaged: it has a picture of "{min(stray)}", but no such card.')
            kept = {name: files[:MAX_PICTURES_OF_A_FACE] for name, files in contents.pictures.items() if files}
            return cls(contents.pack, {name: tuple(map(archive.read, files)) for name, files in kept.items()})


def is_pack_file(path: Path) -> bool:
    with Archive(path) as archive:
        return _CONTENTS in archive.names


def _decoded(name: str, jpeg: bytes) -> Image:
    try:
        return load_photo(jpeg)
    except PhotoError as error:
        raise MalformedError(f'The pack\'s picture of "{name or "the back"}" is damaged. {error}') from error
