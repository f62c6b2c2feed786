"""Lays the tokens of a chunk end to end, and leads back from them to the texts."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import numpy as np

from ner_reasoning.corpus.alignment import align, flatten_spans
from ner_reasoning.inference.decoding.arrays import numbered, runs
from ner_reasoning.inference.decoding.lattice import Steps
from ner_reasoning.inference.decoding.recurrence import renumbered
from ner_reasoning.inference.decoding.sections import Section
from ner_reasoning.text.document import Offsets, Span, TokenSpan


class Tokens:
    """Arrays over tokens are flat, in the order of the text."""

    def __init__(self, sections: list[Section]) -> None:
        self.sections = sections
        self.sentences = [words for section in sections for words in section.words]
        self.words = list(chain.from_iterable(self.sentences))
        self.lengths = np.array(list(map(len, self.sentences)))  # shape: (sentences,)
        self.starts = self.lengths.cumsum() - self.lengths
        self.section_sizes = np.array(list(map(len, sections)))
        self.section_numbers = runs(self.section_sizes)[0]  # shape: (tokens,)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def steps(self) -> Steps:
        return Steps(self.lengths)

    @cached_property
    def passages(self) -> list[list[str]]:
        return [words for section in self.sections for words in section.as_passages(section.words)]

    @cached_property
    def boundaries(self) -> list[list[int]]:
        """Gives the boundaries of each passage."""
        return [row for section in self.sections for row in section.as_passages(section.boundaries)]

    @cached_property
    def gaps(self) -> list[list[int]]:
        """Gives the gaps of each passage."""
        return [row for section in self.sections for row in section.as_passages(section.gaps)]

    @cached_property
    def distinct(self) -> tuple[list[str], np.ndarray]:
        """Gives the distinct words, and each token's place among them."""
        return numbered(self.words)

    @cached_property
    def word_numbers(self) -> np.ndarray:
        """Gives a number for each token, the same for the same word in the same section."""
        return renumbered(*self.distinct, self.section_numbers)

    @cached_property
    def gold(self) -> list[TokenSpan]:
        """Gives the documents' entities that fall on token borders."""
        rows = (row for s in self.sections for row in align(s.document.entities, s.sentences)[0])
        return flatten_spans(rows, self.lengths.tolist())

    @cached_property
    def alternatives(self) -> list[TokenSpan]:
        """Gives the documents' `alternatives`, which fall on token borders."""
        spans, before = [], 0
        for section in self.sections:
            if section.document.alternatives:
                starts = [start for sentence in section.sentences for start, _ in sentence]
                for start, end, label in section.document.alternatives:
                    first, last = bisect_left(starts, start), bisect_left(starts, end)
                    spans.append(TokenSpan(before + first, before + last, label))
            before += len(section)
        return spans

    @cached_property
    def probable(self) -> dict[TokenSpan, float]:
        """Gives the spans of a teacher that fall on token borders, and beside them any gold as
        certain. It is empty if no document was taught.
        """
        if not any(section.document.probable for section in self.sections):
            return {}
        found, before = {}, 0
        for section in self.sections:
            document = section.document
            given = document.probable or dict.fromkeys(document.spans(), 1.0)
            rows = align(given, section.sentences)[0]
            for span in flatten_spans(rows, map(len, section.sentences)):
                span = TokenSpan(before + span.start, before + span.end, span.label)
                found[span] = given[self.in_text(span)[1]]
            before += len(section)
        return found

    def by_sentence(self, spans: Iterable[TokenSpan]) -> list[set[TokenSpan]]:
        rows: list[set[TokenSpan]] = [set() for _ in self.sentences]
        for span in spans:
            rows[self.starts.searchsorted(span.start, "right") - 1].add(span)
        return rows

    def section_of(self, span: TokenSpan) -> Section:
        return self.sections[self.section_numbers[span.start]]

    def in_text(self, span: TokenSpan) -> tuple[int, Span]:
        """Gives the number of the span's document, and the span in code points."""
        start, end = self._offsets[span.start][0], self._offsets[span.end - 1][1]
        return self.section_of(span).number, Span(start, end, span.label)

    @cached_property
    def _offsets(self) -> list[Offsets]:
        return [token for section in self.sections for token in chain(*section.sentences)]
