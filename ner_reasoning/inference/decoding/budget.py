"""Makes batches by a budget, since documents differ too much in length to count them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")
S = TypeVar("S", bound=Sized)

# Tokens are not known before splitting. This is about 7,000 English or 13,000 Chinese ones.
_BATCH_BYTES = 40_000
# A document costs this besides its text, so that a stream of empty ones is batched too.
_DOCUMENT_BYTES = 20


def fill_budget(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Groups consecutive items that fit the budget. An item above it gets a batch of its own."""
    batch: list[T] = []
    used = 0
    for item in items:
        needed = size(item)
        if batch and used + needed > budget:
            yield batch
            batch, used = [], 0
        batch.append(item)
        used += needed
    if batch:
        yield batch


def batches(items: Iterable[T], text: Callable[[T], str]) -> Iterator[list[T]]:
    return fill_budget(items, lambda item: text_size(text(item)), _BATCH_BYTES)


def text_size(text: str) -> int:
    return len(text.encode(errors="replace")) + _DOCUMENT_BYTES


def equal_runs(sentences: list[S], size: int) -> Iterator[list[S]]:
    """Groups whole sentences in order, in the fewest runs of about equal length that average `size`
    tokens or less.
    """
    total = sum(map(len, sentences))
    count, seen = math.ceil(total / size), 0

    def run_of(sentence: S) -> int:
        nonlocal seen
        seen += len(sentence)
        return (seen - 1) * count // total

    return (list(run) for _, run in groupby(sentences, run_of))
