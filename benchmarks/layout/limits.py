"""The most that the limits allow: names, texts, and a game file that has as much of everything as it may."""

from rules.commands import MAX_CHARACTERS
from rules.custom.prompts import MAX_TEXT
from rules.custom.reading import MAX_COUNTERS, MAX_STATS
from rules.custom.reading_rows import MAX_LABEL
from rules.custom.spec import MAX_DRAW
from rules.text import MAX_NAME, MAX_NAMED_NUMBERS
from rules.turns import MAX_COMBATANTS

_FIRST_NAMES = ["Thorin", "Wilhelmina", "Ysolde", "Bartholomew", "Mira", "Gwendolyn", "Maximilian", "Bo", "Persephone"]
_UNBROKEN = "Wolfeschlegelsteinhausenbergerdorffwelch"
_MONSTERS = ["Wolf", "Goblin archer", "Ancient Shadow Dragon of the Western Mire", "Skeleton", "Ogre"]
_SKILLS = ["Climb", "Stealth", "Longsword", "Perception", "Lore", "Intimidation", "Bow", "Survival", "Arcana", "Charm"]
_POSITIONS = ["The present", "What crosses it", "The root", "The past", "The crown", "What comes next"]
_POSITIONS += ["Yourself", "Your house", "Hopes and fears", "The outcome"]
_SENTENCE = (
    "Whoever fails is swept down the river at the turning of the tide, and wakes among strangers who know them. "
)

CROWD = [*(f"{name} Stonehammer of the Nine Marshlands"[:MAX_NAME] for name in _FIRST_NAMES), _UNBROKEN]
assert len(CROWD) == MAX_CHARACTERS
HORDE = [_MONSTERS[number % len(_MONSTERS)][:MAX_NAME] for number in range(MAX_COMBATANTS - MAX_CHARACTERS)]
MODIFIERS = [f"{manner}{skill}" for manner in ("", "Mounted ", "Deep ", "Old ") for skill in _SKILLS]
assert len(MODIFIERS) == MAX_NAMED_NUMBERS
LONG_TEXT = (_SENTENCE * 19)[:MAX_TEXT]


def limits_game() -> str:
    stats = [f'"{_SKILLS[n % 10]} of {_FIRST_NAMES[n // 12]} {"abc"[n % 3]}" = 2' for n in range(MAX_STATS)]
    own = [f'{name} = {{ start = 3, high = 6, whose = "each" }}' for name in ("Stress", "Wounds", "Supplies")]
    shared = [f'"{name} of the realm" = {{ start = 7, high = {8 + n} }}' for n, name in enumerate(MODIFIERS)]
    spread = [
        f'[[moves]]\nname = "{name}"\nfrom = "tarot"\nalso = [{{ text = "{_SENTENCE}"{then} }}]'
        for name, then in zip(_POSITIONS, [*(f', then = "{name}"' for name in _POSITIONS[1:]), ""], strict=True)
    ]
    lines = "\n".join
    return f"""
format = 2
title = "Limits"
summary = "As much of everything as a file may have."

[piles.deck]
whose = "each"

[piles.hand]
size = 7

[piles.tarot]
pack = "tarot"

[sheet]
{lines(stats)}

[counters]
{lines((own + shared)[:MAX_COUNTERS])}

[[moves]]
name = "A long prompt"
add = ["a stat", "2d6", "d20"]
outcomes = [{{ label = "{LONG_TEXT[:MAX_LABEL]}", text = "{LONG_TEXT}" }}]

[[moves]]
name = "Twenty against twenty"
draw = {MAX_DRAW}
against = "gm"
gm = {{ draw = {MAX_DRAW} }}

[[moves]]
name = "From the hand"
from = "hand"
draw = "any"

{lines(spread)}
"""
