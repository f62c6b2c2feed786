"""Writes a `shaped_encoder` as a graph of onnxruntime's fused kernels.

Each weight keeps its name in torch. In int8, a matrix has a scale for each of torch's rows.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ner_reasoning.exporter.components import array
from ner_reasoning.modules.token_embedders.shaped_encoder import ShapedEncoder

_FUSED = "com.microsoft"
_OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
_EMBEDDINGS = "transformer.embeddings"


def bert_graph(encoder: ShapedEncoder, int8: bool) -> onnx.ModelProto:
    """Gives a graph from `ids`, `shapes` and `positions` (1, pieces) to (1, pieces, width)."""
    config = encoder.transformer.config
    graph = _Builder(encoder, int8)
    embedded = graph.node("Add", graph.pieces(), graph.rows("shapes", "shapes"))
    places = graph.rows(f"{_EMBEDDINGS}.position_embeddings", "positions")
    first_type = graph.rows(
        f"{_EMBEDDINGS}.token_type_embeddings", graph.constant("0", np.array(0))
    )
    states = graph.normalised(_EMBEDDINGS, embedded, graph.node("Add", places, first_type))
    for number in range(config.num_hidden_layers):
        layer = f"transformer.encoder.layer.{number}"
        parts = [
            graph.linear(f"{layer}.attention.self.{part}", states)
            for part in ("query", "key", "value")
        ]
        heads = config.num_attention_heads
        attended = graph.node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        attended = graph.linear(f"{layer}.attention.output.dense", attended)
        states = graph.normalised(f"{layer}.attention.output", attended, states)
        inner = graph.linear(f"{layer}.intermediate.dense", states)
        outer = graph.linear(f"{layer}.output.dense", graph.node("Gelu", inner, domain=_FUSED))
        states = graph.normalised(f"{layer}.output", outer, states)

    value = helper.make_tensor_value_info
    inputs = [value(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "shapes", "positions")]
    output = value(states, TensorProto.FLOAT, [1, "n", config.hidden_size])
    whole = helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)
    return helper.make_model(whole, opset_imports=_OPSETS, ir_version=8)


class _Builder:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, encoder: ShapedEncoder, int8: bool) -> None:
        self._weights = {name: array(weight) for name, weight in encoder.named_parameters()}
        self._epsilon = encoder.transformer.config.layer_norm_eps
        self._int8 = int8
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"output{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, name: str, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(name, self._weights[name])

    def rows(self, table: str, numbers: str) -> str:
        return self.node("Gather", self.weight(f"{table}.weight"), numbers)

    def pieces(self) -> str:
        table = f"{_EMBEDDINGS}.word_embeddings"
        if not self._int8:
            return self.rows(table, "ids")
        steps, scales = _quantised(self._weights[f"{table}.weight"])
        rows = self.node("Gather", self.constant(f"{table}.weight", steps), "ids")
        scale = self.node("Gather", self.constant(f"{table}.weight.scale", scales[:, None]), "ids")
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scale)

    def linear(self, layer: str, states: str) -> str:
        name, bias = f"{layer}.weight", self.weight(f"{layer}.bias")
        if not self._int8:
            product = self.node("MatMul", states, self.constant(name, self._weights[name].T))
            return self.node("Add", product, bias)
        steps, scales = _quantised(self._weights[name])
        matrix = self.constant(name, steps.T), self.constant(f"{name}.scale", scales)
        return self.node("DynamicQuantizeMatMul", states, *matrix, "", bias, domain=_FUSED)

    def normalised(self, layer: str, states: str, residual: str) -> str:
        weights = self.weight(f"{layer}.LayerNorm.weight"), self.weight(f"{layer}.LayerNorm.bias")
        summed = self.node("Add", states, residual)
        return self.node("LayerNormalization", summed, *weights, epsilon=self._epsilon)


def _quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.abs(matrix).max(1).clip(min=1e-12) / 127  # shape: (rows,)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales
