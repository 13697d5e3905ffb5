"""Initiative, turns and rounds."""

from dataclasses import dataclass
from string import ascii_uppercase

from rules.d20.play import Play, deck_of, refill
from rules.d20.scoring import value
from rules.errors import IllegalError
from rules.game import Command, Turn
from rules.state import GM, Json
from rules.text import clean_name, clean_text, within

MAX_COMBATANTS = 40
_SHOWN = "initiative"


def _ranked(order: list[Json]) -> list[Json]:
    """Highest first. Ties keep their order, which the players may change."""
    return sorted(order, key=lambda entry: (entry["value"] is None, -(entry["value"] or 0)))


def _told_apart(names: list[str], taken: set[str]) -> list[str]:
    """A second wolf is "Wolf B". A number could be taken for its initiative."""
    given: list[str] = []
    for name in names:
        choices = (name, *(f"{name} {letter}" for letter in ascii_uppercase[1:]))
        given.append(next((each for each in choices if each not in taken and each not in given), name))
    return given


def set_initiative(turn: Turn, entry_id: str, initiative: int) -> None:
    order = [entry | {"value": initiative} if entry["id"] == entry_id else entry for entry in Play.of(turn.state).order]
    turn.set(order=_ranked(order))


def _position(play: Play, entry_id: str) -> int:
    for position, entry in enumerate(play.order):
        if entry["id"] == entry_id:
            return position
    raise IllegalError("That combatant is not in the list.")


@dataclass(frozen=True)
class StartCombat(Command):
    """Roll initiative for everyone, or in a running combat add monsters. A monster may be typed `Ogre -1`."""

    monsters: str = ""

    def run(self, turn: Turn) -> None:
        turn.close()
        play = Play.of(turn.state)
        joining = [] if play.order else [(c.name, c.id, c.sheet["dexterity"]) for c in turn.state.characters.values()]
        for text in filter(str.strip, clean_text(self.monsters, "The list of monsters", 2000).split(",")):
            name, _, last = text.strip().rpartition(" ")
            has_bonus = bool(name) and last[0] in "+-" and last[1:].isdecimal() and len(last) <= 3
            joining.append((clean_name(name if has_bonus else text), GM, int(last) if has_bonus else 0))
        within(len(play.order) + len(joining), 1, MAX_COMBATANTS, "The number of combatants")
        names = _told_apart([name for name, _, _ in joining], {entry["name"] for entry in play.order})
        entries = [
            {"id": turn.new_id(), "name": name, "seat": seat, "value": self._initiative(turn, seat, dexterity)}
            for name, (_, seat, dexterity) in zip(names, joining, strict=True)
        ]
        for deck_id, deck in turn.state.decks.items():
            turn.move(deck_id, deck.pile(_SHOWN))
        turn.set(order=_ranked(play.order + entries))
        if not play.order:
            turn.set(swapped=[])
            turn.note("event", "Combat begins.")

    @staticmethod
    def _initiative(turn: Turn, seat: str, dexterity: int) -> int | None:
        """None where a real card is awaited."""
        if turn.settings["initiative"] == "dice":
            return turn.rng.randint(1, 20) + dexterity
        cards = turn.draw(deck_of(seat), 1, _SHOWN) if turn.state.decks[deck_of(seat)].virtual else []
        return value(cards[0]) if cards else None


@dataclass(frozen=True)
class EditCombatant(Command):
    """Type an initiative, move ahead in a tie, or leave the combat."""

    id: str
    value: int | None = None
    earlier: bool = False
    remove: bool = False

    def run(self, turn: Turn) -> None:
        play = Play.of(turn.state)
        position, order = _position(play, self.id), list(play.order)
        if self.remove and len(order) == 1:
            EndCombat().run(turn)
        elif self.remove:
            if play.current == self.id:
                NextTurn().run(turn)
            turn.set(order=order[:position] + order[position + 1 :])
        elif self.earlier:
            if not position or order[position - 1]["value"] != order[position]["value"]:
                raise IllegalError("Only a tie can be reordered.")
            order.insert(position - 1, order.pop(position))
            turn.set(order=order)
        elif self.value is not None:
            set_initiative(turn, self.id, within(self.value, -20, 99, "Initiative"))


@dataclass(frozen=True)
class NextTurn(Command):
    def run(self, turn: Turn) -> None:
        turn.close()
        play = Play.of(turn.state)
        if not play.order:
            raise IllegalError("No combat is running.")
        # Whoever never showed a card goes last, so that later cards are rolls again.
        order = [entry | {"value": entry["value"] or 0} for entry in play.order]
        position = (_position(play, play.current) + 1) % len(order) if play.current else 0
        turn.set(order=order, current=order[position]["id"], turn_is_new=True, may_discard=[])
        if position == 0:
            turn.set(round=play.round + 1, swapped=[])
        for seat in (*turn.state.characters, GM):
            refill(turn, seat)


@dataclass(frozen=True)
class EndCombat(Command):
    def run(self, turn: Turn) -> None:
        turn.close()
        if not Play.of(turn.state).order:
            raise IllegalError("No combat is running.")
        turn.set(order=[], current=None, round=0, swapped=[], may_discard=[])
        turn.note("event", "Combat ends.")
        for seat in (*turn.state.characters, GM):
            refill(turn, seat)
