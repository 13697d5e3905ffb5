"""A whole training run: each round draws scenes, then trains both models side by side."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import cv2
from tqdm import tqdm

from vision.scenes.library import Library, load_library
from vision.training.recipe import Recipe
from vision.training.shards import SCENES_PER_SHARD, drawn_example, write_shard

MODELS = ("finder", "reader")


@cache
def _library(art: tuple[Path, ...], recipe: Recipe) -> Library:
    cv2.setNumThreads(1)
    return load_library(art, recipe.fonts, recipe.held_out)


def _draw_shard(path: Path, scenes: int, art: tuple[Path, ...], recipe: Recipe) -> None:
    seeds = [f"{path.parent.name} {path.stem} {number}" for number in range(scenes)]
    write_shard(path, [drawn_example(_library(art, recipe), seed) for seed in seeds])


def _fit(*arguments: object) -> None:
    from vision.training.fit import fit

    fit(*arguments)  # type: ignore[arg-type]


def train(work: Path, recipe: Recipe, art: Sequence[Path] = ()) -> None:
    """Leave finder.onnx and reader.onnx in `work`. Whatever is finished there already is kept."""
    cores = os.cpu_count() or 1
    # Keeps glibc in the workers from returning every tensor's memory to the system, which slows each step.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**31))
    earlier = None
    for number, plan in enumerate(recipe.rounds, 1):
        folder = work / f"round-{number}"
        folder.mkdir(parents=True, exist_ok=True)
        sizes = {
            folder / f"scenes-{start:06}.npz": min(SCENES_PER_SHARD, plan.scenes - start)
            for start in range(0, plan.scenes, SCENES_PER_SHARD)
        }
        with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
            jobs = [
                pool.submit(_draw_shard, path, size, tuple(art), recipe)
                for path, size in sizes.items()
                if not path.exists()
            ]
            for job in tqdm(as_completed(jobs), f"{folder.name} scenes", len(jobs), unit="shard"):
                job.result()
        with ProcessPoolExecutor(len(MODELS), get_context("spawn")) as pool:
            jobs = [
                pool.submit(_fit, name, folder, earlier, list(sizes), steps, plan.learning_rate, max(1, cores // 2))
                for name, steps in zip(MODELS, (plan.finder_steps, plan.reader_steps), strict=True)
                if not (folder / f"{name}.onnx").exists()
            ]
            for job in as_completed(jobs):
                job.result()
        earlier = folder
    for name in MODELS:
        shutil.copy(folder / f"{name}.onnx", work)
