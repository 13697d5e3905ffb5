"""The draw in hand, and the commands that make one."""

from dataclasses import asdict, dataclass, replace
from typing import ClassVar

from rules.commands import Correct
from rules.decks import DISCARDS, STOCK, Deck
from rules.errors import IllegalError, MalformedError
from rules.game import JOKER_CODE, Command, Turn
from rules.options import Option, defaults
from rules.solo.scoring import DICE, STATS, score
from rules.state import Character, Charge, Json, Result, State
from rules.text import clean_text, one_of

DECK = "deck"
SHEET = tuple(
    Option(stat, stat, die, tuple((size, f"d{size}") for size in DICE))
    for stat, die in zip(STATS, (8, 6, 8, 6), strict=True)
)
AIMS = (*STATS, *(f"d{die}" for die in DICE))
MAX_QUESTION = 500
_DRAWN = "drawn"


@dataclass(frozen=True)
class Intent:
    character: str | None = None
    aim: str | None = None
    """A stat's name, or the oracle's die, such as "d6"."""
    question: str | None = None

    @classmethod
    def of(cls, state: State) -> "Intent":
        return cls(**state.play)


def checked_intent(aim: object, question: object) -> Json:
    """Only what was given. An empty text clears it."""
    if not isinstance(aim, str | None) or not isinstance(question, str | None):
        raise MalformedError("The aim and the question must be text.")
    changes: Json = {}
    if aim is not None:
        changes["aim"] = one_of(aim, AIMS, "a stat or an oracle die") if aim else None
    if question is not None:
        changes["question"] = clean_text(question, "A question", MAX_QUESTION) or None
    return changes


def inputs_for(intent: Intent, character: Character | None, virtual: bool) -> Json:
    stats = character.sheet if character else defaults(SHEET)
    return {"aim": intent.aim, "question": intent.question, "stats": stats, "virtual": virtual}


def make_result(character: Character | None, cards: list[str], inputs: Json, settings: Json) -> Result:
    aim = inputs["aim"]
    oracle = aim is not None and aim not in STATS
    die = int(aim[1:]) if oracle else inputs["stats"].get(aim)
    used = tuple(card for card in cards if card != JOKER_CODE)
    return Result(
        "oracle" if oracle else "test",
        character.id if character else None,
        character.name if character else "",
        inputs,
        score(cards, die, oracle, settings),
        settings,
        () if inputs["virtual"] else (Charge(DECK, used),),
        pending=settings["second_card"] and not used,
    )


def has_run_out(deck: Deck) -> bool:
    """Jokers always go back, so they do not count."""
    return deck.count <= deck.pile(STOCK).count(JOKER_CODE)


@dataclass(frozen=True)
class Aim(Command):
    for_players: ClassVar[bool] = True
    character: str | None = None
    aim: str | None = None
    question: str | None = None

    def run(self, turn: Turn) -> None:
        changes = checked_intent(self.aim, self.question)
        if self.character:
            changes["character"] = turn.state.character(self.character).id
        if turn.state.open and turn.state.open.inputs["aim"] and not turn.state.open.pending:
            turn.close()
        turn.set(**changes)


@dataclass(frozen=True)
class Draw(Aim):
    """Draw from the virtual deck, a joker's second card included."""

    def run(self, turn: Turn) -> None:
        if not turn.state.decks[DECK].virtual:
            raise IllegalError("The deck is a real one: turn a card, or type it.")
        turn.close()
        super().run(turn)
        cards = turn.draw(DECK, 1, _DRAWN)
        while cards[-1] == JOKER_CODE and turn.settings["second_card"]:
            cards += turn.draw(DECK, 1, _DRAWN)
        turn.move(DECK, [card for card in cards if card != JOKER_CODE], DISCARDS)
        if JOKER_CODE in cards:
            turn.shuffle(DECK, [_DRAWN])
        intent = Intent.of(turn.state)
        character = turn.state.actor(intent.character)
        turn.record(
            replace(make_result(character, cards, inputs_for(intent, character, True), turn.settings), pending=False)
        )
        if has_run_out(turn.state.decks[DECK]):
            turn.shuffle(DECK)
            turn.note("event", "The deck ran out, and the discards were shuffled back.")


@dataclass(frozen=True)
class Pick(Command):
    """Say afterwards what the latest draw was for."""

    for_players: ClassVar[bool] = True
    aim: str
    character: str | None = None

    def run(self, turn: Turn) -> None:
        latest = turn.state.latest
        if not latest or latest.inputs["aim"]:
            raise IllegalError("No draw is waiting for a stat or an oracle die.")
        if self.character and latest.character not in (None, self.character):
            raise IllegalError("That draw is someone else's.")
        if turn.state.open:
            Aim(self.character, self.aim).run(turn)
        else:
            Correct(self.character, details={"aim": self.aim}, result=latest.id).run(turn)


def clear_intent(turn: Turn) -> None:
    turn.set(**asdict(Intent(character=Intent.of(turn.state).character)))


COMMANDS: dict[str, type[Command]] = {"aim": Aim, "draw": Draw, "pick": Pick}
