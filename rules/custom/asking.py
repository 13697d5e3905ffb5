"""What a move asks for: the fields for it, and the check of what is given."""

from collections.abc import Iterator, Mapping

from rules.custom.spec import ANY_STAT, ASK, MAX_DRAW, Move, Rules, Skill, Term
from rules.errors import MalformedError
from rules.state import GM, Json, State
from rules.text import joined, one_of, within
from rules.views import Field

_LABELS = {
    "draw": "Cards to draw",
    "gm_draw": "GM draws",
    "against": "Target",
    "edge": "Edge",
    "gm_edge": "GM's edge",
    "add": "Bonus",
    "gm_add": "GM's bonus",
    "redraw": "Redraw up to",
    "gm_redraw": "GM redraws up to",
    "bust": "Bust above",
    "at_least": "At least",
    "at_most": "At most",
}
_EXTRA = {"draw": "Extra cards", "gm_draw": "GM's extra cards"}


def label_of(move: Move, key: str, term: Term) -> str:
    if term.name == ANY_STAT:
        return "Stat"
    if key in _EXTRA and term.name == ASK and len(move.amounts[key]) > 1:
        return _EXTRA[key]
    return key if key in move.asks else f"{_LABELS[key]} ({term.name})" if term.die else _LABELS[key]


def _stats(rules: Rules, *, skills_first: bool) -> list[tuple[str, str]]:
    stats = sorted(rules.pickable, key=lambda stat: bool(rules.skills.get(stat.key, Skill()).adds) != skills_first)
    return [("", "None"), *((stat.key, stat.key) for stat in stats)]


def slot_fields(
    rules: Rules, move: Move, given: Mapping[str, int | str], within: str, foes: Mapping[str, str] | None = None
) -> Iterator[Field]:
    """A field for each thing that the move asks for. A number's `choices` are its usual values."""
    # Picking cards from a hand says how many there are.
    counts = ("gm_" * (side == GM) + "draw" for side, drawing in move.sides.items() if drawing.from_hand)
    picked, labels = [key for key in counts if move.amounts.get(key) == (Term(ASK),)], []
    if move.has_foe and foes:
        yield Field(joined(".", within, "foe"), "Foe", "choice", given.get("foe", ""), choices=list(foes.items()))
    for slot, (key, term) in ((slot, each) for slot, each in move.slots.items() if slot not in picked):
        labels.append(label := label_of(move, key, term))
        name, number = joined(".", within, slot), labels.count(label)
        label += f" {number}" * (number > 1)
        if term.name == ANY_STAT:
            yield Field(name, label, "choice", given.get(slot, ""), choices=_stats(rules, skills_first=number == 1))
        else:
            usual = [(value, text) for text, value in term.choices]
            yield Field(name, label, "number", given.get(slot), "+1 or -1" * key.endswith("edge"), usual)
    if move.suit == ASK:
        suits = [(suit, rules.cards.suit_name(suit)) for suit in rules.cards.suits]
        yield Field(joined(".", within, "suit"), "Suit", "choice", given.get("suit", ""), choices=suits)


def checked_values(rules: Rules, move: Move, values: Json, foes: Mapping[str, str]) -> dict[str, int | str | None]:
    """What someone gives for a move. An empty text takes a value back. A foe goes by their id or their name."""
    checked: dict[str, int | str | None] = {}
    for name, value in values.items():
        slot = one_of(name, move.givens, f"something that {move.name} asks for")
        key, term = move.givens[slot]
        if value in ("", None):
            checked[slot] = None
        elif slot == "foe":
            by_name = {each: seat for seat, each in foes.items()}
            checked[slot] = (
                value if isinstance(value, str) and value in foes else by_name[one_of(str(value), by_name, "a foe")]
            )
        elif slot == "suit":
            checked[slot] = rules.cards.suit(str(value)[:40]) or one_of(str(value), rules.cards.suits, "a suit")
        elif term.name == ANY_STAT:
            checked[slot] = one_of(str(value), [stat.key for stat in rules.stats], "a stat")
        elif isinstance(value, str) and term.choices:
            checked[slot] = dict(term.choices)[one_of(value, dict(term.choices), "a whole number, or its name")]
        elif type(value) is int:
            limit = MAX_DRAW if key in ("draw", "gm_draw", "edge", "gm_edge", "choice") else 9999
            checked[slot] = within(value, -limit, limit, "That number")
        else:
            raise MalformedError(f'"{slot}" must be a whole number.')
    return checked


def with_values(given: Mapping[str, int | str], values: Mapping[str, int | str | None]) -> dict[str, int | str]:
    """None takes a value back."""
    return {slot: value for slot, value in {**given, **values}.items() if value is not None}


def gms_slots(state: State, move: Move) -> set[str]:
    """What no phone may set before a draw. A lone player is often their own GM."""
    asked = move.slots.items() if len(state.characters) > 1 else ()
    found = {slot for slot, (key, term) in asked if key.startswith(("against", "gm_")) and term.name != ANY_STAT}
    return found | {term.name for term in move.row_dice if len(state.characters) > 1}
