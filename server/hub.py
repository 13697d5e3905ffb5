"""Joins the parts of a running Upcard behind one lock, and tells the pages whenever one of them has changed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rules.shipped_packs import with_shipped
from rules.state import Json
from server.camera.choice import CameraChoice
from server.camera.session import DEMO, CameraSession
from server.camera.teacher import Teacher
from server.packs.library import PackLibrary
from server.packs.workshop import Workshop
from server.play.campaign import Campaign
from server.play.shelf import Shelf
from server.sharing.access import Access
from server.sharing.discord import Discord
from server.sharing.seats import Seats
from server.storage.folder import TAUGHT_FILE, DataFolder, Preferences
from server.storage.journal import Journal
from server.views.screen import Screen


class Hub:
    """Hold `lock` to read its parts, and use `changing()` to change them.

    Whatever may run a model takes the lock itself, for the rest alone: `command`, the teacher, and laying a photo.
    """

    def __init__(
        self, folder: DataFolder, game: str | None = None, camera: str | None = None, access: Access | None = None
    ) -> None:
        self.folder = folder
        self.lock = threading.Condition()
        self.version = 0
        self.closed = False
        self.access = access or Access(folder)
        self.screen = Screen()
        self.packs = PackLibrary(folder.path / "packs", folder.notify)
        self._offered: object = None
        self._offer_taught_packs()
        self.discord = Discord(folder, self.publish)
        guide = not (game or folder.preferences.guided or camera == DEMO)
        self.shelf = Shelf(folder, game, guide, self.discord.tell, lambda: self.camera_choice.follow_campaign())
        self.seats = Seats(folder, self.shelf)
        self.camera = CameraSession(folder, self.shelf, self.packs, self.changing)
        self.camera_choice: CameraChoice = CameraChoice(folder, self.shelf, self.camera)
        self.teacher = Teacher(self.camera, folder.path / TAUGHT_FILE, self.changing)
        self.workshop = Workshop(self.packs, self.camera.recogniser)
        with self.changing():
            self.camera_choice.start(camera, play_at_once=bool(game))

    @property
    def preferences(self) -> Preferences:
        return self.folder.preferences

    @property
    def campaign(self) -> Campaign:
        return self.shelf.campaign

    @property
    def takes_a_phone_as_camera(self) -> bool:
        return self.camera_choice.is_a_browser and (self.access.phones or self.preferences.phone_camera)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Whatever is done inside is stored by the time that any page hears of it."""
        with self.lock:
            self.shelf.reopen_if_replaced()
            yield
            self._offer_taught_packs()
            self.camera.follow_packs()
            self.camera.follow_zones()
            self.screen.follow(self.campaign, self.access.code if self.access.can_be_joined else None)
            self.version += 1
            self.lock.notify_all()

    def _offer_taught_packs(self) -> None:
        offered, self._offered = self._offered, self.packs.taught
        if offered is not self._offered and with_shipped(self.packs.packs) != self.folder.library.packs:
            self.folder.library.set_taught(self.packs.packs)

    def publish(self) -> None:
        with self.changing():
            pass

    def close(self) -> None:
        with self.changing():
            self.closed, feed = True, self.camera.stop()
        if feed:
            feed.join()
        self.discord.close()
        self.camera.packs.close()
        with self.lock:
            self.shelf.close()
            self.folder.close()

    def journal_copy(self) -> Journal:
        """The journal on a connection of its own, so that reading all of it holds up no command."""
        with self.lock:
            return self.campaign.journal.reader()

    def command(self, payload: Json, player: str | None = None) -> bool:
        """A card that is put right also teaches the camera."""
        with self.changing():
            applied = self.campaign.command(payload, player, self.preferences.phone_powers)
            self.camera.trouble = ""
            teaches = applied and payload["type"] == "fix" and not self.shelf.demo
            card = self.campaign.spread.fixes.get(payload["id"]) if teaches else None
        if card:
            self.teacher.learn_from(payload["id"], card)
        return applied
