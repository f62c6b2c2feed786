"""Splits raw text into sentences and tokens, the same way in training and in prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Optional

from ner_reasoning.text.characters import is_chinese
from ner_reasoning.text.document import Document, Sentence
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import language_of
from ner_reasoning.text.splitting import version1, version2, version3
from ner_reasoning.text.splitting.choices import FINER, Choices

# A model keeps the rules that it was trained with, so any change to what they give is a new number.
_VERSIONS = {1: version1, 2: version2, 3: version3}
LATEST_RULES = max(_VERSIONS)
# A longer run with no sentence end is cut, which bounds the memory that one sentence needs.
MAX_SENTENCE_TOKENS = 10_000


@dataclass(frozen=True)
class Splitter:
    """`language` None decides for each document. docs/data.md describes the rules."""

    language: Optional[str] = None
    split_on_newline: bool = False
    abbreviations: Sequence[str] = ()  # These are the user's, besides ours.
    rules: int = LATEST_RULES
    finer: Sequence[str] = ()  # `adapting.adapted` chooses these of FINER from the gold.

    def __post_init__(self) -> None:
        if self.language is not None:
            language_of(self.language)
        if self.rules not in _VERSIONS:
            raise DataError(f"splitting must be from 1 to {LATEST_RULES}, not {self.rules!r}")
        words = self.abbreviations
        if isinstance(words, str) or not all(str(word).rstrip(".").isalnum() for word in words):
            raise DataError(f"abbreviations must be a list of single words, not {words!r:.60}")
        if words and self.rules == 1:
            raise DataError("splitting 1 takes no abbreviations")
        if not set(self.finer) <= set(FINER):
            raise DataError(f"finer must be a list of {list(FINER)}, not {self.finer!r:.60}")
        if self.finer and self.rules < 3:
            raise DataError(f"splitting {self.rules} cannot go finer")

    def __call__(self, document: Document) -> Document:
        """Splits raw text. Given tokens are kept, except where a model reads characters."""
        version, choices = _VERSIONS[self.rules], self._choices(document.text)
        if document.sentences is None:
            sentences = version.split(document.text, choices)
        else:
            sentences = version.refine(document.text, document.sentences, choices)
        return replace(document, sentences=_bounded(sentences))

    def as_raw(self, document: Document) -> Document:
        """Splits it as its bare text would be, so that a model learns from what it will meet."""
        return self(document if self.rules == 1 else replace(document, sentences=None))

    def reader_arguments(self) -> dict[str, Any]:
        """Gives the arguments with which `ner_documents` splits as this does."""
        return {
            "language": self.language,
            "splitting": self.rules,
            "split_on_newline": self.split_on_newline,
            "abbreviations": list(self.abbreviations),
            "finer": list(self.finer),
        }

    def _choices(self, text: str) -> Choices:
        return Choices(
            language_of(self.language).by_character if self.language else is_chinese(text),
            self.split_on_newline,
            frozenset(word.rstrip(".").lower() for word in self.abbreviations),
            frozenset(self.finer),
        )


def _bounded(sentences: list[Sentence]) -> list[Sentence]:
    return [
        sentence[start : start + MAX_SENTENCE_TOKENS]
        for sentence in sentences
        for start in range(0, len(sentence), MAX_SENTENCE_TOKENS)
    ]
