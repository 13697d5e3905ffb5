"""A game file's TOML, and the cause in plain words where it is not TOML."""

import re
import tomllib
from typing import Any

from rules.errors import MalformedError

MAX_LENGTH = 200_000
TOO_LONG = f"A game is limited to {MAX_LENGTH:,} characters, with its prompts."
_TEXTS_AND_COMMENTS = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\[^\n]|[^"\\\n])*+"?|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*+'?|#[^\n]*''', re.S
)
_PAST_LIMITS = (
    (r"(?:\.[ \t]*+[\w-]++[ \t]*+){20}", "a key has at most 20 parts with dots between them."),
    (r"(?:[=,\[]|^)[ \t]*+[+-]?\d\w{30}", "this number is too long. A number is from -9999 to 9999."),
)
"""tomllib would take minutes over such a key, and Python refuses to print such a number."""
_HINTS = (
    (r"overwrite|twice|redefine|[Dd]uplicate", "Each key and [heading] can be given only once."),
    (r"^Unescaped|^Invalid hex|^Escaped", "In a text, write each backslash twice: \\\\."),
    (r"^(Illegal|Found invalid) character '\\n'|^Expected \"'\"", "A text lacks its closing straight quote."),
    (r"^(Illegal|Found invalid) character", "Delete this character, which may be invisible."),
    (r"\n.*[“”„‘’«»]", 'Use straight quotes (") here.'),
    (r"\n.*▸[–—−‐‑] ?\d", "A word processor has made a dash of the minus. Type it as a plain -."),
    (r"\n.*▸[\xa0\u2000-\u200f\u202f\u2060\u3000\ufeff]", "There is an invisible character here. Type the line anew."),
    (r"\n.*▸(//|;)", "A comment begins with #."),
    (r"\n.*[\"\d}] *▸[\w-]+ *=", "Put a comma between the keys of a row. Other keys each take a line of their own."),
    (r'^Expected newline.*\n.*▸, *(""|\d)', "Several values stand between [ and ]."),
    (r'\n.*"" *▸.*"', 'A quote inside a text needs a backslash: "Say \\"no\\"".'),
    (r"\n.*''▸\w", 'A text with an apostrophe goes in double quotes: "It\'s late".'),
    (r"\n.*, *▸\}", "Take out the comma before the }."),
    (r"\n.*\{[^}]*$", "A row between { and } must stand on one line."),
    (r"\n.*= *▸(True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b", "Write true or false, in small letters."),
    (r"\n.*= *▸$", "The value is missing after the =."),
    (r"\n.*= *[+-]?(0▸\d|\d+▸,\d)", "Write a number plainly, with no comma and no 0 in front."),
    (r"^Unclosed array.*\n *▸", "Put a comma after each row, and a ] after the last."),
    (r"^Unclosed array.*\n.*[\"}] *▸", "Put a comma after each row, and a ] after the last."),
    (r"^Expected '\]|\n *\[.*▸\]", "A heading is like [values], or [[moves]] with two brackets on each side."),
    (
        r"^Expected '='|^Invalid (statement|init)",
        'Write key = value. Quote a key with a space or sign: "red joker" = 14.',
    ),
    (r"", 'Text goes in quotes: key = "text".'),
)
"""Each is sought in tomllib's complaint and, under it, the line with its texts emptied and ▸ where reading stopped."""


def _hint(complaint: str, line: str, column: int) -> str:
    before = _TEXTS_AND_COMMENTS.sub(lambda found: found[0][0] * 2, line[:column])
    after = re.sub(r'"[^"]*"|#.*', lambda found: '""' * (found[0][0] == '"'), line[column:])
    return next(hint for sign, hint in _HINTS if re.search(sign, f"{complaint}\n{before[-200:]}▸{after[:200]}"))


def read_toml(source: str) -> dict[str, Any]:
    if len(source) > MAX_LENGTH:
        raise MalformedError(TOO_LONG)
    bare = _TEXTS_AND_COMMENTS.sub(lambda found: "_" + "\n" * found[0].count("\n"), source)
    for sign, problem in _PAST_LIMITS:
        if past := re.search(sign, bare, re.M):
            number = bare.count("\n", 0, past.start()) + 1
            raise MalformedError(f"Line {number}: {problem}")
    try:
        return tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        if not (found := re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error))):
            raise MalformedError(f"This is not TOML: {str(error)[:100]}.") from None
        complaint = found[1][:100]
        if not found[2]:
            raise MalformedError(f'The file ends too soon: {complaint}. Is a closing ], }} or " missing?') from None
        hint = _hint(complaint, source.split("\n")[int(found[2]) - 1], int(found[3]) - 1)
        raise MalformedError(f"Line {found[2]}: {complaint}. {hint}") from None


def comments(source: str) -> list[str]:
    """Each comment, with the start of its line."""
    found = (each for each in _TEXTS_AND_COMMENTS.finditer(source) if each[0].startswith("#"))
    lines = ((source[source.rfind("\n", 0, each.start()) + 1 : each.start()].strip(), each[0][1:]) for each in found)
    return [f"{line[:40]}: {said.strip()}" if line else said.strip() for line, said in lines]
