"""The user's data folder: its lock, its campaigns and its preferences."""

import glob
import logging
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from random import Random, SystemRandom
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
from server.storage.backups import Backups
from server.storage.errors import DamagedError, InUseError, StorageError
from server.storage.files import clear_unfinished, rename, whole_file, write_whole
from server.storage.journal import Journal
from server.storage.library import Library
from server.storage.rows import FORMAT, Row, encode_events
from server.storage.soundness import UNSOUND, check_playable
from vision.sources.webcam import Device
from vision.zones import Facing, Mat, Zones

PREFERENCES_FORMAT = 2
TAUGHT_FILE = "taught.npz"
MAX_CAMPAIGNS = 500
_SECRETS = {"secret", "join_code"}


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def new_join_code() -> str:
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
    phones_network: str | None = None
    """The network on which phones were switched on. Format 1 did not note it."""
    phone_powers: tuple[Power, ...] = POWERS
    public_url: str = ""
    discord_webhook: str = ""
    zones: dict[str, Zones] = {}
    mats: dict[str, Mat] = {}
    facings: dict[str, dict[str, Facing]] = {}
    """These three are by game."""
    secret: str = msgspec.field(default_factory=new_secret)
    join_code: str = msgspec.field(default_factory=new_join_code)
    seats: dict[str, str] = {}
    """Each joined character's id, and the token of their phone."""


def _readable_preferences(path: Path) -> tuple[Json, str]:
    """The values that can be used, and what is wrong with the others."""
    try:
        stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Json) if path.exists() else {}
        if msgspec.convert(stored.get("format", 0), int) > PREFERENCES_FORMAT:
            raise StorageError(f"{path} is from a newer release of Upcard. Update Upcard to use it.")
    except (msgspec.DecodeError, UnicodeError) as error:
        return {}, str(error)
    usable, damage = {}, ""
    for key, value in stored.items():
        try:
            if value is not None:
                msgspec.convert({key: value}, Preferences)
                usable[key] = value
        except msgspec.ValidationError as error:
            damage = str(error)
    return usable, damage


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._campaigns = path, path / "campaigns"
        self.library = Library(path / "games")
        self._removed = self._campaigns / "removed"
        self.backups = Backups(path / "backups")
        self.rng: Random = SystemRandom()
        """Shuffles a new campaign's decks."""
        self.notices: list[str] = []
        """What was found damaged, and what was done about it. The GM sees them until they are dismissed."""
        try:
            path.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(OSError):  # A memory stick or a network share may have no modes.
                path.chmod(path.stat().st_mode & 0o700)
            self._campaigns.mkdir(exist_ok=True)
            self._lock = filelock.FileLock(path / "upcard.lock", thread_local=False)
            self._lock.acquire(timeout=0)
            (path / RUNNING_FILE).unlink(missing_ok=True)  # Left by a crash.
            clear_unfinished(path, "campaigns/*", "campaigns/removed/*", "packs/*", "backups/*/*.sqlite")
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

    def notify(self, notice: str) -> None:
        if notice not in self.notices:
            logging.getLogger(__name__).warning(notice)
            self.notices.append(notice)

    def set_aside(self, path: Path, problem: str) -> None:
        """Upcard starts without this file, which keeps its content under another name."""
        target = path.with_stem(f"{path.stem}-set-aside-{_now()}")
        try:
            rename(path, target)
        except OSError as error:
            raise StorageError(f"{problem} It cannot be moved away: {error.strerror}.") from error
        self.notify(f"{problem} It is now called {target.name}.")

    def _load_preferences(self) -> Preferences:
        path = self.path / "preferences.json"
        stored, damage = _readable_preferences(path)
        if damage:
            self.set_aside(path, f"{path} is damaged ({damage}), so check the camera and the settings.")
        if stored.get("format") != PREFERENCES_FORMAT:
            # The releases of format 1 handed the secret to whoever came through a tunnel.
            stored |= {"format": PREFERENCES_FORMAT, "secret": ""}
        # An empty secret would match a visitor who gives none, so it counts as missing.
        given = {key: value for key, value in stored.items() if key not in _SECRETS or value.strip()}
        preferences = msgspec.convert(given, Preferences)
        if damage or not given.keys() >= _SECRETS:
            self._save(preferences)
        return preferences

    def _save(self, preferences: Preferences) -> None:
        write_whole(self.path / "preferences.json", msgspec.json.format(msgspec.json.encode(preferences)))

    def prefer(self, **changes: object) -> None:
        preferences = msgspec.structs.replace(self.preferences, **changes)
        if preferences != self.preferences:
            self._save(preferences)
            self.preferences = preferences

    def campaign_files(self) -> list[Path]:
        return _files(self._campaigns)

    def campaigns(self) -> list[Json]:
        """The last played first. One that cannot be opened has a "problem"."""
        return [self._with_backups(each) for each in _listing(self._campaigns)]

    def _with_backups(self, campaign: Json) -> Json:
        backups = self.backups.of(campaign["id"])
        name = _summary(backups[0].path)["name"] if backups and "problem" in campaign else campaign["name"]
        listed = [{"id": each.path.stem, "played": each.played.timestamp(), "revision": each.row} for each in backups]
        return campaign | {"name": name, "backups": listed}

    def removed_campaigns(self) -> list[Json]:
        """With those whose file is gone, but that still have a backup."""
        lost = [_summary(self.backups.of(key)[0].path) | {"id": key} for key in sorted(self._lost())]
        return _listing(self._removed) + lost

    def _lost(self) -> set[str]:
        return self.backups.campaign_ids() - {path.stem for path in _files(self._campaigns) + _files(self._removed)}

    def remove(self, campaign_id: str) -> None:
        """The file is only moved aside, so `restore` brings it back whole. It must not be open."""
        path = _file(self._campaigns, campaign_id)
        _move(path, self._removed / path.name)

    def restore(self, campaign_id: str) -> None:
        self._check_room()
        if campaign_id in self._lost():
            self._put_back(self.backups.of(campaign_id)[0].path, self._campaigns / f"{campaign_id}.sqlite")
        else:
            path = _file(self._removed, campaign_id)
            _move(path, self._campaigns / path.name)

    def restore_backup(self, campaign_id: str, backup_id: str) -> None:
        """The present file goes among the removed campaigns, so nothing is lost. It must not be open."""
        path = _file(self._campaigns, campaign_id)
        if not (backup := next((each for each in self.backups.of(campaign_id) if each.path.stem == backup_id), None)):
            raise IllegalError("There is no such backup.")
        self._put_back(backup.path, path)
        self.notices = [notice for notice in self.notices if path.name not in notice]

    def _put_back(self, backup: Path, path: Path) -> None:
        with _writing(path) as unfinished:
            journal.copy_file(backup, unfinished)
            self._open(unfinished, backup).close()
            if os.path.lexists(path):
                _move(path, self._beside_the_removed(path, "before-restoring"))
            # SQLite would roll a left-over one into whichever file has the name.
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)

    def _beside_the_removed(self, path: Path, why: str) -> Path:
        return self._removed / f"{path.stem}-{why}-{_now()}.sqlite"

    def reopen(self, replaced: Journal) -> Journal:
        """Opens the file that took this one's place. If it lacks some of the play, the old one is kept as well."""
        opened = self.open(replaced.path.stem)
        if opened.last.id < replaced.last.id or opened.row(replaced.last.id) != replaced.last:
            try:
                with _writing(self._beside_the_removed(replaced.path, "replaced")) as unfinished:
                    replaced.copy_to(unfinished)
            except StorageError:
                opened.close()
                raise
            self.notify(
                f"Another program replaced {replaced.path.name} with a file that lacks some of the play. "
                "Campaigns has the earlier one, under Removed."
            )
        return opened

    def _check_room(self) -> None:
        if len(_files(self._campaigns)) >= MAX_CAMPAIGNS:
            raise IllegalError(f"A data folder is limited to {MAX_CAMPAIGNS} campaigns.")

    def open(self, campaign_id: str) -> Journal:
        path = _file(self._campaigns, campaign_id)
        if journal.read_version(path)[0] < FORMAT:
            self.backups.make(path)
        return self._open(path, path)

    def _open(self, path: Path, named: Path) -> Journal:
        """`named` is the file to blame."""
        game = self.library.games.get(journal.read_facts(path)["game"])
        opened = Journal(path, spare_rules=game.rules_set if game and game.source else None)
        try:
            if not opened.state.rules and opened.state.game not in GAMES:
                raise ValueError(f'it has no rules for "{opened.state.game}", and there is no such game here')
            check_playable(opened.state)
        except UNSOUND as error:
            opened.close()
            raise DamagedError(named, error) from error
        return opened

    def create(self, name: str, game: str | Game, begin: Begin) -> Journal:
        rules = self.library.get(game) if isinstance(game, str) else game
        tx = Transaction(rules, State(rules.name), self.rng)
        begin.run(tx)
        first = Row(1, None, time.time(), "action", "begin", 0, 0, 1, 0, encode_events(tx.events))
        return self.add(name, rules.name, [first])

    def add(
        self, name: str, game: str, rows: Iterable[Row], check: Callable[[Path], None] = lambda _: None, **facts: str
    ) -> Journal:
        """A new campaign file. It gets its name only once it is whole and has passed `check`."""
        self._check_room()
        path = self._campaigns / f"{time.strftime('%Y-%m-%d')}-{game}-{secrets.token_hex(4)}.sqlite"
        with _writing(path) as unfinished:
            journal.create(unfinished, {"name": clean_name(name, "A campaign's name"), "game": game, **facts}, rows)
            check(unfinished)
        return Journal(path)


def _now() -> str:
    return datetime.now().strftime("%Y%m%d-%H%M%S-%f")[:-3]


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(exist_ok=True)
        with whole_file(path) as unfinished:
            yield unfinished
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}.") from error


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
        return {
            "id": path.stem,
            "name": facts["name"],
            "game": facts["game"],
            "played": played,
            "imported": "imported" in facts,
        }
    except OSError as error:
        problem = f"{path} cannot be opened: {error.strerror}. If it is a link, bring back what it leads to."
    except StorageError as error:
        problem = str(error)
    return {"id": path.stem, "name": path.name, "game": None, "problem": problem}


def _move(path: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise IllegalError(f"{target} is already there. Rename or delete one of the two files.")
    try:
        target.parent.mkdir(exist_ok=True)
        # After a crash, SQLite needs the second file beside the first to mend it.
        for file in (path, *path.parent.glob(f"{glob.escape(path.name)}-journal")):
            rename(file, target.with_name(target.name + file.name.removeprefix(path.name)))
    except OSError as error:
        raise StorageError(f"{path} cannot be moved: {error.strerror}. It was left as it is.") from error
