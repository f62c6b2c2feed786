"""Chooses how improbable a word may be and still be hidden."""

from collections.abc import Sequence
from typing import Optional

import numpy as np

from ner_reasoning.inference.tagging.tuning import Coverage

# A model that was never measured gets this, and so does a weak one, which hides much even here.
MAX_THRESHOLD = 0.05
# This many tokens may be hidden for each token of a true entity.
MAX_HIDDEN = 1.3


def default_threshold(coverage: Sequence[Coverage]) -> float:
    """Interpolates the threshold that hid `MAX_HIDDEN`, on a logarithmic scale."""
    if not coverage:
        return MAX_THRESHOLD
    rows = sorted(coverage, key=lambda row: -row.threshold)
    logs = np.log([row.threshold for row in rows])
    threshold = np.exp(np.interp(MAX_HIDDEN, [row.hidden for row in rows], logs))
    return min(round(float(threshold), 3), MAX_THRESHOLD)


def expected_coverage(coverage: Sequence[Coverage], threshold: float) -> Optional[Coverage]:
    """Gives the measured row that is nearest without promising more than the threshold gives."""
    rows = [row for row in coverage if row.threshold >= threshold]
    return min(rows, key=lambda row: row.threshold, default=None)
