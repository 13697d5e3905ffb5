"""The real cards on the table, and which of them still count. Pure, and it knows no game.

A card that was spent stays spent for as long as it lies there. `seeing.py` has what the camera does to these records,
and `rewinding.py` what undo does.
"""

import copy
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest

import msgspec

from rules.cards import BLACK_JOKER, RED_JOKER
from rules.errors import IllegalError
from rules.table import MAX_CARDS_A_SIDE, Table, TableCard
from server.play.matching import BACK, NO_CARD, Evidence, PhysicalCard, Spot, match

_REMEMBERED = 80
"""Spent cards that are out of view. Some may only be covered, or may have been typed while the camera was out."""


def face_of(card: PhysicalCard) -> TableCard:
    guesses = () if card.sure else tuple(dict.fromkeys(filter(None, (card.card, *card.guesses))))
    return TableCard(
        card.id,
        card.side,
        card.card if card.sure else None,
        card.owner,
        card.seen is not None,
        guesses,
        card.state == "counted",
        card.place,
    )


def table_of(
    cards: Sequence[PhysicalCard],
    laid: Mapping[str, int],
    swept: Sequence[PhysicalCard] = (),
    lying: Sequence[PhysicalCard] = (),
) -> Table:
    faces, backs = (card for card in cards if card.is_face), Counter(card.side for card in cards if card.card == BACK)
    kept = tuple(face_of(card) for card in lying if card.is_face)
    return Table(tuple(map(face_of, faces)), backs, dict(laid), tuple(map(face_of, swept)), kept)


class Spread(msgspec.Struct, omit_defaults=True):
    cards: list[PhysicalCard] = []
    """Oldest first."""
    result: str | None = None
    """The id of the open result."""
    laid: dict[str, int] = {}
    """How many lay face down on each side before the first was turned."""
    most_laid: dict[str, int] = {}
    run: str = ""
    """Ids are comparable only within one run of the camera."""
    blind: bool = True
    """The camera is out, and the table is taken to be as it was last seen."""
    lifted: bool = False
    """The GM's backs have gone from beside typed cards. What comes next shows if they were turned or swept away."""
    serial: int = 0
    lying: list[PhysicalCard] = []
    """The faces in the places that keep cards. They are apart from the others, since no task's sweep concerns them."""

    def copy(self) -> "Spread":
        cards, lying = list(map(copy.copy, self.cards)), list(map(copy.copy, self.lying))
        laid, most_laid = dict(self.laid), dict(self.most_laid)
        return msgspec.structs.replace(self, cards=cards, lying=lying, laid=laid, most_laid=most_laid)

    def go_blind(self) -> None:
        self.blind = True

    @property
    def fresh(self) -> list[PhysicalCard]:
        return [card for card in self.cards if card.state == "in play" and not card.gone]

    @property
    def typed(self) -> list[PhysicalCard]:
        return [card for card in self.fresh if not card.seen]

    @property
    def taken(self) -> list[PhysicalCard]:
        """Faces that have left the table, although no result has used them."""
        return [card for card in self.cards if card.state == "in play" and card.gone]

    @property
    def counted(self) -> list[PhysicalCard]:
        return [card for card in self.cards if card.state == "counted"]

    @property
    def in_play(self) -> list[PhysicalCard]:
        return self.counted + self.fresh

    @property
    def present(self) -> list[PhysicalCard]:
        """What the GM can tap: the cards in play, and the others that the camera sees."""
        in_play = {card.key for card in self.in_play}
        return [card for card in self.cards if card.key in in_play or (card.in_view and not self.blind)] + self.lying

    @property
    def fixes(self) -> dict[str, str]:
        """What the recogniser can learn from corrections. It knows no joker's colour."""
        told = {card.id: card.card for card in self.cards + self.lying if card.card and "corrected" in card.evidence}
        return {key: name for key, name in told.items() if name not in (RED_JOKER, BLACK_JOKER)}

    @property
    def lost_a_card(self) -> bool:
        return any(card.anchor and card.gone for card in self.counted)

    def table(self) -> Table:
        return table_of(self.in_play, self.laid, lying=self.lying)

    def find(self, card_id: str | None) -> PhysicalCard | None:
        return next((card for card in (*self.lying, *self.cards) if card.id == card_id), None)

    def new_record(self, spot: Spot) -> PhysicalCard:
        self.serial += 1
        return PhysicalCard(spot.id, spot.side, spot.card, key=self.serial)

    def add(self, spot: Spot) -> PhysicalCard:
        self.cards.append(card := self.new_record(spot))
        return card

    def forget(self, cards: Iterable[PhysicalCard]) -> None:
        if not (ids := {card.id for card in cards}):
            return
        self.cards = [card for card in self.cards if card.id not in ids]
        for card in self.cards:
            card.twin = None if card.twin in ids else card.twin

    def settle_twins(self) -> None:
        """Two cards that are both in view are not one."""
        for card in self.cards:
            if card.twin and (not (twin := self.find(card.twin)) or twin.in_view):
                card.twin = None

    def companions(self, card: PhysicalCard) -> list[PhysicalCard]:
        """The cards that would still lie there too if this one had not been swept: its result's, and later ones."""
        if card.state not in ("counted", "spent") or not card.entry:
            return []
        first = next(number for number, each in enumerate(self.cards) if each.entry == card.entry)
        # A joker that was put away before its second card came says nothing about that card.
        used = [each for each in self.cards[first:] if each.anchor or not (each.seen and each.gone)]
        used = [each for each in used if each.is_face and each.entry]
        return [each for each in used if each.state == "spent" or (each.state == "counted" and each.seen)]

    def forget_swept(self, cards: Sequence[PhysicalCard]) -> None:
        self.forget(cards)
        for side in {card.side for card in cards}:
            self.recount(side)

    # People's evidence

    def tell(
        self,
        spots: Sequence[Spot],
        evidence: Evidence,
        among: Sequence[PhysicalCard],
        *,
        whole: bool,
        over_backs: bool = False,
    ) -> list[PhysicalCard]:
        """Typed or photographed cards, which may be some of `among`. If they are the `whole` of those, the others were
        misread or are no cards. Returns each spot's record."""
        same = match(among, spots, placed=False)
        # One that is typed in the dark beside backs is one of them.
        for spot in spots if over_backs and self.blind else ():
            backs = (c for c in self.fresh if c.card == BACK and c.side == spot.side and c not in same.values())
            if spot.id not in same and (back := next(backs, None)):
                same[spot.id] = back
        others = [card for card in among if card not in same.values()] if whole else []
        for side in dict.fromkeys(card.side for card in others):
            cards = sorted((card for card in others if card.side == side and card.is_face), key=lambda card: card.sure)
            unmatched = [spot for spot in spots if spot.side == side and spot.id not in same and spot.card != BACK]
            for card, spot in zip_longest(cards, unmatched):
                if card and spot and spot.sure:
                    same[spot.id] = card
        self.strike([card for card in others if card not in same.values()])
        for spot in spots:
            if spot.id not in same:
                same[spot.id] = self.add(spot)
            same[spot.id].tell(spot, evidence)
        if max(Counter(card.side for card in self.in_play if card.told).values(), default=0) > MAX_CARDS_A_SIDE:
            raise IllegalError(f"A side is limited to {MAX_CARDS_A_SIDE} cards.")
        return [same[spot.id] for spot in spots]

    def strike(self, cards: Sequence[PhysicalCard]) -> None:
        """What the camera sees of them is no card. A back that it cannot see now is taken to have been turned."""
        for card in cards:
            card.card, card.read, card.twin, card.state, card.anchor = NO_CARD, True, None, "aside", False
        self.forget(card for card in cards if not card.seen or (self.blind and card.seen.card == BACK))

    def rename(self, card: PhysicalCard, name: str) -> None:
        """A person says what a card is. That may show it to be one that they had typed."""
        twin, reading = self.find(card.twin), card.card if card.read else None
        card.tell(Spot(card.id, card.side, name), "corrected")
        if name == NO_CARD:
            self.strike([card])
        elif name == BACK and card.state == "counted":
            card.state, card.entry = "in play", None
        elif name != BACK and card.state == "in play":
            card.entry = None  # It may have passed for one of the result's draw piles.
        earlier = [twin] if twin and self.is_same_if_named(twin, name, reading) else []
        typed = [each for each in self.in_play if not each.seen and each is not card] if name != reading else []
        if card.seen and (same := match(earlier + typed, [Spot(card.id, card.side, name)], placed=False)):
            self.merge(card, same[card.id])

    def is_same_if_named(self, twin: PhysicalCard, name: str | None, reading: str | None) -> bool:
        """Whether giving a card its twin's name makes them one. Where it may be a new card of that name, it is new."""
        rest = (each for each in self.companions(twin) if each is not twin)
        return twin.state != "spent" or (name != reading and all(each.in_view for each in rest))

    def merge(self, card: PhysicalCard, earlier: PhysicalCard) -> None:
        assert card.seen
        self.forget([card])
        earlier.sight(card.seen)
        earlier.evidence = tuple(dict.fromkeys(earlier.evidence + card.evidence))

    def set_aside(self, cards: Sequence[PhysicalCard]) -> None:
        """Stop counting cards, without that being taken for a withdrawal."""
        for card in cards:
            card.state, card.twin = "aside", None
        self.forget(card for card in cards if not card.seen)
        self.accept_count()

    def revive(self) -> None:
        """The cards of a task whose result was undone are played after all."""
        for card in self.cards:
            if card.state == "taken back" and card.in_view:
                card.state = "in play"

    def accept_count(self) -> None:
        """What lies there now is all that was laid."""
        counts = Counter(card.side for card in self.in_play)
        self.laid = {side: counts[side] for side in self.laid if counts[side]}
        self.most_laid = dict(self.laid)

    def recount(self, side: str) -> None:
        """Nothing on this side has been turned yet."""
        self.laid[side] = self.most_laid[side] = sum(card.card == BACK and card.side == side for card in self.fresh)

    # Results

    def count(self, result_id: str, used: Collection[str], *, backs_are_piles: bool = True) -> None:
        """Backs that lie there when a result first shows are draw piles, if they are still there when it closes."""
        first = self.result != result_id
        for card in self.cards:
            if card.id in used:
                card.anchor = card.in_view and (card.anchor or not self.blind)
                card.state, card.entry = "counted", result_id
            elif card.state == "counted":
                card.state, card.entry, card.anchor = "in play", None, False
            elif first and backs_are_piles and card.card == BACK and card.state == "in play":
                card.entry = result_id
        self.forget(self.taken if first else ())  # They were taken back before the verdict.
        self.result = result_id

    def release(self) -> None:
        """The open result was taken back, so its cards are in play again."""
        for card in self.in_play:
            card.state, card.entry, card.anchor = "in play", None, False
        self.result = None

    def spend(self, cards: Sequence[PhysicalCard], entry: str | None) -> None:
        if any(card.anchor for card in cards) and not self.blind:
            # The camera has followed a whole task since those were typed, and never saw them.
            for card in self.cards:
                card.gone |= card.may_lie_unseen
        for card in cards:
            card.state, card.entry, card.twin = "spent", entry, None
        out_of_view = [card for card in self.cards if not card.in_view and card.state not in ("in play", "counted")]
        self.forget(out_of_view[:-_REMEMBERED])

    def end_task(self, cards: Sequence[PhysicalCard], entry: str | None) -> None:
        """These cards are spent, and what else lies there belongs to the next task."""
        for card in self.fresh:
            if card.card == BACK and self.result and card.entry == self.result:
                card.state = "aside"
        self.spend(cards, entry)
        self.result, self.laid = None, dict(self.table().backs)
        self.most_laid = dict(self.laid)

    def retell(self, result_id: str, sides: Mapping[str, Sequence[str]]) -> list[PhysicalCard]:
        """The records of a result's cards, brought into line with the cards that it has in the journal."""
        among = [card for card in self.cards if card.entry == result_id and card.side in sides and card.card != BACK]
        for card in (card for card in among if card.card == NO_CARD and card.seen):
            card.card = card.seen.card if card.seen else None
        named = [(side, name) for side, names in sides.items() for name in names]
        spots = [Spot(f"{result_id}-{self.serial + n}", side, name) for n, (side, name) in enumerate(named)]
        cards = self.tell(spots, "typed", among, whole=True)
        for card in cards:
            card.state, card.entry = "spent", result_id
        return cards
