"""Reading a game file's amounts and ranges."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from rules.custom.patterns import ROYAL_FLUSH
from rules.custom.poker import HANDS
from rules.custom.scoring import OF_THE_CARDS
from rules.custom.section import Section
from rules.custom.spec import ANY_STAT, ASK, CARDS_IN, FOE, LIKE_THE_GMS, OF_THE_TARGET, Amount, Range, Term
from rules.custom.words import known, plain, suggest
from rules.dice import MAX_DICE
from rules.errors import MalformedError

MAX_TERMS, MAX_CHOICES = 12, 12
OF_THE_SET_UP = ("#position", "#edge", "#character")
OF_THE_RESULT = ("#total", "#card", "#cards", "#bust", "#gm card", "#gm cards", *LIKE_THE_GMS, *OF_THE_TARGET)
OWN_NUMBERS = (*OF_THE_RESULT, *OF_THE_SET_UP, *OF_THE_CARDS)
DRAWS = "this draw's "
"""Tells one of Upcard's numbers from a stat or a counter of the same name."""
_NUMBER = r"[+-]?\d{1,4}(?:\.\d{1,4})?"
_BOUNDS = {
    **dict.fromkeys(("at least", ">=", "≥"), (1, True)),
    **dict.fromkeys(("more than", "over", "above", ">"), (1, False)),
    **dict.fromkeys(("at most", "up to", "<=", "≤"), (-1, True)),
    **dict.fromkeys(("less than", "under", "below", "<"), (-1, False)),
}
"""Whether each word opens a range upwards or downwards, and whether the number after it is in the range."""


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


def _hands(text: str) -> Range:
    name, _, way = plain(text).partition(" or ")

    def places(name: str) -> tuple[float, float]:
        name = name.removeprefix("a ").removeprefix("one ").replace("pairs", "pair").replace("-", " ")
        if (name := known(name, (*HANDS, "royal flush"), "poker hand")) == "royal flush":
            return ROYAL_FLUSH, ROYAL_FLUSH
        return HANDS.index(name), ROYAL_FLUSH if name == "straight flush" else HANDS.index(name)

    if way and way not in ("worse", "less", "lower", "better", "more", "higher"):
        raise MalformedError('write one hand, or "flush or better", "flush or worse" or "pair to flush".')
    ends = [place for each in name.split(" to ") for place in places(each)]
    return Range(
        -inf if way in ("worse", "less", "lower") else min(ends),
        inf if way in ("better", "more", "higher") else max(ends),
    )


def read_range(section: Section, key: str, *, of_hands: bool = False) -> Range:
    if isinstance(wanted := section.raw(key), bool):
        return Range(1) if wanted else Range(0, 0)
    ranges = section.each(key, _hands if of_hands else range_named)
    if len(ranges) != 1:
        section.refuse(key, 'this takes one value or range, such as "0 to 4".')
    return ranges[0] if ranges else Range()


@dataclass(frozen=True)
class Names:
    """What an amount may name."""

    stats: Collection[str] = ()
    counters: Collection[str] = ()
    suits: Collection[str] = ()
    """Those on the sheet."""
    several: Collection[str] = ()
    """Counters that are named in play."""
    of_foes: Collection[str] = ()
    piles: Collection[str] = ()
    """Those that lie on the table."""
    own: Collection[str] = ()
    """Those of Upcard's numbers that are known by then."""
    dice: bool = False
    asks: bool = False

    def knowing(self, *own: str) -> "Names":
        return replace(self, own=own, dice=True, asks=False)

    @cached_property
    def written(self) -> dict[str, str]:
        """Each name as it is kept, by how it is written."""
        own = {name[1:]: name for name in (*self.own, *(CARDS_IN + pile for pile in self.piles))}
        own |= {"ask": ASK, "a stat": ANY_STAT} if self.asks else {}
        return own | {name: name for name in (*self.stats, *self.counters, *(FOE + name for name in self.of_foes))}

    @cached_property
    def _spelt(self) -> dict[str, str]:
        others = {DRAWS + name[1:]: name for name in self.own} | ({"any": ASK} if self.asks else {})
        return others | {plain(written): name for written, name in self.written.items()}

    def find(self, text: str) -> str | None:
        word = plain(text).replace("’", "'")
        return self._spelt.get(plain(text)) or self._spelt.get(word) or self._spelt.get(word.replace("-", " "))


def _why_no_term(text: str, names: Names) -> str:
    word, parts = plain(text), [part.strip() for part in plain(text).split("-")]
    causes = {
        f'there can be several of "{word[:40]}", so it has no one value.': word in map(plain, names.several),
        f'"{word[:40]}" is a suit on the sheet, and has no number.': word in map(plain, names.suits),
        "only a move can count cards, in a character's hand or a pile on the table.": word.startswith("cards in "),
        'brackets come one pair at a time, as in "(total + 1) / 2" or "max(0, total - 2)".': "(" in word,
        f'"{word}" works only in a move\'s own keys, such as add.': word in ("ask", "a stat"),
        f'"{word}" is not known yet when this is worked out.': f"#{word}" in OWN_NUMBERS,
        f'dice are like "d6" or "2d6": up to {MAX_DICE}, of 2 to 100 sides, and only in a move or its rows.': (
            re.fullmatch(r"\d* ?d ?(?:\d+|%)", word)
        ),
        "this must be a whole number from -9999 to 9999.": re.fullmatch(r"[\d.,]+(?:e[+-]?\d+)?", word),
        'an amount can be multiplied or divided only by a number, as in "Grit * 2".': re.search(r"[*/×]", word),
        'put a space on each side of the minus, as in "Grit - Wounds".': len(parts) > 1 and names.find(parts[-1]),
    }
    usual = f'there is no stat or counter "{text.strip()[:40]}". {suggest(text, names.written)}'
    return next((cause for cause, holds in causes.items() if holds), usual)


def _terms(text: str, names: Names, sign: int = 1) -> list[Term]:
    word = plain(text)
    if name := names.find(text):
        return [Term(name, sign)]
    if word.startswith("half "):
        return _terms(f"{word[5:].removeprefix('of ').removeprefix('the ')} / 2", names, sign)
    if word[:1] in ("+", "-"):
        return _terms(text.strip()[1:], names, -sign if word[0] == "-" else sign)
    if re.fullmatch(r"\d{1,4}", word):
        return [Term("", sign * int(word))]
    dice = re.fullmatch(r"(\d{0,3}) ?d ?(\d{1,3})", word.replace("%", "100"))
    if dice and names.dice and 2 <= int(dice[2]) <= 100 and 1 <= (count := int(dice[1] or 1)) <= MAX_DICE:
        # A move's own dice each have a box, for those who roll real ones.
        die = f"d{int(dice[2])}"
        return [Term(die, sign)] * count if names.asks else [Term(f"{count if count > 1 else ''}{die}", sign)]
    if (bounded := re.fullmatch(r"(max|min|) ?\(([^()]+)\)", word)) and bool(bounded[1]) == ("," in bounded[2]):
        inner = replace(names, asks=False, dice=names.dice and not names.asks)
        parts = tuple(amount_named(part, inner) for part in bounded[2].split(","))
        return [Term(bounded[1] or "max", sign, parts=parts)]
    scaled = re.fullmatch(r"(.+?) ?([*/×]| x ) ?([1-9]\d{0,3})", word)
    if first := re.fullmatch(r"(\d{1,4}) ?(?:[*×]|x ) ?(.+)", word):
        return _terms(first[2], names, sign * int(first[1]))
    if scaled and scaled[2] != "/":
        return _terms(scaled[1], names, sign * int(scaled[3]))
    if scaled:
        return [term._replace(over=term.over * int(scaled[3])) for term in _terms(scaled[1], names, sign)]
    raise MalformedError(_why_no_term(text, names))


def amount_named(text: str, names: Names) -> Amount:
    if names.find(text) or names.find(plain(text).removeprefix("-")):
        return tuple(_terms(text, names))
    parts = re.split(r"(?<=\S)\s*(?:\+|(?=[-−–](?:\s|\d)))(?![^(]*\))", text[:300])
    terms = tuple(term for part in parts if part.strip() for term in _terms(part, names))
    if any(abs(term.times) > 9999 for term in terms):
        raise MalformedError("this must be a whole number from -9999 to 9999.")
    return terms


def read_test(section: Section, key: str, names: Names) -> tuple[Amount, Range]:
    """A key that is an amount, with its range. That may be bounded by another amount, as in "more than Armour"."""
    amount, said = amount_named(key, names), plain(str(section.raw(key)))
    bound = next((words for words in sorted(_BOUNDS, key=len, reverse=True) if said.startswith(f"{words} ")), "")
    if bound and re.search(r"[^\W\d]", said.removeprefix(bound)):
        less = (term._replace(times=-term.times) for term in amount_named(said.removeprefix(bound), names))
        return (*amount, *less), range_named(f"{bound} 0")
    return amount, read_range(section, key, of_hands=amount == (Term("#hand"),))


def _buttons(table: Section) -> Term:
    if not 1 <= len(table.values) <= MAX_CHOICES:
        table.refuse("", f"this takes from 1 to {MAX_CHOICES} buttons.")
    return Term(ASK, choices=tuple((name[:40], table.number(name, 0)) for name in table.values))


def read_amount(section: Section, key: str, names: Names) -> Amount:
    """A table of names and numbers is asked for, with a button for each."""
    is_given, items = section.has(key), section.items(key)
    tables = [item for item in items if isinstance(item, dict) and names.asks]
    asked = [_buttons(section.inner(table, key)) for table in tables]
    section = section.replacing(key, [item for item in items if item not in tables]) if tables else section
    terms = [term for terms in section.each(key, lambda text: amount_named(text, names)) for term in terms] + asked
    if is_given and not 1 <= len(terms) <= MAX_TERMS:
        section.refuse(key, f"this takes from 1 to {MAX_TERMS} things to add up.")
    return tuple(terms)
