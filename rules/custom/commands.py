"""The commands of a game from a file. Those for counters and rounds are here."""

from dataclasses import dataclass, replace

from rules import foes, turns
from rules.custom import seats, upkeep
from rules.custom.dealing import Cheat, Discard, DrawCards, FillHands, Stop
from rules.custom.ruled import rules_of
from rules.custom.set_up import FillInDraw, Prepare, SetGroup
from rules.custom.spec import Rules
from rules.custom.task import Task, giver_for, leading, move_of
from rules.errors import IllegalError, MalformedError
from rules.events import CountersSet
from rules.state import State, Turns
from rules.text import clean_name, one_of, within
from rules.transaction import Command, Step, Transaction

MAX_NAMED = 30


@dataclass(frozen=True)
class SetCounter(Command):
    """To a `value`, or `by` so much. One that is named in play is `called` something."""

    name: str
    value: int | None = None
    character: str | None = None
    by: int = 0
    called: str = ""

    def _key_and_value(self, rules: Rules, state: State, name: str) -> tuple[str, int | None]:
        if rules.counters[name].whose == "named":
            running, key = seats.named_in_play(state, name), f"{name}:{clean_name(self.called)}"
            key = next((each for each in running if each.casefold() == key.casefold()), key)
            within(len({*running, key}), 0, MAX_NAMED, f"The number of {name}")
            return key, running.get(key)
        if not rules.counters[name].is_own:
            return name, seats.own_counters(rules, state, None)[name]
        own = seats.own_counters(rules, state, self.character) if self.character in seats.names(state) else {}
        if name not in own:
            raise IllegalError("There is no such character.")
        return f"{name}:{self.character}", own[name]

    def run(self, tx: Transaction) -> None:
        rules = rules_of(tx.game)
        name = one_of(self.name, rules.counters, "a counter")
        counter = seats.counter_of(rules, tx.state, name, self.character)
        if self.value is None and not self.by:
            raise MalformedError(f"Give {name} a number.")
        tx.step(Step.MOVE_ON)
        key, before = self._key_and_value(rules, tx.state, name)
        value = counter.limited((before or 0) + self.by)
        if self.value is not None:
            value = within(self.value, counter.low, counter.high, name)
        ending = None
        if counter.whose == "named":
            value = None if counter.has_ended(value) else value
        elif counter.ending and (counter.has_ended(value) or counter.has_ended(before)):
            ending = counter.ending * counter.has_ended(value)
        tx.emit(CountersSet({key: value}, ending))


@dataclass(frozen=True)
class NewGame(Command):
    """Counters, rounds and decks begin again. The log stays."""

    def run(self, tx: Transaction) -> None:
        rules = rules_of(tx.game)
        tx.step(Step.CONFIRM)
        for giver in tx.state.tasks:
            tx.end_task(giver)
        if leading(rules, tx.state):
            tx.put(Task(move=rules.first_move.name))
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
        known, kinds = foes.kinds(tx.game, tx.state), list[str]()
        for name in (name for name in names if name.casefold() not in characters):
            # "4 Skeletons" is four where each has counters of their own. Otherwise they act as one.
            typed = foes.typed_kinds(tx.game, tx.state, name)
            kinds += typed if rules_of(tx.game).has_foes or typed == typed[:1] and typed[0] in known else [name]
        tx.game.enlist(tx, foes.mustered(tx, kinds))
        if self.remove:
            tx.step(Step.MOVE_ON)
            if turns.combatant(tx.state, self.remove).id == tx.state.turns.current:
                NextTurn().run(tx)
            turns.remove(tx, [self.remove])
            upkeep.discard_face_down(tx, all_of_them=False)
        if self.hold and turns.combatant(tx.state, self.hold).id in tx.state.placings:
            tx.set_turns(replace(tx.state.turns, held=tuple(sorted({*tx.state.turns.held} ^ {self.hold}))))


@dataclass(frozen=True)
class NextTurn(Command):
    """After the last turn comes the next round."""

    def run(self, tx: Transaction) -> None:
        if not tx.state.placings:
            raise IllegalError("Nobody has a card yet.")
        while following := turns.next_to_act(tx.state):
            turns.give_turn(tx, following)
            if not seats.is_out(rules_of(tx.game), tx.state, following.id):
                return None
        return NextRound().run(tx)


@dataclass(frozen=True)
class NextRound(Command):
    def run(self, tx: Transaction) -> None:
        rules = rules_of(tx.game)
        tx.step(Step.CONFIRM)
        tx.step(Step.CALL_OFF)
        upkeep.end_round(rules, tx)
        move = move_of(rules, tx.state, giver := giver_for(rules, tx.state))
        if rules.round and (move.improves or (rules.round.once and not move.is_round)):
            upkeep.put_back_drawn(tx)
            tx.end_task(giver)
            tx.put(Task(move=rules.round.name))
        if move_of(rules, tx.state, giver_for(rules, tx.state)).is_round and seats.waiting(rules, tx.state):
            DrawCards().run(tx)


COMMANDS: dict[str, type[Command]] = {
    "set_up": Prepare,
    "fill_in": FillInDraw,
    "group": SetGroup,
    "draw": DrawCards,
    "stop": Stop,
    "cheat": Cheat,
    "discard": Discard,
    "fill_hands": FillHands,
    "counter": SetCounter,
    "new_game": NewGame,
    "combatants": Combatants,
    "next_turn": NextTurn,
    "next_round": NextRound,
    **foes.COMMANDS,
}
