"""Finds which of a document's mentions share a span's words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ner_reasoning.text.document import TokenSpan

_MAX_EVIDENCE = 5


class Mentions:
    """`words` has each token's number from `word_numbers`, so documents never mix."""

    def __init__(self, spans: Sequence[TokenSpan], words: np.ndarray) -> None:
        self._spans, self._words = spans, words.tolist()
        by_word = defaultdict(list)
        for number, (start, end, label) in enumerate(spans):
            for word in set(self._words[start:end]):
                by_word[word, label].append(number)
        self._by_word = {key: np.array(numbers) for key, numbers in by_word.items()}
        self._ranked: dict[tuple[tuple[int, ...], str], list[tuple[TokenSpan, int]]] = {}

    def similar_to(self, span: TokenSpan) -> list[TokenSpan]:
        """Gives the first few others of the span's label that share most of its words."""
        key = tuple(self._words[span.start : span.end]), span.label
        if key not in self._ranked:
            self._ranked[key] = self._rank(*key)
        apart = [(s, n) for s, n in self._ranked[key] if s.end <= span.start or s.start >= span.end]
        return [other for other, shared in apart if shared == apart[0][1]][:_MAX_EVIDENCE]

    def _rank(self, name: tuple[int, ...], label: str) -> list[tuple[TokenSpan, int]]:
        found = [self._by_word[word, label] for word in set(name) if (word, label) in self._by_word]
        if not found:
            return []
        numbers, shared = np.unique(np.concatenate(found), return_counts=True)
        # As many as the name has tokens may overlap it.
        best = np.argsort(-shared, kind="stable")[: _MAX_EVIDENCE + len(name)]
        return [(self._spans[numbers[place]], shared[place]) for place in best]
