"""A number for each token and the next one, which needs no vocabulary and so stores no text."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ner_reasoning.corpus.forms import simplified

# Models keep these numbers, so never change what they give.
BUCKETS = 1 << 17


def pair_numbers(words: Sequence[str]) -> list[int]:
    """Each is from 1 to BUCKETS. The last word is paired with nothing."""
    hashes = map(_hash, [*words, ""])
    return [1 + (31 * first + second) % BUCKETS for first, second in pairwise(hashes)]


@lru_cache(maxsize=1 << 15)
def _hash(word: str) -> int:
    return zlib.crc32(simplified(word).lower().encode(errors="replace"))
