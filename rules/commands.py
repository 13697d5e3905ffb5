"""The commands that every game has."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from rules.cards import JOKER_CODE
from rules.decks import SPENT_PILES
from rules.errors import IllegalError, MalformedError
from rules.events import (
    CharacterRemoved,
    CharacterSaved,
    Configured,
    Corrected,
    DeckMarked,
    NoteEdited,
    Opened,
    RulesSet,
)
from rules.game import Changes, Command, Power
from rules.options import checked, defaults
from rules.state import COLOURS, Character, DeckDebit, Json, Note, Result
from rules.text import clean_name, clean_text, one_of, within
from rules.transaction import Step, Transaction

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
            tx.emit(RulesSet(tx.game.source))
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
        if len(others) >= MAX_CHARACTERS:
            raise IllegalError(f"A campaign is limited to {MAX_CHARACTERS} characters.")
        sheet = defaults(tx.game.sheet) | (tx.state.character(self.id).sheet if self.id else {})
        sheet |= checked(tx.game.sheet, self.sheet)
        character = Character(self.id or tx.new_id(), name, sheet, self._colour(tx))
        tx.emit(CharacterSaved(character))
        if tx.game.deck_each and not self.id:
            tx.make_deck(character.id, self.virtual)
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

    text: str

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        tx.set_stakes(_stakes(self.text))


@dataclass(frozen=True)
class RemoveCharacter(Command):
    id: str

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CONFIRM)
        tx.emit(CharacterRemoved(tx.state.character(self.id).id))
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
    note = tx.find_entry(note_id)
    if not isinstance(note, Note) or note.kind != "note" or not note.text:
        raise IllegalError("There is no such note in the log.")
    return note


@dataclass(frozen=True, kw_only=True)
class NoteCommand(Command):
    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "log"
    writes: ClassVar[bool] = True
    character: str | None = None


@dataclass(frozen=True)
class WriteNote(NoteCommand):
    text: str
    before: str = ""

    def run(self, tx: Transaction) -> None:
        latest = tx.state.latest
        tx.note("note", _note_text(self.text), self.before if latest and latest.id == self.before else "")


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


def closed_result(tx: Transaction, result_id: str) -> Result | None:
    recent = next((result for result in tx.state.results if result.id == result_id), None)
    found = recent or tx.find_entry(result_id)
    return found if isinstance(found, Result) else None


def _closed_result(tx: Transaction, result_id: str) -> Result:
    if result := closed_result(tx, result_id):
        return result
    raise IllegalError("That result is no longer in the log.")


@dataclass(frozen=True)
class Correct(Changes, Command):
    result: str = ""
    stakes: str | None = None

    def run(self, tx: Transaction) -> None:
        if tx.state.open and tx.state.open.id == self.result:
            tx.step(Step.CONFIRM)
        old = _closed_result(tx, self.result)
        stakes = old.stakes if self.stakes is None else _stakes(self.stakes)
        new = replace(tx.game.revise(tx.state, old, self), id=old.id, pending=False, stakes=stakes)
        # The books already hold the result's own cards, so those are repeats only if they were before.
        own = {(debit.deck, card) for debit in old.charges for card in debit.cards}
        earlier = {(debit.deck, card) for debit in old.repeats for card in debit.cards}
        twice = {(debit.deck, card) for debit in new.charges for card in debit.cards if debit.cards.count(card) > 1}
        twice -= {(debit.deck, JOKER_CODE) for debit in new.charges}
        booked = {(debit.deck, card) for debit in tx.repeats(new.charges) for card in debit.cards}
        again = earlier | twice | (booked - own)
        repeats = tuple(
            DeckDebit(debit.deck, cards)
            for debit in new.charges
            if (cards := tuple(card for card in dict.fromkeys(debit.cards) if (debit.deck, card) in again))
        )
        answer = "" if old.answer == "anyway" and again != earlier else old.answer
        tx.emit(Corrected(replace(new, repeats=repeats, answer=answer)))
        tx.game.revised(tx, old, new)


@dataclass(frozen=True)
class AnswerRepeat(Command):
    """Settles a card that showed up although the books call it discarded."""

    result: str
    answer: Literal["reshuffled", "anyway"]

    def run(self, tx: Transaction) -> None:
        if tx.state.open and tx.state.open.id == self.result:
            tx.emit(Opened(replace(tx.state.open, answer=self.answer)))
        else:
            tx.emit(Corrected(replace(_closed_result(tx, self.result), answer=self.answer)))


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
    "answer_repeat": AnswerRepeat,
}
