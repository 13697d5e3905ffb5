"""The commands that every game has."""

from dataclasses import dataclass, field, replace
from typing import Literal

from rules.decks import SPENT_PILES
from rules.errors import IllegalError, MalformedError
from rules.events import CharacterRemoved, CharacterSaved, Configured, Corrected, DeckMarked, Opened
from rules.game import Changes, Command, Turn
from rules.options import checked, defaults
from rules.state import Character, Json, Result
from rules.text import clean_name, clean_text, within

MAX_CHARACTERS = 10


@dataclass(frozen=True)
class Begin(Command):
    """The first command of a campaign."""

    characters: tuple[str, ...] = ()
    virtual: bool = False

    def run(self, turn: Turn) -> None:
        turn.emit(Configured(defaults(turn.game.options)))
        for deck_id in turn.game.shared_decks:
            turn.make_deck(deck_id, self.virtual)
        for name in self.characters:
            SaveCharacter(name, virtual=self.virtual).run(turn)
        turn.game.arrange(turn)


@dataclass(frozen=True)
class Configure(Command):
    settings: Json

    def run(self, turn: Turn) -> None:
        settings = checked(turn.game.options, self.settings)
        turn.game.check_settings(turn.settings | settings)
        turn.emit(Configured(settings))


@dataclass(frozen=True)
class SaveCharacter(Command):
    name: str
    id: str | None = None
    sheet: Json = field(default_factory=dict)
    virtual: bool = False

    def run(self, turn: Turn) -> None:
        name, others = clean_name(self.name), [other for other in turn.state.characters.values() if other.id != self.id]
        if name.casefold() in (other.name.casefold() for other in others):
            raise IllegalError(f'There is already a character called "{name}".')
        if len(others) >= MAX_CHARACTERS:
            raise IllegalError(f"A campaign is limited to {MAX_CHARACTERS} characters.")
        sheet = defaults(turn.game.sheet) | (turn.state.character(self.id).sheet if self.id else {})
        character = Character(self.id or turn.new_id(), name, sheet | checked(turn.game.sheet, self.sheet))
        turn.emit(CharacterSaved(character))
        if turn.game.deck_each and not self.id:
            turn.make_deck(character.id, self.virtual)
        turn.game.arrange(turn)


@dataclass(frozen=True)
class RemoveCharacter(Command):
    id: str

    def run(self, turn: Turn) -> None:
        turn.close()
        turn.emit(CharacterRemoved(turn.state.character(self.id).id))
        turn.game.arrange(turn)


@dataclass(frozen=True)
class NewDeck(Command):
    """Put a whole deck, real or virtual, in the place of the present one."""

    deck: str
    virtual: bool

    def run(self, turn: Turn) -> None:
        turn.state.deck(self.deck)
        turn.close()
        turn.make_deck(self.deck, self.virtual)
        turn.game.arrange(turn)


@dataclass(frozen=True)
class Reshuffle(Command):
    deck: str

    def run(self, turn: Turn) -> None:
        turn.close()
        turn.shuffle(self.deck)


@dataclass(frozen=True)
class SetCount(Command):
    deck: str
    count: int

    def run(self, turn: Turn) -> None:
        deck = turn.state.deck(self.deck)
        if deck.virtual:
            raise IllegalError("Upcard counts a virtual deck itself.")
        turn.close()
        turn.emit(DeckMarked(self.deck, count=within(self.count, 0, deck.size, "A deck's count")))


@dataclass(frozen=True)
class Resume(Command):
    """Says whether the real decks were shuffled since the last evening."""

    shuffled: bool

    def run(self, turn: Turn) -> None:
        turn.close()
        for deck_id, deck in turn.state.decks.items():
            if self.shuffled and not deck.virtual:
                turn.shuffle(deck_id, [*SPENT_PILES, *(name for name in deck.piles if name.startswith("hand"))])
        turn.note("event", "The decks were shuffled." if self.shuffled else "The decks are as they were left.")


@dataclass(frozen=True)
class WriteNote(Command):
    text: str

    def run(self, turn: Turn) -> None:
        if not (text := clean_text(self.text, "A note")):
            raise MalformedError("The note is empty.")
        turn.note("note", text)


@dataclass(frozen=True)
class Confirm(Command):
    def run(self, turn: Turn) -> None:
        turn.close()


def _closed_result(turn: Turn, result_id: str) -> Result:
    recent = next((result for result in turn.state.results if result.id == result_id), None)
    if result := recent or turn.find_result(result_id):
        return result
    raise IllegalError("That result is no longer in the log.")


@dataclass(frozen=True)
class Correct(Changes, Command):
    result: str = ""

    def run(self, turn: Turn) -> None:
        if turn.state.open and turn.state.open.id == self.result:
            turn.close()
        old = _closed_result(turn, self.result)
        new = turn.game.revise(turn.state, old, self)
        charged = {(charge.deck, card) for charge in new.charges for card in charge.cards}
        repeats = tuple(
            replace(repeat, cards=cards)
            for repeat in old.repeats
            if (cards := tuple(card for card in repeat.cards if (repeat.deck, card) in charged))
        )
        turn.emit(Corrected(replace(new, id=old.id, pending=False, repeats=repeats, answer=old.answer)))


@dataclass(frozen=True)
class AnswerRepeat(Command):
    """Settles a card that showed up although the books call it discarded."""

    result: str
    answer: Literal["reshuffled", "anyway"]

    def run(self, turn: Turn) -> None:
        if turn.state.open and turn.state.open.id == self.result:
            turn.emit(Opened(replace(turn.state.open, answer=self.answer)))
        else:
            turn.emit(Corrected(replace(_closed_result(turn, self.result), answer=self.answer)))


COMMANDS: dict[str, type[Command]] = {
    "configure": Configure,
    "save_character": SaveCharacter,
    "remove_character": RemoveCharacter,
    "new_deck": NewDeck,
    "reshuffle": Reshuffle,
    "set_count": SetCount,
    "resume": Resume,
    "note": WriteNote,
    "confirm": Confirm,
    "correct": Correct,
    "answer_repeat": AnswerRepeat,
}
