"""Finds where a document repeats itself, as the clauses of a contract do.

The second pass consults a word's other occurrences for what their contexts add. An occurrence in
the same context adds nothing: it only hands the first pass's verdict back, once for each copy.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ner_reasoning.inference.decoding.arrays import numbered, runs
from ner_reasoning.text.document import TokenSpan

# A stock phrase is a mention or a word, with this many tokens on each side, that stands this often.
# Any text has some that stand a few times, and a model has learned to weigh those.
_REACH, _STOCK = 2, 8
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Duplicates(NamedTuple):
    """A duplicate is a mention, or a token outside any, in a later copy of a sentence or of a stock
    phrase. Nothing consults it, and it is told what its original is told.
    """

    originals: np.ndarray  # shape: (tokens,); the token itself, unless it is in a duplicate
    words: np.ndarray  # shape: (tokens,); word numbers, and a new one for each duplicate token

    @classmethod
    def of(
        cls, words: np.ndarray, spans: Sequence[TokenSpan], sentence_lengths: np.ndarray
    ) -> "Duplicates":
        """`words` has each token's number from `word_numbers`, so documents never mix."""
        tokens, listed = np.arange(len(words)), words.tolist()
        starts = np.array([span.start for span in spans], dtype=int)
        sizes = np.array([span.end - span.start for span in spans], dtype=int)
        mentions, places = runs(sizes)
        inside = starts[mentions] + places

        # These give the number and the two ends of each token's mention, or else of the token.
        name, first, last = words.copy(), tokens.copy(), tokens.copy()
        names = numbered((label, *listed[start:end]) for start, end, label in spans)[1]
        name[inside] = len(words) + names[mentions]
        first[inside], last[inside] = starts[mentions], (starts + sizes - 1)[mentions]

        sentences, positions = runs(sentence_lengths)
        by_sentence = np.split(words, sentence_lengths.cumsum()[:-1])
        sentence = numbered(row.tobytes() for row in by_sentence)[1][sentences]
        in_copy, _ = _earliest([name, tokens - first, sentence, positions])

        spaced = tokens + _REACH * (1 + sentences)  # Blanks stand around each sentence.
        text = np.full(len(words) + _REACH * (len(sentence_lengths) + 1), -1)
        text[spaced] = words
        before = [text[spaced[first] - step] for step in range(1, _REACH + 1)]
        after = [text[spaced[last] + step] for step in range(1, _REACH + 1)]
        in_phrase, counts = _earliest([name, tokens - first, *before, *after])

        originals = np.where(counts >= _STOCK, in_phrase, in_copy)
        is_duplicate = originals != tokens
        return cls(originals, np.where(is_duplicate, words.max() + is_duplicate.cumsum(), words))

    def without(self, spans: Sequence[TokenSpan]) -> list[TokenSpan]:
        """Gives those of the spans that are no duplicate."""
        return [span for span in spans if self.originals[span.start] == span.start]


def _earliest(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Gives, for each row, the first row that equals it and the number of those that do."""
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)  # They sort much faster than rows.
    for column in columns:
        hashes = (hashes + column.astype(np.uint64)) * _HASH_FACTOR
        hashes ^= hashes >> np.uint64(32)
    _, firsts, kinds, counts = np.unique(hashes, True, True, True)
    return firsts[kinds], counts[kinds]
