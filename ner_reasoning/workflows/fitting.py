"""From labelled files to a model, a report and scores, in one folder that can be resumed."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.util import prepare_environment
from allennlp.data import DatasetReader
from allennlp.models.archival import CONFIG_NAME, archive_model
from filelock import FileLock, Timeout

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.comparison import calibration_error, compare
from ner_reasoning.inference.settings import Settings
from ner_reasoning.inference.tagger import Tagger
from ner_reasoning.models.calibration import fit_temperature
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.report.building import MOST_DOCUMENTS, write_page
from ner_reasoning.workflows.loading import load
from ner_reasoning.workflows.progress import TrainingProgress, bar, logging_to
from ner_reasoning.workflows.recipe import Paths, Plan, make_plan

ARCHIVE, CONFIG, LOG, REPORT = "model.tar.gz", "config.jsonnet", "fit.log", "report.html"
_METRICS, _SCORES, _WORK, _LOCK = "metrics.json", "scores.json", "training", ".lock"


def fit(train: Paths, output: PathOrStr, **choices: Any) -> Tagger:
    """Train a model into the folder `output`. The `choices` are the flags of the command `fit`."""
    fit_folder(train, output, **choices)
    return load(Path(output, ARCHIVE))


def fit_folder(train: Paths, output: PathOrStr, **choices: Any) -> dict[str, Any]:
    """Do whatever an earlier run has left undone. Returns what scores.json holds."""
    plan, folder = make_plan(train, **choices), Path(output)
    with _claimed(folder, plan.config()):
        if not (folder / ARCHIVE).exists():
            encoder = plan.arguments["encoder"]
            source = encoder["name"] if encoder else "no encoder"
            print(f"Learning from {plan.summary}, with {source}.", file=sys.stderr)
            with _writing(folder), logging_to(folder / LOG) as screen:
                _train(plan, folder, screen)
        shutil.rmtree(folder / _WORK, ignore_errors=True)
    return json.loads((folder / _SCORES).read_bytes())


@contextmanager
def _claimed(folder: Path, config: str) -> Iterator[None]:
    """The folder, locked, unless it holds the work of other files or flags."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, timeout=0):
            saved = folder / CONFIG
            if not (saved.exists() and saved.read_bytes() == config.encode()):
                names = (ARCHIVE, CONFIG, REPORT, _METRICS, _SCORES, _WORK)
                if found := [name for name in names if (folder / name).exists()]:
                    raise DataError(
                        f"{folder}: its {found[0]} comes from other files or flags, and is left as"
                        " it is; choose another folder, or delete this one"
                    )
                write_file(saved, [config])
            yield
    except Timeout:
        raise DataError(f"{folder}: another `fit` is at work in this folder") from None


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        # torch reports a failed write as an error of its zip writer.
        if not (isinstance(error, OSError) or "inline_container" in str(error)):
            raise
        cause = getattr(error, "strerror", None) or "the disk may be full"
        raise DataError(
            f"{folder}: cannot be written: {cause}. The same command will go on from the last"
            " whole epoch"
        ) from None


def _train(plan: Plan, folder: Path, screen: TextIO) -> None:
    work = folder / _WORK
    work.mkdir(exist_ok=True)
    params = Params.from_file(folder / CONFIG)
    config = params.duplicate().as_dict(quiet=True)
    reader = DatasetReader.from_params(params.duplicate()["dataset_reader"])
    prepare_environment(params)
    run = TrainModel.from_params(params, serialization_dir=str(work), local_rank=0)
    is_all_tuned = _read_ahead(run, screen)
    on_cpu = run.trainer.cuda_device.type == "cpu"
    run.trainer._callbacks.append(TrainingProgress(screen, is_all_tuned and on_cpu))
    metrics = run.run()
    print("Scoring and saving.", file=screen)
    run.finish(metrics)

    backend = ModelBackend(run.model.eval(), reader)
    temperature = fit_temperature(run.model, backend.batch(plan.held_out["dev"]))
    scores = _score(backend, plan, metrics, folder / REPORT)
    write_file(folder / _SCORES, [json.dumps({**scores, "temperature": temperature}, indent=2)])
    write_file(folder / _METRICS, [json.dumps(metrics, indent=2)])

    decoder = config["model"]["decoder"]
    decoder.get("decoder", decoder)["temperature"] = temperature
    write_file(work / CONFIG_NAME, [json.dumps(config, indent=2)])
    Meta.new().to_file(work / META_NAME)
    Path(archive_model(work)).replace(folder / ARCHIVE)  # last, since it marks the run as finished


def _read_ahead(run: TrainModel, screen: TextIO) -> bool:
    """Fill the encoder's cache as a stage of its own, which keeps training's time left honest.

    Returns whether there is an encoder that is tuned whole, and so has no cache.
    """
    encoder = getattr(run.model.text_field_embedder, "token_embedder_encoder", None)
    if not isinstance(encoder, PretrainedEncoder):
        return False
    if encoder.transformer.is_all_tuned:
        return True
    trainer = run.trainer
    loaders = (trainer.data_loader, trainer._validation_data_loader, run.evaluation_data_loader)
    loaders = tuple(loader for loader in loaders if loader is not None)
    tokens = sum(len(own["documents"]) for loader in loaders for own in loader.iter_instances())
    with bar("Encoding", tokens, screen) as progress:
        for batch in (batch["documents"] for loader in loaders for batch in loader):
            for group in (group for part in batch.parts for group in part.groups):
                pieces = group.text["encoder"]["pieces"]
                encoder.read_ahead(pieces)
                progress.update(int(pieces.any(-1).sum()))
    return False


def _score(
    backend: ModelBackend, plan: Plan, metrics: dict[str, Any], report: Path
) -> dict[str, Any]:
    """By part. The report shows the last part: test if there is one, and else dev."""
    scores = {}
    for part, gold in plan.held_out.items():
        predicted = list(Tagger(backend, Settings(explain=True)).pipe(gold))
        prefix = "best_validation" if part == "dev" else part
        scores[part] = {
            **compare(gold, predicted),
            "documents": len(gold),
            "calibration_error": calibration_error(gold, predicted),
            "first_pass_f1": metrics.get(f"{prefix}_f1-measure-pass1"),
        }
    write_page(gold[:MOST_DOCUMENTS], predicted[:MOST_DOCUMENTS], report)
    if "names" in plan.arguments:
        backend.change_names({})
        for part, gold in plan.held_out.items():
            without = compare(gold, list(Tagger(backend, Settings()).pipe(gold)))
            scores[part]["f1_without_names"] = without["overall"]["f1"]
    return scores
