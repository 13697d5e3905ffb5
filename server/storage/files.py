"""Writing and renaming files so that none is ever half there."""

import os
import time
from contextlib import suppress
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


def write_whole(path: Path, content: bytes) -> None:
    """The file is either replaced whole or left as it was."""
    unfinished = path.with_name(path.name + ".part")
    try:
        with open(unfinished, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        rename(unfinished, path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}. It was left as it is.") from error
