"""The models and their losses."""

from importlib.resources import files

import torch
from safetensors.torch import load_file
from torch.nn import functional
from torchvision.models import resnet18
from ultralytics.cfg import get_cfg
from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import ClassificationModel, PoseModel

from vision.labels import KINDS, MARKS
from vision.training.batches import Batch
from vision.training.pretrained import resnet_file
from vision.training.samples import NO_SUIT

# For top, bottom, the card's centre and the card's axis.
_KEYPOINT_WEIGHTS = torch.tensor([1, 1, 0.25, 1])


def _keypoint_loss(found: torch.Tensor, true: torch.Tensor, shown: torch.Tensor, area: torch.Tensor) -> torch.Tensor:
    """Distance over size. The stock loss flattens out, so an index found upside down would stay so."""
    distance = ((found[..., :2] - true[..., :2]).square().sum(-1) / area + 1e-4).sqrt()
    return (distance * shown * _KEYPOINT_WEIGHTS.to(found.device)).sum(1).mean()


def _inspector() -> torch.nn.Module:
    """The first half of a ResNet-18 that has seen ImageNet, which carries over to designs that no scene has."""
    resnet = resnet18()
    resnet.load_state_dict(load_file(resnet_file()))
    for weights in resnet.parameters():
        if weights.ndim == 4:
            # These are so large that a step would hardly move them. Batch normalisation undoes the scaling.
            weights.data *= 0.15
    stem = resnet.conv1.requires_grad_(False), resnet.bn1.requires_grad_(False), resnet.relu, resnet.maxpool
    # No pooling, because where the edges lie in the view is half of the evidence.
    head = Conv(256, 48, act=torch.nn.ReLU()), Conv(48, 96, (6, 4), p=0, act=torch.nn.ReLU())
    body = resnet.layer1, resnet.layer2, resnet.layer3[0]
    return torch.nn.Sequential(*stem, *body, *head, torch.nn.Flatten(), torch.nn.Linear(96, len(KINDS)))


def build(name: str, device: torch.device) -> torch.nn.Module:
    if name == "inspector":
        return _inspector().to(device, memory_format=torch.channels_last)
    definition = str(files("models") / f"{name}.yaml")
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
    return model


def loss(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    if isinstance(model, PoseModel):
        found = model(batch["img"])
        total = model.loss(batch, found)[0].sum() / len(batch["img"])
        if "outlines" in batch:
            drawn = model.outlines(found["feats"][0])
            total += 6 * functional.binary_cross_entropy_with_logits(drawn, batch["outlines"])
        return total
    scores = model(batch["img"])
    if "kinds" in batch:
        return functional.cross_entropy(scores, batch["kinds"], label_smoothing=0.004)
    marks = functional.cross_entropy(scores[:, : len(MARKS)], batch["marks"], label_smoothing=0.002)
    suits = functional.cross_entropy(
        scores[:, len(MARKS) :], batch["suits"], ignore_index=NO_SUIT, label_smoothing=0.002
    )
    return marks + suits
