"""The task in hand, and the commands that play it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import ClassVar, Literal, get_args

from rules.cards import Code
from rules.decks import DISCARDS, SPENT_PILES, STOCK
from rules.errors import IllegalError
from rules.events import DeckMarked
from rules.game import Command, Power
from rules.group import WITHDRAWN, GroupRecord, mark_done, still_to_play
from rules.state import GM, PLAYER, Character, Json, State
from rules.table import Table, chosen_cards, known
from rules.text import one_of, within
from rules.transaction import Step, Transaction

Attribute = Literal["Force", "Mind", "Heart", "Guts"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
MAX_DIFFICULTY = 20
HAND, PLAYED, FINAL = "hand", "played", "final"


@dataclass(frozen=True)
class Task(GroupRecord):
    character: str | None = None
    """In a group, the one whose cards the GM has said come next."""
    attribute: Attribute | None = None
    skill: str | None = None
    difficulty: int | None = None
    committed: bool = False
    played: bool = False
    """The player is done without showing a real card: a virtual hand was played, or nothing was."""
    leftovers: list[Code] = field(default_factory=list)
    """The last cards of the GM's virtual deck, dealt before a reshuffle, which anyone can work out."""
    opponent: str | None = None
    """A character who plays in the GM's place."""
    opponent_attribute: Attribute | None = None
    opponent_skill: str | None = None
    drawn: list[str] = field(default_factory=list)
    hands: dict[str, list[Code]] = field(default_factory=dict)
    """Where several characters play, these two say for each what `committed` and `played` say for one."""
    standing: list[Code] = field(default_factory=list)
    """The GM's cards, once they have been turned for the first of a group."""

    @property
    def several(self) -> list[str]:
        """Those who have yet to get their result, in a task that is not one character's."""
        return [self.character, self.opponent] if self.character and self.opponent else self.waiting

    @property
    def under_way(self) -> bool:
        return self.committed or bool(self.drawn or self.standing)

    def own(self, key: str) -> "Task":
        """The task as it stands for one of those who play it."""
        if not self.several:
            return self
        own = replace(self, character=key, committed=key in self.drawn, played=key in self.hands)
        if key == self.opponent:
            return replace(own, attribute=self.opponent_attribute or self.attribute, skill=self.opponent_skill)
        return own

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


def call_off(tx: Transaction) -> None:
    """Virtual cards that were dealt go under their decks."""
    for deck_id in tx.state.decks:
        put_under(tx, deck_id, PLAYED)
        put_under(tx, deck_id, HAND)
    clear_task(tx)
    tx.set_stakes("")


def end_if_all_are_done(tx: Transaction) -> None:
    task = Task.of(tx.state)
    if not task.waiting:
        tx.set(**asdict(Task(group=task.group, group_results=task.group_results)))


def commit(tx: Transaction, key: str | None, played: list[str] | None = None) -> None:
    task = Task.of(tx.state)
    if not (task.several and key):
        tx.set(character=key, committed=True, played=played is not None)
        return
    tx.set(drawn=list(dict.fromkeys([*task.drawn, key])))
    if played is not None:
        tx.set(hands=task.hands | {key: played})
        if task.waiting and task.character == key:
            tx.set(character=None)


def attribute_named(tx: Transaction, text: str) -> Attribute | None:
    names = {tx.settings[each]: each for each in ATTRIBUTES} | {each: each for each in ATTRIBUTES}
    return names[one_of(text, names, "an attribute")] if text else None


def skills_of(state: State, keys: Sequence[str]) -> dict[str, int]:
    return {name: rating for key in keys for name, rating in state.characters[key].sheet["skills"].items()}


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
    if character.id not in (task.several or [named or character.id]):
        raise IllegalError(f"This task is not {character.name}'s.")
    return task.own(character.id), character


def _before_the_reveal(tx: Transaction) -> None:
    """In a group, one member's verdict holds up nobody else."""
    if still_to_play(tx.state):
        tx.step(Step.MOVE_ON)
    tx.step(Step.CHOOSE)


@dataclass(frozen=True)
class SetTask(Command):
    """Name what the task calls for. An empty text clears a choice."""

    character: str | None = None
    attribute: str | None = None
    skill: str | None = None

    def run(self, tx: Transaction) -> None:
        if Task.of(tx.state).committed or Task.of(tx.state).several:
            tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        only_says_who_is_next = task.waiting and self.attribute is None and self.skill is None
        if (task.committed or task.drawn) and not only_says_who_is_next:
            raise IllegalError("The player has already committed. Finish the task, or undo.")
        if self.character is not None:
            self._choose(tx, tx.state.character(self.character).id if self.character else None)
        if self.attribute is not None:
            tx.set_up(attribute=attribute_named(tx, self.attribute))
        if self.skill is not None:
            character = tx.state.actor(Task.of(tx.state).character)
            skills = skills_of(tx.state, task.waiting or ([character.id] if character else []))
            tx.set_up(skill=one_of(self.skill, skills, "one of the character's skills") if self.skill else None)

    def _choose(self, tx: Transaction, chosen: str | None) -> None:
        task = Task.of(tx.state)
        if task.waiting and chosen:
            _task_of(tx, chosen)
            if not tx.state.decks[chosen].virtual:  # Their hand is to be given anew.
                hands = {key: cards for key, cards in task.hands.items() if key != chosen}
                tx.set(hands=hands, drawn=[key for key in task.drawn if key != chosen])
        elif not task.waiting and task.character not in (None, chosen):
            tx.step(Step.MOVE_ON)
            tx.set(skill=None, played=False)
            if task.opponent and chosen in (None, task.opponent):
                tx.set(opponent=None, opponent_attribute=None, opponent_skill=None)
        tx.set(character=chosen)


@dataclass(frozen=True)
class StartTask(Command):
    """A player names their own task, or with `cancel` thinks better of it. The difficulty stays the GM's to set."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    character: str
    attribute: str | None = None
    skill: str | None = None
    cancel: bool = False

    def run(self, tx: Transaction) -> None:
        if tx.state.open:
            tx.step(Step.MOVE_ON)
            tx.table = Table()  # Those cards were the last task's.
        task = _task_of(tx, self.character)[0]
        if task.several:
            raise IllegalError("The GM names what a task of several characters calls for.")
        if self.cancel and (task.difficulty or tx.table.backs.get(GM)):
            raise IllegalError("The GM has laid the cards. Withdraw instead.")
        if self.cancel:
            tx.drop(face for face in tx.table.side(PLAYER) if face.owner == self.character and not face.seen)
        (SetTask("", "", "") if self.cancel else SetTask(self.character, self.attribute, self.skill)).run(tx)


@dataclass(frozen=True)
class SetDifficulty(Command):
    """With a virtual deck, this also deals the GM's cards face down."""

    difficulty: int

    def run(self, tx: Transaction) -> None:
        within(self.difficulty, 1, MAX_DIFFICULTY, "The difficulty")
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.opponent:
            raise IllegalError("Two characters who oppose each other need no difficulty.")
        if task.standing or (task.under_way and task.difficulty):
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
        _before_the_reveal(tx)
        task = _task_of(tx, self.character)[0] if self.character else Task.of(tx.state)
        if task.committed or (task.drawn and not self.character):
            raise IllegalError("It is too late to withdraw: the player has committed.")
        character = tx.state.actor(self.character, task.character)
        if self.character and task.waiting and (task.standing or len(task.waiting) > 1):
            mark_done(tx, self.character, WITHDRAWN)
            tx.note("event", f"{tx.state.character(self.character).name} withdraws.")
            tx.set(character=None)
            end_if_all_are_done(tx)
            if not Task.of(tx.state).waiting:
                tx.set_stakes("")
            return
        tx.step(Step.CALL_OFF)
        if not tx.state.decks[GM].virtual:
            tx.move(GM, known(tx.table.side(GM)))
        who = "The group" if len(task.waiting) > 1 else character.name if character else "The player"
        tx.note("withdrawal", f"{who} withdraws.")
        call_off(tx)


@dataclass(frozen=True)
class DiscardTurned(Command):
    """The GM's cards were turned, and then swept away with nothing played against them."""

    cards: tuple[str, ...]

    def run(self, tx: Transaction) -> None:
        tx.move(GM, self.cards)
        tx.note("event", "Nothing was played, and the GM's cards are discarded.")
        if not Task.of(tx.state).under_way:
            call_off(tx)


@dataclass(frozen=True)
class Commit(Command):
    """With a virtual deck, this also draws the player's cards."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        _before_the_reveal(tx)
        task, character = _task_of(tx, self.character)
        deck = tx.state.decks[character.id]
        if task.committed:
            raise IllegalError(f"{character.name} has already committed.")
        if tx.state.decks[GM].virtual and not (task.difficulty or task.standing or task.opponent):
            raise IllegalError("The GM has not set a difficulty yet.")
        if deck.virtual and not deck.exhausted:
            if (draws := task.draws(character)) is None:
                raise IllegalError("The GM has not named an attribute yet.")
            tx.draw(character.id, draws, HAND, reshuffle=False)
        commit(tx, character.id)


@dataclass(frozen=True)
class Play(Command):
    """Play cards of a virtual hand, or with any deck play nothing. The rest go under the deck, in `under`'s order."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""
    under: str = ""

    def run(self, tx: Transaction) -> None:
        _before_the_reveal(tx)
        task = _task_of(tx, self.character)[0] if self.character else Task.of(tx.state)
        if task.several and not self.character:
            raise IllegalError("Say which character plays.")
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
        commit(tx, character.id if character else None, cards)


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


def _rest(tx: Transaction, character: Character) -> None:
    if tx.state.open and character.id in (tx.state.open.character, Task.of(tx.state).opponent):
        tx.step(Step.MOVE_ON)
    task = Task.of(tx.state)
    if character.id in (task.several or [task.character or ""]) and task.own(character.id).committed:
        raise IllegalError(f"{character.name} must finish the task before resting.")
    tx.shuffle(character.id, (*SPENT_PILES, FINAL))
    tx.emit(DeckMarked(character.id, exhausted=False))


@dataclass(frozen=True)
class Rest(Command):
    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        _rest(tx, character := tx.state.character(self.character))
        tx.note("event", f"{character.name} rests.")


@dataclass(frozen=True)
class RestParty(Command):
    def run(self, tx: Transaction) -> None:
        for character in tx.state.characters.values():
            _rest(tx, character)
        tx.note("event", "The party rests.")


COMMANDS: dict[str, type[Command]] = {
    "task": SetTask,
    "start_task": StartTask,
    "difficulty": SetDifficulty,
    "withdraw": Withdraw,
    "commit": Commit,
    "play": Play,
    "exhaust": Exhaust,
    "rest": Rest,
    "rest_party": RestParty,
}
