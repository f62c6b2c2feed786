"""Handles runs of different lengths, which are laid end to end in flat arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=Hashable)

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def numbered(items: Iterable[T]) -> tuple[list[T], np.ndarray]:
    """Gives the distinct items, and each item's place among them."""
    numbers: defaultdict[T, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, items), np.int64)
    return list(numbers), places


def runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gives each member's run, and its place in that run."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]


def row_hashes(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Gives 64 bits for each row of whole numbers. They sort much faster than the rows do."""
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        hashes += column.astype(np.uint64) + _HASH_FACTOR
        for _ in range(2):
            hashes *= _HASH_FACTOR
            hashes ^= hashes >> np.uint64(32)
    return hashes


def stretch_numbers(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Gives a number for each stretch of the values, the same for stretches that are equal."""
    lengths = ends - starts
    owners, places = runs(lengths)
    hashes = row_hashes([values[starts[owners] + places], places])
    sums = np.add.reduceat(hashes, lengths.cumsum() - lengths)
    return np.unique(sums, return_inverse=True)[1]


def reduce_runs(combine: np.ufunc, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Does what `combine.reduceat` does on runs that are not empty, but faster on short ones."""
    order = np.argsort(-lengths)
    starts = (lengths.cumsum() - lengths)[order]
    reduced = rows[starts]
    for place, size in enumerate(still_running(lengths)[1:], start=1):
        combine(reduced[:size], rows[starts[:size] + place], out=reduced[:size])
    return reduced[np.argsort(order)]


def still_running(lengths: np.ndarray) -> list[int]:
    """Counts how many runs reach each place."""
    return (len(lengths) - np.bincount(lengths).cumsum())[:-1].tolist()


def group_by_length(
    lengths: Sequence[int], step_cost: float, call_cost: int, max_tokens: int
) -> list[list[int]]:
    """Groups the runs' numbers, longest first. A group ends once its padding costs more than a new
    one would: `step_cost` padded tokens for each of its steps, and `call_cost`.
    """
    groups: list[list[int]] = []
    width = padding = 0
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        padding += width - lengths[row]
        is_full = not groups or (len(groups[-1]) + 1) * width > max_tokens
        if is_full or padding > step_cost * lengths[row] + call_cost:
            groups.append([])
            width, padding = lengths[row], 0
        groups[-1].append(row)
    return groups
