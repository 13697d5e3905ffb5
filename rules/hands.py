"""Hands of cards that last from task to task. A hand is a pile of a deck."""

from rules.decks import DISCARDS
from rules.recorder import Recorder
from rules.state import GM, State
from rules.views import Seat, Secret


def hand_pile(seat: str) -> str:
    return f"hand {seat}"


def drawn_pile(seat: str) -> str:
    """Cards that a seat has drawn for the task in hand, beside its hand."""
    return f"drawn {seat}"


def fill(tx: Recorder, deck: str, seat: str, size: int, *, reshuffle: bool = True) -> None:
    """A hand that is larger is not cut down."""
    if tx.state.decks[deck].virtual:
        tx.draw(deck, size - len(tx.state.decks[deck].pile(hand_pile(seat))), hand_pile(seat), reshuffle=reshuffle)


def discard_hands_of_the_absent(tx: Recorder) -> None:
    for key, deck in tx.state.decks.items():
        for name, pile in deck.piles.items():
            kind, _, seat = name.partition(" ")
            if kind in ("hand", "drawn") and seat and seat != GM and seat not in tx.state.characters:
                tx.move(key, pile, DISCARDS, source=name)


def seat_view(state: State, deck: str, seat: str, name: str, *, is_open: bool) -> Seat:
    """The books know nothing of a real hand unless it was entered."""
    hand = state.decks[deck].lying(hand_pile(seat))
    if not hand and not state.decks[deck].virtual:
        return Seat(seat, name, None, None)
    return Seat(seat, name, len(hand), hand if is_open else Secret(hand, holder=seat))
