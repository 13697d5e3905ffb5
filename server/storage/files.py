"""Writing and renaming files so that none is ever half there."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from server.storage.errors import StorageError


def rename(path: Path, target: Path) -> None:
    """On Windows, a virus scanner holds a new file open for a moment, during which it cannot be renamed or replaced."""
    for pause in (0.02, 0.05, 0.1, 0.2, 0.4, 0.8):
        with suppress(PermissionError):
            path.replace(target)
            return
        time.sleep(pause)
    path.replace(target)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a private file to write, which gets this name only if nothing goes wrong."""
    unfinished = path.with_name(path.name + ".part")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.touch(0o600)
        yield unfinished
        rename(unfinished, path)
    finally:
        with suppress(OSError):
            unfinished.unlink()


def clear_unfinished(folder: Path, *patterns: str) -> None:
    """What `whole_file` left when Upcard was killed, with SQLite's own file beside it."""
    for pattern in patterns:
        for path in (*folder.glob(f"{pattern}.part"), *folder.glob(f"{pattern}.part-journal")):
            with suppress(OSError):
                path.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """The file is either replaced whole or left as it was."""
    try:
        with whole_file(path) as unfinished, unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}. It was left as it is.") from error
