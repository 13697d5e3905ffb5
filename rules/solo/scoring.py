"""What one card says to a stat or to the oracle, and the odds of it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NotRequired, TypedDict

from rules.cards import BY_CODE, Code, Suit
from rules.odds import share
from rules.options import Option
from rules.state import Json

STATS = ("Prowess", "Resilience", "Inspiration", "Willpower")
DICE = (4, 6, 8, 10, 12)
OPTIONS = (
    Option("criticals", "A card equal to the stat is a critical success", True),
    Option("second_card", "A second card says whether a joker is good or bad", True),
    Option("and_but", 'The oracle adds "and" for spades and "but" for clubs', True),
    Option(
        "omen",
        "A joker's second card is good when",
        "red",
        (("red", "it is red"), ("success", "it would have succeeded, or said yes")),
    ),
)
_TWISTS = {Suit.SPADES: ", and", Suit.CLUBS: ", but"}


class Outcome(TypedDict):
    """A test has `stat` and `result`, and the oracle `die` and `answer`."""

    card: Code
    cards: list[Code]
    stat: NotRequired[int | None]
    result: NotRequired[str | None]
    die: NotRequired[int | None]
    answer: NotRequired[str | None]
    margin: int | None
    """How far the card is on the good side of the die."""
    success: bool | None
    omen: NotRequired[Literal["good", "bad"] | None]


def stat_result(card: str, die: int, settings: Json) -> str:
    rank = BY_CODE[card].rank
    if not rank:
        return "unexpected"
    if rank == die and settings["criticals"]:
        return "critical success"
    return "success" if rank <= die else "failure"


def oracle_answer(card: str, die: int, settings: Json) -> str:
    rank, suit = BY_CODE[card].rank, BY_CODE[card].suit
    if not rank or not suit:
        return "wild"
    return ("yes" if rank > die else "no") + (_TWISTS.get(suit, "") if settings["and_but"] else "")


def _omen(second: str, die: int | None, oracle: bool, settings: Json) -> Literal["good", "bad"] | None:
    rank, suit = BY_CODE[second].rank, BY_CODE[second].suit
    assert rank and suit
    if settings["omen"] == "red":
        return "good" if suit.is_red else "bad"
    return None if die is None else "good" if (rank > die) == oracle else "bad"


def score(cards: Sequence[str], die: int | None, oracle: bool, settings: Json) -> Outcome:
    """`cards` is the card drawn and, after a joker, those that followed. With no die, nothing is decided."""
    card, rank = cards[0], BY_CODE[cards[0]].rank
    margin = None if not (rank and die) else rank - die - 1 if oracle else die - rank
    outcome = Outcome(card=card, cards=list(cards), margin=margin, success=None if margin is None else margin >= 0)
    if oracle:
        outcome["die"], outcome["answer"] = die, oracle_answer(card, die, settings) if die else None
    else:
        outcome["stat"], outcome["result"] = die, stat_result(card, die or 0, settings) if die or not rank else None
    if len(cards) > 1 and BY_CODE[cards[-1]].rank:
        outcome["omen"] = _omen(cards[-1], die, oracle, settings)
    return outcome


def odds(unseen: Sequence[str], die: int) -> dict[str, Fraction]:
    return {
        "test_success": share(unseen, lambda card: (BY_CODE[card].rank or 99) <= die),
        "oracle_yes": share(unseen, lambda card: (BY_CODE[card].rank or 0) > die),
        "joker": share(unseen, lambda card: not BY_CODE[card].rank),
    }
