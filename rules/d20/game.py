"""What a table of cards means in the d20 game."""

from collections.abc import Iterator
from dataclasses import replace

from rules import afterwards, foes
from rules.d20 import combat, corrections, damage, hands, initiative, results, rolls, set_up, view
from rules.d20.play import (
    PLAYERS,
    Play,
    Roll,
    SetUp,
    deck_of,
    lapse_offer,
    roll_of,
    roll_result,
    roller,
    seat_name,
    takes,
    veil,
)
from rules.d20.scoring import OPTIONS, Outcome, cards_allowed, cards_needed
from rules.d20.sheets import Sheets
from rules.degrees import check_bands
from rules.events import Event
from rules.game import Game, Interpretation
from rules.recorder import Recorder
from rules.state import GM, PLAYER, Character, Result, State
from rules.table import Table, known
from rules.turns import MAX_COMBATANTS
from rules.views import Guarded, TaskView, gm_only


class D20(Sheets, Game):
    name = "d20"
    title = "Hands for d20"
    summary = "D&D 5e, with a hand of cards in place of the d20."
    sides = {GM: "DM", PLAYER: "Player"}
    single_cards = True
    shared_decks = {PLAYERS: "Players", GM: "DM"}
    options = OPTIONS
    commands = {
        **foes.COMMANDS,
        **afterwards.COMMANDS,
        "correct": corrections.CorrectRoll,
        "roll": set_up.SetRoll,
        "own_roll": set_up.SetOwnRoll,
        "stakes": set_up.SetRollStakes,
        "group": set_up.SetGroup,
        "hide_target": set_up.HideTarget,
        "prepare": rolls.Prepare,
        "play": rolls.PlayCards,
        "ace": rolls.ChooseAce,
        "damage": damage.Damage,
        "discard": hands.Discard,
        "hand": hands.EnterHand,
        "offer_swap": hands.OfferSwap,
        "answer_swap": hands.AnswerSwap,
        "start_combat": combat.StartCombat,
        "combatant": combat.EditCombatant,
        "hit_points": combat.SetHitPoints,
        "next_turn": combat.NextTurn,
        "end_combat": combat.EndCombat,
    }
    task_type, play_type = SetUp, Play
    result_types = {
        "roll": (Roll, Outcome),
        "initiative": (initiative.InitiativeInputs, initiative.InitiativeOutcome),
        "damage": (damage.DamageInputs, damage.DamageOutcome),
    }
    scored = ("roll",)

    check_settings = staticmethod(check_bands)
    arrange = staticmethod(hands.arrange_hands)
    counts = staticmethod(rolls.counts)
    show = staticmethod(results.show)
    enlist = staticmethod(combat.join)
    revise = staticmethod(corrections.revise)
    correction = staticmethod(corrections.form)

    def welcome(self, tx: Recorder, character: Character) -> None:
        if 0 < len(tx.state.turns.combatants) < MAX_COMBATANTS:
            combat.join(tx, [combat.entrant(tx, character)])

    def expected_side(self, state: State, table: Table) -> str:
        task = SetUp.of(state)
        return GM if roller(state) == GM or (task.secret and not task.owner and not task.waiting) else PLAYER

    def side_labels(self, state: State, table: Table) -> dict[str, str]:
        character = state.actor(roller(state))
        return {GM: seat_name(state, GM), PLAYER: character.name if character else self.sides[PLAYER]}

    def interpret(self, state: State, table: Table) -> Interpretation:
        settings, meaning = self.settings_in_force(state), Interpretation()
        faces = [face for face in table.faces if self.counts(state, face)]
        for roll, used in rolls.real_rolls(state, table, settings):
            cards, in_group = known(used), roll["seat"] in SetUp.of(state).waiting
            entry = None if state.open else initiative.shown_for(state, used[0], settings)
            if entry and used[0].card:
                return Interpretation(initiative.initiative_result(entry, cards[0], settings), used[:1], final=True)
            has_room = len(used) < cards_allowed(roll["mode"])
            own = Interpretation(
                None,
                used,
                takes(state, roll),
                len(faces) > len(used),
                has_room,
                in_group,
                roll["seat"] if in_group else None,
            )
            if len(cards) == len(used) >= cards_needed(roll["mode"]):
                return replace(own, result=roll_result(seat_name(state, roll["seat"]), cards, roll, settings))
            meaning = meaning if meaning.used else own
            if len(cards) < len(used):
                break
        return meaning

    def settle(self, state: State, result: Result) -> Result:
        return damage.settle(state, result) if result.kind == "damage" else result

    def consequences(self, state: State, result: Result) -> Iterator[Event]:
        yield from damage.consequences(state, result)
        if result.kind == "initiative":
            yield combat.placed(result.inputs["entry"], result.outcome["total"])

    def finish(self, tx: Recorder, result: Result, before: State) -> None:
        play, task, seat = Play.of(tx.state), SetUp.of(tx.state), result.inputs["seat"]
        if result.kind == "initiative" and task.owner == seat:
            tx.put(replace(task, owner=None, foe=None))
        elif result.kind == "roll":
            swapped = [key for key in play.swapped if key != seat or tx.state.turns.combatants]
            tx.keep(replace(play, ace_as_one=None, swapped=swapped))
            lapse_offer(tx, seat)
            veil(tx, seat if roll_of(result)["secret"] else None)
            if task.waiting and result.takes and not roll_of(result).get("aside"):  # The rest is the whole group's.
                tx.put(
                    replace(task, owner=None, modifier=None, label=None, bonus=0, advantage=False, disadvantage=False)
                )

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        if result.kind == "damage" or result.inputs.get("virtual"):
            return {}
        return {results.side_of(result): results.all_cards(result)}

    def deck_of(self, result: Result) -> str:
        return deck_of(result.inputs["seat"])

    def view(self, state: State, table: Table) -> TaskView:
        return view.view(state, table, self.settings(state))

    def deck_level(self, state: State, deck_id: str) -> Guarded[int | None]:
        """The camera misses refills, so a real deck's level is known only once the GM has counted it."""
        deck = state.decks[deck_id]
        after_a_secret = any(deck_of(seat) == deck_id for seat in Play.of(state).veiled)
        return gm_only(deck.count if deck.virtual or deck.counted else None, when=after_a_secret)
