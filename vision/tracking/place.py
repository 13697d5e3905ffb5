"""One place on the table at which a card may lie, and the evidence that has gathered there."""

import math
from dataclasses import dataclass, field, replace

from rules.cards import JOKER
from rules.packs import upright
from vision.geometry import RotatedRect
from vision.reading import SeenCard
from vision.tracking.observation import Glance, View

_BACK = ""
"""Stands for a back among the names."""
_RULED_OUT = 1e-3
"""No one reading makes a name less likely than this."""
_FADING, _TEMPERING = 0.8, 0.85
"""Each reading fades the earlier ones. They share one card and one light, so n of them count as n / n ** 0.85."""


def gap(first: RotatedRect, second: RotatedRect) -> float:
    """About how far the corners of two cards lie apart, in card widths."""
    return first.distance(second) / first.width + 0.6 * abs(math.sin(first.angle - second.angle))


def name_of(card: SeenCard) -> str | None:
    """A card that is turned round is the same card."""
    return _BACK if card.face_down else card.card and upright(card.card)


def odds_of(card: SeenCard) -> dict[str, float]:
    if card.face_down:
        return {_BACK: 1.0}
    odds: dict[str, float] = {}
    for name, chance in (card.odds.names or ({card.card: card.confidence} if card.card else {})).items():
        odds[upright(name)] = odds.get(upright(name), 0) + chance
    return odds


def is_partial(card: SeenCard) -> bool:
    """It rests on one corner, or on corners with no outline, as when the rest of the card is covered."""
    return len(card.indices) == 1 or bool(card.indices and not card.outlined)


@dataclass
class Names:
    """Pools the odds of many readings, so that one lucky frame does not outweigh the others."""

    scores: dict[str, float] = field(default_factory=dict)
    """Weighted sums of log-odds, counted up from `_RULED_OUT`."""
    doubt: float = 0.0
    """The same for the chance that none of the names is right."""
    weight: float = 0.0

    def add(self, card: SeenCard, weight: float) -> None:
        def score(chance: float) -> float:
            return weight * math.log(max(chance / _RULED_OUT, 1))

        odds = odds_of(card)
        names = self.scores.keys() | {name for name, chance in odds.items() if chance > _RULED_OUT}
        self.scores = {name: _FADING * self.scores.get(name, 0) + score(odds.get(name, 0)) for name in sorted(names)}
        self.doubt = _FADING * self.doubt + score(1 - sum(odds.values()))
        self.weight = _FADING * self.weight + weight

    def chance(self, name: str | None) -> float:
        if name not in self.scores:
            return 0
        share = 1 / min(self.weight, self.weight**_TEMPERING)
        total = sum(math.exp(share * score) for score in (self.doubt, *self.scores.values()))
        return math.exp(share * self.scores[name]) / total


@dataclass(eq=False)
class Place:
    key: int
    """A higher one lies on top."""
    best: SeenCard
    """The reading that stands for it."""
    first_seen_at: float
    seen_at: float
    """When it was last read, or looked as it had."""
    read_at: float
    id: int | None = None
    """Its card's, once the evidence has been enough."""
    presence: float = 0.0
    """The evidence that a card lies there."""
    names: Names = field(default_factory=Names)
    sure: bool = False
    read_as: set[str | None] = field(default_factory=set)
    """Every name that it has been given with no hand on it."""
    was_clear: bool = False
    """At its last reading it lay still, with no hand on it."""
    glance: Glance = Glance(View.SAME)
    missed: int = 0
    """How many readings of the place in a row have not shown it."""
    vacated: bool = False
    """The bare table has shown there since it was last seen."""
    gone_at: float = -math.inf
    unreported: bool = False
    """It is left out of reports, and keeps its id: it is buried, or may have gone unseen."""

    @property
    def patch(self) -> RotatedRect:
        return self.best.patch

    @property
    def name(self) -> str | None:
        return name_of(self.best)

    @property
    def card(self) -> SeenCard:
        sure = self.sure or self.best.face_down
        return self.best if sure == self.best.sure else replace(self.best, sure=sure)

    @property
    def may_have_a_namesake(self) -> bool:
        """A deck has two jokers, and a guess may be wrong. Any other card of its name is this very card."""
        return self.name == JOKER or not self.sure

    @property
    def is_in_doubt(self) -> bool:
        return self.vacated or self.glance.view is View.CHANGED

    def likeness(self, card: SeenCard) -> float:
        """From 0 for a reading that surely names another card, to 1 for one that says the same."""
        if name_of(card) == self.name:
            return 1
        return sum(math.sqrt(chance * self.names.chance(name)) for name, chance in odds_of(card).items())

    def offset(self, card: SeenCard) -> float:
        """How far a reading is from it. Indices are placed more exactly than the outline of a half-hidden card."""
        corners = [
            own.distance(index) / self.patch.width
            for own in self.best.indices
            for index in card.indices
            if math.cos(own.angle - index.angle) > 0.9
        ]
        return min([gap(self.patch, card.patch), *corners])

    def has_corner_at(self, index: RotatedRect) -> bool:
        """Whether one of its own indices lies there, in any of its four corners."""
        x, y = map(abs, self.patch.local(index.centre))
        corners = (self.patch.local(own.centre) for own in self.best.indices)
        return any(math.hypot(abs(across) - x, abs(down) - y) < 0.18 for across, down in corners)

    def succeed(self, old: "Place") -> None:
        """It is that card again. If only a corner shows where it lay, it is still under the cards that came later."""
        self.id, self.sure = old.id, self.sure or old.sure
        if is_partial(self.best) and self.patch.overlaps(old.patch):
            self.key = old.key

    def confirm(self, time: float) -> None:
        self.seen_at, self.missed, self.vacated, self.unreported = time, 0, False, False

    def read(self, card: SeenCard, weight: float, *, reshape: bool) -> None:
        """Take in a reading. Without `reshape`, it says too little of where the card lies."""
        self.names.add(card, weight)
        if name_of(card) == self.name:
            if reshape and self.best.sure and not card.sure:
                self.best = replace(self.best, patch=card.patch, indices=card.indices)
            elif reshape or (card.sure and not self.best.sure):
                self.best = card
        elif not (self.id and self.sure) and self.names.chance(name_of(card)) > self.names.chance(self.name):
            self.best = card

    def is_agreed(self, least: float) -> bool:
        """The reader has doubts that are not in its odds, so it must also have been sure at least once."""
        return self.best.sure and not self.best.face_down and self.names.chance(self.name) >= least
