"""Shows the progress of a long job as a bar for each stage, and hides AllenNLP's log."""

import logging
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, TextIO

from allennlp.training import GradientDescentTrainer, TrainerCallback

from ner_reasoning.data.document_field import DocumentBatch
from ner_reasoning.inference.tagging.progress import bar

_TIMED_STEPS = 3


@contextmanager
def logging_to(path: Path) -> Iterator[TextIO]:
    """Yields the screen, which nothing else writes to meanwhile."""
    root, screen = logging.getLogger(), sys.stderr
    handlers, level = root.handlers, root.level
    with open(path, "a", encoding="utf-8", errors="backslashreplace") as log:
        handler = logging.StreamHandler(log)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        handler.addFilter(logging.Filter("allennlp"))  # Ours were shown before, and quote the text.
        root.handlers = [handler]
        root.setLevel(logging.INFO)
        try:
            with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stderr(nowhere):
                yield screen
        finally:
            root.handlers = handlers
            root.setLevel(level)


def _count_tokens(batches: Iterable[DocumentBatch]) -> int:
    return sum(len(section) for b in batches for chunk in b.chunks for section in chunk.sections)


class TrainingProgress(TrainerCallback):
    """Counts tokens, since a shuffled epoch has no fixed number of batches."""

    def __init__(self, screen: TextIO, gives_estimate: bool) -> None:
        self._screen = screen
        self._steps_to_estimate = _TIMED_STEPS if gives_estimate else -1

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        epoch = sum(len(each["documents"]) for each in trainer.data_loader.iter_instances())
        done = trainer._start_after_epochs_completed
        if 0 < done < trainer._num_epochs:
            print(f"Going on from epoch {done + 1} of {trainer._num_epochs}.", file=self._screen)
        self._bar = bar("Training", epoch * (trainer._num_epochs - done), self._screen)
        self._started = time.monotonic()

    def on_batch(
        self, trainer: Any, inputs: list[Any], *args: Any, is_training: bool, **kwargs: Any
    ) -> None:
        if not is_training:
            return
        self._bar.update(_count_tokens(batch["documents"] for batch in inputs))
        self._steps_to_estimate -= 1
        if self._steps_to_estimate == 0:
            minutes = (time.monotonic() - self._started) * self._bar.total / self._bar.n / 60
            self._bar.write(
                f"Fine-tuning will take about {max(1, round(minutes))} min on this CPU. Ctrl-C"
                " stops it, and the same command goes on from the last whole epoch.",
                file=self._screen,
            )

    def on_end(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        self._bar.close()
