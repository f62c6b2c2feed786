"""The progress bar of a long job."""

import sys
from collections.abc import Iterator
from typing import TextIO

from tqdm import tqdm

from ner_reasoning.inference.tagging.streaming import Line
from ner_reasoning.inference.tagging.texts import Texts


def bar(stage: str, total: float, screen: TextIO) -> tqdm:
    return tqdm(
        desc=stage,
        total=total,
        file=screen,
        mininterval=0.2 if screen.isatty() else 30,  # a job's log wants few lines
        maxinterval=30,
        smoothing=0.02,
        bar_format="{desc:<10}{percentage:4.0f}% |{bar:30}| {elapsed}, {remaining} left",
    )


def over_lines(stage: str, texts: Texts) -> Iterator[Line]:
    """The lines, under a bar. Files are read once more for its total, which a pipe cannot be."""
    if not all(file.is_file() for file in texts.files):
        yield from tqdm(texts.lines(), stage, unit="doc", disable=None)
        return
    total = sum(len(line.text) for line in texts.lines())
    with bar(stage, total, sys.stderr) as progress:
        for line in texts.lines():
            yield line
            progress.update(len(line.text))
