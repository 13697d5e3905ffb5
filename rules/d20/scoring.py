"""Cards as d20 rolls, and the odds of a draw."""

from collections.abc import Sequence
from fractions import Fraction

from rules.cards import BY_CODE, Rank
from rules.degrees import BAND_OPTIONS, Degree, degree_of
from rules.options import Option
from rules.state import Json

KINDS = ("check", "save", "attack")
MODES = ("normal", "advantage_draw", "advantage_add", "disadvantage_lose", "disadvantage_random", "disadvantage_lower")
OPTIONS = (
    Option(
        "hands",
        "Hands",
        "players",
        (("open", "are all open"), ("players", "are open, except the DM's"), ("secret", "are secret")),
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


def is_ace(card: str) -> bool:
    return BY_CODE[card].rank == Rank.ACE


def value(card: str, ace_as: int = 20) -> int:
    rank = BY_CODE[card].rank
    assert rank
    return ace_as if rank == Rank.ACE else 20 if rank == Rank.TWO else 15 if rank >= Rank.JACK else int(rank)


def cards_needed(mode: str) -> int:
    return 2 if mode in ("advantage_add", "disadvantage_lower") else 1


def ace_is_the_roll(cards: Sequence[str], mode: str, ace_as: int) -> bool:
    lowest = min(value(card, ace_as) for card in cards)
    return any(map(is_ace, cards)) and (mode != "disadvantage_lower" or lowest == ace_as)


def score(cards: Sequence[str], roll: Json, settings: Json) -> Json:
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
    return {key: roll[key] for key in ("kind", "mode", "modifier", "target")} | {
        "cards": list(cards),
        "ace_as": roll["ace_as"] if any(map(is_ace, cards)) else None,
        "roll": face,
        "natural": natural,
        "total": total,
        "margin": margin,
        "success": success,
        "degree": degree and degree.value,
        "critical_hit": attack and natural == 20,
    }


def bands(unseen: Sequence[str]) -> dict[str, Fraction]:
    """The chances that a drawn card is strong (15 or 20), middling (9 or 10) or weak."""
    values = [value(card) for card in unseen]
    limits = {"strong": (15, 20), "middling": (9, 10), "weak": (3, 8)}
    return {name: Fraction(sum(low <= v <= high for v in values), len(values)) for name, (low, high) in limits.items()}


def chance(unseen: Sequence[str], roll: Json, settings: Json) -> Fraction:
    """The chance that one drawn card succeeds, with an ace as 20."""
    single = roll | {"mode": "normal", "ace_as": 20}
    return Fraction(sum(bool(score([card], single, settings)["success"]) for card in unseen), len(unseen))
