"""Defines what every source of plans has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Optional, Union

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.names.searching import FoldedText
from ner_reasoning.redaction.plan import Mark, Plan, Reason
from ner_reasoning.redaction.recognisers import LABELS, RECOGNISERS
from ner_reasoning.redaction.recognising import Recogniser, recognise
from ner_reasoning.text.document import Document, Entity
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.view import View

Patterns = Union[bool, Sequence[Recogniser]]  # Recognisers are used besides the usual ones.
Proposed = Union[Plan, Refusal]


class Proposer(ABC):
    """Makes plans. It holds the recognisers, which need no model."""

    settings: Settings
    expectation: str  # This sentence says how much will be missed.
    files: Sequence[PathOrStr] = ()  # It was read from these.
    tagger: Optional[Tagger] = None

    def __init__(
        self, known: Collection[str], wanted: Optional[Collection[str]], patterns: Patterns
    ) -> None:
        self.labels = sorted({*known, *LABELS})
        if unknown := sorted(set(wanted or ()) - {*self.labels, "all"}):
            raise DataError(f"`labels` has {unknown}, but the labels here are {self.labels}")
        self._hidden = set(known) if wanted is None or "all" in wanted else set(wanted)
        more = () if isinstance(patterns, bool) else patterns
        self._recognisers = () if patterns is False else (*more, *RECOGNISERS)

    @abstractmethod
    def propose(self, documents: Sequence[Document]) -> list[Proposed]:
        """Gives each document's plan, or the cause of its refusal in words that quote nothing."""

    def plan_for(self, text: str) -> Plan:
        """Gives one text's plan, or raises its refusal."""
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}")
        self.settings.check_length(len(text))
        (plan,) = self.propose([Document(text)])
        if isinstance(plan, Refusal):
            raise plan
        return plan

    def hidden_labels(self) -> set[str]:
        rules = self.tagger.corrections.labels if self.tagger else ()
        return {*self._hidden, *rules, *(recogniser.label for recogniser in self._recognisers)}

    def _pattern_marks(self, view: View) -> list[Mark]:
        spans = recognise(view.text, self._recognisers)
        return [Mark(start, end, "", label, 1.0, "pattern") for start, end, label in spans]


def marks_of(entities: Iterable[Entity], why: Reason) -> list[Mark]:
    return [Mark(e.start, e.end, e.text, e.label, 1.0, why) for e in entities]


def as_written(marks: Iterable[Mark], text: FoldedText) -> Iterator[Mark]:
    """Moves marks from a text's view to the text as it is written."""
    for mark in marks:
        start, end = text.view.offsets(mark.start, mark.end)
        yield mark._replace(start=start, end=end, text=text.text[start:end])
