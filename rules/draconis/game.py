"""What a table of cards means in Draconis."""

from dataclasses import replace

from rules import afterwards
from rules.degrees import BAND_OPTIONS, check_bands
from rules.draconis import results, several, view
from rules.draconis.commands import COMMANDS, Withdraw, discard_turned
from rules.draconis.contest import Contest, holder_of, whose_turn
from rules.draconis.scoring import Outcome
from rules.draconis.task import ATTRIBUTES, HAND, PLAYED, Task, call_off, exhaust, skills_of
from rules.game import Game, Interpretation, character_field
from rules.group import still_to_play
from rules.options import Option
from rules.recorder import Recorder
from rules.state import GM, PLAYER, Result, State
from rules.table import Table, TableCard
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
    commands = COMMANDS | several.COMMANDS | afterwards.COMMANDS
    task_type = Task
    result_types = {"task": (results.Inputs, Outcome)}
    scored = ("task",)

    check_settings = staticmethod(check_bands)
    revise = staticmethod(results.revise)
    settle = staticmethod(results.settle)
    chance = staticmethod(results.chance_before)
    show = staticmethod(results.show)
    view = staticmethod(view.view)

    def sheet_in(self, state: State) -> list[Option]:
        return [replace(option, label=state.settings.get(option.key, option.label)) for option in self.sheet]

    def arrange(self, tx: Recorder) -> None:
        """A task whose character or cards have gone is called off."""
        task, decks = Task.of(tx.state), tx.state.decks

        def is_lost(key: str) -> bool:
            deck, own = decks.get(key), task.own(key)
            return not deck or (
                deck.virtual and own.committed and not (own.played or deck.exhausted or deck.pile(HAND))
            )

        if any(map(is_lost, filter(None, task.several or [task.owner or ""]))):
            call_off(tx)
        elif not decks[GM].virtual and task.leftovers:
            tx.put(replace(task, leftovers=[]))
        elif decks[GM].virtual and not decks[GM].pile(PLAYED):
            tx.put(replace(task, difficulty=None, leftovers=[]))

    def counts(self, state: State, face: TableCard) -> bool:
        task = Task.of(state)
        gm_needs_none = task.first or (state.decks[GM].virtual and not task.opponent)
        return super().counts(state, face) and not (face.side == GM and gm_needs_none)

    def may_lay(self, state: State, table: Table, character_id: str) -> bool:
        if players := Task.of(state).several:
            return character_id in players
        contest = Contest.gather(state, table)
        is_theirs = contest.character.id == character_id if contest.character else not contest.real_player
        return is_theirs and contest.task.owner in (None, character_id)

    def is_in_hand(self, state: State, table: Table, face: TableCard, giver: str | None) -> bool:
        if face.side == GM or not Task.of(state).several:
            return super().is_in_hand(state, table, face, giver)
        return holder_of(state, table, face) == (giver or whose_turn(state, table))

    def side_labels(self, state: State, table: Table) -> dict[str, str]:
        task, contest = Task.of(state), Contest.gather(state, table)
        names = {GM: state.characters.get(task.opponent or ""), PLAYER: contest.character}
        return {side: who.name if (who := names[side]) else label for side, label in self.sides.items()}

    def expected_side(self, state: State, table: Table) -> str:
        """The players show first, so that nobody chooses their cards knowing the GM's."""
        if state.open and not still_to_play(state):
            state, table = replace(state, open=None, tasks={}), Table()
        task = Task.of(state)
        members = still_to_play(state) if task.waiting else [task.owner]
        contests = [Contest.gather(state, table, key) for key in members]
        all_dealt = state.characters and all(state.decks[key].virtual for key in state.characters)
        due = any(not each.player_is_done and each.player_source in ("real", "new final") for each in contests)
        return PLAYER if (due and not all_dealt) or task.first or contests[0].gm_virtual else GM

    def interpret(self, state: State, table: Table) -> Interpretation:
        contest, task = Contest.gather(state, table), Task.of(state)
        part_of = bool(task.waiting) or any(deck.pile(PLAYED) or deck.pile(HAND) for deck in state.decks.values())
        owner = contest.character.id if contest.character and part_of else None
        meaning = Interpretation(takes=(GM,), part_of=part_of, owner=owner)
        if not state.open and not task.opponent:
            swept = [face for face in table.swept if self.counts(state, face)]
            if swept and all(face.side == GM and face.card for face in swept):
                return replace(meaning, done=discard_turned)
            if keep := several.hands_to_keep(state, table, table.swept, swept=True):
                return replace(meaning, done=keep)
            if contest.withdrawn and not table.side(PLAYER) and not swept:
                return replace(meaning, done=Withdraw().run)
        due = several.ready(state, table) if task.waiting else [contest] * contest.complete
        if not due:
            return replace(meaning, done=several.hands_to_keep(state, table, table.faces, swept=False))
        result = results.result_of(state, due[0], self.settings_in_force(state))
        return replace(meaning, result=result, used=due[0].real_gm + due[0].real_player, final=len(due) > 1)

    def finish(self, tx: Recorder, result: Result, before: State) -> None:
        for key in filter(None, (GM, result.character, Task.of(before).opponent) if result.takes else ()):
            deck = tx.state.decks[key]
            tx.move_pile(key, PLAYED)
            if key != GM and deck.virtual and not deck.exhausted and not deck.count:
                exhaust(tx, tx.state.characters[key])

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        inputs, outcome = results.parts(result)
        rival, shown = inputs.get("rival"), ("real", "new final")
        gm_laid = rival["source"] in shown if rival else not (inputs["gm_virtual"] or inputs.get("first"))
        cards = {GM: outcome["gm"]} if gm_laid else {}
        return cards | ({PLAYER: outcome["player"]} if inputs["source"] in shown else {})

    def correction(self, state: State, result: Result) -> list[Field]:
        rival = result.inputs.get("rival")
        labels = {PLAYER: "Player's cards", GM: f"{rival['name'] if rival else 'GM'}'s cards"}
        typed = [Field(side, label, value=" ".join(result.outcome[side])) for side, label in labels.items()]
        attribute, skill, key = result.inputs["attribute"] or "", result.inputs["skill"] or "", result.character
        attributes = [("", "Not named"), *((name, state.settings.get(name, name)) for name in ATTRIBUTES)]
        skills = dict.fromkeys(["", skill, *skills_of(state, [key] if key in state.characters else [])])
        return [
            character_field(state, result),
            *typed,
            Field("details.attribute", "Attribute", "choice", attribute, choices=attributes),
            Field("details.skill", "Skill", "choice", skill, choices=[(name, name or "None") for name in skills]),
        ]

    def deck_of(self, result: Result) -> str | None:
        return result.character
