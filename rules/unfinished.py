"""Tasks that were cut short. They wait for the GM to finish or discard them, while play goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.errors import IllegalError
from rules.events import UnfinishedSet
from rules.state import GM, PLAYER, Result, State, Unfinished
from rules.table import Table, TableCard
from rules.tasks import Task
from rules.transaction import Command, Transaction

MAX_UNFINISHED = 20


def _latest(state: State) -> str:
    return state.latest.id if state.latest else ""


def cut_short(tx: Transaction, cards: Sequence[TableCard], *, unseen: bool) -> None:
    """The tasks that these cards were played for go with them."""
    state = tx.state
    meaning = tx.game.interpret(replace(state, open=None), Table(tuple(cards)))
    cards = [replace(c, owner=c.owner or meaning.owner) if c.side == PLAYER else c for c in cards]
    taken = () if meaning.part_of or state.open else meaning.takes
    tasks = {giver: fields for giver, fields in state.tasks.items() if giver in taken}
    if len(state.unfinished) >= MAX_UNFINISHED:
        tx.emit(UnfinishedSet(state.unfinished[0].id, None))
        tx.note("event", f"The oldest of {MAX_UNFINISHED} unfinished tasks was put aside.")
    key = tx.new_id()
    tx.emit(
        UnfinishedSet(key, Unfinished(key, tuple(cards), unseen, tasks, state.turns, meaning.part_of, _latest(state)))
    )
    for giver in tasks:
        tx.end_task(giver)
    tx.game.arrange(tx)


def was_never_turned(card: TableCard) -> bool:
    """A face was typed, photographed or watched, which leaves a name, guesses or `seen`. A back leaves none."""
    return card.side == GM and not (card.card or card.seen or card.guesses)


def may_be_taken_up(state: State) -> Unfinished | None:
    """The last one, if nothing has been played or prepared since, so that its cards may only have been lifted."""
    task = state.unfinished[-1] if state.unfinished else None
    if not task or task.unseen or task.after != _latest(state) or not task.cards:
        return None
    return task if all(not Task.of(state, giver).owner for giver in task.tasks) else None


def take_up(tx: Transaction, task: Unfinished) -> None:
    tx.emit(UnfinishedSet(task.id, None))
    for giver, fields in task.tasks.items():
        tx.set_task(giver, fields | tx.state.tasks.get(giver, {}))


def find(state: State, key: str) -> Unfinished:
    if task := next((each for each in state.unfinished if each.id == key), None):
        return task
    raise IllegalError("That task has been finished or discarded already.")


def goes_on(state: State, task: Unfinished) -> bool:
    """Whether the task that it is a part of is still the one in hand."""
    owners = {card.owner for card in task.cards}
    return task.part_of and (task.after == _latest(state) or not owners.isdisjoint(Task.of(state).waiting))


def results_of(tx: Transaction, task: Unfinished) -> list[Result]:
    """What its cards give under its own set-up. Nothing, unless every card has its place in a result."""
    then = replace(tx.state, open=None, tasks=task.tasks, turns=task.turns)
    faces, results = list(task.cards), []
    while faces and (meaning := tx.game.interpret(then, Table(tuple(faces)))).result and meaning.used:
        stakes = next(filter(None, (Task.of(then, giver).stakes for giver in meaning.takes)), "")
        results.append(replace(meaning.result, stakes=stakes, pending=False))
        faces = [face for face in faces if face not in meaning.used]
        then = replace(then, tasks={giver: each for giver, each in then.tasks.items() if giver not in meaning.takes})
    return [] if any(tx.game.counts(then, face) for face in faces) else results


def finish(tx: Transaction, task: Unfinished) -> bool:
    """False if its cards are not enough. They are then kept as they are given here."""
    results = results_of(tx, task)
    tx.emit(UnfinishedSet(task.id, None if results or not task.cards else task))
    for result in results:
        tx.record(result)
    return bool(results)


@dataclass(frozen=True)
class DiscardTask(Command):
    id: str

    def run(self, tx: Transaction) -> None:
        tx.emit(UnfinishedSet(find(tx.state, self.id).id, None))


@dataclass(frozen=True)
class Completion:
    """A side that is not given keeps its cards."""

    id: str
    sides: dict[str, str] = field(default_factory=dict)
    character: str | None = None

    def applied(self, tx: Transaction) -> Unfinished:
        task = find(tx.state, self.id)
        cards = [card for card in task.cards if card.side not in self.sides]
        for side, text in self.sides.items():
            if text.strip() and side not in tx.game.sides:
                raise IllegalError(f'No cards can be laid for "{side[:20]}".')
            owner = next((card.owner for card in task.cards if card.side == side), None)
            there, names = [card for card in task.cards if card.side == side], tx.game.typed(text)
            # A card that is named again keeps its place, and any other takes that of one that is not.
            places, free = {c.card: c.place for c in there}, (c.place for c in there if c.card not in names)
            for name in names:
                place = places[name] if name in places else next(free, "")
                cards.append(TableCard(tx.new_id(), side, name, owner, place=place))
        owner = self.character and tx.state.character(self.character).id
        return replace(task, cards=tuple(replace(c, owner=owner) if owner and c.side == PLAYER else c for c in cards))
