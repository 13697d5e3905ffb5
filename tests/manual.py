"""The game files that the manual prints."""

import re
from pathlib import Path

from rules.custom import trial

DOCS = Path(__file__).parents[1] / "docs"
FORMAT_1 = Path(__file__).parent / "rules" / "format-1"
"""The games as they were released in that format."""


def examples(page):
    """By the heading that each stands under."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return dict(re.findall(r"(?ms)^#+ ([^\n]*)\n(?:(?!^#).)*?```toml\n(.*?)```", text))


def try_cards(game, *arguments, **named):
    return trial.try_cards(game.rules, *arguments, **named)


def recipe(heading):
    head, *_ = (found := examples("game-file-recipes.md")).values()
    return head + next(text for name, text in found.items() if name.startswith(heading))
