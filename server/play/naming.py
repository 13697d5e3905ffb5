"""What counts as one step for the Undo button, and what that calls it."""

from collections.abc import Callable, Sequence

from rules.events import Closed, Event, Noted, Opened, UnfinishedSet
from rules.game import Game
from rules.packs import labels
from rules.state import Json, State
from rules.text import joined
from rules.views import Action, Group, Viewer, reveal
from server.storage.journal import Journal

NOTE = "the note"
_LONGEST = 60
Offered = Callable[[], Sequence[tuple[Group, Action]]]
"""The sender's buttons. They take a view to list, so they are asked for last."""
_WORDS = {
    "note": NOTE,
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
    "counter": "the change to a counter",
    "new_deck": "the new deck",
    "set_count": "the deck's count",
    "clear_table": "ignoring the cards",
    "discard_task": "discarding a task",
    "photo": "the photo",
    "camera": "the cards that were laid",
}


def _new_results(game: Game, before: State, events: Sequence[Event], *, or_open: bool = False) -> str:
    """With `or_open`, a result that was showing already counts too."""
    known = None if or_open or not before.open else before.open.id
    results = {
        e.result.id: e.result for e in events if isinstance(e, Opened | Closed) and e.result and e.result.id != known
    }
    if len(results) != 1:
        return f"{len(results)} results" if results else ""
    shown = reveal(game.show(*results.values()), Viewer(is_gm=True))
    cards = labels(card for side in shown["sides"] for card in side["cards"] if card)
    return joined(": ", shown["title"], shown["headline"] or shown["line"] or cards)[:_LONGEST] or "the draw"


def _fit(action: Action, payload: Json) -> tuple[int, ...]:
    """The button that sent a command accounts for most of it, and asks for little else. Empty if it cannot have."""
    asked = {field.name.partition(".")[0] for field in action.fields}
    if any(payload.get(key) != value for key, value in action.command.items() if key not in asked):
        return ()
    return len(payload.keys() & {*action.command, *asked}), -len(asked)


def _name(payload: Json, events: Sequence[Event], offered: Offered) -> str:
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
    if kind == "save_character" and not payload.get("id"):
        return "adding a character"
    if kind in _WORDS:
        return _WORDS[kind]
    if text := payload.get("text"):
        return f"“{text[:_LONGEST]}”"
    if pressed := [each for each in offered() if each[1].label and _fit(each[1], payload)]:
        group, action = max(pressed, key=lambda each: _fit(each[1], payload))
        label = action.label.replace("{picked}", "cards")
        is_a_word = any(letter.isalpha() for letter in label)
        return f"“{action.title or (label if is_a_word else joined(' ', group.label, label))}”"
    return kind.replace("_", " ")


def _only_follows_the_open_result(journal: Journal, events: Sequence[Event]) -> bool:
    """A sweep always does, and another card if the last step showed the result."""
    if not (shown := journal.state.open) or any(isinstance(event, UnfinishedSet) for event in events):
        return False
    if any(isinstance(event, Opened) for event in events):
        return journal.last_step_showed(shown.id)
    return any(isinstance(event, Closed) for event in events)


def step(
    journal: Journal, game: Game, payload: Json, events: Sequence[Event], offered: Offered, continues: bool
) -> tuple[str, bool]:
    """The name of what is about to be stored, and whether it continues the last step and is undone with that."""
    before = journal.state
    if not continues:
        if results := _new_results(game, before, events):
            return results, False
        if payload["type"] != "camera" or not _only_follows_the_open_result(journal, events):
            return _name(payload, events, offered), False
    showed = before.open and journal.last_step_showed(before.open.id)
    return _new_results(game, before, events, or_open=True) if showed else "", True
