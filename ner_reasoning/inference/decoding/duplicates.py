"""Finds where a document repeats itself, as the clauses of a contract do.

The second pass consults a word's other occurrences for what their contexts add. An occurrence in
the same context adds nothing: it only hands the first pass's verdict back, once for each copy.
"""

from typing import NamedTuple

import numpy as np

from ner_reasoning.inference.decoding.arrays import row_hashes, runs, stretch_numbers
from ner_reasoning.inference.decoding.tag_ids import Columns

# A stock phrase is a mention or a word, with this many tokens on each side, that stands this often.
# Any text has some that stand a few times, and a model has learned to weigh those.
_REACH, _STOCK = 2, 8


class Duplicates(NamedTuple):
    """A duplicate is a mention, or a token outside any, in a later copy of a sentence or of a stock
    phrase. Nothing consults it, and it is told what its original is told.
    """

    originals: np.ndarray  # shape: (tokens,); the token itself, unless it is in a duplicate
    words: np.ndarray  # shape: (tokens,); word numbers, and a new one for each duplicate token

    @classmethod
    def of(cls, words: np.ndarray, spans: Columns, sentence_lengths: np.ndarray) -> "Duplicates":
        """`words` has each token's number from `word_numbers`, so documents never mix."""
        tokens = np.arange(len(words))
        starts, ends, labels = spans
        mentions, places = runs(ends - starts)
        inside = starts[mentions] + places

        # These give the number and the two ends of each token's mention, or else of the token.
        name, first, last = words.copy(), tokens.copy(), tokens.copy()
        names = stretch_numbers(words, starts, ends) + len(starts) * labels
        name[inside] = len(words) + names[mentions]
        first[inside], last[inside] = starts[mentions], ends[mentions] - 1

        sentences, positions = runs(sentence_lengths)
        borders = sentence_lengths.cumsum()
        sentence = stretch_numbers(words, borders - sentence_lengths, borders)[sentences]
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

    def without(self, spans: Columns) -> Columns:
        """Gives those of the spans that are no duplicate."""
        return spans[:, self.originals[spans[0]] == spans[0]]


def _earliest(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Gives, for each row, the first row that equals it and the number of those that do."""
    _, firsts, kinds, counts = np.unique(row_hashes(columns), True, True, True)
    return firsts[kinds], counts[kinds]
