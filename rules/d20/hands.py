"""Commands that change a hand without rolling."""

from dataclasses import dataclass, replace
from typing import ClassVar

from rules.d20.play import (
    DM_DEAL,
    HAND_SIZE,
    PLAYERS,
    Play,
    SetUp,
    deck_of,
    hand_of,
    lapse_offer,
    refill,
    seat_name,
    spent_pile,
    veil,
)
from rules.decks import STOCK
from rules.errors import IllegalError
from rules.events import Moved
from rules.game import Power
from rules.group import end_group
from rules.hands import drawn_pile, hand_pile
from rules.recorder import Recorder
from rules.state import GM, Json, State
from rules.table import chosen_cards, typed_cards
from rules.transaction import Command, Transaction


def arrange_hands(tx: Recorder) -> None:
    """Deal to whoever has no hand yet, and forget what concerns someone who has left."""
    seats, kept = [*tx.state.characters, GM], []
    for seat in seats:
        deck = tx.state.decks[deck_of(seat)]
        if hand_pile(seat) in deck.piles:
            kept.append(seat)
        elif deck.virtual:
            tx.draw(deck_of(seat), DM_DEAL if seat == GM else HAND_SIZE, hand_pile(seat))
    play, task = Play.of(tx.state), SetUp.of(tx.state)
    tx.keep(
        replace(
            play,
            prepared={seat: mode for seat, mode in play.prepared.items() if seat in kept},
            may_discard=[seat for seat in play.may_discard if seat in kept],
            offer=play.offer if play.offer and {play.offer["from"], play.offer["to"]} <= set(kept) else None,
        )
    )
    tx.put(
        replace(task, owner=task.owner if task.owner in seats else None, group=[k for k in task.group if k in seats])
    )
    if task.waiting and not SetUp.of(tx.state).waiting:
        end_group(tx)
    veil(tx)


@dataclass(frozen=True)
class Discard(Command):
    """With a real deck, books cards that left without a roll. With a virtual one, it is an ace's benefit."""

    for_players: ClassVar[bool] = True
    character: str
    cards: str = ""

    @classmethod
    def needs(cls, state: State, fields: Json) -> Power | None:
        return None if state.decks[deck_of(fields.get("character"))].virtual else "cards"

    def run(self, tx: Transaction) -> None:
        seat, play = self.character, Play.of(tx.state)
        seat_name(tx.state, seat)
        if not tx.state.decks[deck_of(seat)].virtual:
            tx.move(deck_of(seat), _real_cards(self.cards), source=hand_pile(seat))
            lapse_offer(tx, seat)
            return
        if seat not in play.may_discard or tx.state.decks[deck_of(seat)].pile(drawn_pile(seat)):
            raise IllegalError("Cards may be discarded only straight after playing an ace as a natural 1.")
        tx.move(
            deck_of(seat),
            chosen_cards(self.cards, hand_of(tx.state, seat)),
            spent_pile(seat in play.veiled),
            source=hand_pile(seat),
        )
        tx.keep(replace(play, may_discard=[key for key in play.may_discard if key != seat]))
        refill(tx, seat)
        lapse_offer(tx, seat)


def _real_cards(text: str) -> list[str]:
    """The table is the truth, so these are never checked against the books. A refusal would also betray a hand."""
    return list(dict.fromkeys(typed_cards(text)))


@dataclass(frozen=True)
class EnterHand(Command):
    """Tell Upcard which real cards a seat holds."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "cards"
    character: str
    cards: str

    def run(self, tx: Transaction) -> None:
        seat, deck = self.character, deck_of(self.character)
        seat_name(tx.state, seat)
        if tx.state.decks[deck].virtual:
            raise IllegalError("Upcard deals a virtual hand itself.")
        cards = _real_cards(self.cards)
        tx.move_pile(deck, hand_pile(seat), STOCK)
        tx.emit(Moved(deck, tuple(cards), hand_pile(seat)))
        lapse_offer(tx, seat)
        veil(tx)


def _one_card(tx: Transaction, seat: str, text: str) -> str:
    cards = chosen_cards(text, hand_of(tx.state, seat))
    if len(cards) != 1:
        raise IllegalError("A swap is one card for one card.")
    return cards[0]


@dataclass(frozen=True)
class OfferSwap(Command):
    for_players: ClassVar[bool] = True
    character: str
    to: str
    card: str

    def run(self, tx: Transaction) -> None:
        giver, taker, play = tx.state.character(self.character), tx.state.character(self.to), Play.of(tx.state)
        if not tx.settings["swaps"]:
            raise IllegalError("Swaps are switched off at this table.")
        if giver.id in play.swapped:
            raise IllegalError(f"{giver.name} has already swapped this round.")
        if giver == taker or play.offer:
            raise IllegalError("A swap needs another player, and no other swap waiting.")
        if not hand_of(tx.state, taker.id):
            raise IllegalError(f"{taker.name} has no card to swap.")
        tx.keep(replace(play, offer={"from": giver.id, "to": taker.id, "card": _one_card(tx, giver.id, self.card)}))


@dataclass(frozen=True)
class AnswerSwap(Command):
    """Give a card in return. With no card, either player calls the swap off."""

    for_players: ClassVar[bool] = True
    character: str
    card: str = ""

    def run(self, tx: Transaction) -> None:
        play = Play.of(tx.state)
        offer = play.offer
        if not offer or self.character not in ((offer["to"],) if self.card else (offer["to"], offer["from"])):
            raise IllegalError("No swap is waiting for this player.")
        if self.card:
            if offer["card"] not in hand_of(tx.state, offer["from"]):
                raise IllegalError("The offered card has been played since. Call the swap off.")
            giver, taker = hand_pile(offer["from"]), hand_pile(offer["to"])
            tx.move(PLAYERS, [_one_card(tx, offer["to"], self.card)], giver, source=taker)
            tx.move(PLAYERS, [offer["card"]], taker, source=giver)
            play = replace(play, swapped=[*play.swapped, offer["from"]])
            tx.note(
                "event",
                f"{seat_name(tx.state, offer['from'])} swaps a card with {seat_name(tx.state, offer['to'])}.",
            )
        tx.keep(replace(play, offer=None))
