"""Between entities in texts and spans among the flat tokens of one part of a batch."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from ner_reasoning.corpus.alignment import align, flatten_spans
from ner_reasoning.corpus.document import Span, TokenSpan
from ner_reasoning.decoding.sections import Section


class TokenMap:
    def __init__(self, sections: list[Section]) -> None:
        self._sections = sections
        self._sentences = [(s.number, tokens) for s in sections for tokens in s.sentences]
        self._starts = [0, *accumulate(len(tokens) for _, tokens in self._sentences)]

    @cached_property
    def gold(self) -> list[TokenSpan]:
        """The gold entities that fall on token borders."""
        rows = (row for s in self._sections for row in align(s.document.entities, s.sentences)[0])
        return flatten_spans(rows, (len(tokens) for _, tokens in self._sentences))

    def by_sentence(self, spans: Iterable[TokenSpan]) -> list[set[TokenSpan]]:
        rows: list[set[TokenSpan]] = [set() for _ in self._sentences]
        for span in spans:
            rows[self._row_of(span)].add(span)
        return rows

    def in_text(self, span: TokenSpan) -> tuple[int, Span]:
        """The number of the span's document, and the span in code points."""
        row = self._row_of(span)
        (document, tokens), before = self._sentences[row], self._starts[row]
        start, end = tokens[span.start - before][0], tokens[span.end - before - 1][1]
        return document, Span(start, end, span.label)

    def _row_of(self, span: TokenSpan) -> int:
        return bisect_right(self._starts, span.start) - 1
