"""From cards to results, once each. Pure, and it knows no game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from rules.cards import JOKER_CODE
from rules.commands import Correct, closed_result
from rules.errors import IllegalError, MalformedError
from rules.events import Closed, Corrected
from rules.game import Command, Game, Power
from rules.state import State
from rules.transaction import Phase, Step, Transaction
from server.play.matching import BACK, NO_CARD, Evidence, PhysicalCard, Spot
from server.play.spread import Spread, face_of, table_of

Mode = Literal["play", "replace", "add", "auto"]


def resume(game: Game, state: State, spread: Spread) -> None:
    """Make the cards agree with a state that was reached without them: by undo, redo, an import or a restart."""
    if spread.result:
        spread.end_task(spread.counted, spread.result)
    if shown := state.open:
        cards = spread.retell(shown.id, game.real_cards(shown), None)
        spread.count(shown.id, [card.id for card in cards], backs_are_piles=False)
        for card in cards:
            card.owner = card.owner or (shown.character if card.side == game.player_side and shown.pending else None)
            card.anchor = card.seen is not None
        if cards and not shown.pending and not any(card.anchor for card in cards):
            # Nothing says that its cards still lie there, so no new card may join it.
            cards[0].anchor = cards[0].gone = True
    notes = {note.id for note in state.notes}
    for card in spread.cards:
        if card.card == BACK and card.entry and card.entry != spread.result and card.state != "aside" and card.in_view:
            card.state = "spent" if card.entry in notes else "in play"
            spread.recount(card.side)


class Referee:
    """Keeps the cards and the results in step through one transaction."""

    def __init__(self, tx: Transaction, spread: Spread) -> None:
        self.tx, self.spread = tx, spread
        self._heard = 0
        self.step(Step.MOVE_ON) if spread.lost_a_card else self._catch_up()

    def run(self, command: Command) -> None:
        command.run(self.tx)
        self._catch_up()

    def step(self, step: Step) -> None:
        self.tx.step(step)
        self._catch_up()

    def _catch_up(self) -> None:
        """Do to the cards what the transaction's steps so far call for."""
        tx, spread = self.tx, self.spread
        if spread.result and spread.result != (tx.state.open and tx.state.open.id):
            spread.end_task(spread.counted, spread.result)
        if tx.called_off:
            spread.end_task(spread.fresh, tx.state.order[-1] if tx.state.order else None)
        events, self._heard = tx.events[self._heard :], len(tx.events)
        dropped = set(tx.dropped)
        if any(isinstance(event, Closed) for event in events):
            dropped |= {face.id for face in spread.table().faces if not tx.game.counts(tx.state, face)}
        spread.spend([card for card in spread.fresh if card.id in dropped], None)
        for result in (event.result for event in events if isinstance(event, Corrected)):
            if any(card.entry == result.id and not card.gone for card in spread.cards):
                spread.retell(result.id, tx.game.real_cards(result), None)
        tx.table, tx.called_off, tx.dropped = spread.table(), False, []

    def follow(self) -> None:
        """Show, amend and close results until they agree with the cards."""
        tx, spread = self.tx, self.spread
        while True:
            self.step(Step.MOVE_ON) if spread.lost_a_card else self._catch_up()
            meaning = tx.game.interpret(tx.state, tx.table)
            if meaning.command:
                self.run(meaning.command)
            if not meaning.result:
                shown = tx.state.open
                if shown and len(spread.counted) < sum(map(len, tx.game.real_cards(shown).values())):
                    tx.step(Step.TAKE_BACK)
                    spread.release()
                return
            tx.show(meaning.result)
            assert tx.state.open
            spread.count(tx.state.open.id, [face.id for face in meaning.used])
            if meaning.final:
                self.step(Step.CONFIRM)
            elif tx.phase is Phase.OPEN and not any(card.anchor for card in spread.counted):
                self.step(Step.MOVE_ON)  # The camera will not see it swept away.
            else:
                return

    def observe(self, spots: Sequence[Spot], run: str) -> None:
        """The camera has settled on these cards."""
        tx, spread = self.tx, self.spread
        earlier = spread.fresh
        spread.see(spots, run)
        taken, backs = spread.sweep({card.id for card in earlier})
        if taken and not tx.state.open:
            typed = [card for card in earlier if not card.seen]
            meaning = tx.game.interpret(tx.state, table_of(taken + typed, {})) if backs else None
            if meaning and meaning.result:
                # Only now does it show that the task was complete, and that these backs are draw piles.
                spread.set_aside(backs)
                tx.show(meaning.result)
                assert tx.state.open
                spread.count(tx.state.open.id, [face.id for face in meaning.used], backs_are_piles=False)
                self.step(Step.CONFIRM)
            elif not backs:
                spread.forget_swept(taken)
                if command := tx.game.interpret(tx.state, table_of(spread.in_play, spread.laid, taken)).command:
                    self.run(command)
        self.follow()
        if not spread.in_play:
            spread.laid, spread.most_laid = {}, {}

    def lay(self, spots: Sequence[Spot], evidence: Evidence, mode: Mode, owner: str | None) -> None:
        """The one door for typed and photographed cards."""
        tx, spread, sides = self.tx, self.spread, {spot.side for spot in spots}
        if not spots:
            raise MalformedError("No card was given.")
        way = self._way(spots, owner) if mode == "auto" else mode
        if owner and way in ("replace", "add"):
            raise IllegalError("Only the GM can change cards that were played.")
        if way == "play":
            self.step(Step.MOVE_ON)
        among = [card for card in (spread.fresh if way == "play" else spread.in_play) if card.side in sides]
        if owner:
            self._claim(spots, owner)
        table = spread.table()
        among = [card for card in among if tx.game.is_in_hand(tx.state, table, face_of(card), owner)]
        if way == "add":
            among = [card for card in among if not card.read]
            if spread.blind:  # A card that is typed in the dark beside backs was one of them.
                for spot in spots:
                    spread.strike([card for card in spread.fresh if card.card == BACK and card.side == spot.side][:1])
        spread.tell(spots, evidence, among, whole=way in ("play", "replace"))
        if not owner and way in ("play", "replace"):
            spread.accept_count()

    def _way(self, spots: Sequence[Spot], owner: str | None) -> Mode | Literal["join"]:
        """What someone most likely means by cards that they give with no mode. "join" adds only those that are new."""
        tx, spread, shown = self.tx, self.spread, self.tx.state.open
        if shown and tx.phase is Phase.OPEN and not spread.blind and (not owner or shown.character in (None, owner)):
            given = {(spot.side, spot.card) for spot in spots}
            counted = {(card.side, card.card) for card in spread.counted}
            if given <= counted and (owner or not tx.game.whole_sides):
                return "join"
            one_side = not owner and len({spot.side for spot in spots}) < len(tx.game.sides)
            if tx.game.whole_sides and (given & counted or one_side):
                return "replace"
        return "join" if tx.game.awaits_more(tx.state, tx.table) else "play"

    def _claim(self, spots: Sequence[Spot], owner: str) -> None:
        """Cards that lie there with no name on them are the player's who names them."""
        tx, spread = self.tx, self.spread
        named = {(spot.side, spot.card) for spot in spots if spot.card != JOKER_CODE}
        for card in spread.in_play:
            if not card.owner and (card.side, card.card) in named:
                card.owner = owner
        if not tx.game.may_lay(tx.state, spread.table(), tx.state.character(owner).id):
            raise IllegalError("This task is someone else's.")

    def rename_spent(self, card: PhysicalCard, name: str) -> None:
        """Its result is corrected, if that still stands."""
        result = closed_result(self.tx, card.entry) if card.entry else None
        cards = list(self.tx.game.real_cards(result).get(card.side, ())) if result else []
        if result and card.card in cards:
            place = cards.index(card.card)
            cards[place : place + 1] = [] if name in (BACK, NO_CARD) else [name]
            Correct(sides={card.side: " ".join(cards)}, result=result.id).run(self.tx)
        self.spread.rename(card, name)
        self._catch_up()


class TableCommand:
    """A command about the cards that lie there."""

    for_players: ClassVar[bool] = False
    power: ClassVar[Power | None] = None
    writes: ClassVar[bool] = False

    def run(self, referee: Referee) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class TypeCards(TableCommand):
    """ "play" begins anew, "replace" corrects a side that lies there, "add" joins it, and "auto" picks among those."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "cards"
    sides: dict[str, str] = field(default_factory=dict)
    mode: Mode = "play"
    character: str | None = None

    def run(self, referee: Referee) -> None:
        tx, spots = referee.tx, []
        for side, text in self.sides.items():
            if text.strip() and (side not in tx.game.sides or (self.character and side != tx.game.player_side)):
                raise IllegalError(f'No cards can be laid for "{side[:20]}" from here.')
            spots += [Spot(tx.new_id(), side, card, self.character) for card in tx.game.typed(text)]
        referee.lay(spots, "typed", self.mode, self.character)


@dataclass(frozen=True)
class FixCard(TableCommand):
    """`card` is a card, "back", "none" for no card at all, or "aside" for one that is not in play."""

    id: str
    card: str

    def run(self, referee: Referee) -> None:
        spread, word = referee.spread, self.card.strip().lower()
        card = spread.find(self.id)
        if not card or (card.gone and card.state != "counted"):
            raise IllegalError("That card is no longer on the table.")
        if word == "aside":
            if card.state == "counted":
                raise IllegalError("That card is part of the result. Remove it instead.")
            twin = spread.find(card.twin)
            spread.merge(card, twin) if twin and twin.state == "spent" else spread.set_aside([card])
            return
        name, *others = [word] if word in (BACK, NO_CARD) else referee.tx.game.typed(self.card) or [""]
        if others or not name:
            raise MalformedError(f'One card is needed, but "{self.card[:40]}" is not one.')
        if card.state == "spent" and card.is_face and name != card.card:
            referee.rename_spent(card, name)
            return
        if card.state in ("spent", "aside"):
            card.state, card.entry = "in play", None
        spread.rename(card, name)
        spread.accept_count()


@dataclass(frozen=True)
class ResolveNow(TableCommand):
    """Wait for no more cards: what is still face down is a pile."""

    def run(self, referee: Referee) -> None:
        referee.spread.set_aside([card for card in referee.spread.fresh if card.card == BACK])


@dataclass(frozen=True)
class ClearTable(TableCommand):
    """Count nothing more of what lies there."""

    def run(self, referee: Referee) -> None:
        referee.step(Step.CONFIRM)
        referee.spread.set_aside([card for card in referee.spread.cards if card.state == "in play"])


TABLE_COMMANDS: dict[str, type[TableCommand]] = {
    "cards": TypeCards,
    "fix": FixCard,
    "resolve_now": ResolveNow,
    "clear_table": ClearTable,
}
