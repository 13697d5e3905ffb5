"""A task's result: making it, correcting it and showing it."""

from typing import TypedDict, cast

from rules.decks import DISCARDS
from rules.degrees import Degree, gauge
from rules.draconis.contest import Source
from rules.draconis.scoring import Outcome, score
from rules.draconis.task import FINAL, Attribute, Task, called
from rules.errors import IllegalError
from rules.game import Changes, refuse_if_dealt, whose
from rules.state import GM, PLAYER, DeckDebit, Json, Result, State
from rules.table import typed_cards
from rules.text import joined
from rules.views import ResultView, Side


class Inputs(TypedDict):
    attribute: Attribute | None
    skill: str | None
    source: Source
    gm_virtual: bool


def parts(result: Result) -> tuple[Inputs, Outcome]:
    return cast(Inputs, result.inputs), cast(Outcome, result.outcome)


def make_result(
    state: State, who: tuple[str | None, str], player: list[str], gm: list[str], inputs: Inputs, settings: Json
) -> Result:
    debits = [] if inputs["gm_virtual"] else [DeckDebit(GM, tuple(gm))]
    character = state.characters.get(who[0] or "")
    if character and inputs["source"] == "new final":
        debits.append(DeckDebit(character.id, tuple(player), FINAL))
    elif character and inputs["source"] == "real":
        draws = Task(attribute=inputs["attribute"], skill=inputs["skill"]).draws(character)
        spent = tuple(card for card in player if card not in state.decks[character.id].pile(FINAL))
        debits.append(DeckDebit(character.id, spent, DISCARDS, kept_back=draws is None or len(player) < draws))
    return Result("task", *who, inputs, score(player, gm, settings), settings, tuple(debits))


def _source_for(state: State, result: Result, character_id: str | None, player: list[str]) -> Source:
    """What real cards are to the character that a task is given to."""
    deck = state.decks.get(character_id or "")
    if deck and deck.virtual:
        raise IllegalError(
            f"{state.character(character_id or '').name} has a virtual deck, so real cards cannot be theirs."
        )
    if deck and deck.pile(FINAL):
        return "final" if tuple(player) == deck.pile(FINAL) else "real"
    since_exhaustion = state.order[-1:] == (result.id,)
    return "new final" if deck and deck.exhausted and since_exhaustion and len(player) == 1 else "real"


def revise(state: State, result: Result, changes: Changes) -> Result:
    inputs, outcome = parts(result)
    player = typed_cards(changes.sides[PLAYER]) if PLAYER in changes.sides else outcome["player"]
    gm = typed_cards(changes.sides[GM]) if GM in changes.sides else outcome["gm"]
    who = whose(state, result, changes)
    reassigned = who[0] != result.character
    refuse_if_dealt(inputs["gm_virtual"] and gm != outcome["gm"])
    refuse_if_dealt(inputs["source"] == "virtual" and (reassigned or player != outcome["player"]))
    source = _source_for(state, result, who[0], player) if reassigned else inputs["source"]
    if not gm:
        raise IllegalError("The GM needs at least one card.")
    if source == "new final" and len(player) != 1:
        raise IllegalError("An exhausted character shows exactly one card.")
    return make_result(state, who, player, gm, {**inputs, "source": source}, result.settings)


def title(name: str, attribute: str | None, skill: str | None) -> str:
    return joined(" · ", name, joined(" + ", attribute, skill))


def show(result: Result) -> ResultView:
    inputs, outcome = parts(result)
    degree = Degree(outcome["degree"])
    return ResultView(
        outcome=outcome,
        title=title(result.name, called(inputs["attribute"], result.settings), inputs["skill"]),
        sides=[
            Side(PLAYER, result.name or "Player", outcome["player"], outcome["player_total"]),
            Side(GM, "GM", outcome["gm"], outcome["gm_total"]),
        ],
        line=f"{outcome['player_total']} against {outcome['gm_total']}",
        headline=degree.capitalize(),
        tone=degree.tone,
        gauge=gauge(outcome["margin"], result.settings),
    )
