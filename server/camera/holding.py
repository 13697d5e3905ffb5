"""Cards that are held up to the camera, one hand after another. It knows no game, and no clock.

A lowered hand must go on counting. So the campaign is told of a table on which each shown hand still lies, on its side,
until the next task's first hand sweeps it away.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import IllegalError, MalformedError
from rules.state import PLAYER
from rules.tasks import Task
from rules.views import Viewer, reveal
from server.play.campaign import Campaign
from server.play.matching import BACK, NO_CARD, Spot, joined

STEADY_SECONDS = 1.0
"""A hand counts once it is lowered, or has read the same for this long. Less would give verdicts on half a fan."""


def _names(hand: Sequence[Spot]) -> Counter[str | None]:
    return Counter(spot.card for spot in hand if spot.sure)


class ShownHands:
    """Belongs to one run of the camera. Not safe for threads: the table's lock guards it."""

    def __init__(self, campaign: Campaign, run: str) -> None:
        self._campaign, self._run = campaign, run
        self.raised: list[Spot] = []
        """The hand that is up now."""
        self.side: str | None = None
        """Whose it is, once it counts."""
        self.repeated: list[Spot] = []
        """A hand that was not counted, because it had just been shown."""
        self._chosen: str | None = None
        self._shown: dict[str, list[Spot]] = {}
        """The latest hand of each side. One from an earlier run may still be up, as when the phone was turned."""
        for spot in self._lying():
            self._shown.setdefault(spot.side, []).append(spot)

    @property
    def contestants(self) -> list[str]:
        """The sides that each show one whole hand in this task. With none, cards are shown as they are drawn.

        The players show first, so that nobody chooses their cards knowing the GM's.
        """
        game = self._campaign.game
        shown = reveal(self._campaign.task.sides, Viewer(is_gm=True)) if game.whole_sides else []
        sides = [each["side"] for each in shown]
        return sorted(sides, key=lambda side: side != PLAYER) if len(sides) > 1 else []

    @property
    def goes_on(self) -> bool:
        """The cards so far are the first part of a draw, which the next hand joins."""
        return self._campaign.game.interpret(self._campaign.state, self._campaign.spread.table()).awaits_more

    @property
    def next_side(self) -> str:
        return self._chosen or self._campaign.game.expected_side(self._campaign.state, self._campaign.spread.table())

    def choose(self, side: str) -> None:
        """The next hand is this side's."""
        self._chosen = self._checked(side)

    def _checked(self, side: str) -> str:
        if side not in self._campaign.game.sides:
            raise MalformedError(f"This game has no side called {side[:20]!r}.")
        return side

    def see(self, spots: Sequence[Spot]) -> bool:
        """True if the raised hand has changed and does not count yet: `keep` it, if it then stays as it is."""
        # Whoever faces the camera may see the backs of other people's hands. A hand lies in no place.
        faces, before = [replace(spot, place="") for spot in spots if spot.card != BACK], self.raised
        if not faces or self._is_another(faces):
            self.keep()
            self.raised, self.side = [], None
        self.raised = joined(self.raised, faces)
        self._tell()
        return bool(self.raised) and not self.side and _readings(self.raised) != _readings(before)

    def _is_another(self, faces: Sequence[Spot]) -> bool:
        """One hand has followed another with no gap between."""
        same_ids = {spot.id for spot in faces} & {spot.id for spot in self.raised}
        names, earlier = _names(faces), _names(self.raised)
        return bool(names and earlier) and not names & earlier and not same_ids

    def keep(self) -> None:
        """Count the raised hand, unless it is one that was just shown."""
        if self.side or not self.raised:
            return
        names, in_play = _names(self.raised), {card.id for card in self._campaign.spread.in_play}
        for side, earlier in self._shown.items():
            if names and names <= _names(earlier) and len(self.raised) <= len(earlier):
                self.repeated = self.raised
                return
            # An opponent, with a deck of their own, may well hold one card that the other side has shown.
            shown_with_more = _names(earlier).total() > bool(self.contestants) and names >= _names(earlier)
            # After a verdict, one forgotten card is likelier than a new hand with the same cards, but two are not.
            if self.contestants and self._campaign.state.open:
                shown_with_more &= len(self.raised) <= len(earlier) + 1
            if shown_with_more and any(spot.id in in_play for spot in earlier):
                self.raised, self.side, self.repeated = joined(earlier, self.raised), side, []
                self._tell()
                return
        self.side, self.raised = self._lay(self.raised)

    def count_again(self) -> None:
        """The same cards did come up a second time."""
        if not self.repeated:
            raise IllegalError("No hand is waiting to be counted again.")
        is_up, hand = self.raised and not self.side and _names(self.raised) == _names(self.repeated), self.repeated
        laid = self._lay(self.raised if is_up else hand)
        if is_up:
            self.side, self.raised = laid

    def _lay(self, hand: list[Spot]) -> tuple[str, list[Spot]]:
        """Returns its side, and the hand with the earlier parts of the same draw."""
        side, earlier = self.next_side, []
        if self.goes_on:
            earlier = [spot for spot in self._lying() if spot.side == side]
        else:
            if self._campaign.state.open or not self._campaign.spread.in_play:
                self._shown = {}
            lying = self._lying(sweeping=True)
            if Task.of(self._campaign.state).waiting:  # Each of a group shows their hand in the same place.
                lying = [spot for spot in lying if spot.side != side]
            self._campaign.see(lying, self._run)
        self._campaign.see(self._lying() + [replace(spot, side=side) for spot in hand], self._run)
        self._shown[side], self._chosen, self.repeated = earlier + hand, None, []
        return side, earlier + hand

    def _lying(self, sweeping: bool = False) -> list[Spot]:
        """The hands that were kept. The campaign's own record of them also outlasts a restart."""
        cards = self._campaign.spread.fresh if sweeping else self._campaign.spread.in_play
        return [card.seen for card in cards if card.seen and card.in_view and card.is_face]

    def _tell(self) -> None:
        lying = {spot.id: spot for spot in self._lying()}
        if self.side:
            self._shown[self.side] = self.raised
            lying |= {spot.id: replace(spot, side=self.side) for spot in self.raised}
        self._campaign.see(list(lying.values()), self._run)

    def take_back(self, side: str) -> None:
        """Its result goes with it. The other sides' hands stay, and this side is next."""
        cards = [card.id for card in self._campaign.spread.in_play if card.side == self._checked(side)]
        if not cards:
            raise IllegalError("That side has no hand to take back. Undo takes back a result that is recorded.")
        for card_id in cards:
            self._campaign.command({"type": "fix", "id": card_id, "card": NO_CARD})
        self._shown.pop(side, None)
        self._chosen, self.repeated = side, []


def _readings(hand: Sequence[Spot]) -> list[tuple[str, str | None, bool]]:
    return [(spot.id, spot.card, spot.sure) for spot in hand]
