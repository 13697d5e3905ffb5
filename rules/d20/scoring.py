"""Cards as d20 rolls, and the odds of a draw."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypedDict, get_args

from rules.cards import BY_CODE, Code, Rank
from rules.degrees import BAND_OPTIONS, Degree, DegreeName, degree_of
from rules.odds import share
from rules.options import Option
from rules.state import Json

Kind = Literal["check", "save", "attack"]
Mode = Literal[
    "normal", "advantage_draw", "advantage_add", "disadvantage_lose", "disadvantage_random", "disadvantage_lower"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
MODES: tuple[Mode, ...] = get_args(Mode)
OPTIONS = (
    Option(
        "hands",
        "Hands",
        "players",
        (("open", "are all open"), ("players", "are open, except the DM's"), ("secret", "are secret")),
        ask_before_dealing=True,
    ),
    Option("swaps", "Once a round, a player may swap a card with another", False),
    Option(
        "advantage",
        "Advantage",
        "draw",
        (("draw", "draw a card, then use it or one from the hand"), ("add", "add two cards")),
    ),
    Option(
        "disadvantage",
        "Disadvantage",
        "lose",
        (
            ("lose", "lose a random card, then play another"),
            ("random", "a random card is the roll"),
            ("lower", "spend two cards and use the lower"),
        ),
    ),
    Option("initiative", "Initiative", "cards", (("cards", "draw a card, highest first"), ("dice", "d20 + Dexterity"))),
    Option("automatic", "A natural 20 or 1 also decides checks and saves", False),
    Option("dm_hand", "The DM refills to", 4, ((4, "4 cards"), (7, "7 cards"))),
    *BAND_OPTIONS,
)


class Outcome(TypedDict):
    kind: Kind
    mode: Mode
    modifier: int
    target: int | None
    cards: list[Code]
    ace_as: int | None
    roll: int
    natural: int | None
    total: int
    margin: int | None
    success: bool | None
    degree: DegreeName | None
    critical_hit: bool


def is_ace(card: str) -> bool:
    return BY_CODE[card].rank == Rank.ACE


@cache
def value(card: str, ace_as: int = 20) -> int:
    rank = BY_CODE[card].rank
    assert rank
    return ace_as if rank == Rank.ACE else 20 if rank == Rank.TWO else 15 if rank >= Rank.JACK else int(rank)


def cards_needed(mode: str) -> int:
    return 2 if mode in ("advantage_add", "disadvantage_lower") else 1


def cards_allowed(mode: str) -> int:
    """With real cards, the card that advantage drew or disadvantage lost may be given along with the roll."""
    return 2 if mode in ("advantage_draw", "disadvantage_lose") else cards_needed(mode)


def split_unused(cards: Sequence[str], mode: str) -> tuple[list[str], list[str]]:
    """The cards that are the roll, and the one beside them that is not: advantage's worse, or disadvantage's first."""
    ranked = sorted(cards, key=value) if mode == "advantage_draw" else list(cards)
    return ranked[-cards_needed(mode) :], ranked[: -cards_needed(mode)]


def ace_is_the_roll(cards: Sequence[str], mode: str, ace_as: int) -> bool:
    lowest = min(value(card, ace_as) for card in cards)
    return any(map(is_ace, cards)) and (mode != "disadvantage_lower" or lowest == ace_as)


def score(cards: Sequence[str], roll: Mapping[str, Any], settings: Json) -> Outcome:
    """`roll` gives kind, mode, modifier, target and ace_as. With no target, only the total is known."""
    values = [value(card, roll["ace_as"]) for card in cards]
    added, attack, target = roll["mode"] == "advantage_add", roll["kind"] == "attack", roll["target"]
    face = sum(values) if added else min(values)
    natural = 20 if (20 in values if added else face == 20) else 1 if face == 1 else None
    total = face + roll["modifier"]
    margin = None if target is None else total - target
    degree = None if margin is None else degree_of(margin, settings)
    success = None if margin is None else margin >= 0
    if natural and (attack or settings["automatic"]):
        success = natural == 20
        degree = Degree.WILD_SUCCESS if success else Degree.CATASTROPHIC_FAILURE
    return {
        "kind": roll["kind"],
        "mode": roll["mode"],
        "modifier": roll["modifier"],
        "target": target,
        "cards": list(cards),
        "ace_as": roll["ace_as"] if any(map(is_ace, cards)) else None,
        "roll": face,
        "natural": natural,
        "total": total,
        "margin": margin,
        "success": success,
        "degree": degree.value if degree else None,
        "critical_hit": attack and natural == 20,
    }


def bands(unseen: Sequence[str]) -> dict[str, Fraction]:
    """The chances that a drawn card is strong (15 or 20), middling (9 or 10) or weak."""
    values = [value(card) for card in unseen]
    limits = {"strong": (15, 20), "middling": (9, 10), "weak": (3, 8)}
    return {name: Fraction(sum(low <= v <= high for v in values), len(values)) for name, (low, high) in limits.items()}


def chance(unseen: Sequence[str], roll: Mapping[str, Any], settings: Json) -> Fraction:
    """The chance that one drawn card succeeds, with an ace as 20."""
    single = {**roll, "mode": "normal", "ace_as": 20}
    wins = {worth: score([card], single, settings)["success"] for worth, card in {value(c): c for c in unseen}.items()}
    return share(unseen, lambda card: wins[value(card)])
