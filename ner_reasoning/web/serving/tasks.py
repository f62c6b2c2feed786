"""Describes what a request asks a worker to do with its documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Optional

from starlette.datastructures import QueryParams

from ner_reasoning.inference.tagging.rows import Row, answer_documents
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.key import key_entries
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.placeholders import STYLES, Numbering
from ner_reasoning.redaction.plan import Decisions, Plan
from ner_reasoning.redaction.proposals import Proposal, plan_of
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.replacements import replaced
from ner_reasoning.web.review.actions import act
from ner_reasoning.web.review.reviewing import Review
from ner_reasoning.web.review.views import view

# A task is pickled for its worker, and only requests with equal tasks share a batch.
Task = Callable[[Tagger, Sequence[Document]], list[Row]]

_SWITCHES = ("explain", "spread", "entity_ids")
_STATES = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Tagging:
    """Gives each document's row, with settings in place of the server's own."""

    settings: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        return answer_documents(tagger.using(**self.settings), documents)


@dataclass(frozen=True)
class Redacting:
    """Gives each document's redacted text, under the id that it comes with."""

    settings: Mapping[str, Any]
    style: str
    labels: Optional[list[str]]
    with_key: bool

    @classmethod
    def from_query(cls, query: QueryParams) -> "Redacting":
        labels = [label for listed in query.getlist("labels") for label in listed.split(",")]
        with_key = "key" in query and _switch(query, "key")
        return cls(settings_in(query), query.get("style", STYLES[0]), labels or None, with_key)

    def prepare(self, tagger: Tagger) -> ModelProposer:
        """Makes the proposer, and raises if an option is wrong."""
        Numbering(self.style)
        return ModelProposer(tagger.using(**self.settings), self.labels)

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        # A batch mixes callers, so its documents share neither their names nor their numbers.
        rows = []
        for document, plan in zip(documents, self.prepare(tagger).propose(documents), strict=True):
            if isinstance(plan, Plan):
                marks = Decider().decide(document.text, plan)
                replacements = Numbering(self.style).replacements(document.text, marks)
                rows.append({"id": document.id, "text": replaced(document.text, replacements)})
                if self.with_key:
                    rows[-1]["replacements"] = key_entries(replacements)
            else:
                rows.append({"id": document.id, "error": str(plan)})
        return rows


class Planning(Redacting):
    """Gives the page the plan of a text, or of a part of one, and the labels to choose from."""

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        proposer = self.prepare(tagger)
        return [
            {"plan": plan.to_json(), "labels": proposer.labels}
            if isinstance(plan, Plan)
            else {"error": str(plan)}
            for plan in proposer.propose(documents)
        ]


@dataclass(frozen=True)
class Reviewing:
    """Gives the page its view. The server keeps nothing, so the page sends every action so far."""

    plan: Any
    actions: Any

    def __call__(self, tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
        return list(map(self._view, documents))

    def _view(self, document: Document) -> Row:
        try:
            proposal = Proposal(InputText("", document), plan_of(self.plan, document.text))
            review, actions = Review([proposal], Decisions()), list(self.actions)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise DataError("`plan` and `actions` are not as the page sends them") from None
        for action in actions:
            act(review, action)
            review.catch_up()
        return view(review, 0)


def settings_in(query: Mapping[str, str]) -> dict[str, Any]:
    """Reads the settings that a request's query string gives."""
    settings: dict[str, Any] = {name: _switch(query, name) for name in _SWITCHES if name in query}
    if "threshold" in query:
        try:
            settings["threshold"] = float(query["threshold"])
        except ValueError:
            raise DataError("`threshold` must be a number") from None
    return settings


def _switch(query: Mapping[str, str], name: str) -> bool:
    if query[name].lower() not in _STATES:
        raise DataError(f"`{name}` must be true or false")
    return _STATES[query[name].lower()]
