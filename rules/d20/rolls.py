"""Setting up a roll, and making one with real cards or from a virtual hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.cards import JOKER_CODE
from rules.commands import Correct
from rules.d20.play import (
    Play,
    Roll,
    deck_of,
    drawn_pile,
    hand_of,
    hand_pile,
    name_own_modifier,
    named_modifiers,
    refill,
    roll_result,
    seat_name,
    spent_pile,
    take_stage,
)
from rules.d20.scoring import Kind, Mode, ace_is_the_roll, cards_allowed, cards_needed
from rules.d20.typed import kind_named, parse_roll
from rules.errors import IllegalError
from rules.game import Command
from rules.group import results_of
from rules.state import GM, Json, State
from rules.table import Table, TableCard, chosen_cards
from rules.text import one_of
from rules.transaction import Step, Transaction

_BLIND_MODES = ("advantage_draw", "disadvantage_lose", "disadvantage_random")


def counts(state: State, face: TableCard) -> bool:
    return face.card != JOKER_CODE and not state.decks[deck_of(face.side)].virtual


def real_rolls(state: State, table: Table, settings: Json) -> Iterator[tuple[Roll, list[TableCard]]]:
    """Each roll that the real cards begin, oldest first, with the cards that it has so far."""
    play, faces, roller = Play.of(state), [face for face in table.faces if counts(state, face)], None
    while faces:
        first = faces[0]
        character = state.actor(first.owner, play.roller)
        seat = GM if first.side == GM else character.id if character else None
        roll, roller = play.roll(seat, settings, roller=roller), roller or seat
        own = [face for face in faces if face.side == first.side and (not seat or face.owner in (None, seat))]
        if seat != (play.roller or seat):
            own = [face for face in own if face.owner == first.owner]
        cards = own[: cards_allowed(roll["mode"])]
        yield {**roll, "seen": first.seen}, cards
        faces = [face for face in faces if face not in cards]


def half_roll(state: State, table: Table, settings: Json) -> list[TableCard]:
    """The first card of a roll that takes two."""
    rolls = real_rolls(state, table, settings)
    return next((cards for roll, cards in rolls if len(cards) < cards_needed(roll["mode"])), [])


@dataclass(frozen=True)
class SetRoll(Command):
    """None leaves a thing as it is. An empty seat, or `clear`, takes back what was set."""

    seat: str | None = None
    text: str = ""
    kind: Kind | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    pinned: bool | None = None
    hidden: bool | None = None
    secret: bool | None = None
    clear: bool = False

    def run(self, tx: Transaction) -> None:
        if self.seat:
            seat_name(tx.state, self.seat)
        if self._is_for_the_next_roll(tx):
            tx.step(Step.MOVE_ON)
        if self.clear:
            tx.set(modifier=None, label=None, bonus=0, target=None, kind=None, pinned=False)
        play = Play.of(tx.state)
        changes = parse_roll(self.text, named_modifiers(tx.state, self.seat or play.roller))
        if self.kind or ("target" in changes and play.pinned and play.kind == "attack" and "dc" in self.text.lower()):
            changes["kind"] = self.kind or changes.get("kind")
        bonus = changes.pop("bonus", None)
        if self.seat and play.waiting:
            tx.step(Step.MOVE_ON)
        tx.set_up(**changes, **({} if self.seat is None else {"seat": self.seat or None}))
        if bonus is not None:
            tx.set(bonus=bonus)
            name_own_modifier(tx, Play.of(tx.state).roller, None)
        elif play.roller not in (None, Play.of(tx.state).roller):
            tx.set(label=None, bonus=0)  # It was from another character's sheet.
        switches = {key: getattr(self, key) for key in ("advantage", "disadvantage", "pinned", "hidden", "secret")}
        tx.set(**{key: value for key, value in switches.items() if value is not None})
        take_stage(tx)
        self._tell_group(tx)

    def _tell_group(self, tx: Transaction) -> None:
        """A group has one target, also for those who rolled before it was named."""
        play = Play.of(tx.state)
        for result in results_of(tx.state).values() if play.waiting and play.target is not None else ():
            differs = (result.inputs["target"], result.inputs["kind"]) != (play.target, play.kind or "check")
            if differs and result is not tx.state.open:
                Correct(result=result.id, details={"text": f"v{play.target}", "kind": play.kind or "check"}).run(tx)

    def _is_for_the_next_roll(self, tx: Transaction) -> bool:
        """Whether it comes too late for a card that is showing, or names someone whose card that cannot be."""
        if self.clear or (self.advantage, self.disadvantage, self.secret) != (None, None, None):
            return True
        if not (tx.state.open and self.seat and tx.table.faces):
            return False
        card = tx.table.faces[0]
        return (self.seat == GM) != (card.side == GM) or card.owner not in (None, self.seat)


@dataclass(frozen=True)
class HideTarget(Command):
    """Hides the target of the next roll, of the last, and of other recent rolls against either."""

    def run(self, tx: Transaction) -> None:
        latest = tx.state.latest
        targets = {Play.of(tx.state).target, latest and latest.inputs.get("target")} - {None}
        if tx.state.open and tx.state.open.inputs.get("aside") and not Play.of(tx.state).pinned:
            tx.step(Step.MOVE_ON)
        for result in tx.state.results:
            if result.inputs.get("target") in targets and not result.inputs["hidden"]:
                Correct(result=result.id, details={"hidden": True}).run(tx)
        tx.set(hidden=True)


@dataclass(frozen=True)
class Choice:
    """How a virtual hand rolls: it draws first, or picks `pick` of `cards` to go with the `forced` ones."""

    mode: Mode
    must_draw: bool
    forced: list[str]
    cards: list[str]
    pick: int

    @classmethod
    def of(cls, state: State, seat: str, settings: Json) -> "Choice":
        play, hand = Play.of(state), list(hand_of(state, seat))
        mode, drawn = play.roll(seat, settings)["mode"], list(state.decks[deck_of(seat)].pile(drawn_pile(seat)))
        must_draw = seat not in play.prepared and (mode in _BLIND_MODES or len(hand) < cards_needed(mode))
        forced, cards = ([], hand + drawn) if mode == "advantage_draw" else (drawn, hand)
        return cls(mode, must_draw, forced, cards, cards_needed(mode) - len(forced))


def _virtual_seat(tx: Transaction, seat: str) -> Choice:
    seat_name(tx.state, seat)
    if not tx.state.decks[deck_of(seat)].virtual:
        raise IllegalError("That deck is a real one: lay the card on the table, or type it.")
    tx.step(Step.MOVE_ON)
    return Choice.of(tx.state, seat, tx.settings)


@dataclass(frozen=True)
class Prepare(Command):
    """The part of a roll that is left to chance: advantage's card, disadvantage's loss, or cards for a short hand."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, tx: Transaction) -> None:
        seat, deck = self.character, deck_of(self.character)
        choice, hand, play = _virtual_seat(tx, seat), hand_of(tx.state, seat), Play.of(tx.state)
        if not choice.must_draw:
            raise IllegalError("Nothing is to be drawn: play from the hand.")
        if choice.mode == "disadvantage_lose":
            lost = [tx.rng.choice(hand)] if hand else tx.draw(deck, 1, drawn_pile(seat))
            tx.move(deck, lost, spent_pile(play.roll(seat, tx.settings)["secret"]))
        if choice.mode == "disadvantage_random" and hand:
            tx.move(deck, [tx.rng.choice(hand)], drawn_pile(seat))
        else:
            short = 1 if choice.mode == "advantage_draw" else cards_needed(choice.mode) - len(hand_of(tx.state, seat))
            if len(tx.draw(deck, short, drawn_pile(seat))) < short:
                raise IllegalError("Every card is in someone's hand, so none can be drawn.")
        # A set-up that was nobody's yet is now this seat's.
        claims = {"seat": seat} if not play.roller and choice.mode != "normal" else {}
        tx.set(prepared=play.prepared | {seat: choice.mode}, **claims)


@dataclass(frozen=True)
class PlayCards(Command):
    for_players: ClassVar[bool] = True
    character: str
    cards: str = ""
    ace_as: Literal[1, 20] = 20
    modifier: str = ""
    """The name of one of the character's modifiers, which adds to the GM's."""

    def run(self, tx: Transaction) -> None:
        seat, deck = self.character, deck_of(self.character)
        choice, play = _virtual_seat(tx, seat), Play.of(tx.state)
        if choice.must_draw:
            raise IllegalError("This roll begins with a draw.")
        picked = chosen_cards(self.cards, choice.cards)
        if len(picked) != choice.pick:
            raise IllegalError(f"This roll takes {choice.pick} from the hand, not {len(picked)}.")
        roll = play.roll(seat, tx.settings, virtual=True)
        roll["ace_as"] = self.ace_as
        if self.modifier:
            named = named_modifiers(tx.state, seat)
            roll["label"] = label = one_of(self.modifier, named, "one of the character's modifiers")
            roll["modifier"] = named[label] + (0 if roll["aside"] else play.modifier or 0)
            roll["modifier"] += play.own.get(seat, {}).get("modifier", 0)
            roll["kind"] = kind_named(label).get("kind", "check") if roll["kind"] == "check" else roll["kind"]
        cards = choice.forced + picked
        unchosen = [card for card in tx.state.decks[deck].pile(drawn_pile(seat)) if card not in cards]
        tx.move(deck, cards + unchosen, spent_pile(roll["secret"]))
        ace = ace_is_the_roll(cards, roll["mode"], self.ace_as)
        if ace and self.ace_as == 20:
            tx.draw(deck, 1, hand_pile(seat))
        tx.set(
            prepared={key: mode for key, mode in play.prepared.items() if key != seat},
            may_discard=[key for key in play.may_discard if key != seat] + ([seat] if ace and self.ace_as == 1 else []),
        )
        tx.record(roll_result(seat_name(tx.state, seat), cards, roll, tx.settings))
        if not play.order and seat not in Play.of(tx.state).may_discard:
            refill(tx, seat)


@dataclass(frozen=True)
class ChooseAce(Command):
    """Count the real ace of the latest roll as 1 or 20."""

    for_players: ClassVar[bool] = True
    ace_as: Literal[1, 20]
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        result = tx.state.latest
        if not result or not result.outcome.get("ace_as") or self.character not in (None, result.character):
            raise IllegalError("The latest roll is not an ace of yours.")
        if tx.state.open:
            tx.set(ace_as=self.ace_as)
        else:
            Correct(result=result.id, details={"ace_as": self.ace_as}).run(tx)
