"""The real cards on the table, and which of them still count. Pure, and it knows no game.

It lives outside the undo history: a card that was spent stays spent for as long as it lies there.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace

from rules.errors import IllegalError
from rules.game import MAX_CARDS_A_SIDE, Lying, Table

BACK, NO_CARD = "back", "none"
_REMEMBERED = 200


class Spot(msgspec.Struct, frozen=True):
    """One physical card. `card` is its code, "back", or None when there is no guess."""

    id: str
    side: str
    card: str | None
    owner: str | None = None
    sure: bool = True
    guesses: tuple[str, ...] = ()
    at: tuple[float, float] = (0, 0)

    @property
    def is_face(self) -> bool:
        return self.card not in (BACK, NO_CARD)


class Spread(msgspec.Struct):
    seen: list[Spot] = []
    """By the camera."""
    entered: list[Spot] = []
    """Typed or photographed."""
    fixes: dict[str, str] = {}
    spent: list[str] = []
    """Ids of faces that a result has used, and of backs that are piles."""
    laid: dict[str, int] = {}
    result: str | None = None
    """The id of the open result, which the next three belong to."""
    counted: list[Spot] = []
    anchors: list[str] = []
    """Taking one of these from the table closes the result."""
    standing: list[str] = []
    """Backs that lay there at the verdict. They are piles if they outlast it."""
    run: str = ""
    """Ids are comparable only within one run of the camera."""
    blind: bool = True
    played_blind: list[str] = []

    def _fixed(self, spot: Spot) -> Spot:
        return replace(spot, card=self.fixes[spot.id], sure=True) if spot.id in self.fixes else spot

    @property
    def present(self) -> list[Spot]:
        """With corrections applied, spent ones included."""
        return [self._fixed(spot) for spot in ([] if self.blind else self.seen) + self.entered]

    @property
    def fresh(self) -> list[Spot]:
        used = {*self.spent, *(spot.id for spot in self.counted)}
        return [spot for spot in self.present if spot.id not in used and spot.card != NO_CARD]

    @property
    def in_play(self) -> list[Spot]:
        return [self._fixed(spot) for spot in self.counted if self.fixes.get(spot.id) != NO_CARD] + self.fresh

    def table(self) -> Table:
        spots = self.in_play
        faces = tuple(
            Lying(spot.id, spot.side, spot.card if spot.sure else None, spot.owner) for spot in spots if spot.is_face
        )
        return Table(faces, Counter(spot.side for spot in spots if spot.card == BACK), dict(self.laid))

    @property
    def lost_a_card(self) -> bool:
        return not self.blind and not set(self.anchors) <= {spot.id for spot in self.seen}

    @property
    def counted_card_was_struck(self) -> bool:
        return any(not self._fixed(spot).is_face for spot in self.counted)

    def see(self, spots: Sequence[Spot], run: str) -> None:
        if run != self.run:
            self._recognise(spots)
        if self.blind:
            # Cards that were typed while the camera was out may still be lying there.
            self.spend([spot.id for spot in spots if spot.card in self.played_blind])
        self.seen, self.run, self.blind, self.played_blind = list(spots), run, False, []
        table = self.table()
        turned = {lying.side for lying in table.faces}
        self.laid |= {side: count for side, count in table.backs.items() if side not in turned}

    def go_blind(self) -> None:
        self.blind, self.laid = True, {}

    def _recognise(self, spots: Sequence[Spot]) -> None:
        """After a restart, carry what is known of each card over to its new id."""
        renamed: dict[str, str] = {}
        pairs = [(math.dist(old.at, new.at), old, new) for old in self.seen for new in spots]
        for distance, old, new in sorted(pairs, key=lambda pair: pair[0]):
            doubted = distance < 0.03 and not (old.sure and new.sure) and old.is_face and new.is_face
            alike = old.card == new.card and (old.is_face or distance < 0.08)
            if (alike or doubted) and old.id not in renamed and new.id not in renamed.values():
                renamed[old.id] = new.id
        self.spent, self.anchors, self.standing = (
            [renamed.get(key, key) for key in ids] for ids in (self.spent, self.anchors, self.standing)
        )
        self.fixes = {renamed.get(key, key): card for key, card in self.fixes.items()}
        self.counted = [replace(spot, id=renamed.get(spot.id, spot.id)) for spot in self.counted]

    def outlasting_backs(self, next_spots: Sequence[Spot]) -> list[str]:
        """Backs that stay while every face on their side is taken away."""
        staying = {spot.id for spot in next_spots}
        faces = [spot for spot in self.fresh if spot.is_face]
        swept = {spot.side for spot in faces} - {spot.side for spot in faces if spot.id in staying}
        return [spot.id for spot in self.fresh if spot.card == BACK and spot.side in swept and spot.id in staying]

    def enter(self, spots: Sequence[Spot], replacing: Collection[str] = ()) -> None:
        """Typed or photographed cards take the place of those whose ids are given."""
        for spot_id in replacing:
            self.fixes[spot_id] = NO_CARD
        self.entered = [spot for spot in self.entered if self.fixes.get(spot.id) != NO_CARD] + list(spots)
        if max(Counter(spot.side for spot in self.entered).values(), default=0) > MAX_CARDS_A_SIDE:
            raise IllegalError(f"A side is limited to {MAX_CARDS_A_SIDE} cards.")

    def spot(self, spot_id: str) -> Spot:
        for spot in self.present + self.counted:
            if spot.id == spot_id:
                return self._fixed(spot)
        raise IllegalError("That card is no longer on the table.")

    def fix(self, spot_id: str, card: str) -> None:
        """Say what a card is. That also brings a spent card or a pile back into play."""
        self.spot(spot_id)
        self.fixes = dict([*self.fixes.items(), (spot_id, card)][-_REMEMBERED:])
        self.spent = [key for key in self.spent if key != spot_id]
        self.accept_count()

    def spend(self, ids: Collection[str]) -> None:
        self.spent = [*(key for key in self.spent if key not in ids), *ids]
        present = {spot.id for spot in self.seen}
        old = set(self.spent[:-_REMEMBERED]) - present
        self.spent = [key for key in self.spent if key not in old]
        self.entered = [spot for spot in self.entered if spot.id not in ids]

    def set_aside(self, ids: Collection[str]) -> None:
        """Stop counting cards, without that being taken for a withdrawal."""
        self.spend(ids)
        self.accept_count()

    def accept_count(self) -> None:
        """What lies there now is all that was laid."""
        counts = Counter(spot.side for spot in self.in_play)
        self.laid = {side: counts[side] for side in self.laid if counts[side]}

    def count(self, result_id: str, used: Collection[str]) -> None:
        if self.result != result_id:
            self.standing = [spot.id for spot in self.fresh if spot.card == BACK]
        self.result = result_id
        self.counted = [spot for spot in self.in_play if spot.id in used]
        if not self.blind:
            self.anchors = [spot.id for spot in self.seen if spot.id in used or spot.id in self.anchors]

    def release(self) -> None:
        """The open result was taken back, so its cards are in play again."""
        self.result, self.counted, self.anchors, self.standing = None, [], [], []

    def finish(self) -> None:
        """The open result is no more. Its cards are spent."""
        if self.blind:
            self.played_blind = [card for spot in self.counted if (card := self._fixed(spot).card)]
        self.spend([spot.id for spot in self.counted] + self.standing)
        self.release()
        self.laid = dict(self.table().backs)
        kept = {*self.spent, *(spot.id for spot in self.seen + self.entered)}
        self.fixes = {key: card for key, card in self.fixes.items() if key in kept}
