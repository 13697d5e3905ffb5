"""Keeps what was worked out from each picture, so that a large pack opens quickly. The file is only a cache."""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from rules.errors import MalformedError
from vision.geometry import Image
from vision.identify.known import EXAMPLE_VERSION, Example
from vision.photos import PhotoError, load_photo

Item = TypeVar("Item")
_MOST_KEPT = 6000
"""Pictures, at about 50 KB each. The oldest go first."""
_AT_ONCE = 100


def counted(items: Iterable[Item], advance: Callable[[int], object]) -> Iterator[Item]:
    for item in items:
        yield item
        advance(1)


def examples_of(pictures: Sequence[tuple[str, bytes]], cache: Path | None = None) -> Iterator[Example]:
    """`pictures` are JPEGs, each with its face's name."""
    for start in range(0, len(pictures), _AT_ONCE):
        some = pictures[start : start + _AT_ONCE]
        keys = [hashlib.sha256(EXAMPLE_VERSION + jpeg).digest() for _, jpeg in some]
        stored, new = dict(_run(cache, "SELECT key, example FROM examples WHERE key = ?", [(k,) for k in keys])), []
        for key, (name, jpeg) in zip(keys, some, strict=True):
            if not (example := Example.from_bytes(name, stored.get(key, b""))):
                example = Example.of(name, decoded(name, jpeg))
                new.append((key, example.to_bytes(), time.time()))
            yield example
        if new:
            _run(cache, "REPLACE INTO examples VALUES (?, ?, ?)", new)
            oldest = "SELECT key FROM examples ORDER BY made DESC LIMIT -1 OFFSET ?"
            _run(cache, f"DELETE FROM examples WHERE key IN ({oldest})", [(_MOST_KEPT,)])


def _run(cache: Path | None, statement: str, rows: Sequence[tuple[object, ...]]) -> list[tuple[bytes, bytes]]:
    """A cache that cannot be used only makes opening slower."""
    if cache:
        try:
            cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(cache)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS examples (key BLOB PRIMARY KEY, example BLOB, made REAL)")
                database.execute("CREATE INDEX IF NOT EXISTS by_age ON examples (made, key)")
                return [found for row in rows for found in database.execute(statement, row)]
        except (sqlite3.OperationalError, OSError):
            pass
        except sqlite3.DatabaseError:
            with suppress(OSError):
                cache.unlink()
    return []


def decoded(name: str, jpeg: bytes) -> Image:
    try:
        return load_photo(jpeg)
    except PhotoError as error:
        raise MalformedError(f'The pack\'s picture of "{name or "the back"}" is damaged. {error}') from error
