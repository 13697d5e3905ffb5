"""The user's data folder: its lock, its campaigns and its preferences."""

import os
import secrets
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import SystemRandom
from typing import Literal

import filelock
import msgspec

from rules.commands import Begin
from rules.errors import IllegalError
from rules.game import Turn
from rules.games import GAMES
from rules.state import Json, State
from rules.text import clean_name
from server.storage import journal
from server.storage.errors import StorageError
from server.storage.journal import Journal
from server.storage.rows import Row, encode_events
from vision.zones import Zones

PREFERENCES_FORMAT = 1
TAUGHT_FILE = "taught.npz"
MAX_CAMPAIGNS = 500


def _join_code() -> str:
    return "".join(secrets.choice("ABCDEFGHJKMNPQRSTUVWXYZ") for _ in range(6))


class Preferences(msgspec.Struct, frozen=True):
    """What belongs to this computer and its table, and not to a campaign."""

    format: int = PREFERENCES_FORMAT
    campaign: str | None = None
    guided: bool = False
    camera: str | None = None
    rotate: Literal[0, 90, 180, 270] = 0
    mirror: bool = False
    dutch: bool = False
    speak: bool = False
    phones: bool = False
    zones: dict[str, Zones] = {}
    """By game."""
    secret: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(24))
    join_code: str = msgspec.field(default_factory=_join_code)
    seats: dict[str, str] = {}
    """Each joined character's id, and the token of their phone."""


def write_whole(path: Path, content: bytes) -> None:
    """The file is either replaced whole or left as it was."""
    unfinished = path.with_name(path.name + ".part")
    try:
        with open(unfinished, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}. It was left as it is.") from error


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._campaigns = path, path / "campaigns"
        try:
            self._campaigns.mkdir(parents=True, exist_ok=True)
            self._lock = filelock.FileLock(path / "upcard.lock", thread_local=False)
            self._lock.acquire(timeout=0)
            self.preferences = self._load_preferences()
        except filelock.Timeout as error:
            raise StorageError(
                f"Another Upcard is already using {path}. Close it, or give this one another --data folder."
            ) from error
        except OSError as error:
            raise StorageError(f"The data folder {path} cannot be used: {error.strerror}.") from error

    def close(self) -> None:
        self._lock.release()

    def _load_preferences(self) -> Preferences:
        path = self.path / "preferences.json"
        if not path.exists():
            return Preferences()
        try:
            stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Json)
            if msgspec.convert(stored.get("format", 0), int) > PREFERENCES_FORMAT:
                raise StorageError(f"{path} is from a newer release of Upcard. Update Upcard to use it.")
            return msgspec.convert(stored, Preferences)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise StorageError(
                f"{path} is damaged ({error}). Move it away to set the camera up anew; campaigns are not in it."
            ) from error

    def prefer(self, **changes: object) -> None:
        preferences = msgspec.structs.replace(self.preferences, **changes)
        if preferences != self.preferences:
            write_whole(self.path / "preferences.json", msgspec.json.format(msgspec.json.encode(preferences)))
            self.preferences = preferences

    def campaigns(self) -> list[Json]:
        """The last played first. One that cannot be opened has a "problem"."""
        found = []
        for path in sorted(self._campaigns.glob("*.sqlite"), key=lambda path: -path.stat().st_mtime):
            try:
                facts = journal.read_facts(path)
                found.append(
                    {"id": path.stem, "name": facts["name"], "game": facts["game"], "played": path.stat().st_mtime}
                )
            except StorageError as error:
                found.append({"id": path.stem, "name": path.name, "game": None, "problem": str(error)})
        return found

    def open(self, campaign_id: str) -> Journal:
        # Only names that are already there are opened, so that an id can never be a path.
        path = next((path for path in self._campaigns.glob("*.sqlite") if path.stem == campaign_id), None)
        if not path:
            raise IllegalError("There is no such campaign.")
        if (game := journal.read_facts(path)["game"]) not in GAMES:
            raise StorageError(
                f'{path} is for the game "{game}", from a newer release of Upcard. Update Upcard to open it.'
            )
        return Journal(path)

    def create(self, name: str, game: str, begin: Begin) -> Journal:
        turn = Turn(GAMES[game], State(game), SystemRandom())
        begin.run(turn)
        first = Row(1, None, time.time(), "action", "begin", 0, 0, 1, 0, encode_events(turn.events))
        return self.add(name, game, [first])

    def add(self, name: str, game: str, rows: Sequence[Row], check: Callable[[Path], None] = lambda _: None) -> Journal:
        """A new campaign file. It gets its name only once it is whole and has passed `check`."""
        if len(list(self._campaigns.glob("*.sqlite"))) >= MAX_CAMPAIGNS:
            raise IllegalError(f"A data folder is limited to {MAX_CAMPAIGNS} campaigns.")
        path = self._campaigns / f"{time.strftime('%Y-%m-%d')}-{game}-{secrets.token_hex(4)}.sqlite"
        unfinished = path.with_suffix(".part")
        try:
            journal.create(unfinished, {"name": clean_name(name, "A campaign's name"), "game": game}, rows)
            check(unfinished)
            unfinished.rename(path)
        finally:
            unfinished.unlink(missing_ok=True)
        return Journal(path)
