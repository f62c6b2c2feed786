"""One self-contained page. Users' text travels in it as JSON, and is shown only as text nodes."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from string import Template
from typing import Any

from tqdm import tqdm

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import PathOrStr
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.comparison import compare, find_mistakes
from ner_reasoning.inference.tagger import Tagger

MOST_DOCUMENTS = 2000  # more would make a very large page


def write_report(tagger: Tagger, documents: Sequence[Document], path: PathOrStr) -> None:
    """`tagger` must explain. If any document has entities, all are taken for gold."""
    progress = tqdm(documents, unit="doc", disable=None, leave=False)
    write_page(documents, list(tagger.pipe(progress)), path)


def write_page(
    documents: Sequence[Document], predicted: Sequence[Document], path: PathOrStr
) -> None:
    rows = [document.to_json() for document in predicted]
    scores = None
    if any(document.entities for document in documents):
        for gold, found, row in zip(documents, predicted, rows, strict=True):
            mistakes = find_mistakes(gold.spans(), gold.can_judge(found.spans()))
            row["mistakes"] = [mistake._asdict() for mistake in mistakes]
        scores = compare(documents, predicted)
    write_file(path, [_page({"documents": rows, "scores": scores})])


def _page(data: dict[str, Any]) -> str:
    html, style, script = (
        resources.files(__package__).joinpath(f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(html).substitute(
        style=style,
        script=script,
        # The page's policy lets this one script run, and nothing be fetched.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" in it, no text can close the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
