"""What a table of cards means in the d20 game."""

from dataclasses import replace

from rules.d20 import combat, hands, rolls, view
from rules.d20.play import PLAYERS, Play, deck_of, roll_result, seat_name
from rules.d20.scoring import KINDS, MODES, OPTIONS, cards_needed, value
from rules.d20.typed import parse_roll
from rules.degrees import check_bands
from rules.errors import IllegalError, MalformedError
from rules.game import JOKER_CODE, Changes, Game, Lying, Meaning, Table, Turn, Viewer, refuse_if_dealt, typed_cards
from rules.options import Option, checked
from rules.state import GM, PLAYER, Charge, Json, Result, State

_DETAILS = (
    Option("kind", "The kind of roll", "check", tuple((kind, kind) for kind in KINDS)),
    Option("mode", "The mode", "normal", tuple((mode, mode) for mode in MODES)),
    Option("ace_as", "An ace", 20, ((1, "1"), (20, "20"))),
)


def _initiative_result(entry: Json, card: str, settings: Json) -> Result:
    seat = entry["seat"]
    inputs = {"seat": seat, "entry": entry["id"], "secret": False}
    outcome = {"cards": [card], "total": value(card)}
    return Result(
        "initiative",
        None if seat == GM else seat,
        entry["name"],
        inputs,
        outcome,
        settings,
        (Charge(deck_of(seat), (card,)),),
    )


def _seat_of(state: State, lying: Lying) -> str | None:
    if lying.side == GM:
        return GM
    play = Play.of(state)
    character = state.actor(lying.owner, play.seat, play.acting["seat"] if play.acting else None)
    return character.id if character else None


class D20(Game):
    name = "d20"
    title = "Hands for d20"
    summary = "D&D 5e, with a hand of cards in place of the d20."
    sides = {GM: "DM", PLAYER: "Player"}
    shared_decks = {PLAYERS: "Players", GM: "DM"}
    options = OPTIONS
    sheet = (
        Option("dexterity", "Dexterity modifier", 0, low=-5, high=20),
        Option("modifiers", "Modifiers, such as Stealth +5, Longsword +6", {}, low=-20, high=40),
    )
    commands = {
        "roll": rolls.SetRoll,
        "prepare": rolls.Prepare,
        "play": rolls.PlayCards,
        "ace": rolls.ChooseAce,
        "damage": rolls.Damage,
        "discard": hands.Discard,
        "hand": hands.EnterHand,
        "offer_swap": hands.OfferSwap,
        "answer_swap": hands.AnswerSwap,
        "start_combat": combat.StartCombat,
        "combatant": combat.EditCombatant,
        "next_turn": combat.NextTurn,
        "end_combat": combat.EndCombat,
    }

    def check_settings(self, settings: Json) -> None:
        check_bands(settings)

    def arrange(self, turn: Turn) -> None:
        hands.arrange_hands(turn)

    def read(self, state: State, table: Table) -> Meaning:
        faces = [
            lying for lying in table.faces if lying.card != JOKER_CODE and not state.decks[deck_of(lying.side)].virtual
        ]
        if not faces or not faces[0].card:
            return Meaning()
        first, play = faces[0], Play.of(state)
        settings = state.open.settings if state.open else self.settings(state)
        waiting = [
            entry for entry in play.order if entry["value"] is None and (entry["seat"] == GM) == (first.side == GM)
        ]
        if waiting:
            entry = next((entry for entry in waiting if entry["seat"] == first.owner), waiting[0])
            return Meaning(_initiative_result(entry, faces[0].card, settings), [first], final=True)
        seat = _seat_of(state, first)
        roll: Json = play.roll(seat, settings) | {"virtual": False, "ace_as": play.ace_as or 20}
        used = [lying for lying in faces if lying.side == first.side][: cards_needed(roll["mode"])]
        cards = [lying.card for lying in used if lying.card]
        if len(cards) < cards_needed(roll["mode"]):
            return Meaning()
        return Meaning(
            roll_result(seat, seat_name(state, seat), cards, roll, settings), used, final=len(faces) > len(used)
        )

    def finish(self, turn: Turn, result: Result) -> None:
        play, seat = Play.of(turn.state), result.inputs["seat"]
        if play.turn_is_new:
            turn.set(turn_is_new=False)
        if result.kind == "initiative":
            combat.set_initiative(turn, result.inputs["entry"], result.outcome["total"])
        elif result.kind == "roll":
            turn.set(ace_as=None)
            if play.applies_to(seat):
                turn.set(
                    seat=None, modifier=None, label=None, kind=None, advantage=False, disadvantage=False, secret=False
                )
                if not play.pinned:
                    turn.set(target=None, hidden=False)
            if not play.order:
                turn.set(swapped=[key for key in play.swapped if key != seat])

    def revise(self, state: State, result: Result, changes: Changes) -> Result:
        if result.kind == "damage":
            raise IllegalError("Damage dice cannot be corrected. Undo the roll, or roll again.")
        old_seat, typed = result.inputs["seat"], changes.gm if changes.player is None else changes.player
        cards = result.outcome["cards"] if typed is None else typed_cards(typed)
        if result.kind == "initiative":
            if len(cards) != 1:
                raise IllegalError("Initiative is one card.")
            entry = {"id": result.inputs["entry"], "seat": old_seat, "name": result.name}
            return _initiative_result(entry, cards[0], result.settings)
        seat = changes.character or old_seat
        details = dict(changes.details)
        if not isinstance(text := details.pop("text", ""), str):
            raise MalformedError("A roll must be text.")
        roll = result.inputs | checked(_DETAILS, details) | parse_roll(text, rolls.named_modifiers(state, seat))
        as_dealt = (old_seat, result.outcome["cards"], result.inputs["ace_as"]) == (seat, cards, roll["ace_as"])
        refuse_if_dealt(roll["virtual"] and not as_dealt)
        if len(cards) != cards_needed(roll["mode"]):
            raise IllegalError(f"That roll takes {cards_needed(roll['mode'])}, not {len(cards)} cards.")
        revised = roll_result(seat, result.name, cards, roll, result.settings)
        return revised if seat == old_seat else replace(revised, name=seat_name(state, seat))

    def deck_of(self, result: Result) -> str:
        return deck_of(result.inputs["seat"])

    def show(self, result: Result, viewer: Viewer) -> Json | None:
        return view.show(result, viewer)

    def view(self, state: State, table: Table, viewer: Viewer) -> Json:
        return view.view(state, table, viewer, self.settings(state))

    def deck_level(self, state: State, deck_id: str) -> int | None:
        """The camera misses refills, so a real deck's level is known only once the GM has counted it."""
        deck = state.decks[deck_id]
        return deck.count if deck.virtual or deck.counted else None
