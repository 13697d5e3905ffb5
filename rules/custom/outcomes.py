"""From a draw's inputs to its outcome, with its words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from rules.custom.amounts import Named, added_up, asked_for, not_known, numbers_in
from rules.custom.effects import Effects
from rules.custom.poker import HANDS, deciding_ranks
from rules.custom.records import Inputs, Outcome, Tone
from rules.custom.scoring import Scored, Scorer
from rules.custom.spec import ASK, BRACES, FOE, Move, Row, Rules
from rules.custom.verdict import Verdict, each_value
from rules.custom.words import plain
from rules.state import GM, PLAYER, Json

_FOR_THE_OTHER_SIDE = {"best": "worst", "good": "bad", "close-good": "close-bad"}
_FOR_THE_OTHER_SIDE |= {tone: other for other, tone in _FOR_THE_OTHER_SIDE.items()}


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
        line += f" against {' and '.join(map(str, each_value(scorer, gm)))}"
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
        "suit": cards.suit_name(cards.suit_of.get(card or "") or verdict.scorer.numbers.suit),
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


def _verdict(scorer: Scorer, inputs: Inputs, cards: Sequence[str]) -> Verdict:
    move = scorer.move
    gm = scorer.score(inputs["drawn"].get(GM, ()), gm=True) if GM in move.sides else None
    verdict = Verdict.of(scorer, scorer.score(cards), gm)
    numbers = dict(verdict.numbers)
    if "group" in inputs:  # The GM's cards count as drawn once, however many face them.
        numbers["#gm cards"] = 0
    if not move.is_compared and "#success" in move.read_by_rows:
        numbers["#success"] = verdict.success(verdict.outcome)
    return replace(verdict, numbers=numbers)


def _lacks(scorer: Scorer, inputs: Inputs) -> list[str]:
    """Without these, no row can be judged."""
    missing = not_known(scorer.rules, scorer.move, inputs)
    people = sorted({"foe" if name.startswith(FOE) else "character" for name in missing})
    return people + ["suit"] * (scorer.move.suit == ASK and not scorer.numbers.suit)


def _dice(verdict: Verdict, inputs: Inputs, rows: Sequence[Row]) -> Json:
    """Those that are added, and those of the rows that were in question."""
    move, mine, given = verdict.scorer.move, verdict.mine, inputs["given"]
    added = ((slot, term.die) for slot, (key, term) in move.slots.items() if key == "add" and slot in given)
    asked = (row for row in move.rows if row in rows or verdict.scorer.shows(row, mine.card, mine.cards))
    used = {name for row in asked for name in row.reads if name in given} if move.row_dice else set()
    return {
        "dice": [[die[1], given[slot]] for slot, die in added if die],
        "rolls": [f"{die.name}: {given[die.name]}" for die in move.row_dice if die.name in used],
    }


def _limited(move: Move, inputs: Inputs) -> list[str]:
    given = inputs["given"]
    used = asked_for(move, given, numbers_in(inputs["sheet"] | inputs["counters"])) if move.asks else {}
    return [f"{name} counts as {n}, not {given[name]}" for name, n in used.items() if given.get(name, n) != n]


def _tone(move: Move, inputs: Inputs, rows: Sequence[Row], success: bool | None) -> Tone:
    """As it is for the players."""
    tone = next((row.tone for row in rows if row.tone), {None: "neutral", True: "good", False: "bad"}[success])
    is_against_them = inputs.get("by_gm") and not (move.is_round or inputs.get("foe_is_gms"))
    return cast(Tone, _FOR_THE_OTHER_SIDE.get(tone, tone) if is_against_them else tone)


def evaluate(rules: Rules, inputs: Inputs, name: str = "") -> Outcome:
    scorer, drawn = Scorer.of(rules, inputs), inputs["drawn"][PLAYER]
    ranked = sorted(filter(scorer.stands, drawn), key=scorer.strength, reverse=True) if is_bare_round(scorer) else []
    move, verdict, lacks = scorer.move, _verdict(scorer, inputs, ranked[:1] or drawn), _lacks(scorer, inputs)
    mine, named = verdict.mine, {**verdict.numbers, "#margin": abs(verdict.margin or 0)}
    names = {"name": name or "The player", "foe": inputs.get("foe", "The foe")}
    rows, asking = ([], None) if lacks else _rows(verdict, inputs["given"].get("choice"))
    effects = Effects(scorer, inputs, names)
    rows = effects.apply(rows, mine.cards, named)

    def said(row: Row, text: str) -> str:
        return _filled(text, row, verdict, named, names)

    options = {option for row in rows for option in row.choose}
    chosen = next((row for row in rows if row in options and row.counts_as is not None), None)
    success = None if lacks else verdict.success(chosen or verdict.outcome)
    label = {None: move.name * move.is_cardless, True: "Success", False: "Failure"}[success]
    if labelled := next((row for row in rows if row.label), None):
        label = said(labelled, labelled.label)
    elif mine.bust and not lacks:
        label = "Bust"
    if len(ranked) > 1:
        label = f"{rules.cards.name(ranked[0])} {move.highest or 'goes first'}"
    of_rows = (said(row, row.text or row.label * (row in options and row is not labelled)) for row in rows)
    of_cards = (rules.cards.faces[card].text for card in mine.cards if not move.is_compared)
    texts = list(filter(None, of_rows)) or list(filter(None, of_cards))
    order = (-number if move.under else number for number in (mine.total, *mine.tie_break))
    outcome = Outcome(
        move=move.name,
        cards=ranked or list(mine.cards),
        card=mine.card,
        gm=list(verdict.gm.cards) if verdict.gm else [],
        total=mine.total,
        target=verdict.target,
        margin=None if lacks else verdict.margin,
        success=success,
        hand=HANDS[mine.points] if move.score == "poker" else None,
        rank=[int(not mine.bust), *order, *scorer.best(mine)],
        part="",
        line="" if len(ranked) > 1 else _line(verdict),
        label=label,
        text="\n".join([*texts, *effects.told, *_highest(verdict, inputs, name)]),
        tone=_tone(move, inputs, rows, success),
        changes=effects.changes,
        ending=" ".join([*(said(row, row.ends) for row in rows if row.ends), *effects.endings]),
        reshuffle=any("" in row.reshuffle for row in rows),
    )
    waits_for_a_target = verdict.met is None and any(row.needs_target for row in move.outcomes) and not verdict.outcome
    leading = next((row for row in reversed(rows) if row.then), None)
    more = {
        "lacks": lacks or ["against"] * waits_for_a_target,
        "shuffles": [pile for row in rows for pile in row.reshuffle if pile],
        "limited": [] if lacks else _limited(move, inputs),
        "deals": effects.deals,
        "own": effects.of_the_gms_drawer,
        "foe_adds": any(name.startswith(FOE) for name in move.added),
        "everyones": effects.of_everyone,
        "then": leading and leading.then,
        "hands_on": leading and {slot: added_up(amount, named) for slot, amount in leading.hands_on},
        "choices": asking and [said(option, option.label or option.text) for option in asking.choose],
        **_dice(verdict, inputs, rows),
    }
    return cast(Outcome, outcome | {key: value for key, value in more.items() if value})
