"""Saves trained models as the ONNX files that play runs."""

import copy
import io
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path

import onnx
import onnxslim
import torch
from ultralytics import YOLO
from ultralytics.nn.tasks import BaseModel, PoseModel

from vision.training.batches import Batch
from vision.training.quantise import quantise


class _ReaderOutputs(torch.nn.Module):  # type: ignore[misc]
    """Log odds in place of the stock softmax, and the last layer's features, by which a taught deck is known."""

    def __init__(self, model: BaseModel) -> None:
        super().__init__()
        self.body, self.head = model.model[:-1], model.model[-1]

    def forward(self, crops: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.head.conv(self.body(crops)).mean((2, 3))
        return self.head.linear(features), features


def export(model: torch.nn.Module, batches: Iterable[Batch], path: Path) -> None:
    """The batches show the range of values that each layer must hold."""
    network = copy.deepcopy(model).to("cpu", memory_format=torch.contiguous_format).eval()
    pictures = torch.cat([batch["img"] for batch in batches]).contiguous()
    if isinstance(model, PoseModel):
        head = network.fuse(verbose=False).model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        axes = {"pictures": {2: "height", 3: "width"}, "found": {2: "anchors"}}
    elif isinstance(model, BaseModel):
        network = _ReaderOutputs(network.fuse(verbose=False)).eval()
        axes = {name: {0: "crops"} for name in ("pictures", "scores", "features")}
    else:
        axes = {name: {0: "crops"} for name in ("pictures", "scores")}
    exported, names, unfinished = io.BytesIO(), list(axes), path.with_suffix(".part")
    torch.onnx.export(
        network,
        (pictures[:1],),
        exported,
        input_names=names[:1],
        output_names=names[1:],
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    slimmed = onnxslim.slim(onnx.load_from_string(exported.getvalue()))
    # Clipping makes the inspector as exact as it was in floating point, and the YOLO models less so.
    is_yolo, is_detector = isinstance(model, BaseModel), isinstance(model, PoseModel)
    quantise(slimmed, pictures.numpy(), unfinished, takes_pixels=is_detector, has_outliers=not is_yolo)
    unfinished.replace(path)


def export_stock_yolo(folder: Path) -> Path:
    """Untrained YOLO26n at 1280×736, the yardstick for speed."""
    with chdir(folder):
        return Path(YOLO("yolo26n.yaml").export(format="onnx", imgsz=(736, 1280), simplify=True)).resolve()
