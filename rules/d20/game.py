"""What a table of cards means in the d20 game."""

from typing import cast

from rules.d20 import combat, damage, hands, initiative, results, rolls, together, view
from rules.d20.play import (
    PLAYERS,
    Play,
    Roll,
    clear_set_up,
    deck_of,
    forget_own,
    named_modifiers,
    roll_result,
    seat_name,
)
from rules.d20.scoring import KINDS, MODES, OPTIONS, Outcome, cards_allowed, cards_needed, chance
from rules.d20.typed import parse_roll
from rules.decks import full_deck
from rules.degrees import check_bands
from rules.errors import IllegalError, MalformedError
from rules.game import Changes, Game, Interpretation, refuse_if_dealt
from rules.group import mark_done
from rules.options import Option, checked
from rules.state import GM, PLAYER, Character, Result, State
from rules.table import Table, known, typed_cards
from rules.text import signed
from rules.transaction import Transaction
from rules.views import Field, Guarded, gm_only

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
        "roll": rolls.SetRoll,
        "own_roll": together.SetOwnRoll,
        "stakes": together.SetRollStakes,
        "group": together.SetGroup,
        "hide_target": rolls.HideTarget,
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
    play_type = Play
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

    def welcome(self, tx: Transaction, character: Character) -> None:
        if 0 < len(Play.of(tx.state).order) < combat.MAX_COMBATANTS:
            combat.join(tx, [character])

    def expected_side(self, state: State) -> str:
        return GM if Play.of(state).roller == GM else self.player_side

    def side_labels(self, state: State, table: Table) -> dict[str, str]:
        character = state.actor(Play.of(state).roller)
        return {GM: seat_name(state, GM), PLAYER: character.name if character else self.sides[PLAYER]}

    def settles_task(self, state: State, result: Result) -> bool:
        return result.kind == "roll" and (not result.inputs.get("aside") or result.character in Play.of(state).waiting)

    def task_goes_on(self, state: State) -> bool:
        return bool(Play.of(state).waiting)

    def stakes(self, state: State) -> Guarded[str]:
        return gm_only(state.stakes, "", when=Play.of(state).secret)

    def chance(self, state: State, result: Result) -> float | None:
        """That of one card drawn from a whole deck. A hidden target's would give it away."""
        if result.kind != "roll" or result.inputs["target"] is None or result.inputs["hidden"]:
            return None
        return float(chance(full_deck(0), result.inputs, result.settings))

    def awaits_more(self, state: State, table: Table) -> bool:
        return bool(rolls.half_roll(state, table, self.settings(state)))

    def interpret(self, state: State, table: Table) -> Interpretation:
        settings = self.settings_in_force(state)
        faces = [face for face in table.faces if self.counts(state, face)]
        for roll, used in rolls.real_rolls(state, table, settings):
            cards = known(used)
            if used[0].card and not state.open and (entry := initiative.shown_for(state, used[0], settings)):
                return Interpretation(initiative.initiative_result(entry, cards[0], settings), used[:1], final=True)
            if len(cards) < len(used):
                break
            if len(cards) >= cards_needed(roll["mode"]):
                result = roll_result(seat_name(state, roll["seat"]), cards, roll, settings)
                return Interpretation(result, used, final=len(faces) > len(used))
        return Interpretation()

    def finish(self, tx: Transaction, result: Result) -> None:
        play, seat = Play.of(tx.state), result.inputs["seat"]
        if result.kind == "initiative":
            combat.set_initiative(tx, result.inputs["entry"], result.outcome["total"])
            if play.seat == seat:
                tx.set(seat=None)
        elif result.kind == "roll":
            tx.set(ace_as=None)
            forget_own(tx, seat)
            if seat in play.waiting:
                mark_done(tx, seat, result.id)
            if not result.inputs.get("aside") or play.waiting == [seat]:
                clear_set_up(tx)
            if not play.order:
                tx.set(swapped=[key for key in play.swapped if key != seat])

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
        numbers = parse_roll(text, named_modifiers(state, seat))
        if "bonus" in numbers:
            numbers["modifier"] = numbers.get("modifier", 0) + numbers.pop("bonus")
        if "target" in numbers and Play.of(state).hidden:
            details.setdefault("hidden", True)
        roll = cast(Roll, {**result.inputs, "seat": seat, **checked(_DETAILS, details), **numbers})
        as_dealt = (result.inputs["seat"], result.outcome["cards"], result.inputs["ace_as"])
        refuse_if_dealt(roll["virtual"] and as_dealt != (seat, cards, roll["ace_as"]))
        if not cards_needed(roll["mode"]) <= len(cards) <= cards_allowed(roll["mode"]):
            raise IllegalError(f"That roll takes {cards_needed(roll['mode'])}, not {len(cards)} cards.")
        return roll_result(name, cards, roll, result.settings)

    def revised(self, tx: Transaction, old: Result, new: Result) -> None:
        if old.kind == "initiative":
            initiative.revised(tx, old, new)

    def correction(self, state: State, result: Result) -> list[Field]:
        if result.kind == "damage":
            return []
        roll, seats = result.inputs, [("", "Unchanged"), *((key, each.name) for key, each in state.characters.items())]
        fields = [
            Field("character", "Who", "choice", "", choices=seats + [(GM, "DM")] * (result.kind == "roll")),
            Field(PLAYER, "Cards", value=" ".join(results.all_cards(result))),
        ]
        if result.kind == "roll":
            numbers = signed(roll["modifier"]) + ("" if roll["target"] is None else f" v{roll['target']}")
            fields.append(Field("details.text", "Modifier and target", value=numbers, placeholder="+5 v15"))
            fields += [
                Field(f"details.{o.key}", o.label, "choice" if o.choices else "switch", roll[o.key], choices=o.choices)
                for o in _DETAILS
                if o.key != "ace_as" or result.outcome["ace_as"]
            ]
        return fields

    def deck_of(self, result: Result) -> str:
        return deck_of(result.inputs["seat"])

    def view(self, state: State, table: Table) -> view.D20View:
        return view.view(state, table, self.settings(state))

    def deck_level(self, state: State, deck_id: str) -> int | None:
        """The camera misses refills, so a real deck's level is known only once the GM has counted it."""
        deck = state.decks[deck_id]
        return deck.count if deck.virtual or deck.counted else None
