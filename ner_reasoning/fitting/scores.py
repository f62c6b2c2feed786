"""The scores of a model that `fit` has trained, and its report."""

from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.document import Document
from ner_reasoning.evaluation.comparison import calibration_error, compare
from ner_reasoning.fitting.plan import Parts
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.report.building import MOST_DOCUMENTS, Subject, write_page
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.tagger import Tagger


def assess(
    backend: ModelBackend,
    parts: Parts,
    metrics: dict[str, Any],
    old: Optional[ModelBackend],
    report: Path,
) -> dict[str, Any]:
    """By held-out part. The report shows test if there is one, and else dev."""
    held_out = {part: parts[part] for part in ("dev", "test") if part in parts}
    scores = {}
    for part, gold in held_out.items():
        predicted = list(Tagger(backend, Settings(explain=True)).pipe(gold))
        prefix = "best_validation" if part == "dev" else part
        scores[part] = {
            **compare(gold, predicted),
            "calibration_error": calibration_error(gold, predicted),
            "first_pass_f1": metrics.get(f"{prefix}_f1-measure-pass1"),
            "last_pass_f1": metrics.get(f"{prefix}_f1-measure-overall"),  # with no corrections
            "is_model_labelled": any(document.model_labelled for document in gold),
            **({"old": _compare(old, gold)} if old else {}),
        }
    subject = Subject(report.resolve().parent.name, f"its {part} documents")
    write_page(gold[:MOST_DOCUMENTS], predicted[:MOST_DOCUMENTS], report, subject)
    if backend.name_indexer:
        backend.change_names({})
        for part, gold in held_out.items():
            scores[part]["f1_without_names"] = _compare(backend, gold)["overall"]["f1"]
    return scores


def _compare(backend: ModelBackend, gold: list[Document]) -> dict[str, Any]:
    return compare(gold, list(Tagger(backend, Settings()).pipe(gold)))
