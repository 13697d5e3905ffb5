"""The most that the limits allow: names, texts, and a game file that has as much of everything as it may."""

from rules.commands import MAX_CHARACTERS
from rules.text import MAX_NAME, MAX_NAMED_NUMBERS
from rules.turns import MAX_COMBATANTS

_FIRST_NAMES = ["Thorin", "Wilhelmina", "Ysolde", "Bartholomew", "Mira", "Gwendolyn", "Maximilian", "Bo", "Persephone"]
_UNBROKEN = "Wolfeschlegelsteinhausenbergerdorffwelch"
_MONSTERS = ["Wolf", "Goblin archer", "Ancient Shadow Dragon of the Western Mire", "Skeleton", "Ogre"]
_SKILLS = ["Climb", "Stealth", "Longsword", "Perception", "Lore", "Intimidation", "Bow", "Survival", "Arcana", "Charm"]
_SENTENCE = (
    "Whoever fails is swept down the river at the turning of the tide, and wakes among strangers who know them. "
)

CROWD = [*(f"{name} Stonehammer of the Nine Marshlands"[:MAX_NAME] for name in _FIRST_NAMES), _UNBROKEN]
assert len(CROWD) == MAX_CHARACTERS
HORDE = [_MONSTERS[number % len(_MONSTERS)][:MAX_NAME] for number in range(MAX_COMBATANTS - MAX_CHARACTERS)]
MODIFIERS = [f"{manner}{skill}" for manner in ("", "Mounted ", "Deep ", "Old ") for skill in _SKILLS]
assert len(MODIFIERS) == MAX_NAMED_NUMBERS
LONG_TEXT = (_SENTENCE * 19)[:2000]


def limits_game() -> str:
    stats = "\n".join(f'"{name}" = 2' for name in MODIFIERS[:30])
    shared = [f'"{name} of the realm" = {{ start = 12, high = 20 }}' for name in _SKILLS]
    own = [f"{name} = {{ start = 3, each = true }}" for name in ("Stress", "Wounds", "Supplies")]
    counters = "\n".join(shared + own)
    return f"""
format = 1
title = "Limits"
summary = "As much of everything as a file may have."

[deck]
hand = 7
each = true

[sheet]
{stats}

[counters]
{counters}

[[moves]]
name = "A long prompt"
add = "a stat"
outcomes = [{{ label = "{LONG_TEXT[:80]}", text = "{LONG_TEXT}" }}]

[[moves]]
name = "Twenty against twenty"
draw = 20
against = "gm"
gm_draw = 20

[[moves]]
name = "From the hand"
from = "hand"
draw = "any"
"""
