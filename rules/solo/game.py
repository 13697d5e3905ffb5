"""What a card means in the solo draw."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from rules.cards import JOKER_CODE
from rules.decks import full_deck
from rules.errors import IllegalError
from rules.game import Changes, Game, Interpretation, character_field, refuse_if_dealt, whose
from rules.places import Place, of_characters
from rules.solo import view
from rules.solo.draws import (
    AIMS,
    COMMANDS,
    DECK,
    SHEET,
    Drawing,
    Inputs,
    Intent,
    aim_of,
    checked_intent,
    drawn,
    make_result,
    stats_of,
)
from rules.solo.scoring import OPTIONS, STATS, Outcome, odds
from rules.state import PLAYER, Result, State
from rules.table import Table, TableCard, known, typed_cards
from rules.tasks import giver_for
from rules.views import Field


class Solo(Game):
    name = "solo"
    title = "Solo draw"
    summary = "One card against a stat, and an oracle for yes or no."
    sides = {PLAYER: "Drawn"}
    shared_decks = {DECK: "Deck"}
    single_cards = True
    journal = True
    options = OPTIONS
    sheet = SHEET
    commands = COMMANDS
    task_type, play_type = Intent, Drawing
    result_types = dict.fromkeys(("test", "oracle"), (Inputs, Outcome))
    scored = ("test",)

    @property
    def cards(self) -> list[str]:
        return full_deck(jokers=2)

    show = staticmethod(view.show)
    view = staticmethod(view.view)

    def places(self, state: State) -> list[Place]:
        stats = [Place(stat, stat, row=0) for stat in STATS]
        dice = [Place(aim, f"Oracle {aim}") for aim in AIMS if aim not in STATS]
        return [*stats, Place(PLAYER, self.sides[PLAYER], row=0), *dice, *of_characters(state, room=1)]

    def counts(self, state: State, face: TableCard) -> bool:
        return not state.decks[DECK].virtual

    def interpret(self, state: State, table: Table) -> Interpretation:
        settings, count = self.settings_in_force(state), 1
        while settings["second_card"] and count < len(table.faces) and table.faces[count - 1].card == JOKER_CODE:
            count += 1
        used = table.faces[:count]
        if not used or len(known(used)) < len(used) or state.decks[DECK].virtual:
            return Interpretation(takes=(giver_for(state, used[0].owner if used else None),))
        shown = state.open
        # An import knows the aim of a joker that waits, and not where it lies.
        is_placed = used[0].place or used[0].seen
        aim = shown.inputs["aim"] if shown and shown.pending and not is_placed else aim_of(used[0].place)
        result = drawn(state, used[0].owner, known(used), settings, aim)
        if shown and not shown.takes:
            result = make_result((shown.character, shown.name), known(used), cast(Inputs, shown.inputs), settings)
        return Interpretation(replace(result, takes=()), used, result.takes, final=len(table.faces) > count)

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        return {} if result.inputs["virtual"] else {PLAYER: result.outcome["cards"]}

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        cards = typed_cards(changes.sides[PLAYER], jokers=True) if PLAYER in changes.sides else result.outcome["cards"]
        refuse_if_dealt(result.inputs["virtual"] and cards != result.outcome["cards"])
        if not cards or any(card != JOKER_CODE for card in cards[:-1]):
            raise IllegalError("A draw is one card, or a joker and its second card.")
        details = checked_intent(changes.details.get("aim"), changes.details.get("question"))
        inputs, who = cast(Inputs, {**result.inputs, **details}), whose(state, result, changes)
        if who[0] != result.character:
            inputs["stats"] = stats_of(state, state.characters.get(who[0] or ""))
        return make_result(who, cards, inputs, result.settings)

    def correction(self, state: State, result: Result) -> list[Field]:
        aims = [("", "Not chosen"), *((aim, aim) for aim in AIMS)]
        return [
            *([character_field(state, result)] if state.characters.keys() - {result.character} else []),
            Field(PLAYER, "Card", value=" ".join(result.outcome["cards"])),
            Field("details.aim", "Stat or oracle die", "choice", result.inputs["aim"] or "", choices=aims),
            Field("details.question", "Question", value=result.inputs["question"]),
        ]

    def chance(self, state: State, result: Result) -> float | None:
        """A joker neither succeeds nor fails, so jokers are left out."""
        if result.kind != "test" or result.outcome["success"] is None:
            return None
        unseen = [card for card in state.decks[DECK].stock_with(result.outcome["cards"]) if card != JOKER_CODE]
        return float(odds(unseen, result.outcome["stat"])["test_success"])

    def deck_of(self, result: Result) -> str:
        return DECK

    def recap(self, results: Sequence[Mapping[str, Any]]) -> list[str]:
        answers = [result["answer"].partition(",")[0] for result in results if result["type"] == "oracle"]
        counts = [f"{answers.count(word)} {word}" for word in ("yes", "no", "wild") if word in answers]
        return [f"The oracle: {', '.join(counts)}"] if counts else []
