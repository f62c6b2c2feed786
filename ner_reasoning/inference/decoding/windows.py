"""Cuts a passage that is too long for an encoder into windows that overlap."""

import math
from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    read: slice  # It is a part of the passage's pieces.
    kept: slice  # It is a part of those that were read, and the rest is context.


def windows(length: int, limit: int) -> list[Window]:
    """Each reads at most `limit` pieces, and together they keep each piece once, in order."""
    if length <= limit:
        return [Window(slice(0, length), slice(0, length))]
    margin = limit // 8
    count = math.ceil(length / (limit - 2 * margin))
    found = []
    for start, end in pairwise(length * number // count for number in range(count + 1)):
        first = max(0, start - margin)
        found.append(Window(slice(first, end + margin), slice(start - first, end - first)))
    return found


def stock_windows(length: int, limit: int) -> list[Window]:
    """Cuts with no overlap, as AllenNLP's own embedder does."""
    return [
        Window(slice(start, start + limit), slice(0, min(limit, length - start)))
        for start in range(0, length, limit)
    ]
