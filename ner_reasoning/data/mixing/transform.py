"""Defines a change to a training document, and the edit that keeps its entities in place."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from random import Random

from allennlp.common import Registrable

from ner_reasoning.text.document import Document, Span


class Transform(Registrable):
    """Changes the text or the entities of a document that has not been split yet."""

    def __call__(self, document: Document, rng: Random) -> Document:
        raise NotImplementedError


def with_spans(document: Document, spans: Iterable[Span]) -> Document:
    """Gives a copy of the document that has these entities in place of its own."""
    copy = replace(document, entities=[])
    copy.add_entities(spans)
    return copy


def edited(document: Document, edits: Iterable[tuple[int, int, str]]) -> Document:
    """Replaces stretches of the text. They come in order, and none crosses an entity's border."""
    parts, ends, growths, position = [], [], [], 0
    for start, end, new in edits:
        parts += [document.text[position:start], new]
        ends.append(end)
        growths.append(len(new) - (end - start))
        position = end
    shifts = list(accumulate(growths, initial=0))

    def moved(offset: int) -> int:
        return offset + shifts[bisect_right(ends, offset)]

    spans = [Span(moved(start), moved(end), label) for start, end, label in document.spans()]
    text = "".join(parts) + document.text[position:]
    return with_spans(replace(document, text=text), spans)
