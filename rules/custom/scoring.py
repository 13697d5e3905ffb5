"""What one side's cards come to under a move."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.cards import BY_CODE
from rules.custom.amounts import Numbers, added_up
from rules.custom.patterns import PATTERNS, pattern
from rules.custom.poker import best_hand
from rules.custom.spec import MAX_DRAW, Move, Row, Rules
from rules.custom.words import JOKERS, SUIT_OF


@dataclass(frozen=True)
class Scored:
    cards: Sequence[str]
    """Those that count."""
    card: str | None
    """The one that decides, which a row's `card` is about."""
    points: int
    """What the cards give, before anything is added."""
    total: int
    tie_break: tuple[int, ...] = ()
    """Between poker hands of one kind."""
    bust: bool = False


def in_ranges(row: Row, numbers: Mapping[str, float | None]) -> bool:
    return all(wanted.holds(numbers.get(key)) for key, wanted in row.ranges.items())


@dataclass(frozen=True)
class Scorer:
    """A move, with its numbers as they now stand."""

    rules: Rules
    move: Move
    numbers: Numbers

    def stands(self, card: str | None) -> bool:
        """Whether a card of the player's is not redrawn."""
        return not card or self.numbers.redraw is None or self.move.values[card][1] > self.numbers.redraw

    def is_on_suit(self, card: str) -> bool:
        return not self.numbers.suit or SUIT_OF[card] in (None, self.numbers.suit)

    def worth(self, card: str, *, lower: bool = False) -> int:
        move, value = self.move, self.move.values[card][not lower]
        if self.is_on_suit(card):
            value += value if move.doubles else move.on_suit
        elif move.off_suit is not None:
            value = move.off_suit
        return -value if card in move.subtract else value

    def tally(self, card: str) -> int:
        """What a card adds to a count."""
        if card in self.move.subtract:
            return -1
        value, least, most = self.move.values[card][1], self.numbers.at_least, self.numbers.at_most
        in_reach = (least is None or value >= least) and (most is None or value <= most)
        return card in self.rules.wild or (card in self.move.count and self.is_on_suit(card) and in_reach)

    def strength(self, card: str | None) -> tuple[int, int]:
        """Sorts cards, the best last: by value, and then by suit."""
        if not card:
            return -(10**6), 0
        place = -1 if card in JOKERS else self.rules.suits.index(str(SUIT_OF[card]))
        return self.worth(card) * (-1 if self.move.under else 1), -place

    def size(self, name: str, cards: Sequence[str]) -> float:
        """What one of a row's `patterns` comes to."""
        return sum(map(self.is_on_suit, cards)) if name == "on_suit" else pattern(name, tuple(cards), self.rules.wild)

    def shows(self, row: Row, card: str | None, cards: Sequence[str]) -> bool:
        """Whether a row's conditions on the player's cards hold."""
        return (
            (row.card is None or card in row.card)
            and all(wanted.holds(sum(each in among for each in cards)) for among, wanted in row.has)
            and all(wanted.holds(self.size(name, cards)) for name, wanted in row.patterns.items())
        )

    def taken(self, cards: Sequence[str | None], *, gm: bool = False) -> int | None:
        """How many of these cards make a side's draw whole. None if it takes more, or any number."""
        move, numbers = self.move, self.numbers
        wanted, until = (numbers.gm_draw, move.gm_until) if gm else (numbers.wanted(move), move.until)
        standing = 0
        for place, card in enumerate(cards, 1):
            if not gm and not self.stands(card):
                continue
            standing += gm or move.one_by_one or card not in move.again
            if standing >= (wanted or (MAX_DRAW if until else len(cards) + 1)):
                return place
            if until or (move.may_stop and numbers.bust is not None and not gm):
                known = [each for each in cards[:place] if each]
                so_far = self._scored(self._kept(known, gm), gm)
                facts = {**numbers.named, "total": so_far.total}
                if so_far.bust or (until and self.shows(until, card, known) and in_ranges(until, facts)):
                    return place
        return None

    def _kept(self, cards: Sequence[str], gm: bool) -> list[str]:
        move, edge = self.move, 0 if gm else self.numbers.edge
        cards = [card for card in cards if gm or self.stands(card)] or list(cards)
        if edge:
            ranked = sorted(cards, key=self.strength, reverse=edge < 0)
            extra = max(len(cards) - (1 if move.one_by_one else self.numbers.draw or 1), 0)
            for dropped in ranked[: min(abs(edge), extra)]:
                cards.remove(dropped)
        way, count = move.gm_keep if gm else move.keep
        if way in ("best", "worst"):
            return sorted(cards, key=self.strength, reverse=way == "best")[:count]
        return cards if way == "all" else cards[:count] if way == "first" else cards[-count:]

    def _points(self, cards: Sequence[str]) -> tuple[int, ...]:
        way, wild = self.move.score, self.rules.wild
        if way == "poker":
            return best_hand(cards, wild)
        if way == "count":
            return (sum(map(self.tally, cards)),)
        if way in PATTERNS:
            return (int(pattern(way, tuple(cards), wild)),)
        worths = [self.worth(card) for card in cards] or [0]
        total, most, least = sum(worths), max(worths), min(worths)
        ways = {"sum": total, "highest": most, "lowest": least, "difference": most - least, "last digit": total % 10}
        return (ways[way],)

    def _deciding(self, cards: Sequence[str], tie_break: Sequence[int]) -> str | None:
        """The best card. Where ranks make the score, it is the best of the leading rank: a nine, for two nines."""
        move = self.move
        if move.score in ("poker", "matches"):
            ranks = {card: BY_CODE[card].rank or 0 for card in cards if card not in JOKERS}
            counts = Counter(ranks[card] for card in cards if card in ranks and card not in self.rules.wild)
            leading = {rank for rank in counts if counts[rank] == max(counts.values())}
            leading = {(tie_break[0] - 1) % 13 + 1} if tie_break else leading
            cards = [card for card in cards if ranks.get(card) in leading] or cards
        worst_decides = move.score == ("highest" if move.under else "lowest")
        return (min if worst_decides else max)(cards, key=self.strength, default=None)

    def best(self, side: Scored) -> tuple[int, int]:
        """The strength of a side's best card, which breaks ties."""
        return max(map(self.strength, side.cards), default=self.strength(None))

    def _scored(self, cards: Sequence[str], gm: bool) -> Scored:
        move, numbers = self.move, self.numbers
        points, *tie_break = self._points(cards)
        card = self._deciding(cards, tie_break)
        rows = (row for row in move.bonus if self.shows(row, card, cards) and in_ranges(row, numbers.named))
        bonuses = (added_up(row.add, numbers.named) * row.times(cards) for row in rows)
        added = numbers.gm_add if gm else numbers.add + sum(bonuses)
        if numbers.bust is None:
            return Scored(cards, card, points, points + added, tuple(tie_break))
        for each in cards if move.score == "sum" else ():
            if points + added > numbers.bust:
                points -= max(self.worth(each) - self.worth(each, lower=True), 0)
        return Scored(cards, card, points, points + added, tuple(tie_break), points + added > numbers.bust)

    def score(self, drawn: Sequence[str], *, gm: bool = False) -> Scored:
        """Under a move that allows cheating, a card beyond the draw is the one from the hand."""
        taken = self.taken(drawn) if self.move.cheat and not gm else None
        cards = self._kept(drawn[:taken], gm)
        if taken and len(drawn) > taken:
            if self.move.cheat == "replace":
                cards.remove(min(cards, key=self.strength))
            cards.append(drawn[-1])
        return self._scored(cards, gm)

    def likeness(self, side: Scored, *, gm: bool = False) -> tuple[object, ...]:
        """Two draws of a side that are alike in this have the same outcome, whatever the other side draws."""
        rows = self.move.outcomes
        fits = (side.card in (row.gm_card or ()) if gm else self.shows(row, side.card, side.cards) for row in rows)
        best = self.move.ties == "highest card" and self.best(side)
        each = gm and "beats" in self.move.words_in_rows and tuple(sorted(map(self.worth, side.cards)))
        return side.total, side.points, side.tie_break, best, each, *fits
