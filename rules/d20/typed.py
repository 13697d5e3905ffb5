"""Rolls and dice as a DM types them."""

import re

from rules.d20.scoring import KINDS
from rules.errors import IllegalError, MalformedError
from rules.state import Json
from rules.text import clean_text, plain_signs, within

MAX_DICE = 100
_PART = re.compile(
    r"[\s,]*(?:(?P<against>vs?\.?|dc|ac|against)\s*(?:(?P<defence>dc|ac)\s*)?(?P<target>\d{1,3})"
    r"|(?P<modifier>[+-]?\s*\d{1,3})|(?P<kind>check|save|attack))(?!\d)"
)
_TERM = re.compile(r"([+-]?)(?:(\d{0,3})d(\d{1,3})|(\d{1,3}))(?=[+-]|$)")


def kind_named(label: str) -> Json:
    """A modifier called "Con save" makes its roll a save."""
    last = label.casefold().rpartition(" ")[2]
    return {"kind": last} if last in KINDS else {}


def parse_roll(text: str, named: dict[str, int], *, with_target: bool = True) -> Json:
    """`+5 v15`, `-1 DC 12 save` or `stealth ac14`, as whichever of modifier, target and kind it gives.

    A name from `named` gives `label`, and its `bonus` apart from any other modifier.
    """
    rest = " ".join(plain_signs(clean_text(text, "A roll", 200)).casefold().split())
    found: Json = {}
    for name in sorted(named, key=len, reverse=True):
        rest, uses = re.subn(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", "", rest, count=1)
        if uses:
            found |= {"bonus": found.get("bonus", 0) + named[name], "label": name} | kind_named(name)
    while rest.strip(" ,"):
        if not (part := _PART.match(rest)):
            wanted = 'a modifier and a target, as in "+5 v15"' if with_target else 'your modifier, as in "+5"'
            raise MalformedError(f'"{rest.split()[0]}" was not understood. Type {wanted}.')
        is_bare = found.keys() & {"modifier", "bonus"} and (part["modifier"] or "")[:1].isdigit()
        if not with_target and (part["target"] or is_bare):
            raise IllegalError("The GM sets the target. Type only your modifier, as in +5.")
        if part["target"]:
            found["target"] = int(part["target"])
            if "ac" in (part["against"], part["defence"]):
                found["kind"] = "attack"
        elif part["modifier"]:
            if is_bare:
                raise MalformedError(f'Is "{part["modifier"]}" a bonus or the target? Type + or v before it.')
            found["modifier"] = found.get("modifier", 0) + int(part["modifier"].replace(" ", ""))
        else:
            found["kind"] = part["kind"]
        rest = rest[part.end() :]
    within(found.get("modifier", 0), -99, 99, "A modifier")
    return found


def parse_dice(text: str) -> tuple[list[int], int]:
    """`2d6 + d4 + 3` as each die's sides, negative for one that is taken off, and the flat bonus."""
    terms = re.sub(r"\s*([+d-])\s*", r"\1", plain_signs(clean_text(text, "Dice", 100)).lower())
    dice: list[int] = []
    bonus = position = 0
    while position < len(terms) or not dice:
        if not (term := _TERM.match(terms, position)):
            raise MalformedError(f'"{text.strip()}" was not understood. Type dice as in "2d6+3".')
        sign = -1 if term[1] == "-" else 1
        if term[3]:
            dice += [sign * within(int(term[3]), 2, 100, "A die's size")] * int(term[2] or 1)
        else:
            bonus += sign * int(term[4])
        position = term.end()
    within(len(dice), 1, MAX_DICE, "The number of dice")
    return dice, bonus
