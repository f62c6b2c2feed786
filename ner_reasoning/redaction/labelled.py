"""Makes plans from a labelled file that a person has checked."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Optional

from ner_reasoning.corpus.reading import files_read, read_documents
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.searching import FoldedText, NameMatcher, search_key
from ner_reasoning.redaction.ordinary_words import FORM_ANSWERS, NEGATIONS
from ner_reasoning.redaction.plan import SURE, Plan
from ner_reasoning.redaction.proposer import Patterns, Proposed, Proposer, as_written, marks_of
from ner_reasoning.redaction.withholding import withheld_warnings
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError, PathOrStr

_OPENING_LETTERS = 20


class LabelledProposer(Proposer):
    """Proposes what a labelled file marks. A document is known by its text, as tools change ids."""

    def __init__(
        self,
        corpus: PathOrStr,
        settings: Settings,
        labels: Optional[Collection[str]] = None,
        patterns: Patterns = True,
    ) -> None:
        try:
            with withheld_warnings():
                documents = read_documents(corpus)
        except DataError:
            raise DataError(
                "MODEL is neither a model nor a labelled file that can be read; `check-data` gives"
                " the cause, in words that may quote it"
            ) from None
        super().__init__({e.label for d in documents for e in d.entities}, labels, patterns)
        self._by_text: dict[str, list[Document]] = {}
        self._by_opening: dict[str, list[Document]] = {}
        for document in documents:
            self._by_text.setdefault(document.text, []).append(document)
            self._by_opening.setdefault(_opening(document.text), []).append(document)
        self.settings, self.files = settings, files_read(corpus)
        self.expectation = "A name that the labelled file marks nowhere is not hidden."

    def propose(self, documents: Sequence[Document]) -> list[Proposed]:
        return list(map(self._plan, documents))

    def _plan(self, document: Document) -> Proposed:
        text = FoldedText(document.text)
        rows = self._by_text.get(document.text) or self._read_otherwise(text)
        if not rows:
            return Refusal(
                "the labelled file has no document with this text; label it as it is now"
            )
        if all(row.model_labelled for row in rows):
            return Refusal(
                "its labels are a model's best guesses, which miss more than `redact` with that"
                " model does; check them and delete `model_labelled`, or use --plan"
            )
        entities = [e for row in rows for e in row.entities if e.label in self._hidden]
        marks = list(marks_of(dict.fromkeys(entities), "person"))
        marks += marks_of(with_known_names(replace(document, entities=[])).entities, "rule")
        marks += as_written(self._pattern_marks(text.view), text)
        return Plan(marks, SURE, self.settings.spread is not False)

    def _read_otherwise(self, text: FoldedText) -> list[Document]:
        """Finds the rows that hold every word of a text, and places their names in it by search.

        A file may have been labelled when more of it was read, such as its hidden text, or
        before a form's buttons were. A word that its labeller never saw could be a name.
        """
        words = set(re.findall(r"[^\W\d_]+", text.folded)) - NEGATIONS - FORM_ANSWERS
        rows = []
        for row in self._by_opening.get(_opening(text.text), ()):
            if all(map(FoldedText(row.text).letters.__contains__, words)):
                labels = {search_key(entity.text): entity.label for entity in row.entities}
                placed = replace(row, text=text.text, entities=[])
                placed.add_entities(
                    Span(s, e, labels[k]) for s, e, k in NameMatcher(labels).find(text)
                )
                rows.append(placed)
        return rows


def _opening(text: str) -> str:
    return "".join(text[: 10 * _OPENING_LETTERS].split())[:_OPENING_LETTERS]
