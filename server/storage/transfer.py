"""A whole campaign as JSON, out and in."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from rules.errors import MalformedError
from rules.events import Closed
from rules.game import Table, Viewer
from rules.games import GAMES
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.storage.journal import Journal
from server.storage.rows import FORMAT, Row, decode_events

_LATEST_TIME = 32_000_000_000


class _Header(msgspec.Struct):
    upcard: Literal["campaign"]
    format: int


class _Export(_Header):
    name: str
    game: str
    rows: Annotated[list[dict[str, Any]], msgspec.Meta(min_length=1)]


def export_campaign(journal: Journal) -> bytes:
    rows = [msgspec.structs.asdict(row) | {"events": msgspec.Raw(row.events.encode())} for row in journal.rows()]
    return msgspec.json.encode(_Export("campaign", FORMAT, journal.facts["name"], journal.facts["game"], rows))


def import_campaign(folder: DataFolder, content: bytes) -> Journal:
    """Always as a new campaign, so that nothing is overwritten."""
    try:
        document = json.loads(content)
        if msgspec.convert(document, _Header).format > FORMAT:
            raise StorageError("That file is from a newer release of Upcard. Update Upcard to import it.")
        export = msgspec.convert(document, _Export)
        rows = [
            msgspec.convert(row | {"events": msgspec.json.encode(row.get("events")).decode()}, Row)
            for row in export.rows
        ]
        _check_rows(rows)
        if export.game not in GAMES:
            raise ValueError("its game is unknown")
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise MalformedError(f"That file is not a whole Upcard campaign: {error}.") from error
    return folder.add(export.name, export.game, rows, _check_replay)


def _check_rows(rows: list[Row]) -> None:
    kinds = {0: "action"}
    requests = [row.request for row in rows if row.request is not None]
    for number, row in enumerate(rows, 1):
        decode_events(row.events)
        kinds[number] = row.kind
        points_back = (
            all(kinds.get(link) == "action" for link in (row.parent, row.undo_to, row.head)) and row.parent < number
        )
        redoable = not row.redo or (row.redo > 1 and kinds.get(row.redo) == "undo")
        if row.id != number or not (points_back and redoable and row.head and 86400 < row.at < _LATEST_TIME):
            raise ValueError(f"row {number} does not fit the rows before it")
    if len(set(requests)) < len(requests):
        raise ValueError("a request is in it twice")


def _check_replay(path: Path) -> None:
    viewer = Viewer(is_gm=True)
    try:
        with closing(Journal(path)) as journal:
            game = GAMES[journal.facts["game"]]
            for _, events, _ in journal.replay(journal.last.head, back_to=0):
                for event in events:
                    if isinstance(event, Closed):
                        game.show(event.result, viewer)
            if journal.state.open:
                game.show(journal.state.open, viewer)
            game.view(journal.state, Table(), viewer)
            journal.keep_snapshot()
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, AssertionError) as error:
        raise MalformedError(f"That campaign does not replay, so it was not imported ({error!r}).") from error
