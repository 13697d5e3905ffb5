"""Makes the descriptors by which Waite-Smith tarot is read with no teaching. It needs no torch."""

from dataclasses import replace
from pathlib import Path

import click

from rules.shipped_packs import TAROT
from vision.identify.calibrating import spacing_of
from vision.identify.gallery import Gallery
from vision.identify.known import WAITE_SMITH_FILE, Example, KnownPack, save_descriptors
from vision.photos import load_photo, photos_in


@click.command()
@click.argument("scans", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(scans: Path) -> None:
    """Write models/waite-smith.npz from a folder of the 78 faces, each named as in the tarot pack."""
    examples = [Example.of(path.stem, load_photo(path)) for path in photos_in(scans)]
    names, looks = [each.name for each in examples], [each.look for each in examples]
    if odd := set(names) ^ {face.name for face in TAROT.faces}:
        raise click.ClickException(f"These are missing, or are not tarot cards: {', '.join(sorted(odd))}.")
    spacing = spacing_of(Gallery([replace(look, pixels=None) for look in looks]), names, looks)
    save_descriptors(KnownPack(TAROT, examples, spacing), WAITE_SMITH_FILE)


if __name__ == "__main__":
    main()
