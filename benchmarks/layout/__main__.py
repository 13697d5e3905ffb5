"""Checks each moment of each game on each page, at each of the page's sizes."""

import io
import re
import shutil
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import click
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from benchmarks.layout.moments import FILLS, Upcard
from benchmarks.layout.screens import SCREENS, showing

_SHEET_WIDTH, _SHEET_HEIGHT, _CAPTION = 1980, 1600, 16
_WIDEST = 652


def _save_sheets(shots: list[tuple[str, bytes]], stem: Path) -> None:
    pictures = [Image.open(io.BytesIO(shot)) for _, shot in shots]
    for picture in pictures:
        picture.thumbnail((_WIDEST, _SHEET_HEIGHT))
    width, height = pictures[0].width + 8, pictures[0].height + _CAPTION
    columns = _SHEET_WIDTH // width
    each = columns * (_SHEET_HEIGHT // height)
    for first in range(0, len(pictures), each):
        shown = pictures[first : first + each]
        sheet = Image.new("RGB", (columns * width, -(-len(shown) // columns) * height), "white")
        for place, picture in enumerate(shown):
            x, y = place % columns * width, place // columns * height
            sheet.paste(picture, (x, y + _CAPTION))
            ImageDraw.Draw(sheet).text((x, y + 2), shots[first + place][0], "black")
        sheet.save(f"{stem}-{first // each + 1}.png")


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, help="The default is every shipped game, and one at the limits.")
@click.option("--fill", "fills", multiple=True, type=click.Choice(FILLS), default=FILLS)
@click.option("--page", "pages", multiple=True, type=click.Choice(list(SCREENS)), default=list(SCREENS))
@click.option("--size", "sizes", multiple=True, help="Only this one of a page's sizes, as in 320x568.")
@click.option("--moment", "pattern", default="", help="Only the moments whose names match this expression.")
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="A folder for contact sheets.")
def main(
    games: list[str], fills: list[str], pages: list[str], sizes: list[str], pattern: str, pictures: Path | None
) -> None:
    checked, failed = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as data, closing(Upcard(Path(data))) as upcard, sync_playwright() as playwright:
        moments = [each for game in games or upcard.games for fill in fills for each in upcard.moments(game, fill)]
        moments = [each for each in moments if re.search(pattern, each.name)]
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        for name in pages:
            with showing(browser, upcard, name) as shown:
                for size in shown.screen.sizes:
                    label, shots = f"{size[0]}x{size[1]}", []
                    for moment in shown.worth_seeing(moments) if label in sizes or not sizes else ():
                        faults = shown.faults(moment, size)
                        checked[name] += 1
                        failed[name] += bool(faults)
                        if faults:
                            click.echo(f"{name} {label}, {moment.name}: {len(faults)}: {'; '.join(faults[:3])}")
                        if pictures:
                            shots.append((moment.name, shown.screenshot()))
                    if pictures and shots:
                        pictures.mkdir(exist_ok=True)
                        _save_sheets(shots, pictures / f"{name}-{label}")
    for name in pages:
        click.echo(f"{name}: {failed[name]} of {checked[name]} layouts have a fault")
    raise SystemExit(failed.total() > 0)


main()
