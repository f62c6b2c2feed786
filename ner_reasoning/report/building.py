"""One self-contained page. Users' text travels in it as JSON, and is shown only as text nodes."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from string import Template
from typing import Any, NamedTuple

from tqdm import tqdm

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import PathOrStr
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.comparison import compare, find_mistakes
from ner_reasoning.tagging.tagger import Tagger

MOST_DOCUMENTS = 2000  # more would make a very large page


class Subject(NamedTuple):
    """What a report is of, as its reader should see it named."""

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
    rows = [document.to_json() for document in predicted]
    scores = None
    if any(document.entities for document in documents):
        for gold, found, row in zip(documents, predicted, rows, strict=True):
            mistakes = find_mistakes(gold.spans(), gold.can_judge(found.spans()))
            row["mistakes"] = [mistake._asdict() for mistake in mistakes]
        scores = compare(documents, predicted)
    labels = sorted({entity.label for own in (*documents, *predicted) for entity in own.entities})
    data = {"documents": rows, "scores": scores, "labels": labels, **subject._asdict()}
    write_file(path, [_page("report", "Entity report", data)])


def live_page(needs_token: bool) -> str:
    """The server's, which asks it for each text's entities."""
    data = {"labels": [], "needs_token": needs_token}
    return _page("live", "Find entities", data, connections="; connect-src 'self'")


def _page(kind: str, title: str, data: dict[str, Any], connections: str = "") -> str:
    script = "\n".join(map(_read, ("view.js", "why.js", f"{kind}.js")))
    return Template(_read("page.html")).substitute(
        title=title,
        style=_read("page.css"),
        controls=_read(f"{kind}.html"),
        script=script,
        # The page's policy lets this one script run, and a report fetch nothing.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        connections=connections,
        # With no "<" in it, no text can close the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
