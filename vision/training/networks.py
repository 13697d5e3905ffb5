"""The Ultralytics models, their losses and their export."""

import copy
from contextlib import chdir
from importlib.resources import files
from pathlib import Path

import onnx
import onnxslim
import torch
from torch.nn import functional
from ultralytics import YOLO
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import BaseModel, ClassificationModel, PoseModel

from vision.geometry import CROP_SIZE
from vision.labels import MARKS
from vision.training.batches import FINDER_SIDE, Batch
from vision.training.samples import NO_SUIT

# For top, bottom, the card's centre and the card's axis.
_KEYPOINT_WEIGHTS = torch.tensor([1, 1, 0.25, 1])


def _keypoint_loss(found: torch.Tensor, true: torch.Tensor, shown: torch.Tensor, area: torch.Tensor) -> torch.Tensor:
    """Distance over size. The stock loss flattens out, so an index found upside down would stay so."""
    distance = ((found[..., :2] - true[..., :2]).square().sum(-1) / area + 1e-4).sqrt()
    return (distance * shown * _KEYPOINT_WEIGHTS.to(found.device)).sum(1).mean()


def build(name: str, device: torch.device) -> BaseModel:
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


def loss(model: BaseModel, batch: Batch) -> torch.Tensor:
    if isinstance(model, PoseModel):
        found = model(batch["img"])
        total = model.loss(batch, found)[0].sum() / len(batch["img"])
        if "outlines" in batch:
            drawn = model.outlines(found["feats"][0])
            total += 6 * functional.binary_cross_entropy_with_logits(drawn, batch["outlines"])
        return total
    scores = model(batch["img"])
    marks = functional.cross_entropy(scores[:, : len(MARKS)], batch["marks"], label_smoothing=0.002)
    suits = functional.cross_entropy(
        scores[:, len(MARKS) :], batch["suits"], ignore_index=NO_SUIT, label_smoothing=0.002
    )
    return marks + suits


class _ReaderOutputs(torch.nn.Module):  # type: ignore[misc]
    """Log odds in place of the stock softmax, and the last layer's features, by which a taught deck is known."""

    def __init__(self, model: BaseModel) -> None:
        super().__init__()
        self.body, self.head = model.model[:-1], model.model[-1]

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.head.conv(self.body(crops)).mean((2, 3))
        return self.head.linear(features), features


def export(model: BaseModel, path: Path) -> None:
    model = copy.deepcopy(model).to("cpu", memory_format=torch.contiguous_format).eval().fuse(verbose=False)
    network: torch.nn.Module
    if isinstance(model, PoseModel):
        head = model.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        network, example = model, torch.zeros(1, 3, FINDER_SIDE, FINDER_SIDE)
        axes = {"pictures": {2: "height", 3: "width"}, "found": {2: "anchors"}}
    else:
        network, example = _ReaderOutputs(model).eval(), torch.zeros(2, 3, *CROP_SIZE[::-1])
        axes = {name: {0: "crops"} for name in ("pictures", "scores", "features")}
    unfinished = path.with_suffix(".part")
    names = list(axes)
    torch.onnx.export(
        network,
        (example,),
        unfinished,
        input_names=names[:1],
        output_names=names[1:],
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    onnx.save(onnxslim.slim(onnx.load(unfinished, format="protobuf")), unfinished, format="protobuf")
    unfinished.replace(path)


def export_stock_yolo(folder: Path) -> Path:
    """Untrained YOLO26n at 1280×736, the yardstick for speed."""
    with chdir(folder):
        return Path(YOLO("yolo26n.yaml").export(format="onnx", imgsz=(736, 1280), simplify=True)).resolve()
