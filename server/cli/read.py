"""`upcard read`, `upcard watch` and `upcard eval`: the recogniser alone."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rules.packs import face_name, is_reversed, pack_name
from rules.packs import label as card_label
from rules.state import Json
from server.cli.options import FOLDER, json_option

if TYPE_CHECKING:
    from server.packs.decks import Decks
    from vision.geometry import Image
    from vision.reading import Reading, SeenCard
    from vision.recogniser import Recogniser

_deck = click.option(
    "--deck",
    "decks",
    metavar="PACK",
    multiple=True,
    help="french (the default), tarot, a pack's file, or a folder of scans. Give it again for each further pack.",
)
_dutch = click.option("--dutch", is_flag=True, help="Read V as a queen, not as a French jack.")
_models = click.option("--models", type=FOLDER, help="A folder with other models, as `upcard train` leaves them.")
_data = click.option("--data", type=FOLDER, help="Use the deck that was taught in this data folder.")


def _decks(names: Sequence[str]) -> Decks:
    from server.packs.decks import open_decks

    return open_decks(names, lambda fault: click.echo(fault, err=True))


def _recogniser(decks: Decks, models: Path | None, dutch: bool, data: Path | None) -> Recogniser:
    from server.storage.folder import TAUGHT_FILE
    from vision.identify.reader import PackRecogniser
    from vision.networks.runtime import SHIPPED_MODELS
    from vision.stills.teaching import TeachingError

    models, taught = models or SHIPPED_MODELS, data and data / TAUGHT_FILE
    try:
        return PackRecogniser(decks.pictured, models, french=decks.french, dutch=dutch, taught=taught)
    except (OSError, TeachingError) as error:
        raise click.ClickException(str(error)) from error


def _card(card: SeenCard, reading: Reading) -> Json:
    code = card.card
    entry = {
        "card": code and face_name(code),
        "pack": code and pack_name(code),
        "reversed": bool(code and is_reversed(code)),
        "confidence": round(card.confidence, 3),
        "sure": card.sure,
        "at": reading.place(card),
    }
    return entry if card.sure else entry | {"guesses": list(map(face_name, card.guesses))}


def _in_words(cards: list[Json], face_down: int) -> str:
    names = [f"{card['card'] or ''}{' reversed' * card['reversed']}{'?' * (not card['sure'])}" for card in cards]
    listed = (", " if any(" " in name for name in names) else " ").join(names)
    return ", ".join(filter(None, [listed, f"{face_down} face down" if face_down else ""])) or "no cards"


def _save_drawing(folder: Path, photo: Path, picture: Image, taken: set[Path]) -> None:
    """Never over the photo itself, nor over the drawing of another with the same name."""
    from vision.photos import as_jpeg

    path = folder / f"{photo.stem}.jpg"
    while path.resolve() in taken:
        path = path.with_stem(f"{path.stem}-read")
    taken.add(path.resolve())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_jpeg(picture))
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from error


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@json_option
@click.option(
    "--annotate",
    "drawings",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Draw what was seen, into this folder.",
)
@_deck
@_dutch
@_models
@_data
def read(
    images: tuple[str, ...],
    as_json: bool,
    drawings: Path | None,
    decks: tuple[str, ...],
    dutch: bool,
    models: Path | None,
    data: Path | None,
) -> None:
    """Read the cards in photos."""
    from vision.advice import ADVICE, troubles
    from vision.annotate import annotate
    from vision.photos import PhotoError, load_photo

    recogniser, failed = _recogniser(_decks(decks), models, dutch, data), False
    taken = {Path(name).resolve() for name in images} if drawings else set()
    for name in images:
        try:
            picture = load_photo(Path(name))
        except PhotoError as error:
            failed = True
            click.echo(
                json.dumps({"file": name, "error": str(error)}) if as_json else f"{name}: {error}", err=not as_json
            )
            continue
        reading = recogniser.read(picture)
        cards = [_card(card, reading) for card in reading.faces]
        found = troubles(picture, reading)
        if as_json:
            click.echo(json.dumps({"file": name, "cards": cards, "face_down": reading.face_down, "troubles": found}))
        else:
            click.echo(f"{name}: {_in_words(cards, reading.face_down)}")
            for trouble in found:
                click.echo(f"  {ADVICE[trouble]}", err=True)
        if drawings:
            _save_drawing(drawings, Path(name), annotate(picture, reading), taken)
    sys.exit(int(failed))


@click.command()
@click.argument("source")
@json_option
@click.option(
    "--zones", "zones_file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Zones, as JSON."
)
@_deck
@_dutch
@_models
@_data
def watch(
    source: str,
    as_json: bool,
    zones_file: Path | None,
    decks: tuple[str, ...],
    dutch: bool,
    models: Path | None,
    data: Path | None,
) -> None:
    """Report each new table in a camera, a video, a stream or a folder of photos."""
    from vision.sources import Source
    from vision.sources.base import SourceError
    from vision.watcher import Watcher, new_tables
    from vision.zones import load_zones, stacked_zones

    zones = load_zones(zones_file) if zones_file else stacked_zones()
    watcher = Watcher(_recogniser(_decks(decks), models, dutch, data), zones)
    try:
        for table in new_tables(watcher, Source(source).frames()):
            cards = [
                _card(card.seen, table.reading) | {"zone": card.zone} for card in table.cards if not card.seen.face_down
            ]
            line = {"time": round(table.time, 2), "cards": cards, "face_down": table.reading.face_down}
            click.echo(
                json.dumps(line) if as_json else f"{table.time:7.1f} s  {_in_words(cards, table.reading.face_down)}"
            )
    except SourceError as error:
        raise click.ClickException(str(error)) from error
    except KeyboardInterrupt:
        pass


@click.command("eval")
@click.argument("folder", type=FOLDER)
@json_option
@click.option(
    "--misses", metavar="DIR", type=click.Path(path_type=Path), help="Draw the misread photos, into this folder."
)
@_deck
@_dutch
@_models
@_data
def evaluate(
    folder: Path,
    as_json: bool,
    misses: Path | None,
    decks: tuple[str, ...],
    dutch: bool,
    models: Path | None,
    data: Path | None,
) -> None:
    """Score the models on photos that are listed in labels.jsonl, or named after their cards."""
    from vision.annotate import annotate
    from vision.evaluation import Comparison, figures, load_labels
    from vision.photos import PhotoError, load_photo

    opened = _decks(decks)
    labels, recogniser = load_labels(folder, opened.packs), _recogniser(opened, models, dutch, data)
    if not labels:
        raise click.ClickException(f"{folder} holds no labelled photo.")
    tiers, failed, taken = defaultdict(list), False, {label.path.resolve() for label in labels}
    for label in labels:
        try:
            picture = load_photo(label.path)
        except PhotoError as error:
            failed = True
            click.echo(f"{label.path}: {error}", err=True)
            continue
        reading = recogniser.read(picture)
        comparison = Comparison.labelled(label, reading)
        tiers[label.tier].append(comparison)
        if not comparison.whole or comparison.backs_right is False:
            missed, extra = (
                " ".join(map(card_label, cards)) or "none" for cards in (comparison.missed, comparison.extra)
            )
            click.echo(f"{label.path.name}: missed {missed}, extra {extra}, {reading.face_down} face down", err=as_json)
            if misses:
                _save_drawing(misses, label.path, annotate(picture, reading), taken)
    scores = {tier: figures(comparisons) for tier, comparisons in tiers.items()}
    if as_json:
        click.echo(json.dumps(scores))
    for tier, row in {} if as_json else scores.items():
        click.echo(f"{tier}: " + ", ".join(f"{key} {value}" for key, value in row.items() if value is not None))
    sys.exit(int(failed))
