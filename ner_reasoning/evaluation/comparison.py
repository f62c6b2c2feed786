"""Compares predictions with gold: the kinds of error, calibration, and which of two is better."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Optional, TypedDict

import numpy as np

from ner_reasoning.evaluation.consistency import label_consistency
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.text.characters import canonical
from ner_reasoning.text.document import Document, Entity, Span

ERROR_KINDS = ("boundary", "label", "missed", "spurious")
_BINS = 10


class Mistake(NamedTuple):
    kind: str
    gold: Optional[Span]
    predicted: Optional[Span]


class LabelScores(TypedDict):
    precision: float
    recall: float
    f1: float
    gold: int


class Comparison(TypedDict):
    overall: LabelScores
    labels: dict[str, LabelScores]
    errors: dict[str, int]  # The keys are the kinds.
    confusion: dict[str, dict[str, int]]  # The gold label comes first, and then the predicted one.
    consistency: dict[str, Optional[float]]  # It has that of the gold, and of the predicted.


def find_mistakes(gold: Iterable[Span], predicted: Iterable[Span]) -> list[Mistake]:
    """Pairs the wrong spans one to one: first by equal offsets, then by overlap."""
    gold, predicted = set(gold), set(predicted)
    spare: dict[tuple[int, int], list[Span]] = {}
    for span in sorted(predicted - gold):
        spare.setdefault(span[:2], []).append(span)
    mistakes, unpaired = [], []
    for span in sorted(gold - predicted):
        if spare.get(span[:2]):
            mistakes.append(Mistake("label", span, spare[span[:2]].pop()))
        else:
            unpaired.append(span)
    waiting = sorted((span for spans in spare.values() for span in spans), reverse=True)
    for span in unpaired:
        while waiting and waiting[-1].end <= span.start:
            mistakes.append(Mistake("spurious", None, waiting.pop()))
        if waiting and waiting[-1].start < span.end:
            mistakes.append(Mistake("boundary", span, waiting.pop()))
        else:
            mistakes.append(Mistake("missed", span, None))
    return mistakes + [Mistake("spurious", None, span) for span in reversed(waiting)]


def compare(gold: Sequence[Document], predicted: Sequence[Document]) -> Comparison:
    counts, kinds = SpanCounts(), Counter[str]()
    confusion: dict[str, Counter[str]] = {}
    for right, found in zip(gold, predicted, strict=True):
        counts.add(right.spans(), judged := right.can_judge(found.spans()))
        for mistake in find_mistakes(right.spans(), judged):
            kinds[mistake.kind] += 1
            row, column = (span.label if span else "(none)" for span in mistake[1:])
            confusion.setdefault(row, Counter())[
                "(boundary)" if mistake.kind == "boundary" else column
            ] += 1
    for label, count in counts.right.items():
        confusion.setdefault(label, Counter())[label] = count
    return {
        "overall": _scores(counts, counts.labels()),
        "labels": {label: _scores(counts, [label]) for label in counts.labels()},
        "errors": {kind: kinds[kind] for kind in ERROR_KINDS},
        "confusion": {row: dict(confusion[row]) for row in sorted(confusion)},
        "consistency": {"gold": label_consistency(gold), "predicted": label_consistency(predicted)},
    }


def score_unseen(
    gold: Sequence[Document], predicted: Sequence[Document], training: Iterable[Document]
) -> LabelScores:
    """Scores the entities whose text, but for case and spacing, training never labels."""

    def name(entity: Entity) -> str:
        return canonical(entity.text).replace(" ", "").lower()

    seen = {name(entity) for document in training for entity in document.entities}
    counts = SpanCounts()
    for right, found in zip(gold, predicted, strict=True):
        expected, given = (
            [e.span for e in d.entities if name(e) not in seen] for d in (right, found)
        )
        counts.add(expected, right.can_judge(given))
    return _scores(counts, counts.labels())


def _scores(counts: SpanCounts, labels: list[str]) -> LabelScores:
    precision, recall, f1 = counts.score(labels)
    gold = sum(counts.gold[label] for label in labels)
    return {"precision": precision, "recall": recall, "f1": f1, "gold": gold}


def calibration_error(gold: Sequence[Document], predicted: Sequence[Document]) -> Optional[float]:
    """Gives the gap between confidence and precision, as a weighted mean over bins.

    None unless there are predictions, and each has a confidence.
    """
    gaps, total = [0.0] * _BINS, 0
    for right, found in zip(gold, predicted, strict=True):
        spans = set(right.spans())
        for entity in (e for e in found.entities if right.can_judge([e.span])):
            if entity.confidence is None:
                return None
            number = min(int(entity.confidence * _BINS), _BINS - 1)
            gaps[number] += entity.confidence - (entity.span in spans)
            total += 1
    return sum(map(abs, gaps)) / total if total else None


def paired_bootstrap(
    gold: Sequence[Document],
    first: Sequence[Document],
    second: Sequence[Document],
    samples: int,
    seed: int,
) -> dict[str, Any]:
    """Gives the second's F1 less the first's, over resamplings of the documents."""
    # shape: (system, document, F1's fraction)
    table = np.array([_f1_fractions(gold, first), _f1_fractions(gold, second)])

    def difference(documents: np.ndarray) -> float:
        above, below = table[:, documents].sum(1).T
        return float(np.diff(above / np.maximum(below, 1))[0])

    rng, observed = np.random.default_rng(seed), difference(np.arange(len(gold)))
    drawn = np.array([difference(rng.integers(len(gold), size=len(gold))) for _ in range(samples)])
    # Two-sided: how often a sample falls on the rarer side of zero, counted for both sides.
    rarer = min((drawn <= 0).sum(), (drawn >= 0).sum())
    return {
        "difference": observed,
        "interval": np.percentile(drawn, [2.5, 97.5]).tolist(),
        "p": min(1.0, 2 * (int(rarer) + 1) / (samples + 1)),
    }


def _f1_fractions(gold: Sequence[Document], predicted: Sequence[Document]) -> np.ndarray:
    """Gives what each document adds above and below the line of F1. Shape: (documents, 2)."""
    rows = []
    for right, found in zip(gold, predicted, strict=True):
        expected, judged = set(right.spans()), set(right.can_judge(found.spans()))
        rows.append((2 * len(expected & judged), len(expected) + len(judged)))
    return np.array(rows)


def f1_error(
    gold: Sequence[Document], predicted: Sequence[Document], groups: Sequence[int]
) -> float:
    """Gives the standard error of F1, by the jackknife over two or more groups of documents."""
    by_group = np.zeros((max(groups) + 1, 2))
    np.add.at(by_group, list(groups), _f1_fractions(gold, predicted))
    above, below = (by_group.sum(0) - by_group).T  # Each group is left out in turn.
    return float(np.sqrt((len(by_group) - 1) * np.var(above / np.maximum(below, 1))))
