"""Predictions against gold: the kinds of error, calibration, and which of two is better."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Optional

import numpy as np

from ner_reasoning.corpus.characters import canonical
from ner_reasoning.corpus.document import Document, Entity, Span
from ner_reasoning.evaluation.consistency import label_consistency
from ner_reasoning.evaluation.scoring import SpanCounts

ERROR_KINDS = ("boundary", "label", "missed", "spurious")
_BINS = 10


class Mistake(NamedTuple):
    kind: str
    gold: Optional[Span]
    predicted: Optional[Span]


def find_mistakes(gold: Iterable[Span], predicted: Iterable[Span]) -> list[Mistake]:
    """Pair the wrong spans one to one: first by equal offsets, then by overlap."""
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


def compare(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Any]:
    """Scores, errors by kind, a confusion table (gold, then predicted) and label consistency."""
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
        "overall": {**counts.score()._asdict(), "gold": counts.gold.total()},
        "labels": {
            label: {**counts.score([label])._asdict(), "gold": counts.gold[label]}
            for label in counts.labels()
        },
        "errors": {kind: kinds[kind] for kind in ERROR_KINDS},
        "confusion": {row: dict(confusion[row]) for row in sorted(confusion)},
        "consistency": {"gold": label_consistency(gold), "predicted": label_consistency(predicted)},
    }


def score_unseen(
    gold: Sequence[Document], predicted: Sequence[Document], training: Iterable[Document]
) -> dict[str, Any]:
    """The scores of the entities whose text, but for case and spacing, training never labels."""

    def name(entity: Entity) -> str:
        return canonical(entity.text).replace(" ", "").lower()

    seen = {name(entity) for document in training for entity in document.entities}
    counts = SpanCounts()
    for pair in zip(gold, predicted, strict=True):
        counts.add(*([e.span for e in side.entities if name(e) not in seen] for side in pair))
    return {**counts.score()._asdict(), "gold": counts.gold.total()}


def calibration_error(gold: Sequence[Document], predicted: Sequence[Document]) -> Optional[float]:
    """The gap between confidence and precision, averaged over bins of confidence by their sizes.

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
    """The second's F1 less the first's, over resamplings of the documents."""

    def counts(system: Sequence[Document]) -> list[tuple[int, int]]:
        pairs = ((set(a.spans()), set(b.spans())) for a, b in zip(gold, system, strict=True))
        return [(2 * len(right & found), len(right) + len(found)) for right, found in pairs]

    table = np.array([counts(first), counts(second)])  # shape: (system, document, F1's fraction)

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
