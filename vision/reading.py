"""What was seen in one picture. Everything after the models works on these types alone."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from rules.packs import reverse, upright
from vision.geometry import Floats, Image, RotatedRect

_PAST_SIDEWAYS = 0.05
"""In radians. A card that lies right across is taken as upright."""


def points_away(down: float, facing: int = 0) -> bool:
    """Whether a face whose foot points at this angle is upside down for someone who sits at the picture's foot.

    With a `facing`, they sit so many degrees further round, clockwise.
    """
    return math.sin(down - math.radians(facing)) < -_PAST_SIDEWAYS


@dataclass(frozen=True)
class Crop:
    """What the reader was shown, kept so that a correction can teach it."""

    whole_card: bool
    pixels: Image


@dataclass(frozen=True)
class Outline:
    """A whole card of any pack, face up or down."""

    patch: RotatedRect
    corners: Floats
    """Clockwise, in perspective. The first two end a short side, so the card is either upright or upside down."""
    score: float
    back_share: float
    """From 0 for surely a face to 1 for surely a back. Between two pictures, it is a weak sign."""


@dataclass(frozen=True)
class Odds:
    """Calibrated probabilities of what lies at a place. What they lack of 1 is a face that cannot be named."""

    names: Mapping[str, float] = field(default_factory=dict)
    """The likeliest first. Those under one in ten thousand are left out."""
    back: float = 0.0
    nothing: float = 0.0


@dataclass(frozen=True)
class SeenCard:
    """One physical card. `card` is its code, or None for a back and for a face with no guess worth making."""

    patch: RotatedRect
    card: str | None = None
    confidence: float = 1.0
    sure: bool = True
    face_down: bool = False
    guesses: tuple[str, ...] = ()
    indices: tuple[RotatedRect, ...] = ()
    crops: tuple[Crop, ...] = field(default=(), compare=False, repr=False)
    odds: Odds = field(default=Odds(), compare=False, repr=False)
    pictured: bool = False
    """Its pips or its picture give it that name too, so the name is not owed to another card's corner."""
    hidden: bool = False
    """Nothing was seen here, but glare could hide a card."""
    downs: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    """For each upright code that it may have: the angle at which its foot points, if it can be reversed."""
    cut_out: Image | None = field(default=None, compare=False, repr=False)
    """A picture card that shows whole, standing as its patch does. It is kept so that a correction can teach it."""

    @property
    def outlined(self) -> bool:
        """Otherwise its patch is only guessed from its indices."""
        return any(crop.whole_card for crop in self.crops) or bool(self.card and not self.indices)

    def facing(self, degrees: int) -> "SeenCard":
        """Reversed as `points_away` judges it from that side."""

        def turned(code: str) -> str:
            if (down := self.downs.get(upright(code))) is None:
                return code
            return reverse(code) if points_away(down, degrees) else upright(code)

        return replace(self, card=self.card and turned(self.card), guesses=tuple(map(turned, self.guesses)))

    def moved(self, move: Callable[[RotatedRect], RotatedRect]) -> "SeenCard":
        return replace(self, patch=move(self.patch), indices=tuple(map(move, self.indices)))


@dataclass(frozen=True)
class Reading:
    width: int
    height: int
    cards: tuple[SeenCard, ...] = ()
    mirrored: bool = False

    @property
    def faces(self) -> list[SeenCard]:
        return [card for card in self.cards if not card.face_down]

    @property
    def face_down(self) -> int:
        return len(self.cards) - len(self.faces)

    def moved(self, move: Callable[[RotatedRect], RotatedRect]) -> "Reading":
        return replace(self, cards=tuple(card.moved(move) for card in self.cards))

    def place(self, card: SeenCard) -> tuple[float, float]:
        """A card's centre, as fractions of the picture's width and height."""
        x, y = card.patch.x / self.width, card.patch.y / self.height
        return round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)
