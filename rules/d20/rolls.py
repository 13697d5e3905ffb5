"""Making a roll with real cards or from a virtual hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from rules.cards import JOKER_CODE
from rules.commands import Correct
from rules.d20.play import (
    Play,
    Roll,
    SetUp,
    deck_of,
    hand_of,
    lapse_offer,
    name_own_modifier,
    named_modifiers,
    refill,
    roll_for,
    roll_result,
    roller,
    seat_name,
    set_up_of,
    spent_pile,
    takes,
    veil,
)
from rules.d20.scoring import Mode, ace_is_the_roll, cards_allowed, cards_needed
from rules.d20.typed import kind_named
from rules.errors import IllegalError
from rules.game import Power
from rules.hands import drawn_pile, hand_pile
from rules.state import GM, Json, State
from rules.table import Table, TableCard, chosen_cards
from rules.text import one_of
from rules.transaction import Command, Step, Transaction

_BLIND_MODES = ("advantage_draw", "disadvantage_lose", "disadvantage_random")


def counts(state: State, face: TableCard) -> bool:
    return face.card != JOKER_CODE and not state.decks[deck_of(face.side)].virtual


def real_rolls(state: State, table: Table, settings: Json) -> Iterator[tuple[Roll, list[TableCard]]]:
    """Each roll that the real cards begin, oldest first, with the cards that it has so far."""
    faces, chosen, earliest = [face for face in table.faces if counts(state, face)], roller(state), None
    while faces:
        first = faces[0]
        character = state.actor(first.owner, chosen)
        seat = GM if first.side == GM else character.id if character else None
        roll, earliest = roll_for(state, seat, settings, named=bool(first.owner), first=earliest), earliest or seat
        own = [face for face in faces if face.side == first.side and (not seat or face.owner in (None, seat))]
        if seat != (chosen or seat):
            own = [face for face in own if face.owner == first.owner]
        cards = own[: cards_allowed(roll["mode"])]
        yield {**roll, "seen": first.seen}, cards
        faces = [face for face in faces if face not in cards]


def half_roll(state: State, table: Table, settings: Json) -> list[TableCard]:
    """The first card of a roll that takes two."""
    rolls = real_rolls(state, table, settings)
    return next((cards for roll, cards in rolls if len(cards) < cards_needed(roll["mode"])), [])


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
        mode, drawn = (
            roll_for(state, seat, settings, named=True)["mode"],
            list(state.decks[deck_of(seat)].pile(drawn_pile(seat))),
        )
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
        choice, hand, drawn = _virtual_seat(tx, seat), hand_of(tx.state, seat), drawn_pile(seat)
        roll = roll_for(tx.state, seat, tx.settings, named=True)
        if not choice.must_draw:
            raise IllegalError("Nothing is to be drawn: play from the hand.")
        if choice.mode == "disadvantage_lose":
            lost = [tx.rng.choice(hand)] if hand else tx.draw(deck, 1, drawn)
            tx.move(deck, lost, spent_pile(roll["secret"]), source=hand_pile(seat))
        if choice.mode == "disadvantage_random" and hand:
            tx.move(deck, [tx.rng.choice(hand)], drawn, source=hand_pile(seat))
        else:
            short = 1 if choice.mode == "advantage_draw" else cards_needed(choice.mode) - len(hand_of(tx.state, seat))
            if len(tx.draw(deck, short, drawn)) < short:
                raise IllegalError("Every card is in someone's hand, so none can be drawn.")
        if not roll["aside"] and choice.mode != "normal" and not SetUp.of(tx.state).waiting:
            tx.put(replace(SetUp.of(tx.state), owner=seat))  # A set-up that was nobody's yet is now this seat's.
        tx.keep(replace(play := Play.of(tx.state), prepared=play.prepared | {seat: choice.mode}))
        lapse_offer(tx, seat)
        veil(tx, seat if roll["secret"] else None)


@dataclass(frozen=True)
class PlayCards(Command):
    for_players: ClassVar[bool] = True
    character: str
    cards: str = ""
    ace_as: Literal[1, 20] = 20
    modifier: str = ""
    """The name of one of the character's modifiers, unless the GM has named one."""

    @classmethod
    def needs(cls, state: State, fields: Json) -> Power | None:
        return "tasks" if fields.get("modifier") else None

    def run(self, tx: Transaction) -> None:
        seat, deck = self.character, deck_of(self.character)
        if (choice := _virtual_seat(tx, seat)).must_draw:
            raise IllegalError("This roll begins with a draw.")
        picked = chosen_cards(self.cards, choice.cards)
        if len(picked) != choice.pick:
            raise IllegalError(f"This roll takes {choice.pick} from the hand, not {len(picked)}.")
        if self.modifier:
            self._name_modifier(tx)
        roll: Roll = {**roll_for(tx.state, seat, tx.settings, named=True), "virtual": True, "ace_as": self.ace_as}
        cards = choice.forced + picked
        unchosen = [card for card in tx.state.decks[deck].pile(drawn_pile(seat)) if card not in cards]
        tx.move(deck, cards + unchosen, spent_pile(roll["secret"]), source=hand_pile(seat))
        ace = ace_is_the_roll(cards, roll["mode"], self.ace_as)
        if ace and self.ace_as == 20:
            tx.draw(deck, 1, hand_pile(seat))
        play, discards = Play.of(tx.state), [seat] * (ace and self.ace_as == 1)
        prepared = {key: mode for key, mode in play.prepared.items() if key != seat}
        tx.keep(replace(play, prepared=prepared, may_discard=[k for k in play.may_discard if k != seat] + discards))
        if not tx.state.turns.combatants and not discards:
            refill(tx, seat)
        tx.record(
            replace(roll_result(seat_name(tx.state, seat), cards, roll, tx.settings), takes=takes(tx.state, roll))
        )

    def _name_modifier(self, tx: Transaction) -> None:
        seat = self.character
        label = one_of(self.modifier, named_modifiers(tx.state, seat), "one of the character's modifiers")
        if not set_up_of(tx.state).label or roll_for(tx.state, seat, tx.settings, named=True)["aside"]:
            name_own_modifier(tx, seat, label)
            own = SetUp.of(tx.state, seat)
            tx.put(replace(own, kind=own.kind or kind_named(label)), seat)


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
            tx.keep(replace(Play.of(tx.state), ace_as_one=result.id if self.ace_as == 1 else None))
        else:
            Correct(result=result.id, details={"ace_as": self.ace_as}).run(tx)
