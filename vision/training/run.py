"""A whole training run: each round draws scenes, then trains its models side by side."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import cv2
from tqdm import tqdm

from rules.errors import MalformedError
from vision.geometry import Pyramid
from vision.networks.inspector import Inspector
from vision.networks.runtime import MODEL_FILES, SHIPPED_MODELS, VOTE_FILE
from vision.recogniser import Recogniser
from vision.scenes.library import Library, load_held_out, load_library
from vision.scenes.trials import Trial
from vision.stills.grouping import group
from vision.stills.voting import Vote
from vision.training.photos import LabelledPhoto, labelled_photos, photo_examples
from vision.training.recipe import Recipe, Round
from vision.training.shards import SCENES_PER_SHARD, drawn_example, lookalike_example, write_shard
from vision.training.vote import Judged, drawn_trials, fit_vote, judge, photo_trials, save_vote, with_review


@cache
def _library(art: tuple[Path, ...], recipe: Recipe) -> Library:
    cv2.setNumThreads(1)
    return load_library(art, recipe.fonts, recipe.held_out)


def _draw_shard(
    path: Path,
    scenes: int,
    art: tuple[Path, ...],
    recipe: Recipe,
    cutter: Path | None,
    photos: Sequence[LabelledPhoto],
) -> None:
    library, recogniser = _library(art, recipe), Recogniser(cutter) if cutter else None
    seeds = [f"{path.parent.name} {path.stem} {number}" for number in range(scenes)]
    kind = path.name.partition("-")[0]
    if kind in ("lookalikes", "mats"):
        examples = [lookalike_example(library, seed, recogniser, mat=kind == "mats") for seed in seeds]
    else:
        examples = [
            drawn_example(library, seed, recogniser, kind == "backs", kind == "hard", kind == "packs") for seed in seeds
        ]
    if recogniser:
        examples += [example for photo in photos for example in photo_examples(photo, recogniser)]
    write_shard(path, examples)


def _fit(name: str, folder: Path, earlier: Sequence[Path], plan: Round, from_shipped: bool) -> None:
    from vision.training.fit import fit  # Only these workers need torch.

    parent = {"outliner": "finder", "pack_outliner": "outliner"}.get(name)
    sources = (name, parent) if parent and not from_shipped else (name,)
    starts = (path for source in sources for each in earlier[::-1] if (path := each / f"{source}.pt").exists())
    shards = sorted(
        path for each in (*(earlier if plan.earlier_scenes_too else ()), folder) for path in each.glob("*.npz")
    )
    if name == "finder":
        # Its job is the indices, so a third of the scenes that have few is enough.
        shards = [
            path for number, path in enumerate(shards) if number % 3 == 0 or path.name.startswith(("scenes", "hard"))
        ]
    elif name == "outliner":
        # It has no room for other packs as well: with them it finds fewer of the backs that lie under other cards.
        shards = [path for path in shards if not path.name.startswith("packs")] or shards
    threads = max(1, (os.cpu_count() or 1) // 2)
    start = next(starts, SHIPPED_MODELS / f"{name}.onnx" if from_shipped else None)
    fit(name, folder, start, shards, plan.steps[name], plan.learning_rate, threads)


def _run_all(jobs: Sequence[Callable[[], None]], workers: int, title: str | None = None) -> None:
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        try:
            for job in tqdm(as_completed([pool.submit(job) for job in jobs]), title, len(jobs), disable=not title):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _judged(models: Path, trials: Iterable[Trial], title: str, inspector: Inspector | None = None) -> list[Judged]:
    recogniser, tables = Recogniser(models), []
    for trial in tqdm(trials, title):
        recogniser.dutch = trial.dutch
        table = judge(groups := group(recogniser.classified(picture := Pyramid(trial.picture))), trial)
        if inspector and groups:
            table = replace(table, findings=list(inspector.inspect(picture, [each.patch for each in groups])))
        tables.append(table)
    return tables


def train(
    work: Path,
    recipe: Recipe,
    art: Sequence[Path] = (),
    photo_folders: Sequence[Path] = (),
    vote_folders: Sequence[Path] = (),
) -> None:
    """Leave the models in `work`. Whatever is finished there already is kept."""
    photos, vote_photos = (
        [photo for each in folders for photo in labelled_photos(each)] for folders in (photo_folders, vote_folders)
    )
    fits_the_vote = recipe.vote_tables or recipe.review_tables
    held_out = load_held_out(art, recipe.held_out) if fits_the_vote else Library()
    if fits_the_vote and not (held_out.decks and held_out.backs and held_out.jokers):
        raise MalformedError("To fit the vote, the recipe must hold out a deck, a back and a joker of the artwork.")
    # For the workers: glibc would hand each tensor's memory back to the system, which slows every step.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(2**30), MALLOC_TRIM_THRESHOLD_=str(2**31), UPCARD_THREADS="1")
    earlier: list[Path] = []
    for number, plan in enumerate(recipe.rounds, 1):
        folder = work / f"round-{number}"
        folder.mkdir(parents=True, exist_ok=True)
        shards = [
            (folder / f"{kind}-{start:06}.npz", min(SCENES_PER_SHARD, count - start))
            for kind, count in plan.scene_counts.items()
            for start in range(0, count, SCENES_PER_SHARD)
        ]
        last = earlier[-1] if earlier else SHIPPED_MODELS
        cutter = last if (plan.reader_steps or plan.inspector_steps) and (earlier or recipe.from_shipped) else None
        drawing = [
            partial(_draw_shard, path, scenes, tuple(art), recipe, cutter, photos[shard :: len(shards)])
            for shard, (path, scenes) in enumerate(shards)
            if not path.exists()
        ]
        _run_all(drawing, min(8, os.cpu_count() or 1), f"{folder.name} scenes" if drawing else None)
        unfinished = [name for name, steps in plan.steps.items() if steps and not (folder / f"{name}.onnx").exists()]
        _run_all([partial(_fit, name, folder, earlier, plan, recipe.from_shipped) for name in unfinished], 2)
        for name in MODEL_FILES:
            if not (folder / name).exists():
                shutil.copy(last / name, folder)
        earlier.append(folder)
    for name in MODEL_FILES:
        shutil.copy(folder / name, work)
    if recipe.vote_tables:
        trials = chain(drawn_trials(held_out, recipe.vote_tables), photo_trials(vote_photos))
        save_vote(fit_vote(_judged(work, trials, "vote")), work / VOTE_FILE)
    if recipe.review_tables:
        # Other tables than the vote's own, of which it is too sure.
        trials = chain(drawn_trials(held_out, recipe.review_tables, "review"), photo_trials(vote_photos))
        tables = _judged(work, trials, "review", Inspector(work / "inspector.onnx"))
        save_vote(with_review(Vote.load(work / VOTE_FILE), tables), work / VOTE_FILE)
