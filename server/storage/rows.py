"""The journal's format: its rows, and how events are written in them."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from rules.events import EVENTS, Event

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"UpCd")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    request TEXT UNIQUE,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    parent INTEGER NOT NULL,
    undo_to INTEGER NOT NULL,
    head INTEGER NOT NULL,
    redo INTEGER NOT NULL,
    events TEXT NOT NULL
);
CREATE TABLE snapshots (row INTEGER PRIMARY KEY, state TEXT NOT NULL);
"""


class Row(msgspec.Struct, frozen=True):
    """One command. Rows are only ever added, and point at earlier ones, with 0 for none.

    The actions that count are the chain of parents from the last row's `head`.
    """

    id: int
    request: str | None
    at: float
    kind: Literal["action", "undo", "redo"]
    label: str
    parent: int
    """The head before this row."""
    undo_to: int
    """The head after undoing this action. A task's rows are undone together."""
    head: int
    redo: int
    """The undo row that a redo would take back."""
    events: str


def encode_events(events: Sequence[Event]) -> str:
    return msgspec.json.encode(
        [{"type": type(event).__name__} | msgspec.to_builtins(event) for event in events]
    ).decode()


def decode_events(text: str) -> list[Event]:
    try:
        return [
            msgspec.convert(event, EVENTS[event["type"]])
            for event in msgspec.json.decode(text, type=list[dict[str, Any]])
        ]
    except (KeyError, TypeError) as error:
        raise msgspec.DecodeError(f"unknown event {error}") from error
