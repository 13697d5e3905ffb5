"""A file that a page sent, which is read and named in messages as one on the disk is."""

import io
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    def open(self, _mode: str) -> IO[bytes]:
        return io.BytesIO(self.content)


File = Path | Upload
