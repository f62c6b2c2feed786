"""From labelled files to a model, a report and scores, in one folder that can be resumed."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any, Optional, TextIO

from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.models.archival import CONFIG_NAME, archive_model

from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.reading import listed
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.likeness import SeenTexts
from ner_reasoning.fitting.continuing import Start
from ner_reasoning.fitting.folder import (
    ARCHIVE,
    CONFIG,
    DATA,
    LOG,
    METRICS,
    REPORT,
    SCORES,
    TEACHER,
    WORK,
    claim,
    locked,
    refuse_other_work,
)
from ner_reasoning.fitting.mixing import mark_partial, prefer_gold
from ner_reasoning.fitting.plan import Plan
from ner_reasoning.fitting.progress import logging_to
from ner_reasoning.fitting.recipe import make_plan
from ner_reasoning.fitting.run import Run, encoder_of
from ner_reasoning.fitting.scores import assess
from ner_reasoning.fitting.teacher import checked_texts, teach
from ner_reasoning.labelling.seen import SEEN, Seen
from ner_reasoning.loading import load
from ner_reasoning.models.calibration import fit_temperature
from ner_reasoning.models.growing import grow_into
from ner_reasoning.tagging.tagger import Tagger

_OF_THE_MODEL = (
    "preset",
    "encoder",
    "lexicon",
    "vectors",
    "names",
    "language",
    "split_on_newline",
    "abbreviations",
)


def fit(train: Paths, output: PathOrStr, **choices: Any) -> Tagger:
    """Train a model into the folder `output`. The `choices` are the flags of the command `fit`,
    with `from_model` for `--from`.
    """
    fit_folder(train, output, **choices)
    return load(Path(output, ARCHIVE))


def fit_folder(
    train: Paths,
    output: PathOrStr,
    *,
    partial: Optional[Paths] = None,
    from_model: Optional[PathOrStr] = None,
    unlabelled: Optional[Paths] = None,
    **choices: Any,
) -> dict[str, Any]:
    """Do whatever an earlier run has left undone. Returns what scores.json holds."""
    folder, train, partial = Path(output), listed(train), listed(partial or [])
    start = None
    if from_model:
        if given := [key for key in _OF_THE_MODEL if choices.get(key)] + ["unlabelled"] * bool(
            unlabelled
        ):
            raise DataError(f"--from keeps the model as it is built, so it cannot take {given}")
        start = Start(from_model)
        choices.update(encoder="none", splitter=start.backend.splitter)
        choices["keep_tokens"] = choices.get("keep_tokens") or start.keeps_tokens
    if unlabelled:
        if choices.get("encoder") == "none":
            raise DataError("--unlabelled needs an encoder for the teacher")
        choices["preset"] = choices.get("preset") or "fast"
        texts = checked_texts(unlabelled)
    files = list(dict.fromkeys(train + partial))
    plan = make_plan(files, mark=lambda read: mark_partial(read, partial, start), **choices)

    with locked(folder):
        parts = prefer_gold(plan.parts, plan.gold_texts, chooses_dev=not choices.get("dev"))
        if start and not choices.get("dev"):
            parts = start.hold_out(parts)
        if unlabelled:
            if not (folder / TEACHER).exists():
                refuse_other_work(folder)
            teaching = {**choices, "preset": "balanced", "test": None, "vectors": None}
            fit_folder(train, folder / TEACHER, partial=partial, **teaching)
            taught = teach(texts, folder, plan)
            parts = prefer_gold(
                {**parts, "train": parts["train"] + taught}, plan.gold_texts, chooses_dev=False
            )
        if parts is not plan.parts or partial or start:
            plan = plan.with_parts(parts, folder / DATA)
        if start:
            plan = start.adapt(plan, folder / WORK / "start")
        claim(folder, plan.config())
        if not (folder / ARCHIVE).exists():
            print(f"Learning from {plan.summary()}.", file=sys.stderr)
            with logging_to(folder / LOG) as screen:
                _train(plan, folder, start, screen)
        shutil.rmtree(folder / WORK, ignore_errors=True)
    return json.loads((folder / SCORES).read_bytes())


def _train(plan: Plan, folder: Path, start: Optional[Start], screen: TextIO) -> None:
    work = folder / WORK
    params = Params.from_file(folder / CONFIG)
    config = params.duplicate().as_dict(quiet=True)
    if start:
        start.model.vocab.save_to_files(work / "start")
    run = Run(params, work)
    if start:
        grow_into(start.model, run.model)
    metrics = run.train(screen)

    print("Scoring and saving.", file=screen)
    backend = run.backend()
    if start and (old := encoder_of(start.model)) and (new := encoder_of(run.model)):
        old.cache = new.cache  # the frozen layers are the same
    temperature = fit_temperature(run.model, backend.batch(plan.parts["dev"]))
    scores = assess(backend, plan.parts, metrics, start.backend if start else None, folder / REPORT)
    write_file(folder / SCORES, [json.dumps({**scores, "temperature": temperature}, indent=2)])
    write_file(folder / METRICS, [json.dumps(metrics, indent=2)])

    config["model"]["decoder"] = _with_temperature(
        config["model"].get("decoder", "crf"), temperature
    )
    write_file(work / CONFIG_NAME, [json.dumps(config, indent=2)])
    Meta.new().to_file(work / META_NAME)
    seen = start.seen if start else Seen(SeenTexts(), SeenTexts())
    seen.labelled.hashes |= SeenTexts(plan.gold_texts).hashes
    seen.dev.hashes = SeenTexts(d.text for d in plan.parts["dev"] if not d.model_labelled).hashes
    seen.write(work)
    # Last, since it marks the run as finished.
    Path(archive_model(work, include_in_archive=[SEEN])).replace(folder / ARCHIVE)


def _with_temperature(decoder: Any, temperature: float) -> dict[str, Any]:
    if isinstance(decoder, dict) and decoder["type"] == "reasoning":
        return {**decoder, "decoder": _with_temperature(decoder["decoder"], temperature)}
    return {"type": "crf", "temperature": temperature}
