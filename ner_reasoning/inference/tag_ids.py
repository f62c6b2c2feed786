"""BMEOS tags as numbers: 0 is O, and then each label has B, M, E and S."""

from collections.abc import Iterable, Sequence

import numpy as np

from ner_reasoning.corpus.document import TokenSpan

BEGIN, MIDDLE, END, SINGLE = range(4)


def count_tags(labels: Sequence[str]) -> int:
    return 1 + 4 * len(labels)


def tag_ids(spans: Iterable[TokenSpan], labels: Sequence[str], num_tokens: int) -> np.ndarray:
    """The tags of spans that do not overlap. Shape: (tokens,)."""
    tags = np.zeros(num_tokens, dtype=np.int64)
    for start, end, label in spans:
        base = 1 + 4 * labels.index(label)
        tags[start:end] = base + MIDDLE
        tags[start] = base + BEGIN
        tags[end - 1] = base + (SINGLE if end - start == 1 else END)
    return tags
