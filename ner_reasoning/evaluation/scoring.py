"""Computes the exact-match precision, recall and F1 of spans."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Optional

from ner_reasoning.text.document import AnySpan


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class SpanCounts:
    """Counts spans by label. A span is right when its offsets and its label are."""

    def __init__(self) -> None:
        self.gold: Counter[str] = Counter()
        self.predicted: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def add(self, gold: Iterable[AnySpan], predicted: Iterable[AnySpan]) -> None:
        """Counts one document."""
        right, found = set(gold), set(predicted)
        self.gold.update(span.label for span in right)
        self.predicted.update(span.label for span in found)
        self.right.update(span.label for span in right & found)

    def labels(self) -> list[str]:
        return sorted(self.gold | self.predicted)

    def score(self, labels: Optional[Iterable[str]] = None) -> Score:
        """Gives the micro average over `labels`, or over all."""
        chosen = self.labels() if labels is None else list(labels)
        right, predicted, gold = (
            sum(counts[label] for label in chosen)
            for counts in (self.right, self.predicted, self.gold)
        )
        if not right:
            return Score(0.0, 0.0, 0.0)
        return Score(right / predicted, right / gold, 2 * right / (predicted + gold))
