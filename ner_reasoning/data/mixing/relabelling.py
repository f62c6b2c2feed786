"""Defines the transforms that bring corpora to the same conventions, and mend a model's labels."""

import re
from collections import Counter, defaultdict
from random import Random
from typing import Optional

from ner_reasoning.data.mixing.transform import Transform, with_spans
from ner_reasoning.text.document import Document, Entity, Span


@Transform.register("relabel")
class Relabel(Transform):
    """Gives the label `to`, or none, to each entity of `labels` that matches `pattern` whole."""

    def __init__(self, labels: list[str], pattern: str, to: Optional[str] = None) -> None:
        self._labels, self._pattern, self._to = labels, re.compile(pattern), to

    def __call__(self, document: Document, rng: Random) -> Document:
        spans = []
        for entity in document.entities:
            if entity.label not in self._labels or not self._pattern.fullmatch(entity.text):
                spans.append(entity.span)
            elif self._to is not None:
                spans.append(entity.span._replace(label=self._to))
        return with_spans(document, spans)


@Transform.register("trim")
class Trim(Transform):
    """Takes what matches `pattern`, such as a title, off the start of each entity of `labels`."""

    def __init__(self, labels: list[str], pattern: str) -> None:
        self._labels, self._pattern = labels, re.compile(pattern)

    def __call__(self, document: Document, rng: Random) -> Document:
        return with_spans(document, map(self._trimmed, document.entities))

    def _trimmed(self, entity: Entity) -> Span:
        if entity.label in self._labels and (match := self._pattern.match(entity.text)):
            return entity.span._replace(start=entity.start + match.end())
        return entity.span


@Transform.register("mark")
class MarkPattern(Transform):
    """Marks each match of `pattern` that no entity overlaps."""

    def __init__(self, label: str, pattern: str) -> None:
        self._label, self._pattern = label, re.compile(pattern)

    def __call__(self, document: Document, rng: Random) -> Document:
        taken = _marked_offsets(document.spans())
        matches = (match.span() for match in self._pattern.finditer(document.text))
        new = [Span(*match, self._label) for match in matches if taken.isdisjoint(range(*match))]
        return with_spans(document, document.spans() + new)


@Transform.register("document_vote")
class DocumentVote(Transform):
    """Gives all the occurrences of a name in a document the label that most of them have.

    An occurrence that no entity overlaps votes for no label, and such a majority unmarks the name.
    """

    def __init__(self, labels: list[str]) -> None:
        self._labels = labels

    def __call__(self, document: Document, rng: Random) -> Document:
        spans = [span for span in document.spans() if span.label not in self._labels]
        mentions: dict[str, list[Span]] = defaultdict(list)
        for entity in document.entities:
            if entity.label in self._labels:
                mentions[entity.text].append(entity.span)

        taken = _marked_offsets(document.spans())
        # The longer name goes first, so that a part of it does not claim its occurrences.
        for name in sorted(mentions, key=len, reverse=True):
            occurrences = _occurrences(name, document.text)
            unmarked = [place for place in occurrences if taken.isdisjoint(range(*place))]
            if len(unmarked) > len(mentions[name]):
                continue
            label = Counter(span.label for span in mentions[name]).most_common(1)[0][0]
            marked = [(span.start, span.end) for span in mentions[name]]
            new = [Span(start, end, label) for start, end in marked + unmarked]
            taken |= _marked_offsets(new)
            spans += new
        return with_spans(document, spans)


def _marked_offsets(spans: list[Span]) -> set[int]:
    return {offset for start, end, _ in spans for offset in range(start, end)}


def _occurrences(name: str, text: str) -> list[tuple[int, int]]:
    """Finds the name wherever it is not inside a longer word of the Latin script."""
    found, start = [], text.find(name)
    while start >= 0:
        end = start + len(name)
        if not re.search("[A-Za-z0-9]", text[start - 1 : start] + text[end : end + 1]):
            found.append((start, end))
        start = text.find(name, end)
    return found
