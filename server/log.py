"""A campaign's log: its evenings, their recap, and the Markdown and CSV exports."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime

from rules.events import Closed, Noted
from rules.game import Game, Viewer
from rules.games import GAMES
from rules.state import Json, Note, Result
from server.campaign import EVENING_GAP
from server.storage.journal import Journal

_GM = Viewer(is_gm=True)
_COLUMNS = ("time", "kind", "character", "title", "text", "cards", "detail", "result", "success", "margin")


def show_result(game: Game, result: Result, viewer: Viewer, is_open: bool = False) -> Json | None:
    shown = game.show(result, viewer)
    if shown is None:
        return None
    return shown | {
        "id": result.id,
        "type": result.kind,
        "character": result.character,
        "name": result.name,
        "open": is_open,
    }


def show_note(note: Note) -> Json:
    return {"id": note.id, "type": note.kind, "text": note.text}


def evenings(journal: Journal) -> list[Json]:
    """The first row and the time of each stretch of play, oldest first."""
    query = (
        "SELECT id, at FROM (SELECT id, at, at - lag(at, 1, 0) OVER (ORDER BY id) AS gap FROM journal) WHERE gap > ?"
    )
    return [{"row": row, "at": at} for row, at in journal.database.execute(query, (EVENING_GAP,))]


def entries(journal: Journal, first_row: int = 0, last_row: float = float("inf")) -> Iterator[Json]:
    """Results and notes as the GM sees them, corrected, and each result with the deck levels after it."""
    game = GAMES[journal.facts["game"]]
    for row, events, state in journal.replay(journal.last.head, back_to=first_row):
        if row.id > last_row:
            return
        for event in events if row.id >= first_row else ():
            if isinstance(event, Noted):
                yield show_note(event.note) | {"at": row.at}
            elif isinstance(event, Closed) and (shown := show_result(game, event.result, _GM)):
                deck = game.deck_of(event.result)
                yield shown | {"at": row.at, "deck_left": game.deck_level(state, deck) if deck in state.decks else None}
    if journal.state.open and (shown := show_result(game, journal.state.open, _GM, is_open=True)):
        yield shown | {"at": journal.last.at, "deck_left": None}


def recap(evening: list[Json]) -> list[Json]:
    by_name: dict[str, list[Json]] = {}
    for entry in evening:
        if "headline" in entry and entry["type"] not in ("damage", "initiative"):
            by_name.setdefault(entry["name"] or "Unnamed", []).append(entry)
    return [
        {
            "name": name,
            "successes": sum(result.get("success") is True for result in results),
            "failures": sum(result.get("success") is False for result in results),
            "results": len(results),
            "margins": [result["margin"] for result in results if result.get("margin") is not None],
            "deck": [result["deck_left"] for result in results if result["deck_left"] is not None],
        }
        for name, results in by_name.items()
    ]


def _fields(entry: Json) -> Json:
    return {
        "time": datetime.fromtimestamp(entry["at"]).isoformat(" ", "seconds"),
        "kind": entry["type"],
        "character": entry.get("name", ""),
        "title": entry.get("title", ""),
        "text": entry.get("text") or entry.get("question") or "",
        "cards": " against ".join(
            " ".join(side["cards"]) or "nothing" for side in entry.get("sides", ()) if entry["type"] != "damage"
        ),
        "detail": entry.get("line", ""),
        "result": entry.get("headline", ""),
        "success": entry.get("success"),
        "margin": entry.get("margin"),
    }


def _cell(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value


def as_csv(journal: Journal) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    writer.writerows(map(_cell, _fields(entry).values()) for entry in entries(journal))
    return text.getvalue().encode("utf-8-sig")


def _plain(text: str) -> str:
    """Text that Markdown will show as it was typed."""
    escaped = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", text)
    return re.sub(r"(?m)^( *\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", escaped)


def as_markdown(journal: Journal) -> bytes:
    lines, last_at = [f"# {_plain(journal.facts['name'])}"], 0.0
    for entry in entries(journal):
        fields = {key: _plain(value) for key, value in _fields(entry).items() if isinstance(value, str)}
        if entry["at"] - last_at > EVENING_GAP:
            lines.append(f"## {datetime.fromtimestamp(entry['at']):%Y-%m-%d}")
        last_at = entry["at"]
        if "headline" in entry:
            question = fields["text"] and f"“{' '.join(fields['text'].split())}”"
            parts = [
                fields["title"],
                question,
                fields["cards"],
                fields["detail"],
                fields["result"] and f"**{fields['result']}**",
            ]
            lines.append("- " + " — ".join(filter(None, parts)))
        else:
            lines.append(fields["text"].replace("\n", "  \n") if entry["type"] == "note" else f"*{fields['text']}*")
    return ("\n\n".join(lines) + "\n").encode()
