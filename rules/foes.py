"""The GM's combatants, whose sheets come from named kinds. A kind is entered once, and kept for later fights."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rules import turns
from rules.errors import IllegalError, MalformedError
from rules.events import KindSaved
from rules.options import Option, checked, defaults
from rules.recorder import Recorder
from rules.state import GM, Combatant, Json, State
from rules.text import clean_name, plain_signs, within
from rules.transaction import Command, Step, Transaction
from rules.views import Action, Field, Group, Secret, command, for_gm

MAX_KINDS = 100
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": 1, "an": 1} | {word: count for count, word in enumerate(_WORDS, 1)}
_COUNT = rf"\d{{1,4}}|{'|'.join(_COUNTS)}"
_COUNT_FIRST = re.compile(rf"(?P<count>{_COUNT})(?: ?[x×*] | |×)(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: [x*]| ?×) ?(?P<count>\d{1,4})", re.IGNORECASE)
_AND = re.compile(rf"\s(?:and|&)\s(?=(?:{_COUNT})\s)", re.IGNORECASE)
_PLURALS = (
    (r"(?<=[lr])ves", "f"),
    (r"(?<=ie)ves", "f"),
    (r"(?<![bknx])ies", "y"),
    (r"(?<=ch|sh|ss)es|(?<=x)es", ""),
    (r"men", "man"),
    (r"(?<![su])s", ""),
)
"""Endings with their singulars, the likeliest first."""


class Sheets(Protocol):
    """What this part needs to know of a game."""

    sheet: Sequence[Option]
    foe_sheet: Sequence[Option]
    foe_kinds: Mapping[str, Json]


def kinds(game: Sheets, state: State) -> dict[str, Json]:
    """The game's own and the campaign's, with whole sheets, by name."""
    entered = {**game.foe_kinds, **state.kinds}
    names = sorted(entered, key=str.casefold)
    return {name: _whole(game.foe_sheet, sheet) for name in names if (sheet := entered[name]) is not None}


def _whole(options: Sequence[Option], sheet: Json) -> Json:
    """A game's file may have gained or lost fields since the sheet was entered."""
    return {option.key: sheet.get(option.key, option.default) for option in options}


def sheet_of(game: Sheets, state: State, key: str | None) -> Json:
    """A character's or a combatant's, by the id of either. What was never entered has its default."""
    found = next((each for each in state.turns.combatants if each.id == key), None)
    if character := state.characters.get(found.seat if found else key or ""):
        return defaults(game.sheet) | character.sheet
    kind = found.kind if found else ""
    return _whole(game.foe_sheet, state.kinds.get(kind, game.foe_kinds.get(kind)) or {})


def key_of(combatant: Combatant) -> str:
    """The id that their counters are kept under. A character's outlast the fight."""
    return combatant.id if combatant.seat == GM else combatant.seat


def present(state: State) -> list[Combatant]:
    """The GM's combatants, in the order of their joining."""
    return [each for each in state.turns.combatants if each.seat == GM]


def _known(name: str, names: Sequence[str]) -> str | None:
    return next((each for each in names if each.casefold() == name.casefold()), None)


def _kind_named(name: str, names: Sequence[str], *, plural: bool) -> str:
    head, of, tail = name.partition(" of ")
    forms = [re.sub(f"(?:{ending})$", singular, head, flags=re.IGNORECASE) + of + tail for ending, singular in _PLURALS]
    forms = [form for form in forms if form and form != name]
    known = next(filter(None, (_known(form, names) for form in (name, *forms))), None)
    return known or (forms[0] if plural and forms else name)


def typed_kinds(game: Sheets, state: State, text: str) -> list[str]:
    """`3 ghouls, wolf x2` as the name of a kind for each. A name that no kind has yet is taken as it is."""
    names, found = [*kinds(game, state), *(each.kind for each in present(state))], list[str]()
    for part in turns.typed_names(_AND.sub(",", text)):
        name, count = " ".join(part.split()), 1
        counted = _COUNT_FIRST.fullmatch(plain_signs(name)) or _COUNT_LAST.fullmatch(plain_signs(name))
        if counted and not _known(name, names):
            count = _COUNTS.get(counted["count"].lower()) or int(counted["count"])
            name = counted["name"][0].upper() + counted["name"][1:]
        within(count, 1, turns.MAX_COMBATANTS, "The number of combatants")
        names.append(_kind_named(clean_name(name), names, plural=count > 1))
        found += [names[-1]] * count
    return found


def mustered(tx: Recorder, names: Sequence[str]) -> list[Combatant]:
    """A new combatant of each of these kinds."""
    told_apart = turns.told_apart(tx.state, names)
    return [Combatant(tx.new_id(), name, GM, kind) for name, kind in zip(told_apart, names, strict=True)]


@dataclass(frozen=True)
class AddFoes(Command):
    """`text` is as typed, and `kind` the very name of one."""

    text: str = ""
    kind: str = ""

    def run(self, tx: Transaction) -> None:
        names = typed_kinds(tx.game, tx.state, self.text) + ([clean_name(self.kind)] if self.kind else [])
        if not names:
            raise MalformedError('Say who joins, as in "3 ghouls, Wolf".')
        tx.step(Step.MOVE_ON)
        tx.game.enlist(tx, mustered(tx, names))


@dataclass(frozen=True)
class SaveKind(Command):
    """A field that is not given stays as it is, and an empty one goes back to its default. `was` renames a kind."""

    name: str
    sheet: Json = field(default_factory=dict)
    was: str = ""

    def run(self, tx: Transaction) -> None:
        name, entered, usual = clean_name(self.name), kinds(tx.game, tx.state), defaults(tx.game.foe_sheet)
        if (other := _known(name, list(entered))) and other != self.was:
            raise IllegalError(f'"{other}" has been entered already. Change that one, or choose another name.')
        if self.was not in entered and len(entered) >= MAX_KINDS:
            raise IllegalError(f"A campaign is limited to {MAX_KINDS} kinds. Remove one first.")
        given = {key: usual.get(key) if value == "" else value for key, value in self.sheet.items()}
        sheet = entered.get(self.was, usual) | checked(tx.game.foe_sheet, given)
        was = self.was or _known(name, [each.kind for each in present(tx.state)]) or name
        tx.emit(KindSaved(name, sheet, was))
        tx.game.arrange(tx)


@dataclass(frozen=True)
class RemoveKind(Command):
    """Its combatants stay in the fight, with the default sheet."""

    name: str

    def run(self, tx: Transaction) -> None:
        if self.name not in kinds(tx.game, tx.state):
            raise IllegalError("There is no such kind.")
        tx.emit(KindSaved(self.name, None, self.name))
        tx.game.arrange(tx)


COMMANDS: dict[str, type[Command]] = {"add_foes": AddFoes, "save_kind": SaveKind, "remove_kind": RemoveKind}


def _field(option: Option, value: object) -> Field:
    name = f"sheet.{option.key}"
    if option.choices:
        return Field(name, option.label, "choice", value, choices=option.choices)
    if isinstance(value, dict):
        return Field(name, option.label, value=", ".join(f"{key} {number}" for key, number in value.items()))
    if isinstance(value, str):
        return Field(name, option.label, value=value)
    return Field(name, option.label, "switch" if isinstance(value, bool) else "number", value)


def _form(game: Sheets, title: str, name: str, sheet: Json, *, entered: bool) -> Group:
    fields = [Field("name", "Name", value=name, required=True), *(_field(o, sheet[o.key]) for o in game.foe_sheet)]
    actions = [Action("Save", command("save_kind", was=name or None), fields)]
    if entered:
        actions.append(Action("Remove", command("remove_kind", name=name), title=f"Remove the sheet of {name}"))
    return Group(name or "New", actions, place="sheets", tab=title)


def groups(game: Sheets, state: State, title: str, add: Action | None = None) -> list[Secret[Group]]:
    """For the GM: a box and a button a kind that add combatants, and each kind's form. `add` replaces the box."""
    entered, blank = kinds(game, state), defaults(game.foe_sheet)
    has_room = len(state.turns.combatants) < turns.MAX_COMBATANTS
    box = Field("text", title, placeholder=f"{title}: 3 ghouls, Wolf", required=True)
    found = [Group(actions=[add or Action("Add", command("add_foes"), [box])], place="aside")]
    if entered and has_room:
        taps = [Action(f"+ {name}", command("add_foes", kind=name), title=f"Add {name}") for name in entered]
        found.append(Group(actions=taps, place="aside"))
    if game.foe_sheet:
        names = dict.fromkeys(("", *(each.kind for each in present(state)), *entered))
        found += [_form(game, title, name, entered.get(name, blank), entered=name in entered) for name in names]
    return for_gm(found)
