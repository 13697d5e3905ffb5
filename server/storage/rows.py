"""The journal's format: its rows, and how events are written in them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

import msgspec

from rules.events import EVENTS, Event, RulesSet
from rules.state import Json
from server.storage.soundness import UNSOUND

FORMAT = 3
EVENING_GAP = 4 * 3600
"""A longer pause, in seconds, begins a new evening."""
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


def as_stored(event: Event) -> Json:
    return {"type": type(event).__name__} | msgspec.to_builtins(event)


def encode_events(events: Sequence[Event]) -> str:
    return msgspec.json.encode(list(map(as_stored, events))).decode()


class _Tagged(msgspec.Struct):
    type: str


_LIST, _TAG = msgspec.json.Decoder(list[msgspec.Raw]), msgspec.json.Decoder(_Tagged)
_DECODERS = {name: msgspec.json.Decoder(kind) for name, kind in EVENTS.items()}


def _decode(event: msgspec.Raw) -> Event:
    if (kind := _TAG.decode(event).type) not in _DECODERS:
        raise msgspec.DecodeError(f'unknown event "{kind[:40]}"')
    return _DECODERS[kind].decode(event)


def decode_events(text: str | msgspec.Raw) -> list[Event]:
    return [_decode(event) for event in _LIST.decode(text)]


def sets_rules(text: msgspec.Raw) -> bool:
    return any(_TAG.decode(event).type == RulesSet.__name__ for event in _LIST.decode(text))


def salvage_events(text: str, check: Callable[[Event], None] = lambda _: None) -> tuple[list[Event], bool]:
    """The events that decode and pass `check`, and whether that is all of them."""
    try:
        stored = _LIST.decode(text)
    except (*UNSOUND, TypeError):
        return [], False
    events = []
    for each in stored:
        with suppress(*UNSOUND):
            check(event := _decode(each))
            events.append(event)
    return events, len(events) == len(stored)
