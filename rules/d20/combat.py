"""Initiative, turns and rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from rules.d20.damage import latest_attack
from rules.d20.play import Combatant, Play, clear_set_up, deck_of, end_group, forget_own, refill, take_stage
from rules.d20.rolls import half_roll
from rules.d20.scoring import value
from rules.errors import IllegalError
from rules.game import Command
from rules.state import GM, Character
from rules.table import known
from rules.text import clean_name, clean_text, within
from rules.transaction import Step, Transaction

MAX_COMBATANTS = 40
_SHOWN = "initiative"


def _ranked(order: list[Combatant]) -> list[Combatant]:
    """Highest first. Ties keep their order, which the players may change."""
    return sorted(order, key=lambda entry: (entry["value"] is None, -(entry["value"] or 0)))


def _told_apart(names: list[str], taken: set[str]) -> list[str]:
    """A second wolf is "Wolf B". A number could be taken for its initiative."""
    given: list[str] = []
    for name in names:
        choices = (name, *(f"{name} {letter}" for letter in ascii_uppercase[1:]))
        given.append(next((each for each in choices if each not in taken and each not in given), name))
    return given


def set_initiative(tx: Transaction, entry_id: str, initiative: int | None) -> None:
    order = Play.of(tx.state).order
    tx.set(order=_ranked([{**entry, "value": initiative} if entry["id"] == entry_id else entry for entry in order]))


def _initiative(tx: Transaction, seat: str, dexterity: int) -> int | None:
    """None where a real card is awaited."""
    if tx.settings["initiative"] == "dice":
        return tx.rng.randint(1, 20) + dexterity
    cards = tx.draw(deck_of(seat), 1, _SHOWN) if tx.state.decks[deck_of(seat)].virtual else []
    return value(cards[0]) if cards else None


def join(tx: Transaction, characters: Sequence[Character], monsters: Sequence[tuple[str, int]] = ()) -> None:
    order = Play.of(tx.state).order
    joining = [(each.name, each.id, each.sheet["dexterity"]) for each in characters]
    joining += [(name, GM, dexterity) for name, dexterity in monsters]
    within(len(order) + len(joining), 1, MAX_COMBATANTS, "The number of combatants")
    names = _told_apart([name for name, _, _ in joining], {entry["name"] for entry in order})
    entries = [
        Combatant(id=tx.new_id(), name=name, seat=seat, value=_initiative(tx, seat, dexterity))
        for name, (_, seat, dexterity) in zip(names, joining, strict=True)
    ]
    for deck_id, deck in tx.state.decks.items():
        tx.move(deck_id, deck.pile(_SHOWN))
    tx.set(order=_ranked(order + entries))
    take_stage(tx)


def _end_turns(tx: Transaction, seats: Iterable[str]) -> None:
    """Damage no longer follows these seats' attacks so far."""
    ended = {seat: attack.id for seat in seats if (attack := latest_attack(tx.state, seat))}
    tx.set(lapsed=Play.of(tx.state).lapsed | ended)


def _refill_all(tx: Transaction) -> None:
    """A hand that is choosing an ace's discards refills when it has chosen."""
    for seat in (*tx.state.characters, GM):
        if seat not in Play.of(tx.state).may_discard:
            refill(tx, seat)


def _position(play: Play, entry_id: str) -> int:
    for position, entry in enumerate(play.order):
        if entry["id"] == entry_id:
            return position
    raise IllegalError("That combatant is not in the list.")


@dataclass(frozen=True)
class StartCombat(Command):
    """Roll initiative for everyone, or add to a running combat. A monster may be typed `Ogre -1`.

    The name of a character who is not in the order adds that character.
    """

    monsters: str = ""
    character: str | None = None

    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        order, monsters = Play.of(tx.state).order, []
        for text in filter(str.strip, clean_text(self.monsters, "The list of monsters", 2000).split(",")):
            name, _, last = text.strip().rpartition(" ")
            has_bonus = bool(name) and last[0] in "+-" and last[1:].isdecimal() and len(last) <= 3
            monsters.append((clean_name(name if has_bonus else text), int(last) if has_bonus else 0))
        absent = [each for each in tx.state.characters.values() if each.id not in (entry["seat"] for entry in order)]
        if order:
            typed = [name.casefold() for name, _ in monsters]
            absent = [each for each in absent if each.id == self.character or each.name.casefold() in typed]
            monsters = [each for each in monsters if each[0].casefold() not in (c.name.casefold() for c in absent)]
        join(tx, absent, monsters)
        if not order:
            _end_turns(tx, (*tx.state.characters, GM))
            tx.set(swapped=[])
            tx.note("event", "Combat begins.")


@dataclass(frozen=True)
class EditCombatant(Command):
    """Type an initiative, move ahead in a tie, or leave the combat."""

    id: str
    value: int | None = None
    earlier: bool = False
    remove: bool = False

    def run(self, tx: Transaction) -> None:
        play = Play.of(tx.state)
        position, order = _position(play, self.id), list(play.order)
        if self.remove and len(order) == 1:
            EndCombat().run(tx)
        elif self.remove:
            if play.current == self.id:
                NextTurn().run(tx)
            tx.set(order=order[:position] + order[position + 1 :])
        elif self.earlier:
            if not position or order[position - 1]["value"] != order[position]["value"]:
                raise IllegalError("Only a tie can be reordered.")
            order.insert(position - 1, order.pop(position))
            tx.set(order=order)
        elif self.value is not None:
            set_initiative(tx, self.id, within(self.value, -20, 99, "Initiative"))


@dataclass(frozen=True)
class NextTurn(Command):
    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        play = Play.of(tx.state)
        if not play.order:
            raise IllegalError("No combat is running.")
        if half := half_roll(tx.state, tx.table, tx.settings):
            tx.move(deck_of(half[0].side), known(half))
            tx.drop(half)
        # Whoever never showed a card goes last, so that later cards are rolls again.
        order = [{**entry, "value": entry["value"] or 0} for entry in play.order]
        position = (_position(play, play.current) + 1) % len(order) if play.current else 0
        _end_turns(tx, [entry["seat"] for entry in (play.acting, play.order[position]) if entry])
        end_group(tx)
        clear_set_up(tx)
        forget_own(tx, play.acting["seat"] if play.acting else None)
        tx.set_stakes("")
        tx.set(order=order, current=order[position]["id"])
        take_stage(tx)
        if position == 0:
            tx.set(round=play.round + 1, swapped=[])
        _refill_all(tx)


@dataclass(frozen=True)
class EndCombat(Command):
    def run(self, tx: Transaction) -> None:
        tx.step(Step.MOVE_ON)
        if not Play.of(tx.state).order:
            raise IllegalError("No combat is running.")
        _end_turns(tx, (*tx.state.characters, GM))
        tx.set(order=[], current=None, round=0, swapped=[])
        tx.note("event", "Combat ends.")
        _refill_all(tx)
