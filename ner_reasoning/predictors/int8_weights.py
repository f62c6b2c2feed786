"""Makes an ordinary archive of a ready model that is shipped as an export.

Its encoder's weights are stored once, in the export's graph, and the rest in a small archive.
"""

from pathlib import Path

import onnx
import torch
from allennlp.models.archival import get_weights_path

from ner_reasoning.files.tarballs import extract
from ner_reasoning.inference.runtime.folder import read_export
from ner_reasoning.predictors.vetting import check_weights

LAYERS = "layers.tar.gz"
ENCODER = "text_field_embedder.token_embedder_encoder."


def extract_with_encoder(export: Path, folder: Path) -> None:
    """Fills the folder with the files of a whole archive."""
    extract(export / LAYERS, folder)
    path = get_weights_path(folder)
    check_weights(Path(path))
    weights = torch.load(path, map_location="cpu")
    (described,) = read_export(export)["inputs"]
    for name, weight in _dequantised(described["graph"]).items():
        weights[ENCODER + name] = weight
    torch.save(weights, path)


def _dequantised(graph: Path) -> dict[str, torch.Tensor]:
    """Undoes what exporter/bert_graph.py did to each weight."""
    stored = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(str(graph)).graph.initializer
    }
    weights = {}
    for name, values in stored.items():
        if (scales := stored.get(f"{name}.scale")) is not None:
            # A table has a column of scales. A linear layer has a row, and is stored transposed.
            weights[name] = values * scales if scales.dim() == 2 else (values * scales).t()
        elif name.endswith((".weight", ".bias")):
            weights[name] = values
    return weights
