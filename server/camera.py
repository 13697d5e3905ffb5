"""The camera in use: starts and stops its feed, and turns what it sees into cards on the table."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from server.spread import BACK, NO_CARD, Spot
from server.storage.folder import Preferences, write_whole
from vision.annotate import close_up
from vision.feed import Feed, Status, Viewing
from vision.geometry import Image
from vision.photos import as_jpeg
from vision.reading import Reading, SeenCard
from vision.recogniser import Recogniser
from vision.sources import Source
from vision.teaching import Example, TaughtDeck
from vision.watcher import Sighting, Watcher
from vision.zones import Zones

NO_CAMERA = "none"
_KEPT_CARDS = 160


@dataclass(frozen=True)
class Evidence:
    """What is kept of a card for the GM to look at, and to learn from."""

    seen: SeenCard
    close_up: Image
    outline: list[list[float]]


class Camera:
    """The callbacks come from the feed's thread, with the run that they belong to."""

    def __init__(
        self, taught: Path, on_sighting: Callable[[Sighting, str], None], on_status: Callable[[Status, str], None]
    ) -> None:
        self.name, self.run = NO_CAMERA, ""
        self.status = Status("no camera")
        self.sighting: Sighting | None = None
        self.evidence: OrderedDict[str, Evidence] = OrderedDict()
        self._taught, self._on_sighting, self._on_status = taught, on_sighting, on_status
        self.recogniser = Recogniser(taught=taught)
        self._feed: Feed | None = None
        self._watcher: Watcher | None = None

    def use(self, name: str, game: str, zones: Zones, preferences: Preferences) -> None:
        """Begin a new run, in which cards get new ids. A camera that stays the same is not let go of."""
        source = Source(name, game if name == "demo" else "")
        if self._feed and self._feed.source != source:
            self.stop()
        self.name, self.sighting = name, None
        self.run = run = secrets.token_hex(4)
        self.recogniser.dutch = preferences.dutch
        if name == NO_CAMERA:
            return
        drawn = name == "demo"
        self._watcher = Watcher(self.recogniser, zones)
        viewing = Viewing(
            self._watcher,
            lambda sighting: self._on_sighting(sighting, run),
            lambda status: self._on_status(status, run),
            0 if drawn else preferences.rotate,
            preferences.mirror and not drawn,
        )
        if self._feed:
            self._feed.viewing = viewing
        else:
            self.status, self._feed = Status("starting"), Feed(source, viewing)
            self._feed.start()

    def stop(self) -> Feed | None:
        feed, self._feed, self._watcher = self._feed, None, None
        self.run, self.status, self.sighting = "", Status("no camera"), None
        if feed:
            feed.stop()
        return feed

    def picture(self) -> bytes | None:
        picture = self._feed.picture() if self._feed else None
        return None if picture is None else as_jpeg(picture, 960)

    def spot(self, spot_id: str, zone: str, seen: SeenCard, picture: Image, reading: Reading) -> Spot:
        """A zone is named after its side, and after its owner too, as in "player:<character's id>"."""
        side, _, owner = zone.partition(":")
        outline = (seen.patch.corners() / (reading.width, reading.height)).round(3).tolist()
        self.evidence[spot_id] = Evidence(seen, close_up(picture, seen), outline)
        self.evidence.move_to_end(spot_id)
        while len(self.evidence) > _KEPT_CARDS:
            self.evidence.popitem(last=False)
        card = BACK if seen.face_down else str(seen.card) if seen.card else None
        x, y = reading.place(seen)
        return Spot(
            spot_id, side, card, owner or None, seen.sure, tuple(map(str, seen.guesses)), (round(x, 2), round(y, 2))
        )

    def spots(self, sighting: Sighting) -> list[Spot]:
        self.sighting = sighting
        return [
            self.spot(f"{self.run}-{card.id}", card.zone, card.seen, sighting.picture, sighting.reading)
            for card in sighting.cards
        ]

    def teach(self, lessons: dict[str, str], in_play: bool = False) -> None:
        """Learn what the cards with these ids are.

        In play, a GM also changes and removes cards that were read rightly. So a correction that goes against a sure
        reading only raises a doubt, until it is made again.
        """
        seen = {key: self.evidence[key].seen for key in lessons if key in self.evidence}
        examples = [
            Example(crop, lessons[key], firm=not (in_play and card.sure))
            for key, card in seen.items()
            for crop in card.crops
            if not (card.sure and lessons[key] == NO_CARD)
        ]
        if examples:
            self._keep(self.recogniser.taught.with_examples(examples))

    def forget(self) -> None:
        self._keep(self.recogniser.taught.emptied())

    def _keep(self, taught: TaughtDeck) -> None:
        write_whole(self._taught, taught.to_bytes())
        self.recogniser.taught = taught
        self.read_again()

    def read_again(self) -> None:
        if self._watcher:
            self._watcher.read_again()
