"""The taught packs of a data folder: one file each, and the last change, which can be undone."""

import re
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rules.errors import IllegalError, MalformedError
from rules.packs import Pack
from rules.shipped_packs import SHIPPED
from server.packs.taught import TaughtPack
from server.packs.teaching import own_pack
from server.storage.errors import StorageError

MAX_PACKS = 100


class PackLibrary:
    """Safe for threads. `taught` is replaced and never changed, so it is read with no lock."""

    def __init__(self, path: Path, notify: Callable[[str], object] = lambda _: None) -> None:
        """`notify` is told of each file that cannot be opened, which is left as it is."""
        self.path, self.cache = path, path / "cache.sqlite"
        self.taught: dict[str, TaughtPack] = {}
        """By the pack's name. A shipped pack is here once it has been given pictures."""
        self.last: tuple[str, TaughtPack | None] | None = None
        """The name of the pack that the GM changed last, and what it was before."""
        self._files: dict[str, Path] = {}
        self._lock = threading.RLock()
        for file in sorted(path.glob("[!.]*.pack")):
            try:
                taught = TaughtPack.load(file)
            except MalformedError as error:
                notify(str(error))
                continue
            if other := self._files.get(name := taught.pack.name):
                notify(f'{file} is left out, since {other.name} holds a pack called "{name}" too.')
            else:
                self.taught[name], self._files[name] = taught, file

    @property
    def packs(self) -> list[Pack]:
        """The taught ones, for games to name."""
        return [taught.pack for taught in self.taught.values()]

    def get(self, name: str) -> TaughtPack:
        if taught := self.taught.get(name):
            return taught
        if name not in SHIPPED:
            raise IllegalError(f'There is no deck called "{name[:40]}". It may have been removed.')
        return TaughtPack(SHIPPED[name])

    def pictured(self, name: str) -> list[str]:
        """The names of its faces that have a picture to show. The back's is empty."""
        return list(taught.pictures) if (taught := self.taught.get(name)) else []

    def stamp(self, name: str) -> str:
        """Changes with the pictures, so that an address that holds it can be cached."""
        return taught.stamp if (taught := self.taught.get(name)) else ""

    def add(self, taught: TaughtPack) -> str:
        """Returns its name, which gets a number if it is taken. One with a shipped pack's name replaces the last."""
        with self._lock:
            if (name := taught.pack.name) not in SHIPPED:
                name = own_pack(name, self.taught).name if name in self.taught else name
            self.last = name, self._keep(name, replace(taught, pack=replace(taught.pack, name=name)), set_aside=True)
            return name

    def change(self, name: str, changed: Callable[[TaughtPack], TaughtPack]) -> None:
        with self._lock:
            if (after := changed(before := self.get(name))) != before:
                self.last = name, self._keep(name, after)

    def learn(self, pack: Pack, changed: Callable[[TaughtPack], TaughtPack]) -> None:
        """For a correction in play. A campaign that came from another computer may have a pack that is not here yet."""
        with self._lock:
            before = self.taught.get(pack.name) or TaughtPack(SHIPPED.get(pack.name, pack))
            if (after := changed(before)) != before:
                self._keep(pack.name, after)
                self.last = None

    def remove(self, name: str) -> None:
        """Its file goes to `removed/`. A shipped pack is then as it came."""
        with self._lock:
            if self.get(name) is self.taught.get(name):
                self.last = name, self._keep(name, None, set_aside=True)

    def undo(self) -> str:
        """Returns the pack's name."""
        with self._lock:
            if not self.last:
                raise IllegalError("There is no change to a deck to undo.")
            name, before = self.last
            self._keep(name, before, set_aside=before is None)
            self.last = None
            return name

    def _keep(self, name: str, taught: TaughtPack | None, set_aside: bool = False) -> TaughtPack | None:
        """Returns what it replaces."""
        before, file = self.taught.get(name), self._files.get(name) or self._new_file(name)
        if not before and len(self.taught) >= MAX_PACKS:
            raise IllegalError(f"A data folder is limited to {MAX_PACKS} decks. Remove one first.")
        try:
            (removed := self.path / "removed").mkdir(parents=True, exist_ok=True)
            if before and set_aside:
                before.save(removed / f"{file.stem}-{time.time_ns() // 10**6}.pack")
            if taught:
                taught.save(file)
            else:
                file.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"{file} cannot be written: {error.strerror}. It was left as it is.") from error
        self._files[name] = file
        self.taught = {key: each for key, each in (self.taught | {name: taught}).items() if each}
        return before

    def _new_file(self, name: str) -> Path:
        """Names may differ only in letter case or in signs that no file system takes. A damaged file is kept."""
        stem = f"{'-'.join(re.findall('[a-z0-9]+', name.lower()))[:40] or 'deck'}-{secrets.token_hex(3)}"
        return self.path / f"{stem}.pack"
