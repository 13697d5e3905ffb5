"""A whole training run: each round draws scenes, then trains both models side by side."""

import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
from tqdm import tqdm

from vision.recogniser import Recogniser
from vision.runtime import SHIPPED_MODELS
from vision.scenes.library import Library, load_library
from vision.training.photos import LabelledPhoto, labelled_photos, photo_examples
from vision.training.recipe import Recipe, Round
from vision.training.shards import SCENES_PER_SHARD, drawn_example, write_shard

MODELS = ("finder", "reader")


@cache
def _library(art: tuple[Path, ...], recipe: Recipe) -> Library:
    cv2.setNumThreads(1)
    return load_library(art, recipe.fonts, recipe.held_out)


def _draw_shard(
    path: Path,
    scenes: int,
    art: tuple[Path, ...],
    recipe: Recipe,
    earlier: Path | None,
    photos: Sequence[LabelledPhoto],
) -> None:
    library, recogniser = _library(art, recipe), Recogniser(earlier) if earlier else None
    seeds = [f"{path.parent.name} {path.stem} {number}" for number in range(scenes)]
    examples = [
        drawn_example(library, seed, recogniser.finder if recogniser else None, path.name.startswith("backs"))
        for seed in seeds
    ]
    if recogniser:
        examples += [example for photo in photos for example in photo_examples(photo, recogniser)]
    write_shard(path, examples)


def _fit(name: str, folder: Path, earlier: Path | None, plan: Round) -> None:
    from vision.training.fit import fit  # Only these two workers need torch.

    shards = sorted(folder.glob("*.npz"))
    steps = plan.finder_steps if name == "finder" else plan.reader_steps
    fit(name, folder, earlier, shards, steps, plan.learning_rate, max(1, (os.cpu_count() or 1) // 2))


def _run_all(jobs: Sequence[Callable[[], None]], workers: int, title: str | None = None) -> None:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        try:
            for job in tqdm(as_completed([pool.submit(job) for job in jobs]), title, len(jobs), disable=not title):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def train(work: Path, recipe: Recipe, art: Sequence[Path] = (), photo_folders: Sequence[Path] = ()) -> None:
    """Leave both models in `work`, with the shipped voting weights. Whatever is finished there already is kept."""
    photos = [photo for folder in photo_folders for photo in labelled_photos(folder)]
    # For the workers: glibc would hand each tensor's memory back to the system, which slows every step.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**31), UPCARD_THREADS="1")
    earlier = None
    for number, plan in enumerate(recipe.rounds, 1):
        folder = work / f"round-{number}"
        folder.mkdir(parents=True, exist_ok=True)
        shards = [
            (folder / f"{kind}-{start:06}.npz", min(SCENES_PER_SHARD, count - start))
            for kind, count in (("scenes", plan.scenes), ("backs", plan.back_scenes))
            for start in range(0, count, SCENES_PER_SHARD)
        ]
        drawing = [
            partial(_draw_shard, path, scenes, tuple(art), recipe, earlier, photos[shard :: len(shards)])
            for shard, (path, scenes) in enumerate(shards)
            if not path.exists()
        ]
        _run_all(drawing, min(8, os.cpu_count() or 1), f"{folder.name} scenes" if drawing else None)
        _run_all(
            [partial(_fit, name, folder, earlier, plan) for name in MODELS if not (folder / f"{name}.onnx").exists()],
            len(MODELS),
        )
        shutil.copy(SHIPPED_MODELS / "voting.json", folder)
        earlier = folder
    for name in ("finder.onnx", "reader.onnx", "voting.json"):
        shutil.copy(folder / name, work)
