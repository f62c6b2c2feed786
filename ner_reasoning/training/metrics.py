"""Computes the metrics of `entity_tagger` as plain floats, which any checkpoint can hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ner_reasoning.evaluation.scoring import Score, SpanCounts
from ner_reasoning.text.document import Span, TokenSpan


class SpanMetrics:
    """Names its scores as `crf_tagger` does, so a config's `validation_metric` carries over."""

    def __init__(self, score_groups: Mapping[str, Sequence[str]]) -> None:
        self._score_groups = score_groups
        self._passes: defaultdict[int, SpanCounts] = defaultdict(SpanCounts)

    def add(self, gold: Sequence[Span], passes: Sequence[Iterable[Span]]) -> None:
        """Counts one document, with the spans of each pass."""
        for number, predicted in enumerate(passes, start=1):
            self._passes[number].add(gold, predicted)

    def get_metrics(self, reset: bool) -> dict[str, float]:
        """Gives only the overall scores until `reset`, which keeps the progress bar short."""
        final = self._passes[max(self._passes, default=1)]
        metrics = _named(final.score(), "overall")
        if reset:
            for label in final.labels():
                metrics.update(_named(final.score([label]), label))
            for name, labels in self._score_groups.items():
                metrics.update(_named(final.score(labels), name))
            for number, counts in self._passes.items() if len(self._passes) > 1 else ():
                metrics.update(_named(counts.score(), f"pass{number}"))
            self._passes.clear()
        return metrics


class PolicyMetrics:
    """Reports the mean reward, and the share of sentences that got each number of passes."""

    def __init__(self, max_passes: int) -> None:
        self._max_passes = max_passes
        self._chosen: Counter[int] = Counter()
        self._reward = 0.0

    def add(self, passes: Iterable[int], rewards: Iterable[float]) -> None:
        self._chosen.update(passes)
        self._reward += sum(rewards)

    def get_metrics(self, reset: bool) -> dict[str, float]:
        total = max(self._chosen.total(), 1)
        metrics = {"reward": self._reward / total}
        if reset:
            for passes in range(1, self._max_passes + 1):
                metrics[f"memory-passes-{passes}"] = self._chosen[passes] / total
            self._chosen.clear()
            self._reward = 0.0
        return metrics


def sentence_reward(gold: set[TokenSpan], predicted: set[TokenSpan]) -> float:
    """Gives the sentence's F1. With nothing to find and nothing found, it is 1."""
    return 2 * len(gold & predicted) / (len(gold) + len(predicted)) if gold or predicted else 1.0


def _named(score: Score, name: str) -> dict[str, float]:
    return {
        f"precision-{name}": score.precision,
        f"recall-{name}": score.recall,
        f"f1-measure-{name}": score.f1,
    }
