"""From scored cards to an outcome, with its words and its changes to the counters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, cast

from rules.cards import Code
from rules.custom.amounts import Numbers, SetUp, added_up
from rules.custom.poker import HANDS, deciding_ranks
from rules.custom.scoring import Scored, Scorer, in_ranges
from rules.custom.spec import EVERYONE, Row, Rules
from rules.custom.words import card_name

Tone = Literal["best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral"]


class Outcome(TypedDict):
    move: str
    cards: list[Code]
    """Those that count."""
    card: Code | None
    """The one that decides."""
    gm: list[Code]
    total: int
    target: int | None
    margin: int | None
    success: bool | None
    hand: str | None
    rank: list[int]
    """Sorts draws, the best last."""
    part: str
    """As in "round 2" or "card 2 of 4"."""
    line: str
    label: str
    text: str
    tone: Tone
    changes: dict[str, list[int | None]]
    """Each counter's value before and after."""
    ending: str
    reshuffle: bool


def _each_value(scorer: Scorer, gm: Scored) -> list[int]:
    return [scorer.worth(card) + scorer.numbers.gm_add for card in gm.cards]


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
    numbers: Mapping[str, float | None]
    """All that a row's ranges can be about."""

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
            has_best = bool(gm and scorer.best(mine) >= scorer.best(gm))
            met = margin > 0 or (margin == 0 and (move.ties == "win" or (move.ties == "highest card" and has_best)))
        ratio = None if target is None else mine.total / max(target, 0.001)
        numbers = {"total": mine.total, "target": target, "margin": margin, "ratio": ratio}
        if gm and "beats" in move.words_in_rows:
            leads = [(mine.total - value) * (-1 if move.under else 1) for value in _each_value(scorer, gm)]
            numbers["beats"] = sum(lead > 0 or (lead == 0 and move.ties == "win") for lead in leads)
        return cls(scorer, mine, gm, target, margin, met, {**scorer.numbers.named, **numbers})

    def fits(self, row: Row) -> bool:
        return (
            self.scorer.shows(row, self.mine.card, self.mine.cards)
            and in_ranges(row, self.numbers)
            and row.success in (None, self.met)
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

    def success(self, row: Row | None) -> bool | None:
        return row.counts_as if row and row.counts_as is not None else self.met


def _within_limits(rules: Rules, name: str, value: int | None) -> int | None:
    return None if value is None else min(max(value, rules.counters[name].low), rules.counters[name].high)


def _consequences(
    rules: Rules,
    rows: Sequence[Row],
    cards: Sequence[str],
    before: Mapping[str, int | None],
    named: Mapping[str, object],
) -> tuple[list[Row], dict[str, list[int | None]], str]:
    """The rows that apply once their `after` is judged, the counters that change, and any words that end the game."""
    after = {name: value for name, value in before.items() if name in rules.counters}
    applied = []
    for row in rows:
        if not all(wanted.holds(_within_limits(rules, name, after.get(name))) for name, wanted in row.after.items()):
            continue
        applied.append(row)
        after |= {name: added_up(value, named) for name, value in row.set if name in after}
        for name, by in row.change:
            if (now := after.get(name)) is not None:
                after[name] = now + added_up(by, named) * row.times(cards)
    changes: dict[str, list[int | None]] = {}
    endings = [row.ends for row in applied if row.ends]
    for name, value in after.items():
        counter = rules.counters[name]
        if (value := _within_limits(rules, name, value)) != before[name]:
            changes[name] = [before[name], value]
            endings += [counter.ending] if counter.has_ended(value) and not counter.has_ended(before[name]) else []
    return applied, changes, " ".join(endings)


def _sum_in_words(scorer: Scorer, side: Scored) -> str:
    if scorer.move.score == "poker":
        return HANDS[side.points]
    added = side.total - side.points
    words = f"{side.points} {'−' if added < 0 else '+'} {abs(added)} = {side.total}" if added else str(side.total)
    return f"{words} (bust)" if side.bust else words


def is_bare_round(scorer: Scorer) -> bool:
    """Whether the move deals everyone one card, so that cards with no names to them can be ranked as a round."""
    move = scorer.move
    return move.opponent == EVERYONE and scorer.numbers.wanted(move) == 1 and not (move.again or move.until)


def evaluate(rules: Rules, set_up: SetUp, drawn: Sequence[str], gm: Sequence[str] = (), name: str = "") -> Outcome:
    move = rules.moves[set_up["move"]]
    scorer = Scorer(rules, move, Numbers.of(move, set_up))
    ranked = sorted(filter(scorer.stands, drawn), key=scorer.strength, reverse=True) if is_bare_round(scorer) else []
    mine = scorer.score(ranked[:1] or drawn)
    verdict = Verdict.of(scorer, mine, scorer.score(gm, gm=True) if move.opponent == "gm" else None)
    row = verdict.first(move.outcomes)
    rows = [*filter(None, [row, verdict.first(move.prompts)]), *filter(verdict.fits, move.also)]
    named = {"total": mine.total, "margin": abs(verdict.margin or 0), "card": mine.card and scorer.worth(mine.card)}
    rows, changes, ending = _consequences(
        rules, rows, mine.cards, set_up["counters"], {**scorer.numbers.named, **named}
    )

    line = "" if move.is_cardless else _sum_in_words(scorer, mine)
    if verdict.gm and gm and "beats" in move.words_in_rows:
        line += f" against {' and '.join(map(str, _each_value(scorer, verdict.gm)))}"
    elif verdict.target is not None and (gm or not verdict.gm):
        line += f" against {_sum_in_words(scorer, verdict.gm) if verdict.gm else verdict.target}"
    if gm and verdict.gm and move.score == "poker" and mine.points == verdict.gm.points:
        line += f" ({ranks})" if (ranks := deciding_ranks(mine.tie_break, verdict.gm.tie_break)) else ""
    texts = [each.text for each in rows if each.text]
    if move.highest and verdict.gm:
        has_best = scorer.best(mine) >= scorer.best(verdict.gm)
        texts.append(f"{name or 'The player' if has_best else 'The GM'} {move.highest}.")
    success = verdict.success(row)
    label = "Bust" if mine.bust else {None: move.name * move.is_cardless, True: "Success", False: "Failure"}[success]
    label = next((each.label for each in rows if each.label), label)
    if len(ranked) > 1:
        label = f"{card_name(ranked[0])} {move.highest or 'goes first'}"
    tone = next((each.tone for each in rows if each.tone), {None: "neutral", True: "good", False: "bad"}[success])
    order = (-n if move.under else n for n in (mine.total, *mine.tie_break))
    return Outcome(
        move=move.name,
        cards=ranked or list(mine.cards),
        card=mine.card,
        gm=list(verdict.gm.cards) if verdict.gm else [],
        total=mine.total,
        target=verdict.target,
        margin=verdict.margin,
        success=success,
        hand=HANDS[mine.points] if move.score == "poker" else None,
        rank=[int(not mine.bust), *order, *scorer.best(mine)],
        part="",
        line="" if len(ranked) > 1 else line[:1].upper() + line[1:],
        label=label,
        text="\n".join(texts),
        tone=cast(Tone, tone),
        changes=changes,
        ending=ending,
        reshuffle=any(each.reshuffle for each in rows),
    )
