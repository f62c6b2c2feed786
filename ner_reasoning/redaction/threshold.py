"""How improbable a span may be and still be hidden."""

from collections.abc import Sequence
from typing import Optional

from ner_reasoning.tagging.tuning import Coverage

# For a model whose coverage was never measured.
FIXED_THRESHOLD = 0.05
# The tokens that may be hidden, for each token of a true entity.
MOST_HIDDEN = 1.3


def default_threshold(coverage: Sequence[Coverage]) -> float:
    """The lowest measured threshold that does not hide too much, up to the fixed one's double."""
    affordable = [row.threshold for row in coverage if row.hidden <= MOST_HIDDEN]
    return min(*affordable, 2 * FIXED_THRESHOLD) if affordable else FIXED_THRESHOLD


def expected_coverage(coverage: Sequence[Coverage], threshold: float) -> Optional[Coverage]:
    """The measured row that is nearest without promising more than the threshold gives."""
    rows = [row for row in coverage if row.threshold >= threshold]
    return min(rows, key=lambda row: row.threshold, default=None)
