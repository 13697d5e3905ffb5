"""Writes the types of the views for the pages' scripts: `python -m server.views.script_types`.

A view holds records as plain JSON once they are revealed. `Annotated[Json, Record, ...]` says which they were.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from rules.views import ResultView, Secret, TaskView
from server.views import packs, views

FILE = Path(__file__).parents[1] / "web/static/js/net/types.js"
PAGES = (views.View, views.PlayerView, views.JoinView, views.GmView)

_HEAD = """// @ts-check
// The types of the views. Nothing here runs. Do not edit: `python -m server.views.script_types` writes this file.
"""
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any", object: "any"}
_MOVED_UP = {(ResultView, "outcome"), (TaskView, "actions")}
"""These are sent beside their record's other keys, or beside the record."""


def is_record(hint: Any) -> bool:
    return is_dataclass(hint) or is_typeddict(hint)


def keys(*records: type) -> dict[str, Any]:
    """What is sent of these records, with the type of each."""
    sent: dict[str, Any] = {}
    for record in records:
        hints = get_type_hints(record, include_extras=True)
        names = [field.name for field in fields(record)] if is_dataclass(record) else list(hints)
        sent |= {name: hints[name] for name in names if (record, name) not in _MOVED_UP}
    return sent


class _Writer:
    def __init__(self) -> None:
        self.records: dict[str, type] = {}
        self.written: dict[str, str] = {}

    def record(self, record: type, *more: type) -> str:
        """`more` are records whose keys are sent among this one's."""
        name = record.__name__ if record in PAGES else record.__name__.removesuffix("View")
        if (other := self.records.setdefault(name, record)) is not record:
            raise TypeError(f"{other} and {record} would both be called {name}. Rename one.")
        if name not in self.written:
            self.written[name] = ""  # A record may hold others of its kind.
            lines = [f"@typedef {{object}} {name} From {record.__module__.replace('.', '/')}.py"]
            for key, hint in keys(record, *more).items():
                lines.append(
                    f"@property {{{self.spell(hint)}}} {f'[{key}]' if get_origin(hint) is NotRequired else key}"
                )
            self.written[name] = "/**\n" + "".join(f" * {line}\n" for line in lines) + " */\n"
        return name

    def spell(self, hint: Any) -> str:
        origin, inner = get_origin(hint), get_args(hint)
        if origin is Annotated:
            revealed = [each for each in inner[1:] if is_record(each)]
            return self.record(*revealed) if revealed else self.spell(inner[0])
        if origin is Literal:
            return " | ".join(map(json.dumps, inner))
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(part for each in inner for part in self.choices(each)))
        if origin is tuple and inner[-1] is not ...:
            return f"[{', '.join(map(self.spell, inner))}]"
        if origin in (list, tuple, Sequence):
            item = self.spell(inner[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin in (dict, Mapping):
            return f"Record<string, {self.spell(inner[1])}>"
        if is_record(hint):
            return self.record(hint)
        if origin in (Secret, NotRequired):
            return self.spell(inner[0])
        if hint not in _PLAIN:
            raise TypeError(f"A view holds {hint}, which JSON cannot.")
        return _PLAIN[hint]

    def choices(self, hint: Any) -> list[str]:
        """A secret is sent as its value, so `Guarded[int | None]` names each of its choices twice."""
        if get_origin(hint) in (Union, UnionType, Secret):
            return [choice for each in get_args(hint) for choice in self.choices(each)]
        return [self.spell(hint)]


def text() -> str:
    writer = _Writer()
    for record in (*PAGES, packs.FaceView):
        writer.record(record)
    return "\n".join([_HEAD, *(writer.written[name] for name in sorted(writer.written)), "export {};\n"])


if __name__ == "__main__":
    FILE.write_text(text(), encoding="utf-8", newline="\n")
