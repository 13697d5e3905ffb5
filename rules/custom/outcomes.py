"""From scored cards to a verdict, and to an outcome with its words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NotRequired, TypedDict, cast

from rules.cards import Code
from rules.custom.amounts import Named, SetUp, added_up, not_known
from rules.custom.effects import Effects
from rules.custom.poker import HANDS, deciding_ranks
from rules.custom.scoring import Scored, Scorer, in_ranges
from rules.custom.spec import ALL, ASK, BRACES, FOE, Row, Rules
from rules.custom.words import plain
from rules.state import GM, PLAYER

Tone = Literal["best", "good", "close-good", "close-bad", "bad", "worst", "wild", "neutral"]
_FOR_THE_OTHER_SIDE = {"best": "worst", "good": "bad", "close-good": "close-bad"}
_FOR_THE_OTHER_SIDE |= {tone: other for other, tone in _FOR_THE_OTHER_SIDE.items()}


class Inputs(SetUp):
    drawn: dict[str, list[Code]]
    """Every card of each side, also those that do not count."""
    virtual: list[str]
    """The sides that Upcard dealt."""
    seat: str | None
    """The id of the character or combatant."""
    decks: dict[str, str]
    """Each side's, and under "hand" the one that a cheat comes from."""
    concealed: NotRequired[bool]
    """Its cards went into a secret hand."""
    by_place: NotRequired[bool]
    """Where its cards lay said whose they are."""
    foe: NotRequired[str]
    """The name of whoever it is against."""
    foe_is_gms: NotRequired[bool]
    group: NotRequired[list[str]]
    """The ids of the earlier results of its group. It faces the GM's cards of the first."""
    rivals: NotRequired[list[list[str]]]
    """The name and best card of each of those."""
    waits: NotRequired[bool]
    """Others of its group have yet to draw."""
    follows: NotRequired[str]
    """The id of the result that led to it."""
    earlier: NotRequired[list[list[str]]]
    """Where it is one position of several: for each before it, the move's name and then its cards."""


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
    """The deck that it was drawn from."""
    shuffles: NotRequired[list[str]]
    """Other piles that are shuffled, or that go back."""
    deals: NotRequired[dict[str, int]]
    then: NotRequired[str]
    hands_on: NotRequired[dict[str, int]]
    choices: NotRequired[list[str]]
    """What is still to be chosen among."""
    lacks: NotRequired[list[str]]
    """It has no verdict without these: "character", "foe", "suit" or "against"."""
    rolls: NotRequired[list[str]]
    dice: NotRequired[list[list[int]]]
    """The sides of each die that is added, and what it shows."""
    own: NotRequired[list[str]]
    """Those of the `changes` that are of a combatant of the GM's who drew."""
    everyones: NotRequired[list[str]]
    """The counters that changed for every character."""
    would: NotRequired[list[list[str]]]
    """For each target or suit that may yet be given: its name, and the headline and tone that it would bring."""


def _each_value(scorer: Scorer, gm: Scored) -> list[int]:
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
            leads = [(mine.total - value) * (-1 if move.under else 1) for value in _each_value(scorer, gm)]
            numbers["#beats"] = sum(lead > 0 or (lead == 0 and move.ties == "win") for lead in leads)
        if gm and "#gm suit" in move.read_by_rows:
            suit_of = scorer.rules.cards.suit_of
            numbers["#gm suit"] = sum(suit_of[card] == (suit_of.get(gm.card or "") or "") for card in mine.cards)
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


def _sum_in_words(scorer: Scorer, side: Scored) -> str:
    if scorer.move.score == "poker":
        return HANDS[side.points]
    added = side.total - side.points if not scorer.move.is_cardless else 0
    words = f"{side.points} {'−' if added < 0 else '+'} {abs(added)} = {side.total}" if added else str(side.total)
    return f"{words} (bust)" if side.bust else words


def _line(verdict: Verdict) -> str:
    scorer, mine, gm, move = verdict.scorer, verdict.mine, verdict.gm, verdict.scorer.move
    line = "" if move.is_cardless and move.amounts.keys() == {"draw"} else _sum_in_words(scorer, mine)
    if gm and gm.cards and "#beats" in move.read_by_rows:
        line += f" against {' and '.join(map(str, _each_value(scorer, gm)))}"
    elif verdict.target is not None and not (gm and mine.bust and not gm.cards):
        line += f" against {_sum_in_words(scorer, gm) if gm else verdict.target}"
    if gm and gm.cards and move.score == "poker" and mine.points == gm.points:
        line += f" ({ranks})" if (ranks := deciding_ranks(mine.tie_break, gm.tie_break)) else ""
    return line[:1].upper() + line[1:]


def _filled(text: str, row: Row, verdict: Verdict, named: Named, names: dict[str, str]) -> str:
    cards, card = verdict.scorer.rules.cards, verdict.mine.card
    words = names | {
        "card": cards.name(card) if card else "",
        "gm card": cards.name(verdict.gm.card) if verdict.gm and verdict.gm.card else "",
        "suit": cards.suit_name(cards.suit_of.get(card or "") or ""),
    }

    def fill(found: re.Match[str]) -> str:
        if not found[1]:
            return "{"
        return str(added_up(row.fills[found[1]], named)) if found[1] in row.fills else words.get(plain(found[1]), "")

    return BRACES.sub(fill, text)


def _highest(verdict: Verdict, inputs: Inputs, name: str) -> list[str]:
    """In a group, it is said once everyone has drawn."""
    scorer = verdict.scorer
    if not (scorer.move.highest and verdict.gm) or inputs.get("waits"):
        return []
    holders = [(scorer.strength(card), who) for who, card in inputs.get("rivals", ())]
    holders += [(scorer.best(verdict.mine), name or "The player"), (scorer.best(verdict.gm), "The GM")]
    return [f"{max(holders, key=lambda each: each[0])[1]} {scorer.move.highest}."]


def is_bare_round(scorer: Scorer) -> bool:
    """Whether the move deals everyone one card, so that cards with no names to them can be ranked as a round."""
    own = scorer.move.own
    return scorer.move.is_round and scorer.wanted() == 1 and not (own.again or own.again_on_suit or own.until)


def _rows(verdict: Verdict, choice: object) -> tuple[list[Row], Row | None]:
    """Those that fit, with the choice that was made. And the row that still waits for one."""
    move = verdict.scorer.move
    rows = [*filter(None, [verdict.outcome, verdict.first(move.prompts)]), *filter(verdict.fits, move.also)]
    asking = next((row for row in rows if row.choose and not row.after), None)
    if asking and isinstance(choice, int) and 0 < choice <= len(asking.choose):
        rows.insert(rows.index(asking) + 1, asking.choose[choice - 1])
        return rows, None
    return rows, asking


def evaluate(rules: Rules, inputs: Inputs, name: str = "") -> Outcome:
    scorer, drawn = Scorer.of(rules, inputs), inputs["drawn"][PLAYER]
    move, missing = scorer.move, not_known(rules, scorer.move, inputs)
    lacks = sorted({"foe" if name.startswith(FOE) else "character" for name in missing})
    lacks += ["suit"] * (move.suit == ASK and not scorer.numbers.suit)
    is_whole = not lacks
    ranked = sorted(filter(scorer.stands, drawn), key=scorer.strength, reverse=True) if is_bare_round(scorer) else []
    mine = scorer.score(ranked[:1] or drawn)
    gm = scorer.score(inputs["drawn"].get(GM, ()), gm=True) if GM in move.sides else None
    verdict = Verdict.of(scorer, mine, gm)
    # The GM's cards count as drawn once, however many face them.
    named = {**verdict.numbers, "#margin": abs(verdict.margin or 0)} | ({"#gm cards": 0} if "group" in inputs else {})
    if not move.is_compared and "#success" in move.read_by_rows:
        named["#success"] = verdict.success(verdict.outcome)
    verdict = replace(verdict, numbers=named | {"#margin": verdict.margin})
    names = {"name": name or "The player", "foe": inputs.get("foe", "The foe")}
    rows, asking = _rows(verdict, inputs["given"].get("choice")) if is_whole else ([], None)
    effects = Effects(rules, move, inputs, names, gms=(bool(inputs.get("by_gm")), bool(inputs.get("foe_is_gms"))))
    rows = effects.apply(rows, mine.cards, drawn, named)

    def said(row: Row, text: str) -> str:
        return _filled(text, row, verdict, named, names)

    options = {option for row in rows for option in row.choose}
    chosen = next((row for row in rows if row in options and row.counts_as is not None), None)
    success = verdict.success(chosen or verdict.outcome) if is_whole else None
    label = {None: move.name * move.is_cardless, True: "Success", False: "Failure"}[success]
    labelled = next((row for row in rows if row.label), None)
    label = said(labelled, labelled.label) if labelled else "Bust" if mine.bust and is_whole else label
    texts = [said(row, row.text or row.label * (row in options and row is not labelled)) for row in rows]
    own_texts = (rules.cards.faces[card].text for card in mine.cards if not move.is_compared)
    texts = list(filter(None, texts)) or list(filter(None, own_texts))
    if len(ranked) > 1:
        label = f"{rules.cards.name(ranked[0])} {move.highest or 'goes first'}"
    tone = next((row.tone for row in rows if row.tone), {None: "neutral", True: "good", False: "bad"}[success])
    if inputs.get("by_gm") and not (move.is_round or inputs.get("foe_is_gms")):
        tone = _FOR_THE_OTHER_SIDE.get(tone, tone)
    leading = next((row for row in reversed(rows) if row.then), None)
    used = {word for row in move.rows if row in rows or scorer.shows(row, mine.card, mine.cards) for word in row.reads}
    more = {
        "lacks": lacks
        or ["against"]
        * (verdict.met is None and any(row.needs_target for row in move.outcomes) and not verdict.outcome),
        "shuffles": [pile for row in rows for pile in row.reshuffle if pile],
        "deals": effects.deals,
        "own": inputs.get("by_gm")
        and [key for key in effects.changes if key in rules.counters and rules.counters[key].is_own],
        "everyones": sorted(
            {name for key in effects.changes if ":" in key and ALL + (name := key.partition(":")[0]) in move.changes}
        ),
        "dice": [
            [die[1], inputs["given"][slot]]
            for slot, (key, term) in move.slots.items()
            if key == "add" and (die := term.die) and slot in inputs["given"]
        ],
        "then": leading and leading.then,
        "hands_on": leading and {slot: added_up(amount, named) for slot, amount in leading.hands_on},
        "choices": asking and [said(option, option.label or option.text) for option in asking.choose],
        "rolls": [f"{die.name}: {named[die.name]}" for die in move.row_dice if die.name in used and named[die.name]],
    }
    outcome = Outcome(
        move=move.name,
        cards=ranked or list(mine.cards),
        card=mine.card,
        gm=list(gm.cards) if gm else [],
        total=mine.total,
        target=verdict.target,
        margin=verdict.margin if is_whole else None,
        success=success,
        hand=HANDS[mine.points] if move.score == "poker" else None,
        rank=[
            int(not mine.bust),
            *(-n if move.under else n for n in (mine.total, *mine.tie_break)),
            *scorer.best(mine),
        ],
        part="",
        line="" if len(ranked) > 1 else _line(verdict),
        label=label,
        text="\n".join([*texts, *effects.told, *_highest(verdict, inputs, name)]),
        tone=cast(Tone, tone),
        changes=effects.changes,
        ending=" ".join([*(said(row, row.ends) for row in rows if row.ends), *effects.endings]),
        reshuffle=any("" in row.reshuffle for row in rows),
    )
    return cast(Outcome, outcome | {key: value for key, value in more.items() if value})
