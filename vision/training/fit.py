"""Trains one model for one round, and picks up where it was stopped."""

import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from random import Random

import cv2
import torch
from tqdm import tqdm
from ultralytics.nn.tasks import PoseModel
from ultralytics.utils.torch_utils import intersect_dicts

from vision.training import networks
from vision.training.batches import batch_maker
from vision.training.export import export
from vision.training.restore import restore

_SECONDS_BETWEEN_SAVES = 60
_WARM_UP_STEPS = 150
_BATCHES_FOR_RANGES = 8


def fit(
    name: str,
    folder: Path,
    start: Path | None,
    shards: Sequence[Path],
    steps: int,
    learning_rate: float,
    threads: int,
) -> None:
    """Write `name`.pt and `name`.onnx into `folder`, starting from `start`, a checkpoint or an export."""
    torch.set_num_threads(threads)
    cv2.setNumThreads(1)
    # Weights that decay towards zero would otherwise slow a CPU down many times over.
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model = networks.build(name, device).train()
    groups = [
        {"params": [weights for weights in model.parameters() if weights.ndim > 1], "weight_decay": 0.03},
        {"params": [weights for weights in model.parameters() if weights.ndim <= 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    make_batch = batch_maker(name, shards)
    checkpoint, done = folder / f"{name}.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    elif start and start.suffix == ".onnx":
        restore(model, start, torch.cat([make_batch(Random(seed))["img"] for seed in range(4)]).to(device))
    elif start:
        # The outliner's first start is the finder, of which only the backbone fits.
        earlier = torch.load(start, map_location=device)["model"]
        model.load_state_dict(intersect_dicts(earlier, model.state_dict()), strict=False)
    if name == "inspector" or (start and name.endswith(start.stem)):
        # The first layers find edges and colours. They are settled by now, and the dearest to train.
        for layer in model.model[: 2 if isinstance(model, PoseModel) else 1]:
            layer.requires_grad_(False).eval()

    progress = tqdm(
        range(done, steps),
        f"{folder.name} {name} on {device}",
        steps,
        initial=done,
        position=int(name == "reader"),
        mininterval=2,
    )
    saved_at, recent_loss = time.monotonic(), 0.0
    for step in progress:
        for group in optimiser.param_groups:
            group["lr"] = learning_rate * min((step + 1) / _WARM_UP_STEPS, 1.005 - step / steps)
        batch = make_batch(Random(f"{folder.name} {step}"))
        loss = networks.loss(model, {key: value.to(device) for key, value in batch.items()})
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 10)
        optimiser.step()
        recent_loss += (loss.item() - recent_loss) / min(step - done + 1, 200)
        progress.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
        if step + 1 == steps or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            unfinished = checkpoint.with_suffix(".part")
            torch.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}, unfinished)
            unfinished.replace(checkpoint)
            saved_at = time.monotonic()
    with warnings.catch_warnings(action="ignore"):
        export(model, [make_batch(Random(seed)) for seed in range(_BATCHES_FOR_RANGES)], folder / f"{name}.onnx")
