"""What a card means in the solo draw, and what each viewer sees of it."""

from rules.decks import STOCK
from rules.errors import IllegalError
from rules.game import JOKER_CODE, Changes, Game, Meaning, Table, Turn, Viewer, refuse_if_dealt, typed_cards
from rules.solo.draws import (
    COMMANDS,
    DECK,
    SHEET,
    Intent,
    checked_intent,
    clear_intent,
    has_run_out,
    inputs_for,
    make_result,
)
from rules.solo.scoring import DICE, OPTIONS, STATS, odds, oracle_answer, stat_result
from rules.state import PLAYER, Json, Result, State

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
_SHUFFLE_BACK = "Shuffle the joker back into the deck, without the discards."


def _meanings(result: Result) -> list[Json]:
    card, settings = result.outcome["card"], result.settings
    rows = [(stat, f"{stat} d{die}", stat_result(card, die, settings)) for stat, die in result.inputs["stats"].items()]
    rows += [(f"d{die}", f"Oracle d{die}", oracle_answer(card, die, settings)) for die in DICE]
    return [{"aim": aim, "label": label, "text": text.capitalize(), "tone": _TONES[text]} for aim, label, text in rows]


def _aim_label(aim: str | None, stats: Json) -> str:
    return "" if not aim else f"{aim} d{stats[aim]}" if aim in stats else f"Oracle {aim}"


class Solo(Game):
    name = "solo"
    title = "Solo draw"
    summary = "One card against a stat, and an oracle for yes or no."
    sides = {PLAYER: "Drawn"}
    shared_decks = {DECK: "Deck"}
    jokers = 2
    options = OPTIONS
    sheet = SHEET
    commands = COMMANDS

    def read(self, state: State, table: Table) -> Meaning:
        settings = state.open.settings if state.open else self.settings(state)
        count = 1
        while settings["second_card"] and count < len(table.faces) and table.faces[count - 1].card == JOKER_CODE:
            count += 1
        used = table.faces[:count]
        cards = [lying.card for lying in used if lying.card]
        if not cards or len(cards) < len(used) or state.decks[DECK].virtual:
            return Meaning()
        intent = Intent.of(state)
        character = state.actor(used[0].owner, intent.character)
        result = make_result(character, cards, inputs_for(intent, character, False), settings)
        return Meaning(result, used, final=len(table.faces) > count)

    def finish(self, turn: Turn, result: Result) -> None:
        clear_intent(turn)

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        cards = result.outcome["cards"] if changes.player is None else typed_cards(changes.player, jokers=True)
        refuse_if_dealt(result.inputs["virtual"] and cards != result.outcome["cards"])
        if not cards or any(card != JOKER_CODE for card in cards[:-1]):
            raise IllegalError("A draw is one card, or a joker and its second card.")
        inputs = result.inputs | checked_intent(changes.details.get("aim"), changes.details.get("question"))
        character = state.characters.get(result.character or "")
        if changes.character and changes.character != result.character:
            character = state.character(changes.character)
            inputs["stats"] = character.sheet
        return make_result(character, cards, inputs, result.settings)

    def deck_of(self, result: Result) -> str:
        return DECK

    def show(self, result: Result, viewer: Viewer) -> Json:
        outcome, inputs = result.outcome, result.inputs
        verdict, joker = outcome.get("result") or outcome.get("answer"), outcome["card"] == JOKER_CODE
        headline = {"unexpected": "Unexpected event", "wild": "Wild answer"}.get(
            verdict or "", (verdict or "").capitalize()
        )
        advice = []
        if result.pending:
            advice.append("Turn a second card to learn whether it is good or bad.")
        if joker and not inputs["virtual"]:
            advice.append(_SHUFFLE_BACK)
        return outcome | {
            "title": " · ".join(filter(None, [result.name, _aim_label(inputs["aim"], inputs["stats"])])),
            "question": inputs["question"],
            "sides": [{"side": PLAYER, "label": "", "cards": outcome["cards"], "total": None}],
            "line": "",
            "headline": f"{headline}: {outcome['omen']}" if outcome.get("omen") else headline,
            "tone": outcome.get("omen") or _TONES.get(verdict or "", "neutral"),
            "advice": " ".join(advice),
            "aim": inputs["aim"],
            "meanings": [] if inputs["aim"] or joker else _meanings(result),
        }

    def view(self, state: State, table: Table, viewer: Viewer) -> Json:
        intent, deck = Intent.of(state), state.decks[DECK]
        character = state.actor(intent.character)
        stats = inputs_for(intent, character, deck.virtual)["stats"]
        unseen = deck.pile(STOCK) + (deck.spent if has_run_out(deck) else ())
        proposals = []
        if viewer.is_gm and has_run_out(deck) and not deck.virtual:
            text = "By the books, only jokers are left. Shuffle the discards back in."
            proposals.append({"text": text, "label": "Reshuffled", "command": {"type": "reshuffle", "deck": DECK}})
        return {
            "active": bool(intent.aim or intent.question or table.faces),
            "title": character.name if character else "",
            "headline": _aim_label(intent.aim, stats),
            "prompt": intent.question or "Draw a card",
            "sides": [{"side": PLAYER, "label": "", "cards": [lying.card for lying in table.faces], "total": None}],
            "warnings": ["The deck is virtual, so real cards are not counted."] if deck.virtual and table.faces else [],
            "proposals": proposals,
            "character": character.id if character else None,
            "aim": intent.aim,
            "question": intent.question,
            "virtual": deck.virtual,
            "stats": [
                {"aim": stat, "die": stats[stat], "chance": float(odds(unseen, stats[stat])["test_success"])}
                for stat in STATS
            ],
            "oracle": [
                {"aim": f"d{die}", "die": die, "chance": float(odds(unseen, die)["oracle_yes"])} for die in DICE
            ],
            "joker": float(odds(unseen, DICE[0])["joker"]),
        }
