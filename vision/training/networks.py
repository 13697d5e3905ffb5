"""The models and their losses."""

import math
from collections import OrderedDict
from types import MethodType
from typing import Any

import timm
import torch
from torch.nn import functional
from torch.utils._pytree import tree_map
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import ClassificationModel, PoseModel
from ultralytics.utils.tal import TaskAlignedAssigner

from vision.networks.inspector import FINDINGS, PRETRAINED, VIEW_SIZE
from vision.networks.labels import MARKS
from vision.networks.runtime import SHIPPED_MODELS
from vision.training.batches import OUTLINER_STRIDE, Batch
from vision.training.samples import NO_SUIT

# For top, bottom, the card's centre and the card's axis.
_KEYPOINT_WEIGHTS = torch.tensor([1, 1, 0.25, 1])


def _keypoint_loss(found: torch.Tensor, true: torch.Tensor, shown: torch.Tensor, area: torch.Tensor) -> torch.Tensor:
    """Distance over size. The stock loss flattens out, so an index found upside down would stay so."""
    distance = ((found[..., :2] - true[..., :2]).square().sum(-1) / area + 1e-4).sqrt()
    return (distance * shown * _KEYPOINT_WEIGHTS.to(found.device)).sum(1).mean()


class _ByWhatShows(TaskAlignedAssigner):  # type: ignore[misc]
    """Each anchor learns the card that shows at its place. By boxes alone, cards that overlap compete for anchors."""

    owners: torch.Tensor
    """For each picture and anchor, a card's number among the picture's labels, or -1."""

    def select_candidates_in_gts(self, anchors: torch.Tensor, boxes: torch.Tensor, *_: torch.Tensor) -> torch.Tensor:
        return self.owners[:, None] == torch.arange(boxes.shape[1], device=boxes.device)[:, None]


def _in_full_precision(layer: torch.nn.Conv2d, pictures: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cpu", enabled=False):
        return torch.nn.Conv2d.forward(layer, pictures.float()).to(pictures.dtype)


def _inspector() -> torch.nn.Module:
    """What it has learned from real photos of everything tells it more about clutter than drawn scenes can."""
    pretrained = timm.create_model(PRETRAINED, pretrained=True)
    for layer in pretrained.modules():
        if isinstance(layer, torch.nn.Conv2d) and layer.groups > 1:
            # In bfloat16, learning such a layer takes up to thirty times as long.
            layer.forward = MethodType(_in_full_precision, layer)
    stem = torch.nn.Sequential(pretrained.conv_stem, pretrained.bn1, pretrained.blocks[0])
    # It is not pooled, since where an edge lies says whether the outline fits.
    cells = math.prod(math.ceil(side / 32) for side in VIEW_SIZE)
    head = torch.nn.Linear(pretrained.num_features * cells, len(FINDINGS))
    torch.nn.init.zeros_(head.weight)
    layers = torch.nn.Sequential(stem, *pretrained.blocks[1:], torch.nn.Flatten(), torch.nn.Dropout(0.2), head)
    return torch.nn.Sequential(OrderedDict(model=layers))


def build(name: str, device: torch.device) -> torch.nn.Module:
    if name == "inspector":
        return _inspector().to(device, memory_format=torch.channels_last)
    name = name.removeprefix("pack_")  # The two outliners differ only in what they have learned.
    definition = str(SHIPPED_MODELS / f"{name}.yaml")
    model = (ClassificationModel if name == "reader" else PoseModel)(definition, verbose=False)
    if name == "outliner":
        # For training only. Drawing the cards' edges gives it something to learn at every pixel.
        features = model.model[-1].cv2[0][0].conv.in_channels
        model.outlines = torch.nn.Sequential(torch.nn.Conv2d(features, 2 * 4 * 4, 1), torch.nn.PixelShuffle(4))
    model = model.to(device, memory_format=torch.channels_last)
    if isinstance(model, PoseModel):
        model.args = get_cfg(overrides={"box": 4.0, "cls": 2.0, "dfl": 1.5, "pose": 4.0, "kobj": 0.0})
        model.criterion = model.init_criterion()
        model.criterion.keypoint_loss = _keypoint_loss
    if name == "outliner":
        model.criterion.assigner = _ByWhatShows(topk=10, num_classes=3, alpha=0.5, beta=4.0, stride=[OUTLINER_STRIDE])
    return model


def _forward(model: torch.nn.Module, pictures: torch.Tensor) -> Any:
    """In bfloat16 on a processor that has it, which is twice as fast. On any other it is many times slower."""
    quick = pictures.is_cpu and torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast("cpu", torch.bfloat16, enabled=quick):
        found = model(pictures)
    return tree_map(torch.Tensor.float, found)


def loss(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    found = _forward(model, batch["img"])
    if isinstance(model, PoseModel):
        model.criterion.assigner.owners = batch.get("owners")
        total = model.loss(batch, found)[0].sum() / len(batch["img"])
        if "outlines" in batch:
            drawn = model.outlines(found["feats"][0])
            total += 6 * functional.binary_cross_entropy_with_logits(drawn, batch["outlines"])
        return total
    if "findings" in batch:
        return functional.cross_entropy(found, batch["findings"], label_smoothing=0.01)
    marks = functional.cross_entropy(found[:, : len(MARKS)], batch["marks"], label_smoothing=0.002)
    suits = functional.cross_entropy(
        found[:, len(MARKS) :], batch["suits"], ignore_index=NO_SUIT, label_smoothing=0.002
    )
    return marks + suits
