"""Commands about the real cards: those that lie there, and those of an unfinished task."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from rules import unfinished
from rules.errors import IllegalError, MalformedError
from rules.game import Game, Power
from rules.places import Place, of_sides
from rules.state import PLAYER, State, Unfinished
from rules.transaction import Command, Step, Transaction
from server.play import lying
from server.play.matching import BACK, NO_CARD, Spot
from server.play.referee import Mode, Referee

_ASIDE = "aside"


class TableCommand(Command):
    def run(self, tx: Transaction) -> None:
        raise NotImplementedError("It needs the cards too.")

    def run_with(self, referee: Referee) -> None:
        raise NotImplementedError


def place_for(game: Game, state: State, name: str, character: str | None) -> Place:
    """The side or place of that name, if the GM, or else this character's phone, may give cards for it."""
    place = next((each for each in (*game.places(state), *of_sides(game.sides)) if each.id == name), None)
    if not place or (character and (place.side != PLAYER or place.owner not in (None, character))):
        raise IllegalError(f'No cards can be laid for "{name[:20]}" from here.')
    return place


@dataclass(frozen=True)
class TypeCards(TableCommand):
    """ "play" begins anew, "replace" corrects a side that lies there, "add" joins it, and "auto" picks among those.

    A key of `sides` may be a place's id. `place` is where the cards lie that are given for its side.
    """

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "cards"
    sides: dict[str, str] = field(default_factory=dict)
    mode: Mode = "play"
    character: str | None = None
    place: str = ""

    def run_with(self, referee: Referee) -> None:
        tx, spots = referee.tx, []
        chosen = place_for(tx.game, tx.state, self.place, self.character) if self.place else None
        for name, text in ((name, text) for name, text in self.sides.items() if text.strip()):
            place = place_for(tx.game, tx.state, name, self.character)
            place = chosen if chosen and chosen.side == name else place
            spots += [
                Spot(tx.new_id(), place.side, card, self.character, place=place.id) for card in tx.game.typed(text)
            ]
        referee.lay(spots, "typed", self.mode, self.character)


def _finish(referee: Referee, task: Unfinished) -> bool:
    """One hand of a task that has gone on joins that task. Any other gives a result of its own."""
    tx = referee.tx
    if not (unfinished.goes_on(tx.state, task) and task.cards and all(card.card for card in task.cards)):
        referee.step(Step.MOVE_ON)
        return unfinished.finish(tx, task)
    unfinished.DiscardTask(task.id).run(tx)
    spots = [Spot(tx.new_id(), card.side, card.card, card.owner, place=card.place) for card in task.cards]
    referee.lay(spots, "typed", "add", None)
    return True


@dataclass(frozen=True)
class FinishTask(unfinished.Completion, TableCommand):
    def run_with(self, referee: Referee) -> None:
        if not _finish(referee, self.applied(referee.tx)):
            raise IllegalError("Those cards give no result. Give every card of the task, and whose it was.")


@dataclass(frozen=True)
class FixCard(TableCommand):
    """`card` is a card, "back", "none" for no card at all, or "aside" for one that is not in play."""

    id: str
    card: str

    def run_with(self, referee: Referee) -> None:
        spread, tx, word = referee.spread, referee.tx, self.card.strip().lower()
        name, *others = [word] if word in (BACK, NO_CARD, _ASIDE) else tx.game.typed(self.card) or [""]
        if others or not name:
            raise MalformedError(f'One card is needed, but "{self.card[:40]}" is not one.')
        card = spread.find(self.id)
        if not card or (card.gone and card.state != "counted"):
            return self._of_an_unfinished_task(referee, name)
        if card.state == "lying":
            return lying.rename(spread, card, NO_CARD if name == _ASIDE else name)
        if name == _ASIDE:
            if card.state == "counted":
                raise IllegalError("That card is part of the result. Remove it instead.")
            twin = spread.find(card.twin)
            return spread.merge(card, twin) if twin and twin.state == "spent" else spread.set_aside([card])
        if card.state == "spent" and card.is_face and name != card.card:
            return referee.rename_spent(card, name)
        if card.state == "taken back" and tx.game.whole_sides:
            spread.revive()
        if card.state not in ("in play", "counted"):
            card.state, card.entry = "in play", None
        spread.rename(card, name)
        return spread.accept_count()

    def _of_an_unfinished_task(self, referee: Referee, name: str) -> None:
        task = next((each for each in referee.tx.state.unfinished if any(c.id == self.id for c in each.cards)), None)
        if not task:
            raise IllegalError("That card is no longer on the table.")
        kept = [card for card in task.cards if card.id != self.id or name not in (BACK, NO_CARD, _ASIDE)]
        _finish(referee, replace(task, cards=tuple(replace(c, card=name) if c.id == self.id else c for c in kept)))


@dataclass(frozen=True)
class AnswerFound(TableCommand):
    """Says whether the cards that lay there when the camera started are being played."""

    count: bool

    def run_with(self, referee: Referee) -> None:
        for card in referee.spread.cards:
            if card.state == "found":
                card.state = "in play" if self.count and card.in_view else "aside"
        for side in referee.tx.game.sides if self.count else ():
            referee.spread.recount(side)


@dataclass(frozen=True)
class ResolveNow(TableCommand):
    """Wait for no more cards: what is still face down is a pile."""

    def run_with(self, referee: Referee) -> None:
        referee.spread.set_aside([card for card in referee.spread.fresh if card.card == BACK])


@dataclass(frozen=True)
class ClearTable(TableCommand):
    """Count nothing more of what lies there."""

    def run_with(self, referee: Referee) -> None:
        referee.step(Step.CONFIRM)
        referee.spread.set_aside([card for card in referee.spread.cards if card.state not in ("spent", "aside")])


TABLE_COMMANDS: dict[str, type[Command]] = {
    "cards": TypeCards,
    "fix": FixCard,
    "finish_task": FinishTask,
    "discard_task": unfinished.DiscardTask,
    "answer_found": AnswerFound,
    "resolve_now": ResolveNow,
    "clear_table": ClearTable,
}
