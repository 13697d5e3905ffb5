"""What a table of cards means in the d20 game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from rules.d20 import combat, damage, hands, initiative, results, rolls, set_up, view
from rules.d20.play import (
    PLAYERS,
    Play,
    Roll,
    SetUp,
    deck_of,
    gms_part,
    named_modifiers,
    roll_of,
    roll_result,
    roller,
    seat_name,
    set_up_of,
    takes,
    veil,
)
from rules.d20.scoring import KINDS, MODES, OPTIONS, Outcome, cards_allowed, cards_needed
from rules.d20.typed import parse_roll
from rules.degrees import check_bands
from rules.errors import IllegalError, MalformedError
from rules.events import Event
from rules.game import Changes, Game, Interpretation, refuse_if_dealt
from rules.options import Option, checked
from rules.recorder import Recorder
from rules.state import GM, PLAYER, Character, Result, State
from rules.table import Table, known, typed_cards
from rules.text import signed
from rules.turns import MAX_COMBATANTS
from rules.views import Field, Guarded, TaskView, gm_only

_DETAILS = (
    Option("kind", "Kind", "check", tuple((kind, kind.capitalize()) for kind in KINDS)),
    Option("mode", "Mode", "normal", tuple((mode, mode.capitalize().replace("_", ": ")) for mode in MODES)),
    Option("ace_as", "The ace", 20, ((20, "20"), (1, "1"))),
    Option("hidden", "Hide the target", False),
)


class D20(Game):
    name = "d20"
    title = "Hands for d20"
    summary = "D&D 5e, with a hand of cards in place of the d20."
    sides = {GM: "DM", PLAYER: "Player"}
    single_cards = True
    shared_decks = {PLAYERS: "Players", GM: "DM"}
    options = OPTIONS
    sheet = (
        Option("dexterity", "Dexterity modifier", 0, low=-5, high=20),
        Option("modifiers", "Modifiers, such as Stealth +5, Longsword +6", {}, low=-20, high=40),
    )
    commands = {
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

    def welcome(self, tx: Recorder, character: Character) -> None:
        if 0 < len(tx.state.turns.combatants) < MAX_COMBATANTS:
            combat.join(tx, [character])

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

    def consequences(self, state: State, result: Result) -> Iterator[Event]:
        if result.kind == "initiative":
            yield combat.placed(result.inputs["entry"], result.outcome["total"])

    def finish(self, tx: Recorder, result: Result, before: State) -> None:
        play, task, seat = Play.of(tx.state), SetUp.of(tx.state), result.inputs["seat"]
        if result.kind == "initiative" and task.owner == seat:
            tx.put(replace(task, owner=None))
        elif result.kind == "roll":
            swapped = [key for key in play.swapped if key != seat or tx.state.turns.combatants]
            tx.keep(replace(play, ace_as_one=None, swapped=swapped))
            veil(tx, seat if roll_of(result)["secret"] else None)
            if task.waiting and result.takes and not roll_of(result).get("aside"):  # The rest is the whole group's.
                tx.put(
                    replace(task, owner=None, modifier=None, label=None, bonus=0, advantage=False, disadvantage=False)
                )

    def real_cards(self, result: Result) -> dict[str, list[str]]:
        if result.kind == "damage" or result.inputs.get("virtual"):
            return {}
        return {results.side_of(result): results.all_cards(result)}

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        if result.kind == "damage":
            raise IllegalError("Damage dice cannot be corrected. Undo the roll, or roll again.")
        typed = changes.sides.get(PLAYER, changes.sides.get(GM))
        cards = results.all_cards(result) if typed is None else typed_cards(typed)
        seat = changes.character or result.inputs["seat"]
        name = result.name if seat == result.inputs["seat"] else seat_name(state, seat)
        if result.kind == "initiative":
            return initiative.revise(state, result, seat, cards)
        details = dict(changes.details)
        if not isinstance(text := details.pop("text", ""), str):
            raise MalformedError("A roll must be text.")
        typed_roll, roll = parse_roll(text, named_modifiers(state, seat)), roll_of(result)
        if typed_roll.target is not None and set_up_of(state).hidden:
            details.setdefault("hidden", True)
        roll = cast(Roll, {**roll, "seat": seat, **checked(_DETAILS, details)})
        by_the_gm = gms_part(roll) if typed_roll.modifier is None else typed_roll.modifier
        if typed_roll.label:
            roll["label"], roll["bonus"] = typed_roll.label, typed_roll.bonus
        roll["modifier"] = by_the_gm + roll.get("own", 0) + roll.get("bonus", 0)
        roll["target"] = roll["target"] if typed_roll.target is None else typed_roll.target
        roll["kind"] = typed_roll.kind or roll["kind"]
        as_dealt = (result.inputs["seat"], result.outcome["cards"], result.inputs["ace_as"])
        refuse_if_dealt(roll["virtual"] and as_dealt != (seat, cards, roll["ace_as"]))
        if seat != result.inputs["seat"] and not roll["virtual"] and state.decks[deck_of(seat)].virtual:
            raise IllegalError(f"{name} has a virtual deck, so real cards cannot be theirs.")
        if not cards_needed(roll["mode"]) <= len(cards) <= cards_allowed(roll["mode"]):
            raise IllegalError(f"That roll takes {cards_needed(roll['mode'])}, not {len(cards)} cards.")
        return roll_result(name, cards, roll, result.settings)

    def correction(self, state: State, result: Result) -> list[Field]:
        if result.kind == "damage":
            return []
        roll, seats = result.inputs, [("", "Unchanged"), *((key, each.name) for key, each in state.characters.items())]
        fields = [
            Field("character", "Who", "choice", "", choices=seats + [(GM, "DM")] * (result.kind == "roll")),
            Field(PLAYER, "Cards", value=" ".join(results.all_cards(result))),
        ]
        if result.kind == "roll":
            numbers = signed(gms_part(roll_of(result))) + ("" if roll["target"] is None else f" v{roll['target']}")
            fields.append(Field("details.text", "Modifier and target", value=numbers, placeholder="+5 v15"))
            fields += [
                Field(f"details.{o.key}", o.label, "choice" if o.choices else "switch", roll[o.key], choices=o.choices)
                for o in _DETAILS
                if o.key != "ace_as" or result.outcome["ace_as"]
            ]
        return fields

    def deck_of(self, result: Result) -> str:
        return deck_of(result.inputs["seat"])

    def view(self, state: State, table: Table) -> TaskView:
        return view.view(state, table, self.settings(state))

    def deck_level(self, state: State, deck_id: str) -> Guarded[int | None]:
        """The camera misses refills, so a real deck's level is known only once the GM has counted it."""
        deck = state.decks[deck_id]
        after_a_secret = any(deck_of(seat) == deck_id for seat in Play.of(state).veiled)
        return gm_only(deck.count if deck.virtual or deck.counted else None, when=after_a_secret)
