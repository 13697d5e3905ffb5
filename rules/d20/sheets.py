"""The sheet that characters and monsters share: modifiers, attacks, AC and hit points."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict

from rules import dice, foes
from rules.errors import MalformedError
from rules.events import CountersSet
from rules.options import Option
from rules.state import Json, State
from rules.text import MAX_NAMED_NUMBERS, clean_name, clean_text, joined, plain_signs, within

MAX_HIT_POINTS = 9999
_TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
_FILLER = re.compile(rf"(?<=[\d)])(?: (?:to hit|damage|dmg|{_TYPES})\b)+\.?", re.IGNORECASE)
_AVERAGE = re.compile(r"(?<=[ ,:])\d+ ?(?=\(\d*d\d)", re.IGNORECASE)
_TERM = r"(?:\d*d)?\d+"
_ATTACK = re.compile(
    rf"(?P<name>.*?[^\s:=+-])(?:[ :=]*(?P<bonus>[+-] ?\d{{1,3}}|(?<= )\d{{1,2}}))?"
    rf"(?:[ :/]+(?P<dice>\d*d\d+(?: ?[+-] ?{_TERM})*|(?(bonus)\d{{1,3}}|(?!))))?",
    re.IGNORECASE,
)
"""After a bonus, a bare number is damage with no dice."""
_BETWEEN = re.compile(r"[;\n]|,(?! *(?:[+-] ?\d+\b(?! *[^\W\d])|\d*[dD]\d|\d+ *(?:[,;\n]|$)))")
"""What follows a comma is another attack, unless it is the bonus or the damage of this one."""
_NOT_A_NAME = re.compile(r"\b\d*d\d|.[+-]\d+ \D|^[\W\d]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Attack:
    bonus: int | None
    """None for one that takes no attack roll, such as a fireball."""
    dice: str


@lru_cache(maxsize=256)
def parse_attacks(text: str) -> Mapping[str, Attack]:
    """`Bite +2 2d6+2, Claws: +4 to hit, 7 (2d4+2) slashing`."""
    text = re.sub(r"[^\S\n]+", " ", plain_signs(clean_text(text, "The list of attacks", 2000)))
    text = _AVERAGE.sub("", _FILLER.sub("", text))
    text = re.sub(r"\((\d*d\d[^()]{0,40})\)", r" \1", text, flags=re.IGNORECASE).replace(" plus ", "+")
    found: dict[str, Attack] = {}
    for part in filter(str.strip, _BETWEEN.split(text)):
        part = " ".join(part.replace(",", " ").split()).removesuffix(".")
        match = _ATTACK.fullmatch(part) if len(part) <= 160 else None
        if not match or not (match["bonus"] or match["dice"]) or _NOT_A_NAME.search(match["name"]):
            raise MalformedError(f'"{part[:60]}" was not understood. Type attacks as in "Bite +4 2d6+2, Claws +2 1d4".')
        name, bonus = clean_name(match["name"]), match["bonus"] and int(match["bonus"].replace(" ", ""))
        if name.casefold() in map(str.casefold, found):
            raise MalformedError(f'"{name}" is listed twice.')
        damage = match["dice"] or ""
        damage = dice.tidied(damage) if "d" in damage.lower() else damage
        found[name] = Attack(None if bonus is None else within(int(bonus), -20, 40, name), damage)
        within(len(found), 0, MAX_NAMED_NUMBERS, "The length of a list")
    return found


class _Attacks(Option):
    def check(self, value: object) -> str:
        if not isinstance(value, str):
            raise MalformedError('Attacks are text, as in "Bite +4 2d6+2".')
        listed = parse_attacks(value).items()
        return ", ".join(joined(" ", name, "" if a.bonus is None else f"{a.bonus:+}", a.dice) for name, a in listed)


class Sheets:
    sheet: Sequence[Option] = (
        Option("ac", "Armour class", None, low=1, high=99),
        Option("hp", "Hit points", None, low=1, high=MAX_HIT_POINTS),
        Option("dexterity", "Dexterity modifier", 0, low=-5, high=20),
        _Attacks("attacks", "Attacks, such as Longsword +6 1d8+3", ""),
        Option("modifiers", "Modifiers, such as Stealth +5, Con save +2", {}, low=-20, high=40),
    )
    foe_sheet = sheet
    foe_kinds: Mapping[str, Json] = {}


def sheet_of(state: State, key: str | None) -> Json:
    """Here and below, a key is the id of a character or of one of the DM's combatants."""
    return foes.sheet_of(Sheets(), state, key)


def attacks(state: State, key: str | None) -> Mapping[str, Attack]:
    return parse_attacks(sheet_of(state, key)["attacks"])


def weapons(state: State, key: str | None) -> dict[str, int]:
    """The bonuses of the attacks that are rolled for."""
    return {name: each.bonus for name, each in attacks(state, key).items() if each.bonus is not None}


def modifiers(state: State, key: str | None) -> dict[str, int]:
    named = weapons(state, key)
    taken = set(map(str.casefold, named))
    return named | {name: n for name, n in sheet_of(state, key)["modifiers"].items() if name.casefold() not in taken}


class Fighter(TypedDict):
    key: str
    name: str
    foe: bool


def fighters(state: State) -> dict[str, Fighter]:
    """Whoever can be attacked."""
    found = [Fighter(key=each.id, name=each.name, foe=True) for each in foes.present(state)]
    found += [Fighter(key=each.id, name=each.name, foe=False) for each in state.characters.values()]
    return {each["key"]: each for each in found}


def _counter(key: str, with_secrets: bool) -> str:
    """Damage is counted twice, so that what the players see leaves out what was rolled in secret."""
    return f"{'damage' if with_secrets else 'known damage'}:{key}"


def damage_taken(state: State, key: str, *, with_secrets: bool = False) -> int:
    return state.counters.get(_counter(key, with_secrets)) or 0


def hit_points(state: State, key: str, *, with_secrets: bool = False) -> int | None:
    """Those that are left, if the sheet has any."""
    most = sheet_of(state, key)["hp"]
    return most and max(0, most - damage_taken(state, key, with_secrets=with_secrets))


def wounded(state: State, key: str, amount: int, *, secret: bool) -> CountersSet:
    counts = (True,) if secret else (True, False)
    return CountersSet({_counter(key, each): damage_taken(state, key, with_secrets=each) + amount for each in counts})


def damage_set(key: str, taken: int) -> CountersSet:
    return CountersSet({_counter(key, each): taken for each in (True, False)})


def fallen(state: State) -> set[str]:
    """The DM's combatants that everyone knows to be down."""
    return {each.id for each in foes.present(state) if hit_points(state, each.id) == 0}
