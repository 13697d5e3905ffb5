"""Turns an exported model into 8-bit arithmetic, which a CPU runs about twice as fast."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, CalibrationMethod, QuantType, quantize_static
from onnxruntime.quantization.quant_utils import add_pre_process_metadata

from vision.geometry import Floats

_PIXEL = {"scale": np.array(1 / 255, np.float32), "zero_point": np.array(0, np.uint8)}


class _Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Iterable[Floats]) -> None:
        self._feeds = ({"pictures": np.ascontiguousarray(picture[None])} for picture in pictures)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def quantise(
    model: onnx.ModelProto, pictures: Iterable[Floats], path: Path, *, takes_pixels: bool, has_outliers: bool
) -> None:
    """`pictures` are typical inputs. With `takes_pixels`, the model saved takes a picture's own bytes instead.

    With `has_outliers`, each layer's largest values are clipped, or they would leave few of the 256 steps for the rest.
    """
    add_pre_process_metadata(model)  # It is slimmed already, so the advice to prepare it would mislead.
    quantize_static(
        model,
        path,
        _Calibration(pictures),
        nodes_to_quantize=_body(model.graph),
        activation_type=QuantType.QUInt8,
        per_channel=True,
        # Without VNNI, sums of 8-bit weights overflow. With 7 bits they cannot.
        reduce_range=True,
        calibrate_method=CalibrationMethod.Percentile if has_outliers else CalibrationMethod.MinMax,
        extra_options={"CalibPercentile": 99.9, "TensorQuantOverrides": {"pictures": [_PIXEL]} if takes_pixels else {}},
    )
    if takes_pixels:
        model = onnx.load(path, format="protobuf")
        _take_pixels(model.graph)
        onnx.save(model, path, format="protobuf")


def _body(graph: onnx.GraphProto) -> list[str]:
    """The layers that lead to an activation. What follows the last gives places and scores, and keeps its precision."""
    needed, names = set[str](), []
    for node in reversed(graph.node):
        if node.op_type == "Relu" or needed & set(node.output):
            needed.update(node.input)
            names.append(node.name)
    return names


def _take_pixels(graph: onnx.GraphProto) -> None:
    """The first layer is 6×6 at stride 4, and slow on 3 channels. Four pixels of a row as 12 channels give the same."""
    first = next(node for node in graph.node if node.op_type == "Conv")
    stored = next(node.input[0] for node in graph.node if node.output[0] == first.input[1])
    weights = next(each for each in graph.initializer if each.name == stored)
    wide = np.pad(numpy_helper.to_array(weights).transpose(0, 2, 3, 1), [(0, 0), (0, 0), (0, 2), (0, 0)])
    weights.CopyFrom(numpy_helper.from_array(wide.reshape(-1, 6, 2, 12).transpose(0, 3, 1, 2), stored))
    first.CopyFrom(helper.make_node("Conv", first.input, first.output, first.name, strides=[4, 1], pads=[1, 0, 1, 0]))

    rounding = next(node for node in graph.node if node.input[:1] == ["pictures"])
    rounding.CopyFrom(helper.make_node("Transpose", ["in fours"], rounding.output, perm=[0, 3, 1, 2]))
    graph.node.insert(0, helper.make_node("Pad", ["pictures", "margins"], ["with margins"]))
    graph.node.insert(1, helper.make_node("Reshape", ["with margins", "fours"], ["in fours"]))
    for name, values in (("margins", [0, 0, 1, 0, 0, 0, 3, 0]), ("fours", [1, 0, -1, 12])):
        graph.initializer.append(numpy_helper.from_array(np.array(values, np.int64), name))
    graph.input[0].CopyFrom(helper.make_tensor_value_info("pictures", TensorProto.UINT8, [1, "height", "width", 3]))
    del graph.value_info[:]
