"""A roll, an initiative or damage as the pages show it."""

from collections.abc import Mapping
from typing import Any, cast

from rules.d20.play import Roll, roll_of
from rules.d20.scoring import Outcome, score
from rules.d20.typed import kind_named
from rules.degrees import Degree, gauge
from rules.state import GM, PLAYER, Result
from rules.text import joined, signed
from rules.views import Alternative, Guarded, ResultView, Side, gm_only


def side_of(result: Result) -> str:
    return GM if result.inputs["seat"] == GM else PLAYER


def all_cards(result: Result) -> list[str]:
    return [*result.inputs.get("unused", ()), *result.outcome.get("cards", ())]


def describe(roll: Roll) -> str:
    """As in "Longsword attack with advantage"."""
    edge, label = roll["mode"].partition("_")[0], roll["label"] or ""
    if kind_named(label):
        label = label.rpartition(" ")[0]
    return joined(" ", label, roll["kind"], "" if edge == "normal" else f"with {edge}")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def against(roll: Roll) -> str:
    return "" if roll["target"] is None else f"against {'AC' if roll['kind'] == 'attack' else 'DC'} {roll['target']}"


def _verdict(outcome: Outcome, *, with_degree: bool) -> tuple[str, str]:
    """The headline and the tone."""
    if outcome["critical_hit"]:
        return "Critical hit", "best"
    if not outcome["degree"]:
        natural = outcome["natural"] == outcome["total"] and not outcome["modifier"]
        return joined(" ", "Natural" * natural, str(outcome["total"])), "neutral"
    if with_degree:
        return outcome["degree"].capitalize(), Degree(outcome["degree"]).tone
    return ("Success", "good") if outcome["success"] else ("Failure", "bad")


def _ace_as(result: Result, roll: Roll, ace_as: int) -> Alternative:
    other = score(result.outcome["cards"], {**roll, "ace_as": ace_as}, result.settings)
    words, tone = _verdict(other, with_degree=True) if other["degree"] else ("", "neutral")
    benefit = "draw a card" if ace_as == 20 else "discard any, then refill"
    full, bare = (f"{joined(', ', str(other['total']), verdict)}; {benefit}" for verdict in (words.lower(), ""))
    # With a hidden target, the other outcome would narrow it down.
    text, shade = gm_only(full, bare, when=roll["hidden"]), gm_only(tone, "neutral", when=roll["hidden"])
    return Alternative(f"Ace as {ace_as}", text, shade, chosen=ace_as == roll["ace_as"])


def ace_choices(result: Result) -> dict[int, Alternative]:
    roll = roll_of(result)
    is_real_ace = result.outcome.get("ace_as") and not roll["virtual"]
    return {ace_as: _ace_as(result, roll, ace_as) for ace_as in (20, 1) if is_real_ace}


def _roll(result: Result) -> ResultView:
    roll, outcome = roll_of(result), cast(Outcome, result.outcome)
    hidden, margin, modifier = roll["hidden"], outcome["margin"], signed(outcome["modifier"])
    (headline, tone), (plain_headline, plain_tone) = (_verdict(outcome, with_degree=full) for full in (True, False))
    added = f"{outcome['roll']} {modifier[0]} {modifier[1:]} = " if outcome["modifier"] else ""
    line = f"{added}{outcome['total']}" if added or outcome["degree"] else ""
    guarded = {key: gm_only(result.outcome[key], when=hidden) for key in ("target", "margin", "degree")}
    return ResultView(
        outcome={**outcome, **guarded},
        title=f"{result.name} · {describe(roll)}" if result.name else sentence(describe(roll)),
        sides=[Side(side_of(result), "", outcome["cards"])],
        line=gm_only(joined(" ", line, against(roll)), line, when=hidden),
        headline=gm_only(headline, plain_headline, when=hidden),
        tone=gm_only(tone, plain_tone, when=hidden),
        gauge=None if margin is None else gm_only(gauge(margin, result.settings), when=hidden),
        meanings=list(ace_choices(result).values()),
        secret=roll["secret"],
    )


def _other(result: Result, outcome: Mapping[str, Any]) -> ResultView:
    title, line, headline = result.name, "", f"Initiative {outcome['total']}"
    sides = [Side(side_of(result), "", cards)] if (cards := all_cards(result)) else []
    if result.kind == "damage":
        title = joined(" · ", result.name, outcome["dice"], "critical" if result.inputs["critical"] else "")
        line = " + ".join(str(term) for term in (*outcome["rolls"], outcome["bonus"]) if term).replace("+ -", "− ")
        headline = f"{outcome['total']} damage"
    secret = result.inputs["secret"]
    return ResultView(outcome=outcome, title=title, sides=sides, line=line, headline=headline, secret=secret)


def show(result: Result) -> Guarded[ResultView]:
    shown = _roll(result) if result.kind == "roll" else _other(result, result.outcome)
    return gm_only(shown, when=shown.secret)
