"""The table in play: the campaign, the camera and the pages that follow them, behind one lock."""

import secrets
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rules.commands import Begin
from rules.errors import IllegalError, MalformedError
from rules.games import GAMES
from rules.state import GM, PLAYER, Json
from server.camera import NO_CAMERA, Camera
from server.campaign import Campaign
from server.storage.errors import StorageError
from server.storage.folder import TAUGHT_FILE, DataFolder, Preferences
from server.storage.journal import Journal
from vision.feed import Status
from vision.geometry import Image
from vision.watcher import Sighting
from vision.zones import Zones, stacked_zones, zone_at

DEMO = "demo"


class LiveTable:
    """Hold `lock` to read it, and use `changing()` to change it."""

    def __init__(self, folder: DataFolder, game: str | None = None, camera: str | None = None) -> None:
        self.folder = folder
        self.lock = threading.Condition()
        self.version = 0
        self.closed = False
        self.trouble = ""
        """Why the camera's last change could not be stored."""
        self.practice = ""
        """"test", or a step of teaching. While it is set, cards count for nothing."""
        self.phones = folder.preferences.phones
        self.guide = not (game or folder.preferences.guided or camera == DEMO)
        self._demo_folder = tempfile.TemporaryDirectory(prefix="upcard-demo-")
        self._demo: Campaign | None = None
        self._campaign: Campaign | None = None
        self._demo_game = game
        self._demo_zones: Zones | None = None
        if camera != DEMO:
            self._resume(game)
        self.camera = Camera(folder.path / TAUGHT_FILE, self._on_sighting, self._on_status)
        with self.changing():
            self.use_camera(camera or self.preferences.camera or ("0" if game else NO_CAMERA))

    @property
    def preferences(self) -> Preferences:
        return self.folder.preferences

    @property
    def campaign(self) -> Campaign:
        campaign = self._demo or self._campaign
        assert campaign
        return campaign

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Whatever is done inside is stored by the time that any page hears of it."""
        with self.lock:
            yield
            self.version += 1
            self.lock.notify_all()

    def close(self) -> None:
        with self.changing():
            self.closed, feed = True, self.camera.stop()
        if feed:
            feed.join()
        with self.lock:
            for campaign in filter(None, (self._demo, self._campaign)):
                campaign.journal.close()
            self._demo_folder.cleanup()
            self.folder.close()

    def journal_copy(self) -> Journal:
        """The journal on a connection of its own, so that reading all of it holds up no command."""
        with self.lock:
            return Journal(self.campaign.journal.path, check=False)

    def _resume(self, game: str | None) -> None:
        """The last campaign, or with `game` the last of that game."""
        known = sorted(self.folder.campaigns(), key=lambda campaign: campaign["id"] != self.preferences.campaign)
        if known and known[0]["id"] == self.preferences.campaign and "problem" in known[0]:
            raise StorageError(known[0]["problem"])
        last = next((campaign for campaign in known if campaign["game"] and game in (None, campaign["game"])), None)
        game = game or next(iter(GAMES))
        journal = self.folder.open(last["id"]) if last else self.folder.create(GAMES[game].title, game, Begin())
        self._campaign = Campaign(journal)
        self.folder.prefer(campaign=self._campaign.id)

    def open(self, journal: Journal) -> None:
        """Play another campaign."""
        campaign, earlier = Campaign(journal), self._campaign
        self.folder.prefer(campaign=campaign.id)
        self._campaign = campaign
        if earlier:
            earlier.journal.close()
        self.use_camera(self.preferences.camera or NO_CAMERA if self.camera.name == DEMO else self.camera.name)

    def create(self, name: str, game: str, begin: Begin) -> None:
        """A campaign in which nothing was ever done gives way to the new one."""
        earlier = self._campaign
        unused = earlier and earlier.revision == 1 and not earlier.state.characters and self.guide
        self.open(self.folder.create(name, game, begin))
        if earlier and unused:
            earlier.journal.path.unlink()

    def use_camera(self, name: str, demo_game: str | None = None) -> None:
        """The demo plays in a campaign of its own, which is thrown away."""
        if self._demo:
            self.camera.stop()
            self._demo.journal.close()
            self._demo = None
        if name == DEMO:
            game = demo_game or self._demo_game or (self._campaign.game.name if self._campaign else next(iter(GAMES)))
            folder = DataFolder(Path(self._demo_folder.name))
            self._demo = Campaign(folder.create("Demo", game, Begin(("Mira",))))
            folder.close()
        elif not self._campaign:
            self._resume(self._demo_game)
        self.campaign.spread.go_blind()
        self.camera.use(name, self.campaign.game.name, self.zones, self.preferences)

    def refresh_camera(self) -> None:
        """Take up changed zones or preferences."""
        self.campaign.spread.go_blind()
        self.camera.use(self.camera.name, self.campaign.game.name, self.zones, self.preferences)

    @property
    def default_zones(self) -> Zones:
        return stacked_zones(list(self.campaign.game.sides))

    @property
    def zones(self) -> Zones:
        stored = self._demo_zones if self._demo else self.preferences.zones.get(self.campaign.game.name)
        return {name: outline for name, outline in (stored or {}).items() if self._is_zone(name)} or self.default_zones

    def _is_zone(self, name: str) -> bool:
        owned = (f"{PLAYER}:{character}" for character in self.campaign.state.characters)
        return name in (*self.campaign.game.sides, *owned)

    def set_zones(self, zones: Zones) -> None:
        if unknown := [name for name in zones if not self._is_zone(name)]:
            raise MalformedError(f'"{unknown[0][:40]}" is neither a side of this game nor a character\'s zone.')
        ordered = dict(sorted(zones.items(), key=lambda zone: ":" in zone[0]))
        if self._demo:
            self._demo_zones = ordered
        else:
            self.folder.prefer(zones=self.preferences.zones | {self.campaign.game.name: ordered})
        self.refresh_camera()

    def command(self, payload: Json, player: str | None = None) -> bool:
        with self.changing():
            applied = self.campaign.command(payload, player)
            self.trouble = ""
            if applied and payload["type"] == "fix" and not self._demo:
                self._learn_from(payload["id"])
            return applied

    def _learn_from(self, spot_id: str) -> None:
        if card := self.campaign.spread.fixes.get(spot_id):
            try:
                self.camera.teach({spot_id: card}, in_play=True)
            except StorageError as error:
                self.trouble = str(error)

    def lay_photo(self, picture: Image, owner: str | None, side: str | None, request: str | None) -> int:
        """Returns the number of cards. Without a side, the top half is the GM's."""
        reading = self.camera.recogniser.read(picture)
        if not reading.cards:
            raise IllegalError("No card was found in that photo. Take it from above, with the cards' corners showing.")
        with self.changing():
            if side and side not in self.campaign.game.sides:
                raise MalformedError(f"This game has no side called {side[:20]!r}.")
            side = f"{PLAYER}:{owner}" if owner else side
            spots = [
                self.camera.spot(
                    secrets.token_hex(6),
                    side or zone_at(self.default_zones, reading.place(card)) or GM,
                    card,
                    picture,
                    reading,
                )
                for card in reading.cards
            ]
            self.campaign.lay(spots, owner, request)
        return len(spots)

    def _on_sighting(self, sighting: Sighting, run: str) -> None:
        with self.changing():
            if run != self.camera.run:
                return
            try:
                self.campaign.see(self.camera.spots(sighting), run, practice=bool(self.practice))
                if self._demo and (result := self._demo.state.latest) and result.repeats and not result.answer:
                    # The demo plays the same cards round after round.
                    self._demo.command({"type": "answer_repeat", "result": result.id, "answer": "reshuffled"})
                self.trouble = ""
            except StorageError as error:
                self.trouble = str(error)
                self.camera.read_again()

    def _on_status(self, status: Status, run: str) -> None:
        with self.changing():
            if run == self.camera.run:
                self.camera.status = status
                if status.state == "no camera":
                    self.campaign.spread.go_blind()
