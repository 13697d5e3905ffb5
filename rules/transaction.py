"""One command being decided, and the states through which it may take a result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto
from random import Random
from typing import ClassVar

from rules.errors import IllegalError
from rules.events import Closed, Event, Opened
from rules.fold import advance, settled
from rules.game import Game, Power
from rules.group import mark_done
from rules.odds import fingerprint
from rules.packs import Pack
from rules.recorder import Recorder
from rules.shipped_packs import with_shipped
from rules.state import GM, Json, Note, Result, State
from rules.table import Table, TableCard
from rules.tasks import Task


class Phase(Enum):
    SET_UP = auto()
    """No result is shown yet."""
    WAITING = auto()
    """A result is shown, and needs another card."""
    OPEN = auto()
    """A result is shown, and follows its cards."""
    CLOSED = auto()
    """It is in the log and the decks are charged. The next result is then being set up."""

    @classmethod
    def of(cls, state: State) -> "Phase":
        return cls.SET_UP if not state.open else cls.WAITING if state.open.pending else cls.OPEN


class Step(Enum):
    CHOOSE = auto()
    """Someone makes a choice that must come before the reveal."""
    WAIT = auto()
    """The cards give a result that needs another."""
    SHOW = auto()
    """The cards give a whole result."""
    MOVE_ON = auto()
    """One of its cards is taken away, or somebody begins something else."""
    CONFIRM = auto()
    """The result is to stand as it is."""
    TAKE_BACK = auto()
    """A correction leaves too few cards for it."""
    CALL_OFF = auto()
    """The task ends with no result, and the cards that lie there are out of play."""


_SET_UP, _WAITING, _OPEN, _CLOSED = Phase
TRANSITIONS: dict[Step, dict[Phase, Phase]] = {
    Step.CHOOSE:    {_SET_UP: _SET_UP},
    Step.WAIT:      {_SET_UP: _WAITING, _WAITING: _WAITING, _OPEN: _WAITING},
    Step.SHOW:      {_SET_UP: _OPEN,    _WAITING: _OPEN,    _OPEN: _OPEN},
    Step.MOVE_ON:   {_SET_UP: _SET_UP,  _WAITING: _WAITING, _OPEN: _CLOSED},
    Step.CONFIRM:   {_SET_UP: _SET_UP,  _WAITING: _CLOSED,  _OPEN: _CLOSED},
    Step.TAKE_BACK: {                   _WAITING: _SET_UP,  _OPEN: _SET_UP},
    Step.CALL_OFF:  {_SET_UP: _SET_UP},
}  # fmt: skip
"""Where each step leads from each phase. A step that is not listed for a phase is refused."""


class History:
    """What a command may look up of the past. A new campaign has none."""

    def find_entry(self, entry_id: str) -> Result | Note | None:
        """A closed result or a note, however old."""
        return None

    def before(self, result_id: str) -> tuple[State, Result] | None:
        """A closed result as it now stands, with the state just before it."""
        return None

    def undone(self) -> dict[str, tuple[Result | Note, list[Event]]]:
        """The results and notes that were lately undone, each with the events of its step."""
        return {}


class Transaction(Recorder):
    game: Game

    def __init__(self, game: Game, state: State, rng: Random, history: History | None = None) -> None:
        super().__init__(game, state, rng)
        self.history = history or History()
        self.sender = GM
        self.taught: Callable[[], Iterable[Pack]] = tuple
        """Gives the packs that the computer knows."""
        self.table = Table()
        """The real cards in play, for a command to look at."""
        self.dropped: list[str] = []
        """Ids of real cards that the command has put out of play."""
        self.called_off = False
        self._closed: dict[str, tuple[State, Result]] = {}

    @property
    def phase(self) -> Phase:
        return Phase.of(self.state)

    @property
    def packs(self) -> Mapping[str, Pack]:
        """Those that newer rules may name."""
        return with_shipped((*self.state.packs, *self.taught()))

    def emit(self, event: Event) -> None:
        event, self.state = advance(self.game, self.state, event)
        self.events.append(event)

    def before(self, result_id: str) -> tuple[State, Result]:
        if found := self._closed.get(result_id) or self.history.before(result_id):
            return found
        raise IllegalError("That result is no longer in the log.")

    def step(self, step: Step, result: Result | None = None) -> None:
        """The one way in which a result changes phase. WAIT and SHOW take the result as it now is."""
        phase, shown = TRANSITIONS[step].get(self.phase), self.state.open
        if not phase:
            raise IllegalError("The cards are already revealed.")
        self.called_off |= step is Step.CALL_OFF
        if result:
            stakes = (result.stakes, *(Task.of(self.state, giver).stakes for giver in result.takes))
            result = replace(result, id=result.id or self.new_id(), stakes=next(filter(None, stakes), ""))
            if shown:
                answered = shown.answer and shown.repeats
                result = replace(result, id=shown.id, answer=shown.answer, repeats=answered or ())
            if settled(self.game, self.state, result) != shown:
                self.emit(Opened(result))
        elif shown and phase is Phase.SET_UP:
            self.emit(Opened(None))
        elif shown and phase is Phase.CLOSED:
            self._close(shown)

    def _close(self, result: Result) -> None:
        before = self.state
        if self.events[-1:] == [Opened(result)]:
            self.events.pop()  # It need not be stored twice.
        closed = replace(result, pending=False, odds=(fingerprint(before, result), self.game.chance(before, result)))
        self._closed[result.id] = before, closed
        self.emit(Closed(closed))
        self.table = replace(self.table, faces=tuple(face for face in self.table.faces if not face.counted))
        waiting = Task.of(before).waiting
        for giver in result.takes:
            if giver != GM or not waiting:
                self.end_task(giver)
        if result.takes and result.character and result.character in waiting:
            mark_done(self, result.character, result.id)
        self.game.finish(self, result, before)

    def show(self, result: Result) -> None:
        self.step(Step.WAIT if result.pending else Step.SHOW, result)

    def record(self, result: Result) -> None:
        """A result that has no real cards to follow."""
        self.step(Step.CONFIRM)
        self.show(result)
        self.step(Step.CONFIRM)

    def drop(self, faces: Iterable[TableCard]) -> None:
        self.dropped += [face.id for face in faces]


class Command(ABC):
    for_players: ClassVar[bool] = False
    """A player may send it, if its `character` is their own."""
    power: ClassVar[Power | None] = None
    """What a player needs for that."""
    listed: ClassVar[bool] = True
    """A phone may send it only while its view lists it. The others have forms of their own on the page."""
    writes: ClassVar[bool] = False
    """It is for players only in a game that is a journal."""
    sets_up: ClassVar[bool] = False
    """It prepares a task."""

    def is_for_the_gm(self, game: Game, state: State) -> bool:
        """Whether a command that players may send holds something that they may not."""
        return False

    @classmethod
    def needs(cls, state: State, fields: Json) -> Power | None:
        return cls.power

    @abstractmethod
    def run(self, tx: Transaction) -> None:
        """Emit events, or raise a RulesError. The caller keeps nothing of a transaction that raised."""
