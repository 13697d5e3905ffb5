"""The commands that play a task."""

from dataclasses import dataclass, replace
from typing import ClassVar

from rules.commands import Correct
from rules.decks import FINAL, SPENT_PILES, STOCK
from rules.draconis.contest import Contest
from rules.draconis.task import (
    HAND,
    MAX_DIFFICULTY,
    PLAYED,
    Task,
    attribute_named,
    call_off,
    commit,
    exhaust,
    put_under,
    skills_of,
)
from rules.errors import IllegalError
from rules.events import DeckMarked
from rules.game import Power
from rules.group import mark_done, still_to_play
from rules.packs import labels
from rules.state import GM, PLAYER, Character
from rules.table import chosen_cards, known
from rules.tasks import WITHDRAWN
from rules.text import one_of, within
from rules.transaction import Command, Step, Transaction


def _task_of(tx: Transaction, character_id: str) -> tuple[Task, Character]:
    """The task, which must be this character's or nobody's yet."""
    character, task = tx.state.character(character_id), Task.of(tx.state)
    acting = Contest.gather(tx.state, tx.table).character or character
    if character.id not in (task.several or [acting.id]):
        raise IllegalError(f"This task is not {character.name}'s.")
    return task.own(character.id), character


def _before_the_reveal(tx: Transaction) -> None:
    """In a group, one member's verdict holds up nobody else."""
    if still_to_play(tx.state):
        tx.step(Step.MOVE_ON)
    tx.step(Step.CHOOSE)


@dataclass(frozen=True)
class SetTask(Command):
    """Name what the task calls for. An empty text clears a choice. With `anew`, no open result is filled in."""

    sets_up: ClassVar[bool] = True
    character: str | None = None
    attribute: str | None = None
    skill: str | None = None
    difficulty: int | None = None
    anew: bool = False

    def run(self, tx: Transaction) -> None:
        if self.anew or Task.of(tx.state).committed or Task.of(tx.state).several:
            tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        only_says_who_is_next = task.waiting and self.attribute is None and self.skill is None
        if (task.committed or task.drawn) and not only_says_who_is_next:
            raise IllegalError("The player has already committed. Finish the task, or undo.")
        chosen = self.character and tx.state.character(self.character).id
        attribute, skill = (
            self.attribute and attribute_named(tx.settings, self.attribute),
            (self.skill or "").casefold(),
        )
        shown = tx.state.open
        changes = ((chosen, task.owner or shown and shown.character), (attribute, task.attribute))
        changes_skill = self.skill is not None and task.skill and skill != task.skill.casefold()
        if changes_skill or any(new is not None and old and new != old for new, old in changes):
            # What an open result lacks is filled in. To change what it has is to begin the next task.
            tx.step(Step.MOVE_ON)
        task = Task.of(tx.state) if chosen is None else self._chosen(tx, chosen or None)
        if self.attribute is not None:
            task = replace(task, attribute=attribute or None)
        if self.skill is not None:
            tx.put(task)
            character = Contest.gather(tx.state, tx.table).character
            skills = skills_of(tx.state, task.waiting or ([character.id] if character else []))
            task = replace(task, skill=one_of(self.skill, skills, "one of the character's skills") if skill else None)
        tx.put(task)
        if self.difficulty is not None:
            SetDifficulty(self.difficulty).run(tx)

    def _chosen(self, tx: Transaction, chosen: str | None) -> Task:
        task = Task.of(tx.state)
        if task.waiting and chosen:
            _task_of(tx, chosen)
            if not tx.state.decks[chosen].virtual:  # Their hand is to be given anew.
                hands = {key: cards for key, cards in task.hands.items() if key != chosen}
                task = replace(task, hands=hands, drawn=[key for key in task.drawn if key != chosen])
        elif not task.waiting and task.owner not in (None, chosen):
            task = replace(task.unopposed() if chosen in (None, task.opponent) else task, skill=None, played=False)
        return replace(task, owner=chosen)


@dataclass(frozen=True)
class StartTask(Command):
    """A player names their own task, or with `cancel` thinks better of it. The difficulty stays the GM's to set."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    sets_up: ClassVar[bool] = True
    character: str
    attribute: str | None = None
    skill: str | None = None
    cancel: bool = False

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        task = _task_of(tx, self.character)[0]
        if task.several:
            raise IllegalError("The GM names what a task of several characters calls for.")
        if self.cancel and (task.difficulty or Contest.gather(tx.state, tx.table).difficulty):
            raise IllegalError("The GM has laid the cards. Withdraw instead.")
        if self.cancel:
            tx.drop(face for face in tx.table.side(PLAYER) if face.owner == self.character and not face.seen)
        (SetTask("", "", "") if self.cancel else SetTask(self.character, self.attribute, self.skill)).run(tx)


@dataclass(frozen=True)
class SetDifficulty(Command):
    """With a virtual deck, this also deals the GM's cards face down."""

    sets_up: ClassVar[bool] = True
    difficulty: int

    def run(self, tx: Transaction) -> None:
        within(self.difficulty, 1, MAX_DIFFICULTY, "The difficulty")
        tx.step(Step.MOVE_ON)
        task = Task.of(tx.state)
        if task.opponent:
            raise IllegalError("Two characters who oppose each other need no difficulty.")
        if task.first or (task.under_way and task.difficulty):
            raise IllegalError("The player has already committed to this difficulty.")
        deck, laid = tx.state.decks[GM], tx.state.decks[GM].pile(PLAYED)
        if deck.virtual:
            tx.move(GM, laid[self.difficulty :], STOCK, source=PLAYED)
            if len(laid) > self.difficulty:
                task = replace(task, leftovers=[])
            elif self.difficulty - len(laid) > deck.count:
                task = replace(task, leftovers=[*laid, *deck.pile(STOCK)])
            tx.draw(GM, self.difficulty - len(laid), PLAYED)
        tx.put(replace(task, difficulty=self.difficulty))


@dataclass(frozen=True)
class Withdraw(Command):
    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        _before_the_reveal(tx)
        task = _task_of(tx, self.character)[0] if self.character else Task.of(tx.state)
        if task.committed or (task.drawn and not self.character):
            raise IllegalError("It is too late to withdraw: the player has committed.")
        character = tx.state.actor(self.character, task.owner)
        if self.character and task.waiting and (task.first or len(task.waiting) > 1):
            mark_done(tx, self.character, WITHDRAWN)
            tx.note("event", f"{tx.state.character(self.character).name} withdraws.")
            return
        tx.step(Step.CALL_OFF)
        if not tx.state.decks[GM].virtual:
            tx.move(GM, known(tx.table.side(GM)), source=STOCK)
        who = "The group" if len(task.waiting) > 1 else character.name if character else "The player"
        tx.note("withdrawal", f"{who} withdraws.")
        call_off(tx)


def discard_turned(tx: Transaction) -> None:
    """The GM's cards were turned, and then swept away with nothing played against them."""
    tx.move(GM, known(turned := [face for face in tx.table.swept if tx.game.counts(tx.state, face)]), source=STOCK)
    tx.drop(turned)
    tx.note("event", f"Nothing was played, and the GM's cards are discarded: {labels(known(turned))}.")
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
        if tx.state.decks[GM].virtual and not (task.difficulty or task.first or task.opponent):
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
        character = tx.state.actor(self.character, task.owner)
        deck = tx.state.decks[character.id] if character else None
        if task.played:
            raise IllegalError("The player has already played.")
        if deck and deck.virtual and not task.committed:
            raise IllegalError("Commit to the task first.")
        cards = chosen_cards(self.cards, deck.pile(HAND) if deck else ())
        if character and deck and deck.virtual:
            tx.move(character.id, cards, PLAYED, source=HAND)
            rest = [card for card in deck.pile(HAND) if card not in cards]
            first = chosen_cards(self.under, rest)
            tx.move(character.id, first + [card for card in rest if card not in first], HAND, source=HAND)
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
    if character.id in (task.several or [task.owner or ""]) and task.own(character.id).committed:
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


@dataclass(frozen=True)
class CorrectTask(Correct):
    """A group shares the GM's cards, which are those of its first result."""

    def run(self, tx: Transaction) -> None:
        if tx.state.open and tx.state.open.id == self.result:
            tx.step(Step.CONFIRM)
        if (first := tx.before(self.result)[1].inputs.get("first")) and GM in self.sides:
            Correct(sides={GM: self.sides[GM]}, result=first).run(tx)
        super().run(tx)


COMMANDS: dict[str, type[Command]] = {
    "correct": CorrectTask,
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
