"""Turns an archive into a folder that runs with no torch."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Optional, cast

import numpy as np
from tokenizers import Tokenizer

from ner_reasoning.exporter.checking import Agreement, Check, check_texts
from ner_reasoning.exporter.embedders import Description
from ner_reasoning.exporter.graphs import halved
from ner_reasoning.exporter.model import describe
from ner_reasoning.exporter.quantising import quantised
from ner_reasoning.files.saving import check_output
from ner_reasoning.inference.runtime.export_backend import ExportBackend
from ner_reasoning.inference.runtime.folder import copy_export, is_export, write_export
from ner_reasoning.loading import archive_backend
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.shipped import shipped
from ner_reasoning.text.errors import DataError, PathOrStr, located
from ner_reasoning.text.languages import ENGLISH, language_of

_TOLERANCE = 2e-3
_SAMPLE_TEXTS = 8


def export(
    archive: PathOrStr, output: PathOrStr, *, int8: bool = False, force: bool = False
) -> Agreement:
    """Writes the folder `output`, and returns how well it agrees with the archive."""
    if is_export(archive):
        raise DataError(f"{archive}: this is an export already")
    if Path(output).is_file():
        raise DataError(f"{output}: this is a file, and an export is a folder")
    check_output(output, [archive], force)
    return _export(archive, Path(output).resolve(), int8)


def _export(archive: PathOrStr, folder: Path, int8: bool) -> Agreement:
    backend = cast(ModelBackend, archive_backend(archive, "cpu"))
    with located(str(archive)):
        description = describe(backend)
    if int8 and not any("graph" in described for described in description["inputs"]):
        raise DataError(f"{archive}: --int8 is for a transformer, and this model has none")
    ordinary = _demo_texts(backend.splitter.language)
    check = Check(backend, check_texts(backend, ordinary))

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        new = _write(description, _in_float, Path(scratch, "float"))
        agreement = check(ExportBackend(new))
        if not agreement.greatest_difference <= _TOLERANCE:
            raise DataError(
                f"{archive}: a part has a setting that the runtime lacks, so no export is written:"
                f" a tag's probability would differ by {agreement.greatest_difference:.3f}"
            )
        if int8:
            new = _write(description, partial(_in_int8, texts=ordinary), Path(scratch, "int8"))
            # Rounding can flip a whole odd text, which has as many tokens as the ordinary ones.
            agreement = Check(backend, ordinary)(ExportBackend(new))
        copy_export(new, folder)
    return agreement


def _in_float(transformer: Description) -> bytes:
    graph = transformer["graph"]
    return halved(graph(int8=False) if callable(graph) else graph)


def _in_int8(transformer: Description, texts: list[str]) -> bytes:
    """Measures the scales on our own texts, so that they say nothing of the user's."""
    if callable(transformer["graph"]):
        return transformer["graph"](int8=True).SerializeToString()
    tokenizer = Tokenizer.from_str(transformer["cutter"]["tokenizer"])
    samples = []
    for text in texts[:_SAMPLE_TEXTS]:
        ids = tokenizer.encode(text, add_special_tokens=False).ids[: transformer["window"]]
        row = [*transformer["before"], *ids, *transformer["after"]]
        samples.append(np.array([row], dtype=np.int64))
    return halved(quantised(transformer["graph"], samples))


def _write(
    description: Description, graph_of: Callable[[Description], bytes], folder: Path
) -> Path:
    inputs = [
        {**described, "graph": graph_of(described)} if "graph" in described else described
        for described in description["inputs"]
    ]
    folder.mkdir()
    write_export({**description, "inputs": inputs}, folder)
    return folder


def _demo_texts(code: Optional[str]) -> list[str]:
    name = (language_of(code).demo if code else None) or ENGLISH.demo
    lines = shipped(f"fixtures/demo/{name}/dev.jsonl").read_bytes().splitlines()
    return [json.loads(line)["text"] for line in lines]
