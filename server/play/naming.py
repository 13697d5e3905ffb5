"""What the Undo button calls a step."""

from collections.abc import Sequence

from rules.events import Closed, Event, Noted, Opened, UnfinishedSet
from rules.game import Game
from rules.state import Json, State
from rules.text import joined
from rules.views import Action, Viewer, reveal

_LONGEST = 60
_WORDS = {
    "note": "the note",
    "edit_note": "the change to a note",
    "remove_note": "deleting a note",
    "correct": "the correction",
    "fix": "the correction of a card",
    "confirm": "closing the result",
    "stakes": "the stakes",
    "configure": "the change of settings",
    "save_character": "the change to a character",
    "edit_character": "the change to a character",
    "remove_character": "removing a character",
    "save_kind": "the change to a sheet",
    "new_deck": "the new deck",
    "set_count": "the deck's count",
    "clear_table": "ignoring the cards",
    "discard_task": "discarding a task",
    "photo": "the photo",
    "camera": "the cards that were laid",
}


def new_results(game: Game, before: State, events: Sequence[Event], *, or_open: bool = False) -> str:
    """With `or_open`, a result that was showing already counts too."""
    known = None if or_open or not before.open else before.open.id
    results = {
        e.result.id: e.result for e in events if isinstance(e, Opened | Closed) and e.result and e.result.id != known
    }
    if len(results) != 1:
        return f"{len(results)} results" if results else ""
    shown = reveal(game.show(*results.values()), Viewer(is_gm=True))
    return joined(": ", shown["title"], shown["headline"] or shown["line"])[:_LONGEST] or "the draw"


def step_name(payload: Json, events: Sequence[Event], offered: Sequence[Action]) -> str:
    """For a step that gave no new result."""
    kind = payload["type"]
    if notes := [event.note.text for event in events if isinstance(event, Noted) and event.note.kind != "note"]:
        return f"“{notes[0].removesuffix('.')[:_LONGEST]}”"
    if kind == "camera" and any(isinstance(event, UnfinishedSet) for event in events):
        return "the sweep"
    if kind == "cards":
        typed = (
            text for key, text in payload.items() if key not in ("type", "mode", "character") and isinstance(text, str)
        )
        return f"the cards {' '.join(' '.join(typed).split())}"[:_LONGEST]
    if kind in _WORDS:
        return _WORDS[kind]
    if text := payload.get("text"):
        return f"“{text[:_LONGEST]}”"
    pressed = (
        each for each in offered if each.label and "{" not in each.label and each.command.items() <= payload.items()
    )
    if action := max(pressed, key=lambda each: len(each.command), default=None):
        return f"“{action.title or action.label}”"
    return kind.replace("_", " ")
