"""Quantises the products by weights in a transformer's graph to int8."""

import copy
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from more_itertools import map_reduce
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic


def quantised(model: onnx.ModelProto, samples: Sequence[np.ndarray]) -> onnx.ModelProto:
    """`samples` are the `ids` of some ordinary text, each with the shape (1, pieces)."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        onnx.save(smoothed(model, samples), str(source), save_as_external_data=True)
        logging.disable(logging.WARNING)  # It advises on models other than transformers.
        try:
            quantize_dynamic(
                source,
                target,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnx.load(str(target))


def smoothed(model: onnx.ModelProto, samples: Sequence[np.ndarray]) -> onnx.ModelProto:
    """Gives the same function, with each product's input scaled down and its weights scaled up.

    An input has one int8 scale for all of its features. A few of a transformer's are many times
    larger than the rest, which would be left a step or two each. So the weights take half of each
    one's excess, which is the idea of SmoothQuant (Xiao et al. 2023).
    """
    model = copy.deepcopy(model)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    products = [node for node in graph.node if node.op_type == "MatMul"]
    by_input = map_reduce(
        (node for node in products if node.input[1] in weights), lambda node: node.input[0]
    )
    for name, input_peaks in _peaks(model, list(by_input), samples).items():
        nodes = by_input[name]
        matrices = [numpy_helper.to_array(weights[node.input[1]]) for node in nodes]
        # No feature is scaled up, since one that is quiet in the samples may be loud in other text.
        scales = np.sqrt(input_peaks / np.median(input_peaks)).clip(min=1)  # shape: (features,)

        factors, scaled = f"{name}.factors", f"{name}.scaled"
        graph.initializer.append(numpy_helper.from_array(1 / scales, factors))
        # Layers may share a matrix, as ALBERT's do, so each product gets a copy of its own.
        for node, matrix in zip(nodes, matrices, strict=True):
            node.input[:] = scaled, f"{node.output[0]}.weight"
            graph.initializer.append(
                numpy_helper.from_array(scales[:, None] * matrix, node.input[1])
            )
        place = list(graph.node).index(nodes[0])
        graph.node.insert(place, helper.make_node("Mul", [name, factors], [scaled]))

    used = {name for node in graph.node for name in node.input}
    for name in weights.keys() - used:
        graph.initializer.remove(weights[name])
    return model


def _peaks(
    model: onnx.ModelProto, names: list[str], samples: Sequence[np.ndarray]
) -> dict[str, np.ndarray]:
    """Gives the max size that each feature reaches, for each of these values of the graph."""
    probe = copy.deepcopy(model)
    probe.graph.output.extend(
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names
    )
    session = onnxruntime.InferenceSession(
        probe.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    peaks: dict[str, np.ndarray] = {}
    for ids in samples:
        for name, values in zip(names, session.run(names, {"ids": ids}), strict=True):
            sizes = np.abs(values).reshape(-1, values.shape[-1]).max(0)
            peaks[name] = np.maximum(sizes, peaks.get(name, 0))
    return peaks
