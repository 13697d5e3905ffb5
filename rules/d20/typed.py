"""Rolls as a DM types them."""

import re
from dataclasses import dataclass

from rules.d20.scoring import KINDS, Kind
from rules.errors import IllegalError, MalformedError
from rules.text import clean_text, plain_signs, within

_PART = re.compile(
    r"[\s,]*(?:(?P<against>vs?\.?|dc|ac|against)\s*(?:(?P<defence>dc|ac)\s*)?(?P<target>\d{1,3})"
    r"|(?P<modifier>[+-]?\s*\d{1,3})|(?P<kind>check|save|attack))(?!\d)"
)


@dataclass
class Typed:
    """None for what the text does not give."""

    modifier: int | None = None
    label: str | None = None
    bonus: int = 0
    """That of the character's modifier which is called `label`."""
    target: int | None = None
    kind: Kind | None = None


def kind_named(label: str) -> Kind | None:
    """A modifier called "Con save" makes its roll a save."""
    return next((kind for kind in KINDS if kind == label.casefold().rpartition(" ")[2]), None)


def parse_roll(text: str, named: dict[str, int], *, with_target: bool = True) -> Typed:
    """`+5 v15`, `-1 DC 12 save` or `stealth ac14`."""
    rest, found = " ".join(plain_signs(clean_text(text, "A roll", 200)).casefold().split()), Typed()
    for name in sorted(named, key=len, reverse=True):
        rest, uses = re.subn(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", "", rest, count=1)
        if uses:
            found.label, found.bonus, found.kind = name, found.bonus + named[name], kind_named(name) or found.kind
    while rest.strip(" ,"):
        if not (part := _PART.match(rest)):
            wanted = 'a modifier and a target, as in "+5 v15"' if with_target else 'your modifier, as in "+5"'
            raise MalformedError(f'"{rest.split()[0]}" was not understood. Type {wanted}.')
        is_bare = (found.label or found.modifier is not None) and (part["modifier"] or "")[:1].isdigit()
        if not with_target and (part["target"] or is_bare):
            raise IllegalError("The GM sets the target. Type only your modifier, as in +5.")
        if part["target"]:
            found.target = int(part["target"])
            found.kind = "attack" if "ac" in (part["against"], part["defence"]) else found.kind
        elif part["modifier"]:
            if is_bare:
                raise MalformedError(f'Is "{part["modifier"]}" a bonus or the target? Type + or v before it.')
            found.modifier = (found.modifier or 0) + int(part["modifier"].replace(" ", ""))
        else:
            found.kind = kind_named(part["kind"])
        rest = rest[part.end() :]
    within(found.modifier or 0, -99, 99, "A modifier")
    return found
