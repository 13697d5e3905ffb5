"""The task in hand, and the commands that play it."""

from dataclasses import asdict, dataclass, field
from typing import ClassVar, Literal, get_args

from rules.cards import Code
from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.errors import IllegalError
from rules.events import DeckMarked
from rules.game import Command, PlayRecord
from rules.state import GM, PLAYER, Character, Json
from rules.table import chosen_cards, known
from rules.text import one_of, within
from rules.transaction import Step, Transaction

Attribute = Literal["Force", "Mind", "Heart", "Guts"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
MAX_DIFFICULTY = 20
HAND, PLAYED, FINAL = "hand", "played", "final"


@dataclass(frozen=True)
class Task(PlayRecord):
    character: str | None = None
    attribute: Attribute | None = None
    skill: str | None = None
    difficulty: int | None = None
    committed: bool = False
    played: bool = False
    """The player is done without showing a real card: a virtual hand was played, or nothing was."""
    leftovers: list[Code] = field(default_factory=list)
    """The last cards of the GM's virtual deck, dealt before a reshuffle, which anyone can work out."""

    def draws(self, character: Character | None) -> int | None:
        if not character or not self.attribute:
            return None
        return character.sheet[self.attribute] + character.sheet["skills"].get(self.skill, 0)


def called(attribute: str | None, settings: Json) -> str | None:
    """A table may give an attribute another name. Sheets and commands still go by the first."""
    return attribute and settings.get(attribute, attribute)


def clear_task(tx: Transaction) -> None:
    tx.set(**asdict(Task()))


def put_under(tx: Transaction, deck_id: str, pile: str) -> None:
    if cards := tx.state.decks[deck_id].pile(pile):
        tx.move(deck_id, cards, STOCK)
        tx.emit(DeckMarked(deck_id, estimate=True))


def exhaust(tx: Transaction, character: Character) -> None:
    tx.emit(DeckMarked(character.id, exhausted=True))
    deck = tx.state.decks[character.id]
    if deck.virtual:
        tx.move(character.id, [tx.rng.choice(deck.pile(DISCARDS))], FINAL)
    tx.note("event", f"{character.name} is exhausted.")


def _task_of(tx: Transaction, character_id: str) -> tuple[Task, Character]:
    """The task, which must be this character's or nobody's yet."""
    character, task = tx.state.character(character_id), Task.of(tx.state)
    named = task.character or next((face.owner for face in tx.table.side(PLAYER) if face.owner), None)
    if named not in (None, character.id):
        raise IllegalError(f"This task is not {character.name}'s.")
    return task, character


@dataclass(frozen=True)
class SetTask(Command):
    """Name what the task calls for. An empty text clears a choice."""

    character: str | None = None
    attribute: str | None = None
    skill: str | None = None

    def run(self, tx: Transaction) -> None:
        if Task.of(tx.state).committed:
            tx.step(Step.MOVE_ON)
        if Task.of(tx.state).committed:
            raise IllegalError("The player has already committed. Finish the task, or undo.")
        if self.character is not None:
            chosen = tx.state.character(self.character).id if self.character else None
            if Task.of(tx.state).character not in (None, chosen):
                tx.step(Step.MOVE_ON)
                tx.set(skill=None, played=False)
            tx.set(character=chosen)
        if self.attribute is not None:
            names = {tx.settings[each]: each for each in ATTRIBUTES} | {each: each for each in ATTRIBUTES}
            tx.set_up(attribute=names[one_of(self.attribute, names, "an attribute")] if self.attribute else None)
        if self.skill is not None:
            character = tx.state.actor(Task.of(tx.state).character)
            skills = character.sheet["skills"] if character else ()
            tx.set_up(skill=one_of(self.skill, skills, "one of the character's skills") if self.skill else None)


@dataclass(frozen=True)
class SetDifficulty(Command):
    """With a virtual deck, this also deals the GM's cards face down."""

    difficulty: int

    def run(self, tx: Transaction) -> None:
        within(self.difficulty, 1, MAX_DIFFICULTY, "The difficulty")
        tx.step(Step.MOVE_ON)
        if Task.of(tx.state).committed and Task.of(tx.state).difficulty:
            raise IllegalError("The player has already committed to this difficulty.")
        tx.set(difficulty=self.difficulty)
        deck = tx.state.decks[GM]
        if deck.virtual:
            laid = deck.pile(PLAYED)
            if len(laid) > self.difficulty:
                tx.move(GM, laid[self.difficulty :], STOCK)
                tx.set(leftovers=[])
            elif self.difficulty - len(laid) > deck.count:
                tx.set(leftovers=[*laid, *deck.pile(STOCK)])
            tx.draw(GM, self.difficulty - len(laid), PLAYED)


@dataclass(frozen=True)
class Withdraw(Command):
    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CALL_OFF)
        task = _task_of(tx, self.character)[0] if self.character else Task.of(tx.state)
        if task.committed:
            raise IllegalError("It is too late to withdraw: the player has committed.")
        character = tx.state.actor(self.character, task.character)
        put_under(tx, GM, PLAYED)
        if not tx.state.decks[GM].virtual:
            tx.move(GM, known(tx.table.side(GM)))
        tx.note("withdrawal", f"{character.name if character else 'The player'} withdraws.")
        clear_task(tx)


@dataclass(frozen=True)
class DiscardTurned(Command):
    """The GM's cards were turned, and then swept away with nothing played against them."""

    cards: tuple[str, ...]

    def run(self, tx: Transaction) -> None:
        tx.move(GM, self.cards)
        tx.note("event", "Nothing was played, and the GM's cards are discarded.")
        if not Task.of(tx.state).committed:
            clear_task(tx)


@dataclass(frozen=True)
class Commit(Command):
    """With a virtual deck, this also draws the player's cards."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CHOOSE)
        task, character = _task_of(tx, self.character)
        deck = tx.state.decks[character.id]
        if task.committed:
            raise IllegalError(f"{character.name} has already committed.")
        if tx.state.decks[GM].virtual and not task.difficulty:
            raise IllegalError("The GM has not set a difficulty yet.")
        if deck.virtual and not deck.exhausted:
            if (draws := task.draws(character)) is None:
                raise IllegalError("The GM has not named an attribute yet.")
            tx.draw(character.id, draws, HAND, reshuffle=False)
        tx.set(character=character.id, committed=True)


@dataclass(frozen=True)
class Play(Command):
    """Play cards of a virtual hand, or with any deck play nothing. The rest go under the deck, in `under`'s order."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""
    under: str = ""

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CHOOSE)
        task = _task_of(tx, self.character)[0] if self.character else Task.of(tx.state)
        character = tx.state.actor(self.character, task.character)
        deck = tx.state.decks[character.id] if character else None
        if task.played:
            raise IllegalError("The player has already played.")
        if deck and deck.virtual and not task.committed:
            raise IllegalError("Commit to the task first.")
        cards = chosen_cards(self.cards, deck.pile(HAND) if deck else ())
        if character and deck and deck.virtual:
            tx.move(character.id, cards, PLAYED)
            rest = [card for card in deck.pile(HAND) if card not in cards]
            first = chosen_cards(self.under, rest)
            tx.move(character.id, first + [card for card in rest if card not in first], HAND)
            put_under(tx, character.id, HAND)
        tx.set(character=character.id if character else None, committed=True, played=True)


@dataclass(frozen=True)
class Exhaust(Command):
    """Confirms that a real deck has run out. The next card that its player shows is their final card."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        character = tx.state.character(self.character)
        tx.step(Step.MOVE_ON)
        deck = tx.state.decks[character.id]
        if deck.virtual or deck.exhausted:
            raise IllegalError("Only a real deck that is still in use can be called exhausted.")
        exhaust(tx, character)


@dataclass(frozen=True)
class Rest(Command):
    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        character = tx.state.character(self.character)
        if tx.state.open and tx.state.open.character == character.id:
            tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.committed and task.character == character.id:
            raise IllegalError(f"{character.name} must finish the task before resting.")
        tx.shuffle(character.id, (*SPENT_PILES, FINAL))
        tx.emit(DeckMarked(character.id, exhausted=False))
        tx.note("event", f"{character.name} rests.")


COMMANDS: dict[str, type[Command]] = {
    "task": SetTask,
    "difficulty": SetDifficulty,
    "withdraw": Withdraw,
    "commit": Commit,
    "play": Play,
    "exhaust": Exhaust,
    "rest": Rest,
}
