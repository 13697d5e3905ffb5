"""What a table of cards means in Draconis."""

from dataclasses import replace

from rules.degrees import BAND_OPTIONS, check_bands
from rules.draconis import results, view
from rules.draconis.contest import Contest
from rules.draconis.scoring import Outcome
from rules.draconis.task import (
    ATTRIBUTES,
    COMMANDS,
    HAND,
    PLAYED,
    DiscardTurned,
    Task,
    Withdraw,
    clear_task,
    exhaust,
    put_under,
)
from rules.game import Game, Interpretation, character_field
from rules.options import Option
from rules.state import GM, PLAYER, Result, State
from rules.table import Table, TableCard, known
from rules.transaction import Transaction
from rules.views import Field


class Draconis(Game):
    name = "draconis"
    title = "Draconis"
    summary = "The player's total against the GM's face-down cards."
    sides = {GM: "GM", PLAYER: "Player"}
    whole_sides = True
    shared_decks = {GM: "GM"}
    deck_each = True
    options = (*BAND_OPTIONS, *(Option(name, f"What {name} is called", name) for name in ATTRIBUTES))
    sheet = (
        *(Option(attribute, attribute, 2, low=1, high=4) for attribute in ATTRIBUTES),
        Option("skills", "Skills, such as Climbing 2, Lore 3", {}, low=1, high=4),
    )
    commands = COMMANDS
    play_type = Task
    result_types = {"task": (results.Inputs, Outcome)}
    scored = ("task",)

    check_settings = staticmethod(check_bands)
    revise = staticmethod(results.revise)
    show = staticmethod(results.show)
    view = staticmethod(view.view)

    def sheet_in(self, state: State) -> list[Option]:
        return [replace(option, label=state.settings.get(option.key, option.label)) for option in self.sheet]

    def arrange(self, tx: Transaction) -> None:
        """A task whose character or cards have gone is called off."""
        task, decks = Task.of(tx.state), tx.state.decks
        deck = decks.get(task.character or "")
        hand_lost = deck and deck.virtual and task.committed and not (task.played or deck.exhausted or deck.pile(HAND))
        if (task.character and not deck) or hand_lost:
            put_under(tx, GM, PLAYED)
            clear_task(tx)
        elif decks[GM].virtual and not decks[GM].pile(PLAYED):
            tx.set(difficulty=None, leftovers=[])

    def counts(self, state: State, face: TableCard) -> bool:
        return super().counts(state, face) and not (face.side == GM and state.decks[GM].virtual)

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        contest = Contest.gather(state, table)
        return contest.character.id == character_id if contest.character else not contest.real_player

    def interpret(self, state: State, table: Table) -> Interpretation:
        contest = Contest.gather(state, table)
        turned = known([face for face in table.swept if face.side == GM and self.counts(state, face)])
        if turned and not state.open:
            return Interpretation(command=DiscardTurned(tuple(turned)))
        if contest.withdrawn and not state.open:
            return Interpretation(command=Withdraw())
        if not contest.complete:
            return Interpretation()
        inputs = results.Inputs(
            attribute=contest.task.attribute,
            skill=contest.task.skill,
            source=contest.player_source,
            gm_virtual=contest.gm_virtual,
        )
        who = (contest.character.id, contest.character.name) if contest.character else (None, "")
        player, gm = ([card for card in cards if card] for cards in (contest.player, contest.gm))
        result = results.make_result(state, who, player, gm, inputs, self.settings_in_force(state))
        return Interpretation(result, contest.real_gm + contest.real_player)

    def finish(self, tx: Transaction, result: Result) -> None:
        for deck_id, deck in tx.state.decks.items():
            tx.move(deck_id, deck.pile(PLAYED))
        if result.character and result.inputs["source"] == "virtual" and not tx.state.decks[result.character].count:
            exhaust(tx, tx.state.characters[result.character])
        clear_task(tx)

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        inputs, outcome = results.parts(result)
        cards = {} if inputs["gm_virtual"] else {GM: outcome["gm"]}
        return cards | ({PLAYER: outcome["player"]} if inputs["source"] in ("real", "new final") else {})

    def correction(self, state: State, result: Result) -> list[Field]:
        labels = {PLAYER: "Player's cards", GM: "GM's cards"}
        typed = [Field(side, label, value=" ".join(result.outcome[side])) for side, label in labels.items()]
        return [character_field(state, result), *typed]

    def deck_of(self, result: Result) -> str | None:
        return result.character
