"""Measures how much of a corpus a lexicon or a vector file knows."""

from collections.abc import Sequence
from typing import Optional

from ner_reasoning.corpus.alignment import align
from ner_reasoning.names.matching import Matcher
from ner_reasoning.names.word_lists import encoding_if_needed, read_entries
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr


def read_words(path: PathOrStr, encoding: Optional[str] = None) -> set[str]:
    return {entry.word.lower() for entry in read_entries(path, encoding_if_needed(path, encoding))}


def vector_coverage(documents: Sequence[Document], words: set[str]) -> dict[str, float]:
    """Gives the shares of tokens and of distinct words that have a vector, ignoring case."""
    tokens = [word for document in documents for sentence in _forms(document) for word in sentence]
    return {
        "tokens": sum(token in words for token in tokens) / max(len(tokens), 1),
        "words": len(words.intersection(tokens)) / max(len(set(tokens)), 1),
    }


def lexicon_coverage(documents: Sequence[Document], words: set[str]) -> dict[str, float]:
    """Gives the shares of tokens in a lexicon word and of entities that are one, in any case."""
    matcher = Matcher({word: 0 for word in words if len(word) > 1})
    tokens = covered = listed = 0
    for document in documents:
        spans, _ = align(document.entities, document.sentences or [])
        for sentence, gold in zip(_forms(document), spans, strict=True):
            matches = {(start, end) for start, end, _ in matcher.find(sentence)}
            tokens += len(sentence)
            covered += len({token for match in matches for token in range(*match)})
            listed += sum(span[:2] in matches for span in gold)
    entities = sum(len(document.entities) for document in documents)
    return {"tokens": covered / max(tokens, 1), "entities": listed / max(entities, 1)}


def _forms(document: Document) -> list[list[str]]:
    return [[normalise_token(word).lower() for word in words] for words in document.tokens()]
