"""The task in hand, and the commands that play it."""

from dataclasses import asdict, dataclass, field
from typing import ClassVar

from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.errors import IllegalError
from rules.events import DeckMarked
from rules.game import Command, Turn, chosen_cards
from rules.state import GM, Character, State
from rules.text import one_of, within

ATTRIBUTES = ("Force", "Mind", "Heart", "Guts")
MAX_DIFFICULTY = 20
HAND, PLAYED, FINAL = "hand", "played", "final"


@dataclass(frozen=True)
class Task:
    character: str | None = None
    attribute: str | None = None
    skill: str | None = None
    difficulty: int | None = None
    committed: bool = False
    played: bool = False
    """The player is done without showing a real card: a virtual hand was played, or nothing was."""
    leftovers: list[str] = field(default_factory=list)
    """The last cards of the GM's virtual deck, dealt before a reshuffle, which anyone can work out."""

    @classmethod
    def of(cls, state: State) -> "Task":
        return cls(**state.play)

    def draws(self, character: Character | None) -> int | None:
        if not character or not self.attribute:
            return None
        return character.sheet[self.attribute] + character.sheet["skills"].get(self.skill, 0)


def clear_task(turn: Turn) -> None:
    turn.set(**asdict(Task()))


def put_under(turn: Turn, deck_id: str, pile: str) -> None:
    if cards := turn.state.decks[deck_id].pile(pile):
        turn.move(deck_id, cards, STOCK)
        turn.emit(DeckMarked(deck_id, estimate=True))


def exhaust(turn: Turn, character: Character) -> None:
    turn.emit(DeckMarked(character.id, exhausted=True))
    deck = turn.state.decks[character.id]
    if deck.virtual:
        turn.move(character.id, [turn.rng.choice(deck.pile(DISCARDS))], FINAL)
    turn.note("event", f"{character.name} is exhausted.")


def _task_of(turn: Turn, character_id: str) -> tuple[Task, Character]:
    """The task, which must be this character's or nobody's yet."""
    character, task = turn.state.character(character_id), Task.of(turn.state)
    if task.character not in (None, character.id):
        raise IllegalError(f"This task is not {character.name}'s.")
    return task, character


def _refuse_once_shown(turn: Turn) -> None:
    if turn.state.open:
        raise IllegalError("The cards are already revealed.")


@dataclass(frozen=True)
class SetTask(Command):
    """Name what the task calls for. An empty text clears a choice."""

    character: str | None = None
    attribute: str | None = None
    skill: str | None = None

    def run(self, turn: Turn) -> None:
        if Task.of(turn.state).committed:
            turn.close()
        if Task.of(turn.state).committed:
            raise IllegalError("The player has already committed. Finish the task, or undo.")
        if self.character is not None:
            chosen = turn.state.character(self.character).id if self.character else None
            if Task.of(turn.state).character not in (None, chosen):
                turn.close()
                turn.set(skill=None, played=False)
            turn.set(character=chosen)
        if self.attribute is not None:
            turn.set_up(attribute=one_of(self.attribute, ATTRIBUTES, "an attribute") if self.attribute else None)
        if self.skill is not None:
            character = turn.state.actor(Task.of(turn.state).character)
            skills = character.sheet["skills"] if character else ()
            turn.set_up(skill=one_of(self.skill, skills, "one of the character's skills") if self.skill else None)


@dataclass(frozen=True)
class SetDifficulty(Command):
    """With a virtual deck, this also deals the GM's cards face down."""

    difficulty: int

    def run(self, turn: Turn) -> None:
        within(self.difficulty, 1, MAX_DIFFICULTY, "The difficulty")
        turn.close()
        if Task.of(turn.state).committed and Task.of(turn.state).difficulty:
            raise IllegalError("The player has already committed to this difficulty.")
        turn.set(difficulty=self.difficulty)
        deck = turn.state.decks[GM]
        if deck.virtual:
            laid = deck.pile(PLAYED)
            if len(laid) > self.difficulty:
                turn.move(GM, laid[self.difficulty :], STOCK)
                turn.set(leftovers=[])
            elif self.difficulty - len(laid) > deck.count:
                turn.set(leftovers=[*laid, *deck.pile(STOCK)])
            turn.draw(GM, self.difficulty - len(laid), PLAYED)


@dataclass(frozen=True)
class Withdraw(Command):
    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, turn: Turn) -> None:
        _refuse_once_shown(turn)
        task = _task_of(turn, self.character)[0] if self.character else Task.of(turn.state)
        if task.committed:
            raise IllegalError("It is too late to withdraw: the player has committed.")
        character = turn.state.actor(self.character, task.character)
        put_under(turn, GM, PLAYED)
        turn.note("withdrawal", f"{character.name if character else 'The player'} withdraws.")
        clear_task(turn)


@dataclass(frozen=True)
class Commit(Command):
    """With a virtual deck, this also draws the player's cards."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, turn: Turn) -> None:
        _refuse_once_shown(turn)
        task, character = _task_of(turn, self.character)
        deck = turn.state.decks[character.id]
        if task.committed:
            raise IllegalError(f"{character.name} has already committed.")
        if turn.state.decks[GM].virtual and not task.difficulty:
            raise IllegalError("The GM has not set a difficulty yet.")
        if deck.virtual and not deck.exhausted:
            if (draws := task.draws(character)) is None:
                raise IllegalError("The GM has not named an attribute yet.")
            turn.draw(character.id, draws, HAND, reshuffle=False)
        turn.set(character=character.id, committed=True)


@dataclass(frozen=True)
class Play(Command):
    """Play cards of a virtual hand, or with any deck play nothing. The rest go under the deck, in `under`'s order."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""
    under: str = ""

    def run(self, turn: Turn) -> None:
        _refuse_once_shown(turn)
        task = _task_of(turn, self.character)[0] if self.character else Task.of(turn.state)
        character = turn.state.actor(self.character, task.character)
        deck = turn.state.decks[character.id] if character else None
        if task.played:
            raise IllegalError("The player has already played.")
        if deck and deck.virtual and not task.committed:
            raise IllegalError("Commit to the task first.")
        cards = chosen_cards(self.cards, deck.pile(HAND) if deck else ())
        if character and deck and deck.virtual:
            turn.move(character.id, cards, PLAYED)
            rest = [card for card in deck.pile(HAND) if card not in cards]
            first = chosen_cards(self.under, rest)
            turn.move(character.id, first + [card for card in rest if card not in first], HAND)
            put_under(turn, character.id, HAND)
        turn.set(character=character.id if character else None, committed=True, played=True)


@dataclass(frozen=True)
class Exhaust(Command):
    """Confirms that a real deck has run out. The next card that its player shows is their final card."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, turn: Turn) -> None:
        character = turn.state.character(self.character)
        turn.close()
        deck = turn.state.decks[character.id]
        if deck.virtual or deck.exhausted:
            raise IllegalError("Only a real deck that is still in use can be called exhausted.")
        exhaust(turn, character)


@dataclass(frozen=True)
class Rest(Command):
    for_players: ClassVar[bool] = True
    character: str

    def run(self, turn: Turn) -> None:
        character = turn.state.character(self.character)
        if turn.state.open and turn.state.open.character == character.id:
            turn.close()
        task = Task.of(turn.state)
        if task.committed and task.character == character.id:
            raise IllegalError(f"{character.name} must finish the task before resting.")
        turn.shuffle(character.id, (*SPENT_PILES, FINAL))
        turn.emit(DeckMarked(character.id, exhausted=False))
        turn.note("event", f"{character.name} rests.")


COMMANDS: dict[str, type[Command]] = {
    "task": SetTask,
    "difficulty": SetDifficulty,
    "withdraw": Withdraw,
    "commit": Commit,
    "play": Play,
    "exhaust": Exhaust,
    "rest": Rest,
}
