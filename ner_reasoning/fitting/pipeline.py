"""The stages of `fit` in their order, in one folder from which they can be resumed."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional, TextIO

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.decoding.calibration import best_temperature, temperature_losses
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.fitting import folder as files
from ner_reasoning.fitting.dataset import Dataset, make_dataset
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.progress import logging_to
from ner_reasoning.fitting.recipe import make_recipe
from ner_reasoning.fitting.run import Run
from ner_reasoning.fitting.scores import score_splits
from ner_reasoning.fitting.teacher import check_texts, taught, teacher_options
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.modules.token_embedders.pretrained_encoder import encoder_of


def fit_folder(options: Options, folder: Path) -> dict[str, Any]:
    """Does whatever an earlier run has left undone. Returns what scores.json holds."""
    earlier = EarlierModel(options.from_model) if options.from_model else None
    dataset = make_dataset(options, earlier)
    recipe = make_recipe(options, dataset, earlier)
    check_texts(options.unlabelled)

    with files.claimed(folder, options.identity()):
        if not (folder / files.ARCHIVE).exists():
            if options.unlabelled:
                fit_folder(teacher_options(options), folder / files.TEACHER)
                dataset = taught(dataset, options.unlabelled, folder)
                recipe = make_recipe(options, dataset)
            write_file(folder / files.CONFIG, [recipe.config(dataset.save(folder / files.DATA))])
            print(f"Learning from {dataset.summary()}.", file=sys.stderr)
            with logging_to(folder / files.LOG) as screen:
                _train(dataset, earlier, folder, screen)
        shutil.rmtree(folder / files.WORK, ignore_errors=True)
    return json.loads((folder / files.SCORES).read_bytes())


def init_config(options: Options, output: Path) -> Path:
    """Writes the config that `fit` would train. Returns the folder of its documents."""
    data = output.with_suffix(".data")
    for path in (output, data):
        if path.exists():
            raise DataError(f"{path}: it exists, and may hold your edits; choose another name")
    if not (options.preset or options.encoder):
        options = replace(options, encoder="none")
    dataset = make_dataset(options)
    recipe = make_recipe(options, dataset)
    write_file(output, [recipe.config(dataset.save(data))])
    return data


def _train(dataset: Dataset, earlier: Optional[EarlierModel], folder: Path, screen: TextIO) -> None:
    run = Run(folder / files.CONFIG, dataset, folder / files.WORK, earlier)
    metrics = run.train(screen)

    print("Scoring and saving.", file=screen)
    backend = run.backend()
    if earlier and (encoder := encoder_of(earlier.model)):
        encoder.cache = encoder_of(run.model).cache  # The frozen layers are the same.
    temperature = best_temperature(temperature_losses(backend, dataset.dev))
    backend.set_temperature(temperature)
    scores = score_splits(backend, dataset, metrics, earlier, folder / files.REPORT)
    scores["temperature"] = temperature
    write_file(folder / files.SCORES, [json.dumps(scores, indent=2)])
    write_file(folder / files.METRICS, [json.dumps(metrics, indent=2)])

    labelled = SeenTexts(dataset.gold_texts, earlier.seen.labelled.hashes if earlier else ())
    dev = SeenTexts(document.text for document in dataset.dev if not document.model_labelled)
    Seen(labelled, dev).write(folder / files.WORK)
    run.archive(folder / files.ARCHIVE, temperature)  # Last, since it marks the run as finished.
