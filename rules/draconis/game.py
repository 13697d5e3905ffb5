"""What a table of cards means in Draconis."""

from rules.decks import DISCARDS
from rules.degrees import BAND_OPTIONS, check_bands
from rules.draconis import view
from rules.draconis.hands import Hands
from rules.draconis.scoring import score
from rules.draconis.task import (
    ATTRIBUTES,
    COMMANDS,
    FINAL,
    HAND,
    PLAYED,
    Task,
    Withdraw,
    clear_task,
    exhaust,
    put_under,
)
from rules.errors import IllegalError
from rules.game import Changes, Game, Meaning, Table, Turn, Viewer, refuse_if_dealt, typed_cards
from rules.options import Option
from rules.state import GM, PLAYER, Character, Charge, Json, Result, State


def _result(character: Character | None, player: list[str], gm: list[str], inputs: Json, settings: Json) -> Result:
    charges = [] if inputs["gm_virtual"] else [Charge(GM, tuple(gm))]
    if character and inputs["source"] in ("real", "new final"):
        draws = Task(attribute=inputs["attribute"], skill=inputs["skill"]).draws(character)
        pinned = inputs["source"] == "new final"
        kept_back = not pinned and (draws is None or len(player) < draws)
        charges.append(Charge(character.id, tuple(player), FINAL if pinned else DISCARDS, kept_back))
    character_id, name = (character.id, character.name) if character else (None, "")
    return Result("task", character_id, name, inputs, score(player, gm, settings), settings, tuple(charges))


class Draconis(Game):
    name = "draconis"
    title = "Draconis"
    summary = "The player's total against the GM's face-down cards."
    sides = {GM: "GM", PLAYER: "Player"}
    shared_decks = {GM: "GM"}
    deck_each = True
    options = BAND_OPTIONS
    sheet = (
        *(Option(attribute, attribute, 2, low=1, high=4) for attribute in ATTRIBUTES),
        Option("skills", "Skills, such as Climbing 2, Lore 3", {}, low=1, high=4),
    )
    commands = COMMANDS

    def check_settings(self, settings: Json) -> None:
        check_bands(settings)

    def arrange(self, turn: Turn) -> None:
        """A task whose character or cards have gone is called off."""
        task, decks = Task.of(turn.state), turn.state.decks
        deck = decks.get(task.character or "")
        hand_lost = deck and deck.virtual and task.committed and not (task.played or deck.exhausted or deck.pile(HAND))
        if (task.character and not deck) or hand_lost:
            put_under(turn, GM, PLAYED)
            clear_task(turn)
        elif decks[GM].virtual and not decks[GM].pile(PLAYED):
            turn.set(difficulty=None, leftovers=[])

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        hands = Hands.gather(state, table)
        return hands.character.id == character_id if hands.character else not hands.real_player

    def read(self, state: State, table: Table) -> Meaning:
        hands = Hands.gather(state, table)
        if hands.withdrawn and not state.open:
            return Meaning(command=Withdraw())
        if not hands.complete:
            return Meaning()
        inputs = {
            "attribute": hands.task.attribute,
            "skill": hands.task.skill,
            "source": hands.player_source,
            "gm_virtual": hands.gm_virtual,
        }
        player, gm = ([card for card in cards if card] for cards in (hands.player, hands.gm))
        settings = state.open.settings if state.open else self.settings(state)
        return Meaning(_result(hands.character, player, gm, inputs, settings), hands.real_gm + hands.real_player)

    def finish(self, turn: Turn, result: Result) -> None:
        for deck_id, deck in turn.state.decks.items():
            turn.move(deck_id, deck.pile(PLAYED))
        if result.character and result.inputs["source"] == "virtual" and not turn.state.decks[result.character].count:
            exhaust(turn, turn.state.characters[result.character])
        clear_task(turn)

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        player = result.outcome["player"] if changes.player is None else typed_cards(changes.player)
        gm = result.outcome["gm"] if changes.gm is None else typed_cards(changes.gm)
        character_id = result.character if changes.character is None else changes.character or None
        character = (
            state.character(changes.character) if changes.character else state.characters.get(character_id or "")
        )
        reassigned, source = character_id != result.character, result.inputs["source"]
        refuse_if_dealt(result.inputs["gm_virtual"] and gm != result.outcome["gm"])
        refuse_if_dealt(source == "virtual" and (reassigned or player != result.outcome["player"]))
        if reassigned and character and state.decks[character.id].virtual:
            raise IllegalError(f"{character.name} has a virtual deck, so real cards cannot be theirs.")
        if not gm:
            raise IllegalError("The GM needs at least one card.")
        if source == "new final" and not reassigned and len(player) != 1:
            raise IllegalError("An exhausted character shows exactly one card.")
        inputs = result.inputs | ({"source": "real"} if reassigned else {})
        return _result(character, player, gm, inputs, result.settings)

    def deck_of(self, result: Result) -> str | None:
        return result.character

    def show(self, result: Result, viewer: Viewer) -> Json:
        return view.show(result)

    def view(self, state: State, table: Table, viewer: Viewer) -> Json:
        return view.view(state, table, viewer)
