"""A solo draw as the pages show it, and what each person can do."""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from rules import again
from rules.cards import JOKER_CODE
from rules.decks import STOCK
from rules.solo.draws import AIMS, DECK, Inputs, Intent, drawer, has_run_out, stats_of
from rules.solo.scoring import DICE, STATS, Outcome, odds, oracle_answer, stat_result
from rules.state import PLAYER, Character, Result, State
from rules.table import Table
from rules.tasks import giver_for
from rules.text import joined, percent
from rules.views import (
    Action,
    Alternative,
    Field,
    Group,
    ResultView,
    Side,
    TaskView,
    ask_to_reshuffle,
    command,
    digit,
    for_gm,
    for_phones,
)

_TONES = {
    "critical success": "best",
    "success": "good",
    "failure": "bad",
    "unexpected": "wild",
    "wild": "wild",
    "yes, and": "best",
    "yes": "good",
    "yes, but": "close-good",
    "no, but": "close-bad",
    "no": "bad",
    "no, and": "worst",
}
_HEADLINES = {"unexpected": "Unexpected event", "wild": "Wild answer"}


def _label(aim: str | None, stats: dict[str, int]) -> str:
    return "" if not aim else f"{aim} d{stats[aim]}" if aim in stats else aim if aim in STATS else f"Oracle {aim}"


def _alternatives(result: Result) -> dict[str, Alternative]:
    """What the card would say to each stat and die. Nothing is said for a joker, or for nobody's stats."""
    card, stats, found = result.outcome["card"], result.inputs["stats"], {}
    for aim in AIMS:
        text = stat_result(card, stats[aim], result.settings) if aim in stats else ""
        text = text if aim in STATS else oracle_answer(card, int(aim[1:]), result.settings)
        text = "" if card == JOKER_CODE else text
        found[str(aim)] = Alternative(_label(aim, stats), text.capitalize(), _TONES.get(text, ""))
    return found


def _lacks_character(result: Result) -> bool:
    return not result.inputs["stats"] and result.inputs["aim"] in STATS


def show(result: Result) -> ResultView:
    inputs, outcome = cast(Inputs, result.inputs), cast(Outcome, result.outcome)
    verdict, omen = outcome.get("result") or outcome.get("answer") or "", outcome.get("omen")
    advice = []
    if _lacks_character(result):
        advice.append("Whose test is it?")
    if result.pending:
        advice.append("Turn a second card to learn whether it is good or bad.")
    if outcome["card"] == JOKER_CODE and not inputs["virtual"]:
        advice.append("Shuffle the joker back into the deck, without the discards.")
    return ResultView(
        outcome={**outcome, "aim": inputs["aim"]},
        title=joined(" · ", result.name, _label(inputs["aim"], inputs["stats"])),
        question=inputs["question"],
        sides=[Side(PLAYER, "", outcome["cards"])],
        headline=joined(": ", _HEADLINES.get(verdict, verdict.capitalize()), omen),
        tone=omen or _TONES.get(verdict, "neutral"),
        advice=" ".join(advice),
        meanings=[] if inputs["aim"] else [each for each in _alternatives(result).values() if each.text],
    )


def _afterwards(state: State, phone: str | None) -> Iterator[Group]:
    """What the latest draw still lacks."""
    latest = state.latest
    if not latest or (phone and latest.character not in (None, phone)):
        return
    if _lacks_character(latest):
        people = [each for each in state.characters.values() if phone in (None, each.id)]
        names = [Action(each.name, command("pick", character=each.id)) for each in people]
        yield Group(text="Whose test is it?", actions=names, place="question")
    elif not latest.inputs["aim"]:
        picks = [
            Action(each.label, command("pick", aim=aim), detail=each.text, tone=cast(str, each.tone))
            for aim, each in _alternatives(latest).items()
        ]
        yield Group("It was for", picks, place="result")


@lru_cache(maxsize=64)
def _chances(unseen: tuple[str, ...], die: int) -> dict[str, str]:
    return {name: percent(float(chance)) for name, chance in odds(unseen, die).items()}


def _next_draw(state: State, character: Character | None, giver: str) -> Iterator[Group]:
    deck, stats, intent = state.decks[DECK], stats_of(state, character), Intent.of(state, giver)
    key, unseen = character.id if character else None, deck.pile(STOCK) + (deck.spent if has_run_out(deck) else ())
    question = [Field("question", "A question, or what you try", key="q", shared=True, afterwards=command("pick"))]

    def choice(aim: str, label: str, detail: str) -> Action:
        sent = command("aim", character=key, aim="" if intent.aim == aim and not state.open else aim)
        return Action(label, sent, question, detail, pressed=intent.aim == aim, key=digit(AIMS.index(aim)))

    def chance(die: int, of: str) -> str:
        return _chances(unseen, die)[of]

    yield Group(actions=[Action("Ask", command("aim", character=key), question)])
    yield Group(
        "Test",
        [choice(stat, _label(stat, stats), chance(stats[stat], "test_success") if stats else "") for stat in STATS],
    )
    yield Group("Oracle", [choice(f"d{die}", f"d{die}", f"yes {chance(die, 'oracle_yes')}") for die in DICE])
    yield Group(text=f"A d4 is likely and a d10 unlikely. A joker's chance is {chance(DICE[0], 'joker')}.")
    if deck.virtual:
        yield Group(actions=[Action("Draw", command("draw", character=key), question, primary=True, key="d")])


def _for_gm(state: State, character: Character | None) -> Iterator[Group]:
    def repeat(result: Result) -> Action | None:
        """With one character, a stat's own button does as much."""
        if not (aim := result.inputs["aim"]) or not (who := state.characters.get(result.character or "")):
            return None
        return Action(f"{who.name} · {_label(aim, who.sheet)}", command("aim", character=who.id, aim=aim))

    if state.open and state.open.pending:
        yield Group(actions=[Action("Skip the second card", command("confirm"))])
    if len(state.characters) > 1:
        people = state.characters.values()
        yield Group("Who", [Action(p.name, command("aim", character=p.id), pressed=p == character) for p in people])
        yield from again.offers(state, repeat)
    yield from _next_draw(state, character, giver_for(state))


def view(state: State, table: Table) -> TaskView:
    intent, deck = Intent.of(state, giver_for(state)), state.decks[DECK]
    character, faces = drawer(state), () if deck.virtual else table.faces
    active = bool(intent.aim or intent.question or faces)
    actions = for_gm(_afterwards(state, None)) + for_phones(state.characters, lambda key: _afterwards(state, key))
    actions = (actions if state.open or not active else []) + for_gm(_for_gm(state, character))
    actions += for_phones(state.characters, lambda key: _next_draw(state, state.characters[key], giver_for(state, key)))
    if has_run_out(deck) and not deck.virtual:
        actions.append(ask_to_reshuffle("only jokers are left. Shuffle the discards back in.", DECK))
    return TaskView(
        active=active,
        title=character.name if character else "",
        headline=_label(intent.aim, stats_of(state, character)),
        prompt=intent.question or "Draw a card",
        sides=[Side(PLAYER, "", [face.card for face in faces])],
        warnings=["The deck is virtual, so real cards are not counted."] if deck.virtual and table.faces else [],
        actions=actions,
        character=character.id if character else None,
        stakes=intent.stakes,
    )
