"""One record for each physical card, and the one step that says which record a piece of evidence is about."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

import msgspec

from rules.cards import BLACK_JOKER, JOKER_CODE, RED_JOKER
from rules.game import Game
from rules.packs import FRENCH, upright
from rules.places import Place

BACK, NO_CARD = "back", "none"
SAME_PLACE = 0.03
"""As a share of the picture. Raising it lets a card be nudged further while the camera is out, unquestioned."""
_SAME_BACK = 0.08

Evidence = Literal["seen", "typed", "photographed", "corrected"]


class Spot(msgspec.Struct, frozen=True, omit_defaults=True):
    """Evidence of one card. `card` is its code, "back", or None when there is no guess."""

    id: str
    side: str
    card: str | None
    owner: str | None = None
    sure: bool = True
    guesses: tuple[str, ...] = ()
    at: tuple[float, float] = (0, 0)
    place: str = ""


def as_played(game: Game, spots: Sequence[Spot]) -> list[Spot]:
    """Readings as the game takes them. A card of a pack that it is not played with is a question."""
    played = []
    for spot in spots:
        card = spot.card if spot.card in (None, BACK, NO_CARD) else game.as_played(spot.card or "")
        guesses = (guess if guess == BACK else game.as_played(guess) for guess in spot.guesses)
        sure, kept = spot.sure and bool(card) == bool(spot.card), tuple(dict.fromkeys(filter(None, guesses)))
        played.append(msgspec.structs.replace(spot, card=card, sure=sure, guesses=kept))
    return played


class PhysicalCard(msgspec.Struct, omit_defaults=True):
    """All that is known of one card. Once the camera has seen it, it has the camera's id."""

    id: str
    side: str
    card: str | None
    owner: str | None = None
    read: bool = True
    """Its name was surely read, or a person gave it."""
    guesses: tuple[str, ...] = ()
    state: Literal["in play", "counted", "spent", "aside", "taken back", "found", "lying"] = "in play"
    """A counted card is part of the open result, and a spent one was part of something that is over.

    One is taken back when its result is undone. One that was found lay there when the camera started. One that
    is lying is in a place that keeps cards.
    """
    evidence: tuple[Evidence, ...] = ()
    seen: Spot | None = None
    """The camera's last reading of it."""
    gone: bool = False
    """It is known to have left the table."""
    entry: str | None = None
    """The id of the result or the withdrawal that it belongs to."""
    anchor: bool = False
    """It was in view when its result was shown, so taking it away closes that."""
    twin: str | None = None
    """The id of an earlier record that may be this same card. The GM is asked."""
    key: int = 0
    """Counts the records as they are made, and never changes."""
    place: str = ""

    @property
    def sure(self) -> bool:
        return self.read and not self.twin

    @property
    def is_face(self) -> bool:
        return self.card not in (BACK, NO_CARD)

    @property
    def told(self) -> bool:
        """A person's word stands behind its name, and outranks the camera's."""
        return self.read and any(each != "seen" for each in self.evidence)

    @property
    def in_view(self) -> bool:
        return self.seen is not None and not self.gone

    @property
    def may_lie_unseen(self) -> bool:
        """It was typed and spent, and nothing shows that it has left the table."""
        return self.state == "spent" and not self.seen and not self.gone

    @property
    def at(self) -> tuple[float, float]:
        return self.seen.at if self.seen else (0, 0)

    def distance(self, spot: Spot) -> float | None:
        return math.dist(self.seen.at, spot.at) if self.seen else None

    def sight(self, spot: Spot) -> None:
        """A card that a result has used keeps its name and side. While that result is open, it still follows a push
        into another place, though not one that only moves it out of the way."""
        earlier, self.id, self.seen, self.gone = self.seen, spot.id, spot, False
        is_pushed = earlier is not None and earlier.place != spot.place
        self._note("seen")
        # In a new run of the camera, it may be the zones that have moved.
        follows = (is_pushed and earlier.id == spot.id) if earlier else not self.place
        if self.state == "counted" and spot.place and spot.side == self.side and follows:
            self.place, self.owner = spot.place, self._owner_in(spot, earlier)
        elif self.state not in ("counted", "spent"):
            if is_pushed or not self.place or spot.side != self.side:
                self.place = spot.place
            self.side, self.owner = spot.side, self._owner_in(spot, earlier)
            if not self.told:
                self.card, self.read, self.guesses = spot.card, spot.sure, spot.guesses

    def _owner_in(self, spot: Spot, earlier: Spot | None) -> str | None:
        """A player's own claim to it stands where the place has no owner."""
        return spot.owner or (self.owner if self.told and not (earlier and earlier.owner) else None)

    def tell(self, spot: Spot, evidence: Evidence) -> None:
        """An unsure photo does not overrule what is known."""
        self.owner, self.place, self.twin = self.owner or spot.owner, spot.place or self.place, None
        if spot.sure or not self.evidence:
            self.card, self.read, self.guesses = spot.card, spot.sure, spot.guesses or self.guesses
            self._note(evidence)

    def _note(self, evidence: Evidence) -> None:
        self.evidence = tuple(dict.fromkeys((*self.evidence, evidence)))


def in_places(spots: Iterable[Spot], places: Iterable[Place], sides: Collection[str]) -> list[Spot]:
    """Each with the side and the owner of its place. Where that is no longer one, only its side may still count."""
    by_id, found = {place.id: place for place in places}, []
    for spot in spots:
        if place := by_id.get(spot.place):
            name = "" if place.id == place.side else place.id
            found.append(msgspec.structs.replace(spot, side=place.side, owner=place.owner or spot.owner, place=name))
        elif spot.side in sides:
            found.append(msgspec.structs.replace(spot, place=""))
    return found


def _misfit(card: PhysicalCard, spot: Spot, placed: bool) -> tuple[bool, float] | None:
    """How poorly the evidence fits the card, by name and then by place. None if it cannot be that card."""
    reading, distance = card.seen, card.distance(spot) if placed else None
    names = {card.card, reading.card if reading and placed else None} - {None}
    names |= {JOKER_CODE} if card.card in (RED_JOKER, BLACK_JOKER) else set()
    apart = SAME_PLACE if distance is None else distance
    if spot.card == BACK:
        return (False, apart) if BACK in names and apart < _SAME_BACK else None
    if spot.card in names:
        return False, apart
    guessed = (not spot.sure and card.card in spot.guesses) or (not card.read and spot.card in card.guesses)
    both_unread = reading and not reading.sure and (not spot.sure or not card.told) and apart < SAME_PLACE
    return (True, apart) if guessed or both_unread else None


def match(
    cards: Sequence[PhysicalCard], spots: Sequence[Spot], *, placed: bool, any_side: bool = False
) -> dict[str, PhysicalCard]:
    """For each spot's id, the card that it is evidence of. Only the camera's spots are `placed`."""
    fits = [
        (misfit, -number, spot.id)
        for number, card in enumerate(cards)
        for spot in spots
        if (any_side or spot.side == (card.seen.side if card.seen and placed else card.side))
        and (misfit := _misfit(card, spot, placed))
    ]
    found: dict[str, int] = {}
    for _, number, spot_id in sorted(fits):
        if spot_id not in found and -number not in found.values():
            found[spot_id] = -number
    return {spot_id: cards[number] for spot_id, number in found.items()}


def joined(hand: Sequence[Spot], seen: Sequence[Spot]) -> list[Spot]:
    """A held hand with what is seen of it now. A card keeps its first id, and stays when fingers or motion hide it."""
    held, ids = {spot.id: spot for spot in hand}, {spot.id for spot in seen}
    hidden = [PhysicalCard(s.id, s.side, s.card, read=s.sure, guesses=s.guesses) for s in hand if s.id not in ids]
    same = match(hidden, [spot for spot in seen if spot.id not in held], placed=False, any_side=True)
    hidden = [card for card in hidden if card not in same.values()]
    for spot in sorted(seen, key=lambda spot: not spot.sure):
        if known := held.get(same[spot.id].id if spot.id in same else spot.id):
            held[known.id] = msgspec.structs.replace(spot, id=known.id) if spot.sure or not known.sure else known
        elif doubt := next((card for card in hidden if not card.read), None):
            hidden.remove(doubt)
            held[doubt.id] = msgspec.structs.replace(spot, id=doubt.id)
        elif spot.sure or not hidden:  # Beside a missing card, an unread one is just that card, blurred.
            held[spot.id] = spot
    return list(held.values())


def could_be_misread(card: PhysicalCard, spot: Spot) -> bool:
    """A sure reading that is wrong nearly always has the rank or the suit right, or else is the other way up."""
    if card.card and spot.card and card.card != spot.card and upright(card.card) == upright(spot.card):
        return True
    told, read = (FRENCH.face(name).traits if name and name in FRENCH else {} for name in (card.card, spot.card))
    return not spot.sure or any(trait in told and told[trait] == read.get(trait) for trait in ("rank", "suit", "kind"))
