"""A campaign's log as Markdown and as CSV. By default it holds only what every player may see."""

import csv
import io
import re
from datetime import datetime

from rules.games import game_of
from rules.packs import labels
from rules.state import Json
from rules.views import Viewer
from server.storage.journal import Journal
from server.storage.rows import EVENING_GAP
from server.views.log import entries, own_sides

_PLAYERS = Viewer()
_COLUMNS = ("time", "kind", "character", "title", "text", "cards", "detail", "result")


def _fields(entry: Json) -> Json:
    return {
        "time": datetime.fromtimestamp(entry["at"]).isoformat(" ", "seconds"),
        "kind": entry["type"],
        "character": entry.get("name", ""),
        "title": entry.get("title", ""),
        "text": entry.get("text") or entry.get("question") or entry.get("stakes") or "",
        "cards": " against ".join(labels(side["cards"]) or "nothing" for side in own_sides(entry)),
        "detail": entry.get("line", ""),
        "result": entry.get("headline", ""),
    }


def _cell(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value


def as_csv(journal: Journal, viewer: Viewer = _PLAYERS) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    columns = game_of(journal.state).columns
    writer.writerow([*_COLUMNS, *columns])
    rows = entries(journal, viewer=viewer, odds=False)
    writer.writerows(map(_cell, [*_fields(entry).values(), *map(entry.get, columns)]) for entry in rows)
    return text.getvalue().encode("utf-8-sig")


def _plain(text: str) -> str:
    """Text that Markdown will show as it was typed."""
    escaped = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", text)
    return re.sub(r"(?m)^( *\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", escaped)


def as_markdown(journal: Journal, viewer: Viewer = _PLAYERS) -> bytes:
    lines, last_at = [f"# {_plain(journal.facts['name'])}"], 0.0
    for entry in entries(journal, viewer=viewer, odds=False):
        fields = {key: _plain(value) for key, value in _fields(entry).items()}
        if entry["at"] - last_at > EVENING_GAP:
            lines.append(f"## {datetime.fromtimestamp(entry['at']):%Y-%m-%d}")
        last_at = entry["at"]
        if "headline" in entry:
            question = fields["text"] and f"“{' '.join(fields['text'].split())}”"
            parts = [
                fields["title"],
                question,
                "" if fields["cards"] == fields["result"] else fields["cards"],
                fields["detail"],
                fields["result"] and f"**{fields['result']}**",
            ]
            lines.append("- " + " — ".join(filter(None, parts)))
        else:
            lines.append(fields["text"].replace("\n", "  \n") if entry["type"] == "note" else f"*{fields['text']}*")
    return ("\n\n".join(lines) + "\n").encode()
