"""Reads zips that may be damaged or huge. Nothing is unpacked to the disk."""

import lzma
import zipfile
import zlib
from typing import Self

from rules.errors import MalformedError
from server.packs.uploads import File, Upload

MAX_FILES = 10_000
MAX_FILE_BYTES = 50 * 10**6
MAX_BYTES = 2 * 10**9
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


def _opened(path: File) -> zipfile.ZipFile:
    """macOS writes names in UTF-8 without saying so, and Windows in a code page."""
    file = path.open("rb") if isinstance(path, Upload) else path
    try:
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file, metadata_encoding="cp850")


class Archive:
    def __init__(self, path: File) -> None:
        self._path, self._read = path, 0
        try:
            self._zip = _opened(path)
        except OSError as error:
            raise MalformedError(f"{path} cannot be opened: {error.strerror}.") from error
        except _DAMAGE as error:
            raise MalformedError(f"{path} is cut off or damaged, or is neither a zip nor a pack's file.") from error
        entries = [entry for entry in self._zip.infolist() if not entry.is_dir()]
        self.names = [entry.filename for entry in entries]
        if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_BYTES:
            self._zip.close()
            raise self._too_large()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def read(self, name: str) -> bytes:
        try:
            entry = self._zip.getinfo(name)
        except KeyError as error:
            raise MalformedError(f"{self._path} is damaged: {name} is missing from it.") from error
        if entry.file_size > MAX_FILE_BYTES:
            raise MalformedError(f"{name} in {self._path} is past the limit of {MAX_FILE_BYTES // 10**6} MB a file.")
        self._read += entry.file_size
        if self._read > MAX_BYTES:
            raise self._too_large()
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise MalformedError(f"{self._path} is damaged: {name} cannot be unpacked.") from error
        except RuntimeError as error:
            raise MalformedError(f"{self._path} has a password. Unpack it, and give the folder.") from error

    def _too_large(self) -> MalformedError:
        return MalformedError(
            f"{self._path} is too large. A zip is limited to {MAX_FILES:,} files, and {MAX_BYTES // 10**9} GB unpacked."
        )
