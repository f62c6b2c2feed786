"""Numbers the BMEOS tags: 0 is O, and then each label has B, M, E and S."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ner_reasoning.inference.decoding.arrays import runs
from ner_reasoning.text.document import TokenSpan

Tags = Any  # It is an array, or a tensor.
Columns = np.ndarray  # shape: (3, spans); the starts, the ends and the labels' numbers
BEGIN, MIDDLE, END, SINGLE = range(4)


def count_tags(labels: Sequence[str]) -> int:
    return 1 + 4 * len(labels)


def tag_ids(spans: Iterable[TokenSpan], labels: Sequence[str], num_tokens: int) -> np.ndarray:
    """Gives the tags of spans that do not overlap, of the shape (tokens,)."""
    return tags_of_columns(span_columns(list(spans), labels), num_tokens)


def tags_of_columns(columns: Columns, num_tokens: int) -> np.ndarray:
    starts, ends, numbers = columns
    owners, places = runs(ends - starts)  # These are each token's span, and its place in it.
    tags = np.zeros(num_tokens, dtype=np.int64)
    tags[starts[owners] + places] = 1 + 4 * numbers[owners] + MIDDLE
    tags[starts] = 1 + 4 * numbers + BEGIN
    tags[ends - 1] = 1 + 4 * numbers + np.where(ends - starts == 1, SINGLE, END)
    return tags


def spans_of(tags: np.ndarray, labels: Sequence[str]) -> list[TokenSpan]:
    """Gives the spans of well-formed tags."""
    starts, ends, numbers = columns_of_tags(tags).tolist()
    return list(map(TokenSpan, starts, ends, map(labels.__getitem__, numbers)))


def columns_of_tags(tags: np.ndarray) -> Columns:
    opens, closes = opens_and_closes(tags)
    first, last = (np.flatnonzero(side & (tags > 0)) for side in (opens, closes))
    return np.stack([first, last + 1, (tags[first] - 1) // 4])


def span_columns(spans: Sequence[TokenSpan], labels: Sequence[str]) -> Columns:
    numbers = {label: number for number, label in enumerate(labels)}
    starts, ends, names = zip(*spans, strict=True) if spans else ((), (), ())
    return np.array([starts, ends, [numbers[name] for name in names]], dtype=np.int64)


def opens_and_closes(tags: Tags) -> tuple[Tags, Tags]:
    """Gives two masks: of the tags that are B, S or O, and of those that are E, S or O."""
    place = (tags - 1) % 4  # O falls on SINGLE.
    return (place == BEGIN) | (place == SINGLE), place >= END
