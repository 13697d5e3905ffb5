"""Puts an exported model's weights back into its network, so that training can go on from the shipped files."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from ultralytics.nn.tasks import BaseModel

from vision.geometry import Floats

_FILTER_SIZE = 0.06
"""Batch normalisation undoes any scaling of a filter. At this size, a step moves it as far as it did in training."""


def _normalised_filters(model: torch.nn.Module) -> list[tuple[str, torch.nn.Conv2d, torch.nn.BatchNorm2d]]:
    return [
        (name, layer, norm)
        for (name, layer), (_, norm) in pairwise(model.named_modules())
        if isinstance(layer, torch.nn.Conv2d) and isinstance(norm, torch.nn.BatchNorm2d)
    ]


def _weights(path: Path, model: torch.nn.Module) -> dict[str, Floats]:
    """In floating point, under the names that the network gives them."""
    graph = onnx.load(path).graph
    stored, weights = {each.name: numpy_helper.to_array(each) for each in graph.initializer}, {}
    for name, values in stored.items():
        if name.endswith("_quantized"):
            name = name.removesuffix("_quantized")
            scale = stored.get(f"{name}_scale", stored.get(f"{name}_quantized_scale"))
            assert scale is not None
            values = (values.T * scale).T
        if name == "model.0.conv.weight" and values.shape[1] == 12:
            # The export regrouped the first layer to take four pixels at a time.
            values = values.transpose(0, 2, 3, 1).reshape(-1, 6, 8, 3)[:, :, :6].transpose(0, 3, 1, 2)
        weights[name.replace("body.", "model.").replace("head.", f"model.{len(model.model) - 1}.")] = values
    if not isinstance(model, BaseModel):
        # The inspector's filters lose their names in the export, but keep their order.
        nodes = (node for node in graph.node if node.op_type == "Conv")
        for (name, _, _), node in zip(_normalised_filters(model), nodes, strict=True):
            weights[f"{name}.weight"] = weights[node.input[1].removesuffix("_DequantizeLinear_Output")]
            weights[f"{name}.bias"] = weights[node.input[2]]
    return weights


@torch.no_grad()  # type: ignore[untyped-decorator]
def restore(model: torch.nn.Module, path: Path, pictures: torch.Tensor) -> None:
    """An export has each normalisation folded into its filters. It is rebuilt from typical `pictures`."""
    weights = {
        name: torch.from_numpy(np.array(values, np.float32)).to(pictures.device)
        for name, values in _weights(path, model).items()
    }
    model.load_state_dict({name: weights[name] for name in model.state_dict() if name in weights}, strict=False)

    def unfolding(layer: torch.nn.Conv2d, bias: torch.Tensor) -> Callable[..., None]:
        size = layer.weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6) / _FILTER_SIZE
        layer.weight /= size[:, None, None, None]

        def hook(norm: torch.nn.BatchNorm2d, inputs: tuple[torch.Tensor]) -> None:
            norm.running_var[:], norm.running_mean[:] = torch.var_mean(inputs[0], (0, 2, 3))
            norm.weight[:] = size * (norm.running_var + norm.eps).sqrt()
            norm.bias[:] = size * norm.running_mean + bias

        return hook

    hooks = [
        norm.register_forward_pre_hook(unfolding(layer, weights[f"{name}.bias"]))
        for name, layer, norm in _normalised_filters(model)
    ]
    model.eval()(pictures)
    for each in hooks:
        each.remove()
    model.train()
