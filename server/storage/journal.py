"""One campaign's SQLite file: an ever-growing list of commands, and the state that they add up to."""

import os
import re
import sqlite3
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from rules.errors import IllegalError
from rules.events import Closed, Corrected, Event, Noted, Opened, RulesSet
from rules.fold import advance
from rules.games import game_of
from rules.packs import Pack
from rules.state import Note, Result, State
from rules.transaction import History
from server.storage import index
from server.storage.errors import DamagedError, StorageError
from server.storage.format_2 import Upgrade
from server.storage.rows import APPLICATION_ID, FORMAT, SCHEMA, Row, encode_events, salvage_events
from server.storage.soundness import UNSOUND, check_event, check_state

_SNAPSHOT_EVERY = 100
_STATES_IN_MEMORY = 200
_ROWS_AT_ONCE = 500
"""A reader locks the file only for as long as it takes to fetch these."""
_PAGES_AT_ONCE = 1000
"""The same for a copy."""
_INSERT = "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_COLUMNS = """id, CAST(request AS TEXT), CAST(at AS REAL), CAST(kind AS TEXT), CAST(label AS TEXT), CAST(parent AS INT),
    CAST(undo_to AS INT), CAST(head AS INT), CAST(redo AS INT), ifnull(CAST(events AS TEXT), '')"""
"""SQLite lets any column hold any type, so a damaged one may."""
_FOLLOWED_FOR = 2000
"""So many rows after a corrected result are searched for the one from which on all is as it was."""
_UNDONE_ROWS, _UNDONE_ENTRIES = 1000, 10
"""How far back, and how many, results and notes that were undone can be brought back."""
Replayed = tuple[Row, list[tuple[State, Event]], State]
"""A row, each of its events with the state before it, and the state after them all."""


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
            raise DamagedError(path, error) from error
        raise StorageError(message) from error


def _connect(path: Path) -> sqlite3.Connection:
    # SQLite refuses a host in a URI, so a Windows network share's goes into the path.
    uri = re.sub("^file://(?!/)", "file:////", path.resolve().as_uri())
    database = sqlite3.connect(f"{uri}?mode=rw", uri=True, check_same_thread=False, timeout=2)
    # A byte that is not text costs one letter, and not every query that meets it.
    database.text_factory = partial(str, encoding="utf-8", errors="replace")
    return _durable(database)


def _durable(database: sqlite3.Connection) -> sqlite3.Connection:
    """On macOS, a plain fsync stops at the drive's cache."""
    database.execute("PRAGMA fullfsync = ON")
    return database


def _check_pages(database: sqlite3.Connection) -> None:
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _facts(database: sqlite3.Connection, path: Path) -> dict[str, str]:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not a campaign")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise StorageError(f"{path} is from a newer release of Upcard (format {version}). Update Upcard to open it.")
    facts = dict(database.execute("SELECT CAST(key AS TEXT), CAST(value AS TEXT) FROM facts"))
    if not {"name", "game"} <= facts.keys():
        raise sqlite3.DatabaseError("it names no game")
    return facts


def read_facts(path: Path) -> dict[str, str]:
    with _explained(path), closing(_connect(path)) as database:
        return _facts(database, path)


def read_version(path: Path) -> tuple[int, int]:
    """The file's format, and its last row."""
    with _explained(path), closing(_connect(path)) as database:
        _facts(database, path)
        return database.execute(
            "SELECT user_version, (SELECT max(id) FROM journal) FROM pragma_user_version"
        ).fetchone()


def copy_file(path: Path, target: Path) -> None:
    """It may be in play meanwhile. One with damaged pages is refused."""
    with _explained(path), closing(_connect(path)) as database:
        _copy(database, target)


def _copy(database: sqlite3.Connection, target: Path) -> None:
    with closing(_durable(sqlite3.connect(target))) as copy:
        database.backup(copy, pages=_PAGES_AT_ONCE, progress=_refuse_to_wait)
        _check_pages(copy)


def _refuse_to_wait(status: int, *_: int) -> None:
    """The connection has waited for the lock already. Python would go on trying for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise StorageError("Another program has the campaign's file locked.")


def create(path: Path, facts: dict[str, str], rows: Iterable[Row]) -> None:
    with _explained(path), closing(_durable(sqlite3.connect(path))) as database:
        database.executescript(f"BEGIN; {SCHEMA}")
        database.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
        database.executemany(_INSERT, map(msgspec.structs.astuple, rows))
        index.build(database)
        database.commit()


class Journal(History):
    """Not safe for threads: the table's lock guards it."""

    def __init__(self, path: Path, check: bool = True, spare_rules: RulesSet | None = None) -> None:
        """`spare_rules` are from the game's file, and stand in if the campaign's own copy is damaged."""
        self.path, self._spare_rules = path, spare_rules
        self._packs: dict[int, tuple[Pack, ...]] = {}
        """The campaign's copies, by the row that holds them."""
        self._states: OrderedDict[int, State] = OrderedDict()
        self._undone: dict[str, tuple[Result | Note, list[Event]]] | None = None
        with _explained(path):
            self.database = _connect(path)
        try:
            with _explained(path):
                self.facts = _facts(self.database, path)
                self._file = path.stat()
                if check:
                    _check_pages(self.database)
                self.database.execute("PRAGMA synchronous = EXTRA")
                self.last = self.row(self.database.execute("SELECT max(id) FROM journal").fetchone()[0])
                with self.database:
                    if (version := self.database.execute("PRAGMA user_version").fetchone()[0]) < FORMAT:
                        self._migrate(version)
                        self.last = self.row(self.last.id)
                    for row_id in index.rows_with_packs(self.database):
                        self._note_packs(row_id, salvage_events(self.row(row_id).events)[0])
                    if check and not self.database.execute("SELECT 1 FROM snapshots").fetchone():
                        self._make_snapshots()
                    self.state = self._state_at_head(self.last.head)
        except StorageError:
            self.close()
            raise

    def _migrate(self, version: int) -> None:
        """Format 2 adds the index, and format 3 has other events."""
        self.database.execute("BEGIN IMMEDIATE")
        if version < 2:
            index.build(self.database)
        else:
            for statement in index.SINCE_FORMAT_3:
                self.database.execute(statement)
        upgrade = Upgrade(self.facts["game"])
        for row in self.rows():
            if text := upgrade.events(row.id, row.parent, row.label, row.events):
                self.database.execute("UPDATE journal SET events = ? WHERE id = ?", (text, row.id))
        self.database.execute("DELETE FROM snapshots")
        self.database.execute(f"PRAGMA user_version = {FORMAT}")

    def _make_snapshots(self) -> None:
        """A campaign that was imported or migrated lacks them, and they keep undo and corrections quick."""
        corrected_in, valid_from, stored = index.last_corrections(self.database), 0, 0
        for row, _, state in self.replay(0) if self.last.id >= _SNAPSHOT_EVERY else ():
            # The replay has later corrections in it already, which the state at this row must not have.
            valid_from = max(valid_from, corrected_in.get(row.id, 0))
            if row.id >= max(valid_from, stored + _SNAPSHOT_EVERY):
                self._store_snapshot(stored := row.id, state)

    def _note_packs(self, row_id: int, events: Iterable[Event]) -> None:
        if packs := next((event.packs for event in events if isinstance(event, RulesSet)), ()):
            self._packs[row_id] = packs

    @property
    def packs(self) -> list[Pack]:
        """Each copy of a pack that the campaign has had, newest first. Old results may name cards that are gone."""
        spare = self._spare_rules.packs if self._spare_rules else ()
        return [*(pack for packs in reversed(self._packs.values()) for pack in packs), *spare]

    def close(self) -> None:
        self.database.close()

    def reader(self) -> "Journal":
        """The same campaign on a connection of its own, so that reading all of it holds up no command."""
        return Journal(self.path, check=False, spare_rules=self._spare_rules)

    @property
    def was_replaced(self) -> bool:
        """Another file has taken this one's name, as sync clients do. SQLite then refuses to write."""
        with suppress(OSError):
            return not os.path.samestat(self.path.stat(), self._file)
        return False

    def copy_to(self, target: Path) -> None:
        """What this connection has open, even if the file was replaced."""
        with _explained(self.path):
            _copy(self.database, target)

    def row(self, row_id: int) -> Row:
        with _explained(self.path):
            values = self.database.execute(f"SELECT {_COLUMNS} FROM journal WHERE id = ?", (row_id,)).fetchone()
            if values is None or not values[5] < values[0]:
                raise sqlite3.DatabaseError(f"row {row_id} is missing")
            return Row(*values)

    def rows(self, first: int = 0, last: int | None = None, *, counting: bool = False) -> Iterator[Row]:
        """All of them, or only the actions that are not undone."""
        source = "chain CROSS JOIN journal USING (id)" if counting else "journal"
        query = f"SELECT {_COLUMNS} FROM {source} WHERE id BETWEEN ? AND ? ORDER BY id LIMIT {_ROWS_AT_ONCE}"
        last = self.last.id if last is None else last
        with _explained(self.path):
            while batch := self.database.execute(query, (first, last)).fetchall():
                yield from (Row(*values) for values in batch)
                first = batch[-1][0] + 1

    def events(self, row: Row) -> list[Event]:
        """An event that is damaged is left out, and a note in the log says so."""
        return self._read(row)[0]

    def sound_text(self, row: Row) -> str:
        events, is_whole = self._read(row)
        return row.events if is_whole else encode_events(events)

    def _read(self, row: Row) -> tuple[list[Event], bool]:
        events, is_whole = salvage_events(row.events, partial(check_event, self.facts["game"], self.packs))
        if is_whole and ("\N{REPLACEMENT CHARACTER}" not in row.events or self._is_text(row)):
            return events, True
        text = f"Row {row.id} of this campaign is damaged, and what cannot be read of it is left out."
        if row.id == 1 and self._spare_rules and not any(isinstance(event, RulesSet) for event in events):
            events, text = [self._spare_rules, *events], f"{text} The game's file stands in for its rules."
        return [*events, Noted(Note(f"row {row.id}", "event", text))], False

    def _is_text(self, row: Row) -> bool:
        with _explained(self.path):
            query = "SELECT CAST(events AS BLOB) FROM journal WHERE id = ?"
            return self.database.execute(query, (row.id,)).fetchone() == (row.events.encode(),)

    def evenings(self) -> list[tuple[int, float]]:
        """The first row and the time of each stretch of play, oldest first."""
        with _explained(self.path):
            return self.database.execute(
                "SELECT id, at FROM evenings CROSS JOIN journal USING (id) ORDER BY id"
            ).fetchall()

    def has_request(self, request: str) -> bool:
        with _explained(self.path):
            return bool(self.database.execute("SELECT 1 FROM journal WHERE request = ?", (request,)).fetchone())

    def _start(self, first: int) -> tuple[int, State]:
        """A row before `first` and the state after it, which no later correction changes."""
        while True:
            query = """SELECT row, CAST(state AS BLOB) FROM snapshots JOIN chain ON id = row
                WHERE row < ? ORDER BY row DESC LIMIT 1"""
            if not (stored := self.database.execute(query, (first,)).fetchone()):
                return 0, State(self.facts["game"])
            first = index.oldest_corrected_after(self.database, stored[0]) or stored[0] + 1
            if first > stored[0]:
                with suppress(*UNSOUND):  # A snapshot is only a cache.
                    return stored[0], self._read_snapshot(*stored)
                first = stored[0]

    def replay(self, first: int, last: int | None = None) -> Iterator[Replayed]:
        """Each action that counts with the state after it, from `first` or a little earlier, with corrections in."""
        with _explained(self.path):
            start, state = self._start(first)
            corrected = index.corrected_after(self.database, start)
        for row in self.rows(start + 1, last, counting=True):
            steps = []
            for stored in (event for event in self.events(row) if type(event) is not Corrected):
                before, event = state, self._corrected(stored, corrected)
                if isinstance(event, Opened | Closed):
                    event, state = advance(game_of(state), state, event)
                else:
                    state = event.apply(state)
                steps.append((before, event))
            yield row, steps, state

    def _corrected(self, event: Event, corrected: dict[str, int]) -> Event:
        if isinstance(event, Closed) and event.result.id in corrected:
            result = self._entry_in(corrected[event.result.id], event.result.id)
            return Closed(result) if isinstance(result, Result) else event
        return event

    def _entry_in(self, row_id: int, entry_id: str) -> Result | Note | None:
        entries = (index.entry_of(event) for event in reversed(self.events(self.row(row_id))))
        return next((entry for entry in entries if entry and entry.id == entry_id), None)

    def find_entry(self, entry_id: str) -> Result | Note | None:
        """A closed result or a note as it now stands, however old."""
        with _explained(self.path):
            row_id = index.latest_mention(self.database, entry_id)
        return self._entry_in(row_id, entry_id) if row_id else None

    def before(self, result_id: str) -> tuple[State, Result] | None:
        with _explained(self.path):
            row_id = index.closing_row(self.database, result_id)
        steps = (step for _, steps, _ in (self.replay(row_id, row_id) if row_id else ()) for step in steps)
        return next(((s, e.result) for s, e in steps if isinstance(e, Closed) and e.result.id == result_id), None)

    def undone(self) -> dict[str, tuple[Result | Note, list[Event]]]:
        if self._undone is None:
            with _explained(self.path):
                rows = index.undone_after(self.database, self.last.id - _UNDONE_ROWS)
            found: dict[str, tuple[Result | Note, list[Event]]] = {}
            for events in (self.events(self.row(row_id)) for row_id in rows):
                for event in events:
                    entry = event.result if isinstance(event, Opened) else index.entry_of(event)
                    if isinstance(entry, Result) or (entry and entry.kind == "note" and entry.text):
                        found[entry.id] = entry, events
            lost = [(key, each) for key, each in found.items() if not self._counts(key)]
            self._undone = dict(lost[-_UNDONE_ENTRIES:])
        return {key: each for key, each in self._undone.items() if not self._counts(key)}

    def _counts(self, entry_id: str) -> bool:
        with _explained(self.path):
            return entry_id in self.state.order or bool(index.latest_mention(self.database, entry_id))

    def _state_at_head(self, head: int) -> State:
        if head in self._states:
            return self._states[head]
        start, state = self._start(head + 1)
        steps = deque(self.replay(start + 1, head), maxlen=_SNAPSHOT_EVERY) if start < head else ()
        # The states on the way serve further undos, but those before a correction already have it in them.
        corrected = max(index.corrected_after(self.database, start).values(), default=0)
        for row, _, state in steps:
            if corrected <= row.id <= self.last.id:
                self._remember(row.id, state)
        return state

    def _remember(self, row_id: int, state: State) -> None:
        self._states[row_id] = state
        while len(self._states) > _STATES_IN_MEMORY:
            self._states.popitem(last=False)

    @property
    def just_corrected(self) -> Result | None:
        """The result that the last action corrected."""
        row = self.row(self.last.head)
        events = self.events(row) if "Corrected" in row.events else []
        return next((event.result for event in reversed(events) if isinstance(event, Corrected)), None)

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

        An action that `continues` the last step is undone with it, and keeps its label unless it has one.
        """
        head, row_id = self.row(self.last.head), self.last.id + 1
        undo_to, label = (head.undo_to, label or head.label) if continues and head.undo_to else (head.id, label)
        row = Row(row_id, request, time.time(), "action", label, head.id, undo_to, row_id, 0, encode_events(events))
        corrected = {event.result.id: event.result for event in events if isinstance(event, Corrected)}
        reach = self._reach(corrected) if corrected else None
        self._write([(row, events)], lambda _: facts, None if corrected else state, bool(corrected), reach)

    def _reach(self, corrected: dict[str, Result]) -> int | None:
        """Plays on from the results with their corrections and without, until the two states are the same."""
        with _explained(self.path):
            rows = [index.closing_row(self.database, key) or self.last.id + 1 for key in corrected]
        if max(rows) + _SNAPSHOT_EVERY > self.last.id:
            return None
        other: State | None = None
        for row, steps, state in self.replay(min(rows), max(rows) + _FOLLOWED_FOR):
            for before, event in steps:
                if isinstance(event, Closed) and event.result.id in corrected:
                    other, event = other or before, Closed(corrected[event.result.id])
                other = other and advance(game_of(other), other, event)[1]
            if row.id >= max(rows) and other == state:
                return row.id
        return None

    def step(self, way: str = "undo") -> list[Row]:
        """The rows that an undo would take back, or a redo bring again, oldest first."""
        if way == "redo" and not self.last.redo:
            return []
        rows = [self.row(self.row(self.last.redo).parent if way == "redo" else self.last.head)]
        while rows[0].parent > rows[-1].undo_to:
            rows.insert(0, self.row(rows[0].parent))
        return rows

    def last_step_showed(self, result_id: str) -> bool:
        """For the first time, or with other cards."""
        events = (event for row in self.step() for event in self.events(row))
        shown = [e for e in events if isinstance(e, Opened | Closed) and e.result and e.result.id == result_id]
        return bool(shown) and (
            isinstance(shown[0], Opened) or not (was := self._open_before_the_last_step()) or was.id != result_id
        )

    def _open_before_the_last_step(self) -> Result | None:
        return self._state_at_head(self.row(self.last.head).undo_to).open

    def add_before_the_last_step(self, request: str | None, label: str, events: Sequence[Event]) -> None:
        """The last step is made again after it, as a row of its own."""
        rows, first, now = self.step(), self.last.id + 1, time.time()
        again, base = [event for row in rows for event in self.events(row)], rows[-1].undo_to
        earlier = Row(first, request, now, "action", label, base, base, first, 0, encode_events(events))
        later = Row(first + 1, None, now, "action", rows[-1].label, first, first, first + 1, 0, encode_events(again))
        self._write([(earlier, events), (later, again)], lambda _: {}, snapshot=True)

    def undo(self, request: str | None, facts: Callable[[State], dict[str, str]]) -> None:
        head, row_id = self.row(self.last.head), self.last.id + 1
        if not head.undo_to:
            raise IllegalError("There is nothing to undo.")
        row = Row(row_id, request, time.time(), "undo", head.label, head.id, 0, head.undo_to, row_id, "[]")
        self._write([(row, ())], facts)

    def redo(self, request: str | None, facts: Callable[[State], dict[str, str]]) -> None:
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
        self._write([(row, ())], facts)

    def set_facts(self, facts: dict[str, str]) -> None:
        if not facts.items() <= self.facts.items():
            with _explained(self.path), self.database:
                self.database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())
            self.facts |= facts

    def _write(
        self,
        rows: Sequence[tuple[Row, Sequence[Event]]],
        facts: Callable[[State], dict[str, str]],
        state: State | None = None,
        snapshot: bool = False,
        reach: int | None = None,
    ) -> None:
        with _explained(self.path), self.database:
            for earlier, (row, events) in zip((self.last, *(row for row, _ in rows)), rows, strict=False):
                self.database.execute(_INSERT, msgspec.structs.astuple(row))
                index.add(self.database, row, events, earlier.at)
            if reach:
                self.database.execute("INSERT INTO reaches VALUES (?, ?)", (row.id, reach))
            state = state or self._state_at_head(row.head)
            changed = dict(facts(state).items() - self.facts.items())
            self.database.executemany("REPLACE INTO facts VALUES (?, ?)", changed.items())
            if snapshot or row.id % _SNAPSHOT_EVERY == 0:
                self._store_snapshot(row.head, state)
        self.last, self.state = row, state
        for each, events in rows:
            self._note_packs(each.id, events)
        self.facts |= changed
        self._undone = self._undone if row.kind == "action" else None
        self._remember(row.head, state)

    def _store_snapshot(self, head: int, state: State) -> None:
        """Packs can be large, so it only names them."""
        state = replace(state, packs=tuple(Pack(pack.name) for pack in state.packs))
        self.database.execute("REPLACE INTO snapshots VALUES (?, ?)", (head, msgspec.json.encode(state).decode()))

    def _read_snapshot(self, row_id: int, stored: bytes) -> State:
        state = msgspec.json.decode(stored, type=State)
        if state.packs:
            state = replace(state, packs=self._packs.get(index.packs_in_force(self.database, row_id) or 0, ()))
        check_state(state, self.packs)
        return state
