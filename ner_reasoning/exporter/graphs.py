"""Builds the ONNX graphs. They hold only what is dense: what depends on the data runs outside."""

import copy
import inspect
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from ner_reasoning.exporter.components import array
from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
from ner_reasoning.text.errors import DataError

_OPSET, _IR_VERSION = 14, 7  # Both stacks can write these.
_ONNX_GATES = [0, 3, 1, 2]  # These are torch's input, output, forget and cell gates.
_LARGE = 1024  # This counts values.
_MAX_BYTES = 2_100_000_000  # So many of weights leave room for the rest in ONNX's 2 GiB.


def network_graph(encoder: FusedBiLstm, weight: np.ndarray, bias: np.ndarray) -> bytes:
    """Builds the BiLSTM and a linear layer, which take `embedded` (width, sentences, dim) and
    `lengths` to the shape (width, sentences, columns).
    """
    constants = {"weight": weight, "bias": bias, "joined": np.array([0, 0, -1], dtype=np.int64)}
    nodes, states = [], "embedded"
    for number, pair in enumerate(zip(encoder.forwards, encoder.backwards, strict=True)):
        weights = {
            f"from_input{number}": _gates(pair, "weight_ih_l0"),
            f"from_state{number}": _gates(pair, "weight_hh_l0"),
            f"bias{number}": np.hstack([_gates(pair, "bias_ih_l0"), _gates(pair, "bias_hh_l0")]),
        }
        constants.update(weights)
        both, turned, joined = (f"{name}{number}" for name in ("both", "turned", "states"))
        settings = {"hidden_size": encoder.get_output_dim() // 2, "direction": "bidirectional"}
        nodes += [
            helper.make_node("LSTM", [states, *weights, "lengths"], [both], **settings),  # type: ignore[arg-type]
            helper.make_node("Transpose", [both], [turned], perm=[0, 2, 1, 3]),
            helper.make_node("Reshape", [turned, "joined"], [joined]),
        ]
        states = joined
    nodes.append(helper.make_node("MatMul", [states, "weight"], ["product"]))
    nodes.append(helper.make_node("Add", ["product", "bias"], ["output"]))
    value, real, shape = helper.make_tensor_value_info, TensorProto.FLOAT, ["width", "sentences"]
    graph = helper.make_graph(
        nodes,
        "network",
        [
            value("embedded", real, [*shape, encoder.get_input_dim()]),
            value("lengths", TensorProto.INT32, ["sentences"]),
        ],
        [value("output", real, [*shape, len(bias)])],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    return helper.make_model(
        graph, opset_imports=opsets, ir_version=_IR_VERSION
    ).SerializeToString()


def transformer_graph(
    module: torch.nn.Module, states: Callable[[Any, torch.Tensor], torch.Tensor]
) -> onnx.ModelProto:
    """Traces `states`: from `ids` (1, pieces) to the shape (pieces, width)."""
    if (size := 4 * sum(weight.numel() for weight in module.parameters())) > _MAX_BYTES:
        raise DataError(
            f"its transformer has {size / 1e9:.1f} GB of weights, and an ONNX graph holds"
            f" {_MAX_BYTES / 1e9:.1f}, even on the way to --int8. `tag` and `serve` take this"
            " archive as it is; to export, train with a smaller --encoder"
        )
    # Later versions of torch default to another exporter, which needs more packages.
    has_two = "dynamo" in inspect.signature(torch.onnx.export).parameters
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Tracing warns, but the export's check tries other shapes.
        path = str(Path(folder, "transformer.onnx"))
        torch.onnx.export(
            _Traced(module, states).eval(),
            (torch.full((1, 7), 5),),
            path,
            input_names=["ids"],
            output_names=["states"],
            dynamic_axes={"ids": {1: "pieces"}, "states": {0: "pieces"}},
            opset_version=_OPSET,
            **({"dynamo": False} if has_two else {}),  # type: ignore[arg-type]
        )
        return onnx.load(path)


def halved(model: onnx.ModelProto) -> bytes:
    """Each weight that loses nothing by it, such as a frozen one, goes into half precision."""
    model = copy.deepcopy(model)
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size >= _LARGE:
            half = values.clip(-6e4, 6e4).astype(np.float16)
            if (half == values).all():
                name = tensor.name
                tensor.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
                cast = helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT)
                model.graph.node.insert(0, cast)
    return model.SerializeToString()


class _Traced(torch.nn.Module):
    def __init__(
        self, module: torch.nn.Module, states: Callable[[Any, torch.Tensor], torch.Tensor]
    ) -> None:
        super().__init__()
        self.module, self._states = module, states

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self._states(self.module, ids)


def _gates(directions: tuple[Any, Any], name: str) -> np.ndarray:
    by_gate = (getattr(lstm, name).chunk(4) for lstm in directions)
    return np.stack([array(torch.cat([gates[gate] for gate in _ONNX_GATES])) for gates in by_gate])
