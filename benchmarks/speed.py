"""A whole reading of each photo, decoding included, against stock YOLO26n's bare network on the same runtime."""

import tempfile
import time
from pathlib import Path

import click
import numpy as np

from vision.photos import load_photo, photos_in
from vision.recogniser import Recogniser
from vision.runtime import open_session
from vision.training.export import export_stock_yolo


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--passes", default=2)
def main(photos: Path, passes: int) -> None:
    """Needs the train extra, to export the stock network. UPCARD_THREADS sets the threads of both."""
    with tempfile.TemporaryDirectory() as folder:
        stock = open_session(export_stock_yolo(Path(folder)), fixed_size=True)
    recogniser, blank = Recogniser(), {stock.get_inputs()[0].name: np.zeros((1, 3, 736, 1280), np.float32)}
    paths, ours, theirs = photos_in(photos), [], []
    for path in paths[:3] + paths * passes:
        started = time.perf_counter()
        recogniser.read(load_photo(path))
        halfway = time.perf_counter()
        stock.run(None, blank)
        ours.append(halfway - started)
        theirs.append(time.perf_counter() - halfway)
    reading, network = np.array(ours[3:]) * 1000, np.mean(theirs[3:]) * 1000
    click.echo(
        f"reading: mean {reading.mean():.0f} ms, 95th percentile {np.percentile(reading, 95):.0f} ms; "
        f"YOLO26n: {network:.0f} ms"
    )
    click.echo(f"ratio of means {reading.mean() / network:.2f}")


if __name__ == "__main__":
    main()
