"""Copies of each campaign, in a folder for each. A copy is named after the moment of play that it holds."""

import logging
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from server.storage import journal
from server.storage.errors import StorageError
from server.storage.files import whole_file
from server.storage.rows import FORMAT

EVERY = 30 * 60
"""Seconds."""
_LATEST_KEPT = 3
_DAYS_KEPT = 3
"""Beside the latest, the last copy of so many earlier days of play, since damage may go unnoticed for an evening."""
_TIME = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)-format(\d+)-row(\d+)\.sqlite")
_log = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class Backup:
    played: datetime
    row: int
    format: int
    path: Path


class Backups:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._one_at_a_time = threading.Lock()

    def campaign_ids(self) -> set[str]:
        return {path.parent.name for path in self._folder.glob("*/*.sqlite") if _NAME.fullmatch(path.name)}

    def of(self, campaign_id: str) -> list[Backup]:
        """The newest first."""
        found = []
        for path in (self._folder / campaign_id).glob("*.sqlite"):
            with suppress(ValueError):
                if name := _NAME.fullmatch(path.name):
                    found.append(Backup(datetime.fromisoformat(name[1]), int(name[3]), int(name[2]), path))
        return sorted(found, reverse=True)

    def make(self, path: Path) -> None:
        """Unless there is a copy of it as it is, or nothing was played in it."""
        with self._one_at_a_time:
            version, row = journal.read_version(path)
            try:
                played = datetime.fromtimestamp(path.stat().st_mtime, UTC)
                target = self._folder / path.stem / f"{played:{_TIME}}-format{version}-row{row}.sqlite"
                if row > 1 and not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with whole_file(target) as unfinished:
                        journal.copy_file(path, unfinished)
                    self._thin(path.stem, target)
            except OSError as error:
                raise StorageError(f"{path} cannot be backed up in {self._folder}: {error.strerror}.") from error

    def _thin(self, campaign_id: str, new: Path) -> None:
        """The last copy in each earlier format stays, for going back to an earlier release."""
        every = self.of(campaign_id)
        latest, older = every[:_LATEST_KEPT], every[_LATEST_KEPT:]
        by_day = {each.played.astimezone().date(): each for each in reversed(older)}
        by_format = {each.format: each for each in reversed(every) if each.format < FORMAT}
        days = sorted(by_day.keys() - {each.played.astimezone().date() for each in latest})[-_DAYS_KEPT:]
        for each in set(older) - {*map(by_day.get, days), *by_format.values()}:
            if each.path != new:  # A clock that was set back makes it look old.
                each.path.unlink(missing_ok=True)

    def make_all(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                self.make(path)
            except StorageError as error:
                _log.warning("No backup was made: %s", error)

    @contextmanager
    def kept(self, paths: Callable[[], Iterable[Path]], every: float = EVERY) -> Iterator[None]:
        """Backs up what has changed: at once, in case the last run was killed, then at intervals, and on leaving."""
        leaving = threading.Event()

        def keep() -> None:
            self.make_all(paths())
            while not leaving.wait(every):
                self.make_all(paths())

        keeper = threading.Thread(target=keep, name="backups", daemon=True)
        keeper.start()
        try:
            yield
        finally:
            leaving.set()
            keeper.join()
            self.make_all(paths())
