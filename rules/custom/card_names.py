"""Cards as a game file names them: one by its name, or many by what they have in common."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from rules.cards import BLACK_JOKER, JOKER_CODE, RED_JOKER
from rules.custom.words import plain
from rules.errors import MalformedError
from rules.packs import FRENCH, RANK_NAMES, Face, Pack, is_reversed, label, pack_of, reverse

Cards = frozenset[str]
JOKERS = Cards([JOKER_CODE, RED_JOKER, BLACK_JOKER])
_FRENCH_SUITS = dict(zip("♠♥♦♣", ("spades", "hearts", "diamonds", "clubs"), strict=True))


def _forms(word: str) -> tuple[str, ...]:
    """One or many: "cup" and "cups", "six" and "sixes"."""
    return (word, word.removesuffix("s"), f"{word}s", f"{word}es") if len(word) > 2 else (word,)


class _PackNames:
    """The words of one pack. A face's name stands for it either way up."""

    def __init__(self, pack: Pack, suit_names: Mapping[str, str]) -> None:
        self.pack, self.ranks = pack, dict[str, int]()
        self.codes = {face.name: self._codes(face) for face in pack.faces}
        self.every = Cards().union(*self.codes.values())
        self.by_rank, groups = defaultdict[int, set[str]](set), defaultdict[str, set[str]](set)
        for face in pack.faces:
            for word in self._words(face, suit_names):
                groups[word] |= self.codes[face.name]
            if isinstance(rank := face.traits.get("rank"), int):
                self.by_rank[rank] |= self.codes[face.name]
                self.ranks[str(rank)] = rank
                self.ranks |= {form: rank for word in self._parts(face, 0) for form in _forms(word)}
        self.ranks |= {word[0]: self.ranks[word] for word in ("ace", "jack", "queen", "king") if word in self.ranks}
        self.suited = Cards().union(*(self.codes[face.name] for face in pack.faces if "suit" in face.traits))
        self.groups = {word: Cards(cards) for word, cards in groups.items()} | self._kinds()

    def _codes(self, face: Face) -> Cards:
        code = self.pack.code(face)
        return Cards([code, reverse(code)] if self.pack.reversible else [code])

    @staticmethod
    def _parts(face: Face, part: int) -> list[str]:
        """The ranks, or the suits, in such names as "Page of Coins"."""
        names = (plain(name).split(" of ") for name in (face.name, *face.other_names) if "suit" in face.traits)
        return [name[part] for name in names if len(name) == 2]

    def _words(self, face: Face, suit_names: Mapping[str, str]) -> set[str]:
        words = {*self._parts(face, 1), plain(suit_names.get(str(face.traits.get("suit")), ""))} - {""}
        named = set()
        for trait, value in ((plain(trait), value) for trait, value in face.traits.items()):
            named |= {f"{trait} {plain(str(value))}", f"{plain(str(value))} {trait}"}
            words |= {plain(value)} if isinstance(value, str) else set()
        return named | {form for word in words for form in _forms(word)}

    def ranked(self, ranks: Sequence[int]) -> Cards:
        return Cards().union(*(self.by_rank.get(rank, ()) for rank in ranks))

    def _kinds(self) -> dict[str, Cards]:
        counted = {rank for word in RANK_NAMES if (rank := self.ranks.get(word.lower())) is not None}
        courts = {rank for word, rank in self.ranks.items() if not word.isdecimal()} - counted
        kinds = {
            **dict.fromkeys(("face", "faces", "court", "courts"), self.ranked(list(courts)) & self.suited),
            **dict.fromkeys(("number", "numbers"), self.ranked(list(counted - {1})) & self.suited),
            **dict.fromkeys(("any", plain(self.pack.name)), self.every),
            "odd": self.ranked([rank for rank in self.by_rank if rank % 2]),
            "even": self.ranked([rank for rank in self.by_rank if not rank % 2]),
            "reversed": Cards(filter(is_reversed, self.every)),
            "upright": Cards(card for card in self.every if not is_reversed(card)),
        }
        if self.pack == FRENCH:
            self.ranks["t"] = 10
            for sign, suit in _FRENCH_SUITS.items():
                kinds |= dict.fromkeys((sign, suit[0]), Cards(FRENCH.having(suit=suit)))
            kinds |= {"rj": Cards([RED_JOKER]), "bj": Cards([BLACK_JOKER])}
        return kinds

    def _run(self, word: str) -> Cards:
        """A rank, or a run of them. At its upper end, an ace is high."""
        low, *high = re.split(r" to |\s?-\s?", word)
        if low not in self.ranks or len(high) > 1 or (high and high[0] not in self.ranks):
            return Cards()
        if not high:
            return self.ranked([self.ranks[low]])
        is_ace_high = self.ranks[high[0]] == 1 and (self.pack == FRENCH or not high[0].isdecimal())
        first, last = sorted((self.ranks[low], max(self.by_rank) + 1 if is_ace_high else self.ranks[high[0]]))
        return self.ranked([rank for rank in self.by_rank if first <= rank <= last or (is_ace_high and rank == 1)])

    def group(self, word: str, *, alone: bool = True) -> Cards:
        """Empty if the words name none. A rank `alone` leaves out cards with no suit, as "7" does The Chariot."""
        if self.pack != FRENCH and not word.isdecimal() and (face := self.pack.named(word)):
            return self.codes[face.name]
        word = word.removeprefix("the ").removesuffix(" cards").removesuffix(" card")
        if run := self._run(word):
            return run & self.suited if alone and self.suited else run
        if word in self.groups:
            return self.groups[word]
        words = word.split(" ")
        for one, other in ((words[0], words[1:]), (words[-1], words[:-1])) if 1 < len(words) < 8 else ():
            first, rest = self._run(one) or self.groups.get(one), " ".join(other)
            rest = rest.removeprefix("of ").removesuffix(" of")
            if first and (both := first & self.group(rest, alone=one in ("reversed", "upright"))):
                return both
        return Cards()


@lru_cache(maxsize=32)
def _names_of(pack: Pack, suit_names: tuple[tuple[str, str], ...]) -> _PackNames:
    return _PackNames(pack, dict(suit_names))


class CardNames:
    """For all of a game's packs. `suit_names` are the game's own names for their suits."""

    def __init__(self, packs: Sequence[Pack] = (FRENCH,), suit_names: Mapping[str, str] | None = None) -> None:
        self.packs, self.suit_names = tuple(packs), dict(suit_names or {})
        self._of_packs = [_names_of(pack, tuple(self.suit_names.items())) for pack in packs]
        self._found: dict[str, Cards] = {}

    @cached_property
    def faces(self) -> dict[str, Face]:
        return {code: face for each in self._of_packs for face in each.pack.faces for code in each.codes[face.name]}

    @cached_property
    def every(self) -> Cards:
        return Cards(self.faces)

    @cached_property
    def rank_of(self) -> dict[str, int | None]:
        ranks = {card: face.traits.get("rank") for card, face in self.faces.items()}
        return {card: rank if isinstance(rank, int) else None for card, rank in ranks.items()}

    @cached_property
    def suit_of(self) -> dict[str, str | None]:
        return {card: str(face.traits.get("suit", "")).lower() or None for card, face in self.faces.items()}

    @cached_property
    def suits(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.suit_of.values())))

    @cached_property
    def top_rank(self) -> int:
        return max((rank or 0 for card, rank in self.rank_of.items() if self.suit_of[card]), default=0)

    def suit_name(self, suit: str) -> str:
        return self.suit_names.get(suit, suit.capitalize())

    def suit(self, text: str) -> str | None:
        """The suit that these words name."""
        named = self.within(text)
        suits = {self.suit_of[card] for card in named}
        whole = sum(each in suits for each in self.suit_of.values()) == len(named)
        return suits.pop() if whole and len(suits) == 1 else None

    def within(self, text: str) -> Cards:
        """As `named`, but empty where that refuses."""
        if text not in self._found:
            try:
                self._found[text] = self.named(text)
            except MalformedError:
                self._found[text] = Cards()
        return self._found[text]

    def _part(self, part: str) -> Cards:
        if cards := Cards().union(*(each.group(part) for each in self._of_packs)):
            return cards
        with suppress(MalformedError):
            typed = FRENCH.parse(part) if FRENCH in self.packs else ()
            return Cards(JOKER_CODE if card in JOKERS else card for card in typed)
        return Cards()

    def named(self, text: str) -> Cards:
        """A card, a rank, a suit, any trait, a run such as "2 to 5", two at once such as "red faces", or a list."""
        whole = plain(re.sub("[()]", " ", text[:2000]))
        if whole.startswith("not "):
            return self.every - self.named(text.strip()[4:])
        if any(pack != FRENCH and pack.named(text[:200]) for pack in self.packs) and (cards := self._part(plain(text))):
            return cards
        parts = [
            self._part(part.strip()) for part in re.split(r"[,/]| and | or (?!more|less|higher|lower|better)", whole)
        ]
        if not all(parts):
            raise MalformedError(f'"{text[:40]}" names no cards. Write for example {self._examples}.')
        return Cards().union(*parts)

    @property
    def _examples(self) -> str:
        if FRENCH in self.packs:
            return '"QS", "K", "hearts", "red", "faces", "2 to 5" or "joker"'
        face = self.packs[0].faces[-1]
        return " or ".join(f'"{word}"' for word in (face.name, *face.traits.values()) if isinstance(word, str))

    def name(self, card: str) -> str:
        """For the start of a sentence."""
        face = self.faces.get(card)
        if not face or pack_of(card, self.packs) != FRENCH or not (suit := self.suit_of[card]):
            return card_name(card)
        return f"{card_name(card).partition(' ')[0]} of {self.suit_names.get(suit, suit)}"


def card_name(card: str) -> str:
    if card not in FRENCH:
        return label(card)
    return (card if card in JOKERS else FRENCH.face(card).other_names[0]).capitalize()
