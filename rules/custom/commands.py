"""The commands of a game from a file."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, cast

from rules.commands import Correct
from rules.custom import upkeep
from rules.custom.amounts import Numbers, slots
from rules.custom.play import (
    DRAWN,
    Draw,
    Inputs,
    Play,
    combatants,
    counter_key,
    hand_pile,
    make_result,
    move_of,
    waiting,
)
from rules.custom.scoring import Scorer
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, MAX_DRAW, Move, Rules
from rules.custom.words import SUITS
from rules.decks import DISCARDS
from rules.errors import IllegalError, MalformedError
from rules.events import Corrected
from rules.game import Command, Game, Power
from rules.state import GM, PLAYER, Json, State
from rules.table import Table, chosen_cards
from rules.text import clean_name, clean_text, one_of, within
from rules.transaction import Step, Transaction

if TYPE_CHECKING:
    from rules.custom.game import FileGame

MAX_COMBATANTS = 40


def _rules(tx: Transaction) -> Rules:
    return cast("FileGame", tx.game).rules


def checked_values(rules: Rules, move: Move, values: Json) -> dict[str, int | str | None]:
    """What someone gives for a move's slots. An empty text takes a value back."""
    terms = {slot: (key, term) for slot, key, term in slots(move) if slot}
    terms |= {"suit": ("suit", "suit")} if move.suit == ASK else {}
    checked: dict[str, int | str | None] = {}
    for name, value in values.items():
        key, term = terms[slot := one_of(name, terms, f"something that {move.name} asks for")]
        if value in ("", None):
            checked[slot] = None
        elif term in (ANY_STAT, "suit"):
            known = SUITS if term == "suit" else [stat.key for stat in rules.stats]
            checked[slot] = one_of(str(value), known, "a suit" if term == "suit" else "a stat")
        elif type(value) is int:
            limit = MAX_DRAW if key in ("draw", "gm_draw", "edge") else 9999
            checked[slot] = within(value, -limit, limit, "That number")
        else:
            raise MalformedError(f'"{slot}" must be a whole number.')
    return checked


def gms_slots(state: State, move: Move) -> set[str]:
    """What no phone may give. A lone player is often their own GM."""
    asked = slots(move) if len(state.characters) > 1 else ()
    return {slot for slot, key, term in asked if key in ("against", "gm_draw", "gm_add") and term != ANY_STAT}


def _refuse_others(tx: Transaction, character: str | None) -> None:
    if character and Play.of(tx.state).seat not in (None, character) and tx.state.open:
        raise IllegalError("This draw is someone else's.")


@dataclass(frozen=True)
class SetUp(Command):
    """Choose the move, who makes it, and what it asks for. Changing what an open result has already begins the next."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    move: str | None = None
    character: str | None = None
    values: Json = field(default_factory=dict)

    def _move(self, rules: Rules, state: State) -> Move:
        return rules.moves[one_of(self.move, rules.moves, "a move")] if self.move else move_of(rules, state)

    def is_for_the_gm(self, game: Game, state: State) -> bool:
        rules = cast("FileGame", game).rules
        move = self._move(rules, state)
        return not gms_slots(state, move).isdisjoint(checked_values(rules, move, self.values))

    def run(self, tx: Transaction) -> None:
        rules, before, shown = _rules(tx), Play.of(tx.state), tx.state.open
        move = self._move(rules, tx.state)
        values, other_move = checked_values(rules, move, self.values), move is not move_of(rules, tx.state)
        if self.character and self.character not in combatants(tx.state):
            tx.state.character(self.character)
        if move.is_cardless:
            return self._at_once(rules, tx, move)
        other_seat = shown and self.character is not None and shown.character not in (None, self.character)
        if other_move or other_seat or any(before.given.get(slot, value) != value for slot, value in values.items()):
            tx.step(Step.CONFIRM)
        if other_move:
            upkeep.put_back_drawn(tx)
            tx.set(move=move.name, given={}, turned=0, done=False)
        given = Play.of(tx.state).given | values
        tx.set(given={slot: value for slot, value in given.items() if value is not None}, begun=True)
        if self.character is not None:
            tx.set(seat=self.character or None)
        return upkeep.roll_dice(rules, tx)

    def _at_once(self, rules: Rules, tx: Transaction, move: Move) -> None:
        """A move with no cards has its result now, and the move that was chosen before stays chosen."""
        seat = self.character or Play.of(tx.state).seat
        _refuse_others(tx, self.character)
        tx.step(Step.CONFIRM)
        draw = Draw.of(rules, tx.state, Table(), seat, move)
        if draw.lacks == "character":
            raise IllegalError("Choose the character first.")
        inputs: Inputs = {**draw.inputs, "given": {}, "drawn": {PLAYER: []}}
        tx.set(begun=False)
        tx.record(make_result(rules, draw.name, draw.character, inputs))


def _deal(rules: Rules, tx: Transaction, side: str, seat: str | None = None) -> None:
    """Until the side's draw is whole, or one card for a player who may stop. A deck that runs short ends it."""
    draw = Draw.of(rules, tx.state, Table(), seat)
    cards, deck = list(draw.cards[side]), draw.inputs["decks"][side]
    while not draw.scorer.taken(cards, gm=side == GM):
        if not (new := upkeep.take_from_pile(rules, tx, deck, draw.move.pile, DRAWN[side])):
            if not cards:
                raise IllegalError("The deck is empty.")
            return tx.set(done=True) if side == PLAYER else None
        cards += new
        if side == PLAYER and draw.scorer.stands(new[0]) and (draw.move.may_stop or not _is_counted(draw, side)):
            break
    return None


def _is_counted(draw: Draw, side: str) -> bool:
    """Whether anything says how many cards the side draws."""
    move = draw.move
    return bool(draw.numbers.gm_draw or move.gm_until if side == GM else draw.numbers.wanted(move) or move.until)


def _deal_for_the_gm(rules: Rules, tx: Transaction) -> None:
    """A player who may stop, and is dealt to, must not see the GM's cards first."""
    draw = Draw.of(rules, tx.state, tx.table)
    virtual = draw.inputs["virtual"]
    if GM in virtual and draw.lacks and _is_counted(draw, GM) and not (PLAYER in virtual and draw.may_go_on):
        _deal(rules, tx, GM)


@dataclass(frozen=True)
class DrawCards(Command):
    """Deal from the virtual decks. `cards` are those played from a virtual hand."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""

    def run(self, tx: Transaction) -> None:
        rules = _rules(tx)
        if move_of(rules, tx.state).opponent == EVERYONE and combatants(tx.state):
            return self._round(rules, tx)
        tx.step(Step.MOVE_ON)
        _refuse_others(tx, self.character)
        if self.character:
            tx.set(seat=tx.state.character(self.character).id)
        draw = Draw.of(rules, tx.state, tx.table)
        move, virtual = draw.move, draw.inputs["virtual"]
        if draw.lacks in ("character", "suit"):
            raise IllegalError(f"Choose the {draw.lacks} first.")
        if not virtual:
            raise IllegalError("That deck is a real one: lay the cards on the table, or type them.")
        own_choice = move.from_hand or move.may_stop
        if not all(_is_counted(draw, side) or (side == PLAYER and own_choice) for side in virtual):
            raise IllegalError("Say how many cards are drawn first.")
        if PLAYER in virtual:
            self._play(rules, tx, draw) if move.from_hand else _deal(rules, tx, PLAYER)
        return _deal_for_the_gm(rules, tx)

    def _play(self, rules: Rules, tx: Transaction, draw: Draw) -> None:
        if not draw.character or draw.cards[PLAYER]:
            raise IllegalError("Choose a character who has yet to play.")
        deck, pile = draw.inputs["decks"][PLAYER], hand_pile(draw.character)
        hand, wanted = tx.state.decks[deck].pile(pile), draw.numbers.wanted(draw.move)
        cards = chosen_cards(self.cards, hand)
        if wanted and len(cards) != min(wanted, len(hand)):
            raise IllegalError(f"{draw.move.name} takes {wanted} from the hand, not {len(cards)}.")
        tx.move(deck, cards, DRAWN[PLAYER], source=pile)
        tx.set(done=True)

    def _round(self, rules: Rules, tx: Transaction) -> None:
        """The GM deals to all who wait, and a player draws their own."""
        move = move_of(rules, tx.state)
        if self.character and self.character not in waiting(tx.state):
            raise IllegalError("You have your card for this round.")
        if not waiting(tx.state):
            upkeep.new_round(rules, tx)
        for seat in [self.character] if self.character else waiting(tx.state):
            draw = Draw.of(rules, tx.state, Table(), seat)
            from_hand = move.from_hand and draw.character  # The GM's combatants have no hands.
            if draw.inputs["virtual"] and (self.character or not from_hand):
                self._play(rules, tx, draw) if from_hand else _deal(rules, tx, PLAYER, seat)
                tx.record(Draw.of(rules, tx.state, Table(), seat).result(rules))


@dataclass(frozen=True)
class Stop(Command):
    """No more cards are coming."""

    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        if self.character and Draw.of(_rules(tx), tx.state, tx.table).character not in (None, self.character):
            raise IllegalError("This draw is someone else's.")
        if tx.state.open:
            return tx.step(Step.CONFIRM)
        tx.set(done=True, **({"seat": self.character} if self.character else {}))
        return _deal_for_the_gm(_rules(tx), tx)


def may_cheat(rules: Rules, state: State) -> bool:
    """Whether the latest draw can still be replaced by a card from its drawer's hand."""
    result = state.latest
    if not result or not (move := rules.moves.get(result.inputs["move"])) or not move.cheat:
        return False
    inputs = cast(Inputs, result.inputs)
    taken = Scorer(rules, move, Numbers.of(move, inputs)).taken(inputs["drawn"][PLAYER])
    return taken == len(inputs["drawn"][PLAYER]) and move.locked.isdisjoint(result.outcome["cards"])


@dataclass(frozen=True)
class Cheat(Command):
    for_players: ClassVar[bool] = True
    card: str
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        rules, old = _rules(tx), tx.state.latest
        if not old or not may_cheat(rules, tx.state) or self.character not in (None, old.character):
            raise IllegalError("The latest draw cannot be replaced.")
        inputs = cast(Inputs, old.inputs)
        if len(cards := tx.game.typed(self.card)) != 1:
            raise IllegalError("Play one card from the hand.")
        drawn = inputs["drawn"] | {PLAYER: inputs["drawn"][PLAYER] + cards}
        if PLAYER not in inputs["virtual"]:
            return Correct(sides={PLAYER: " ".join(drawn[PLAYER])}, result=old.id).run(tx)
        deck, pile = inputs["decks"][PLAYER], hand_pile(old.character or "")
        tx.step(Step.CONFIRM)
        tx.move(deck, chosen_cards(self.card, tx.state.deck(deck).pile(pile)), DISCARDS, source=pile)
        new = replace(make_result(rules, old.name, old.character, {**inputs, "drawn": drawn}), id=old.id)
        tx.emit(Corrected(new))
        tx.game.revised(tx, old, new)
        return upkeep.fill_hands(rules, tx) if rules.deck.refill else None


@dataclass(frozen=True)
class FillHands(Command):
    def run(self, tx: Transaction) -> None:
        upkeep.fill_hands(_rules(tx), tx)


@dataclass(frozen=True)
class SetCounter(Command):
    name: str
    value: int
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        rules = _rules(tx)
        counter = rules.counters[name := one_of(self.name, rules.counters, "a counter")]
        seat = tx.state.character(self.character or "").id if counter.each else None
        tx.step(Step.MOVE_ON)
        play, key = Play.of(tx.state), counter_key(rules, name, seat)
        tx.set(counters=play.counters | {key: within(self.value, counter.low, counter.high, name)})
        if counter.has_ended(self.value):
            tx.set(ending=counter.ending)
        elif counter.has_ended(play.counters.get(key)):
            tx.set(ending="")


@dataclass(frozen=True)
class NewGame(Command):
    """Counters, rounds and decks begin again. The log stays."""

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CONFIRM)
        tx.set(**vars(Play(move=Play.of(tx.state).move)))
        for key, deck in tx.state.decks.items():
            tx.make_deck(key, deck.virtual)
        tx.note("event", "A new game begins.")
        tx.game.arrange(tx)


@dataclass(frozen=True)
class Combatants(Command):
    """`add` takes names with commas between. `remove` and `hold` take a character's id, or another combatant's name."""

    add: str = ""
    remove: str | None = None
    hold: str | None = None

    def run(self, tx: Transaction) -> None:
        play, characters = Play.of(tx.state), {each.name.casefold(): key for key, each in tx.state.characters.items()}
        extras, absent = list(play.extras), list(play.absent)
        for name in map(clean_name, filter(str.strip, clean_text(self.add, "The list", 2000).split(","))):
            if name.casefold() in characters:
                absent = [key for key in absent if key != characters[name.casefold()]]
            else:
                extras.append(
                    next(each for each in (name, *(f"{name} {n}" for n in range(2, 999))) if each not in extras)
                )
        within(len(extras), 0, MAX_COMBATANTS, "The number of combatants")
        for seat in filter(None, (self.remove, self.hold)):
            if seat not in combatants(tx.state):
                raise IllegalError("That combatant is not in the list.")
        if self.remove and self.remove == play.current:
            NextTurn().run(tx)
        absent += [self.remove] if self.remove and self.remove in tx.state.characters else []
        dealt = {seat: each for seat, each in Play.of(tx.state).dealt.items() if seat != self.remove}
        held = sorted(set(play.held) ^ ({self.hold} & dealt.keys()))  # type: ignore[type-var]
        tx.set(extras=[name for name in extras if name != self.remove], absent=absent, dealt=dealt, held=held)


def ranked(state: State) -> list[str]:
    """Those who have their cards, the first to act first."""
    dealt = Play.of(state).dealt
    return sorted(
        (seat for seat in combatants(state) if seat in dealt), key=lambda seat: [-n for n in dealt[seat]["rank"]]
    )


@dataclass(frozen=True)
class NextTurn(Command):
    """After the last turn comes the next round."""

    def run(self, tx: Transaction) -> None:
        order, current = ranked(tx.state), Play.of(tx.state).current
        if not order:
            raise IllegalError("Nobody has a card yet.")
        following = order[order.index(current) + 1 :] if current in order else order
        tx.set(current=following[0]) if following else NextRound().run(tx)


@dataclass(frozen=True)
class NextRound(Command):
    def run(self, tx: Transaction) -> None:
        rules = _rules(tx)
        tx.step(Step.CALL_OFF)
        upkeep.shuffle_if_due(rules, tx, virtual=False)
        upkeep.new_round(rules, tx)
        if move_of(rules, tx.state).opponent == EVERYONE and waiting(tx.state):
            DrawCards().run(tx)


COMMANDS: dict[str, type[Command]] = {
    "set_up": SetUp,
    "draw": DrawCards,
    "stop": Stop,
    "cheat": Cheat,
    "fill_hands": FillHands,
    "counter": SetCounter,
    "new_game": NewGame,
    "combatants": Combatants,
    "next_turn": NextTurn,
    "next_round": NextRound,
}
