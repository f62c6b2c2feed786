"""Holds a whole document as one field, and makes a batch of such fields."""

from typing import Any, NamedTuple, Optional

from allennlp.data import Field, Token, TokenIndexer, Vocabulary

from ner_reasoning.data.splitting_rules import SPLITTING
from ner_reasoning.data.tensors import SentenceGroup, index_sentences
from ner_reasoning.inference.decoding.sections import Section, chunks
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.document import Document
from ner_reasoning.text.wording import counted

ENTITY_LABELS = "entity_labels"


class Chunk(NamedTuple):
    """Holds the sections that go through the model together. `groups` has their passages."""

    sections: list[Section]
    groups: list[SentenceGroup]


class DocumentBatch(NamedTuple):
    documents: list[Document]
    chunks: list[Chunk]
    has_gold: bool

    def __repr__(self) -> str:  # The trainer logs its first batch.
        return f"{counted(len(self.documents), 'document')} in {counted(len(self.chunks), 'chunk')}"


def batch_documents(
    documents: list[Document],
    indexers: dict[str, TokenIndexer],
    vocab: Vocabulary,
    passage_tokens: Optional[int],
    has_gold: bool,
    on_gpu: bool = False,
) -> DocumentBatch:
    indexed = []
    for sections in chunks(documents, passage_tokens):
        tokens = Tokens(sections)
        groups = index_sentences(
            tokens.passages, indexers, vocab, tokens.boundaries, tokens.gaps, on_gpu
        )
        indexed.append(Chunk(sections, groups))
    return DocumentBatch(documents, indexed, has_gold)


class DocumentField(Field):
    """Holds a split document. Sentences of many documents are padded together, so tensors wait for
    `batch_tensors`.
    """

    __slots__ = [
        "_length",
        "_rules",
        "_vocab",
        "document",
        "has_gold",
        "passage_tokens",
        "token_indexers",
    ]

    def __init__(self, document: Document, has_gold: bool, rules: Optional[int] = None) -> None:
        self._rules = rules  # These split it.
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
        if self._rules is not None:
            counter[SPLITTING][str(self._rules)] += 1

    def index(self, vocab: Vocabulary) -> None:
        self._vocab = vocab

    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    def as_tensor(self, padding_lengths: dict[str, int]) -> "DocumentField":
        return self

    def batch_tensors(self, tensor_list: list["DocumentField"]) -> DocumentBatch:
        documents = [field.document for field in tensor_list]
        has_gold = all(field.has_gold for field in tensor_list)
        return batch_documents(
            documents, self.token_indexers, self._vocab, self.passage_tokens, has_gold
        )

    def empty_field(self) -> "DocumentField":
        return DocumentField(Document("", sentences=[]), self.has_gold)

    def human_readable_repr(self) -> dict[str, Any]:
        return self.document.to_json()

    def __len__(self) -> int:
        return self._length

    def __str__(self) -> str:
        return f"DocumentField of {counted(len(self), 'token')}: {self.document.text[:100]!a}"
