"""Runs the stages of `fit` in their order, in one folder from which they can be resumed."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional, TextIO

from ner_reasoning.data.hub import weights_folder
from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.fitting import run_folder as files
from ner_reasoning.fitting.archiving import pack
from ner_reasoning.fitting.base import default_base, named_base
from ner_reasoning.fitting.dataset import Dataset, make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.recipe import Choice, Recipe, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.scores import (
    SPLITS,
    Calibration,
    HeldOut,
    Scores,
    calibrate,
    score,
    scores_with,
)
from ner_reasoning.fitting.teacher import beside_teacher, check_texts, taught, teacher_options
from ner_reasoning.fitting.training_progress import logging_to
from ner_reasoning.fitting.trials import first_choice, run_trials, save_report
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.loading import load
from ner_reasoning.predictors.torch_devices import choose_device
from ner_reasoning.text.errors import PathOrStr, Paths
from ner_reasoning.text.languages import language_of
from ner_reasoning.text.splitting.choices import FINER


def fit(
    train: Paths, output: PathOrStr, *, device: Device = "auto", force: bool = False, **options: Any
) -> Tagger:
    """Trains a model into the folder `output`. The keywords are the flags of the command `fit`,
    with `from_model` for `--from`.
    """
    fit_folder(Options.of(train, **options), Path(output), device, force)
    return load(output)


def fit_folder(
    options: Options,
    folder: Path,
    device: Device = "auto",
    force: bool = False,
    private: Optional[Path] = None,
) -> Scores:
    """Does whatever an earlier run has left undone. Returns what scores.json holds."""
    private = private or files.private_folder(folder)
    device_number = choose_device(device)
    base = named_base(options)
    dataset = make_dataset(options, base)
    check_texts(options.unlabelled)
    base = base or default_base(options, dataset.language)
    recipe = make_recipe(options, dataset, base)

    with files.held(folder, private, options, force):
        if not (folder / files.ARCHIVE).exists():
            if options.unlabelled:
                if not options.teacher:
                    places = folder / files.TEACHER, device, force, private / files.TEACHER
                    fit_folder(teacher_options(options), *places)
                saved = folder / files.WORK / "taught.jsonl"
                dataset = taught(dataset, options, _teacher(options, folder), saved)
                recipe = make_recipe(options, dataset, base)  # The schedule changes.
            print(_describe(dataset, recipe), file=sys.stderr)
            if recipe.encoder_name and not base:
                weights_folder(recipe.encoder_name)  # A download shows its progress only out here.
            with logging_to(folder / files.LOG) as screen:
                runs = Runs(recipe, folder / files.WORK, device_number)
                _train(options, dataset, runs, folder, private, screen)
        shutil.rmtree(folder / files.WORK, ignore_errors=True)
    return json.loads((folder / files.SCORES).read_bytes())


def _train(
    options: Options, dataset: Dataset, runs: Runs, folder: Path, private: Path, screen: TextIO
) -> None:
    report, saved = private / files.REPORT, folder / files.WORK / "trials.json"
    runs.encode(dataset, screen)
    if not saved.exists():
        write_file(saved, [json.dumps(run_trials(options, dataset, runs, report, screen))])
    scores: Scores = json.loads(saved.read_bytes())
    choice, has_folds = Choice(scores["base"], scores["margin"]), "dev" in scores

    data = dataset.save(private / files.DATA, ["train", "dev"])
    write_file(folder / files.CONFIG, [runs.recipe.config(choice, data)])
    run = runs.final(folder / files.CONFIG)
    metrics = run.train(screen)

    print("Scoring and saving.", file=screen)
    backend = run.backend()
    if dataset.dev:
        scores = scores_with(choice, calibrate([HeldOut(backend, dataset.dev)]))
    calibration = Calibration.of(scores)
    calibration.apply(backend)
    for split in SPLITS:
        if gold := getattr(dataset, split):
            scores[split], predicted = score([HeldOut(backend, gold)], runs.recipe.continued)
            if not has_folds:
                save_report(gold, predicted, report, f"its {split} documents")
    if options.unlabelled and (dataset.test or dataset.dev):
        student = Tagger(backend, Settings())
        scores["teaching"] = beside_teacher(student, _teacher(options, folder), dataset, options)
    write_file(folder / files.SCORES, [json.dumps(scores, indent=2)])
    write_file(folder / files.METRICS, [json.dumps(metrics, indent=2)])
    _seen(dataset).write(folder)
    # This comes last, since it marks the run as finished.
    pack(folder / files.CONFIG, calibration, run.work, folder / files.ARCHIVE)


def _teacher(options: Options, folder: Path) -> PathOrStr:
    return options.teacher or folder / files.TEACHER


def _describe(dataset: Dataset, recipe: Recipe) -> str:
    lines = [f"Learning from {dataset.summary()}."]
    if not recipe.continued:
        language, encoder = language_of(dataset.language), recipe.encoder_name or "none"
        if recipe.base and not recipe.encoder_name:
            encoder = f"that of {recipe.base.name}"
        lines.append(f"The text is in {language.name}, and the encoder is {encoder}.")
        lines += [f"So that entities are in reach, {FINER[way]}." for way in dataset.splitter.finer]
    return "\n".join(lines)


def _seen(dataset: Dataset) -> Seen:
    train, dev = (
        [d for d in split if not d.model_labelled] for split in (dataset.train, dataset.dev)
    )
    return Seen(dataset.seen.labelled.adding(train + dev), Seen().dev.adding(dev))


def init_config(options: Options, output: Path, force: bool = False) -> Path:
    """Writes the config that `fit` would try first. Returns the folder of its documents."""
    if not (options.preset or options.encoder or options.base):
        options = replace(options, encoder="none")
    data, inputs = output.with_suffix(".data"), options.files()
    check_output(output, inputs, force)
    check_output(data, inputs, force)
    base = named_base(options)
    dataset = make_dataset(options, base).with_dev()
    recipe = make_recipe(options, dataset, base or default_base(options, dataset.language))
    choice = first_choice(options, dataset, recipe)
    write_file(output, [recipe.config(choice, dataset.save(data))])
    return data
