"""Cards and ranges as a game file names them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from math import inf

from rules.cards import BLACK_JOKER, BY_CODE, JOKER_CODE, RED_JOKER, STANDARD_DECK, Rank, Suit, codes, parse_card
from rules.custom.spec import Cards, Range
from rules.errors import MalformedError
from rules.text import plain_signs

JOKERS = frozenset([JOKER_CODE, RED_JOKER, BLACK_JOKER])
SUITS = {suit.name.lower(): suit for suit in Suit}


def _those(ranks: Iterable[Rank] = Rank, suits: Iterable[Suit] = Suit) -> Cards:
    ranks, suits = set(ranks), set(suits)
    return frozenset(codes(card for card in STANDARD_DECK if card.rank in ranks and card.suit in suits))


_RANKS = {word: rank for rank in Rank for word in (rank.code.lower(), rank.name.lower(), f"{rank.name.lower()}s")}
_GROUPS = {
    **{word: _those([rank]) for word, rank in _RANKS.items()},
    **{word: _those(suits=[suit]) for name, suit in SUITS.items() for word in (name, name[:-1])},
    **{sign: _those(suits=[suit]) for sign, suit in zip("♠♥♦♣", Suit, strict=True)},
    **dict.fromkeys(("face", "faces", "court", "courts"), _those([Rank.JACK, Rank.QUEEN, Rank.KING])),
    **dict.fromkeys(("joker", "jokers"), JOKERS),
    "red": _those(suits=[Suit.HEARTS, Suit.DIAMONDS]) | {RED_JOKER},
    "black": _those(suits=[Suit.SPADES, Suit.CLUBS]) | {BLACK_JOKER},
    "red joker": frozenset([RED_JOKER]),
    "black joker": frozenset([BLACK_JOKER]),
    "any": _those() | JOKERS,
}
_NUMBER = r"[+-]?\d{1,4}(?:\.\d{1,4})?"


def plain(text: str) -> str:
    """For comparing words, whatever their case and spacing."""
    return " ".join(re.sub("[_\ufe0e\ufe0f]", " ", plain_signs(text)).casefold().split())


def suggest(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(plain(word), [plain(each) for each in known], 1, 0.7)
    guess = next((f'Did you mean "{each}"? ' for each in known if plain(each) in close), "")
    return f"{guess}Choose from: {', '.join(known)}." if known else "There are none to choose from."


def cards_named(text: str) -> Cards:
    """One card, a rank, a suit or a colour, a run such as "2 to 5", or two of those at once, such as "red faces"."""
    word = plain(text).removesuffix(" cards").removesuffix(" card")
    if word in _GROUPS:
        return _GROUPS[word]
    low, *high = re.split(r" to |\s?-\s?", word)
    if low in _RANKS and len(high) == 1 and high[0] in _RANKS:
        first, last = _RANKS[low], _RANKS[high[0]]
        return _those([rank for rank in Rank if first <= rank <= last] or [Rank.ACE, *list(Rank)[first - 1 :]])
    one, _, other = word.partition(" of " if " of " in word else " ")
    if other in _GROUPS and (both := cards_named(one) & _GROUPS[other]):
        return both
    try:
        return frozenset([str(parse_card(text))])
    except MalformedError:
        examples = '"QS", "K", "hearts", "red", "faces", "2 to 5" or "joker"'
        raise MalformedError(f'"{text[:40]}" names no cards. Write for example {examples}.') from None


def range_named(text: str) -> Range:
    word = plain(text)
    if found := re.fullmatch(rf"({_NUMBER})(?: ?(?:to|\.\.) ?({_NUMBER}))?", word):
        low, high = sorted((float(found[1]), float(found[2] or found[1])))
        return Range(low, high)
    if found := re.fullmatch(rf"({_NUMBER}) ?(?:\+|or (more|higher|better|less|lower|fewer|worse))", word):
        return (
            Range(float(found[1]), inf)
            if found[2] in (None, "more", "higher", "better")
            else Range(-inf, float(found[1]))
        )
    raise MalformedError(f'"{text[:40]}" is no range. Write for example 3, "0 to 4", "5 or more" or "-1 or less".')


def card_name(code: str) -> str:
    card = BY_CODE.get(code)
    return (f"{card.rank.name} of {card.suit.name}" if card and card.rank and card.suit else code).capitalize()
