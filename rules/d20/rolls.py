"""Commands that set up a roll, play one from a virtual hand, and roll damage."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from rules.commands import Correct
from rules.d20.play import Play, deck_of, drawn_pile, hand_of, hand_pile, refill, roll_result, seat_name, spent_pile
from rules.d20.scoring import ace_is_the_roll, cards_needed
from rules.d20.typed import parse_dice, parse_roll
from rules.errors import IllegalError
from rules.game import Command, Turn, chosen_cards
from rules.state import GM, Json, Result, State
from rules.text import one_of

_BLIND_MODES = ("advantage_draw", "disadvantage_lose", "disadvantage_random")


def named_modifiers(state: State, seat: str | None) -> dict[str, int]:
    character = None if seat == GM else state.actor(seat)
    return character.sheet["modifiers"] if character else {}


@dataclass(frozen=True)
class SetRoll(Command):
    """None leaves a thing as it is. An empty seat, or `clear`, takes back what was set."""

    seat: str | None = None
    text: str = ""
    kind: Literal["check", "save", "attack"] | None = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    pinned: bool | None = None
    hidden: bool | None = None
    secret: bool | None = None
    clear: bool = False

    def run(self, turn: Turn) -> None:
        if self.seat:
            seat_name(turn.state, self.seat)
        other_side = turn.state.open and self.seat and (self.seat == GM) != (turn.state.open.inputs["seat"] == GM)
        # These come too late for a card that is already showing, so they are meant for the next.
        if self.clear or other_side or (self.advantage, self.disadvantage, self.secret) != (None, None, None):
            turn.close()
        if self.clear:
            turn.set(modifier=None, label=None, target=None, kind=None, pinned=False)
        play = Play.of(turn.state)
        seat = self.seat or play.seat or (play.acting["seat"] if play.acting else None)
        changes = parse_roll(self.text, named_modifiers(turn.state, seat)) | ({"kind": self.kind} if self.kind else {})
        if "modifier" in changes:
            changes.setdefault("label", None)
        turn.set_up(**changes, **({} if self.seat is None else {"seat": self.seat or None}))
        switches = {key: getattr(self, key) for key in ("advantage", "disadvantage", "pinned", "hidden", "secret")}
        turn.set(**{key: value for key, value in switches.items() if value is not None})


def choice(state: State, seat: str, settings: Json) -> Json:
    """How a virtual hand rolls: it draws first, or picks `pick` of `cards` to go with the `forced` ones."""
    play, hand = Play.of(state), list(hand_of(state, seat))
    mode, drawn = play.roll(seat, settings)["mode"], list(state.decks[deck_of(seat)].pile(drawn_pile(seat)))
    needed = cards_needed(mode)
    forced = [] if mode == "advantage_draw" else drawn
    return {
        "mode": mode,
        "must_draw": seat not in play.prepared and (mode in _BLIND_MODES or len(hand) < needed),
        "forced": forced,
        "cards": hand + (drawn if mode == "advantage_draw" else []),
        "pick": needed - len(forced),
    }


def _virtual_seat(turn: Turn, seat: str) -> None:
    seat_name(turn.state, seat)
    if not turn.state.decks[deck_of(seat)].virtual:
        raise IllegalError("That deck is a real one: lay the card on the table, or type it.")
    turn.close()


@dataclass(frozen=True)
class Prepare(Command):
    """The part of a roll that is left to chance: advantage's card, disadvantage's loss, or cards for a short hand."""

    for_players: ClassVar[bool] = True
    character: str

    def run(self, turn: Turn) -> None:
        seat, deck = self.character, deck_of(self.character)
        _virtual_seat(turn, seat)
        options = choice(turn.state, seat, turn.settings)
        if not options["must_draw"]:
            raise IllegalError("Nothing is to be drawn: play from the hand.")
        mode, hand = options["mode"], hand_of(turn.state, seat)
        if mode == "disadvantage_lose":
            lost = [turn.rng.choice(hand)] if hand else turn.draw(deck, 1, drawn_pile(seat))
            turn.move(deck, lost, spent_pile(Play.of(turn.state).roll(seat, turn.settings)["secret"]))
        if mode == "disadvantage_random" and hand:
            turn.move(deck, [turn.rng.choice(hand)], drawn_pile(seat))
        else:
            short = 1 if mode == "advantage_draw" else cards_needed(mode) - len(hand_of(turn.state, seat))
            if len(turn.draw(deck, short, drawn_pile(seat))) < short:
                raise IllegalError("Every card is in someone's hand, so none can be drawn.")
        turn.set(prepared=Play.of(turn.state).prepared | {seat: mode})


@dataclass(frozen=True)
class PlayCards(Command):
    for_players: ClassVar[bool] = True
    character: str
    cards: str = ""
    ace_as: Literal[1, 20] = 20
    modifier: str = ""
    """The name of one of the character's modifiers."""

    def run(self, turn: Turn) -> None:
        seat, deck = self.character, deck_of(self.character)
        _virtual_seat(turn, seat)
        play, options = Play.of(turn.state), choice(turn.state, seat, turn.settings)
        if options["must_draw"]:
            raise IllegalError("This roll begins with a draw.")
        picked = chosen_cards(self.cards, options["cards"])
        if len(picked) != options["pick"]:
            raise IllegalError(f"This roll takes {options['pick']} from the hand, not {len(picked)}.")
        roll: Json = play.roll(seat, turn.settings) | {"ace_as": self.ace_as, "virtual": True}
        if self.modifier:
            named = named_modifiers(turn.state, seat)
            label = one_of(self.modifier, named, "one of the character's modifiers")
            roll |= {"label": label, "modifier": named[label]}
        cards = options["forced"] + picked
        unchosen = [card for card in turn.state.decks[deck].pile(drawn_pile(seat)) if card not in cards]
        turn.move(deck, cards + unchosen, spent_pile(roll["secret"]))
        ace = ace_is_the_roll(cards, roll["mode"], self.ace_as)
        if ace and self.ace_as == 20:
            turn.draw(deck, 1, hand_pile(seat))
        turn.set(
            prepared={key: mode for key, mode in play.prepared.items() if key != seat},
            may_discard=[key for key in play.may_discard if key != seat] + ([seat] if ace and self.ace_as == 1 else []),
        )
        turn.record(roll_result(seat, seat_name(turn.state, seat), cards, roll, turn.settings))
        if not play.order and seat not in Play.of(turn.state).may_discard:
            refill(turn, seat)


@dataclass(frozen=True)
class ChooseAce(Command):
    """Count the real ace of the latest roll as 1 or 20."""

    for_players: ClassVar[bool] = True
    ace_as: Literal[1, 20]
    character: str | None = None

    def run(self, turn: Turn) -> None:
        result = turn.state.latest
        if not result or not result.outcome.get("ace_as") or self.character not in (None, result.character):
            raise IllegalError("The latest roll is not an ace of yours.")
        if turn.state.open:
            turn.set(ace_as=self.ace_as)
        else:
            Correct(result=result.id, details={"ace_as": self.ace_as}).run(turn)


@dataclass(frozen=True)
class Damage(Command):
    """Roll damage dice. A critical hit rolls each die twice."""

    for_players: ClassVar[bool] = True
    dice: str
    critical: bool = False
    character: str | None = None

    def run(self, turn: Turn) -> None:
        dice, bonus = parse_dice(self.dice)
        turn.close()
        latest = turn.state.latest
        seat = self.character or (latest.inputs["seat"] if latest else None)
        seat = seat if seat == GM or seat in turn.state.characters else None
        rolls = [turn.rng.randint(1, abs(sides)) * (1 if sides > 0 else -1) for sides in dice * (1 + self.critical)]
        outcome = {
            "dice": "".join(self.dice.lower().split()),
            "rolls": rolls,
            "bonus": bonus,
            "total": max(0, sum(rolls) + bonus),
        }
        follows_secret = bool(latest and latest.inputs["secret"] and latest.inputs["seat"] == seat)
        inputs = {
            "seat": seat,
            "critical": self.critical,
            "secret": follows_secret or Play.of(turn.state).roll(seat, turn.settings)["secret"],
        }
        turn.record(
            Result("damage", None if seat == GM else seat, seat_name(turn.state, seat), inputs, outcome, turn.settings)
        )
