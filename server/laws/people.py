"""How people use a page: they pick a button that it offers, and fill in its fields."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from rules.cards import BLACK_JOKER, RED_JOKER
from rules.errors import RulesError
from rules.packs import reverse
from rules.state import GM, PLAYER, Json
from server.laws.breaches import Breach
from server.laws.table import Table
from server.play.campaign import ForbiddenError

Refusal = (RulesError, ForbiddenError)
SET_UP = ("task", "start_task", "difficulty", "roll", "own_roll", "aim", "set_up", "stakes")
"""The commands that prepare a task."""
_TEXTS = {
    "Modifier and target": ["+2 v12", "+4 ac15", "dc14 save", "v10", "+1", "sword"],
    "Your modifier": ["+1", "-2"],
    "Damage": ["2d6+1", "d8", "7"],
    "Name": ["Ogre", "Wolf", "Ghoul"],
    "Attacks, such as Longsword +6 1d8+3": ["Bite +4 2d6+2, Claws +2", "Breath 3d6", ""],
    "Modifiers, such as Stealth +5, Con save +2": ["Con save +1", ""],
    "Monsters": ["Ogre", "Wolf, Wolf +1", "2 ghouls"],
    "Combatants": ["Ogre", "Wolf, Wolf"],
}
_FREELY_TYPED = ("text", "number", "deck")


def offered(view: Json) -> list[Json]:
    return [action for group in view["actions"] for action in group["actions"] if action["enabled"]]


def find(view: Json, label: str) -> Json | None:
    """The first action with this label, or with a field of this label, which is the one that Enter sends."""
    return next((a for a in offered(view) if label in (a["label"], *(f["label"] for f in a["fields"]))), None)


def some_cards(table: Table, rng: Random, count: int) -> list[str]:
    """As the camera could read them: a joker has no colour, and a card that can be reversed sometimes is."""
    game = table.campaign.game
    cards = [card for card in game.cards if card not in (RED_JOKER, BLACK_JOKER)] or game.cards
    cards = rng.sample(cards * math.ceil(count / len(cards)), count)
    return [reverse(card) if game.may_reverse(card) and rng.random() < 0.3 else card for card in cards]


def _picked(action: Json, field: Json, rng: Random) -> list[str] | None:
    cards = [card for card in field["cards"] if card not in action["unless_picked"]]
    needed = [card for card in cards if card in (action["if_picked"] or ())][:1]
    if len(cards) < action["picks"] or (action["if_picked"] is not None and not needed):
        return None
    count = rng.randint(action["picks"], max(action["picks"], min(field["most"] or 3, len(cards))))
    rest = list((Counter(cards) - Counter(needed)).elements())
    return (needed + rng.sample(rest, len(rest)))[:count]


def filled(table: Table, action: Json, rng: Random, given: Json | None = None) -> Json | None:
    """The command that the page would send, or None if it would not show the button. `given` goes by fields' labels."""
    command: Json = dict(action["command"])
    if action["if_picked"] is not None and not any(field["kind"] == "cards" for field in action["fields"]):
        return None
    for field in action["fields"]:
        kind, value = field["kind"], field["value"]
        if given is not None and kind != "cards":
            value = given.get(field["label"], value)
        elif kind == "cards":
            if (cards := _picked(action, field, rng)) is None:
                return None
            value = ", ".join(cards)
        elif kind == "deck" or (kind == "text" and field["name"] in ("card", "cards", GM, PLAYER)):
            count = 1 if field["most"] == 1 or field["name"] == "card" else rng.randint(1, 3)
            is_filled = rng.random() < 0.7 or field["required"]
            value = table.campaign.game.written(some_cards(table, rng, count)) if is_filled else None
        elif kind == "text":
            value = rng.choice(_TEXTS.get(field["label"], ["The bridge holds", "Who is there?"]))
        elif kind == "number":
            value = rng.randint(1, 12 if field["label"] == "Target" or field["name"].startswith("sheet.") else 2)
        elif kind in ("choice", "chips"):
            value = rng.choice(field["choices"])[0]
        if value is not None:
            outer, _, inner = field["name"].partition(".")
            command[outer] = {**command.get(outer, {}), inner: value} if inner else value
    return command


def press(table: Table, who: str, action: Json, command: Json) -> bool:
    """What is typed may be wrong, but a button must work."""
    try:
        table.send(command, who)
    except Refusal as error:
        table.counts["refused"] += 1
        if not any(field["kind"] in _FREELY_TYPED for field in action["fields"]):
            raise Breach(8, f'"{action["label"]}" ({command["type"]}) is offered, and refused: {error}') from error
        return False
    return True


def tap(table: Table, rng: Random, who: str = GM, fits: Callable[[Json], bool] = bool) -> Json | None:
    """Any action that fits. Each type of command is as likely as another, however many buttons it has, and so
    is each form of one type.
    """
    actions: Sequence[Json] = [action for action in offered(table.view(who)) if fits(action)]
    if not actions:
        return None
    leading = [action for action in actions if action["primary"]]
    actions = leading if leading and rng.random() < 0.3 else actions
    kind = rng.choice(list(dict.fromkeys(action["command"]["type"] for action in actions)))
    actions = [action for action in actions if action["command"]["type"] == kind]
    keys = rng.choice(list(dict.fromkeys(tuple(action["command"]) for action in actions)))
    action = rng.choice([action for action in actions if tuple(action["command"]) == keys])
    command = filled(table, action, rng)
    return command if command and press(table, who, action, command) else None


def use(table: Table, label: str, text: object = None, who: str = GM) -> bool:
    """Tap the button with this label, or type into the box with it. False if there is none."""
    action = find(table.view(who), label)
    command = action and filled(table, action, Random(0), {label: text})
    return bool(action and command and press(table, who, action, command))
