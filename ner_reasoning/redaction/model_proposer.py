"""Makes plans from a model's probabilities, the recognisers and the user's rules."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Optional

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.decoding.likely_words import LikelyWord
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.searching import FoldedText
from ner_reasoning.names.user_patterns import SlowPatternError
from ner_reasoning.redaction.foreign import foreign_marks
from ner_reasoning.redaction.plan import Mark, Plan
from ner_reasoning.redaction.proposer import Patterns, Proposed, Proposer, as_written, marks_of
from ner_reasoning.redaction.stated import field_marks, with_defined_terms
from ner_reasoning.redaction.text_context import Context
from ner_reasoning.redaction.threshold import default_threshold, expected_coverage
from ner_reasoning.redaction.whole_columns import columns_in, judge_columns
from ner_reasoning.redaction.word_marks import word_marks
from ner_reasoning.text.document import Document

# A plan keeps the words that reach this share of the threshold, as those that were nearly hidden.
_NEARLY = 0.1


class ModelProposer(Proposer):
    """Proposes what a model finds even slightly probable, and whatever the user's rules match."""

    tagger: Tagger

    def __init__(
        self, tagger: Tagger, labels: Optional[Collection[str]] = None, patterns: Patterns = True
    ) -> None:
        tuning = tagger.backend.tuning
        super().__init__(tagger.labels, labels, patterns)
        if labels is None and tuning.hidden_labels:
            self._hidden = set(tuning.hidden_labels)
        self.tagger, self.settings = tagger, tagger.settings
        self.threshold = (
            tagger.settings.threshold or tuning.threshold or default_threshold(tuning.coverage)
        )
        self.expectation = "How much this model misses was never measured."
        if measured := expected_coverage(tuning.coverage, self.threshold):
            self.expectation = (
                f"At the threshold {self.threshold:g}, this model hid"
                f" {math.floor(100 * measured.covered)}% of the mentions in held-out documents of"
                " the kind that it learned from."
            )

    def propose(self, documents: Sequence[Document]) -> list[Proposed]:
        texts = [FoldedText(document.text) for document in documents]
        words = self.tagger.likely_words(
            [text.view.text for text in texts], self._hidden, _NEARLY * self.threshold
        )
        plans: list[Proposed] = []
        for parts in zip(documents, texts, words, strict=True):
            try:
                plans.append(self._plan(*parts))
            except Refusal as refusal:
                plans.append(refusal)
            except SlowPatternError:
                plans.append(Refusal("one of your patterns is too slow on it; `tag` says which"))
        return plans

    def _plan(self, document: Document, text: FoldedText, words: list[LikelyWord]) -> Plan:
        context = Context(text.view.text)
        marks = foreign_marks(context.text, self.tagger.backend.splitter.language)
        is_fitted = not self.tagger.backend.tuning.hidden_labels
        found = word_marks(context, words, is_fitted)
        found = found if is_fitted else with_defined_terms(context, found)
        marks += (mark for mark in found if mark.confidence >= _NEARLY * self.threshold)
        marks += [*field_marks(context, self._hidden), *self._pattern_marks(text.view)]
        marks = [*self._rule_marks(document, text), *as_written(marks, text)]
        kept = list(self._forbidden(text, marks))
        plan = Plan(marks, self.threshold, self.settings.spread is not False, kept)
        return judge_columns(text.text, plan, columns_in(text.text))

    def _rule_marks(self, document: Document, text: FoldedText) -> Iterator[Mark]:
        """A rule hides whatever the model says, and whichever labels were asked for."""
        corrections = self.tagger.corrections
        for start, end, key in corrections.always_names.find(text):
            label = corrections.always_names.names[key]
            if corrections.allows(text.text[start:end], label):
                yield Mark(start, end, text.text[start:end], label, 1.0, "rule")
        if corrections.labels:
            yield from marks_of(corrections.matches(document), "rule")
        yield from marks_of(with_known_names(replace(document, entities=[])).entities, "rule")

    def _forbidden(self, text: FoldedText, marks: Sequence[Mark]) -> Iterator[tuple[int, int]]:
        """Yields the names that a `never` rule keeps, unless they are part of something longer."""
        corrections = self.tagger.corrections
        if not (names := list(corrections.never_names.find(text))):
            return
        marks_at: dict[int, list[Mark]] = {}
        for mark in marks:
            if mark.confidence >= self.threshold:
                for offset in range(mark.start, mark.end):
                    marks_at.setdefault(offset, []).append(mark)
        for start, end, _ in names:
            over = {mark for offset in range(start, end) for mark in marks_at.get(offset, ())}
            labels = {mark.label for mark in over} or {""}
            is_alone = all(start <= mark.start and mark.end <= end for mark in over)
            if is_alone and not any(corrections.allows(text.text[start:end], x) for x in labels):
                yield start, end
