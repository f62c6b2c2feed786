"""The scores of a model that `fit` has trained, and its report."""

from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.evaluation.comparison import calibration_error, compare
from ner_reasoning.fitting.dataset import Dataset
from ner_reasoning.fitting.earlier import EarlierModel
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.report.building import MOST_DOCUMENTS, Subject, write_page
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.tagger import Tagger

_METRIC_PREFIXES = {"dev": "best_validation", "test": "test"}


def score_splits(
    backend: ModelBackend,
    dataset: Dataset,
    metrics: dict[str, Any],
    earlier: Optional[EarlierModel],
    report: Path,
) -> dict[str, Any]:
    """Scores dev and test. The report shows test if there is one, and else dev."""
    held_out = {name: gold for name, gold in dataset.splits().items() if name != "train"}
    scores = {}
    for split, gold in held_out.items():
        predicted = list(Tagger(backend, Settings(explain=True)).pipe(gold))
        prefix = _METRIC_PREFIXES[split]
        scores[split] = {
            **compare(gold, predicted),
            "calibration_error": calibration_error(gold, predicted),
            "first_pass_f1": metrics.get(f"{prefix}_f1-measure-pass1"),
            "last_pass_f1": metrics.get(f"{prefix}_f1-measure-overall"),  # with no corrections
            "is_model_labelled": any(document.model_labelled for document in gold),
        }
        if earlier:
            scores[split]["old"] = _compare(earlier.backend, gold)
    subject = Subject(report.resolve().parent.name, f"its {split} documents")
    write_page(gold[:MOST_DOCUMENTS], predicted[:MOST_DOCUMENTS], report, subject)
    if backend.name_indexer:
        backend.change_names({})
        for split, gold in held_out.items():
            scores[split]["f1_without_names"] = _compare(backend, gold)["overall"]["f1"]
    return scores


def _compare(backend: ModelBackend, gold: list[Document]) -> dict[str, Any]:
    return compare(gold, list(Tagger(backend, Settings()).pipe(gold)))
