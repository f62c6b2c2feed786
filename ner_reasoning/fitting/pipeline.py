"""The stages of `fit` in their order, in one folder from which they can be resumed."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional, TextIO

from ner_reasoning.data.hub import weights_folder
from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.fitting import folder as files
from ner_reasoning.fitting.base import find_base
from ner_reasoning.fitting.choosing import first_choice
from ner_reasoning.fitting.dataset import Dataset, make_dataset
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.fitting.findings import Findings, run_trials
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.packing import pack
from ner_reasoning.fitting.progress import logging_to
from ner_reasoning.fitting.recipe import Recipe, make_recipe
from ner_reasoning.fitting.run import Runs
from ner_reasoning.fitting.teacher import beside_teacher, check_texts, taught, teacher_options
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.predictors.devices import choose_device
from ner_reasoning.text.errors import PathOrStr
from ner_reasoning.text.languages import language_of
from ner_reasoning.text.splitting.choices import FINER


def fit_folder(
    options: Options,
    folder: Path,
    device: Device = "auto",
    force: bool = False,
    private: Optional[Path] = None,
) -> dict[str, Any]:
    """Does whatever an earlier run has left undone. Returns what scores.json holds."""
    private = private or files.private_folder(folder)
    device_number = choose_device(device)
    earlier = EarlierModel(options.from_model, bool(options.dev)) if options.from_model else None
    dataset = make_dataset(options, earlier)
    check_texts(options.unlabelled)
    base = find_base(options, dataset)
    recipe = make_recipe(options, dataset, earlier, base)

    with files.held(folder, private, options, force):
        if not (folder / files.ARCHIVE).exists():
            if options.unlabelled:
                if not options.teacher:
                    places = folder / files.TEACHER, device, force, private / files.TEACHER
                    fit_folder(teacher_options(options), *places)
                saved = folder / files.WORK / "taught.jsonl"
                dataset = taught(dataset, options, _teacher(options, folder), saved)
                recipe = make_recipe(options, dataset, base=base)  # The schedule changes.
            print(_describe(dataset, recipe), file=sys.stderr)
            if encoder := recipe.arguments.get("encoder"):
                weights_folder(encoder["name"])  # A download shows its progress only out here.
            with logging_to(folder / files.LOG) as screen:
                runs = Runs(folder / files.WORK, device_number, earlier, base)
                _train(options, dataset, recipe, runs, folder, private, screen)
        shutil.rmtree(folder / files.WORK, ignore_errors=True)
    return json.loads((folder / files.SCORES).read_bytes())


def _train(
    options: Options,
    dataset: Dataset,
    recipe: Recipe,
    runs: Runs,
    folder: Path,
    private: Path,
    screen: TextIO,
) -> None:
    report, saved = private / files.REPORT, folder / files.WORK / "findings.json"
    runs.encode(recipe, dataset, screen)
    if not saved.exists():
        run_trials(options, dataset, recipe, runs, report, screen).write(saved)
    findings = Findings.read(saved)

    data = dataset.save(private / files.DATA, ["train", "dev"])
    write_file(folder / files.CONFIG, [recipe.using(**findings.choice._asdict()).config(data)])
    run = runs.final(folder / files.CONFIG, dataset)
    metrics = run.train(screen)

    print("Scoring and saving.", file=screen)
    backend = run.backend()
    findings = findings.completed(backend, dataset, runs.earlier, report)
    scores = findings.to_json()
    if options.unlabelled and (dataset.test or dataset.dev):
        student = Tagger(backend, Settings())
        scores["teaching"] = beside_teacher(student, _teacher(options, folder), dataset)
    write_file(folder / files.SCORES, [json.dumps(scores, indent=2)])
    write_file(folder / files.METRICS, [json.dumps(metrics, indent=2)])
    _seen(dataset).write(folder)
    # This comes last, since it marks the run as finished.
    pack(folder / files.CONFIG, findings.calibration, run.work, folder / files.ARCHIVE)


def _teacher(options: Options, folder: Path) -> PathOrStr:
    return options.teacher or folder / files.TEACHER


def _describe(dataset: Dataset, recipe: Recipe) -> str:
    lines = [f"Learning from {dataset.summary()}."]
    if "encoder" in recipe.arguments:  # An earlier model brings its own, and its own splitting.
        language, encoder = language_of(dataset.language), recipe.arguments["encoder"]
        name = encoder["name"] if encoder else "none"
        lines.append(f"The text is in {language.name}, and the encoder is {name}.")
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
    dataset = make_dataset(options).with_dev()
    base = find_base(options, dataset)
    recipe = make_recipe(options, dataset, base=base)
    choice = first_choice(options, dataset, recipe, base)
    write_file(output, [recipe.using(**choice._asdict()).config(dataset.save(data))])
    return data
