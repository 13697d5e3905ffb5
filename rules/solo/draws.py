"""The draw in hand, and the commands that make one."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal, TypedDict, get_args

from rules.cards import JOKER_CODE
from rules.commands import Correct
from rules.decks import DISCARDS, STOCK, Deck
from rules.errors import IllegalError, MalformedError
from rules.events import Opened
from rules.game import Changes, Power
from rules.options import Option, defaults
from rules.solo.scoring import DICE, STATS, score
from rules.state import GM, Character, DeckDebit, Json, Result, State
from rules.tasks import Play, Task, giver_for
from rules.text import clean_text, one_of
from rules.transaction import Command, Step, Transaction

DECK = "deck"
SHEET = tuple(
    Option(stat, stat, die, tuple((size, f"d{size}") for size in DICE))
    for stat, die in zip(STATS, (8, 6, 8, 6), strict=True)
)
AimName = Literal["Prowess", "Resilience", "Inspiration", "Willpower", "d4", "d6", "d8", "d10", "d12"]
"""A stat, or the oracle's die."""
AIMS: tuple[AimName, ...] = get_args(AimName)
MAX_QUESTION = 500
_DRAWN = "drawn"


@dataclass(frozen=True)
class Intent(Task):
    aim: AimName | None = None
    question: str | None = None


@dataclass(frozen=True)
class Drawing(Play):
    character: str | None = None
    """Who draws when nobody is named."""


class Inputs(TypedDict):
    aim: AimName | None
    question: str | None
    stats: dict[str, int]
    """Empty while it is not known whose stats count."""
    virtual: bool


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


def stats_of(state: State, character: Character | None) -> dict[str, int]:
    return character.sheet if character else {} if state.characters else defaults(SHEET)


def make_result(who: tuple[str | None, str], cards: list[str], inputs: Inputs, settings: Json) -> Result:
    aim = inputs["aim"] or ""
    oracle = bool(aim) and aim not in STATS
    die = int(aim[1:]) if oracle else inputs["stats"].get(aim)
    used = tuple(card for card in cards if card != JOKER_CODE)
    return Result(
        "oracle" if oracle else "test",
        *who,
        inputs,
        score(cards, die, oracle, settings),
        settings,
        () if inputs["virtual"] else (DeckDebit(DECK, used),),
        pending=settings["second_card"] and not used,
    )


def drawer(state: State, seat: str | None = None) -> Character | None:
    return state.actor(seat, Intent.of(state, giver_for(state)).owner, Drawing.of(state).character)


def aim_of(place: str) -> AimName | None:
    return next((aim for aim in AIMS if aim == place), None)


def drawn(state: State, owner: str | None, cards: list[str], settings: Json, aim: AimName | None = None) -> Result:
    """The result of drawing these cards now. The `aim` of the place where they lie says more than a tap."""
    giver, character = giver_for(state, owner), drawer(state, owner)
    intent, stats, virtual = Intent.of(state, giver), stats_of(state, character), state.decks[DECK].virtual
    inputs = Inputs(aim=aim or intent.aim, question=intent.question, stats=stats, virtual=virtual)
    result = make_result((character.id, character.name) if character else (None, ""), cards, inputs, settings)
    return replace(result, takes=(giver,))


def has_run_out(deck: Deck) -> bool:
    """Jokers always go back, so they do not count."""
    return deck.count <= deck.pile(STOCK).count(JOKER_CODE)


@dataclass(frozen=True)
class Aim(Command):
    for_players: ClassVar[bool] = True
    power: ClassVar[Power | None] = "tasks"
    sets_up: ClassVar[bool] = True
    character: str | None = None
    aim: str | None = None
    question: str | None = None

    def run(self, tx: Transaction) -> None:
        shown = tx.state.open
        someone_elses = shown and self.character and shown.character not in (None, self.character)
        if shown and (shown.inputs["aim"] or someone_elses or (self.question and shown.inputs["question"])):
            tx.step(Step.MOVE_ON)
            if tx.state.open:  # A joker that waits keeps what it was drawn for, and this is for the draw after it.
                tx.emit(Opened(replace(shown, takes=())))
                for giver in shown.takes:
                    tx.end_task(giver)
        self.set_intent(tx)

    def set_intent(self, tx: Transaction) -> None:
        owner = self.character and tx.state.character(self.character).id
        giver = giver_for(tx.state, owner if tx.sender != GM else None)
        intent = Intent.of(tx.state, giver)
        if tx.sender == GM and owner and owner != intent.owner and (giver != GM or owner in tx.state.tasks):
            giver, intent = GM, Intent.of(tx.state, owner)  # What a player has prepared is for them alone.
            tx.end_task(owner)
        intent = replace(intent, **checked_intent(self.aim, self.question))
        is_set = intent.aim or intent.question or intent.stakes or (giver == GM and tx.state.tasks.keys() - {GM})
        tx.put(replace(intent, owner=(owner or intent.owner) if is_set else None), giver)
        tx.keep(Drawing(owner or Drawing.of(tx.state).character))


@dataclass(frozen=True)
class Draw(Aim):
    """Draw from the virtual deck, a joker's second card included."""

    power: ClassVar[None] = None

    def run(self, tx: Transaction) -> None:
        if not tx.state.decks[DECK].virtual:
            raise IllegalError("The deck is a real one: turn a card, or type it.")
        self.set_intent(tx)
        cards = tx.draw(DECK, 1, _DRAWN)
        while cards[-1] == JOKER_CODE and tx.settings["second_card"]:
            cards += tx.draw(DECK, 1, _DRAWN)
        tx.move(DECK, [card for card in cards if card != JOKER_CODE], DISCARDS, source=_DRAWN)
        if JOKER_CODE in cards:
            tx.shuffle(DECK, [_DRAWN])
        tx.record(replace(drawn(tx.state, self.character, cards, tx.settings), pending=False))
        if has_run_out(tx.state.decks[DECK]):
            tx.shuffle(DECK)
            tx.note("event", "The deck ran out, and the discards were shuffled back.")


@dataclass(frozen=True)
class Pick(Aim):
    """Say afterwards what the latest draw lacks: what it was for, what was asked, or whose it was."""

    power: ClassVar[None] = None
    listed: ClassVar[bool] = False
    sets_up: ClassVar[bool] = False

    def run(self, tx: Transaction) -> None:
        latest, given = tx.state.latest, checked_intent(self.aim, self.question)
        if not latest or (latest.inputs["aim"] and "aim" in given):
            raise IllegalError("No draw is waiting for a stat or an oracle die.")
        if latest.inputs["question"] and "question" in given:
            raise IllegalError("The latest draw has a question already.")
        if self.character and latest.character not in (None, self.character):
            raise IllegalError("That draw is someone else's.")
        if not tx.state.open:
            Correct(self.character, details=given, result=latest.id).run(tx)
        elif not latest.takes:
            revised = tx.game.revise(tx.state, latest, Changes(self.character, details=given))
            tx.emit(Opened(replace(revised, id=latest.id)))
        else:
            intent = Intent.of(tx.state, giver := latest.takes[0])
            tx.put(replace(intent, owner=self.character or intent.owner, **given), giver)


COMMANDS: dict[str, type[Command]] = {"aim": Aim, "draw": Draw, "pick": Pick}
