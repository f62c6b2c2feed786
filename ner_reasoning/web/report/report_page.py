"""Writes the report of what a model finds in some documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Optional

from tqdm import tqdm

from ner_reasoning.evaluation.comparison import compare, find_mistakes
from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import PathOrStr
from ner_reasoning.web.building import build_page

MAX_DOCUMENTS = 2000  # More would make a very large page.
_SCRIPTS = "findings", "text", "mentions", "panel", "state", "selection", "overview", "report"
_FILES = ["report/report.html", "report/report.css", *(f"report/{name}.js" for name in _SCRIPTS)]


class Subject(NamedTuple):
    """Says what a report is of, as its reader should see it named."""

    model: str
    input: str


def write_report(
    tagger: Tagger, documents: Sequence[Document], path: PathOrStr, subject: Subject
) -> None:
    """`tagger` must explain. If any document has entities, all are taken for gold."""
    progress = tqdm(documents, unit="doc", disable=None, leave=False)
    write_page(documents, list(tagger.pipe(progress)), path, subject)


def write_page(
    documents: Sequence[Document], predicted: Sequence[Document], path: PathOrStr, subject: Subject
) -> None:
    """`predicted` has the explained prediction for each of `documents`."""
    rows = [document.to_json() for document in predicted]
    labels = {entity.label for document in (*documents, *predicted) for entity in document.entities}
    data: dict[str, Any] = {"documents": rows, "labels": sorted(labels), **subject._asdict()}
    if any(document.entities for document in documents):
        for gold, found, row in zip(documents, predicted, rows, strict=True):
            row.update(_judgement(gold, found))
        data["scores"] = compare(documents, predicted)
        data["model_labelled"] = sum(bool(document.model_labelled) for document in documents)
        uncorrected = list(map(_before_corrections, predicted))
        if any(a.entities != b.entities for a, b in zip(uncorrected, predicted, strict=True)):
            data["scores_of_model"] = compare(documents, uncorrected)
    write_file(path, [build_page("Entity report", _FILES, data)])


def _judgement(gold: Document, found: Document) -> dict[str, Any]:
    """Gives the keys that a row gains from its gold."""

    def as_json(span: Optional[Span]) -> Optional[dict[str, Any]]:
        return span._asdict() if span else None

    mistakes = [
        {"kind": kind, "gold": as_json(right), "predicted": as_json(wrong)}
        for kind, right, wrong in find_mistakes(gold.spans(), gold.can_judge(found.spans()))
    ]
    spans = list(map(as_json, gold.spans()))
    return {"gold": spans, "partial": dict(gold.partial), "mistakes": mistakes}


def _before_corrections(document: Document) -> Document:
    kept = [entity for entity in document.entities if not entity.correction]
    return replace(document, entities=[*kept, *document.removed])
