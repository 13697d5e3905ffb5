"""One campaign's SQLite file: an ever-growing list of commands, and the state that they add up to."""

import sqlite3
import time
from collections import OrderedDict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from rules.errors import IllegalError
from rules.events import Closed, Corrected, Event, Opened
from rules.state import Result, State
from server.storage.errors import StorageError
from server.storage.rows import APPLICATION_ID, FORMAT, SCHEMA, Row, decode_events, encode_events

_SNAPSHOT_EVERY = 100
_STATES_IN_MEMORY = 200
_INSERT = "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
Step = tuple[Row, list[Event], State]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError, UnicodeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            message = (
                f"The disk is full, or cannot be written, so nothing was recorded. Free some space in {path.parent}."
            )
        elif code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_BUSY")):
            message = (
                f"{path} cannot be opened or written ({error}). Check its permissions, and close programs that use it."
            )
        else:
            message = (
                f"{path} is damaged ({error}). It was left as it is. Restore a copy, or move it out of the folder."
            )
        raise StorageError(message) from error


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True, check_same_thread=False, timeout=2)


def _facts(database: sqlite3.Connection, path: Path) -> dict[str, str]:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not a campaign")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise StorageError(f"{path} is from a newer release of Upcard (format {version}). Update Upcard to open it.")
    facts = dict(database.execute("SELECT key, value FROM facts"))
    if not {"name", "game"} <= facts.keys():
        raise sqlite3.DatabaseError("it names no game")
    return facts


def read_facts(path: Path) -> dict[str, str]:
    with _explained(path), closing(_connect(path)) as database:
        return _facts(database, path)


def create(path: Path, facts: dict[str, str], rows: Sequence[Row]) -> None:
    with _explained(path), closing(sqlite3.connect(path)) as database:
        database.executescript(f"BEGIN; {SCHEMA}")
        database.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
        database.executemany(_INSERT, map(msgspec.structs.astuple, rows))
        database.commit()


class Journal:
    """Not safe for threads: the table's lock guards it."""

    def __init__(self, path: Path, check: bool = True) -> None:
        self.path = path
        self._states: OrderedDict[int, State] = OrderedDict()
        with _explained(path):
            self.database = _connect(path)
        try:
            with _explained(path):
                self.facts = _facts(self.database, path)
                if check and (verdict := self.database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
                self.database.execute("PRAGMA synchronous = EXTRA")
                self.last = self.row(self.database.execute("SELECT max(id) FROM journal").fetchone()[0])
                self.state = self.state_at(self.last.head)
        except StorageError:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()

    def row(self, row_id: int) -> Row:
        with _explained(self.path):
            values = self.database.execute("SELECT * FROM journal WHERE id = ?", (row_id,)).fetchone()
            if values is None or not values[5] < values[0]:
                raise sqlite3.DatabaseError(f"row {row_id} is missing")
            return Row(*values)

    def rows(self) -> list[Row]:
        with _explained(self.path):
            return [Row(*values) for values in self.database.execute("SELECT * FROM journal ORDER BY id")]

    def has_request(self, request: str) -> bool:
        with _explained(self.path):
            return bool(self.database.execute("SELECT 1 FROM journal WHERE request = ?", (request,)).fetchone())

    def _chain(self, head: int) -> Iterator[tuple[Row, list[Event]]]:
        """The actions that count, newest first."""
        with _explained(self.path):
            while head:
                row = self.row(head)
                yield row, decode_events(row.events)
                head = row.parent

    def _known_state(self, row_id: int) -> State | None:
        if row_id in self._states:
            return self._states[row_id]
        if stored := self.database.execute("SELECT state FROM snapshots WHERE row = ?", (row_id,)).fetchone():
            with suppress(msgspec.DecodeError):  # A snapshot is only a cache.
                return msgspec.json.decode(stored[0], type=State)
        return None

    def replay(self, head: int, back_to: int) -> Iterator[Step]:
        """Each action with the state after it, from `back_to` or a little earlier, with corrections in place."""
        state = State(self.facts["game"])
        actions = []
        corrections: dict[str, Result] = {}
        sought: set[str] = set()
        with _explained(self.path):
            for row, events in self._chain(head):
                # A stored state will do only if it is older than every result that was corrected after it.
                if row.id < back_to and not sought and (known := self._known_state(row.id)):
                    state = known
                    break
                actions.append((row, events))
                for event in reversed(events):
                    if isinstance(event, Corrected):
                        corrections.setdefault(event.result.id, event.result)
                        sought.add(event.result.id)
                    elif isinstance(event, Closed):
                        sought.discard(event.result.id)
        for row, events in reversed(actions):
            events = [
                Closed(corrections.get(event.result.id, event.result)) if isinstance(event, Closed) else event
                for event in events
                if not isinstance(event, Corrected)
            ]
            for event in events:
                state = event.apply(state)
            yield row, events, state

    def state_at(self, head: int) -> State:
        if known := self._known_state(head):
            return known
        steps = deque(self.replay(head, back_to=head), maxlen=_SNAPSHOT_EVERY)
        # The states on the way serve further undos, but those before a correction already have it in them.
        for row, _, state in reversed(steps):
            if row.id <= self.last.id:
                self._remember(row.id, state)
            if any(isinstance(event, Corrected) for event in decode_events(row.events)):
                break
        return steps[-1][2]

    def _remember(self, row_id: int, state: State) -> None:
        self._states[row_id] = state
        while len(self._states) > _STATES_IN_MEMORY:
            self._states.popitem(last=False)

    def find_result(self, result_id: str) -> Result | None:
        for _, events in self._chain(self.last.head):
            for event in reversed(events):
                if isinstance(event, Closed | Corrected) and event.result.id == result_id:
                    return event.result
        return None

    @property
    def undo_label(self) -> str | None:
        row = self.row(self.last.head)
        return row.label if row.undo_to else None

    @property
    def redo_label(self) -> str | None:
        return self.row(self.last.redo).label if self.last.redo else None

    def add(
        self,
        request: str | None,
        label: str,
        events: Sequence[Event],
        state: State,
        facts: dict[str, str],
        continues: bool = False,
    ) -> None:
        """Store an action and the facts that go with it, all or nothing. `state` is the state after its events.

        An action that `continues` the open result is undone together with the one that showed it.
        """
        head, row_id = self.row(self.last.head), self.last.id + 1
        undo_to = head.id
        if continues and any(isinstance(event, Opened) for event in decode_events(head.events)):
            undo_to, label = head.undo_to, head.label
        row = Row(row_id, request, time.time(), "action", label, head.id, undo_to, row_id, 0, encode_events(events))
        corrects = any(isinstance(event, Corrected) for event in events)
        self._write(row, facts, None if corrects else state, snapshot=corrects)

    def undo(self, request: str | None, facts: dict[str, str]) -> None:
        head, row_id = self.row(self.last.head), self.last.id + 1
        if not head.undo_to:
            raise IllegalError("There is nothing to undo.")
        row = Row(row_id, request, time.time(), "undo", head.label, head.id, 0, head.undo_to, row_id, "[]")
        self._write(row, facts, self.state_at(row.head))

    def redo(self, request: str | None, facts: dict[str, str]) -> None:
        if not self.last.redo:
            raise IllegalError("There is nothing to redo.")
        undone = self.row(self.last.redo)
        earlier_undo = self.row(undone.id - 1).redo
        row = Row(
            self.last.id + 1,
            request,
            time.time(),
            "redo",
            undone.label,
            self.last.head,
            0,
            undone.parent,
            earlier_undo,
            "[]",
        )
        self._write(row, facts, self.state_at(row.head))

    def set_facts(self, facts: dict[str, str]) -> None:
        if not facts.items() <= self.facts.items():
            with _explained(self.path), self.database:
                self.database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
            self.facts |= facts

    def _write(self, row: Row, facts: dict[str, str], state: State | None, snapshot: bool = False) -> None:
        with _explained(self.path), self.database:
            self.database.execute(_INSERT, msgspec.structs.astuple(row))
            self.database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items() - self.facts.items())
            state = state or self.state_at(row.head)
            if snapshot or row.id % _SNAPSHOT_EVERY == 0:
                self._store_snapshot(row.head, state)
        self.last, self.state = row, state
        self.facts |= facts
        self._remember(row.head, state)

    def keep_snapshot(self) -> None:
        """Spares the next opening a long replay."""
        with _explained(self.path), self.database:
            self._store_snapshot(self.last.head, self.state)

    def _store_snapshot(self, head: int, state: State) -> None:
        self.database.execute("REPLACE INTO snapshots VALUES (?, ?)", (head, msgspec.json.encode(state).decode()))
