"""The characters and the GM's combatants, with their sheets and counters."""

from dataclasses import replace

from rules import foes, turns
from rules.custom.amounts import counter_with, numbers_in, worked_out
from rules.custom.piles import lying_in, played_from
from rules.custom.spec import ALL, EVERYONE, FOE, Counter, Move, Rules, names_in
from rules.options import defaults
from rules.state import GM, Json, State

Values = dict[str, int | None]


def names(state: State) -> dict[str, str]:
    """Everyone's, by their seat."""
    characters = {key: each.name for key, each in state.characters.items()}
    return characters | {each.id: each.name for each in foes.present(state)}


def drawers(rules: Rules, state: State) -> dict[str, str]:
    """Those who make moves outside a round."""
    return {key: name for key, name in names(state).items() if rules.has_foes or key in state.characters}


def sheet_of(rules: Rules, state: State, seat: str | None) -> Json:
    usual = defaults(rules.sheet)
    if seat and seat in state.characters:
        return usual | state.characters[seat].sheet
    kind = next((each.kind for each in foes.present(state) if each.id == seat), "")
    entered = state.kinds.get(kind, rules.foes.get(kind)) or {}
    return usual | {key: value for key, value in entered.items() if type(value) is type(usual.get(key))}


def sheet_of_anyone(rules: Rules, state: State) -> Json:
    """What is the same for every character, and so is known whoever draws."""
    first, *others = (sheet_of(rules, state, key) for key in state.characters)
    return {key: value for key, value in first.items() if all(sheet.get(key) == value for sheet in others)}


def counter_of(rules: Rules, state: State, name: str, seat: str | None) -> Counter:
    counter = rules.counters[name]
    return counter_with(counter, sheet_of(rules, state, seat)) if counter.by_sheet else counter


def own_counters(rules: Rules, state: State, seat: str | None) -> Values:
    """With no seat, those that are shared."""
    whose = ("shared",) if not seat else ("each", EVERYONE) if seat in state.characters else (EVERYONE,)
    keys = {name: f"{name}:{seat}" if seat else name for name, each in rules.counters.items() if each.whose in whose}
    return {
        name: state.counters[key] if key in state.counters else counter_of(rules, state, name, seat).start
        for name, key in keys.items()
    }


def named_in_play(state: State, name: str) -> Values:
    return {key: value for key, value in state.counters.items() if key.startswith(f"{name}:") and value is not None}


def counters_for(rules: Rules, state: State, move: Move, seat: str | None, foe: str | None) -> Values:
    """Those that a draw can read or change."""
    found = own_counters(rules, state, None) | (own_counters(rules, state, seat) if seat else {})
    found |= {FOE + name: value for name, value in own_counters(rules, state, foe).items()} if foe else {}
    for name, counter in rules.counters.items():
        found |= named_in_play(state, name) if counter.whose == "named" and name in move.changes else {}
        for other in state.characters if ALL + name in move.changes else ():
            found |= {f"{name}:{other}": own_counters(rules, state, other)[name]} if other not in (seat, foe) else {}
    piles = (pile for pile in rules.held.values() if pile.whose == "table" and pile.counter in move.reads)
    return found | {pile.counter: len(lying_in(rules, state, pile)) + played_from(state, pile) for pile in piles}


def key_in_state(rules: Rules, key: str, seat: str | None, foe: object) -> str:
    """For one of `counters_for`."""
    if key in rules.counters:
        return f"{key}:{seat}" if rules.counters[key].is_own else key
    return f"{key.removeprefix(FOE)}:{foe}" if key.startswith(FOE) else key


def once_closed(rules: Rules, state: State) -> State:
    """With the counters as an open result will leave them."""
    if not (shown := state.open):
        return state
    seat, foe = shown.inputs["seat"], shown.inputs["given"].get("foe")
    changed = {key_in_state(rules, key, seat, foe): new for key, (_, new) in shown.outcome["changes"].items()}
    return replace(state, counters=state.counters | changed) if changed else state


def is_out(rules: Rules, state: State, seat: str) -> bool:
    fatal = [name for name, c in rules.counters.items() if c.is_own and c.ends_at is not None and not c.ending]
    values = own_counters(rules, state, seat) if fatal else {}
    return any(counter_of(rules, state, name, seat).has_ended(values.get(name)) for name in fatal)


def unmet(rules: Rules, state: State, move: Move, seat: str | None) -> str:
    """Says what a move needs and lacks, or nothing. With no seat, only what is shared is judged."""
    if not move.needs:
        return ""
    named = counters_for(rules, state, move, seat, None)
    if seat or not state.characters or move.who == GM:
        named |= numbers_in(sheet_of(rules, state, seat)) | {"#character": int(not seat or seat in state.characters)}
    for amount, wanted in move.needs.ranges.items():
        if (seat or names_in(amount) <= named.keys()) and not wanted.holds(worked_out(amount, named)):
            lacking = " and ".join(sorted(names_in(amount))).replace("#", "")
            return f"{move.name} cannot be made with {lacking} as it is."
    return ""


def waiting(rules: Rules, state: State) -> list[str]:
    """Those who have no card yet in this round."""
    return [each.id for each in turns.unplaced(state) if not is_out(rules, state, each.id)]


def winner(state: State) -> str | None:
    """Whoever ranks first in the round."""
    return turns.ranked(state)[0].id if state.placings else None


def next_in_turn(rules: Rules, state: State) -> str | None:
    """The character after the one who last made a move that is taken in turn."""
    moves = [name for name, move in rules.moves.items() if move.who == "in turn"]
    keys = list(state.characters)
    made = (each.character for each in reversed(state.results) if each.inputs["move"] in moves)
    start = next((keys.index(key) + 1 for key in made if key in keys), 0)
    return next((key for key in keys[start:] + keys[:start] if not is_out(rules, state, key)), None)
