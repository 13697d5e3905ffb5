"""What a table of cards means in Draconis."""

from dataclasses import replace

from rules.commands import Correct
from rules.degrees import BAND_OPTIONS, check_bands
from rules.draconis import results, several, view
from rules.draconis.contest import Contest, holder_of, whose_turn
from rules.draconis.scoring import Outcome
from rules.draconis.task import (
    ATTRIBUTES,
    COMMANDS,
    HAND,
    PLAYED,
    DiscardTurned,
    Task,
    Withdraw,
    call_off,
    clear_task,
    end_if_all_are_done,
    exhaust,
)
from rules.game import Game, Interpretation, character_field
from rules.group import mark_done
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
    commands = COMMANDS | several.COMMANDS
    play_type = Task
    result_types = {"task": (results.Inputs, Outcome)}
    scored = ("task",)

    check_settings = staticmethod(check_bands)
    revise = staticmethod(results.revise)
    chance = staticmethod(results.chance_before)
    show = staticmethod(results.show)
    view = staticmethod(view.view)

    def sheet_in(self, state: State) -> list[Option]:
        return [replace(option, label=state.settings.get(option.key, option.label)) for option in self.sheet]

    def arrange(self, tx: Transaction) -> None:
        """A task whose character or cards have gone is called off."""
        task, decks = Task.of(tx.state), tx.state.decks

        def is_lost(key: str) -> bool:
            deck, own = decks.get(key), task.own(key)
            return not deck or (
                deck.virtual and own.committed and not (own.played or deck.exhausted or deck.pile(HAND))
            )

        if any(map(is_lost, filter(None, task.several or [task.character or ""]))):
            call_off(tx)
        elif decks[GM].virtual and not decks[GM].pile(PLAYED):
            tx.set(difficulty=None, leftovers=[])

    def counts(self, state: State, face: TableCard) -> bool:
        task = Task.of(state)
        gm_needs_none = task.standing or (state.decks[GM].virtual and not task.opponent)
        return super().counts(state, face) and not (face.side == GM and gm_needs_none)

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        if players := Task.of(state).several:
            return character_id in players
        contest = Contest.gather(state, table)
        return contest.character.id == character_id if contest.character else not contest.real_player

    def is_in_hand(self, state: State, table: Table, face: TableCard, giver: str | None) -> bool:
        if face.side == GM or not Task.of(state).several:
            return super().is_in_hand(state, table, face, giver)
        return holder_of(state, table, face) == (giver or whose_turn(state, table))

    def side_labels(self, state: State, table: Table) -> dict[str, str]:
        task, contest = Task.of(state), Contest.gather(state, table)
        names = {GM: state.characters.get(task.opponent or ""), PLAYER: contest.character}
        return {side: who.name if (who := names[side]) else label for side, label in self.sides.items()}

    def task_goes_on(self, state: State) -> bool:
        return bool(Task.of(state).waiting)

    def interpret(self, state: State, table: Table) -> Interpretation:
        contest, task = Contest.gather(state, table), Task.of(state)
        if not state.open and not task.opponent:
            if turned := known([face for face in table.swept if face.side == GM and self.counts(state, face)]):
                return Interpretation(command=DiscardTurned(tuple(turned)))
            if keep := several.hands_to_keep(state, table, table.swept, swept=True):
                return Interpretation(command=keep)
            if contest.withdrawn and not table.side(PLAYER):
                return Interpretation(command=Withdraw())
        due = several.ready(state, table) if task.waiting else [contest] * contest.complete
        if not due:
            return Interpretation(command=several.hands_to_keep(state, table, table.faces, swept=False))
        result = results.result_of(state, due[0], self.settings_in_force(state))
        return Interpretation(result, due[0].real_gm + due[0].real_player, final=len(due) > 1)

    def finish(self, tx: Transaction, result: Result) -> None:
        task = Task.of(tx.state)
        for key in filter(None, (GM, result.character, task.opponent)):
            played, deck = tx.state.decks[key].pile(PLAYED), tx.state.decks[key]
            tx.move(key, played)
            if key != GM and deck.virtual and not deck.exhausted and not deck.count:
                exhaust(tx, tx.state.characters[key])
        if result.character and task.waiting:
            mark_done(tx, result.character, result.id)
            tx.set(standing=result.outcome["gm"], character=None)
            end_if_all_are_done(tx)
        else:
            clear_task(tx)

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        inputs, outcome = results.parts(result)
        rival, shown = inputs.get("rival"), ("real", "new final")
        gm_laid = rival["source"] in shown if rival else not (inputs["gm_virtual"] or inputs.get("first"))
        cards = {GM: outcome["gm"]} if gm_laid else {}
        return cards | ({PLAYER: outcome["player"]} if inputs["source"] in shown else {})

    def revised(self, tx: Transaction, old: Result, new: Result) -> None:
        """A group shares the GM's cards, so correcting them for one corrects them for all."""
        if "first" not in old.inputs or old.outcome["gm"] == (gm := new.outcome["gm"]):
            return
        first, task = old.inputs["first"] or old.id, Task.of(tx.state)
        if task.standing and first in task.group_results.values():
            tx.set(standing=gm)
        group = (each for each in tx.state.results if first in (each.id, each.inputs.get("first")))
        if other := next((each for each in group if each.outcome["gm"] != gm), None):
            Correct(sides={GM: " ".join(gm)}, result=other.id).run(tx)  # Which corrects the next.

    def correction(self, state: State, result: Result) -> list[Field]:
        rival = result.inputs.get("rival")
        labels = {PLAYER: "Player's cards", GM: f"{rival['name'] if rival else 'GM'}'s cards"}
        typed = [Field(side, label, value=" ".join(result.outcome[side])) for side, label in labels.items()]
        return [character_field(state, result), *typed]

    def deck_of(self, result: Result) -> str | None:
        return result.character
