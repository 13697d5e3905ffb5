"""Saying which move it is, whose, and with what numbers: before the cards, or after them."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from rules import group
from rules.afterwards import FillIn
from rules.custom import dealing, seats, upkeep
from rules.custom.asking import checked_values, gms_slots, with_values
from rules.custom.draw import draw_in_hand, is_personal
from rules.custom.ruled import rules_of
from rules.custom.spec import WINNER, Move, Rules
from rules.custom.task import Play, Task, giver_for, move_of, task_of
from rules.errors import IllegalError
from rules.game import Game, Power
from rules.state import GM, Json, Result, State
from rules.table import Table
from rules.text import one_of
from rules.transaction import Command, Step, Transaction


def why_not(rules: Rules, state: State, move: Move, seat: str | None) -> str:
    """What keeps someone from choosing a move, or nothing."""
    state = seats.once_closed(rules, state)
    if seat and seats.is_out(rules, state, seat) and not move.is_cardless:
        return f"{seats.names(state)[seat]} is out."
    if move.who == WINNER:
        return f"{move.name} is made by itself, for the winner of each round."
    if move.improves and seat not in state.placings:
        return f"{move.name} is for someone who has a card in this round."
    if not seat and state.characters and move.is_cardless and is_personal(rules, move):
        return "Choose the character first."
    return seats.unmet(rules, state, move, seat)


def seat_for(rules: Rules, state: State, move: Move) -> str | None:
    """Who makes a move with no cards, if nobody is named with it."""
    owner = task_of(rules, state, giver_for(rules, state)).owner
    return draw_in_hand(rules, state, Table(), owner, move).inputs["seat"]


@dataclass(frozen=True)
class Prepare(Command):
    """Choose the move, who makes it, and what it asks for. Changing what an open result has already begins the next."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    sets_up: ClassVar[bool] = True
    move: str | None = None
    character: str | None = None
    values: Json = field(default_factory=dict)
    anew: bool = False
    """It is for the next draw, even if the open result could take it."""

    def _move(self, rules: Rules, state: State, giver: str) -> Move:
        if self.move:
            return rules.moves[one_of(self.move, rules.moves, "a move")]
        is_shown = state.open and (giver in state.open.takes or not state.open.takes)
        shown = rules.moves.get(state.open.inputs["move"]) if state.open and is_shown and self.values else None
        return shown or move_of(rules, state, giver, self.character)

    def is_for_the_gm(self, game: Game, state: State) -> bool:
        move = self._move(rules := rules_of(game), state, giver_for(rules, state, self.character))
        given = checked_values(rules, move, self.values, seats.names(state))
        return move.who == GM or not gms_slots(state, move).isdisjoint(given)

    def run(self, tx: Transaction) -> None:
        rules, shown, sender = rules_of(tx.game), tx.state.open, None if tx.sender == GM else tx.sender
        giver = shown.takes[0] if shown and shown.takes and not sender else giver_for(rules, tx.state, sender)
        move, before = self._move(rules, tx.state, giver), task_of(rules, tx.state, giver, self.character)
        values = checked_values(rules, move, self.values, seats.names(tx.state))
        if self.character and self.character not in seats.names(tx.state):
            tx.state.character(self.character)
        if move.is_cardless:
            return self._at_once(rules, tx, move, values)
        # Numbers are sent with the move that they were offered for, which a place or a result may have chosen.
        is_chosen = (
            bool(self.move) and (not self.values or self.anew) and not (shown and shown.inputs["move"] == move.name)
        )
        if shown and self._begins_the_next(shown, move, before, values):
            tx.step(Step.CONFIRM)
        if self.move and not self.values and (reason := why_not(rules, tx.state, move, self.character or sender)):
            raise IllegalError(reason)
        if (group := Task.of(tx.state)).waiting and (sender or self.character):
            if dealing.is_anothers_draw(rules, tx.state, self.character) or (sender and move.name != group.move):
                raise IllegalError("A group is playing. Wait until it is done.")
            if sender:
                own = with_values(group.each.get(sender, {}), values)
                return tx.put(replace(group, each=group.each | {sender: own}))
        giver = self._giver(rules, tx)
        task, usual = task_of(rules, tx.state, giver, self.character), move_of(rules, tx.state, giver, self.character)
        if move is not usual and (self.move or self.values):
            if giver == giver_for(rules, tx.state):
                upkeep.put_back_drawn(tx)
            task = Task(task.owner, task.stakes, move=move.name)
            if is_chosen and not move.once:
                tx.keep(replace(Play.of(tx.state), move=move.name))
        given = with_values(task.given, values)
        owner = task.owner if self.character is None else self.character or None
        # A result whose place chose its move keeps that one.
        named = task.move or (
            tx.state.open.inputs["move"] if tx.state.open and giver in tx.state.open.takes else usual.name
        )
        tx.put(replace(task, owner=owner, move=named, given=given, begun=True), giver)
        return dealing.redraw(rules, tx, owner) if move.improves and self.move and not self.values and owner else None

    def _begins_the_next(self, shown: Result, move: Move, before: Task, values: Json) -> bool:
        other_seat = self.character is not None and shown.inputs["seat"] not in (None, self.character)
        # Whose turn it is was only taken for granted, and a name puts that right.
        other_seat &= move.who != "in turn" or bool(before.owner or shown.inputs.get("by_place"))
        other_move = bool(self.move or self.values) and move.name != shown.inputs["move"]
        had = {slot: value for slot, value in shown.inputs["given"].items() if slot == move.place} | before.given
        changed = any(had.get(slot, value) != value for slot, value in values.items())
        return self.anew or other_seat or other_move or changed

    def _giver(self, rules: Rules, tx: Transaction) -> str:
        """What the GM has set up goes to whoever they choose. What a player has set up stays their own."""
        if tx.sender != GM:
            return giver_for(rules, tx.state, tx.sender)
        giver = giver_for(rules, tx.state)
        if self.character and self.character != giver and (giver != GM or self.character in tx.state.tasks):
            upkeep.put_back_drawn(tx)
            dealing.hand_to(tx, self.character)
        elif self.character == "" and giver != GM:
            upkeep.put_back_drawn(tx)
            tx.end_task(giver)
        elif self.character is not None and (task := Task.of(tx.state, giver)).played and task.owner != self.character:
            upkeep.put_back_drawn(tx)
            tx.put(replace(task, played={}, enough=False), giver)
        return giver_for(rules, tx.state)

    def _at_once(self, rules: Rules, tx: Transaction, move: Move, values: Json) -> None:
        """A move with no cards has its result now, and the move that was chosen before stays chosen."""
        if dealing.is_anothers_draw(rules, tx.state, self.character):
            raise IllegalError("This draw is someone else's.")
        seat = self.character or seat_for(rules, tx.state, move)
        tx.step(Step.CONFIRM)
        if reason := why_not(rules, tx.state, move, seat):
            raise IllegalError(reason)
        result = dealing.without_cards(rules, tx.state, move, seat, with_values({}, values))
        task = Task.of(tx.state, giver := giver_for(rules, tx.state, seat))
        tx.put(replace(task, begun=False, stakes=""), giver)
        tx.record(replace(result, stakes=task.stakes))


@dataclass(frozen=True)
class FillInDraw(FillIn):
    """An open result stays open, since a card may yet join it. For a closed one, its new rows may deal cards."""

    def give(self, tx: Transaction) -> None:
        rules, shown = rules_of(tx.game), tx.state.open
        result = shown if shown and shown.id == self.result else tx.before(self.result)[1]
        if result is not shown or not result.takes:
            super().give(tx)
            done = next(each for each in (*tx.state.results, result) if each.id == self.result)
            return upkeep.deal_for_rows(rules, tx, done, result)
        move, giver = rules.moves[result.inputs["move"]], result.takes[0]
        task = task_of(rules, tx.state, giver, result.inputs["seat"])
        given = with_values(task.given, checked_values(rules, move, self.details, seats.names(tx.state)))
        return tx.put(replace(task, owner=self.who or task.owner, move=move.name, given=given), giver)


@dataclass(frozen=True)
class SetGroup(Command):
    """Several characters make the move, against one target or one hand of the GM's. With none, the group ends."""

    sets_up: ClassVar[bool] = True
    characters: tuple[str, ...]
    move: str = ""

    def run(self, tx: Transaction) -> None:
        rules, was_playing = rules_of(tx.game), Task.of(tx.state).waiting
        tx.step(Step.CONFIRM)
        if was_playing and not Task.of(tx.state).waiting and not self.move:
            return  # That result was the group's last.
        usual = move_of(rules, tx.state, GM)
        move = rules.moves[one_of(self.move, rules.moves, "a move")] if self.move else usual
        if not Task.of(tx.state).waiting and not can_be_grouped(move):
            raise IllegalError(f"{move.name} is no move for a group.")
        upkeep.put_back_drawn(tx)
        for key in self.characters:
            tx.end_task(tx.state.character(key).id)
        task = task_of(rules, tx.state, GM) if move is usual else Task(stakes=Task.of(tx.state).stakes)
        tx.put(replace(task, move=move.name, begun=True, enough=False, played={}))
        group.set_members(tx, self.characters)
        if not Task.of(tx.state).waiting:
            upkeep.shuffle_if_due(rules, tx)


def can_be_grouped(move: Move) -> bool:
    return move.is_compared and move.who == "anyone" and not (move.is_cardless or move.one_by_one)
