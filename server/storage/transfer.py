"""A whole campaign as JSON, out and in."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from rules.custom.game import load_game
from rules.errors import MalformedError
from rules.events import CharacterSaved, RulesSet
from rules.game import Game
from rules.games import GAMES
from rules.packs import Pack
from rules.shipped_packs import with_shipped
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.storage.format_2 import Upgrade
from server.storage.journal import Journal
from server.storage.rows import FORMAT, Row, decode_events, sets_rules
from server.storage.soundness import UNSOUND, check_event, check_playable, check_whole

_LATEST_TIME = 32_000_000_000
_LONGEST_ROW = 2**21
_LONGEST_RULES = 2**25
"""For a row with copies of packs, whose every face may have a text."""


class _Header(msgspec.Struct):
    upcard: Literal["campaign"]
    format: int


class _ExportedRow(Row, frozen=True, gc=False):
    events: msgspec.Raw  # type: ignore[assignment]
    """Left as it is in the file until its turn comes, so that a large file takes little more than its own size."""


class _Export(_Header):
    name: str
    game: str
    rows: Annotated[list[_ExportedRow], msgspec.Meta(min_length=1)]


class _Decks(msgspec.Struct):
    decks: list[bytes] = []
    """The files of the taught decks that the campaign plays with."""


def export_campaign(journal: Journal) -> bytes:
    """A damaged row goes out as it is read, so that the export can be imported."""
    rows = []
    for row in journal.rows():
        events = msgspec.Raw(journal.sound_text(row).encode())
        rows.append(_ExportedRow(*msgspec.structs.astuple(row)[:-1], events))  # type: ignore[call-arg]
    return msgspec.json.encode(_Export("campaign", FORMAT, journal.facts["name"], journal.facts["game"], rows))


def with_decks(export: bytes, decks: list[bytes]) -> bytes:
    return msgspec.json.encode(msgspec.json.decode(export, type=dict[str, msgspec.Raw]) | {"decks": decks})


def decks_in(export: bytes) -> list[bytes]:
    return msgspec.json.decode(_as_utf8(export), type=_Decks).decks


def _as_utf8(content: bytes) -> bytes | memoryview:
    encoding = json.detect_encoding(content)
    start = content[:400].decode(encoding, "ignore").lstrip()
    if start and start[0] not in "{[":
        first_line = start.splitlines()[0]
        kind = "Markdown" if start[0] == "#" else "a CSV spreadsheet" if set(first_line) & set(",;\t") else "not JSON"
        raise MalformedError(f"That file is {kind}. Only a whole campaign's JSON export can be imported.")
    if encoding.startswith("utf-8"):
        return memoryview(content)[3 if encoding.endswith("sig") else 0 :]
    return content.decode(encoding).encode()


def import_campaign(folder: DataFolder, content: bytes) -> Journal:
    """Always as a new campaign, so that nothing is overwritten."""
    try:
        text = _as_utf8(content)
        if msgspec.json.decode(text, type=_Header).format > FORMAT:
            raise StorageError("That file is from a newer release of Upcard. Update Upcard to import it.")
        export = msgspec.json.decode(text, type=_Export)
        if export.format < FORMAT:
            _upgrade(export)
        _check_rows(export.game, export.rows)
    except MalformedError:
        raise
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise MalformedError(f"That file is not a whole Upcard campaign: {error}.") from error
    return folder.add(export.name, export.game, _stored(export.rows), _check_replay, imported="yes")


def _upgrade(export: _Export) -> None:
    upgrade = Upgrade(export.game)
    for place, row in enumerate(export.rows):
        if len(row.events) <= _LONGEST_ROW and (text := upgrade.events(row.id, row.parent, row.label, row.events)):
            export.rows[place] = msgspec.structs.replace(row, events=msgspec.Raw(text.encode()))


def _stored(rows: list[_ExportedRow]) -> Iterator[Row]:
    for row in rows:
        yield Row(*msgspec.structs.astuple(row)[:-1], msgspec.json.format(row.events, indent=-1).decode())  # type: ignore[call-arg]


def _check_rows(name: str, rows: list[_ExportedRow]) -> None:
    def kind(link: int, number: int) -> str | None:
        return "action" if not link else rows[link - 1].kind if 0 < link <= number else None

    games: list[Game | None] = [GAMES.get(name)]
    copies: list[Pack] = []
    requests = [row.request for row in rows if row.request is not None]
    for number, row in enumerate(rows, 1):
        points_back = all(kind(link, number) == "action" for link in (row.parent, row.undo_to, row.head))
        redoable = not row.redo or (row.redo > 1 and kind(row.redo, number) == "undo")
        in_time = 86400 < row.at < _LATEST_TIME
        if row.id != number or not (points_back and row.parent < number and redoable and row.head and in_time):
            raise ValueError(f"row {number} does not fit the rows before it")
        try:
            if len(row.events) > _LONGEST_ROW and (len(row.events) > _LONGEST_RULES or not sets_rules(row.events)):
                raise ValueError("it is too long")
            game = games[row.parent]
            for event in decode_events(row.events):
                if isinstance(event, RulesSet):  # A campaign of a game from a file carries its rules with it.
                    game = load_game(event.text, with_shipped(event.packs), find_gaps=False)
                    copies += event.packs
                if not game:
                    raise ValueError("its game is unknown")
                check_event(name if not game.source else "", copies, event)
                if isinstance(event, CharacterSaved):
                    check_whole(game.sheet, event.character.sheet)
            games.append(game)
        except (ValueError, msgspec.DecodeError) as error:
            raise ValueError(f"in row {number}, {str(error).rstrip('.')}") from error
    if len(set(requests)) < len(requests):
        raise ValueError("a request is in it twice")


def _check_replay(path: Path) -> None:
    with closing(Journal(path)) as journal:
        try:
            check_playable(journal.state)
        except UNSOUND as error:
            raise MalformedError(f"That campaign does not replay, so it was not imported ({error}).") from error
