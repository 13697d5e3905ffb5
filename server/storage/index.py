"""Tables beside the journal that spare reading all of it. They hold nothing that its rows do not."""

import sqlite3
from collections.abc import Sequence

from rules.events import Closed, Corrected, Event, Noted, NoteEdited, RulesSet
from rules.state import Note, Result
from server.storage.rows import EVENING_GAP, Row, salvage_events

_TABLES = (
    # The actions that count: the head and its ancestors.
    "CREATE TABLE chain (id INTEGER PRIMARY KEY)",
    "CREATE TABLE evenings (id INTEGER PRIMARY KEY)",
    # Each row that closes, writes, edits or corrects an entry of the log.
    """CREATE TABLE mentions (entry TEXT, row INTEGER, event TEXT, PRIMARY KEY (entry, row, event)) WITHOUT ROWID""",
    "CREATE INDEX corrections ON mentions (row) WHERE event = 'Corrected'",
)
SINCE_FORMAT_3 = (
    # The row from which on a correction makes no difference, where that is known. A shuffle ends most.
    "CREATE TABLE reaches (correction INTEGER PRIMARY KEY, row INTEGER)",
    # The rows that hold copies of packs.
    "CREATE TABLE packs (row INTEGER PRIMARY KEY)",
)
_CORRECTIONS = """
SELECT later.entry AS entry, later.row AS corrected, origin.row AS closed
FROM mentions AS later INDEXED BY corrections
CROSS JOIN mentions AS origin ON origin.entry = later.entry AND origin.event = 'Closed'
WHERE later.event = 'Corrected' AND later.row > ? AND +later.row IN chain AND +origin.row IN chain
"""


def entry_of(event: Event) -> Result | Note | None:
    return (
        event.result
        if isinstance(event, Closed | Corrected)
        else event.note
        if isinstance(event, Noted | NoteEdited)
        else None
    )


def _note(database: sqlite3.Connection, row_id: int, pause: float, events: Sequence[Event]) -> None:
    if pause > EVENING_GAP:
        database.execute("INSERT INTO evenings VALUES (?)", (row_id,))
    if any(isinstance(event, RulesSet) and event.packs for event in events):
        database.execute("INSERT INTO packs VALUES (?)", (row_id,))
    mentions = [(entry.id, row_id, type(event).__name__) for event in events if (entry := entry_of(event))]
    database.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", mentions)


def _move_head(database: sqlite3.Connection, head: int) -> None:
    missing = []
    while head and not database.execute("SELECT 1 FROM chain WHERE id = ?", (head,)).fetchone():
        missing.append((head,))
        found = database.execute("SELECT parent FROM journal WHERE id = ? AND parent < id", (head,)).fetchone()
        if not found:
            raise sqlite3.DatabaseError(f"row {head} is missing")
        head = found[0]
    database.execute("DELETE FROM chain WHERE id > ?", (head,))
    database.executemany("INSERT INTO chain VALUES (?)", reversed(missing))


def add(database: sqlite3.Connection, row: Row, events: Sequence[Event], earlier_time: float) -> None:
    _note(database, row.id, row.at - earlier_time, events)
    _move_head(database, row.head)


def build(database: sqlite3.Connection) -> None:
    for statement in (*_TABLES, *SINCE_FORMAT_3):
        database.execute(statement)
    earlier_time = 0.0
    for row_id, at, text in database.execute(
        "SELECT id, CAST(at AS REAL), CAST(events AS TEXT) FROM journal ORDER BY id"
    ):
        _note(database, row_id, at - earlier_time, salvage_events(text)[0])
        earlier_time = at
    _move_head(database, database.execute("SELECT CAST(head AS INT) FROM journal ORDER BY id DESC").fetchone()[0])


def rows_with_packs(database: sqlite3.Connection) -> list[int]:
    return [row for (row,) in database.execute("SELECT row FROM packs ORDER BY row")]


def packs_in_force(database: sqlite3.Connection, row_id: int) -> int | None:
    """The last row that counts, up to this one, with copies of packs."""
    return database.execute("SELECT max(row) FROM packs WHERE row <= ? AND +row IN chain", (row_id,)).fetchone()[0]


def latest_mention(database: sqlite3.Connection, entry_id: str) -> int | None:
    query = "SELECT max(row) FROM mentions WHERE entry = ? AND +row IN chain"
    return database.execute(query, (entry_id,)).fetchone()[0]


def closing_row(database: sqlite3.Connection, result_id: str) -> int | None:
    query = "SELECT max(row) FROM mentions WHERE entry = ? AND event = 'Closed' AND +row IN chain"
    return database.execute(query, (result_id,)).fetchone()[0]


def undone_after(database: sqlite3.Connection, row_id: int) -> list[int]:
    query = "SELECT id FROM journal WHERE id > ? AND kind = 'action' AND id NOT IN chain ORDER BY id"
    return [row for (row,) in database.execute(query, (row_id,))]


def corrected_after(database: sqlite3.Connection, row_id: int) -> dict[str, int]:
    """For each result that was corrected after this row, the row of its last correction."""
    return dict(database.execute(f"SELECT entry, max(corrected) FROM ({_CORRECTIONS}) GROUP BY entry", (row_id,)))


def oldest_corrected_after(database: sqlite3.Connection, row_id: int) -> int | None:
    """The row that closed the oldest of the results whose later correction changes the state after this row."""
    query = (
        f"SELECT min(closed) FROM ({_CORRECTIONS}) LEFT JOIN reaches ON correction = corrected WHERE ifnull(row > ?, 1)"
    )
    return database.execute(query, (row_id, row_id)).fetchone()[0]


def last_corrections(database: sqlite3.Connection) -> dict[int, int]:
    """For each row that closed a result which was corrected, the row of the last correction."""
    return dict(database.execute(f"SELECT closed, max(corrected) FROM ({_CORRECTIONS}) GROUP BY closed", (0,)))
