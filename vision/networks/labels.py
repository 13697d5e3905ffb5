"""The classes of the models, in the order of their outputs."""

from enum import IntEnum, StrEnum

from rules.cards import Rank, Suit


class Kind(IntEnum):
    """What the finder finds."""

    INDEX = 0
    FACE = 1
    BACK = 2


class Language(StrEnum):
    """Which letters a deck prints on its court cards."""

    ENGLISH = "en"
    GERMAN = "de"
    FRENCH = "fr"
    DUTCH = "nl"


_LETTERS = {Language.ENGLISH: "AJQK", Language.GERMAN: "ABDK", Language.FRENCH: "1VDR", Language.DUTCH: "ABVH"}

# The reader names what is printed, and ranks are assigned afterwards.
LETTERS = (*(rank.code for rank in Rank), "1", "B", "D", "V", "R", "H")
MARKS = (*LETTERS, "joker", "back", "mirrored", "nothing")
JOKER_MARK, BACK_MARK, MIRRORED_MARK, NOTHING_MARK = range(len(LETTERS), len(MARKS))
V_MARK = MARKS.index("V")
FOREIGN_MARK = MIRRORED_MARK
"""Only an index is ever called mirrored. For a whole card, that output stands for a face of another pack."""
SUITS = tuple(Suit)


def printed_letter(rank: Rank, language: Language) -> str:
    lettered = (Rank.ACE, Rank.JACK, Rank.QUEEN, Rank.KING)
    return _LETTERS[language][lettered.index(rank)] if rank in lettered else rank.code


def rank_of_letter(letter: str, dutch: bool) -> Rank:
    """Only V is ambiguous: a French jack, or a Dutch queen."""
    languages = (Language.DUTCH, *Language) if dutch else tuple(Language)
    return next(rank for language in languages for rank in Rank if printed_letter(rank, language) == letter)
