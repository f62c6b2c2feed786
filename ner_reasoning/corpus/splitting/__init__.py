"""Raw text to sentences and tokens, the same way in training and in prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Optional

from ner_reasoning.corpus.characters import is_chinese
from ner_reasoning.corpus.document import Document, Sentence
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.splitting import first_rules
from ner_reasoning.corpus.splitting.sentences import split
from ner_reasoning.corpus.splitting.stops import ABBREVIATIONS
from ner_reasoning.corpus.splitting.tokens import chinese_tokens

LANGUAGES = ("en", "zh")
# A model keeps the rules that it was trained with, so any change to what they give is a new number.
LATEST_RULES = 2
# A longer run with no sentence end is cut, which bounds the memory that one sentence needs.
LONGEST_SENTENCE = 10_000


@dataclass(frozen=True)
class Splitter:
    """`language` None decides for each document. docs/data.md describes the rules."""

    language: Optional[str] = None
    split_on_newline: bool = False
    abbreviations: Sequence[str] = ()  # the user's, besides ours
    rules: int = LATEST_RULES

    def __post_init__(self) -> None:
        if self.language not in (None, *LANGUAGES):
            raise DataError(f"language must be one of {LANGUAGES}, not {self.language!r}")
        if self.rules not in range(1, LATEST_RULES + 1):
            raise DataError(f"splitting must be from 1 to {LATEST_RULES}, not {self.rules!r}")
        own = self.abbreviations
        if isinstance(own, str) or not all(str(word).rstrip(".").isalnum() for word in own):
            raise DataError(f"abbreviations must be a list of single words, not {own!r:.60}")
        if own and self.rules == 1:
            raise DataError("splitting 1 takes no abbreviations")

    def __call__(self, document: Document) -> Document:
        """Split raw text. Given tokens are kept, except that Chinese words become characters."""
        text, sentences = document.text, document.sentences
        chinese = self.language == "zh" if self.language else is_chinese(text)
        if sentences is None and self.rules == 1:
            sentences = first_rules.split(text, chinese, self.split_on_newline)
        elif sentences is None:
            sentences = split(text, chinese, self.split_on_newline, self._abbreviations)
        elif chinese:
            cut = first_rules.characters if self.rules == 1 else chinese_tokens
            sentences = [cut(text, sentence) for sentence in sentences]
        return replace(document, sentences=_bounded(sentences))

    def as_raw(self, document: Document) -> Document:
        """Split as its bare text would be, so that a model learns from what it will meet."""
        return self(document if self.rules == 1 else replace(document, sentences=None))

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return ABBREVIATIONS | {word.rstrip(".").lower() for word in self.abbreviations}


def _bounded(sentences: list[Sentence]) -> list[Sentence]:
    return [
        sentence[start : start + LONGEST_SENTENCE]
        for sentence in sentences
        for start in range(0, len(sentence), LONGEST_SENTENCE)
    ]
