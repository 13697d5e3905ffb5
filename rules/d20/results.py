"""A roll, an initiative or damage as the pages show it."""

from dataclasses import replace
from typing import cast

from rules.d20.damage import DamageOutcome
from rules.d20.play import Roll, roll_of
from rules.d20.scoring import Outcome, score
from rules.d20.typed import kind_named
from rules.degrees import Degree, gauge
from rules.state import GM, PLAYER, Result
from rules.text import joined, signed
from rules.views import Alternative, Guarded, ResultView, Side, gm_only

USUAL_TARGETS = (10, 12, 15, 20, 25)
_FOR_THE_OTHER_SIDE = {
    "best": "worst",
    "good": "bad",
    "close-good": "close-bad",
    "close-bad": "close-good",
    "bad": "good",
    "worst": "good",
}
_BEHIND_THE_SCREEN = {"roll": ("modifier", "total", "margin", "degree"), "damage": ("dice", "rolls", "bonus")}


def side_of(result: Result) -> str:
    return GM if result.inputs["seat"] == GM else PLAYER


def all_cards(result: Result) -> list[str]:
    return [*result.inputs.get("unused", ()), *result.outcome.get("cards", ())]


def describe(roll: Roll, *, with_victim: bool = True) -> str:
    """As in "Longsword attack on Ogre with advantage"."""
    edge, label = roll["mode"].partition("_")[0], roll["label"] or ""
    if kind_named(label):
        label = label.rpartition(" ")[0]
    on = f"on {victim['name']}" if with_victim and (victim := roll.get("victim")) else ""
    return joined(" ", label, roll["kind"], on, "" if edge == "normal" else f"with {edge}")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def against(roll: Roll) -> str:
    return "" if roll["target"] is None else f"against {'AC' if roll['kind'] == 'attack' else 'DC'} {roll['target']}"


def _is_against_the_players(roll: Roll) -> bool:
    victim = roll.get("victim")
    return not victim["foe"] if victim else bool(roll.get("foe"))


def verdict(name: str, roll: Roll, outcome: Outcome, *, with_degree: bool) -> tuple[str, str]:
    """The headline, and the tone: how it is for the players."""
    headline, tone = _verdict(outcome, with_degree=with_degree)
    victim, success = roll.get("victim"), outcome["success"]
    if success is None or not (victim or roll.get("foe")):
        return headline, "neutral" if roll["seat"] == GM else tone  # The DM may be rolling for friend or foe.
    if outcome["critical_hit"]:
        headline = joined(" on ", headline, victim and victim["name"])
    elif roll["kind"] == "attack":
        headline = sentence(joined(" ", name, "hits" if success else "misses", victim and victim["name"]))
    else:
        headline = f"{name} {'succeeds' if success else 'fails'}"
    return headline, _FOR_THE_OTHER_SIDE[tone] if _is_against_the_players(roll) else tone


def _verdict(outcome: Outcome, *, with_degree: bool) -> tuple[str, str]:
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
    words, tone = verdict(result.name, roll, other, with_degree=True) if other["degree"] else ("", "neutral")
    words = words if words.startswith(f"{result.name} ") else words[:1].lower() + words[1:]
    benefit = "draw a card" if ace_as == 20 else "discard any, then refill"
    full, bare = (f"{joined(', ', str(other['total']), each)}; {benefit}" for each in (words, ""))
    # With a hidden target, the other outcome would narrow it down.
    text, shade = gm_only(full, bare, when=roll["hidden"]), gm_only(tone, "neutral", when=roll["hidden"])
    return Alternative(f"Ace as {ace_as}", text, shade, chosen=ace_as == roll["ace_as"])


def ace_choices(result: Result) -> dict[int, Alternative]:
    roll = roll_of(result)
    is_real_ace = result.outcome.get("ace_as") and not roll["virtual"]
    return {ace_as: _ace_as(result, roll, ace_as) for ace_as in (20, 1) if is_real_ace}


def if_against(result: Result, target: int) -> Alternative:
    """What a roll with no target would be against this one."""
    roll: Roll = {**roll_of(result), "target": target}
    outcome = score(result.outcome["cards"], roll, result.settings)
    tone = verdict(result.name, roll, outcome, with_degree=False)[1]
    words = ("Miss", "Hit") if roll["kind"] == "attack" else ("Failure", "Success")
    return Alternative(against(roll).removeprefix("against "), words[bool(outcome["success"])], tone)


def _roll(result: Result) -> ResultView:
    roll, outcome = roll_of(result), cast(Outcome, result.outcome)
    hidden, margin, modifier = roll["hidden"], outcome["margin"], signed(outcome["modifier"])
    (headline, tone), (plain_headline, plain_tone) = (
        verdict(result.name, roll, outcome, with_degree=full) for full in (True, False)
    )
    added = f"{outcome['roll']} {modifier[0]} {modifier[1:]} = " if outcome["modifier"] else ""
    line = (
        f"{added or 'A natural ' * (outcome['natural'] == outcome['total'])}{outcome['total']}"
        if added or outcome["degree"]
        else ""
    )
    guarded = {key: gm_only(result.outcome[key], when=hidden) for key in ("target", "margin", "degree")}
    victim, is_undecided = roll.get("victim"), outcome["success"] is None
    what = describe(roll, with_victim=is_undecided)
    usual = [if_against(result, target) for target in (10, 15, 20) if is_undecided]
    return ResultView(
        outcome={**outcome, **guarded, "victim": victim and victim["name"]},
        title=f"{result.name} · {what}" if result.name else sentence(what),
        sides=[Side(side_of(result), "", outcome["cards"])],
        line=gm_only(joined(" ", line, against(roll)), line, when=hidden),
        headline=gm_only(headline, plain_headline, when=hidden),
        tone=gm_only(tone, plain_tone, when=hidden),
        gauge=None
        if margin is None or _is_against_the_players(roll)
        else gm_only(gauge(margin, result.settings), when=hidden),
        meanings=list(ace_choices(result).values()) or usual,
        secret=roll["secret"],
    )


def _initiative(result: Result) -> ResultView:
    sides, headline = [Side(side_of(result), "", all_cards(result))], f"Initiative {result.outcome['total']}"
    return ResultView(outcome=result.outcome, title=result.name, sides=sides, headline=headline)


def _damage(result: Result) -> ResultView:
    outcome = cast(DamageOutcome, result.outcome)
    wounds, terms = outcome.get("wounds", []), (*outcome["rolls"], outcome["bonus"]) if outcome["rolls"] else ()
    headline, sides = f"{outcome['total']} damage", {each["foe"] for each in wounds}
    down = [each["name"] for each in wounds if each["down"]]
    news = [f"{each['name']} takes {each['amount']}" for each in wounds]
    if len(wounds) == 1:
        headline, news = f"{news[0]} damage", []
    if down:
        news.append(f"{', '.join(down)} {'is' if len(down) == 1 else 'are'} down")
    tone = "neutral" if len(sides) != 1 else (("bad", "worst"), ("good", "best"))[True in sides][bool(down)]
    return ResultView(
        outcome=outcome,
        title=joined(" · ", result.name, outcome["dice"], "critical" if result.inputs["critical"] else ""),
        sides=[],
        line=" + ".join(str(term) for term in terms if term).replace("+ -", "− "),
        headline=headline,
        tone=tone,
        text=" ".join(f"{each}." for each in news),
        secret=result.inputs["secret"],
    )


def _behind_the_screen(result: Result, shown: ResultView) -> ResultView:
    """A monster's roll or damage without its bonus and dice, and without whatever they could be worked out from."""
    outcome = {**shown.outcome, **dict.fromkeys(_BEHIND_THE_SCREEN[result.kind])}
    if result.kind == "damage":
        title = joined(" · ", result.name, "critical" * result.inputs["critical"])
        return replace(shown, outcome=outcome, title=title, line="")
    roll, face = roll_of(result), result.outcome["roll"]
    headline, tone = verdict(result.name, roll, cast(Outcome, result.outcome), with_degree=False)
    line = against(roll) * (not roll["hidden"])
    headline = f"Rolls {face}" if result.outcome["success"] is None else headline
    return replace(shown, outcome=outcome, line=sentence(line), headline=headline, tone=tone, gauge=None, meanings=())


def show(result: Result) -> Guarded[ResultView]:
    shown = {"roll": _roll, "initiative": _initiative, "damage": _damage}[result.kind](result)
    is_a_monsters = result.kind == "damage" or result.inputs.get("foe") or result.inputs.get("victim")
    if is_a_monsters and result.inputs["seat"] == GM and not shown.secret:
        return gm_only(shown, _behind_the_screen(result, shown))
    return gm_only(shown, when=shown.secret)
