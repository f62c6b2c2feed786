"""Builds one self-contained page. Users' text is JSON in it, and is shown only as text nodes."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from string import Template
from typing import Any, NamedTuple, Optional

from tqdm import tqdm

from ner_reasoning.evaluation.comparison import compare, find_mistakes
from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import PathOrStr

MAX_DOCUMENTS = 2000  # More would make a very large page.
# A page's script is these files joined, in this order.
_SHARED_SCRIPTS = ("elements", "findings", "text", "mentions", "panel", "state", "selection")
_SCRIPTS = {"report": ("overview", "report"), "live": ("client", "live")}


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
    write_file(path, [_page("report", "Entity report", data)])


def live_page(needs_token: bool) -> str:
    """Gives the server's page, which asks it for each text's entities."""
    data = {"needs_token": needs_token}
    return _page("live", "Find entities", data, connections="; connect-src 'self'")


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


def _page(kind: str, title: str, data: dict[str, Any], connections: str = "") -> str:
    script = "\n".join(_read(f"{name}.js") for name in (*_SHARED_SCRIPTS, *_SCRIPTS[kind]))
    return Template(_read("page.html")).substitute(
        title=title,
        style=_read("page.css"),
        body=Template(_read(f"{kind}.html")).substitute(terms=_read("terms.html")),
        script=script,
        # The page's policy lets this one script run, and a report fetch nothing.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        connections=connections,
        # With no "<" in it, no text can close the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
