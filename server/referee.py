"""From cards to results, once each. Pure, and it knows no game."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.cards import parse_card
from rules.errors import IllegalError, MalformedError
from rules.events import Opened
from rules.game import Turn, typed_cards
from rules.state import GM, PLAYER
from server.spread import BACK, NO_CARD, Spot, Spread


def catch_up(turn: Turn, spread: Spread) -> None:
    if spread.result and spread.result != (turn.state.open and turn.state.open.id):
        spread.finish()


def follow(turn: Turn, spread: Spread) -> None:
    """Open, amend and close results until they agree with the cards."""
    while True:
        catch_up(turn, spread)
        shown = turn.state.open
        if shown and not spread.result:
            # Undo or redo brought it back without its cards. It stands until the next are laid.
            if not spread.fresh:
                return
            turn.close()
            continue
        if shown and not shown.pending and spread.lost_a_card:
            turn.close()
            continue
        meaning = turn.game.read(turn.state, spread.table())
        if meaning.command:
            meaning.command.run(turn)
            spread.laid = {}
        if not meaning.result:
            if shown and spread.counted_card_was_struck:
                turn.emit(Opened(None))
                spread.release()
            return
        turn.open(meaning.result)
        assert turn.state.open
        spread.count(turn.state.open.id, [lying.id for lying in meaning.used])
        if not meaning.final and (meaning.result.pending or spread.anchors):
            return
        turn.close()


def observe(turn: Turn, spread: Spread, spots: Sequence[Spot], run: str) -> None:
    """The camera has settled on these cards."""
    piles = spread.outlasting_backs(spots) if run == spread.run and not turn.state.open else []
    if piles:
        # Only now does it show that the task was complete, and that these backs were never going to be turned.
        without = copy.deepcopy(spread)
        without.set_aside(piles)
        if turn.game.read(turn.state, without.table()).result:
            spread.set_aside(piles)
            follow(turn, spread)
    spread.see(spots, run)
    follow(turn, spread)
    if not spread.in_play:
        spread.laid = {}


class TableCommand:
    """A command about the cards that lie there."""

    for_players: ClassVar[bool] = False

    def run(self, turn: Turn, spread: Spread) -> None:
        raise NotImplementedError


def lay(turn: Turn, spread: Spread, spots: Sequence[Spot], mode: str, owner: str | None) -> None:
    """The one door for typed and photographed cards."""
    if not spots:
        raise MalformedError("No card was given.")
    if owner and mode != "play":
        raise IllegalError("Only the GM can change cards that were played.")
    if mode == "play" and not (turn.state.open and turn.state.open.pending):
        turn.close()
        catch_up(turn, spread)
    if owner and not turn.game.may_lay(turn.state, spread.table(), turn.state.character(owner).id):
        raise IllegalError("This task is someone else's.")
    sides = {spot.side for spot in spots}
    others = {"play": spread.fresh, "replace": spread.in_play, "add": []}[mode]
    spread.enter(spots, [spot.id for spot in others if spot.side in sides and owner in (None, spot.owner)])
    if not owner and mode != "add":
        spread.accept_count()


@dataclass(frozen=True)
class TypeCards(TableCommand):
    """ "play" begins anew, "replace" corrects a side that lies there, and "add" joins it."""

    for_players: ClassVar[bool] = True
    gm: str = ""
    player: str = ""
    mode: Literal["play", "replace", "add"] = "play"
    character: str | None = None

    def run(self, turn: Turn, spread: Spread) -> None:
        if self.gm.strip() and (self.character or GM not in turn.game.sides):
            raise IllegalError("No cards can be laid for the GM from here.")
        spots = [
            Spot(turn.new_id(), side, card, self.character)
            for side, text in ((GM, self.gm), (PLAYER, self.player))
            for card in typed_cards(text, jokers=True)
        ]
        lay(turn, spread, spots, self.mode, self.character)


@dataclass(frozen=True)
class FixCard(TableCommand):
    """`card` is a card, "back", "none" for no card at all, or "aside" for one that is not in play."""

    id: str
    card: str

    def run(self, turn: Turn, spread: Spread) -> None:
        word = self.card.strip().lower()
        if word == "aside":
            if any(spot.id == self.id for spot in spread.counted):
                raise IllegalError("That card is part of the result. Remove it instead.")
            spread.set_aside([spread.spot(self.id).id])
        else:
            spread.fix(self.id, word if word in (BACK, NO_CARD) else str(parse_card(self.card)))


@dataclass(frozen=True)
class ResolveNow(TableCommand):
    """Wait for no more cards: what is still face down is a pile."""

    def run(self, turn: Turn, spread: Spread) -> None:
        spread.set_aside([spot.id for spot in spread.fresh if spot.card == BACK])


@dataclass(frozen=True)
class ClearTable(TableCommand):
    """Count nothing more of what lies there."""

    def run(self, turn: Turn, spread: Spread) -> None:
        turn.close()
        catch_up(turn, spread)
        spread.set_aside([spot.id for spot in spread.fresh])


TABLE_COMMANDS: dict[str, type[TableCommand]] = {
    "cards": TypeCards,
    "fix": FixCard,
    "resolve_now": ResolveNow,
    "clear_table": ClearTable,
}
