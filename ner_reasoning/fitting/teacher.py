"""Has a teacher label raw text for `fit --unlabelled`, and compares its student with it."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.fitting.dataset import Dataset, count_tokens
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.run_folder import SCORES
from ner_reasoning.fitting.scores import F1AndSpeed, Teaching
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.labelling.first_labels import label
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.loading import load
from ner_reasoning.model_paths import archive_file
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr


def check_texts(unlabelled: Sequence[str]) -> None:
    """A bad line must not wait for the teacher's training to show."""
    texts = Texts(unlabelled)
    if not all(file.is_file() for file in texts.files):
        raise DataError("--unlabelled takes regular files, not a pipe")
    for item in texts.inputs():
        if item.refusal:
            raise item.refusal.at(item.where)


def teacher_options(student: Options) -> Options:
    base = None if student.preset == "small" else student.base
    return replace(student, preset="balanced", base=base, unlabelled=(), test=(), vectors=None)


def taught(dataset: Dataset, options: Options, teacher: PathOrStr, saved: Path) -> Dataset:
    """Adds the unlabelled texts to the dataset, with those of the teacher's labels that it has."""
    labels = {entity.label for document in dataset.train for entity in document.entities}
    if not saved.exists():
        offered = set(load(teacher).labels) if options.teacher else labels
        if not labels & offered:
            raise DataError(f"{teacher} gives {sorted(offered)}, and the gold has {sorted(labels)}")
        kept = sorted(labels & offered)
        label(options.unlabelled, saved, model=teacher, labels=kept, probabilities=True)
    labelled = read_documents(saved)
    # A teacher says nothing of a label that it lacks.
    lacked = labels - {entity.label for document in labelled for entity in document.entities}
    cut = dataset.splitter if dataset.keeps_tokens else dataset.splitter.as_raw
    partial = dict.fromkeys(sorted(lacked), 0)
    return dataset.with_model_labelled(
        [replace(cut(document), partial=partial) for document in labelled]
    )


def beside_teacher(
    student: Tagger, teacher: PathOrStr, dataset: Dataset, options: Options
) -> Teaching:
    """Gives the `teaching` of scores.json: the F1 and the speed of both, on held-out gold.

    A teacher that may have learned all of that gold keeps the F1 of its own run, if it has one.
    """
    held_out, seen = dataset.test or dataset.dev, Seen.of(teacher)
    if seen is None and os.path.exists(teacher) and not (options.test or options.dev):
        fair = []  # The user's own model does not say what it learned, and these are of --train.
    else:
        fair = [document for document in held_out if not (seen and seen.was_trained_on(document))]
    gold = fair or held_out
    teaching: Teaching = {
        "teacher": _measure(load(teacher), gold, student.labels),
        "student": _measure(student, gold, student.labels),
        "documents": len(gold),
        "same_documents": bool(fair),
    }
    if not fair:
        teaching["teacher"]["f1"] = _f1_of_run(teacher)
    return teaching


def _measure(tagger: Tagger, gold: list[Document], labels: list[str]) -> F1AndSpeed:
    """A teacher's other labels were never taught, so they do not count against it."""
    tagger(gold[0].text[:100])  # The first call has set-up to do.
    started = time.perf_counter()
    predicted = list(tagger.pipe(document.text for document in gold))
    seconds = time.perf_counter() - started
    counts = SpanCounts()
    for right, found in zip(gold, predicted, strict=True):
        counts.add(right.spans(), right.can_judge(s for s in found.spans() if s.label in labels))
    return {"f1": counts.score().f1, "tokens_per_second": round(count_tokens(gold) / seconds)}


def _f1_of_run(model: PathOrStr) -> Optional[float]:
    saved = archive_file(model).with_name(SCORES)
    scores = json.loads(saved.read_bytes()) if saved.exists() else {}
    return scores["dev"]["overall"]["f1"] if "dev" in scores else None
