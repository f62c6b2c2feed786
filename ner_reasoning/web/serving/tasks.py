"""What a request asks a worker to do with its documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Optional

from ner_reasoning.inference.tagging.rows import Row, answer_documents
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.redaction.finders import ModelFinder
from ner_reasoning.redaction.placeholders import STYLES
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

# A task is pickled for its worker, and only requests with equal tasks share a batch.
Task = Callable[[Tagger, Sequence[Document]], list[Row]]

_SWITCHES = ("explain", "spread", "entity_ids")
_STATES = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Tagging:
    """The task of giving each document's row, with settings in place of the server's own."""

    settings: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        return answer_documents(tagger.using(**self.settings), documents)


@dataclass(frozen=True)
class Redacting:
    """The task of giving each document's redacted text, under the id that it comes with."""

    settings: Mapping[str, Any]
    style: str
    labels: Optional[list[str]]

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Redacting":
        labels = query["labels"].split(",") if "labels" in query else None
        return cls(settings_in(query), query.get("style", STYLES[0]), labels)

    def prepare(self, tagger: Tagger) -> tuple[ModelFinder, Redactor]:
        finder = ModelFinder(tagger.using(**self.settings))
        finder.check_labels(self.labels or [])
        return finder, Redactor(self.style, self.labels)

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        finder, redactor = self.prepare(tagger)
        rows = []
        for document, found in zip(documents, finder.find(documents), strict=True):
            try:
                if isinstance(found, str):
                    raise DataError(found)
                redacted = redactor(found)
                redacted.check(redacted.text)
                rows.append({"id": document.id, "text": redacted.text})
            except DataError as error:
                rows.append({"id": document.id, "error": str(error)})
        return rows


def settings_in(query: Mapping[str, str]) -> dict[str, Any]:
    """The settings that a request's query string gives."""
    settings: dict[str, Any] = {}
    for name in _SWITCHES:
        if name in query:
            settings[name] = _STATES.get(query[name].lower())
            if settings[name] is None:
                raise DataError(f"`{name}` must be true or false")
    if "threshold" in query:
        try:
            settings["threshold"] = float(query["threshold"])
        except ValueError:
            raise DataError("`threshold` must be a number") from None
    return settings
