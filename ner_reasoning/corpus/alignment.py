"""Turns entities in a text into the spans of tokens that a tagger can learn."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

from ner_reasoning.corpus.tags import spans_to_tags
from ner_reasoning.text.document import AnySpan, Document, Entity, Sentence, Span, TokenSpan

InText = TypeVar("InText", Entity, Span)


def align(
    entities: Iterable[InText], sentences: Sequence[Sentence]
) -> tuple[list[list[TokenSpan]], list[InText]]:
    """Gives each sentence's spans, and the entities that cut a token or cross sentences."""
    starts, ends = {}, {}
    for row, sentence in enumerate(sentences):
        for index, (start, end) in enumerate(sentence):
            starts[start], ends[end] = (row, index), (row, index + 1)
    spans: list[list[TokenSpan]] = [[] for _ in sentences]
    unreachable = []
    for entity in entities:
        first, last = starts.get(entity.start), ends.get(entity.end)
        if first and last and first[0] == last[0]:
            spans[first[0]].append(TokenSpan(first[1], last[1], entity.label))
        else:
            unreachable.append(entity)
    return spans, unreachable


def flatten_spans(rows: Iterable[Iterable[TokenSpan]], lengths: Iterable[int]) -> list[TokenSpan]:
    """Renumbers each sentence's spans through the tokens of all the sentences."""
    return [
        TokenSpan(before + start, before + end, label)
        for row, before in zip(rows, accumulate(lengths, initial=0), strict=False)
        for start, end, label in row
    ]


def keep_longest(spans: Iterable[AnySpan]) -> tuple[list[AnySpan], list[AnySpan]]:
    """Keeps spans that do not overlap, longest first, and gives those that had to give way."""
    return keep_first(sorted(spans, key=lambda span: (span.start - span.end, span)))


def keep_first(spans: Iterable[AnySpan]) -> tuple[list[AnySpan], list[AnySpan]]:
    """Keeps each span that overlaps none that was kept before it, and gives the others too."""
    kept, dropped = [], []
    taken: set[int] = set()
    for span in spans:
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            kept.append(span)
        else:
            dropped.append(span)
    return sorted(kept), dropped


def document_tags(document: Document, scheme: str) -> list[list[str]]:
    """Gives one tag a token, by sentence. Of overlapping entities, the longest is tagged."""
    sentences = document.sentences or []
    spans, _ = align(document.entities, sentences)
    return [
        spans_to_tags(keep_longest(row)[0], len(sentence), scheme)
        for row, sentence in zip(spans, sentences, strict=True)
    ]
