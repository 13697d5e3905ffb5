"""Commands that change a hand without rolling."""

from dataclasses import dataclass
from typing import ClassVar

from rules.d20.play import DM_DEAL, HAND_SIZE, PLAYERS, Play, deck_of, drawn_pile, hand_of, hand_pile, refill, seat_name
from rules.decks import STOCK
from rules.errors import IllegalError
from rules.events import Moved
from rules.game import Command, Turn, chosen_cards, typed_cards
from rules.state import GM


def arrange_hands(turn: Turn) -> None:
    """Deal to whoever has no hand yet, and take back what belongs to someone who has left."""
    seats = [*turn.state.characters, GM]
    for name, pile in turn.state.decks[PLAYERS].piles.items():
        if name.startswith(("hand ", "drawn ")) and name.partition(" ")[2] not in seats:
            turn.move(PLAYERS, pile)
    play = Play.of(turn.state)
    kept = []
    for seat in seats:
        deck = turn.state.decks[deck_of(seat)]
        if hand_pile(seat) in deck.piles:
            kept.append(seat)
        elif deck.virtual:
            turn.draw(deck_of(seat), DM_DEAL if seat == GM else HAND_SIZE, hand_pile(seat))
    order = [entry for entry in play.order if entry["seat"] in seats]
    turn.set(
        seat=play.seat if play.seat in seats else None,
        prepared={seat: mode for seat, mode in play.prepared.items() if seat in kept},
        may_discard=[seat for seat in play.may_discard if seat in kept],
        offer=play.offer if play.offer and {play.offer["from"], play.offer["to"]} <= set(kept) else None,
        order=order,
        current=play.current if any(entry["id"] == play.current for entry in order) else None,
    )


@dataclass(frozen=True)
class Discard(Command):
    """With a real deck, books cards that left without a roll. With a virtual one, it is an ace's benefit."""

    for_players: ClassVar[bool] = True
    character: str
    cards: str = ""

    def run(self, turn: Turn) -> None:
        seat, play = self.character, Play.of(turn.state)
        seat_name(turn.state, seat)
        if not turn.state.decks[deck_of(seat)].virtual:
            turn.move(deck_of(seat), _real_cards(self.cards))
            return
        if seat not in play.may_discard or turn.state.decks[deck_of(seat)].pile(drawn_pile(seat)):
            raise IllegalError("Cards may be discarded only straight after playing an ace as a natural 1.")
        turn.move(deck_of(seat), chosen_cards(self.cards, hand_of(turn.state, seat)))
        turn.set(may_discard=[key for key in play.may_discard if key != seat])
        refill(turn, seat)


def _real_cards(text: str) -> list[str]:
    """The table is the truth, so these are never checked against the books. A refusal would also betray a hand."""
    return list(dict.fromkeys(typed_cards(text)))


@dataclass(frozen=True)
class EnterHand(Command):
    """Tell Upcard which real cards a seat holds."""

    for_players: ClassVar[bool] = True
    character: str
    cards: str

    def run(self, turn: Turn) -> None:
        seat, deck = self.character, deck_of(self.character)
        seat_name(turn.state, seat)
        if turn.state.decks[deck].virtual:
            raise IllegalError("Upcard deals a virtual hand itself.")
        cards = _real_cards(self.cards)
        turn.move(deck, hand_of(turn.state, seat), STOCK)
        turn.emit(Moved(deck, tuple(cards), hand_pile(seat)))


def _one_card(turn: Turn, seat: str, text: str) -> str:
    cards = chosen_cards(text, hand_of(turn.state, seat))
    if len(cards) != 1:
        raise IllegalError("A swap is one card for one card.")
    return cards[0]


@dataclass(frozen=True)
class OfferSwap(Command):
    for_players: ClassVar[bool] = True
    character: str
    to: str
    card: str

    def run(self, turn: Turn) -> None:
        giver, taker, play = turn.state.character(self.character), turn.state.character(self.to), Play.of(turn.state)
        if not turn.settings["swaps"]:
            raise IllegalError("Swaps are switched off at this table.")
        if giver.id in play.swapped:
            raise IllegalError(f"{giver.name} has already swapped this round.")
        if giver == taker or play.offer:
            raise IllegalError("A swap needs another player, and no other swap waiting.")
        turn.set(offer={"from": giver.id, "to": taker.id, "card": _one_card(turn, giver.id, self.card)})


@dataclass(frozen=True)
class AnswerSwap(Command):
    """Give a card in return. With no card, either player calls the swap off."""

    for_players: ClassVar[bool] = True
    character: str
    card: str = ""

    def run(self, turn: Turn) -> None:
        play = Play.of(turn.state)
        offer = play.offer
        if not offer or self.character not in ((offer["to"],) if self.card else (offer["to"], offer["from"])):
            raise IllegalError("No swap is waiting for this player.")
        if self.card:
            if offer["card"] not in hand_of(turn.state, offer["from"]):
                raise IllegalError("The offered card has been played since. Call the swap off.")
            turn.move(PLAYERS, [_one_card(turn, offer["to"], self.card)], hand_pile(offer["from"]))
            turn.move(PLAYERS, [offer["card"]], hand_pile(offer["to"]))
            turn.set(swapped=[*play.swapped, offer["from"]])
            turn.note(
                "event",
                f"{seat_name(turn.state, offer['from'])} swaps a card with {seat_name(turn.state, offer['to'])}.",
            )
        turn.set(offer=None)
