"""Everything that is wrong with a game file, its examples included."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from rules.custom.reading import opened, read_rules
from rules.custom.section import Findings, GivenUpError, Section
from rules.custom.shown import in_full
from rules.custom.spec import Rules
from rules.custom.trial import tried, typed
from rules.custom.words import known, plain
from rules.errors import MalformedError, RulesError
from rules.packs import Pack, labels
from rules.shipped_packs import SHIPPED
from rules.state import Json

EXAMPLE_KEYS = ("move", "cards", "gm", "set", "expect")
MAX_EXAMPLES = 100


@dataclass(frozen=True)
class Review:
    rules: Rules | None
    """None if there are mistakes."""
    mistakes: tuple[str, ...]
    notes: tuple[str, ...] = ()
    """What is left out of a game that plays all the same."""
    examples: int = 0
    failures: tuple[str, ...] = ()
    """Of its examples. It plays all the same, since a change to the rules may only have outdated them."""


def _check_example(example: Section, rules: Rules) -> None:
    example.only(EXAMPLE_KEYS)
    move, cards, gm, numbers = (example.text(key, 2000) for key in EXAMPLE_KEYS[:-1])
    if not (expected := example.table("expect")).values:
        example.refuse("expect", 'this is missing. Add for example expect = { total = 12, label = "Success" }.')
    try:
        result, is_short = tried(rules, move, cards, gm, numbers)
    except RulesError as error:
        return example.refuse("", str(error))
    if is_short:
        return example.refuse("cards", "in play, this draw would take more cards.")
    shown, outcome = in_full(result), result.outcome
    got: Json = {key: outcome.get(key) for key in ("total", "target", "margin", "success", "tone", "then", "ending")}
    got |= {"label": shown.headline, "text": shown.text, "kept": labels(sorted(outcome["cards"]))}
    got = result.inputs["counters"] | {key: after for key, (_, after) in outcome["changes"].items()} | got
    for written, wanted in expected.values.items():
        try:
            value = got[key := known(written.replace("’", "'"), got, "result or counter")]
            wanted = labels(sorted(typed(rules, str(wanted)))) if key == "kept" else wanted
        except RulesError as error:
            expected.refuse(written, str(error))
            continue
        fits = plain(str(wanted)) in plain(value) if key in ("text", "ending") and wanted else False
        if not (fits or plain(str(wanted)) == plain("" if value is None else str(value))):
            said = "none" if value in (None, "") else json.dumps(value, ensure_ascii=False)[:200]
            expected.refuse(
                written, f"the rules give {said}, and not {json.dumps(wanted, default=str, ensure_ascii=False)[:80]}."
            )
    return None


def review(source: str, packs: Mapping[str, Pack] = SHIPPED) -> Review:
    return _review(source, tuple(packs.values()))


@lru_cache(maxsize=64)
def _review(source: str, packs: tuple[Pack, ...]) -> Review:
    findings, rules = Findings(), None
    try:
        with suppress(GivenUpError):
            top = opened(source, findings)
            rules = read_rules(top, {pack.name: pack for pack in packs})
    except MalformedError as error:
        return Review(None, (str(error),))
    if findings.mistakes or not rules:
        return Review(None, tuple(findings.mistakes.values()), tuple(findings.notes))
    examples: list[Section] = []
    with suppress(GivenUpError):
        for example in (examples := top.tables("examples", "example", MAX_EXAMPLES)):
            _check_example(example, rules)
    return Review(rules, (), tuple(findings.notes), len(examples), tuple(findings.mistakes.values()))
