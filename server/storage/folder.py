"""The user's data folder: its lock, its campaigns and its preferences."""

import glob
import os
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from random import SystemRandom
from typing import Literal

import filelock
import msgspec

from rules.commands import Begin
from rules.errors import IllegalError
from rules.game import POWERS, Game, Power
from rules.games import GAMES
from rules.state import Json, State
from rules.text import clean_name
from rules.transaction import Transaction
from server.defaults import RUNNING_FILE
from server.storage import journal
from server.storage.errors import InUseError, StorageError
from server.storage.files import rename, write_whole
from server.storage.journal import Journal
from server.storage.library import Library
from server.storage.rows import Row, encode_events
from vision.sources.webcam import Device
from vision.zones import Zones

PREFERENCES_FORMAT = 1
TAUGHT_FILE = "taught.npz"
MAX_CAMPAIGNS = 500
_SECRETS = {"secret", "join_code"}


def _join_code() -> str:
    return "".join(secrets.choice("ABCDEFGHJKMNPQRSTUVWXYZ") for _ in range(6))


class Preferences(msgspec.Struct, frozen=True):
    """What belongs to this computer and its table, and not to a campaign."""

    format: int = PREFERENCES_FORMAT
    campaign: str | None = None
    guided: bool = False
    camera: str | None = None
    camera_device: Device | None = None
    """Which camera that number stood for."""
    camera_certificate: str = ""
    """The fingerprint of the stream's certificate, if the GM trusted it."""
    phone_camera: bool = False
    rotate: Literal[0, 90, 180, 270] = 0
    mirror: bool = False
    hold_up: bool = False
    """Cards are held up to the camera, and not laid under it."""
    dutch: bool = False
    speak: bool = False
    sound: bool = True
    phones: bool = False
    phone_powers: tuple[Power, ...] = POWERS
    public_url: str = ""
    discord_webhook: str = ""
    zones: dict[str, Zones] = {}
    """By game."""
    secret: str = msgspec.field(default_factory=lambda: secrets.token_urlsafe(24))
    join_code: str = msgspec.field(default_factory=_join_code)
    seats: dict[str, str] = {}
    """Each joined character's id, and the token of their phone."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._campaigns = path, path / "campaigns"
        self.library = Library(path / "games")
        self._removed = self._campaigns / "removed"
        try:
            self._campaigns.mkdir(parents=True, exist_ok=True)
            self._lock = filelock.FileLock(path / "upcard.lock", thread_local=False)
            self._lock.acquire(timeout=0)
            (path / RUNNING_FILE).unlink(missing_ok=True)  # Left by a crash.
            self.preferences = self._load_preferences()
        except filelock.Timeout as error:
            raise InUseError(
                f"Another Upcard is already using {path}. Close it, or give this one another --data folder."
            ) from error
        except OSError as error:
            raise StorageError(f"The data folder {path} cannot be used: {error.strerror}.") from error

    def close(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                (self.path / RUNNING_FILE).unlink()
            self._lock.release()

    def note_running(self, gm_page: str) -> None:
        """So that a second start can open this one. On a full disk Upcard still starts, to show what is stored."""
        with suppress(StorageError):
            write_whole(self.path / RUNNING_FILE, gm_page.encode())

    def _load_preferences(self) -> Preferences:
        path = self.path / "preferences.json"
        try:
            stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Json) if path.exists() else {}
            if msgspec.convert(stored.get("format", 0), int) > PREFERENCES_FORMAT:
                raise StorageError(f"{path} is from a newer release of Upcard. Update Upcard to use it.")
            # An empty secret would match a visitor who gives none, so it counts as missing.
            given = {key: value for key, value in stored.items() if key not in _SECRETS or str(value or "").strip()}
            preferences = msgspec.convert(given, Preferences)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise StorageError(
                f"{path} is damaged ({error}). Move it away to set the camera up anew; campaigns are not in it."
            ) from error
        if not given.keys() >= _SECRETS:
            self._save(preferences)
        return preferences

    def _save(self, preferences: Preferences) -> None:
        write_whole(self.path / "preferences.json", msgspec.json.format(msgspec.json.encode(preferences)))

    def prefer(self, **changes: object) -> None:
        preferences = msgspec.structs.replace(self.preferences, **changes)
        if preferences != self.preferences:
            self._save(preferences)
            self.preferences = preferences

    def campaigns(self) -> list[Json]:
        """The last played first. One that cannot be opened has a "problem"."""
        return _listing(self._campaigns)

    def removed_campaigns(self) -> list[Json]:
        return _listing(self._removed)

    def remove(self, campaign_id: str) -> None:
        """The file is only moved aside, so `restore` brings it back whole. It must not be open."""
        _move(_file(self._campaigns, campaign_id), self._removed)

    def restore(self, campaign_id: str) -> None:
        self._check_room()
        _move(_file(self._removed, campaign_id), self._campaigns)

    def _check_room(self) -> None:
        if len(_files(self._campaigns)) >= MAX_CAMPAIGNS:
            raise IllegalError(f"A data folder is limited to {MAX_CAMPAIGNS} campaigns.")

    def open(self, campaign_id: str) -> Journal:
        path = _file(self._campaigns, campaign_id)
        opened = Journal(path)
        if not opened.state.rules and opened.state.game not in GAMES:
            opened.close()
            raise StorageError(f'{path} is for the game "{opened.state.game}", from a newer release. Update Upcard.')
        return opened

    def create(self, name: str, game: str | Game, begin: Begin) -> Journal:
        rules = self.library.get(game) if isinstance(game, str) else game
        tx = Transaction(rules, State(rules.name), SystemRandom())
        begin.run(tx)
        first = Row(1, None, time.time(), "action", "begin", 0, 0, 1, 0, encode_events(tx.events))
        return self.add(name, rules.name, [first])

    def add(self, name: str, game: str, rows: Iterable[Row], check: Callable[[Path], None] = lambda _: None) -> Journal:
        """A new campaign file. It gets its name only once it is whole and has passed `check`."""
        self._check_room()
        path = self._campaigns / f"{time.strftime('%Y-%m-%d')}-{game}-{secrets.token_hex(4)}.sqlite"
        unfinished = path.with_suffix(".part")
        try:
            journal.create(unfinished, {"name": clean_name(name, "A campaign's name"), "game": game}, rows)
            check(unfinished)
            rename(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)
        return Journal(path)


def _files(folder: Path) -> list[Path]:
    return list(folder.glob("*.sqlite"))


def _file(folder: Path, campaign_id: str) -> Path:
    # Only names that are already there are found, so that an id can never be a path.
    if not (path := next((path for path in _files(folder) if path.stem == campaign_id), None)):
        raise IllegalError("There is no such campaign.")
    return path


def _listing(folder: Path) -> list[Json]:
    return sorted(map(_summary, _files(folder)), key=lambda campaign: -campaign.get("played", 0))


def _summary(path: Path) -> Json:
    try:
        played, facts = path.stat().st_mtime, journal.read_facts(path)
        return {"id": path.stem, "name": facts["name"], "game": facts["game"], "played": played}
    except OSError as error:
        problem = f"{path} cannot be opened: {error.strerror}. If it is a link, bring back what it leads to."
    except StorageError as error:
        problem = str(error)
    return {"id": path.stem, "name": path.name, "game": None, "problem": problem}


def _move(path: Path, folder: Path) -> None:
    if os.path.lexists(target := folder / path.name):
        raise IllegalError(f"{target} is already there. Rename or delete one of the two files.")
    try:
        folder.mkdir(exist_ok=True)
        # After a crash, SQLite needs the second file beside the first to mend it.
        for file in (path, *path.parent.glob(f"{glob.escape(path.name)}-journal")):
            rename(file, folder / file.name)
    except OSError as error:
        raise StorageError(f"{path} cannot be moved: {error.strerror}. It was left as it is.") from error
