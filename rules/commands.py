"""The commands that every game has."""

import re
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from rules import hands, turns
from rules.decks import SPENT_PILES, STOCK
from rules.errors import IllegalError, MalformedError
from rules.events import (
    CharacterRemoved,
    CharacterSaved,
    Configured,
    Corrected,
    DeckMarked,
    Moved,
    Noted,
    NoteEdited,
    Opened,
)
from rules.fold import settled
from rules.game import Changes, Power
from rules.options import checked, defaults
from rules.packs import upright
from rules.state import COLOURS, Character, Json, Note, State
from rules.tasks import Task, giver_for
from rules.text import clean_name, clean_text, one_of, within
from rules.transaction import Command, Step, Transaction

MAX_CHARACTERS = len(COLOURS)
MAX_STAKES = 120


@dataclass(frozen=True)
class Begin(Command):
    """The first command of a campaign."""

    characters: tuple[str, ...] = ()
    virtual: bool = False
    settings: Json = field(default_factory=dict)
    sheets: dict[str, Json] = field(default_factory=dict)
    """By the character's name."""

    def run(self, tx: Transaction) -> None:
        if tx.game.source:
            tx.emit(tx.game.rules_set)
        Configure(defaults(tx.game.options) | self.settings).run(tx)
        for deck_id in tx.game.shared_decks:
            tx.make_deck(deck_id, self.virtual)
        for name in self.characters:
            SaveCharacter(name, sheet=self.sheets.get(name, {}), virtual=self.virtual).run(tx)
        tx.game.arrange(tx)


@dataclass(frozen=True)
class Configure(Command):
    settings: Json

    def run(self, tx: Transaction) -> None:
        settings = checked(tx.game.options, self.settings)
        tx.game.check_settings(tx.settings | settings)
        tx.emit(Configured(settings))


_NAMES_OF_THE_GM = ("gm", "dm", "gamemaster", "dungeonmaster")


@dataclass(frozen=True)
class SaveCharacter(Command):
    name: str
    id: str | None = None
    sheet: Json = field(default_factory=dict)
    virtual: bool = False
    colour: str = ""

    def run(self, tx: Transaction) -> None:
        name, others = clean_name(self.name), [other for other in tx.state.characters.values() if other.id != self.id]
        if name.casefold() in (other.name.casefold() for other in others):
            raise IllegalError(f'There is already a character called "{name}".')
        is_new = not self.id or tx.state.character(self.id).name != name
        if is_new and re.sub(r"^the |\W", "", name.casefold()) in _NAMES_OF_THE_GM:
            raise IllegalError(f'"{name}" would be taken for whoever runs the game. Choose another name.')
        if len(others) >= MAX_CHARACTERS:
            raise IllegalError(f"A campaign is limited to {MAX_CHARACTERS} characters.")
        sheet = defaults(tx.game.sheet) | (tx.state.character(self.id).sheet if self.id else {})
        sheet |= checked(tx.game.sheet, self.sheet)
        character = Character(self.id or tx.new_id(), name, sheet, self._colour(tx))
        tx.emit(CharacterSaved(character))
        if tx.game.deck_each and not self.id:
            tx.make_deck(character.id, self.virtual)
        turns.follow_characters(tx)
        tx.game.arrange(tx)
        if not self.id:
            tx.game.welcome(tx, character)

    def _colour(self, tx: Transaction) -> str:
        colours = tx.state.colours
        owners = {colour: tx.state.characters[key].name for key, colour in colours.items() if key != self.id}
        if not self.colour:
            return colours.get(self.id or "") or next(colour for colour in COLOURS if colour not in owners)
        if (colour := one_of(self.colour, COLOURS, "a colour")) in owners:
            raise IllegalError(f"{owners[colour]} has that colour already.")
        return colour


@dataclass(frozen=True)
class EditCharacter(Command):
    """A player's changes to their own."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "characters"
    listed: ClassVar[bool] = False
    character: str
    name: str
    sheet: Json = field(default_factory=dict)
    colour: str = ""

    def run(self, tx: Transaction) -> None:
        SaveCharacter(self.name, tx.state.character(self.character).id, self.sheet, colour=self.colour).run(tx)


def _stakes(text: str) -> str:
    return clean_text(" ".join(text.split()), "What is at stake", MAX_STAKES)


@dataclass(frozen=True)
class SetStakes(Command):
    """They are named before the cards are turned, so a verdict that still shows belongs to the task before."""

    sets_up: ClassVar[bool] = True
    text: str

    def giver(self, tx: Transaction) -> str:
        return giver_for(tx.state)

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        tx.put(replace(Task.of(tx.state, giver := self.giver(tx)), stakes=_stakes(self.text)), giver)


@dataclass(frozen=True)
class RemoveCharacter(Command):
    id: str

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CONFIRM)
        tx.emit(CharacterRemoved(tx.state.character(self.id).id))
        turns.follow_characters(tx)
        hands.discard_hands_of_the_absent(tx)
        tx.game.arrange(tx)


@dataclass(frozen=True)
class NewDeck(Command):
    """Put a whole deck, real or virtual, in the place of the present one."""

    deck: str
    virtual: bool

    def run(self, tx: Transaction) -> None:
        tx.state.deck(self.deck)
        tx.step(Step.CONFIRM)
        tx.make_deck(self.deck, self.virtual)
        tx.game.arrange(tx)


@dataclass(frozen=True)
class Reshuffle(Command):
    deck: str

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        tx.shuffle(self.deck)
        tx.note("event", f"Reshuffled: {tx.game.deck_name(tx.state, self.deck)}.")


@dataclass(frozen=True)
class SetCount(Command):
    deck: str
    count: int

    def run(self, tx: Transaction) -> None:
        deck = tx.state.deck(self.deck)
        if deck.virtual:
            raise IllegalError("Upcard counts a virtual deck itself.")
        tx.step(Step.MOVE_ON)
        tx.emit(DeckMarked(self.deck, count=within(self.count, 0, deck.size, "A deck's count")))


@dataclass(frozen=True)
class Resume(Command):
    """Says whether the real decks were shuffled since the last evening."""

    shuffled: bool

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        for deck_id, deck in tx.state.decks.items():
            if self.shuffled and not deck.virtual:
                tx.shuffle(deck_id, [*SPENT_PILES, *(name for name in deck.piles if name.startswith("hand"))])
        tx.note("event", "The decks were shuffled." if self.shuffled else "The decks are as they were left.")


def _note_text(text: str) -> str:
    if not (text := clean_text(text, "A note")):
        raise MalformedError("The note is empty.")
    return text


def _written_note(tx: Transaction, note_id: str) -> Note:
    note = tx.history.find_entry(note_id)
    if not isinstance(note, Note) or note.kind != "note" or not note.text:
        raise IllegalError("There is no such note in the log.")
    return note


@dataclass(frozen=True, kw_only=True)
class NoteCommand(Command):
    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "log"
    listed: ClassVar[bool] = False
    writes: ClassVar[bool] = True
    character: str | None = None


@dataclass(frozen=True)
class WriteNote(NoteCommand):
    text: str
    before: str = ""

    def run(self, tx: Transaction) -> None:
        before = self.before if tx.state.latest and tx.state.latest.id == self.before else ""
        tx.emit(Noted(Note(tx.new_id(), "note", _note_text(self.text), before)))


@dataclass(frozen=True)
class EditNote(NoteCommand):
    id: str
    text: str

    def run(self, tx: Transaction) -> None:
        tx.emit(NoteEdited(replace(_written_note(tx, self.id), text=_note_text(self.text))))


@dataclass(frozen=True)
class RemoveNote(NoteCommand):
    id: str

    def run(self, tx: Transaction) -> None:
        tx.emit(NoteEdited(replace(_written_note(tx, self.id), text="")))


@dataclass(frozen=True)
class Confirm(Command):
    def run(self, tx: Transaction) -> None:
        tx.step(Step.CONFIRM)


@dataclass(frozen=True)
class Correct(Changes, Command):
    """The result is made anew as it would have been made then, by the rules of that time."""

    result: str = ""
    stakes: str | None = None

    def run(self, tx: Transaction) -> None:
        if tx.state.open and tx.state.open.id == self.result:
            tx.step(Step.CONFIRM)
        then, old = tx.before(self.result)
        game = tx.game.as_in(then)
        then = self.with_newcomers(then, tx.state)
        stakes = old.stakes if self.stakes is None else _stakes(self.stakes)
        new = replace(game.revise(then, old, self), id=old.id, pending=False, stakes=stakes, takes=old.takes)
        new = settled(game, then, new)
        if old.answer == "reshuffled":
            new = replace(new, answer=old.answer, repeats=old.repeats)
        tx.emit(Corrected(replace(new, answer=old.answer) if new.repeats == old.repeats else new))

    def with_newcomers(self, then: State, now: State) -> State:
        """It may be given to a character who has joined since, or has taken real cards since."""
        decks = {key: deck for key, deck in then.decks.items() if not deck.virtual}
        return replace(then, characters=now.characters, decks=then.decks | now.decks | decks)


@dataclass(frozen=True)
class BringBack(Command):
    """Log a result or a note again that was undone. What has been played since stays."""

    id: str

    def run(self, tx: Transaction) -> None:
        if not (undone := tx.history.undone().get(self.id)):
            raise IllegalError("Nothing like that was undone lately.")
        entry, events = undone
        if isinstance(entry, Note):
            return tx.emit(Noted(replace(entry, before="")))
        tx.record(replace(entry, takes=(), pending=False, answer=""))
        for moved in (event for event in events if isinstance(event, Moved) and event.to in SPENT_PILES):
            if deck := tx.state.decks.get(moved.deck):
                # A dealt card that is in another hand by now stays there.
                for pile in (STOCK, hands.hand_pile(entry.character or moved.deck)):
                    tx.move(
                        moved.deck,
                        [card for card in moved.cards if upright(card) in deck.pile(pile)],
                        moved.to,
                        source=pile,
                    )
        return None


@dataclass(frozen=True)
class AnswerRepeat(Command):
    """Settles a card that showed up although the books call it discarded."""

    result: str
    answer: Literal["reshuffled", "anyway"]

    def run(self, tx: Transaction) -> None:
        if tx.state.open and tx.state.open.id == self.result:
            tx.emit(Opened(replace(tx.state.open, answer=self.answer)))
        else:
            tx.emit(Corrected(replace(tx.before(self.result)[1], answer=self.answer)))


COMMANDS: dict[str, type[Command]] = {
    "configure": Configure,
    "save_character": SaveCharacter,
    "edit_character": EditCharacter,
    "stakes": SetStakes,
    "remove_character": RemoveCharacter,
    "new_deck": NewDeck,
    "reshuffle": Reshuffle,
    "set_count": SetCount,
    "resume": Resume,
    "note": WriteNote,
    "edit_note": EditNote,
    "remove_note": RemoveNote,
    "confirm": Confirm,
    "correct": Correct,
    "bring_back": BringBack,
    "answer_repeat": AnswerRepeat,
}
