"""Writing a game's file: a name into it, or the whole of an old one in today's format."""

import json
import re
from typing import Any

from rules.custom.prompts import as_toml
from rules.custom.reading import opened
from rules.custom.syntax import comments, read_toml
from rules.custom.words import plain


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _text(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ " + ", ".join(f"{_key(key)} = {_value(each)}" for key, each in value.items()) + " }" if value else "{}"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return _text(value) if isinstance(value, str) else str(value).lower()


def _lines(table: dict[str, Any]) -> str:
    def line(key: str, value: Any) -> str:
        if isinstance(value, list) and any(isinstance(row, dict) for row in value):
            return "[\n" + "".join(f"  {_value(row)},\n" for row in value) + "]"
        return as_toml(value) if key == "prompts" and isinstance(value, str) and "\n" in value else _value(value)

    return "".join(f"{_key(key)} = {line(key, value)}\n" for key, value in table.items())


def is_old(source: str) -> bool:
    return any(plain(key) == "format" and str(value).strip() == "1" for key, value in read_toml(source).items())


def rewritten(source: str) -> str:
    """Its comments are gathered at the end, since the lines that they stood on have changed."""
    values = opened(source).values
    parts = [_lines({key: value for key, value in values.items() if not isinstance(value, dict | list)})]
    for key, part in values.items():
        if key == "piles":
            parts += [f"[piles.{_key(name)}]\n{_lines(pile)}" for name, pile in part.items()]
        elif isinstance(part, dict):
            parts.append(f"[{_key(key)}]\n{_lines(part)}")
        elif isinstance(part, list):
            parts += [f"[[{key}]]\n{_lines(each)}" for each in part]
    if said := comments(source):
        parts.append("".join(f"# {line}\n" for line in ("The comments that this file had in format 1:", *said)))
    return "\n".join(parts)


def with_name(source: str, name: str) -> str:
    """The text with this name written into it, unless it has one."""
    if "name" in map(plain, read_toml(source)):
        return source
    return re.sub(r"(?m)^(?=[ \t]*[^#\s])", lambda _: f"name = {_text(name)}\n", source, count=1)
