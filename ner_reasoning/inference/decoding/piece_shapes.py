"""Cuts tokens into word pieces, each with a shape: its word's case, and the gap before it.

An uncased encoder would otherwise see neither capitals nor the layout of a form or a table.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ner_reasoning.text.splitting.gaps import GAPS, NO_GAP

_CASES = (str.islower, str.istitle, str.isupper, str.isdigit, str.isalnum, bool)
_INSIDE_WORD = len(GAPS)  # It stands in place of a gap, for the later pieces of a word.
# Shape 0 is that of the padding and of the encoder's special pieces.
NUM_SHAPES = 1 + len(_CASES) * (len(GAPS) + 1)
_MAX_PIECES = 8


class ShapedPieces(NamedTuple):
    ids: np.ndarray  # shape: (pieces,)
    shapes: np.ndarray  # shape: (pieces,)
    firsts: np.ndarray  # shape: (tokens,); the place of each token's first piece


class ShapedCutter:
    """`tokenizer` is in the JSON of the tokenizers library."""

    def __init__(self, tokenizer: str, unknown: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._unknown = unknown
        self._cached = lru_cache(maxsize=1 << 15)(self._cut)

    def __call__(self, tokens: Sequence[str], gaps: Sequence[int]) -> ShapedPieces:
        rows = list(map(self._cached, tokens))
        ids, shapes = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2).T
        sizes = np.fromiter(map(len, rows), np.int64) // 2
        firsts = sizes.cumsum() - sizes
        shapes[firsts] += np.asarray(gaps, dtype=np.int64)
        return ShapedPieces(ids, shapes, firsts)

    def _cut(self, token: str) -> tuple[int, ...]:
        """Gives each piece's id and shape in turn, as if nothing stood before the token."""
        if not token[0].isalnum() and token == token[0] * len(token):
            token = token[0]  # A rule of dots or dashes says no more than one of them.
        encoded = self._tokenizer.encode(token, add_special_tokens=False)
        row, previous = list[int](), None
        for id, word in zip(encoded.ids[:_MAX_PIECES], encoded.word_ids, strict=False):
            text = token[slice(*encoded.word_to_chars(word))]
            row += [id, _shape(text, _INSIDE_WORD if word == previous else NO_GAP)]
            previous = word
        return tuple(row) or (self._unknown, _shape(token, NO_GAP))


def _shape(word: str, gap: int) -> int:
    case = next(number for number, has_case in enumerate(_CASES) if has_case(word))
    return 1 + case * (len(GAPS) + 1) + gap
