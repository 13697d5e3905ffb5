"""The camera in use: starts and stops its feed, and tells the campaign of the cards that it sees."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rules.errors import IllegalError, MalformedError
from rules.state import PLAYER
from server.camera.close_ups import store_close_ups, stored_close_ups
from server.camera.evidence import Evidence, evidence_in
from server.camera.holding import STEADY_SECONDS, ShownHands
from server.camera.packs_in_play import PacksInPlay
from server.camera.zoning import Zoning
from server.packs.library import PackLibrary
from server.play.matching import Spot
from server.play.shelf import Shelf
from server.play.table_commands import place_for
from server.storage.errors import StorageError
from server.storage.folder import TAUGHT_FILE, DataFolder
from vision.feed import Feed, Status, Viewing
from vision.geometry import Image
from vision.held import HeldWatcher
from vision.identify.reader import PackRecogniser
from vision.photos import as_jpeg
from vision.sources import Source
from vision.sources.base import FrameSource
from vision.sources.browser import BrowserCamera
from vision.stills.teaching import TeachingError
from vision.watcher import Sighting, Watcher
from vision.zones import Zones, zone_at

BROWSER, DEMO, NO_CAMERA = "browser", "demo", "none"
_KEPT_CARDS = 160
Changing = Callable[[], AbstractContextManager[None]]
"""The hub's `changing`, for a part that has threads of its own or runs a model."""


class CameraSession:
    """The hub's lock guards it. `lay_photo` and `receive_frame` take the lock themselves, as the feed's thread does."""

    def __init__(self, folder: DataFolder, shelf: Shelf, library: PackLibrary, changing: Changing) -> None:
        self._folder, self._shelf, self._changing = folder, shelf, changing
        try:
            self.recogniser = PackRecogniser(taught=folder.path / TAUGHT_FILE)
        except TeachingError as error:
            folder.set_aside(folder.path / TAUGHT_FILE, f"{error} Upcard reads cards without it.")
            self.recogniser = PackRecogniser()
        self.packs = PacksInPlay(library, self.recogniser, self._warn)
        self.zoning = Zoning(folder, shelf)
        self.source, self.run = Source(NO_CAMERA), ""
        self.status = Status("no camera")
        self.sighting: Sighting | None = None
        self.in_view: list[Evidence] = []
        self.evidence: OrderedDict[str, Evidence] = OrderedDict()
        """The latest cards, by id, whether or not they are still in view."""
        self.hands: ShownHands | None = None
        """Set while cards are held up to the camera, and not laid."""
        self.practice = ""
        """"test", or a step of teaching. While it is set, cards count for nothing."""
        self.taught_as: dict[str, str] = {}
        """The names that a lesson gave the cards with these ids. The tracker renames no card that it is sure of."""
        self.trouble = ""
        """Why the last thing that was seen or learnt could not be stored."""
        self._feed: Feed | None = None
        self._zones: Zones = {}
        self._steady = threading.Timer(0, lambda: None)

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def back_end(self) -> FrameSource | None:
        return feed.source if (feed := self._feed) else None

    def watch(self, source: Source) -> None:
        """Begin a new run, in which cards get new ids. A camera that stays the same is not let go of."""
        campaign, preferences, drawn = self._shelf.campaign, self._folder.preferences, source.name == DEMO
        self._lose_sight()
        self.packs.follow(campaign.game.packs)
        if source != self.source:
            self.stop()
        self.source, self.sighting, self.in_view, self.taught_as = source, None, [], {}
        self.run = run = secrets.token_hex(4)
        self.recogniser.dutch = preferences.dutch
        held = preferences.hold_up and source.name not in (DEMO, NO_CAMERA)
        self.hands = ShownHands(campaign, run) if held else None
        if source.name == NO_CAMERA:
            return
        self._zones = self.zoning.in_force
        viewing = Viewing(
            HeldWatcher(self.recogniser, PLAYER) if held else Watcher(self.recogniser, self._zones),
            lambda sighting: self._on_sighting(sighting, run),
            lambda status: self._on_status(status, run),
            0 if drawn else preferences.rotate,
            preferences.mirror and not drawn,
        )
        if self._feed:
            self._feed.view_with(viewing)
        else:
            self.status, self._feed = Status("starting"), Feed(source.back_end(), viewing)
            self._feed.start()

    def refresh(self) -> None:
        """Take up changed zones or preferences."""
        self.watch(self.source)

    def follow_packs(self) -> None:
        """The campaign may have other packs by now, or a pack other pictures."""
        if self.packs.follow(self._shelf.campaign.game.packs):
            self.read_again()

    def stop(self) -> Feed | None:
        feed, self._feed = self._feed, None
        self.run, self.status, self.sighting, self.in_view = "", Status("no camera"), None, []
        if feed:
            feed.stop()
        return feed

    def follow_zones(self) -> None:
        """They change with the game's places too, as when a character leaves."""
        if self._feed and not self.hands and self._zones != self.zoning.in_force:
            self.refresh()

    def frame(self) -> Image | None:
        return feed.picture() if (feed := self._feed) else None

    def picture(self) -> bytes | None:
        return None if (frame := self.frame()) is None else as_jpeg(frame, 960)

    def read_again(self) -> None:
        if self._feed:
            self._feed.viewing.watcher.read_again()

    def lay_photo(self, picture: Image, owner: str | None, side: str | None, request: str | None) -> int:
        """Returns the number of cards. `side` may be a place. Without one, the top half is the GM's."""
        reading = self.recogniser.read(picture)
        if not reading.cards:
            raise IllegalError("No card was found in that photo. Take it from above, with the cards' corners showing.")
        with self._changing():
            campaign = self._shelf.campaign
            if side and side not in self.zoning.places:
                raise MalformedError(f"This game has no side or place called {side[:20]!r}.")
            if owner:
                asked = PLAYER if not side or side in campaign.game.sides else side
                side = place_for(campaign.game, campaign.state, asked, owner).id
            whole = self.zoning.default
            zones = [side or zone_at(whole, reading.place(card)) or next(iter(whole)) for card in reading.cards]
            cards = [
                Evidence.of(secrets.token_hex(6), zone, card, picture, reading, owner)
                for zone, card in zip(zones, reading.cards, strict=True)
            ]
            campaign.lay(self._keep(cards), owner, request)
        return len(cards)

    def receive_frame(self, picture: Image, sender: str) -> None:
        if not isinstance(browser := self.back_end, BrowserCamera):
            raise IllegalError("The GM has chosen another camera.")
        if browser.admit(sender, picture.shape):
            with self._changing():
                self.refresh()
        browser.receive(picture)

    def close_up(self, card_id: str) -> bytes | None:
        if evidence := self.evidence.get(card_id):
            return as_jpeg(evidence.close_up)
        return stored_close_ups(self._shelf.campaign.journal).get(card_id)

    def _keep(self, cards: list[Evidence]) -> list[Spot]:
        for card in cards:
            self.evidence[card.spot.id] = card
            self.evidence.move_to_end(card.spot.id)
        while len(self.evidence) > _KEPT_CARDS:
            self.evidence.popitem(last=False)
        return [card.spot for card in cards]

    def _warn(self, notice: str) -> None:
        with self._changing():
            self._folder.notify(notice)

    def _lose_sight(self) -> None:
        self._shelf.campaign.spread.go_blind()

    @contextmanager
    def _storing_what_is_seen(self) -> Iterator[None]:
        with self._changing():
            try:
                yield
            except StorageError as error:
                self.trouble = str(error)
                self.read_again()

    def _on_sighting(self, sighting: Sighting, run: str) -> None:
        with self._storing_what_is_seen():
            if run != self.run:
                return
            seen = evidence_in(sighting, run, self.zoning.facing if not self.hands else lambda _: 0)
            self.sighting, self.in_view = sighting, [card.called(self.taught_as.get(card.spot.id)) for card in seen]
            spots = self._keep(self.in_view)
            if self.practice or not self.hands:
                self._shelf.campaign.see(spots, run, practice=bool(self.practice), live=self.source.is_live)
            elif self.hands.see(spots):
                self._steady.cancel()
                self._steady = threading.Timer(STEADY_SECONDS, self._on_steady_hand, [run])
                self._steady.start()
            store_close_ups(self._shelf.campaign.journal, self.evidence)
            if (demo := self._shelf.demo) and (result := demo.state.latest) and result.repeats and not result.answer:
                # The demo plays the same cards round after round.
                demo.command({"type": "answer_repeat", "result": result.id, "answer": "reshuffled"})
            self.trouble = ""

    def _on_steady_hand(self, run: str) -> None:
        with self._storing_what_is_seen():
            if self.hands and run == self.run and threading.current_thread() is self._steady:
                self.hands.keep()

    def _on_status(self, status: Status, run: str) -> None:
        with self._changing():
            if run == self.run:
                self.status = status
                if status.is_blind:
                    self._lose_sight()
