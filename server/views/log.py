"""A campaign's log: its results and notes, in order and corrected."""

from collections.abc import Iterator
from typing import Annotated, NotRequired, TypedDict

from rules.events import Closed, Noted
from rules.game import Game
from rules.games import game_of
from rules.odds import fingerprint
from rules.state import Json, Note, Result, State
from rules.views import ResultView, Viewer, reveal
from server.storage.journal import Journal

_GM = Viewer(is_gm=True)


class About(TypedDict):
    """What is sent of a result, beside the game's view of it."""

    id: str
    type: str
    character: str | None
    name: str
    open: bool
    stakes: str


class Outcome(TypedDict):
    """Each game's outcome has keys of its own. The pages read only these."""

    total: NotRequired[int | None]


class NoteView(TypedDict):
    id: str
    type: str
    text: str
    before: str


ShownResult = Annotated[Json, ResultView, About, Outcome]
Entry = ShownResult | Annotated[Json, NoteView]


def show_result(game: Game, result: Result, viewer: Viewer, is_open: bool = False) -> ShownResult | None:
    if (shown := reveal(game.show(result), viewer)) is None:
        return None
    about = About(
        id=result.id, type=result.kind, character=result.character, name=result.name, open=is_open, stakes=result.stakes
    )
    return shown.pop("outcome") | shown | about


def own_sides(entry: Json) -> list[Json]:
    return [side for side in entry.get("sides", ()) if not side.get("earlier")]


def show_note(note: Note) -> Json:
    return dict(NoteView(id=note.id, type=note.kind, text=note.text, before=note.before))


def _as_they_happened(
    journal: Journal, first_row: int, last_row: int | None, viewer: Viewer, odds: bool
) -> Iterator[Json]:
    """A note that was written while a result was open comes after that result."""
    game, held, is_open = game_of(journal.state), list[Json](), False

    def beside(result: Result, before: State, after: State | None) -> Json:
        """By the rules that it was played by."""
        rules, chance = game_of(before), None
        if odds:
            is_stored = result.odds and result.odds[0] == fingerprint(before, result)
            chance = result.odds[1] if result.odds and is_stored else rules.chance(before, result)
        deck = rules.deck_of(result)
        left = reveal(rules.deck_level(after, deck), viewer) if after and deck in after.decks else None
        return {"deck_left": left, "chance": chance}

    for row, steps, state in journal.replay(first_row, last_row):
        for before, event in steps if row.id >= first_row else ():
            if isinstance(event, Noted) and (event.note.kind != "note" or viewer.is_gm or game.journal):
                note = (event.note.kind == "note" and journal.find_entry(event.note.id)) or event.note
                held += [show_note(note) | {"at": row.at}] if isinstance(note, Note) and note.text else []
            elif isinstance(event, Closed):
                is_open = False
                if shown := show_result(game, event.result, viewer):
                    yield shown | {"at": row.at} | beside(event.result, before, state)
            if not is_open:
                yield from held
                held = []
        is_open = state.open is not None
    if last_row is None and (result := journal.state.open) and (shown := show_result(game, result, viewer, True)):
        yield shown | {"at": journal.last.at} | beside(result, journal.state, None)
    yield from held


def entries(
    journal: Journal, first_row: int = 0, last_row: int | None = None, *, viewer: Viewer = _GM, odds: bool = True
) -> Iterator[Json]:
    """Results and notes, corrected. Each result has its deck's level after it, and with `odds` the chance that it had.

    Written notes are the GM's alone, unless the game is a journal.
    """
    since_result: list[Json] = []
    for entry in _as_they_happened(journal, first_row, last_row, viewer, odds):
        if "headline" in entry:
            yield from since_result
            since_result = [entry]
        elif since_result and entry["before"] != since_result[0]["id"]:
            since_result.append(entry)
        else:
            yield entry
    yield from since_result
