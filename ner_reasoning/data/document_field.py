"""A whole document as one field, and a batch of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any, NamedTuple, Optional, TypeVar

from allennlp.data import Field, Token, TokenIndexer, Vocabulary

from ner_reasoning.corpus.characters import normalise_token
from ner_reasoning.corpus.document import Document, Sentence
from ner_reasoning.data.batching import fill_budget
from ner_reasoning.data.tensors import SentenceGroup, index_sentences

ENTITY_LABELS = "entity_labels"
# A longer document is read in equal sections, each with its own pool, which bounds the memory.
LONGEST_SECTION = 25_000
# Sections are run together up to this size: beyond it, tensors only outgrow the caches.
_PART_TOKENS = 16_000

T = TypeVar("T")


@dataclass
class Section:
    """A document, or a stretch of a very long one: the sentences that share a pool."""

    number: int  # of its document in the batch
    document: Document
    sentences: list[Sentence]
    passage_tokens: Optional[int] = None

    def __len__(self) -> int:
        return sum(map(len, self.sentences))

    @cached_property
    def words(self) -> list[list[str]]:
        text = self.document.text
        return [[normalise_token(text[s:e]) for s, e in sentence] for sentence in self.sentences]

    def as_passages(self, sentences: list[list[T]]) -> list[list[T]]:
        """The section's `sentences` or `words`, joined into what an embedder reads at once."""
        if self.passage_tokens is None:
            return sentences
        return [list(chain(*run)) for run in _equal_runs(sentences, self.passage_tokens)]

    def to_json(self) -> dict[str, Any]:
        return {"document": self.number, "tokens": len(self)}


class Part(NamedTuple):
    """Sections that go through the model together. `groups` holds their passages."""

    sections: list[Section]
    groups: list[SentenceGroup]


class DocumentBatch(NamedTuple):
    documents: list[Document]
    parts: list[Part]
    has_gold: bool

    def __repr__(self) -> str:  # the trainer logs its first batch
        return f"{len(self.documents)} documents in {len(self.parts)} parts"


class DocumentField(Field):
    """A split document. Sentences of many documents are padded together, so tensors wait for
    `batch_tensors`.
    """

    __slots__ = ["_length", "_vocab", "document", "has_gold", "passage_tokens", "token_indexers"]

    def __init__(self, document: Document, has_gold: bool) -> None:
        self.document = document
        self.has_gold = has_gold
        self.token_indexers: dict[str, TokenIndexer] = {}
        self.passage_tokens: Optional[int] = None
        self._length = sum(map(len, document.sentences or []))
        self._vocab: Optional[Vocabulary] = None

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        for sentence in self.document.tokens():
            for token in (Token(normalise_token(word)) for word in sentence):
                for indexer in self.token_indexers.values():
                    indexer.count_vocab_items(token, counter)
        for entity in self.document.entities:
            counter[ENTITY_LABELS][entity.label] += 1

    def index(self, vocab: Vocabulary) -> None:
        self._vocab = vocab

    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    def as_tensor(self, padding_lengths: dict[str, int]) -> "DocumentField":
        return self

    def batch_tensors(self, tensor_list: list["DocumentField"]) -> DocumentBatch:
        documents = [field.document for field in tensor_list]
        sections = (
            Section(number, document, run, self.passage_tokens)
            for number, document in enumerate(documents)
            for run in _equal_runs(document.sentences or [], LONGEST_SECTION)
        )
        parts = []
        for together in fill_budget(sections, len, _PART_TOKENS):
            passages = [words for s in together for words in s.as_passages(s.words)]
            groups = index_sentences(passages, self.token_indexers, self._vocab)
            parts.append(Part(together, groups))
        return DocumentBatch(documents, parts, all(field.has_gold for field in tensor_list))

    def empty_field(self) -> "DocumentField":
        return DocumentField(Document("", sentences=[]), self.has_gold)

    def human_readable_repr(self) -> dict[str, Any]:
        return self.document.to_json()

    def __len__(self) -> int:
        return self._length

    def __str__(self) -> str:
        return f"DocumentField of {len(self)} tokens: {self.document.text[:100]!a}"


def _equal_runs(sentences: list[list[T]], size: int) -> Iterator[list[list[T]]]:
    """Whole sentences in order, in the fewest runs of about equal length that average `size` tokens
    or less.
    """
    total = sum(map(len, sentences))
    count, seen = math.ceil(total / size), 0

    def run_of(sentence: list[T]) -> int:
        nonlocal seen
        seen += len(sentence)
        return (seen - 1) * count // total

    return (list(run) for _, run in groupby(sentences, run_of))
