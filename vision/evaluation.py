"""Scores readings against labelled photos."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from rules.errors import MalformedError
from rules.packs import FRENCH, Pack, is_reversed, parse, reverse, upright
from vision.photos import photos_in
from vision.reading import Reading


class _Line(msgspec.Struct):
    file: str
    cards: list[str] | str
    face_down: int | None = None
    tier: str = "all"
    partial: list[str] | str = ""
    reversed: list[str] | str | None = None


@dataclass(frozen=True)
class Label:
    path: Path
    cards: tuple[str, ...]
    face_down: int | None = None
    tier: str = "all"
    partial: tuple[str, ...] = ()
    """Cards of which so little shows that they may be read or not."""
    directed: bool = False
    """Whether it says which cards are reversed."""


def load_labels(folder: Path, packs: Sequence[Pack] = (FRENCH,)) -> list[Label]:
    """From labels.jsonl, or else from names such as `ks 7h.jpg` and `ks 7h_second try.jpg`."""
    listing = folder / "labels.jsonl"
    labels = []
    where = str(listing)
    try:
        if not listing.exists():
            for path in photos_in(folder):
                where = f"With no labels.jsonl, a photo is named after its cards. {path.name}"
                cards = parse(path.stem.partition("_")[0].replace("-", " "), packs)
                labels.append(Label(path, cards, directed=True))
            return labels
        for number, text in enumerate(listing.read_text(encoding="utf-8-sig").split("\n"), 1):
            where = f"{listing}, line {number}"
            if text.strip():
                labels.append(_label(folder, msgspec.json.decode(text, type=_Line, strict=False), packs))
    except ValueError as error:
        raise MalformedError(f"{where}: {error}") from error
    return labels


def _label(folder: Path, line: _Line, packs: Sequence[Pack]) -> Label:
    def codes(cards: list[str] | str) -> tuple[str, ...]:
        return tuple(code for text in ([cards] if isinstance(cards, str) else cards) for code in parse(text, packs))

    turned = codes(line.reversed or "")
    cards = tuple(reverse(card) if card in turned else card for card in codes(line.cards))
    directed = line.reversed is not None or any(map(is_reversed, cards))
    path, tier = folder / line.file.replace("\\", "/"), line.tier.strip().casefold()
    return Label(path, cards, line.face_down, tier, codes(line.partial), directed)


@dataclass(frozen=True)
class Comparison:
    expected: int
    missed: list[str]
    extra: list[str]
    asked: bool
    backs_right: bool | None

    @classmethod
    def of(cls, cards: Iterable[str], face_down: int | None, reading: Reading) -> "Comparison":
        truth, read = Counter(cards), Counter(card.card for card in reading.faces if card.card)
        asked = not all(card.sure for card in reading.faces)
        backs_right = None if face_down is None else face_down == reading.face_down
        return cls(truth.total(), list((truth - read).elements()), list((read - truth).elements()), asked, backs_right)

    @classmethod
    def labelled(cls, label: Label, reading: Reading) -> "Comparison":
        if not label.directed:
            faces = (replace(seen, card=seen.card and upright(seen.card)) for seen in reading.cards)
            reading = replace(reading, cards=tuple(faces))
        plain = cls.of(label.cards, label.face_down, reading)
        return replace(plain, extra=[card for card in plain.extra if upright(card) not in label.partial])

    @property
    def whole(self) -> bool:
        return not self.missed and not self.extra


def figures(comparisons: list[Comparison]) -> dict[str, float | None]:
    def share(flags: list[bool]) -> float | None:
        return round(sum(flags) / len(flags), 4) if flags else None

    cards = sum(each.expected for each in comparisons)
    return {
        "photos": len(comparisons),
        "cards": cards,
        "whole_photo": share([each.whole for each in comparisons]),
        "silently_wrong": share([not each.whole and not each.asked for each in comparisons]),
        "asked": share([each.asked for each in comparisons]),
        "cards_found": round(1 - sum(len(each.missed) for each in comparisons) / cards, 4) if cards else None,
        "face_down_right": share([each.backs_right for each in comparisons if each.backs_right is not None]),
    }
