"""Tags on Ray Data, which is an optional extra."""

import json
import logging
import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np

from ner_reasoning.files.saving import replacing
from ner_reasoning.inference.decoding.budget import batches
from ner_reasoning.inference.runtime.folder import is_export
from ner_reasoning.inference.tagging.devices import Device, gpu_named
from ner_reasoning.inference.tagging.rows import answer_records
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import InputText, Result, predict_inputs
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.loading import load, model_bytes, save_model
from ner_reasoning.model_paths import archive_file
from ner_reasoning.registration import included_packages
from ner_reasoning.text.errors import DataError, PathOrStr


class RayTagger:
    """Serves `Dataset.map_batches` as a callable class, and loads its model once for each actor.

    It reads `column`, and adds `entities` (JSON text, since Arrow has no type for an empty list
    of them) and `error`, which is empty unless the text was refused.
    """

    def __init__(
        self, archive: Union[PathOrStr, bytes], column: str = "text", **arguments: Any
    ) -> None:
        self._column = column
        if isinstance(archive, bytes):
            self._folder = tempfile.TemporaryDirectory()  # It lives as long as the actor.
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


class _InputTagger(RayTagger):
    """Each row is a pickled batch of inputs, which carries invalid bytes through Arrow."""

    def __init__(self, parcel: Any, **arguments: Any) -> None:
        import ray

        model, files = ray.get(parcel)
        self._refusal = ""
        with tempfile.TemporaryDirectory() as folder:
            for key, content in files.items():
                arguments[key] = Path(folder, key, Path(arguments[key]).name)
                with replacing(arguments[key]) as file:
                    file.write(content)
            try:
                super().__init__(model, **arguments)
            except DataError as error:  # Ray would only say that the actor died.
                self._refusal = str(error)

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if self._refusal:
            return {"refusal": np.array([self._refusal], object)}
        groups = map(pickle.loads, batch["inputs"])
        results = [pickle.dumps(predict_inputs(self._tagger, inputs)) for inputs in groups]
        return {"results": np.array(results, object)}


def predict_on_ray(
    inputs: Iterable[InputText],
    archive: PathOrStr,
    address: str,
    workers: Optional[int],
    device: Device,
    arguments: dict[str, Any],
) -> Iterator[Result]:
    """Yields results in order. The model, the files that its arguments name and the inputs
    go through Ray's object store, so the nodes need no shared folder. Only they load the model.
    """
    model, named = model_bytes(archive), Settings.from_arguments(arguments).files()
    files = {key: Path(path).read_bytes() for key, path in arguments.items() if path in named}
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
        groups = batches(inputs, lambda item: item.text)
        blocks = [ray.put(pyarrow.table({"inputs": [pickle.dumps(group)]})) for group in groups]
        if not blocks:
            return
        can_use_gpu = "GPU" in ray.cluster_resources() and not is_export(archive_file(archive))
        on_gpu = can_use_gpu if device == "auto" else gpu_named(device) is not None
        size = workers or int(ray.cluster_resources().get("GPU" if on_gpu else "CPU", 1))
        tagged = ray.data.from_arrow_refs(blocks).map_batches(
            _InputTagger,
            fn_constructor_args=[ray.put((model, files))],
            fn_constructor_kwargs={
                "device": "cuda" if on_gpu else "cpu",
                "include_package": included_packages(),
                **arguments,
            },
            compute=ray.data.ActorPoolStrategy(size=min(size, len(blocks))),
            batch_size=None,
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        for row in tagged.iter_rows():
            if "refusal" in row:
                raise DataError(row["refusal"])
            yield from pickle.loads(row["results"])
    finally:
        ray.shutdown()
