"""`upcard packs`: teaching a deck of one's own, and looking at what was taught."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rules.packs import Pack
from rules.shipped_packs import SHIPPED
from server.cli.options import json_option

if TYPE_CHECKING:
    from server.packs.sources import Scan
    from server.packs.taught import TaughtPack

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.group()
def packs() -> None:
    """Teach Upcard a deck of your own."""


@packs.command("list")
@json_option
def list_packs(as_json: bool) -> None:
    """List the packs that come with Upcard."""
    for pack in SHIPPED.values():
        row = {"name": pack.name, "cards": len(pack.cards), "reversible": pack.reversible}
        click.echo(json.dumps(row) if as_json else f"{pack.name}: {len(pack.cards)} cards")


def _grid(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (size := re.fullmatch(r"\s*(\d{1,3})\s*[xX×*]\s*(\d{1,3})\s*", text)):
        raise click.BadParameter("give the columns and then the rows, as in 10x7.")
    return int(size[1]), int(size[2])


@packs.command()
@click.argument("file", type=_NEW_FILE)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--photos", is_flag=True, help="Each source is a photo of cards that lie apart, in rows.")
@click.option("--grid", metavar="COLUMNSxROWS", callback=_grid, help="Each source is a sheet of cards.")
@click.option("--names", metavar='"A, B, ..."', help="The cards of the photos or sheets, row by row.")
@click.option("--details", type=_FILE, help="A CSV table of names, copies, texts and traits.")
@click.option("--back", type=_FILE, help="A scan of the back, or with --photos a photo of it.")
@click.option("--like", type=click.Choice(list(SHIPPED), case_sensitive=False), help="Take this pack's names.")
@click.option("--reversible/--one-way", default=None, help="Whether a card that lies upside down is reversed.")
@click.option("--also", is_flag=True, help="Keep a card's earlier pictures beside its new one.")
def teach(
    file: Path,
    sources: tuple[Path, ...],
    photos: bool,
    grid: tuple[int, int] | None,
    names: str | None,
    details: Path | None,
    back: Path | None,
    like: str | None,
    reversible: bool | None,
    also: bool,
) -> None:
    """Make the pack in FILE, or add to it.

    A SOURCE is a folder or zip of scans that are named after their cards, or one such scan.
    """
    from server.packs import teaching
    from server.packs.details import with_details
    from server.packs.taught import TaughtPack

    if photos and grid:
        raise click.UsageError("Give --photos or --grid, not both.")
    if not (sources or details or back or like or reversible is not None):
        raise click.UsageError("Give the pack's file, and then the pictures to teach it from.")
    if names and not (photos or grid):
        raise click.UsageError("--names goes with --photos or --grid. Scans are named after their files.")
    taught = (
        TaughtPack.load(file) if file.exists() else TaughtPack(SHIPPED.get(like or "") or teaching.own_pack(file.stem))
    )
    if like and taught.pack.name != like:
        raise click.ClickException(f"{file} has names of its own already. Teach a new file with --like.")
    pack = with_details(taught.pack, details) if details else taught.pack
    if reversible is not None:
        pack = replace(pack, reversible=reversible)
    scans = [scan for source in sources for scan in _scans(source, photos, grid)]
    scans += [replace(scan, name="back") for scan in _scans(back, photos, None)[:1]] if back else []
    order = [name for name in re.split(";" if ";" in names else "[,\n]", names) if name.strip()] if names else []
    lesson = teaching.teach(replace(taught, pack=pack), scans, order, also=also)
    for where, name in lesson.learned if photos or grid else ():
        click.echo(f"{where.rstrip(',')}: {name or 'the back'}")
    for fault in lesson.faults:
        click.echo(fault, err=True)
    if lesson.learned or not lesson.faults:
        _save(lesson.taught, file)
        _report_look_alikes(lesson.taught, {name for _, name in lesson.learned})
    sys.exit(int(bool(lesson.faults)))


def _scans(source: Path, photos: bool, grid: tuple[int, int] | None) -> list[Scan]:
    from server.packs.sources import cells_of, laid_out_in, opened, scans_in
    from vision.photos import photos_in
    from vision.recogniser import Recogniser

    def progress(files: Sequence[str]) -> Iterator[str]:
        with click.progressbar(files, label="Reading pictures", file=sys.stderr) as bar:
            yield from bar

    if not (photos or grid):
        return scans_in(source, progress)
    if not (paths := photos_in(source) if source.is_dir() else [source]):
        raise click.ClickException(f"{source} holds no pictures.")
    if grid:
        return [scan for path in paths for scan in cells_of(opened(path), path.name, *grid)]
    recogniser = Recogniser()
    return [scan for path in paths for scan in laid_out_in(opened(path), path.name, recogniser)]


def _save(taught: TaughtPack, file: Path) -> None:
    from server.storage.errors import StorageError

    try:
        taught.save(file)
    except StorageError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"{file}: {_summary(taught)}")


def _summary(taught: TaughtPack) -> str:
    from vision.identify.known import BACK

    if taught.pack.name == "tarot" and not taught.pictures.keys() - {BACK}:
        return f"Its faces are read as Waite-Smith's, with {'its own' if taught.pictures else 'no'} back."
    faces, waiting = len(taught.pictures.keys() - {BACK}), taught.untaught
    rest = f" {len(waiting)} to go, starting with {', '.join(waiting[:3])}." if waiting else ""
    return f"{faces} face{'s' * (faces != 1)} taught, and {'the' if BACK in taught.pictures else 'no'} back.{rest}"


def _report_look_alikes(taught: TaughtPack, names: Collection[str]) -> bool:
    from server.packs.decks import cache_for
    from server.packs.teaching import look_alikes

    if not names or len(taught.pictures) < 2:
        return False
    steps = taught.picture_count + sum(len(taught.pictures[name]) for name in names)
    with click.progressbar(length=steps, label="Comparing the cards", file=sys.stderr) as bar:
        pairs = look_alikes(taught.known(cache_for(taught), bar.update), names, bar.update)
    for pair in pairs:
        first, second = (f'"{name}"' if name else "the back" for name in pair)
        click.echo(f"These look alike: {first} and {second}.")
    if pairs:
        click.echo("If one card was given twice, remove or teach again the wrong one. Else Upcard may ask which it is.")
    return bool(pairs)


@packs.command()
@click.argument("file", type=_FILE)
def check(file: Path) -> None:
    """Say which cards look alike, and which have no picture."""
    from server.packs.taught import TaughtPack

    click.echo(f"{file}: {_summary(taught := TaughtPack.load(file))}")
    if not _report_look_alikes(taught, taught.pictures.keys()):
        click.echo("No two cards look alike.")


@packs.command()
@click.argument("pack")
@json_option
@click.option("--sheet", type=_NEW_FILE, help="Draw the taught pictures with their names, as this JPEG file.")
def show(pack: str, as_json: bool, sheet: Path | None) -> None:
    """List the faces of a pack's file, or of a pack that comes with Upcard."""
    from server.packs.taught import TaughtPack
    from vision.annotate import contact_sheet
    from vision.photos import as_jpeg

    taught = TaughtPack(SHIPPED[pack.casefold()]) if pack.casefold() in SHIPPED else TaughtPack.load(Path(pack))
    if sheet and (sheet.suffix.lower() not in (".jpg", ".jpeg") or not taught.pictures):
        raise click.UsageError("--sheet needs a taught pack, and a file name that ends in .jpg.")
    click.echo(json.dumps(asdict(taught.pack) | {"untaught": taught.untaught}) if as_json else _listed(taught.pack))
    if sheet:
        try:
            sheet.write_bytes(as_jpeg(contact_sheet(taught.shown()), 8000))
        except OSError as error:
            raise click.ClickException(f"{sheet} cannot be written: {error.strerror}.") from error


def _listed(pack: Pack) -> str:
    lines = []
    for face in pack.faces:
        notes = [f"{face.copies} copies"] * (face.copies != 1) + [
            f"{key} {value}" for key, value in face.traits.items()
        ]
        lines.append(f"{face.name} ({', '.join(notes)})" if notes else face.name)
    return "\n".join(lines)


@packs.command()
@click.argument("file", type=_FILE)
@click.argument("cards", metavar="CARD...", nargs=-1, required=True)
def remove(file: Path, cards: tuple[str, ...]) -> None:
    """Take cards, or the back, out of a pack."""
    from server.packs.taught import TaughtPack
    from server.packs.teaching import without

    _save(without(TaughtPack.load(file), cards), file)
