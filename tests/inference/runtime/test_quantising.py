"""int8 on a small graph whose input has a few very large features, as a transformer's has."""

import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from ner_reasoning.exporter import quantising

WORDS, WIDTH = 200, 64
SAMPLE, TEXT = np.arange(50)[None], np.arange(50, WORDS)[None]


@pytest.fixture
def model():
    """Two products share an input, and the second shares its matrix with a third."""
    rng = np.random.default_rng(0)
    table, first, second = (
        rng.normal(size=(rows, WIDTH)).astype(np.float32) for rows in (WORDS, WIDTH, WIDTH)
    )
    table[:, :2] *= 100
    first[:2] /= 100
    second[:2] /= 100
    nodes = [
        helper.make_node("Gather", ["table", "ids"], ["embedded"]),
        helper.make_node("MatMul", ["embedded", "first"], ["left"]),
        helper.make_node("MatMul", ["embedded", "second"], ["right"]),
        helper.make_node("Add", ["left", "right"], ["sum"]),
        helper.make_node("MatMul", ["sum", "second"], ["states"]),
    ]
    weights = {"table": table, "first": first, "second": second}
    graph = helper.make_graph(
        nodes,
        "small",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "pieces"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "pieces", WIDTH])],
        [numpy_helper.from_array(values, name) for name, values in weights.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=7)


def error(model, changed):
    right, found = (
        onnxruntime.InferenceSession(each.SerializeToString()).run(None, {"ids": TEXT})[0]
        for each in (model, changed)
    )
    return np.linalg.norm(found - right) / np.linalg.norm(right)


def test_smoothing_keeps_the_function(model):
    assert error(model, quantising.smoothed(model, [SAMPLE])) < 1e-5


def test_smoothing_takes_most_of_the_error_away(model, monkeypatch):
    with_smoothing = error(model, quantising.quantised(model, [SAMPLE]))
    monkeypatch.setattr(quantising, "smoothed", lambda model, samples: model.__deepcopy__())
    assert with_smoothing < error(model, quantising.quantised(model, [SAMPLE])) / 3
