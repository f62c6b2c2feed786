"""How improbable a span may be and still be hidden."""

from collections.abc import Sequence
from typing import Optional

import numpy as np

from ner_reasoning.inference.tagging.tuning import Coverage

# For a model that was never measured, and for a weak one, which hides much even here.
HIGHEST_THRESHOLD = 0.05
# The tokens that may be hidden, for each token of a true entity.
MOST_HIDDEN = 1.3


def default_threshold(coverage: Sequence[Coverage]) -> float:
    """The threshold that hid `MOST_HIDDEN`, between the measured ones on a logarithmic scale."""
    if not coverage:
        return HIGHEST_THRESHOLD
    rows = sorted(coverage, key=lambda row: -row.threshold)
    logs = np.log([row.threshold for row in rows])
    threshold = np.exp(np.interp(MOST_HIDDEN, [row.hidden for row in rows], logs))
    return min(round(float(threshold), 3), HIGHEST_THRESHOLD)


def expected_coverage(coverage: Sequence[Coverage], threshold: float) -> Optional[Coverage]:
    """The measured row that is nearest without promising more than the threshold gives."""
    rows = [row for row in coverage if row.threshold >= threshold]
    return min(rows, key=lambda row: row.threshold, default=None)
