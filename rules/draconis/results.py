"""A task's result: making it, correcting it and showing it."""

from dataclasses import replace
from typing import NotRequired, TypedDict, cast

from rules.decks import DISCARDS, FINAL, full_deck
from rules.degrees import Degree, gauge
from rules.draconis.contest import Contest, Source
from rules.draconis.scoring import Outcome, chance, score
from rules.draconis.task import Attribute, Task, attribute_named, called, skills_of, standing
from rules.errors import IllegalError, MalformedError
from rules.game import Changes, refuse_if_dealt, whose
from rules.state import GM, PLAYER, Character, DeckDebit, Json, Result, State
from rules.table import typed_cards
from rules.text import joined, one_of
from rules.views import ResultView, Side

_WINS = (("close-good", " narrowly"), ("good", ""), ("best", " by far"))
"""By how far a degree is from the middle."""


class Share(TypedDict):
    """How one character came by their cards."""

    attribute: Attribute | None
    skill: str | None
    source: Source


class Rival(Share):
    id: str
    name: str


class Inputs(Share):
    gm_virtual: bool
    rival: NotRequired[Rival]
    """The character whose cards stand in the GM's place."""
    first: NotRequired[str]
    """In a group, the id of the result for which the GM's cards were turned, or "" in that result itself."""


def parts(result: Result) -> tuple[Inputs, Outcome]:
    return cast(Inputs, result.inputs), cast(Outcome, result.outcome)


def _share(contest: Contest) -> Share:
    skills = contest.character.sheet["skills"] if contest.character else {}
    skill = contest.task.skill if contest.task.skill in skills else None
    return Share(attribute=contest.task.attribute, skill=skill, source=contest.player_source)


def result_of(state: State, contest: Contest, settings: Json) -> Result:
    inputs, rival = cast(Inputs, {**_share(contest), "gm_virtual": contest.gm_virtual}), contest.rival
    if rival and rival.character:
        inputs["rival"] = Rival(**_share(rival), id=rival.character.id, name=rival.character.name)
        inputs["gm_virtual"] = rival.player_source == "virtual"
    if contest.task.waiting:
        inputs["first"] = contest.task.first
    who = (contest.character.id, contest.character.name) if contest.character else (None, "")
    player, gm = ([card for card in cards if card] for cards in (contest.player, contest.gm))
    return make_result(state, who, player, gm, inputs, settings)


def _draws(character: Character | None, share: Share) -> int | None:
    return Task(attribute=share["attribute"], skill=share["skill"]).draws(character)


def _debits(state: State, key: str | None, cards: list[str], share: Share) -> list[DeckDebit]:
    if not (character := state.characters.get(key or "")) or share["source"] in ("virtual", "final"):
        return []
    if share["source"] == "new final":
        return [DeckDebit(character.id, tuple(cards), FINAL)]
    draws = _draws(character, share)
    spent = tuple(card for card in cards if card not in state.decks[character.id].pile(FINAL))
    return [DeckDebit(character.id, spent, DISCARDS, kept_back=draws is None or len(cards) < draws)]


def make_result(
    state: State, who: tuple[str | None, str], player: list[str], gm: list[str], inputs: Inputs, settings: Json
) -> Result:
    if rival := inputs.get("rival"):
        debits = _debits(state, rival["id"], gm, rival)
    else:
        debits = [] if inputs["gm_virtual"] or inputs.get("first") else [DeckDebit(GM, tuple(gm))]
    debits += _debits(state, who[0], player, inputs)
    return Result("task", *who, inputs, score(player, gm, settings), settings, tuple(debits))


def chance_before(state: State, result: Result) -> float | None:
    """For playing every card drawn. Where no attribute was named, as many were drawn as were played."""
    inputs, outcome = parts(result)

    def draw(key: str | None, cards: list[str], share: Share | None) -> tuple[list[str], int]:
        if share and share["source"] in ("final", "new final"):
            return cards, 1
        deck, draws = state.decks.get(key or ""), share and _draws(state.characters.get(key or ""), share)
        return deck.stock_with(cards) if deck else full_deck(0), max(draws or 0, len(cards))

    rival = inputs.get("rival")
    own, other = (
        draw(result.character, outcome["player"], inputs),
        draw(rival["id"] if rival else GM, outcome["gm"], rival),
    )
    return float(chance(*own, *other))


def _source_for(state: State, character_id: str | None, player: list[str]) -> Source:
    """What real cards are to the character that a task is given to."""
    deck = state.decks.get(character_id or "")
    if deck and deck.virtual:
        raise IllegalError(
            f"{state.character(character_id or '').name} has a virtual deck, so real cards cannot be theirs."
        )
    if deck and deck.pile(FINAL):
        return "final" if tuple(player) == deck.pile(FINAL) else "real"
    return "new final" if deck and deck.exhausted and len(player) == 1 else "real"


def _drawn_on(state: State, inputs: Inputs, key: str | None, details: Json) -> Inputs:
    attribute, skill = (details.get(name, inputs.get(name)) or "" for name in ("attribute", "skill"))
    if not isinstance(attribute, str) or not isinstance(skill, str):
        raise MalformedError("The attribute and the skill must be text.")
    if skill and skill != inputs["skill"]:
        skill = one_of(skill, skills_of(state, [key] if key in state.characters else []), "one of their skills")
    named: Inputs = {**inputs, "attribute": attribute_named(state.settings, attribute), "skill": skill or None}
    if named != inputs and inputs["source"] == "virtual":
        raise IllegalError("Upcard dealt the cards for that attribute and skill, so they cannot be changed. Use undo.")
    return named


def revise(state: State, result: Result, changes: Changes) -> Result:
    inputs, outcome = parts(result)
    player = typed_cards(changes.sides[PLAYER]) if PLAYER in changes.sides else outcome["player"]
    gm = typed_cards(changes.sides[GM]) if GM in changes.sides else outcome["gm"]
    who = whose(state, result, changes)
    reassigned = who[0] != result.character
    refuse_if_dealt(inputs["gm_virtual"] and gm != outcome["gm"])
    refuse_if_dealt(inputs["source"] == "virtual" and (reassigned or player != outcome["player"]))
    source = _source_for(state, who[0], player) if reassigned else inputs["source"]
    if (rival := inputs.get("rival")) and rival["id"] == who[0]:
        raise IllegalError(f"{who[1]} is the opponent in that task.")
    if not gm and not rival:
        raise IllegalError("The GM needs at least one card.")
    if source == "new final" and len(player) != 1 and player != outcome["player"]:
        raise IllegalError("An exhausted character shows exactly one card.")
    inputs = _drawn_on(state, inputs, who[0], changes.details)
    return make_result(state, who, player, gm, {**inputs, "source": source}, result.settings)


def settle(state: State, result: Result) -> Result:
    """A group's cards of the GM's, and a final card, are those of the result in which they were shown."""
    inputs, outcome = parts(result)
    deck = state.decks.get(result.character or "")
    player = [*deck.pile(FINAL)] if deck and inputs["source"] == "final" and deck.pile(FINAL) else outcome["player"]
    gm = standing(state, inputs.get("first", "")) or outcome["gm"]
    if (player, gm) == (outcome["player"], outcome["gm"]):
        return result
    return replace(result, outcome=score(player, gm, result.settings))


def title(name: str, attribute: str | None, skill: str | None) -> str:
    return joined(" · ", name, joined(" + ", attribute, skill))


def show(result: Result) -> ResultView:
    inputs, outcome = parts(result)
    degree, rival = Degree(outcome["degree"]), inputs.get("rival")
    headline, tone = degree.capitalize(), degree.tone
    if rival:
        tone, how = _WINS[abs(2 * list(Degree).index(degree) - 5) // 2]
        how = " on a tie" if not outcome["margin"] else how
        headline = f"{result.name if outcome['success'] else rival['name']} wins{how}"
    return ResultView(
        outcome={**outcome, "opponent": rival["name"], "opponent_id": rival["id"]} if rival else outcome,
        title=title(result.name, called(inputs["attribute"], result.settings), inputs["skill"]),
        sides=[
            Side(PLAYER, result.name or "Player", outcome["player"], outcome["player_total"]),
            Side(GM, rival["name"] if rival else "GM", outcome["gm"], outcome["gm_total"]),
        ],
        line=f"{outcome['player_total']} against {outcome['gm_total']}",
        headline=headline,
        tone=tone,
        gauge=None if rival else gauge(outcome["margin"], result.settings),
        house_rule=bool(rival) or "first" in inputs,
    )
