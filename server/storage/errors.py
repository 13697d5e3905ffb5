"""The errors of storage."""


class StorageError(Exception):
    """Something could not be read or stored. The message names the cause, and nothing was overwritten."""


class InUseError(StorageError):
    """Another Upcard has the data folder."""
