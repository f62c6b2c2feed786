"""Cuts documents into sections, which share a pool, and groups those into chunks."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Optional, TypeVar

from ner_reasoning.inference.decoding.budget import equal_runs, fill_budget
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.document import Document, Entity, Sentence, Span
from ner_reasoning.text.splitting.boundaries import boundaries_of
from ner_reasoning.text.splitting.gaps import gaps_of

# A longer document is cut into equal sections, each with its own pool, which bounds the memory.
MAX_SECTION_TOKENS = 25_000
# Sections are run together up to this size: beyond it, tensors only outgrow the caches.
_CHUNK_TOKENS = 16_000

T = TypeVar("T")


@dataclass
class Section:
    """Holds a document, or a stretch of a very long one: the sentences that share a pool."""

    number: int  # It is that of its document in the batch.
    document: Document
    sentences: list[Sentence]
    passage_tokens: Optional[int] = None

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    @cached_property
    def words(self) -> list[list[str]]:
        text = self.document.text
        return [[normalise_token(text[s:e]) for s, e in sentence] for sentence in self.sentences]

    @cached_property
    def boundaries(self) -> list[list[int]]:
        return [boundaries_of(self.document.text, sentence) for sentence in self.sentences]

    @cached_property
    def gaps(self) -> list[list[int]]:
        return gaps_of(self.document.text, self.sentences)

    def as_passages(self, sentences: list[list[T]]) -> list[list[T]]:
        """Joins the section's `words`, `boundaries` or `gaps` into what is embedded at once."""
        if self.passage_tokens is None:
            return sentences
        return [list(chain(*run)) for run in equal_runs(sentences, self.passage_tokens)]

    def to_json(self) -> dict[str, Any]:
        return {"document": self.number, "tokens": len(self)}


def cut_documents(documents: list[Document], size: Optional[int]) -> list[Document]:
    """Cuts split documents into ones of about `size` tokens or less. No entity is lost."""
    return [short for whole in documents for short in _cut(whole, size)] if size else documents


def _cut(document: Document, size: int) -> list[Document]:
    runs = list(equal_runs(document.sentences or [], size))
    if len(runs) < 2:
        return [document]
    starts = [0, *(run[0][0][0] for run in runs[1:]), len(document.text)]
    texts = [document.text[start:end] for start, end in pairwise(starts)]
    entities: list[list[Entity]] = [[] for _ in runs]
    for entity in document.entities:
        number = bisect_right(starts, entity.start) - 1
        at = starts[number]
        entities[number].append(replace(entity, start=entity.start - at, end=entity.end - at))
        if entity.end > at + len(texts[number]):  # It crosses the cut, and still needs its text.
            texts[number] = document.text[at : entity.end]
    probable: list[dict[Span, float]] = [{} for _ in runs]
    for (start, end, label), probability in document.probable.items():
        number = bisect_right(starts, start) - 1
        probable[number][Span(start - starts[number], end - starts[number], label)] = probability
    sections = zip(texts, entities, probable, runs, starts, strict=False)
    return [
        replace(
            document,
            text=text,
            entities=inside,
            probable=taught,
            sentences=[[(s - at, e - at) for s, e in tokens] for tokens in run],
        )
        for text, inside, taught, run, at in sections
    ]


def chunks(
    documents: Iterable[Document], passage_tokens: Optional[int] = None
) -> Iterator[list[Section]]:
    """Groups the sections of split documents, in order, into chunks that a model runs at once."""
    sections = (
        Section(number, document, run, passage_tokens)
        for number, document in enumerate(documents)
        for run in equal_runs(document.sentences or [], MAX_SECTION_TOKENS)
    )
    return fill_budget(sections, len, _CHUNK_TOKENS)
