"""Shows the progress of a long job."""

import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

from tqdm import tqdm

from ner_reasoning.inference.tagging.texts import Texts

T = TypeVar("T")


def bar(stage: str, total: float, screen: TextIO) -> tqdm:
    return tqdm(
        desc=stage,
        total=total,
        file=screen,
        mininterval=0.2 if screen.isatty() else 30,  # A job's log wants few lines.
        maxinterval=30,
        smoothing=0.02,
        bar_format="{desc:<10}{percentage:4.0f}% |{bar:30}| {elapsed}, {remaining} left",
    )


def with_progress(stage: str, items: Iterable[T], texts: Texts) -> Iterator[T]:
    """Counts one item for each document on a terminal, and shows nothing anywhere else."""
    total = texts.expected_count() if sys.stderr.isatty() else None
    yield from tqdm(items, stage, total, unit=" documents", disable=None)
