"""Chooses the CRFs' temperature on held-out documents."""

from collections.abc import Sequence

import numpy as np

from ner_reasoning.inference.decoding.analysis import Analyser, require_crf
from ner_reasoning.inference.decoding.tag_ids import span_columns
from ner_reasoning.text.document import Document

TEMPERATURES = [round(1.1**step, 2) for step in range(-3, 16)]
# A few entities may all be right by luck. This pull matters only when they are few.
_USUAL, _PULL = 1.75, 2.0


def temperature_losses(backend: Analyser, documents: Sequence[Document]) -> np.ndarray:
    """Measures how badly confidences predict which entities are right, at each of TEMPERATURES.

    The losses of several folds can be added. They are Brier scores, since under log loss one badly
    labelled document would decide alone.
    """
    losses = np.zeros(len(TEMPERATURES))
    for analysis in backend.analyse(list(map(backend.splitter, documents))):
        tokens, gold = analysis.tokens, set(analysis.tokens.gold)
        for group in analysis.groups:
            posterior = require_crf(group.posterior)
            # Where a label is only partly marked, an unmarked entity may well be right.
            spans = [s for s in group.spans if s.label not in tokens.section_of(s).document.partial]
            starts, ends, labels = span_columns(spans, group.labels)
            is_right = np.array([span in gold for span in spans])
            for number, temperature in enumerate(TEMPERATURES):
                confidences = posterior.at(temperature).of_entities(starts, ends - 1, labels)
                losses[number] += np.square(confidences - is_right).sum()
    return losses


def best_temperature(losses: np.ndarray) -> float:
    pull = _PULL * np.log(np.array(TEMPERATURES) / _USUAL) ** 2
    return TEMPERATURES[np.argmin(losses + pull)]
