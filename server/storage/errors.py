"""The errors of storage."""

from pathlib import Path


class StorageError(Exception):
    """Something could not be read or stored. The message names the cause, and nothing was overwritten."""


class DamagedError(StorageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path.name} is damaged ({cause}). It was left as it is. Restore a backup under Campaigns.")


class InUseError(StorageError):
    """Another Upcard has the data folder."""
