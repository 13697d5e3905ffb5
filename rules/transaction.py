"""One command being decided, and the states through which it may take a result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from random import Random
from typing import TYPE_CHECKING, Any

from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.errors import IllegalError
from rules.events import Closed, DeckMade, Event, Moved, Noted, Opened, PlayChanged, Shuffled, StakesSet
from rules.state import DeckDebit, Json, Note, Result, State
from rules.table import Table, TableCard

if TYPE_CHECKING:
    from rules.game import Game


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


class Transaction:
    """Collects the events of one command, applying each as it comes."""

    def __init__(
        self,
        game: "Game",
        state: State,
        rng: Random,
        find_entry: Callable[[str], Result | Note | None] = lambda _: None,
    ) -> None:
        self.game, self.state, self.rng, self.find_entry = game, state, rng, find_entry
        self.events: list[Event] = []
        self.table = Table()
        """The real cards in play, for a command to look at."""
        self.dropped: list[str] = []
        """Ids of real cards that the command has put out of play."""
        self.called_off = False

    @property
    def settings(self) -> Json:
        return self.game.settings(self.state)

    @property
    def phase(self) -> Phase:
        return Phase.of(self.state)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = event.apply(self.state)

    def new_id(self) -> str:
        return f"{self.rng.getrandbits(48):012x}"

    def step(self, step: Step, result: Result | None = None) -> None:
        """The one way in which a result changes phase. WAIT and SHOW take the result as it now is."""
        phase, shown = TRANSITIONS[step].get(self.phase), self.state.open
        if not phase:
            raise IllegalError("The cards are already revealed.")
        self.called_off |= step is Step.CALL_OFF
        if step is Step.CALL_OFF:
            self.set_stakes("")
        if result:
            result = replace(
                result,
                id=shown.id if shown else self.new_id(),
                answer=shown.answer if shown else "",
                repeats=self.repeats(result.charges),
                stakes=self.state.stakes if self.game.settles_task(self.state, result) else "",
            )
            if result != shown:
                self.emit(Opened(result))
        elif shown and phase is Phase.SET_UP:
            self.emit(Opened(None))
        elif shown and phase is Phase.CLOSED:
            if self.events[-1:] == [Opened(shown)]:
                self.events.pop()  # It need not be stored twice.
            self.emit(Closed(replace(shown, pending=False)))
            self.game.finish(self, shown)
            if shown.stakes and not self.game.task_goes_on(self.state):
                self.set_stakes("")

    def show(self, result: Result) -> None:
        self.step(Step.WAIT if result.pending else Step.SHOW, result)

    def record(self, result: Result) -> None:
        """A result that has no real cards to follow."""
        self.step(Step.CONFIRM)
        self.show(result)
        self.step(Step.CONFIRM)

    def repeats(self, debits: Iterable[DeckDebit]) -> tuple[DeckDebit, ...]:
        """The cards that the books call discarded already, or that are named twice."""
        found = []
        for debit in debits:
            deck = self.state.decks.get(debit.deck)
            if deck and debit.to in SPENT_PILES:
                left = [card for name, pile in deck.piles.items() if name not in SPENT_PILES for card in pile]
                again = [card for card in debit.cards if debit.cards.count(card) > left.count(card)]
                found.append(DeckDebit(debit.deck, tuple(dict.fromkeys(again))))
        return tuple(debit for debit in found if debit.cards)

    def drop(self, faces: Iterable[TableCard]) -> None:
        self.dropped += [face.id for face in faces]

    def set(self, **changes: Any) -> None:
        """Change the game's notes on the task in hand."""
        if changed := {key: value for key, value in changes.items() if self.state.play.get(key, ...) != value}:
            self.emit(PlayChanged(changed))

    def set_up(self, **changes: Any) -> None:
        """Fill in what the open result lacks. Changing what it has already begins the next task."""
        if any(self.state.play.get(key) not in (None, value) for key, value in changes.items()):
            self.step(Step.MOVE_ON)
        self.set(**changes)

    def set_stakes(self, text: str) -> None:
        if text != self.state.stakes:
            self.emit(StakesSet(text))

    def note(self, kind: str, text: str, before: str = "") -> None:
        self.emit(Noted(Note(self.new_id(), kind, text, before)))

    def make_deck(self, deck_id: str, virtual: bool) -> None:
        self.emit(DeckMade(deck_id, virtual, self._shuffled(self.game.cards) if virtual else tuple(self.game.cards)))

    def _shuffled(self, cards: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.game.stacked(self.rng.sample(cards, len(cards))))

    def move(self, deck_id: str, cards: Sequence[str], to: str = DISCARDS, *, source: str = "") -> None:
        if cards:
            self.emit(Moved(deck_id, tuple(cards), to, source))

    def shuffle(self, deck_id: str, gather: Sequence[str] = SPENT_PILES) -> None:
        deck = self.state.deck(deck_id)
        cards = [card for name in (STOCK, *gather) for card in deck.pile(name)] if deck.virtual else []
        self.emit(Shuffled(deck_id, tuple(gather), self._shuffled(cards)))

    def draw(self, deck_id: str, count: int, to: str, *, reshuffle: bool = True) -> list[str]:
        """Take up to `count` cards off a virtual deck, and the rest from its shuffled discards."""
        cards = list(self.state.decks[deck_id].pile(STOCK)[: max(count, 0)])
        self.move(deck_id, cards, to, source=STOCK)
        if len(cards) < count and reshuffle and self.state.decks[deck_id].spent:
            self.shuffle(deck_id)
            cards += self.draw(deck_id, count - len(cards), to, reshuffle=False)
        return cards
