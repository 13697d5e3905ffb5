"""Initiative, turns and rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rules import turns
from rules.d20.damage import latest_attack
from rules.d20.play import Play, SetUp, deck_of, refill, take_stage
from rules.d20.rolls import half_roll
from rules.d20.scoring import value
from rules.decks import STOCK
from rules.errors import IllegalError
from rules.events import Placed
from rules.group import end_group
from rules.recorder import Recorder
from rules.state import GM, Character, Combatant, Placing, Turns
from rules.table import known
from rules.text import clean_name, plain_signs, within
from rules.transaction import Command, Step, Transaction

_SHOWN = "initiative"


def placed(combatant_id: str, initiative: int) -> Placed:
    return Placed(combatant_id, Placing((initiative,), initiative))


def join(tx: Recorder, characters: Sequence[Character], monsters: Sequence[tuple[str, int]] = ()) -> None:
    """With a real deck, their cards are then awaited."""
    joining = [(each.name, each.id, each.sheet["dexterity"]) for each in characters]
    joining += [(name, GM, dexterity) for name, dexterity in monsters]
    for name, (_, seat, dexterity) in zip(
        turns.told_apart(tx.state, [each[0] for each in joining]), joining, strict=True
    ):
        turns.add(tx, [Combatant(key := tx.new_id(), name, seat)])
        if tx.settings["initiative"] == "dice":
            tx.emit(placed(key, tx.rng.randint(1, 20) + dexterity))
        elif tx.state.decks[deck_of(seat)].virtual and (cards := tx.draw(deck_of(seat), 1, _SHOWN)):
            tx.emit(placed(key, value(cards[0])))
    for deck_id in tx.state.decks:
        tx.move_pile(deck_id, _SHOWN)
    take_stage(tx)


def _end_turns(tx: Transaction, seats: Iterable[str], *, renew_swaps: bool) -> None:
    """Damage no longer follows these seats' attacks so far."""
    ended, play = {seat: attack.id for seat in seats if (attack := latest_attack(tx.state, seat))}, Play.of(tx.state)
    tx.keep(replace(play, lapsed=play.lapsed | ended, swapped=[] if renew_swaps else play.swapped))


def _refill_all(tx: Transaction) -> None:
    """A hand that is choosing an ace's discards refills when it has chosen."""
    for seat in (*tx.state.characters, GM):
        if seat not in Play.of(tx.state).may_discard:
            refill(tx, seat)


@dataclass(frozen=True)
class StartCombat(Command):
    """Roll initiative for everyone, or add to a running combat. A monster may be typed `Ogre -1`.

    The name of a character who is not in the order adds that character.
    """

    monsters: str = ""
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        running, monsters = bool(tx.state.turns.combatants), []
        for text in turns.typed_names(self.monsters):
            name, _, last = text.rpartition(" ")
            last = plain_signs(last)
            has_bonus = bool(name) and last[0] in "+-" and last[1:].isdecimal() and len(last) <= 3
            monsters.append((clean_name(name if has_bonus else text), int(last) if has_bonus else 0))
        absent = list(map(tx.state.character, turns.absent(tx.state)))
        if running:
            typed = [name.casefold() for name, _ in monsters]
            absent = [each for each in absent if each.id == self.character or each.name.casefold() in typed]
            monsters = [each for each in monsters if each[0].casefold() not in (c.name.casefold() for c in absent)]
        elif not (absent or monsters):
            raise IllegalError("Name the monsters, or add a character first.")
        else:
            tx.set_turns(Turns())
            _end_turns(tx, (*tx.state.characters, GM), renew_swaps=True)
            tx.note("event", "Combat begins.")
        join(tx, absent, monsters)


@dataclass(frozen=True)
class EditCombatant(Command):
    """Type an initiative, move ahead in a tie, or leave the combat."""

    id: str
    value: int | None = None
    earlier: bool = False
    remove: bool = False

    def run(self, tx: Transaction) -> None:
        order, placings = turns.ranked(tx.state), tx.state.placings
        position = order.index(turns.combatant(tx.state, self.id))
        if self.remove and len(order) == 1:
            EndCombat().run(tx)
        elif self.remove:
            if tx.state.turns.current == self.id:
                NextTurn().run(tx)
            turns.remove(tx, [self.id])
        elif self.earlier:
            if not position or placings.get(order[position - 1].id) != placings.get(self.id):
                raise IllegalError("Only a tie can be reordered.")
            order.insert(position - 1, order.pop(position))
            tx.set_turns(replace(tx.state.turns, combatants=tuple(order)))
        elif self.value is not None:
            tx.emit(placed(self.id, within(self.value, -20, 99, "Initiative")))


@dataclass(frozen=True)
class NextTurn(Command):
    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        if not tx.state.turns.combatants:
            raise IllegalError("No combat is running.")
        if half := half_roll(tx.state, tx.table, tx.settings):
            tx.move(deck_of(half[0].side), known(half), source=STOCK)
            tx.drop(half)
        for each in turns.unplaced(tx.state):  # Whoever never showed a card goes last, so that later cards are rolls.
            tx.emit(placed(each.id, 0))
        last, first = turns.acting(tx.state), turns.ranked(tx.state)[0]
        following = tx.state.turns.round and turns.next_to_act(tx.state)
        _end_turns(tx, [each.seat for each in (last, following or first) if each], renew_swaps=not following)
        for giver in (*SetUp.of(tx.state).waiting, *([last.seat] if last and last.seat != GM else [])):
            tx.end_task(giver)
        end_group(tx)
        tx.set_turns(replace(tx.state.turns, round=tx.state.turns.round + (not following)))
        turns.give_turn(tx, following or first)
        take_stage(tx)
        _refill_all(tx)


@dataclass(frozen=True)
class EndCombat(Command):
    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        if not tx.state.turns.combatants:
            raise IllegalError("No combat is running.")
        _end_turns(tx, (*tx.state.characters, GM), renew_swaps=True)
        tx.set_turns(Turns())
        tx.note("event", "Combat ends.")
        _refill_all(tx)
