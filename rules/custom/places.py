"""The places of a file's game: one for each move, each combatant and each pile that lies on the table."""

from collections.abc import Iterator

from rules import foes
from rules.custom.amounts import added_up, numbers_in
from rules.custom.piles import table_pile
from rules.custom.spec import Move, Rules
from rules.options import defaults
from rules.places import Place, of_characters
from rules.state import State
from rules.table import TableCard

_MOVE = "move "


def _room(rules: Rules, move: Move) -> int:
    draw = added_up(move.amounts["draw"], numbers_in(defaults(rules.sheet))) or 3
    return min((1 if move.one_by_one else max(draw, 1)) + bool(move.cheat or "edge" in move.amounts), 5)


def places(rules: Rules, state: State) -> Iterator[Place]:
    """Beside the sides. A game's only move needs no place of its own."""
    moves = [move for move in rules.moves.values() if not (move.is_cardless or move.improves)]
    for move in (move for move in moves if len(moves) > 1 and move.place == "one"):
        yield Place(_MOVE + move.name, move.name, room=_room(rules, move))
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
