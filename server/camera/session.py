"""The camera in use: starts and stops its feed, and turns what it sees into cards on the table."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from server.play.spread import BACK, Spot
from server.storage.folder import Preferences
from vision.annotate import close_up
from vision.feed import Feed, Status, Viewing
from vision.geometry import Image
from vision.held import HeldWatcher
from vision.photos import as_jpeg
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.sources import FrameSource, Source
from vision.watcher import Sighting, Watcher
from vision.zones import Zones

BROWSER, DEMO, NO_CAMERA = "browser", "demo", "none"
USUAL = "usual"
"""Stands for the camera that was last chosen, whose number may since have passed to another."""
_KEPT_CARDS = 160


@dataclass(frozen=True)
class Evidence:
    """One card as it was seen: for the table, for the GM to look at, and to learn from."""

    spot: Spot
    seen: SeenCard
    close_up: Image
    outline: list[list[float]]

    @classmethod
    def of(cls, spot_id: str, zone: str, seen: SeenCard, picture: Image, reading: Reading) -> "Evidence":
        side, _, owner = zone.partition(":")
        card = BACK if seen.face_down else str(seen.card) if seen.card else None
        x, y = reading.place(seen)
        guesses = tuple(map(str, seen.guesses))
        spot = Spot(spot_id, side, card, owner or None, seen.sure, guesses, (round(x, 2), round(y, 2)))
        outline = (seen.patch.corners() / (reading.width, reading.height)).round(3).tolist()
        return cls(spot, seen, close_up(picture, seen), outline)


class Camera:
    """The callbacks come from the feed's thread, with the run that they belong to. The table's lock guards the rest."""

    def __init__(
        self, taught: Path, on_sighting: Callable[[Sighting, str], None], on_status: Callable[[Status, str], None]
    ) -> None:
        self.recogniser = Recogniser(taught=taught)
        self.source, self.run = Source(NO_CAMERA), ""
        self.status = Status("no camera")
        self.sighting: Sighting | None = None
        self.in_view: list[Evidence] = []
        self.evidence: OrderedDict[str, Evidence] = OrderedDict()
        """The latest cards, by id, whether or not they are still in view."""
        self._on_sighting, self._on_status = on_sighting, on_status
        self._feed: Feed | None = None

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def back_end(self) -> FrameSource | None:
        return feed.source if (feed := self._feed) else None

    def use(self, source: Source, zones: Zones, preferences: Preferences, held: bool = False) -> None:
        """Begin a new run, in which cards get new ids. A camera that stays the same is not let go of.

        Cards that are `held` up all belong to the first zone.
        """
        if source != self.source:
            self.stop()
        self.source, self.sighting, self.in_view = source, None, []
        self.run = run = secrets.token_hex(4)
        self.recogniser.dutch = preferences.dutch
        drawn = source.name == DEMO
        if source.name == NO_CAMERA:
            return
        viewing = Viewing(
            HeldWatcher(self.recogniser, next(iter(zones))) if held else Watcher(self.recogniser, zones),
            lambda sighting: self._on_sighting(sighting, run),
            lambda status: self._on_status(status, run),
            0 if drawn else preferences.rotate,
            preferences.mirror and not drawn,
        )
        if self._feed:
            self._feed.view_with(viewing)
        else:
            self.status, self._feed = Status("starting"), Feed(source.back_end(endless_demo=True), viewing)
            self._feed.start()

    def stop(self) -> Feed | None:
        feed, self._feed = self._feed, None
        self.run, self.status, self.sighting, self.in_view = "", Status("no camera"), None, []
        if feed:
            feed.stop()
        return feed

    def picture(self) -> bytes | None:
        picture = feed.picture() if (feed := self._feed) else None
        return None if picture is None else as_jpeg(picture, 960)

    def spots(self, sighting: Sighting) -> list[Spot]:
        self.sighting = sighting
        self.in_view = [
            Evidence.of(f"{self.run}-{card.id}", card.zone, card.seen, sighting.picture, sighting.reading)
            for card in sighting.cards
        ]
        return self.keep(self.in_view)

    def keep(self, cards: list[Evidence]) -> list[Spot]:
        for card in cards:
            self.evidence[card.spot.id] = card
            self.evidence.move_to_end(card.spot.id)
        while len(self.evidence) > _KEPT_CARDS:
            self.evidence.popitem(last=False)
        return [card.spot for card in cards]

    def read_again(self) -> None:
        if self._feed:
            self._feed.viewing.watcher.read_again()
