"""Initiative, turns and rounds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rules import foes, turns
from rules.d20 import sheets
from rules.d20.damage import latest_attack
from rules.d20.play import Play, SetUp, deck_of, fighter_named, refill, take_stage
from rules.d20.rolls import half_roll
from rules.d20.scoring import value
from rules.d20.set_up import SetRoll
from rules.decks import STOCK
from rules.errors import IllegalError
from rules.events import Placed
from rules.group import end_group
from rules.recorder import Recorder
from rules.state import GM, Character, Combatant, Placing, State, Turns
from rules.table import known
from rules.text import plain_signs, within
from rules.transaction import Command, Step, Transaction

_SHOWN = "initiative"


def placed(combatant_id: str, initiative: int) -> Placed:
    return Placed(combatant_id, Placing((initiative,), initiative))


def entrant(tx: Recorder, character: Character) -> Combatant:
    return Combatant(tx.new_id(), character.name, character.id)


def join(tx: Recorder, joining: Sequence[Combatant], dexterity: Mapping[str, int] = {}) -> None:
    """With a real deck, their cards are then awaited. `dexterity` overrides their sheets, by their ids."""
    if not tx.state.turns.combatants:
        tx.set_turns(Turns())
        _end_turns(tx, (*tx.state.characters, GM), renew_swaps=True)
        tx.note("event", "Combat begins.")
        joining = [*(entrant(tx, each) for each in tx.state.characters.values()), *joining]
    names = turns.told_apart(tx.state, [each.kind or each.name for each in joining])
    for name, each in zip(names, joining, strict=True):
        turns.add(tx, [replace(each, name=name)])
        if tx.settings["initiative"] == "dice":
            bonus = dexterity.get(each.id, sheets.sheet_of(tx.state, each.id)["dexterity"])
            tx.emit(placed(each.id, tx.rng.randint(1, 20) + bonus))
        elif tx.state.decks[deck_of(each.seat)].virtual and (cards := tx.draw(deck_of(each.seat), 1, _SHOWN)):
            tx.emit(placed(each.id, value(cards[0])))
    for deck_id in tx.state.decks:
        tx.move_pile(deck_id, _SHOWN)
    take_stage(tx)


def _end_turns(tx: Recorder, seats: Iterable[str], *, renew_swaps: bool) -> None:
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
    """Roll initiative for everyone, or add to a running combat. Monsters are typed `3 ghouls, Ogre -1`.

    The name of a character who is not in the order adds that character.
    """

    monsters: str = ""
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        running, monsters = bool(tx.state.turns.combatants), list[tuple[str, int | None]]()
        absent = {tx.state.characters[key].name.casefold(): key for key in turns.absent(tx.state)}
        late = {self.character}
        for text in turns.typed_names(self.monsters):
            name, _, last = text.rpartition(" ")
            last = plain_signs(last)
            has_bonus = bool(name) and last[0] in "+-" and last[1:].isdecimal() and len(last) <= 3
            if running and (key := absent.get((name if has_bonus else text).casefold())):
                late.add(key)
            else:
                kinds = foes.typed_kinds(tx.game, tx.state, name if has_bonus else text)
                monsters += [(kind, int(last) if has_bonus else None) for kind in kinds]
        if not (running or absent or monsters):
            raise IllegalError("Name the monsters, or add a character first.")
        joining = foes.mustered(tx, [kind for kind, _ in monsters])
        dexterity = {each.id: n for each, (_, n) in zip(joining, monsters, strict=True) if n is not None}
        characters = [tx.state.characters[key] for key in absent.values() if running and key in late]
        join(tx, [*(entrant(tx, each) for each in characters), *joining], dexterity)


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
class SetHitPoints(Command):
    """Those that one combatant has left. With no `id`, every character has all of theirs again."""

    id: str = ""
    value: int = 0

    def run(self, tx: Transaction) -> None:
        if not self.id:
            for key in tx.state.characters:
                tx.emit(sheets.damage_set(key, 0))
            return
        name = fighter_named(tx.state, self.id)["name"]
        if not (most := sheets.sheet_of(tx.state, self.id)["hp"]):
            raise IllegalError(f"The sheet of {name} has no hit points.")
        tx.emit(sheets.damage_set(self.id, most - within(self.value, 0, sheets.MAX_HIT_POINTS, "Hit points")))


def up_next(state: State) -> tuple[Combatant, bool]:
    """Whose turn comes next, and whether that begins a round."""
    fallen = sheets.fallen(state)
    following = turns.next_to_act(state, fallen) if state.turns.round else None
    return following or min(turns.ranked(state), key=lambda each: each.id in fallen), not following


@dataclass(frozen=True)
class NextTurn(Command):
    victim: str = ""
    """Whom the next combatant attacks."""

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        if not tx.state.turns.combatants:
            raise IllegalError("No combat is running.")
        if half := half_roll(tx.state, tx.table, tx.settings):
            tx.move(deck_of(half[0].side), known(half), source=STOCK)
            tx.drop(half)
        for each in turns.unplaced(tx.state):  # Whoever never showed a card goes last, so that later cards are rolls.
            tx.emit(placed(each.id, 0))
        last, (following, new_round) = turns.acting(tx.state), up_next(tx.state)
        _end_turns(tx, [each.seat for each in (last, following) if each], renew_swaps=new_round)
        for giver in (*SetUp.of(tx.state).waiting, *([last.seat] if last and last.seat != GM else [])):
            tx.end_task(giver)
        end_group(tx)
        tx.set_turns(replace(tx.state.turns, round=tx.state.turns.round + new_round))
        turns.give_turn(tx, following)
        take_stage(tx)
        _refill_all(tx)
        if self.victim:
            SetRoll(victim=self.victim).run(tx)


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
