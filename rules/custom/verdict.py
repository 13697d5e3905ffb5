"""The player's cards against a target or the GM's cards, and which rows that fits."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.custom.amounts import Named
from rules.custom.scoring import Scored, Scorer, in_ranges
from rules.custom.spec import LIKE_THE_GMS, Row


def each_value(scorer: Scorer, gm: Scored) -> list[int]:
    return [scorer.worth(card) + scorer.numbers.gm.add for card in gm.cards]


@dataclass(frozen=True)
class Verdict:
    """The player's cards, compared with the GM's or with a target."""

    scorer: Scorer
    mine: Scored
    gm: Scored | None
    target: int | None
    margin: int | None
    met: bool | None
    """Whether the target was met. None with no target."""
    numbers: Named
    """All that a row can name."""

    @classmethod
    def of(cls, scorer: Scorer, mine: Scored, gm: Scored | None) -> "Verdict":
        move, target, margin = scorer.move, gm.total if gm else scorer.numbers.against, None
        met = False if mine.bust else None
        if target is not None:
            margin = mine.total - target
            if gm and not margin:  # Between poker hands of one kind, the better wins by 1.
                margin = (mine.tie_break > gm.tie_break) - (mine.tie_break < gm.tie_break)
            margin *= -1 if move.under else 1
            if mine.bust or (gm and gm.bust):  # A bust hand counts as nothing, and the player's is judged first.
                margin = -max(target, 1) if mine.bust else max(mine.total, 1)
            has_best = bool(gm and move.ties == "highest card" and scorer.best(mine) >= scorer.best(gm))
            met = margin > 0 or (margin == 0 and (move.ties == "win" or has_best))
        numbers = {
            **scorer.named(mine.cards),
            **{"#total": mine.total, "#target": target, "#margin": margin, "#success": met, "#bust": mine.bust},
            "#ratio": None if target is None else mine.total / max(target, 0.001),
            "#cards": mine.drawn,
            "#gm cards": gm.drawn if gm else 0,
        }
        if "#card" in move.read_by_rows:
            numbers["#card"] = scorer.worth(mine.card) if mine.card else 0
        if "#gm card" in move.read_by_rows:
            numbers["#gm card"] = scorer.worth(gm.card) if gm and gm.card else 0
        if gm and "#beats" in move.read_by_rows:
            leads = [(mine.total - value) * (-1 if move.under else 1) for value in each_value(scorer, gm)]
            numbers["#beats"] = sum(lead > 0 or (lead == 0 and move.ties == "win") for lead in leads)
        for name in move.read_by_rows.intersection(LIKE_THE_GMS) if gm else ():
            faces, trait = scorer.rules.cards.faces, name.removeprefix("#gm ")
            theirs = faces[gm.card].traits.get(trait) if gm and gm.card else None
            numbers[name] = sum(theirs is not None and faces[card].traits.get(trait) == theirs for card in mine.cards)
        return cls(scorer, mine, gm, target, margin, met, numbers)

    def fits(self, row: Row) -> bool:
        return (
            self.scorer.shows(row, self.mine.card, self.mine.cards)
            and in_ranges(row, self.numbers)
            and (row.gm_card is None or bool(self.gm and self.gm.card in row.gm_card))
        )

    def first(self, rows: Sequence[Row]) -> Row | None:
        """With no target yet, none is chosen past a row that would need one."""
        for row in rows:
            if self.met is None and row.needs_target and self.scorer.shows(row, self.mine.card, self.mine.cards):
                return None
            if self.fits(row):
                return row
        return None

    @property
    def outcome(self) -> Row | None:
        """A draw that is bust fits only a row that asks about that."""
        rows = self.scorer.move.outcomes
        return self.first([row for row in rows if "#bust" in row.tested] if self.mine.bust else rows)

    def success(self, row: Row | None) -> bool | None:
        return row.counts_as if row and row.counts_as is not None else self.met
