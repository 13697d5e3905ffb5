"""What was seen of each card."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import structs

from server.play.matching import BACK, Spot
from vision.annotate import close_up
from vision.geometry import Image
from vision.reading import Reading, SeenCard
from vision.watcher import Sighting


@dataclass(frozen=True)
class Evidence:
    """One card as it was seen: for the table, for the GM to look at, and to learn from."""

    spot: Spot
    seen: SeenCard
    close_up: Image
    outline: list[list[float]]
    facing: int = 0
    """In degrees, clockwise: how an upright card of its zone lies in the picture."""

    @classmethod
    def of(
        cls,
        spot_id: str,
        zone: str,
        seen: SeenCard,
        picture: Image,
        reading: Reading,
        owner: str | None = None,
        facing: int = 0,
    ) -> "Evidence":
        """The referee gives it the side and the owner of its place. `owner` is whose phone took the picture."""
        seen = seen.facing(facing) if facing else seen
        card = BACK if seen.face_down else str(seen.card) if seen.card else None
        x, y = reading.place(seen)
        guesses = tuple(map(str, seen.guesses))
        spot = Spot(spot_id, zone.partition(":")[0], card, owner, seen.sure, guesses, (round(x, 2), round(y, 2)), zone)
        outline = (seen.patch.corners() / (reading.width, reading.height)).round(3).tolist()
        return cls(spot, seen, close_up(picture, seen), outline, facing)

    def called(self, card: str | None) -> "Evidence":
        return replace(self, spot=structs.replace(self.spot, card=card, sure=True)) if card else self


def evidence_in(sighting: Sighting, run: str, facing: Callable[[str], int] = lambda _: 0) -> list[Evidence]:
    return [
        Evidence.of(
            f"{run}-{card.id}", card.zone, card.seen, sighting.picture, sighting.reading, facing=facing(card.zone)
        )
        for card in sighting.cards
    ]


def spots_in(sighting: Sighting, run: str) -> list[Spot]:
    return [card.spot for card in evidence_in(sighting, run)]
