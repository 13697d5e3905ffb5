"""The places of a file's game: for moves or their buttons, for combatants, and for piles that lie on the table."""

from collections.abc import Iterator

from rules import foes
from rules.custom.amounts import added_up, numbers_in
from rules.custom.piles import table_pile
from rules.custom.spec import ANY_STAT, Move, Rules, Term
from rules.options import defaults
from rules.places import Place, of_characters
from rules.state import State
from rules.table import TableCard

_MOVE = "move "


def _room(rules: Rules, move: Move) -> int:
    draw = added_up(move.amounts["draw"], numbers_in(defaults(rules.sheet))) or 3
    return min((1 if move.one_by_one else max(draw, 1)) + bool(move.cheat or "edge" in move.amounts), 5)


def choices_by_place(rules: Rules, move: Move) -> dict[str, tuple[str, int | str]]:
    """The label and the value of each place that gives the move a target or a stat, by the place's id."""
    _, term = move.slots.get(move.place, ("", Term()))
    choices: list[tuple[str, int | str]] = [(name + f" {n}" * (str(abs(n)) not in name), n) for name, n in term.choices]
    choices += [(stat.key, stat.key) for stat in rules.pickable if term.name == ANY_STAT]
    return {f"{_MOVE}{move.name} |={value}": (label, value) for label, value in choices}


def given_at(rules: Rules, move: Move, face: TableCard) -> dict[str, int | str]:
    """What a card's place says for the move."""
    found = choices_by_place(rules, move).get(face.place) if face.place else None
    return {move.place: found[1]} if found else {}


def places(rules: Rules, state: State) -> Iterator[Place]:
    """Beside the sides. A game's only move needs no place of its own."""
    moves = [move for move in rules.moves.values() if not (move.is_cardless or move.improves)]
    for move in moves:
        if len(moves) > 1 and move.place == "one":
            yield Place(_MOVE + move.name, move.name, room=_room(rules, move))
        for key, (label, _) in choices_by_place(rules, move).items():
            # There are many of these, and a card that lies beside one on the open side still joins its draw.
            yield Place(key, f"{move.name}: " * (len(moves) > 1) + label, row=3, room=min(_room(rules, move), 2))
    for pile in (pile for pile in rules.held.values() if pile.whose == "table"):
        yield Place(table_pile(pile.name), pile.name, row=0, room=3, keeps=True)
    if rules.round:
        for each in foes.present(state):
            yield Place(
                f"{_MOVE}{rules.round.name} |{each.id}", each.name, owner=each.id, row=0, room=_room(rules, rules.round)
            )
    yield from of_characters(state, _room(rules, rules.first_move))
    for move in (move for move in moves if len(moves) > 1 and move.place == "each"):
        for key, character in state.characters.items():
            label = f"{character.name}: {move.name}"
            yield Place(f"{_MOVE}{move.name} |{key}", label, owner=key, row=3, room=_room(rules, move))


def move_at(rules: Rules, face: TableCard) -> Move | None:
    return rules.moves.get(face.place.partition(" |")[0][len(_MOVE) :]) if face.place.startswith(_MOVE) else None
