"""What a game supplies, and the turn in which a command is decided."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar

from rules.cards import JOKER, codes, parse_cards
from rules.decks import DISCARDS, SPENT_PILES, STOCK, full_deck
from rules.errors import IllegalError
from rules.events import Closed, DeckMade, Event, Moved, Noted, Opened, PlayChanged, Shuffled
from rules.options import Option, defaults
from rules.state import Charge, Json, Note, Result, State

JOKER_CODE = str(JOKER)
MAX_CARDS_A_SIDE = 52


@dataclass(frozen=True)
class Lying:
    """A face-up card that is in play. `card` is None while it is in doubt."""

    id: str
    side: str
    card: str | None
    owner: str | None = None


@dataclass(frozen=True)
class Table:
    """The real cards in play, oldest first, whether seen, typed or photographed."""

    faces: tuple[Lying, ...] = ()
    backs: Mapping[str, int] = field(default_factory=dict)
    laid: Mapping[str, int] = field(default_factory=dict)
    """How many lay face down on each side before the first was turned."""

    def side(self, side: str) -> list[Lying]:
        """Without jokers, for the games that have none."""
        return [lying for lying in self.faces if lying.side == side and lying.card != JOKER_CODE]

    @property
    def joker_warnings(self) -> list[str]:
        jokers = any(lying.card == JOKER_CODE for lying in self.faces)
        return ["A joker is on the table. It is no part of this game, and is not counted."] if jokers else []


@dataclass(frozen=True)
class Meaning:
    """What a table of cards amounts to. Empty while it is incomplete."""

    result: Result | None = None
    used: Sequence[Lying] = ()
    final: bool = False
    """No further card can change the result, so it is closed at once."""
    command: "Command | None" = None


@dataclass(frozen=True)
class Viewer:
    is_gm: bool = False
    seats: frozenset[str] = frozenset()
    """Whose hands the viewer holds: a player's own, or for the GM those of everyone without a phone."""


@dataclass(frozen=True)
class Changes:
    """A correction to a result. None leaves a thing as it was."""

    character: str | None = None
    gm: str | None = None
    player: str | None = None
    details: Json = field(default_factory=dict)


class Command(ABC):
    for_players: ClassVar[bool] = False
    """A player may send it, if its `character` is their own."""

    @abstractmethod
    def run(self, turn: "Turn") -> None:
        """Emit events, or raise a RulesError. The caller keeps nothing of a turn that raised."""


class Game(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    sides: ClassVar[dict[str, str]]
    """Its zones, with their labels."""
    shared_decks: ClassVar[dict[str, str]]
    deck_each: ClassVar[bool] = False
    jokers: ClassVar[int] = 0
    options: ClassVar[tuple[Option, ...]]
    sheet: ClassVar[tuple[Option, ...]]
    commands: ClassVar[dict[str, type[Command]]]

    def settings(self, state: State) -> Json:
        return defaults(self.options) | state.settings

    def check_settings(self, settings: Json) -> None:  # noqa: B027
        """Refuse settings that contradict each other."""

    def arrange(self, turn: "Turn") -> None:  # noqa: B027
        """Tidy up after characters or decks have changed."""

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        """Whether cards from this character's phone would count as their own."""
        return True

    @abstractmethod
    def read(self, state: State, table: Table) -> Meaning: ...

    @abstractmethod
    def finish(self, turn: "Turn", result: Result) -> None:
        """Ready the next task, now that `result` is closed."""

    @abstractmethod
    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        """The result as it should have been, under the settings that it was played with."""

    @abstractmethod
    def show(self, result: Result, viewer: Viewer) -> Json | None:
        """A result as the viewer may see it: its outcome, and how to put it on a page."""

    @abstractmethod
    def view(self, state: State, table: Table, viewer: Viewer) -> Json:
        """The task in hand as the viewer may see it."""

    @abstractmethod
    def deck_of(self, result: Result) -> str | None:
        """The deck of whoever the result belongs to."""

    def deck_level(self, state: State, deck_id: str) -> int | None:
        """How many cards are left, or None where the books cannot know."""
        return state.decks[deck_id].count


class Turn:
    """Collects the events of one command, applying each as it comes."""

    def __init__(
        self, game: Game, state: State, rng: Random, find_result: Callable[[str], Result | None] = lambda _: None
    ) -> None:
        self.game, self.state, self.rng, self.find_result = game, state, rng, find_result
        self.events: list[Event] = []

    @property
    def settings(self) -> Json:
        return self.game.settings(self.state)

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = event.apply(self.state)

    def new_id(self) -> str:
        return f"{self.rng.getrandbits(48):012x}"

    def set(self, **changes: Any) -> None:
        """Change the game's notes on the task in hand."""
        if changed := {key: value for key, value in changes.items() if self.state.play.get(key, ...) != value}:
            self.emit(PlayChanged(changed))

    def note(self, kind: str, text: str) -> None:
        self.emit(Noted(Note(self.new_id(), kind, text)))

    def make_deck(self, deck_id: str, virtual: bool) -> None:
        cards = full_deck(self.game.jokers)
        self.emit(DeckMade(deck_id, virtual, tuple(self.rng.sample(cards, len(cards)) if virtual else cards)))

    def move(self, deck_id: str, cards: Sequence[str], to: str = DISCARDS) -> None:
        if cards:
            self.emit(Moved(deck_id, tuple(cards), to))

    def shuffle(self, deck_id: str, gather: Sequence[str] = SPENT_PILES) -> None:
        deck = self.state.deck(deck_id)
        cards = [card for name in (STOCK, *gather) for card in deck.pile(name)] if deck.virtual else []
        self.emit(Shuffled(deck_id, tuple(gather), tuple(self.rng.sample(cards, len(cards)))))

    def draw(self, deck_id: str, count: int, to: str, *, reshuffle: bool = True) -> list[str]:
        """Take up to `count` cards off a virtual deck, and the rest from its shuffled discards."""
        cards = list(self.state.decks[deck_id].pile(STOCK)[: max(count, 0)])
        self.move(deck_id, cards, to)
        if len(cards) < count and reshuffle and self.state.decks[deck_id].spent:
            self.shuffle(deck_id)
            cards += self.draw(deck_id, count - len(cards), to, reshuffle=False)
        return cards

    def open(self, result: Result) -> None:
        """Show a result, or bring the open one up to date."""
        earlier = self.state.open
        result = replace(
            result,
            id=earlier.id if earlier else self.new_id(),
            answer=earlier.answer if earlier else "",
            repeats=self._repeats(result),
        )
        if result != earlier:
            self.emit(Opened(result))

    def _repeats(self, result: Result) -> tuple[Charge, ...]:
        found = []
        for charge in result.charges:
            spent = self.state.decks[charge.deck].spent if charge.to in SPENT_PILES else ()
            if cards := tuple(card for card in charge.cards if card in spent):
                found.append(Charge(charge.deck, cards))
        return tuple(found)

    def close(self) -> None:
        if result := self.state.open:
            # A result that is closed by the command that opened it need not be stored twice.
            self.events = [event for event in self.events if not (isinstance(event, Opened) and event.result == result)]
            self.emit(Closed(replace(result, pending=False)))
            self.game.finish(self, result)

    def record(self, result: Result) -> None:
        """A result that has no cards to wait for. Any open result must be closed first."""
        result = replace(result, id=self.new_id())
        self.emit(Closed(result))
        self.game.finish(self, result)

    def set_up(self, **changes: Any) -> None:
        """Fill in what the open result lacks. Changing what it has already begins the next task."""
        if any(self.state.play.get(key) not in (None, value) for key, value in changes.items()):
            self.close()
        self.set(**changes)


def typed_cards(text: str, *, jokers: bool = False) -> list[str]:
    cards = codes(parse_cards(text))
    if len(cards) > MAX_CARDS_A_SIDE:
        raise IllegalError(f"A side is limited to {MAX_CARDS_A_SIDE} cards.")
    if JOKER_CODE in cards and not jokers:
        raise IllegalError("Jokers are no part of this game.")
    return cards


def chosen_cards(text: str, hand: Sequence[str]) -> list[str]:
    cards = typed_cards(text)
    if wrong := [card for card in cards if card not in hand or cards.count(card) > 1]:
        raise IllegalError(f"{wrong[0]} is not in that hand, or was named twice.")
    return cards


def refuse_if_dealt(dealt: bool) -> None:
    if dealt:
        raise IllegalError("Upcard dealt those cards from a virtual deck, so they cannot be changed. Use undo.")
