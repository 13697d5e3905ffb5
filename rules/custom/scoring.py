"""What one side's cards come to under a move."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rules.custom.amounts import Named, Numbers, SetUp, added_up, move_in, worked_out
from rules.custom.card_names import JOKERS
from rules.custom.patterns import PATTERNS, pattern
from rules.custom.poker import best_hand
from rules.custom.spec import LIKE_THE_GMS, MAX_DRAW, Move, Row, Rules

OF_THE_CARDS = ("#hand", "#on suit", *(f"#{name}" for name in PATTERNS))
"""The numbers that one side's cards give by themselves."""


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
    drawn: int = 0


def in_ranges(row: Row, numbers: Named) -> bool:
    return all(wanted.holds(worked_out(amount, numbers)) for amount, wanted in row.ranges.items())


@dataclass(frozen=True)
class Scorer:
    """A move, with its numbers as they now stand. Where a method takes `gm`, both sides go by the same steps."""

    rules: Rules
    move: Move
    numbers: Numbers

    @classmethod
    def of(cls, rules: Rules, set_up: SetUp) -> "Scorer":
        return cls(rules, move := move_in(rules, set_up), Numbers.of(rules, move, set_up))

    def wanted(self, gm: bool = False) -> int | None:
        """How many cards a side takes, apart from any that are redrawn or bring another."""
        counts = self.numbers.side(gm)
        count = 1 if self.move.one_by_one and not gm else counts.draw
        return None if count is None else count + abs(counts.edge)

    def is_counted(self, gm: bool = False) -> bool:
        """Whether anything says how many cards a side draws."""
        return bool(self.wanted(gm) or self.move.side(gm).until)

    def stands(self, card: str | None, gm: bool = False) -> bool:
        """Whether a card is not redrawn."""
        redraw = self.numbers.side(gm).redraw
        return not card or redraw is None or self.move.values[card][1] > redraw

    def brings_another(self, card: str | None, gm: bool = False) -> bool:
        side = self.move.side(gm)
        return card in side.again or bool(card and side.again_on_suit and self.numbers.suit and self.is_on_suit(card))

    def is_on_suit(self, card: str) -> bool:
        return not self.numbers.suit or card in JOKERS or self.rules.cards.suit_of[card] == self.numbers.suit

    def worth(self, card: str, *, lower: bool = False) -> int:
        move = self.move
        values = move.values if not self.numbers.suit else move.on_suit if self.is_on_suit(card) else move.off_suit
        value = values[card][not lower]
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
        place = self.rules.suits.index(suit) if (suit := self.rules.cards.suit_of[card]) else -1
        return self.worth(card) * (-1 if self.move.under else 1), -place

    def size(self, name: str, cards: Sequence[str]) -> float:
        """What one of `OF_THE_CARDS` comes to."""
        if name == "#on suit":
            return sum(map(self.is_on_suit, cards))
        return pattern(name[1:], tuple(cards), self.rules.wild, self.rules.cards)

    def named(self, cards: Sequence[str]) -> Named:
        """The numbers that rows may name before there is a total."""
        sizes = {name: self.size(name, cards) for name in OF_THE_CARDS if name in self.move.read_by_rows}
        return {**self.numbers.named, **sizes}

    def shows(self, row: Row, card: str | None, cards: Sequence[str]) -> bool:
        """Whether a row's conditions on one side's cards hold."""
        return (
            (row.card is None or card in row.card)
            and all(wanted.holds(sum(each in among for each in cards)) for among, wanted in row.has)
            and all(wanted.holds(self.size(name, cards)) for name, wanted in row.patterns.items())
        )

    def is_locked(self, scored: Scored) -> bool:
        """Whether this draw cannot be cheated."""
        named = self.named(scored.cards)
        return any(self.shows(row, scored.card, scored.cards) and in_ranges(row, named) for row in self.move.locked)

    def taken(self, cards: Sequence[str | None], *, gm: bool = False) -> int | None:
        """How many of these cards make a side's draw whole. None if it takes more, or any number."""
        side, counts, wanted = self.move.side(gm), self.numbers.side(gm), self.wanted(gm)
        most = wanted or (MAX_DRAW if side.until else len(cards) + 1)
        # With an edge, a low card that would be dropped anyway is not replaced.
        spare = counts.edge if wanted and counts.edge > 0 and not side.redraws_every else 0
        standing = 0
        for place, card in enumerate(cards, 1):
            if not self.stands(card, gm):
                standing, spare = standing + (spare > 0), spare - 1
            else:
                standing += self.move.one_by_one or not self.brings_another(card, gm)
            if standing >= most:
                return place
            if self.stands(card, gm) and (side.until or (side.manner == "may stop" and self.numbers.bust is not None)):
                known = [each for each in cards[:place] if each]
                so_far = self._scored(self._kept(known, gm), gm)
                facts = {**self.named(known), "#total": so_far.total}
                if so_far.bust or (side.until and self.shows(side.until, card, known) and in_ranges(side.until, facts)):
                    return place
        return None

    def _kept(self, cards: Sequence[str], gm: bool) -> list[str]:
        side, counts = self.move.side(gm), self.numbers.side(gm)
        cards = [card for card in cards if self.stands(card, gm)] or list(cards)

        def ranked(worst_first: bool) -> list[str]:
            """The one that is most wanted comes last."""
            by_worth = sorted(cards, key=self.strength, reverse=not worst_first)
            return sorted(by_worth, key=lambda card: [card in among for among in side.never_dropped])

        if counts.edge:
            extra = max(len(cards) - (1 if self.move.one_by_one else counts.draw or 1), 0)
            for dropped in ranked(counts.edge > 0)[: min(abs(counts.edge), extra)]:
                cards.remove(dropped)
        way, count = side.keep
        if way in ("best", "worst"):
            by_worth = sorted(cards, key=self.strength, reverse=way == "best")
            return sorted(by_worth, key=lambda card: [card not in among for among in side.never_dropped])[:count]
        return cards[:count] if way == "first" else cards[-count:] if way == "last" else cards

    def _points(self, cards: Sequence[str]) -> tuple[int, ...]:
        way = self.move.score
        if way == "poker":
            return best_hand(cards, self.rules.wild)
        if way == "count":
            return (sum(map(self.tally, cards)),)
        if way in PATTERNS:
            return (int(self.size(f"#{way}", cards)),)
        worths = [self.worth(card) for card in cards] or [0]
        total, most, least = sum(worths), max(worths), min(worths)
        ways = {"sum": total, "highest": most, "lowest": least, "difference": most - least, "last digit": total % 10}
        return (ways[way],)

    def _deciding(self, cards: Sequence[str], tie_break: Sequence[int]) -> str | None:
        """The best card. Where ranks make the score, it is the best of the leading rank: a nine, for two nines."""
        move = self.move
        if move.score in ("poker", "matches"):
            ranks = {card: rank for card in cards if (rank := self.rules.cards.rank_of[card]) is not None}
            counts = Counter(ranks[card] for card in cards if card in ranks and card not in self.rules.wild)
            leading = {rank for rank in counts if counts[rank] == max(counts.values())}
            leading = {(tie_break[0] - 1) % 13 + 1} if tie_break else leading
            cards = [card for card in cards if ranks.get(card) in leading] or cards
        worst_decides = move.score == ("highest" if move.under else "lowest")
        return (min if worst_decides else max)(cards, key=self.strength, default=None)

    def best(self, side: Scored) -> tuple[int, int]:
        """The strength of a side's best card, which breaks ties."""
        return max(map(self.strength, side.cards), default=self.strength(None))

    def _scored(self, cards: Sequence[str], gm: bool, drawn: int = 0) -> Scored:
        move, numbers = self.move, self.numbers
        points, *tie_break = self._points(cards)
        card, added = self._deciding(cards, tie_break), numbers.side(gm).add
        if move.bonus and not gm:
            named = self.named(cards)
            rows = (row for row in move.bonus if self.shows(row, card, cards) and in_ranges(row, named))
            added += sum(added_up(row.add, named) * row.times(cards) for row in rows)
        for each in cards if move.score == "sum" and numbers.bust is not None else ():
            if points + added > (numbers.bust or 0):
                points -= max(self.worth(each) - self.worth(each, lower=True), 0)
        is_bust = numbers.bust is not None and points + added > numbers.bust
        return Scored(cards, card, points, points + added, tuple(tie_break), is_bust, drawn)

    def score(self, drawn: Sequence[str], *, gm: bool = False) -> Scored:
        """Under a move that allows cheating, a card beyond the draw is the one from the hand."""
        taken = self.taken(drawn) if self.move.cheat and not gm else None
        cards = self._kept(drawn[:taken], gm)
        if taken and len(drawn) > taken:
            if self.move.cheat == "replace":
                cards.remove(min(cards, key=self.strength))
            cards.append(drawn[-1])
        return self._scored(cards, gm, len(drawn))

    def likeness(self, side: Scored, *, gm: bool = False) -> tuple[object, ...]:
        """Two draws of a side that are alike in this have the same outcome, unless the move `is_intricate`."""
        rows = self.move.outcomes
        fits = (side.card in (row.gm_card or ()) if gm else self.shows(row, side.card, side.cards) for row in rows)
        best = self.move.ties == "highest card" and self.best(side)
        each = gm and "#beats" in self.move.read_by_rows and tuple(sorted(map(self.worth, side.cards)))
        return side.total, side.points, side.tie_break, best, each, *fits

    @property
    def is_intricate(self) -> bool:
        """Whether its outcome hangs on more than `likeness` tells."""
        tested = set[str]().union(*(row.tested for row in self.move.deciding_rows), *(r.reads for r in self.move.bonus))
        return not tested.isdisjoint((*OF_THE_CARDS, *LIKE_THE_GMS, "#card", "#gm card"))
