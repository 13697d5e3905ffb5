"""Every game that can be started: the built-in ones, the files that come with Upcard, and the user's own files."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import chardet
from bs4 import UnicodeDammit

from rules.custom.checking import Review, review
from rules.custom.game import FileGame, load_game
from rules.custom.prompts import with_tables_inside
from rules.custom.reading import slug, tidied
from rules.custom.syntax import MAX_LENGTH, TOO_LONG
from rules.custom.writing import with_name
from rules.errors import IllegalError, MalformedError, RulesError
from rules.game import Game
from rules.games import GAMES
from rules.packs import Pack
from rules.shipped_packs import SHIPPED as SHIPPED_PACKS
from rules.shipped_packs import with_shipped
from rules.text import MAX_NAME, one_of
from server.storage.errors import StorageError
from server.storage.files import write_whole

SHIPPED = Path(__file__).parents[1] / "games"
NEW_GAME = SHIPPED / "new-game.txt"
MAX_BYTES = 4 * MAX_LENGTH
MAX_OWN_GAMES = 200
_CODE_PAGES = ("mac-roman", *(f"cp{number}" for number in range(1250, 1258)), "cp932", "cp949", "gb18030", "big5hkscs")
"""What Windows and the Mac save in, when not in Unicode. With rarer ones to choose from, short texts are misread."""
_NOT_PLAIN = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a spreadsheet's or word processor's own file",
    (b"{\\rtf",): "rich text (RTF)",
    (b"%PDF-",): "a PDF",
    (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"): "a web page or XML",
}


def as_text(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise MalformedError(TOO_LONG)
    if kind := next((kind for starts, kind in _NOT_PLAIN.items() if content.startswith(starts)), None):
        raise MalformedError(f"That is {kind}. Save a game as plain text, and a table as CSV.")
    return decoded(content)


def decoded(content: bytes) -> str:
    """Text in whichever encoding it was saved."""
    if not content:
        return ""
    guesses = chardet.detect_all(content, ignore_threshold=True, max_bytes=MAX_BYTES, include_encodings=_CODE_PAGES)
    # A few accents fit several encodings about as well, and the Western one is by far the most common.
    best = max(guesses, key=lambda guess: guess["confidence"] * (1.5 if guess["encoding"] == "Windows-1252" else 1))
    encodings = [json.detect_encoding(content), best["encoding"] or "cp1252"]
    return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise MalformedError(f"{path.name} cannot be read: {error.strerror}.") from error
    except MalformedError as error:
        raise MalformedError(f"{path.name}: {error}") from error


def _source(path: Path, *, one_line: bool = False) -> str:
    """Its tables of prompts come from its own folder, and from nowhere else."""

    def table(name: str) -> str:
        if "\0" in name or Path(os.path.realpath(path.parent / name)).parent != path.parent.resolve():
            raise MalformedError(f'"prompts": {name[:60]} must lie in the same folder as the game.')
        return _read(path.parent / name)

    return with_tables_inside("\n".join(_read(path).splitlines()) + "\n", table, one_line=one_line)


def review_game(path: Path, packs: Mapping[str, Pack] = SHIPPED_PACKS) -> Review:
    """Each table takes one line, as its name did, so that a mistake is named with its line in the file."""
    return review(tidied(_source(path, one_line=True)), packs)


def read_game(path: Path, packs: Mapping[str, Pack] = SHIPPED_PACKS, *, find_gaps: bool = True) -> FileGame:
    source = _source(path)
    try:
        return load_game(source, packs, find_gaps=find_gaps)
    except MalformedError as error:
        raise MalformedError(next(iter(review_game(path, packs).mistakes), str(error))) from None


@dataclass(frozen=True)
class Listed:
    name: str
    title: str
    summary: str
    file: str | None = None
    own: bool = False
    problem: str = ""
    notes: tuple[str, ...] = ()


class Library:
    def __init__(self, folder: Path, taught: Iterable[Pack] = ()) -> None:
        self._folder = folder
        self.set_taught(taught)

    def set_taught(self, taught: Iterable[Pack]) -> None:
        """The packs that a game's file may name, beside the shipped ones."""
        self.packs = with_shipped(taught)
        self.refresh()

    def refresh(self) -> None:
        """Take up files that were changed by hand. One with a mistake is listed with it."""
        games: dict[str, Game] = dict(GAMES)
        listed = [Listed(game.name, game.title, game.summary) for game in games.values()]
        own_files = sorted(self._folder.glob("*.[tT][oO][mM][lL]"))[:MAX_OWN_GAMES]
        for path in (*sorted(SHIPPED.glob("*.toml")), *own_files):
            own = path.parent == self._folder
            try:
                game = read_game(path, self.packs, find_gaps=own)  # The search would slow every start.
                if game.name in GAMES and GAMES[game.name].source:
                    continue  # The file that was named on the command line takes its place.
                if game.name in games:
                    raise IllegalError(f'Another game is already called "{game.name}". Change this one\'s name.')
                games[game.name] = game
                notes = review(game.source, self.packs).notes if own else ()
                listed.append(Listed(game.name, game.title, game.summary, str(path), own, notes=notes))
            except RulesError as error:
                listed.append(Listed(path.name, path.name, "", str(path), own, str(error)))
        self.games, self.listed = games, listed

    def get(self, name: str) -> Game:
        return self.games[one_of(name, self.games, "a game")]

    def _own_file(self, name: str) -> Path:
        if not (file := next((each.file for each in self.listed if each.name == name and each.own), None)):
            raise IllegalError("That is not one of your own games.")
        return Path(file)

    def text(self, name: str) -> str:
        """Also of a file with a mistake, so that it can be mended."""
        if name not in self.games:
            return _read(self._own_file(name))
        if not self.games[name].source:
            raise IllegalError(f"{self.games[name].title} is built in, and has no file.")
        return self.games[name].source

    def copy(self, name: str) -> str:
        """The text of a game, under a name of its own. That name stays when the title is changed."""
        text, stem = self.text(name), name[: MAX_NAME - 8]
        new = next(each for number in count(2) if (each := f"{stem}-{number}") not in self.games)
        head, bracket, rest = re.split(r"(?m)^(\[)", text + "\n[", maxsplit=1)
        title = json.dumps(f"{self.games[name].title[: MAX_NAME - 7]} (ours)", ensure_ascii=False)
        head = re.sub(r"(?im)^name\s*=.*\n", "", head)
        head = re.sub(r"(?im)^title\s*=.*", lambda _: f'name = "{new}"\ntitle = {title}', head, count=1)
        return (head + bracket + rest).removesuffix("\n[")

    def save(self, text: str, replacing: str = "") -> FileGame:
        """Nothing is overwritten but the game being edited. That keeps its name, by which campaigns find it."""
        game = load_game(text, self.packs)
        if replacing in self.games and game.name != replacing:
            game = load_game(with_name(game.source, replacing), self.packs)
        path = self._own_file(replacing) if replacing else self._folder / f"game-{slug(game.name)}.toml"
        if (game.name in self.games and game.name != replacing) or (not replacing and path.exists()):
            raise IllegalError(f'There is already a game called "{game.name}". Change this one\'s name or title.')
        if not replacing and sum(each.own for each in self.listed) >= MAX_OWN_GAMES:
            raise IllegalError(f"A data folder is limited to {MAX_OWN_GAMES} games of your own.")
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise StorageError(f"{self._folder} cannot be made: {error.strerror}.") from error
        write_whole(path, game.source.encode())
        self.refresh()
        return game

    def remove(self, name: str) -> None:
        """Its campaigns play on, by their own copies."""
        try:
            self._own_file(name).unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"The game's file cannot be deleted: {error.strerror}.") from error
        self.refresh()
