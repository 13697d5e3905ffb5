"""Cards and ranges as a game file names them."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from math import inf

from rules.cards import BLACK_JOKER, BY_CODE, JOKER_CODE, RED_JOKER, STANDARD_DECK, Rank, Suit, codes, parse_cards
from rules.custom.spec import Cards, Range
from rules.errors import MalformedError
from rules.packs import FRENCH
from rules.text import plain_signs

JOKERS = frozenset([JOKER_CODE, RED_JOKER, BLACK_JOKER])
SUITS = {suit.name.lower(): suit for suit in Suit}
RANK_OF, SUIT_OF = (
    {card: FRENCH.face(card).traits.get(trait) for card in (*BY_CODE, *JOKERS)} for trait in ("rank", "suit")
)
"""None for a joker."""


def _those(ranks: Iterable[Rank] = Rank, suits: Iterable[Suit] = Suit) -> Cards:
    ranks, suits = set(ranks), set(suits)
    return frozenset(codes(card for card in STANDARD_DECK if card.rank in ranks and card.suit in suits))


_RANKS = {word: rank for rank in Rank for word in (rank.code.lower(), rank.name.lower(), f"{rank.name.lower()}s")}
_RANKS |= {"sixes": Rank.SIX, "t": Rank.TEN, "1": Rank.ACE, "11": Rank.JACK, "12": Rank.QUEEN, "13": Rank.KING}
_GROUPS = {
    **{word: _those([rank]) for word, rank in _RANKS.items()},
    **{word: _those(suits=[suit]) for name, suit in SUITS.items() for word in (name, name[:-1], name[0])},
    **{sign: _those(suits=[suit]) for sign, suit in zip("♠♥♦♣", Suit, strict=True)},
    **dict.fromkeys(("face", "faces", "court", "courts"), _those([Rank.JACK, Rank.QUEEN, Rank.KING])),
    **dict.fromkeys(("number", "numbers"), _those(rank for rank in Rank if Rank.TWO <= rank <= Rank.TEN)),
    "odd": _those(rank for rank in Rank if rank % 2),
    "even": _those(rank for rank in Rank if not rank % 2),
    **dict.fromkeys(("joker", "jokers"), JOKERS),
    "red": _those(suits=[Suit.HEARTS, Suit.DIAMONDS]) | {RED_JOKER},
    "black": _those(suits=[Suit.SPADES, Suit.CLUBS]) | {BLACK_JOKER},
    "rj": frozenset([RED_JOKER]),
    "bj": frozenset([BLACK_JOKER]),
    "any": _those() | JOKERS,
}
_NUMBER = r"[+-]?\d{1,4}(?:\.\d{1,4})?"
_BOUNDS = {
    **dict.fromkeys(("at least", ">=", "≥"), (1, True)),
    **dict.fromkeys(("more than", "over", "above", ">"), (1, False)),
    **dict.fromkeys(("at most", "up to", "<=", "≤"), (-1, True)),
    **dict.fromkeys(("less than", "under", "below", "<"), (-1, False)),
}
"""Whether each word opens a range upwards or downwards, and whether the number after it is in the range."""


def plain(text: str) -> str:
    """For comparing words, whatever their case and spacing."""
    return " ".join(re.sub("[_\ufe0e\ufe0f]", " ", plain_signs(text)).casefold().split())


def suggest(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(plain(word), [plain(each) for each in known], 1, 0.7)
    guess = next((f'Did you mean "{each}"? ' for each in known if plain(each) in close), "")
    if guess and len(known) > 8:
        return guess.strip()
    return f"{guess}Choose from: {', '.join(known)}." if known else "There are none to choose from."


def _group(word: str) -> Cards:
    """Empty if the words name none."""
    word = word.removeprefix("the ").removesuffix(" cards").removesuffix(" card")
    if word in _GROUPS:
        return _GROUPS[word]
    low, *high = re.split(r" to |\s?-\s?", word)
    if low in _RANKS and len(high) == 1 and high[0] in _RANKS:
        first, last = sorted((_RANKS[low], 14 if _RANKS[high[0]] == Rank.ACE else _RANKS[high[0]]))
        return _those(rank for rank in Rank if first <= rank <= last or last == rank + 13)
    words = word.replace(" of ", " ").split(" ")
    for one, other in ((words[0], words[1:]), (words[-1], words[:-1])) if 1 < len(words) < 5 else ():
        if one in _GROUPS and (both := _GROUPS[one] & _group(" ".join(other))):
            return both
    return frozenset()


def cards_named(text: str) -> Cards:
    """A card, a rank, a suit, a colour, a run such as "2 to 5", two at once such as "red faces", or a list of these."""
    found: set[str] = set()
    for part in re.split(r"[,/]| and | or (?!more|less|higher|lower|better)", plain(re.sub("[()]", " ", text[:300]))):
        try:
            cards = _group(part.strip()) or codes(parse_cards(part))
        except MalformedError:
            cards = []
        if not cards:
            examples = '"QS", "K", "hearts", "red", "faces", "2 to 5" or "joker"'
            raise MalformedError(f'"{text[:40]}" names no cards. Write for example {examples}.')
        found.update(cards)
    return frozenset(found)


def range_named(text: str) -> Range:
    word = plain(text)
    if found := re.fullmatch(rf"({_NUMBER})(?: ?(?:to|\.\.|-(?= ?\d)) ?({_NUMBER}))?", word):
        low, high = sorted((float(found[1]), float(found[2] or found[1])))
        return Range(low, high)
    if found := re.fullmatch(rf"({_NUMBER}) ?(?:\+|or (more|higher|better|less|lower|fewer|worse))", word):
        return (
            Range(float(found[1]), inf)
            if found[2] in (None, "more", "higher", "better")
            else Range(-inf, float(found[1]))
        )
    if (found := re.fullmatch(rf"(\D+?) ?({_NUMBER})", word)) and found[1] in _BOUNDS:
        side, is_included = _BOUNDS[found[1]]
        # The step is finer than any ratio of two totals, and leaves the edge nearest to the number that was written.
        edge = float(found[2]) + (0 if is_included else side * 1e-9)
        return Range(edge, inf) if side > 0 else Range(-inf, edge)
    raise MalformedError(f'"{text[:40]}" is no range. Write for example 3, "0 to 4", "5 or more" or "-1 or less".')


def card_name(code: str) -> str:
    card = BY_CODE.get(code)
    return (f"{card.rank.name} of {card.suit.name}" if card and card.rank and card.suit else code).capitalize()
