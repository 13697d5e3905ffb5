"""A whole campaign as JSON, out and in."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from rules.commands import MAX_CHARACTERS
from rules.custom.game import load_game
from rules.errors import MalformedError, RulesError
from rules.events import CharacterSaved, Closed, Configured, Corrected, Event, Opened, PlayChanged, RulesSet
from rules.game import Game
from rules.games import GAMES, game_of
from rules.options import Option, checked
from rules.state import Json, State
from rules.table import Table
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.storage.journal import Journal
from server.storage.rows import FORMAT, Row, decode_events

_LATEST_TIME = 32_000_000_000
_LONGEST_ROW = 2**21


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


def export_campaign(journal: Journal) -> bytes:
    rows = []
    for row in journal.rows():
        try:
            journal.events(row)
        except StorageError as error:
            raise StorageError(
                f"Row {row.id} of this campaign is damaged, so an export of it could not be imported. "
                "The Markdown and CSV exports still hold the rest of the story."
            ) from error
        rows.append(_ExportedRow(*msgspec.structs.astuple(row)[:-1], msgspec.Raw(row.events.encode())))  # type: ignore[call-arg]
    return msgspec.json.encode(_Export("campaign", FORMAT, journal.facts["name"], journal.facts["game"], rows))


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
        _check_rows(export.game, export.rows)
    except MalformedError:
        raise
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise MalformedError(f"That file is not a whole Upcard campaign: {error}.") from error
    return folder.add(export.name, export.game, _stored(export.rows), _check_replay)


def _stored(rows: list[_ExportedRow]) -> Iterator[Row]:
    for row in rows:
        yield Row(*msgspec.structs.astuple(row)[:-1], msgspec.json.format(row.events, indent=-1).decode())  # type: ignore[call-arg]


def _check_rows(name: str, rows: list[_ExportedRow]) -> None:
    def kind(link: int, number: int) -> str | None:
        return "action" if not link else rows[link - 1].kind if 0 < link <= number else None

    games: list[Game | None] = [GAMES.get(name)]
    requests = [row.request for row in rows if row.request is not None]
    for number, row in enumerate(rows, 1):
        points_back = all(kind(link, number) == "action" for link in (row.parent, row.undo_to, row.head))
        redoable = not row.redo or (row.redo > 1 and kind(row.redo, number) == "undo")
        in_time = 86400 < row.at < _LATEST_TIME
        if row.id != number or not (points_back and row.parent < number and redoable and row.head and in_time):
            raise ValueError(f"row {number} does not fit the rows before it")
        try:
            if len(row.events) > _LONGEST_ROW:
                raise ValueError("it is too long")
            game = games[row.parent]
            for event in decode_events(row.events):
                # A campaign of a game from a file carries its rules with it.
                game = load_game(event.text, find_gaps=False) if isinstance(event, RulesSet) else game
                if not game:
                    raise ValueError("its game is unknown")
                _check_types(game, event)
            games.append(game)
        except (ValueError, msgspec.DecodeError) as error:
            raise ValueError(f"in row {number}, {str(error).rstrip('.')}") from error
    if len(set(requests)) < len(requests):
        raise ValueError("a request is in it twice")


def _check_types(game: Game, event: Event) -> None:
    """The parts of an event whose types only its game knows."""
    if isinstance(event, Configured):
        checked(game.options, event.settings)
    elif isinstance(event, PlayChanged):
        msgspec.convert(event.changes, game.play_type)
    elif isinstance(event, CharacterSaved):
        _check_whole(game.sheet, event.character.sheet)
    elif isinstance(event, Opened | Closed | Corrected) and (result := event.result):
        if result.kind not in game.result_types:
            raise ValueError(f'{game.title} has no result of the kind "{result.kind[:20]}"')
        for value, shape in zip((result.inputs, result.outcome), game.result_types[result.kind], strict=True):
            msgspec.convert(value, shape)
        if not game.source:
            _check_whole(game.options, result.settings)


def _check_whole(options: Sequence[Option], values: Json) -> None:
    # A setting that only renames something came with format 2, and may be missing.
    if checked(options, values) != values or any(o.key not in values for o in options if o.default != o.key):
        raise ValueError("a setting or a sheet is incomplete")


def _check_replay(path: Path) -> None:
    """Each event is sound by now. This checks that together they make a campaign that can go on."""
    with closing(Journal(path)) as journal:
        state: State = journal.state
    try:
        game = game_of(state)
        decks = {*game.shared_decks, *(state.characters if game.deck_each else ())}
        if state.decks.keys() != decks or len(state.characters) > MAX_CHARACTERS:
            raise MalformedError("its decks or characters do not add up")
        game.view(state, Table())
        for result in filter(None, (*state.results, state.open)):
            game.show(result)
    except (RulesError, LookupError, ArithmeticError) as error:
        raise MalformedError(f"That campaign does not replay, so it was not imported ({error}).") from error
