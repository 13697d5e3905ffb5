"""The table in play: joins the campaign, the camera and the pages that follow them, behind one lock."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rules.commands import Begin
from rules.errors import IllegalError, MalformedError
from rules.state import GM, PLAYER, Json
from server.camera import zoning
from server.camera.holding import STEADY_SECONDS, ShownHands
from server.camera.session import BROWSER, DEMO, NO_CAMERA, Camera, Evidence
from server.camera.teacher import Teacher
from server.play.campaign import Campaign
from server.play.shelf import Shelf
from server.sharing.discord import Discord
from server.storage.errors import StorageError
from server.storage.folder import TAUGHT_FILE, DataFolder, Preferences
from server.storage.journal import Journal
from server.views.screen import Screen
from vision.feed import Status
from vision.geometry import Image
from vision.sources import Source
from vision.sources.browser import BrowserCamera
from vision.sources.webcam import devices
from vision.watcher import Sighting
from vision.zones import Zones, stacked_zones, zone_at

__all__ = ["DEMO", "LiveTable"]


class LiveTable:
    """Hold `lock` to read it, and use `changing()` to change it.

    `command`, `lay_photo`, `teach` and `forget` may run a model. They take the lock themselves, for the rest alone.
    """

    def __init__(self, folder: DataFolder, game: str | None = None, camera: str | None = None) -> None:
        self.folder = folder
        self.lock = threading.Condition()
        self.version = 0
        self.closed = False
        self.trouble = ""
        """Why the camera's last change could not be stored."""
        self.practice = ""
        """"test", or a step of teaching. While it is set, cards count for nothing."""
        self.taught_ids: set[str] = set()
        """The cards that lay there at the last lesson, which the next step must not offer again."""
        self.screen: Screen | None = None
        self.phones = folder.preferences.phones
        self.public_url = folder.preferences.public_url
        self.guide = not (game or folder.preferences.guided or camera == DEMO)
        self.camera = Camera(folder.path / TAUGHT_FILE, self._on_sighting, self._on_status)
        self._teacher = Teacher(self.camera.recogniser, folder.path / TAUGHT_FILE)
        self.discord = Discord(folder, self._publish)
        self._shelf = Shelf(folder, game, self.discord.tell)
        self.hands: ShownHands | None = None
        """Set while cards are held up to the camera, and not laid."""
        self._steady = threading.Timer(0, lambda: None)
        self._demo_zones: Zones | None = None
        with self.changing():
            if camera:
                self._use(self._source(camera, numbered=True))
            else:
                self._remember_the_device()
                self.use_camera(self.preferences.camera or ("0" if game else NO_CAMERA))

    @property
    def preferences(self) -> Preferences:
        return self.folder.preferences

    @property
    def campaign(self) -> Campaign:
        return self._shelf.campaign

    @property
    def guarded(self) -> bool:
        """Others can reach it, so the GM needs the secret and a player the code."""
        return self.phones or bool(self.public_url)

    @property
    def takes_a_phone_as_camera(self) -> bool:
        usual = self.preferences.camera if self.camera.name == DEMO else self.camera.name
        return usual == BROWSER and (self.phones or self.preferences.phone_camera)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Whatever is done inside is stored by the time that any page hears of it."""
        with self.lock:
            yield
            if self.screen:
                may_show = self.guarded or self.screen.show == "recap"
                self.screen = self.screen.after_a_change(self.campaign) if may_show else None
            self.version += 1
            self.lock.notify_all()

    def _publish(self) -> None:
        with self.changing():
            pass

    def close(self) -> None:
        with self.changing():
            self.closed, feed = True, self.camera.stop()
        if feed:
            feed.join()
        self.discord.close()
        with self.lock:
            self._shelf.close()
            self.folder.close()

    def journal_copy(self) -> Journal:
        """The journal on a connection of its own, so that reading all of it holds up no command."""
        with self.lock:
            return Journal(self.campaign.journal.path, check=False)

    def open(self, journal: Journal) -> None:
        """Play another campaign."""
        self._shelf.open(journal)
        self._watch_new_campaign()

    def create(self, name: str, game: str, begin: Begin, again: bool = False) -> None:
        """While the guide is open, an empty campaign gives way. With `again`, so does any that was never played."""
        earlier = self._shelf.real
        unused = self.guide and earlier and earlier.revision == 1 and (again or not earlier.state.characters)
        self._shelf.open(self.folder.create(name, game, begin))
        if earlier and unused:
            earlier.journal.path.unlink()
        self._watch_new_campaign()

    def remove(self, campaign_id: str) -> None:
        """`folder.restore` brings it back. If it is in play, another takes its place."""
        if self._shelf.real and self._shelf.real.id == campaign_id:
            self._shelf.leave()
            self._watch_new_campaign()
        self.folder.remove(campaign_id)

    def _watch_new_campaign(self) -> None:
        in_demo = self.camera.name == DEMO
        self._use(self._source(self.preferences.camera or NO_CAMERA) if in_demo else self.camera.source)

    def _remember_the_device(self) -> None:
        """The first release stored only a number."""
        if (name := self.preferences.camera) and Source(name).is_camera and not self.preferences.camera_device:
            self.folder.prefer(camera_device=devices().get(int(name)))

    def _source(self, name: str, numbered: bool = False) -> Source:
        """The usual camera is found by its device, unless it is asked for by the number that it has now."""
        preferences = self.preferences
        if name != preferences.camera:
            return Source(name)
        return Source(
            name, device=None if numbered else preferences.camera_device, certificate=preferences.camera_certificate
        )

    def use_camera(self, name: str, demo_game: str | None = None) -> None:
        self._use(self._source(name), demo_game)

    def _use(self, source: Source, demo_game: str | None = None) -> None:
        was_demo = self._shelf.demo
        if source.name == DEMO:
            self._shelf.start_demo(demo_game)
            source = Source(DEMO, self.campaign.game.name)
        else:
            self._shelf.play_for_real()
        if was_demo:
            self.camera.stop()
        self._watch(source)

    def refresh_camera(self) -> None:
        """Take up changed zones or preferences."""
        self._watch(self.camera.source)

    def _watch(self, source: Source) -> None:
        self.campaign.spread.go_blind()
        held = self.preferences.hold_up and source.name not in (DEMO, NO_CAMERA)
        zones = stacked_zones([self.campaign.game.player_side]) if held else self.zones
        self.camera.use(source, zones, self.preferences, held)
        self.hands = ShownHands(self.campaign, self.camera.run) if held else None

    @property
    def default_zones(self) -> Zones:
        return zoning.default_zones(self.campaign)

    @property
    def zones(self) -> Zones:
        stored = self._demo_zones if self._shelf.demo else self.preferences.zones.get(self.campaign.game.name)
        return zoning.zones_in_force(self.campaign, stored)

    def set_zones(self, zones: Zones) -> None:
        zones = zoning.checked_zones(self.campaign, zones)
        if self._shelf.demo:
            self._demo_zones = zones
        else:
            self.folder.prefer(zones=self.preferences.zones | {self.campaign.game.name: zones})
        self.refresh_camera()

    def command(self, payload: Json, player: str | None = None) -> bool:
        with self.changing():
            applied = self.campaign.command(payload, player, self.preferences.phone_powers)
            self.trouble = ""
            teaches = applied and payload["type"] == "fix" and not self._shelf.demo
            card = self.campaign.spread.fixes.get(payload["id"]) if teaches else None
        if card:
            try:
                self.teach({payload["id"]: card}, in_play=True)
            except StorageError as error:
                with self.changing():
                    self.trouble = str(error)
        return applied

    def teach(self, names: dict[str, str], in_play: bool = False) -> None:
        """Learn what the cards with these ids are."""
        with self.lock:
            evidence, lying = self.camera.evidence, {card.spot.id for card in self.camera.in_view}
            named = [(evidence[key].seen, name) for key, name in names.items() if key in evidence]
        self._teacher.teach(named, in_play)
        with self.changing():
            self.taught_ids = lying if self.practice and not in_play else self.taught_ids
            self.camera.read_again()

    def forget(self, lesson: int | None = None) -> None:
        self._teacher.forget(lesson)
        with self.changing():
            self.taught_ids = set()
            self.camera.read_again()

    def lay_photo(self, picture: Image, owner: str | None, side: str | None, request: str | None) -> int:
        """Returns the number of cards. Without a side, the top half is the GM's."""
        reading = self.camera.recogniser.read(picture)
        if not reading.cards:
            raise IllegalError("No card was found in that photo. Take it from above, with the cards' corners showing.")
        with self.changing():
            if side and side not in self.campaign.game.sides:
                raise MalformedError(f"This game has no side called {side[:20]!r}.")
            side = f"{PLAYER}:{owner}" if owner else side
            zones = [side or zone_at(self.default_zones, reading.place(card)) or GM for card in reading.cards]
            cards = [
                Evidence.of(secrets.token_hex(6), zone, card, picture, reading)
                for zone, card in zip(zones, reading.cards, strict=True)
            ]
            self.campaign.lay(self.camera.keep(cards), owner, request)
        return len(cards)

    def receive_frame(self, picture: Image, sender: str) -> None:
        if not isinstance(browser := self.camera.back_end, BrowserCamera):
            raise IllegalError("The GM has chosen another camera.")
        if browser.admit(sender, picture.shape):
            with self.changing():
                self.refresh_camera()
        browser.receive(picture)

    @contextmanager
    def _storing_what_is_seen(self) -> Iterator[None]:
        with self.changing():
            try:
                yield
            except StorageError as error:
                self.trouble = str(error)
                self.camera.read_again()

    def _on_sighting(self, sighting: Sighting, run: str) -> None:
        with self._storing_what_is_seen():
            if run != self.camera.run:
                return
            spots = self.camera.spots(sighting)
            if self.practice or not self.hands:
                self.campaign.see(spots, run, practice=bool(self.practice))
            elif self.hands.see(spots):
                self._steady.cancel()
                self._steady = threading.Timer(STEADY_SECONDS, self._on_steady_hand, [run])
                self._steady.start()
            if (demo := self._shelf.demo) and (result := demo.state.latest) and result.repeats and not result.answer:
                # The demo plays the same cards round after round.
                demo.command({"type": "answer_repeat", "result": result.id, "answer": "reshuffled"})
            self.trouble = ""

    def _on_steady_hand(self, run: str) -> None:
        with self._storing_what_is_seen():
            if self.hands and run == self.camera.run and threading.current_thread() is self._steady:
                self.hands.keep()

    def _on_status(self, status: Status, run: str) -> None:
        with self.changing():
            if run == self.camera.run:
                self.camera.status = status
                if status.is_blind:
                    self.campaign.spread.go_blind()
