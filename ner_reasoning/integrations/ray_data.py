"""Tagging on Ray Data, which is an optional extra."""

import json
import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.decoding.budget import batches
from ner_reasoning.loading import load, model_bytes, save_model
from ner_reasoning.tagging.rows import answer_records
from ner_reasoning.tagging.streaming import Line, Result, predict_lines
from ner_reasoning.tagging.workers import tune_process


class RayTagger:
    """A callable class for `Dataset.map_batches`, which loads its model once for each actor.

    It reads `column`, and adds `entities` (JSON text, since Arrow has no type for an empty list
    of them) and `error`, which is empty unless the text was refused.
    """

    def __init__(
        self, archive: Union[PathOrStr, bytes], column: str = "text", **arguments: Any
    ) -> None:
        self._column = column
        if isinstance(archive, bytes):
            self._folder = tempfile.TemporaryDirectory()  # lives as long as the actor
            save_model(archive, Path(self._folder.name))
            archive = self._folder.name
        self._tagger = load(archive, **arguments)
        tune_process()

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        rows = [
            row
            for texts in batches(batch[self._column], str)
            for row in answer_records(self._tagger, [{"text": text} for text in texts])
        ]
        entities = [json.dumps(row.get("entities", []), ensure_ascii=False) for row in rows]
        errors = [row.get("error", "") for row in rows]
        return {**batch, "entities": np.array(entities, object), "error": np.array(errors, object)}


class _LineTagger(RayTagger):
    """Each row is a batch of lines as escaped JSON, which carries invalid bytes through Arrow."""

    def __init__(self, archive: Any, **arguments: Any) -> None:
        import ray

        super().__init__(ray.get(archive), **arguments)

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        groups = ([Line(*line) for line in json.loads(row)] for row in batch["lines"])
        results = [json.dumps(predict_lines(self._tagger, lines)) for lines in groups]
        return {"results": np.array(results, object)}


def predict_on_ray(
    archive: PathOrStr,
    lines: Iterable[Line],
    address: str,
    workers: Optional[int],
    cuda_device: int,
    **arguments: Any,
) -> Iterator[Result]:
    """Results in the order of the lines. The model and the input go through Ray's object store,
    so the nodes need no shared folder.
    """
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")  # or Ray may report to its makers
    if address == "local":
        # Despite its name, this keeps Ray on loopback everywhere; by default its ports are open.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import pyarrow
        import ray.data
    except ImportError:
        raise DataError("--ray needs Ray Data: pip install 'ray[data]'") from None

    dashboard = {"include_dashboard": False} if address == "local" else {}
    ray.init(address, log_to_driver=False, logging_level=logging.ERROR, **dashboard)
    try:
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        groups = batches(lines, lambda line: line.text)
        blocks = [ray.put(pyarrow.table({"lines": [json.dumps(group)]})) for group in groups]
        if not blocks:
            return
        on_gpu = cuda_device >= 0
        size = workers or int(ray.cluster_resources().get("GPU" if on_gpu else "CPU", 1))
        tagged = ray.data.from_arrow_refs(blocks).map_batches(
            _LineTagger,
            fn_constructor_args=[ray.put(model_bytes(Path(archive)))],
            fn_constructor_kwargs={"cuda_device": 0 if on_gpu else -1, **arguments},
            compute=ray.data.ActorPoolStrategy(size=min(size, len(blocks))),
            batch_size=None,
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        for row in tagged.iter_rows():
            yield from (Result(Line(*line), *rest) for line, *rest in json.loads(row["results"]))
    finally:
        ray.shutdown()
