"""The commands of a game from a file."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, cast

from rules import turns
from rules.commands import Correct
from rules.custom import upkeep
from rules.custom.amounts import Numbers, slots
from rules.custom.play import (
    DRAWN,
    Draw,
    Inputs,
    Play,
    Task,
    combatants,
    counter_key,
    giver_for,
    make_result,
    move_of,
    rules_in,
    waiting,
)
from rules.custom.scoring import Scorer
from rules.custom.spec import ANY_STAT, ASK, EVERYONE, MAX_DRAW, Move, Rules
from rules.custom.words import SUITS
from rules.decks import DISCARDS, STOCK
from rules.errors import IllegalError, MalformedError
from rules.events import Corrected, CountersSet
from rules.game import Power
from rules.hands import hand_pile
from rules.state import GM, PLAYER, Combatant, Json, State, Turns
from rules.table import Table, chosen_cards
from rules.text import clean_name, one_of, within
from rules.transaction import Command, Step, Transaction


def _rules(tx: Transaction) -> Rules:
    return rules_in(tx.state.rules)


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


def is_anothers_draw(rules: Rules, state: State, character: str | None) -> bool:
    """Whether someone else has cards that wait for more."""
    dealt = any(deck.pile(pile) for deck in state.decks.values() for pile in DRAWN.values())
    drawer = state.open.character if state.open else Task.of(state, giver_for(rules, state)).owner
    return bool(character and drawer not in (None, character) and (state.open.pending if state.open else dealt))


def _take_the_draw(tx: Transaction, character: str | None) -> None:
    if is_anothers_draw(_rules(tx), tx.state, character):
        raise IllegalError("This draw is someone else's.")
    if seat := character or Task.of(tx.state, giver_for(_rules(tx), tx.state)).owner:
        tx.bring_forward(tx.state.character(seat).id if character else seat)


def _say_enough(tx: Transaction) -> None:
    giver = giver_for(_rules(tx), tx.state)
    tx.put(replace(Task.of(tx.state, giver), enough=True), giver)


@dataclass(frozen=True)
class SetUp(Command):
    """Choose the move, who makes it, and what it asks for. Changing what an open result has already begins the next."""

    for_players: ClassVar[bool] = True
    power: ClassVar[Power] = "tasks"
    sets_up: ClassVar[bool] = True
    move: str | None = None
    character: str | None = None
    values: Json = field(default_factory=dict)

    def _move(self, rules: Rules, state: State, giver: str) -> Move:
        return rules.moves[one_of(self.move, rules.moves, "a move")] if self.move else move_of(rules, state, giver)

    def is_for_the_gm(self, state: State) -> bool:
        move = self._move(rules := rules_in(state.rules), state, giver_for(rules, state, self.character))
        return not gms_slots(state, move).isdisjoint(checked_values(rules, move, self.values))

    def run(self, tx: Transaction) -> None:
        rules, shown, sender = _rules(tx), tx.state.open, None if tx.sender == GM else tx.sender
        giver = shown.takes[0] if shown and shown.takes and not sender else giver_for(rules, tx.state, sender)
        move, before = self._move(rules, tx.state, giver), Task.of(tx.state, giver)
        values, other_move = checked_values(rules, move, self.values), move is not move_of(rules, tx.state, giver)
        if self.character and self.character not in combatants(tx.state):
            tx.state.character(self.character)
        if move.is_cardless:
            return self._at_once(rules, tx, move)
        other_seat = shown and self.character is not None and shown.character not in (None, self.character)
        if other_move or other_seat or any(before.given.get(slot, value) != value for slot, value in values.items()):
            tx.step(Step.CONFIRM)
        giver = self._giver(rules, tx)
        task = Task.of(tx.state, giver)
        if move is not move_of(rules, tx.state, giver) and (self.move or self.values):
            if giver == giver_for(rules, tx.state):
                upkeep.put_back_drawn(tx)
            task = Task(task.owner, task.stakes, move=move.name)
            tx.keep(Play(move.name))
        given = {slot: value for slot, value in (task.given | values).items() if value is not None}
        owner = task.owner if self.character is None else self.character or None
        tx.put(replace(task, owner=owner, move=task.move or move.name, given=given, begun=True), giver)
        return upkeep.roll_dice(rules, tx, giver)

    def _giver(self, rules: Rules, tx: Transaction) -> str:
        """What the GM has set up goes to whoever they choose. What a player has set up stays their own."""
        if tx.sender != GM:
            return giver_for(rules, tx.state, tx.sender)
        giver = giver_for(rules, tx.state)
        if self.character and self.character != giver and (giver != GM or self.character in tx.state.tasks):
            upkeep.put_back_drawn(tx)
            tx.bring_forward(self.character)
        elif self.character == "" and giver != GM:
            tx.end_task(giver)
        return giver_for(rules, tx.state)

    def _at_once(self, rules: Rules, tx: Transaction, move: Move) -> None:
        """A move with no cards has its result now, and the move that was chosen before stays chosen."""
        if is_anothers_draw(rules, tx.state, self.character):
            raise IllegalError("This draw is someone else's.")
        seat = self.character or Task.of(tx.state, giver_for(rules, tx.state)).owner
        tx.step(Step.CONFIRM)
        draw = Draw.of(rules, tx.state, Table(), seat, move)
        if draw.lacks == "character":
            raise IllegalError("Choose the character first.")
        task = Task.of(tx.state, draw.giver)
        tx.put(replace(task, begun=False, stakes=""), draw.giver)
        inputs: Inputs = {**draw.inputs, "given": {}, "drawn": {PLAYER: []}}
        tx.record(replace(make_result(rules, draw.name, draw.character, inputs), stakes=task.stakes))


def _deal(rules: Rules, tx: Transaction, side: str, seat: str | None = None) -> None:
    """Until the side's draw is whole, or one card for a player who may stop. A deck that runs short ends it."""
    draw = Draw.of(rules, tx.state, Table(), seat)
    cards, deck = list(draw.cards[side]), draw.inputs["decks"][side]
    while not draw.scorer.taken(cards, gm=side == GM):
        if not (new := upkeep.take_from_pile(rules, tx, deck, draw.move.pile, DRAWN[side])):
            if not cards:
                raise IllegalError("The deck is empty.")
            return _say_enough(tx) if side == PLAYER else None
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


def why_no_draw(rules: Rules, state: State, draw: Draw) -> str:
    """What stands in the way of dealing, or nothing."""
    move, virtual = draw.move, draw.inputs["virtual"]
    if draw.lacks in ("character", "suit"):
        return f"Choose the {draw.lacks} first."
    if not virtual:
        return "That deck is a real one: lay the cards on the table, or type them."
    if not all(_is_counted(draw, side) or (side == PLAYER and (move.from_hand or move.may_stop)) for side in virtual):
        return "Say how many cards are drawn first."
    for side in (side for side in virtual if not draw.cards[side] and not (side == PLAYER and move.from_hand)):
        deck = state.decks[draw.inputs["decks"][side]]
        if move.pile.isdisjoint(deck.pile(STOCK) + deck.spent * (rules.deck.reshuffle != "never")):
            return "The deck is empty."
    return ""


@dataclass(frozen=True)
class DrawCards(Command):
    """Deal from the virtual decks. `cards` are those played from a virtual hand."""

    for_players: ClassVar[bool] = True
    character: str | None = None
    cards: str = ""

    def run(self, tx: Transaction) -> None:
        rules = _rules(tx)
        if move_of(rules, tx.state, giver_for(rules, tx.state, self.character)).opponent == EVERYONE and combatants(
            tx.state
        ):
            return self._round(rules, tx)
        tx.step(Step.MOVE_ON)
        _take_the_draw(tx, self.character)
        draw = Draw.of(rules, tx.state, tx.table, self.character)
        if reason := why_no_draw(rules, tx.state, draw):
            raise IllegalError(reason)
        move, virtual = draw.move, draw.inputs["virtual"]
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
        _say_enough(tx)

    def _round(self, rules: Rules, tx: Transaction) -> None:
        """The GM deals to all who wait, and a player draws their own."""
        if self.character and self.character not in waiting(tx.state):
            raise IllegalError("You have your card for this round.")
        if not waiting(tx.state):
            upkeep.end_round(rules, tx)
        for seat in [self.character] if self.character else waiting(tx.state):
            draw = Draw.of(rules, tx.state, Table(), seat)
            from_hand = draw.move.from_hand and draw.character  # The GM's combatants have no hands.
            if draw.inputs["virtual"] and (self.character or not (from_hand or why_no_draw(rules, tx.state, draw))):
                self._play(rules, tx, draw) if from_hand else _deal(rules, tx, PLAYER, seat)
                tx.record(replace(Draw.of(rules, tx.state, Table(), seat).result(rules), takes=(draw.giver,)))


@dataclass(frozen=True)
class Stop(Command):
    """No more cards are coming."""

    for_players: ClassVar[bool] = True
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        draw = Draw.of(_rules(tx), tx.state, tx.table)
        if self.character and draw.character not in (None, self.character) and any(draw.cards.values()):
            raise IllegalError("This draw is someone else's.")
        if tx.state.open:
            return tx.step(Step.CONFIRM)
        _take_the_draw(tx, self.character or draw.character)
        _say_enough(tx)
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
        new = make_result(rules, old.name, old.character, {**inputs, "drawn": drawn})
        tx.emit(Corrected(replace(old, inputs=new.inputs, outcome=new.outcome, pending=False)))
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
        key, value = counter_key(rules, name, seat), within(self.value, counter.low, counter.high, name)
        ending = (
            counter.ending
            if counter.has_ended(value)
            else ""
            if counter.has_ended(tx.state.counters.get(key))
            else None
        )
        tx.emit(CountersSet({key: value}, ending))


@dataclass(frozen=True)
class NewGame(Command):
    """Counters, rounds and decks begin again. The log stays."""

    def run(self, tx: Transaction) -> None:
        tx.step(Step.CONFIRM)
        for giver in tx.state.tasks:
            tx.end_task(giver)
        tx.emit(CountersSet({}, "", anew=True))
        tx.set_turns(Turns())
        upkeep.seat_characters(tx, list(tx.state.characters))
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
        characters = {each.name.casefold(): key for key, each in tx.state.characters.items()}
        names = list(map(clean_name, turns.typed_names(self.add)))
        back = {characters.get(name.casefold()) for name in names}
        upkeep.seat_characters(tx, [key for key in turns.absent(tx.state) if key in back])
        extras = turns.told_apart(tx.state, [name for name in names if name.casefold() not in characters])
        turns.add(tx, [Combatant(name, name, GM) for name in extras])
        if self.remove:
            if turns.combatant(tx.state, self.remove).id == tx.state.turns.current:
                NextTurn().run(tx)
            turns.remove(tx, [self.remove])
        if self.hold and turns.combatant(tx.state, self.hold).id in tx.state.placings:
            tx.set_turns(replace(tx.state.turns, held=tuple(sorted({*tx.state.turns.held} ^ {self.hold}))))


@dataclass(frozen=True)
class NextTurn(Command):
    """After the last turn comes the next round."""

    def run(self, tx: Transaction) -> None:
        if not tx.state.placings:
            raise IllegalError("Nobody has a card yet.")
        turns.give_turn(tx, following) if (following := turns.next_to_act(tx.state)) else NextRound().run(tx)


@dataclass(frozen=True)
class NextRound(Command):
    def run(self, tx: Transaction) -> None:
        rules = _rules(tx)
        tx.step(Step.CONFIRM)
        tx.step(Step.CALL_OFF)
        upkeep.end_round(rules, tx)
        if move_of(rules, tx.state, giver_for(rules, tx.state)).opponent == EVERYONE and waiting(tx.state):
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
